//! The layouts of files of N-Queens boards.

mod board;
mod cues;
mod drawing;
mod extent;
mod line;
mod list;
mod open;
mod pattern;
mod prose;
mod record;
mod symbols;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub use board::Flaw;
pub use open::open;
pub use record::{Receiver, Record, Task};
