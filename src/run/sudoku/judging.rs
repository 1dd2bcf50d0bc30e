//! From a task's records to its recorder.

use std::sync::Arc;

use crate::layouts::sudoku::{Flaw, Notation, Record};
use crate::puzzles::sudoku::judge::Judge;
use crate::puzzles::sudoku::verdict::Judgement;
use crate::run::check::Recorder;
use crate::sinks::describe::sudoku::{self, Appended};
use crate::sinks::outcome::Facts;

pub struct Judging<'a, 'r> {
    pub judge: Judge,
    pub appended: Appended,
    pub file: Arc<str>,
    pub recorder: &'a mut Recorder<'r>,
}

impl Judging<'_, '_> {
    pub fn judge_all(&mut self, notation: &Notation, records: &[Record]) {
        if !self.recorder.is_stopped() {
            let attempts = records.iter().map(|record| &record.attempt);
            { self.judge }.judge_all(attempts, |index, judgement| self.record(notation, &records[index], judgement));
        }
    }

    #[inline(always)]
    pub fn record(&mut self, notation: &Notation, record: &Record, judgement: &Judgement<Flaw>) {
        let notation = record.notation.as_deref().unwrap_or(notation);
        let facts = sudoku::Facts { notation, attempt: &record.attempt, judgement, appended: self.appended };
        self.recorder.record(&self.file, record.line, Facts::Sudoku(&facts), &record.kept);
    }
}
