//! Data frames as JSON: a list or an object for each column, or pandas' `split`.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::json_text::{self, children, range_in};
use super::nested::{Body, Cursor, Members, Nested, Scope};
use super::survey::{SAMPLED, Survey};
use super::wrapped::{MAX_MEMBERS, Member};
use super::{json, names};
use crate::source::{InputError, Known};
use crate::text::{Fault, lines};

#[derive(Debug, thiserror::Error)]
#[error("the columns {0} and {1} differ in length or in their labels; expected a value for each row in every column")]
struct Uneven(String, String);

pub struct Frame<'a> {
    /// The column that holds the records, and so gives each row its line.
    lead: &'a Member<'a>,
    columns: Vec<&'a Member<'a>>,
    others: Vec<&'a Member<'a>>,
    /// In pandas' `split` form, `lead` holds whole rows, and these are the names of their values.
    split_names: Option<Vec<Arc<str>>>,
}

/// How many cells a column has, and a hash of their labels.
fn labels(column: &[u8]) -> (usize, u64) {
    let hasher = foldhash::quality::FixedState::default();
    children(column).fold((0, 0), |(len, hash), (label, _)| (len + 1, hasher.hash_one((hash, label))))
}

fn first_byte_inside(value: &[u8]) -> Option<u8> {
    value[1..].trim_ascii_start().first().copied()
}

impl Survey<'_> {
    /// Whether a member's cells are records, as in `[GRID, GRID]`, and not the rows of one.
    fn is_column_of_records(&self, (name, value): &Member) -> bool {
        let is_named = self.is_record_name(name);
        let reads_prose = is_named || self.options.extract.is_some();
        // A cell may be a list of a level's rows. A level that is itself a list of lists has single squares there.
        let rows =
            |cell| serde_json::from_slice::<Vec<String>>(cell).ok().filter(|it| it.iter().all(|it| it.len() > 1));
        let is_drawn = |cell| is_named && rows(cell).is_some_and(|it| self.cues.is_record(it.join("\n").as_bytes()));
        let mut cells = children(value).take(if is_named { usize::MAX } else { SAMPLED });
        cells.any(|(label, cell)| (is_named && *label == *b"0") || self.is_record(cell, reads_prose) || is_drawn(cell))
            && !self.is_record(value, false)
    }

    /// Whether each member is an object with a frame's labels: `{"q": {"0": GRID}}`, but not `{"q": {"text": GRID}}`.
    fn are_labelled_alike(&self, members: &[Member], (name, lead): &Member) -> bool {
        let Some((label, _)) = children(lead).next() else { return false };
        let is_label = lines::number(&label).is_some()
            || (self.is_record_name(name) && self.cues.known(&lines::decode(&label)).is_none());
        is_label && members.iter().all(|(_, it)| children(it).next().is_some_and(|(first, _)| first == label))
    }

    /// Whether a member is a record itself. Numbers that count the rows are a column, though they read as a board.
    fn stays_one_value(&self, member @ (name, value): &Member, rows: (usize, u64)) -> bool {
        let are_numbers = first_byte_inside(value).is_some_and(|byte| byte.is_ascii_digit());
        let may_be_column =
            (are_numbers && self.cues.known(name) != Some(Known::Record)) || !self.is_record(value, false);
        self.is_own_record(member) && !(may_be_column && labels(value) == rows)
    }
}

