//! Tables with a level and a script in each row.

use std::borrow::Cow;
use std::sync::Arc;

use super::legend::{BadBoard, BadLevel, Legend};
use super::record::{FoundLevel, FoundScript, Item, LevelReader, LevelRecord, Receiver, ScriptRecord, Task};
use super::script::BadScript;
use super::settings::{FLAGS, Settings};
use crate::layouts::tasks::{Notes, TaskEnd, Tasks};
use crate::puzzles::sokoban::level::Defect;
use crate::puzzles::sokoban::verdict::Claims;
use crate::source::table::{Cell, Column, Field, Header, Kind, Role, Row, Rows, Table, unread_answers};
use crate::source::{Fault, InputError, lines};

struct Columns {
    header: Header,
    level: Column,
    moves: Option<Column>,
    title: Option<Column>,
    kept: Vec<Column>,
    legend: Option<Legend>,
    /// No other field can be a script.
    is_settled: bool,
}

pub struct LevelTable {
    table: Table,
    columns: Arc<Columns>,
}

impl LevelTable {
    pub fn new(mut table: Table, settings: &Settings, needs_moves: bool) -> Result<LevelTable, InputError> {
        let is_named = table.separator().is_none() || !table.header.names.is_empty();
        let [level, moves] =
            settings.shared.roles(FLAGS, if is_named { ["level", "moves"] } else { ["1", "2"] }.map(Some));
        let is_settled = moves.given.is_some() || !needs_moves;
        let level = table.required(level)?;
        let moves = if needs_moves { Some(table.required(moves)?) } else { table.column(moves)? };
        table.will_read(&[Some(&level), moves.as_ref()], &settings.shared.given())?;
        let title = table.column(Role::optional("title")).unwrap_or_default();
        let kept = table.kept_columns(&settings.shared.keep)?;
        let columns =
            Columns { header: table.header.clone(), level, moves, title, kept, legend: settings.legend, is_settled };
        Ok(LevelTable { table, columns: Arc::new(columns) })
    }

    /// Lets the workers read the rows, which they can when no script comes from elsewhere.
    pub fn into_tasks(self, name: Arc<str>) -> Tasks<Task> {
        Box::new(self.table.map(move |rows| {
            let rows = rows?;
            let columns = self.columns.clone();
            let name = name.clone();
            Ok(Box::new(move |receiver: &mut dyn Receiver| columns.hand_rows(&rows, &name, receiver)) as Task)
        }))
    }
}

impl Columns {
    #[inline(always)]
    fn board<'a>(&self, row: &Row<'a>) -> Result<Cow<'a, [u8]>, BadLevel> {
        let cell = row.cell(&self.level);
        match (&row.fault, cell, cell.map(Cell::field)) {
            (Some(fault), ..) if !is_not_whole(fault) => Err(BadLevel::Unreadable(BadBoard::Input(fault.clone()))),
            (_, Some(Cell::Delimited(written @ [b' ', ..])), _) if !lines::trim(written).starts_with(b"\"") => {
                Ok(indented(written, row).into())
            }
            (.., Some(Field { text, kind: Kind::Text })) => Ok(text),
            (.., Some(Field { text, kind: Kind::Json })) => Ok(rows_of_array(&text).into()),
            _ => Err(Defect::Empty.into()),
        }
    }

    /// The script, unless the field is empty.
    #[inline(always)]
    fn moves<'a>(&self, row: &Row<'a>) -> Option<Result<Cow<'a, [u8]>, BadScript>> {
        if let Some(fault) = row.fault.as_ref().filter(|fault| is_not_whole(fault)) {
            return Some(Err(BadScript::Input(fault.clone())));
        }
        Some(trimmed(row.get(self.moves.as_ref()?))).filter(|moves| !matches!(&**moves, b"" | b"[]")).map(Ok)
    }

    #[inline(always)]
    fn title<'a>(&self, row: &Row<'a>) -> Cow<'a, [u8]> {
        self.title.as_ref().map_or(Cow::Borrowed(&[]), |column| trimmed(row.get(column)))
    }

    fn hand_rows(&self, rows: &Rows, file: &Arc<str>, receiver: &mut dyn Receiver) -> TaskEnd {
        let mut reader = rows.reader();
        let mut number = rows.first_number;
        let claims = &Claims::default();
        while let Some(row) = reader.next_row() {
            let line = row.line;
            let moves = self.moves(row);
            let script =
                moves.as_ref().map(|moves| ScriptRecord { file, line, number: 1, claims, moves: moves.as_deref() });
            if row.fault.as_ref().is_some_and(Fault::is_stray_text) {
                receiver.attempt(None, script.as_ref());
                continue;
            }
            if !self.is_settled && row.fault.is_none() && (row.cells.len() > 2 || script.is_none()) {
                unread_answers(row, &self.header, [Some(&self.level), self.moves.as_ref()], FLAGS[1], |_, _| false)?;
            }
            let board = self.board(row);
            let title = &self.title(row);
            let kept = &row.kept(&self.kept);
            let level = LevelRecord {
                file,
                line,
                first_line: line,
                number,
                title,
                board: board.as_deref(),
                legend: self.legend,
                kept,
            };
            receiver.attempt(Some(&level), script.as_ref());
            number += 1;
        }
        Ok(reader.skipped().into())
    }
}

