//! Rows of CSV and TSV. They are cut here, so that a stray quote costs one row; simd-csv splits them into fields.

use memchr::{memchr, memchr2};
use simd_csv::{ZeroCopyReader, ZeroCopyReaderBuilder};

use super::row::{Cell, Row};
use crate::source::{Ahead, Fault, InputError, RECORD_LIMIT, Stop, lines};

const MOST_FIELDS: usize = 1 << 18;

/// A row that is not yet split.
pub struct Span<'a> {
    /// The text from the row's start on.
    text: &'a [u8],
    len: usize,
    /// Where quotes stand that open no field, as in `5" disk`.
    loose_quotes: Vec<usize>,
}

impl Span<'_> {
    pub fn bytes(&self) -> &[u8] {
        &self.text[..self.len]
    }
}

/// Passes a row. If a quote in it is never closed, it passes one line and gives `None`.
#[inline]
pub fn pass_row<'a>(ahead: &mut Ahead<'a>, separator: u8) -> Result<Option<Span<'a>>, Stop> {
    let text = lines::without_marks(ahead.rest());
    let mut loose_quotes = Vec::new();
    let mut line_ends = 1;
    let mut at = 0;
    while let Some(found) = memchr2(b'"', b'\n', &text[at..]).map(|found| at + found) {
        at = found + 1;
        if text[found] == b'\n' {
            ahead.pass_lines(ahead.rest().len() - text.len() + at, line_ends);
            return Ok(Some(Span { text, len: at, loose_quotes }));
        }
        if text[..found]
            .iter()
            .rev()
            .find(|&&byte| byte != b' ' || separator == b' ')
            .is_some_and(|&it| it != separator)
        {
            loose_quotes.push(found);
            continue;
        }
        let Some(closing) = closing_quote(text, at) else { break };
        let Some(after) = memchr2(separator, b'\n', &text[closing..]).map(|end| &text[closing + 1..closing + end])
        else {
            break;
        };
        let inner_lines = memchr::memchr_iter(b'\n', &text[at..closing]).count();
        if inner_lines > 0 && !lines::trim(after).is_empty() {
            return ahead.next_line().map(|_| None);
        }
        line_ends += inner_lines;
        at = closing + 1;
    }
    let line = ahead.line;
    let first_line = ahead.next_line()?.unwrap_or_default();
    match text.len() > RECORD_LIMIT {
        true if first_line.len() <= RECORD_LIMIT && !ahead.is_final() => {
            Err(InputError::at(line, Fault::UnclosedWithinLimit).into())
        }
        true => Ok(None),
        false => ahead.need_more().map(|()| None),
    }
}

#[inline]
fn closing_quote(text: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let quote = from + memchr(b'"', &text[from..])?;
        if text.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

/// Splits rows. It is quickest on those that follow each other.
pub struct Splitter<'a> {
    separator: u8,
    /// A reader, and the text that it stands before.
    reading: Option<(ZeroCopyReader<&'a [u8]>, &'a [u8])>,
}

impl<'a> Splitter<'a> {
    pub fn new(separator: u8) -> Self {
        Splitter { separator, reading: None }
    }

    fn reader<'t>(&self, text: &'t [u8], capacity: usize) -> ZeroCopyReader<&'t [u8]> {
        let mut builder = ZeroCopyReaderBuilder::with_capacity(capacity);
        builder.delimiter(self.separator).flexible(true).has_headers(false).from_reader(text)
    }

    /// Splits the row that `text` starts with, and gives its length with its line end.
    #[inline(always)]
    fn split_next(&mut self, text: &'a [u8], capacity: usize, row: &mut Row<'a>) -> usize {
        if !self.reading.as_ref().is_some_and(|(_, next)| std::ptr::eq(*next, text)) {
            self.start_at(text, capacity);
        }
        let (reader, next) = self.reading.as_mut().expect("it was just made");
        let fields_len = add_cells(reader, text, row);
        let len = fields_len + 1 + usize::from(text.get(fields_len) == Some(&b'\r'));
        *next = text.get(len..).unwrap_or_default();
        len
    }

    #[inline(never)]
    fn start_at(&mut self, text: &'a [u8], capacity: usize) {
        self.reading = Some((self.reader(text, capacity.min(1 << 14)), text));
    }

    /// Passes and splits a line that is known to be one row.
    #[inline(always)]
    pub fn split_regular(&mut self, rest: &mut Ahead<'a>, row: &mut Row<'a>) {
        let text = rest.rest();
        row.reset(rest.line, text);
        let len = self.split_next(text, 1 << 13, row);
        row.raw = &text[..len];
        rest.pass_lines(len, 1);
    }

    pub fn split(&mut self, Span { text, len, loose_quotes }: Span<'a>, row: &mut Row<'a>) {
        let mut outside_quotes =
            text[..len].split(|&byte| byte == b'"').step_by(2).flatten().filter(|&&byte| byte == self.separator);
        if len > MOST_FIELDS && outside_quotes.nth(MOST_FIELDS).is_some() {
            row.fault = Some(Fault::TooWide);
        } else if loose_quotes.is_empty() {
            self.split_next(text, 16 * len, row);
        } else {
            let mut masked = text[..len].to_vec();
            loose_quotes.into_iter().for_each(|at| masked[at] = b'_');
            add_cells(&mut self.reader(&masked, len), text, row);
        }
        if self.separator == b' ' {
            row.cells.retain(|cell| !cell.written().is_empty());
        }
    }
}

/// The reader has its own copy of the text, so the cells are found in `text` by their lengths.
#[inline(always)]
fn add_cells<'a>(reader: &mut ZeroCopyReader<&[u8]>, text: &'a [u8], row: &mut Row<'a>) -> usize {
    let Ok(Some(record)) = reader.read_byte_record() else { return 0 };
    let mut start = 0;
    for field in record.iter().take(MOST_FIELDS) {
        row.cells.push(Cell::Delimited(&text[start..start + field.len()]));
        start += field.len() + 1;
    }
    if record.len() > MOST_FIELDS {
        row.fault = Some(Fault::TooWide);
    }
    record.as_slice().len()
}

/// Passes the next row, and splits it if its quotes are closed.
pub fn next_row<'a>(ahead: &mut Ahead<'a>, separator: u8) -> Result<Row<'a>, Stop> {
    let mut row = Row::default();
    if let Some(span) = pass_row(ahead, separator)?.filter(|span| !lines::trim(span.bytes()).is_empty()) {
        Splitter::new(separator).split(span, &mut row);
    }
    Ok(row)
}

/// The texts of one line's fields.
pub fn fields_of_line(line: &[u8], separator: u8) -> Vec<Vec<u8>> {
    let line = [line, b"\n"].concat();
    let row = next_row(&mut Ahead::new(&line, 1, true), separator).unwrap_or_default();
    row.cells.iter().map(|cell| lines::trim(&cell.field().text).to_vec()).collect()
}
