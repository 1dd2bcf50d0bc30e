//! Tables with a level and a script in each row.

use std::borrow::Cow;
use std::sync::Arc;

use super::detect::Syntax;
use super::legend::Legend;
use super::legend::{BadBoard, BadLevel};
use super::record::{FoundLevel, FoundScript, LevelReader, LevelRecord, Listener, Receiver, ScriptRecord, Task};
use super::settings::Settings;
use crate::layouts::cutter::{Cutter, FileNotes};
use crate::puzzles::sokoban::level::Defect;
use crate::puzzles::sokoban::verdict::Claims;
use crate::source::table::{Column, Field, Kind, Row, Rows, Table, Wanted};
use crate::source::{InputError, Text, lines};

struct Columns {
    level: Column,
    moves: Option<Column>,
    title: Option<Column>,
    kept: Vec<Column>,
    legend: Option<Legend>,
}

pub struct LevelTable {
    table: Table,
    columns: Arc<Columns>,
}

impl LevelTable {
    pub fn new(text: Text, syntax: Syntax, settings: &Settings, needs_moves: bool) -> Result<LevelTable, InputError> {
        let (mut table, usual) = match syntax {
            Syntax::Json => (Table::json(text, |_| true), ["level", "moves"]),
            Syntax::Delimited { separator, has_header } => (
                Table::delimited(text, separator, has_header)?.numbered(),
                if has_header { ["level", "moves"] } else { ["1", "2"] },
            ),
        };
        let level = table
            .column(Wanted { name: settings.level_column.as_deref().unwrap_or(usual[0]), flag: "--level-column" })?;
        let moves = Wanted { name: settings.moves_column.as_deref().unwrap_or(usual[1]), flag: "--moves-column" };
        let moves = if needs_moves || settings.moves_column.is_some() {
            Some(table.column(moves)?)
        } else {
            table.find_column(moves).ok()
        };
        let (title, kept) = (table.optional_column("title"), table.kept_columns(&settings.keep)?);
        Ok(LevelTable { table, columns: Arc::new(Columns { level, moves, title, kept, legend: settings.legend }) })
    }

    /// Lets the workers read the rows, which they can when no script comes from elsewhere.
    pub fn into_cutter(self, name: Arc<str>) -> impl Cutter<Task> + use<> {
        TableCutter { reader: self, name }
    }
}

impl Columns {
    #[inline(always)]
    fn board<'a>(&self, row: &'a Row) -> Result<Cow<'a, [u8]>, BadLevel> {
        let field = row.get(&self.level);
        match (&row.fault, field) {
            (Some(fault), _) => Err(BadLevel::Unreadable(BadBoard::Input(fault.clone()))),
            (_, Some(Field { text, indent: [], kind: Kind::Text })) => Ok(Cow::Borrowed(text)),
            (_, Some(field @ Field { kind: Kind::Text, .. })) => Ok(indented(field, row)),
            (_, Some(Field { text, kind: Kind::Json, .. })) => Ok(rows_of_array(text)),
            _ => Err(Defect::Empty.into()),
        }
    }

    /// The script, unless the field is empty.
    #[inline(always)]
    fn moves<'a>(&self, row: &'a Row) -> Option<&'a [u8]> {
        Some(lines::trim(row.text(self.moves.as_ref()?))).filter(|moves| !matches!(*moves, b"" | b"[]"))
    }

    fn title<'a>(&self, row: &'a Row) -> &'a [u8] {
        self.title.as_ref().map_or(&[], |column| lines::trim(row.text(column)))
    }
}

/// Spaces before an unquoted board are floor, less the one of a table that has a space after every separator.
fn indented<'a>(field: &'a Field, row: &Row) -> Cow<'a, [u8]> {
    let is_first = std::ptr::eq(field, &row.fields[0]);
    let mut others = row.fields.iter().skip(1).filter(|it| !it.text.is_empty());
    let has_space_everywhere = !is_first && others.all(|it| !it.indent.is_empty()) && row.fields.len() > 2;
    Cow::Owned([&field.indent[usize::from(has_space_everywhere)..], &field.text].concat())
}

/// A JSON array of rows as lines. Arrays of numbers are a numeric map as they stand.
fn rows_of_array(json: &[u8]) -> Cow<'_, [u8]> {
    let rows = serde_json::from_slice::<Vec<String>>(json).or_else(|_| {
        serde_json::from_slice::<Vec<Vec<String>>>(json).map(|rows| rows.iter().map(|cells| cells.concat()).collect())
    });
    Cow::Owned(match rows {
        Ok(rows) => rows.join("\n").into_bytes(),
        Err(_) => json.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect(),
    })
}

impl LevelReader for LevelTable {
    fn read(&mut self, listener: &mut dyn Listener) -> Result<bool, InputError> {
        let Some(rows) = self.table.next_rows()? else { return Ok(false) };
        let (mut reader, columns) = (rows.reader(), &self.columns);
        while let Some(row) = reader.next_row() {
            let (line, board) = (row.line, columns.board(row));
            let kept = row.kept(&columns.kept).iter().map(Field::to_static).collect();
            let board = board.as_deref().map_err(Clone::clone);
            listener.level(FoundLevel {
                line,
                first_line: line,
                title: columns.title(row),
                board,
                legend: columns.legend,
                kept,
            });
            if let Some(moves) = columns.moves(row) {
                listener.script(FoundScript { line, claims: Claims::default(), moves });
            }
        }
        Ok(true)
    }

    fn is_ready(&self) -> bool {
        false
    }
}

struct TableCutter {
    reader: LevelTable,
    name: Arc<str>,
}

impl Cutter<Task> for TableCutter {
    fn next_task(&mut self) -> Result<Option<Task>, InputError> {
        let Some(rows) = self.reader.table.next_rows()? else { return Ok(None) };
        let columns = self.reader.columns.clone();
        let name = self.name.clone();
        Ok(Some(Box::new(move |receiver| {
            read_rows(&rows, &columns, &name, receiver);
            Ok(Default::default())
        })))
    }

    fn notes(&mut self) -> FileNotes {
        FileNotes { skipped: self.reader.table.skipped(), ..FileNotes::default() }
    }
}

fn read_rows(rows: &Rows, columns: &Columns, file: &Arc<str>, receiver: &mut dyn Receiver) {
    let mut reader = rows.reader();
    let mut number = rows.first_number;
    let claims = Claims::default();
    while let Some(row) = reader.next_row() {
        let line = row.line;
        let board = columns.board(row);
        let kept = row.kept(&columns.kept);
        let title = columns.title(row);
        let level = LevelRecord {
            file,
            line,
            first_line: line,
            number,
            title,
            board: board.as_deref(),
            legend: columns.legend,
            kept: &kept,
        };
        let script = columns.moves(row).map(|moves| ScriptRecord { file, line, number: 1, claims: &claims, moves });
        receiver.attempt(Some(&level), script.as_ref());
        number += 1;
    }
}
