//! Running a count on every worker, by either method.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use rayon::ThreadPool;

use super::ledger::Share;
use super::{Problem, branches, colour};
use crate::simd::Simd;
use crate::sync::lock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Colour,
    Branches,
}

enum Units {
    Colour(colour::Units),
    Branches(branches::Units),
}

/// A count cut into numbered units.
///
/// Neighbouring units cost about the same, so they are numbered in steps of the golden ratio round the list. Any run
/// of numbers is then a fair sample, which makes shards even and the time left honest.
pub struct Count {
    units: Units,
    len: u64,
    stride: u64,
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

impl Count {
    /// The colour split needs a board with no fixed queens.
    pub fn new(problem: &Problem, method: Method) -> Count {
        let units = match method {
            Method::Colour if problem.n() > 1 && problem.is_symmetric => Units::Colour(colour::Units::new(problem.n())),
            _ => Units::Branches(branches::Units::new(problem)),
        };
        let len = match &units {
            Units::Colour(units) => units.len(),
            Units::Branches(units) => units.len(),
        };
        let golden = ((u128::from(len) * 0x9e37_79b9) >> 32) as u64;
        let stride = (golden..=len).find(|&stride| greatest_common_divisor(stride, len) == 1).unwrap_or(1);
        Count { units, len, stride }
    }

    pub fn units(&self) -> u64 {
        self.len
    }

    /// A function from a unit's number to its solutions, with buffers of its own.
    pub fn worker(&self, simd: Simd) -> impl FnMut(u64) -> u128 {
        let (mut by_colour, mut by_branches) = (colour::Counter::<u32>::new(simd), branches::Counter::new(simd));
        move |number| {
            let index = (u128::from(number) * u128::from(self.stride) % u128::from(self.len)) as u64;
            match &self.units {
                Units::Colour(units) => by_colour.count(units, index),
                Units::Branches(units) => by_branches.count(units, index),
            }
        }
    }

    /// Does what is left of a share. Meanwhile this thread calls `watch` at intervals, and stops at its first error.
    pub fn finish<E>(
        &self,
        (pool, simd): (&ThreadPool, Simd),
        share: &Mutex<Share>,
        interval: Duration,
        mut watch: impl FnMut() -> Result<(), E>,
    ) -> Result<(), E> {
        let undone = Mutex::new(lock(share).gaps().into_iter().flatten());
        let (is_stopped, (working, idle)) = (AtomicBool::new(false), mpsc::channel::<()>());
        pool.in_place_scope(|scope| {
            for working in std::iter::repeat_n(working, pool.current_num_threads()) {
                scope.spawn(|_| {
                    let (_working, mut count) = (working, self.worker(simd));
                    let next = || lock(&undone).next().filter(|_| !is_stopped.load(Relaxed));
                    while let Some(number) = next() {
                        let solutions = count(number);
                        lock(share).add(number, solutions);
                    }
                });
            }
            while idle.recv_timeout(interval) == Err(mpsc::RecvTimeoutError::Timeout) {
                watch().inspect_err(|_| is_stopped.store(true, Relaxed))?;
            }
            Ok(())
        })
    }
}
