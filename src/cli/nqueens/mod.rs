//! `batch nqueens`.

mod counting;
mod listing;

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};

use super::Exit;
use super::checking::{Checking, Subject};
use super::common::Common;
use crate::layouts::queens as check;
use crate::puzzles::queens::ledger::{Shard, part_of_run};
use crate::puzzles::queens::{self as nqueens, Problem, construct};
use crate::puzzles::square::Square;
use crate::sinks::console::Console;
use crate::source::table::TableFormat;

/// Count, list or check N-Queens solutions
#[derive(Args)]
#[command(
    override_usage = "batch nqueens [OPTIONS] <N | --range A..B>\n       batch nqueens [OPTIONS] --check [PATH]...",
    after_help = "\
Examples:
  batch nqueens 8 --boards
  batch nqueens --range 1..14 --count-only
  batch nqueens 24 --count-only --shard 17/500 --checkpoint q24/17.part
  batch nqueens 1000 --one | batch nqueens --check"
)]
pub struct Flags {
    /// The board's size, from 1 to 32; with --check, files, folders, or - for standard input
    #[arg(value_name = "N | PATH")]
    operands: Vec<OsString>,
    /// Every size from A to B, both included
    #[arg(long, value_name = "A..B", value_parser = parse_range, conflicts_with = "check")]
    range: Option<RangeInclusive<u32>>,
    /// Fix queens on these squares, such as r4c2,r5c4
    #[arg(long, value_name = "SQUARE,...", value_delimiter = ',', conflicts_with_all = ["fundamental", "one", "check"])]
    place: Vec<Square>,
    /// Count, or list the least of, the classes under rotation and reflection
    #[arg(long, conflicts_with_all = ["one", "check", "by_first_row", "shard"])]
    fundamental: bool,
    /// The counter; each can confirm the other
    #[arg(long, value_enum, default_value_t = Method::Auto, conflicts_with_all = ["one", "check"])]
    method: Method,

    /// Count the solutions instead of listing them
    #[arg(long, conflicts_with_all = ["boards", "limit", "one", "check"], help_heading = COUNTING)]
    count_only: bool,
    /// Count for each column of the first row's queen
    #[arg(long, requires = "count_only", conflicts_with_all = ["checkpoint", "boards", "limit", "one", "check"], help_heading = COUNTING)]
    by_first_row: bool,
    /// Append the seconds that each count took
    #[arg(long, requires = "count_only", conflicts_with_all = ["boards", "limit", "one", "check"], help_heading = COUNTING)]
    timings: bool,
    /// Record finished work in FILE, and resume from it
    #[arg(long, value_name = "FILE", requires = "count_only", conflicts_with_all = ["boards", "limit", "one", "check"], help_heading = COUNTING)]
    checkpoint: Option<PathBuf>,
    /// Count the Ith of N even shares; `batch merge` adds up their checkpoints
    #[arg(long, value_name = "I/N", requires = "checkpoint", conflicts_with_all = ["by_first_row", "boards", "limit", "one", "check"], help_heading = COUNTING)]
    shard: Option<Shard>,

    /// Append each solution drawn as a board
    #[arg(long, conflicts_with = "check", help_heading = LISTING)]
    boards: bool,
    /// Stop each size after K solutions
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..), conflicts_with_all = ["one", "check"], help_heading = LISTING)]
    limit: Option<u64>,
    /// Construct one solution, for sizes up to 2,000,000
    #[arg(long, conflicts_with = "check", help_heading = LISTING)]
    one: bool,

    /// Check the boards in the PATHs: solved, invalid, incomplete or malformed
    #[arg(long, help_heading = CHECKING)]
    check: bool,
    /// The files' layout
    #[arg(long, value_enum, value_name = "LAYOUT", help_heading = CHECKING)]
    input_format: Option<InputFormat>,
    #[command(flatten)]
    checking: Checking,
}

const COUNTING: &str = "Counting";
const LISTING: &str = "Listing";
const CHECKING: &str = "Checking";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Method {
    Auto,
    #[value(alias = "color")]
    Colour,
    Branches,
}

