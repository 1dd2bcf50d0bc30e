//! The sink that writes a row for each record.

use std::sync::Arc;

use super::format::AnySyntax;
use super::number::push_number;
use crate::sinks::console::Console;
use crate::sinks::fields::{Column, Place, Value};
use crate::sinks::outcome::{Outcome, SolvedRows, Streak};
use crate::sinks::output::{Output, WriteError};
use crate::sinks::sink::{Part, Sink, TakesCounts};
use crate::sinks::totals::{Standing, Totals};

/// Smaller parts are gathered, so that many small files take one write.
const GATHERED_BYTES: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    All,
    Failed,
    /// Every row that did not fail.
    Passed,
    None,
}

/// `file`, `line`, a command's own columns, and those that are kept, each under a name of its own.
pub fn columns(own: Vec<Column>, kept: &[String]) -> Vec<Column> {
    let mut columns = vec![Column::new("file", Place::Heading), Column::new("line", Place::Right(9))];
    columns.extend(own);
    for name in kept {
        columns.push(Column::kept(name, Place::Below, columns.iter()));
    }
    columns
}

pub struct RecordRows {
    blank: Rendered,
    output: Output,
    console: Console,
    gathered: Vec<u8>,
    last_file: Option<Arc<str>>,
}

impl RecordRows {
    pub fn open(
        syntax: Arc<dyn AnySyntax>,
        shown: Shown,
        kept: usize,
        mut output: Output,
        console: Console,
    ) -> Result<RecordRows, WriteError> {
        if shown != Shown::None {
            output.write(&syntax.header())?;
        }
        Ok(RecordRows {
            blank: Rendered::new(syntax, shown, kept),
            output,
            console,
            gathered: Vec::new(),
            last_file: None,
        })
    }
}

impl Sink for RecordRows {
    type Part = Rendered;

    fn blank(&self) -> Rendered {
        self.blank.clone()
    }

    fn commit(&mut self, part: Rendered) -> Result<(), WriteError> {
        let Some((first_file, heading_len)) = part.first_heading else { return Ok(()) };
        let rows = &part.bytes[if self.last_file.as_ref() == Some(&first_file) { heading_len } else { 0 }..];
        self.last_file = part.file;
        if rows.len() < GATHERED_BYTES {
            self.gathered.extend_from_slice(rows);
            return Ok(());
        }
        self.flush()?;
        self.console.write_rows(&mut self.output, rows)
    }

    fn flush(&mut self) -> Result<(), WriteError> {
        let written = self.console.write_rows(&mut self.output, &self.gathered);
        self.gathered.clear();
        written
    }

    fn finish(self, totals: &Totals) -> Result<(), WriteError> {
        // A run that read no file whole has nothing to put in place of the old rows.
        if totals.files > totals.file_errors { self.output.finish() } else { Ok(()) }
    }
}

/// Some bytes that one instruction copies.
#[derive(Clone, Copy)]
struct Piece {
    bytes: [u8; 64],
    len: usize,
}

impl Piece {
    const EMPTY: Piece = Piece { bytes: [0; 64], len: 0 };

    fn of(text: &[u8]) -> Option<Piece> {
        let mut bytes = [0; 64];
        bytes.get_mut(..text.len())?.copy_from_slice(text);
        Some(Piece { bytes, len: text.len() })
    }
}

/// The rows of some records.
#[derive(Clone)]
pub struct Rendered {
    syntax: Arc<dyn AnySyntax>,
    shown: Shown,
    kept: usize,
    pub bytes: Vec<u8>,
    /// The first row's file, and the length of its heading, which an earlier part may have written.
    first_heading: Option<(Arc<str>, usize)>,
    /// The last row's file, and what its rows have before the line's number.
    file: Option<Arc<str>>,
    lead: Option<Vec<u8>>,
    /// By its number of clues, how a streak's row goes on after the line, once such a row has been seen.
    tails: Vec<Piece>,
}

impl Rendered {
    pub fn new(syntax: Arc<dyn AnySyntax>, shown: Shown, kept: usize) -> Rendered {
        Rendered {
            syntax,
            shown,
            kept,
            bytes: Vec::new(),
            first_heading: None,
            file: None,
            lead: None,
            tails: Vec::new(),
        }
    }

    #[inline]
    fn enter(&mut self, file: &Arc<str>) {
        if !self.file.as_ref().is_some_and(|current| Arc::ptr_eq(current, file)) {
            self.syntax.heading(file, &mut self.bytes);
            self.first_heading.get_or_insert_with(|| (file.clone(), self.bytes.len()));
            self.lead = self.syntax.lead(Value::Label(file.as_bytes()));
            self.file = Some(file.clone());
        }
    }

