//! Levels and scripts that were read in turn, packed for a worker to judge.

use std::ops::Range;
use std::sync::Arc;

use crate::layouts::sokoban::legend::BadLevel;
use crate::puzzles::sokoban::Legend;
use crate::puzzles::sokoban::judge::{Claims, Judge, LevelText, ScriptText};
use crate::run::check::Recorder;
use crate::source::table::Field;

#[derive(Clone)]
pub struct PackedLevel {
    pub line: u64,
    pub number: u64,
    pub title: Range<usize>,
    pub board: Result<Range<usize>, BadLevel>,
    pub legend: Option<Legend>,
    pub kept: Vec<Option<Field<'static>>>,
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
        self.bytes.len() + self.attempts.len() * 16
    }

    /// Takes what is packed. The last level stays too, since more of its scripts may follow.
    pub fn split_off(&mut self, keeps_level: bool) -> Pack {
        let mut next = Pack::default();
        if let Some(level) = self.levels.last().filter(|_| keeps_level) {
            let title = next.store(&self.bytes[level.title.clone()]);
            let board = level.board.clone().map(|board| next.store(&self.bytes[board]));
            next.levels.push(PackedLevel { title, board, ..level.clone() });
        }
        std::mem::replace(self, next)
    }

    pub fn level<'a>(&'a self, index: usize, files: &'a [Arc<str>], kept: &'a [u8]) -> LevelText<'a> {
        let PackedLevel { line, number, title, board, legend, .. } = &self.levels[index];
        let (title, board) = (&self.bytes[title.clone()], board.as_ref().map(|board| &self.bytes[board.clone()]));
        LevelText { file: &files[0], line: *line, number: *number, title, board, legend: *legend, kept }
    }

    pub fn script<'a>(&'a self, script: &'a PackedScript, files: &'a [Arc<str>]) -> ScriptText<'a> {
        let PackedScript { file, line, number, claims, moves } = script;
        ScriptText { file: &files[*file], line: *line, number: *number, claims, moves: &self.bytes[moves.clone()] }
    }

    pub fn judge(&self, judge: &mut Judge, files: &[Arc<str>], recorder: &mut Recorder) {
        let mut kept = Vec::new();
        for (level, script) in &self.attempts {
            if recorder.is_stopped() {
                return;
            }
            if let Some(index) = *level {
                recorder.format().render_kept(self.levels[index].kept.iter().map(Option::as_ref), &mut kept);
            }
            let (level, script) =
                (level.map(|it| self.level(it, files, &kept)), script.as_ref().map(|it| self.script(it, files)));
            judge.judge(level.as_ref(), script.as_ref(), recorder);
        }
    }
}
