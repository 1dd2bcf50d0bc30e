//! N-Queens: place n queens on a board of n by n squares, so that none attacks another.
//!
//! ```
//! use puzzle_batch::queens::{self, Board};
//!
//! assert_eq!(queens::count(10)?, 724);
//! assert_eq!(queens::solutions(8)?.next().unwrap().to_string(), "1 5 8 6 3 7 2 4");
//!
//! let board: Board = "1 3 2 4".parse()?;
//! assert_eq!(board.check().unwrap_err().to_string(), "the queens on r2c3 and r3c2 attack each other");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod search;

pub use board::{Board, check_all, check_answers, one_solution};
pub use search::{Solutions, count, count_fundamental, fundamental_solutions, solutions};

pub use crate::puzzles::queens::board::Mistake;
