//! What a board looks like, and the names of its columns.

use crate::source::{Cues, Detection, Known, MAX_ID, Opening};
use crate::text::lines;
use crate::text::queens::line::{self, Kind, classify};
use crate::text::queens::list::{MIN_SIZE, is_matrix, is_permutation};
use crate::text::queens::symbols::*;
use crate::text::queens::{board, drawing, prose};

/// The length of the longest run of wanted tokens. XML's marks and backslashes separate tokens too.
fn longest_run(line: &[u8], is_wanted: impl Fn(&[u8]) -> bool) -> usize {
    lines::longest_run(line, |byte| is(byte, FILLER) || b"<>=\\".contains(&byte), is_wanted)
}

/// Whether a line is a word of columns with one typo: `24x3`, but not a size or a measure like `10x10`, `0.25`, `100%`.
pub fn is_damaged_number(line: &[u8]) -> bool {
    let is_size = matches!(line.split_at(line.len() / 2), (rows, [b'x', columns @ ..]) if rows == columns);
    let is_measure = is_size || line.starts_with(b"0.") || line.ends_with(b"%");
    let digits = count(line, DIGIT);
    digits >= MIN_SIZE - 1 && lines::decode(line).chars().count() == digits + 1 && !is_measure
}

/// Whether a line starts with a board of digits that has lost its line end: `1234n,columns`, but not `1999 results`.
pub fn starts_with_board(line: &[u8]) -> bool {
    let digits = &line[..line.iter().take_while(|byte| byte.is_ascii_digit()).count()];
    digits.len() >= MIN_SIZE && BoardCues.is_record(digits)
}

/// Whether a field is a board with more after it: `2 4 1 37`, but not `2 4 1 3`, or the number `24137`.
pub fn runs_on_from_board(field: &[u8]) -> bool {
    let is_board =
        |text: &[u8]| (tokens(text).count() >= MIN_SIZE || holds_row(text)) && line::read(text, false).is_ok();
    let mut starts = (field.len().saturating_sub(MAX_ID)..field.len()).map(|len| &field[..len]);
    BoardCues.resembles_record(field) && !is_board(field) && starts.any(is_board)
}

/// Whether a line is a row of a queen and one unknown symbol for all other squares: `Qxxx`, but not `Quiz`.
pub fn is_foreign_row(line: &[u8]) -> bool {
    let text = in_ascii(line);
    let others: Vec<&u8> = text.iter().filter(|&&byte| !is(byte, FILLER) && byte != b'Q').collect();
    text.contains(&b'Q') && others.len() >= MIN_SIZE - 1 && others.iter().all(|&it| it == others[0])
}

/// Whether a line names enough squares in a row, each in at most the six characters of `r12c10`: `r1c2 r2c4 r3c1 r4c3`,
/// but not `run1 of set2`.
pub fn holds_named_squares(line: &[u8]) -> bool {
    longest_run(line, |it| matches!(it, [b'a'..=b'z', .., b'0'..=b'9']) && it.len() <= 6) >= MIN_SIZE
}

/// Whether a line has a list that lacks one column, or two if it has no words: `got 2 4 1`, `1 2 x x`, not `rows 1, 2`.
pub fn holds_list(line: &[u8]) -> bool {
    let columns = longest_run(line, |token| token.len() <= 3 && has_only(token, DIGIT));
    let has_no_words = || tokens(line).count() >= MIN_SIZE && tokens(line).all(|token| token.len() <= 2);
    columns >= MIN_SIZE - 1 || (columns == MIN_SIZE - 2 && has_no_words())
}

/// Whether a line has a row among its words, with the squares apart or together: `see .Q..`, but not `Q. Why`.
pub fn holds_row(line: &[u8]) -> bool {
    let is_drawn = |token: &[u8]| has_only(token, SQUARE | SLASH);
    let is_row = |token: &[u8]| token.len() >= MIN_SIZE && token.contains(&b'Q') && is_drawn(token);
    longest_run(line, is_drawn) >= MIN_SIZE || longest_run(line, is_row) > 0
}

