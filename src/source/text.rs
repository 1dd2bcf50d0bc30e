//! A stream as text in which every line ends in LF, with look-ahead.
//!
//! It waits for input only when asked for bytes that it does not hold, so a slow pipe's records flow as they come.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use super::ahead::{Ahead, Stop};
use super::buffer::Buffer;
use super::decode::{self, Reader};
use super::error::InputError;
use super::file::OpenFile;
use super::line_ends;
use crate::simd::Simd;
use crate::text::RECORD_LIMIT;
use crate::text::lines::BOM;
use crate::text::{DOCUMENT_LIMIT, Fault};

/// At most this many layers are unwrapped, which allows an archive of an archive of UTF-16.
const MAX_LAYERS: usize = 3;
/// The operating system copies fastest to the start of a cache line.
const ALIGNMENT: usize = 64;
/// Chunks grow from this size, so that a short file still reaches every core.
const FIRST_CHUNK: usize = 4 << 10;
const LONG_LOOKAHEAD: usize = 128 << 10;
const MIN_SPLIT: usize = 64;

/// How input is read and cut.
#[derive(Clone, Copy, Debug)]
pub struct ReadOptions {
    pub simd: Simd,
    pub read_bytes: usize,
    pub chunk_bytes: usize,
    /// Whether records are slow to judge, in which case the first chunks are small.
    pub is_slow_work: bool,
    /// Whether there are several workers, among which a regular file is then split.
    pub is_parallel: bool,
}

impl ReadOptions {
    /// The default sizes, which keep a chunk and its rows in a core's L2 cache.
    pub fn new(simd: Simd) -> ReadOptions {
        let [read_bytes, chunk_bytes] = test_sizes();
        let read_bytes = read_bytes.unwrap_or(256 << 10);
        let chunk_bytes = chunk_bytes.unwrap_or(320 << 10);
        ReadOptions { simd, read_bytes, chunk_bytes, is_slow_work: false, is_parallel: false }
    }
}

/// The tests' build takes sizes from the environment, so that input is cut in every place.
fn test_sizes() -> [Option<usize>; 2] {
    const NAMES: Option<[&str; 2]> =
        if cfg!(feature = "test-sizes") { Some(["BATCH_READ_BYTES", "BATCH_CHUNK_BYTES"]) } else { None };
    [0, 1].map(|index| std::env::var(NAMES?[index]).ok()?.parse().ok().filter(|&it| it > 0))
}

/// In the tests' build, reports how records were found.
#[inline]
pub fn trace(event: &str, count: usize) {
    if cfg!(feature = "test-sizes") && std::env::var_os("BATCH_TRACE").is_some() {
        // The line goes out in one write, so that an exit cannot cut it.
        let _ = io::Write::write_all(&mut io::stderr(), format!("{event} {count}\n").as_bytes());
    }
}

/// A buffer of text that holds only whole records.
pub struct Chunk {
    buffer: Buffer,
    range: Range<usize>,
}

impl Chunk {
    pub fn of(bytes: Vec<u8>) -> Chunk {
        Chunk { range: 0..bytes.len(), buffer: Buffer::from(bytes) }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }
}

pub struct Text {
    /// The regular file that is read directly. It is `None` if the bytes are unwrapped from an archive.
    pub(super) file: Option<Arc<OpenFile>>,
    /// The reader, which becomes `None` at the end of the stream.
    reader: Option<Reader>,
    reading: ReadOptions,
    buffer: Buffer,
    held: Range<usize>,
    line: u64,
    /// The offset in the stream after the last byte that was read.
    end: u64,
    /// How many of the held bytes lie before a place where bytes were dropped. Their offsets are not exact.
    before_gap: usize,
    /// The last byte read, before line ends were unified.
    last_byte: u8,
}

impl Text {
    fn new(reader: Reader, reading: ReadOptions) -> Text {
        let (reader, buffer) = (Some(reader), Buffer::default());
        Text { file: None, reader, reading, buffer, held: 0..0, line: 1, end: 0, before_gap: 0, last_byte: b'\n' }
    }

    /// Reads a regular file from `offset` on.
    pub(super) fn of_file(file: Arc<OpenFile>, offset: u64, line: u64, reading: ReadOptions) -> Text {
        Text { file: Some(file.clone()), end: offset, line, ..Text::new(Box::new(file.reader(offset)), reading) }
    }

    pub fn open(reader: Reader, reading: ReadOptions) -> Result<Text, InputError> {
        Text::new(reader, reading).unwrapped()
    }

