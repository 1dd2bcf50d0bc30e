//! SLC: XML with a `Level` element for each level and an `L` for each row. It holds no scripts.

use super::legend::Legend;
use super::notes::Joined;
use super::record::{FoundLevel, LevelReader, Listener};
use crate::source::xml::{Element, Node, Xml};
use crate::source::{InputError, Text};

pub struct SlcFile {
    xml: Xml,
    legend: Option<Legend>,
    level: Option<Element>,
    rows: Joined,
    is_in_row: bool,
}

impl SlcFile {
    pub fn new(text: Text, legend: Option<Legend>) -> SlcFile {
        SlcFile { xml: Xml::new(text), legend, level: None, rows: Joined::default(), is_in_row: false }
    }

    fn end_level(&mut self, listener: &mut dyn Listener) {
        if let Some(level) = self.level.take() {
            let (line, title) = (level.line, level.attribute("id").unwrap_or_default().trim().as_bytes());
            let board = Ok(self.rows.text());
            listener.level(FoundLevel { line, first_line: line, title, board, legend: self.legend, kept: Vec::new() });
        }
        self.rows.clear();
    }
}

impl LevelReader for SlcFile {
    fn read(&mut self, listener: &mut dyn Listener) -> Result<bool, InputError> {
        match self.xml.next_node()? {
            None => return Ok(false),
            Some(Node::Open(element)) if element.name == "level" => {
                self.end_level(listener);
                self.level = Some(element);
            }
            Some(Node::Open(element)) if element.name == "l" => self.is_in_row = true,
            Some(Node::Text(text)) if self.is_in_row => self.rows.add(1, text.as_bytes(), None),
            Some(Node::Close(name)) if name == "l" => {
                self.rows.add(1, b"\n", None);
                self.is_in_row = false;
            }
            Some(Node::Close(name)) if name == "level" => self.end_level(listener),
            Some(_) => {}
        }
        Ok(true)
    }

    fn is_ready(&self) -> bool {
        self.xml.is_ready()
    }
}
