//! Rows of fields between separators.
//!
//! The `csv` crate cannot do this job: fields are borrowed here, a quote may follow a space, and a quote that is not
//! closed costs its own line instead of swallowing the rows after it.

use std::borrow::Cow;

use memchr::{memchr, memchr2};

use super::columns::Header;
use super::row::{Field, Kind, Row, TableFormat};
use crate::source::lines::{self, TOO_LONG};
use crate::source::{Chunk, Fault, InputError, RECORD_LIMIT, Text, line_ends};

/// The bytes and lines of a row, its line end included.
#[derive(Clone, Copy)]
pub struct Extent {
    pub len: usize,
    pub lines: usize,
}

enum Quotes {
    /// A quoted field that spans lines has text after its closing quote, so its opening quote was a stray one.
    Stray,
    /// The bytes end inside the row, which cannot end before another `awaited` byte.
    Open { awaited: u8 },
}

/// Finds the end of the first row, and gives `field` each field and whether it is in quotes.
#[inline]
fn scan<'a>(bytes: &'a [u8], separator: u8, mut field: impl FnMut(&'a [u8], bool)) -> Result<Extent, Quotes> {
    let (mut start, mut lines) = (0, 1);
    loop {
        let opening = start + bytes[start..].iter().take_while(|&&byte| byte == b' ').count();
        if separator == b' ' {
            start = opening;
        }
        let closing = if bytes.get(opening) == Some(&b'"') { Some(closing_quote(bytes, opening)?) } else { None };
        let from = closing.map_or(start, |closing| closing + 1);
        let end = from + memchr2(separator, b'\n', &bytes[from..]).ok_or(Quotes::Open { awaited: b'\n' })?;
        match closing.map(|closing| (&bytes[opening + 1..closing], lines::trim(&bytes[from..end]).is_empty())) {
            Some((inside, true)) => {
                lines += line_ends::count(inside);
                field(inside, true);
            }
            Some((inside, false)) if inside.contains(&b'\n') => return Err(Quotes::Stray),
            _ => field(&bytes[start..end], false),
        }
        if bytes[end] == b'\n' {
            return Ok(Extent { len: end + 1, lines });
        }
        start = end + 1;
    }
}

fn closing_quote(bytes: &[u8], opening: usize) -> Result<usize, Quotes> {
    let mut from = opening + 1;
    loop {
        let quote = from + memchr(b'"', &bytes[from..]).ok_or(Quotes::Open { awaited: b'"' })?;
        if bytes.get(quote + 1) != Some(&b'"') {
            return Ok(quote);
        }
        from = quote + 2;
    }
}

fn first_line(bytes: &[u8]) -> Extent {
    Extent { len: memchr(b'\n', bytes).map_or(bytes.len(), |end| end + 1), lines: 1 }
}

fn unquoted(inside: &[u8]) -> Cow<'_, [u8]> {
    if memchr2(b'"', b'\r', inside).is_none() {
        return Cow::Borrowed(inside);
    }
    let mut is_second_quote = false;
    let is_text = |byte: &&u8| {
        is_second_quote = **byte == b'"' && !is_second_quote;
        **byte != b'\r' && !is_second_quote
    };
    Cow::Owned(inside.iter().filter(is_text).copied().collect())
}

/// More fields than this are not kept, which bounds a row's memory.
const MOST_FIELDS: usize = 1 << 16;

/// Reads the first row of some whole rows.
#[inline]
pub fn read<'a>(bytes: &'a [u8], separator: u8, row: &mut Row<'a>) -> Extent {
    row.fields.clear();
    let scanned = scan(bytes, separator, |bytes, is_quoted| {
        let (text, indent) = if is_quoted {
            (unquoted(bytes), &bytes[..0])
        } else {
            let text = lines::trim(bytes);
            let indent = if text.len() == bytes.len() { 0 } else { lines::trim_end(bytes).len() - text.len() };
            (Cow::Borrowed(text), &bytes[..indent])
        };
        if row.fields.len() < MOST_FIELDS {
            row.fields.push(Field { text, indent, kind: Kind::Text });
        }
    });
    row.fault = scanned.is_err().then_some(Fault::UnclosedQuote);
    let extent = scanned.unwrap_or_else(|_| first_line(bytes));
    row.raw = &bytes[..extent.len];
    if row.raw.starts_with(TOO_LONG) {
        row.fault = Some(Fault::TooLong);
    }
    extent
}

/// Whether a row has nothing but separators and empty fields, or is a Markdown fence.
#[inline]
pub fn is_blank(row: &[u8], separator: u8) -> bool {
    let is_filler = |byte: &u8| *byte == separator || byte.is_ascii_whitespace() || b"\"\x1a".contains(byte);
    row.iter().all(is_filler) || lines::is_fence(row)
}

