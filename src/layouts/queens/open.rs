//! Starting the reader of a file's layout.

use std::sync::Arc;

use super::cues::BoardCues;
use super::record::{FLAGS, Task};
use super::{table, text};
use crate::layouts::settings::Shared;
use crate::layouts::tasks::Tasks;
use crate::source::table::{Start, Table, Wanted, search};
use crate::source::{InputError, Ledger, Text};

pub fn open(mut text: Text, settings: &Shared) -> Result<Tasks<Task>, InputError> {
    let ledger = Ledger::new(Arc::new(BoardCues), settings.is_strict);
    let wanted = Wanted {
        is_all_named: settings.record_column.is_some() && settings.answer_column.is_some(),
        ..settings.wanted(FLAGS, &["n"])
    };
    match search(&mut text, &wanted, &ledger.cues)? {
        // With no header and no flag, nothing says which field is the board.
        Some(Start::Delimited(_, header)) if header.names.is_empty() && settings.answer_column.is_none() => {}
        Some(start) => return table::open(Table::open(text, start, ledger, wanted)?, settings),
        None => {}
    }
    settings.refuse_table_flags(FLAGS)?;
    Ok(text::open(text, ledger))
}
