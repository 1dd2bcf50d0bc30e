//! One colour's placements, counted: a row for each set of even columns, and in it a cell for each set of odd columns.

use std::ops::Range;

use crate::puzzles::queens::colour::tally::FULL_WEIGHT;
use crate::puzzles::queens::colour::units::{Block, RowPair, Weights, sets_of};

/// How many cells of a row are added to at once.
pub const TILE_CELLS: usize = 16;

/// The light sets of odd columns that count with any of a block's even ones, rising.
pub struct OddSets {
    pub sets: Vec<u32>,
    /// For each set of even columns, the places of those that count with it.
    pub wanted: Vec<Range<usize>>,
    /// For each set without its lowest column, its place. Those that never count have the place after the last.
    places: Vec<u16>,
}

impl OddSets {
    pub fn new(block: &Block, queens: u32) -> OddSets {
        let width = block.n / 2;
        let sets: Vec<u32> = sets_of(queens, width).filter(|set| block.keys(0).contains(set)).collect();
        let mut places = vec![sets.len() as u16; 1 << (width - 1)];
        sets.iter().zip(0..).for_each(|(&set, place)| places[set as usize / 2] = place);
        let wanted = (0..block.columns.len())
            .map(|group| block.keys(group))
            .map(|keys| sets.partition_point(|set| set < keys.start())..sets.partition_point(|set| set <= keys.end()));
        OddSets { wanted: wanted.collect(), sets, places }
    }
}

/// Two halves of five queens have 120 by 120 orders, so a count at full weight fits its cell.
#[derive(Default)]
pub struct Counts {
    cells: Vec<u16>,
    row_len: usize,
}

impl Counts {
    pub fn start(&mut self, wanted: &[Range<usize>]) {
        self.row_len = wanted[0].end.next_multiple_of(TILE_CELLS) + TILE_CELLS;
        self.cells.clear();
        self.cells.resize(wanted.len() * self.row_len, 0);
    }

    /// Adds to a row from the cell `first` on. Cells that are not wanted may get anything.
    #[inline(always)]
    pub fn add<'a>(&mut self, group: usize, first: usize, tiles: impl Iterator<Item = &'a [u8; TILE_CELLS]>) {
        for (cells, &tile) in
            self.cells[group * self.row_len + first..].as_chunks_mut::<TILE_CELLS>().0.iter_mut().zip(tiles)
        {
            *cells = std::array::from_fn(|at| cells[at].wrapping_add(tile[at].into()));
        }
    }

    /// Makes it a tally.
    #[inline(always)]
    pub fn weigh(&mut self, block: &Block, rows: &RowPair, odd: &OddSets) {
        for (group, (cells, wanted)) in self.cells.chunks_mut(self.row_len).zip(&odd.wanted).enumerate() {
            let Weights { halvings, tied, .. } = block.weights(group, rows);
            let weight = u16::from(FULL_WEIGHT) >> halvings;
            let (first, len) = (wanted.start as u16, wanted.len() as u16);
            for (place, cell) in cells.iter_mut().enumerate() {
                *cell = if (place as u16).wrapping_sub(first) < len { cell.wrapping_mul(weight) } else { 0 };
            }
            cells[wanted.start] >>= u32::from(tied[0]);
            cells[wanted.end - 1] >>= u32::from(tied[1]);
        }
    }

    /// The sum of the cells at a batch of the tally's keys.
    pub fn sum(&self, keys: &[u32], odd: &OddSets) -> u128 {
        let places = &odd.places[..];
        let shift = places.len().trailing_zeros();
        let cell = |&key: &u32| {
            self.cells[(key >> shift) as usize * self.row_len + usize::from(places[key as usize & (places.len() - 1)])]
        };
        keys.iter().map(|key| u64::from(cell(key))).sum::<u64>().into()
    }

    /// The sum of the products of their cells.
    #[inline(always)]
    pub fn product(&self, other: &Counts) -> u128 {
        let products = self.cells.iter().zip(&other.cells).map(|(&one, &other)| u32::from(one) * u32::from(other));
        products.map(u64::from).sum::<u64>().into()
    }
}