/// Whether an array's elements are whole boards: `"2 4 1 3", "3 1 4 2"` and `"2413"`, but not `".Q..", "...Q"`.
pub fn are_boards(inside: &[u8]) -> bool {
    let numbers = |text| tokens(text).filter(|token| has_only(token, DIGIT));
    let has_lists = inside.split(|&byte| byte == b',').any(|element| numbers(element).count() > 1);
    let has_boards = has_lists || numbers(inside).any(|word| word.len() >= MIN_SIZE);
    inside.contains(&b'/') || (matches!(inside, [b'"' | b'\'', ..]) && has_boards && !is_matrix(inside))
}

/// Whether an inner array is a row of squares, or a row and a column: `0, 1, 0` and `2, 4`, but not `2, 4, 1`.
pub fn is_part_of_board(inside: &[u8]) -> bool {
    let elements = inside.split(|&byte| byte == b',').count();
    (elements > 1 && tokens(inside).all(|token| token.len() == 1 && has_only(token, SQUARE)))
        || (elements == 2 && has_only(inside, DIGIT | FILLER))
}

pub struct BoardCues;

impl Cues for BoardCues {
    fn resembles_record(&self, line: &[u8]) -> bool {
        let may_have_queen = count(line, QUEEN | NOT_ASCII) > 0 || is_matrix(line);
        match classify(line) {
            Kind::Board => true,
            Kind::Drawn if may_have_queen && !drawing::is_frame(&in_ascii(line)) => true,
            _ if is_damaged_number(line) || starts_with_board(line) => true,
            Kind::Drawn => false,
            _ if may_have_queen && (holds_row(line) || is_foreign_row(line)) => true,
            _ => holds_list(line) || holds_named_squares(line) || tokens(line).any(is_permutation),
        }
    }

    fn is_record(&self, field: &[u8]) -> bool {
        (tokens(field).nth(1).is_some() || field.contains(&b'/') || field.len() >= MIN_SIZE)
            && board::read(field, None, false).is_ok()
    }

    fn runs_on_from_record(&self, field: &[u8]) -> bool {
        runs_on_from_board(field)
    }

    /// A part of a board is a column, a square, or a row of squares.
    fn is_part_of_answer(&self, element: &[u8]) -> bool {
        let inside = element.strip_prefix(b"[").and_then(|it| it.strip_suffix(b"]"));
        let is_square = || tokens(element).count() == 1 && element.len() < MIN_SIZE && count(element, DIGIT) > 0;
        let is_row = || has_only(element, SQUARE | FILLER) && !self.is_record(element);
        inside.is_some_and(|it| !it.contains(&b'[') && is_part_of_board(it))
            || is_square()
            || is_row()
            || is_foreign_row(element)
    }

    fn detect(&self, field: &[u8]) -> Option<Detection> {
        let board = match self.is_record(field) {
            true => board::read(field, None, false).ok()?,
            false => board::read(&prose::given_board(field)?, None, false).ok()?,
        };
        let places = board.queens().iter().flat_map(|queen| [queen.row, queen.column]);
        let key = places.chain([board.n()]).flat_map(usize::to_le_bytes).collect();
        Some(Detection { key, is_full: board.queens().len() >= board.n() })
    }

    fn flags_for_prose(&self, prose: &[u8]) -> Option<&'static str> {
        board::read(&prose::given_board(prose)?, None, false).ok().map(|_| "")
    }

    fn known(&self, name: &str) -> Option<Known> {
        match name.to_ascii_lowercase().as_str() {
            "columns" | "board" => Some(Known::Record),
            "n" | "index" => Some(Known::Companion),
            _ => None,
        }
    }

    fn starts_bare_table(&self, _line: &[u8], _fields: usize, _records: usize) -> bool {
        false
    }

    /// An array is one board if it holds numbers, pairs, rows as strings, or rows of single squares.
    fn is_list(&self, Opening { depth, inside }: Opening) -> bool {
        depth > 2 || (depth == 2 && !is_part_of_board(inside)) || are_boards(inside)
    }

    fn is_drawn_row(&self, line: &[u8]) -> bool {
        let has_several = line.contains(&b',') || (line.contains(&b'"') && !line.contains(&b' '));
        let is_list_of_rows = has_several && (line.starts_with(b"[[") || !line.ends_with(b"]"));
        classify(line) == Kind::Drawn && !is_list_of_rows && drawing::squares(line, false).count() > 1
    }
}
