//! What the user has said about the files.

use crate::layouts::settings::Shared;
use crate::source::table::ColumnFlags;
use crate::text::sokoban::legend::Legend;
use crate::text::sokoban::script::Actions;

pub const FLAGS: ColumnFlags =
    ColumnFlags { record: "--level-column", answer: "--moves-column", lone_record: "--level-column", no_answers: None };

/// What `--input-format` can name besides a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextLayout {
    Sok,
    Slc,
}

#[derive(Clone, Default)]
pub struct Settings {
    pub shared: Shared,
    pub layout: Option<TextLayout>,
    pub legend: Option<Legend>,
    pub actions: Actions,
    /// The levels are of interest by themselves, so a table needs no column of moves.
    pub takes_bare_levels: bool,
    /// Levels and scripts come with their text, their notes and their place in the file.
    pub keeps_text: bool,
}
