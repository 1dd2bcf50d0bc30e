//! Where a task puts its verdicts: they are counted, and each sink prepares its part of them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::seen::Seen;
use crate::layouts::sokoban::ScriptRecord;
use crate::layouts::tasks::{Notes, TaskEnd};
use crate::puzzles::sameness::Sameness;
use crate::puzzles::status::{PerStatus, Status};
use crate::run::pipeline::Outlet;
use crate::sinks::outcome::{Facts, Outcome, Repeat, Solved, Streak};
use crate::sinks::sink::{Blanks, Part};
use crate::sinks::totals::{Counts, Standing};
use crate::source::InputError;
use crate::source::table::Field;

/// Parts are handed on once they hold this much, however many records a task makes.
const SPILL_BYTES: usize = 1 << 20;

/// What every task of a run shares.
pub struct Plan {
    pub standings: PerStatus<Standing>,
    pub fail_fast: bool,
    /// If records are compared with earlier ones, and so are held back.
    pub sameness: Option<Sameness>,
    /// One for each sink.
    pub blanks: Vec<Blanks>,
}

/// A file being checked.
pub struct File {
    pub name: Arc<str>,
    pub is_from_a_folder: bool,
    /// A task found that the file cannot be read on.
    pub is_given_up: AtomicBool,
}

/// Records that have been judged, but not compared with earlier ones.
pub struct Held {
    pub weight: usize,
    pub record: Box<Settle>,
}

pub type Settle = dyn FnOnce(&mut Seen, &mut Recorder) + Send;

/// The results of some records of one file.
pub struct Segment {
    pub file: Arc<File>,
    pub parts: Vec<Box<dyn Part>>,
    pub held: Vec<Held>,
    pub counts: Counts,
    /// Of the tasks that have ended.
    pub notes: Option<Notes>,
    pub error: Option<InputError>,
    pub ends_file: bool,
}

impl Segment {
    fn new(file: Arc<File>, plan: &Plan) -> Segment {
        let parts = plan.blanks.iter().map(|blank| blank()).collect();
        Segment { file, parts, held: Vec::new(), counts: Counts::default(), notes: None, error: None, ends_file: false }
    }

    pub fn weight(&self) -> usize {
        let parts = self.parts.iter().map(|part| part.weight());
        size_of::<Segment>() + parts.chain(self.held.iter().map(|held| held.weight)).sum::<usize>()
    }
}

pub struct Recorder<'a> {
    plan: &'a Plan,
    outlet: Outlet<'a, Vec<Segment>>,
    /// The segments of earlier files in this unit.
    closed: Vec<Segment>,
    segment: Segment,
    /// The parts that take records which passed.
    takers_of_passes: Vec<usize>,
    records_since_weighing: usize,
    is_stopped: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(plan: &'a Plan, outlet: Outlet<'a, Vec<Segment>>, file: Arc<File>) -> Self {
        let segment = Segment::new(file, plan);
        let takers_of_passes = (0..segment.parts.len()).filter(|&index| segment.parts[index].wants_passes()).collect();
        Recorder {
            plan,
            outlet,
            closed: Vec::new(),
            segment,
            takers_of_passes,
            records_since_weighing: 0,
            is_stopped: false,
        }
    }

    pub fn file_name(&self) -> Arc<str> {
        self.segment.file.name.clone()
    }

    /// Whether further records would be ignored.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// If there is one, records must be held, and recorded once they are settled.
    #[inline]
    pub fn sameness(&self) -> Option<Sameness> {
        self.plan.sameness
    }

    pub fn hold(&mut self, held: Held) {
        self.segment.held.push(held);
        self.spill();
    }

    #[inline(always)]
    pub fn record(&mut self, file: &Arc<str>, line: u64, facts: Facts, repeat: Option<&Repeat>, kept: &[Field]) {
        if self.is_stopped {
            return;
        }
        let status = repeat.map_or_else(|| facts.status(), |repeat| repeat.status);
        let standing = self.plan.standings[status];
        let outcome = Outcome { file, line, status, standing, facts, repeat, kept };
        self.segment.counts.count(status, standing, 1);
        if standing == Standing::Passed {
            self.takers_of_passes.iter().for_each(|&index| self.segment.parts[index].add(&outcome));
        } else {
            self.segment.parts.iter_mut().for_each(|part| part.add(&outcome));
            self.segment.counts.has_unread_tags |= facts.holds_unread_tag();
            self.segment.counts.fits_other_boxes |= matches!(facts, Facts::Sudoku(it) if it.fails_only_by_boxes());
            self.is_stopped = self.plan.fail_fast && standing == Standing::Failed;
        }
        self.spill_if_full(1);
    }

    /// `full` is how many of the grids have no blank.
    #[inline]
    pub fn record_streak(&mut self, streak: &Streak, full: u64) {
        if self.is_stopped || streak.clues.is_empty() {
            return;
        }
        for (is_full, records) in [(true, full), (false, streak.clues.len() as u64 - full)] {
            self.segment.counts.count(streak.verdict::<()>(is_full).status(), Standing::Passed, records);
        }
        self.takers_of_passes.iter().for_each(|&index| self.segment.parts[index].add_streak(streak));
        self.spill_if_full(streak.clues.len().div_ceil(8));
    }

    /// Whether the counts of solved replays are enough for every sink.
    pub fn takes_counts(&self) -> bool {
        self.takers_of_passes.iter().all(|&index| self.segment.parts[index].takes_counts())
    }

    #[inline(always)]
    pub fn record_solved(&mut self, solved: &Solved) {
        self.segment.counts.count(Status::Solved, Standing::Passed, 1);
        for &index in &self.takers_of_passes {
            self.segment.parts[index].add_solved(solved);
        }
        self.spill_if_full(1);
    }

    pub fn record_unplayed(&mut self, script: &ScriptRecord) {
        self.segment.parts.iter_mut().for_each(|part| part.add_unplayed(script));
    }

    /// Goes on with the next file of a unit.
    pub(super) fn begin(&mut self, file: Arc<File>) {
        self.closed.push(std::mem::replace(&mut self.segment, Segment::new(file, self.plan)));
    }

    pub(super) fn end_task(&mut self, end: TaskEnd) {
        match end {
            Ok(notes) => self.segment.notes.get_or_insert_default().add(notes),
            Err(_) if self.is_stopped => {}
            Err(error) => {
                self.segment.file.is_given_up.store(true, Relaxed);
                self.segment.error.get_or_insert(error);
            }
        }
    }

    pub(super) fn end_file(&mut self) {
        self.segment.ends_file = true;
    }

    pub(super) fn into_segments(mut self) -> Vec<Segment> {
        self.closed.push(self.segment);
        self.closed
    }

    #[inline]
    fn spill_if_full(&mut self, records: usize) {
        self.records_since_weighing += records;
        if self.records_since_weighing >= 64 {
            self.spill();
        }
    }

    #[inline(never)]
    fn spill(&mut self) {
        self.records_since_weighing = 0;
        if !self.is_stopped
            && self.closed.iter().chain([&self.segment]).map(Segment::weight).sum::<usize>() >= SPILL_BYTES
        {
            self.begin(self.segment.file.clone());
            self.is_stopped = (self.outlet)(std::mem::take(&mut self.closed)).is_break();
        }
    }
}
