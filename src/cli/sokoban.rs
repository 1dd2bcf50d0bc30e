//! `batch sokoban`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::checking::Checking;
use crate::layouts::sokoban::{self, DEFAULT_MAX_MOVES, Layout, Settings};
use crate::puzzles::sokoban::replay::Rules;
use crate::run::session::{Exit, Session};
use crate::run::sokoban::SokobanJob;
use crate::run::sokoban::replayer::Setup;
use crate::source::table::TableFormat;

/// Replay Sokoban scripts to prove that they solve their levels
#[derive(Args)]
#[command(after_help = "\
Scripts come from the level's own file, from NAME.sol or NAME.lurd beside it, or from --moves.

Statuses:
  pass: solved, saved
  fail: unsolved, illegal, mismatch, missing, orphan, bad_level, malformed, unsupported

Examples:
  batch sokoban data/levels
  batch sokoban data/mistakes/levels --only-failed --explain
  batch sokoban data/attempts.jsonl --legend ragen --actions words --blocked skip --keep model")]
pub struct Flags {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take the scripts from this file, one a line, or from this folder, paired by path and stem
    #[arg(long, value_name = "PATH", conflicts_with = "moves_column")]
    moves: Option<PathBuf>,
    /// Append box lines, box changes, pushing sessions, player lines and more
    #[arg(long)]
    metrics: bool,
    /// Require upper case for pushes and lower case for other moves
    #[arg(long)]
    strict_case: bool,
    /// The most moves in a script after expansion
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_MOVES, value_parser = clap::value_parser!(u64).range(1..u64::MAX))]
    max_moves: u64,
    /// The files' layout
    #[arg(long, value_enum, default_value_t = InputFormat::Auto, value_name = "LAYOUT")]
    input_format: InputFormat,
    /// What a move into a wall or a stuck box does
    #[arg(long, value_enum, default_value_t = Blocked::Fail, help_heading = AGENTS)]
    blocked: Blocked,
    /// Ignore the moves after the level is first solved
    #[arg(long, help_heading = AGENTS)]
    stop_at_solve: bool,
    #[command(flatten)]
    symbols: Symbols,
    #[command(flatten)]
    checking: Checking,
}

/// How levels and scripts are written.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Symbols {
    /// The board's symbols [default: xsb, or numeric where detected]
    #[arg(long, value_enum, help_heading = AGENTS)]
    legend: Option<Legend>,
    /// How moves are written
    #[arg(long, value_enum, default_value_t = Actions::Lurd, help_heading = AGENTS)]
    actions: Actions,
    /// The table's column of levels, by name or number [default: level]
    #[arg(long, value_name = "COLUMN", help_heading = AGENTS)]
    level_column: Option<String>,
    /// The table's column of scripts, by name or number [default: moves]
    #[arg(long, value_name = "COLUMN", help_heading = AGENTS)]
    moves_column: Option<String>,
}

const AGENTS: &str = "Scoring agents";

#[derive(Clone, Copy, ValueEnum)]
enum InputFormat {
    Auto,
    Sok,
    Slc,
    Csv,
    Tsv,
    Json,
    Jsonl,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Blocked {
    Fail,
    Skip,
}

#[derive(Clone, Copy, ValueEnum)]
enum Legend {
    Xsb,
    Numeric,
    ReasoningGym,
    Ragen,
}

impl From<Legend> for sokoban::Legend {
    fn from(legend: Legend) -> sokoban::Legend {
        match legend {
            Legend::Xsb => sokoban::Legend::Xsb,
            Legend::Numeric => sokoban::Legend::Numeric,
            Legend::ReasoningGym => sokoban::Legend::ReasoningGym,
            Legend::Ragen => sokoban::Legend::Ragen,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Actions {
    Lurd,
    Words,
    Gym,
    Urdl,
}

impl Symbols {
    pub fn into_settings(self) -> Settings {
        let actions = match self.actions {
            Actions::Lurd => sokoban::Actions::Lurd,
            Actions::Words => sokoban::Actions::Words,
            Actions::Gym => sokoban::Actions::Gym,
            Actions::Urdl => sokoban::Actions::Urdl,
        };
        let Symbols { level_column, moves_column, .. } = self;
        Settings { actions, legend: self.legend.map(Into::into), level_column, moves_column, ..Settings::default() }
    }
}

impl Flags {
    pub fn run(self, session: &Session) -> Result<Exit> {
        if self.strict_case && self.symbols.actions != Actions::Lurd {
            bail!("--strict-case needs --actions lurd, since other actions have no case");
        }
        let rules = Rules {
            is_case_strict: self.strict_case,
            skips_blocked: self.blocked == Blocked::Skip,
            stops_at_solve: self.stop_at_solve,
            measures: self.metrics,
        };
        let layout = match self.input_format {
            InputFormat::Auto => None,
            InputFormat::Sok => Some(Layout::Sok),
            InputFormat::Slc => Some(Layout::Slc),
            InputFormat::Csv => Some(Layout::Table(TableFormat::Csv)),
            InputFormat::Tsv => Some(Layout::Table(TableFormat::Tsv)),
            InputFormat::Json | InputFormat::Jsonl => Some(Layout::Table(TableFormat::Json)),
        };
        let settings = Settings { layout, keep: self.checking.keep.clone(), ..self.symbols.into_settings() };
        let setup = Arc::new(Setup { settings, rules, max_moves: self.max_moves, simd: session.simd });
        self.checking.run(session, self.paths, &SokobanJob { setup, moves: self.moves })
    }
}
