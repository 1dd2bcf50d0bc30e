//! A level with all its scripts: whether it is searched, which row shows the result, and what its file should gain.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::replayer::{Replayer, Setup};
use crate::layouts::sokoban::{LevelRecord, Origin, ScriptRecord};
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::position::Position;
use crate::puzzles::sokoban::replay::{Replay, Rules};
use crate::puzzles::sokoban::script::Script;
use crate::puzzles::sokoban::solve::{Finding, Objective, Search, shorten};
use crate::puzzles::status::Status;
use crate::sinks::describe::sokoban::{Review, Searching};

/// What `--update` does to a level. Scripts go by their numbers.
#[derive(Clone, Default)]
pub struct Change {
    /// New solutions. The last is the best.
    pub added: Vec<Vec<u8>>,
    /// The scripts that become comments.
    pub replaced: Vec<u64>,
    /// A script that solves the level, and is longer than the new one.
    pub outdone: Option<u64>,
}

/// Whoever asks for a review may know a level already, and may keep what is found.
pub trait Keeper {
    fn solve(&self, level: &Level, search: Search) -> Arc<Finding>;

    /// A later change for a level stands in for an earlier one.
    fn change(&self, _level: &LevelRecord, _change: Change) {}
}

/// What the ordinary replay makes of a level's scripts.
#[derive(Default)]
struct Replays {
    statuses: Vec<Status>,
    /// The row and the moves of the best script that is `solved`, if it is to be shortened.
    best: Option<(usize, Vec<u8>)>,
    /// The moves of those that solve the level under a title with the wrong counts.
    mistitled: Vec<Vec<u8>>,
}

impl Replays {
    fn of(setup: &Setup, replayer: &mut Replayer, level: &LevelRecord, scripts: &[Option<ScriptRecord>]) -> Replays {
        let (mut all, shortens) = (Replays::default(), setup.search.and_then(|it| it.shortens));
        for (row, script) in scripts.iter().enumerate() {
            replayer.judge(setup, Some(level), script.as_ref(), None, |facts| {
                all.statuses.push(facts.status());
                match (facts.status(), shortens) {
                    (Status::Mismatch, _) => {
                        all.mistitled.extend(facts.carried_out().filter(|it| !all.mistitled.contains(it)))
                    }
                    (Status::Solved, Some(objective)) => {
                        let both = all.best.take().into_iter().chain(facts.carried_out().map(|letters| (row, letters)));
                        all.best = both.min_by_key(|(_, letters)| objective.counts(letters));
                    }
                    _ => {}
                }
            });
        }
        all
    }

    fn is_solved(&self) -> bool {
        self.statuses.contains(&Status::Solved)
    }

    /// The row that tells of a search: the one for the missing script, or in a level file the first that failed.
    fn telling_row(&self, level: &LevelRecord) -> Option<usize> {
        let tells = |&it: &Status| it == Status::Missing || (level.origin == Origin::LevelFile && !it.passes());
        self.statuses.iter().position(tells).filter(|_| !self.is_solved())
    }

    fn is_replaced(&self, row: usize, solution: Option<&Vec<u8>>) -> bool {
        matches!(self.statuses[row], Status::Unsolved | Status::Illegal | Status::Mismatch)
            && (self.is_solved() || solution.is_some())
    }

    /// `solution` is the best that is known.
    fn change(&self, scripts: &[Option<ScriptRecord>], solution: Option<&Vec<u8>>, objective: Objective) -> Change {
        let number = |row: usize| scripts[row].map(|script| script.number);
        let outdone = self
            .best
            .as_ref()
            .filter(|(_, old)| solution.is_some_and(|new| objective.counts(new) < objective.counts(old)));
        let new = solution.filter(|it| (!self.is_solved() || outdone.is_some()) && !self.mistitled.contains(it));
        Change {
            added: self.mistitled.iter().chain(new).cloned().collect(),
            replaced: (0..scripts.len()).filter(|&row| self.is_replaced(row, solution)).filter_map(number).collect(),
            outdone: outdone.and_then(|&(row, _)| number(row)),
        }
    }
}

/// The ordinary replay has the last word on whatever a search has found.
fn solves(level: &Level, letters: &[u8]) -> bool {
    let (position, replay) = (&mut Position::new(level), &mut Replay::default());
    let is_legal = |script| replay.run(position, script, &Rules::new().strict_case(true)).is_ok();
    let solves = Script::of_letters(letters).is_some_and(is_legal) && replay.solves(position);
    debug_assert!(solves, "a search gives a solution");
    solves
}

/// One for each of the `scripts`, where `None` stands for the row of a level that lacks one.
pub fn review(
    setup: &Setup,
    replayer: &mut Replayer,
    level: &LevelRecord,
    scripts: &[Option<ScriptRecord>],
    keeper: &impl Keeper,
) -> Vec<Review> {
    let mut reviews = vec![Review::default(); scripts.len()];
    let Some(Searching { search, shortens }) = setup.search else { return reviews };
    let replays = Replays::of(setup, replayer, level, scripts);
    let telling_row = replays.telling_row(level).filter(|_| setup.awaits_solution(level));
    replayer.judge(setup, Some(level), None, None, |facts| {
        let Some(start) = facts.start else { return };
        let is_searched = search.optimal.is_some() || (telling_row.is_some() && replays.mistitled.is_empty());
        if is_searched || shortens.is_some() {
            setup.calm_bytes.store(0, Relaxed);
        }
        let finding = is_searched.then(|| keeper.solve(start, search));
        let found = match finding.as_deref() {
            Some(Finding::Solution(letters)) => Some(letters).filter(|it| solves(start, it)),
            _ => replays.mistitled.iter().min_by_key(|letters| facts.objective().counts(letters)),
        };
        let mut shown = replays.best.clone().or_else(|| telling_row.zip(found.cloned()));
        let keep = |shown: &Option<(usize, Vec<u8>)>| {
            let change = replays.change(scripts, shown.as_ref().map(|(_, letters)| letters), facts.objective());
            if !change.added.is_empty() || !change.replaced.is_empty() {
                keeper.change(level, change);
            }
        };
        // What has been found so far must outlast a Ctrl-C during the shortening.
        keep(&shown);
        if let Some(((_, letters), objective)) = shown.as_mut().zip(shortens) {
            let shorter = shorten(start, letters, objective, search.limits);
            if solves(start, &shorter) {
                *letters = shorter;
                keep(&shown);
            }
        }
        let solution = shown.as_ref().map(|(_, letters)| letters);
        for (row, review) in reviews.iter_mut().enumerate() {
            *review = Review {
                finding: finding.clone(),
                tells_finding: telling_row == Some(row),
                solution: shown.as_ref().filter(|(shown, _)| *shown == row).map(|(_, letters)| letters.clone()),
                is_replaced: setup.updates && replays.is_replaced(row, solution),
            };
        }
    });
    reviews
}
