//! Finding a table's columns by name or number.

use super::{Field, Row, Syntax, Table};
use crate::source::{Fault, InputError, lines};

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
