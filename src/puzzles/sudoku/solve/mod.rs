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

/// The counts of some grids, and one solution for each that has any.
pub struct Solved {
    pub counts: Vec<Count>,
    pub solutions: Vec<u8>,
}

thread_local! {
    static STACKS: RefCell<Box<Stacks>> = RefCell::new(Stacks::new());
    static GENERAL: RefCell<Option<(Shape, general::Solver)>> = const { RefCell::new(None) };
}

/// Solves grids whose clues do not clash.
pub fn solve_all(simd: Simd, shape: Shape, grids: &[&[u8]], limits: Limits) -> Solved {
    let mut solutions = vec![0; grids.len() * shape.cells()];
    let slots = solutions.chunks_exact_mut(shape.cells());
    let counts = if shape == Shape::NINE {
        let grids: Vec<&Grid9> = grids.iter().map(|&grid| grid.try_into().expect("a 9x9 grid has 81 cells")).collect();
        let mut found = vec![Found::NOTHING; grids.len()];
        // Even with a limit of 1, only a second solution tells whether the first is the one to show.
        let limit = limits.solutions.max(2);
        STACKS.with_borrow_mut(|stacks| simd.run(Search { stacks, grids: &grids, limit, found: &mut found }));
        grids.iter().zip(&found).zip(slots).map(|((grid, found), slot)| finish(grid, found, limits, slot)).collect()
    } else {
        let guesses = if shape.size() > 9 { limits.guesses } else { u64::MAX };
        grids.iter().zip(slots).map(|(grid, slot)| solve_any(shape, grid, limits.solutions, guesses, slot)).collect()
    };
    Solved { counts, solutions }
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
