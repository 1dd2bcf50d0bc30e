//! Finding a table's columns by name or number.

use super::row::{Field, Row};
use crate::source::lines;

/// The names of a delimited table's columns.
#[derive(Clone)]
pub struct Header {
    pub line: u64,
    pub names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    Index(usize),
    Key(String),
}

/// A column as a flag names it.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub name: &'a str,
    pub flag: &'static str,
}

impl<'a> Row<'a> {
    #[inline]
    pub fn position(&self, column: &Column) -> Option<usize> {
        match column {
            Column::Index(index) => (*index < self.fields.len()).then_some(*index),
            Column::Key(key) => self.position_of_key(key),
        }
    }

    fn position_of_key(&self, key: &str) -> Option<usize> {
        let exact = self.keys.iter().position(|it| it == key);
        exact.or_else(|| self.keys.iter().position(|it| it.trim().eq_ignore_ascii_case(key)))
    }

    #[inline]
    pub fn get(&self, column: &Column) -> Option<&Field<'a>> {
        self.fields.get(self.position(column)?)
    }

    /// A field's text, which is empty if the row lacks it.
    #[inline]
    pub fn text(&self, column: &Column) -> &[u8] {
        self.get(column).map_or(&[], |field| &field.text)
    }

    #[inline]
    pub fn kept(&self, columns: &[Column]) -> Vec<Field<'a>> {
        columns.iter().map(|column| self.get(column).cloned().unwrap_or(Field::NULL)).collect()
    }

    pub fn column(&self, position: usize) -> Column {
        self.keys.get(position).map_or(Column::Index(position), |key| Column::Key(key.to_string()))
    }
}

impl Column {
    pub fn name<'a>(&'a self, header: Option<&'a Header>) -> Option<&'a str> {
        match self {
            Column::Index(index) => header?.names.get(*index).map(String::as_str).filter(|name| !name.is_empty()),
            Column::Key(key) => Some(key),
        }
    }

    /// The name or the number, for a message.
    pub fn label(&self, header: Option<&Header>) -> String {
        match (self.name(header), self) {
            (None, Column::Index(index)) => format!("column {}", index + 1),
            (name, _) => lines::excerpt(name.unwrap_or_default().as_bytes()),
        }
    }
}
