//! The order in which the lane searches visit their nodes.
//!
//! Nodes with the same number of rows left share a stack. A pass takes a batch from the top of one stack, gives each
//! node one child on the stack below, and keeps the nodes that have squares left to try. Going down as soon as a
//! stack holds enough keeps the vectors full and the memory fixed.

use std::ops::Range;

use crate::simd::{self, MAX_LANES};

/// A stack is worked on once it holds this many nodes.
const ENOUGH: usize = 512;
/// The most nodes in one pass, and the most that may be added between two calls of [`Frontier::advance`].
pub const BATCH: usize = 1024;
const ROOM: usize = ENOUGH + BATCH + MAX_LANES;

pub type Stack<const FIELDS: usize> = simd::Stack<FIELDS, ROOM>;

pub trait Search<const FIELDS: usize> {
    /// Expands the nodes in `batch`, which is the top of `parents`, by one child each.
    fn pass(&mut self, depth: usize, batch: Range<usize>, parents: &mut Stack<FIELDS>, children: &mut Stack<FIELDS>);
    /// Takes the nodes that have reached depth 0.
    fn leaves(&mut self, leaves: &Stack<FIELDS>);
}

#[derive(Default)]
pub struct Frontier<const FIELDS: usize> {
    stacks: Vec<Stack<FIELDS>>,
}

impl<const FIELDS: usize> Frontier<FIELDS> {
    /// The stack of nodes that are `depth` passes above the leaves.
    pub fn at(&mut self, depth: usize) -> &mut Stack<FIELDS> {
        if self.stacks.len() <= depth {
            self.stacks.resize_with(depth + 1, Stack::new);
        }
        &mut self.stacks[depth]
    }

    /// Searches until there is room for another batch at `depth`.
    pub fn advance(&mut self, depth: usize, search: &mut impl Search<FIELDS>) {
        self.drain(depth, ENOUGH, search);
    }

    /// Searches until no node is left at `depth` or below.
    pub fn finish(&mut self, depth: usize, search: &mut impl Search<FIELDS>) {
        self.at(depth);
        for depth in (0..=depth).rev() {
            self.drain(depth, 1, search);
        }
    }

    fn drain(&mut self, depth: usize, threshold: usize, search: &mut impl Search<FIELDS>) {
        while self.stacks[depth].len >= threshold {
            let (below, here) = self.stacks.split_at_mut(depth);
            let parents = &mut here[0];
            let Some(children) = below.last_mut() else {
                search.leaves(parents);
                parents.len = 0;
                return;
            };
            search.pass(depth, parents.len.saturating_sub(BATCH)..parents.len, parents, children);
            if children.len >= ENOUGH {
                self.drain(depth - 1, ENOUGH, search);
            }
        }
    }
}
