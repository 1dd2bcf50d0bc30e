//! `batch sudoku` as a checking job.

mod job;
mod judging;
mod stride;

pub use job::SudokuJob;
