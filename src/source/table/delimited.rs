//! The layout of CSV and TSV: titles, a header, comments and rows.

use std::ops::Range;
use std::sync::Arc;

use super::json::ValueInfo;
use super::json_text::{self, End};
use super::row::Row;
use super::splitter::{self, fields_of_line, pass_row};
use crate::source::{Ahead, Claim, Cues, MAX_ID, Stop, titles};
use crate::text::{Fault, lines};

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

/// Whether the text of a comment is words with no run of cells or walls, such as `made by Ann, 2025`, but not
/// `2,53..7....` or `level,#####`.
fn is_plainly_words(text: &[u8]) -> bool {
    let has_run = |len: usize, is_in_run: fn(&u8) -> bool| text.windows(len).any(|it| it.iter().all(is_in_run));
    has_run(2, |byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
        && !has_run(9, |byte| byte.is_ascii_digit() || b"._".contains(byte))
        && !has_run(3, |&byte| byte == b'#')
}

/// Whether a byte may be part of a plain id, which is never taken for a record.
#[inline]
pub fn is_in_plain_id(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"._-".contains(&byte)
}

#[inline]
pub fn is_plain_id(field: &[u8]) -> bool {
    field.len() <= MAX_ID && field.iter().all(|&byte| is_in_plain_id(byte))
}

/// Whether JSON data has more text after it: `{"a": 1}7` and `[[1, 2]]7`, but not `{"a": 1}` or `[7] easy`.
fn runs_on_from_json(field: &[u8]) -> bool {
    let opens_list = matches!(field, [b'[', b'"', ..] | [b'[', b'[', b'"' | b'[' | b'0'..=b'9', ..]);
    (opens_list || titles::opens_object(field))
        && matches!(json_text::loose_end(field), End::At(len) if len < field.len())
}

/// Whether an id is made of a field, as `2 4 1 3/7` is of `2 4 1 3`, and `2 4 1 3 7` is not. The field must start the id
/// or fill half of it, since a short one could stand anywhere by chance.
fn is_made_of(id: &[u8], field: &[u8]) -> bool {
    memchr::memmem::find(id, field).is_some_and(|at| {
        let is_whole = id.get(at + field.len()).is_none_or(u8::is_ascii_punctuation);
        !field.is_empty() && is_whole && (at == 0 || field.len() * 2 >= id.len())
    })
}

#[derive(Clone)]
pub struct Delimited {
    cues: Arc<dyn Cues>,
    /// Whether `##` starts a board rather than a comment.
    has_walls: bool,
    pub separator: u8,
    /// The number of fields in the header, if there is one.
    pub width: Option<usize>,
    /// The header's lines, which are an empty range if the table has no header. Titles stand above them, and rows
    /// below. The field becomes `None` once the rows have begun.
    heading: Option<Range<u64>>,
    /// Whether a row's first field is its record, which then cannot be an id such as `#7`.
    starts_with_record: bool,
}

/// Only `heading` is compared, since all other fields stay the same throughout a file.
impl PartialEq for Delimited {
    fn eq(&self, other: &Delimited) -> bool {
        self.heading == other.heading
    }
}

impl Delimited {
    pub fn new(cues: Arc<dyn Cues>, separator: u8, header_lines: Range<u64>, starts_with_record: bool) -> Delimited {
        let (has_walls, heading) = (!cues.is_comment(b"##"), Some(header_lines));
        Delimited { has_walls, cues, separator, width: None, heading, starts_with_record }
    }

    /// Whether a line's start rules out a comment, an empty row and a conflict marker: `7,…`, but not `#7,…` or `,…`.
    #[inline(always)]
    pub fn plainly_starts_row(&self, line: &[u8]) -> bool {
        let is_text = |byte: u8| byte > b'"' && byte != self.separator && !matches!(byte, 0xa0 | 0xc2 | 0xef);
        match line.trim_ascii_start() {
            _ if line.starts_with(b"\t") => false,
            [b'"', inside @ ..] => inside.trim_ascii_start().first().is_some_and(|&byte| is_text(byte)),
            [b'#', b'#', ..] => self.has_walls,
            [first, ..] => is_text(*first) && !matches!(first, b'#' | b'/' | b'`' | b'~' | b':' | b'<'),
            [] => false,
        }
    }

    /// Whether a trimmed line among the rows is a comment, such as `# made by Ann`, but not `#7,…` or `# 7,53..7....`.
    fn is_comment(&self, line: &[u8]) -> bool {
        self.cues.is_comment(line) && {
            let fields = fields_of_line(line, self.separator);
            let has_record = || fields[1..].iter().any(|it| self.cues.is_record(it));
            let is_id = !matches!(line, [b'#', b' ', ..] | [b'/', b'/', b' ', ..]);
            let is_whole_row = || {
                let has_part = fields[1..].iter().any(|it| self.cues.resembles_record(it));
                line[0] == b'#' && Some(fields.len()) == self.width && (has_part || !is_plainly_words(&line[1..]))
            };
            fields.len() < 2 || !(is_whole_row() || (!self.starts_with_record && (is_id || has_record())))
        }
    }

    #[cold]
    fn above_rows(&self, is_header: bool, ahead: &mut Ahead) -> Result<Claim<ValueInfo>, Stop> {
        let line = ahead.next_line()?.unwrap_or_default();
        Ok(match lines::trim(line) {
            _ if hinted_separator(line).is_some() => Claim::Structure,
            line if self.cues.is_comment(line) => Claim::Comment,
            line if is_header || lines::has_only_separators(line) => Claim::Structure,
            _ => Claim::Prose,
        })
    }

    #[inline]
    pub fn claim(&mut self, ahead: &mut Ahead) -> Result<Claim<ValueInfo>, Stop> {
        self.heading.take_if(|heading| ahead.line >= heading.end);
        if let Some(heading) = &self.heading {
            return self.above_rows(heading.contains(&ahead.line), ahead);
        }
        let (start, text) = (*ahead, ahead.rest());
        let may_be_comment = matches!(text[0], b'#' | b'/' | b'`' | b'~' | b':' | 0xef)
            || matches!(text.iter().find(|&&byte| byte != b' '), Some(b'#'));
        if may_be_comment && ahead.next_line_if(|line| self.is_comment(lines::trim(line)))?.is_some() {
            return Ok(Claim::Comment);
        }
        match memchr::memchr2(b'"', b'\n', text) {
            Some(end) if text[end] == b'\n' => ahead.pass_lines(end + 1, 1),
            _ if pass_row(ahead, self.separator, drop)? => {}
            _ => return Ok(Claim::Failure(Fault::UnclosedQuote)),
        }
        let is_blank = is_blank(lines::without_marks(ahead.since(&start)), self.separator);
        Ok(if is_blank { Claim::Structure } else { Claim::Record(ValueInfo::default()) })
    }

    /// Whether a row's first field holds the line above it, which has lost its line end.
    #[inline]
    pub fn holds_lost_line(&self, first_field: &[u8]) -> bool {
        match lines::trim(first_field) {
            [b'"', .., b'"'] => false,
            field => !is_plain_id(field) && (runs_on_from_json(field) || self.cues.runs_on_from_record(field)),
        }
    }

    /// Splits a row's raw text into cells, and sets any fault. `read` has the columns in use, the record's first.
    #[inline]
    pub fn fill(&self, row: &mut Row, read: &[usize], starts_with_id: bool) {
        let mut ahead = Ahead::new(row.raw, 0, true);
        assert!(splitter::split(&mut ahead, self.separator, row).is_ok(), "the row was cut in the same way");
        if let Some(expected) = self.width.filter(|&width| row.cells.len() > width && row.filled_width() > width) {
            row.fault = Some(Fault::Wide { found: row.filled_width(), expected });
        } else if let Some(id) = row.cells.first().map(|it| it.written())
            && starts_with_id
            && self.holds_lost_line(id)
            && !read.iter().filter_map(|&index| row.cells.get(index)).any(|cell| is_made_of(id, &cell.field().text))
        {
            row.fault = Some(Fault::LostLineEnd(lines::excerpt(id)));
        } else if let (2.., Some(&record)) = (ahead.line, read.first()) {
            let has_lines = |index: &usize| !read.contains(index) && row.cells[*index].written().contains(&b'\n');
            if (0..row.cells.len()).filter(has_lines).any(|index| self.hides_a_row(row, index, record)) {
                row.fault = Some(Fault::SwallowedRows);
            }
        }
    }

    /// Whether a stray quote has swallowed rows: a line inside the cell at `index` would be a whole row with a record.
    #[cold]
    fn hides_a_row(&self, row: &Row, index: usize, record: usize) -> bool {
        let width = row.cells.len().min(self.width.unwrap_or(usize::MAX));
        let text = row.cells[index].field().text;
        let last = text.split(|&byte| byte == b'\n').count() - 1;
        text.split(|&byte| byte == b'\n').enumerate().any(|(number, line)| {
            let before = if number == 0 { index } else { 0 };
            let after = if number == last { row.cells.len() - index - 1 } else { 0 };
            let fields: Vec<&[u8]> = line.split(|&byte| byte == self.separator).map(lines::trim).collect();
            before + fields.len() + after >= width
                && before + fields.iter().rposition(|it| !it.is_empty()).unwrap_or(0) < width
                && record.checked_sub(before).and_then(|at| fields.get(at)).is_some_and(|it| self.cues.is_record(it))
        })
    }
}

#[test]
fn each_rule_accepts_and_refuses() {
    use crate::text::check;
    check(is_plainly_words, "made by Ann, 2025", "level,#####");
    check(is_plain_id, "run-7.a", "2 4 1 37");
    check(|id| is_made_of(id, b"2 4 1 3"), "2 4 1 3/7", "2 4 1 3 7");
    check(runs_on_from_json, r#"{"a": 1}7"#, r#"{"a": 1}"#);
    check(runs_on_from_json, "[[1, 2]]7", "[7] easy");
}
