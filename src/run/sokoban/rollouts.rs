//! Short scripts on small levels, which a kernel confirms before the replay gets a look.

use super::judging::Judging;
use super::replayer::Setup;
use crate::layouts::sokoban::{Legend, LevelRecord, Receiver, Rollouts, ScriptRecord, read_script};
use crate::puzzles::sokoban::rollout::{SmallLevel, Solution, WAYS, solutions};
use crate::puzzles::sokoban::script::ScriptBuilder;
use crate::puzzles::sokoban::verdict::Score;
use crate::sinks::outcome::Solved;

/// The kernel's time is lost on a script that fails, so after this many in a row it gets only every few turns.
const MAX_MISSES: u32 = 16;

/// It tries the kernel first, and records what that confirms by its counts alone.
pub struct Confirming<'a, 'r> {
    judging: Judging<'a, 'r>,
    levels: [SmallLevel; WAYS],
    builder: ScriptBuilder,
    misses: u32,
}

impl<'a, 'r> Confirming<'a, 'r> {
    /// Whether blocked moves are skipped does not matter, since the kernel confirms no script that has one.
    pub fn suits(Judging { setup: Setup { rules, .. }, recorder, .. }: &Judging) -> bool {
        !(rules.is_case_strict || rules.stops_at_solve || rules.measures) && recorder.takes_counts()
    }

    pub fn new(judging: Judging<'a, 'r>) -> Self {
        Confirming {
            judging,
            levels: std::array::from_fn(|_| SmallLevel::new()),
            builder: ScriptBuilder::default(),
            misses: 0,
        }
    }

    /// Sets up one of the levels, which is left empty if the kernel cannot play the pair.
    #[inline(always)]
    fn load(&mut self, way: usize, legend: Option<Legend>, board: &[u8], moves: &[u8]) {
        let Setup { settings, max_moves, simd, .. } = self.judging.setup;
        let is_due = self.misses < MAX_MISSES || self.misses % MAX_MISSES < WAYS as u32;
        if is_due
            && legend.is_none_or(|it| it == Legend::Xsb)
            && SmallLevel::may_hold(board)
            && let Ok(script) = read_script(moves, settings.actions, *max_moves, &mut self.builder)
        {
            self.levels[way].load(*simd, board, script);
        }
    }

    #[inline(always)]
    fn record(&mut self, level: &LevelRecord, script: &ScriptRecord, solution: Option<Solution>) {
        if let Some(solution) = solution.filter(|_| !self.judging.recorder.is_stopped()) {
            self.misses = 0;
            return self.judging.recorder.record_solved(&Solved { level, script, solution });
        }
        self.misses = self.misses.wrapping_add(1);
        self.judging.attempt(Some(level), Some(script));
    }
}

impl Receiver for Confirming<'_, '_> {
    fn attempt(&mut self, level: Option<&LevelRecord>, script: Option<&ScriptRecord>) {
        let (Some(level), Some(script)) = (level, script) else { return self.judging.attempt(level, script) };
        if let (Ok(board), Ok(moves), true) = (level.board, script.moves, std::ptr::eq(level.file, script.file)) {
            self.load(0, level.legend, board, moves);
        }
        let [solution] = solutions(std::array::from_mut(&mut self.levels[0]));
        let is_as_stated = |&Solution { moves, pushes }: &Solution| {
            script
                .claims
                .score
                .is_none_or(|it| it == Score { moves: moves.into(), pushes: pushes.into(), metrics: None })
        };
        self.record(level, script, solution.filter(is_as_stated));
    }

    fn rollouts(&mut self, rollouts: &Rollouts) {
        for (first, rows) in (0..).step_by(WAYS).zip(rollouts.rows[..rollouts.len].chunks(WAYS)) {
            for (way, row) in rows.iter().enumerate() {
                self.load(way, rollouts.legend, &row.board, &row.moves);
            }
            for (way, &solution) in solutions(&mut self.levels)[..rows.len()].iter().enumerate() {
                rollouts.with(
                    first + way,
                    #[inline(always)]
                    |level, script| self.record(level, script, solution),
                );
            }
        }
    }
}
