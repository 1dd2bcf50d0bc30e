//! The end of a checking run's pipeline: rows out, files closed, totals kept.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::recorder::{Findings, Part, Segment};
use super::{FileNotes, Plan};
use crate::run::pipeline::Sink;
use crate::sinks::console::Console;
use crate::sinks::output::{Output, WriteError};
use crate::sinks::progress::Meter;
use crate::sinks::{Counts, Failure, FileError, FileOutcome, Reports};
use crate::source::lines::Skipped;
use crate::source::{Fault, InputError};

/// How many different remarks on files the summary repeats.
const MOST_REMARKS: usize = 5;

#[derive(Default)]
pub struct Totals {
    pub counts: Counts,
    pub files: u64,
    pub file_errors: u64,
    pub skipped: Skipped,
    pub remarks: Vec<String>,
    pub is_stopped_early: bool,
}

pub struct Collector {
    plan: Arc<Plan>,
    /// What a file should hold, for the error when it has none.
    expected: &'static str,
    console: Console,
    meter: Arc<Meter>,
    output: Output,
    reports: Reports,
    totals: Totals,
    file: Option<FileOutcome>,
    write_error: Option<WriteError>,
}

impl Collector {
    pub fn new(
        plan: Plan,
        expected: &'static str,
        console: Console,
        meter: Arc<Meter>,
        output: Output,
        reports: Reports,
    ) -> Collector {
        let (plan, totals) = (Arc::new(plan), Totals::default());
        let collector =
            Collector { plan, expected, console, meter, output, reports, totals, file: None, write_error: None };
        collector.publish_wishes();
        collector
    }

    pub fn plan(&self) -> Arc<Plan> {
        self.plan.clone()
    }

    pub fn finish(self) -> Result<(Totals, Output, Reports), WriteError> {
        self.write_error.map_or(Ok((self.totals, self.output, self.reports)), Err)
    }

    fn publish_wishes(&self) {
        let wishes = self.reports.wishes();
        self.plan.failures_wanted.store(wishes.failures, Relaxed);
        self.plan.pictures_wanted.store(wishes.pictures, Relaxed);
    }

    fn write(&mut self, rows: &[u8]) -> ControlFlow<()> {
        self.write_error = self.console.write_rows(&mut self.output, rows).err();
        if self.write_error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn add(&mut self, name: &Arc<str>, findings: Findings) -> ControlFlow<()> {
        let new_file = || FileOutcome { name: name.clone(), counts: Counts::default(), error: None };
        let mut file = self.file.take().unwrap_or_else(new_file);
        if file.error.is_none() {
            file.counts.add(&findings.counts);
            self.meter.items.fetch_add(findings.counts.total(), Relaxed);
            self.totals.skipped.add(findings.skipped);
            if !findings.failures.is_empty() {
                findings.failures.into_iter().for_each(|failure| self.reports.failure(&self.console, failure));
                self.publish_wishes();
            }
            let error = findings.error.or_else(|| self.shortfall(&file, findings.notes.as_ref()?));
            file.error = error.map(|error| FileError::of(error, name));
            file.error.iter().for_each(|error| self.console.error(&error.to_string()));
        }
        self.totals.is_stopped_early = self.plan.fail_fast && file.counts.failed > 0;
        match findings.notes {
            Some(notes) => self.close(file, notes),
            None if self.totals.is_stopped_early => self.close(file, FileNotes::default()),
            None => self.file = Some(file),
        }
        if self.totals.is_stopped_early { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn shortfall(&self, file: &FileOutcome, notes: &FileNotes) -> Option<InputError> {
        match (file.counts.total(), notes.stated_records) {
            (found, Some(stated)) if found < stated => Some(Fault::FewerThanStated { stated, found }.into()),
            (0, _) => Some(Fault::NoRecords(self.expected).into()),
            _ => None,
        }
    }

    fn close(&mut self, file: FileOutcome, notes: FileNotes) {
        let totals = &mut self.totals;
        totals.counts.add(&file.counts);
        totals.files += 1;
        totals.file_errors += u64::from(file.error.is_some());
        totals.skipped.add(notes.skipped);
        let is_news = |remark: &String| totals.remarks.len() < MOST_REMARKS && !totals.remarks.contains(remark);
        let remark = notes.remark.filter(is_news);
        totals.remarks.extend(remark);
        self.reports.file(&self.console, file);
    }
}

impl Sink for Collector {
    type Part = Part;

    fn weight(part: &Part) -> usize {
        let failures: usize = part.segments.iter().map(|segment| segment.findings.failures.len()).sum();
        part.rows.capacity() + part.segments.len() * size_of::<Segment>() + failures * 64 * size_of::<Failure>()
    }

    fn take(&mut self, Part { rows, segments }: Part) -> ControlFlow<()> {
        // Rows of several files go out in one write, unless a message has to come between them.
        let (mut written, mut end) = (0, 0);
        for Segment { file, rows_end, findings } in segments {
            if self.file.as_ref().is_some_and(|file| file.error.is_some()) {
                self.write(&rows[written..end])?;
                written = rows_end;
            } else if findings.error.is_some() || findings.counts.total() == 0 || !findings.failures.is_empty() {
                self.write(&rows[written..rows_end])?;
                written = rows_end;
            }
            end = rows_end;
            if self.add(&file.name, findings).is_break() {
                self.write(&rows[written..end])?;
                return ControlFlow::Break(());
            }
        }
        self.write(&rows[written..end])
    }
}
