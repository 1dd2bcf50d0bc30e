//! Tables of puzzles and answers, and JSON boards.

use std::borrow::Cow;
use std::sync::Arc;

use super::columns::{self, Columns};
use super::flaw::{Ambiguity, Flaw};
use super::header::is_answer_name;
use super::line;
use super::notation::Notation;
use super::record::{Detour, PlainLines, Receiver, Record, Task};
use super::scan::{self, Read};
use super::settings::Settings;
use crate::layouts::cutter::{Cutter, FileNotes, TaskEnd};
use crate::puzzles::sudoku::grid::Grid;
use crate::puzzles::sudoku::judge::BATCH;
use crate::source::lines::Skipped;
use crate::source::table::json::Opening;
use crate::source::table::{Column, Field, Header, Row, Rows, Syntax, Table};
use crate::source::{InputError, Text, lines};

pub fn open_delimited(
    text: Text,
    separator: u8,
    has_header: bool,
    settings: Arc<Settings>,
    notes: FileNotes,
) -> Result<Box<dyn Cutter<Task>>, InputError> {
    open(Table::delimited(text, separator, has_header)?, settings, notes)
}

pub fn open_json(text: Text, settings: Arc<Settings>, notes: FileNotes) -> Result<Box<dyn Cutter<Task>>, InputError> {
    open(Table::json(text, is_list), settings, notes)
}

/// An array is one board if it holds cells, rows of cells, or rows as strings.
fn is_list(Opening { depth, inside }: Opening) -> bool {
    let elements: Vec<&[u8]> = inside.split(|&byte| byte == b',').map(lines::trim).collect();
    let longest = elements
        .iter()
        .map(|it| it.iter().filter(|byte| byte.is_ascii_graphic() && !b"\"'".contains(byte)).count())
        .max()
        .unwrap_or(0);
    let are_rows_of_16 =
        longest == 16 && elements.len() == 16 && inside.iter().any(|it| it.is_ascii_alphanumeric() && *it > b'4');
    let holds_grids = longest > 25 || (longest == 16 && !are_rows_of_16);
    depth > 2 || holds_grids || (depth == 2 && (elements.len() > 25 || longest > 4))
}

fn open(mut table: Table, settings: Arc<Settings>, mut notes: FileNotes) -> Result<Box<dyn Cutter<Task>>, InputError> {
    let kept = table.kept_columns(&settings.keep)?;
    let columns::Choice { notation, columns, has_pairs } = columns::choose(&mut table, &settings)?;
    let header = table.header.clone();
    table.set_chunk_limit(settings.chunk_limit(notation.shape));
    notes.remark = columns.as_ref().map(|Columns { puzzle, answer }| {
        let answers =
            answer.as_ref().map_or("no answers".to_owned(), |it| format!("answers from {}", it.label(header.as_ref())));
        format!("puzzles from {}, {answers}", puzzle.label(header.as_ref()))
    });
    let is_plain = notation.is_plain() && !settings.solves && kept.is_empty();
    let plain_separator = match (table.syntax(), &columns) {
        (Syntax::Delimited(separator), Some(Columns { puzzle: Column::Index(0), answer })) => match answer {
            Some(Column::Index(1)) => is_plain.then_some(separator),
            None if settings.no_answers => is_plain.then_some(separator),
            _ => None,
        },
        _ => None,
    };
    Ok(Box::new(TableCutter {
        table,
        reader: Arc::new(GridColumns { settings, notation, header, columns, has_pairs, kept, plain_separator }),
        notes,
    }))
}

struct TableCutter {
    table: Table,
    reader: Arc<GridColumns>,
    notes: FileNotes,
}

impl Cutter<Task> for TableCutter {
    fn next_task(&mut self) -> Result<Option<Task>, InputError> {
        let reader = self.reader.clone();
        Ok(self
            .table
            .next_rows()?
            .map(|rows| Box::new(move |receiver: &mut dyn Receiver| reader.read(&rows, receiver)) as Task))
    }

    fn notes(&mut self) -> FileNotes {
        self.notes.skipped.add(self.table.skipped());
        std::mem::take(&mut self.notes)
    }
}

struct GridColumns {
    settings: Arc<Settings>,
    notation: Notation,
    header: Option<Header>,
    columns: Option<Columns>,
    has_pairs: bool,
    kept: Vec<Column>,
    /// Present if rows may be two plain grids and nothing else.
    plain_separator: Option<u8>,
}

