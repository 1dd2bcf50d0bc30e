//! `batch sokoban`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Error, Result, ensure};
use clap::Args;

use super::checking::Checking;
use super::input_format::InputFormat;
use super::keyword;
use super::levels::Levels;
use super::solving::Solving;
use crate::api::sokoban::Actions;
use crate::layouts::settings::Shared;
use crate::layouts::sokoban::{Settings, TextLayout};
use crate::puzzles::sameness::Sameness;
use crate::puzzles::sokoban::replay::Rules;
use crate::run::session::{Exit, Session};
use crate::run::sokoban::SokobanJob;
use crate::run::sokoban::files::is_script;
use crate::run::sokoban::replayer::Setup;
use crate::run::sokoban::replayer::{Blocked, check_case};
use crate::run::sokoban::update::Updates;
use crate::sinks::describe::sokoban as describe;
use crate::text::sokoban::{DEFAULT_MAX_MOVES, Legend};

/// Replay Sokoban scripts to prove that they solve their levels, or solve, shorten and make levels
#[derive(Args)]
#[command(after_help = "\
Scripts come from the level's own file, from NAME.sol or NAME.lurd beside it, or from --moves.

Statuses:
  pass: solved, solvable, saved, replaced
  fail: unsolved, illegal, mismatch, missing, unsolvable, gave_up, orphan,
        open, bad_level, malformed, unsupported, duplicate, leaked

Examples:
  batch sokoban data/levels
  batch sokoban data/mistakes/levels --only-failed --explain
  batch sokoban data/packs/rooms.xsb --solve --save solved.sok
  batch sokoban data/levels --optimal moves
  batch sokoban data/levels --shorten moves
  batch sokoban --generate 100 --seed 1 --length 30..50 --save made.sok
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
    #[arg(long, value_parser = keyword::parser::<Blocked>(), default_value = "fail", help_heading = AGENTS)]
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
    #[command(flatten)]
    levels: Levels,
}

/// How levels and scripts are written.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Symbols {
    /// The board's symbols: xsb, numeric, reasoning-gym, ragen, or seven characters for wall, floor, goal, box, box on
    /// goal, player and player on goal [default: xsb, or numeric where detected]
    #[arg(long, help_heading = AGENTS)]
    legend: Option<Legend>,
    /// How moves are written
    #[arg(long, value_parser = keyword::parser::<Actions>(), default_value = "lurd", help_heading = AGENTS)]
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

impl Symbols {
    pub fn into_settings(self) -> Settings {
        let shared = Shared { record_column: self.level_column, answer_column: self.moves_column, ..Shared::default() };
        Settings {
            shared,
            layout: None,
            legend: self.legend,
            actions: self.actions,
            takes_bare_levels: false,
            keeps_text: false,
        }
    }
}

impl Flags {
    pub fn run(mut self, session: &Session) -> Result<Exit> {
        if self.levels.is_used() {
            let against = std::mem::take(&mut self.checking.comparing.against);
            ensure!(!self.checking.is_used(), "--generate checks no input, so it takes no flags for rows or reports");
            return self.levels.run(session, against, self.solving.report(false), self.solving.max_steps);
        }
        let rules = Rules::new()
            .strict_case(self.strict_case)
            .skip_blocked(self.blocked == Blocked::Skip)
            .stop_at_solve(self.stop_at_solve)
            .metrics(self.metrics);
        check_case(rules, self.symbols.actions).map_err(Error::msg)?;
        let expects_attempts = rules.skips_blocked
            || rules.stops_at_solve
            || self.symbols.actions != Actions::Lurd
            || self.checking.grading.is_for_attempts();
        ensure!(
            !(self.solving.update && expects_attempts),
            "--update keeps a pack's solutions, and cannot go with --actions or --blocked skip; nothing was changed"
        );
        let reports = self.checking.reports.0.iter().filter_map(|report| report.path.as_ref());
        if let Some(path) =
            reports.chain(&session.output).chain(&self.solving.save).find(|it| is_script(it.as_os_str()))
        {
            ensure!(!self.solving.update, "--update keeps solutions in files such as {}; name another", path.display());
        }
        let search = self.solving.search();
        self.checking.reports.0.extend(self.solving.report(self.checking.only_passed));
        let settings = self.symbols.into_settings();
        let columns = [settings.shared.record_column.clone(), settings.shared.answer_column.clone()];
        let shared =
            self.checking.shared(self.input_format.table(), columns, &describe::columns(self.metrics, search.as_ref()));
        let settings = Settings {
            shared: shared.clone(),
            layout: self.input_format.layout(),
            takes_bare_levels: !expects_attempts && (self.checking.comparing.is_used() || search.is_some()),
            keeps_text: self.solving.save.is_some(),
            ..settings
        };
        let setup = Arc::new(Setup {
            rules,
            max_moves: self.max_moves,
            search,
            updates: self.solving.update,
            ..Setup::usual(session.simd, settings)
        });
        let updates = setup.updates.then(|| Arc::new(Updates::new(&setup)));
        let sameness = self.checking.comparing.sameness_or(Sameness::Symmetric)?;
        self.checking.run(session, self.paths, &shared, &SokobanJob { setup, moves: self.moves, updates }, sameness)
    }
}