#[derive(Clone, Copy, ValueEnum)]
enum InputFormat {
    Auto,
    Csv,
    Tsv,
    Json,
    Jsonl,
}

fn parse_range(text: &str) -> Result<RangeInclusive<u32>> {
    let ends = ["..=", "..", "-"].iter().find_map(|between| text.split_once(between));
    let numbers = ends.and_then(|(first, last)| Some((first.trim().parse().ok()?, last.trim().parse().ok()?)));
    let (first, last): (u32, u32) = numbers.context("expected two sizes, such as 1..14")?;
    ensure!(first <= last, "the first size is larger than the last");
    Ok(first..=last)
}

impl Flags {
    pub fn run(mut self, common: &Common, console: &Console) -> Result<Exit> {
        if self.check {
            return self.check(common, console);
        }
        ensure!(
            self.checking == Checking::default() && self.input_format.is_none(),
            "the flags for rows, reports and layouts need --check"
        );
        let needs_branches = !self.count_only || self.by_first_row || !self.place.is_empty();
        if self.method == Method::Colour && needs_branches {
            bail!("--method colour gives totals only: not lists, --by-first-row or --place");
        }
        self.method = if needs_branches { Method::Branches } else { self.method };
        self.place.sort_unstable();
        self.place.dedup();
        let sizes = self.sizes()?;
        if self.one {
            listing::construct(&self, sizes, common, console)?;
        } else {
            let problems = sizes
                .clone()
                .map(|n| Problem::new(n, &self.place))
                .collect::<Result<Vec<_>, _>>()
                .context("--place")?;
            match (self.count_only, self.by_first_row) {
                (true, true) => counting::by_first_row(&self, &problems, common, console)?,
                (true, false) => counting::totals(&self, sizes, common, console)?,
                (false, _) => listing::list(&self, &problems, common, console)?,
            }
        }
        Ok(Exit::Passed)
    }

    fn sizes(&self) -> Result<RangeInclusive<u32>> {
        let (most, hint) = if self.one {
            (construct::MOST_ROWS, "")
        } else {
            (nqueens::MOST_ROWS, "; --one constructs a solution for larger boards")
        };
        let sizes = match (&self.operands[..], &self.range) {
            ([], Some(range)) => range.clone(),
            ([n], None) => {
                let n = n.to_string_lossy();
                let n: u32 =
                    n.parse().ok().with_context(|| format!("the size must be a number from 1 to {most}, not {n:?}"))?;
                n..=n
            }
            _ => bail!("give either one size, such as 8, or --range A..B"),
        };
        ensure!(*sizes.start() >= 1, "sizes run from 1 to {most}");
        ensure!(*sizes.end() <= most, "sizes run from 1 to {most}{hint}");
        Ok(sizes)
    }

    fn check(self, common: &Common, console: &Console) -> Result<Exit> {
        let format = match self.input_format {
            None | Some(InputFormat::Auto) => None,
            Some(InputFormat::Csv) => Some(TableFormat::Csv),
            Some(InputFormat::Tsv) => Some(TableFormat::Tsv),
            Some(InputFormat::Json | InputFormat::Jsonl) => Some(TableFormat::Json),
        };
        let settings = Arc::new(check::Settings { format, keep: self.checking.keep.clone() });
        let subject = Subject {
            command: "batch nqueens",
            noun: "board",
            expected: "N-Queens board",
            statuses: check::status::ALL,
            columns: check::COLUMNS.to_vec(),
            extensions: &[],
            is_slow_work: false,
            advice: |_| None,
        };
        let paths = self.operands.into_iter().map(PathBuf::from).collect();
        self.checking.run((common, console), paths, subject, move |text| check::open(text, settings.clone()))
    }
}

/// How much of a run is done when the problem at `index` is done by `part`.
fn part_done(problems: &[Problem], index: usize, part: f64) -> f64 {
    part_of_run((0..problems.len()).map(|other| if other == index { part } else { f64::from(other < index) }))
}
