//! SLC: XML with a `Level` element for each level and an `L` for each row. It holds no scripts.

use super::record::{FoundLevel, FoundScript, Item, LevelReader};
use crate::layouts::tasks::Notes;
use crate::source::xml::{Element, Schema, Xml};
use crate::source::{Cues, Entry, InputError, Stream};
use crate::text::sokoban::legend::{BadBoard, BadLevel, Legend};
use crate::text::{Fault, lines};

pub const SCHEMA: Schema = Schema { record: "level", container: "levelcollection", marks: &["l", "width", "height"] };

pub struct SlcFile {
    pub stream: Stream<Xml>,
    pub legend: Option<Legend>,
}

fn board(level: &Element, cues: &dyn Cues) -> Result<Vec<u8>, BadLevel> {
    let mut rows = Vec::new();
    for (name, text) in &level.children {
        if name == "l" {
            rows.extend(text.bytes().chain([b'\n']));
        } else if ["", "level"].contains(&name.as_str()) || cues.resembles_record(lines::trim(text.as_bytes())) {
            let found = format!("{name} {text}");
            return Err(BadLevel::Unreadable(BadBoard::Input(Fault::stray_in_xml(found.trim().as_bytes(), "L"))));
        }
    }
    Ok(rows)
}

impl LevelReader for SlcFile {
    fn read(&mut self, take: &mut dyn FnMut(Item) -> bool) -> Result<Option<Notes>, InputError> {
        let cues = self.stream.ledger.cues.clone();
        let has_read = self.stream.read_entries(|Entry { line, record, .. }, _| match record {
            Ok(level) => take(Item::Level(FoundLevel {
                line,
                first_line: line,
                title: level.attribute("id").unwrap_or_default().trim().as_bytes().into(),
                board: board(&level, &*cues).map(Into::into),
                legend: self.legend,
                kept: Vec::new(),
                is_attempt: false,
            })),
            Err(fault) => take(Item::Stray(FoundScript::stray(line, fault))),
        })?;
        Ok(has_read.then(|| std::mem::take(&mut self.stream.ledger.skipped).into()))
    }
}
