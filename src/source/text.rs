//! A stream as text in which every line ends in LF, with look-ahead.
//!
//! It waits for input only when asked for bytes that it does not hold, so a slow pipe's records flow as they come.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::ahead::{Ahead, Stop};
use super::buffer::Buffer;
use super::decode::{self, MAGIC_LEN, Reader};
use super::error::{Fault, InputError};
use super::limits::{DOCUMENT_LIMIT, RECORD_LIMIT};
use super::line_ends;
use super::lines::BOM;
use crate::simd::Simd;

/// An archive of an archive of UTF-16 is the most that is unwrapped.
const MOST_LAYERS: usize = 3;
/// The kernel copies fastest to the start of a cache line.
const ALIGNMENT: usize = 64;
/// Chunks grow from this size, so that a short file still reaches every core.
const FIRST_CHUNK: usize = 4 << 10;

/// How input is read and cut.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub simd: Simd,
    pub read_bytes: usize,
    pub chunk_bytes: usize,
    /// Records are slow to judge, so the first chunks are small.
    pub is_slow_work: bool,
}

impl Reading {
    /// Sizes that keep a chunk and its rows in a core's second cache.
    pub fn new(simd: Simd) -> Reading {
        let [read_bytes, chunk_bytes] = test_sizes();
        let read_bytes = read_bytes.unwrap_or(256 << 10);
        Reading { simd, read_bytes, chunk_bytes: chunk_bytes.unwrap_or(320 << 10), is_slow_work: false }
    }
}

/// The tests' build takes sizes from the environment, so that input is cut in every place.
#[cfg(feature = "test-sizes")]
fn test_sizes() -> [Option<usize>; 2] {
    ["BATCH_READ_BYTES", "BATCH_CHUNK_BYTES"].map(|name| std::env::var(name).ok()?.parse().ok().filter(|&it| it > 0))
}

#[cfg(not(feature = "test-sizes"))]
fn test_sizes() -> [Option<usize>; 2] {
    [None; 2]
}

/// Whole records.
pub struct Chunk {
    buffer: Buffer,
    range: Range<usize>,
    first_line: u64,
}

impl Chunk {
    pub fn of(bytes: Vec<u8>) -> Chunk {
        Chunk { range: 0..bytes.len(), buffer: Buffer::from(bytes), first_line: 1 }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }

    pub fn ahead(&self) -> Ahead<'_> {
        Ahead::new(self.bytes(), self.first_line, true)
    }

    /// The same bytes without the read buffer around them, for keeping.
    pub fn compacted(&self) -> Chunk {
        Chunk { buffer: Buffer::copy_of(self.bytes()), range: 0..self.range.len(), first_line: self.first_line }
    }
}

pub struct Text {
    /// For Parquet: the regular file whose own bytes these are, and the count of those that were read.
    pub(super) file: Option<(Arc<File>, Arc<AtomicU64>)>,
    /// The bytes are those of the stream, and not unwrapped from an archive.
    pub(super) is_direct: bool,
    /// Absent at the end of the stream.
    reader: Option<Reader>,
    reading: Reading,
    buffer: Buffer,
    held: Range<usize>,
    held_lines: usize,
    line: u64,
    taken: u64,
    /// The last byte read, before line ends were unified.
    last_byte: u8,
}

impl Text {
    pub fn open(mut reader: Reader, reading: Reading) -> Result<Text, InputError> {
        for layers in 0..=MOST_LAYERS {
            let mut text = Text {
                file: None,
                is_direct: layers == 0,
                reader: Some(reader),
                reading,
                buffer: Buffer::default(),
                held: 0..0,
                held_lines: 0,
                line: 1,
                taken: 0,
                last_byte: b'\n',
            };
            let is_enough = |head: &[u8]| {
                head.len() >= MAGIC_LEN
                    || (head.is_ascii() && head.len() > 2 && head.ends_with(b"\n") && !head.contains(&0))
            };
            while !is_enough(text.bytes()) && text.read()? > 0 {}
            if let Some(layer) = decode::outer_layer(text.bytes())? {
                let rest = text.reader.take().unwrap_or_else(|| Box::new(io::empty()));
                reader = decode::unwrap(layer, text.bytes().to_vec(), rest)?;
                continue;
            }
            while text.bytes().starts_with(BOM) {
                text.held.start += BOM.len();
            }
            text.admit(text.held.start);
            if text.starts_with(b"version https://git-lfs")? {
                return Err(Fault::LfsPointer.into());
            }
            return Ok(text);
        }
        Err(Fault::Unsupported("an archive nested more than three deep").into())
    }

