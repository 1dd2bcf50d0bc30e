//! Files with one record on each line.

use std::sync::Arc;

use super::cues;
use super::flaw::Flaw;
use super::line::{self, Line};
use super::notation::Notation;
use super::record::{Plain, Record, RecordSource, Task, feed};
use super::settings::Settings;
use crate::layouts::tasks::{Notes, Tasks, cut_by};
use crate::puzzles::sudoku::cell::is_grid;
use crate::puzzles::sudoku::grid::Grid;
use crate::source::{Ahead, Claim, Entry, InputError, Layout, Ledger, Stop, Text, lines};

#[derive(Clone, Copy)]
pub struct GridLines {
    pub notation: Notation,
    pub has_pairs: bool,
    /// From this line on, text stands where a grid should be.
    pub first_record: u64,
}

impl GridLines {
    /// Passes a line that is a plain grid, which needs no search for its end or its fields.
    #[inline(always)]
    fn plain_grid<'a>(&self, ahead: &mut Ahead<'a>) -> Option<Grid<'a>> {
        let (grid, ending @ ([b'\n', ..] | [b'\r', b'\n', ..])) = ahead.rest().split_first_chunk()? else {
            return None;
        };
        (self.notation.is_plain() && is_grid(grid)).then(|| {
            ahead.pass_lines(82 + usize::from(ending[0] == b'\r'), 1);
            Grid::new(self.notation.shape, grid)
        })
    }
}

impl Layout for GridLines {
    type Record<'a> = Line<'a>;

    #[inline(always)]
    fn claim<'a>(&mut self, ahead: &mut Ahead<'a>) -> Result<Claim<Line<'a>>, Stop> {
        if let Some(grid) = self.plain_grid(ahead) {
            return Ok(Claim::Record(Line::of(Ok(grid))));
        }
        let is_above_records = ahead.line < self.first_record;
        Ok(match lines::trim(ahead.next_line()?.unwrap_or_default()) {
            line if line::is_comment(line, &self.notation) => Claim::Comment,
            line if line.is_empty() || cues::is_structure(line, is_above_records) => Claim::Structure,
            line if !is_above_records => Claim::Record(line::read(line, &self.notation)),
            line if lines::has_only_separators(line) || lines::after(line, "sep=").is_some() => Claim::Structure,
            _ => Claim::Prose,
        })
    }
}

pub fn open(
    mut text: Text,
    layout: GridLines,
    ledger: Ledger,
    settings: Arc<Settings>,
    stated_records: Option<u64>,
) -> Tasks<Task> {
    text.set_chunk_limit(settings.chunk_limit(layout.notation.shape));
    let has_answers = !settings.no_answers;
    let plain = Plain { separator: layout.has_pairs.then_some(b' '), has_answers };
    let plain = (layout.notation.is_plain() && !settings.solves).then_some(plain);
    cut_by(move || {
        let Some(chunk) = text.take_lines()? else { return Ok(None) };
        let ledger = ledger.clone();
        let task: Task = Box::new(move |receiver| {
            let mut source = ChunkOfLines { rest: chunk.ahead(), layout, ledger, has_answers };
            feed(&mut source, &layout.notation, plain, receiver)?;
            let remark = (layout.has_pairs && has_answers)
                .then(|| "the second grid on each line was checked as the answer".to_owned());
            Ok(Notes { skipped: source.ledger.skipped, remark, stated_records })
        });
        Ok(Some(task))
    })
}

struct ChunkOfLines<'a> {
    rest: Ahead<'a>,
    layout: GridLines,
    ledger: Ledger,
    has_answers: bool,
}

impl<'a> RecordSource<'a> for ChunkOfLines<'a> {
    fn rest(&mut self) -> &mut Ahead<'a> {
        &mut self.rest
    }

    #[inline(always)]
    fn add_next(&mut self, records: &mut Vec<Record<'a>>) -> Result<bool, InputError> {
        // The ledger would only wrap and unwrap it, which costs a third as much as solving an easy grid.
        let line = self.rest.line;
        if !self.layout.has_pairs
            && line != self.ledger.count_line
            && let Some(grid) = self.layout.plain_grid(&mut self.rest)
        {
            records.push(Record::new(line, Ok(grid)));
            return Ok(true);
        }
        let Some(Entry { line, record, .. }) = self.ledger.next_in_chunk(&mut self.layout, &mut self.rest) else {
            return Ok(false);
        };
        let read = record.unwrap_or_else(|fault| Line::of(Err(Flaw::Input(fault))));
        records.push(read.into_record(line, self.layout.has_pairs, self.has_answers)?);
        Ok(true)
    }
}
