//! Rendering one row as CSV or as a line of JSON.

use std::borrow::Cow;

use super::escape;
use crate::input::lines;
use crate::input::table::{Field, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Csv,
    JsonLines,
}

pub struct RowFormat {
    syntax: Syntax,
    is_for_terminal: bool,
    names: Vec<String>,
    /// What stands before each field in JSON.
    keys: Vec<Vec<u8>>,
}

impl RowFormat {
    pub fn new(syntax: Syntax, names: impl IntoIterator<Item = impl Into<String>>, is_for_terminal: bool) -> RowFormat {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let key = |(index, name): (usize, &String)| {
            format!("{}{}:", if index == 0 { '{' } else { ',' }, serde_json::Value::from(name.as_str())).into_bytes()
        };
        RowFormat { syntax, is_for_terminal, keys: names.iter().enumerate().map(key).collect(), names }
    }

    pub fn header(&self) -> Vec<u8> {
        let mut header = Vec::new();
        if self.syntax == Syntax::Csv {
            self.names.iter().fold(self.row(&mut header), |row, name| row.label(name.as_bytes())).end();
        }
        header
    }

    pub fn row<'a>(&'a self, out: &'a mut Vec<u8>) -> Row<'a> {
        self.row_from(0, out)
    }

    /// A row whose first `column` fields are written apart.
    pub fn row_from<'a>(&'a self, column: usize, out: &'a mut Vec<u8>) -> Row<'a> {
        Row { out, format: self, column }
    }

    /// Renders the `--keep` fields, which end a row, in place of what `out` held. [`Row::rendered`] adds them.
    #[inline]
    pub fn render_kept<'a, 'b: 'a>(
        &self,
        fields: impl ExactSizeIterator<Item = Option<&'a Field<'b>>>,
        out: &mut Vec<u8>,
    ) {
        out.clear();
        let row = self.row_from(self.names.len() - fields.len(), out);
        fields.fold(row, Row::kept);
    }
}

/// A row being written, one field a call.
pub struct Row<'a> {
    out: &'a mut Vec<u8>,
    format: &'a RowFormat,
    column: usize,
}

impl Row<'_> {
    #[inline]
    fn is_csv(&self) -> bool {
        self.format.syntax == Syntax::Csv
    }

    /// Starts the next field with these bytes.
    #[inline]
    pub fn raw(mut self, bytes: &[u8]) -> Self {
        if !self.is_csv() {
            self.out.extend_from_slice(&self.format.keys[self.column]);
        } else if self.column > 0 {
            self.out.push(b',');
        }
        self.out.extend_from_slice(bytes);
        self.column += 1;
        self
    }

    #[inline]
    pub fn number(self, number: u64) -> Self {
        let row = self.raw(b"");
        push_number(row.out, number);
        row
    }

    /// A value that was not measured.
    #[inline]
    pub fn nothing(self) -> Self {
        if self.is_csv() { self.raw(b"") } else { self.raw(b"null") }
    }

    #[inline]
    pub fn measured(self, number: Option<u64>) -> Self {
        match number {
            Some(number) => self.number(number),
            None => self.nothing(),
        }
    }

    /// A count that may pass 2^53, and so is a string in JSON.
    pub fn count(self, count: u128) -> Self {
        self.word(itoa::Buffer::new().format(count))
    }

    /// Text of the program's own that needs no escapes.
    #[inline]
    pub fn word(self, word: &str) -> Self {
        self.word_with(|out| out.extend_from_slice(word.as_bytes()))
    }

    #[inline]
    pub fn word_with(self, write: impl FnOnce(&mut Vec<u8>)) -> Self {
        let row = if self.is_csv() { self.raw(b"") } else { self.raw(b"\"") };
        write(row.out);
        if !row.is_csv() {
            row.out.push(b'"');
        }
        row
    }

    /// Any text that does not start with the user's.
    #[inline]
    pub fn text(self, text: &str) -> Self {
        if text.is_empty() { self.word("") } else { self.escaped(text) }
    }

    /// The user's text.
    #[inline]
    pub fn label(self, bytes: &[u8]) -> Self {
        if bytes.is_empty() {
            return self.word("");
        }
        let text = lines::decode(bytes);
        if self.is_csv() && escape::is_formula(&text) { self.escaped(&format!("'{text}")) } else { self.escaped(&text) }
    }

    /// A field of the input. JSON keeps its type.
    pub fn kept(self, field: Option<&Field>) -> Self {
        let Some(field) = field.filter(|field| field.kind != Kind::Null) else { return self.nothing() };
        if field.kind == Kind::Text {
            return self.label(&field.text);
        }
        let json: Vec<u8> = lines::split(&field.text).flat_map(lines::trim).copied().collect();
        let is_plain_json = !self.is_csv()
            && !self.format.is_for_terminal
            && serde_json::from_slice::<&serde_json::value::RawValue>(&json).is_ok();
        let is_number = !self.is_csv() && serde_json::from_slice::<serde_json::Number>(&json).is_ok();
        if is_plain_json || is_number { self.raw(&json) } else { self.label(&json) }
    }

    /// Fields that were rendered earlier.
    #[inline]
    pub fn rendered(self, fields: &[u8]) -> Self {
        if !fields.is_empty() {
            self.out.extend_from_slice(fields);
        }
        self
    }

    #[inline]
    pub fn end(self) {
        if !self.is_csv() {
            self.out.push(b'}');
        }
        self.out.push(b'\n');
    }

    fn escaped(self, text: &str) -> Self {
        let text = if self.format.is_for_terminal { escape::for_terminal(text) } else { Cow::Borrowed(text) };
        let is_special = |byte: u8| (byte < b' ') | (byte == b'"') | (byte == b',') | (byte == b'\\');
        if !text.bytes().fold(false, |any, byte| any | is_special(byte)) {
            return self.word(&text);
        }
        let row = self.raw(b"");
        if row.is_csv() {
            let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(&mut *row.out);
            writer.write_record([text.as_bytes()]).and_then(|()| Ok(writer.flush()?)).expect("memory takes any bytes");
            drop(writer);
            row.out.pop();
        } else {
            serde_json::to_writer(&mut *row.out, &text).expect("memory takes any bytes");
        }
        row
    }
}

/// Appends a number in decimal. Small ones, which most fields hold, take no call.
#[inline]
pub fn push_number(out: &mut Vec<u8>, number: u64) {
    match number {
        0..10 => out.push(b'0' + number as u8),
        10..100 => out.extend_from_slice(&[b'0' + number as u8 / 10, b'0' + number as u8 % 10]),
        _ => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}
