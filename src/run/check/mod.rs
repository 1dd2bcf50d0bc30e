//! What the checking commands share: from inputs, through the pipeline, to rows and reports.
//!
//! A puzzle turns each input into a [`Cutter`]. That runs on one worker at a time, and cuts off [`Task`]s, which run
//! side by side and give their verdicts to a [`Recorder`].

mod collector;
mod recorder;
mod units;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

pub use collector::{Collector, Totals};
use rayon::ThreadPool;
pub use recorder::{Recorder, RowTail};

use crate::run::pipeline;
use crate::sinks::Status;
use crate::sinks::row::RowFormat;
use crate::source::InputError;
use crate::source::lines::Skipped;

/// Judges some records. An error ends the file there.
pub type Task = Box<dyn FnOnce(&mut Recorder) -> Result<(), InputError> + Send>;

pub trait Cutter: Send {
    fn next_task(&mut self) -> Result<Option<Task>, InputError>;

    /// Called once, after the last task was cut.
    fn notes(&mut self) -> FileNotes {
        FileNotes::default()
    }
}

/// What a reader learned of a file besides its records.
#[derive(Default)]
pub struct FileNotes {
    pub skipped: Skipped,
    /// For the summary: which columns were used.
    pub remark: Option<String>,
    /// How many records the file says that it holds.
    pub stated_records: Option<u64>,
}

pub type Open = Box<dyn FnOnce() -> Result<Box<dyn Cutter>, InputError> + Send>;

pub struct Input {
    pub name: Arc<str>,
    /// The size of a file that may be opened out of turn, and read whole by one worker if it is small.
    pub size: Option<u64>,
    pub open: Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    All,
    Failed,
    None,
}

/// The settings that every task of a run shares.
pub struct Plan {
    pub format: RowFormat,
    pub shown: Shown,
    /// A bit for each status that `--allow` lets pass.
    pub allowed: u32,
    pub fail_fast: bool,
    /// How many more failures, and pictures of them, the reports can use.
    pub failures_wanted: AtomicUsize,
    pub pictures_wanted: AtomicUsize,
}

impl Plan {
    /// Every row is shown, and no status is let off.
    pub fn new(format: RowFormat) -> Plan {
        let (failures_wanted, pictures_wanted) = Default::default();
        Plan { format, shown: Shown::All, allowed: 0, fail_fast: false, failures_wanted, pictures_wanted }
    }

    pub fn passes(&self, status: Status) -> bool {
        status.passes || self.allowed >> status.index & 1 == 1
    }
}

pub fn run(pool: &ThreadPool, inputs: impl Iterator<Item = Input> + Send + 'static, collector: Collector) -> Collector {
    let plan = collector.plan();
    pipeline::run(
        pool,
        units::Units::new(inputs),
        move |unit, outlet| unit.work(Recorder::new(&plan, outlet)),
        collector,
    )
}

/// Checks one input on this thread, and gives its rows and whether it was read whole.
#[cfg(feature = "internals")]
pub fn rows_of(plan: &Plan, input: Input) -> (Vec<u8>, bool) {
    let mut parts = Vec::new();
    let mut outlet = |part| {
        parts.push(part);
        std::ops::ControlFlow::Continue(())
    };
    let last = units::Unit::SmallFiles(vec![input]).work(Recorder::new(plan, &mut outlet));
    parts.push(last);
    let is_whole = parts.iter().flat_map(|part| &part.segments).all(|segment| segment.findings.error.is_none());
    (parts.into_iter().flat_map(|part| part.rows).collect(), is_whole)
}
