//! A whole file of levels in memory, with their scripts paired as the checker pairs them.

use std::sync::Arc;

use crate::layouts::sokoban::{LevelFile, LevelRecord, Receiver, ScriptRecord};
use crate::puzzles::sokoban::level::Level;
use crate::run::sokoban::pairing::{Scripts, pair};
use crate::run::sokoban::replayer::Setup;
use crate::simd::Simd;
use crate::source::InputError;
use crate::text::lines;
use crate::text::sokoban::load;
use crate::text::sokoban::{BadLevel, BadScript, Legend};

pub struct StoredLevel {
    /// Where its title, or else its board, starts.
    pub first_line: u64,
    pub title: String,
    board: Result<Vec<u8>, BadLevel>,
    legend: Option<Legend>,
    pub scripts: Vec<StoredScript>,
}

pub struct StoredScript {
    pub moves: Result<Vec<u8>, BadScript>,
    pub is_saved_game: bool,
}

impl StoredLevel {
    pub fn load(&self, simd: Simd) -> Result<Level, BadLevel> {
        let mut level = Level::default();
        load(simd, self.board.as_ref().map_err(Clone::clone)?, self.legend, &mut level)?;
        Ok(level)
    }
}

pub fn read(file: LevelFile, scripts: Scripts, setup: &Arc<Setup>) -> Result<Vec<StoredLevel>, InputError> {
    let tasks = pair(Some(file.into_reader(&setup.settings)?), "".into(), scripts, 1 << 20, setup.clone());
    let mut levels = Vec::new();
    for task in tasks {
        task?(&mut levels)?;
    }
    Ok(levels)
}

impl Receiver for Vec<StoredLevel> {
    fn attempt(&mut self, level: Option<&LevelRecord>, script: Option<&ScriptRecord>) {
        // A file of scripts may hold further levels of its own.
        let Some(level) = level.filter(|level| level.file.is_empty()) else { return };
        if level.number > self.len() as u64 {
            self.push(StoredLevel {
                first_line: level.first_line,
                title: lines::decode(level.title).into_owned(),
                board: level.board.map(<[u8]>::to_vec).map_err(Clone::clone),
                legend: level.legend,
                scripts: Vec::new(),
            });
        }
        let script = script.map(|it| StoredScript {
            moves: it.moves.map(<[u8]>::to_vec).map_err(Clone::clone),
            is_saved_game: it.claims.is_saved_game,
        });
        self[level.number as usize - 1].scripts.extend(script);
    }
}
