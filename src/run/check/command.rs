//! A checking command from start to end.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Result, bail};

use super::collector::{Collector, Tally};
use super::job::{Description, Job};
use super::recorder::Plan;
use super::sources::Sources;
use super::units::Units;
use crate::puzzles::status::{PerStatus, Status};
use crate::run::session::{Exit, Session};
use crate::run::{pipeline, same_file};
use crate::sinks::output::Output;
use crate::sinks::progress::Meter;
use crate::sinks::reports::report::{Report, Start};
use crate::sinks::reports::summary::Summary;
use crate::sinks::rows::records::{self, RecordRows, Shown};
use crate::sinks::scores::{Grouping, ScoreRows};
use crate::sinks::sink::{AnySink, boxed};
use crate::sinks::totals::{Standing, Totals};
use crate::sinks::wording::counted;
use crate::source::Reading;
use crate::source::walk::{Entry, Filter};

pub struct ReportChoice {
    pub report: &'static Report,
    pub path: Option<PathBuf>,
}

/// The settings that the checking commands share.
pub struct Options {
    pub paths: Vec<PathBuf>,
    pub excluded: Vec<glob::Pattern>,
    pub shown: Shown,
    pub allowed: Vec<Status>,
    pub fail_fast: bool,
    /// How many records there must be.
    pub expected: Option<u64>,
    pub keep: Vec<String>,
    pub grouping: Option<Arc<Grouping>>,
    pub is_for_parquet: bool,
    pub reports: Vec<ReportChoice>,
}

pub fn run(session: &Session, options: &Options, job: &impl Job) -> Result<Exit> {
    let start = Instant::now();
    let console = &session.console;
    let description = job.description();
    session.row_format()?;
    let pool = session.start()?;
    let meter = Arc::new(Meter::default());
    let filter = Filter {
        extensions: description.extensions,
        excluded: options.excluded.clone(),
        is_for_parquet: options.is_for_parquet,
        ..Filter::default()
    };
    let reading = Reading { is_slow_work: description.is_slow_work, ..Reading::new(session.simd) };
    let sources = Sources::new(options.paths.clone(), filter, reading, meter.done.clone());
    protect_inputs(session, options, || job.files(sources.uncounted()))?;
    let inputs = job.inputs(sources.clone())?;

    let output = session.open_output()?;
    let format_hint = session.format_hint(&output).filter(|_| options.shown != Shown::None);
    let sinks = open_sinks(session, options, &description, output)?;
    if console.progress.is_shown() {
        measure(job.files(sources.uncounted()), meter.clone());
        console.progress.follow(meter.clone(), description.subject.noun);
    }
    let standings = PerStatus::from_fn(|status| Standing::of(status, &options.allowed));
    let plan =
        Plan { standings, fail_fast: options.fail_fast, blanks: sinks.iter().map(|sink| sink.blanks()).collect() };
    let collector = Collector {
        sinks,
        console: console.clone(),
        meter,
        expected: description.expected,
        fail_fast: options.fail_fast,
        tally: Tally::default(),
        open_file: None,
        write_error: None,
    };
    let Collector { mut sinks, tally, write_error, .. } =
        pipeline::run(&pool, Units::new(inputs), move |unit, outlet| unit.work(&plan, outlet), collector);
    write_error.map_or(Ok(()), Err)?;
    console.progress.finish();

    let mut notes = notes(&tally, &sources);
    notes.extend((description.advice)(&tally.counts).map(str::to_owned));
    let found = tally.counts.total();
    let unmet = options.expected.filter(|&expected| expected != found && !tally.is_stopped_early);
    let error = unmet.map(|expected| format!("found {} but --expect is {expected}", counted(found, "record")));
    error.iter().for_each(|error| console.error(error));
    let Tally { counts, files, file_errors, .. } = tally;
    let subject = description.subject;
    let mut totals =
        Totals { subject, standings, counts, files, file_errors, error, elapsed: start.elapsed(), notes, chart: None };
    sinks.iter_mut().for_each(|sink| sink.conclude(&mut totals));
    // One output that fails does not cost the others.
    sinks.into_iter().map(|sink| sink.finish(&totals)).reduce(Result::and).transpose()?;
    format_hint.iter().for_each(|hint| console.note(hint));
    Ok(match counts.failed {
        _ if !totals.is_whole() => Exit::NotDone,
        0 => Exit::Passed,
        _ => Exit::Failed,
    })
}

