//! The flags that the checking commands share.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::comparing::Comparing;
use super::grading::Grading;
use super::reports::ReportFlags;
use crate::layouts::settings::Shared;
use crate::puzzles::sameness::Sameness;
use crate::run::check::{self, Description, Job, Options};
use crate::run::session::{Exit, Session};
use crate::sinks::fields::Column;
use crate::sinks::rows::records::Shown;
use crate::source::table::TableFormat;

#[derive(Args)]
#[command(next_help_heading = "Rows and reports")]
pub struct Checking {
    /// Write only the rows that failed
    #[arg(long, conflicts_with = "summary_only")]
    only_failed: bool,
    /// Write only the rows that passed
    #[arg(long, conflicts_with_all = ["summary_only", "only_failed", "group_by"])]
    pub only_passed: bool,
    /// Write no rows and no header
    #[arg(long)]
    summary_only: bool,
    /// Let these statuses pass too
    #[arg(long, value_name = "STATUS,...", value_delimiter = ',')]
    allow: Vec<String>,
    /// Stop after the first failed row
    #[arg(long)]
    fail_fast: bool,
    /// Append these columns, keys or paths of a table to each row
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    keep: Vec<String>,
    /// Fail each line of prose, in place of skipping it
    #[arg(long)]
    strict: bool,
    /// Exit 2 unless exactly N records are judged
    #[arg(long, value_name = "N")]
    expect: Option<u64>,
    /// In folders, pass over what matches GLOB
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<glob::Pattern>,
    #[command(flatten)]
    pub reports: ReportFlags,
    #[command(flatten)]
    pub grading: Grading,
    #[command(flatten)]
    pub comparing: Comparing,
}

impl Checking {
    pub fn is_used(&self) -> bool {
        let Checking {
            only_failed,
            only_passed,
            summary_only,
            allow,
            fail_fast,
            keep,
            strict,
            expect,
            exclude,
            reports,
            grading,
            comparing,
        } = self;
        *only_failed
            || *only_passed
            || *summary_only
            || comparing.is_used()
            || *fail_fast
            || *strict
            || expect.is_some()
            || grading.is_used()
            || allow.len() + keep.len() + exclude.len() + reports.0.len() > 0
    }

    /// The settings for reading, with a command's own flags for its tables, and the columns of its rows.
    pub fn shared(
        &self,
        table_format: Option<TableFormat>,
        [record_column, answer_column]: [Option<String>; 2],
        own: &[Column],
    ) -> Shared {
        let grouped_by = self.grading.input_columns(own);
        Shared {
            is_strict: self.strict,
            table_format,
            records: self.grading.records.clone().map(Arc::new),
            extract: self.grading.extract,
            needs_answers: self.grading.is_for_attempts(),
            record_column,
            answer_column,
            is_grouped: !grouped_by.is_empty(),
            is_reference: false,
            keep: [grouped_by, self.keep.clone()].concat(),
        }
    }

    pub fn run(
        self,
        session: &Session,
        mut paths: Vec<PathBuf>,
        shared: &Shared,
        job: &impl Job,
        sameness: Sameness,
    ) -> Result<Exit> {
        let Description { subject, columns, .. } = job.description();
        let grouping = self.grading.grouping(&columns)?.map(Arc::new);
        let is_for_parquet = shared.table_format == Some(TableFormat::Parquet);
        let status = |name: &String| {
            let known = || subject.statuses.iter().map(|status| status.name()).collect::<Vec<_>>().join(", ");
            let status = subject.statuses.iter().copied().find(|status| status.name() == name.trim());
            status.with_context(|| format!("--allow: there is no status {name:?}; choose from {}", known()))
        };
        let allowed = self.allow.iter().map(status).collect::<Result<_>>()?;
        ensure!(!self.keep.contains(&String::new()), "--keep needs a column's name or number");
        if paths.is_empty() {
            ensure!(
                !io::stdin().is_terminal(),
                "give a file or a folder, or - to type the input; see {} --help",
                subject.command
            );
            paths.push("-".into());
        }
        let shown = match (self.summary_only, self.only_failed) {
            (true, _) => Shown::None,
            (false, true) => Shown::Failed,
            _ if self.only_passed => Shown::Passed,
            _ => Shown::All,
        };
        let comparison = self.comparing.into_comparison(sameness, &paths)?;
        let Checking { exclude: excluded, fail_fast, expect: expected, keep, reports, .. } = self;
        check::run(
            session,
            &Options {
                paths,
                excluded,
                shown,
                allowed,
                fail_fast,
                expected,
                keep,
                grouping,
                comparison,
                is_for_parquet,
                reports: reports.0,
            },
            job,
        )
    }
}
