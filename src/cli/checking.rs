//! The flags and the run that the checking commands share.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::Exit;
use super::common::{Common, Workers, file_id, refuse_same_file};
use crate::run::check::{self, Collector, Cutter, Input, Plan, Shown, Totals};
use crate::sinks::console::Console;
use crate::sinks::output::Output;
use crate::sinks::progress::Meter;
use crate::sinks::row::RowFormat;
use crate::sinks::summary::{Summary, counted};
use crate::sinks::{Counts, Reports, Status};
use crate::source::walk::{Entry, FileId, Filter, Opener, Walk, stream_metadata};
use crate::source::{Fault, InputError, Reading, Text};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Rows and reports")]
pub struct Checking {
    /// Write only the rows that failed
    #[arg(long, conflicts_with = "summary_only")]
    only_failed: bool,
    /// Write no rows and no header
    #[arg(long)]
    summary_only: bool,
    /// Let these statuses pass too
    #[arg(long, value_name = "STATUS,...", value_delimiter = ',')]
    allow: Vec<String>,
    /// Stop after the first failed row
    #[arg(long)]
    fail_fast: bool,
    /// Append these columns or keys of a table to each row
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    pub keep: Vec<String>,
    /// In folders, pass over what matches GLOB
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<glob::Pattern>,
    /// Draw the first failures on standard error
    #[arg(long)]
    explain: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print GitHub Actions annotations on standard error
    #[arg(long)]
    github: bool,
    /// Write a page with the summary and the first failures drawn
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// What a checking command is about.
pub struct Subject {
    pub command: &'static str,
    /// What one row stands for, and what a file must hold.
    pub noun: &'static str,
    pub expected: &'static str,
    pub statuses: &'static [Status],
    pub columns: Vec<&'static str>,
    pub extensions: &'static [&'static str],
    pub is_slow_work: bool,
    /// A last line for the summary.
    pub advice: fn(&Counts) -> Option<&'static str>,
}

/// The paths of a run, and how to get at their files.
#[derive(Clone)]
pub struct Sources {
    pub paths: Vec<PathBuf>,
    pub filter: Filter,
    pub opener: Opener,
    pub passed_over: Arc<AtomicU64>,
}

impl Sources {
    pub fn walk(&self) -> Walk {
        Walk::new(self.paths.clone(), self.filter.clone(), self.passed_over.clone())
    }

    /// The same sources for a look ahead, which the summary does not count.
    pub fn uncounted(&self) -> Sources {
        Sources { passed_over: Arc::default(), ..self.clone() }
    }

    pub fn input(
        &self,
        entry: Entry,
        read: impl FnOnce(Text) -> Result<Box<dyn Cutter>, InputError> + Send + 'static,
    ) -> Input {
        let opener = self.opener.clone();
        let size = entry.size.filter(|_| !opener.reading.is_slow_work && !entry.is_stdin());
        let name = entry.name.clone();
        let open = move || {
            let mut text = opener.open(entry)?;
            if text.is_empty()? { Err(Fault::Empty.into()) } else { read(text) }
        };
        Input { name, size, open: Box::new(open) }
    }
}

/// Turns a run's sources into inputs.
pub trait Reader: Clone + Send + 'static {
    fn inputs(&self, sources: Sources) -> Result<Box<dyn Iterator<Item = Input> + Send>>;

    /// Every file that the inputs will read.
    fn files(&self, sources: Sources) -> Box<dyn Iterator<Item = Entry> + Send> {
        Box::new(sources.walk())
    }
}

/// A function is the reader of a command whose files each stand alone.
impl<F: Fn(Text) -> Result<Box<dyn Cutter>, InputError> + Clone + Send + 'static> Reader for F {
    fn inputs(&self, sources: Sources) -> Result<Box<dyn Iterator<Item = Input> + Send>> {
        let read = self.clone();
        Ok(Box::new(sources.walk().map(move |entry| sources.input(entry, read.clone()))))
    }
}

/// A size in bytes from the environment. Tests use these to cut input in every place.
fn size_from(variable: &str) -> Option<usize> {
    std::env::var(variable).ok()?.parse().ok().filter(|size| (1..=1 << 20).contains(size))
}

impl Checking {
    pub fn run(
        self,
        (common, console): (&Common, &Console),
        paths: Vec<PathBuf>,
        subject: Subject,
        reader: impl Reader,
    ) -> Result<Exit> {
        let (start, syntax, allowed) = (Instant::now(), common.syntax()?, self.allowed(&subject)?);
        let columns = self.columns(&subject)?;
        let (workers, meter) = (common.workers()?, Arc::new(Meter::default()));
        let sources = self.sources(paths, &subject, &workers, &meter)?;
        self.protect_inputs(common, || reader.files(sources.uncounted()))?;
        let inputs = reader.inputs(sources.clone())?;

        let open = |path: &Option<PathBuf>| path.as_deref().map(|path| Output::open(Some(path))).transpose();
        let (mut output, junit, html) = (common.open_output()?, open(&self.junit)?, open(&self.html)?);
        let format = RowFormat::new(syntax, columns, output.is_terminal());
        let shown = if self.summary_only {
            Shown::None
        } else if self.only_failed {
            Shown::Failed
        } else {
            Shown::All
        };
        if shown != Shown::None {
            output.write(&format.header())?;
        }
        if console.progress.is_shown() {
            measure(reader.files(sources.uncounted()), meter.clone());
            console.progress.follow(meter.clone(), subject.noun);
        }
        let plan = Plan { shown, allowed, fail_fast: self.fail_fast, ..Plan::new(format) };
        let statuses = subject.statuses.iter().map(|&status| (status, plan.passes(status))).collect();
        let reports = Reports::new(subject.command, self.explain, self.github, junit, html);
        let collector = Collector::new(plan, subject.expected, console.clone(), meter, output, reports);
        let (totals, output, reports) = check::run(&workers.pool, inputs, collector).finish()?;
        console.progress.finish();

        let Totals { counts, files, file_errors, .. } = totals;
        let notes = notes(totals, sources.passed_over.load(Relaxed), &subject);
        let summary =
            Summary { noun: subject.noun, statuses, counts, files, file_errors, elapsed: start.elapsed(), notes };
        // A run that read no file whole has nothing to put in place of the old rows.
        let rows_written = if files > file_errors { output.finish() } else { Ok(()) };
        rows_written.and(reports.finish(console, &summary))?;
        summary.print(console);
        Ok(match (file_errors, counts.failed, counts.total()) {
            (1.., ..) | (.., 0) => Exit::NotDone,
            (_, 1.., _) => Exit::Failed,
            _ => Exit::Passed,
        })
    }