impl GridColumns {
    fn read(&self, rows: &Rows, receiver: &mut dyn Receiver) -> TaskEnd {
        let mut reader = rows.reader();
        let mut records = Vec::new();
        let mut detour = Detour::default();
        let mut skipped = Skipped::default();
        loop {
            let mut count = BATCH;
            if let separator @ Some(_) = self.plain_separator {
                let has_answers = !self.settings.no_answers;
                let mut lines = PlainLines { text: reader.rest, first_line: reader.line, separator, has_answers };
                receiver.plain_lines(&mut lines);
                count = detour.after_run(lines.first_line - reader.line);
                reader.rest = lines.text;
                reader.line = lines.first_line;
            }
            let mut outcome = None;
            while records.len() < count && outcome.is_none() {
                match reader.next_row() {
                    Some(row) if self.is_comment(row) => skipped.comment(),
                    Some(row) => outcome = self.record(row).map(|record| records.push(record)).err().map(Err),
                    None => outcome = Some(Ok(())),
                }
            }
            receiver.records(&self.notation, &records);
            records.clear();
            if let Some(outcome) = outcome {
                return outcome.map(|()| skipped);
            }
        }
    }

    /// A row whose first field starts with `#` is still a row if it has a puzzle, or has all its fields.
    fn is_comment(&self, row: &Row) -> bool {
        if !lines::is_comment(row.raw) {
            return false;
        }
        let Some(Columns { puzzle: puzzle @ Column::Index(index @ 1..), .. }) = &self.columns else { return true };
        let is_prose = row.raw.starts_with(b"# ") || row.fields.len() <= *index;
        is_prose && !line::is_attempt(row.text(puzzle), &self.notation)
    }

    fn grid<'a>(&self, field: Option<&Field<'a>>) -> Read<'a> {
        match field.map(|field| &field.text) {
            Some(Cow::Borrowed(text)) => scan::grid(text, &self.notation),
            Some(Cow::Owned(text)) => scan::grid(text, &self.notation).map(Grid::into_owned),
            None => Err(Flaw::Empty(self.notation.shape)),
        }
    }

    fn record<'a>(&self, row: &Row<'a>) -> Result<Record<'a>, InputError> {
        let (settings, notation) = (&self.settings, &self.notation);
        let mut record = match (&row.fault, &self.columns) {
            (Some(fault), _) => Record::new(row.line, Err(Flaw::Input(fault.clone()))),
            (None, _) if row.is_bare_value => {
                let has_pairs = self.has_pairs || self.columns.as_ref().is_some_and(|it| it.answer.is_some());
                super::lines::record(
                    line::read(&row.fields[0].text, notation),
                    row.line,
                    has_pairs,
                    settings,
                    notation,
                )?
                .into_owned()
            }
            (None, Some(columns)) => {
                self.watch_other_columns(row, columns)?;
                let answer = columns.answer.as_ref().map(|column| self.grid(row.get(column)));
                Record::answered(row.line, self.grid(row.get(&columns.puzzle)), answer)
            }
            (None, None) => {
                Record::new(row.line, Err(Flaw::Text { text: lines::excerpt(row.raw), shape: notation.shape }))
            }
        };
        record.kept = row.kept(&self.kept);
        Ok(record)
    }

    /// Refuses to go on where an answer would be overlooked.
    fn watch_other_columns(&self, row: &Row, Columns { puzzle, answer }: &Columns) -> Result<(), InputError> {
        let (settings, notation) = (&self.settings, &self.notation);
        if settings.no_answers || settings.answer_column.is_some() {
            return Ok(());
        }
        let chosen = [row.position(puzzle), answer.as_ref().and_then(|answer| row.position(answer))];
        for (position, field) in
            row.fields.iter().enumerate().filter(|(position, _)| !chosen.contains(&Some(*position)))
        {
            let is_grid = field.text.len() >= notation.shape.cells() && scan::grid(&field.text, notation).is_ok();
            if is_grid || row.keys.get(position).is_some_and(|key| is_answer_name(key)) {
                let what = format!(
                    "{} in {}",
                    if is_grid { "a grid" } else { "an answer" },
                    row.column(position).label(self.header.as_ref())
                );
                return Err(InputError::at(row.line, Ambiguity::LateGrid(what)));
            }
        }
        Ok(())
    }
}
