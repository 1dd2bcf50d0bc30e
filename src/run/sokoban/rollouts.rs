//! The fast path: runs of rows that hold a small level, letters that solve it, and nothing else.
//!
//! The kernel reads such rows in place, and they are recorded by their counts alone. The first row that is anything
//! else ends the run, and is left to the table's own reader.

use super::replayer::Setup;
use crate::layouts::sokoban::{Actions, BarePairs};
use crate::puzzles::sokoban::rollout::{LEVEL_ROOM, SCRIPT_ROOM, SmallLevel, Solution};
use crate::run::check::Recorder;
use crate::simd::{ByteLanes, Kernel};
use crate::sinks::outcome::SolvedRows;

const BATCH: usize = 64;

/// Judges the run that the rows start with, if any, and moves past it.
pub fn take_run(setup: &Setup, recorder: &mut Recorder, rows: &mut BarePairs) {
    if !has_usual_rules(setup) || !recorder.takes_solved_rows() {
        return;
    }
    let mut solutions = [Solution::default(); BATCH];
    let mut len = BATCH;
    while len == BATCH && !recorder.is_stopped() {
        len = setup.simd.run(Confirm { rows, solutions: &mut solutions });
        let BarePairs { file, first_line, first_number, .. } = *rows;
        recorder.record_solved(&SolvedRows { file, first_line, first_number, solutions: &solutions[..len] });
        rows.first_line += len as u64;
        rows.first_number += len as u64;
    }
}

/// Whether blocked moves are skipped does not matter, since the kernel confirms no script that has one.
fn has_usual_rules(Setup { settings, rules, max_moves, .. }: &Setup) -> bool {
    !(rules.is_case_strict || rules.stops_at_solve || rules.measures)
        && settings.actions == Actions::Lurd
        && *max_moves >= SCRIPT_ROOM as u64
}

/// Passes the text of the rows that it confirms, and gives their number.
struct Confirm<'a, 'r> {
    rows: &'a mut BarePairs<'r>,
    solutions: &'a mut [Solution; BATCH],
}

impl Kernel for Confirm<'_, '_> {
    type Output = usize;

    fn plain(self) -> usize {
        0
    }

    #[inline(always)]
    fn vector<L: ByteLanes>(self, lanes: L) -> usize {
        let mut level = SmallLevel::new();
        for (index, slot) in self.solutions.iter_mut().enumerate() {
            let Some((solution, rest)) = solved_row(lanes, &mut level, self.rows.text, self.rows.separator) else {
                return index;
            };
            *slot = solution;
            self.rows.text = rest;
        }
        BATCH
    }
}

/// The first row's counts, and the text after it.
#[inline(always)]
fn solved_row<'a, L: ByteLanes>(
    lanes: L,
    level: &mut SmallLevel,
    text: &'a [u8],
    separator: u8,
) -> Option<(Solution, &'a [u8])> {
    let level_len = level.load(lanes, text.first_chunk::<LEVEL_ROOM>()?)?;
    let script = text[level_len..].strip_prefix(&[separator])?;
    let solution = level.solved_by(lanes, script.first_chunk()?)?;
    match &script[solution.moves.into()..] {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some((solution, rest)),
        _ => None,
    }
}
