//! The flags for duplicates and leaks.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};

use super::keyword;
use crate::puzzles::sameness::Sameness;
use crate::run::check::Comparison;

#[derive(Args)]
#[command(next_help_heading = "Duplicates and leaks")]
#[command(group = ArgGroup::new("compared").multiple(true).args(["duplicates", "against"]))]
pub struct Comparing {
    /// Fail each record that is the same as an earlier one
    #[arg(long)]
    duplicates: bool,
    /// Fail each record that is the same as one in this file or folder; may be given again
    #[arg(long, value_name = "PATH")]
    pub against: Vec<PathBuf>,
    /// What counts as the same; solution is for Sudoku [default: symmetric, and for N-Queens exact]
    #[arg(long, requires = "compared", value_name = "HOW", value_parser = keyword::parser::<Sameness>())]
    pub same: Option<Sameness>,
}

impl Comparing {
    pub fn is_used(&self) -> bool {
        self.duplicates || !self.against.is_empty()
    }

    /// For the commands other than Sudoku.
    pub fn sameness_or(&self, usual: Sameness) -> Result<Sameness> {
        ensure!(self.same != Some(Sameness::Solution), "--same solution is only for Sudoku; choose exact or symmetric");
        Ok(self.same.unwrap_or(usual))
    }

    pub fn into_comparison(self, sameness: Sameness, paths: &[PathBuf]) -> Result<Option<Comparison>> {
        let has_stdin = |paths: &[PathBuf]| paths.contains(&"-".into());
        ensure!(
            !(has_stdin(paths) && has_stdin(&self.against)),
            "the records and --against cannot both come from standard input"
        );
        Ok(self.is_used().then_some(Comparison {
            sameness,
            finds_duplicates: self.duplicates,
            references: self.against,
        }))
    }
}
