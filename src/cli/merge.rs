//! `batch merge`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::run::queens::merge;
use crate::run::session::{Exit, Session};

/// Add up the shards of an N-Queens count
#[derive(Args)]
#[command(after_help = "\
The total is printed only if every shard is there once and finished. Otherwise the exit code is 2,
and the shards still to run are listed as --array=3,5.

Examples:
  batch merge q24/*.part")]
pub struct Flags {
    /// The shards' checkpoints
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Append the number of solutions up to rotation and reflection
    #[arg(long)]
    fundamental: bool,
}

impl Flags {
    pub fn run(self, session: &Session) -> Result<Exit> {
        merge::run(session, &self.files, self.fundamental)
    }
}
