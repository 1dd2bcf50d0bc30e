//! Tables of puzzles and answers, and JSON boards.

use std::borrow::Cow;
use std::sync::Arc;

use super::columns::{self, Choice, Columns};
use super::flaw::Flaw;
use super::notation::Notation;
use super::record::{Plain, Receiver, Record, RecordSource, Task, feed};
use super::scan::{self, Read};
use super::settings::Settings;
use super::{field, line};
use crate::layouts::tasks::{Notes, Tasks};
use crate::puzzles::sudoku::grid::Grid;
use crate::source::table::{Cell, Column, Row, RowReader, Table, Unchosen, Unread, names};
use crate::source::{Ahead, Extract, InputError, lines};

struct GridTable {
    choice: Choice,
    kept: Vec<Column>,
    settings: Arc<Settings>,
    extract: Option<Extract>,
    /// The notations to try on each record, if sizes are mixed.
    mixed: Vec<Notation>,
    /// Absent if no other field can be an answer.
    unread: Option<Unread>,
}

pub fn open(mut table: Table, settings: Arc<Settings>, stated_records: Option<u64>) -> Result<Tasks<Task>, InputError> {
    let kept = table.kept_columns()?;
    let choice = columns::choose(&mut table, &settings)?;
    let notation = choice.notation;
    let header = table.header.clone();
    let has_answers = !settings.no_answers;
    let extract = settings.shared.extract;
    table.set_chunk_limit(settings.chunk_limit(notation.shape));
    let mut notes = Notes { stated_records, ..Notes::default() };
    let mut plain = None;
    let mut unread = None;
    if let Some(Columns { puzzle, answer }) = &choice.columns {
        table.will_read(&[Some(puzzle), answer.as_ref()], settings.is_settled())?;
        let answers =
            answer.as_ref().map_or("no answers".to_owned(), |it| format!("answers from {}", it.label(&header)));
        let advice = choice
            .is_a_guess
            .then(|| table.advice())
            .flatten()
            .map(|flags| format!("; no puzzle was found there, so try {flags}"));
        notes.remark = Some(format!("puzzles from {}, {answers}{}", puzzle.label(&header), advice.unwrap_or_default()));
        // A row of two grids and nothing else must be whole, and must leave no answer unread.
        let is_pair = *puzzle == Column::Index(0)
            && *answer == has_answers.then_some(Column::Index(1))
            && header.names.len() != 1;
        if is_pair && notation.is_plain() && !settings.solves && kept.is_empty() && extract.is_none() {
            plain = table.separator().map(|separator| Plain { separator: Some(separator), has_answers });
        }
        let flags = "--answer-column, or check the puzzles alone with --no-answers";
        let least_len = if settings.is_mixed { 16 } else { notation.shape.cells() };
        unread =
            (!settings.is_settled()).then(|| table.unread([Some(puzzle.clone()), answer.clone()], flags, least_len));
    }
    let mixed = if settings.is_mixed { settings.candidates() } else { Vec::new() };
    let grids = Arc::new(GridTable { choice, kept, settings, extract, mixed, unread });
    Ok(Box::new(table.map(move |rows| {
        let rows = rows?;
        let grids = grids.clone();
        let notes = notes.clone();
        Ok(Box::new(move |receiver: &mut dyn Receiver| {
            rows.read(|reader| {
                let mut source = ChunkOfRows { grids: &grids, reader };
                feed(&mut source, &notation, plain, receiver)?;
                Ok(Notes { skipped: source.reader.skipped(), ..notes })
            })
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
    fn add_next(&mut self, records: &mut Vec<Record<'a>>) -> Result<bool, InputError> {
        let Some(row) = self.reader.next_row() else { return Ok(false) };
        let grids = self.grids;
        match &grids.choice.columns {
            Some(columns) if row.fault.is_none() && !row.is_bare_value && grids.mixed.is_empty() => {
                grids.add_pair(row, columns, &grids.choice.notation, records)?
            }
            _ => grids.add_other(row, records)?,
        }
        if let (false, Some(record)) = (grids.kept.is_empty(), records.last_mut()) {
            record.kept = row.kept(&grids.kept);
        }
        Ok(true)
    }
}

/// Reads a field in place, unless it had escapes.
#[inline(always)]
fn read<'a>(row: &Row<'a>, column: &Column, read: impl for<'t> Fn(&'t [u8]) -> Read<'t>) -> Read<'a> {
    match row.get(column).text {
        Cow::Borrowed(text) => read(text),
        Cow::Owned(text) => read(&text).map(Grid::into_owned),
    }
}

impl GridTable {
    #[inline(always)]
    fn add_pair<'a>(
        &self,
        row: &Row<'a>,
        columns: &Columns,
        notation: &Notation,
        records: &mut Vec<Record<'a>>,
    ) -> Result<(), InputError> {
        let is_plain = notation.is_plain() && self.extract.is_none();
        let plain = |column: &Column| row.cell(column).filter(|_| is_plain).and_then(scan::plain_cell);
        let is_all_read = match (plain(&columns.puzzle), columns.answer.as_ref().map(plain)) {
            (Some(puzzle), None) => {
                records.push(Record::new(row.line, Ok(puzzle)));
                row.cells.len() == 1
            }
            (Some(puzzle), Some(Some(answer))) => {
                records.push(Record::answered(row.line, Ok(puzzle), Some(Ok(answer))));
                row.cells.len() == 2
            }
            _ => {
                records.push(self.any_pair(row, columns, notation));
                false
            }
        };
        let Some(unread) = self.unread.as_ref().filter(|_| !is_all_read) else { return Ok(()) };
        let puzzle = records.last().and_then(|record| record.attempt.puzzle.as_ref().ok());
        unread.check(row, |field| is_answer(field, puzzle, notation)).inspect_err(|_| _ = records.pop())
    }

    #[inline(never)]
    fn any_pair<'a>(&self, row: &Row<'a>, columns: &Columns, notation: &Notation) -> Record<'a> {
        let answer =
            columns.answer.as_ref().map(|column| read(row, column, |text| field::answer(text, notation, self.extract)));
        Record::answered(
            row.line,
            read(row, &columns.puzzle, |text| field::puzzle(text, notation, self.extract)),
            answer,
        )
    }

    /// A row with a fault, a bare value, or a size of its own.
    #[inline(never)]
    fn add_other<'a>(&self, row: &Row<'a>, records: &mut Vec<Record<'a>>) -> Result<(), InputError> {
        let Choice { columns, has_pairs, .. } = &self.choice;
        let is_bare = row.is_bare_value && !self.settings.shared.names_itself();
        let itself = Columns { puzzle: Column::Index(0), answer: columns.as_ref().and_then(|it| it.answer.clone()) };
        let columns = if is_bare { Some(&itself) } else { columns.as_ref() };
        let own = columns.filter(|_| !self.mixed.is_empty()).and_then(|columns| self.notation_of(row, columns));
        let notation = own.as_ref().unwrap_or(&self.choice.notation);
        match (&row.fault, columns) {
            (Some(fault), _) => records.push(Record::new(row.line, Err(Flaw::Input(fault.clone())))),
            (None, _) if is_bare && self.extract.is_none() && (itself.answer.is_none() || row.keys.is_empty()) => {
                let text = row.cells[0].field().text;
                let has_pairs = *has_pairs || itself.answer.is_some();
                records.push(
                    line::read(&text, notation)
                        .into_record(row.line, has_pairs, !self.settings.no_answers)?
                        .into_owned(),
                );
            }
            (None, Some(columns)) => self.add_pair(row, columns, notation, records)?,
            (None, None) => records
                .push(Record::new(row.line, Err(Flaw::Text { text: lines::excerpt(row.raw), shape: notation.shape }))),
        }
        records.last_mut().into_iter().for_each(|record| record.notation = own.map(Box::new));
        Ok(())
    }

    /// The notation in which a row's puzzle is a grid. Of several in its prose, that of the last.
    fn notation_of(&self, row: &Row, columns: &Columns) -> Option<Notation> {
        let text = row.get(&columns.puzzle).text;
        let fitting = || self.mixed.iter().filter(|it| text.len() >= it.shape.cells());
        let in_prose = fitting()
            .filter(|_| self.extract.is_some())
            .filter_map(|it| Some((field::puzzle_in_prose(&text, it)?.0, it)));
        let notation = in_prose
            .max_by_key(|(end, _)| *end)
            .map(|(_, it)| it)
            .or_else(|| fitting().find(|it| scan::grid(&text, it).is_ok()))?;
        let answer = columns.answer.as_ref().filter(|_| notation.is_undecided()).map(|column| row.get(column).text);
        let answer = answer.filter(|answer| scan::grid(answer, notation).is_ok()).unwrap_or_default();
        notation.settled(&[&*text, &answer].concat(), false).ok()?
    }
}

/// A row's own field is an answer by its name, or if it is any other grid. Deeper down, or in prose, it takes a full one.
fn is_answer(Unchosen { name, cell, is_own }: Unchosen, puzzle: Option<&Grid>, notation: &Notation) -> bool {
    if is_own && names::answer(name).is_some_and(|number| !number.is_count(cell.written())) {
        return true;
    }
    if cell.written().len() < notation.shape.cells() || name == "canonical" || matches!(cell, Cell::Json([b'{', ..])) {
        return false;
    }
    let text = cell.field().text;
    match scan::grid(&text, notation) {
        Ok(grid) => {
            (is_own || grid.first_blank().is_none()) && puzzle.is_none_or(|puzzle| !puzzle.digits().eq(grid.digits()))
        }
        Err(_) => !matches!(cell, Cell::Json([b'[', ..])) && field::holds_full_grid(&text, notation),
    }
}
