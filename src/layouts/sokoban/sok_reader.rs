//! Feeding a SOK file to its parser, a line or a whole board at a time.

use super::legend::Legend;
use super::notes;
use super::plain_rows::plain_rows;
use super::record::{LevelReader, Listener};
use super::script::Actions;
use super::sok::{Next, Parser};
use super::sok_line::Kinds;
use crate::source::{InputError, Text, lines};

/// How much one `read` takes if it has arrived.
const BYTES_AT_ONCE: usize = 4096;

pub struct SokFile {
    text: Text,
    parser: Parser,
}

impl SokFile {
    pub fn new(text: Text, legend: Legend, actions: Actions) -> SokFile {
        SokFile { text, parser: Parser::new(legend, actions) }
    }
}

impl LevelReader for SokFile {
    fn read(&mut self, listener: &mut dyn Listener) -> Result<bool, InputError> {
        if self.text.line_at(0)?.is_none() {
            self.parser.end(listener);
            return Ok(false);
        }
        let (bytes, first, simd) = (self.text.bytes(), self.text.line(), self.text.reading().simd);
        let (mut len, mut count, mut next) = (0, 0, Next::Line);
        let wanted = self.text.chunk_size().min(BYTES_AT_ONCE);
        while len < wanted {
            let (rest, number) = (&bytes[len..], first + count as u64);
            if self.parser.legend == Legend::Xsb
                && let Some(rows) = plain_rows(simd, rest)
            {
                self.parser.rows(number, &rest[..rows.len], rows.has_returns, listener);
                (len, count) = (len + rows.len, count + rows.lines);
                continue;
            }
            let Some(end) = (if rest.starts_with(b"\n") { Some(0) } else { memchr::memchr(b'\n', rest) }) else {
                break;
            };
            let line = lines::trim_end(&rest[..end]);
            next = self.parser.line(number, line, Kinds::of(line), listener);
            if next == Next::Comment {
                break;
            }
            (len, count) = (len + end + 1, count + 1);
        }
        self.text.advance(len, count);
        if next == Next::Comment {
            notes::skip_comment(&mut self.text)?;
        }
        Ok(true)
    }

    fn is_ready(&self) -> bool {
        self.text.is_line_ready()
    }
}