/// Whether a fault makes a row `malformed`, and not its level bad.
fn is_not_whole(fault: &Fault) -> bool {
    fault.is_stray_text() || matches!(fault, Fault::Wide { .. } | Fault::SwallowedRows)
}

#[inline(always)]
fn trimmed(field: Field) -> Cow<[u8]> {
    match field.text {
        Cow::Borrowed(text) => lines::trim(text).into(),
        Cow::Owned(text) => lines::trim(&text).to_vec().into(),
    }
}

/// Spaces before an unquoted board are floor, less the one of a table that has a space after every separator.
fn indented<'a>(written: &'a [u8], row: &Row) -> &'a [u8] {
    let is_first = std::ptr::eq(written, row.cells[0].written());
    let mut others = row.cells.iter().skip(1).map(|cell| cell.written()).filter(|it| !lines::trim(it).is_empty());
    let has_space_everywhere = !is_first && row.cells.len() > 2 && others.all(|it| it.starts_with(b" "));
    lines::trim_end(&written[usize::from(has_space_everywhere)..])
}

/// A JSON array of rows as lines. Arrays of numbers are a numeric map as they stand.
fn rows_of_array(json: &[u8]) -> Vec<u8> {
    let rows = serde_json::from_slice::<Vec<String>>(json).or_else(|_| {
        serde_json::from_slice::<Vec<Vec<String>>>(json).map(|rows| rows.iter().map(|cells| cells.concat()).collect())
    });
    rows.map_or_else(
        |_| json.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect(),
        |rows| rows.join("\n").into_bytes(),
    )
}

impl LevelReader for LevelTable {
    fn read(&mut self, take: &mut dyn FnMut(Item) -> bool) -> Result<Option<Notes>, InputError> {
        let Some(rows) = self.table.next().transpose()? else { return Ok(None) };
        let mut reader = rows.reader();
        let columns = &self.columns;
        while let Some(row) = reader.next_row() {
            let line = row.line;
            if let Some(fault) = row.fault.clone().filter(Fault::is_stray_text) {
                take(Item::Stray(FoundScript::stray(line, fault)));
                continue;
            }
            let kept = row.kept(&columns.kept).iter().map(Field::to_static).collect();
            let board = columns.board(row);
            take(Item::Level(FoundLevel {
                line,
                first_line: line,
                title: columns.title(row),
                board,
                legend: columns.legend,
                kept,
            }));
            if let Some(moves) = columns.moves(row) {
                take(Item::Script(FoundScript { line, claims: Claims::default(), moves }));
            }
        }
        Ok(Some(reader.skipped().into()))
    }
}
