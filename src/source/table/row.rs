//! A row and its fields.

use std::borrow::Cow;

use super::json_text;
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
    pub kind: Kind,
}

impl Field<'_> {
    pub const NULL: Field<'static> = Field { text: Cow::Borrowed(&[]), kind: Kind::Null };

    /// Its text, with the lines of a JSON value joined.
    pub fn on_one_line(&self) -> Cow<'_, [u8]> {
        match self.kind {
            Kind::Json => Cow::Owned(lines::split(&self.text).flat_map(lines::trim).copied().collect()),
            Kind::Text | Kind::Null => Cow::Borrowed(&self.text),
        }
    }

    pub fn to_static(&self) -> Field<'static> {
        Field { text: Cow::Owned(self.text.to_vec()), kind: self.kind }
    }
}

/// A field as it is written. It is decoded only if it is read.
#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Delimited(&'a [u8]),
    Json(&'a [u8]),
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn written(self) -> &'a [u8] {
        let (Cell::Delimited(text) | Cell::Json(text)) = self;
        text
    }

    #[inline]
    pub fn field(self) -> Field<'a> {
        let (text, kind) = match self {
            Cell::Delimited(text) => match lines::trim(text) {
                [b'"', inside @ .., b'"'] => (unquoted(inside), Kind::Text),
                text => (text.into(), Kind::Text),
            },
            Cell::Json(b"null") => return Field::NULL,
            Cell::Json(string @ [b'"', ..]) => (json_text::unescaped(string), Kind::Text),
            Cell::Json(value) => (value.into(), Kind::Json),
        };
        Field { text, kind }
    }
}

fn unquoted(inside: &[u8]) -> Cow<'_, [u8]> {
    match memchr::memchr2(b'"', b'\r', inside) {
        None => inside.into(),
        Some(_) => simd_csv::unescape(inside, b'"').iter().copied().filter(|&byte| byte != b'\r').collect(),
    }
}

#[derive(Default)]
pub struct Row<'a> {
    pub line: u64,
    /// The row as it stands in the file.
    pub raw: &'a [u8],
    pub cells: Vec<Cell<'a>>,
    /// For a JSON object, the cells' keys.
    pub keys: Vec<Cow<'a, str>>,
    /// A JSON value that is not an object. It is the row's only cell.
    pub is_bare_value: bool,
    pub fault: Option<Fault>,
}

impl<'a> Row<'a> {
    #[inline]
    pub(super) fn reset(&mut self, line: u64, raw: &'a [u8]) {
        self.line = line;
        self.raw = raw;
        self.cells.clear();
        self.keys.clear();
        self.is_bare_value = false;
        self.fault = None;
    }

    /// How many cells there are up to the last that is filled.
    pub fn filled_width(&self) -> usize {
        self.cells.iter().rposition(|cell| !lines::trim(&cell.field().text).is_empty()).map_or(0, |last| last + 1)
    }
}
