//! The layouts of Sudoku files.

mod blocks;
mod cells;
mod columns;
mod cues;
mod detect;
mod feeder;
mod field;
mod flaw;
mod line;
mod lines;
mod markup;
mod notation;
mod open;
mod opensudoku;
mod pattern;
mod prose;
mod prose_line;
mod record;
mod references;
mod row_text;
mod scan;
mod settings;
mod table;

pub use flaw::Flaw;
pub use line::could_be_typed_grid;
pub use notation::Notation;
pub use open::open;
pub use record::{Group, Receiver, Record, Task};
pub use settings::{Settings, TextLayout};
