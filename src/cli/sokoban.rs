//! `batch sokoban`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::checking::Checking;
use super::grading::are_distinct;
use super::input_format::InputFormat;
use super::solving::Solving;
use crate::layouts::settings::Shared;
use crate::layouts::sokoban::{self, DEFAULT_MAX_MOVES, Legend, Settings, TextLayout};
use crate::puzzles::sameness::Sameness;
use crate::puzzles::sokoban::replay::Rules;
use crate::run::session::{Exit, Session};
use crate::run::sokoban::SokobanJob;
use crate::run::sokoban::replayer::Setup;
use crate::sinks::describe::sokoban as describe;

/// Replay Sokoban scripts to prove that they solve their levels, or solve the levels
#[derive(Args)]
#[command(after_help = "\
Scripts come from the level's own file, from NAME.sol or NAME.lurd beside it, or from --moves.

Statuses:
  pass: solved, solvable, saved
  fail: unsolved, illegal, mismatch, missing, unsolvable, gave_up, orphan,
        bad_level, malformed, unsupported, duplicate, leaked

Examples:
  batch sokoban data/levels
  batch sokoban data/mistakes/levels --only-failed --explain
  batch sokoban data/packs/rooms.xsb --solve --save solved.sok
  batch sokoban data/levels --optimal moves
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
    #[arg(long, default_value = "auto", value_parser = InputFormat::parser(LAYOUTS), value_name = "LAYOUT")]
    input_format: InputFormat<TextLayout>,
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
    #[command(flatten)]
    solving: Solving,
}

/// How levels and scripts are written.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Symbols {
    /// The board's symbols: xsb, numeric, reasoning-gym, ragen, or seven characters for wall, floor, goal, box, box on
    /// goal, player and player on goal [default: xsb, or numeric where detected]
    #[arg(long, value_parser = parse_legend, help_heading = AGENTS)]
    legend: Option<Legend>,
    /// How moves are written
    #[arg(long, value_enum, default_value_t = Actions::Lurd, help_heading = AGENTS)]
    actions: Actions,
    /// The table's column of levels, by name, number or path [default: level]
    #[arg(long, value_name = "COLUMN", help_heading = AGENTS, overrides_with = "level_column")]
    level_column: Option<String>,
    /// The table's column of scripts, by name, number or path [default: moves]
    #[arg(long, value_name = "COLUMN", help_heading = AGENTS, overrides_with = "moves_column")]
    moves_column: Option<String>,
}

const LAYOUTS: &[(&str, TextLayout)] = &[("sok", TextLayout::Sok), ("slc", TextLayout::Slc)];
const AGENTS: &str = "Scoring agents";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Blocked {
    Fail,
    Skip,
}

fn parse_legend(text: &str) -> Result<Legend> {
    let symbols: Vec<char> = text.chars().collect();
    let are_usable = are_distinct(&symbols) && !text.contains(char::is_control);
    Ok(match (text, symbols.try_into()) {
        ("xsb" | "# .$*@+" | "#-.$*@+" | "#_.$*@+", _) => Legend::Xsb,
        ("numeric", _) => Legend::Numeric,
        ("reasoning-gym", _) => Legend::ReasoningGym,
        ("ragen", _) => Legend::Ragen,
        (_, Ok(symbols)) if are_usable => Legend::Own(Box::leak(Box::new(symbols))),
        _ => bail!("expected xsb, numeric, reasoning-gym, ragen, or seven different symbols"),
    })
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Actions {
    Lurd,
    Words,
    Gym,
    Urdl,
    ReasoningGym,
}

impl Symbols {
    pub fn into_settings(self) -> Settings {
        let actions = match self.actions {
            Actions::Lurd => sokoban::Actions::Lurd,
            Actions::Words => sokoban::Actions::Words,
            Actions::Gym => sokoban::Actions::Gym,
            Actions::Urdl => sokoban::Actions::Urdl,
            Actions::ReasoningGym => sokoban::Actions::ReasoningGym,
        };
        let shared = Shared { record_column: self.level_column, answer_column: self.moves_column, ..Shared::default() };
        Settings { shared, layout: None, legend: self.legend, actions, takes_bare_levels: false }
    }
}

impl Flags {
    pub fn run(mut self, session: &Session) -> Result<Exit> {
        if self.strict_case && self.symbols.actions != Actions::Lurd {
            bail!("--strict-case needs --actions lurd, since other actions have no case");
        }
        let rules = Rules {
            is_case_strict: self.strict_case,
            skips_blocked: self.blocked == Blocked::Skip,
            stops_at_solve: self.stop_at_solve,
            measures: self.metrics,
        };
        let expects_attempts = rules.skips_blocked
            || rules.stops_at_solve
            || self.symbols.actions != Actions::Lurd
            || self.checking.grading.is_for_attempts();
        let search = self.solving.search();
        self.checking.reports.0.extend(self.solving.report());
        let settings = self.symbols.into_settings();
        let columns = [settings.shared.record_column.clone(), settings.shared.answer_column.clone()];
        let shared =
            self.checking.shared(self.input_format.table(), columns, &describe::columns(self.metrics, search.as_ref()));
        let settings = Settings {
            shared: shared.clone(),
            layout: self.input_format.layout(),
            takes_bare_levels: !expects_attempts && (self.checking.comparing.is_used() || search.is_some()),
            ..settings
        };
        let setup = Arc::new(Setup { settings, rules, max_moves: self.max_moves, simd: session.simd, search });
        let sameness = self.checking.comparing.sameness_or(Sameness::Symmetric)?;
        self.checking.run(session, self.paths, &shared, &SokobanJob { setup, moves: self.moves }, sameness)
    }
}
