//! What a Sokoban layout hands on: levels and scripts as they are found, and then as they are paired.

use std::borrow::Cow;
use std::sync::Arc;

use super::legend::{BadLevel, Legend};
use super::script::BadScript;
use crate::layouts::tasks::{Notes, TaskEnd};
use crate::puzzles::sokoban::verdict::Claims;
use crate::source::table::Field;
use crate::source::{Fault, InputError};

pub struct FoundLevel<'a> {
    pub line: u64,
    /// The line of its title, if that stands above the board.
    pub first_line: u64,
    pub title: Cow<'a, [u8]>,
    pub board: Result<Cow<'a, [u8]>, BadLevel>,
    pub legend: Option<Legend>,
    pub kept: Vec<Field<'static>>,
    pub is_attempt: bool,
}

pub struct FoundScript<'a> {
    pub line: u64,
    pub claims: Claims,
    pub moves: Result<Cow<'a, [u8]>, BadScript>,
}

impl FoundScript<'_> {
    /// Text that stands where it should not.
    pub fn stray(line: u64, fault: Fault) -> Self {
        FoundScript { line, claims: Claims::default(), moves: Err(BadScript::Input(fault)) }
    }
}

pub enum Item<'a> {
    Level(FoundLevel<'a>),
    /// The title of the last level, which has had no script yet.
    Title(Cow<'a, [u8]>),
    /// A script of the last level, or of none if there has been no level.
    Script(FoundScript<'a>),
    /// A failure that belongs to no level.
    Stray(FoundScript<'a>),
}

pub trait LevelReader: Send {
    /// Gives `take` the items of about a chunk, or fewer if it returns false. `None` after the end.
    fn read(&mut self, take: &mut dyn FnMut(Item) -> bool) -> Result<Option<Notes>, InputError>;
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
    /// It is a row of a table that has a column of moves, so its verdict is someone's score.
    pub is_attempt: bool,
}

impl LevelRecord<'_> {
    /// Whether a search may give the verdict.
    pub fn awaits_solution(&self, script: Option<&ScriptRecord>) -> bool {
        script.is_none() && !self.is_attempt
    }
}

#[derive(Clone, Copy)]
pub struct ScriptRecord<'a> {
    pub file: &'a Arc<str>,
    pub line: u64,
    /// Its place among its level's.
    pub number: u64,
    pub claims: &'a Claims,
    pub moves: Result<&'a [u8], &'a BadScript>,
}

/// Lines that are each a row, of a table whose first two columns are all that is read: a level in XSB and its script.
pub struct BarePairs<'a> {
    pub text: &'a [u8],
    pub separator: u8,
    pub file: &'a Arc<str>,
    pub first_line: u64,
    pub first_number: u64,
}

pub trait Receiver {
    /// A level with one of its scripts, a level with none, or a script with no level.
    fn attempt(&mut self, level: Option<&LevelRecord>, script: Option<&ScriptRecord>);

    /// Takes as many of the rows as it can read in place, and moves past them.
    fn bare_pairs(&mut self, _rows: &mut BarePairs) {}
}

pub type Task = Box<dyn FnOnce(&mut dyn Receiver) -> TaskEnd + Send>;
