//! Giving each level its scripts, from its own file and from others, so that nothing passes by being skipped.

use std::sync::{Arc, Mutex};

use super::pack::{Pack, PackedLevel, PackedScript};
use super::replayer::{Replayer, Setup};
use crate::layouts::cutter::Cutter;
use crate::layouts::sokoban::{FoundLevel, FoundScript, LevelReader, Listener, ReadScript, ScriptFile, Task};
use crate::puzzles::status::Status;
use crate::source::lines::Skipped;
use crate::source::{Fault, InputError};
use crate::sync::lock;

/// Where the scripts of one file of levels come from.
pub struct Scripts {
    /// A file may serve several files of levels in turn.
    pub files: Vec<Arc<Mutex<ScriptFile>>>,
    pub reads_own: bool,
    /// No later file of levels shares `files`, so what is left of them has no level.
    pub is_last: bool,
}

impl Scripts {
    /// For a file of levels that shares its files of scripts with no other.
    pub fn of_one_file(files: Vec<ScriptFile>, reads_own: bool) -> Scripts {
        Scripts { files: files.into_iter().map(|file| Arc::new(Mutex::new(file))).collect(), reads_own, is_last: true }
    }
}

pub struct Pairing {
    /// Absent once the levels have ended.
    reader: Option<Box<dyn LevelReader>>,
    packer: Packer,
    /// How many script files have been read to their end.
    files_ended: usize,
    /// The script files hold the scripts of one level, or of none, so their lines join.
    lines_join: bool,
    is_done: bool,
    chunk_bytes: usize,
    last_pack: (usize, usize, usize),
}

struct Packer {
    setup: Arc<Setup>,
    /// For saved games, once there is one.
    replayer: Option<Box<Replayer>>,
    scripts: Scripts,
    names: Arc<[Arc<str>]>,
    pack: Pack,
    levels: u64,
    has_orphans: bool,
    /// The last level can still take scripts: how many it has, and whether one is more than a saved game.
    open_level: Option<(u64, bool)>,
    error: Option<InputError>,
}

impl Pairing {
    pub fn new(
        reader: Option<Box<dyn LevelReader>>,
        name: Arc<str>,
        scripts: Scripts,
        chunk_bytes: usize,
        setup: Arc<Setup>,
    ) -> Pairing {
        let names = [name].into_iter().chain(scripts.files.iter().map(|file| lock(file).name.clone())).collect();
        let packer = Packer {
            setup,
            replayer: None,
            scripts,
            names,
            pack: Pack::default(),
            levels: 0,
            has_orphans: false,
            open_level: None,
            error: None,
        };
        Pairing {
            lines_join: reader.is_none(),
            reader,
            packer,
            files_ended: 0,
            is_done: false,
            chunk_bytes,
            last_pack: (0, 0, 0),
        }
    }

    fn step(&mut self) -> Result<(), InputError> {
        let packer = &mut self.packer;
        if let Some(reader) = &mut self.reader {
            if !reader.read(packer)? {
                self.reader = None;
                if packer.levels == 0 && !packer.has_orphans {
                    return Err(Fault::NoRecords("Sokoban level").into());
                }
                let is_unshared =
                    packer.scripts.is_last && packer.scripts.files.iter().all(|it| lock(it).levels_served == 0);
                self.lines_join = packer.levels == 1 && is_unshared;
                if !self.lines_join {
                    packer.close_level(true);
                }
            }
            return packer.error.take().map_or(Ok(()), Err);
        }
        let Some(file) = packer.scripts.files.get(self.files_ended).filter(|_| packer.scripts.is_last).cloned() else {
            packer.close_level(false);
            self.is_done = true;
            return Ok(());
        };
        let mut file = lock(&file);
        match if self.lines_join { file.next_joined()?.map(Some) } else { file.next_line()? } {
            Some(Some(script)) => packer.add_read(self.files_ended + 1, &script),
            Some(None) => {}
            None => self.files_ended += 1,
        }
        Ok(())
    }
}

impl Cutter<Task> for Pairing {
    fn next_task(&mut self) -> Result<Option<Task>, InputError> {
        if self.is_done {
            return Ok(None);
        }
        self.packer.pack.reserve(self.last_pack);
        let mut outcome = Ok(());
        while !self.is_done {
            let is_ready = self.reader.as_ref().is_none_or(|reader| reader.is_ready());
            if !self.packer.pack.attempts.is_empty() && (self.packer.pack.size() >= self.chunk_bytes || !is_ready) {
                break;
            }
            outcome = self.step();
            self.is_done |= outcome.is_err();
        }
        self.last_pack = self.packer.pack.lengths();
        let pack = self.packer.pack.split_off(!self.is_done);
        let names = self.packer.names.clone();
        Ok(Some(Box::new(move |receiver| {
            pack.hand_to(receiver, &names);
            outcome.map(|()| Skipped::default())
        })))
    }
}

impl Packer {
    fn add_read(&mut self, file: usize, script: &ReadScript) {
        self.add(file, FoundScript { line: script.moves.line, claims: script.claims, moves: script.moves.text() });
    }

    fn add(&mut self, file: usize, FoundScript { line, claims, moves }: FoundScript) {
        let (count, mut has_solution) = self.open_level.unwrap_or_default();
        let script = PackedScript { file, line, number: count + 1, claims, moves: self.pack.store(moves) };
        let level = self.open_level.map(|_| self.pack.levels.len() - 1);
        if let Some(index) = level {
            // Only playing a saved game tells whether the level will need a `missing` row.
            let mut is_saved = || {
                let level = self.pack.level(index, &self.names);
                let script = self.pack.script(&script, &self.names);
                let replayer = self.replayer.get_or_insert_default();
                replayer
                    .judge(&self.setup, Some(&level), Some(&script), |facts| facts.verdict.status() == Status::Saved)
            };
            has_solution = has_solution || !claims.is_saved_game || !is_saved();
            self.open_level = Some((count + 1, has_solution));
        }
        self.has_orphans |= level.is_none();
        self.pack.attempts.push((level, Some(script)));
    }

    fn close_level(&mut self, takes_a_line: bool) {
        if self.open_level.is_none() {
            return;
        }
        for index in 0..self.scripts.files.len() * usize::from(takes_a_line) {
            let mut file = lock(&self.scripts.files[index]);
            file.levels_served += 1;
            let line = file.next_line();
            drop(file);
            match line {
                Ok(Some(Some(script))) => self.add_read(index + 1, &script),
                Ok(_) => {}
                Err(error) => _ = self.error.get_or_insert(error),
            }
        }
        if let Some((_, false)) = self.open_level.take() {
            self.pack.attempts.push((Some(self.pack.levels.len() - 1), None));
        }
    }
}

impl Listener for Packer {
    fn level(&mut self, FoundLevel { line, first_line, title, board, legend, kept }: FoundLevel) {
        self.close_level(true);
        self.levels += 1;
        let title = self.pack.store(title);
        let board = board.map(|board| self.pack.store(board));
        self.pack.levels.push(PackedLevel { line, first_line, number: self.levels, title, board, legend, kept });
        self.open_level = Some((0, false));
    }

    fn script(&mut self, script: FoundScript) {
        if self.scripts.reads_own {
            self.add(0, script);
        }
    }
}
