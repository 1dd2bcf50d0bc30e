//! `--group-by`: a row of rates for each group of records.

mod attempts;
pub mod chart;
mod grouping;
mod profile;
pub mod rates;
mod table;

pub use grouping::{Grouping, Key};
pub use table::ScoreRows;
