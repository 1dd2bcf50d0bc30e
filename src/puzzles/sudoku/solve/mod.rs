//! Counting a grid's solutions.
//!
//! 9x9 grids go through the lane search together. A grid that it abandons, or that has several solutions, goes to
//! the single-board search, and from there, if need be, to the general one. So the count is exact, and the solution
//! shown depends on nothing but the grid.

mod band;
mod count;
mod general;
mod lanes;
mod planes;
mod single;
mod split;
mod sweep;

use std::cell::RefCell;

pub use count::Count;
use lanes::{Found, Search, Stacks};

use super::cell::Grid9;
use super::grid::Grid;
use super::shape::Shape;
use crate::simd::Simd;

/// Some seconds' worth on a 25x25 grid.
pub const DEFAULT_GUESSES: u64 = 500_000;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Counting stops at this many solutions.
    pub solutions: u64,
    /// The guesses allowed on one grid above 9x9.
    pub guesses: u64,
}

/// The counts of some grids, and a solution for each that has any.
pub struct Solved {
    counts: Vec<(Shape, Count)>,
    /// A grid's worth of cells for each count.
    cells: Vec<u8>,
}

impl Solved {
    pub fn iter(&self) -> impl Iterator<Item = (Count, Option<Grid<'_>>)> {
        self.counts.iter().scan(&self.cells[..], |rest, &(shape, count)| {
            let cells = rest.split_off(..shape.cells())?;
            Some((count, (count.solutions > 0).then(|| Grid::new(shape, cells))))
        })
    }
}

thread_local! {
    static STACKS: RefCell<Box<Stacks>> = RefCell::new(Stacks::new());
    static GENERAL: RefCell<Option<(Shape, general::Solver)>> = const { RefCell::new(None) };
}

/// Solves grids whose clues do not clash.
pub fn solve_all(simd: Simd, grids: &[&Grid], limits: Limits) -> Solved {
    let nines: Vec<&Grid9> = grids.iter().filter_map(|grid| grid.nine()).collect();
    let mut found = vec![Found::NOTHING; nines.len()];
    if !nines.is_empty() {
        // Even with a limit of 1, only a second solution tells whether the first is the one to show.
        let limit = limits.solutions.max(2);
        STACKS.with_borrow_mut(|stacks| simd.run(Search { stacks, grids: &nines, limit, found: &mut found }));
    }
    let mut found = found.iter();
    let mut cells = vec![0; grids.iter().map(|grid| grid.cells().len()).sum()];
    let mut room = &mut cells[..];
    let count = |grid: &&Grid| {
        let shape = grid.shape();
        let solution = room.split_off_mut(..shape.cells()).expect("there is room for every grid");
        let guesses = if shape.size() > 9 { limits.guesses } else { u64::MAX };
        match grid.nine() {
            Some(nine) => (shape, finish(nine, found.next().expect("it was searched"), limits, solution)),
            None => (shape, solve_any(shape, grid.cells(), limits.solutions, guesses, solution)),
        }
    };
    Solved { counts: grids.iter().map(count).collect(), cells }
}

fn finish(grid: &Grid9, found: &Found, limits: Limits, solution: &mut [u8]) -> Count {
    if found.abandoned {
        return solve_alone(grid, limits.solutions, solution);
    }
    if found.solutions > 1 {
        solve_alone(grid, 1, solution);
    } else {
        solution.copy_from_slice(&found.solution);
    }
    Count { solutions: found.solutions.min(limits.solutions), gave_up: false }
}

fn solve_alone(grid: &Grid9, limit: u64, solution: &mut [u8]) -> Count {
    match single::solve(grid, limit, solution) {
        Count { gave_up: true, solutions: 0 } => solve_any(Shape::NINE, grid, limit, u64::MAX, solution),
        Count { gave_up: true, .. } => solve_any(Shape::NINE, grid, limit, u64::MAX, &mut [0; 81]),
        count => count,
    }
}

fn solve_any(shape: Shape, grid: &[u8], limit: u64, guesses: u64, solution: &mut [u8]) -> Count {
    GENERAL.with_borrow_mut(|kept| {
        kept.take_if(|(kept_shape, _)| *kept_shape != shape);
        let (_, solver) = kept.get_or_insert_with(|| (shape, general::Solver::new(shape)));
        solver.solve(grid, limit, guesses, solution)
    })
}
