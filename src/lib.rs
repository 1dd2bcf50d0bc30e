//! The `batch` program: Sudoku, N-Queens and Sokoban in bulk.
//!
//! The product is the command line, which the README and `docs/` describe. This library exists so that the program
//! can be built under two names, and [`main`] is all that it promises.

mod cli;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod layouts;
mod puzzles;
mod run;
mod simd;
mod sinks;
mod source;
mod sync;

use std::process::ExitCode;

/// Runs the program with this process's arguments, and returns its exit code.
///
/// It takes over the process: it handles SIGINT, SIGTERM, SIGHUP and panics by exiting.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     puzzle_batch::main()
/// }
/// ```
#[allow(clippy::needless_doctest_main, reason = "the example is a whole program")]
pub fn main() -> ExitCode {
    ExitCode::from(cli::run() as u8)
}
