//! A level or a script as its file has it, for the commands that write packs.

use std::ops::Range;

use crate::text::{Fault, RECORD_LIMIT, lines};

/// Its texts are whole lines, which end in LF.
#[derive(Clone, Default)]
pub struct Written {
    /// The notes above it that belong to no earlier level or script.
    pub above: Vec<u8>,
    /// A level's heading, or a script's title and moves.
    pub text: Vec<u8>,
    /// The notes under it, up to the next level or script.
    pub below: Vec<u8>,
    /// From its heading or title to its last row or move.
    pub lines: Range<u64>,
    /// The line after the last of the notes under it.
    pub end_of_notes: u64,
    /// In a file of scripts with no boards, the level that it is for: by its position, or as its heading numbers it.
    pub level: Option<u64>,
}

impl Written {
    pub fn new(text: &[u8], lines: Range<u64>) -> Box<Written> {
        Box::new(Written { text: text.to_vec(), end_of_notes: lines.end, lines, ..Written::default() })
    }

    /// For text that starts on `line`, and is all of the level or script.
    pub fn of(text: &[u8], line: u64) -> Box<Written> {
        Written::new(text, line..line + lines::split(text).count() as u64)
    }

    /// Adds the notes that start on `line`. Any blank lines above them become one.
    pub fn add_notes(&mut self, line: u64, text: &[u8]) -> Result<(), Fault> {
        if self.below.len() > RECORD_LIMIT {
            return Err(Fault::TooLong);
        }
        self.below.extend((line > self.end_of_notes && !text.is_empty()).then_some(b'\n'));
        self.below.extend_from_slice(text);
        self.end_of_notes = line + lines::split(text).count().max(1) as u64;
        Ok(())
    }

    /// Adds, as comments, what another file says around its copy of this level.
    pub fn add_notes_of(&mut self, copy: &Written, title: &[u8]) {
        let title = if memchr::memmem::find(&copy.text, title).is_some() { &[] } else { title };
        let notes = [&copy.above[..], &copy.text, title, &copy.below].into_iter().flat_map(lines::split);
        for line in notes.filter(|line| !lines::trim(line).is_empty()) {
            self.below.extend([if line.starts_with(b"::") { &b""[..] } else { b":: " }, line, b"\n"].concat());
        }
    }

    pub fn size(&self) -> usize {
        size_of::<Written>() + self.above.len() + self.text.len() + self.below.len()
    }
}
