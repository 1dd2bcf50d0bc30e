//! A portion of a table, as a worker reads it.

use std::sync::{Arc, OnceLock};

use super::delimited::{self, Delimited};
use super::documents::Value;
use super::json;
use super::nested::Nested;
use super::parquet::{Batch, Slice};
use super::row::Row;
use super::splitter::Splitter;
use crate::source::{Ahead, Chunk, Entry, Fault, InputError, Ledger, Skipped};

type Rewritten = OnceLock<Box<[u8]>>;

pub enum Contents {
    /// Text that its worker accounts for, unless each line is known to be a row.
    Delimited {
        text: Chunk,
        layout: Delimited,
        ledger: Ledger,
        is_regular: bool,
    },
    /// Values that were accounted for as they were cut, and room for those that must be rewritten.
    Json {
        text: Arc<Chunk>,
        values: Vec<Value>,
        rewritten: OnceLock<Vec<Rewritten>>,
        skipped: Skipped,
    },
    Nested(Vec<Nested>, Skipped),
    Columns(Batch),
}

enum Load {
    Done(Contents),
    Parquet(Slice),
}

/// Rows that may still have to be decoded.
pub struct Portion {
    load: Load,
    pub(super) first_number: u64,
    /// The header's width, or 0.
    pub(super) width: usize,
    /// The columns that are read, the record's first.
    pub(super) read: Vec<usize>,
}

impl Portion {
    pub(super) fn of(contents: Contents) -> Portion {
        Portion { load: Load::Done(contents), first_number: 0, width: 0, read: Vec::new() }
    }

    pub(super) fn of_slice(slice: Slice) -> Portion {
        Portion { load: Load::Parquet(slice), first_number: 0, width: 0, read: Vec::new() }
    }

    /// The same, decoded, and without the read buffer around its text.
    pub(super) fn for_keeping(self) -> Result<Portion, InputError> {
        let contents = match self.load {
            Load::Parquet(slice) => Contents::Columns(slice.decode()?),
            Load::Done(Contents::Delimited { text, layout, ledger, is_regular }) => {
                Contents::Delimited { text: text.compacted(), layout, ledger, is_regular }
            }
            Load::Done(Contents::Json { text, values, rewritten, skipped }) => {
                Contents::Json { text: Arc::new(text.compacted()), values, rewritten, skipped }
            }
            Load::Done(contents) => contents,
        };
        Ok(Portion { load: Load::Done(contents), ..self })
    }

    pub fn read<T>(&self, take: impl FnOnce(RowReader) -> Result<T, InputError>) -> Result<T, InputError> {
        let decoded;
        let contents = match &self.load {
            Load::Done(contents) => contents,
            Load::Parquet(slice) => {
                decoded = Contents::Columns(slice.decode()?);
                &decoded
            }
        };
        let mut rest = Ahead::new(&[], 0, true);
        let state = match contents {
            Contents::Delimited { text, layout, ledger, is_regular } => {
                rest = text.ahead();
                let after_regular = if *is_regular { 0 } else { usize::MAX };
                let splitter = Splitter::new(layout.separator);
                State::Delimited(Box::new(Lines {
                    layout: layout.clone(),
                    ledger: ledger.clone(),
                    splitter,
                    after_regular,
                }))
            }
            Contents::Json { text, .. } => State::Json(str::from_utf8(text.bytes()).ok()),
            Contents::Nested(..) | Contents::Columns(_) => State::Listed,
        };
        take(RowReader { portion: self, contents, rest, state, index: 0, row: Row::default() })
    }
}

struct Lines<'a> {
    layout: Delimited,
    ledger: Ledger,
    splitter: Splitter<'a>,
    /// How many bytes follow the lines that are known to be rows.
    after_regular: usize,
}

enum State<'a> {
    Delimited(Box<Lines<'a>>),
    /// With the text, if all of it is UTF-8.
    Json(Option<&'a str>),
    Listed,
}

pub struct RowReader<'a> {
    portion: &'a Portion,
    contents: &'a Contents,
    /// For a delimited table, the text not yet read.
    pub rest: Ahead<'a>,
    state: State<'a>,
    index: usize,
    row: Row<'a>,
}