    /// Writes the first two columns of a row of the file that was entered.
    #[inline(always)]
    fn start_row(&mut self, file: &str, line: u64) {
        if let Some(lead) = &self.lead {
            self.bytes.extend_from_slice(lead);
            push_number(&mut self.bytes, line);
        } else {
            self.syntax.start(&[Value::Label(file.as_bytes()), Value::Number(line)], &mut self.bytes);
        }
    }

    /// Renders the tails that a streak needs. False if one is too long.
    #[inline]
    fn learn_tails(&mut self, streak: &Streak) -> bool {
        self.tails.resize(82, Piece::EMPTY);
        streak.clues.iter().enumerate().all(|(index, &clues)| {
            let tail = &mut self.tails[usize::from(clues)];
            if tail.len == 0 {
                let mut text = Vec::new();
                streak.with_outcome(index, |outcome| self.syntax.finish_record(outcome, self.kept, &mut text));
                *tail = Piece::of(&text).unwrap_or(Piece::EMPTY);
            }
            tail.len > 0
        })
    }

    /// Writes the rows of lines that differ only in their last two digits, and so share `head`.
    #[inline]
    fn copy_rows(&mut self, head: Piece, first_digits: u8, clues: &[u8]) {
        const MOST_ROW: usize = 130;
        let mut scratch = [0; 2048];
        let mut len = 0;
        let head_len = head.len.min(64);
        for (digits, &clues) in (first_digits..).zip(clues) {
            if len > scratch.len() - MOST_ROW {
                self.bytes.extend_from_slice(&scratch[..len]);
                len = 0;
            }
            let row = &mut scratch[len..][..MOST_ROW];
            let tail = &self.tails[usize::from(clues)];
            row[..64].copy_from_slice(&head.bytes);
            row[head_len..][..2].copy_from_slice(&[b'0' + digits / 10, b'0' + digits % 10]);
            row[head_len + 2..][..64].copy_from_slice(&tail.bytes);
            len += head_len + 2 + tail.len;
        }
        self.bytes.extend_from_slice(&scratch[..len]);
    }
}

impl Part for Rendered {
    fn wants_passes(&self) -> bool {
        matches!(self.shown, Shown::All | Shown::Passed)
    }

    fn add(&mut self, outcome: &Outcome) {
        let is_shown = match self.shown {
            Shown::All => true,
            Shown::Failed => outcome.standing == Standing::Failed,
            Shown::Passed => outcome.standing != Standing::Failed,
            Shown::None => false,
        };
        if !is_shown {
            return;
        }
        self.enter(outcome.file);
        self.start_row(outcome.file, outcome.line);
        self.syntax.finish_record(outcome, self.kept, &mut self.bytes);
    }

    fn add_streak(&mut self, streak: &Streak) {
        self.enter(streak.file);
        let Some(mut lead) = self.learn_tails(streak).then(|| self.lead.take()).flatten() else {
            return (0..streak.clues.len()).for_each(|index| streak.with_outcome(index, |outcome| self.add(outcome)));
        };
        let lead_len = lead.len();
        let mut line = streak.first_line;
        let mut rest = streak.clues;
        while let Some(run) =
            rest.split_off(..rest.len().min(100 - (line % 100) as usize)).filter(|run| !run.is_empty())
        {
            push_number(&mut lead, line / 100);
            let head = Piece::of(&lead).filter(|_| line >= 100);
            lead.truncate(lead_len);
            if let Some(head) = head {
                self.copy_rows(head, (line % 100) as u8, run);
            } else {
                for (line, tail) in (line..).zip(run.iter().map(|&clues| &self.tails[usize::from(clues)])) {
                    self.bytes.extend_from_slice(&lead);
                    push_number(&mut self.bytes, line);
                    self.bytes.extend_from_slice(&tail.bytes[..tail.len]);
                }
            }
            line += run.len() as u64;
        }
        self.lead = Some(lead);
    }

    fn as_taker_of_counts(&mut self) -> Option<&mut dyn TakesCounts> {
        if self.kept == 0 { Some(self) } else { None }
    }

    fn weight(&self) -> usize {
        self.bytes.capacity() + self.tails.capacity() * size_of::<Piece>()
    }
}

impl TakesCounts for Rendered {
    fn add_solved(&mut self, rows: &SolvedRows) {
        self.enter(rows.file);
        for (index, &solution) in (0..).zip(rows.solutions) {
            self.start_row(rows.file, rows.first_line + index);
            self.syntax.finish_solved(rows.first_number + index, solution, &mut self.bytes);
        }
    }
}
