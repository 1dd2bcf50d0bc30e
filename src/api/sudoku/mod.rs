//! Sudoku of 4x4, 6x6, 9x9, 16x16 and 25x25.
//!
//! ```
//! use puzzle_batch::sudoku::{self, Generator, Grid, Outcome};
//!
//! let puzzle: Grid = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79".parse()?;
//! let Outcome::Unique(solution) = puzzle.solve() else { unreachable!() };
//! assert_eq!(puzzle.check_answer(&solution), Ok(()));
//! assert_eq!(puzzle.rate().and_then(|difficulty| difficulty.rating()), Some(1.2));
//!
//! // Many grids at once fill the vector lanes and the cores.
//! let puzzles: Vec<Grid> = Generator::new(1).puzzles()?.take(100).map(|made| made.puzzle).collect();
//! assert!(sudoku::solve_all(&puzzles).iter().all(Outcome::is_unique));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod generator;
mod grid;
mod jobs;
mod solver;

pub use generator::{Generated, Generator, Puzzles};
pub use grid::Grid;
pub use jobs::{canonical_all, check_all, check_answers, rate_all, steps_all};
pub use solver::{Outcome, Solver, solve_all};

pub use crate::puzzles::sudoku::generate::Symmetry;
pub use crate::puzzles::sudoku::rate::{Difficulty, Effect, Step, Technique};
pub use crate::puzzles::sudoku::rules::{Clash, Mistake};
pub use crate::puzzles::sudoku::shape::{Shape, Unit};
