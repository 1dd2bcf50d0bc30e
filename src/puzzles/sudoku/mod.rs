//! Sudoku: grids, the rules, and the kernels that check and solve many grids at once.

pub mod cell;
pub mod check;
pub mod grid;
pub mod judge;
pub mod rules;
pub mod shape;
pub mod solve;
pub mod verdict;
