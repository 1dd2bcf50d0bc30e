//! What the game knows, and what each command does to it.

use std::ops::ControlFlow;
use std::time::Duration;

use super::SaveFile;
use crate::puzzles::sokoban::StoredLevel;
use crate::puzzles::sokoban::board::{Board, Direction};
use crate::puzzles::sokoban::replay::DEFAULT_MAX_MOVES;
use crate::puzzles::sokoban::script::{self, Actions, Script};
use crate::simd::Simd;

const PACES: [u64; 6] = [600, 300, 150, 75, 30, 10];

#[derive(Clone, Copy)]
pub enum Command {
    Move(Direction),
    Undo,
    Restart,
    NextLevel,
    PreviousLevel,
    Pause,
    Faster,
    Slower,
    /// The time for the next move of a script has come.
    Tick,
}

/// A script being played back.
pub struct Playback {
    pub script: Vec<Direction>,
    pub is_paused: bool,
    pace: usize,
}

pub struct Game {
    pub levels: Vec<StoredLevel>,
    pub index: usize,
    simd: Simd,
    pub board: Board,
    pub is_playable: bool,
    /// Each step, and whether it pushed.
    pub history: Vec<(Direction, bool)>,
    pub pushes: usize,
    pub playback: Option<Playback>,
    save: Option<SaveFile>,
    /// What the last command has to say.
    pub message: String,
    /// For each solution that could not be saved, the cause and the solution.
    pub unsaved: Vec<String>,
}

impl Game {
    pub fn new(levels: Vec<StoredLevel>, index: usize, simd: Simd, save: Option<SaveFile>, watches: bool) -> Game {
        let mut game = Game {
            levels,
            index,
            simd,
            board: Board::default(),
            is_playable: false,
            history: Vec::new(),
            pushes: 0,
            playback: watches.then(|| Playback { script: Vec::new(), is_paused: false, pace: 2 }),
            save,
            message: String::new(),
            unsaved: Vec::new(),
        };
        game.start(index);
        game
    }

    pub fn is_won(&self) -> bool {
        self.is_playable && self.board.boxes_off_goals() == 0 && self.pushes > 0
    }

    /// How long until the next [`Command::Tick`], if one is due.
    pub fn pace(&self) -> Option<Duration> {
        let playback = self.playback.as_ref().filter(|it| !it.is_paused && self.history.len() < it.script.len())?;
        Some(Duration::from_millis(PACES[playback.pace]))
    }

    pub fn apply(&mut self, command: Command) {
        match (command, &mut self.playback) {
            (Command::NextLevel, _) if self.index + 1 < self.levels.len() => self.start(self.index + 1),
            (Command::PreviousLevel, _) if self.index > 0 => self.start(self.index - 1),
            (Command::Restart, _) => self.start(self.index),
            _ if !self.is_playable => {}
            (Command::Pause, Some(playback)) => playback.is_paused = !playback.is_paused,
            (Command::Faster, Some(playback)) => playback.pace = (playback.pace + 1).min(PACES.len() - 1),
            (Command::Slower, Some(playback)) => playback.pace = playback.pace.saturating_sub(1),
            (Command::Tick, _) => self.play_next(),
            (Command::Move(Direction::Right), Some(playback)) => {
                playback.is_paused = true;
                self.play_next();
            }
            (Command::Move(Direction::Left) | Command::Undo, Some(playback)) => {
                playback.is_paused = true;
                self.undo();
            }
            (Command::Undo, None) => self.undo(),
            (Command::Move(direction), None) => self.play(direction),
            _ => {}
        }
    }

    fn start(&mut self, index: usize) {
        let level = &self.levels[index];
        let loaded = level.board.clone().and_then(|text| self.board.load(self.simd, &text, level.legend));
        (self.index, self.pushes, self.is_playable) = (index, 0, loaded.is_ok());
        self.history.clear();
        self.message = loaded.err().map(|fault| format!("This level cannot be played: {fault}")).unwrap_or_default();
        let Some(playback) = &mut self.playback else { return };
        playback.script.clear();
        let mut script = Script::default();
        match level
            .scripts
            .first()
            .filter(|_| self.is_playable)
            .map(|text| script.read(text, 0, Actions::Lurd, DEFAULT_MAX_MOVES))
        {
            None if self.is_playable => self.message = "This level has no script.".to_owned(),
            None => {}
            Some(Err(fault)) => self.message = format!("The script cannot be played: {fault}"),
            Some(Ok(())) => {
                let _ = script.play(&mut |letters| {
                    playback.script.extend(letters.iter().map(|&letter| script::direction(letter)));
                    ControlFlow::<()>::Continue(())
                });
            }
        }
    }

    fn step(&mut self, direction: Direction) -> bool {
        let Some(is_push) = self.board.step(direction) else { return false };
        self.history.push((direction, is_push));
        self.pushes += usize::from(is_push);
        true
    }

    fn play(&mut self, direction: Direction) {
        if self.is_won() || !self.step(direction) || !self.is_won() {
            return;
        }
        let Some(save) = &self.save else { return };
        let (level, moves) = (
            &self.levels[self.index],
            self.history.iter().map(|&(it, is_push)| char::from(it.letter(is_push))).collect::<String>(),
        );
        match save.add(level, &moves) {
            Ok(()) => self.message = format!("Saved to {}.", save.name()),
            Err(error) => {
                self.message = format!("Not saved: {error}");
                self.unsaved.push(format!(
                    "{}: {error}; the solution of level {} is {moves}",
                    save.name(),
                    self.index + 1
                ));
            }
        }
    }

    fn play_next(&mut self) {
        let Some(&direction) = self.playback.as_ref().and_then(|it| it.script.get(self.history.len())) else { return };
        if !self.step(direction) {
            self.message = format!(
                "Move {} ({}) is blocked by {}.",
                self.history.len() + 1,
                direction.name(),
                self.board.obstacle(direction).0
            );
            self.playback.iter_mut().for_each(|playback| playback.is_paused = true);
        }
    }

    fn undo(&mut self) {
        if let Some((direction, was_push)) = self.history.pop() {
            self.board.undo(direction, was_push);
            self.pushes -= usize::from(was_push);
            self.message.clear();
        }
    }
}
