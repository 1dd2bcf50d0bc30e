//! What making puzzles of any kind has in common: numbered tries, each of which depends on the seed and its number alone.

use std::collections::HashSet;
use std::ops::Range;

use super::sameness::Fingerprint;
use crate::simd::Simd;

pub trait Maker: Send + Sync + 'static {
    type Made: Send + 'static;

    /// The numbers of the tries for `count` puzzles, in units of work.
    fn units(&self, count: u64) -> impl Iterator<Item = Range<u64>> + Send + Sync + use<Self>;

    /// What each of these tries gives, if that is as ordered.
    fn make(&self, simd: Simd, tries: Range<u64>) -> Vec<Option<Self::Made>>;

    /// What two puzzles share if they are the same. `None` where two tries never give the same.
    fn form(&self, made: &Self::Made) -> Option<Fingerprint>;

    /// So many tries in a row may give nothing new.
    fn max_fruitless(&self) -> u64;
}

/// The tries below `end`, in units that grow from `first_len` to `max_len`, so that a few puzzles come soon.
pub fn growing_units(end: u64, first_len: u64, max_len: u64) -> impl Iterator<Item = Range<u64>> + Send + Sync {
    let unit_from = move |start: u64| start..end.min(start + start.clamp(first_len, max_len));
    std::iter::successors(Some(unit_from(0)), move |last| (last.end < end).then(|| unit_from(last.end)))
}

/// Takes the tries in order, drops the puzzles that came before, and knows when to give up.
pub struct Sieve {
    seen: HashSet<Fingerprint, foldhash::fast::RandomState>,
    /// The tries since the last new puzzle.
    pub fruitless: u64,
    max_fruitless: u64,
    pub has_repeated: bool,
}

impl Sieve {
    /// The `known` forms count as having come before.
    pub fn new(maker: &impl Maker, known: impl IntoIterator<Item = Fingerprint>) -> Sieve {
        Sieve {
            seen: known.into_iter().collect(),
            fruitless: 0,
            max_fruitless: maker.max_fruitless(),
            has_repeated: false,
        }
    }

    /// Whether the next try gave a new puzzle.
    pub fn admits(&mut self, is_made: bool, form: Option<Fingerprint>) -> bool {
        let is_repeat = form.is_some_and(|form| !self.seen.insert(form));
        self.has_repeated |= is_repeat;
        self.fruitless = if !is_made || is_repeat { self.fruitless + 1 } else { 0 };
        self.fruitless == 0
    }

    pub fn has_given_up(&self) -> bool {
        self.fruitless >= self.max_fruitless
    }
}
