//! The terminal game, on the checker's own reader and rules.

mod hint;
mod save;
mod screen;
mod start;
mod state;
mod terminal;

pub use start::{Choices, run};
