//! The fast path for short scripts on small levels, which a kernel plays in place of the ordinary replay.

use std::sync::Arc;

use super::judging::Judging;
use super::replayer::Setup;
use crate::layouts::sokoban::{LevelRecord, LevelScripts, MAX_ROLLOUTS, Receiver, Rollouts, ScriptRecord};
use crate::puzzles::sokoban::rollout::{self, Counts, Trial};
use crate::puzzles::sokoban::script::ScriptBuilder;
use crate::puzzles::sokoban::verdict::{Claims, Score};
use crate::sinks::describe::sokoban::{self as describe, ReplayCounts};
use crate::sinks::outcome::{Facts, Solved, SolvedReplays, streaks};
use crate::text::sokoban::{Legend, read_script};

/// The kernel's time is wasted on a level or a script that it cannot take. After this many of those in a row, only one
/// in this many is tried.
const MAX_MISSES: u32 = 8;

/// A receiver that tries the kernel first. Of a script that the kernel plays, it records only the verdict and the counts.
pub struct KernelReceiver<'a, 'r> {
    pub judging: Judging<'a, 'r>,
    trials: Vec<Trial>,
    builder: ScriptBuilder,
    misses: u32,
}

impl<'a, 'r> KernelReceiver<'a, 'r> {
    /// Whether the kernel may be used.
    pub fn suits(Judging { setup: Setup { rules, .. }, recorder, .. }: &Judging) -> bool {
        !(rules.is_case_strict || rules.stops_at_solve || rules.measures) && recorder.passes_need_only_counts()
    }

    pub fn new(judging: Judging<'a, 'r>) -> Self {
        KernelReceiver { judging, trials: Vec::new(), builder: ScriptBuilder::default(), misses: 0 }
    }

    /// Runs the kernel on some levels and their scripts. Each pair's result is then in its trial.
    #[inline(always)]
    fn play<'t>(&mut self, legend: Option<Legend>, pairs: impl ExactSizeIterator<Item = [&'t [u8]; 2]>) {
        let Setup { settings, rules, max_moves, simd, .. } = self.judging.setup;
        let is_due = self.misses < MAX_MISSES || self.misses % MAX_MISSES.pow(2) < MAX_MISSES;
        let is_tried = is_due && matches!(legend, None | Some(Legend::Xsb));
        self.trials.resize_with(self.trials.len().max(pairs.len()), Trial::new);
        let trials = &mut self.trials[..pairs.len()];
        for (trial, [board, moves]) in trials.iter_mut().zip(pairs) {
            let builder = &mut self.builder;
            trial.set(
                board,
                #[inline(always)]
                || is_tried.then_some(builder).and_then(|it| read_script(moves, settings.actions, *max_moves, it).ok()),
            );
        }
        rollout::play(*simd, trials, rules.skips_blocked);
    }

    /// The counts of the trial at `index`, if its script solves its level.
    #[inline(always)]
    fn counts_if_solved(&mut self, index: usize) -> Option<Counts> {
        let played = self.trials[index].counts();
        self.misses = if played.is_some() { 0 } else { self.misses.wrapping_add(1) };
        played.and_then(|(counts, is_solved)| is_solved.then_some(counts))
    }

    #[inline(always)]
    fn record_solved(&mut self, file: &Arc<str>, rows: &[Solved]) {
        let has_solution_column = self.judging.setup.search.is_some();
        self.judging.recorder.record_solved(&SolvedReplays { file, rows, has_solution_column });
    }

    /// Records the script of the trial at `index`, which is not known to pass. It is replayed if the kernel has not
    /// played it, if its title bears on its verdict, or if a sink needs its last position.
    #[inline(never)]
    fn record_other(&mut self, index: usize, level: &LevelRecord, script: &ScriptRecord) {
        let (trial, Judging { setup, recorder, .. }) = (&self.trials[index], &mut self.judging);
        if let Some((Counts { moves, pushes, boxes }, false)) = trial.counts()
            && *script.claims == Claims::default()
            && recorder.failures_need_only_counts()
            && let Some(verdict) = trial.failure()
        {
            let counts = Some(ReplayCounts { moves: moves.into(), pushes: pushes.into(), boxes: boxes.into() });
            let facts = describe::Facts { counts, ..setup.facts(Some(level), Some(script), verdict) };
            return recorder.record(script.file, script.line, Facts::Sokoban(&facts), None, level.kept);
        }
        self.judging.attempt(Some(level), Some(script));
    }

    /// Plays one script as the first trial, and records it if it solves its level.
    #[inline(always)]
    pub fn play_and_record_if_solved(&mut self, level: &LevelRecord, script: &ScriptRecord) -> bool {
        let texts = level.board.ok().zip(script.moves.ok()).filter(|_| std::ptr::eq(level.file, script.file));
        self.play(level.legend, [texts.unwrap_or_default().into()].into_iter());
        let is_as_stated = |&Counts { moves, pushes, .. }: &Counts| {
            let made = Score { moves: moves.into(), pushes: pushes.into(), metrics: None };
            script.claims.score.is_none_or(|stated| stated == made)
        };
        let Some(counts) = self.counts_if_solved(0).filter(is_as_stated) else { return false };
        let (&LevelRecord { number: level, title, kept, .. }, line) = (level, script.line);
        self.record_solved(script.file, &[Solved { line, level, script: script.number, title, kept, counts }]);
        true
    }
}

impl Receiver for KernelReceiver<'_, '_> {
    fn begin(&mut self, level: &LevelRecord, scripts: LevelScripts, is_continued: bool) {
        self.judging.begin(level, scripts, is_continued);
    }

    fn attempt(&mut self, level: Option<&LevelRecord>, script: Option<&ScriptRecord>) {
        match level.zip(script) {
            Some((level, script)) if self.play_and_record_if_solved(level, script) => {}
            Some((level, script)) => self.record_other(0, level, script),
            None => self.judging.attempt(level, script),
        }
    }

    fn rollouts(&mut self, rollouts: &Rollouts) {
        self.play(rollouts.legend, rollouts.rows[..rollouts.len].iter().map(|it| [&*it.board, &*it.moves]));
        let (mut rows, mut passing) = ([Solved::default(); MAX_ROLLOUTS], 0);
        for (index, (solved, row)) in rows.iter_mut().zip(&rollouts.rows[..rollouts.len]).enumerate() {
            if let Some(counts) = self.counts_if_solved(index) {
                let level = rollouts.first_number + index as u64;
                *solved = Solved { line: row.line, level, script: 1, title: &row.title, kept: &row.kept, counts };
                passing |= 1 << index;
            }
        }
        for (solved, other) in streaks(passing, rollouts.len) {
            self.record_solved(rollouts.file, &rows[solved]);
            if let Some(index) = other {
                rollouts.with(index, |level, script| self.record_other(index, level, script));
            }
        }
    }
}
