//! From a task's levels and scripts to its recorder.

use super::replayer::{Replayer, Setup};
use super::searching;
use crate::layouts::sokoban::{LevelRecord, Receiver, ScriptRecord};
use crate::puzzles::sokoban::solve::Finding;
use crate::puzzles::sokoban::verdict::Verdict;
use crate::run::check::Recorder;
use crate::sinks::describe::sokoban as describe;
use crate::sinks::outcome::{Facts, Repeat};

pub struct Judging<'a, 'r> {
    pub setup: &'a Setup,
    pub replayer: &'a mut Replayer,
    pub recorder: &'a mut Recorder<'r>,
}

impl Judging<'_, '_> {
    /// `compare` says which earlier level this one repeats.
    #[inline(always)]
    pub fn judge(
        &mut self,
        level: Option<&LevelRecord>,
        script: Option<&ScriptRecord>,
        finding: Option<&Finding>,
        compare: impl FnOnce(&describe::Facts) -> Option<Repeat>,
    ) {
        if self.recorder.is_stopped() {
            return;
        }
        self.replayer.judge(self.setup, level, script, finding, |facts| {
            // A bad level has one row, however many scripts it has.
            let has_had_row = matches!(facts.verdict, Verdict::BadLevel(_)) && script.is_some_and(|it| it.number > 1);
            let place = facts.script.map(|it| (it.file, it.line)).or(level.map(|it| (it.file, it.line)));
            if let Some((file, line)) = place.filter(|_| !has_had_row) {
                let kept = level.map_or(&[][..], |level| level.kept);
                self.recorder.record(file, line, Facts::Sokoban(facts), compare(facts).as_ref(), kept);
            }
        });
    }
}

impl Receiver for Judging<'_, '_> {
    #[inline(never)]
    fn attempt(&mut self, level: Option<&LevelRecord>, script: Option<&ScriptRecord>) {
        self.judge(level, script, None, |_| None);
    }
}

/// It searches too. Being apart, it costs plain replays nothing.
pub struct Solving<'a, 'r>(pub Judging<'a, 'r>);

impl Receiver for Solving<'_, '_> {
    fn attempt(&mut self, level: Option<&LevelRecord>, script: Option<&ScriptRecord>) {
        let Solving(judging) = self;
        if !judging.recorder.is_stopped() {
            let finding = searching::finding(judging.setup, judging.replayer, level, script);
            judging.judge(level, script, finding.as_deref(), |_| None);
        }
    }
}
