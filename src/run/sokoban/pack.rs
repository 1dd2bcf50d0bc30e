//! Levels and scripts that were read in turn, packed for a worker to judge.

use std::ops::Range;
use std::sync::Arc;

use crate::layouts::sokoban::{BadLevel, Legend, LevelRecord, Receiver, ScriptRecord};
use crate::puzzles::sokoban::verdict::Claims;
use crate::source::table::Field;

#[derive(Clone)]
pub struct PackedLevel {
    pub line: u64,
    pub first_line: u64,
    pub number: u64,
    pub title: Range<usize>,
    pub board: Result<Range<usize>, BadLevel>,
    pub legend: Option<Legend>,
    pub kept: Vec<Field<'static>>,
}

pub struct PackedScript {
    /// An index into the files of a run of the cutter, where 0 is the levels' own.
    pub file: usize,
    pub line: u64,
    pub number: u64,
    pub claims: Claims,
    pub moves: Range<usize>,
}

#[derive(Default)]
pub struct Pack {
    bytes: Vec<u8>,
    /// How many of the bytes are a level that an earlier pack had too.
    carried: usize,
    pub levels: Vec<PackedLevel>,
    /// A row each: an index into `levels`, a script, or both.
    pub attempts: Vec<(Option<usize>, Option<PackedScript>)>,
}

/// A new vector, since growing the old one would stay in the heap of the thread that made it.
fn roomy<T>(items: &mut Vec<T>, len: usize) -> Vec<T> {
    let mut moved = Vec::with_capacity(len + len / 4);
    moved.append(items);
    moved
}

impl Pack {
    pub fn store(&mut self, bytes: &[u8]) -> Range<usize> {
        self.bytes.extend_from_slice(bytes);
        self.bytes.len() - bytes.len()..self.bytes.len()
    }

    /// Makes room on the thread that will fill the pack, whose cache then holds the memory that it gets.
    pub fn reserve(&mut self, (bytes, levels, attempts): (usize, usize, usize)) {
        self.bytes = roomy(&mut self.bytes, bytes);
        self.levels = roomy(&mut self.levels, levels);
        self.attempts = roomy(&mut self.attempts, attempts);
    }

    pub fn lengths(&self) -> (usize, usize, usize) {
        (self.bytes.len(), self.levels.len(), self.attempts.len())
    }

    pub fn size(&self) -> usize {
        self.bytes.len() - self.carried + self.attempts.len() * 16
    }

    /// Takes what is packed. The last level stays too, since more of its scripts may follow.
    pub fn split_off(&mut self, keeps_level: bool) -> Pack {
        let mut next = Pack::default();
        if let Some(level) = self.levels.last().filter(|_| keeps_level) {
            let title = next.store(&self.bytes[level.title.clone()]);
            let board = level.board.clone().map(|board| next.store(&self.bytes[board]));
            next.carried = next.bytes.len();
            next.levels.push(PackedLevel { title, board, ..level.clone() });
        }
        std::mem::replace(self, next)
    }

    pub fn level<'a>(&'a self, index: usize, files: &'a [Arc<str>]) -> LevelRecord<'a> {
        let level = &self.levels[index];
        LevelRecord {
            file: &files[0],
            line: level.line,
            first_line: level.first_line,
            number: level.number,
            title: &self.bytes[level.title.clone()],
            board: level.board.as_ref().map(|board| &self.bytes[board.clone()]),
            legend: level.legend,
            kept: &level.kept,
        }
    }

    pub fn script<'a>(&'a self, script: &'a PackedScript, files: &'a [Arc<str>]) -> ScriptRecord<'a> {
        let PackedScript { file, line, number, claims, moves } = script;
        ScriptRecord { file: &files[*file], line: *line, number: *number, claims, moves: &self.bytes[moves.clone()] }
    }

    pub fn hand_to(&self, receiver: &mut dyn Receiver, files: &[Arc<str>]) {
        for (level, script) in &self.attempts {
            let script = script.as_ref().map(|script| self.script(script, files));
            receiver.attempt(level.map(|index| self.level(index, files)).as_ref(), script.as_ref());
        }
    }
}
