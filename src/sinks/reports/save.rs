//! `--save`: every readable Sokoban level, with its shortest known solution, as a SOK file.

use std::sync::Arc;

use super::report::{Report, Start};
use crate::puzzles::sokoban::solve::Objective;
use crate::puzzles::sokoban::xsb;
use crate::puzzles::status::Status;
use crate::sinks::outcome::{Facts, Outcome};
use crate::sinks::output::{Output, WriteError};
use crate::sinks::sink::{Finished, Part, Sink, boxed};
use crate::sinks::sok;
use crate::sinks::totals::{FileTotals, Totals};
use crate::text::lines;
use crate::text::wording::counted;

pub const REPORT: Report = Report {
    flag: "save",
    help: "Write every readable level with its shortest known solution to a SOK file",
    start: Start::InFile(|output| boxed(Save { output, last: None, has_written: false })),
};

#[derive(Clone)]
struct SavedLevel {
    /// Its file, and its number there.
    place: (Arc<str>, u64),
    lines: Vec<String>,
    /// With the counts that it is compared by.
    solution: Option<([u64; 2], Vec<u8>)>,
}

impl SavedLevel {
    fn offer(&mut self, solution: Option<([u64; 2], Vec<u8>)>) {
        self.solution = self.solution.take().into_iter().chain(solution).min_by_key(|&(counts, _)| counts);
    }
}

#[derive(Clone, Default)]
struct Levels {
    levels: Vec<SavedLevel>,
    bytes: usize,
}

impl Part for Levels {
    fn wants_passes(&self) -> bool {
        true
    }

    fn add(&mut self, outcome: &Outcome) {
        let Facts::Sokoban(facts) = outcome.facts else { return };
        let Some((record, start)) = facts.level.zip(facts.start) else { return };
        let place = (record.file.clone(), record.number);
        if self.levels.last().is_none_or(|last| last.place != place) {
            let lines = sok::level(&sok::title(&lines::decode(record.title)), xsb::rows(start));
            self.bytes += lines.iter().map(|line| size_of::<String>() + line.len()).sum::<usize>();
            self.levels.push(SavedLevel { place, lines, solution: None });
        }
        for letters in facts.known_solutions() {
            let [moves, pushes] = [Objective::Moves, Objective::Pushes].map(|metric| metric.count(&letters));
            let counts = if facts.optimal() == Some(Objective::Pushes) { [pushes, moves] } else { [moves, pushes] };
            self.bytes += letters.len();
            self.levels.last_mut().into_iter().for_each(|level| level.offer(Some((counts, letters.clone()))));
        }
    }

    fn weight(&self) -> usize {
        self.bytes
    }
}

struct Save {
    output: Output,
    /// With whether its file is still open, so that more of its scripts may follow.
    last: Option<(SavedLevel, bool)>,
    has_written: bool,
}

impl Save {
    fn write_last(&mut self) -> Result<(), WriteError> {
        let Some((SavedLevel { mut lines, solution, .. }, _)) = self.last.take() else { return Ok(()) };
        lines.extend(solution.into_iter().flat_map(|(_, letters)| sok::solution(&letters)));
        let first = usize::from(!std::mem::replace(&mut self.has_written, true));
        self.output.write((lines[first..].join("\n") + "\n").as_bytes())
    }
}

impl Sink for Save {
    type Part = Levels;

    fn blank(&self) -> Levels {
        Levels::default()
    }

    fn commit(&mut self, part: Levels) -> Result<(), WriteError> {
        for level in part.levels {
            match &mut self.last {
                Some((last, true)) if last.place == level.place => last.offer(level.solution),
                _ => {
                    self.write_last()?;
                    self.last = Some((level, true));
                }
            }
        }
        Ok(())
    }

    fn end_file(&mut self, _: &FileTotals) {
        self.last.iter_mut().for_each(|(_, is_open)| *is_open = false);
    }

    fn conclude(&mut self, totals: &mut Totals) {
        let bad = totals.counts.by_status[Status::BadLevel];
        totals.notes.extend((bad > 0).then(|| format!("--save left out {}", counted(bad, "bad level"))));
    }

    /// With no level there is nothing to put in place of the old file.
    fn finish(mut self, _: &Totals) -> Finished {
        self.write_last()?;
        Ok(self.has_written.then_some(self.output))
    }
}
