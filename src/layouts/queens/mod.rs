//! Checking boards that came from elsewhere.

mod board;
mod table;
mod text;

use std::sync::Arc;

use board::{Board, Flaw};

use crate::run::check::{Cutter, Recorder};
use crate::source::table::TableFormat;
use crate::source::{Fault, InputError, Text};

pub mod status {
    use crate::sinks::Status;

    pub const SOLVED: Status = Status::pass(0, "solved");
    pub const INVALID: Status = Status::fail(1, "invalid");
    pub const INCOMPLETE: Status = Status::fail(2, "incomplete");
    pub const MALFORMED: Status = Status::fail(3, "malformed");

    pub const ALL: &[Status] = &[SOLVED, INVALID, INCOMPLETE, MALFORMED];
}

pub const COLUMNS: [&str; 5] = ["file", "line", "status", "n", "detail"];

pub struct Settings {
    pub format: Option<TableFormat>,
    pub keep: Vec<String>,
}

pub fn open(mut text: Text, settings: Arc<Settings>) -> Result<Box<dyn Cutter>, InputError> {
    let mut skipped = Default::default();
    match table::detect(&mut text, settings.format, &mut skipped)? {
        Some(layout) => table::open(text, layout, &settings, skipped),
        None if settings.keep.is_empty() => Ok(Box::new(text::Reader::new(text))),
        None => Err(Fault::NotATable("--keep").into()),
    }
}

fn judge(line: u64, board: Result<Board, Flaw>, kept: &[u8], recorder: &mut Recorder) {
    let clash = board.as_ref().ok().and_then(Board::first_clash);
    let (status, detail) = match (&board, clash) {
        (Err(flaw), _) => (status::MALFORMED, flaw.to_string()),
        (_, Some([first, second])) => {
            (status::INVALID, format!("the queens on {first} and {second} attack each other"))
        }
        (Ok(board), _) if board.queens() < board.n => {
            (status::INCOMPLETE, format!("{} of {} queens", board.queens(), board.n))
        }
        _ => (status::SOLVED, String::new()),
    };
    let board = board.ok();
    recorder.report((line, status, &detail), String::new, || {
        Some(board.as_ref()?.picture(clash.as_ref().map_or(&[], |it| it)))
    });
    if let Some(row) = recorder.record(line, status) {
        row.word(status.name).measured(board.map(|board| board.n as u64)).text(&detail).rendered(kept).end();
    }
}