    /// Undoes any compression and UTF-16 encoding.
    pub(super) fn unwrapped(self) -> Result<Text, InputError> {
        let mut text = self;
        for _ in 0..=MAX_LAYERS {
            while !decode::is_enough(text.bytes()) && text.read(text.reading.read_bytes)? > 0 {}
            if let Some(layer) = decode::outer_layer(text.bytes())? {
                let rest = text.reader.take().unwrap_or_else(|| Box::new(io::empty()));
                text = Text::new(decode::unwrap(layer, text.bytes().to_vec(), rest)?, text.reading);
                continue;
            }
            while text.bytes().starts_with(BOM) {
                text.held.start += BOM.len();
            }
            text.unify_line_ends(text.held.start);
            if text.starts_with(b"version https://git-lfs")? {
                return Err(Fault::LfsPointer.into());
            }
            return Ok(text);
        }
        Err(Fault::Unsupported("an archive nested more than three deep").into())
    }

    pub fn reading(&self) -> ReadOptions {
        self.reading
    }

    /// Whether the text starts with Parquet's magic bytes. A title may start with `PAR1` too, but text follows that.
    pub fn is_parquet(&self) -> bool {
        matches!(self.bytes(), [b'P', b'A', b'R', b'1', next, ..] if !next.is_ascii_graphic() && !next.is_ascii_whitespace())
    }

    pub fn set_chunk_limit(&mut self, bytes: usize) {
        self.reading.chunk_bytes = self.reading.chunk_bytes.min(bytes);
    }

    /// Sets the chunk size, for work whose speed is known only once it runs. Reads grow with the chunks.
    pub fn set_chunk_size(&mut self, bytes: usize) {
        (self.reading.chunk_bytes, self.reading.read_bytes) = (bytes, self.reading.read_bytes.max(bytes));
    }

    /// How many bytes the next chunk should hold.
    pub fn chunk_size(&self) -> usize {
        let growing = if self.reading.is_slow_work { FIRST_CHUNK.max(self.offset() as usize / 8) } else { usize::MAX };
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

    pub(super) fn set_line(&mut self, line: u64) {
        self.line = line;
    }

    /// The approximate offset in the stream at which `bytes` start.
    pub(super) fn offset(&self) -> u64 {
        self.end.saturating_sub(self.held.len() as u64)
    }

    pub(super) fn exact_offset(&self) -> Option<u64> {
        (self.before_gap == 0).then(|| self.offset())
    }

    /// The ranges of a regular file that workers may read by themselves. The last bytes are left to the stream.
    pub(super) fn splits(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let ReadOptions { chunk_bytes, read_bytes, is_slow_work, is_parallel, .. } = self.reading;
        let size = self.file.as_ref().filter(|_| is_parallel && !is_slow_work).map_or(0, |file| file.size);
        let len = chunk_bytes.min(read_bytes).max(MIN_SPLIT);
        (self.offset()..size.saturating_sub(2 * len as u64)).step_by(len).map(move |start| start..start + len as u64)
    }

    pub(super) fn ahead(&self) -> Ahead<'_> {
        Ahead::new(self.bytes(), self.line, self.reader.is_none())
    }

    /// Runs `look` on the text from `offset` on, and reads as much input as it needs.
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

    /// Reads the input that a lookahead stopped for.
    pub(super) fn wait(&mut self, stop: Stop) -> Result<(), InputError> {
        let limit = if self.held.len() > RECORD_LIMIT && matches!(stop, Stop::NeedsBytes) {
            DOCUMENT_LIMIT
        } else {
            RECORD_LIMIT
        };
        let had_a_line = self.bytes().contains(&b'\n');
        // A long lookahead is repeated only once the text has grown by half, so that the total time stays linear.
        let enough = if self.held.len() > 1 << 20 { self.held.len() / 2 * 3 } else { 0 };
        let mut searched = self.held.len();
        match (stop, &self.file) {
            (Stop::Error(error), _) => return Err(*error),
            (Stop::NeedsLine(offset), _) => _ = self.line_at(offset)?,
            // A regular file never blocks, so one that seems to be a single document is read in large steps.
            (_, Some(file)) if searched >= LONG_LOOKAHEAD && file.size > self.end => {
                return self.read_until(
                    file.size.min(self.offset() + (4 * searched).clamp(4 << 20, limit + 3) as u64).max(self.end + 1),
                );
            }
            _ => _ = self.fill()?,
        }
        while self.held.len() < enough.min(limit + 3) && (had_a_line || !self.bytes()[searched..].contains(&b'\n')) {
            searched = self.held.len();
            if !self.fill()? {
                break;
            }
        }
        Ok(())
    }

    /// Reads up to an offset of a regular file, or to its end.
    pub(super) fn read_until(&mut self, offset: u64) -> Result<(), InputError> {
        while self.end < offset && self.fill_with((offset - self.end) as usize)? {}
        Ok(())
    }

    pub fn is_empty(&mut self) -> Result<bool, InputError> {
        Ok(self.held.is_empty() && !self.fill()?)
    }

