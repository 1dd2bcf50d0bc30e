//! `--format csv` and `--format tsv`, which quotes a field as CSV does.

use std::borrow::Cow;
use std::io::Write;
use std::sync::Arc;

use super::format::{Destination, Format, Row, Syntax, Table, has_special_byte, is_harmless};
use super::number::push_number;
use crate::puzzles::status::Status;
use crate::sinks::escape;
use crate::sinks::fields::{Fields, Value};
use crate::text::lines;
use crate::text::sudoku::steps;

pub const CSV: Format = Format {
    name: "csv",
    extensions: &["csv"],
    is_for_people: false,
    start: |table| Arc::new(Csv::<b','>(table)),
    encoder: None,
    is_binary: false,
};
pub const TSV: Format =
    Format { name: "tsv", extensions: &["tsv"], start: |table| Arc::new(Csv::<b'\t'>(table)), ..CSV };

struct Csv<const SEPARATOR: u8>(Table);

impl<const SEPARATOR: u8> Syntax for Csv<SEPARATOR> {
    const HAS_BARE_NUMBERS: bool = true;

    fn header(&self, out: &mut Vec<u8>) {
        let mut row = self.fields(0, out);
        self.0.columns.iter().for_each(|column| row.add(Value::Label(column.name.as_bytes())));
        row.end();
    }

    #[inline(always)]
    fn fields<'a>(&'a self, first: usize, out: &'a mut Vec<u8>) -> impl Row + 'a {
        CsvRow::<SEPARATOR> { out, is_first: first == 0, destination: self.0.destination }
    }
}

struct CsvRow<'a, const SEPARATOR: u8> {
    out: &'a mut Vec<u8>,
    is_first: bool,
    destination: Destination,
}

impl<const SEPARATOR: u8> Fields for CsvRow<'_, SEPARATOR> {
    #[inline(always)]
    fn add(&mut self, value: Value) {
        // The commonest values go out with their separators, in one write.
        let place =
            Place { destination: self.destination, is_first: std::mem::take(&mut self.is_first), separator: SEPARATOR };
        match (place.is_first, value) {
            (true, _) => {}
            (_, Value::Number(number @ ..10)) => return self.out.extend_from_slice(&[SEPARATOR, b'0' + number as u8]),
            (_, Value::Number(number @ ..100)) => {
                return self.out.extend_from_slice(&[SEPARATOR, b'0' + number as u8 / 10, b'0' + number as u8 % 10]);
            }
            (_, Value::Status(Status::Solved, _)) => {
                return self.out.extend_from_slice(if SEPARATOR == b',' { b",solved" } else { b"\tsolved" });
            }
            _ => self.out.push(SEPARATOR),
        }
        match value {
            Value::Nothing | Value::Text("") | Value::Label([]) => {}
            Value::Number(number) => push_number(self.out, number),
            Value::Count(count) => self.out.extend_from_slice(itoa::Buffer::new().format(count).as_bytes()),
            Value::Decimal(number, decimals) => _ = write!(self.out, "{number:.decimals$}"),
            Value::Rate(rate) => _ = write!(self.out, "{:.4}", rate.value),
            Value::Status(status, _) => self.out.extend_from_slice(status.name().as_bytes()),
            Value::Text(text) => write_text(text, place, self.out),
            Value::Label(text) => write_label(text, place, self.out),
            Value::Kept(field) => write_label(&field.on_one_line(), place, self.out),
            Value::Spelled(write) => write(self.out),
            Value::Steps(list) => self.out.extend_from_slice(steps::listed(list).as_bytes()),
        }
    }
}

impl<const SEPARATOR: u8> Row for CsvRow<'_, SEPARATOR> {
    #[inline(always)]
    fn end(self) {
        self.out.push(b'\n');
    }
}

/// Where a field goes.
#[derive(Clone, Copy)]
struct Place {
    destination: Destination,
    is_first: bool,
    separator: u8,
}

#[inline]
fn write_label(bytes: &[u8], place: Place, out: &mut Vec<u8>) {
    if is_harmless(bytes) {
        return out.extend_from_slice(bytes);
    }
    let text = lines::decode(bytes);
    let text = if escape::is_formula(&text) { Cow::Owned(format!("'{text}")) } else { text };
    write_text(&text, place, out);
}

fn write_text(text: &str, Place { destination, is_first, separator }: Place, out: &mut Vec<u8>) {
    let text = match destination {
        Destination::File => Cow::Borrowed(text),
        Destination::Log => escape::for_log(text, is_first),
        Destination::Terminal => escape::for_terminal(text),
    };
    if !has_special_byte(&text) {
        return out.extend_from_slice(text.as_bytes());
    }
    // Setting up a writer costs far more than a row, and most such text only has a comma.
    if !lines::has_any(text.as_bytes(), [b'"', b'\\']) && lines::has_any(text.as_bytes(), [separator]) {
        return [b"\"", text.as_bytes(), b"\""].iter().for_each(|part| out.extend_from_slice(part));
    }
    let mut writer = csv::WriterBuilder::new().delimiter(separator).buffer_capacity(256).from_writer(&mut *out);
    writer.write_record([text.as_bytes()]).and_then(|()| Ok(writer.flush()?)).expect("memory takes any bytes");
    drop(writer);
    out.pop();
}
