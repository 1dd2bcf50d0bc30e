//! The checking kernel: up to 64 grids of 81 bytes at once.
//!
//! In plain terms, a grid is faulty if a byte is not a cell, or if a digit's bit is already in the running OR of its
//! row, column or box. The vector version transposes the grids, so that a vector holds one cell of each:
//!
//! ```text
//! grid 0:  5 3 . . 7 ...        cell 0:  5 . 9 ...
//! grid 1:  . . 2 1 . ...   ->   cell 1:  3 . 8 ...
//! grid 2:  9 8 . 7 . ...        cell 2:  . 2 . ...
//! ```
//!
//! A byte has bits for the digits 1 to 8. A second byte counts nines and blanks, and shows what is no cell.

use super::cell::{self, Grid9};
use crate::simd::{ByteLanes, Bytes, Kernel, Simd, Words, transposed, unroll};

pub const GROUP: usize = 64;

pub struct Checked {
    /// A bit for each grid that repeats a digit or holds a byte that is not a cell.
    pub faulty: u64,
    /// The filled cells of each sound grid.
    pub clues: [u8; GROUP],
}

impl Checked {
    /// The clues of a grid, unless it is faulty.
    #[inline]
    pub fn sound_clues(&self, index: usize) -> Option<usize> {
        (self.faulty >> index & 1 == 0).then_some(self.clues[index].into())
    }
}

/// Where the grids of a group lie.
pub trait Group {
    fn grid(&self, index: usize) -> &Grid9;
}

impl Group for [&Grid9; GROUP] {
    #[inline(always)]
    fn grid(&self, index: usize) -> &Grid9 {
        self[index]
    }
}

/// Grids at the start of lines of `STRIDE` bytes.
impl<const STRIDE: usize> Group for [[u8; STRIDE]; GROUP] {
    #[inline(always)]
    fn grid(&self, index: usize) -> &Grid9 {
        self[index].first_chunk().expect("a line holds a grid")
    }
}

/// Checks the first `len` grids of a group. What it says of the others is unspecified.
pub fn check(simd: Simd, group: &impl Group, len: usize) -> Checked {
    simd.run(Check { group, len })
}

struct Check<'a, G> {
    group: &'a G,
    len: usize,
}

/// What a cell adds to its units' counts: nines in the lowest two bits, and above them the cells that have no bit.
const NINE: u8 = 0b101;
const BLANK: u8 = 0b100;
/// The counts of three cells have these bits only with two nines, or with a byte that is no cell.
const FAULTS: u8 = 0xf0 | SECOND_NINE;
const SECOND_NINE: u8 = 0b10;

/// Indexed by a cell's low four bits: its digit's bit, and what to XOR it with for its counts.
const BIT: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];
const TO_COUNTS: [u8; 16] = {
    let mut table = *b"0123456789\x80\x80\x80\x80.\x80";
    table[0] ^= BLANK;
    table[14] ^= BLANK;
    table[9] ^= NINE;
    table
};

impl<G: Group> Kernel for Check<'_, G> {
    type Output = Checked;

    fn plain(self) -> Checked {
        let mut checked = Checked { faulty: 0, clues: [0; GROUP] };
        for index in 0..self.len {
            let clues = clues_if_sound(self.group.grid(index));
            checked.faulty |= u64::from(clues.is_none()) << index;
            checked.clues[index] = clues.unwrap_or(0);
        }
        checked
    }

    #[inline(always)]
    fn vector<L: ByteLanes>(self, lanes: L) -> Checked {
        let mut checked = Checked { faulty: 0, clues: [0; GROUP] };
        for first in (0..GROUP).step_by(L::BYTES) {
            if first < self.len {
                let (faults, clues) = check_lanes(lanes, self.group, first);
                let sound = faults.equal_bytes(lanes.splat(0));
                checked.faulty |= (!sound & L::EVERY_BYTE) << first;
                clues.store_bytes(&mut checked.clues[first..]);
            }
        }
        checked
    }
}

/// Each digit counts in four bits of its own, so the sum over a unit shows a repeat. Above them are the clues and
/// the bytes that are not cells.
static TALLIES: [u64; 256] = {
    let mut table = [1 << 48; 256];
    table[cell::BLANK as usize] = 0;
    table[b'0' as usize] = 0;
    let mut digit = 0;
    while digit < 9 {
        table[b'1' as usize + digit] = 1 << (4 * digit) | 1 << 40;
        digit += 1;
    }
    table
};

