//! Tables of puzzles and answers, and JSON boards.

use std::borrow::Cow;
use std::sync::Arc;

use super::bare::{Bare, Detour};
use super::columns::{self, Columns};
use super::header::is_answer_name;
use super::line;
use crate::layouts::sudoku::flaw::{Doubt, Flaw};
use crate::layouts::sudoku::scan::{self, Grid};
use crate::puzzles::sudoku::Settings;
use crate::puzzles::sudoku::judge::{BATCH, Judge, Record};
use crate::run::check::{Cutter, FileNotes, Recorder, Task};
use crate::source::table::json::Opening;
use crate::source::table::{Column, Field, Header, Row, Rows, Syntax, Table};
use crate::source::{InputError, Text, lines};

pub fn open_delimited(
    text: Text,
    separator: u8,
    has_header: bool,
    settings: Arc<Settings>,
    notes: FileNotes,
) -> Result<Box<dyn Cutter>, InputError> {
    open(Table::delimited(text, separator, has_header)?, settings, notes)
}

pub fn open_json(text: Text, settings: Arc<Settings>, notes: FileNotes) -> Result<Box<dyn Cutter>, InputError> {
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

fn open(mut table: Table, settings: Arc<Settings>, mut notes: FileNotes) -> Result<Box<dyn Cutter>, InputError> {
    let kept = table.kept_columns(&settings.keep)?;
    let columns::Choice { notation, columns, has_pairs } = columns::choose(&mut table, &settings)?;
    let (judge, header) = (Judge { settings, notation }, table.header.clone());
    table.set_chunk_limit(super::chunk_limit(&judge));
    notes.remark = columns.as_ref().map(|Columns { puzzle, answer }| {
        let answers =
            answer.as_ref().map_or("no answers".to_owned(), |it| format!("answers from {}", it.label(header.as_ref())));
        format!("puzzles from {}, {answers}", puzzle.label(header.as_ref()))
    });
    let bare = match (table.syntax(), &columns) {
        (Syntax::Delimited(separator), Some(Columns { puzzle: Column::Index(0), answer })) => match answer {
            Some(Column::Index(1)) => Bare::new(&judge, Some(separator)),
            None if judge.settings.no_answers => Bare::new(&judge, Some(separator)),
            _ => None,
        },
        _ => None,
    };
    Ok(Box::new(TableCutter {
        table,
        reader: Arc::new(Reader { judge, header, columns, has_pairs, kept, bare }),
        notes,
    }))
}

struct TableCutter {
    table: Table,
    reader: Arc<Reader>,
    notes: FileNotes,
}

impl Cutter for TableCutter {
    fn next_task(&mut self) -> Result<Option<Task>, InputError> {
        let reader = self.reader.clone();
        Ok(self
            .table
            .next_rows()?
            .map(|rows| Box::new(move |recorder: &mut Recorder| reader.judge(&rows, recorder)) as Task))
    }

    fn notes(&mut self) -> FileNotes {
        self.notes.skipped.add(self.table.skipped());
        std::mem::take(&mut self.notes)
    }
}

struct Reader {
    judge: Judge,
    header: Option<Header>,
    columns: Option<Columns>,
    has_pairs: bool,
    kept: Vec<Column>,
    bare: Option<Bare>,
}

impl Reader {
    fn judge(&self, rows: &Rows, recorder: &mut Recorder) -> Result<(), InputError> {
        let (mut reader, mut records, mut detour) = (rows.reader(), Vec::new(), Detour::default());
        loop {
            let count = self.bare.as_ref().map_or(BATCH, |bare| {
                let first = reader.line;
                bare.take_run(&self.judge, (&mut reader.rest, &mut reader.line), recorder);
                detour.after_run(reader.line - first)
            });
            let mut outcome = None;
            while records.len() < count && outcome.is_none() {
                match reader.next_row() {
                    Some(row) if self.is_comment(row) => recorder.skipped().comment(),
                    Some(row) => outcome = self.record(row, recorder).map(|record| records.push(record)).err().map(Err),
                    None => outcome = Some(Ok(())),
                }
            }
            self.judge.judge_all(&records, recorder);
            records.clear();
            if let Some(outcome) = outcome {
                return outcome;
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
        is_prose && !line::is_attempt(row.text(puzzle), &self.judge.notation)
    }

    fn grid<'a>(&self, field: Option<&Field<'a>>) -> Grid<'a> {
        match field.map(|field| &field.text) {
            Some(Cow::Borrowed(text)) => scan::grid(text, &self.judge.notation),
            Some(Cow::Owned(text)) => scan::grid(text, &self.judge.notation).map(|grid| grid.into_owned().into()),
            None => Err(Flaw::Empty(self.judge.notation.shape)),
        }
    }

    fn record<'a>(&self, row: &Row<'a>, recorder: &Recorder) -> Result<Record<'a>, InputError> {
        let (settings, notation) = (&self.judge.settings, &self.judge.notation);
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
                Record { answer, ..Record::new(row.line, self.grid(row.get(&columns.puzzle))) }
            }
            (None, None) => {
                Record::new(row.line, Err(Flaw::Text { text: lines::excerpt(row.raw), shape: notation.shape }))
            }
        };
        recorder.format().render_kept(self.kept.iter().map(|column| row.get(column)), &mut record.kept);
        Ok(record)
    }

    /// Refuses to go on where an answer would be overlooked.
    fn watch_other_columns(&self, row: &Row, Columns { puzzle, answer }: &Columns) -> Result<(), InputError> {
        let (settings, notation) = (&self.judge.settings, &self.judge.notation);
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
                return Err(InputError::at(row.line, Doubt::LateGrid(what)));
            }
        }
        Ok(())
    }
}
