//! The layouts of Sudoku files.

mod blocks;
mod columns;
mod detect;
mod flaw;
mod header;
mod hodoku;
mod in_turn;
mod line;
mod lines;
mod notation;
mod open;
mod opensudoku;
mod record;
mod row_text;
mod scan;
mod sdk;
mod settings;
mod table;

pub use flaw::Flaw;
pub use line::could_be_typed_grid;
pub use notation::Notation;
pub use open::open;
pub use record::{PlainLines, Receiver, Record, Task};
pub use settings::{Layout, Settings};
