//! Running a layout over a text as it arrives.

use std::io::{self, Read};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::ahead::{Ahead, Stop};
use super::error::{Fault, InputError};
use super::layout::Layout;
use super::ledger::{Entry, Ledger};
use super::limits::RECORD_LIMIT;
use super::text::{Chunk, Text};

pub struct Stream<L> {
    pub text: Text,
    pub layout: L,
    pub ledger: Ledger,
    has_ended: bool,
}

impl<L: Layout> Stream<L> {
    pub fn new(text: Text, layout: L, ledger: Ledger) -> Self {
        Stream { text, layout, ledger, has_ended: false }
    }

    /// Gives `take` the entries of about a chunk, or fewer if it returns false or more would mean waiting. False once
    /// the end has been read.
    #[inline]
    pub fn read(&mut self, mut take: impl FnMut(Entry<L::Record<'_>>) -> bool) -> Result<bool, InputError> {
        self.read_with_text(|entry, _| take(entry))
    }

    /// The same, with the text that each entry claimed.
    #[inline]
    pub fn read_with_text(
        &mut self,
        take: impl FnMut(Entry<L::Record<'_>>, &[u8]) -> bool,
    ) -> Result<bool, InputError> {
        Ok(self.find(take)?.map(|(len, lines)| self.text.advance(len, lines)).is_some())
    }

    /// The same, and it gives the text in which the entries' spans lie.
    pub fn cut(&mut self, mut take: impl FnMut(Entry<L::Record<'_>>) -> bool) -> Result<Option<Chunk>, InputError> {
        Ok(self.find(|entry, _| take(entry))?.map(|(len, _)| self.text.take(len)))
    }

    /// Returns the bytes and the lines that were accounted for.
    #[inline]
    fn find(
        &mut self,
        mut take: impl FnMut(Entry<L::Record<'_>>, &[u8]) -> bool,
    ) -> Result<Option<(usize, usize)>, InputError> {
        while !self.has_ended {
            let wanted = self.text.chunk_size();
            let mut rest = self.text.ahead();
            let mut has_entries = false;
            let extent = |rest: &Ahead| (rest.at, (rest.line - self.text.line()) as usize);
            let stop = loop {
                match self.ledger.next(&mut self.layout, &mut rest) {
                    Ok(Some(entry)) => {
                        has_entries = true;
                        if !take(entry, rest.passed()) || rest.at >= wanted {
                            return Ok(Some(extent(&rest)));
                        }
                    }
                    // The next call meets the same stop.
                    _ if has_entries => return Ok(Some(extent(&rest))),
                    outcome => break outcome.err(),
                }
            };
            let (len, lines) = extent(&rest);
            self.text.advance(len, lines);
            let line = self.text.line();
            match stop {
                None => {
                    self.has_ended = true;
                    self.layout.end(line)?;
                }
                Some(Stop::Oversize) => {
                    pass_value(&mut self.text).map_err(|_| InputError::at(line, Fault::TooLong))?;
                    self.layout.passed_oversize();
                    take(Entry { line, span: 0..0, record: Err(Fault::TooLong) }, b"");
                }
                Some(stop) => {
                    self.text.wait(if let Stop::NeedsLine(at) = stop { Stop::NeedsLine(at - len) } else { stop })?;
                    continue;
                }
            }
            return Ok(Some((0, 0)));
        }
        Ok(None)
    }
}

/// Consumes a JSON value of any length.
fn pass_value(text: &mut Text) -> serde_json::Result<()> {
    let mut bytes = Bytes { text, read: 0, brackets: 0 };
    IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(&mut bytes))?;
    bytes.text.consume(bytes.read);
    Ok(())
}

struct Bytes<'a> {
    text: &'a mut Text,
    read: usize,
    /// The parser's memory grows with these.
    brackets: usize,
}

impl Read for Bytes<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.read == self.text.bytes().len() {
            self.brackets += memchr::memchr2_iter(b'[', b'{', self.text.bytes()).count();
            self.text.consume(std::mem::take(&mut self.read));
            if self.brackets > RECORD_LIMIT || !self.text.fill().unwrap_or(false) {
                return Ok(0);
            }
        }
        buffer[0] = self.text.bytes()[self.read];
        self.read += 1;
        Ok(1)
    }
}
