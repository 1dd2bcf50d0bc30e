//! What a counting job is, and how much of it is done.

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use crate::puzzles::queens::count::{Count, Method};
use crate::puzzles::queens::problem::Problem;
use crate::puzzles::square::Square;
use crate::sinks::describe::queens::bad_placement;

/// One of several even parts of a count, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub number: u32,
    pub of: u32,
}

#[derive(Debug, thiserror::Error)]
#[error("expected I/N with I from 1 to N, such as 17/500")]
pub struct NotAShard;

impl Shard {
    pub const WHOLE: Shard = Shard { number: 1, of: 1 };
}

impl FromStr for Shard {
    type Err = NotAShard;

    fn from_str(text: &str) -> Result<Shard, NotAShard> {
        let (number, of) = text.split_once('/').ok_or(NotAShard)?;
        let shard = Shard { number: number.parse().map_err(|_| NotAShard)?, of: of.parse().map_err(|_| NotAShard)? };
        if (1..=shard.of).contains(&shard.number) { Ok(shard) } else { Err(NotAShard) }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub sizes: RangeInclusive<u32>,
    pub method: Method,
    /// In order, each once.
    pub fixed: Vec<Square>,
    pub shard: Shard,
}

impl Job {
    /// The count for each size.
    pub fn counts(&self) -> anyhow::Result<Vec<Count>> {
        let problem = |n: u32| Problem::new(n, &self.fixed).map_err(|it| anyhow::Error::msg(bad_placement(it)));
        self.sizes.clone().map(|n| Ok(Count::new(&problem(n)?, self.method))).collect()
    }

    pub fn method_name(&self) -> &'static str {
        match self.method {
            Method::Colour => "colour",
            Method::Branches => "branches",
        }
    }

    pub fn fixed_list(&self) -> String {
        self.fixed.iter().map(Square::to_string).collect::<Vec<_>>().join(",")
    }
}

/// The flags that start the job.
impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.sizes.start(), self.sizes.end()) {
            (first, last) if first == last => write!(f, "{first}")?,
            (first, last) => write!(f, "--range {first}..{last}")?,
        }
        write!(f, " --method {}", self.method_name())?;
        if !self.fixed.is_empty() {
            write!(f, " --place {}", self.fixed_list())?;
        }
        if self.shard == Shard::WHOLE { Ok(()) } else { write!(f, " --shard {}", self.shard) }
    }
}

/// A shard's units of one count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    pub units: Range<u64>,
    /// In order, with gaps between them.
    pub done: Vec<Range<u64>>,
    /// The solutions of the units that are done.
    pub solutions: u128,
}

impl Share {
    pub fn new(count: &Count, shard: Shard) -> Share {
        let boundary = |shards: u32| (u128::from(count.units()) * u128::from(shards) / u128::from(shard.of)) as u64;
        Share { units: boundary(shard.number - 1)..boundary(shard.number), done: Vec::new(), solutions: 0 }
    }

    pub fn add(&mut self, unit: u64, solutions: u128) {
        self.solutions += solutions;
        let at = self.done.partition_point(|range| range.start < unit);
        self.done.insert(at, unit..unit + 1);
        self.done.dedup_by(|later, earlier| {
            let touches = earlier.end == later.start;
            earlier.end = if touches { later.end } else { earlier.end };
            touches
        });
    }

    pub fn gaps(&self) -> Vec<Range<u64>> {
        let starts = [self.units.start].into_iter().chain(self.done.iter().map(|range| range.end));
        let ends = self.done.iter().map(|range| range.start).chain([self.units.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
    }

    pub fn is_finished(&self) -> bool {
        self.gaps().is_empty()
    }

    /// From 0 to 1.
    pub fn part_done(&self) -> f64 {
        let done: u64 = self.done.iter().map(|range| range.end - range.start).sum();
        if self.units.is_empty() { 1.0 } else { done as f64 / (self.units.end - self.units.start) as f64 }
    }
}

/// About how many times more work a board is than the one before it.
const GROWTH: f64 = 6.5;

/// How much of a run over consecutive sizes is done, given how much of each is.
pub fn part_of_run(parts: impl Iterator<Item = f64>) -> f64 {
    let (done, all) = parts.fold((0.0, 0.0), |(done, all), part| (done / GROWTH + part, all / GROWTH + 1.0));
    done / all
}

/// The same where the sizes before `index` are done, and that one by `part`.
pub fn part_of_sizes(sizes: usize, index: usize, part: f64) -> f64 {
    part_of_run((0..sizes).map(|other| if other == index { part } else { f64::from(other < index) }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_that_end_out_of_order_leave_the_right_gaps() {
        let mut share = Share { units: 10..16, done: Vec::new(), solutions: 0 };
        [13, 10, 14, 11].into_iter().for_each(|unit| share.add(unit, 2));
        assert_eq!((share.gaps(), share.solutions), (vec![12..13, 15..16], 8));
    }
}
