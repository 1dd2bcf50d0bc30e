//! `batch merge`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Exit;
use super::common::{Common, refuse_same_file};
use crate::puzzles::queens::checkpoint::Saved;
use crate::puzzles::queens::merge::{Objection, merge};
use crate::sinks::console::Console;
use crate::sinks::summary::counted;

/// How many objections are printed besides the list of shards to run.
const MOST_SHOWN: usize = 20;

/// Add up the shards of an N-Queens count
#[derive(Args)]
#[command(after_help = "\
The total is printed only if every shard is there once and finished. Otherwise the exit code is 2, and the
shards still to run are listed as --array=3,5.

Examples:
  batch merge q24/*.part")]
pub struct Flags {
    /// The shards' checkpoints
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

impl Flags {
    pub fn run(self, common: &Common, console: &Console) -> Result<Exit> {
        common.prepare()?;
        common.syntax()?;
        let (mut shards, mut errors) = (Vec::new(), Vec::new());
        for path in &self.files {
            common.output.iter().try_for_each(|output| refuse_same_file(("--output", output), ("a shard", path)))?;
            let name = path.display().to_string();
            match Saved::read(path) {
                Ok(Some(saved)) => shards.push((name, saved)),
                Ok(None) => errors.push(format!("{name}: the file is empty")),
                Err(refusal) => errors.push(format!("{name}: {refusal}")),
            }
        }
        let (totals, objections) =
            merge(&shards).map_or_else(|objections| (Vec::new(), objections), |totals| (totals, Vec::new()));
        let (to_run, others): (Vec<_>, Vec<_>) =
            objections.iter().partition(|it| matches!(it, Objection::ToRun { .. }));
        errors.extend(others.iter().map(ToString::to_string));
        if errors.len() > MOST_SHOWN {
            let more = format!("and {} more", errors.len() - MOST_SHOWN);
            errors.splice(MOST_SHOWN.., [more]);
        }
        errors.extend(to_run.iter().map(ToString::to_string));
        if !errors.is_empty() {
            errors.iter().for_each(|error| console.error(error));
            return Ok(Exit::NotDone);
        }
        let ((mut output, format), mut text) = (common.open_table(&["n", "solutions"])?, Vec::new());
        totals.into_iter().for_each(|(n, total)| format.row(&mut text).number(n.into()).count(total).end());
        output.write(&text)?;
        output.finish()?;
        console.note(&format!("merged {}", counted(shards.len() as u64, "shard")));
        Ok(Exit::Passed)
    }
}
