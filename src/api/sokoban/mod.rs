//! Sokoban: push every box onto a goal.
//!
//! ```
//! use puzzle_batch::sokoban::{Level, Objective, Solver, Verdict};
//!
//! let level: Level = "#######\n#@ $ .#\n#######".parse()?;
//! assert!(level.replay(&"r2R".parse()?).is_solved());
//!
//! let Verdict::Illegal(illegal) = level.replay(&"u".parse()?).verdict else { unreachable!() };
//! assert_eq!(illegal.to_string(), "move 1 (up) from r2c2 is blocked by the wall at r1c2");
//!
//! let best = Solver::new().optimal(Objective::Moves).solve(&level);
//! assert_eq!(best.solution().unwrap().to_string(), "rRR");
//! # Ok::<(), puzzle_batch::ParseError>(())
//! ```

mod game;
mod generator;
mod level;
mod replay;
mod script;
mod solver;

pub use game::Game;
pub use generator::{Generated, Generator, Levels};
pub use level::Level;
pub use replay::{Replay, Verdict, replay_all};
pub use script::Script;
pub use solver::{Outcome, Solver, solve_all};

pub use crate::puzzles::sokoban::level::Tile;
pub use crate::puzzles::sokoban::moves::Direction;
pub use crate::puzzles::sokoban::position::{BlockedMove, Obstacle};
pub use crate::puzzles::sokoban::replay::{IllegalMove, IllegalReason, Metrics, Rules};
pub use crate::puzzles::sokoban::solve::{Limit, Objective, Proof};
pub use crate::text::sokoban::legend::CustomLegend;
pub use crate::text::sokoban::{Actions, Legend};
