//! Layouts that must be read from the start, and so are read while the file is being cut.

use super::notation::Notation;
use super::record::{Record, Task};
use crate::layouts::cutter::{Cutter, FileNotes};
use crate::puzzles::sudoku::judge::BATCH;
use crate::source::InputError;
use crate::source::lines::Skipped;

pub trait RecordReader: Send + 'static {
    /// Reads a line or an element, and adds the records that it completes. False at the end.
    fn read(&mut self, records: &mut Vec<Record<'static>>, skipped: &mut Skipped) -> Result<bool, InputError>;
    /// Whether `read` can go on without waiting for input.
    fn is_ready(&self) -> bool;
    fn chunk_size(&self) -> usize;
}

pub struct InTurn {
    /// Absent after the end or an error.
    pub reader: Option<Box<dyn RecordReader>>,
    pub notation: Notation,
    pub chunk_limit: usize,
    pub notes: FileNotes,
}

impl Cutter<Task> for InTurn {
    fn next_task(&mut self) -> Result<Option<Task>, InputError> {
        let Some(reader) = &mut self.reader else { return Ok(None) };
        let wanted = reader.chunk_size().min(self.chunk_limit) / self.notation.shape.cells();
        let mut records = Vec::new();
        let mut outcome = Ok(true);
        while matches!(outcome, Ok(true))
            && (records.is_empty() || (records.len() < wanted.min(BATCH) && reader.is_ready()))
        {
            outcome = reader.read(&mut records, &mut self.notes.skipped);
        }
        self.reader.take_if(|_| !matches!(outcome, Ok(true)));
        let notation = self.notation;
        Ok(Some(Box::new(move |receiver| {
            receiver.records(&notation, &records);
            outcome.map(|_| Skipped::default())
        })))
    }

    fn notes(&mut self) -> FileNotes {
        std::mem::take(&mut self.notes)
    }
}
