//! What the user has said about the files.

use super::legend::Legend;
use super::script::Actions;
use crate::source::table::TableFormat;

/// What `--input-format` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Sok,
    Slc,
    Table(TableFormat),
}

#[derive(Clone, Default)]
pub struct Settings {
    pub layout: Option<Layout>,
    pub legend: Option<Legend>,
    pub actions: Actions,
    pub level_column: Option<String>,
    pub moves_column: Option<String>,
    pub keep: Vec<String>,
}

impl Settings {
    /// A flag that only a table can satisfy.
    pub fn table_flag(&self) -> Option<&'static str> {
        let flags = [
            (self.level_column.is_some(), "--level-column"),
            (self.moves_column.is_some(), "--moves-column"),
            (!self.keep.is_empty(), "--keep"),
        ];
        flags.into_iter().find(|(is_given, _)| *is_given).map(|(_, flag)| flag)
    }
}
