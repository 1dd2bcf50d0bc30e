//! `batch sokoban`.

pub mod inputs;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::Exit;
use super::checking::{Checking, Subject};
use super::common::Common;
use crate::puzzles::sokoban::replay::{DEFAULT_MAX_MOVES, Rules};
use crate::puzzles::sokoban::{self, Layout, Settings, script, status};
use crate::sinks::console::Console;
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
    #[command(flatten)]
    checking: Checking,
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
pub enum Legend {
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

impl Flags {
    pub fn run(self, common: &Common, console: &Console) -> Result<Exit> {
        if self.strict_case && self.actions != Actions::Lurd {
            bail!("--strict-case needs --actions lurd, since other actions have no case");
        }
        let settings = Arc::new(self.settings(common)?);
        let subject = Subject {
            command: "batch sokoban",
            noun: "replay",
            expected: "Sokoban level or script",
            statuses: status::ALL,
            columns: settings.columns(),
            extensions: inputs::EXTENSIONS,
            is_slow_work: false,
            advice: |_| None,
        };
        self.checking.run((common, console), self.paths, subject, inputs::Levels { settings, moves: self.moves })
    }

    fn settings(&self, common: &Common) -> Result<Settings> {
        let rules = Rules {
            actions: match self.actions {
                Actions::Lurd => script::Actions::Lurd,
                Actions::Words => script::Actions::Words,
                Actions::Gym => script::Actions::Gym,
                Actions::Urdl => script::Actions::Urdl,
            },
            max_moves: self.max_moves,
            strict_case: self.strict_case,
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
        Ok(Settings {
            simd: common.simd()?,
            rules,
            layout,
            legend: self.legend.map(Into::into),
            level_column: self.level_column.clone(),
            moves_column: self.moves_column.clone(),
            keep: self.checking.keep.clone(),
        })
    }
}
