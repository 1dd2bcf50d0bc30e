//! The last grid in some prose.
//!
//! Lines are looked at once each, from the end. In a line, cells form a run for as long as no word stands between
//! them. A run of a grid's length is a grid, and so are lines that each have a run of a row's length.

use super::flaw::Flaw;
use super::notation::Notation;
use super::scan::{self, Read};
use crate::puzzles::sudoku::cell::{BLANK, is_filled};
use crate::puzzles::sudoku::grid::Grid;
use crate::source::{NoAnswer, lines};

/// A digit that the grid's size does not have.
const BAD: u8 = 0xff;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    /// A few rows after it are an example.
    Puzzle,
    /// Any part of a grid after it is a later attempt, which fails.
    Answer,
}

#[derive(Default)]
struct Run {
    cells: Vec<u8>,
    start: usize,
    end: usize,
}

enum Line {
    Gap,
    Text,
    Whole,
    /// Too many or too few cells for a row, and too few or too many for a grid.
    Part,
    /// With whether a label such as `Row 1:` leads it.
    Row(bool),
    /// Its label makes it the last, though other rows follow it.
    LastRow,
    /// A column, a box, or a row out of its place.
    OtherUnit,
}

/// The number in a label such as `Row 3:`.
fn row_number(label: &[u8]) -> Option<usize> {
    let after = (0..label.len().min(40)).find_map(|at| lines::after(&label[at..], "row"))?.trim_ascii_start();
    lines::number(&after[..after.iter().take(2).take_while(|byte| byte.is_ascii_digit()).count()]).map(|it| it as usize)
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'?')
}

struct Scanner<'a> {
    notation: &'a Notation,
    size: usize,
    /// The line's last long run, or else its longest.
    best: Run,
    run: Run,
}

impl Scanner<'_> {
    fn end_run(&mut self) {
        let is_long = self.run.cells.len() >= 2 * self.size && self.run.cells.iter().any(|&cell| is_filled(cell));
        if is_long || self.run.cells.len() >= self.best.cells.len().max(1) {
            std::mem::swap(&mut self.best, &mut self.run);
        }
        self.run.cells.clear();
    }

    /// Adds a word's cells to the run, unless it has anything else.
    #[inline]
    fn add(&mut self, word: &[u8]) -> bool {
        let cells = &mut self.run.cells;
        let before = cells.len();
        if self.notation.has_numbers() {
            let number =
                word.strip_suffix(b".").filter(|it| it.first().is_some_and(u8::is_ascii_digit)).unwrap_or(word);
            cells.extend(self.notation.cell_of_token(number).or(lines::number(number).map(|_| BAD)));
        } else if !matches!(word, [_, b'x' | b'X', _]) {
            let cell = |&byte: &u8| self.notation.cell_of_character(byte).or(byte.is_ascii_digit().then_some(BAD));
            cells.extend(word.iter().map_while(cell));
            cells.truncate(if cells.len() - before == word.len() { usize::MAX } else { before });
        }
        cells.len() > before
    }

    /// Finds a line's best run, and says whether the line has words.
    fn scan(&mut self, line: &[u8]) -> bool {
        self.best.cells.clear();
        let mut has_words = false;
        let mut follows_row = false;
        let mut at = 0;
        while let Some(&byte) = line.get(at) {
            let start = at;
            at += 1;
            let was_empty = self.run.cells.is_empty();
            match (byte, &line[at..]) {
                (b' ', _) => continue,
                (b'\\', [b'n', next, ..]) if !next.is_ascii_alphabetic() => at += 1,
                // Commands of LaTeX and tags of HTML stand between cells.
                (b'\\', [first, ..]) if first.is_ascii_alphabetic() => {
                    at += line[at..].iter().take_while(|it| it.is_ascii_alphabetic()).count()
                }
                (b'<', rest) if rest.iter().take(8).any(|&it| it == b'>') => {
                    at += rest.iter().take_while(|&&it| it != b'>').count() + 1;
                    continue;
                }
                (b'-', [b'1', rest @ ..])
                    if !rest.first().is_some_and(|&it| is_in_word(it)) && !line[..start].ends_with(b"-") =>
                {
                    self.run.cells.push(BLANK);
                    at += 1;
                }
                (b':' | b'!' | b'#', _) => {
                    follows_row = false;
                    self.end_run();
                }
                _ if is_in_word(byte) => {
                    at += line[at..].iter().take_while(|&&it| is_in_word(it)).count();
                    let word = &line[start..at];
                    let is_row_number =
                        std::mem::replace(&mut follows_row, word.eq_ignore_ascii_case(b"row")) && word.len() < 3;
                    if word == b"and" {
                        has_words = true;
                        continue;
                    } else if is_row_number || !self.add(word) {
                        has_words = true;
                        self.end_run();
                    }
                }
                _ => continue,
            }
            if was_empty {
                self.run.start = start;
            }
            if is_in_word(line[at - 1]) && byte != b'\\' {
                self.run.end = at;
            }
        }
        self.end_run();
        has_words
    }

    /// `rows` have been found under this line, and `is_last` says that no text follows it.
    fn classify(&mut self, line: &[u8], rows: usize, is_last: bool) -> Line {
        let size = self.size;
        self.best.cells.clear();
        if scan::add_spaced_row(line, self.notation, &mut self.best.cells).is_some() {
            return Line::Row(false);
        }
        let may_be_cell = |&&byte: &&u8| {
            byte.is_ascii_digit() | (byte == b'_') | (byte == b'.') | (byte == b'?') | (byte | 0x20 == b'x')
        };
        // With so few, a whole sentence is no row and no part of one.
        if size <= 9
            && line.len() > 4 * size
            && line.ends_with(b".")
            && line[0].is_ascii_alphabetic()
            && line.iter().filter(may_be_cell).count() < size
        {
            return Line::Text;
        }
        let has_words = self.scan(line);
        let Run { cells, start, end } = &mut self.best;
        if cells.is_empty() {
            return if has_words && !lines::is_fence(lines::trim(line)) { Line::Text } else { Line::Gap };
        }
        let text = &line[*start..*end];
        // A row's number before it, and a sentence's full stop after it, are no cells.
        let is_numbered = usize::from(cells[0].wrapping_sub(b'0')) + rows == size;
        match (cells.len().wrapping_sub(size), text) {
            (1, [_, b')' | b'|', ..] | [_, b' ', b'|', ..]) if is_numbered => _ = cells.remove(0),
            (2, [_, b'.', b' ', ..]) if is_numbered => _ = cells.drain(..2),
            (extra, [.., b'.']) if extra == 1 || cells.len() == size * size + 1 => _ = cells.pop(),
            _ => {}
        }
        let label = &line[..*start];
        let label = if has_words {
            &label[label.iter().position(u8::is_ascii_alphabetic).unwrap_or(label.len())..]
        } else {
            &[]
        };
        let is_other_unit =
            ["col", "box", "block", "sub", "square"].iter().any(|word| lines::after(label, word).is_some());
        let has_digit = cells.iter().any(|&cell| is_filled(cell));
        let is_cut_off = is_last && lines::trim(&line[*end..]).is_empty() && !text.ends_with(b".");
        match cells.len() {
            len if len == size * size && (has_digit || !has_words) => Line::Whole,
            len if len == size => match row_number(label) {
                _ if is_other_unit => Line::OtherUnit,
                Some(number) if number + rows != size => {
                    if number == size {
                        Line::LastRow
                    } else {
                        Line::OtherUnit
                    }
                }
                _ => Line::Row(!label.is_empty()),
            },
            len if has_digit && !has_words && (len > size / 2 || (len > 1 && is_cut_off)) => Line::Part,
            len if has_digit && !is_other_unit && (len >= (2 * size).max(10) || (len > size / 2 + 1 && is_cut_off)) => {
                Line::Part
            }
            _ if has_words || has_digit => Line::Text,
            _ => Line::Gap,
        }
    }
}

