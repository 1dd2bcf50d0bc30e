//! Playing a script on a board.

use std::ops::ControlFlow;

use super::board::{Board, Direction, count_bytes};
use super::script::{self, Actions, BadScript, NO_PUSH, Script};

pub const DEFAULT_MAX_MOVES: u64 = 10_000_000;
pub const METRIC_NAMES: [&str; 4] = ["box_lines", "box_changes", "pushing_sessions", "player_lines"];

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub actions: Actions,
    pub max_moves: u64,
    pub strict_case: bool,
    pub skips_blocked: bool,
    pub stops_at_solve: bool,
    /// Whether to take the [`Metrics`].
    pub measures: bool,
}

impl Default for Rules {
    fn default() -> Rules {
        let (actions, max_moves) = (Actions::Lurd, DEFAULT_MAX_MOVES);
        Rules { actions, max_moves, strict_case: false, skips_blocked: false, stops_at_solve: false, measures: false }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Metrics {
    /// In the order of [`METRIC_NAMES`].
    pub counts: [u64; 4],
    pub first_solved_at: Option<u64>,
    last_step: Option<(Direction, bool)>,
    /// Where the last box pushed now is.
    last_box: Option<usize>,
}

impl Metrics {
    fn add(&mut self, direction: Direction, is_push: bool, board: &Board) {
        let player = board.position.player;
        let news = [
            is_push && self.last_step != Some((direction, true)),
            is_push && self.last_box != Some(player),
            is_push && !matches!(self.last_step, Some((_, true))),
            self.last_step.is_none_or(|(last, _)| last != direction),
        ];
        self.counts.iter_mut().zip(news).for_each(|(count, is_new)| *count += u64::from(is_new));
        self.last_step = Some((direction, is_push));
        if is_push {
            self.last_box = Some(player.wrapping_add(board.offsets()[direction as usize]));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offence {
    Blocked,
    /// A step that may not push met a box.
    MayNotPush,
    WrongCase,
}

/// What was carried out. The board is left as it then was.
#[derive(Clone, Copy, Default)]
pub struct Replay {
    pub moves: u64,
    pub pushes: u64,
    skipped: u64,
    pub metrics: Metrics,
    /// The move that was not allowed.
    pub illegal: Option<(Direction, Offence)>,
}

impl Replay {
    #[inline(always)]
    pub fn run(&mut self, board: &mut Board, text: &[u8], rules: &Rules, script: &mut Script) -> Result<(), BadScript> {
        *self = Replay::default();
        let is_plain = !(rules.strict_case || rules.stops_at_solve || rules.measures) && rules.actions != Actions::Gym;
        // Most scripts are letters alone, and are played as they stand.
        let is_direct = is_plain && rules.actions == Actions::Lurd && text.len() as u64 <= rules.max_moves;
        let played = if is_direct { self.play_plainly(board, text, rules) } else { 0 };
        if !is_direct || played < text.len() {
            script.read(text, played, rules.actions, rules.max_moves)?;
            let _ = script.play(&mut |letters| {
                let played = if is_plain { self.play_plainly(board, letters, rules) } else { 0 };
                letters[played..].iter().try_for_each(|&letter| self.play_one(board, letter, rules))
            });
        }
        board.recount();
        Ok(())
    }

    /// The number of the move after the last one that was played or skipped.
    pub fn next_move(&self) -> u64 {
        self.moves + self.skipped + 1
    }

    pub fn solves(&self, board: &Board) -> bool {
        board.boxes_off_goals() == 0 && self.pushes > 0
    }

    /// Plays up to the first byte that is not a legal move, and returns how many it took.
    #[inline(always)]
    fn play_plainly(&mut self, board: &mut Board, letters: &[u8], rules: &Rules) -> usize {
        let (mut played, mut skipped) = (0, 0);
        loop {
            let steps = board.step_as_written(&letters[played..]);
            self.pushes += capitals(&letters[played..played + steps]);
            played += steps;
            let Some(&letter) = letters.get(played).filter(|&&letter| script::is_letter(letter)) else { break };
            match board.step(script::direction(letter)) {
                Some(is_push) => self.pushes += u64::from(is_push),
                None if rules.skips_blocked => skipped += 1,
                None => break,
            }
            played += 1;
        }
        (self.moves, self.skipped) = (self.moves + played as u64 - skipped, self.skipped + skipped);
        played
    }

    fn play_one(&mut self, board: &mut Board, letter: u8, rules: &Rules) -> ControlFlow<()> {
        let direction = script::direction(letter);
        let outcome = if letter & NO_PUSH != 0 && board.has_box_ahead(direction) {
            Err(Offence::MayNotPush)
        } else {
            board.step(direction).ok_or(Offence::Blocked)
        };
        let offence = match outcome {
            Ok(is_push) if rules.strict_case && letter != direction.letter(is_push) => {
                board.undo(direction, is_push);
                Offence::WrongCase
            }
            Ok(is_push) => {
                (self.moves, self.pushes) = (self.moves + 1, self.pushes + u64::from(is_push));
                self.metrics.add(direction, is_push, board);
                if self.solves(board) {
                    self.metrics.first_solved_at.get_or_insert(self.moves);
                }
                return if rules.stops_at_solve && self.solves(board) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                };
            }
            Err(_) if rules.skips_blocked => {
                self.skipped += 1;
                return ControlFlow::Continue(());
            }
            Err(offence) => offence,
        };
        self.illegal = Some((direction, offence));
        ControlFlow::Break(())
    }
}

/// How many of some letters are in upper case, eight at a time.
#[inline]
fn capitals(letters: &[u8]) -> u64 {
    let (words, rest) = letters.as_chunks::<8>();
    count_bytes(words, |word| !word >> 5) + rest.iter().filter(|&&letter| letter < b'a').count() as u64
}
