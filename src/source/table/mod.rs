//! Tables: CSV with any separator, JSON arrays and JSON Lines, all as rows of fields.

mod columns;
pub mod delimited;
pub mod json;
mod json_row;
mod json_scan;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::ControlFlow;

pub use columns::{Column, Header, Wanted};

use super::lines::Skipped;
use super::{Chunk, Fault, InputError, RECORD_LIMIT, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Null,
    /// A JSON number, Boolean, array or object, as it was written.
    Json,
}

#[derive(Clone)]
pub struct Field<'a> {
    /// Without quotes and escapes, and if it had no quotes, without the white space around it.
    pub text: Cow<'a, [u8]>,
    /// With that white space, which matters at the start of a Sokoban board.
    pub indent: &'a [u8],
    pub kind: Kind,
}

impl Field<'_> {
    pub fn to_static(&self) -> Field<'static> {
        Field { text: Cow::Owned(self.text.to_vec()), indent: &[], kind: self.kind }
    }
}

#[derive(Default)]
pub struct Row<'a> {
    pub line: u64,
    /// The row as it stands in the file.
    pub raw: &'a [u8],
    pub fields: Vec<Field<'a>>,
    /// For a JSON object, the fields' keys.
    pub keys: Vec<Cow<'a, str>>,
    /// A JSON value that is not an object. It is the row's only field.
    pub is_bare_value: bool,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Delimited(u8),
    Json,
}

/// What `--input-format` can say of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    Csv,
    Tsv,
    Json,
}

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
