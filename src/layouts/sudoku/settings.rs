//! What the user has said about the files.

use super::notation::Notation;
use crate::puzzles::sudoku::shape::Shape;
use crate::source::table::TableFormat;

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

#[derive(Clone, Default)]
pub struct Settings {
    pub layout: Option<Layout>,
    pub shape: Option<Shape>,
    /// The symbols that the user named.
    pub notation: Option<Notation>,
    pub puzzle_column: Option<String>,
    pub answer_column: Option<String>,
    pub no_answers: bool,
    pub keep: Vec<String>,
    /// The grids will be solved, which takes longer and needs their symbols to be certain.
    pub solves: bool,
}

impl Settings {
    /// A flag that only a table can satisfy.
    pub fn table_flag(&self) -> Option<&'static str> {
        let flags = [
            (self.puzzle_column.is_some(), "--puzzle-column"),
            (self.answer_column.is_some(), "--answer-column"),
            (!self.keep.is_empty(), "--keep"),
        ];
        flags.into_iter().find(|(is_given, _)| *is_given).map(|(_, flag)| flag)
    }

    /// How many bytes of input make a chunk of reasonable length to judge.
    pub fn chunk_limit(&self, shape: Shape) -> usize {
        match (self.solves, shape.size()) {
            (false, _) => usize::MAX,
            (true, ..=9) => 64 << 10,
            (true, _) => 1,
        }
    }
}
