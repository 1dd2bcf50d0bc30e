//! Sudoku: grids, the rules, and the kernels that check and solve many grids at once.

pub mod canonical;
pub mod cell;
pub mod check;
pub mod disguise;
pub mod generate;
pub mod grid;
pub mod grids;
pub mod judge;
pub mod order;
pub mod rate;
pub mod rules;
pub mod shape;
pub mod solve;
pub mod thinning;
pub mod verdict;
