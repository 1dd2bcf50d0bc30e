//! What a Sudoku layout hands on.

use super::flaw::Flaw;
use super::notation::Notation;
use crate::layouts::cutter::TaskEnd;
use crate::puzzles::sudoku::grid::Grid;
use crate::puzzles::sudoku::judge::{Attempt, BATCH};
use crate::source::table::Field;

pub struct Record<'a> {
    pub line: u64,
    pub attempt: Attempt<'a, Flaw>,
    pub kept: Vec<Field<'a>>,
}

impl<'a> Record<'a> {
    #[inline]
    pub fn new(line: u64, puzzle: Result<Grid<'a>, Flaw>) -> Self {
        Record::answered(line, puzzle, None)
    }

    #[inline]
    pub fn answered(line: u64, puzzle: Result<Grid<'a>, Flaw>, answer: Option<Result<Grid<'a>, Flaw>>) -> Self {
        Record { line, attempt: Attempt { puzzle, answer }, kept: Vec::new() }
    }

    pub fn into_owned(self) -> Record<'static> {
        let Attempt { puzzle, answer } = self.attempt;
        let answer = answer.map(|answer| answer.map(Grid::into_owned));
        let kept = self.kept.iter().map(Field::to_static).collect();
        Record { kept, ..Record::answered(self.line, puzzle.map(Grid::into_owned), answer) }
    }
}

/// Text that may start with lines of a plain 9x9 grid, or of two, and nothing else.
pub struct PlainLines<'a> {
    pub text: &'a [u8],
    pub first_line: u64,
    /// What stands between the grids, if there are two.
    pub separator: Option<u8>,
    /// The second grid is checked as the answer.
    pub has_answers: bool,
}

pub trait Receiver {
    fn records(&mut self, notation: &Notation, records: &[Record]);

    /// Takes as many of the lines as it can read in place, and moves past them.
    fn plain_lines(&mut self, lines: &mut PlainLines);
}

pub type Task = Box<dyn FnOnce(&mut dyn Receiver) -> TaskEnd + Send>;

/// Decides how many records go through a layout's own reader before plain lines are offered again.
#[derive(Default)]
pub struct Detour(usize);

impl Detour {
    /// One after a long run, and more and more while runs stay short.
    pub fn after_run(&mut self, lines: u64) -> usize {
        self.0 = if lines >= 16 { 1 } else { (self.0 * 2).clamp(1, BATCH) };
        self.0
    }
}
