//! Joins sources, layouts, rules and sinks into the jobs that the commands run.

pub mod check;
pub mod game;
#[cfg(feature = "python")]
pub mod items;
mod pipeline;
pub mod queens;
mod same_file;
pub mod session;
pub mod sokoban;
pub mod sudoku;
