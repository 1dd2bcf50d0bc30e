//! Files with one record on each line.

use std::sync::Arc;

use super::flaw::{Ambiguity, Flaw};
use super::line::{self, Line};
use super::notation::Notation;
use super::record::{Detour, PlainLines, Receiver, Record, Task};
use super::settings::Settings;
use crate::layouts::cutter::{Cutter, FileNotes, TaskEnd};
use crate::puzzles::sudoku::cell::is_grid;
use crate::puzzles::sudoku::grid::Grid;
use crate::puzzles::sudoku::judge::BATCH;
use crate::source::lines::Skipped;
use crate::source::{Chunk, InputError, Text, lines};

pub type ReadLine = for<'a> fn(&'a [u8], &Notation) -> Line<'a>;

pub fn open(
    mut text: Text,
    settings: Arc<Settings>,
    notation: Notation,
    read: ReadLine,
    has_pairs: bool,
    mut notes: FileNotes,
) -> Box<dyn Cutter<Task>> {
    text.set_chunk_limit(settings.chunk_limit(notation.shape));
    if has_pairs && !settings.no_answers {
        notes.remark = Some("the second grid on each line was checked as the answer".to_owned());
    }
    Box::new(Lines { text, reader: Arc::new(LineReader { settings, notation, read, has_pairs }), notes })
}

struct Lines {
    text: Text,
    reader: Arc<LineReader>,
    notes: FileNotes,
}

impl Cutter<Task> for Lines {
    fn next_task(&mut self) -> Result<Option<Task>, InputError> {
        let reader = self.reader.clone();
        Ok(self
            .text
            .take_lines()?
            .map(|chunk| Box::new(move |receiver: &mut dyn Receiver| reader.read(&chunk, receiver)) as Task))
    }

    fn notes(&mut self) -> FileNotes {
        std::mem::take(&mut self.notes)
    }
}

struct LineReader {
    settings: Arc<Settings>,
    notation: Notation,
    read: ReadLine,
    has_pairs: bool,
}

impl LineReader {
    /// Takes a line that is a 9x9 grid and nothing else, which needs no search for its end or its fields.
    #[inline]
    fn take_plain_grid<'a>(&self, rest: &mut &'a [u8]) -> Option<&'a [u8]> {
        let (grid, [b'\n', after @ ..] | [b'\r', b'\n', after @ ..]) = rest.split_first_chunk()? else { return None };
        (!self.has_pairs && self.notation.is_plain() && is_grid(grid)).then(|| {
            *rest = after;
            &grid[..]
        })
    }

    fn read(&self, chunk: &Chunk, receiver: &mut dyn Receiver) -> TaskEnd {
        let separator = self.has_pairs.then_some(b' ');
        let has_answers = !self.settings.no_answers;
        let mut rest = PlainLines { text: chunk.bytes(), first_line: chunk.first_line, separator, has_answers };
        let mut records = Vec::new();
        let mut detour = Detour::default();
        let mut skipped = Skipped::default();
        while !rest.text.is_empty() {
            let mut count = BATCH;
            if self.notation.is_plain() && !self.settings.solves {
                let first = rest.first_line;
                receiver.plain_lines(&mut rest);
                count = detour.after_run(rest.first_line - first);
            }
            let outcome = (0..count).try_for_each(|_| {
                let number = rest.first_line;
                rest.first_line += 1;
                if let Some(grid) = self.take_plain_grid(&mut rest.text) {
                    records.push(Record::new(number, Ok(Grid::new(self.notation.shape, grid))));
                    return Ok(());
                }
                let text = lines::trim(lines::take(&mut rest.text));
                if line::is_comment(text, &self.notation) {
                    skipped.comment();
                } else if !text.is_empty() {
                    let line = (self.read)(text, &self.notation);
                    records.push(record(line, number, self.has_pairs, &self.settings, &self.notation)?);
                }
                Ok::<_, InputError>(())
            });
            receiver.records(&self.notation, &records);
            records.clear();
            outcome?;
        }
        Ok(skipped)
    }
}

/// A line as a record of a file that does or does not hold pairs.
pub fn record<'a>(
    line: Line<'a>,
    number: u64,
    has_pairs: bool,
    settings: &Settings,
    notation: &Notation,
) -> Result<Record<'a>, InputError> {
    let Line { puzzle, answer, is_counted, has_third_grid } = line;
    let doubt = |doubt: Ambiguity| Err(InputError::at(number, doubt));
    let answer = match answer {
        _ if settings.no_answers || puzzle.is_err() => None,
        _ if has_third_grid => return doubt(Ambiguity::SeveralAnswers("the line holds three grids".to_owned())),
        answer if is_counted => answer,
        None if has_pairs => Some(Err(Flaw::Empty(notation.shape))),
        Some(_) if !has_pairs => return doubt(Ambiguity::LateGrid("a second grid".to_owned())),
        answer => answer,
    };
    Ok(Record::answered(number, puzzle, answer))
}
