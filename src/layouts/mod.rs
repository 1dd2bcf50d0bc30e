//! From text or a table's field to a puzzle's typed record, or to a flaw with its place.

pub mod queens;
pub mod settings;
pub mod sokoban;
pub mod sudoku;
pub mod tasks;
