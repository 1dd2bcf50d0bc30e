//! The layouts of files of N-Queens boards.

mod cues;
mod extent;
#[cfg(feature = "python")]
pub mod items;
mod open;
mod pattern;
mod record;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub use open::open;
pub use record::{Receiver, Record, Task};
