//! Cutting JSON into records: values one after another, as in JSON Lines, or the elements of lists.
//!
//! A damaged value outside a list is one faulty record, and reading goes on at the next line that opens as it did.
//! Inside a list the next element cannot be found with certainty, so damage there is an error of the file.

use std::ops::Range;

use super::json_scan::{Scanner, Stop};
use crate::source::lines::{self, Skipped, TOO_LONG};
use crate::source::{Chunk, DEPTH_LIMIT, Fault, InputError, RECORD_LIMIT, Text, line_ends};

/// How a top-level array begins.
pub struct Opening<'a> {
    /// The number of `[` at its start.
    pub depth: usize,
    /// What follows them, up to the next bracket or a few thousand bytes. For an object, only its `{`.
    pub inside: &'a [u8],
}

/// Says whether an array is a list of records rather than one.
pub type IsList = fn(Opening) -> bool;

const OPENING_LIMIT: usize = 16 << 10;

pub struct Value {
    pub range: Range<usize>,
    pub line: u64,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Outside,
    BeforeElement,
    AfterElement,
}

pub struct Cutter {
    is_list: IsList,
    place: Place,
    /// Whether the last record stood on a line of its own. Stray text then stands where a record should be.
    is_one_a_line: bool,
    /// What is left of a damaged value, up to a line with this start, is not a record.
    resumes_at: Option<Vec<u8>>,
    error: Option<InputError>,
    pub skipped: Skipped,
}

/// Where the array or object on the line at `offset` opens: at once, or after something like `board =`.
pub fn value_start(text: &mut Text, offset: usize) -> Result<Option<usize>, InputError> {
    const LONGEST_NAME: usize = 100;
    let mut is_possible = true;
    for at in offset..offset + RECORD_LIMIT {
        match text.byte_at(at)? {
            Some(b'[' | b'{') if is_possible => return Ok(Some(at)),
            Some(b' ' | b'\t' | 0xef | 0xbb | 0xbf) => {}
            Some(b'=') => is_possible = true,
            Some(byte) if at < offset + LONGEST_NAME && (byte.is_ascii_alphanumeric() || b"_:.".contains(&byte)) => {
                is_possible = false
            }
            _ => break,
        }
    }
    Ok(None)
}

/// The first byte after `offset` that is not white space.
pub fn next_visible(text: &mut Text, offset: usize) -> Result<Option<(usize, u8)>, InputError> {
    for at in offset..offset + RECORD_LIMIT {
        match text.byte_at(at)? {
            Some(byte) if byte.is_ascii_whitespace() => {}
            byte => return Ok(byte.map(|byte| (at, byte))),
        }
    }
    Ok(None)
}

/// Whether the line at `offset` opens JSON data, and not a title such as `[Easy]`.
pub fn opens_at(text: &mut Text, offset: usize) -> Result<bool, InputError> {
    let Some(start) = value_start(text, offset)? else { return Ok(false) };
    let is_object = text.bytes()[start] == b'{';
    let Some((at, first)) = next_visible(text, start + 1)? else { return Ok(true) };
    Ok(match first {
        b'"' | b'\'' | 0xe2 => true,
        _ if is_object => first == b'}',
        b'0'..=b'9' | b'-' => {
            let mut rest = at + 1;
            while rest < at + 8 && text.byte_at(rest)?.is_some_and(|byte| byte.is_ascii_digit()) {
                rest += 1;
            }
            next_visible(text, rest)?.is_some_and(|(_, byte)| byte == b',')
        }
        b'n' | b'N' => text.byte_at(at + 4)? == Some(b','),
        _ => b"[]{".contains(&first),
    })
}

fn has_braces(line: &[u8]) -> bool {
    line.iter().any(|byte| b"{}".contains(byte))
}

/// How much of the text above the first sound value is titles. A line with a brace is a damaged record.
pub fn titles_len(above: &[u8]) -> usize {
    lines::split(above).take_while(|line| !has_braces(line) || lines::is_comment(line)).map(|line| line.len() + 1).sum()
}

/// The values found so far, and where the search stands.
struct Cut {
    values: Vec<Value>,
    at: usize,
    line: u64,
}

impl Cut {
    fn move_to(&mut self, text: &Text, to: usize) {
        self.line += line_ends::count(&text.bytes()[self.at..to]) as u64;
        self.at = to;
    }

