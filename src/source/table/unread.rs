//! Finding answers in the fields that were not chosen, so that none goes unread.

use super::columns::{Column, Header};
use super::row::{Cell, Row};
use super::{json_text, names};
use crate::source::{DEPTH_LIMIT, Fault, InputError, lines};

const MAX_LISTED: usize = 8;

/// A field that was not chosen.
#[derive(Clone, Copy)]
pub struct Unchosen<'a> {
    pub name: &'a str,
    pub cell: Cell<'a>,
    /// It is one of the record's own, and neither inside one of those nor around the record.
    pub is_own: bool,
}

pub struct Unread {
    header: Header,
    /// The record's column, and the answer's.
    chosen: [Option<Column>; 2],
    flags: String,
    /// A shorter field can be an answer only by its name.
    least_len: usize,
    may_have_answer_names: bool,
}

impl Unread {
    pub(super) fn new(header: Header, chosen: [Option<Column>; 2], flags: String, least_len: usize) -> Unread {
        let is_suspect = |(index, name): (usize, &String)| {
            names::is_any_answer(name) && !chosen.contains(&Some(Column::Index(index)))
        };
        let may_have_answer_names = header.names.is_empty() || header.names.iter().enumerate().any(is_suspect);
        Unread { header, chosen, flags, least_len, may_have_answer_names }
    }

    /// Fails if a field that is not chosen, at any depth, has a model's answer by its name or by `is_answer`.
    #[inline(always)]
    pub fn check(&self, row: &Row, is_answer: impl Fn(Unchosen) -> bool) -> Result<(), InputError> {
        let is_plain = |(index, cell): (usize, &Cell)| {
            (cell.written().len() < self.least_len
                && !matches!(cell.written(), [b'[' | b'{', ..] | [_, b'[' | b'{', ..]))
                || self.chosen.iter().any(|it| matches!(it, Some(Column::Index(chosen)) if *chosen == index))
        };
        if !self.may_have_answer_names && row.cells.iter().enumerate().all(is_plain) {
            Ok(())
        } else {
            self.search(row, &is_answer)
        }
    }

    fn search(&self, row: &Row, is_answer: &dyn Fn(Unchosen) -> bool) -> Result<(), InputError> {
        let positions = self.chosen.each_ref().map(|column| row.position(column.as_ref()?));
        let mut search = Search { is_answer, chosen: Vec::new(), found: Vec::new() };
        for column in self.chosen.iter().flatten() {
            search.chosen.extend(if let Column::Path(nested) = column { Some(nested.path.to_string()) } else { None });
        }
        // What is around several records is looked at once, and the lists in it hold other records.
        for position in 0..if row.is_first_in_scope { row.visible() } else { row.own() } {
            let field = Unchosen {
                name: row.name(position, &self.header),
                cell: row.cells[position],
                is_own: position < row.own(),
            };
            if !positions.contains(&Some(position)) && (field.is_own || !matches!(field.cell, Cell::Json([b'[', ..]))) {
                search.visit(field, 0, &|| {
                    if field.name.is_empty() { (position + 1).to_string() } else { field.name.to_owned() }
                });
            }
        }
        if search.found.is_empty() {
            return Ok(());
        }
        let chosen = self.chosen[1].as_ref().filter(|it| row.has_start_of(it)).map(|column| column.label(&self.header));
        let candidates = chosen.into_iter().chain(search.found).collect::<Vec<_>>().join(", ");
        Err(InputError::at(row.line, Fault::UnreadAnswers(format!("{candidates}; choose with {}", self.flags))))
    }
}

struct Search<'a> {
    is_answer: &'a dyn Fn(Unchosen) -> bool,
    chosen: Vec<String>,
    found: Vec<String>,
}

impl Search<'_> {
    fn visit(&mut self, field: Unchosen, depth: usize, path: &dyn Fn() -> String) {
        if self.found.len() >= MAX_LISTED
            || depth > DEPTH_LIMIT
            || (!self.chosen.is_empty() && self.chosen.contains(&path()))
        {
            return;
        }
        let is_named = names::model_answer(field.name).is_some_and(|number| match field.cell {
            Cell::Json(b"null") => false,
            cell => !number.is_count(cell.written()),
        });
        if is_named || (self.is_answer)(field) {
            return self.found.push(lines::excerpt(path().as_bytes()));
        }
        let Some(value) = field.cell.as_container() else { return };
        for (index, (key, inner)) in json_text::children(&value).enumerate() {
            let name = &*lines::decode(&key);
            let path = || if value[0] == b'{' { format!("{}.{name}", path()) } else { format!("{}[{index}]", path()) };
            self.visit(Unchosen { name, cell: Cell::Json(inner), is_own: false }, depth + 1, &path);
        }
    }
}
