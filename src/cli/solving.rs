//! The flags of `batch sokoban --solve`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};

use super::keyword;
use crate::api::sokoban::{Objective, Solver};
use crate::puzzles::sokoban::solve::Search;
use crate::run::check::ReportChoice;
use crate::sinks::reports::SAVE;

#[derive(Args)]
#[command(next_help_heading = "Solving")]
#[command(group = ArgGroup::new("searching").multiple(true).args(["solve", "optimal"]))]
pub struct Solving {
    /// Search each level that has no script for a solution, or for a proof that it has none
    #[arg(long)]
    solve: bool,
    /// Solve with the fewest moves or pushes, and append that count for every level
    #[arg(long, value_parser = keyword::parser::<Objective>(), value_name = "COUNT")]
    optimal: Option<Objective>,
    /// Give up on a level after N steps, at the same point on every machine [default: 10000000, about ten seconds]
    #[arg(long, requires = "searching", value_name = "N")]
    max_steps: Option<u64>,
    /// Give up on a level after this time, instead of the default steps
    #[arg(long, requires = "searching", value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// The memory for each worker's search [default: 1024]
    #[arg(long, requires = "searching", value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..=1 << 16))]
    max_memory: Option<u64>,
    #[arg(long, value_name = "FILE", conflicts_with = "fail_fast", help = SAVE.help)]
    save: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration> {
    let time = Duration::try_from_secs_f64(text.parse()?)?;
    ensure!(!time.is_zero(), "it must be more than 0");
    Ok(time)
}

impl Solving {
    pub fn search(&self) -> Option<Search> {
        let Solving { optimal, max_steps, time_limit, max_memory, .. } = *self;
        (self.solve || optimal.is_some()).then(|| Solver { optimal, max_steps, time_limit, max_memory }.search())
    }

    pub fn report(self) -> Option<ReportChoice> {
        self.save.map(|path| ReportChoice { report: &SAVE, path: Some(path) })
    }
}
