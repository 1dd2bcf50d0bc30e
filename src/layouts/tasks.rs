//! A file as tasks. One worker at a time cuts them off, and they run side by side.

use crate::source::{InputError, Skipped};

/// An error ends the file there.
pub type Tasks<Task> = Box<dyn Iterator<Item = Result<Task, InputError>> + Send>;
pub type TaskEnd = Result<Notes, InputError>;

/// What a task learned of its file besides the records.
#[derive(Clone, Default)]
pub struct Notes {
    pub skipped: Skipped,
    /// For the summary, such as which columns were used.
    pub remark: Option<String>,
    /// How many records the file says that it holds. The last task's word counts.
    pub stated_records: Option<u64>,
}

impl Notes {
    pub fn add(&mut self, later: Notes) {
        self.skipped.add(later.skipped);
        self.remark = later.remark.or(self.remark.take());
        self.stated_records = later.stated_records;
    }
}

impl From<Skipped> for Notes {
    fn from(skipped: Skipped) -> Notes {
        Notes { skipped, ..Notes::default() }
    }
}

/// The tasks that `cut` gives until it has none.
pub fn cut_by<Task>(mut cut: impl FnMut() -> Result<Option<Task>, InputError> + Send + 'static) -> Tasks<Task> {
    Box::new(std::iter::from_fn(move || cut().transpose()))
}
