//! One colour's queens on even columns.
//!
//! Plain backtracking: for each given set of columns, put a queen in each given row on a free column of the set
//! whose two diagonals are free. A lane holds one node: its free columns with the number of their set, the two
//! words of diagonals taken, and the squares still to try in its row.

use std::ops::Range;

use super::rows::diagonal_shifts;
use crate::puzzles::queens::frontier::{Frontier, Search, Stack};
use crate::simd::{Lanes, MAX_LANES, Simd, WordKernel, Words};

const COLUMNS: usize = 0;
const RISING: usize = 1;
const FALLING: usize = 2;
const UNTRIED: usize = 3;
const FIELDS: usize = 4;

/// Placements as the number of their column set and their diagonals. Those lists end in a vector of slack.
#[derive(Default)]
pub struct Roots {
    pub groups: Vec<u32>,
    pub rising: Vec<u32>,
    pub falling: Vec<u32>,
}

impl Roots {
    pub fn len(&self) -> usize {
        self.groups.len() - MAX_LANES
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

pub struct RootFinder {
    simd: Simd,
    frontier: Frontier<FIELDS>,
}

impl RootFinder {
    pub fn new(simd: Simd) -> Self {
        RootFinder { simd, frontier: Frontier::default() }
    }

    /// The rows are filled in the order given.
    pub fn find(&mut self, rows: &[u32], column_sets: &[u32]) -> Roots {
        for (group, &set) in (0u32..).zip(column_sets) {
            self.frontier.at(rows.len()).push(&[group << 16 | set, 0, 0, set]);
        }
        let shifts = rows.iter().rev().map(|&row| diagonal_shifts(row, 0)).collect();
        let mut search = RootSearch { simd: self.simd, shifts, roots: Roots::default() };
        self.frontier.finish(rows.len(), &mut search);
        let mut roots = search.roots;
        for list in [&mut roots.groups, &mut roots.rising, &mut roots.falling] {
            list.extend([0; MAX_LANES]);
        }
        roots
    }
}

struct RootSearch {
    simd: Simd,
    /// For each row, last placed first.
    shifts: Vec<[u32; 2]>,
    roots: Roots,
}

impl Search<FIELDS> for RootSearch {
    fn pass(&mut self, depth: usize, batch: Range<usize>, parents: &mut Stack<FIELDS>, children: &mut Stack<FIELDS>) {
        let next_row = depth.checked_sub(2).map(|next| self.shifts[next]);
        self.simd.run_words(Pass { row: self.shifts[depth - 1], next_row, batch, parents, children });
    }

    fn leaves(&mut self, leaves: &Stack<FIELDS>) {
        self.roots.groups.extend(leaves.fields[COLUMNS][..leaves.len].iter().map(|word| word >> 16));
        self.roots.rising.extend(&leaves.fields[RISING][..leaves.len]);
        self.roots.falling.extend(&leaves.fields[FALLING][..leaves.len]);
    }
}

struct Pass<'a> {
    row: [u32; 2],
    next_row: Option<[u32; 2]>,
    batch: Range<usize>,
    parents: &'a mut Stack<FIELDS>,
    children: &'a mut Stack<FIELDS>,
}

impl WordKernel for Pass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Pass { row, next_row, batch, parents, children } = self;
        let (mut kept, mut born) = (batch.start, children.len);
        parents.pad(lanes, UNTRIED);
        for at in batch.step_by(L::LANES) {
            let (columns, untried) = (parents.get(lanes, COLUMNS, at), parents.get(lanes, UNTRIED, at));
            let (rising, falling) = (parents.get(lanes, RISING, at), parents.get(lanes, FALLING, at));
            let queen = untried.lowest_bit();
            let mut child = [columns ^ queen, rising | queen.shl(row[0]), falling | queen.shl(row[1]), queen];
            if let Some(next) = next_row {
                let attacked = child[RISING].shr(next[0]) | child[FALLING].shr(next[1]);
                child[UNTRIED] = child[COLUMNS] & lanes.splat(0xffff) & !attacked;
            }
            born = children.put_nodes(born, untried.nonzero() & child[UNTRIED].nonzero(), &child);
            let parent = [columns, rising, falling, untried ^ queen];
            kept = parents.put_nodes(kept, parent[UNTRIED].nonzero(), &parent);
        }
        (parents.len, children.len) = (kept, born);
    }
}
