//! A row and its fields.

use std::borrow::Cow;

use crate::source::{Fault, lines};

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
    pub const NULL: Field<'static> = Field { text: Cow::Borrowed(&[]), indent: &[], kind: Kind::Null };

    /// Its text, with the lines of a JSON value joined.
    pub fn on_one_line(&self) -> Cow<'_, [u8]> {
        match self.kind {
            Kind::Json => Cow::Owned(lines::split(&self.text).flat_map(lines::trim).copied().collect()),
            Kind::Text | Kind::Null => Cow::Borrowed(&self.text),
        }
    }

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