    fn allowed(&self, subject: &Subject) -> Result<u32> {
        let bit = |name: &String| {
            let status = subject.statuses.iter().find(|status| status.name == name.trim());
            let known = || subject.statuses.iter().map(|status| status.name).collect::<Vec<_>>().join(", ");
            Ok(1 << status
                .with_context(|| format!("--allow: there is no status {name:?}; choose from {}", known()))?
                .index)
        };
        self.allow.iter().try_fold(0, |allowed, name| bit(name).map(|bit: u32| allowed | bit))
    }

    fn columns(&self, subject: &Subject) -> Result<Vec<String>> {
        let mut columns: Vec<String> = subject.columns.iter().map(|&name| name.to_owned()).collect();
        for name in &self.keep {
            if name.is_empty() {
                bail!("--keep needs a column's name or number");
            }
            let mut name = name.clone();
            while columns.contains(&name) {
                name.insert_str(0, "input_");
            }
            columns.push(name);
        }
        Ok(columns)
    }

    fn sources(&self, mut paths: Vec<PathBuf>, subject: &Subject, workers: &Workers, meter: &Meter) -> Result<Sources> {
        if paths.is_empty() {
            if io::stdin().is_terminal() {
                bail!("give a file or a folder, or - to type the input; see {} --help", subject.command);
            }
            paths.push("-".into());
        }
        let usual = Reading::new(workers.simd);
        let chunk_bytes = size_from("BATCH_CHUNK_BYTES").unwrap_or(usual.chunk_bytes);
        let read_bytes = size_from("BATCH_READ_BYTES").unwrap_or(usual.read_bytes);
        let reading = Reading { chunk_bytes, read_bytes, is_slow_work: subject.is_slow_work, ..usual };
        // A file that the shell has just emptied for this run's output is no input, though it may lie among them.
        let streams = [stream_metadata(io::stdout()), stream_metadata(io::stderr())].into_iter().flatten();
        let own_files = streams.filter(|it| it.is_file() && it.len() == 0).map(|it| FileId::of(&it)).collect();
        let filter = Filter { extensions: subject.extensions, excluded: self.exclude.clone(), own_files };
        let opener = Opener { reading, bytes_read: meter.done.clone(), standard_output: file_id(Path::new("-")) };
        Ok(Sources { paths, filter, opener, passed_over: Arc::default() })
    }

    /// Refuses outputs that are inputs, or are each other.
    fn protect_inputs<I: Iterator<Item = Entry>>(&self, common: &Common, files: impl FnOnce() -> I) -> Result<()> {
        let outputs = [("--output", &common.output), ("--junit", &self.junit), ("--html", &self.html)];
        let outputs: Vec<(&str, &Path)> =
            outputs.iter().filter_map(|(flag, path)| Some((*flag, path.as_deref()?))).collect();
        for (index, &output) in outputs.iter().enumerate() {
            outputs[..index].iter().try_for_each(|&earlier| refuse_same_file(earlier, output))?;
        }
        let existing: Vec<_> = outputs.iter().filter_map(|&(flag, path)| Some((flag, file_id(path)?))).collect();
        if !existing.is_empty() {
            for entry in files() {
                if let Some((flag, _)) = existing.iter().find(|(_, id)| Some(*id) == entry.id) {
                    bail!("{flag} would replace {}, which is an input; name another file, or --exclude it", entry.name);
                }
            }
        }
        Ok(())
    }
}

/// Gives the bar its total on another thread, since a large folder takes a while to walk. A pipe has none.
fn measure(files: impl Iterator<Item = Entry> + Send + 'static, meter: Arc<Meter>) {
    let total = move || files.filter(|entry| entry.error.is_none()).map(|entry| entry.size).sum::<Option<u64>>();
    let _ = std::thread::Builder::new().spawn(move || meter.total.store(total().unwrap_or(0), Relaxed));
}

fn notes(totals: Totals, passed_over: u64, subject: &Subject) -> Vec<String> {
    let mut notes = totals.remarks;
    if totals.skipped.lines > 0 {
        let title = totals.skipped.first_title.map(|title| format!("; the first title is {title}")).unwrap_or_default();
        notes.push(format!("skipped {} of titles or comments{title}", counted(totals.skipped.lines, "line")));
    }
    if passed_over > 0 {
        notes.push(format!("passed over {} (hidden, excluded or of another kind)", counted(passed_over, "file")));
    }
    notes.extend(totals.is_stopped_early.then(|| "stopped at the first failure (--fail-fast)".to_owned()));
    notes.extend((subject.advice)(&totals.counts).map(str::to_owned));
    notes
}
