//! One colour's queens on even columns.
//!
//! Plain backtracking: for each given set of columns, put a queen in each given row on a free column of the set
//! whose two diagonals are free. A lane holds one node: its free columns with the number of their set, the two
//! words of diagonals taken, the squares still to try in its row, and its queens' columns.

use std::ops::Range;

use super::rows::{diagonal_shifts, middle_first};
use crate::puzzles::queens::frontier::{Frontier, Search, Stack};
use crate::simd::{Lanes, MAX_LANES, Simd, WordKernel, Words};

const COLUMNS: usize = 0;
const RISING: usize = 1;
const FALLING: usize = 2;
const UNTRIED: usize = 3;
const QUEENS: usize = 4;

/// Placements as the number of their column set and their diagonals. Those lists end in a vector of slack.
#[derive(Default)]
pub struct Roots {
    pub groups: Vec<u32>,
    pub rising: Vec<u32>,
    pub falling: Vec<u32>,
    /// If they are kept, the columns of up to eight queens, in four bits each, and their rows' diagonals in the same order.
    queens: Vec<u32>,
    shifts: Vec<[u32; 2]>,
    /// How many even columns there are.
    width: usize,
}

impl Roots {
    pub fn len(&self) -> usize {
        self.groups.len() - MAX_LANES
    }

    pub fn queens_by_group(&self, groups: usize) -> QueensByGroup {
        let mut starts = vec![0; groups + 1];
        self.groups[..self.len()].iter().for_each(|&group| starts[group as usize] += 1);
        (1..=groups).for_each(|group| starts[group] += starts[group - 1]);
        let mut queens = vec![0; self.len()];
        for (&root, &group) in self.queens.iter().zip(&self.groups) {
            starts[group as usize] -= 1;
            queens[starts[group as usize]] = root;
        }
        QueensByGroup { shifts: self.shifts.clone(), width: self.width, queens, starts }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// The queens of [`Roots`], sorted by their column set.
pub struct QueensByGroup {
    pub shifts: Vec<[u32; 2]>,
    pub width: usize,
    queens: Vec<u32>,
    starts: Vec<usize>,
}

impl QueensByGroup {
    pub fn queens_of(&self, group: usize) -> &[u32] {
        &self.queens[self.starts[group]..self.starts[group + 1]]
    }
}

pub struct RootFinder {
    simd: Simd,
    frontier: Frontier<5>,
}

impl RootFinder {
    pub fn new(simd: Simd) -> Self {
        RootFinder { simd, frontier: Frontier::default() }
    }

    pub fn find(&mut self, row_parity: u32, rows: u32, column_sets: &[u32], n: u32, keeps_queens: bool) -> Roots {
        let mut shifts: Vec<_> =
            middle_first(row_parity, rows, n).into_iter().map(|row| diagonal_shifts(row, 0)).collect();
        shifts.reverse();
        let depth = shifts.len();
        for (group, &set) in (0u32..).zip(column_sets) {
            self.frontier.at(depth).push(&[group << 16 | set, 0, 0, set, 0]);
        }
        let mut search = RootSearch { simd: self.simd, shifts, keeps_queens, roots: Roots::default() };
        self.frontier.finish(depth, &mut search);
        let mut roots = Roots { shifts: search.shifts, width: n.div_ceil(2) as usize, ..search.roots };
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
    keeps_queens: bool,
    roots: Roots,
}

impl Search<5> for RootSearch {
    fn pass(&mut self, depth: usize, batch: Range<usize>, parents: &mut Stack<5>, children: &mut Stack<5>) {
        let next_row = depth.checked_sub(2).map(|next| self.shifts[next]);
        let row = self.shifts[depth - 1];
        if self.keeps_queens {
            self.simd.run_words(Pass::<5> { row, next_row, batch, parents, children });
        } else {
            self.simd.run_words(Pass::<4> { row, next_row, batch, parents, children });
        }
    }

    fn leaves(&mut self, leaves: &Stack<5>) {
        self.roots.groups.extend(leaves.fields[COLUMNS][..leaves.len].iter().map(|word| word >> 16));
        self.roots.queens.extend(&leaves.fields[QUEENS][..leaves.len * usize::from(self.keeps_queens)]);
        self.roots.rising.extend(&leaves.fields[RISING][..leaves.len]);
        self.roots.falling.extend(&leaves.fields[FALLING][..leaves.len]);
    }
}

/// It moves the first `FIELDS` of each node.
struct Pass<'a, const FIELDS: usize> {
    row: [u32; 2],
    next_row: Option<[u32; 2]>,
    batch: Range<usize>,
    parents: &'a mut Stack<5>,
    children: &'a mut Stack<5>,
}

impl<const FIELDS: usize> WordKernel for Pass<'_, FIELDS> {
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
            let queens = parents.get(lanes, QUEENS, at);
            let with_her = queens.shl(4) | queen.sub(lanes.splat(1)).count_ones();
            let mut child = [columns ^ queen, rising | queen.shl(row[0]), falling | queen.shl(row[1]), queen, with_her];
            if let Some(next) = next_row {
                let attacked = child[RISING].shr(next[0]) | child[FALLING].shr(next[1]);
                child[UNTRIED] = child[COLUMNS] & lanes.splat(0xffff) & !attacked;
            }
            born = children.put_nodes(born, untried.nonzero() & child[UNTRIED].nonzero(), &child[..FIELDS]);
            let parent = [columns, rising, falling, untried ^ queen, queens];
            kept = parents.put_nodes(kept, parent[UNTRIED].nonzero(), &parent[..FIELDS]);
        }
        (parents.len, children.len) = (kept, born);
    }
}
