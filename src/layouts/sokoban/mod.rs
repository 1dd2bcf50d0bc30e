//! The layouts of Sokoban files.

mod board;
mod cues;
mod dialect;
mod legend;
mod notes;
mod open;
mod prose;
mod record;
mod script;
mod script_file;
mod script_lines;
mod settings;
mod slc;
mod sok;
mod sok_cursor;
mod sok_line;
mod sok_pattern;
mod sok_record;
mod table;
#[cfg(test)]
mod tests;
mod titles;

pub use board::{load, sketch};
pub use legend::{BadLevel, Legend};
pub use open::LevelFile;
pub use record::{
    FoundLevel, FoundScript, Item, LevelReader, LevelRecord, Receiver, Rollouts, ScriptRecord, Task, tasks,
};
pub use script::{Actions, BadScript, DEFAULT_MAX_MOVES, read_script};
pub use script_file::{Asker, Group, ScriptFile};
pub use settings::{Settings, TextLayout};
pub use sok::Sok;
