//! Rendering one row as CSV or as a line of JSON.

use std::borrow::Cow;

use super::escape;
use crate::source::lines;
use crate::source::table::{Field, Kind};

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
    #[inline(always)]
    pub fn row_from<'a>(&'a self, column: usize, out: &'a mut Vec<u8>) -> Row<'a> {
        Row { out, format: self, column, is_csv: self.syntax == Syntax::Csv }
    }

    /// Renders the `--keep` fields, which end a row, in place of what `out` held. [`Row::rendered`] adds them.
    #[inline(always)]
    pub fn render_kept<'a, 'b: 'a>(
        &self,
        fields: impl ExactSizeIterator<Item = Option<&'a Field<'b>>>,
        out: &mut Vec<u8>,
    ) {
        if fields.len() == 0 {
            return;
        }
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
    is_csv: bool,
}

impl Row<'_> {
    /// Starts the next field with these bytes.
    #[inline(always)]
    pub fn raw(mut self, bytes: &[u8]) -> Self {
        if !self.is_csv {
            self.out.extend_from_slice(&self.format.keys[self.column]);
        } else if self.column > 0 {
            self.out.push(b',');
        }
        self.out.extend_from_slice(bytes);
        self.column += 1;
        self
    }

    #[inline(always)]
    pub fn number(self, number: u64) -> Self {
        if self.is_csv && self.column > 0 && number < 100 {
            let [tens, ones] = [b'0' + number as u8 / 10, b'0' + number as u8 % 10];
            let len = self.out.len() + 2 + usize::from(number >= 10);
            self.out.extend_from_slice(&[b',', if number >= 10 { tens } else { ones }, ones, 0]);
            self.out.truncate(len);
            return Row { column: self.column + 1, ..self };
        }
        let row = self.raw(b"");
        push_number(row.out, number);
        row
    }

    /// A value that was not measured.
    #[inline(always)]
    pub fn nothing(self) -> Self {
        if self.is_csv { self.raw(b"") } else { self.raw(b"null") }
    }

    #[inline(always)]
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
    #[inline(always)]
    pub fn word(self, word: &str) -> Self {
        self.word_with(|out| out.extend_from_slice(word.as_bytes()))
    }

    #[inline(always)]
    pub fn word_with(self, write: impl FnOnce(&mut Vec<u8>)) -> Self {
        let row = if self.is_csv { self.raw(b"") } else { self.raw(b"\"") };
        write(row.out);
        if !row.is_csv {
            row.out.push(b'"');
        }
        row
    }

    /// Any text that does not start with the user's.
    #[inline(always)]
    pub fn text(self, text: &str) -> Self {
        if text.is_empty() { self.word("") } else { self.escaped(text) }
    }

    /// The user's text.
    #[inline(always)]
    pub fn label(self, bytes: &[u8]) -> Self {
        if bytes.is_empty() {
            return self.word("");
        }
        let is_harmless = |byte: &u8| byte.is_ascii_alphanumeric() | b" ._/".contains(byte);
        if bytes.iter().all(is_harmless) {
            return self.word_with(|out| out.extend_from_slice(bytes));
        }
        let text = lines::decode(bytes);
        if self.is_csv && escape::is_formula(&text) { self.escaped(&format!("'{text}")) } else { self.escaped(&text) }
    }

    /// A field of the input. JSON keeps its type.
    pub fn kept(self, field: Option<&Field>) -> Self {
        let Some(field) = field.filter(|field| field.kind != Kind::Null) else { return self.nothing() };
        if field.kind == Kind::Text {
            return self.label(&field.text);
        }
        let json: Vec<u8> = lines::split(&field.text).flat_map(lines::trim).copied().collect();
        let is_plain_json = !self.is_csv
            && !self.format.is_for_terminal
            && serde_json::from_slice::<&serde_json::value::RawValue>(&json).is_ok();
        let is_number = !self.is_csv && serde_json::from_slice::<serde_json::Number>(&json).is_ok();
        if is_plain_json || is_number { self.raw(&json) } else { self.label(&json) }
    }

    /// Fields that were rendered earlier.
    #[inline(always)]
    pub fn rendered(self, fields: &[u8]) -> Self {
        if !fields.is_empty() {
            self.out.extend_from_slice(fields);
        }
        self
    }

    #[inline(always)]
    pub fn end(self) {
        if !self.is_csv {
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
        if row.is_csv {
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

/// Appends a number in decimal.
#[inline(always)]
pub fn push_number(out: &mut Vec<u8>, number: u64) {
    match number {
        0..10 => out.push(b'0' + number as u8),
        10..100 => out.extend_from_slice(&[b'0' + number as u8 / 10, b'0' + number as u8 % 10]),
        100..100_000_000 => push_eight_digits(out, number),
        _ => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

/// Splits all digits at once in one word, with no branch and no call.
#[inline]
fn push_eight_digits(out: &mut Vec<u8>, number: u64) {
    let fours = (number / 10_000) | ((number % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let twos = hundreds | ((fours - 100 * hundreds) << 16);
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    let digits = tens | ((twos - 10 * tens) << 8);
    let zeros = digits.trailing_zeros() / 8;
    let len = out.len() + 8 - zeros as usize;
    out.extend_from_slice(&((digits | 0x3030_3030_3030_3030) >> (8 * zeros)).to_le_bytes());
    out.truncate(len);
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_written_as_the_standard_library_writes_them() {
        let near_powers = (5..19).flat_map(|power| 10u64.pow(power) - 2..10u64.pow(power) + 2);
        for number in (0..20_000).chain((0..100_000_000).step_by(9973)).chain(near_powers) {
            let mut text = Vec::new();
            super::push_number(&mut text, number);
            assert_eq!(text, number.to_string().as_bytes());
        }
    }
}
