//! `batch nqueens` as a list of solutions.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::Flags;
use crate::cli::common::{Common, Format};
use crate::puzzles::queens::list::{Destination, Listing, Style};
use crate::puzzles::queens::{Problem, construct};
use crate::sinks::console::Console;
use crate::sinks::output::{Output, WriteError};
use crate::sinks::progress::Meter;
use crate::sinks::row::RowFormat;
use crate::sinks::summary::{counted, duration, rate};

/// Above this size, a whole list has more than 90 million rows.
const LARGE: u32 = 16;

struct Writer {
    output: Output,
    console: Console,
    meter: Arc<Meter>,
    /// How much of the run is done before and after the size in hand.
    span: (f64, f64),
    start: Instant,
    error: Option<WriteError>,
}

impl Destination for Writer {
    fn take(&mut self, text: &[u8], solutions: u64, part_done: f64) -> ControlFlow<()> {
        self.meter.items.fetch_add(solutions, Relaxed);
        self.meter.set_part_done(self.span.0 + (self.span.1 - self.span.0) * part_done);
        self.error = self.write(text).err();
        if self.error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Writer {
    fn open(flags: &Flags, common: &Common, console: &Console) -> Result<(Writer, Style)> {
        ensure!(
            !(flags.boards && common.format == Format::Leetcode),
            "--format leetcode draws the boards already; drop --boards"
        );
        let output = common.open_output()?;
        let style = match common.syntax() {
            Ok(syntax) => Style::Rows {
                format: RowFormat::new(syntax, Style::columns(flags.boards), false),
                has_boards: flags.boards,
            },
            Err(_) => Style::LeetCode,
        };
        let (console, meter) = (console.clone(), Arc::default());
        Ok((Writer { output, console, meter, span: (0.0, 1.0), start: Instant::now(), error: None }, style))
    }

    fn begin(&mut self, style: &Style) -> Result<(), WriteError> {
        self.write(&style.header())?;
        self.meter.set_part_done(0.0);
        self.console.progress.follow(self.meter.clone(), "solution");
        Ok(())
    }

    fn write(&mut self, text: &[u8]) -> Result<(), WriteError> {
        // A line that is written in pieces would be wiped by the bar's next frame.
        if text.last().is_some_and(|&last| last != b'\n')
            && self.console.progress.is_shown()
            && self.output.is_terminal()
        {
            self.console.progress.finish();
        }
        self.console.write_rows(&mut self.output, text)
    }

    fn finish(self) -> Result<()> {
        self.output.finish()?;
        self.console.progress.finish();
        let (listed, elapsed) = (self.meter.items.load(Relaxed), self.start.elapsed());
        self.console.note(&format!(
            "listed {} in {}, {} solutions/s",
            counted(listed, "solution"),
            duration(elapsed),
            rate(listed, elapsed)
        ));
        Ok(())
    }
}

pub fn list(flags: &Flags, problems: &[Problem], common: &Common, console: &Console) -> Result<()> {
    let workers = common.workers()?;
    let (mut writer, style) = Writer::open(flags, common, console)?;
    if problems.iter().any(|problem| problem.n() > LARGE) && writer.output.is_terminal_or_file() {
        console.print(&format!(
            "a whole list above n={LARGE} can run to gigabytes; --count-only counts instead, and --limit K stops early"
        ));
    }
    writer.begin(&style)?;
    let listing = Listing {
        simd: workers.simd,
        style: Arc::new(style),
        only_least: flags.fundamental,
        limit: flags.limit.unwrap_or(u64::MAX),
    };
    let [opening, closing] = listing.style.brackets();
    for (index, problem) in problems.iter().enumerate() {
        writer.span = (super::part_done(problems, index, 0.0), super::part_done(problems, index, 1.0));
        writer.write(opening)?;
        writer = listing.run(&workers.pool, problem, writer);
        writer.error.take().map_or_else(|| writer.write(closing), Err)?;
    }
    writer.finish()
}

pub fn construct(flags: &Flags, sizes: RangeInclusive<u32>, common: &Common, console: &Console) -> Result<()> {
    let is_drawn = flags.boards || common.format == Format::Leetcode;
    ensure!(
        !is_drawn || *sizes.end() <= construct::MOST_DRAWN,
        "boards are drawn up to size {}",
        construct::MOST_DRAWN
    );
    common.prepare()?;
    let (mut writer, style) = Writer::open(flags, common, console)?;
    writer.begin(&style)?;
    let work_up_to = |n: u32| f64::from(n).powi(2) - f64::from(sizes.start() - 1).powi(2);
    let [opening, closing] = style.brackets();
    for n in sizes.clone() {
        let (mut text, solution) = (opening.to_vec(), construct::one_solution(n));
        if let Some(columns) = &solution {
            style.write_start(n, 1, &mut text);
            style.write_rest(columns, &mut text);
        }
        text.extend(closing);
        let _ = writer.take(&text, solution.is_some().into(), work_up_to(n) / work_up_to(*sizes.end()));
        writer.error.take().map_or(Ok(()), Err)?;
    }
    writer.finish()
}
