//! What a Sudoku record looks like, and the names of its columns.

use super::line;
use crate::puzzles::sudoku::shape::Shape;
use crate::source::table::names;
use crate::source::{Cues, Detection, Known, Opening};
use crate::text::sudoku::cells::{Cells, Plain};
use crate::text::sudoku::notation::Notation;
use crate::text::sudoku::{field, scan};
use crate::text::{Extract, lines};

const MAX_ROW: usize = Shape::TWENTY_FIVE.size();

/// The names of a puzzle's column, best first. `clue` is last because it is a number as often as a grid.
const PUZZLE_NAMES: [&str; 11] =
    ["puzzle", "quiz", "quizze", "question", "problem", "sudoku", "board", "grid", "input", "given", "clue"];

/// How well a name suits the puzzle's column. Lower is better.
pub fn puzzle_rank(name: &str) -> Option<usize> {
    names::find(&PUZZLE_NAMES, name).map(|(rank, _)| rank)
}

/// Whether a trimmed line is the header of a single column, or one of qqwing's statistics. `Result: none` is not.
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

/// Whether a line has a grid or most of one: `Puzzle #1 53..7…` and `7;5,3E+80`, but not `Sudoku #123456789`.
fn holds_grid(line: &[u8], usual: &Notation) -> bool {
    line.split(|&byte| byte == b'#').any(|part| line::grid_tokens(part, usual).next().is_some())
        || line.split(|&byte| byte == b';').any(scan::is_rounded)
        || (line.len() > 4 * usual.shape.size()
            && line.iter().any(u8::is_ascii_digit)
            && line::longest_run_of_cells(line) > 2 * usual.shape.size())
}

/// Whether a word is half a grid of digits and one other symbol: `a.org/53··7····…`, but not a hash, which has several.
fn holds_unknown_blanks(line: &[u8], shape: Shape) -> bool {
    let is_grid = |word: &str| {
        let mut others = word.chars().filter(|it| !it.is_ascii_digit() && *it != '.');
        let has_clues = word.matches(|it: char| it.is_ascii_digit()).count() >= Shape::FOUR.size();
        word.chars().count() > shape.cells() / 2 && has_clues && others.next().is_none_or(|a| others.all(|b| a == b))
    };
    line.len() > shape.cells() / 2 && lines::decode(line).split(|it| is_filler(it) || "/=<>".contains(it)).any(is_grid)
}

/// Whether a line is a large grid, or a row of one with blanks: `A..B..C1....D..E`, but not `my_hard.sudoku16`.
fn is_large_grid_or_row(line: &[u8]) -> bool {
    let is_row =
        || line.iter().filter(|byte| b"._".contains(byte)).count() > 2 && line.iter().any(u8::is_ascii_alphabetic);
    (line.len() > Shape::SIXTEEN.cells() / 2 || ([16, 25].contains(&line.len()) && is_row()))
        && line.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte))
}

/// Whether a line is a row of a 4x4 or 6x6 grid: `1 1 . .`, but not the header `0,1,2,3`.
fn is_small_row(line: &[u8]) -> bool {
    [Shape::FOUR, Shape::SIX].iter().any(|&shape| Plain::read(line, &Notation::usual(shape)).is_some())
        && (line.contains(&b' ') || line.iter().filter(|byte| b"._".contains(byte)).count() > 1)
        && line.iter().filter(|byte| byte.is_ascii_digit()).count() > 1
}

/// Whether a line is a row of cells (two if it has letters) and little else: `> 530070000`, not `ID: 1234567890`.
fn is_mostly_cells(line: &[u8], size: usize) -> bool {
    let cells = line.iter().filter(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'_')).count();
    cells >= if line.iter().any(u8::is_ascii_alphabetic) { 2 * size } else { size.min(9) }
        && line::is_nearly_all(cells, lines::decode(line).chars().filter(|&it| !is_filler(it)).count())
        && line.iter().any(|byte| matches!(byte, b'0'..=b'9' | b'.'))
        && !lines::is_date(line)
}

/// Whether a field is a grid with no word before it and more after it: `53..7…79 1.27`, but not `Solve 53..7…79 now`.
fn runs_on_from_grid(field: &[u8], usual: &Notation) -> bool {
    let is_word = |token: &&[u8]| token.len() > 1 && token.iter().all(u8::is_ascii_alphabetic);
    let tokens = field.split(|&byte| line::is_separator(byte)).take_while(|token| !is_word(token));
    let start = &field[..field.len().min(tokens.map(|token| token.len() + 1).sum())];
    let cells = usual.shape.cells().max(Shape::NINE.cells());
    let is_grid = |text: &[u8]| scan::grid(text, usual).is_ok() || line::grid_tokens(text, usual).next().is_some();
    let starts_with_grid = |token: &[u8]| token.get(..cells).is_some_and(is_grid);
    // Among separated cells, the id may spoil the last one, or count as one more.
    let has_grid = || {
        start.split(|&byte| line::is_separator(byte)).any(starts_with_grid)
            || (cells - 1..=cells + 1).contains(&line::longest_run_of_cells(start))
    };
    start.len() >= cells && has_grid() && scan::grid(field, usual).is_err()
}

