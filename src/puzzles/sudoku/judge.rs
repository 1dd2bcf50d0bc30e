//! From records to verdicts and rows.

use std::sync::Arc;

use super::cell::{self, Grid9};
use super::check::{GROUP, check};
use super::solve::{Count, Solved, solve_all};
use super::{Settings, Shape, rules, status};
use crate::layouts::sudoku::flaw::Flaw;
use crate::layouts::sudoku::notation::Notation;
use crate::layouts::sudoku::scan::Grid;
use crate::run::check::Recorder;
use crate::sinks::Status;
use crate::sinks::picture::{Frame, Look, Picture};

/// How many records are judged together. The solver's lanes stay full for all but the last few.
pub const BATCH: usize = 1024;

pub struct Record<'a> {
    pub line: u64,
    pub puzzle: Grid<'a>,
    pub answer: Option<Grid<'a>>,
    /// The `--keep` fields, rendered.
    pub kept: Vec<u8>,
}

impl<'a> Record<'a> {
    pub fn new(line: u64, puzzle: Grid<'a>) -> Self {
        Record { line, puzzle, answer: None, kept: Vec::new() }
    }

    pub fn into_owned(self) -> Record<'static> {
        let own = |grid: Grid| grid.map(|cells| cells.into_owned().into());
        Record { line: self.line, puzzle: own(self.puzzle), answer: self.answer.map(own), kept: self.kept }
    }
}

/// The number of clues of a grid that breaks no rule.
pub type Soundness = Option<usize>;

/// What the kernels found out about one record.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub puzzle: Soundness,
    pub answer: Soundness,
    pub solved: Option<(Count, &'a [u8])>,
}

pub struct Judge {
    pub settings: Arc<Settings>,
    pub notation: Notation,
}

impl Judge {
    pub fn judge_all(&self, records: &[Record], recorder: &mut Recorder) {
        if recorder.is_stopped() {
            return;
        }
        let puzzles = self.soundness(records.iter().map(|record| record.puzzle.as_deref().ok()));
        let answers = self.soundness(records.iter().map(|record| record.answer.as_ref()?.as_deref().ok()));
        let solved = self.settings.solve.map(|limits| {
            let sound =
                records.iter().zip(&puzzles).filter_map(|(record, clues)| clues.and(record.puzzle.as_deref().ok()));
            solve_all(self.settings.simd, self.notation.shape, &sound.collect::<Vec<_>>(), limits)
        });
        let mut solved = solved.iter().flat_map(|Solved { counts, solutions }| {
            counts.iter().copied().zip(solutions.chunks_exact(self.notation.shape.cells()))
        });
        for ((record, &puzzle), &answer) in records.iter().zip(&puzzles).zip(&answers) {
            self.judge(record, Facts { puzzle, answer, solved: puzzle.and_then(|_| solved.next()) }, recorder);
        }
    }

