//! Cutting a table into chunks of rows, and finding its columns.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::columns::{Column, Header, Wanted};
use super::row::{Row, Syntax};
use super::{delimited, json, json_row};
use crate::source::lines::{self, Skipped};
use crate::source::{Chunk, Fault, InputError, RECORD_LIMIT, Text};

/// Whole rows.
pub struct Rows {
    chunk: Chunk,
    syntax: Syntax,
    /// For JSON, where its values lie.
    values: Vec<json::Value>,
    /// The number of the first row, from 1, if the table numbers them.
    pub first_number: u64,
}

impl Rows {
    pub fn reader(&self) -> RowReader<'_> {
        let (rest, line) = (self.chunk.bytes(), self.chunk.first_line);
        RowReader { rows: self, rest, line, values: self.values.iter(), row: Row::default() }
    }
}

pub struct RowReader<'a> {
    rows: &'a Rows,
    /// For a delimited table, the bytes not yet read and their line.
    pub rest: &'a [u8],
    pub line: u64,
    values: std::slice::Iter<'a, json::Value>,
    row: Row<'a>,
}

impl<'a> RowReader<'a> {
    /// The next row that is not blank.
    #[inline(always)]
    pub fn next_row(&mut self) -> Option<&Row<'a>> {
        let Syntax::Delimited(separator) = self.rows.syntax else {
            json_row::read(self.values.next()?, self.rows.chunk.bytes(), &mut self.row);
            return Some(&self.row);
        };
        while !self.rest.is_empty() {
            let extent = delimited::read(self.rest, separator, &mut self.row);
            self.row.line = self.line;
            self.rest = &self.rest[extent.len..];
            self.line += extent.lines as u64;
            if !delimited::is_blank(self.row.raw, separator) {
                return Some(&self.row);
            }
        }
        None
    }
}

enum Cutter {
    Delimited { separator: u8, counts_rows: bool },
    Json(json::Cutter),
}

pub struct Table {
    text: Text,
    cutter: Cutter,
    pub header: Option<Header>,
    /// Cut while looking ahead, and not yet handed out.
    ahead: VecDeque<Result<Rows, InputError>>,
    next_number: u64,
}

impl Table {
    /// A table that starts at its header if it has one.
    pub fn delimited(mut text: Text, separator: u8, has_header: bool) -> Result<Table, InputError> {
        let header = if has_header { Some(delimited::take_header(&mut text, separator)?) } else { None };
        let cutter = Cutter::Delimited { separator, counts_rows: false };
        Ok(Table { text, cutter, header, ahead: VecDeque::new(), next_number: 1 })
    }

    pub fn json(text: Text, is_list: json::IsList) -> Table {
        let cutter = Cutter::Json(json::Cutter::new(is_list));
        Table { text, cutter, header: None, ahead: VecDeque::new(), next_number: 1 }
    }

    /// Numbers the rows, which costs a delimited table a second look at each.
    pub fn numbered(mut self) -> Table {
        if let Cutter::Delimited { counts_rows, .. } = &mut self.cutter {
            *counts_rows = true;
        }
        self
    }

    pub fn syntax(&self) -> Syntax {
        match self.cutter {
            Cutter::Delimited { separator, .. } => Syntax::Delimited(separator),
            Cutter::Json(_) => Syntax::Json,
        }
    }

    pub fn set_chunk_limit(&mut self, bytes: usize) {
        self.text.set_chunk_limit(bytes);
    }

    /// The titles and comments between JSON values so far.
    pub fn skipped(&self) -> Skipped {
        match &self.cutter {
            Cutter::Json(cutter) => cutter.skipped.clone(),
            Cutter::Delimited { .. } => Skipped::default(),
        }
    }

    pub fn next_rows(&mut self) -> Result<Option<Rows>, InputError> {
        self.ahead.pop_front().map_or_else(|| self.cut(), |rows| rows.map(Some))
    }

