//! The layouts of Sokoban files.

mod board;
mod detect;
mod legend;
mod notes;
mod open;
mod plain_rows;
mod record;
mod script;
mod script_file;
mod settings;
mod slc;
mod sok;
mod sok_line;
mod sok_reader;
mod table;

pub use board::{load, sketch};
pub use legend::{BadLevel, Legend};
pub use open::LevelFile;
pub use record::{FoundLevel, FoundScript, LevelReader, LevelRecord, Listener, Receiver, ScriptRecord, Task};
pub use script::{Actions, BadScript, DEFAULT_MAX_MOVES, read_script};
pub use script_file::{ReadScript, ScriptFile};
pub use settings::{Layout, Settings};