    /// Reads more input. Returns false at the end of the stream.
    pub(super) fn fill(&mut self) -> Result<bool, InputError> {
        self.fill_with(self.reading.read_bytes)
    }

    fn fill_with(&mut self, wanted: usize) -> Result<bool, InputError> {
        let before = self.held.len();
        while self.held.len() == before && self.reader.is_some() {
            self.read(wanted)?;
            self.unify_line_ends(self.held.start + before);
        }
        Ok(self.held.len() > before)
    }

    /// Reads more of a regular file, and lets `pass` take text before its line ends are unified, which spares that text
    /// a search. So `pass` must take no bare CR. A failed read is left for the next to report.
    pub(super) fn fill_past(&mut self, pass: impl FnOnce(Ahead) -> (usize, u64)) -> (usize, u64) {
        let before = self.held.len();
        let has_read = self.file.is_some() && self.last_byte != b'\r' && self.read(self.reading.read_bytes).is_ok();
        let (len, lines) = if has_read { pass(self.ahead()) } else { (0, 0) };
        self.unify_line_ends(self.held.start + before.max(len.saturating_sub(1)));
        (len, lines)
    }

    fn starts_with(&mut self, prefix: &[u8]) -> Result<bool, InputError> {
        while self.held.len() < prefix.len() && prefix.starts_with(self.bytes()) && self.fill()? {}
        Ok(self.bytes().starts_with(prefix))
    }

    /// The line at `offset` in `bytes`, without its LF. A line past the record limit is truncated to just over that.
    pub fn line_at(&mut self, offset: usize) -> Result<Option<Range<usize>>, InputError> {
        let limit = offset + RECORD_LIMIT + 3;
        let mut searched = offset;
        loop {
            if let Some(found) = memchr::memchr(b'\n', &self.bytes()[searched..]) {
                return Ok(Some(offset..searched + found));
            }
            searched = self.held.len().min(limit);
            self.before_gap = if self.held.len() > limit { limit } else { self.before_gap };
            self.held.end = self.held.start + searched;
            if !self.fill()? {
                return Ok(None);
            }
        }
    }

    pub(super) fn consume(&mut self, len: usize) {
        self.advance(len, line_ends::count(&self.bytes()[..len]) as u64);
    }

    /// Consumes `len` bytes that are known to hold `lines` line ends.
    pub(super) fn advance(&mut self, len: usize, lines: u64) {
        self.held.start += len;
        self.before_gap = self.before_gap.saturating_sub(len);
        self.line += lines;
    }

    /// Like [`Text::advance`], but returns the bytes as a chunk. A large or last chunk takes the buffer.
    pub(super) fn take(&mut self, len: usize, lines: u64) -> Chunk {
        let range = self.held.start..self.held.start + len;
        self.advance(len, lines);
        let is_last = self.file.as_ref().is_some_and(|file| self.end >= file.size);
        if len < self.held.len() || (len < self.buffer.len() / 8 && !is_last) {
            return Chunk { buffer: Buffer::copy_of(&self.buffer[range]), range: 0..len };
        }
        let rest = Buffer::copy_of(self.bytes());
        self.held = 0..rest.len();
        Chunk { buffer: std::mem::replace(&mut self.buffer, rest), range }
    }

    /// Adds the bytes of one read, and returns their number.
    fn read(&mut self, wanted: usize) -> Result<usize, InputError> {
        if self.buffer.len() - self.held.end <= wanted {
            self.make_room(wanted + 1);
        }
        let Some(reader) = &mut self.reader else { return Ok(0) };
        let len = loop {
            match reader.read(&mut self.buffer[self.held.end..][..wanted]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if self.end == 0 => return Err(error.into()),
                Err(error) => return Err(InputError::at(self.line + line_ends::count(self.bytes()) as u64, error)),
                Ok(len) => break len,
            }
        };
        self.held.end += len;
        self.end += len as u64;
        if len == 0 {
            self.reader = None;
        }
        Ok(len)
    }

    /// Moves the held bytes so that half as many again, and `wanted` more, fit after them.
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

    /// Unifies the line ends of the bytes from `from` on.
    fn unify_line_ends(&mut self, from: usize) {
        if let Some(&last) = self.buffer[from..self.held.end].last() {
            if self.last_byte == b'\r' && self.buffer[from] == b'\n' {
                self.buffer.copy_within(from + 1..self.held.end, from);
                self.held.end -= 1;
                self.before_gap = from - self.held.start;
            }
            line_ends::unify(self.reading.simd, &mut self.buffer[from..self.held.end]);
            self.last_byte = last;
        }
        if self.reader.is_none() && !matches!(self.last_byte, b'\n' | b'\r') {
            self.buffer[self.held.end] = b'\n';
            self.held.end += 1;
            self.end += 1;
            self.last_byte = b'\n';
        }
    }
}
