//! Finding a table's columns by name or number.

use super::row::{Cell, Field, Row};
use crate::source::{Fault, lines};

/// The names of a table's columns: its header, or the keys of a JSON object.
#[derive(Clone, Default)]
pub struct Header {
    pub line: u64,
    pub names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    Index(usize),
    Key(String),
}

/// What a column is wanted for.
#[derive(Clone, Copy)]
pub struct Role<'a> {
    pub flag: &'static str,
    /// The name or number that the flag gave.
    pub given: Option<&'a str>,
    /// The name that it has otherwise.
    pub usual: Option<&'static str>,
}

impl Role<'_> {
    /// A column that no flag names, and that a table may lack.
    pub fn optional(name: &'static str) -> Self {
        Role { flag: "", given: None, usual: Some(name) }
    }
}

impl Column {
    /// The column with a name, or else a number, among some names.
    pub(super) fn among(names: &[impl AsRef<str>], wanted: &str) -> Result<Option<usize>, Fault> {
        let matching =
            |is_match: &dyn Fn(&str) -> bool| (0..names.len()).filter(|&it| is_match(names[it].as_ref())).collect();
        let exact: Vec<usize> = matching(&|name| name == wanted);
        let loose: Vec<usize> = matching(&|name| name.trim().eq_ignore_ascii_case(wanted.trim()));
        match (&exact[..], &loose[..]) {
            ([index], _) | ([], [index]) => Ok(Some(*index)),
            ([], []) => {
                Ok(wanted.parse::<usize>().ok().filter(|number| (1..=names.len()).contains(number)).map(|it| it - 1))
            }
            _ => Err(Fault::RepeatedColumn(wanted.to_owned())),
        }
    }

    pub fn name<'a>(&'a self, header: &'a Header) -> &'a str {
        match self {
            Column::Index(index) => header.names.get(*index).map_or("", String::as_str),
            Column::Key(key) => key,
        }
    }

    /// The name or the number, for a message.
    pub fn label(&self, header: &Header) -> String {
        match (self.name(header), self) {
            ("", Column::Index(index)) => format!("column {}", index + 1),
            (name, _) => lines::excerpt(name.as_bytes()),
        }
    }
}

impl<'a> Row<'a> {
    #[inline]
    pub fn position(&self, column: &Column) -> Option<usize> {
        match column {
            Column::Index(index) => (*index < self.cells.len()).then_some(*index),
            Column::Key(key) => (self.keys.iter().position(|it| it == key))
                .or_else(|| self.keys.iter().position(|it| it.trim().eq_ignore_ascii_case(key))),
        }
    }

    #[inline]
    pub fn cell(&self, column: &Column) -> Option<Cell<'a>> {
        Some(self.cells[self.position(column)?])
    }

    /// A field, which is null if the row lacks it.
    #[inline]
    pub fn get(&self, column: &Column) -> Field<'a> {
        self.cell(column).map_or(Field::NULL, Cell::field)
    }

    #[inline]
    pub fn kept(&self, columns: &[Column]) -> Vec<Field<'a>> {
        if columns.is_empty() { Vec::new() } else { columns.iter().map(|column| self.get(column)).collect() }
    }

    pub fn column(&self, position: usize) -> Column {
        self.keys.get(position).map_or(Column::Index(position), |key| Column::Key(key.to_string()))
    }

    #[inline]
    pub fn name<'n>(&'n self, position: usize, header: &'n Header) -> &'n str {
        self.keys.get(position).map(|key| &**key).or_else(|| Some(header.names.get(position)?)).unwrap_or_default()
    }
}