/// The last grid, or the flaw of what stands in its place, and where that ends.
pub fn last_grid(text: &[u8], notation: &Notation, sought: Sought) -> Option<(usize, Read<'static>)> {
    let shape = notation.shape;
    let size = shape.size();
    let mut scanner = Scanner {
        notation,
        size,
        best: Run { cells: Vec::with_capacity(size), ..Run::default() },
        run: Run::default(),
    };
    let mut cells = vec![BLANK; shape.cells()];
    let mut rows = 0;
    let mut are_labelled = false;
    let mut rows_end = 0;
    let mut end = lines::trim_end(text).len();
    let text_end = end;
    let starts = memchr::memrchr_iter(b'\n', &text[..end]).map(|at| at + 1).chain([0]);
    let count_as_an_attempt = |rows: usize, are_labelled: bool| match sought {
        Sought::Puzzle => rows >= size / 2,
        Sought::Answer => rows > 0 && !are_labelled,
    };
    let mut later = Later::default();
    for start in starts {
        let line = scanner.classify(&text[start..end], rows, end == text_end);
        let line_end = std::mem::replace(&mut end, start.saturating_sub(1));
        let found = &scanner.best.cells;
        let goes_on = match line {
            Line::Gap => continue,
            // The first row may follow a word such as `Answer:`.
            Line::Row(has_label) => rows > 0 && (has_label == are_labelled || (has_label && rows + 1 == size)),
            _ => false,
        };
        if !goes_on && count_as_an_attempt(rows, are_labelled) {
            break;
        }
        if sought == Sought::Answer {
            later.note(&line, &text[start..line_end], found);
        }
        match line {
            Line::Whole => return Some((line_end, later.allow(grid_of(found.clone(), notation), 0))),
            Line::Part if sought == Sought::Answer || found.len() * 2 >= shape.cells() => {
                return Some((line_end, Err(Flaw::Cells { found: found.len(), shape })));
            }
            Line::Row(_) | Line::LastRow => {
                if !goes_on {
                    (rows, are_labelled, rows_end) = (0, !matches!(line, Line::Row(false)), line_end);
                }
                rows += 1;
                cells[(size - rows) * size..][..size].copy_from_slice(found);
                if rows == size {
                    return Some((rows_end, later.allow(grid_of(cells, notation), size)));
                }
            }
            _ => rows = 0,
        }
    }
    count_as_an_attempt(rows, are_labelled).then_some((rows_end, Err(Flaw::Rows { found: rows, shape })))
}