impl<'a> Frame<'a> {
    /// Recognises an object's members as a data frame.
    pub fn of(survey: &Survey, members: &'a [Member<'a>]) -> Option<Frame<'a>> {
        Frame::split(survey, members).or_else(|| Frame::by_columns(survey, members))
    }

    fn split(survey: &Survey, members: &'a [Member<'a>]) -> Option<Frame<'a>> {
        let list = |name: &str| members.iter().find(|it| *it.0 == *name && it.1[0] == b'[');
        let (header, lead) = (list("columns")?, list("data")?);
        let names = children(header.1).take(MAX_MEMBERS + 1).map(|(_, name)| json_text::unescaped(name));
        let names: Vec<Arc<str>> = names.map(|name| lines::decode(&name).into()).collect();
        let mut cells = children(lead.1).take(SAMPLED).flat_map(|(_, row)| children(row));
        let has_records =
            names.iter().any(|it| survey.is_record_name(it)) || cells.any(|it| survey.is_record(it.1, true));
        let (columns, others) = members.iter().filter(|it| *it != header).partition(|it| it.1[0] == b'[');
        (has_records && first_byte_inside(lead.1) != Some(b'{')).then_some(Frame {
            lead,
            columns,
            others,
            split_names: Some(names),
        })
    }

    fn by_columns(survey: &Survey, members: &'a [Member<'a>]) -> Option<Frame<'a>> {
        let options = survey.options;
        let is_flagged = |name: &str| options.given.iter().flatten().any(|it| it.eq_ignore_ascii_case(name));
        let is_open = options.record_column().is_none_or(|it| it.parse::<usize>().is_ok());
        let candidates = members.iter().filter(|it| (is_open || is_flagged(&it.0)) && survey.is_column_of_records(it));
        let lead = candidates.min_by_key(|it| !survey.is_record_name(&it.0))?;
        let is_labelled = lead.1[0] == b'{';
        if is_labelled && !survey.are_labelled_alike(members, lead) {
            return None;
        }
        let rows = labels(lead.1);
        let (columns, others): (Vec<&Member>, Vec<&Member>) = members.iter().partition(|(name, value)| {
            let first = first_byte_inside(value);
            value[0] == lead.1[0] && first != Some(b'{') && (first != Some(b']') || survey.has_meaning(name))
        });
        // A single list is not a table, and neither are several lists of only records, such as `train` and `test`.
        let is_distinctive = |it: &&Member| survey.has_meaning(&it.0) || !survey.is_column_of_records(it);
        let is_table = columns.len() > 1 && columns.iter().any(is_distinctive);
        let has_more = |(name, value): &&Member| {
            json_text::has_children(value) && (names::is_any_answer(name) || survey.finds_anything(value))
        };
        let is_frame = (is_table || is_labelled || options.names(&lead.0))
            && !members.iter().any(|it| !std::ptr::eq(it, lead) && survey.stays_one_value(it, rows))
            && columns.contains(&lead)
            && !others.iter().any(has_more);
        is_frame.then_some(Frame { lead, columns, others, split_names: None })
    }

    /// The names of the columns, after checking that each column has a value in every row.
    fn checked_names(&self) -> Result<Vec<Arc<str>>, InputError> {
        let uneven =
            |a: &str, b: &str| InputError::new(Uneven(lines::excerpt(a.as_bytes()), lines::excerpt(b.as_bytes())));
        let rows = labels(self.lead.1);
        let mut names = Vec::new();
        for &column @ (name, value) in &self.columns {
            match &self.split_names {
                _ if labels(value) != rows => return Err(uneven(&self.lead.0, name)),
                Some(split) if std::ptr::eq(column, self.lead) => names.extend(split.iter().cloned()),
                // The index has no name in CSV either.
                Some(_) if **name == *"index" => names.push("".into()),
                _ => names.push(name.clone()),
            }
        }
        let is_ragged = |names: &Vec<_>| children(self.lead.1).any(|(_, row)| children(row).count() != names.len());
        match json::repeated_key(&names) {
            _ if names.len() + self.others.len() > MAX_MEMBERS => Err(Fault::TooWide.into()),
            _ if self.split_names.as_ref().is_some_and(is_ragged) => Err(uneven("columns", "data")),
            fault => fault.map_or(Ok(names), |fault| Err(fault.into())),
        }
    }

    /// The frame's rows. `cursor` must be on the text that contains the frame.
    pub fn rows(&self, mut cursor: Cursor) -> Result<impl Iterator<Item = Nested> + use<>, InputError> {
        let names: Arc<[Arc<str>]> = self.checked_names()?.into();
        let chunk = cursor.text.clone();
        let place = |value: &[u8]| range_in(chunk.bytes(), value);
        let (keys, values): (Vec<_>, _) = self.others.iter().map(|(name, value)| (name.clone(), place(value))).unzip();
        let scope = Arc::new(Scope::of(Members { names: keys.into(), values }));
        let (lead, is_split) = (place(self.lead.1), self.split_names.is_some());
        let mut columns: Vec<(Range<usize>, usize)> = self.columns.iter().map(|it| (place(it.1), 1)).collect();
        Ok(std::iter::from_fn(move || {
            let (text, mut start) = (chunk.bytes(), 0);
            let mut cells = Members { names: names.clone(), values: SmallVec::with_capacity(names.len()) };
            let mut add = |cell: &[u8]| cells.values.push(range_in(text, cell));
            for (column, at) in &mut columns {
                let (_, cell) = json_text::next_child(&text[column.clone()], at)?;
                start = if *column == lead { range_in(text, cell).start } else { start };
                if is_split && *column == lead { children(cell).for_each(|it| add(it.1)) } else { add(cell) }
            }
            Some(cursor.record(start, Body::Cells(cells), Some(scope.clone())))
        }))
    }
}
