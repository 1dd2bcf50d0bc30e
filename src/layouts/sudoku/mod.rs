//! The layouts of Sudoku files.

mod blocks;
mod columns;
mod cues;
mod detect;
mod feeder;
#[cfg(feature = "python")]
pub mod items;
mod line;
mod lines;
mod open;
mod opensudoku;
mod pattern;
mod record;
mod references;
mod row_text;
mod settings;
mod table;

pub use line::could_be_typed_grid;
pub use open::open;
pub use record::{Group, Receiver, Record, Task};
pub use settings::{Settings, TextLayout};
