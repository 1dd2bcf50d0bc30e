//! `--format json`: the objects of JSON Lines in one array.

use std::io;

use super::format::Format;
use super::jsonl;
use crate::sinks::encoder::Encoder;
use crate::text::lines;

pub const FORMAT: Format = Format {
    name: "json",
    extensions: &["json"],
    encoder: Some(|| Box::new(Array { is_open: false })),
    ..jsonl::FORMAT
};

struct Array {
    is_open: bool,
}

impl Encoder for Array {
    /// Each comma starts a line, so that a row is whole as soon as it is written.
    fn encode(&mut self, rows: &[u8]) -> io::Result<Vec<u8>> {
        let mut out = Vec::with_capacity(rows.len() + rows.len() / 16);
        for row in lines::split(rows) {
            out.push(if std::mem::replace(&mut self.is_open, true) { b',' } else { b'[' });
            out.extend_from_slice(row);
            out.push(b'\n');
        }
        Ok(out)
    }

    fn end(self: Box<Self>) -> io::Result<Vec<u8>> {
        Ok(if self.is_open { b"]\n".into() } else { b"[]\n".into() })
    }
}
