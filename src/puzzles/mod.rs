//! The three puzzles: their types, rules and kernels.

pub mod queens;
pub mod sokoban;
pub mod square;
pub mod sudoku;
