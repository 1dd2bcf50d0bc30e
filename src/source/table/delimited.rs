//! The layout of CSV and TSV: titles, a header, comments and rows.

use std::sync::Arc;

use super::regular::RegularRows;
use super::row::Row;
use super::splitter::{Span, fields_of_line, pass_row};
use crate::simd::Simd;
use crate::source::{Ahead, Claim, Cues, Fault, Layout, Stop, lines};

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
        // A longer row may have too many fields to be split.
        let text = &text[..text.len().min(1 << 20)];
        self.simd.run(RegularRows { text, separator: self.separator, has_walls: self.has_walls })
    }

    fn is_comment(&self, line: &[u8]) -> bool {
        self.cues.is_comment(line) && {
            let fields = fields_of_line(line, self.separator);
            let is_row = fields.len() > 1
                && (!matches!(line, [b'#', b' ', ..] | [b'/', b'/', b' ', ..])
                    || fields[1..].iter().any(|it| self.cues.is_record(it)));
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
            Some(span) if is_blank(span.bytes(), self.separator) => Claim::Structure,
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
