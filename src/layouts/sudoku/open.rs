//! Starting the reader of a file's layout.

use std::sync::Arc;

use super::detect::{self, Found};
use super::in_turn::{InTurn, RecordReader};
use super::record::Task;
use super::settings::Settings;
use super::{blocks, hodoku, line, lines, opensudoku, sdk, table};
use crate::layouts::cutter::{Cutter, FileNotes};
use crate::source::{Fault, InputError, Text};

pub fn open(mut text: Text, settings: Arc<Settings>) -> Result<Box<dyn Cutter<Task>>, InputError> {
    let mut notes = FileNotes::default();
    let found = detect::detect(&mut text, &settings, &mut notes)?;
    if let (Some(flag), false) = (settings.table_flag(), matches!(found, Found::Json | Found::Delimited { .. })) {
        return Err(Fault::NotATable(flag).into());
    }
    let (reader, notation): (Box<dyn RecordReader>, _) = match found {
        Found::Lines { notation, has_pairs } => {
            return Ok(lines::open(text, settings, notation, line::read, has_pairs, notes));
        }
        Found::HoDoKu(notation) => return Ok(lines::open(text, settings, notation, hodoku::read, false, notes)),
        Found::Json => return table::open_json(text, settings, notes),
        Found::Delimited { separator, has_header } => {
            return table::open_delimited(text, separator, has_header, settings, notes);
        }
        Found::Blocks { notation, flow } => {
            (Box::new(blocks::BlockFile::new(text, notation, flow, &settings)), notation)
        }
        Found::Sdk(notation) => (Box::new(sdk::SdkFile::new(text, notation, &settings)), notation),
        Found::OpenSudoku(notation) => (Box::new(opensudoku::Games::new(text, notation)), notation),
    };
    Ok(Box::new(InTurn { reader: Some(reader), notation, chunk_limit: settings.chunk_limit(notation.shape), notes }))
}
