//! Sudoku, Sokoban and N-Queens in bulk, on vector instructions and on every core.
//!
//! | module | jobs |
//! |---|---|
//! | [`sudoku`] | Parse, check, solve, rate, canonical forms, generate |
//! | [`sokoban`] | Parse, replay, solve, play |
//! | [`queens`] | Parse, check, count, list |
//!
//! ```
//! use puzzle_batch::{queens, sokoban, sudoku};
//!
//! let puzzle: sudoku::Grid = "1.3. .4.2 2.4. .3.1".parse()?;
//! assert_eq!(puzzle.solve().solution().unwrap().to_string(), "1234341221434321");
//!
//! let level: sokoban::Level = "#####|#@$.#|#####".parse()?;
//! assert!(level.replay(&"R".parse()?).is_solved());
//!
//! assert_eq!(queens::count(8)?, 92);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A value that exists is well formed, and no function panics. The functions that take many values run on rayon's
//! current pool, and give their results in order. Nothing here prints, reads a file or handles a signal, except `main`.
//!
//! The default feature `cli` is the `batch` program. With `default-features = false` you get the puzzles alone.

#![cfg_attr(not(feature = "internals"), warn(missing_docs))]
// The layers below `api` also serve the command, so only a build with it can tell what is unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod puzzles;
mod simd;
mod text;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
#[cfg(feature = "cli")]
mod layouts;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "cli")]
mod run;
#[cfg(feature = "cli")]
mod sinks;
#[cfg(feature = "cli")]
mod source;
#[cfg(feature = "cli")]
mod sync;

pub use api::error::{ArgumentError, ParseError};
pub use api::{queens, sokoban, sudoku};
pub use puzzles::square::Square;
pub use text::Extract;

/// Runs the `batch` program with this process's arguments, and returns its exit code.
///
/// It takes over the process: it handles SIGINT, SIGTERM, SIGHUP and panics by exiting.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     puzzle_batch::main()
/// }
/// ```
#[cfg(feature = "cli")]
#[allow(clippy::needless_doctest_main, reason = "the example is a whole program")]
pub fn main() -> std::process::ExitCode {
    (cli::run(std::env::args_os().collect()) as u8).into()
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
