//! `batch nqueens --count-only`.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{Flags, Method};
use crate::cli::common::{Common, Workers, refuse_same_file};
use crate::puzzles::queens::checkpoint::{Checkpoint, Saved};
use crate::puzzles::queens::count::{self, Count};
use crate::puzzles::queens::ledger::{Job, Shard, Share, part_of_run};
use crate::puzzles::queens::{Problem, symmetry};
use crate::sinks::console::Console;
use crate::sinks::interrupt;
use crate::sinks::progress::Meter;
use crate::sinks::row::Row;
use crate::sinks::summary::{counted, duration, rate};
use crate::sync::lock;

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
const SAVE_INTERVAL: Duration = Duration::from_secs(3);

/// A job under way.
struct Work {
    job: Job,
    shares: Vec<Mutex<Share>>,
    checkpoint: Option<(String, Mutex<Checkpoint>)>,
}

impl Work {
    fn start(job: Job, counts: &[Count], path: Option<&Path>, console: &Console) -> Result<Arc<Work>> {
        let mut shares: Vec<Share> = counts.iter().map(|count| Share::new(count, job.shard)).collect();
        let (mut checkpoint, mut is_resumed) = (None, false);
        if let Some(path) = path {
            let (opened, saved) = Checkpoint::open(path, &job).with_context(|| path.display().to_string())?;
            (checkpoint, is_resumed) = (Some((path.display().to_string(), Mutex::new(opened))), saved.is_some());
            shares = saved.unwrap_or(shares);
        }
        let work = Arc::new(Work { job, shares: shares.into_iter().map(Mutex::new).collect(), checkpoint });
        if is_resumed {
            console.print(&format!("resuming at {:.1}%", (work.part_done() * 1000.0).floor() / 10.0));
        }
        if !(is_resumed && work.is_finished()) {
            interrupt::shield(|| work.save())?;
            let (work, console) = (work.clone(), Console { progress: Default::default(), ..console.clone() });
            interrupt::before_exit(move || work.save().unwrap_or_else(|error| console.error(&format!("{error:#}"))));
        }
        Ok(work)
    }

    fn is_finished(&self) -> bool {
        self.shares.iter().all(|share| lock(share).is_finished())
    }

    fn part_done(&self) -> f64 {
        if self.is_finished() { 1.0 } else { part_of_run(self.shares.iter().map(|share| lock(share).part_done())) }
    }

    fn solutions(&self) -> u128 {
        self.shares.iter().map(|share| lock(share).solutions).sum()
    }

    fn save(&self) -> Result<()> {
        let Some((name, checkpoint)) = &self.checkpoint else { return Ok(()) };
        let mut checkpoint = lock(checkpoint);
        let saved =
            Saved { job: self.job.clone(), shares: self.shares.iter().map(|share| lock(share).clone()).collect() };
        checkpoint.save(&saved).with_context(|| format!("cannot write {name}"))
    }
}