    pub fn reading(&self) -> Reading {
        self.reading
    }

    /// A title may start with the same word, but has more text after it.
    pub(super) fn is_parquet(&self) -> bool {
        matches!(self.bytes(), [b'P', b'A', b'R', b'1', next, ..] if !next.is_ascii_graphic() && !next.is_ascii_whitespace())
    }

    pub fn set_chunk_limit(&mut self, bytes: usize) {
        self.reading.chunk_bytes = self.reading.chunk_bytes.min(bytes);
    }

    /// How many bytes the next chunk should hold.
    pub fn chunk_size(&self) -> usize {
        let growing = if self.reading.is_slow_work { FIRST_CHUNK.max(self.taken as usize / 8) } else { usize::MAX };
        self.reading.chunk_bytes.min(growing)
    }

    /// What has been read and not yet consumed.
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.held.clone()]
    }

    /// The number of the line that `bytes` start in.
    pub(super) fn line(&self) -> u64 {
        self.line
    }

    pub(super) fn ahead(&self) -> Ahead<'_> {
        Ahead::new(self.bytes(), self.line, self.reader.is_none())
    }

    /// Looks at the text from `offset` on, and reads as far as the look needs.
    pub fn look<T>(
        &mut self,
        offset: usize,
        mut look: impl FnMut(&mut Ahead) -> Result<T, Stop>,
    ) -> Result<T, InputError> {
        loop {
            let mut ahead = self.ahead();
            ahead.start = offset;
            ahead.at = offset;
            match look(&mut ahead) {
                Ok(found) => return Ok(found),
                Err(stop) => self.wait(stop)?,
            }
        }
    }

    /// Reads what a look stopped for.
    pub(super) fn wait(&mut self, stop: Stop) -> Result<(), InputError> {
        let most = if self.held.len() > RECORD_LIMIT && matches!(stop, Stop::NeedsBytes) {
            DOCUMENT_LIMIT
        } else {
            RECORD_LIMIT
        };
        let had_a_line = self.held_lines > 0;
        // A long look is made again only once the text has grown by half, so that the time stays linear.
        let enough = if self.held.len() > 1 << 20 { self.held.len() / 2 * 3 } else { 0 };
        match stop {
            Stop::Error(error) => return Err(*error),
            Stop::NeedsLine(offset) => _ = self.line_at(offset)?,
            Stop::NeedsBytes | Stop::Oversize => _ = self.fill()?,
        }
        while self.held.len() < enough.min(most + 3) && (had_a_line || self.held_lines == 0) && self.fill()? {}
        Ok(())
    }

    pub fn is_empty(&mut self) -> Result<bool, InputError> {
        Ok(self.held.is_empty() && !self.fill()?)
    }

    /// Reads more. False at the end of the stream.
    pub(super) fn fill(&mut self) -> Result<bool, InputError> {
        let before = self.held.len();
        while self.held.len() == before && self.reader.is_some() {
            self.read()?;
            self.admit(self.held.start + before);
        }
        Ok(self.held.len() > before)
    }

    fn starts_with(&mut self, prefix: &[u8]) -> Result<bool, InputError> {
        while self.held.len() < prefix.len() && prefix.starts_with(self.bytes()) && self.fill()? {}
        Ok(self.bytes().starts_with(prefix))
    }

    /// The line that starts at `offset` in `bytes`, without its LF. Of a longer one, just over the limit is kept.
    pub fn line_at(&mut self, offset: usize) -> Result<Option<Range<usize>>, InputError> {
        let most = offset + RECORD_LIMIT + 3;
        let mut searched = offset;
        loop {
            if let Some(found) = memchr::memchr(b'\n', &self.bytes()[searched..]) {
                return Ok(Some(offset..searched + found));
            }
            searched = self.held.len().min(most);
            self.held.end = self.held.start + searched;
            if !self.fill()? {
                return Ok(None);
            }
        }
    }

    pub(super) fn consume(&mut self, len: usize) {
        let (front, back) = self.bytes().split_at(len);
        let lines = if len < back.len() { line_ends::count(front) } else { self.held_lines - line_ends::count(back) };
        self.advance(len, lines);
    }

    /// Consumes `len` bytes that are known to hold `lines` line ends.
    pub(super) fn advance(&mut self, len: usize, lines: usize) {
        self.held.start += len;
        self.held_lines -= lines;
        self.line += lines as u64;
        self.taken += len as u64;
    }

    /// Consumes `len` bytes as a chunk. Whichever is smaller is copied: the chunk, or what stays.
    pub(super) fn take(&mut self, len: usize) -> Chunk {
        let first_line = self.line;
        let range = self.held.start..self.held.start + len;
        self.consume(len);
        if len < self.held.len() {
            return Chunk { buffer: Buffer::copy_of(&self.buffer[range]), range: 0..len, first_line };
        }
        let rest = Buffer::copy_of(self.bytes());
        self.held = 0..rest.len();
        Chunk { buffer: std::mem::replace(&mut self.buffer, rest), range, first_line }
    }

    /// The length of about a chunk of whole lines, or `None` at the end.
    pub(super) fn whole_lines(&mut self) -> Result<Option<usize>, InputError> {
        let Some(first) = self.line_at(0)? else { return Ok(None) };
        let wanted = &self.bytes()[..self.chunk_size().min(self.held.len())];
        Ok(Some(memchr::memrchr(b'\n', wanted).unwrap_or(first.end) + 1))
    }

    pub fn take_lines(&mut self) -> Result<Option<Chunk>, InputError> {
        Ok(self.whole_lines()?.map(|len| self.take(len)))
    }

    /// Adds the bytes of one read, and returns their number.
    fn read(&mut self) -> Result<usize, InputError> {
        let wanted = self.reading.read_bytes;
        if self.buffer.len() - self.held.end <= wanted {
            self.make_room(wanted + 1);
        }
        let Some(reader) = &mut self.reader else { return Ok(0) };
        let len = loop {
            match reader.read(&mut self.buffer[self.held.end..][..wanted]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if self.taken == 0 && self.held.is_empty() => return Err(error.into()),
                outcome => break outcome.map_err(|error| InputError::at(self.line + self.held_lines as u64, error))?,
            }
        };
        self.held.end += len;
        if len == 0 {
            self.reader = None;
        }
        Ok(len)
    }

    /// Moves what is held to where half as much again, and `wanted` more, fit behind it.
    fn make_room(&mut self, wanted: usize) {
        let len = self.held.len();
        let needed = len + len / 2 + wanted + ALIGNMENT;
        let mut larger = (self.buffer.len() < needed).then(|| Buffer::of_len(needed));
        let start = larger.as_ref().unwrap_or(&self.buffer)[len..].as_ptr().align_offset(ALIGNMENT) % ALIGNMENT;
        match larger.take() {
            Some(mut larger) => {
                larger[start..start + len].copy_from_slice(self.bytes());
                self.buffer = larger;
            }
            None => self.buffer.copy_within(self.held.clone(), start),
        }
        self.held = start..start + len;
    }

    /// Unifies and counts the line ends of the bytes from `from` on.
    fn admit(&mut self, from: usize) {
        if let Some(&last) = self.buffer[from..self.held.end].last() {
            if self.last_byte == b'\r' && self.buffer[from] == b'\n' {
                self.buffer.copy_within(from + 1..self.held.end, from);
                self.held.end -= 1;
            }
            self.held_lines += line_ends::unify(self.reading.simd, &mut self.buffer[from..self.held.end]);
            self.last_byte = last;
        }
        if self.reader.is_none() && !matches!(self.last_byte, b'\n' | b'\r') {
            self.buffer[self.held.end] = b'\n';
            self.held.end += 1;
            self.held_lines += 1;
            self.last_byte = b'\n';
        }
    }
}
