//! What `matching` has counted, as a tally: a row for each set of even columns, and in it the sets of odd columns.

use super::sliced::{BLOCK, Orders};
use super::tally::FULL_WEIGHT;
use super::units::Weights;

/// Five queens and four have 2,880 orders together, so a count at full weight fits its cell.
#[derive(Default)]
pub struct Counts {
    cells: Vec<[u16; BLOCK]>,
    blocks: usize,
}

impl Counts {
    pub fn start(&mut self, groups: usize, orders: &Orders) -> &mut [[u16; BLOCK]] {
        self.blocks = orders.sets.len().div_ceil(BLOCK);
        self.cells.clear();
        self.cells.resize(groups * self.blocks, [0; BLOCK]);
        &mut self.cells
    }

    pub fn weigh(&mut self, group: usize, weights: Weights, orders: &Orders) {
        let cells = self.cells[group * self.blocks..][..self.blocks].as_flattened_mut();
        let ends = [*weights.keys.start(), *weights.keys.end()];
        let first = orders.sets.partition_point(|&set| set < ends[0]);
        let end = orders.sets.partition_point(|&set| set <= ends[1]);
        cells[..first].fill(0);
        cells[end..].fill(0);
        cells[first..end].iter_mut().for_each(|cell| *cell *= u16::from(FULL_WEIGHT) >> weights.halvings);
        for (end, _) in ends.into_iter().zip(weights.tied).filter(|&(_, is_tied)| is_tied) {
            cells[usize::from(orders.places[end as usize / 2])] /= 2;
        }
    }

    /// The sum of the cells at a batch of the tally's keys.
    pub fn sum(&self, keys: &[u32], orders: &Orders) -> u128 {
        let cells = self.cells.as_flattened();
        let places = &orders.places[..];
        let shift = places.len().trailing_zeros();
        let row = self.blocks * BLOCK;
        let cell =
            |&key: &u32| cells[(key >> shift) as usize * row + usize::from(places[key as usize & (places.len() - 1)])];
        keys.iter().map(|key| u64::from(cell(key))).sum::<u64>().into()
    }
}