/// The extent of the row at `offset`, for which it reads as far as needed.
pub fn row_at(text: &mut Text, offset: usize, separator: u8) -> Result<Option<Extent>, InputError> {
    if text.line_at(offset)?.is_none() {
        return Ok(None);
    }
    loop {
        let awaited = match scan(&text.bytes()[offset..], separator, |_, _| {}) {
            Ok(extent) if extent.lines > 1 && extent.len > RECORD_LIMIT => break,
            Ok(extent) => return Ok(Some(extent)),
            Err(Quotes::Stray) => return Ok(Some(first_line(&text.bytes()[offset..]))),
            Err(Quotes::Open { awaited }) => awaited,
        };
        let scanned = text.bytes().len() - offset;
        if scanned > RECORD_LIMIT {
            break;
        }
        // A long row is scanned again only once it has grown by half, so that the time stays linear.
        let enough = if scanned > 1 << 20 { scanned + scanned / 2 } else { 0 };
        let mut has_awaited = false;
        while (!has_awaited || text.bytes().len() - offset < enough) && text.bytes().len() - offset <= RECORD_LIMIT {
            let seen = text.bytes().len();
            if !text.fill()? {
                break;
            }
            has_awaited |= text.bytes()[seen..].contains(&awaited);
        }
        if text.bytes().len() - offset == scanned {
            return Ok(Some(first_line(&text.bytes()[offset..])));
        }
    }
    Err(InputError::at(text.line() + line_ends::count(&text.bytes()[..offset]) as u64, Fault::UnclosedWithinLimit))
}

/// About a chunk of whole rows, and if asked, how many are not blank.
pub fn cut(text: &mut Text, separator: u8, counts_rows: bool) -> Result<Option<(Chunk, usize)>, InputError> {
    let Some(whole_lines) = text.whole_lines()? else { return Ok(None) };
    let bytes = &text.bytes()[..whole_lines];
    let (mut len, mut rows) = (0, 0);
    if memchr(b'"', bytes).is_none() {
        len = whole_lines;
        rows = if counts_rows { lines::split(bytes).filter(|line| !is_blank(line, separator)).count() } else { 0 };
    }
    while len < whole_lines {
        let extent = match scan(&text.bytes()[len..whole_lines], separator, |_, _| {}) {
            Ok(extent) => extent,
            Err(_) if len > 0 => break,
            Err(_) => row_at(text, 0, separator)?.unwrap_or(Extent { len: whole_lines, lines: 0 }),
        };
        let row = &text.bytes()[len..len + extent.len];
        rows += usize::from(!is_blank(row, separator));
        len += extent.len;
        // A row with a stray quote stays last, where the reader finds its quote open again.
        if len == extent.len && scan(row, separator, |_, _| {}).is_err() {
            break;
        }
    }
    Ok(Some((text.take(len), rows)))
}

/// The fields of one line, without the empty ones at its end.
pub fn names(line: &[u8], separator: u8) -> Vec<String> {
    let (line, mut row) = ([line, b"\n"].concat(), Row::default());
    read(&line, separator, &mut row);
    names_in(&row)
}

fn names_in(row: &Row) -> Vec<String> {
    let mut names: Vec<String> =
        row.fields.iter().map(|it| lines::decode(lines::trim(&it.text)).into_owned()).collect();
    names.truncate(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
    // Some programs write their header as a comment.
    if let Some(first) = names.first_mut().filter(|first| first.len() > 1) {
        *first = first.strip_prefix('#').unwrap_or(first).trim().to_owned();
    }
    names
}

pub fn take_header(text: &mut Text, separator: u8) -> Result<Header, InputError> {
    let (line, len) = (text.line(), row_at(text, 0, separator)?.map_or(0, |extent| extent.len));
    let mut row = Row::default();
    read(&text.bytes()[..len], separator, &mut row);
    let names = names_in(&row);
    text.consume(len);
    Ok(Header { line, names })
}

/// The separators that a table may have, the likeliest first.
pub fn separators(format: Option<TableFormat>) -> &'static [u8] {
    match format {
        Some(TableFormat::Tsv) => b"\t",
        _ => b",;\t",
    }
}

/// The separator that Excel's `sep=;` line names.
pub fn hinted_separator(line: &[u8]) -> Option<u8> {
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let (&separator, rest) = lines::after(line, "sep=")?.split_first()?;
    (is_blank(rest, separator) && !b"\"\r".contains(&separator)).then_some(separator)
}

/// Whether a line may be a header at all. Splitting anything longer would only waste time.
pub fn may_be_header(line: &[u8]) -> bool {
    line.len() <= 1 << 16
}