    fn soundness<'a>(&self, grids: impl Iterator<Item = Option<&'a [u8]>>) -> Vec<Soundness> {
        let (shape, grids) = (self.notation.shape, grids.collect::<Vec<_>>());
        if shape != Shape::NINE {
            return grids
                .iter()
                .map(|grid| grid.filter(|it| rules::first_clash(shape, it).is_none()).map(cell::clues))
                .collect();
        }
        const NOT_A_GRID: &Grid9 = &[0; 81];
        let mut soundness = Vec::with_capacity(grids.len());
        for grids in grids.chunks(GROUP) {
            if grids.iter().all(Option::is_none) {
                soundness.extend(grids.iter().map(|_| None));
                continue;
            }
            let mut group = [NOT_A_GRID; GROUP];
            for (slot, grid) in group.iter_mut().zip(grids) {
                *slot = grid.and_then(<[u8]>::first_chunk).unwrap_or(NOT_A_GRID);
            }
            let checked = check(self.settings.simd, &group, grids.len());
            soundness
                .extend((0..grids.len()).map(|it| (checked.faulty >> it & 1 == 0).then_some(checked.clues[it].into())));
        }
        soundness
    }

    /// The first status that applies.
    fn status(&self, record: &Record, facts: Facts) -> Status {
        let Ok(puzzle) = &record.puzzle else { return status::MALFORMED };
        let Some(clues) = facts.puzzle else { return status::INVALID };
        let is_right = |answer: &[u8]| facts.answer == Some(puzzle.len()) && cell::keeps_clues(puzzle, answer);
        match (&record.answer, facts.solved.map(|(count, _)| count)) {
            (Some(answer), _) if !answer.as_deref().is_ok_and(is_right) => status::WRONG,
            (None, _) if self.settings.complete && clues < puzzle.len() => status::INCOMPLETE,
            (_, Some(Count { gave_up: true, .. })) => status::GAVE_UP,
            (_, Some(Count { solutions: 0, .. })) => status::UNSOLVABLE,
            (_, Some(_)) if self.settings.solve.is_some_and(|limits| limits.solutions == 1) => status::SOLVABLE,
            (_, Some(Count { solutions: 1, .. })) => status::UNIQUE,
            (_, Some(_)) => status::MULTIPLE,
            (Some(_), None) => status::CORRECT,
            (None, None) if clues == puzzle.len() => status::SOLVED,
            (None, None) => status::VALID,
        }
    }

    pub fn judge(&self, record: &Record, facts: Facts, recorder: &mut Recorder) {
        let status = self.status(record, facts);
        let mut detail = String::new();
        if !status.passes && recorder.needs_detail(status) {
            let marks;
            (detail, marks) = self.explain(record, status, facts);
            recorder.report((record.line, status, &detail), String::new, || self.draw(record, status, &marks));
        }
        let Some(row) = recorder.record(record.line, status) else { return };
        let puzzle = record.puzzle.as_deref().ok();
        let clues = facts.puzzle.or_else(|| puzzle.map(cell::clues));
        let mut row = row.word(status.name).measured(clues.map(|clues| clues as u64)).text(&detail);
        if self.settings.solve.is_some() {
            row = row.measured(facts.solved.filter(|(count, _)| !count.gave_up).map(|(count, _)| count.solutions));
            row = match facts.solved.filter(|(count, _)| count.solutions > 0) {
                Some((_, solution)) => row.word_with(|out| self.notation.write(solution, out)),
                None => row.nothing(),
            };
        }
        if self.settings.echo {
            row = match puzzle {
                Some(puzzle) => row.word_with(|out| self.notation.write(puzzle, out)),
                None => row.nothing(),
            };
        }
        row.rendered(&record.kept).end();
    }

    /// The detail of a status that does not pass, and the cells at fault.
    fn explain(&self, record: &Record, status: Status, facts: Facts) -> (String, Vec<usize>) {
        let (notation, shape) = (&self.notation, self.notation.shape);
        let puzzle = match &record.puzzle {
            Ok(puzzle) => puzzle,
            Err(flaw) => return (flaw.to_string(), Vec::new()),
        };
        let solutions = facts.solved.map_or(0, |(count, _)| count.solutions);
        let limits = self.settings.solve;
        let located = match (status, &record.answer) {
            (status::INVALID, _) => {
                rules::first_clash(shape, puzzle).map(|it| (it.describe(puzzle, notation), it.cells.to_vec()))
            }
            (status::WRONG, Some(Ok(answer))) => rules::fault_of_answer(puzzle, answer, notation),
            (status::INCOMPLETE, _) => puzzle.iter().position(|&it| !cell::is_filled(it)).map(|first| {
                let blanks = puzzle.len() - cell::clues(puzzle);
                (format!("{blanks} of {} cells blank; the first is {}", puzzle.len(), shape.square(first)), vec![first])
            }),
            _ => None,
        };
        let detail = match (status, &record.answer) {
            (status::WRONG, Some(Err(Flaw::Empty(_)))) => "the answer is empty".to_owned(),
            (status::WRONG, Some(Err(flaw))) => format!("the answer is not a grid: {flaw}"),
            (status::UNSOLVABLE, _) => "no clues clash but there is no solution".to_owned(),
            (status::MULTIPLE, _) if limits.is_some_and(|it| it.solutions == solutions) => {
                format!("at least {solutions} solutions")
            }
            (status::MULTIPLE, _) => format!("{solutions} solutions"),
            (status::GAVE_UP, _) => {
                format!(
                    "past the limit of {} guesses (--max-steps) with {solutions} found",
                    limits.map_or(0, |it| it.guesses)
                )
            }
            _ => String::new(),
        };
        located.unwrap_or((detail, Vec::new()))
    }

    fn draw(&self, record: &Record, status: Status, marks: &[usize]) -> Option<Picture> {
        let (puzzle, shape) = (record.puzzle.as_deref().ok()?, self.notation.shape);
        let answer = record.answer.as_ref().and_then(|answer| answer.as_deref().ok());
        let shown = answer.filter(|_| status == status::WRONG).unwrap_or(puzzle);
        let marks: Vec<_> = marks.iter().map(|&index| shape.square(index)).collect();
        let frame = Frame::Boxes(shape.box_height, shape.box_width);
        Some(Picture::new(frame, (shape.size(), shape.size()), &marks, |square| {
            let index = square.row * shape.size() + square.column;
            let look = match (cell::is_filled(shown[index]), cell::is_filled(puzzle[index])) {
                (false, _) => Look::Empty,
                (true, true) => Look::Given,
                (true, false) => Look::Filled,
            };
            (self.notation.symbol(shown[index]), look)
        }))
    }
}
