//! The rules that tell a SOK file's rows and scripts from its words.

use crate::puzzles::sokoban::moves::are_letters;
use crate::text::lines;

/// The classes of character that a line has.
#[derive(Clone, Copy)]
pub struct Symbols(u8);

const WALL: u8 = 1;
/// What only a board has besides: players, boxes, goals.
const PIECE: u8 = 2;
/// Written floor, row ends, and the letters for pieces: also found in words and rules.
const LAYOUT: u8 = 4;
/// Counts, groups and `*`, which boards and scripts share.
const SHARED: u8 = 8;
const MOVE: u8 = 16;
/// The brackets of reverse and multi-pusher play.
const JUMP: u8 = 32;
const OTHER: u8 = 64;
const NOT_ASCII: u8 = 128;
const IN_ROW: u8 = WALL | PIECE | LAYOUT | SHARED;
const IN_SCRIPT: u8 = MOVE | SHARED | JUMP;

static CLASSES: [u8; 256] = {
    let (mut table, mut byte) = ([NOT_ASCII; 256], 0);
    while byte < 128 {
        table[byte as usize] = match byte {
            b' ' => 0,
            b'#' => WALL,
            b'@' | b'+' | b'$' | b'.' => PIECE,
            b'-' | b'_' | b'|' | b'p' | b'P' | b'b' | b'B' => LAYOUT,
            b'0'..=b'9' | b'(' | b')' | b'*' => SHARED,
            b'l' | b'u' | b'r' | b'd' | b'L' | b'U' | b'R' | b'D' => MOVE,
            b'[' | b']' | b'{' | b'}' => JUMP,
            _ => OTHER,
        };
        byte += 1;
    }
    table
};

impl Symbols {
    #[inline]
    pub fn of(line: &[u8]) -> Symbols {
        // This is vector code, which pays once a script fills a vector.
        if line.len() >= 16 && are_letters(line) {
            return Symbols(MOVE);
        }
        Symbols(line.iter().fold(0, |classes, &byte| classes | CLASSES[usize::from(byte)]))
    }

    fn has(self, classes: u8) -> bool {
        self.0 & classes != 0
    }

    pub fn has_wall(self) -> bool {
        self.has(WALL)
    }

    pub fn are_ascii(self) -> bool {
        !self.has(NOT_ASCII)
    }

    pub fn are_moves(self) -> bool {
        self.has(MOVE) && !self.has(!IN_SCRIPT)
    }

    /// Counts and brackets with no move: part of a script only if one is around them.
    pub fn are_counts(self) -> bool {
        !self.has(!(SHARED | JUMP))
    }
}

fn count(line: &[u8], classes: u8) -> usize {
    line.iter().filter(|&&byte| CLASSES[usize::from(byte)] & classes != 0).count()
}

fn has_any(line: &[u8], symbols: &[u8]) -> bool {
    line.iter().any(|byte| symbols.contains(byte))
}

/// The length, with its line end, of the row that starts `text`, if it is the usual kind that ends in a wall.
#[inline]
pub fn walled_row_len(text: &[u8]) -> Option<usize> {
    let end = text.iter().position(|&byte| CLASSES[usize::from(byte)] & !IN_ROW != 0)?;
    match text[end.checked_sub(1)?..] {
        [b'#', b'\n', ..] => Some(end + 1),
        [b'#', b'\r', b'\n', ..] => Some(end + 2),
        _ => None,
    }
}

/// A row wherever it stands has a wall, or else a player and a box: `#@$.#` and `@$.`, but not `+.-`.
#[inline]
pub fn is_sure_row(line: &[u8], symbols: Symbols) -> bool {
    match line {
        _ if symbols.has(!IN_ROW) => false,
        [] | [_] | [.., b'0'..=b'9'] => false,
        _ if symbols.has(WALL) => line.ends_with(b"#") || !is_numbering(line),
        _ => has_any(line, b"@+") && has_any(line, b"$*"),
    }
}

/// A numbered title is one `#` and a number: `# 12.`, but not `#12#`.
pub fn is_numbering(line: &[u8]) -> bool {
    let number = lines::trim(line).strip_prefix(b"#").map(lines::trim);
    number.is_some_and(|it| lines::number(it.strip_suffix(b".").unwrap_or(it)).is_some())
}

/// A line that is a row if it touches one has only a board's symbols, and is no number: `.$`, but not `12.`.
pub fn may_be_row(line: &[u8], symbols: Symbols) -> bool {
    let are_boxes = || line.len() > 1 && line.iter().all(|byte| b"Bb ".contains(byte));
    let is_number = || has_any(line, b"0123456789") && line.iter().all(|byte| b"0123456789#. ".contains(byte));
    !symbols.has(!IN_ROW)
        && (has_any(line, b"#@+$.*-_") || are_boxes())
        && !line.last().is_some_and(u8::is_ascii_digit)
        && !is_number()
}

/// A row with a typo makes its level bad instead of cutting it in two. It has a wall at one end, a second wall, and two
/// symbols for each typo: `#@x.#`, but not `# hall #`. Under a row, two walls at its ends or more symbols than typos do.
pub fn is_damaged_row(line: &[u8], is_under_a_row: bool) -> bool {
    let typos = count(line, !IN_ROW) + line.iter().filter(|byte| byte.is_ascii_digit()).count();
    let (starts, ends) = (line.starts_with(b"#"), line.ends_with(b"#"));
    match is_under_a_row {
        _ if !(starts || ends) || is_numbering(line) || line.starts_with(b";") || line.starts_with(b"::") => false,
        true => (starts && ends) || typos * 2 < line.len(),
        false => count(line, WALL) >= 2 && typos * 3 <= line.len(),
    }
}

/// English has short words of the letters l, u, r and d, but none of eight: `Dull`, but not `ddrruull`.
pub fn may_be_a_word(line: &[u8]) -> bool {
    line.len() < 8
}

/// A script with a typo wherever it stands is too long for a word, four fifths a script's symbols, and a third moves, so
/// that a date is none: `dududuxdRR`, but not `3rd 2025 12`.
pub fn is_damaged_script(line: &[u8]) -> bool {
    let (moves, all) = (count(line, MOVE), || count(line, u8::MAX));
    !may_be_a_word(line) && moves > 0 && moves * 3 >= all() && count(line, IN_SCRIPT) * 5 >= all() * 4
}

/// Where a script is expected, one word that is half moves is a script with a typo: `dRxx`, but not `Solved`.
pub fn resembles_moves(line: &[u8]) -> bool {
    !has_any(line, b" :") && count(line, MOVE) * 2 >= line.len().max(1)
}

/// After a script's key, so are moves among any punctuation: `['d', 'R']`, but not `3 long`.
pub fn has_only_move_letters(text: &[u8]) -> bool {
    count(text, MOVE) == text.iter().filter(|byte| byte.is_ascii_alphabetic()).count().max(1)
}
