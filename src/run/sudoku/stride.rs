//! The fast path: runs of lines that hold a 9x9 grid, or a grid and its answer, and nothing else.
//!
//! Such lines lie a fixed distance apart, so the kernel reads them in place, and those that pass are recorded as a
//! streak. The first line that is anything else ends the run, and is left to the layout's own reader.

use super::judging::Judging;
use crate::layouts::sudoku::{Notation, PlainLines, Record};
use crate::puzzles::sudoku::cell::{self, Grid9};
use crate::puzzles::sudoku::check::{Checked, GROUP, check};
use crate::puzzles::sudoku::grid::Grid;
use crate::puzzles::sudoku::judge::SoundClues;
use crate::puzzles::sudoku::shape::Shape;
use crate::sinks::outcome::Streak;

const ANSWER_START: usize = 82;

/// Judges the run that the lines start with, if any, and moves past it.
pub fn take_run(judging: &mut Judging, lines: &mut PlainLines) {
    match lines.form.separator {
        None => while group::<82>(judging, lines, b"\n") || group::<83>(judging, lines, b"\r\n") {},
        Some(_) => while group::<164>(judging, lines, b"\n") || group::<165>(judging, lines, b"\r\n") {},
    }
}

fn grid_at<const STRIDE: usize>(line: &[u8; STRIDE], start: usize) -> &Grid9 {
    line[start..].first_chunk().expect("the line holds a grid there")
}

#[inline(always)]
fn mask_of<Line>(lines: &[Line], test: impl Fn(&Line) -> bool) -> u64 {
    lines.iter().rev().fold(0, |mask, line| mask << 1 | u64::from(test(line)))
}

/// Judges up to a group of lines of `STRIDE` bytes, and says whether the run may go on.
#[inline]
fn group<const STRIDE: usize>(judging: &mut Judging, rest: &mut PlainLines, ending: &[u8]) -> bool {
    let has_two_grids = STRIDE > 83;
    let has_answers = has_two_grids && rest.form.has_answers;
    let separator = rest.form.separator.unwrap_or(0);
    let fits = |line: &[u8; STRIDE]| line.ends_with(ending) & (!has_two_grids || line[81] == separator);
    let lines = rest.text.as_chunks::<STRIDE>().0;
    if !lines.first().is_some_and(fits) || judging.recorder.is_stopped() {
        return false;
    }
    let lines = &lines[..lines.len().min(GROUP)];
    let do_all_fit = lines.first_chunk::<GROUP>().is_some_and(|group| group.iter().all(fits));
    let len = if do_all_fit { lines.len() } else { lines.iter().take_while(|line| fits(line)).count() };
    let simd = judging.judge.simd;
    let check_at = |start: usize| match rest.text[start..].as_chunks::<STRIDE>().0.first_chunk::<GROUP>() {
        Some(group) => check(simd, group, len),
        None => check(simd, &std::array::from_fn(|index| grid_at(&lines[index.min(len - 1)], start)), len),
    };
    let puzzles = check_at(0);
    let answers = has_answers.then(|| check_at(ANSWER_START));
    let is_full = puzzles.full;
    let mut passing = !puzzles.faulty;
    if let Some(answers) = &answers {
        let keeps_clues = mask_of(lines, |line| cell::keeps_clues(grid_at(line, 0), grid_at(line, ANSWER_START)));
        passing &= !answers.faulty & answers.full & keeps_clues;
    } else if judging.judge.needs_complete {
        passing &= is_full;
    }
    if has_two_grids && !has_answers {
        passing &= mask_of(lines, |line| cell::is_grid(grid_at(line, ANSWER_START)));
    }

    let mut done = 0;
    while done < len {
        let passes = ((passing >> done).trailing_ones() as usize).min(len - done);
        let streak = Streak {
            file: &judging.file,
            first_line: rest.first_line + done as u64,
            text: lines[done..done + passes].as_flattened(),
            stride: STRIDE,
            clues: &puzzles.clues[done..done + passes],
            has_answers,
        };
        let full_ones = is_full >> done & u64::MAX.unbounded_shr(64 - passes as u32);
        judging.recorder.record_streak(&streak, full_ones.count_ones().into());
        done += passes;
        if done == len || !judge_alone(judging, &lines[done], rest.first_line, done, &puzzles, answers.as_ref()) {
            break;
        }
        done += 1;
    }
    rest.text = &rest.text[done * STRIDE..];
    rest.first_line += done as u64;
    done == GROUP
}

/// Judges the line at `index` in its group, which did not pass. False if it holds more than cells.
fn judge_alone<const STRIDE: usize>(
    judging: &mut Judging,
    line: &[u8; STRIDE],
    first_line: u64,
    index: usize,
    puzzles: &Checked,
    answers: Option<&Checked>,
) -> bool {
    let puzzle = grid_at(line, 0);
    let second = (STRIDE > 83).then(|| grid_at(line, ANSWER_START));
    if !cell::is_grid(puzzle) || second.is_some_and(|grid| !cell::is_grid(grid)) {
        return false;
    }
    let answer = answers.and(second).map(|answer| Ok(Grid::new(Shape::NINE, answer)));
    let record = Record::answered(first_line + index as u64, Ok(Grid::new(Shape::NINE, puzzle)), answer);
    let sound = SoundClues { puzzle: puzzles.sound_clues(index), answer: answers.and_then(|it| it.sound_clues(index)) };
    let judgement = judging.judge.judge(&record.attempt, sound, None, None);
    judging.record(&Notation::usual(Shape::NINE), &record, &judgement, None);
    true
}
