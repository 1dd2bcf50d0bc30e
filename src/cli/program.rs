//! The program's commands, and its exit code.

use std::ffi::OsString;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::common::{self, Common};
use super::{manual, merge, nqueens, play, sokoban, sudoku};
use crate::run::session::{Exit, Session};
use crate::simd::Simd;
use crate::sinks::interrupt;
use crate::sinks::output::WriteError;

/// Checks and solves Sudoku, counts N-Queens and replays Sokoban solutions, in bulk and on every core.
#[derive(Parser)]
#[command(
    name = "batch",
    max_term_width = 110,
    propagate_version = true,
    after_help = "\
Exit codes:
  0 every record passed, 1 a record failed, 2 the job could not be done whole

Examples:
  batch sudoku data/grids.txt
  batch nqueens --range 1..14 --count-only
  batch sokoban data/levels"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Sudoku(sudoku::Flags),
    Nqueens(nqueens::Flags),
    Sokoban(sokoban::Flags),
    Play(play::Flags),
    Merge(merge::Flags),
    Completions(manual::Completions),
    Man(manual::Man),
}

fn command(arguments: &[OsString]) -> clap::Command {
    Cli::command().version(format!(
        "{} (simd: {})",
        env!("CARGO_PKG_VERSION"),
        common::simd_for_version(arguments).map_or("unavailable", Simd::name)
    ))
}

fn start(chosen: Command, session: &Session, arguments: &[OsString]) -> Result<Exit> {
    match chosen {
        Command::Sudoku(flags) => flags.run(session),
        Command::Nqueens(flags) => flags.run(session),
        Command::Sokoban(flags) => flags.run(session),
        Command::Play(flags) => flags.run(session),
        Command::Merge(flags) => flags.run(session),
        Command::Completions(flags) => flags.run(session, command(arguments), arguments.first()),
        Command::Man(flags) => flags.run(session, command(arguments)),
    }
}

/// The first argument is the name that the program was called by.
pub fn run(arguments: Vec<OsString>) -> Exit {
    let Cli { command, common } = match command(&arguments)
        .try_get_matches_from(&arguments)
        .and_then(|matches| Cli::from_arg_matches(&matches))
    {
        Ok(cli) => cli,
        Err(error) => return manual::print_usage(&error),
    };
    let console = common.console();
    let outcome = common.into_session(console.clone()).and_then(|session| start(command, &session, &arguments));
    // A signal that has come decides the exit code.
    interrupt::shield(|| ());
    console.progress.finish();
    outcome.unwrap_or_else(|error| {
        if error.downcast_ref().is_some_and(WriteError::is_closed_pipe) {
            return Exit::PipeClosed;
        }
        console.error(&format!("{error:#}"));
        Exit::NotDone
    })
}
