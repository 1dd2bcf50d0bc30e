//! `batch sudoku` as a checking job.

mod job;
mod judging;

pub use job::SudokuJob;
pub use judging::NoForm;
