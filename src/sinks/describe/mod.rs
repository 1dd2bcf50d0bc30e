//! Each puzzle's verdicts as columns, words and pictures. The outputs know no puzzle but through these.

pub mod queens;
pub mod sokoban;
pub mod sudoku;
