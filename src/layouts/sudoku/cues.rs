//! What a Sudoku record looks like, and the names of its columns.

use super::cells::Cells;
use super::notation::Notation;
use super::{field, line, scan};
use crate::puzzles::sudoku::shape::Shape;
use crate::source::table::names;
use crate::source::{Cues, Known, Opening, lines};

/// Best first. `clue` is last because it is a number as often as a grid.
const PUZZLE_NAMES: [&str; 11] =
    ["puzzle", "quiz", "quizze", "question", "problem", "sudoku", "board", "grid", "input", "given", "clue"];

/// How well a name suits the puzzle's column. Lower is better.
pub fn puzzle_rank(name: &str) -> Option<usize> {
    names::find(&PUZZLE_NAMES, name).map(|(rank, _)| rank)
}

/// Whether a trimmed line is the header of a single column, or one of qqwing's statistics.
pub fn is_structure(line: &[u8], is_above_records: bool) -> bool {
    let is_count =
        |rest: &[u8]| rest.rsplit(|&byte| byte == b':').next().and_then(|it| lines::number(lines::trim(it))).is_some();
    let is_grade =
        |rest: &[u8]| ["Unknown", "Simple", "Easy", "Intermediate", "Expert"].iter().any(|it| it.as_bytes() == rest);
    let is_name = || str::from_utf8(line).is_ok_and(|name| puzzle_rank(name.trim_matches('"')).is_some());
    line.strip_prefix(b"Number of ").is_some_and(is_count)
        || line.strip_prefix(b"Difficulty: ").is_some_and(is_grade)
        || (is_above_records && is_name())
}

pub struct GridCues {
    pub usual: Notation,
    pub candidates: Vec<Notation>,
}

/// A grid or most of one, as in `Puzzle #1 53..7…` and `7;5,3E+80`, but not in `Sudoku #123456789`.
fn holds_grid(line: &[u8], usual: &Notation) -> bool {
    line.split(|&byte| byte == b'#').any(|part| line::grid_tokens(part, usual).next().is_some())
        || line.split(|&byte| byte == b';').any(scan::is_rounded)
        || (line.len() > 4 * usual.shape.size()
            && line.iter().any(u8::is_ascii_digit)
            && line::longest_run_of_cells(line) > 2 * usual.shape.size())
}

/// Half a grid of digits and one other symbol, as in `a.org/53··7····…`, but not a hash, which has several.
fn holds_unknown_blanks(line: &[u8], shape: Shape) -> bool {
    let is_grid = |word: &str| {
        let mut others = word.chars().filter(|it| !it.is_ascii_digit() && *it != '.');
        let has_clues = word.matches(|it: char| it.is_ascii_digit()).count() >= Shape::FOUR.size();
        word.chars().count() > shape.cells() / 2 && has_clues && others.next().is_none_or(|a| others.all(|b| a == b))
    };
    line.len() > shape.cells() / 2 && lines::decode(line).split(|it| is_filler(it) || "/=<>".contains(it)).any(is_grid)
}

/// A large grid's symbols, or a row of them with blanks, as `A..B..C1....D..E` is and `my_hard.sudoku16` is not.
fn is_large_grid_or_row(line: &[u8]) -> bool {
    let is_row =
        || line.iter().filter(|byte| b"._".contains(byte)).count() > 2 && line.iter().any(u8::is_ascii_alphabetic);
    (line.len() > Shape::SIXTEEN.cells() / 2 || ([16, 25].contains(&line.len()) && is_row()))
        && line.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte))
}

/// A row of a 4x4 or 6x6, as `1 1 . .` is and the header `0,1,2,3` is not.
fn is_small_row(line: &[u8]) -> bool {
    let count = |symbols: &[u8]| line.iter().filter(|byte| symbols.contains(byte)).count();
    line.iter().all(|byte| matches!(byte, b'0'..=b'6' | b'.' | b'_' | b' ' | b'|' | b','))
        && [4, 6].contains(&count(b"0123456._"))
        && count(b"0123456") > 1
        && (count(b"._") > 1 || count(b" ") > 0)
}

