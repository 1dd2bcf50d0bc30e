//! What the user has said about the files, whatever the puzzle.

use std::sync::Arc;

use crate::source::table::{Role, Start, TableFormat, Wanted, search};
use crate::source::{Cues, Fault, InputError, Text};

#[derive(Clone, Default)]
pub struct Shared {
    pub is_strict: bool,
    pub table_format: Option<TableFormat>,
    /// The columns of the puzzles or levels, and of the answers or scripts.
    pub record_column: Option<String>,
    pub answer_column: Option<String>,
    pub keep: Vec<String>,
}

/// The flags that name a command's two columns.
pub type ColumnFlags = [&'static str; 2];

impl Shared {
    pub fn roles(&self, flags: ColumnFlags, usual: [Option<&'static str>; 2]) -> [Role<'_>; 2] {
        let given = self.given();
        [0, 1].map(|index| Role { flag: flags[index], given: given[index], usual: usual[index] })
    }

    pub fn given(&self) -> [Option<&str>; 2] {
        [self.record_column.as_deref(), self.answer_column.as_deref()]
    }

    pub fn search(&self, text: &mut Text, cues: &Arc<dyn Cues>) -> Result<Option<Start>, InputError> {
        let columns = self.given().into_iter().flatten().chain(self.keep.iter().map(String::as_str)).collect();
        search(text, &Wanted { format: self.table_format, columns }, cues)
    }

    /// For a file that is no table: refuses the flags that only a table can satisfy.
    pub fn refuse_table_flags(&self, flags: ColumnFlags) -> Result<(), Fault> {
        let given = self.given().into_iter().zip(flags).chain([(self.keep.first().map(String::as_str), "--keep")]);
        given.into_iter().find(|(name, _)| name.is_some()).map_or(Ok(()), |(_, flag)| Err(Fault::NotATable(flag)))
    }
}
