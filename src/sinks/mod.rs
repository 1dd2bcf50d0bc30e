//! Everything that leaves the program: rows, reports, files and the terminal.

pub mod console;
pub mod describe;
mod drawing;
pub mod encoder;
mod escape;
pub mod fields;
pub mod interrupt;
pub mod outcome;
pub mod output;
pub mod palette;
pub mod picture;
pub mod progress;
pub mod reports;
pub mod rows;
pub mod scores;
pub mod sink;
pub mod sok;
pub mod totals;
pub mod wording;
