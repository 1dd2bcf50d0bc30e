//! `--pass-at`: how often each group tried each puzzle, and how often it passed.

use std::collections::{BTreeMap, HashMap};

use super::grouping::Count;
use super::rates;

/// The attempts at one puzzle, and how many of them passed.
type Tries = [u32; 2];

#[derive(Default)]
pub struct Attempts {
    /// By group and puzzle. The puzzle is in words, which pack closer in the table.
    tries: HashMap<(u32, [u32; 4]), Tries, foldhash::fast::RandomState>,
}

impl Attempts {
    #[inline]
    pub fn add(&mut self, group: u32, puzzle: u128, has_passed: bool) {
        let puzzle = std::array::from_fn(|word| (puzzle >> (32 * word)) as u32);
        let [n, passed] = self.tries.entry((group, puzzle)).or_default();
        *n = n.saturating_add(1);
        *passed = passed.saturating_add(has_passed.into());
    }

    pub fn into_histogram(self) -> Histogram {
        let mut puzzles = BTreeMap::new();
        self.tries.into_iter().for_each(|((group, _), tries)| *puzzles.entry((group, tries)).or_default() += 1);
        Histogram(puzzles)
    }
}

/// How many of each group's puzzles had the same tries. It is ordered, so that sums do not depend on how work was cut.
pub struct Histogram(BTreeMap<(u32, Tries), u64>);

impl Histogram {
    /// The mean over a group's puzzles, unless one has fewer than `k` attempts. Each of `unread` is a puzzle of its own.
    pub fn pass_at(&self, k: u64, group: u32, unread: Count) -> Option<f64> {
        let read = self.0.range((group, [0; 2])..(group + 1, [0; 2])).map(|(&(_, tries), &puzzles)| (tries, puzzles));
        let unread = [([1, 1], unread.passed), ([1, 0], unread.records - unread.passed)];
        let kinds = read.chain(unread).filter(|&(_, puzzles)| puzzles > 0);
        let chances = kinds
            .clone()
            .map(|([n, passed], puzzles)| Some(rates::pass_at(k, n.into(), passed.into())? * puzzles as f64));
        Some(chances.sum::<Option<f64>>()? / kinds.map(|(_, puzzles)| puzzles).sum::<u64>() as f64)
    }
}
