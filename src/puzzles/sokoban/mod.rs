//! Sokoban: levels, positions on them, scripts, and the replay that judges a script.

mod form;
pub mod level;
pub mod moves;
pub mod position;
pub mod replay;
pub mod script;
pub mod verdict;
pub mod xsb;
