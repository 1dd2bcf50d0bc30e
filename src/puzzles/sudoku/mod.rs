//! Sudoku: reading grids in every layout, checking them and their answers, and solving them.

pub mod cell;
pub mod check;
pub mod judge;
mod rules;
pub mod shape;
pub mod solve;

pub use crate::layouts::sudoku::notation::Notation;
pub use crate::layouts::sudoku::{Layout, open};
pub use shape::Shape;

use crate::simd::Simd;

pub mod status {
    use crate::sinks::Status;

    pub const SOLVED: Status = Status::pass(0, "solved");
    pub const VALID: Status = Status::pass(1, "valid");
    pub const CORRECT: Status = Status::pass(2, "correct");
    pub const UNIQUE: Status = Status::pass(3, "unique");
    pub const SOLVABLE: Status = Status::pass(4, "solvable");
    pub const INCOMPLETE: Status = Status::fail(5, "incomplete");
    pub const INVALID: Status = Status::fail(6, "invalid");
    pub const WRONG: Status = Status::fail(7, "wrong");
    pub const MULTIPLE: Status = Status::fail(8, "multiple");
    pub const UNSOLVABLE: Status = Status::fail(9, "unsolvable");
    pub const GAVE_UP: Status = Status::fail(10, "gave_up");
    pub const MALFORMED: Status = Status::fail(11, "malformed");

    pub const ALL: &[Status] = &[
        SOLVED, VALID, CORRECT, UNIQUE, SOLVABLE, INCOMPLETE, INVALID, WRONG, MULTIPLE, UNSOLVABLE, GAVE_UP, MALFORMED,
    ];
}

pub struct Settings {
    pub simd: Simd,
    pub complete: bool,
    pub echo: bool,
    pub solve: Option<solve::Limits>,
    pub layout: Option<Layout>,
    pub shape: Option<Shape>,
    /// The symbols that the user named.
    pub notation: Option<Notation>,
    pub puzzle_column: Option<String>,
    pub answer_column: Option<String>,
    pub no_answers: bool,
    pub keep: Vec<String>,
}

impl Settings {
    /// The columns of a row, before any that are kept.
    pub fn columns(&self) -> Vec<&'static str> {
        let mut columns = vec!["file", "line", "status", "clues", "detail"];
        columns.extend(self.solve.map(|_| ["solutions", "solution"]).into_iter().flatten());
        columns.extend(self.echo.then_some("grid"));
        columns
    }

    /// A flag that only a table can satisfy.
    pub fn table_flag(&self) -> Option<&'static str> {
        let flags = [
            (self.puzzle_column.is_some(), "--puzzle-column"),
            (self.answer_column.is_some(), "--answer-column"),
            (!self.keep.is_empty(), "--keep"),
        ];
        flags.into_iter().find(|(is_given, _)| *is_given).map(|(_, flag)| flag)
    }
}
