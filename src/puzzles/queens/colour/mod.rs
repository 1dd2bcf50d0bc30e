//! Counting by the colour split, a method published by the colorsplit-nqueens and pnqueens projects.
//!
//! Queens on squares of different colour never share a diagonal. So, in plain terms:
//!
//! ```text
//! for each set R of rows:
//!     for each placement on the light squares of R:                 tally[its columns] += 1
//!     for each placement on the dark squares of the other rows:     total += tally[the columns it leaves free]
//! ```
//!
//! Rows and columns are handled as two halves, even and odd. Each colour first fills its even columns (`roots`),
//! then its odd columns (`completion`). Fixing the even columns first lets symmetry skip most of them (`units`),
//! and leaves a tally that is indexed by the odd half alone, which stays in cache for every n.
//!
//! Where the light queens are few, most of their placements fit. Then testing them all (`matching`) beats the search.

mod completion;
mod counts;
mod matching;
mod roots;
mod rows;
mod sliced;
mod tally;
mod units;

use completion::{Completions, OddRows};
use counts::Counts;
use matching::{MOST_ROOT_QUEENS, Matcher};
use roots::{QueensByGroup, RootFinder, Roots};
use sliced::{MOST_SLICED, Orders};
use tally::{Cell, Tally};
pub use units::Units;
use units::{Block, RowHalf, Unit};

use crate::simd::Simd;

/// Smaller boards are counted before their orders could be listed.
const LEAST_MATCHED: u32 = 14;

/// One colour's share of a row half: its queens on even columns, and the rows it gives to the other colour.
struct Side {
    half: RowHalf,
    roots: Roots,
    rest: OddRows,
}

/// A worker's buffers. `C` is the tally's usual cell; a tally that might outgrow it is made again in 64 bits.
pub struct Counter<C = u32> {
    finder: RootFinder,
    completions: Completions,
    tally: Tally<C>,
    wide_tally: Tally<u64>,
    least_matched: u32,
    matcher: Matcher,
    counts: Counts,
    /// By their number of queens. A counter serves one size of board.
    orders: [Option<Orders>; MOST_SLICED + 1],
}

impl<C: Cell> Counter<C> {
    pub fn new(simd: Simd) -> Self {
        Counter {
            finder: RootFinder::new(simd),
            completions: Completions::new(simd),
            tally: Tally::default(),
            wide_tally: Tally::default(),
            least_matched: LEAST_MATCHED,
            matcher: Matcher::new(simd),
            counts: Counts::default(),
            orders: Default::default(),
        }
    }

    /// The solutions that one unit stands for.
    pub fn count(&mut self, units: &Units, index: u64) -> u128 {
        let Some(Unit { block, even_rows, odd_rows }) = units.get(index) else { return 0 };
        let n = block.n;
        let light_columns: Vec<u32> = block.columns.iter().map(|columns| columns.set).collect();
        let dark_columns: Vec<u32> = light_columns.iter().map(|set| !set & units::all_of_half(n, 0)).collect();
        let [even_queens, odd_queens] = [even_rows, odd_rows].map(|rows| rows[0].set.count_ones() as usize);
        let are_few = (1..=MOST_ROOT_QUEENS).contains(&even_queens) && (1..=MOST_SLICED).contains(&odd_queens);
        // On odd boards it was measured as no faster.
        let is_matched = are_few && n >= self.least_matched && n % 2 == 0;
        let mut side = |half: RowHalf, parity: u32, rows: u32, columns: &[u32]| Side {
            half,
            roots: self.finder.find(parity, rows, &columns[..block.used_by(half)], n, is_matched && parity == 0),
            rest: OddRows::new(parity, !rows & units::all_of_half(n, parity), n),
        };
        // Even columns are light on even rows and dark on odd rows.
        let lights: Vec<Side> = even_rows.iter().map(|&half| side(half, 0, half.set, &light_columns)).collect();
        let darks: Vec<Side> =
            odd_rows.iter().map(|&half| side(half, 1, !half.set & units::all_of_half(n, 1), &dark_columns)).collect();

        if is_matched {
            let sorted: Vec<_> = lights.iter().map(|it| it.roots.queens_by_group(block.used_by(it.half))).collect();
            return darks.iter().map(|dark| self.join_by_matching(&block, &lights, &sorted, dark)).sum();
        }
        let mut total = 0;
        for light in &lights {
            for dark in &darks {
                total += join(&mut self.completions, &mut self.tally, &block, light, dark)
                    .or_else(|| join(&mut self.completions, &mut self.wide_tally, &block, light, dark))
                    .expect("no search reaches 2^62 placements");
            }
        }
        total
    }

