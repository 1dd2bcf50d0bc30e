//! `batch sudoku --generate`: numbered tries on the workers, and their puzzles written in order.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::Result;

use crate::puzzles::sudoku::generate::Recipe;
use crate::run::pipeline::{self, InOrder};
use crate::run::session::{Exit, Session};
use crate::sinks::console::Console;
use crate::sinks::output::{Output, WriteError};
use crate::sinks::progress::Meter;
use crate::sinks::rows::puzzles::PuzzleRows;
use crate::sinks::wording::{counted, duration, rate};

/// Units grow to this many tries, which keeps the lanes full through each round of trials.
const MOST_TRIES: u64 = 512;
const FEWEST_TRIES: u64 = 16;

pub struct Request {
    pub recipe: Recipe,
    pub count: u64,
    pub most_fruitless: Option<u64>,
    pub is_seed_drawn: bool,
}

impl Request {
    /// By default, some seconds' worth.
    fn most_fruitless(&self) -> u64 {
        self.most_fruitless.unwrap_or(if self.recipe.shape().size() == 6 { 50_000 } else { 300_000 })
    }

    fn units(&self) -> impl Iterator<Item = Range<u64>> + Send + use<> {
        let end = if self.recipe.never_fails() { self.count } else { u64::MAX };
        let unit_from = move |start: u64| start..end.min(start + start.clamp(FEWEST_TRIES, MOST_TRIES));
        std::iter::successors(Some(unit_from(0)), move |last| (last.end < end).then(|| unit_from(last.end)))
    }
}

pub fn run(session: &Session, request: Request) -> Result<Exit> {
    let start = Instant::now();
    let console = &session.console;
    session.row_format()?;
    let pool = session.start()?;
    let mut output = session.open_output()?;
    let hint = session.format_hint(&output);
    let rows = PuzzleRows(session.syntax(PuzzleRows::columns(), &output)?);
    output.write(&rows.0.header())?;
    let meter = Arc::new(Meter { total: request.count.into(), ..Meter::default() });
    console.progress.follow(meter.clone(), "puzzle");

    let request = Arc::new(request);
    let make = {
        let (request, rows, simd) = (request.clone(), rows.clone(), session.simd);
        move |tries: Range<u64>, _: pipeline::Outlet<Made>| {
            let mut made = Made::default();
            for puzzle in request.recipe.make(simd, tries) {
                puzzle.inspect(|puzzle| rows.write_rest(puzzle, &mut made.text));
                made.ends.push(made.text.len());
            }
            made
        }
    };
    let numbering = Numbering {
        request: request.clone(),
        rows,
        output,
        console: console.clone(),
        meter,
        written: 0,
        fruitless: 0,
        error: None,
    };
    let Numbering { output, written, fruitless, error, .. } = pipeline::run(&pool, request.units(), make, numbering);
    error.map_or(Ok(()), Err)?;
    console.progress.finish();
    // With no puzzle at all there is nothing to put in place of the old rows.
    if written > 0 {
        output.finish()?;
    }

    let elapsed = start.elapsed();
    let made =
        format!("made {} in {}, {} puzzles/s", counted(written, "puzzle"), duration(elapsed), rate(written, elapsed));
    let seed = request.is_seed_drawn.then(|| format!("--seed {} makes them again", request.recipe.seed()));
    [made].iter().chain(&seed).chain(&hint).for_each(|note| console.note(note));
    if written < request.count {
        let tries = counted(fruitless, "fruitless attempt");
        console.error(&format!("gave up after {tries} in a row; widen --clues, or raise --max-steps"));
        return Ok(Exit::NotDone);
    }
    Ok(Exit::Passed)
}

/// The rows of some tries, without their numbers. A try that failed has no text.
#[derive(Default)]
struct Made {
    text: Vec<u8>,
    ends: Vec<usize>,
}

struct Numbering {
    request: Arc<Request>,
    rows: PuzzleRows,
    output: Output,
    console: Console,
    meter: Arc<Meter>,
    written: u64,
    fruitless: u64,
    error: Option<WriteError>,
}

impl Numbering {
    fn is_over(&self) -> bool {
        self.written == self.request.count || self.fruitless == self.request.most_fruitless() || self.error.is_some()
    }
}

impl InOrder for Numbering {
    type Part = Made;

    fn weight(made: &Made) -> usize {
        made.text.capacity() + size_of_val(&made.ends[..])
    }

    fn take(&mut self, made: Made) -> ControlFlow<()> {
        let mut text = Vec::new();
        let mut start = 0;
        for end in made.ends {
            if self.is_over() {
                break;
            }
            self.fruitless += 1;
            if end > start {
                self.fruitless = 0;
                self.written += 1;
                self.rows.write_index(self.written, &mut text);
                text.extend_from_slice(&made.text[start..end]);
            }
            start = end;
        }
        self.meter.items.store(self.written, Relaxed);
        self.meter.done.store(self.written, Relaxed);
        self.error = self.console.write_rows(&mut self.output, &text).err();
        if self.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
