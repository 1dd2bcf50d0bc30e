//! Stepping through a JSON value to the records that lie inside it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::chat::{Chat, MESSAGES};
use super::json;
use super::json_text::{self, range_in};
use super::path::{self, Path, Step};
use super::row::{Cell, Row};
use crate::source::{Chunk, line_ends};
use crate::text::{Fault, RECORD_LIMIT, lines};

/// Only this many members of an object around the records can be columns.
const MAX_MEMBERS: usize = 1 << 12;

/// Keys, which objects that are alike share, and where their values lie. Keys past the last value are no columns.
pub struct Members {
    pub names: Arc<[Arc<str>]>,
    pub values: SmallVec<[Range<usize>; 4]>,
}

/// An object around some records.
pub struct Scope {
    /// All members but the one that leads to the records. That one's key follows the others' keys.
    members: Members,
    /// The value of the member that leads to the records, with its list of records left out.
    path_value: Option<Cow<'static, [u8]>>,
    outer: Option<Arc<Scope>>,
}

impl Scope {
    pub fn of(mut members: Members) -> Scope {
        members.values.truncate(MAX_MEMBERS);
        Scope { members, path_value: None, outer: None }
    }
}

pub enum Body {
    /// A value's range, and a buffer in case it must be rewritten as strict JSON.
    Value(Range<usize>, OnceLock<Box<[u8]>>),
    Cells(Members),
    Fault(Box<Fault>),
}

/// A record, or the fault that stands in for it.
pub struct Nested {
    text: Arc<Chunk>,
    line: u64,
    body: Body,
    scope: Option<Arc<Scope>>,
    is_first_in_scope: bool,
}

impl Nested {
    pub fn fault(&self) -> Option<&Fault> {
        if let Body::Fault(fault) = &self.body { Some(fault) } else { None }
    }

    /// An estimate of the memory in bytes that reading the record takes.
    pub fn weight(&self) -> usize {
        let own = match &self.body {
            Body::Value(value, _) => value.len(),
            Body::Cells(cells) => cells.values.iter().map(|cell| 64 + cell.len()).sum(),
            Body::Fault(_) => 0,
        };
        own + 64 + self.scopes().map(|it| 64 * it.members.values.len()).sum::<usize>()
    }

    fn scopes(&self) -> impl Iterator<Item = &Scope> {
        std::iter::successors(self.scope.as_deref(), |scope| scope.outer.as_deref())
    }

    /// Fills `row` with the record's own fields, and then with those of the enclosing objects, innermost first.
    pub fn fill<'a>(&'a self, row: &mut Row<'a>) {
        let text = self.text.bytes();
        let add = |row: &mut Row<'a>, Members { names, values }: &'a Members| {
            names.iter().zip(values).for_each(|(key, it)| row.push((**key).into(), Cell::Json(&text[it.clone()])))
        };
        row.reset(self.line, &[]);
        match &self.body {
            Body::Value(value, spare) => {
                row.raw = &text[value.clone()];
                json::fill(row, true, spare);
            }
            Body::Cells(it) if it.values.iter().any(|it| it.len() > RECORD_LIMIT) => row.fault = Some(Fault::TooLong),
            Body::Cells(cells) => add(row, cells),
            Body::Fault(fault) => row.fault = Some((**fault).clone()),
        }
        if row.is_bare_value {
            // A chat that is a record itself is read as if it had its usual name.
            row.is_bare_value = Chat::of(row.raw).is_none();
            row.keys.push(if row.is_bare_value { "." } else { MESSAGES }.into());
        }
        row.keys.truncate(row.cells.len());
        row.own_len = row.cells.len();
        row.is_first_in_scope = self.is_first_in_scope;
        self.scopes().for_each(|scope| add(row, &scope.members));
        row.visible_len = row.cells.len();
        for (key, value) in self.scopes().filter_map(|it| it.members.names.last().zip(it.path_value.as_deref())) {
            row.push((**key).into(), Cell::Json(value));
        }
    }
}

/// Assigns line numbers to the records of a text, which must come in order.
pub struct Cursor {
    pub text: Arc<Chunk>,
    at: usize,
    line: u64,
    is_scope_new: bool,
}

impl Cursor {
    pub fn new(text: Arc<Chunk>, at: usize, line: u64) -> Cursor {
        Cursor { text, at, line, is_scope_new: true }
    }

    pub fn record(&mut self, start: usize, body: Body, scope: Option<Arc<Scope>>) -> Nested {
        self.line += line_ends::count(&self.text.bytes()[std::mem::replace(&mut self.at, start)..start]) as u64;
        let is_first_in_scope = !matches!(body, Body::Fault(_)) && std::mem::take(&mut self.is_scope_new);
        Nested { text: self.text.clone(), line: self.line, body, scope, is_first_in_scope }
    }
}

/// A value, and the number of the path's steps that led to it.
struct Place {
    value: Range<usize>,
    steps: usize,
    scope: Option<Arc<Scope>>,
}

