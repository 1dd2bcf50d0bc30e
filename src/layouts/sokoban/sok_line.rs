//! What a line of a SOK file is made of.

use crate::puzzles::sokoban::moves::{Move, are_letters};
use crate::source::lines;

/// The kinds of character in a line.
#[derive(Clone, Copy, Default)]
pub struct Kinds(u8);

const WALL: u8 = 1;
/// What only a board has besides: players, boxes, goals.
const PIECE: u8 = 2;
/// Written floor, row ends, and the letters for pieces: also found in words and rules.
const LAYOUT: u8 = 4;
/// Counts, groups and `*`, which boards and scripts share.
const SHARED: u8 = 8;
const MOVE: u8 = 16;
const JUMP: u8 = 32;
const OTHER: u8 = 64;

static KINDS: [u8; 256] = {
    let (mut table, mut byte) = ([OTHER; 256], 0);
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

impl Kinds {
    #[inline]
    pub fn of(line: &[u8]) -> Kinds {
        // Vector code, for the long lines of scripts.
        if line.len() >= 16 && are_letters(line) {
            return Kinds(MOVE);
        }
        Kinds(line.iter().fold(0, |kinds, &byte| kinds | KINDS[usize::from(byte)]))
    }

    fn has(self, kinds: u8) -> bool {
        self.0 & kinds != 0
    }

    fn is_within(self, kinds: u8) -> bool {
        !self.has(!kinds)
    }

    pub fn has_wall(self) -> bool {
        self.has(WALL)
    }

    #[inline]
    pub fn are_moves(self) -> bool {
        self.has(MOVE) && self.is_within(MOVE | SHARED | JUMP)
    }

    /// Counts and brackets with no move: part of a script only if one is around them.
    pub fn are_counts(self) -> bool {
        self.is_within(SHARED | JUMP)
    }
}

/// Whether a line without trailing space is a board's row wherever it stands.
#[inline(always)]
pub fn is_sure_row(line: &[u8], kinds: Kinds) -> bool {
    if !kinds.is_within(WALL | PIECE | LAYOUT | SHARED) {
        return false;
    }
    let has_any = |symbols: &[u8]| line.iter().any(|byte| symbols.contains(byte));
    match line {
        [] | [_] | [.., b'0'..=b'9'] => false,
        _ if kinds.has(WALL) => line.ends_with(b"#") || !is_numbering(line),
        _ => kinds.has(PIECE) && has_any(b"@+") && has_any(b"$*"),
    }
}

/// A title such as `#12` or `# 12.`.
fn is_numbering(line: &[u8]) -> bool {
    let number = lines::trim(line).strip_prefix(b"#").map(lines::trim);
    number.is_some_and(|it| lines::number(it.strip_suffix(b".").unwrap_or(it)).is_some())
}

/// Whether a line is a row if it touches one: it has no wall, but nothing that a board lacks.
pub fn may_be_row(line: &[u8], kinds: Kinds) -> bool {
    kinds.is_within(WALL | PIECE | LAYOUT | SHARED)
        && (line.iter().any(|byte| b"#@+$.*-_".contains(byte)) || are_boxes(line))
        && !line.last().is_some_and(u8::is_ascii_digit)
        && !(line.iter().any(u8::is_ascii_digit) && line.iter().all(|it| it.is_ascii_digit() || b"#. ".contains(it)))
}

fn count_of(kinds: u8, line: &[u8]) -> usize {
    line.iter().filter(|&&byte| KINDS[usize::from(byte)] & kinds != 0).count()
}

fn are_boxes(line: &[u8]) -> bool {
    line.len() > 1 && line.iter().all(|byte| b"Bb ".contains(byte))
}

/// Whether a line is a row with a typo, which makes its level bad instead of cutting it in two.
pub fn is_damaged_row(line: &[u8], kinds: Kinds, is_under_a_row: bool) -> bool {
    let line = lines::trim(line);
    if !kinds.has(WALL) || is_numbering(line) || line.starts_with(b";") || line.starts_with(b"::") {
        return false;
    }
    let count = |kinds: u8| count_of(kinds, line);
    let (walls, strangers) =
        (count(WALL), count(MOVE | JUMP | OTHER) + line.iter().filter(|it| it.is_ascii_digit()).count());
    let (starts, ends) = (line.starts_with(b"#"), line.ends_with(b"#"));
    match is_under_a_row {
        true => (starts && ends) || ((starts || ends) && strangers * 2 < line.len()),
        false => walls >= 2 && (starts || ends) && strangers * 3 <= line.len(),
    }
}

/// Whether a line is a script with a typo wherever it stands: long enough, a third moves, and four fifths
/// moves, counts or brackets.
pub fn is_damaged_script(line: &[u8]) -> bool {
    let count = |kinds: u8| count_of(kinds, line);
    line.len() >= 8 && count(MOVE) * 3 >= count(u8::MAX) && count(MOVE | SHARED | JUMP) * 5 >= count(u8::MAX) * 4
}

/// Whether a line is one word that is half moves: a script with a typo if one is expected there.
pub fn resembles_moves(line: &[u8]) -> bool {
    !line.iter().any(|byte| b" :".contains(byte))
        && line.iter().filter(|&&byte| Move::is_letter(byte)).count() * 2 >= line.len().max(1)
}

/// Whether a line is `; 12` or `Solution 23/7`, the commonest text, which needs none of the tests above.
#[inline]
pub fn is_usual_title(line: &[u8]) -> bool {
    let rest = line.strip_prefix(b"Solution").or_else(|| line.strip_prefix(b"; "));
    rest.is_some_and(|rest| rest.iter().all(|byte| matches!(byte, b'/'..=b'9' | b' ')))
}