    fn push(&mut self, text: &Text, end: usize, fault: Option<Fault>) {
        self.values.push(Value { range: self.at..end, line: self.line, fault });
        self.move_to(text, end);
    }

    /// Forgets what was passed over. Only while no value points into it.
    fn drop_passed(&mut self, text: &mut Text) {
        text.consume(self.at);
        self.at = 0;
    }
}

impl Cutter {
    pub fn new(is_list: IsList) -> Cutter {
        Cutter {
            is_list,
            place: Place::Outside,
            is_one_a_line: false,
            resumes_at: None,
            error: None,
            skipped: Skipped::default(),
        }
    }

    pub fn cut(&mut self, text: &mut Text) -> Result<Option<(Chunk, Vec<Value>)>, InputError> {
        let mut cut = Cut { values: Vec::new(), at: 0, line: text.line() };
        while self.error.is_none() && (cut.values.is_empty() || cut.at < text.chunk_size()) {
            if cut.values.is_empty() {
                cut.drop_passed(text);
            }
            match self.step(text, &mut cut) {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => self.error = Some(error),
            }
        }
        if cut.values.is_empty() {
            return self.error.take().map_or(Ok(None), Err);
        }
        Ok(Some((text.take(cut.at), cut.values)))
    }

    /// Moves past one thing. False at the end, and where the values in hand should not wait for more input.
    fn step(&mut self, text: &mut Text, cut: &mut Cut) -> Result<bool, InputError> {
        if cut.at == text.bytes().len() && !cut.values.is_empty() {
            return Ok(false);
        }
        let Some(byte) = text.byte_at(cut.at)? else {
            let is_whole = self.place == Place::Outside;
            return if is_whole {
                Ok(false)
            } else {
                Err(InputError::at(cut.line - 1, Fault::CutShort("a JSON array")))
            };
        };
        if let Some(start) = self.resumes_at.take() {
            let Some(line) = text.line_at(cut.at)? else { return Ok(false) };
            if !text.bytes()[line.clone()].starts_with(&start) {
                self.resumes_at = Some(start);
                cut.move_to(text, line.end + 1);
            }
            return Ok(true);
        }
        match (self.place, byte) {
            (_, b' ' | b'\t' | b'\r' | b'\n') | (Place::Outside, b',' | b';' | 0x1a | 0x1e) => {}
            (Place::Outside, _) => return self.outside(text, cut, byte),
            (_, b']') => self.place = Place::Outside,
            (Place::AfterElement, b',') => self.place = Place::BeforeElement,
            (Place::AfterElement, _) | (_, b',' | b'}') => {
                let found = lines::first_character(&text.bytes()[cut.at..]);
                return Err(InputError::at(cut.line, Fault::Json(format!("unexpected {found} in an array"))));
            }
            (Place::BeforeElement, _) => return self.value(text, cut),
        }
        cut.line += u64::from(byte == b'\n');
        cut.at += 1;
        Ok(true)
    }

    fn outside(&mut self, text: &mut Text, cut: &mut Cut, byte: u8) -> Result<bool, InputError> {
        if byte == b'[' && self.opens_list(text, cut.at)? {
            self.place = Place::BeforeElement;
            cut.at += 1;
        } else if b"[{\"".contains(&byte) {
            return self.value(text, cut);
        } else if let Some(start) = value_start(text, cut.at)? {
            cut.at = start;
        } else if let Some(range) = text.line_at(cut.at)? {
            let line = lines::trim(&text.bytes()[range.clone()]);
            let holds_data = has_braces(line) || line.iter().filter(|byte| b"0123456789,#".contains(byte)).count() > 15;
            if line == TOO_LONG {
                cut.push(text, range.end, Some(Fault::TooLong));
            } else if lines::is_comment(line) {
                self.skipped.comment();
            } else if holds_data || (self.is_one_a_line && !line.ends_with(b"=")) {
                cut.push(text, range.end, Some(Fault::Json(format!("found {}", lines::excerpt(line)))));
            } else {
                self.skipped.title(line);
            }
            cut.move_to(text, range.end);
        }
        Ok(true)
    }

