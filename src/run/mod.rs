//! Joins sources, layouts, rules and sinks into the jobs that the commands run.

pub mod check;
pub mod game;
#[cfg(feature = "python")]
pub mod items;
pub mod making;
mod pipeline;
pub mod queens;
pub mod same_file;
pub mod session;
pub mod sokoban;
pub mod sudoku;