/// A row's worth of cells and little else, as `> 530070000` is. Beside letters it takes two, unlike `ID: 1234567890`.
fn is_mostly_cells(line: &[u8], size: usize) -> bool {
    let cells = line.iter().filter(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'_')).count();
    cells >= if line.iter().any(u8::is_ascii_alphabetic) { 2 * size } else { size.min(9) }
        && line::is_nearly_all(cells, lines::decode(line).chars().filter(|&it| !is_filler(it)).count())
        && line.iter().any(|byte| matches!(byte, b'0'..=b'9' | b'.'))
        && !lines::is_date(line)
}

fn is_filler(symbol: char) -> bool {
    symbol.is_whitespace() || ",;:|&\\\"'[]()".contains(symbol)
}

impl Cues for GridCues {
    fn resembles_record(&self, line: &[u8]) -> bool {
        // The names of a wide header may be mostly digits.
        let is_header = || lines::decode(line).split([',', ';', '\t']).any(|name| self.known(name).is_some());
        holds_grid(line, &self.usual)
            || holds_unknown_blanks(line, self.usual.shape)
            || is_large_grid_or_row(line)
            || is_small_row(line)
            || (is_mostly_cells(line, self.usual.shape.size()) && !is_header())
    }

    fn is_record(&self, field: &[u8]) -> bool {
        let is_grid =
            |notation: &Notation| field.len() >= notation.shape.cells() && scan::grid(field, notation).is_ok();
        self.candidates.iter().any(is_grid) || line::is_one_attempt(field, &self.usual)
    }

    fn flags_for_prose(&self, prose: &[u8]) -> Option<&'static str> {
        self.candidates.iter().any(|notation| field::puzzle_in_prose(prose, notation).is_some()).then_some("")
    }

    fn known(&self, name: &str) -> Option<Known> {
        puzzle_rank(name).map(|_| Known::Record).or(names::answer(name).map(|_| Known::Companion))
    }

    /// A line with one grid and no quotes is read as well without a table.
    fn starts_bare_table(&self, line: &[u8], _fields: usize, records: usize) -> bool {
        records > 1 || line.contains(&b'"')
    }

    /// An array is one board if it holds cells, rows of cells, or rows as strings.
    fn is_list(&self, Opening { depth, inside }: Opening) -> bool {
        let elements = inside.split(|&byte| byte == b',');
        let length =
            |element: &[u8]| element.iter().filter(|byte| byte.is_ascii_graphic() && !b"\"'".contains(byte)).count();
        let longest = elements.clone().map(length).max().unwrap_or(0);
        let count = elements.count();
        let are_rows_of_16 = count == 16 && inside.iter().any(|it| it.is_ascii_alphanumeric() && *it > b'4');
        depth > 2 || longest > 25 || (longest == 16 && !are_rows_of_16) || (depth == 2 && (count > 25 || longest > 4))
    }

    /// Rows that are printed as a list each, or by NumPy without commas.
    fn is_drawn_row(&self, line: &[u8]) -> bool {
        line.len() < 200
            && self.candidates.iter().any(|it| Cells::of_line(line, it).holds_exactly(it.shape.size()))
            && !(line.contains(&b',') && (line.starts_with(b"[[") || !line.ends_with(b"]")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layouts::sudoku::Settings;

    #[test]
    fn titles_are_told_from_records() {
        let cues = GridCues { usual: Settings::default().usual(), candidates: Vec::new() };
        let grid = "53··7····".repeat(9);
        for line in [&grid, "1 1 . .", &format!("Puzzle #1 {}", grid.replace('·', "."))] {
            assert!(cues.resembles_record(line.as_bytes()), "{line}");
        }
        for line in [
            "Grid 01",
            "2025-03-04",
            "Made 2025-03-04 12:30:45, seed 1234567890",
            "----- 12 -----",
            "v1.10",
            "+---+---+",
        ] {
            assert!(!cues.resembles_record(line.as_bytes()), "{line}");
        }
    }
}
