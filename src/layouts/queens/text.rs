//! Boards as plain text: one on each line, or drawn over several.

use super::board::{self, Flaw};
use super::record::{Record, Task};
use crate::layouts::cutter::{Cutter, FileNotes};
use crate::puzzles::queens::board::Board;
use crate::source::lines::{self, Skipped, TOO_LONG};
use crate::source::{InputError, RECORD_LIMIT, Text};

pub enum Kind {
    Blank,
    Comment,
    /// One row of a drawing, of this width.
    Row(usize),
    Board,
    Text,
}

pub fn classify(line: &[u8]) -> Kind {
    let count = |symbols: &[u8]| line.iter().filter(|byte| symbols.contains(byte)).count();
    let (squares, visible) = (count(b"Qq."), line.iter().filter(|byte| !board::is_filler(byte)).count());
    let numbers = board::tokens(line)
        .filter(|token| token.iter().all(|it| it.is_ascii_digit() || *it == b'-') && !lines::is_date(token));
    if lines::has_only_separators(line) {
        Kind::Blank
    } else if lines::is_comment(line) {
        Kind::Comment
    } else if line == TOO_LONG
        || numbers.filter(|it| it.iter().any(u8::is_ascii_digit)).count() * 2 > board::tokens(line).count()
    {
        Kind::Board
    } else if squares * 2 > visible {
        let is_whole = line.contains(&b'/') || board::tokens(line).filter(|token| token.len() > 1).count() > 1;
        if is_whole { Kind::Board } else { Kind::Row(visible) }
    } else {
        Kind::Text
    }
}

/// Records that were cut: their lines, and their text end to end.
#[derive(Default)]
struct Records {
    text: Vec<u8>,
    ends: Vec<(u64, usize)>,
}

impl Records {
    fn push(&mut self, line: u64, text: &[u8]) {
        self.text.extend_from_slice(text);
        self.ends.push((line, self.text.len()));
    }
}

/// Rows with no gap between them. Those of several boards are cut apart once a second board is whole.
#[derive(Default)]
struct Run {
    rows: Vec<(u64, Vec<u8>)>,
    bytes: usize,
    width: usize,
    is_long: bool,
}

impl Run {
    fn add(&mut self, line: u64, row: &[u8], width: usize, records: &mut Records) {
        self.width = if self.rows.is_empty() { width } else { self.width };
        self.bytes += row.len() + 32;
        self.rows.push((line, row.to_vec()));
        self.is_long |= self.rows.len() >= 2 * self.width;
        if self.is_long && self.rows.len() >= self.width {
            self.take(self.width, records);
            if self.rows.len() >= self.width {
                self.take(self.width, records);
            }
        } else if self.bytes > 2 * RECORD_LIMIT {
            records.push(self.rows[0].0, TOO_LONG);
            *self = Run::default();
        }
    }

    fn take(&mut self, count: usize, records: &mut Records) {
        let Some(&(line, _)) = self.rows.first() else { return };
        let drawing: Vec<u8> = self.rows.drain(..count).flat_map(|(_, row)| row.into_iter().chain([b'\n'])).collect();
        self.bytes = self.rows.iter().map(|(_, row)| row.len() + 32).sum();
        records.push(line, &drawing);
    }

    fn end(&mut self, records: &mut Records) {
        self.take(self.rows.len(), records);
        self.is_long = false;
    }
}

pub struct BoardText {
    text: Text,
    run: Run,
    /// The last record was a line, so stray text stands where a board should be.
    is_one_a_line: bool,
    is_done: bool,
    skipped: Skipped,
}

impl BoardText {
    pub fn new(text: Text) -> BoardText {
        BoardText { text, run: Run::default(), is_one_a_line: false, is_done: false, skipped: Skipped::default() }
    }

    fn read(&mut self, records: &mut Records) -> Result<(), InputError> {
        let next = self.text.next_line()?;
        self.is_done = next.is_none();
        let (number, line) = next.map_or((0, &[][..]), |(number, line)| (number, lines::trim(line)));
        let kind = classify(line);
        if !matches!(kind, Kind::Row(_)) {
            self.run.end(records);
        }
        match kind {
            Kind::Blank => {}
            Kind::Comment => self.skipped.comment(),
            Kind::Text if !self.is_one_a_line => self.skipped.title(line),
            Kind::Row(width) => {
                self.run.add(number, line, width, records);
                self.is_one_a_line = false;
            }
            Kind::Board | Kind::Text => {
                records.push(number, line);
                self.is_one_a_line = true;
            }
        }
        Ok(())
    }
}

impl Cutter<Task> for BoardText {
    fn next_task(&mut self) -> Result<Option<Task>, InputError> {
        if self.is_done {
            return Ok(None);
        }
        let (mut records, mut outcome) = (Records::default(), Ok(()));
        while !self.is_done
            && (records.ends.is_empty()
                || (records.text.len() < self.text.chunk_size() / 4 && self.text.is_line_ready()))
        {
            outcome = self.read(&mut records);
            self.is_done |= outcome.is_err();
        }
        Ok(Some(Box::new(move |receiver| {
            let mut start = 0;
            for &(line, end) in &records.ends {
                receiver.record(&Record { line, board: read(&records.text[start..end]), kept: Vec::new() });
                start = end;
            }
            outcome.map(|()| Skipped::default())
        })))
    }

    fn notes(&mut self) -> FileNotes {
        FileNotes { skipped: std::mem::take(&mut self.skipped), ..FileNotes::default() }
    }
}

/// A record may also be a listed row that has lost its header: `4,1,2 4 1 3`.
fn read(text: &[u8]) -> Result<Board, Flaw> {
    let fields: Vec<&[u8]> = text.splitn(5, |byte| b",;\t".contains(byte)).map(lines::trim).collect();
    match fields[..] {
        [n, index, columns, ref drawn @ ..]
            if lines::number(index).is_some()
                && (columns.contains(&b' ') || (n, index, columns) == (b"1", b"1", b"1")) =>
        {
            board::of_fields(Some(n), Some(columns), drawn.first().copied().filter(|it| !it.is_empty()))
        }
        _ => board::read(text, None),
    }
}