    /// What [`join`] gives for each of the light sides.
    fn join_by_matching(&mut self, block: &Block, lights: &[Side], sorted: &[QueensByGroup], dark: &Side) -> u128 {
        let Counter { matcher, counts, completions, orders, .. } = self;
        let queens = dark.half.set.count_ones() as usize;
        let width = block.n / 2;
        let orders = orders[queens].get_or_insert_with(|| Orders::new(queens, width as usize));
        let slices = orders.slices(1, dark.half.set, block.n);
        let mut total = 0;
        for (light, queens) in lights.iter().zip(sorted) {
            let groups = block.used_by(light.half).min(block.used_by(dark.half));
            if groups > 0 && !dark.roots.is_empty() {
                matcher.count(queens, &slices, orders.planes, counts.start(groups, orders));
                (0..groups).for_each(|group| counts.weigh(group, block.weights(group, light.half, dark.half), orders));
                let add = |keys: &[u32]| total += counts.sum(keys, orders) * u128::from(light.half.weight);
                completions.search(&dark.roots, groups, &light.rest, (1 << width) - 1, add);
            }
        }
        total
    }
}

/// Counts one set of rows over a block of column sets. Gives `None` if a cell of the tally might have wrapped.
fn join<C: Cell>(
    completions: &mut Completions,
    tally: &mut Tally<C>,
    block: &Block,
    light: &Side,
    dark: &Side,
) -> Option<u128> {
    let groups = block.used_by(light.half).min(block.used_by(dark.half));
    if groups == 0 || light.roots.is_empty() || dark.roots.is_empty() {
        return Some(0);
    }
    let width = block.n / 2;
    tally.start(groups, width);
    completions.search(&light.roots, groups, &dark.rest, 0, |keys| tally.add(keys));
    if tally.may_have_wrapped() {
        return None;
    }
    for group in 0..groups {
        tally.weigh(group, block.weights(group, light.half, dark.half));
    }
    let mut sum = 0;
    completions.search(&dark.roots, groups, &light.rest, (1 << width) - 1, |keys| sum += tally.sum(keys));
    Some(sum * u128::from(light.half.weight))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn total<C: Cell>(n: u32, simd: Simd) -> (u128, Counter<C>) {
        let (units, mut counter) = (Units::new(n), Counter::<C>::new(simd));
        ((0..units.len()).map(|index| counter.count(&units, index)).sum(), counter)
    }

    #[test]
    fn every_level_gives_the_published_totals() {
        for simd in Simd::available() {
            let totals: Vec<u128> = (2..=16).map(|n| total::<u32>(n, simd).0).collect();
            assert_eq!(
                totals,
                [0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512],
                "{simd:?}"
            );
        }
    }

    /// Checkpoints add up units that either way has counted.
    #[test]
    fn matching_gives_each_unit_what_the_search_does() {
        for n in [16, 20, 22] {
            let units = Units::new(n);
            let has_four = |index: &u64| units.get(*index).is_some_and(|it| it.odd_rows[0].set.count_ones() == 4);
            let sample: Vec<u64> = (0..units.len()).filter(has_four).collect();
            let sample = || sample.iter().step_by(sample.len().div_ceil(4));
            let count = |mut counter: Counter| sample().map(|&it| counter.count(&units, it)).collect::<Vec<_>>();
            let searched = count(Counter { least_matched: u32::MAX, ..Counter::new(Simd::best()) });
            assert!(searched.iter().any(|&solutions| solutions > 0), "{n}");
            Simd::available().for_each(|simd| assert_eq!(count(Counter::new(simd)), searched, "{n} {simd:?}"));
        }
    }

    #[test]
    fn a_tally_forced_narrow_never_wraps() {
        for (n, expected) in [(12, 14_200), (17, 95_815_104)] {
            let (found, counter) = total::<u8>(n, Simd::best());
            assert_eq!(found, expected);
            assert!(counter.wide_tally.was_used());
        }
    }
}
