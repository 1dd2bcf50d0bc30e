//! What a Sudoku layout hands on.

use super::flaw::Flaw;
use super::notation::Notation;
use crate::layouts::tasks::TaskEnd;
use crate::puzzles::sudoku::grid::Grid;
use crate::puzzles::sudoku::judge::{Attempt, BATCH};
use crate::source::table::Kept;
use crate::source::{Ahead, InputError};

pub struct Record<'a> {
    pub line: u64,
    pub attempt: Attempt<'a, Flaw>,
    pub kept: Kept<'a>,
    /// Its own, where sizes are mixed.
    pub notation: Option<Box<Notation>>,
}

impl<'a> Record<'a> {
    #[inline]
    pub fn new(line: u64, puzzle: Result<Grid<'a>, Flaw>) -> Self {
        Record::answered(line, puzzle, None)
    }

    #[inline]
    pub fn answered(line: u64, puzzle: Result<Grid<'a>, Flaw>, answer: Option<Result<Grid<'a>, Flaw>>) -> Self {
        Record { line, attempt: Attempt { puzzle, answer }, kept: Kept::None, notation: None }
    }

    pub fn to_static(&self) -> Record<'static> {
        let owned = |grid: &Result<Grid, Flaw>| grid.clone().map(Grid::into_owned);
        let attempt = Attempt { puzzle: owned(&self.attempt.puzzle), answer: self.attempt.answer.as_ref().map(owned) };
        Record { line: self.line, attempt, kept: self.kept.to_static(), notation: self.notation.clone() }
    }

    pub fn into_owned(self) -> Record<'static> {
        let Attempt { puzzle, answer } = self.attempt;
        let answer = answer.map(|answer| answer.map(Grid::into_owned));
        let kept = self.kept.to_static();
        Record { kept, notation: self.notation, ..Record::answered(self.line, puzzle.map(Grid::into_owned), answer) }
    }
}

/// The form of lines that hold a plain 9x9 grid, or two, and nothing else.
#[derive(Clone, Copy)]
pub struct Plain {
    /// What stands between the grids, if there are two.
    pub separator: Option<u8>,
    /// The second grid is checked as the answer.
    pub has_answers: bool,
}

/// Text that may start with such lines.
pub struct PlainLines<'a> {
    pub text: &'a [u8],
    pub first_line: u64,
    pub form: Plain,
}

pub trait Receiver {
    fn records(&mut self, notation: &Notation, records: &[Record]);

    /// Takes as many of the lines as it can read in place, and moves past them.
    fn plain_lines(&mut self, lines: &mut PlainLines);
}

pub type Task = Box<dyn FnOnce(&mut dyn Receiver) -> TaskEnd + Send>;

/// A chunk that its worker reads.
pub trait RecordSource<'a> {
    fn rest(&mut self) -> &mut Ahead<'a>;
    /// Adds the next record, and says whether there was one.
    fn add_next(&mut self, records: &mut Vec<Record<'a>>) -> Result<bool, InputError>;
}

/// Hands on a chunk's records in batches. Between them, the receiver takes what it can of `plain` lines.
#[inline(always)]
pub fn feed<'a>(
    source: &mut impl RecordSource<'a>,
    notation: &Notation,
    plain: Option<Plain>,
    receiver: &mut dyn Receiver,
) -> Result<(), InputError> {
    let mut records = Vec::new();
    let mut batch = if plain.is_some() { 1 } else { BATCH };
    loop {
        if let Some(form) = plain {
            let rest = source.rest();
            let mut lines = PlainLines { text: rest.rest(), first_line: rest.line, form };
            receiver.plain_lines(&mut lines);
            let taken = lines.first_line - rest.line;
            rest.pass_lines(rest.rest().len() - lines.text.len(), taken as usize);
            // While runs stay short, more and more records come the slow way.
            batch = if taken >= 16 { 1 } else { BATCH.min(batch * 2) };
        }
        let mut has_more = Ok(true);
        while records.len() < batch && matches!(has_more, Ok(true)) {
            has_more = source.add_next(&mut records);
        }
        receiver.records(notation, &records);
        records.clear();
        if !has_more? {
            return Ok(());
        }
    }
}
