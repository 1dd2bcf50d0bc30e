//! `batch sudoku --generate`: numbered tries on the workers, and their puzzles written in order.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::Result;

use crate::puzzles::sameness::Fingerprint;
use crate::puzzles::sudoku::generate::{Puzzle, Recipe};
use crate::puzzles::sudoku::rate::{Difficulty, rate as rate_puzzle};
use crate::run::pipeline::{self, InOrder};
use crate::run::session::{Exit, Session};
use crate::sinks::console::Console;
use crate::sinks::output::{Output, WriteError};
use crate::sinks::progress::Meter;
use crate::sinks::rows::puzzles::PuzzleRows;
use crate::sinks::wording::{counted, duration, rate};

/// Units grow to this many tries, which keeps the lanes full through each round of trials.
const MOST_TRIES: u64 = 512;
const MOST_RATED_TRIES: u64 = 64;
const FEWEST_TRIES: u64 = 16;

pub struct Request {
    pub recipe: Recipe,
    pub count: u64,
    pub rates: bool,
    /// The ratings that are kept.
    pub tenths: Option<RangeInclusive<u8>>,
    pub most_fruitless: Option<u64>,
    pub is_seed_drawn: bool,
}

impl Request {
    /// By default, some seconds' worth.
    fn most_fruitless(&self) -> u64 {
        self.most_fruitless.unwrap_or(match &self.tenths {
            Some(tenths) if *tenths.end() >= 65 => 30_000,
            Some(_) => 100_000,
            None if self.recipe.shape().size() == 6 => 50_000,
            None => 300_000,
        })
    }

    fn difficulty(&self, puzzle: &Puzzle) -> Option<Difficulty> {
        let most_tenths = self.tenths.as_ref().map_or(u8::MAX, |tenths| *tenths.end());
        Some(rate_puzzle(puzzle.clues.nine().filter(|_| self.rates)?, most_tenths))
    }

    fn keeps(&self, difficulty: Option<Difficulty>) -> bool {
        let tenths = difficulty.and_then(Difficulty::tenths);
        self.tenths.as_ref().is_none_or(|kept| tenths.is_some_and(|tenths| kept.contains(&tenths)))
    }

    /// There are 6.7e21 grids of 9x9, so two tries never meet on one, and their puzzles need not be remembered.
    fn may_repeat(&self) -> bool {
        self.recipe.shape().size() < 9
    }

    /// What makes fewer tries fruitless.
    fn remedy(&self) -> &'static str {
        match (self.recipe.never_fails(), &self.tenths) {
            (true, None) => "give --generate a smaller number",
            (true, Some(_)) => "widen --rating",
            (false, None) => "widen --clues",
            (false, Some(_)) => "widen --clues or --rating",
        }
    }

    fn units(&self) -> impl Iterator<Item = Range<u64>> + Send + use<> {
        let are_all_kept = self.recipe.never_fails() && self.tenths.is_none() && !self.may_repeat();
        let end = if are_all_kept { self.count } else { u64::MAX };
        let most = if self.rates { MOST_RATED_TRIES } else { MOST_TRIES };
        let unit_from = move |start: u64| start..end.min(start + start.clamp(FEWEST_TRIES, most));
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
    let rows = PuzzleRows(session.syntax(PuzzleRows::columns(request.rates), &output)?);
    output.write(&rows.0.header())?;
    let meter = Arc::new(Meter { total: request.count.into(), ..Meter::default() });
    console.progress.follow(meter.clone(), "puzzle");

    let request = Arc::new(request);
    let make = {
        let (request, rows, simd) = (request.clone(), rows.clone(), session.simd);
        move |tries: Range<u64>, _: pipeline::Outlet<Made>| {
            let mut made = Made::default();
            for puzzle in request.recipe.make(simd, tries) {
                let difficulty = puzzle.as_ref().and_then(|puzzle| request.difficulty(puzzle));
                if let Some(puzzle) = puzzle.filter(|_| request.keeps(difficulty)) {
                    rows.write_rest(&puzzle, difficulty, &mut made.text);
                }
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
        seen: HashSet::default(),
        has_repeated: false,
        error: None,
    };
    let Numbering { output, written, fruitless, has_repeated, error, .. } =
        pipeline::run(&pool, request.units(), make, numbering);
    error.map_or(Ok(()), Err)?;
    console.progress.finish();
    let partial = match written {
        0 => None,
        _ if written < request.count => output.finish_partial(|_| false)?,
        _ => output.finish().map(|()| None)?,
    };

    let elapsed = start.elapsed();
    let made =
        format!("made {} in {}, {} puzzles/s", counted(written, "puzzle"), duration(elapsed), rate(written, elapsed));
    let seed = request.is_seed_drawn.then(|| format!("--seed {} makes them again", request.recipe.seed()));
    [made].iter().chain(&seed).chain(&hint).for_each(|note| console.note(note));
    if written < request.count {
        let tries = counted(fruitless, "fruitless attempt");
        let cause = if has_repeated { ", which found no new puzzle" } else { "" };
        console.error(&format!("gave up after {tries} in a row{cause}; {}, or raise --max-steps", request.remedy()));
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
    request: Arc<Request>,
    rows: PuzzleRows,
    output: Output,
    console: Console,
    meter: Arc<Meter>,
    written: u64,
    fruitless: u64,
    seen: HashSet<Fingerprint, foldhash::fast::RandomState>,
    has_repeated: bool,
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
            // A row's text follows from its puzzle alone.
            let row = &made.text[start..end];
            let is_repeat = !row.is_empty() && self.request.may_repeat() && !self.seen.insert(Fingerprint::of(row));
            self.has_repeated |= is_repeat;
            if !row.is_empty() && !is_repeat {
                self.fruitless = 0;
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