    fn opens_list(&self, text: &mut Text, mut start: usize) -> Result<bool, InputError> {
        let mut depth = 0;
        while let Some((at, byte)) = next_visible(text, start)? {
            start = at;
            if byte != b'[' || depth > DEPTH_LIMIT {
                break;
            }
            (start, depth) = (at + 1, depth + 1);
        }
        let mut end = start;
        while end < start + OPENING_LIMIT && text.byte_at(end)?.is_some_and(|byte| !b"[]".contains(&byte)) {
            end += 1;
            if text.bytes()[start] == b'{' {
                return Ok(true);
            }
        }
        Ok((depth == 1 && end == start) || (self.is_list)(Opening { depth, inside: &text.bytes()[start..end] }))
    }

    fn value(&mut self, text: &mut Text, cut: &mut Cut) -> Result<bool, InputError> {
        let (mut scanner, mut scanned, line) = (Scanner::default(), cut.at, cut.line);
        let is_element = self.place != Place::Outside;
        let mut is_too_long = false;
        let stop = loop {
            // Outside a list, a line at a time, so that a run of unclosed values is seen to be too deep early.
            let rest = &text.bytes()[scanned..];
            let len =
                if is_element { rest.len() } else { memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1) };
            match scanner.scan(&rest[..len]) {
                Some(Stop::End(at)) => break Some(Stop::End(scanned + at)),
                Some(Stop::Broken(at)) => break Some(Stop::Broken(scanned + at)),
                None => scanned += len,
            }
            is_too_long |= scanned - cut.at > RECORD_LIMIT;
            if !is_element && (is_too_long || scanner.is_too_deep) {
                break Some(Stop::Broken(scanned));
            }
            if scanned == text.bytes().len() {
                if !cut.values.is_empty() {
                    return Ok(false);
                }
                if is_too_long {
                    cut.move_to(text, scanned);
                    cut.drop_passed(text);
                    scanned = 0;
                }
                if !text.fill()? {
                    break None;
                }
            }
        };
        let past_limit = |end: usize| match scanner.is_too_deep {
            true => Some(Fault::TooDeep),
            false => (is_too_long || end - cut.at > RECORD_LIMIT).then_some(Fault::TooLong),
        };
        match stop {
            Some(Stop::End(end)) => {
                cut.values.push(Value { range: cut.at..end, line, fault: past_limit(end) });
                cut.move_to(text, end);
                self.is_one_a_line = !is_element && cut.line == line;
                self.place = if is_element { Place::AfterElement } else { Place::Outside };
            }
            Some(Stop::Broken(at)) if is_element => {
                cut.move_to(text, at);
                return Err(InputError::at(cut.line, unbalanced()));
            }
            None if is_element => {
                return Err(InputError::at(line, past_limit(scanned).unwrap_or(Fault::CutShort("a JSON array"))));
            }
            Some(Stop::Broken(at)) => self.recover(text, cut, Some(at), past_limit(at).unwrap_or_else(unbalanced))?,
            None => self.recover(text, cut, None, unbalanced())?,
        }
        Ok(true)
    }

    /// Makes a record of a damaged value's first line, and sets where to go on.
    fn recover(
        &mut self,
        text: &mut Text,
        cut: &mut Cut,
        broken_at: Option<usize>,
        fault: Fault,
    ) -> Result<(), InputError> {
        let Some(first) = text.line_at(cut.at)? else { return Ok(()) };
        let line = &text.bytes()[first.clone()];
        let brackets = line.iter().take_while(|&&byte| byte == b'[').count();
        let start = if line == TOO_LONG { Vec::new() } else { line[..brackets.clamp(1, 2)].to_vec() };
        let mut later = lines::split(&text.bytes()[first.end + 1..]).filter(|line| !lines::trim(line).is_empty());
        if broken_at.is_none() && later.clone().next().is_some() && !later.any(|line| line.starts_with(&start)) {
            return Err(InputError::at(cut.line, Fault::CutShort("a JSON value")));
        }
        // In JSON Lines every later line is a record, whatever it starts with.
        self.resumes_at = (!self.is_one_a_line).then_some(start);
        cut.push(text, first.end + 1, Some(fault));
        Ok(())
    }
}

fn unbalanced() -> Fault {
    Fault::Json("a bracket or quote is not closed, or a comma is missing".to_owned())
}