pub fn totals(flags: &Flags, sizes: RangeInclusive<u32>, common: &Common, console: &Console) -> Result<()> {
    let (start, Workers { pool, simd }) = (Instant::now(), common.workers()?);
    if let Some((checkpoint, output)) = flags.checkpoint.as_deref().zip(common.output.as_deref()) {
        refuse_same_file(("--checkpoint", checkpoint), ("--output", output))?;
    }
    common.syntax()?;
    let method = if flags.method == Method::Branches { count::Method::Branches } else { count::Method::Colour };
    let job =
        Job { sizes: sizes.clone(), method, fixed: flags.place.clone(), shard: flags.shard.unwrap_or(Shard::WHOLE) };
    let counts = job.counts()?;
    let work = Work::start(job, &counts, flags.checkpoint.as_deref(), console)?;
    let mut columns =
        if flags.shard.is_some() { vec!["n", "shard", "shards", "partial_solutions"] } else { vec!["n", "solutions"] };
    columns.extend(flags.fundamental.then_some("fundamental").into_iter().chain(flags.timings.then_some("seconds")));
    let (mut output, format) = common.open_table(&columns)?;

    let (meter, solutions_before, was_finished) = (Arc::new(Meter::default()), work.solutions(), work.is_finished());
    meter.set_part_done(work.part_done());
    console.progress.follow(meter.clone(), "solution");
    let mut last_save = Instant::now();
    for ((n, count), share) in sizes.zip(&counts).zip(&work.shares) {
        let (begun, was_counted) = (Instant::now(), !lock(share).done.is_empty());
        count.finish((&pool, simd), share, WATCH_INTERVAL, || {
            meter.set_part_done(work.part_done());
            meter.items.store((work.solutions() - solutions_before).try_into().unwrap_or(u64::MAX), Relaxed);
            if last_save.elapsed() < SAVE_INTERVAL {
                return Ok(());
            }
            last_save = Instant::now();
            interrupt::shield(|| work.save())
        })?;
        // A row is shown only once the work behind it is safe.
        if !was_finished && (work.is_finished() || begun.elapsed() > WATCH_INTERVAL) {
            interrupt::shield(|| work.save())?;
        }
        let (solutions, mut text) = (lock(share).solutions, Vec::new());
        let mut row = format.row(&mut text).number(n.into());
        if let Some(Shard { number, of }) = flags.shard {
            row = row.number(number.into()).number(of.into());
        }
        row = row.count(solutions);
        if flags.fundamental {
            row = row.count(pool.install(|| symmetry::fundamental(n, solutions))?);
        }
        end_row(row, flags, (!was_counted).then(|| begun.elapsed()));
        console.write_rows(&mut output, &text)?;
    }
    output.finish()?;
    summarise(console, counted(counts.len() as u64, "size"), work.solutions() - solutions_before, start);
    Ok(())
}

pub fn by_first_row(flags: &Flags, problems: &[Problem], common: &Common, console: &Console) -> Result<()> {
    let (start, Workers { pool, simd }) = (Instant::now(), common.workers()?);
    let columns: Vec<&str> =
        ["n", "column", "solutions"].into_iter().chain(flags.timings.then_some("seconds")).collect();
    let ((mut output, format), meter, mut total) = (common.open_table(&columns)?, Arc::new(Meter::default()), 0);
    meter.set_part_done(0.0);
    console.progress.follow(meter.clone(), "solution");
    for (index, problem) in problems.iter().enumerate() {
        let (n, mut known) = (problem.n(), Vec::new());
        let searched = if problem.is_symmetric { n.div_ceil(2) } else { n };
        for column in 0..n {
            let (begun, mut text) = (Instant::now(), Vec::new());
            let solutions = if column < searched {
                let count = Count::new(&problem.with_first_row(1 << column), count::Method::Branches);
                let share = Mutex::new(Share::new(&count, Shard::WHOLE));
                count.finish((&pool, simd), &share, WATCH_INTERVAL, || {
                    let share = lock(&share);
                    meter.set_part_done(super::part_done(
                        problems,
                        index,
                        (f64::from(column) + share.part_done()) / f64::from(searched),
                    ));
                    meter.items.store((total + share.solutions).try_into().unwrap_or(u64::MAX), Relaxed);
                    anyhow::Ok(())
                })?;
                lock(&share).solutions
            } else {
                known[(n - 1 - column) as usize]
            };
            known.push(solutions);
            total += solutions;
            let row = format.row(&mut text).number(n.into()).number((column + 1).into()).count(solutions);
            end_row(row, flags, (column < searched).then(|| begun.elapsed()));
            console.write_rows(&mut output, &text)?;
        }
    }
    output.finish()?;
    summarise(console, counted(problems.len() as u64, "size"), total, start);
    Ok(())
}

/// The time is not given for a count that this run did not make whole.
fn end_row(row: Row, flags: &Flags, time: Option<Duration>) {
    match (flags.timings, time) {
        (false, _) => row,
        (true, None) => row.nothing(),
        (true, Some(time)) => row.raw(format!("{:.6}", time.as_secs_f64()).as_bytes()),
    }
    .end();
}

fn summarise(console: &Console, sizes: String, solutions: u128, start: Instant) {
    console.progress.finish();
    let rate = rate(solutions.try_into().unwrap_or(u64::MAX), start.elapsed());
    console.note(&format!("counted {sizes} in {}, {rate} solutions/s", duration(start.elapsed())));
}
