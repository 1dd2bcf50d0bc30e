//! The rows of generated puzzles.

use std::sync::Arc;

use super::format::AnySyntax;
use crate::puzzles::sudoku::generate::Puzzle;
use crate::puzzles::sudoku::order::Made;
use crate::sinks::describe::sudoku::{DIFFICULTY_COLUMNS, difficulty_values, draw};
use crate::sinks::fields::{Column, Place, Value};
use crate::text::sudoku::Notation;

#[derive(Clone)]
pub struct PuzzleRows(pub Arc<dyn AnySyntax>);

impl PuzzleRows {
    pub fn columns(are_rated: bool) -> Vec<Column> {
        let columns = [
            ("index", Place::Right(9)),
            ("puzzle", Place::Drawn),
            ("solution", Place::Drawn),
            ("clues", Place::Right(5)),
        ];
        let appended = DIFFICULTY_COLUMNS.into_iter().filter(|_| are_rated);
        columns.into_iter().chain(appended).map(|(name, place)| Column::new(name, place)).collect()
    }

    pub fn write_index(&self, index: u64, out: &mut Vec<u8>) {
        self.0.start(&[Value::Number(index)], out);
    }

    /// The row after its index. Its picture leaves the puzzle unsolved.
    pub fn write_rest(&self, made @ (Puzzle { clues, .. }, _): &Made, out: &mut Vec<u8>) {
        let picture = || Some(draw(&Notation::usual(clues.shape()), clues, clues));
        PuzzleRows::with_values(made, |values| self.0.finish(1, values, &picture, out));
    }

    /// Gives `take` the values after the index.
    pub fn with_values((Puzzle { clues, solution }, difficulty): &Made, take: impl FnOnce(&[Value])) {
        let [rating, technique] = difficulty_values(*difficulty);
        let values = [
            Value::Spelled(&|out| out.extend_from_slice(clues.cells())),
            Value::Spelled(&|out| out.extend_from_slice(solution.cells())),
            Value::Number(clues.clues() as u64),
            rating,
            technique,
        ];
        take(if difficulty.is_some() { &values } else { &values[..3] });
    }
}
