//! Between grids as text and boards in lanes, by way of the four bit planes of their digits.

use super::band::{ALL, ROW};
use super::sweep::Board;
use crate::puzzles::sudoku::cell::Grid9;
use crate::simd::{ByteLanes, Bytes, Lanes, MAX_LANES, Words};

/// For each band and bit of a digit, that bit of the band's 27 cells, in each lane.
type Planes = [[[u32; MAX_LANES]; 4]; 3];

/// A board for each of up to a vector of grids.
#[inline(always)]
pub fn boards_of<L: ByteLanes>(lanes: L, grids: &[&Grid9]) -> Board<L::Vector> {
    let mut planes: Planes = [[[0; MAX_LANES]; 4]; 3];
    for (lane, grid) in grids.iter().enumerate().take(L::LANES) {
        for bit in 0..4 {
            let mut plane = 0;
            for part in 0..81usize.div_ceil(L::BYTES) {
                let start = (part * L::BYTES).min(81 - L::BYTES);
                plane |= u128::from(lanes.load_bytes(&grid[start..]).shl(7 - bit as u32).top_bits()) << start;
            }
            for (band, planes) in planes.iter_mut().enumerate() {
                planes[bit][lane] = (plane >> (27 * band)) as u32;
            }
        }
    }
    let mut board = [[lanes.splat(0); 9]; 3];
    for (digits, planes) in board.iter_mut().zip(&planes) {
        let mut bits = [lanes.splat(0); 4];
        for (bits, plane) in bits.iter_mut().zip(planes) {
            let cells = lanes.load(plane);
            let (first, second) = (cells & lanes.splat(ROW), cells.shl(1) & lanes.splat(ROW << 10));
            *bits = first.or3(second, cells.shl(2) & lanes.splat(ROW << 20));
        }
        // '0' ends in the bits 0000, and '.' in 1110.
        let blank = (lanes.splat(ALL) & !(bits[0].or3(bits[1], bits[2]) | bits[3])) | (bits[2] & bits[3]);
        for (digit, word) in (1..).zip(digits) {
            let mut given = lanes.splat(ALL);
            for (bit, &bits) in bits.iter().enumerate() {
                given = given & if digit >> bit & 1 == 1 { bits } else { !bits };
            }
            *word = given | blank;
        }
    }
    board
}

/// Each bit of a byte as a byte of its own.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < 256 {
        table[byte] = table[byte / 2] << 8 | (byte as u64 & 1);
        byte += 1;
    }
    table
};

/// The digits of solved boards.
pub struct Digits(Planes);

impl Digits {
    #[inline(always)]
    pub fn of<L: Lanes>(lanes: L, board: &Board<L::Vector>) -> Digits {
        let mut planes: Planes = [[[0; MAX_LANES]; 4]; 3];
        for (planes, &[one, two, three, four, five, six, seven, eight, nine]) in planes.iter_mut().zip(board) {
            without_gaps(lanes, one.or3(three, five).or3(seven, nine)).store(&mut planes[0]);
            without_gaps(lanes, two.or3(three, six) | seven).store(&mut planes[1]);
            without_gaps(lanes, four.or3(five, six) | seven).store(&mut planes[2]);
            without_gaps(lanes, eight | nine).store(&mut planes[3]);
        }
        Digits(planes)
    }

    #[inline(always)]
    pub fn write(&self, lane: usize, grid: &mut Grid9) {
        for (cells, planes) in grid.as_chunks_mut::<27>().0.iter_mut().zip(&self.0) {
            for first in [0, 8, 16, 19] {
                let mut eight = u64::from_le_bytes([b'0'; 8]);
                for (bit, plane) in planes.iter().enumerate() {
                    eight |= SPREAD[(plane[lane] >> first) as usize & 255] << bit;
                }
                cells[first..][..8].copy_from_slice(&eight.to_le_bytes());
            }
        }
    }
}

/// A band's 27 cells as its lowest bits.
#[inline(always)]
fn without_gaps<L: Lanes>(lanes: L, cells: L::Vector) -> L::Vector {
    (cells & lanes.splat(ROW)).or3(cells.shr(1) & lanes.splat(ROW << 9), cells.shr(2) & lanes.splat(ROW << 18))
}
