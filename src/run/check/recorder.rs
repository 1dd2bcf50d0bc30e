//! Where a task puts its verdicts: counted, rendered as rows, and kept for the reports.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::units::{File, Step};
use super::{FileNotes, Plan, Shown};
use crate::run::pipeline::Outlet;
use crate::sinks::picture::Picture;
use crate::sinks::row::{Row, RowFormat, push_number};
use crate::sinks::{Counts, Failure, Status};
use crate::source::InputError;
use crate::source::lines::Skipped;

/// Rows are handed on once they hold this much, however many a task makes.
const SPILL_BYTES: usize = 1 << 20;

/// The results of some records, in order.
#[derive(Default)]
pub struct Part {
    pub rows: Vec<u8>,
    pub segments: Vec<Segment>,
}

/// A part's share of one file.
pub struct Segment {
    pub file: Arc<File>,
    /// Where its rows end.
    pub rows_end: usize,
    pub findings: Findings,
}

#[derive(Default)]
pub struct Findings {
    pub counts: Counts,
    pub failures: Vec<Failure>,
    pub skipped: Skipped,
    pub error: Option<InputError>,
    /// Present if the file ends here.
    pub notes: Option<FileNotes>,
}

/// The fields of a row after `line`, rendered once for many rows. Its fixed size makes copying it one instruction.
#[derive(Clone)]
pub struct RowTail {
    bytes: [u8; 64],
    len: usize,
}

impl RowTail {
    pub fn new(format: &RowFormat, write: impl FnOnce(Row) -> Row) -> RowTail {
        let mut rendered = Vec::new();
        write(format.row_from(2, &mut rendered)).end();
        RowTail::of(&rendered).expect("a passing row's last fields are short")
    }

    fn of(text: &[u8]) -> Option<RowTail> {
        let mut bytes = [0; 64];
        bytes.get_mut(..text.len())?.copy_from_slice(text);
        Some(RowTail { bytes, len: text.len() })
    }
}

