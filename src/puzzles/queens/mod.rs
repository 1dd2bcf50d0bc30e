//! N-Queens: counting, listing, constructing and checking solutions.

mod branches;
pub mod checkpoint;
mod colour;
pub mod construct;
pub mod count;
mod frontier;
pub mod ledger;
pub mod list;
pub mod merge;
pub mod problem;
pub mod symmetry;

pub use problem::Problem;

/// The largest board that is counted or listed: a row must fit a 32-bit lane.
pub const MOST_ROWS: u32 = 32;
