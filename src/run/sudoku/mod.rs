//! `batch sudoku`, as a checking job and as a maker of puzzles.

pub mod generate;
mod job;
mod judging;

pub use job::SudokuJob;
pub use judging::NoForm;