/// Whether a field is a small grid with more after it: `1.3.3.1.2.4.4.2.run 7`, but not the time `2024010110111200/7`.
fn runs_on_from_small_grid(field: &[u8]) -> bool {
    let len = field.iter().take_while(|byte| matches!(byte, b'0'..=b'6' | b'.')).count();
    let has_dots = field[..len].iter().filter(|&&byte| byte == b'.').count() > 1;
    has_dots && len < field.len() && (Shape::FOUR.cells()..Shape::NINE.cells() / 2).contains(&len)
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
            || (!line.iter().any(u8::is_ascii_alphabetic) && is_small_row(line))
            || (is_mostly_cells(line, self.usual.shape.size()) && !is_header())
    }

    fn is_record(&self, field: &[u8]) -> bool {
        let is_grid =
            |notation: &Notation| field.len() >= notation.shape.cells() && scan::grid(field, notation).is_ok();
        self.candidates.iter().any(is_grid) || line::is_one_attempt(field, &self.usual)
    }

    fn runs_on_from_record(&self, field: &[u8]) -> bool {
        runs_on_from_grid(field, &self.usual) || (runs_on_from_small_grid(field) && !self.is_record(field))
    }

    /// A part of a grid has no word, and is not a whole grid.
    fn is_part_of_answer(&self, element: &[u8]) -> bool {
        let mut words = element.split(|byte| !byte.is_ascii_alphabetic()).filter(|it| !Notation::is_missing_value(it));
        let is_word =
            |word: &[u8]| word.windows(2).any(|pair| pair.iter().all(|it| it.is_ascii_lowercase() && *it != b'x'));
        !words.any(is_word) && element.len() <= MAX_ROW * "\n        null,".len() && !self.is_record(element)
    }

    fn detect(&self, field: &[u8]) -> Option<Detection> {
        let grid =
            self.candidates.iter().find_map(|notation| field::puzzle(field, notation, Some(Extract::Last)).ok())?;
        Some(Detection { key: grid.digits().collect(), is_full: grid.first_blank().is_none() })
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

    fn is_list(&self, Opening { depth, inside }: Opening) -> bool {
        depth > 2 || are_grids(inside) || (depth == 2 && !is_one_row(inside))
    }

    fn is_drawn_row(&self, line: &[u8]) -> bool {
        self.candidates.iter().any(|notation| is_printed_row(line, notation))
    }
}

/// The lengths of a list's elements, without their quotes.
fn lengths(list: &[u8]) -> impl Iterator<Item = usize> {
    let is_counted = |byte: &&u8| byte.is_ascii_graphic() && !b"\"'".contains(byte);
    list.split(|&byte| byte == b',').map(move |element| element.iter().filter(is_counted).count())
}

/// Whether the elements are grids, not rows. `"1234341221434321"` is one, unless there are 16 with a symbol above 4.
fn are_grids(list: &[u8]) -> bool {
    let are_rows = || lengths(list).count() == 16 && list.iter().any(|it| it.is_ascii_alphanumeric() && *it > b'4');
    lengths(list).max().is_some_and(|longest| longest > MAX_ROW || (longest == 16 && !are_rows()))
}

/// Whether a list is at most one row of cells: `5, null, 3`, but not `"530070000", "600195000"`.
fn is_one_row(list: &[u8]) -> bool {
    lengths(list).count() <= MAX_ROW && lengths(list).all(|len| len <= "null".len())
}

/// Whether a line is a row printed by itself: `[1, 2, 3, 4]` and NumPy's `[[1 2 3 4]`, but not `[[1, 2, 3, 4],`.
fn is_printed_row(line: &[u8], notation: &Notation) -> bool {
    let is_json = line.contains(&b',') && (line.starts_with(b"[[") || !line.ends_with(b"]"));
    let size = notation.shape.size();
    !is_json && line.len() < MAX_ROW * "'null', ".len() && Cells::of_line(line, notation).holds_exactly(size)
}

#[test]
fn each_rule_accepts_and_refuses() {
    use crate::text::check;
    let (grid, nine) = ("53..7....".repeat(9), &Notation::usual(Shape::NINE));
    check(|it| is_structure(it, false), "Number of Givens: 32", "Result: none");
    check(|it| holds_grid(it, nine), &format!("Puzzle #1 {grid}"), "Sudoku #123456789");
    check(|it| holds_unknown_blanks(it, Shape::NINE), &grid.replace('.', "·"), &"0a1b2c3d".repeat(8));
    check(|it| runs_on_from_grid(it, nine), &format!("{grid} 1.27"), &format!("Solve {grid} now"));
    check(runs_on_from_small_grid, "1.3.3.1.2.4.4.2.run 7", "2024010110111200/7");
    check(is_large_grid_or_row, "A..B..C1....D..E", "my_hard.sudoku16");
    check(is_small_row, "1 1 . .", "0,1,2,3");
    check(|it| is_mostly_cells(it, 9), "> 530070000", "ID: 1234567890");
    check(are_grids, "'1234341221434321'", &["'1234341221434325'"; 16].join(","));
    check(is_one_row, "5, null, 3", "'530070000', '600195000'");
    check(|it| is_printed_row(it, &Notation::usual(Shape::FOUR)), "[[1 2 3 4]", "[[1, 2, 3, 4],");
}
