//! What the user and the command have said of a table.

use std::sync::Arc;

use super::columns::ColumnFlags;
use super::path::Path;
use super::wrapped::Survey;
use crate::source::{Cues, Extract};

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
    /// The columns that are read unasked, if no others need to be looked at.
    pub only_usual: Option<&'static [&'static str]>,
}

impl Wanted {
    /// The columns that flags name. Any makes the file a table.
    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        self.given.iter().flatten().chain(&self.keep).map(String::as_str)
    }

    /// Whether a flag names a header's column, or a path into it.
    pub(super) fn names(&self, name: &str) -> bool {
        let is_root = |column: &str| {
            Path::parse(column).is_ok_and(|path| path.keys().next().is_some_and(|it| it.eq_ignore_ascii_case(name)))
        };
        name.parse::<u64>().is_err()
            && self.columns().any(|column| column.eq_ignore_ascii_case(name) || is_root(column))
    }

    pub(super) fn survey<'a>(&'a self, cues: &'a dyn Cues) -> Survey<'a> {
        let lone_answer = self.given[1].as_deref().filter(|_| self.flags.lone_record == self.flags.answer);
        Survey {
            cues,
            record_column: self.given[0].as_deref().or(lone_answer),
            extract: self.extract,
            flags: self.flags,
        }
    }
}