impl<'a> RowReader<'a> {
    /// The number of the first row, from 1, if the table numbers them.
    pub fn first_number(&self) -> u64 {
        self.portion.first_number
    }

    /// Of a delimited table, the next lines that are each known to be one row.
    pub fn certain_rows(&self) -> &'a [u8] {
        let State::Delimited(lines) = &self.state else { return &[] };
        let rest = self.rest.rest();
        &rest[..rest.len().saturating_sub(lines.after_regular)]
    }

    /// The next row, or failure in place of one.
    #[inline(always)]
    pub fn next_row(&mut self) -> Option<&Row<'a>> {
        let row = &mut self.row;
        let index = self.index;
        self.index += 1;
        match (self.contents, &mut self.state) {
            (Contents::Delimited { text, .. }, State::Delimited(lines)) => {
                let line = self.rest.line;
                if self.rest.rest().len() > lines.after_regular {
                    lines.splitter.split_regular(&mut self.rest, row);
                } else {
                    lines.next_irregular(text, &mut self.rest, row)?;
                }
                if (self.portion.width > 0 && row.cells.len() > self.portion.width) || self.rest.line > line + 1 {
                    row.fault = row.fault.take().or_else(|| self.portion.fault_of_row(row, &lines.layout));
                }
            }
            (Contents::Json { text, values, rewritten, .. }, State::Json(all)) => {
                let Value { line, span, fault, .. } = values.get(index)?;
                row.reset(*line, &text.bytes()[span.clone()]);
                if let Some(fault) = fault {
                    row.fault = Some((**fault).clone());
                } else if !json::fill_from_strict(row, all.and_then(|all| all.get(span.clone()))) {
                    json::fill(row, &rewritten.get_or_init(|| vec![OnceLock::new(); values.len()])[index]);
                }
            }
            (Contents::Nested(records, _), _) => records.get(index)?.fill(row),
            (Contents::Columns(batch), _) => batch.fill(index, row)?,
            _ => unreachable!("the state is made for the contents"),
        }
        Some(row)
    }

    pub fn skipped(&self) -> Skipped {
        match (self.contents, &self.state) {
            (_, State::Delimited(lines)) => lines.ledger.skipped.clone(),
            (Contents::Json { skipped, .. } | Contents::Nested(_, skipped), _) => skipped.clone(),
            _ => Skipped::default(),
        }
    }
}

impl<'a> Lines<'a> {
    #[inline(never)]
    fn next_irregular(&mut self, text: &'a Chunk, rest: &mut Ahead<'a>, row: &mut Row<'a>) -> Option<()> {
        let (len, _) = self.layout.regular_rows(rest.rest(), rest.line);
        if len > 0 {
            self.after_regular = rest.rest().len() - len;
            self.splitter.split_regular(rest, row);
            return Some(());
        }
        let Entry { line, span, record } = self.ledger.next_in_chunk(&mut self.layout, rest)?;
        row.reset(line, &text.bytes()[span]);
        match record {
            Ok(span) => self.splitter.split(span, row),
            Err(fault) => row.fault = Some(fault),
        }
        Some(())
    }
}

impl Portion {
    /// Why a row of CSV is not whole.
    fn fault_of_row(&self, row: &Row, layout: &Delimited) -> Option<Fault> {
        if self.width > 0 && row.filled_width() > self.width {
            return Some(Fault::Wide { found: row.filled_width(), expected: self.width });
        }
        let width = if self.width > 0 { self.width.min(row.cells.len()) } else { row.cells.len() };
        let record = *self.read.first()?;
        let mut unread = (0..row.cells.len())
            .filter(|index| !self.read.contains(index) && row.cells[*index].written().contains(&b'\n'));
        unread.any(|index| delimited::hides_a_row(row, index, record, width, layout)).then_some(Fault::SwallowedRows)
    }
}
