//! Levels and scripts that were read in turn, packed for a worker to judge.

use std::ops::Range;
use std::sync::Arc;

use crate::layouts::sokoban::{FoundLevel, FoundScript, LevelRecord, Receiver, ScriptRecord};
use crate::puzzles::sokoban::verdict::Claims;
use crate::source::table::Field;
use crate::text::sokoban::{BadLevel, BadScript, Legend};

/// Here and in a script, `file` is an index into the names of a run of the packer.
#[derive(Clone)]
struct PackedLevel {
    file: usize,
    line: u64,
    first_line: u64,
    number: u64,
    title: Range<usize>,
    board: Result<Range<usize>, Box<BadLevel>>,
    legend: Option<Legend>,
    kept: Vec<Field<'static>>,
    is_attempt: bool,
}

struct PackedScript {
    file: usize,
    line: u64,
    number: u64,
    claims: Claims,
    moves: Result<Range<usize>, Box<BadScript>>,
}

#[derive(Default)]
pub struct Pack {
    bytes: Vec<u8>,
    /// How many of the bytes are a level that an earlier pack had too.
    carried: usize,
    levels: Vec<PackedLevel>,
    /// A row each: an index into `levels`, a script, or both.
    attempts: Vec<(Option<usize>, Option<PackedScript>)>,
    /// The lengths of those three in the pack before.
    usual_lengths: [usize; 3],
}

/// A new vector, since growing the old one would stay in the heap of the thread that made it.
fn roomy<T>(items: &mut Vec<T>, len: usize) -> Vec<T> {
    let mut moved = Vec::with_capacity(len + len / 4);
    moved.append(items);
    moved
}

impl Pack {
    #[inline(always)]
    fn store(&mut self, bytes: &[u8]) -> Range<usize> {
        self.bytes.extend_from_slice(bytes);
        self.bytes.len() - bytes.len()..self.bytes.len()
    }

    #[inline(always)]
    pub fn add_level(
        &mut self,
        file: usize,
        number: u64,
        FoundLevel { line, first_line, title, board, legend, kept, is_attempt }: FoundLevel,
    ) {
        let title = self.store(&title);
        let board = board.map(|board| self.store(&board)).map_err(Box::new);
        self.levels.push(PackedLevel { file, line, first_line, number, title, board, legend, kept, is_attempt });
    }

    pub fn retitle(&mut self, title: &[u8]) {
        let title = self.store(title);
        self.levels.last_mut().into_iter().for_each(|level| level.title = title.clone());
    }

    /// The script of the last level with this number, or with 0, of no level.
    #[inline(always)]
    pub fn add_script(&mut self, file: usize, number: u64, FoundScript { line, claims, moves }: FoundScript) {
        let moves = moves.map(|moves| self.store(&moves)).map_err(Box::new);
        self.attempts.push((
            (number > 0).then(|| self.levels.len() - 1),
            Some(PackedScript { file, line, number, claims, moves }),
        ));
    }

    pub fn add_missing(&mut self) {
        self.attempts.push((Some(self.levels.len() - 1), None));
    }

    /// Makes room on the thread that will fill the pack, whose cache then holds the memory that it gets.
    pub fn reserve(&mut self) {
        let [bytes, levels, attempts] = self.usual_lengths;
        self.bytes = roomy(&mut self.bytes, bytes);
        self.levels = roomy(&mut self.levels, levels);
        self.attempts = roomy(&mut self.attempts, attempts);
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.bytes.len() - self.carried + self.attempts.len() * 16
    }

    /// Takes what is packed. The last level may stay too, since more of its scripts may follow.
    pub fn split_off(&mut self, keeps_level: bool) -> Pack {
        let mut next =
            Pack { usual_lengths: [self.bytes.len(), self.levels.len(), self.attempts.len()], ..Pack::default() };
        if let Some(level) = self.levels.last().filter(|_| keeps_level) {
            let title = next.store(&self.bytes[level.title.clone()]);
            let board = level.board.clone().map(|board| next.store(&self.bytes[board]));
            next.carried = next.bytes.len();
            next.levels.push(PackedLevel { title, board, ..level.clone() });
        }
        std::mem::replace(self, next)
    }

    #[inline(always)]
    fn level<'a>(&'a self, index: usize, files: &'a [Arc<str>]) -> LevelRecord<'a> {
        let level = &self.levels[index];
        LevelRecord {
            file: &files[level.file],
            line: level.line,
            first_line: level.first_line,
            number: level.number,
            title: &self.bytes[level.title.clone()],
            board: level.board.as_ref().map(|board| &self.bytes[board.clone()]).map_err(|flaw| &**flaw),
            legend: level.legend,
            kept: &level.kept,
            is_attempt: level.is_attempt,
        }
    }

    #[inline(always)]
    fn script<'a>(
        &'a self,
        PackedScript { file, line, number, claims, moves }: &'a PackedScript,
        files: &'a [Arc<str>],
    ) -> ScriptRecord<'a> {
        let moves = moves.as_ref().map(|moves| &self.bytes[moves.clone()]).map_err(|flaw| &**flaw);
        ScriptRecord { file: &files[*file], line: *line, number: *number, claims, moves }
    }

    pub fn last_level<'a>(&'a self, files: &'a [Arc<str>]) -> LevelRecord<'a> {
        self.level(self.levels.len() - 1, files)
    }

    pub fn last_attempt<'a>(&'a self, files: &'a [Arc<str>]) -> (Option<LevelRecord<'a>>, Option<ScriptRecord<'a>>) {
        let (level, script) = &self.attempts[self.attempts.len() - 1];
        (level.map(|index| self.level(index, files)), script.as_ref().map(|script| self.script(script, files)))
    }

    pub fn hand_to(&self, receiver: &mut dyn Receiver, files: &[Arc<str>]) {
        for attempt in &self.attempts {
            match attempt {
                (Some(level), Some(script)) => {
                    receiver.attempt(Some(&self.level(*level, files)), Some(&self.script(script, files)))
                }
                (level, script) => {
                    let script = script.as_ref().map(|script| self.script(script, files));
                    receiver.attempt(level.map(|level| self.level(level, files)).as_ref(), script.as_ref());
                }
            }
        }
    }
}
