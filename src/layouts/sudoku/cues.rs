//! What a Sudoku record looks like, and the names of its columns.

use super::notation::Notation;
use super::{field, line, scan};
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

/// Whether some symbols are digits and blanks of which at most one kind is unknown, as many as a row or a grid has.
fn are_cells<'a>(symbols: impl Iterator<Item = &'a str>, size: usize) -> bool {
    let mut foreign = None;
    let mut digits = 0;
    let mut count = 0;
    for symbol in symbols.filter(|it| !it.trim_matches(is_filler).is_empty()) {
        let is_digit = matches!(symbol.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'9', b'.', b'0']);
        count += 1;
        digits += usize::from(is_digit);
        if !is_digit && symbol != "." && *foreign.get_or_insert(symbol) != symbol {
            return false;
        }
    }
    (count == size && digits >= 2) || (count * 5 >= size * size * 3 && digits >= 4)
}

fn is_filler(symbol: char) -> bool {
    symbol.is_whitespace() || ",;:|&\\\"'[]()".contains(symbol)
}

impl Cues for GridCues {
    fn resembles_record(&self, line: &[u8]) -> bool {
        let digits = line.iter().filter(|byte| byte.is_ascii_digit()).count();
        let blanks = line.iter().filter(|byte| b"._".contains(byte)).count();
        let size = self.usual.shape.size();
        let is_one_word = line.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte));
        if is_one_word
            && (line.len() > 150 || ([16, 25].contains(&line.len()) && blanks > 2 && digits + blanks < line.len()))
        {
            return true;
        }
        if digits + blanks < 2 && line.len() < size * size / 2 {
            return false;
        }
        let text = lines::decode(line);
        let has_cells = |text: &str, size: usize| are_cells(text.split_inclusive(|_| true), size);
        let is_small_row = (blanks > 1 || line.contains(&b' ')) && line.iter().all(|it| b"0123456._ |,".contains(it));
        // A title's number is short, and the names of a wide header may be mostly digits.
        let is_mostly_cells = digits + blanks
            >= if line.iter().any(u8::is_ascii_alphabetic) { 2 * size } else { size.min(9) }
            && (digits + blanks) * 5 >= text.chars().filter(|&it| !is_filler(it)).count() * 4
            && (digits > 0 || line.contains(&b'.'))
            && !text.split([',', ';', '\t']).any(|name| self.known(name).is_some());
        line.split(|&byte| byte == b'#').any(|part| line::grid_tokens(part, &self.usual).next().is_some())
            || line.split(|&byte| byte == b';').any(scan::is_rounded)
            || (digits > 0 && line::longest_run_of_cells(line) > 2 * size)
            || (!lines::is_date(line)
                && (is_mostly_cells || has_cells(&text, size) || are_cells(text.split(is_filler), size)))
            || (is_small_row && [4, 6].iter().any(|&size| has_cells(&text, size)))
            || text
                .split(|it| is_filler(it) || "/=<>".contains(it))
                .any(|word| word.len() > 3 * size && has_cells(word, size))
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
            && self.candidates.iter().any(|it| scan::cells(line, it).holds_exactly(it.shape.size()))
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
        for line in [&grid, "5 3 - - 7 - - - -", "1 1 . .", &format!("Puzzle #1 {}", grid.replace('·', "."))] {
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
