//! Rows, in the formats of `--format`.

mod csv;
pub mod format;
mod jsonl;
pub mod number;
mod pretty;
pub mod puzzles;
pub mod records;
pub mod solutions;

use format::Format;

/// The first is the default.
pub const FORMATS: &[Format] = &[csv::FORMAT, jsonl::FORMAT, pretty::FORMAT];
