//! The fast path: runs of lines that hold a 9x9 grid, or a grid and its answer, and nothing else.
//!
//! Such lines lie a fixed distance apart, so the kernel reads them in place, and a passing row is copied from a table.
//! The first line that is anything else ends the run, and is left to the layout's own reader.

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::puzzles::sudoku::cell::{self, Grid9};
use crate::puzzles::sudoku::check::{Checked, GROUP, check};
use crate::puzzles::sudoku::judge::{Facts, Judge, Record};
use crate::puzzles::sudoku::status;
use crate::run::check::{Recorder, RowTail};

pub struct Bare {
    /// What stands between a grid and its answer, in a file of pairs.
    separator: Option<u8>,
    /// The end of a passing row, by its number of clues.
    tails: OnceLock<Vec<RowTail>>,
}

impl Bare {
    /// `None` if rows need more than the kernel gives.
    pub fn new(judge: &Judge, separator: Option<u8>) -> Option<Bare> {
        let settings = &judge.settings;
        let is_plain =
            judge.notation.is_plain() && settings.solve.is_none() && !settings.echo && settings.keep.is_empty();
        is_plain.then(|| Bare { separator, tails: OnceLock::new() })
    }

    /// Judges the run that `rest` starts with, if any, and moves `rest` and `line` past it.
    pub fn take_run(&self, judge: &Judge, (rest, line): (&mut &[u8], &mut u64), recorder: &mut Recorder) {
        let mut run = Run { bare: self, judge, rest, line, recorder };
        match self.separator {
            None => while run.group::<82>(b"\n") || run.group::<83>(b"\r\n") {},
            Some(_) => while run.group::<164>(b"\n") || run.group::<165>(b"\r\n") {},
        }
    }
}

struct Run<'a, 'r, 't> {
    bare: &'a Bare,
    judge: &'a Judge,
    rest: &'a mut &'t [u8],
    line: &'a mut u64,
    recorder: &'a mut Recorder<'r>,
}

fn grid_at<const STRIDE: usize>(line: &[u8; STRIDE], start: usize) -> &Grid9 {
    line[start..].first_chunk().expect("the line holds a grid there")
}

/// A bit for each byte that is 81.
fn full(clues: &[u8; GROUP]) -> u64 {
    let flags = clues.map(|clues| u8::from(clues == 81));
    // The product gathers the low bits of eight bytes in its top byte.
    let bits = |flags: &[u8; 8]| (u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u64::from_le_bytes(std::array::from_fn(|index| bits(&flags.as_chunks().0[index])))
}

fn first(count: usize) -> u64 {
    u64::MAX.unbounded_shr(64 - count as u32)
}

impl Run<'_, '_, '_> {
    /// Judges up to a group of lines of `STRIDE` bytes, and says whether the run may go on.
    #[inline]
    fn group<const STRIDE: usize>(&mut self, ending: &[u8]) -> bool {
        let has_answers = STRIDE > 83;
        let separator = self.bare.separator.unwrap_or(0);
        let fits = |line: &[u8; STRIDE]| line.ends_with(ending) & (!has_answers || line[81] == separator);
        let lines = self.rest.as_chunks::<STRIDE>().0;
        if !lines.first().is_some_and(fits) || self.recorder.is_stopped() {
            return false;
        }
        let lines = &lines[..lines.len().min(GROUP)];
        let len = if lines.iter().fold(true, |all, line| all & fits(line)) {
            lines.len()
        } else {
            lines.iter().take_while(|it| fits(it)).count()
        };
        let check_at = |start: usize| match self.rest[start..].as_chunks::<STRIDE>().0.first_chunk::<GROUP>() {
            Some(group) => check(self.judge.settings.simd, group, len),
            None => {
                check(self.judge.settings.simd, &std::array::from_fn(|it| grid_at(&lines[it.min(len - 1)], start)), len)
            }
        };
        let puzzles = check_at(0);
        let answers = (has_answers && !self.judge.settings.no_answers).then(|| check_at(82));
        let is_full = full(&puzzles.clues);
        let mut passing = !puzzles.faulty;
        if let Some(answers) = &answers {
            let keeps = |line: &[u8; STRIDE]| cell::keeps_clues(grid_at(line, 0), grid_at(line, 82));
            passing &= !answers.faulty
                & full(&answers.clues)
                & lines.iter().rev().fold(0, |mask, it| mask << 1 | u64::from(keeps(it)));
        } else if self.judge.settings.complete {
            passing &= is_full;
        }
        if has_answers && answers.is_none() {
            passing &= lines.iter().rev().fold(0, |mask, line| mask << 1 | u64::from(cell::is_grid(grid_at(line, 82))));
        }

        let mut done = 0;
        while done < len {
            let passes = ((passing >> done).trailing_ones() as usize).min(len - done);
            self.pass(&puzzles.clues[done..done + passes], is_full >> done & first(passes), answers.is_some());
            done += passes;
            if done == len || !self.fail(&lines[done], done, &puzzles, answers.as_ref()) {
                break;
            }
            done += 1;
        }
        *self.rest = &self.rest[done * STRIDE..];
        done == GROUP
    }

    #[inline]
    fn pass(&mut self, clues: &[u8], is_full: u64, has_answers: bool) {
        let status_of = |is_full: bool| match (has_answers, is_full) {
            (true, _) => status::CORRECT,
            (false, true) => status::SOLVED,
            (false, false) => status::VALID,
        };
        let full = u64::from(is_full.count_ones());
        self.recorder.count_passes(status_of(true), full);
        self.recorder.count_passes(status_of(false), clues.len() as u64 - full);
        if self.recorder.shows_passes() {
            let format = self.recorder.format();
            let tail =
                |clues: u64| RowTail::new(format, |row| row.word(status_of(clues == 81).name).number(clues).text(""));
            self.recorder.passing_rows(*self.line, clues, self.bare.tails.get_or_init(|| (0..=81).map(tail).collect()));
        }
        *self.line += clues.len() as u64;
    }

    /// Judges a line that did not pass. False if it holds more than cells.
    fn fail<const STRIDE: usize>(
        &mut self,
        line: &[u8; STRIDE],
        index: usize,
        puzzles: &Checked,
        answers: Option<&Checked>,
    ) -> bool {
        let (puzzle, answer) = (grid_at(line, 0), (STRIDE > 83).then(|| grid_at(line, 82)));
        if !cell::is_grid(puzzle) || answer.is_some_and(|answer| !cell::is_grid(answer)) {
            return false;
        }
        let soundness = |checked: &Checked| (checked.faulty >> index & 1 == 0).then_some(checked.clues[index].into());
        let answer = answers.and(answer).map(|answer| Ok(Cow::Borrowed(&answer[..])));
        let record = Record { answer, ..Record::new(*self.line, Ok(Cow::Borrowed(puzzle))) };
        let facts = Facts { puzzle: soundness(puzzles), answer: answers.and_then(soundness), solved: None };
        self.judge.judge(&record, facts, self.recorder);
        *self.line += 1;
        true
    }
}

/// Decides how many records go through a layout's own reader before the fast path is tried again.
#[derive(Default)]
pub struct Detour(usize);

impl Detour {
    /// One after a long run, and more and more while runs stay short.
    pub fn after_run(&mut self, lines: u64) -> usize {
        self.0 = if lines >= 16 { 1 } else { (self.0 * 2).clamp(1, crate::puzzles::sudoku::judge::BATCH) };
        self.0
    }
}