/// The records in a strict value, to which the first `steps` steps of the path have led.
pub fn records(mut cursor: Cursor, value: Range<usize>, path: Arc<Path>, steps: usize) -> impl Iterator<Item = Nested> {
    let chunk = cursor.text.clone();
    let mut next = Some(Place { value, steps, scope: None });
    // The lists that `[]` is stepping through, each with the offset of its next child.
    let mut lists: Vec<(Place, usize)> = Vec::new();
    let mut keys = vec![Keys::default(); path.0.len()];
    std::iter::from_fn(move || {
        let text = chunk.bytes();
        // Whether the next value's range runs on to the end of its list. Entering an object finds its end anyway.
        let mut is_unmeasured = false;
        loop {
            let Some(Place { value: range, steps, mut scope }) = next.take() else {
                let (list, at) = lists.last_mut()?;
                let all = &text[list.value.clone()];
                json_text::pass_separators(all, at);
                is_unmeasured =
                    (all[0], all[*at]) == (b'[', b'{') && matches!(path.0.get(list.steps), Some(Step::Key(_)));
                let child =
                    if is_unmeasured { Some(&all[*at..]) } else { json_text::next_child(all, at).map(|it| it.1) };
                next = child.map(|it| Place { value: range_in(text, it), scope: list.scope.clone(), ..*list });
                lists.pop_if(|_| next.is_none());
                continue;
            };
            let value = &text[range.clone()];
            let inner = match path.0.get(steps) {
                None => return Some(cursor.record(range.start, Body::Value(range, OnceLock::new()), scope)),
                Some(Step::Each) if json_text::has_children(value) => {
                    lists.push((Place { value: range, steps: steps + 1, scope }, 1));
                    continue;
                }
                // A log may leave out the list around a single response.
                Some(Step::Each) if steps + 1 == path.0.len() && steps > 0 && value.starts_with(b"\"") => {
                    Ok(Some(value))
                }
                Some(Step::Key(key)) if value.starts_with(b"{") => {
                    let (inner, around, len) = enter(text, value, key, &path.0[steps + 1..], &mut keys[steps]);
                    if let Some((_, at)) = lists.last_mut().filter(|_| std::mem::take(&mut is_unmeasured)) {
                        *at += len;
                    }
                    scope = Some(Arc::new(Scope { outer: scope, ..around }));
                    cursor.is_scope_new = true;
                    inner
                }
                Some(step) => Ok(step.take(value)),
            };
            match inner.and_then(|it| it.ok_or_else(|| Fault::NothingAt(Path(path.0[..=steps].to_vec()).to_string()))) {
                Ok(inner) => next = Some(Place { value: range_in(text, inner), steps: steps + 1, scope }),
                Err(fault) => return Some(cursor.record(range.start, Body::Fault(fault.into()), scope)),
            }
        }
    })
}

/// The keys of the last object that a step entered, with the step's own key last. The next object usually has the same.
#[derive(Clone, Default)]
struct Keys {
    names: Arc<[Arc<str>]>,
    repeated: Option<Fault>,
}

/// The value of a key, the rest of its object, and the object's length. A key that is given twice is a fault.
fn enter<'a>(
    text: &[u8],
    object: &'a [u8],
    key: &str,
    later: &[Step],
    keys: &mut Keys,
) -> (Result<Option<&'a [u8]>, Fault>, Scope, usize) {
    let (mut inner, mut fault, mut values, mut are_same, mut at) = (None, None, SmallVec::new(), true, 1);
    while let Some((name, value)) = json_text::next_child(object, &mut at) {
        if *name == *key.as_bytes() {
            fault = inner.replace(value).map(|_| Fault::RepeatedKey(lines::excerpt(&name)));
        } else if values.len() < MAX_MEMBERS {
            are_same &= keys.names.get(values.len()).is_some_and(|it| *it.as_bytes() == *name);
            values.push(range_in(text, value));
        }
    }
    if !are_same || keys.names.len() != values.len() + 1 {
        let others = json_text::children(object).map(|it| it.0).filter(|name| **name != *key.as_bytes());
        keys.names = others.take(values.len()).map(|name| lines::decode(&name).into()).chain([key.into()]).collect();
        keys.repeated = json::repeated_key(&keys.names[..values.len()]);
    }
    let fault = keys.repeated.clone().or(fault);
    let without_records = |value: &[u8]| match later.iter().position(|step| *step == Step::Each) {
        None => Some(value.to_vec()),
        Some(0) => None,
        Some(each) => {
            let list = range_in(value, path::follow(value, &later[..each])?);
            Some([&value[..list.start], b"null", &value[list.end..]].concat())
        }
    };
    let rest = inner.filter(|_| fault.is_none()).and_then(without_records).map_or(b"null".into(), Cow::Owned);
    let members = Members { names: keys.names.clone(), values };
    (fault.map_or(Ok(inner), Err), Scope { members, path_value: Some(rest), outer: None }, at + 1)
}
