//! The end of a checking run's pipeline: parts committed in order, files closed, totals kept.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::recorder::Segment;
use crate::layouts::tasks::Notes;
use crate::run::pipeline::InOrder;
use crate::sinks::console::Console;
use crate::sinks::output::WriteError;
use crate::sinks::progress::Meter;
use crate::sinks::sink::AnySink;
use crate::sinks::totals::{Counts, FileError, FileTotals};
use crate::source::{InputError, Skipped};
use crate::text::Fault;

/// How many different remarks on files the summary repeats.
const MOST_REMARKS: usize = 5;

/// What the files that have ended add up to.
#[derive(Default)]
pub struct Tally {
    pub counts: Counts,
    pub files: u64,
    pub file_errors: u64,
    /// A file that a folder gave held no record.
    pub has_stray_files: bool,
    pub skipped: Skipped,
    pub remarks: Vec<String>,
    pub is_stopped_early: bool,
}

pub struct Collector {
    pub sinks: Vec<Box<dyn AnySink>>,
    pub console: Console,
    pub meter: Arc<Meter>,
    /// What a file should hold, for the error when it has none.
    pub expected: &'static str,
    pub fail_fast: bool,
    pub tally: Tally,
    pub open_file: Option<(FileTotals, Notes)>,
    pub write_error: Option<WriteError>,
}

impl Collector {
    /// Whether the open file has had an error.
    pub fn drops_records(&self) -> bool {
        self.open_file.as_ref().is_some_and(|(file, _)| file.error.is_some())
    }

    fn flush(&mut self) -> Result<(), WriteError> {
        self.sinks.iter_mut().try_for_each(|sink| sink.flush())
    }

    fn add(
        &mut self,
        Segment { file: source, parts, counts, notes: new_notes, error, ends_file, .. }: Segment,
    ) -> Result<(), WriteError> {
        let new_file = || FileTotals { name: source.name.clone(), counts: Counts::default(), error: None };
        let (mut file, mut notes) = self.open_file.take().unwrap_or_else(|| (new_file(), Notes::default()));
        // What was judged beyond an error is dropped, so that the rows do not depend on how the file was cut.
        if file.error.is_none() {
            for (sink, part) in self.sinks.iter_mut().zip(parts) {
                sink.commit(part)?;
                // A failure's row comes before what the reports say of it.
                if counts.failed > 0 {
                    sink.flush()?;
                }
            }
            file.counts.add(&counts);
            self.meter.items.fetch_add(counts.total(), Relaxed);
            new_notes.into_iter().for_each(|later| notes.add(later));
            // A task that fails has no notes, so those of the others would show how the file was cut.
            if error.is_some() {
                notes = Notes::default();
            }
            if let Some(error) = error.or_else(|| self.shortfall(&file, &notes).filter(|_| ends_file)) {
                self.tally.has_stray_files |= source.is_from_a_folder && error.means_no_puzzles();
                let error = FileError::of(error, &source.name);
                self.flush()?;
                self.console.error(&error.to_string());
                file.error = Some(error);
            }
        }
        self.tally.is_stopped_early = self.fail_fast && file.counts.failed > 0;
        if ends_file || self.tally.is_stopped_early {
            self.close(&file, notes);
        } else {
            self.open_file = Some((file, notes));
        }
        Ok(())
    }

    fn shortfall(&self, file: &FileTotals, notes: &Notes) -> Option<InputError> {
        match (file.counts.total(), notes.stated_records) {
            (found, Some(stated)) if found < stated => Some(Fault::FewerThanStated { stated, found }.into()),
            (0, _) => Some(Fault::NoRecords(self.expected).into()),
            _ => None,
        }
    }

    fn close(&mut self, file: &FileTotals, notes: Notes) {
        let tally = &mut self.tally;
        tally.counts.add(&file.counts);
        tally.files += 1;
        tally.file_errors += u64::from(file.error.is_some());
        tally.skipped.add(notes.skipped);
        let is_news = |remark: &String| tally.remarks.len() < MOST_REMARKS && !tally.remarks.contains(remark);
        let remark = notes.remark.filter(is_news);
        tally.remarks.extend(remark);
        self.sinks.iter_mut().for_each(|sink| sink.end_file(file));
    }
}

impl InOrder for Collector {
    type Part = Vec<Segment>;

    fn weight(segments: &Vec<Segment>) -> usize {
        segments.iter().map(Segment::weight).sum()
    }

    fn take(&mut self, segments: Vec<Segment>) -> ControlFlow<()> {
        if self.write_error.is_some() {
            return ControlFlow::Break(());
        }
        let added =
            segments.into_iter().try_for_each(|it| if self.tally.is_stopped_early { Ok(()) } else { self.add(it) });
        self.write_error = added.and_then(|()| self.flush()).err();
        if self.write_error.is_some() || self.tally.is_stopped_early {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
