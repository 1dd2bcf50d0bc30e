//! The board that both 9x9 solvers use: a word for each digit and band, with a bit for each place the digit may take.
//!
//! ```text
//! bit  29 28 ... 20   19 18 ... 10    9  8 ... 0
//!       0   row 2      0   row 1      0   row 0       the zeros stop carries between rows
//! ```

use crate::simd::{Lanes, Words};

/// The first cell of each row.
pub const FIRST_COLUMN: u32 = 1 | 1 << 10 | 1 << 20;
pub const ROW: u32 = 0o777;
pub const ALL: u32 = ROW * FIRST_COLUMN;
const GUARDS: u32 = FIRST_COLUMN << 9;

/// The bit of one of a band's 27 cells.
pub const fn bit_of(cell: usize) -> u32 {
    1 << (cell + cell / 9)
}

/// Every row in which `cells` has a cell.
#[inline(always)]
pub fn rows_of<L: Lanes>(lanes: L, cells: L::Vector) -> L::Vector {
    let carries = cells.add(lanes.splat(ALL)) & lanes.splat(GUARDS);
    carries.sub(carries.shr(9))
}

/// The cells that are alone in their row.
#[inline(always)]
pub fn alone_in_row<L: Lanes>(lanes: L, cells: L::Vector) -> L::Vector {
    // An empty row borrows from the next, but a board with an empty row is dropped anyway.
    cells & !rows_of(lanes, cells & cells.sub(lanes.splat(FIRST_COLUMN)))
}

/// The columns in which `cells` has a cell, as a first row.
#[inline(always)]
pub fn columns_of<L: Lanes>(lanes: L, cells: L::Vector) -> L::Vector {
    cells.or3(cells.shr(10), cells.shr(20)) & lanes.splat(ROW)
}

/// A cell's row and box, and its column, which is the same word in every band.
#[inline(always)]
pub fn peers_of<L: Lanes>(lanes: L, cell: L::Vector) -> (L::Vector, L::Vector) {
    let column = columns_of(lanes, cell);
    let stack = column.or3(column.shr(1), column.shr(2)) & lanes.splat(0o111);
    (rows_of(lanes, cell) | stack.mul(lanes.splat(7 * FIRST_COLUMN)), column.mul(lanes.splat(FIRST_COLUMN)))
}

/// The cells of a band that have at least one candidate, at least two, and so on.
#[inline(always)]
pub fn candidate_counts<V: Words, const MOST: usize>(digits: &[V; 9]) -> [V; MOST] {
    let mut counts = [digits[0] & !digits[0]; MOST];
    for &digit in digits {
        for count in (1..MOST).rev() {
            counts[count] = counts[count] | (counts[count - 1] & digit);
        }
        counts[0] = counts[0] | digit;
    }
    counts
}
