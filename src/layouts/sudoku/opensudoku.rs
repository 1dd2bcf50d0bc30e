//! OpenSudoku's XML: a puzzle is the `data` of a `game` element.

use super::flaw::Flaw;
use super::notation::Notation;
use super::record::Record;
use super::scan;
use crate::source::Fault;
use crate::source::xml::{Element, Schema};

pub const SCHEMA: Schema = Schema { record: "game", container: "folder", marks: &["data"] };

pub fn read(line: u64, game: &Element, notation: &Notation) -> Record<'static> {
    if let Some((name, text)) = game.children.first() {
        let found = format!("{name} {text}");
        return Record::new(line, Err(Flaw::Input(Fault::stray_in_xml(found.trim().as_bytes(), SCHEMA.record))));
    }
    let data = game.attribute("data").unwrap_or_default();
    let cells = data.strip_prefix("version:").map_or_else(|| data.to_owned(), clues_of_export);
    Record::new(line, scan::grid(cells.as_bytes(), notation)).into_owned()
}

/// The app's own export has a value, notes and an editable flag for each cell. The clues are those not editable.
fn clues_of_export(data: &str) -> String {
    let cells = data.trim_start().trim_start_matches(|it: char| it.is_ascii_digit()).trim();
    let fields: Vec<&str> = cells.split_terminator('|').collect();
    let clue = |cell: &[&str]| match cell {
        [value, _, "0"] if value.len() == 1 => value.to_string(),
        [_, _, "1"] => "0".to_owned(),
        _ => "!".to_owned(),
    };
    fields.chunks(3).map(clue).collect()
}
