//! N-Queens: counting, listing, constructing and checking solutions.

pub mod board;
mod branches;
mod colour;
pub mod construct;
pub mod count;
mod frontier;
pub mod list;
pub mod problem;
pub mod symmetry;
