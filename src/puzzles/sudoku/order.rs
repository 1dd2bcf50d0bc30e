//! An order for puzzles: which tries are made, and which of their puzzles are kept.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use super::generate::{Puzzle, Recipe};
use super::rate::{Difficulty, rate};
use crate::puzzles::sameness::Fingerprint;
use crate::simd::Simd;

/// Units grow to this many tries, which keeps the lanes full through each round of trials.
const MAX_TRIES: u64 = 512;
const MAX_RATED_TRIES: u64 = 64;
const MIN_TRIES: u64 = 16;

pub struct Order {
    pub recipe: Recipe,
    pub rates: bool,
    /// The ratings that are kept.
    pub tenths: Option<RangeInclusive<u8>>,
    pub max_fruitless: Option<u64>,
}

/// A puzzle, with its difficulty if the order rates.
pub type Made = (Puzzle, Option<Difficulty>);

impl Order {
    /// There are 6.7e21 grids of 9x9, so two tries never meet on one, and their puzzles need not be remembered.
    fn may_repeat(&self) -> bool {
        self.recipe.shape().size() < 9
    }

    /// The numbers of the tries for `count` puzzles, in units of work.
    pub fn units(&self, count: u64) -> impl Iterator<Item = Range<u64>> + Send + Sync + use<> {
        let are_all_kept = self.recipe.never_fails() && self.tenths.is_none() && !self.may_repeat();
        let end = if are_all_kept { count } else { u64::MAX };
        let max = if self.rates { MAX_RATED_TRIES } else { MAX_TRIES };
        let unit_from = move |start: u64| start..end.min(start + start.clamp(MIN_TRIES, max));
        std::iter::successors(Some(unit_from(0)), move |last| (last.end < end).then(|| unit_from(last.end)))
    }

    /// What each of these tries gives, if that is as ordered.
    pub fn make(&self, simd: Simd, tries: Range<u64>) -> impl Iterator<Item = Option<Made>> {
        let max_tenths = self.tenths.as_ref().map_or(u8::MAX, |tenths| *tenths.end());
        self.recipe.make(simd, tries).into_iter().map(move |puzzle| {
            let puzzle = puzzle?;
            let difficulty = puzzle.clues.nine().filter(|_| self.rates).map(|cells| rate(cells, max_tenths));
            let tenths = difficulty.and_then(Difficulty::tenths);
            let is_kept = self.tenths.as_ref().is_none_or(|kept| tenths.is_some_and(|tenths| kept.contains(&tenths)));
            is_kept.then_some((puzzle, difficulty))
        })
    }

    /// By default it gives up after some seconds' worth of tries.
    pub fn sieve(&self) -> Sieve {
        let max_fruitless = self.max_fruitless.unwrap_or(match &self.tenths {
            Some(tenths) if *tenths.end() >= 65 => 30_000,
            Some(_) => 100_000,
            None if self.recipe.shape().size() == 6 => 50_000,
            None => 300_000,
        });
        Sieve { seen: self.may_repeat().then(HashSet::default), fruitless: 0, max_fruitless, has_repeated: false }
    }
}

/// Takes the tries in order, drops the puzzles that came before, and knows when to give up.
pub struct Sieve {
    seen: Option<HashSet<Fingerprint, foldhash::fast::RandomState>>,
    /// The tries since the last new puzzle.
    pub fruitless: u64,
    max_fruitless: u64,
    pub has_repeated: bool,
}

impl Sieve {
    /// Whether the next try gave a new puzzle. `key` is any text that follows from the puzzle alone, and is empty for none.
    pub fn admits(&mut self, key: &[u8]) -> bool {
        let is_repeat = !key.is_empty() && self.seen.as_mut().is_some_and(|seen| !seen.insert(Fingerprint::of(key)));
        self.has_repeated |= is_repeat;
        self.fruitless = if key.is_empty() || is_repeat { self.fruitless + 1 } else { 0 };
        self.fruitless == 0
    }

    pub fn has_given_up(&self) -> bool {
        self.fruitless >= self.max_fruitless
    }
}