fn clues_if_sound(grid: &Grid9) -> Option<u8> {
    let (mut columns, mut units, mut total) = ([0; 9], 0, 0);
    for band in grid.as_chunks::<27>().0 {
        let mut boxes = [0; 3];
        for row in band.as_chunks::<9>().0 {
            let mut in_row = 0;
            for (column, &cell) in row.iter().enumerate() {
                let tally = TALLIES[usize::from(cell)];
                in_row += tally;
                columns[column] += tally;
                boxes[column / 3] += tally;
            }
            units |= in_row;
            total += in_row;
        }
        units |= boxes[0] | boxes[1] | boxes[2];
    }
    let units = columns.iter().fold(units, |units, column| units | column);
    (units & 0xe_eeee_eeee == 0 && total >> 48 == 0).then_some((total >> 40) as u8)
}

/// Sixteen cells of the grids from `first` on, one vector for each cell.
#[inline(always)]
fn cells_of<L: ByteLanes>(lanes: L, group: &impl Group, first: usize, first_cell: usize) -> [L::Vector; 16] {
    let mut rows = [lanes.splat(0); 16];
    unroll!(for row in 0..16 {
        let mut blocks = [&[0; 16]; 4];
        unroll!(for part in 0..4 {
            let grid = group.grid(first + row + part * 16 % L::BYTES);
            blocks[part] = grid[first_cell..].first_chunk().expect("a block lies inside its grid");
        });
        rows[row] = lanes.load_blocks(blocks);
    });
    transposed(rows)
}

/// Some cells of one unit.
#[derive(Clone, Copy)]
struct Part<V> {
    bits: V,
    counts: V,
}

/// Joins three parts, and notes the digits that two of them hold.
#[inline(always)]
fn join<V: Bytes>([a, b, c]: [Part<V>; 3], repeats: &mut V) -> Part<V> {
    *repeats = *repeats | a.bits.majority(b.bits, c.bits);
    Part { bits: a.bits.or3(b.bits, c.bits), counts: a.counts.add_bytes(b.counts).add_bytes(c.counts) }
}

/// For each grid from `first` on, a byte that is zero if it is sound, and its number of clues.
#[inline(always)]
fn check_lanes<L: ByteLanes>(lanes: L, group: &impl Group, first: usize) -> (L::Vector, L::Vector) {
    let zero = lanes.splat(0);
    let nothing = Part { bits: zero, counts: zero };
    let [mut faults, mut triad_counts, mut unit_counts, mut blanks] = [zero; 4];
    let mut columns = [nothing; 9];
    for band in 0..3 {
        let front = cells_of(lanes, group, first, band * 27);
        let back = cells_of(lanes, group, first, band * 27 + 11);
        let mut rows = [[nothing; 3]; 3];
        unroll!(for stack in 0..3 {
            let mut cells = [[nothing; 3]; 3];
            unroll!(for place in 0..9 {
                let index = place / 3 * 9 + stack * 3 + place % 3;
                let cell = if index < 16 { front[index % 16] } else { back[(index + 5) % 16] };
                let counts = cell ^ lanes.table(&TO_COUNTS).lookup(cell);
                cells[place / 3][place % 3] = Part { bits: lanes.table(&BIT).lookup(cell), counts };
            });
            unroll!(for line in 0..3 {
                rows[line][stack] = join(cells[line], &mut faults);
                triad_counts = triad_counts | rows[line][stack].counts;
                // A repeat within these three cells is found in their box.
                let upright = join([cells[0][line], cells[1][line], cells[2][line]], &mut { zero });
                columns[stack * 3 + line] = join([columns[stack * 3 + line], upright, nothing], &mut faults);
            });
            unit_counts = unit_counts | join([rows[0][stack], rows[1][stack], rows[2][stack]], &mut faults).counts;
        });
        let mut in_band = zero;
        unroll!(for row in 0..3 {
            let counts = join(rows[row], &mut faults).counts;
            unit_counts = unit_counts | counts;
            in_band = in_band.add_bytes(counts);
        });
        let without_bit = in_band.shr(2) & lanes.splat_byte(0x3f);
        blanks = blanks.add_bytes(without_bit.sub_bytes(in_band & lanes.splat_byte(3)));
    }
    unroll!(for column in 0..9 {
        unit_counts = unit_counts | columns[column].counts;
    });
    // With at most one nine in each triad and each box, no unit has more than the three that two bits hold.
    let faults = faults.or3(triad_counts & lanes.splat_byte(FAULTS), unit_counts & lanes.splat_byte(SECOND_NINE));
    (faults, lanes.splat_byte(81).sub_bytes(blanks))
}
