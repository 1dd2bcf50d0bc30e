//! The layout of the table in which the kernel keeps the partners of a few queens.
//!
//! The queens of a placement on odd columns are cut into a front part and a back part. There is a slot for each queen
//! on each column, and for each way to put the first two or three of a part. A placement is then two slots.

use std::ops::Range;

use super::orders::{MOST_ORDERS, Orders, columns_of};
use super::sliced::PLANE_BYTES;

/// Where a slot starts, in steps of `GRAIN` bytes, which an instruction can scale for free.
pub type Address = u16;
pub const GRAIN: usize = 4;
const SLOT: u32 = (PLANE_BYTES / GRAIN) as u32;
/// The first slot stays empty.
pub const NO_PLACEMENT: [Address; 2] = [0; 2];

pub struct Slots {
    queens: usize,
    width: u32,
    /// For each queen, the first slot of her squares, and of the ways to put her part up to her.
    origins: Vec<[u32; 2]>,
    /// For each set of columns, each order's two slots. It is made when it is first asked for.
    placements: Vec<Option<Box<[[Address; 2]; MOST_ORDERS + 1]>>>,
}

impl Slots {
    /// Two queens or more, on up to 15 columns.
    pub fn new(queens: usize, width: u32) -> Slots {
        let mut slots = Slots { queens, width, origins: Vec::new(), placements: vec![None; 1 << width] };
        let mut next = 1;
        for placed in slots.parts().into_iter().flat_map(|part| 1..=part.len() as u32) {
            let ways = if placed == 1 { next } else { next + width };
            slots.origins.push([next, ways]);
            next = ways + width.pow(placed);
        }
        assert!(next * SLOT <= Address::MAX.into(), "the slots of {width} columns have no address");
        slots
    }

    /// The front is the longer, since middle rows attack each other most, and so leave it the fewest ways.
    pub fn parts(&self) -> [Range<usize>; 2] {
        [0..self.queens.div_ceil(2), self.queens.div_ceil(2)..self.queens]
    }

    #[inline(always)]
    pub fn square(&self, queen: usize, column: u32) -> Address {
        ((self.origins[queen][0] + column) * SLOT) as Address
    }

    /// The slot of a part up to one queen. The digits of `way` are their columns, with hers the lowest.
    #[inline(always)]
    pub fn way(&self, queen: usize, way: u32) -> Address {
        ((self.origins[queen][1] + way) * SLOT) as Address
    }

    /// By order. The one past all orders is no placement.
    #[inline(always)]
    pub fn placements(&mut self, orders: &Orders, set: u32) -> &[[Address; 2]; MOST_ORDERS + 1] {
        let kept = self.placements[set as usize].take().unwrap_or_else(|| self.find_placements(orders, set));
        self.placements[set as usize].insert(kept)
    }

    #[cold]
    fn find_placements(&self, orders: &Orders, set: u32) -> Box<[[Address; 2]; MOST_ORDERS + 1]> {
        let columns = columns_of(set);
        let mut placements = Box::new([NO_PLACEMENT; MOST_ORDERS + 1]);
        for (placement, choices) in placements.iter_mut().zip(&orders.choices) {
            let append = |way: u32, &choice: &u8| way * self.width + u32::from(columns[usize::from(choice)]);
            *placement = self.parts().map(|part| self.way(part.end - 1, choices[part].iter().fold(0, append)));
        }
        placements
    }
}
