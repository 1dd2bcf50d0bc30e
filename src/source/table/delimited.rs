//! CSV and TSV. Rows are cut here, so that a stray quote costs one row; simd-csv splits them into fields.

use std::sync::Arc;

use memchr::{memchr, memchr2};
use simd_csv::{ZeroCopyReader, ZeroCopyReaderBuilder};

use super::regular::RegularRows;
use super::row::{Cell, Row};
use crate::simd::Simd;
use crate::source::{Ahead, Claim, Cues, Fault, InputError, Layout, RECORD_LIMIT, Stop, lines};

const MOST_FIELDS: usize = 1 << 18;

/// A row that is not yet split.
pub struct Span<'a> {
    /// The text from the row's start on.
    text: &'a [u8],
    len: usize,
    /// Where quotes stand that open no field, as in `5" disk`.
    loose_quotes: Vec<usize>,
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
        if loose_quotes.is_empty() {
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
        row.fault = Some(Fault::Wide { found: record.len(), expected: MOST_FIELDS });
    }
    record.as_slice().len()
}

/// Passes the next row, and splits it if its quotes are closed.
pub fn next_row<'a>(ahead: &mut Ahead<'a>, separator: u8) -> Result<Row<'a>, Stop> {
    let mut row = Row::default();
    if let Some(span) = pass_row(ahead, separator)?.filter(|span| !lines::trim(&span.text[..span.len]).is_empty()) {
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

/// The separator that Excel's `sep=;` line names.
pub fn hinted_separator(line: &[u8]) -> Option<u8> {
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let (&separator, rest) = lines::after(line, "sep=")?.split_first()?;
    (is_blank(rest, separator) && !b"\"\r".contains(&separator)).then_some(separator)
}

/// Whether a row has nothing but separators and empty fields.
#[inline]
fn is_blank(row: &[u8], separator: u8) -> bool {
    let is_filler = |byte: &u8| *byte == separator || byte.is_ascii_whitespace() || b"\"\x1a\xc2\xa0".contains(byte);
    row.iter().all(is_filler)
}

#[derive(Clone)]
pub struct Delimited {
    cues: Arc<dyn Cues>,
    simd: Simd,
    has_walls: bool,
    pub separator: u8,
    /// The header's lines, which are none if the table has no header. Titles stand above, and rows below.
    header_lines: std::ops::Range<u64>,
    /// A row's first field is its record, so it cannot be an id such as `#7`.
    starts_with_record: bool,
}

impl Delimited {
    pub fn new(
        cues: Arc<dyn Cues>,
        simd: Simd,
        separator: u8,
        header_lines: std::ops::Range<u64>,
        starts_with_record: bool,
    ) -> Delimited {
        Delimited { has_walls: !cues.is_comment(b"##"), cues, simd, separator, header_lines, starts_with_record }
    }

    /// The bytes and the number of the lines, from that of this number, which are each one row for certain.
    pub fn regular_rows(&self, text: &[u8], line: u64) -> (usize, usize) {
        if line < self.header_lines.end || self.separator == b' ' {
            return (0, 0);
        }
        let text = &text[..text.len().min(RECORD_LIMIT)];
        self.simd.run(RegularRows { text, separator: self.separator, has_walls: self.has_walls })
    }

    fn is_comment(&self, line: &[u8]) -> bool {
        self.cues.is_comment(line) && {
            let fields = fields_of_line(line, self.separator);
            let is_row =
                fields.len() > 1 && (!line.starts_with(b"# ") || fields[1..].iter().any(|it| self.cues.is_record(it)));
            self.starts_with_record || !is_row
        }
    }

    #[cold]
    fn heading<'a>(&self, ahead: &mut Ahead<'a>) -> Result<Claim<Span<'a>>, Stop> {
        let is_header = self.header_lines.contains(&ahead.line);
        let line = ahead.next_line()?.unwrap_or_default();
        Ok(match lines::trim(line) {
            _ if hinted_separator(line).is_some() => Claim::Structure,
            line if self.cues.is_comment(line) => Claim::Comment,
            line if is_header || lines::has_only_separators(line) => Claim::Structure,
            _ => Claim::Prose,
        })
    }
}

impl Layout for Delimited {
    type Record<'a> = Span<'a>;

    #[inline]
    fn claim<'a>(&mut self, ahead: &mut Ahead<'a>) -> Result<Claim<Span<'a>>, Stop> {
        if ahead.line < self.header_lines.end {
            return self.heading(ahead);
        }
        let may_be_comment = matches!(ahead.rest()[0], b'#' | b'/' | b'`' | b'~' | b':' | 0xef)
            || matches!(ahead.rest().iter().find(|&&byte| byte != b' '), Some(b'#'));
        if may_be_comment && ahead.next_line_if(|line| self.is_comment(lines::trim(line)))?.is_some() {
            return Ok(Claim::Comment);
        }
        Ok(match pass_row(ahead, self.separator)? {
            Some(span) if is_blank(&span.text[..span.len], self.separator) => Claim::Structure,
            Some(span) => Claim::Record(span),
            None => Claim::Failure(Fault::UnclosedQuote),
        })
    }
}

/// Whether a stray quote has swallowed rows: a line inside the cell at `index` would be a whole row with a record.
#[cold]
pub fn hides_a_row(row: &Row, index: usize, record: usize, width: usize, layout: &Delimited) -> bool {
    let text = row.cells[index].field().text;
    let last = text.split(|&byte| byte == b'\n').count() - 1;
    text.split(|&byte| byte == b'\n').enumerate().any(|(number, line)| {
        let before = if number == 0 { index } else { 0 };
        let after = if number == last { row.cells.len() - index - 1 } else { 0 };
        let fields = line.split(|&byte| byte == layout.separator);
        let field = record.checked_sub(before).and_then(|place| fields.clone().nth(place));
        let filled = fields.clone().collect::<Vec<_>>().iter().rposition(|it| !lines::trim(it).is_empty());
        before + fields.count() + after >= width
            && before + filled.unwrap_or(0) < width
            && field.is_some_and(|field| layout.cues.is_record(lines::trim(field)))
    })
}
