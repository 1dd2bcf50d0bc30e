//! The layouts of Sokoban files. Each is a [`LevelReader`] that tells a [`Listener`] of levels and scripts in order.

mod collection;
mod detect;
pub mod legend;
mod notes;
mod pack;
mod pairing;
mod plain_rows;
mod script_file;
mod slc;
mod sok;
mod sok_line;
mod sok_reader;
mod table;

use std::sync::Arc;

pub use collection::{Collection, StoredLevel};
use detect::Found;
pub use pairing::Scripts;
pub use script_file::ScriptFile;

use crate::puzzles::sokoban::Settings;
use crate::puzzles::sokoban::judge::Claims;
use crate::run::check::Cutter;
use crate::source::table::{Field, TableFormat};
use crate::source::{Fault, InputError, Text};
use legend::{BadLevel, Legend};

/// What `--input-format` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Sok,
    Slc,
    Table(TableFormat),
}

struct FoundLevel<'a> {
    line: u64,
    /// The line of its title, if that stands above the board.
    first_line: u64,
    title: &'a [u8],
    board: Result<&'a [u8], BadLevel>,
    legend: Option<Legend>,
    kept: Vec<Option<Field<'static>>>,
}

struct FoundScript<'a> {
    line: u64,
    claims: Claims,
    moves: &'a [u8],
}

trait Listener {
    fn level(&mut self, level: FoundLevel);
    /// A script of the last level, or of none if there has been no level.
    fn script(&mut self, script: FoundScript);
}

trait LevelReader: Send {
    /// Reads a little. False at the end.
    fn read(&mut self, listener: &mut dyn Listener) -> Result<bool, InputError>;
    /// Whether `read` can go on without waiting for input.
    fn is_ready(&self) -> bool;
}

/// Starts on a file of levels.
pub fn open(
    mut text: Text,
    name: Arc<str>,
    scripts: Scripts,
    settings: Arc<Settings>,
) -> Result<Box<dyn Cutter>, InputError> {
    let (found, chunk_bytes) = (detect::detect(&mut text, &settings)?, text.reading().chunk_bytes);
    let reader = match found {
        Found::Table(syntax) if scripts.files.is_empty() && scripts.reads_own => {
            return Ok(Box::new(table::Reader::new(text, syntax, &settings, true)?.into_cutter(name, settings)));
        }
        _ => reader(text, found, &settings, false)?,
    };
    Ok(Box::new(pairing::Pairing::new(Some(reader), name, scripts, chunk_bytes, settings)))
}

/// Starts on a file of scripts that has no file of levels.
pub fn orphans(file: ScriptFile, name: Arc<str>, settings: Arc<Settings>) -> Box<dyn Cutter> {
    let scripts = Scripts { files: vec![Arc::new(file.into())], reads_own: false, is_last: true };
    Box::new(pairing::Pairing::new(None, name, scripts, 1 << 16, settings))
}

fn reader(
    text: Text,
    found: Found,
    settings: &Arc<Settings>,
    needs_moves: bool,
) -> Result<Box<dyn LevelReader>, InputError> {
    Ok(match (found, settings.table_flag()) {
        (Found::Table(syntax), _) => Box::new(table::Reader::new(text, syntax, settings, needs_moves)?),
        (_, Some(flag)) => return Err(Fault::NotATable(flag).into()),
        (Found::Slc, _) => Box::new(slc::Reader::new(text, settings.legend)),
        (Found::Sok(legend), _) => Box::new(sok_reader::Reader::new(text, legend, settings.rules.actions)),
    })
}
