//! The layouts of Sudoku files. `detect` picks one, and each turns its text into records for the judge.
//!
//! A layout whose records can be found without what came before them is read by the workers: `lines`, `hodoku`,
//! `table`. The others are a [`RecordReader`], which runs while the file is being cut.

mod bare;
mod blocks;
mod columns;
mod detect;
pub mod flaw;
mod header;
mod hodoku;
mod line;
mod lines;
pub mod notation;
mod opensudoku;
mod row_text;
pub mod scan;
mod sdk;
mod table;

use std::sync::Arc;

use detect::Found;

use crate::puzzles::sudoku::judge::{BATCH, Judge, Record};
use crate::puzzles::sudoku::{Notation, Settings};
use crate::run::check::{Cutter, FileNotes, Task};
use crate::source::lines::Skipped;
use crate::source::table::TableFormat;
use crate::source::{Fault, InputError, Text};

/// What `--input-format` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Lines,
    Blocks,
    Sdk,
    OpenSudoku,
    HoDoKu,
    Table(TableFormat),
}

pub fn open(mut text: Text, settings: Arc<Settings>) -> Result<Box<dyn Cutter>, InputError> {
    let mut notes = FileNotes::default();
    let found = detect::detect(&mut text, &settings, &mut notes)?;
    if let (Some(flag), false) = (settings.table_flag(), matches!(found, Found::Json | Found::Delimited { .. })) {
        return Err(Fault::NotATable(flag).into());
    }
    let judge = |notation: Notation| Judge { settings: settings.clone(), notation };
    match found {
        Found::Lines { notation, has_pairs } => Ok(lines::open(text, judge(notation), line::read, has_pairs, notes)),
        Found::HoDoKu(notation) => Ok(lines::open(text, judge(notation), hodoku::read, false, notes)),
        Found::Blocks { notation, flow } => {
            Ok(in_turn(blocks::Reader::new(text, notation, flow, &settings), judge(notation), notes))
        }
        Found::Sdk(notation) => Ok(in_turn(sdk::Reader::new(text, notation, &settings), judge(notation), notes)),
        Found::OpenSudoku(notation) => Ok(in_turn(opensudoku::Reader::new(text, notation), judge(notation), notes)),
        Found::Json => table::open_json(text, settings, notes),
        Found::Delimited { separator, has_header } => {
            table::open_delimited(text, separator, has_header, settings, notes)
        }
    }
}

/// How many bytes of input make a chunk of reasonable length to judge.
fn chunk_limit(judge: &Judge) -> usize {
    match (judge.settings.solve, judge.notation.shape.size()) {
        (None, _) => usize::MAX,
        (Some(_), ..=9) => 64 << 10,
        (Some(_), _) => 1,
    }
}

/// A layout that must be read from the start.
trait RecordReader: Send + 'static {
    /// Reads a line or an element, and adds the records that it completes. False at the end.
    fn read(&mut self, records: &mut Vec<Record<'static>>, skipped: &mut Skipped) -> Result<bool, InputError>;
    /// Whether `read` can go on without waiting for input.
    fn is_ready(&self) -> bool;
    fn chunk_size(&self) -> usize;
}

fn in_turn(reader: impl RecordReader, judge: Judge, notes: FileNotes) -> Box<dyn Cutter> {
    Box::new(InTurn { reader: Some(reader), judge: Arc::new(judge), notes })
}

struct InTurn<R> {
    /// Absent after the end or an error.
    reader: Option<R>,
    judge: Arc<Judge>,
    notes: FileNotes,
}

impl<R: RecordReader> Cutter for InTurn<R> {
    fn next_task(&mut self) -> Result<Option<Task>, InputError> {
        let Some(reader) = &mut self.reader else { return Ok(None) };
        let wanted = reader.chunk_size().min(chunk_limit(&self.judge)) / self.judge.notation.shape.cells();
        let (mut records, mut outcome) = (Vec::new(), Ok(true));
        while matches!(outcome, Ok(true))
            && (records.is_empty() || (records.len() < wanted.min(BATCH) && reader.is_ready()))
        {
            outcome = reader.read(&mut records, &mut self.notes.skipped);
        }
        self.reader.take_if(|_| !matches!(outcome, Ok(true)));
        let judge = self.judge.clone();
        Ok(Some(Box::new(move |recorder| {
            judge.judge_all(&records, recorder);
            outcome.map(drop)
        })))
    }

    fn notes(&mut self) -> FileNotes {
        std::mem::take(&mut self.notes)
    }
}