/// What a response has after its last grid. It may check that grid, but must not be another answer.
#[derive(Default)]
struct Later {
    /// The rows, columns and boxes that it writes out.
    units: Vec<Vec<u8>>,
    digits: usize,
    lone_digits: usize,
}

impl Later {
    fn note(&mut self, line: &Line, text: &[u8], cells: &[u8]) {
        match line {
            Line::Row(_) | Line::LastRow | Line::OtherUnit if self.units.len() < 1 << 12 => {
                self.units.push(cells.to_vec())
            }
            Line::Whole => {}
            _ => {
                self.digits += text.iter().filter(|byte| byte.is_ascii_digit()).count();
                self.lone_digits += usize::from(cells.len() == 1 && !text.iter().any(u8::is_ascii_alphabetic));
            }
        }
    }

    /// The last of the units that were noted are the grid's `own_rows`.
    fn allow(&self, grid: Read<'static>, own_rows: usize) -> Read<'static> {
        let grid = grid?;
        let shape = grid.shape();
        let is_quoted = |cells: &Vec<u8>| {
            cells.iter().copied().eq((b'1'..).take(shape.size()))
                || shape.units().any(|unit| shape.cells_of(unit).map(|cell| &grid.cells()[cell]).eq(cells))
        };
        let are_checks = self.units[..self.units.len().saturating_sub(own_rows)].iter().all(is_quoted);
        let is_final = are_checks && self.digits < shape.cells().max(32) && self.lone_digits < shape.size();
        if is_final { Ok(grid) } else { Err(Flaw::Prose(NoAnswer::Superseded("grid"))) }
    }
}

fn grid_of(cells: Vec<u8>, notation: &Notation) -> Read<'static> {
    match memchr::memchr(BAD, &cells) {
        Some(at) => Err(Flaw::bad_cell("too large a number".to_owned(), at, notation.shape, notation.describe())),
        None => Ok(Grid::new(notation.shape, cells)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::sudoku::shape::Shape;

    const DRAFT: &str = "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1";

    fn answer(text: &str) -> Option<String> {
        let grid = last_grid(text.as_bytes(), &Notation::usual(Shape::FOUR), Sought::Answer)?.1.ok()?;
        Some(String::from_utf8(grid.cells().to_vec()).unwrap())
    }

    #[test]
    fn a_later_grid_wins_however_it_is_written() {
        let ways = [
            "It is 4321214334121234.",
            "```\n4 3 | 2 1\n2 1 | 4 3\n----+----\n3 4 | 1 2\n1 2 | 3 4\n```\nEach row has 1, 2, 3, 4.",
            "Row 1: 4 3 2 1\nRow 2: 2 1 4 3\nRow 3: 3 4 1 2\nRow 4: 1 2 3 4",
            "Row 1 = [4, 3, 2, 1]\nRow 2 = [2, 1, 4, 3]\nRow 3 = [3, 4, 1, 2]\nRow 4 = [1, 2, 3, 4]\nCheck row 2: 2 1 4 3",
            "<td>4</td> 3 \\mathbf{2} 1\n2 1 4 3\n3 4 1 2\n1 2 3 4",
            "1. 4321\n2. 2143\n3. 3412\n4. 1234",
            "grid = [[4, 3, 2, 1],\n[2, 1, 4, 3],\n[3, 4, 1, 2],\n[1, 2, 3, 4]]\nColumn 1: 4 2 3 1\nColumn 2: 3 1 4 2\nok",
            "4 & 3 & 2 & 1 \\\\ \\hline\n2 & 1 & 4 & 3 \\\\\n\\hline 3 & 4 & 1 & 2\n1 & 2 & 3 & 4",
        ];
        for way in ways {
            assert_eq!(
                answer(&format!("{DRAFT}\nNo, in this 4x4:\n{way}")).as_deref(),
                Some("4321214334121234"),
                "{way}"
            );
        }
    }

    #[test]
    fn a_part_of_a_later_grid_hides_the_draft() {
        for part in [
            "4 3 2 1\n2 1 4 3\nand so on",
            "4 3",
            "It is 43212143341",
            "4321214334121235",
            "Row 1: 4 3 1 2\nThe rest stays.",
            "Column 1: 4 2 1 3",
            "[\n4,\n3,\n2,\n1,\n2\n]\nDone.",
        ] {
            assert_eq!(answer(&format!("{DRAFT}\nNo:\n{part}")), None, "{part}");
        }
    }
}
