//! The flags of `batch sokoban --solve`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{ArgGroup, Args};

use super::keyword;
use crate::api::sokoban::{Objective, Solver};
use crate::puzzles::sokoban::solve::Search;
use crate::run::check::ReportChoice;
use crate::sinks::describe::sokoban::Searching;
use crate::sinks::reports::{SAVE, SAVE_PASSED};
use crate::source::walk::FileName;

#[derive(Args)]
#[command(next_help_heading = "Solving")]
#[command(group = ArgGroup::new("searching").multiple(true).args(["solve", "optimal", "shorten", "update", "generate"]))]
pub struct Solving {
    /// Search each level that no script solves for a solution, or for a proof that it has none
    #[arg(long)]
    solve: bool,
    /// Solve with the fewest moves or pushes, and append that count for every level
    #[arg(long, value_parser = keyword::parser::<Objective>(), value_name = "COUNT")]
    optimal: Option<Objective>,
    /// Solve, and search on for a solution with fewer moves or pushes than the best that is known
    #[arg(long, value_parser = keyword::parser::<Objective>(), value_name = "COUNT")]
    shorten: Option<Objective>,
    /// Solve, and write the solutions into the packs themselves. Scripts that fail become comments
    #[arg(long, conflicts_with_all = ["moves", "max_moves", "fail_fast", "stop_at_solve", "extract", "pass_at"])]
    pub update: bool,
    /// Give up on a level after N steps, at the same point on every machine [default: 10000000, about ten seconds]; with --generate, after N fruitless tries in a row
    #[arg(long, requires = "searching", value_name = "N")]
    pub max_steps: Option<u64>,
    /// Give up on a level after this time, instead of the default steps
    #[arg(long, requires = "searching", value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// The memory for each worker's search [default: 1024]
    #[arg(long, requires = "searching", value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..=1 << 16))]
    max_memory: Option<u64>,
    #[arg(long, value_name = "FILE", conflicts_with = "fail_fast", help = SAVE.help, value_parser = PathBufValueParser::new().try_map(sok_path))]
    pub save: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration> {
    let time = Duration::try_from_secs_f64(text.parse()?)?;
    ensure!(!time.is_zero(), "it must be more than 0");
    Ok(time)
}

fn sok_path(path: PathBuf) -> Result<PathBuf> {
    let name = FileName::of(path.file_name().unwrap_or_default());
    let is_misleading = name.has_extension(&["slc", "csv", "json", "jsonl", "parquet"]);
    ensure!(!is_misleading, "it is a SOK file, so end its name in .sok; --output takes the rows");
    Ok(path)
}

impl Solving {
    pub fn search(&self) -> Option<Searching> {
        let Solving { optimal, max_steps, time_limit, max_memory, .. } = *self;
        let has_quick_pass = (self.update || self.save.is_some()) && self.shorten.is_none();
        let search = Search { has_quick_pass, ..Solver { optimal, max_steps, time_limit, max_memory }.search() };
        (self.solve || self.update || optimal.or(self.shorten).is_some())
            .then_some(Searching { search, shortens: self.shorten })
    }

    pub fn report(&self, only_passed: bool) -> Option<ReportChoice> {
        let report = if only_passed { &SAVE_PASSED } else { &SAVE };
        self.save.clone().map(|path| ReportChoice { report, path: Some(path) })
    }
}
