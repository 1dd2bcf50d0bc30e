//! The three puzzles: their types, rules and kernels. Nothing here reads, writes, draws or words anything.

pub mod cancel;
pub mod making;
pub mod queens;
mod random;
pub mod sameness;
pub mod sokoban;
pub mod square;
pub mod status;
pub mod sudoku;
