//! One colour's placements on even columns, as a bit each, so that many are tested at once.
//!
//! A byte is a lane, with up to eight placements of one column set. The sets follow each other with no gap.

use super::orders::{MOST_QUEENS, Orders, columns_of};
use crate::puzzles::queens::colour::rows::diagonal_shifts;

pub const PLANE_BYTES: usize = 64;
const IN_A_LANE: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Plane(pub [u8; PLANE_BYTES]);

impl Plane {
    pub const EMPTY: Plane = Plane([0; PLANE_BYTES]);
}

/// A plane's worth of placements.
pub struct Slice {
    /// For each rising and each falling diagonal, those that leave it free.
    pub free: [[Plane; 32]; 2],
    /// For each lane, the number of its column set. Lanes that are not in use have the greatest.
    pub groups: [u8; PLANE_BYTES],
}

#[inline(always)]
pub fn slice(orders: &Orders, rows: &[u32], column_sets: &[u32], width: u32, slices: &mut Vec<Slice>) {
    assert!(column_sets.len() <= u8::MAX.into(), "a set's number is a byte, and the greatest stands for none");
    let on_rows = orders.on_rows(rows);
    let mut filling = Filling::EMPTY;
    let mut lane = 0;
    slices.clear();
    for (&set, group) in column_sets.iter().zip(0..u8::MAX) {
        let columns = columns_of(set);
        let mut sound = on_rows.sound(&columns);
        while !sound.is_empty() {
            // For each queen, a byte for each choice, with a bit for each placement in which she makes it.
            let mut making = [0; MOST_QUEENS];
            for bit in 0..IN_A_LANE {
                making.iter_mut().zip(orders.choice_bytes[sound.take()]).for_each(|(all, one)| *all |= one << bit);
            }
            for (standing, making) in filling.standing.iter_mut().zip(making) {
                for (column, placements) in columns[..rows.len()].iter().zip(u64::to_le_bytes(making)) {
                    standing[usize::from(column % 16)].0[lane] = placements;
                }
            }
            filling.groups[lane] = group;
            lane = (lane + 1) % PLANE_BYTES;
            if lane == 0 {
                slices.push(filling.finish(rows, width));
                filling = Filling::EMPTY;
            }
        }
    }
    if lane > 0 {
        slices.push(filling.finish(rows, width));
    }
}

struct Filling {
    /// For each queen and column, the placements in which she stands there.
    standing: [[Plane; 16]; MOST_QUEENS],
    groups: [u8; PLANE_BYTES],
}

impl Filling {
    const EMPTY: Filling = Filling { standing: [[Plane::EMPTY; 16]; MOST_QUEENS], groups: [u8::MAX; PLANE_BYTES] };

    #[inline(always)]
    fn finish(&self, rows: &[u32], width: u32) -> Slice {
        let flip = |plane: &mut Plane, by: &Plane| plane.0.iter_mut().zip(by.0).for_each(|(lane, by)| *lane ^= by);
        let mut present = Plane::EMPTY;
        self.standing[0].iter().for_each(|here| flip(&mut present, here));
        let mut free = [[present; 32]; 2];
        for (standing, &row) in self.standing.iter().zip(rows) {
            for (free, shift) in free.iter_mut().zip(diagonal_shifts(row, 0)) {
                let diagonals = &mut free[shift as usize..][..width as usize];
                diagonals.iter_mut().zip(standing).for_each(|(free, here)| flip(free, here));
            }
        }
        Slice { free, groups: self.groups }
    }
}
