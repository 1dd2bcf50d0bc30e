//! Running a layout over a text as it arrives, with the fast path wherever it applies.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::ahead::Stop;
use super::error::InputError;
use super::layout::{Entry, Layout};
use super::learner::{Learner, RunOf};
use super::ledger::{Ledger, Skipped};
use super::text::{Chunk, Text};
use crate::simd::MAX_BYTES;
use crate::text::Fault;
use crate::text::RECORD_LIMIT;

/// The pieces in a chunk are limited, since tiny records take far more memory than their text.
const MAX_PIECES: usize = 8192;

pub enum Piece<L: Layout> {
    Entry(Entry<L::Record>),
    Run(RunOf<L>),
}

/// Whole records, and the text in which they lie.
pub struct Parsed<L: Layout> {
    pub text: Arc<Chunk>,
    pub pieces: Vec<Piece<L>>,
    pub skipped: Skipped,
    /// How many records the file has had before these. Stray text does not count.
    pub records_before: u64,
    /// The layout's state after these records.
    pub layout: L,
    /// Whether this marks the end of the text, in which case it has no pieces.
    pub is_last: bool,
}

/// A length in bytes and in line ends.
type Extent = (usize, u64);

pub struct Stream<L: Layout> {
    pub text: Text,
    pub layout: L,
    pub ledger: Ledger,
    pub(super) learner: Learner<L>,
    pub(super) records: u64,
    has_ended: bool,
}

impl<L: Layout> Stream<L> {
    pub fn new(text: Text, layout: L, ledger: Ledger) -> Self {
        Stream { learner: Learner::new(text.reading().simd), text, layout, ledger, records: 0, has_ended: false }
    }

    /// Passes about a chunk's pieces to `take`, each with the text that it lies in. It stops early if `take` returns
    /// false, or if more would mean waiting for input. Returns false after the end.
    pub fn read(&mut self, take: impl FnMut(Piece<L>, &[u8]) -> bool) -> Result<bool, InputError> {
        Ok(self.find(usize::MAX, take)?.map(|(len, lines)| self.text.advance(len, lines)).is_some())
    }

    /// Like [`Stream::read`], for a layout that learns no pattern. `take` gets only each entry's own text.
    pub fn read_entries(&mut self, mut take: impl FnMut(Entry<L::Record>, &[u8]) -> bool) -> Result<bool, InputError> {
        self.read(|piece, text| match piece {
            Piece::Entry(entry @ Entry { span: Range { start, end }, .. }) => take(entry, &text[start..end]),
            Piece::Run(_) => unreachable!("the layout has no pattern"),
        })
    }

    /// Parses about `wanted` bytes, and cuts them off for another thread.
    pub fn cut(&mut self, wanted: usize) -> Result<Option<Parsed<L>>, InputError> {
        let (mut pieces, records_before) = (Vec::new(), self.records);
        let extent = self.find(wanted, collect(&mut pieces))?;
        Ok(extent.map(|extent| self.parsed(pieces, records_before, extent)))
    }

    /// Like [`Stream::cut`], but uses only the text that has already been read.
    pub(super) fn cut_held(&mut self, wanted: usize) -> Parsed<L> {
        let (mut pieces, records_before) = (Vec::new(), self.records);
        let (extent, _) = self.scan(wanted, collect(&mut pieces));
        self.parsed(pieces, records_before, extent)
    }

    fn parsed(&mut self, pieces: Vec<Piece<L>>, records_before: u64, (len, lines): Extent) -> Parsed<L> {
        let (text, skipped) = (Arc::new(self.text.take(len, lines)), std::mem::take(&mut self.ledger.skipped));
        Parsed { text, pieces, skipped, records_before, layout: self.layout.clone(), is_last: self.has_ended }
    }

    fn find(
        &mut self,
        wanted: usize,
        mut take: impl FnMut(Piece<L>, &[u8]) -> bool,
    ) -> Result<Option<Extent>, InputError> {
        if let extent @ (1.., _) = self.match_new_text(wanted.min(self.text.chunk_size()), &mut take) {
            return Ok(Some(extent));
        }
        while !self.has_ended {
            let mut has_pieces = false;
            let ((len, lines), stop) = self.scan(wanted.min(self.text.chunk_size()), |piece, text| {
                has_pieces = true;
                take(piece, text)
            });
            // Any stop can be ignored here, since the next call meets it again.
            if has_pieces {
                return Ok(Some((len, lines)));
            }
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
                    self.records += 1;
                    take(Piece::Entry(Entry { line, span: 0..0, record: Err(Fault::TooLong) }), &[]);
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

    /// If records of one length are expected and few are left, reads on and matches them. Their pattern has no bare CR.
    fn match_new_text(&mut self, wanted: usize, mut take: impl FnMut(Piece<L>, &[u8]) -> bool) -> Extent {
        let Stream { text, layout, ledger, learner, records, .. } = self;
        if learner.fixed_len(layout).is_none_or(|len| text.bytes().len() > 2 * len + MAX_BYTES) {
            return (0, 0);
        }
        text.fill_past(|start| {
            let mut rest = start;
            while rest.at < wanted
                && let Some(run) = learner.take_run(layout, ledger, &mut rest, wanted, &mut Vec::new())
            {
                *records += run.len as u64;
                if !take(Piece::Run(run), start.rest()) {
                    break;
                }
            }
            (rest.at, rest.line - start.line)
        })
    }

    /// Parses the records that have been read, up to the first that ends at `wanted` or later.
    fn scan(&mut self, wanted: usize, mut take: impl FnMut(Piece<L>, &[u8]) -> bool) -> (Extent, Option<Stop>) {
        let Stream { text, layout, ledger, learner, records, .. } = self;
        let (mut rest, mut marks, mut stop) = (text.ahead(), Vec::new(), None);
        while rest.at < wanted {
            learner.learn_if_due(layout, ledger, rest, &mut marks);
            let piece = match learner.take_run(layout, ledger, &mut rest, wanted, &mut marks) {
                Some(run) => Some(Piece::Run(run)),
                None => ledger.next(layout, &mut rest).map_err(|it| stop = Some(it)).unwrap_or(None).map(Piece::Entry),
            };
            *records += match &piece {
                Some(Piece::Run(run)) => run.len as u64,
                Some(Piece::Entry(entry)) => u64::from(!entry.record.as_ref().is_err_and(Fault::is_stray_text)),
                None => 0,
            };
            if !piece.is_some_and(|piece| take(piece, text.bytes())) {
                break;
            }
        }
        ((rest.at, rest.line - text.line()), stop)
    }
}

fn collect<L: Layout>(pieces: &mut Vec<Piece<L>>) -> impl FnMut(Piece<L>, &[u8]) -> bool {
    |piece, _| {
        pieces.push(piece);
        pieces.len() < MAX_PIECES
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
    /// The number of opening brackets so far. It is limited, since the parser's memory grows with it.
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
