//! The terminal game, on the checker's own board and rules.

mod save;
mod screen;
mod state;
mod terminal;

pub use save::SaveFile;
pub use state::Game;
pub use terminal::play;