    /// Shows `find` the first rows, without consuming them, until it finds something.
    pub fn look_ahead<T>(&mut self, mut find: impl FnMut(&Row) -> Option<T>) -> Option<T> {
        let mut seen = 0;
        let mut search = |rows: &Rows| {
            let mut reader = rows.reader();
            while let Some(row) = reader.next_row() {
                if let Some(found) = find(row) {
                    return ControlFlow::Break(Some(found));
                }
                seen += row.raw.len() + size_of::<json::Value>();
                if seen > RECORD_LIMIT {
                    return ControlFlow::Break(None);
                }
            }
            ControlFlow::Continue(())
        };
        let mut index = 0;
        loop {
            if index == self.ahead.len() {
                let next = self.cut().transpose()?.map(|rows| Rows { chunk: rows.chunk.compacted(), ..rows });
                if next.as_ref().is_ok_and(|rows| rows.reader().next_row().is_none()) {
                    continue;
                }
                self.ahead.push_back(next);
            }
            if let ControlFlow::Break(found) = search(self.ahead[index].as_ref().ok()?) {
                return found;
            }
            index += 1;
        }
    }

    /// `error`, unless looking ahead met a fault of the file, which is then the likelier cause.
    pub fn blame(&mut self, error: impl Into<InputError>) -> InputError {
        let fault =
            if let Some(Err(_)) = self.ahead.back() { self.ahead.pop_back().and_then(Result::err) } else { None };
        fault.unwrap_or_else(|| error.into())
    }

    fn cut(&mut self) -> Result<Option<Rows>, InputError> {
        let cut = match &mut self.cutter {
            Cutter::Delimited { separator, counts_rows } => {
                delimited::cut(&mut self.text, *separator, *counts_rows)?.map(|(chunk, rows)| (chunk, rows, Vec::new()))
            }
            Cutter::Json(cutter) => cutter.cut(&mut self.text)?.map(|(chunk, values)| (chunk, values.len(), values)),
        };
        let Some((chunk, rows, values)) = cut else { return Ok(None) };
        let first_number = self.next_number;
        self.next_number += rows as u64;
        Ok(Some(Rows { chunk, syntax: self.syntax(), values, first_number }))
    }
}

fn index_of(name: &str) -> Option<usize> {
    name.parse::<usize>().ok()?.checked_sub(1)
}

impl Table {
    /// The column of that name in the header or the first row.
    pub fn optional_column(&mut self, name: &str) -> Option<Column> {
        if let Some(header) = &self.header {
            return header.names.iter().position(|it| it.eq_ignore_ascii_case(name)).map(Column::Index);
        }
        let key = Column::Key(name.to_owned());
        self.look_ahead(|row| row.fault.is_none().then(|| row.get(&key).is_some()))?.then_some(key)
    }

    /// The column of that name, or else of that number. Some JSON objects may lack the key.
    pub fn column(&mut self, wanted: Wanted) -> Result<Column, InputError> {
        self.find_column(wanted).map_err(|error| self.blame(error))
    }

    /// The same for a column that may be absent, so that reading can go on after an error.
    pub fn find_column(&mut self, Wanted { name, flag }: Wanted) -> Result<Column, InputError> {
        let missing = |available: String| Fault::NoSuchColumn { name: name.to_owned(), flag, available };
        if let Some(header) = &self.header {
            let named = (0..header.names.len()).filter(|&index| header.names[index].eq_ignore_ascii_case(name.trim()));
            let (exact, loose): (Vec<usize>, Vec<usize>) = named.partition(|&index| header.names[index] == name);
            let found = match (&exact[..], &loose[..]) {
                ([index], _) | ([], [index]) => Ok(*index),
                ([], []) => index_of(name)
                    .filter(|&index| index < header.names.len())
                    .ok_or_else(|| missing(listed(&header.names))),
                _ => Err(Fault::RepeatedColumn(name.to_owned())),
            };
            return found.map(Column::Index).map_err(|fault| InputError::at(header.line, fault));
        }
        let has_keys = self.syntax() == Syntax::Json;
        let mut available = None;
        let found = self.look_ahead(|row| {
            if has_keys && !row.keys.is_empty() {
                available.get_or_insert_with(|| listed(&row.keys));
            }
            let position =
                row.position(&Column::Key(name.to_owned())).or_else(|| row.position(&Column::Index(index_of(name)?)));
            position.map(|position| row.column(position))
        });
        found.ok_or_else(|| missing(available.unwrap_or_else(|| "the table has no header".to_owned())).into())
    }

    /// The columns that `--keep` names.
    pub fn kept_columns(&mut self, names: &[String]) -> Result<Vec<Column>, InputError> {
        names.iter().map(|name| self.column(Wanted { name, flag: "--keep" })).collect()
    }
}

fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<String> = names.iter().take(SHOWN).map(|name| lines::excerpt(name.as_ref().as_bytes())).collect();
    format!("the table has {}{}", shown.join(", "), if names.len() > SHOWN { " and more" } else { "" })
}
