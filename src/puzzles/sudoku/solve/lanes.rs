//! The 9x9 search, with a board in every lane.
//!
//! In plain terms:
//!
//! ```text
//! solve(board): sweep until it is dead, solved, or no cell was settled; if so, split it and solve both children
//! ```
//!
//! Boards of many puzzles wait on two stacks, one for sweeping and one for splitting, so that both steps run on full
//! vectors and neither branches on a single board.

use super::planes::{Digits, boards_of};
use super::split::{Split, split};
use super::sweep::{Board, sweep};
use crate::puzzles::sudoku::cell::Grid9;
use crate::simd::{ByteLanes, Kernel, MAX_LANES, Stack, Words, unroll};

/// A node's fields: a board's 27 words, its puzzle's number, and its progress at the last sweep.
const PUZZLE: usize = 27;
const PROGRESS: usize = 28;
const FIELDS: usize = 29;
const ROOM: usize = 129 * MAX_LANES;
const NEVER_SWEPT: u32 = u32::MAX;

/// How often a puzzle may split without finding a solution. Splitting on cells alone is lost on some sparse grids.
const PATIENCE: u32 = 4000;
/// A board with no cell of two candidates is the mark of such a grid, so its split counts for many.
const COST_OF_NO_PAIR: u32 = 250;

pub struct Stacks {
    to_sweep: Stack<FIELDS, ROOM>,
    to_split: Stack<FIELDS, { 3 * MAX_LANES }>,
}

impl Stacks {
    pub fn new() -> Box<Stacks> {
        Box::new(Stacks { to_sweep: Stack::new(), to_split: Stack::new() })
    }
}

#[derive(Clone)]
pub struct Found {
    /// May pass the limit.
    pub solutions: u64,
    /// Any one of them: which, depends on the other puzzles.
    pub solution: Grid9,
    /// The search was left unfinished, for lack of patience or of room.
    pub abandoned: bool,
    fruitless_splits: u32,
}

impl Found {
    pub const NOTHING: Found = Found { solutions: 0, solution: [0; 81], abandoned: false, fruitless_splits: 0 };
}

pub struct Search<'a> {
    pub stacks: &'a mut Stacks,
    pub grids: &'a [&'a Grid9],
    pub limit: u64,
    pub found: &'a mut [Found],
}

impl Kernel for Search<'_> {
    type Output = ();

    fn plain(self) {
        self.found.iter_mut().for_each(|found| found.abandoned = true);
    }

    #[inline(always)]
    fn vector<L: ByteLanes>(mut self, lanes: L) {
        let mut entered = 0;
        loop {
            let (to_sweep, to_split) = (self.stacks.to_sweep.len, self.stacks.to_split.len);
            let is_short = to_sweep < L::LANES;
            if to_split >= L::LANES || (is_short && to_split > 0 && entered >= self.grids.len()) {
                self.split_some(lanes);
            } else if is_short && entered < self.grids.len() {
                self.enter(lanes, entered);
                entered += L::LANES;
            } else if to_sweep > 0 {
                self.sweep_some(lanes);
            } else {
                return;
            }
        }
    }
}

/// Takes up to a vector of boards off a stack, and gives where they lay and which lanes hold one.
#[inline(always)]
fn pop<L: ByteLanes, const N: usize>(lanes: L, stack: &mut Stack<FIELDS, N>) -> (Board<L::Vector>, usize, u32) {
    let (at, present) = (stack.len.saturating_sub(L::LANES), lanes.first(stack.len));
    stack.len = at;
    let mut board = [[lanes.splat(0); 9]; 3];
    unroll!(for band in 0..3 {
        unroll!(for digit in 0..9 {
            board[band][digit] = stack.get(lanes, band * 9 + digit, at);
        });
    });
    (board, at, present)
}

#[inline(always)]
fn push<V: Words, const N: usize>(stack: &mut Stack<FIELDS, N>, mask: u32, board: &Board<V>, puzzle: V, progress: V) {
    let at = stack.len;
    stack.put(PUZZLE, at, mask, puzzle);
    stack.put(PROGRESS, at, mask, progress);
    unroll!(for band in 0..3 {
        unroll!(for digit in 0..9 {
            stack.put(band * 9 + digit, at, mask, board[band][digit]);
        });
    });
    stack.len += mask.count_ones() as usize;
}

impl Search<'_> {
    #[inline(always)]
    fn enter<L: ByteLanes>(&mut self, lanes: L, first: usize) {
        let grids = &self.grids[first..];
        let numbers =
            lanes.load(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]).add(lanes.splat(first as u32));
        let board = boards_of(lanes, grids);
        push(&mut self.stacks.to_sweep, lanes.first(grids.len()), &board, numbers, lanes.splat(NEVER_SWEPT));
    }

    #[inline(always)]
    fn sweep_some<L: ByteLanes>(&mut self, lanes: L) {
        let Stacks { to_sweep, to_split } = self.stacks;
        let (mut board, at, present) = pop(lanes, to_sweep);
        let (puzzle, before) = (to_sweep.get(lanes, PUZZLE, at), to_sweep.get(lanes, PROGRESS, at));
        let swept = sweep(lanes, &mut board);
        let (mut solved, open) = (present & swept.alive & swept.solved, present & swept.alive & !swept.solved);
        if solved != 0 {
            let digits = Digits::of(&board);
            while solved != 0 {
                let lane = solved.trailing_zeros() as usize % MAX_LANES;
                solved &= solved - 1;
                let found = &mut self.found[to_sweep.fields[PUZZLE][at + lane] as usize];
                if found.solutions == 0 {
                    digits.write(lane, &mut found.solution);
                }
                found.solutions += 1;
                found.fruitless_splits = 0;
            }
        }
        let moving = (swept.progress ^ before).nonzero();
        push(to_sweep, open & moving, &board, puzzle, swept.progress);
        if open & !moving != 0 {
            push(to_split, open & !moving, &board, puzzle, swept.progress);
        }
    }

    #[inline(always)]
    fn split_some<L: ByteLanes>(&mut self, lanes: L) {
        let Stacks { to_sweep, to_split } = self.stacks;
        let (mut board, at, present) = pop(lanes, to_split);
        let (puzzle, progress) = (to_split.get(lanes, PUZZLE, at), to_split.get(lanes, PROGRESS, at));
        let Split { without, with_open_cells, with_pairs } = split(lanes, &mut board);
        let (is_full, mut wanted) = (to_sweep.len + 4 * MAX_LANES > ROOM, 0);
        for (lane, &puzzle) in to_split.fields[PUZZLE][at..][..present.count_ones() as usize].iter().enumerate() {
            let found = &mut self.found[puzzle as usize];
            found.fruitless_splits += if with_pairs >> lane & 1 == 1 { 1 } else { COST_OF_NO_PAIR };
            found.abandoned |= is_full | (found.fruitless_splits > PATIENCE);
            wanted |= u32::from(!found.abandoned & (found.solutions < self.limit)) << lane;
        }
        push(to_sweep, wanted & with_open_cells, &without, puzzle, progress);
        push(to_sweep, wanted & with_open_cells, &board, puzzle, progress);
    }
}