pub struct Recorder<'a> {
    plan: &'a Plan,
    outlet: Outlet<'a, Part>,
    part: Part,
    file: Option<Arc<File>>,
    findings: Findings,
    /// The `file` of the next rows, and those rows up to their line number.
    source: Arc<str>,
    row_start: Vec<u8>,
    failures_kept: usize,
    is_stopped: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(plan: &'a Plan, outlet: Outlet<'a, Part>) -> Self {
        Recorder {
            plan,
            outlet,
            part: Part::default(),
            file: None,
            findings: Findings::default(),
            source: Arc::default(),
            row_start: Vec::new(),
            failures_kept: 0,
            is_stopped: false,
        }
    }

    pub fn format(&self) -> &'a RowFormat {
        &self.plan.format
    }

    pub fn passes(&self, status: Status) -> bool {
        self.plan.passes(status)
    }

    pub fn shows_passes(&self) -> bool {
        self.plan.shown == Shown::All
    }

    /// Whether further records would be ignored.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    pub fn skipped(&mut self) -> &mut Skipped {
        &mut self.findings.skipped
    }

    /// Sets the `file` of the next rows, which starts as the input's name.
    #[inline]
    pub fn locate(&mut self, source: &Arc<str>) {
        if !Arc::ptr_eq(source, &self.source) {
            self.source = source.clone();
            self.row_start.clear();
            self.plan.format.row(&mut self.row_start).label(source.as_bytes()).raw(b"");
        }
    }

    /// Whether a row or a report would show the detail of such a record.
    #[inline]
    pub fn needs_detail(&self, status: Status) -> bool {
        self.is_shown(status) || (!self.passes(status) && self.failures_kept < self.plan.failures_wanted.load(Relaxed))
    }

    #[inline]
    fn is_shown(&self, status: Status) -> bool {
        self.plan.shown == Shown::All || (self.plan.shown == Shown::Failed && !self.passes(status))
    }

    /// Keeps a record for the reports if it failed and they have room. Call it before [`Recorder::record`].
    #[inline]
    pub fn report(
        &mut self,
        (line, status, detail): (u64, Status, &str),
        subject: impl FnOnce() -> String,
        draw: impl FnOnce() -> Option<Picture>,
    ) {
        if !self.passes(status) && !self.is_stopped && self.failures_kept < self.plan.failures_wanted.load(Relaxed) {
            let picture = if self.failures_kept < self.plan.pictures_wanted.load(Relaxed) { draw() } else { None };
            let (file, detail) = (self.source.clone(), detail.to_owned());
            self.findings.failures.push(Failure { file, line, status, subject: subject(), detail, picture });
            self.failures_kept += 1;
        }
    }

    /// Counts a record. If its row is shown, gives that row with `file` and `line` filled in.
    #[inline(always)]
    pub fn record(&mut self, line: u64, status: Status) -> Option<Row<'_>> {
        if self.is_stopped {
            return None;
        }
        let passes = self.passes(status);
        self.findings.counts.count(status, 1, passes);
        if self.plan.fail_fast && !passes {
            self.is_stopped = true;
        } else {
            self.spill();
        }
        if !self.is_shown(status) {
            return None;
        }
        self.part.rows.extend_from_slice(&self.row_start);
        push_number(&mut self.part.rows, line);
        Some(self.plan.format.row_from(2, &mut self.part.rows))
    }

    /// Counts records that pass. Their rows, if shown, come through [`Recorder::passing_rows`].
    #[inline]
    pub fn count_passes(&mut self, status: Status, records: u64) {
        if !self.is_stopped {
            self.findings.counts.count(status, records, true);
        }
    }

    /// Writes the rows of passing records on consecutive lines: the one with key `k` ends in `tails[k]`.
    pub fn passing_rows(&mut self, mut line: u64, mut keys: &[u8], tails: &[RowTail]) {
        self.spill();
        while !keys.is_empty() && !self.is_stopped {
            // Up to the next multiple of 100, rows share all but the last two digits of their line.
            let (run, rest) = keys.split_at(keys.len().min(100 - (line % 100) as usize));
            let start_len = self.row_start.len();
            push_number(&mut self.row_start, line / 100);
            let head = RowTail::of(&self.row_start).filter(|_| line >= 100);
            self.row_start.truncate(start_len);
            let rows = &mut self.part.rows;
            if let Some(head) = head {
                let (mut scratch, mut len) = ([0; 2048], 0);
                for (number, &key) in ((line % 100) as u8..).zip(run) {
                    if len > scratch.len() - 130 {
                        rows.extend_from_slice(&scratch[..len]);
                        len = 0;
                    }
                    let (row, tail, head_len) =
                        (&mut scratch[len..][..130], &tails[usize::from(key)], head.len.min(64));
                    row[..64].copy_from_slice(&head.bytes);
                    row[head_len..][..2].copy_from_slice(&[b'0' + number / 10, b'0' + number % 10]);
                    row[head_len + 2..][..64].copy_from_slice(&tail.bytes);
                    len += head_len + 2 + tail.len;
                }
                rows.extend_from_slice(&scratch[..len]);
            } else {
                for (line, tail) in (line..).zip(run.iter().map(|&key| &tails[usize::from(key)])) {
                    rows.extend_from_slice(&self.row_start);
                    push_number(rows, line);
                    rows.extend_from_slice(&tail.bytes[..tail.len]);
                }
            }
            (line, keys) = (line + run.len() as u64, rest);
        }
    }

    /// Takes one step of a file, and says whether more should follow.
    pub(super) fn perform(&mut self, file: &Arc<File>, step: Step) -> bool {
        if self.is_stopped {
            return false;
        }
        if self.file.as_ref().is_none_or(|current| !Arc::ptr_eq(current, file)) {
            self.close_segment();
            self.file = Some(file.clone());
        }
        let (outcome, notes) = match step {
            Step::Task(task) => {
                self.locate(&file.name);
                (task(self), None)
            }
            Step::End(Ok(notes)) => (Ok(()), Some(notes)),
            Step::End(Err(error)) => (Err(error), Some(FileNotes::default())),
        };
        if let (Err(error), false) = (outcome, self.is_stopped) {
            file.is_given_up.store(true, Relaxed);
            self.findings.error.get_or_insert(error);
        }
        self.findings.notes = notes;
        self.findings.notes.is_none()
    }

    pub(super) fn into_part(mut self) -> Part {
        self.close_segment();
        self.part
    }

    fn close_segment(&mut self) {
        if let Some(file) = self.file.clone() {
            let findings = std::mem::take(&mut self.findings);
            self.part.segments.push(Segment { file, rows_end: self.part.rows.len(), findings });
        }
    }

    #[inline]
    fn spill(&mut self) {
        if self.part.rows.len() >= SPILL_BYTES && !self.is_stopped {
            self.close_segment();
            self.is_stopped = (self.outlet)(std::mem::take(&mut self.part)).is_break();
        }
    }
}
