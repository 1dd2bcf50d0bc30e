//! What the user has said about the files, and what a layout hands on.

use super::board::Flaw;
use crate::layouts::cutter::TaskEnd;
use crate::puzzles::queens::board::Board;
use crate::source::table::{Field, TableFormat};

#[derive(Default)]
pub struct Settings {
    pub format: Option<TableFormat>,
    pub keep: Vec<String>,
}

pub struct Record<'a> {
    pub line: u64,
    pub board: Result<Board, Flaw>,
    pub kept: Vec<Field<'a>>,
}

pub trait Receiver {
    fn record(&mut self, record: &Record);
}

pub type Task = Box<dyn FnOnce(&mut dyn Receiver) -> TaskEnd + Send>;
