//! SadMan's `.sdk`: only the `[Puzzle]` section is the puzzle, though the others look like grids.

use super::blocks::Blocks;
use super::flaw::Flaw;
use super::in_turn::RecordReader;
use super::notation::Notation;
use super::record::Record;
use super::row_text::Flow;
use super::settings::Settings;
use crate::puzzles::sudoku::shape::Shape;
use crate::source::lines::{self, Skipped};
use crate::source::{InputError, Text};

const OTHER_SECTIONS: [&str; 5] = ["[State]", "[PencilMarks]", "[Colours]", "[Colors]", "[Solution]"];

pub fn is_puzzle_section(line: &[u8]) -> bool {
    line.eq_ignore_ascii_case(b"[Puzzle]")
}

pub fn is_other_section(line: &[u8]) -> bool {
    OTHER_SECTIONS.iter().any(|name| line.eq_ignore_ascii_case(name.as_bytes()))
}

pub struct SdkFile {
    text: Text,
    blocks: Blocks,
    shape: Shape,
    is_in_puzzle: bool,
    /// The line of a `[Puzzle]` that has given no record yet.
    unanswered: Option<u64>,
}

impl SdkFile {
    pub fn new(text: Text, notation: Notation, settings: &Settings) -> SdkFile {
        let blocks = Blocks::new(notation, Flow::Rows, settings);
        SdkFile { text, blocks, shape: notation.shape, is_in_puzzle: true, unanswered: None }
    }
}

impl RecordReader for SdkFile {
    fn read(&mut self, records: &mut Vec<Record<'static>>, skipped: &mut Skipped) -> Result<bool, InputError> {
        let (before, next) = (records.len(), self.text.next_line()?);
        let line = next.map(|(number, line)| (number, lines::trim(line)));
        let is_section = |line: &[u8]| matches!(line, [b'[', b'A'..=b'Z' | b'a'..=b'z', .., b']']);
        let ends_section = line.is_none_or(|(_, line)| is_section(line));
        match next {
            None => self.blocks.end(records)?,
            Some(_) if ends_section => self.blocks.finish_grid(records),
            Some((number, line)) if self.is_in_puzzle => self.blocks.line(number, line, records, skipped)?,
            Some(_) => skipped.comment(),
        }
        self.unanswered.take_if(|_| records.len() > before);
        if ends_section {
            records.extend(self.unanswered.map(|line| Record::new(line, Err(Flaw::Empty(self.shape)))));
            self.unanswered = line.filter(|(_, line)| is_puzzle_section(line)).map(|(number, _)| number);
            self.is_in_puzzle = self.unanswered.is_some();
        }
        Ok(next.is_some())
    }

    fn is_ready(&self) -> bool {
        self.text.is_line_ready()
    }

    fn chunk_size(&self) -> usize {
        self.text.chunk_size()
    }
}
