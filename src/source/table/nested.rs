//! Stepping through a JSON value to the records that lie inside it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::path::{self, Path, Step};
use super::row::{Cell, Row};
use super::{json, json_text};
use crate::source::{Chunk, Fault, line_ends, lines};

/// Of an object around the records, only so many members can be columns.
const MOST_MEMBERS: usize = 1 << 12;

/// An object around some records.
struct Scope {
    /// Without the one that leads to the records.
    members: Vec<(String, Range<usize>)>,
    /// That one, with its list of records left out.
    way_in: (String, Vec<u8>),
    outer: Option<Arc<Scope>>,
}

/// A record, or the fault that stands in for it.
pub struct Nested {
    text: Arc<Chunk>,
    line: u64,
    value: Result<Range<usize>, Box<Fault>>,
    scope: Option<Arc<Scope>>,
    is_first_in_scope: bool,
    spare: OnceLock<Box<[u8]>>,
}

impl Nested {
    pub fn failure(text: Arc<Chunk>, line: u64, fault: Fault) -> Nested {
        Nested { text, line, value: Err(fault.into()), scope: None, is_first_in_scope: false, spare: OnceLock::new() }
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.value.as_ref().err().map(|fault| &**fault)
    }

    /// The bytes that reading it takes.
    pub fn weight(&self) -> usize {
        self.value.as_ref().map_or(0, Range::len) + 64 + self.scopes().map(|it| 64 * it.members.len()).sum::<usize>()
    }

    fn scopes(&self) -> impl Iterator<Item = &Scope> {
        std::iter::successors(self.scope.as_deref(), |scope| scope.outer.as_deref())
    }

    /// The record's own fields come first, and then those around it, outwards.
    pub fn fill<'a>(&'a self, row: &mut Row<'a>) {
        let text = self.text.bytes();
        row.reset(self.line, self.value.as_ref().map_or(&[], |value| &text[value.clone()]));
        match self.fault() {
            None => json::fill(row, &self.spare),
            fault => row.fault = fault.cloned(),
        }
        row.keys.extend(row.is_bare_value.then_some(".".into()));
        row.keys.truncate(row.cells.len());
        row.own_len = row.cells.len();
        row.is_first_in_scope = self.is_first_in_scope;
        for (key, value) in self.scopes().flat_map(|scope| &scope.members) {
            row.push(key.into(), Cell::Json(&text[value.clone()]));
        }
        row.visible_len = row.cells.len();
        self.scopes().for_each(|Scope { way_in: (key, value), .. }| row.push(key.into(), Cell::Json(value)));
    }
}

/// A list or an object that `[]` steps through.
struct Frame {
    value: Range<usize>,
    /// Where its next child is looked for.
    at: usize,
    next_step: usize,
    scope: Option<Arc<Scope>>,
}

/// The records of one value.
pub struct Expansion {
    text: Arc<Chunk>,
    path: Arc<Path>,
    start: Option<(Range<usize>, usize)>,
    frames: Vec<Frame>,
    /// An offset that has been reached, and its line.
    place: (usize, u64),
    is_scope_new: bool,
}

impl Expansion {
    /// `value` is strict JSON, and `first_step` the number of steps that have led to it.
    pub fn new(text: Arc<Chunk>, value: Range<usize>, line: u64, path: Arc<Path>, first_step: usize) -> Expansion {
        Expansion {
            text,
            path,
            place: (value.start, line),
            start: Some((value, first_step)),
            frames: Vec::new(),
            is_scope_new: true,
        }
    }

    fn found(&mut self, start: usize, value: Result<Range<usize>, Fault>, scope: Option<Arc<Scope>>) -> Nested {
        let (at, line) = self.place;
        self.place = (start, line + line_ends::count(&self.text.bytes()[at..start]) as u64);
        let is_first_in_scope = value.is_ok() && std::mem::take(&mut self.is_scope_new);
        Nested {
            text: self.text.clone(),
            line: self.place.1,
            value: value.map_err(Box::new),
            scope,
            is_first_in_scope,
            spare: OnceLock::new(),
        }
    }

    /// Follows the steps from `first` on. It gives nothing if it has come to a list to step through.
    fn descend(&mut self, mut range: Range<usize>, first: usize, mut scope: Option<Arc<Scope>>) -> Option<Nested> {
        let chunk = self.text.clone();
        let path = self.path.clone();
        let text = chunk.bytes();
        for (index, step) in path.0.iter().enumerate().skip(first) {
            let value = &text[range.clone()];
            let inner = match step {
                Step::Each if json_text::has_children(value) => {
                    self.frames.push(Frame { at: 1, value: range, next_step: index + 1, scope });
                    return None;
                }
                Step::Key(key) if value.starts_with(b"{") => {
                    let (inner, around) = enter(text, value, key, &path.0[index + 1..], scope);
                    scope = Some(Arc::new(around));
                    self.is_scope_new = true;
                    inner
                }
                _ => step.take(value).ok_or(None),
            };
            range = match inner {
                Ok(inner) => range_in(text, inner),
                Err(fault) => {
                    let fault = fault.unwrap_or_else(|| Fault::NothingAt(Path(path.0[..=index].to_vec()).to_string()));
                    return Some(self.found(range.start, Err(fault), scope));
                }
            };
        }
        Some(self.found(range.start, Ok(range), scope))
    }
}

fn range_in(text: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The value of a key, and the rest of its object. A key that is given twice is a fault.
fn enter<'a>(
    text: &[u8],
    object: &'a [u8],
    key: &str,
    later: &[Step],
    outer: Option<Arc<Scope>>,
) -> (Result<&'a [u8], Option<Fault>>, Scope) {
    let mut inner = Err(None);
    let mut members = Vec::new();
    for (name, value) in json_text::children(object) {
        if *name == *key.as_bytes() {
            inner =
                if let Err(None) = inner { Ok(value) } else { Err(Some(Fault::RepeatedKey(lines::excerpt(&name)))) };
        } else if members.len() < MOST_MEMBERS {
            members.push((lines::decode(&name).into_owned(), range_in(text, value)));
        }
    }
    if let Some(fault) = json::repeated_key(&members.iter().map(|(key, _)| key.into()).collect::<Vec<_>>()) {
        inner = Err(Some(fault));
    }
    let without_records = |value: &[u8]| match later.iter().position(|step| *step == Step::Each) {
        None => Some(value.to_vec()),
        Some(each) => {
            let list = range_in(value, path::follow(value, &later[..each])?);
            Some([&value[..list.start], b"null", &value[list.end..]].concat())
        }
    };
    let way_in = inner.as_ref().ok().and_then(|value| without_records(value)).unwrap_or_else(|| b"null".to_vec());
    (inner, Scope { members, way_in: (key.to_owned(), way_in), outer })
}

impl Iterator for Expansion {
    type Item = Nested;

    fn next(&mut self) -> Option<Nested> {
        let mut found = self.start.take().and_then(|(value, step)| self.descend(value, step, None));
        while found.is_none() {
            let frame = self.frames.last_mut()?;
            let text = self.text.bytes();
            match json_text::next_child(&text[frame.value.clone()], &mut frame.at) {
                Some((_, child)) => {
                    let (range, step, scope) = (range_in(text, child), frame.next_step, frame.scope.clone());
                    found = self.descend(range, step, scope);
                }
                None => _ = self.frames.pop(),
            }
        }
        found
    }
}
