//! The layouts of Sokoban files.

mod cues;
mod dialect;
#[cfg(feature = "python")]
pub mod items;
mod notes;
mod open;
mod record;
mod script_file;
mod script_lines;
mod settings;
mod slc;
mod sok;
mod sok_cursor;
mod sok_pattern;
mod sok_record;
mod table;
#[cfg(test)]
mod tests;
mod titles;

pub use open::LevelFile;
pub use record::{
    FoundLevel, FoundScript, Item, LevelReader, LevelRecord, Receiver, Rollouts, ScriptRecord, Task, tasks,
};
pub use script_file::{Asker, Group, ScriptFile};
pub use settings::{Settings, TextLayout};
pub use sok::Sok;
