//! How a cell is stored: the byte `'0' + digit`, with `'0'` or `'.'` for a blank.
//!
//! An ordinary 9x9 line is therefore a grid as it stands, and the kernels read it in place.

use crate::simd::count_bytes;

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
    count_bytes(cells, is_filled)
}

/// Whether 81 bytes are all digits or blanks. The loop has no early exit, so it is auto-vectorised.
#[inline]
pub fn is_grid(bytes: &Grid9) -> bool {
    bytes.iter().fold(true, |all, &byte| all & (byte.is_ascii_digit() | (byte == BLANK)))
}

/// Whether an answer has every clue of its puzzle.
#[inline]
pub fn keeps_clues(puzzle: &[u8], answer: &[u8]) -> bool {
    puzzle.iter().zip(answer).fold(true, |all, (&clue, &given)| all & (!is_filled(clue) | (clue == given)))
}
