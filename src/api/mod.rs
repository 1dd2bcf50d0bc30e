//! The public types and functions. They own their values, and check their arguments, and the layers below do the work.

pub mod error;
mod keywords;
pub(crate) mod making;
pub mod queens;
pub mod sokoban;
pub mod sudoku;
mod waves;
