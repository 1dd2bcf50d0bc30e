//! How a cell is stored: the byte `'0' + digit`, with `'0'` or `'.'` for a blank.
//!
//! An ordinary 9x9 line is therefore a grid as it stands, and the kernels read it in place.

use crate::simd::{ByteLanes, Bytes, Kernel, Simd, Words};

pub type Grid9 = [u8; 81];

pub const BLANK: u8 = b'.';

/// The digit from 1, or 0 for a blank.
pub fn digit(cell: u8) -> usize {
    usize::from(cell.saturating_sub(b'0'))
}

pub fn from_digit(digit: usize) -> u8 {
    if digit == 0 { BLANK } else { b'0' + digit as u8 }
}

pub fn is_filled(cell: u8) -> bool {
    cell > b'0'
}

pub fn clues(cells: &[u8]) -> usize {
    cells.iter().filter(|&&cell| is_filled(cell)).count()
}

/// Whether 81 bytes are a 9x9 grid as they stand. It has no early exit, so the compiler makes it vector code.
#[inline]
pub fn is_grid(bytes: &Grid9) -> bool {
    bytes.iter().fold(true, |all, &byte| all & (byte.is_ascii_digit() | (byte == BLANK)))
}

/// Whether an answer has every clue of its puzzle.
#[inline]
pub fn keeps_clues(puzzle: &[u8], answer: &[u8]) -> bool {
    puzzle.iter().zip(answer).fold(true, |all, (&clue, &given)| all & (!is_filled(clue) | (clue == given)))
}

/// A bit for each of up to 64 full answers that has every clue of its puzzle.
pub fn keeping_clues(simd: Simd, puzzles: &[&Grid9], answers: &[&Grid9]) -> u64 {
    simd.run(KeepingClues(puzzles, answers))
}

struct KeepingClues<'a>(&'a [&'a Grid9], &'a [&'a Grid9]);

impl Kernel for KeepingClues<'_> {
    type Output = u64;

    fn plain(self) -> u64 {
        self.0.iter().zip(self.1).enumerate().map(|(index, (a, b))| u64::from(keeps_clues(*a, *b)) << index).sum()
    }

    #[inline(always)]
    fn vector<L: ByteLanes>(self, lanes: L) -> u64 {
        let mut mask = 0;
        for (index, (puzzle, answer)) in self.0.iter().zip(self.1).enumerate() {
            let mut changed = lanes.splat(0);
            for part in 0..81usize.div_ceil(L::BYTES) {
                let start = (part * L::BYTES).min(81 - L::BYTES);
                let clues = lanes.load_bytes(&puzzle[start..]);
                // A blank's low four bits are 0 or 14.
                let is_filled = lanes.table(b"\0\xff\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0").lookup(clues);
                changed = changed | (is_filled & (clues ^ lanes.load_bytes(&answer[start..])));
            }
            mask |= u64::from(changed.nonzero() == 0) << index;
        }
        mask
    }
}
