//! Sokoban: levels, positions on them, scripts, the replay that judges a script, and the solver.

mod bits;
mod form;
pub mod generate;
pub mod hole;
pub mod level;
pub mod moves;
pub mod position;
pub mod replay;
pub mod rollout;
pub mod script;
pub mod solve;
mod stepper;
pub mod verdict;
pub mod xsb;
