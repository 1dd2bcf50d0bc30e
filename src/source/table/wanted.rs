//! What the user and the command have said of a table.

use std::sync::Arc;

use super::columns::ColumnFlags;
use super::path::Path;
use crate::text::Extract;

/// What `--input-format` can say of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    Csv,
    Tsv,
    Json,
    Parquet,
}

#[derive(Clone)]
pub struct Wanted {
    pub format: Option<TableFormat>,
    pub records: Option<Arc<Path>>,
    pub extract: Option<Extract>,
    /// The columns that flags name for the record and its answer.
    pub given: [Option<String>; 2],
    pub flags: ColumnFlags,
    pub keep: Vec<String>,
    pub keep_flag: &'static str,
    /// The columns that are read unasked.
    pub usual: Vec<String>,
    /// No other columns than those and the flags' need to be looked at.
    pub is_all_named: bool,
    pub ignores_answers: bool,
}

impl Wanted {
    /// The columns that flags name. Any makes the file a table.
    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        self.given.iter().flatten().chain(&self.keep).map(String::as_str)
    }

    /// Whether a flag names a header's column, or a path into it.
    pub(super) fn names(&self, name: &str) -> bool {
        let is_it = |column: &str| column.eq_ignore_ascii_case(name) || Path::starts_at(column, name);
        name.parse::<u64>().is_err() && self.columns().any(is_it)
    }

    /// The column that a flag names for the record. A board that stands alone is named as an answer.
    pub(super) fn record_column(&self) -> Option<&str> {
        self.given[0].as_deref().or(self.given[1].as_deref().filter(|_| self.flags.lone_record == self.flags.answer))
    }
}
