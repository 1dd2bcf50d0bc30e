//! Joins sources, layouts, rules and sinks into the jobs that the commands run.

pub mod check;
pub mod game;
pub mod pipeline;
