//! One pass over some files, through the pipeline.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use rayon::ThreadPool;

use super::collector::{Collector, Tally};
use super::job::{Description, Inputs, Pace};
use super::options::Options;
use super::recorder::Plan;
use super::seen::Seen;
use super::settler::Settler;
use super::units::Units;
use crate::puzzles::status::PerStatus;
use crate::run::pipeline;
use crate::run::session::Session;
use crate::sinks::progress::Meter;
use crate::sinks::reports::unread::FirstUnread;
use crate::sinks::sink::{AnySink, boxed};
use crate::sinks::totals::{Standing, Totals};

pub struct Pass<'a> {
    pub session: &'a Session,
    pub options: &'a Options,
    pub description: &'a Description,
    pub pool: &'a ThreadPool,
    pub meter: &'a Arc<Meter>,
    pub start: Instant,
}

impl Pass<'_> {
    fn standings(&self) -> PerStatus<Standing> {
        PerStatus::from_fn(|status| Standing::of(status, &self.options.allowed))
    }

    pub fn check(&self, inputs: Inputs, sinks: Vec<Box<dyn AnySink>>, seen: Seen, fail_fast: bool) -> Settler {
        let plan = Arc::new(Plan {
            standings: self.standings(),
            fail_fast,
            sameness: self.options.comparison.as_ref().map(|it| it.sameness),
            blanks: sinks.iter().map(|sink| sink.blanks()).collect(),
        });
        let collector = Collector {
            sinks,
            console: self.session.console.clone(),
            meter: self.meter.clone(),
            expected: self.description.expected,
            fail_fast,
            tally: Tally::default(),
            open_file: None,
            write_error: None,
        };
        let settler =
            Settler { plan: plan.clone(), seen, collector, is_uneven: self.description.pace == Pace::OneByOne };
        pipeline::run(self.pool, Units::new(inputs), move |unit, outlet| unit.work(&plan, outlet), settler)
    }

    /// Fails unless every record was read.
    pub fn read_references(&self, inputs: Inputs, seen: Seen) -> Result<(Seen, Tally)> {
        let Settler { seen, mut collector, .. } = self.check(inputs, vec![boxed(FirstUnread::default())], seen, false);
        let mut totals = self.totals(&collector.tally);
        collector.sinks.iter_mut().for_each(|sink| sink.conclude(&mut totals));
        totals.error.iter().for_each(|error| self.session.console.error(error));
        if !totals.is_whole() {
            bail!("--against could not be read whole, and a leak could be in the rest; nothing was checked");
        }
        Ok((seen, collector.tally))
    }

    pub fn totals(&self, &Tally { counts, files, file_errors, .. }: &Tally) -> Totals {
        Totals {
            subject: self.description.subject,
            standings: self.standings(),
            counts,
            files,
            file_errors,
            error: None,
            elapsed: self.start.elapsed(),
            notes: Vec::new(),
            chart: None,
        }
    }
}

/// Checks one input on this thread. It gives the rows as CSV, whether the file was read whole, and whether all passed.
#[cfg(feature = "internals")]
pub fn rows_of(description: Description, input: super::job::Input) -> (Vec<u8>, bool, bool) {
    use crate::sinks::rows::records::{self, Rendered, Shown};
    use crate::sinks::rows::{FORMATS, format::Destination, format::Table};
    let columns = records::columns(description.columns, &[]);
    let syntax = (FORMATS[0].start)(Table { columns, destination: Destination::File, palette: Default::default() });
    let plan = Plan {
        standings: PerStatus::from_fn(|status| Standing::of(status, &[])),
        fail_fast: false,
        sameness: None,
        blanks: vec![Box::new(move || Box::new(Rendered::new(syntax.clone(), Shown::All, 0)))],
    };
    let mut segments = Vec::new();
    let last = super::units::Unit::SmallFiles(vec![input]).work(&plan, &mut |spilled| {
        segments.extend(spilled);
        std::ops::ControlFlow::Continue(())
    });
    segments.extend(last);
    let is_whole = segments.iter().all(|segment| segment.error.is_none());
    let passed = segments.iter().all(|it| it.counts.failed == 0) && segments.iter().any(|it| it.counts.total() > 0);
    let parts = segments.into_iter().flat_map(|segment| segment.parts);
    let rows = parts.filter_map(|part| (part as Box<dyn std::any::Any>).downcast::<Rendered>().ok());
    (rows.flat_map(|rows| rows.bytes).collect(), is_whole, is_whole && passed)
}
