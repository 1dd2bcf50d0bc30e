//! Files with one record on each line.

use std::sync::Arc;

use super::bare::{Bare, Detour};
use super::line::{self, Line};
use crate::layouts::sudoku::flaw::{Doubt, Flaw};
use crate::puzzles::sudoku::cell::is_grid;
use crate::puzzles::sudoku::judge::{BATCH, Judge, Record};
use crate::puzzles::sudoku::{Notation, Settings};
use crate::run::check::{Cutter, FileNotes, Recorder, Task};
use crate::source::{Chunk, InputError, Text, lines};

pub type ReadLine = for<'a> fn(&'a [u8], &Notation) -> Line<'a>;

pub fn open(mut text: Text, judge: Judge, read: ReadLine, has_pairs: bool, mut notes: FileNotes) -> Box<dyn Cutter> {
    text.set_chunk_limit(super::chunk_limit(&judge));
    let bare = Bare::new(&judge, has_pairs.then_some(b' '));
    if has_pairs && !judge.settings.no_answers {
        notes.remark = Some("the second grid on each line was checked as the answer".to_owned());
    }
    Box::new(Lines { text, reader: Arc::new(Reader { judge, read, has_pairs, bare }), notes })
}

struct Lines {
    text: Text,
    reader: Arc<Reader>,
    notes: FileNotes,
}

impl Cutter for Lines {
    fn next_task(&mut self) -> Result<Option<Task>, InputError> {
        let reader = self.reader.clone();
        Ok(self
            .text
            .take_lines()?
            .map(|chunk| Box::new(move |recorder: &mut Recorder| reader.judge(&chunk, recorder)) as Task))
    }

    fn notes(&mut self) -> FileNotes {
        std::mem::take(&mut self.notes)
    }
}

struct Reader {
    judge: Judge,
    read: ReadLine,
    has_pairs: bool,
    bare: Option<Bare>,
}

impl Reader {
    /// Takes a line that is a 9x9 grid and nothing else, which needs no search for its end or its fields.
    #[inline]
    fn take_plain_grid<'a>(&self, rest: &mut &'a [u8]) -> Option<&'a [u8]> {
        let (grid, [b'\n', after @ ..] | [b'\r', b'\n', after @ ..]) = rest.split_first_chunk()? else { return None };
        (!self.has_pairs && self.judge.notation.is_plain() && is_grid(grid)).then(|| {
            *rest = after;
            &grid[..]
        })
    }

    fn judge(&self, chunk: &Chunk, recorder: &mut Recorder) -> Result<(), InputError> {
        let (mut rest, mut number) = (chunk.bytes(), chunk.first_line);
        let (mut records, mut detour, notation) = (Vec::new(), Detour::default(), &self.judge.notation);
        let mut outcome = Ok(());
        while !rest.is_empty() && outcome.is_ok() {
            let count = self.bare.as_ref().map_or(BATCH, |bare| {
                let first = number;
                bare.take_run(&self.judge, (&mut rest, &mut number), recorder);
                detour.after_run(number - first)
            });
            outcome = (0..count).try_for_each(|_| {
                if let Some(grid) = self.take_plain_grid(&mut rest) {
                    records.push(Record::new(number, Ok(grid.into())));
                    number += 1;
                    return Ok(());
                }
                let text = lines::trim(lines::take(&mut rest));
                if line::is_comment(text, notation) {
                    recorder.skipped().comment();
                } else if !text.is_empty() {
                    records.push(record(
                        (self.read)(text, notation),
                        number,
                        self.has_pairs,
                        &self.judge.settings,
                        notation,
                    )?);
                }
                number += 1;
                Ok(())
            });
            self.judge.judge_all(&records, recorder);
            records.clear();
        }
        outcome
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
    let doubt = |doubt: Doubt| Err(InputError::at(number, doubt));
    let answer = match answer {
        _ if settings.no_answers || puzzle.is_err() => None,
        _ if has_third_grid => return doubt(Doubt::SeveralAnswers("the line holds three grids".to_owned())),
        answer if is_counted => answer,
        None if has_pairs => Some(Err(Flaw::Empty(notation.shape))),
        Some(_) if !has_pairs => return doubt(Doubt::LateGrid("a second grid".to_owned())),
        answer => answer,
    };
    Ok(Record { answer, ..Record::new(number, puzzle) })
}
