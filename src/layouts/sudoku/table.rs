//! Tables of puzzles and answers, and JSON boards.

use std::borrow::Cow;
use std::sync::Arc;

use super::columns::{self, Choice, Columns};
use super::cues::answer_name;
use super::flaw::Flaw;
use super::line;
use super::record::{Plain, Record, RecordSource, Task, feed};
use super::scan::{self, Read};
use super::settings::Settings;
use crate::layouts::tasks::{Notes, Tasks};
use crate::puzzles::sudoku::grid::Grid;
use crate::source::table::{Cell, Column, Header, Row, RowReader, Table, is_small_numbers, unread_answers};
use crate::source::{Ahead, InputError, lines};

struct GridTable {
    choice: Choice,
    header: Header,
    kept: Vec<Column>,
    has_answers: bool,
}

pub fn open(mut table: Table, settings: Arc<Settings>, stated_records: Option<u64>) -> Result<Tasks<Task>, InputError> {
    let kept = table.kept_columns(&settings.shared.keep)?;
    let choice = columns::choose(&mut table, &settings)?;
    let notation = choice.notation;
    let header = table.header.clone();
    let has_answers = !settings.no_answers;
    table.set_chunk_limit(settings.chunk_limit(notation.shape));
    let mut notes = Notes { stated_records, ..Notes::default() };
    let mut plain = None;
    if let Some(Columns { puzzle, answer }) = &choice.columns {
        table.will_read(&[Some(puzzle), answer.as_ref()], &settings.shared.given())?;
        let answers =
            answer.as_ref().map_or("no answers".to_owned(), |it| format!("answers from {}", it.label(&header)));
        notes.remark = Some(format!("puzzles from {}, {answers}", puzzle.label(&header)));
        // A row of two grids and nothing else must be whole, and must leave no answer unread.
        let is_pair = *puzzle == Column::Index(0)
            && *answer == has_answers.then_some(Column::Index(1))
            && header.names.len() != 1;
        if is_pair && notation.is_plain() && !settings.solves && kept.is_empty() {
            plain = table.separator().map(|separator| Plain { separator: Some(separator), has_answers });
        }
    }
    let grids = Arc::new(GridTable { choice, header, kept, has_answers });
    Ok(Box::new(table.map(move |rows| {
        let rows = rows?;
        let grids = grids.clone();
        let notes = notes.clone();
        Ok(Box::new(move |receiver: &mut dyn super::record::Receiver| {
            let mut source = ChunkOfRows { grids: &grids, reader: rows.reader() };
            feed(&mut source, &notation, plain, receiver)?;
            Ok(Notes { skipped: source.reader.skipped(), ..notes })
        }) as Task)
    })))
}

struct ChunkOfRows<'a> {
    grids: &'a GridTable,
    reader: RowReader<'a>,
}

impl<'a> RecordSource<'a> for ChunkOfRows<'a> {
    fn rest(&mut self) -> &mut Ahead<'a> {
        &mut self.reader.rest
    }

    #[inline(always)]
    fn next_record(&mut self) -> Result<Option<Record<'a>>, InputError> {
        self.reader.next_row().map(|row| self.grids.record(row)).transpose()
    }
}

impl GridTable {
    #[inline(always)]
    fn grid<'a>(&self, row: &Row<'a>, column: &Column) -> Read<'a> {
        match row.get(column).text {
            Cow::Borrowed(text) => scan::grid(text, &self.choice.notation),
            Cow::Owned(text) => scan::grid(&text, &self.choice.notation).map(Grid::into_owned),
        }
    }

    #[inline(always)]
    fn record<'a>(&self, row: &Row<'a>) -> Result<Record<'a>, InputError> {
        let Choice { notation, columns, has_pairs, is_settled } = &self.choice;
        let mut record = match (&row.fault, columns) {
            (Some(fault), _) => Record::new(row.line, Err(Flaw::Input(fault.clone()))),
            (None, _) if row.is_bare_value => {
                let has_pairs = *has_pairs || columns.as_ref().is_some_and(|it| it.answer.is_some());
                line::read(&row.cells[0].field().text, notation)
                    .into_record(row.line, has_pairs, self.has_answers)?
                    .into_owned()
            }
            (None, Some(Columns { puzzle, answer })) => {
                let record =
                    Record::answered(row.line, self.grid(row, puzzle), answer.as_ref().map(|it| self.grid(row, it)));
                let is_all_read = row.cells.len() == 1 + usize::from(answer.is_some())
                    && record.attempt.puzzle.is_ok()
                    && !matches!(record.attempt.answer, Some(Err(_)));
                if !is_settled && !is_all_read {
                    let flags = "--answer-column, or check the puzzles alone with --no-answers";
                    unread_answers(row, &self.header, [Some(puzzle), answer.as_ref()], flags, |name, cell| {
                        self.is_answer(name, cell)
                    })?;
                }
                record
            }
            (None, None) => {
                Record::new(row.line, Err(Flaw::Text { text: lines::excerpt(row.raw), shape: notation.shape }))
            }
        };
        record.kept = row.kept(&self.kept);
        Ok(record)
    }

    /// A row's own field is an answer by its name, or if it is any grid. Deeper down, or in prose, it takes a full one.
    #[inline]
    fn is_answer(&self, name: Option<&str>, cell: Cell) -> bool {
        let notation = &self.choice.notation;
        if name.and_then(answer_name).is_some_and(|is_plural| !is_plural || !is_small_numbers(cell.written())) {
            return true;
        }
        if cell.written().len() < notation.shape.cells()
            || name == Some("canonical")
            || cell.written().starts_with(b"{")
        {
            return false;
        }
        let text = cell.field().text;
        scan::grid(&text, notation).map_or_else(
            |_| !matches!(cell, Cell::Json([b'[', ..])) && scan::holds_full_grid(&text, notation),
            |grid| name.is_some() || grid.first_blank().is_none(),
        )
    }
}
