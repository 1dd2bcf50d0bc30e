//! Every way to put up to four queens on odd columns, as a bit each, for `matching` to test many at once.
//!
//! A byte holds eight orders of one set of columns, and a block holds one byte for each of 128 sets. Four queens have
//! 24 orders, and so take three blocks for those sets.

use super::rows::{diagonal_shifts, middle_first};

pub const BLOCK: usize = 128;
pub const MOST_SLICED: usize = 4;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Plane(pub [u8; BLOCK]);

impl Plane {
    pub const EMPTY: Plane = Plane([0; BLOCK]);

    #[inline(always)]
    pub fn with(&self, other: &Plane, join: impl Fn(u8, u8) -> u8) -> Plane {
        let mut joined = *self;
        joined.0.iter_mut().zip(&other.0).for_each(|(own, &other)| *own = join(*own, other));
        joined
    }
}

/// Every order of every set of so many columns. It does not depend on the rows.
pub struct Orders {
    columns: usize,
    /// Rising.
    pub sets: Vec<u32>,
    /// For each set without its lowest column, its place among those.
    pub places: Vec<u16>,
    /// The blocks that the same sets take.
    pub planes: usize,
    /// For each block, queen and column, the orders in which she stands there.
    standing: Vec<[[Plane; 16]; MOST_SLICED]>,
}

impl Orders {
    pub fn new(queens: usize, columns: usize) -> Orders {
        let sets: Vec<u32> = (0..1 << columns).filter(|set: &u32| set.count_ones() as usize == queens).collect();
        let orders: usize = (1..=queens).product();
        let planes = orders.div_ceil(8);
        let mut places = vec![0; 1 << (columns - 1)];
        let mut standing = vec![[[Plane::EMPTY; 16]; MOST_SLICED]; planes * sets.len().div_ceil(BLOCK)];
        for (place, &set) in sets.iter().enumerate() {
            places[set as usize / 2] = place as u16;
            for order in 0..orders {
                let mut left: Vec<usize> = (0..columns).filter(|column| set >> column & 1 == 1).collect();
                let mut choices = order;
                for columns in &mut standing[place / BLOCK * planes + order / 8][..queens] {
                    let choice = choices % left.len();
                    choices /= left.len();
                    columns[left.remove(choice)].0[place % BLOCK] |= 1 << (order % 8);
                }
            }
        }
        Orders { columns, sets, places, planes, standing }
    }

    /// The orders as placements on some rows, block by block.
    pub fn slices(&self, parity: u32, half: u32, n: u32) -> Vec<Slice> {
        let rows = middle_first(parity, half, n);
        let mut slices = vec![Slice { sound: Plane::EMPTY, taken: [[Plane::EMPTY; 32]; 2] }; self.standing.len()];
        for (Slice { sound, taken }, standing) in slices.iter_mut().zip(&self.standing) {
            let mut clashes = Plane::EMPTY;
            for (columns, &row) in standing.iter().zip(&rows) {
                for (column, here) in columns[..self.columns].iter().enumerate() {
                    *sound = sound.with(here, |all, here| all | here);
                    for (taken, shift) in taken.iter_mut().zip(diagonal_shifts(row, 1)) {
                        let taken = &mut taken[shift as usize + column];
                        clashes = clashes.with(&here.with(taken, |here, taken| here & taken), |all, new| all | new);
                        *taken = taken.with(here, |all, here| all | here);
                    }
                }
            }
            *sound = sound.with(&clashes, |all, clashes| all & !clashes);
        }
        slices
    }
}

/// A plane of placements.
#[derive(Clone)]
pub struct Slice {
    /// Those in which no queen attacks another.
    pub sound: Plane,
    /// For each rising and each falling diagonal, those with a queen on it.
    pub taken: [[Plane; 32]; 2],
}
