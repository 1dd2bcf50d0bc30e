//! `batch sudoku --generate`: numbered tries on the workers, and their puzzles written in order.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::Result;

use crate::puzzles::sudoku::order::{Order, Sieve};
use crate::run::pipeline::{self, InOrder};
use crate::run::session::{Exit, Session};
use crate::sinks::console::Console;
use crate::sinks::describe::sudoku::gave_up_generating;
use crate::sinks::output::{Output, WriteError};
use crate::sinks::progress::Meter;
use crate::sinks::rows::puzzles::PuzzleRows;
use crate::sinks::wording::{duration, rate};
use crate::text::wording::counted;

pub fn run(session: &Session, order: Order, count: u64, is_seed_drawn: bool) -> Result<Exit> {
    let start = Instant::now();
    let console = &session.console;
    session.row_format()?;
    let pool = session.start()?;
    let mut output = session.open_output()?;
    let hint = session.format_hint(&output);
    let rows = PuzzleRows(session.syntax(PuzzleRows::columns(order.rates), &output)?);
    output.write(&rows.0.header())?;
    let meter = Arc::new(Meter { total: count.into(), ..Meter::default() });
    console.progress.follow(meter.clone(), "puzzle");

    let order = Arc::new(order);
    let make = {
        let (order, rows, simd) = (order.clone(), rows.clone(), session.simd);
        move |tries: Range<u64>, _: pipeline::Outlet<Made>| {
            let mut made = Made::default();
            for puzzle in order.make(simd, tries) {
                puzzle.iter().for_each(|puzzle| rows.write_rest(puzzle, &mut made.text));
                made.ends.push(made.text.len());
            }
            made
        }
    };
    let numbering = Numbering {
        count,
        rows,
        output,
        console: console.clone(),
        meter,
        written: 0,
        sieve: order.sieve(),
        error: None,
    };
    let Numbering { output, written, sieve, error, .. } = pipeline::run(&pool, order.units(count), make, numbering);
    error.map_or(Ok(()), Err)?;
    console.progress.finish();
    let partial = match written {
        0 => None,
        _ if written < count && output.replaces_a_file() => output.finish_partial()?,
        _ => output.finish().map(|()| None)?,
    };

    let elapsed = start.elapsed();
    let made =
        format!("made {} in {}, {} puzzles/s", counted(written, "puzzle"), duration(elapsed), rate(written, elapsed));
    let seed = is_seed_drawn.then(|| format!("--seed {} makes them again", order.recipe.seed()));
    [made].iter().chain(&seed).chain(&hint).for_each(|note| console.note(note));
    if written < count {
        console.error(&gave_up_generating(&order, &sieve));
        partial.iter().for_each(|message| console.error(message));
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
    count: u64,
    rows: PuzzleRows,
    output: Output,
    console: Console,
    meter: Arc<Meter>,
    written: u64,
    sieve: Sieve,
    error: Option<WriteError>,
}

impl Numbering {
    fn is_over(&self) -> bool {
        self.written == self.count || self.sieve.has_given_up() || self.error.is_some()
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
            let row = &made.text[start..end];
            if self.sieve.admits(row) {
                self.written += 1;
                self.rows.write_index(self.written, &mut text);
                text.extend_from_slice(row);
            }
            start = end;
        }
        self.meter.items.store(self.written, Relaxed);
        self.meter.done.store(self.written, Relaxed);
        self.error = self.console.write_rows(&mut self.output, &text).err();
        if self.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
