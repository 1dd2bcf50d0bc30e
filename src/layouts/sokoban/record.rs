//! What a Sokoban layout hands on: levels and scripts as they are found, and then as they are paired.

use std::sync::Arc;

use super::legend::{BadLevel, Legend};
use crate::layouts::cutter::TaskEnd;
use crate::puzzles::sokoban::verdict::Claims;
use crate::source::InputError;
use crate::source::table::Field;

pub struct FoundLevel<'a> {
    pub line: u64,
    /// The line of its title, if that stands above the board.
    pub first_line: u64,
    pub title: &'a [u8],
    pub board: Result<&'a [u8], BadLevel>,
    pub legend: Option<Legend>,
    pub kept: Vec<Field<'static>>,
}

pub struct FoundScript<'a> {
    pub line: u64,
    pub claims: Claims,
    pub moves: &'a [u8],
}

pub trait Listener {
    fn level(&mut self, level: FoundLevel);
    /// A script of the last level, or of none if there has been no level.
    fn script(&mut self, script: FoundScript);
}

pub trait LevelReader: Send {
    /// Reads a little. False at the end.
    fn read(&mut self, listener: &mut dyn Listener) -> Result<bool, InputError>;
    /// Whether `read` can go on without waiting for input.
    fn is_ready(&self) -> bool;
}

#[derive(Clone, Copy)]
pub struct LevelRecord<'a> {
    pub file: &'a Arc<str>,
    pub line: u64,
    pub first_line: u64,
    /// Its place in its file.
    pub number: u64,
    pub title: &'a [u8],
    pub board: Result<&'a [u8], &'a BadLevel>,
    pub legend: Option<Legend>,
    pub kept: &'a [Field<'a>],
}

#[derive(Clone, Copy)]
pub struct ScriptRecord<'a> {
    pub file: &'a Arc<str>,
    pub line: u64,
    /// Its place among its level's.
    pub number: u64,
    pub claims: &'a Claims,
    pub moves: &'a [u8],
}

pub trait Receiver {
    /// A level with one of its scripts, a level with none, or a script with no level.
    fn attempt(&mut self, level: Option<&LevelRecord>, script: Option<&ScriptRecord>);
}

pub type Task = Box<dyn FnOnce(&mut dyn Receiver) -> TaskEnd + Send>;
