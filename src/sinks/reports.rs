//! The reports that were asked for, fed with failures and files in input order. Each keeps only the first ones.

use std::ops::Range;
use std::sync::Arc;

use super::console::Console;
use super::output::{Output, WriteError};
use super::summary::{Summary, counted};
use super::{Counts, Failure, FileError, explain, github, html, junit};

const EXPLAINED: usize = 10;
/// How many failures get a picture.
pub const DRAWN: usize = 50;
const JUNIT_FAILURES: usize = 1000;
/// How many files are listed that passed, and how many that did not.
const LISTED_FILES: [usize; 2] = [1000, 1000];

/// How many failures the reports need, and how many of those drawn.
#[derive(Clone, Copy, Default)]
pub struct Wishes {
    pub failures: usize,
    pub pictures: usize,
}

pub struct FileOutcome {
    pub name: Arc<str>,
    pub counts: Counts,
    pub error: Option<FileError>,
}

impl FileOutcome {
    pub fn passed(&self) -> bool {
        self.counts.failed == 0 && self.error.is_none()
    }
}

/// The files that are not listed one by one.
#[derive(Default)]
pub struct Others {
    pub files: u64,
    pub errors: u64,
    pub counts: Counts,
}

/// What is kept for the reports that are written at the end.
#[derive(Default)]
pub struct Record {
    pub command: &'static str,
    pub failures: Vec<Failure>,
    /// Each with its share of `failures`.
    pub files: Vec<(FileOutcome, Range<usize>)>,
    pub others: Others,
}

pub struct Reports {
    explain: bool,
    github: bool,
    junit: Option<Output>,
    html: Option<Output>,
    record: Record,
    annotations: u64,
    listed: [usize; 2],
    failures_of_earlier_files: usize,
}

impl Reports {
    pub fn new(
        command: &'static str,
        explain: bool,
        github: bool,
        junit: Option<Output>,
        html: Option<Output>,
    ) -> Reports {
        let record = Record { command, ..Record::default() };
        Reports { explain, github, junit, html, record, annotations: 0, listed: [0; 2], failures_of_earlier_files: 0 }
    }

    /// What is still needed.
    pub fn wishes(&self) -> Wishes {
        let pictures =
            if self.junit.is_some() || self.html.is_some() { DRAWN } else { EXPLAINED * usize::from(self.explain) };
        let failures = if self.junit.is_some() {
            JUNIT_FAILURES
        } else {
            pictures.max(github::MOST as usize * usize::from(self.github))
        };
        let kept = self.record.failures.len();
        Wishes { failures: failures.saturating_sub(kept), pictures: pictures.saturating_sub(kept) }
    }

    pub fn failure(&mut self, console: &Console, mut failure: Failure) {
        let wishes = self.wishes();
        if wishes.failures == 0 {
            return;
        }
        failure.picture.take_if(|_| wishes.pictures == 0);
        if self.explain && self.record.failures.len() < EXPLAINED {
            console.print(&explain::describe(console, &failure));
        }
        self.annotate(console, || github::failure(&failure));
        self.record.failures.push(failure);
    }

    pub fn file(&mut self, console: &Console, file: FileOutcome) {
        if let Some(error) = &file.error {
            self.annotate(console, || github::file_error(error));
        }
        let failures = self.failures_of_earlier_files..self.record.failures.len();
        self.failures_of_earlier_files = failures.end;
        let kind = usize::from(!file.passed());
        if self.listed[kind] < LISTED_FILES[kind] {
            self.listed[kind] += 1;
            self.record.files.push((file, failures));
        } else {
            self.record.others.files += 1;
            self.record.others.errors += u64::from(file.error.is_some());
            self.record.others.counts.add(&file.counts);
        }
    }

    fn annotate(&mut self, console: &Console, annotation: impl FnOnce() -> String) {
        if self.github && self.annotations < github::MOST {
            self.annotations += 1;
            console.print(&annotation());
        }
    }

    pub fn finish(self, console: &Console, summary: &Summary) -> Result<(), WriteError> {
        let not_drawn = summary.counts.failed.saturating_sub(EXPLAINED as u64);
        if self.explain && not_drawn > 0 {
            console.print(&format!("{} not drawn\n", counted(not_drawn, "more failure")));
        }
        let not_annotated = summary.counts.failed + summary.file_errors - self.annotations;
        if self.github && not_annotated > 0 {
            console.print(&github::more(not_annotated));
        }
        let write = |output: Option<Output>, render: fn(&Record, &Summary) -> String| {
            let Some(mut output) = output else { return Ok(()) };
            output.write(render(&self.record, summary).as_bytes()).and_then(|()| output.finish())
        };
        write(self.junit, junit::render).and(write(self.html, html::render))
    }
}