/// The rows, the reports, and last the summary.
fn open_sinks(
    session: &Session,
    options: &Options,
    description: &Description,
    output: Output,
) -> Result<Vec<Box<dyn AnySink>>> {
    let console = &session.console;
    let open = |ReportChoice { report, path }: &ReportChoice| match report.start {
        Start::OnConsole(start) => Ok(start(console.clone())),
        Start::InFile(start) => Output::open(path.as_deref()).map(start),
    };
    let mut sinks = options.reports.iter().map(open).collect::<Result<Vec<_>, _>>()?;
    let rows = if let Some(grouping) = &options.grouping {
        let start_syntax = Some(Box::new(session.syntax_for(&output)?) as _).filter(|_| options.shown != Shown::None);
        boxed(ScoreRows::new(grouping.clone(), start_syntax, output, console.clone()))
    } else {
        let syntax = session.syntax(records::columns(description.columns.clone(), &options.keep), &output)?;
        boxed(RecordRows::open(syntax, options.shown, options.keep.len(), output, console.clone())?)
    };
    sinks.insert(0, rows);
    sinks.extend((!console.is_quiet).then(|| boxed(Summary(console.clone()))));
    Ok(sinks)
}

/// Refuses outputs that are inputs, or are each other.
fn protect_inputs<I: Iterator<Item = Entry>>(
    session: &Session,
    options: &Options,
    files: impl FnOnce() -> I,
) -> Result<()> {
    let reports = options.reports.iter().map(|choice| (choice.report.flag, &choice.path));
    let outputs: Vec<(String, &Path)> = ([("output", &session.output)].into_iter().chain(reports))
        .filter_map(|(flag, path)| Some((format!("--{flag}"), path.as_deref()?)))
        .collect();
    for (index, (flag, path)) in outputs.iter().enumerate() {
        outputs[..index].iter().try_for_each(|earlier| same_file::refuse((&earlier.0, earlier.1), (flag, path)))?;
    }
    let existing: Vec<_> = outputs.iter().filter_map(|(flag, path)| Some((flag, same_file::file_id(path)?))).collect();
    if !existing.is_empty() {
        for entry in files() {
            if let Some((flag, _)) = existing.iter().find(|(_, id)| Some(*id) == entry.id) {
                bail!("{flag} would replace {}, which is an input; name another file, or --exclude it", entry.name);
            }
        }
    }
    Ok(())
}

/// Gives the bar its total on another thread, since a large folder takes a while to walk. A pipe has none.
fn measure(files: impl Iterator<Item = Entry> + Send + 'static, meter: Arc<Meter>) {
    let total = move || files.filter(|entry| entry.error.is_none()).map(|entry| entry.size).sum::<Option<u64>>();
    let _ = std::thread::Builder::new().spawn(move || meter.total.store(total().unwrap_or(0), Relaxed));
}

fn notes(tally: &Tally, sources: &Sources) -> Vec<String> {
    let passed_over = sources.passed_over.load(Relaxed);
    let mut notes = tally.remarks.clone();
    if tally.skipped.lines > 0 {
        let title = tally.skipped.first_title.as_ref().map(|title| format!("; the first title is {title}"));
        let lines = counted(tally.skipped.lines, "line");
        notes.push(format!("skipped {lines} of titles or comments{}", title.unwrap_or_default()));
    }
    if passed_over > 0 {
        notes.push(format!("passed over {} (hidden, excluded or of another kind)", counted(passed_over, "file")));
    }
    if sources.filter.has_met_parquet.load(Relaxed) {
        notes.push("--input-format parquet reads a folder's Parquet files".to_owned());
    }
    if tally.counts.has_unread_tags {
        notes.push("some answers that failed hold an <answer> tag; --extract tag reads it".to_owned());
    }
    if tally.has_stray_files {
        notes.push("--exclude GLOB passes over a folder's files that hold no puzzles".to_owned());
    }
    notes.extend(tally.is_stopped_early.then(|| "stopped at the first failure (--fail-fast)".to_owned()));
    notes
}

/// Checks one input on this thread. It gives the rows as CSV, whether the file was read whole, and whether all passed.
#[cfg(feature = "internals")]
pub fn rows_of(description: Description, input: super::job::Input) -> (Vec<u8>, bool, bool) {
    use crate::sinks::rows::{FORMATS, format::Table, records::Rendered};
    let columns = records::columns(description.columns, &[]);
    let syntax = (FORMATS[0].start)(Table { columns, is_for_terminal: false, palette: Default::default() });
    let plan = Plan {
        standings: PerStatus::from_fn(|status| Standing::of(status, &[])),
        fail_fast: false,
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
