//! How a file is cut into tasks. One worker at a time cuts, and the tasks run side by side.

use crate::source::InputError;
use crate::source::lines::Skipped;

/// What a task passed over. An error ends the file there.
pub type TaskEnd = Result<Skipped, InputError>;

pub trait Cutter<Task>: Send {
    fn next_task(&mut self) -> Result<Option<Task>, InputError>;

    /// Called once, after the last task was cut.
    fn notes(&mut self) -> FileNotes {
        FileNotes::default()
    }
}

/// What a reader learned of a file besides its records.
#[derive(Default)]
pub struct FileNotes {
    pub skipped: Skipped,
    /// For the summary: which columns were used.
    pub remark: Option<String>,
    /// How many records the file says that it holds.
    pub stated_records: Option<u64>,
}
