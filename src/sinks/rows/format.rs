//! The traits and types that define a format of rows.

use std::sync::Arc;

use crate::simd::any_byte;
use crate::sinks::encoder::Encoder;
use crate::sinks::fields::{Column, Fields, Value};
use crate::sinks::outcome::{Outcome, Solved};
use crate::sinks::palette::Palette;
use crate::sinks::picture::Picture;
use crate::source::table::Field;

pub struct Format {
    pub name: &'static str,
    /// The extensions of `--output` that choose it.
    pub extensions: &'static [&'static str],
    /// Whether the format is meant for people. Programs cannot rely on its columns or their order.
    pub is_for_people: bool,
    pub start: fn(Table) -> Arc<dyn AnySyntax>,
    /// The encoder, for a format whose file is more than its rows one after another.
    pub encoder: Option<fn() -> Box<dyn Encoder>>,
    /// Whether the format needs a file of its own, which it compresses itself.
    pub is_binary: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    File,
    /// Standard output, where a CI runner obeys commands.
    Log,
    Terminal,
}

/// The columns of the rows, and where and how they are shown.
pub struct Table {
    pub columns: Vec<Column>,
    pub destination: Destination,
    pub palette: Palette,
}

/// Writes rows. A row may be written in pieces, on different threads.
pub trait Syntax: Send + Sync + 'static {
    /// Whether a number's digits are the last bytes written for it. If so, any number can be appended to a fixed
    /// prefix.
    const HAS_BARE_NUMBERS: bool;

    fn header(&self, _out: &mut Vec<u8>) {}

    /// Writes the heading above the rows of one file.
    fn heading(&self, _file: &str, _out: &mut Vec<u8>) {}

    /// Starts to write a row's fields from the column `first` on.
    fn fields<'a>(&'a self, first: usize, out: &'a mut Vec<u8>) -> impl Row + 'a;
}

pub trait Row: Fields {
    fn end(self);
}

/// A [`Syntax`] as a trait object. Each method writes as much as it can, since only the dynamic call itself is not
/// inlined.
pub trait AnySyntax: Send + Sync {
    fn header(&self) -> Vec<u8>;
    fn heading(&self, file: &str, out: &mut Vec<u8>);
    /// The start of a row up to the digits of its second column, if that is the same for every number.
    fn prefix(&self, first: Value) -> Option<Vec<u8>>;
    /// Writes a row's first columns.
    fn start(&self, values: &[Value], out: &mut Vec<u8>);
    /// Writes the columns from `first` to the row's end.
    fn finish(&self, first: usize, values: &[Value], draw: &dyn Fn() -> Option<Picture>, out: &mut Vec<u8>);
    /// Writes a record's columns from the third to the row's end. The last `kept` of them come from `--keep`.
    fn finish_record(&self, outcome: &Outcome, kept: usize, out: &mut Vec<u8>);
    /// Like `finish_record`, for a solved replay of which only the counts are known.
    fn finish_solved(&self, solved: &Solved, has_solution_column: bool, kept: usize, out: &mut Vec<u8>);
    /// The first half of `finish_record`, which writes the record's own columns. `finish_kept` writes the kept ones,
    /// from the column `first` on.
    fn own_columns(&self, outcome: &Outcome, out: &mut Vec<u8>);
    fn finish_kept(&self, first: usize, fields: &[Field], kept: usize, out: &mut Vec<u8>);

    fn row(&self, values: &[Value], out: &mut Vec<u8>) {
        self.finish(0, values, &|| None, out);
    }
}

impl<S: Syntax> AnySyntax for S {
    fn header(&self) -> Vec<u8> {
        let mut header = Vec::new();
        Syntax::header(self, &mut header);
        header
    }

    fn heading(&self, file: &str, out: &mut Vec<u8>) {
        Syntax::heading(self, file, out);
    }

    fn prefix(&self, first: Value) -> Option<Vec<u8>> {
        S::HAS_BARE_NUMBERS.then(|| {
            let mut prefix = Vec::new();
            self.start(&[first, Value::Number(0)], &mut prefix);
            prefix.pop();
            prefix
        })
    }

    fn start(&self, values: &[Value], out: &mut Vec<u8>) {
        let mut row = self.fields(0, out);
        values.iter().for_each(|&value| row.add(value));
    }

    fn finish(&self, first: usize, values: &[Value], draw: &dyn Fn() -> Option<Picture>, out: &mut Vec<u8>) {
        let mut row = self.fields(first, out);
        values.iter().for_each(|&value| row.add(value));
        row.illustrate(draw);
        row.end();
    }

    fn finish_record(&self, outcome: &Outcome, kept: usize, out: &mut Vec<u8>) {
        let mut row = self.fields(2, out);
        outcome.write(&mut row);
        end_with_kept(row, outcome.kept, kept);
    }

    fn finish_solved(&self, solved: &Solved, has_solution_column: bool, kept: usize, out: &mut Vec<u8>) {
        let mut row = self.fields(2, out);
        solved.write(&mut row);
        if has_solution_column {
            row.add(Value::Nothing);
        }
        end_with_kept(row, solved.kept, kept);
    }

    fn own_columns(&self, outcome: &Outcome, out: &mut Vec<u8>) {
        outcome.write(&mut self.fields(2, out));
    }

    fn finish_kept(&self, first: usize, fields: &[Field], kept: usize, out: &mut Vec<u8>) {
        end_with_kept(self.fields(first, out), fields, kept);
    }
}

#[inline(always)]
fn end_with_kept(mut row: impl Row, fields: &[Field], kept: usize) {
    for index in 0..kept {
        row.add(fields.get(index).map_or(Value::Nothing, Value::Kept));
    }
    row.end();
}

/// Whether the user's text needs no escape in any format.
#[inline]
pub fn is_harmless(text: &[u8]) -> bool {
    static IS_HARMLESS: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'.' | b'_' | b'/');
            byte += 1;
        }
        table
    };
    text.iter().all(|&byte| IS_HARMLESS[usize::from(byte)])
}

/// Whether text has a byte that CSV or JSON may need to escape.
#[inline]
pub fn has_special_byte(text: &str) -> bool {
    any_byte(text.as_bytes(), |byte| (byte < b' ') | (byte == b'"') | (byte == b',') | (byte == b'\\'))
}
