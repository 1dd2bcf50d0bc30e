//! OpenSudoku's XML: a puzzle is the `data` of a `game` element.

use super::in_turn::RecordReader;
use super::notation::Notation;
use super::record::Record;
use super::scan;
use crate::source::lines::Skipped;
use crate::source::xml::{Node, Xml};
use crate::source::{InputError, Text};

pub struct Games {
    xml: Xml,
    notation: Notation,
}

impl Games {
    pub fn new(text: Text, notation: Notation) -> Games {
        Games { xml: Xml::new(text), notation }
    }
}

impl RecordReader for Games {
    fn read(&mut self, records: &mut Vec<Record<'static>>, _: &mut Skipped) -> Result<bool, InputError> {
        let node = self.xml.next_node()?;
        if let Some(Node::Open(element)) = &node
            && element.name == "game"
        {
            let data = element.attribute("data").unwrap_or_default();
            records.push(Record::new(element.line, scan::grid(data.as_bytes(), &self.notation)).into_owned());
        }
        Ok(node.is_some())
    }

    fn is_ready(&self) -> bool {
        self.xml.is_ready()
    }

    fn chunk_size(&self) -> usize {
        self.xml.chunk_size()
    }
}
