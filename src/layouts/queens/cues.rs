//! What a board looks like, and the names of its columns.

use super::board::{self, is_matrix};
use super::drawing::{self, is_filler, tokens};
use super::line::{Kind, classify};
use super::prose;
use crate::source::{Cues, Known, Opening, lines};

fn longest_run(line: &[u8], is_wanted: impl Fn(&[u8]) -> bool) -> usize {
    lines::longest_run(line, |byte| is_filler(byte) || b"<>=\\".contains(&byte), is_wanted)
}

/// Whether a line has a queen, and one unknown symbol for the other squares.
fn is_foreign_row(line: &[u8]) -> bool {
    let text = drawing::in_ascii(line);
    let others: Vec<&u8> = text.iter().filter(|&&byte| !is_filler(byte) && byte != b'Q').collect();
    text.contains(&b'Q') && others.len() > 2 && others.iter().all(|&it| it == others[0])
}

pub struct BoardCues;

impl Cues for BoardCues {
    fn resembles_record(&self, line: &[u8]) -> bool {
        let has_queen = line.contains(&b'Q') || line.contains(&b'q') || !line.is_ascii() || is_matrix(line);
        let is_drawn = |token: &[u8]| token.iter().all(|&it| drawing::is_square(it) || it == b'/');
        let is_small_number = |token: &[u8]| token.len() < 4 && lines::number(token).is_some();
        let is_damaged_list =
            tokens(line).count() > 3 && tokens(line).all(|it| it.len() < 3) && longest_run(line, is_small_number) > 1;
        let digits = &line[..line.iter().take_while(|byte| byte.is_ascii_digit()).count()];
        let strangers = line.iter().filter(|&&byte| !byte.is_ascii_digit() && !(0x80..0xc0).contains(&byte)).count();
        let is_measure = line.starts_with(b"0.") || line.ends_with(b"%") || *line == [digits, b"x", digits].concat();
        let is_square_name =
            |token: &[u8]| token.len() < 7 && token[0].is_ascii_lowercase() && token[token.len() - 1].is_ascii_digit();
        let is_damaged_number =
            strangers == 1 && !is_measure && line.iter().filter(|byte| byte.is_ascii_digit()).count() > 2;
        match classify(line) {
            _ if is_damaged_number || (digits.len() > 3 && self.is_record(digits)) => true,
            Kind::Board => true,
            Kind::Drawn => has_queen && !drawing::is_frame(&drawing::in_ascii(line)),
            _ if is_foreign_row(line)
                || tokens(line).any(board::is_permutation)
                || longest_run(line, is_square_name) > 3 =>
            {
                true
            }
            _ if is_damaged_list || longest_run(line, is_small_number) > 2 => true,
            _ => {
                has_queen
                    && (longest_run(line, is_drawn) > 3
                        || longest_run(line, |it| it.len() > 3 && it.contains(&b'Q') && is_drawn(it)) > 0)
            }
        }
    }

    fn is_record(&self, field: &[u8]) -> bool {
        (tokens(field).nth(1).is_some() || field.contains(&b'/') || field.len() > 3)
            && board::read(field, None, false).is_ok()
    }

    fn flags_for_prose(&self, prose: &[u8]) -> Option<&'static str> {
        board::read(prose::last_board(prose)?, None, false).ok().map(|_| "")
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
        let count = inside.split(|&byte| byte == b',').count();
        let are_squares =
            count > 1 && tokens(inside).all(|token| matches!(token, &[square] if drawing::is_square(square)));
        let is_pair = count == 2 && tokens(inside).all(|token| lines::number(token).is_some());
        let has_lists = inside
            .split(|&byte| byte == b',')
            .any(|it| tokens(it).filter(|it| lines::number(it).is_some()).count() > 1);
        let are_strings = matches!(inside, [b'"' | b'\'', ..]);
        let has_digit_boards =
            are_strings && tokens(inside).any(|it| it.len() > 3 && lines::number(it).is_some()) && !is_matrix(inside);
        let are_boards = inside.contains(&b'/') || has_digit_boards || (are_strings && has_lists && !is_matrix(inside));
        depth > 2 || (depth == 2 && !are_squares && !is_pair) || are_boards
    }

    fn is_drawn_row(&self, line: &[u8]) -> bool {
        let has_several = line.contains(&b',') || (line.contains(&b'"') && !line.contains(&b' '));
        let is_list_of_rows = has_several && (line.starts_with(b"[[") || !line.ends_with(b"]"));
        classify(line) == Kind::Drawn && !is_list_of_rows && drawing::squares(line, false).len() > 1
    }
}
