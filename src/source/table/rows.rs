//! A portion of a table, as a worker reads it.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::nested::Nested;
use super::parquet::{Batch, Slice};
use super::pattern::Usage;
use super::row::Row;
use super::syntax::TextTable;
use crate::source::{Entry, InputError, Parsed, Piece, RunOf, Skipped};

/// Room for this many cells spares a small file the time of growing its row.
const USUAL_WIDTH: usize = 16;

pub type RowRun = RunOf<TextTable>;

pub enum Contents {
    Text(Parsed<TextTable>),
    Nested(Vec<Nested>, Skipped),
    /// Parquet rows, before and after they are decoded.
    Slice(Slice),
    Columns(Batch),
}

pub struct Portion {
    pub(super) contents: Contents,
    pub(super) rows_before: u64,
    pub(super) usage: Arc<Usage>,
}

impl Portion {
    pub(super) fn decoded(mut self) -> Result<Portion, InputError> {
        if let Contents::Slice(slice) = &mut self.contents {
            self.contents = Contents::Columns(slice.decode()?);
        }
        Ok(self)
    }

    pub fn read<T>(self, take: impl FnOnce(Rows) -> Result<T, InputError>) -> Result<T, InputError> {
        self.decoded()?.look(take)
    }

    /// Calls `take` with the rows. The portion must have been decoded.
    pub(super) fn look<T>(&self, take: impl FnOnce(Rows) -> T) -> T {
        let pieces = if let Contents::Text(parsed) = &self.contents { parsed.pieces.len() } else { 0 };
        let spare = &vec![OnceLock::new(); pieces];
        take(Rows {
            portion: self,
            spare,
            index: 0,
            run: None,
            row: Row {
                cells: Vec::with_capacity(USUAL_WIDTH),
                keys: Vec::with_capacity(USUAL_WIDTH),
                ..Row::default()
            },
            may_hide_answers: true,
            is_like_last: false,
            last_keys: Vec::with_capacity(USUAL_WIDTH),
        })
    }
}

pub struct Rows<'a> {
    portion: &'a Portion,
    /// For each piece of text, a buffer for JSON that must be rewritten.
    spare: &'a [OnceLock<Box<[u8]>>],
    index: usize,
    /// The run that is being read, its text, and the index of its next match.
    run: Option<(&'a RowRun, &'a [u8], usize)>,
    /// The current row, or the failure in its place. [`Rows::advance`] moves it on.
    pub row: Row<'a>,
    /// Whether the current row's fields must be searched for unread answers.
    pub may_hide_answers: bool,
    /// Whether the current row has the same columns as the row before.
    pub is_like_last: bool,
    last_keys: Vec<Cow<'a, str>>,
}

impl<'a> Rows<'a> {
    /// The number of the first row, from 1.
    pub fn first_number(&self) -> u64 {
        self.portion.rows_before + 1
    }

    /// The run that starts with the next row, and its text.
    pub fn run_ahead(&self) -> Option<(&'a RowRun, &'a [u8])> {
        let Contents::Text(parsed) = &self.portion.contents else { return None };
        let Piece::Run(run) = parsed.pieces.get(self.index)? else { return None };
        self.run.is_none_or(|(run, _, next)| next == run.len).then(|| (run, parsed.text.bytes()))
    }

    /// Skips the run that [`Rows::run_ahead`] returned.
    pub fn pass_run(&mut self) {
        self.index += 1;
    }

    /// The run that holds the current row, its text, and the row's index in it.
    pub fn place_in_run(&self) -> Option<(&'a RowRun, &'a [u8], usize)> {
        self.run.map(|(run, text, next)| (run, text, next - 1))
    }

    /// Skips rows after the current one, which must lie in its run.
    pub fn pass_in_run(&mut self, rows: usize) {
        self.run.iter_mut().for_each(|(.., next)| *next += rows);
    }

    /// Moves to the next row, if there is one.
    #[inline(always)]
    pub fn advance(&mut self) -> bool {
        match &mut self.run {
            Some((run, text, next)) if *next < run.len => {
                run.pattern.plan.fill(run.get(text, *next), &mut self.row);
                (*next, self.is_like_last) = (*next + 1, true);
                true
            }
            _ => self.next_piece().is_some(),
        }
    }

    #[inline(never)]
    fn next_piece(&mut self) -> Option<()> {
        let (row, index) = (&mut self.row, self.index);
        self.index += 1;
        (self.run, self.may_hide_answers, self.is_like_last) = (None, true, false);
        match &self.portion.contents {
            Contents::Text(parsed) => match parsed.pieces.get(index)? {
                Piece::Entry(Entry { line, span, record }) => {
                    row.reset(*line, &parsed.text.bytes()[span.clone()]);
                    match record {
                        Ok(info) => parsed.layout.syntax.fill(row, *info, &self.portion.usage, &self.spare[index]),
                        Err(fault) => row.fault = Some(fault.clone()),
                    }
                }
                Piece::Run(run) => {
                    run.pattern.plan.prepare(row);
                    run.pattern.plan.fill(run.get(parsed.text.bytes(), 0), row);
                    self.may_hide_answers = run.pattern.plan.may_hide_answers;
                    self.run = Some((run, parsed.text.bytes(), 1));
                }
            },
            Contents::Nested(records, _) => {
                let shape = |row: &Row| {
                    row.fault
                        .is_none()
                        .then(|| (row.own(), row.visible(), row.is_bare_value, row.raw.starts_with(b"[")))
                };
                let (record, last_shape) = (records.get(index)?, shape(row).filter(|_| index > 0));
                std::mem::swap(&mut row.keys, &mut self.last_keys);
                record.fill(row);
                self.is_like_last = last_shape.is_some() && last_shape == shape(row) && row.keys == self.last_keys;
            }
            Contents::Columns(batch) => batch.fill(index, row)?,
            Contents::Slice(_) => unreachable!("it is decoded before it is read"),
        }
        Some(())
    }

    pub fn skipped(&self) -> Skipped {
        match &self.portion.contents {
            Contents::Text(Parsed { skipped, .. }) | Contents::Nested(_, skipped) => skipped.clone(),
            Contents::Slice(_) | Contents::Columns(_) => Skipped::default(),
        }
    }
}
