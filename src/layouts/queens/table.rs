//! Boards in tables and JSON, as `batch nqueens` lists them.

use std::sync::Arc;

use super::board::{self, Flaw};
use super::cues::BoardCues;
use super::record::{FLAGS, Receiver, Record, Task};
use crate::layouts::settings::Shared;
use crate::layouts::tasks::{Notes, Tasks};
use crate::puzzles::queens::board::Board;
use crate::source::table::{Column, Header, Role, Row, Table, unread_answers};
use crate::source::{Cues, InputError, lines};

struct BoardTable {
    header: Header,
    n: Option<Column>,
    /// The columns of the queens, or the board in any form.
    listed: Option<Column>,
    drawn: Option<Column>,
    kept: Vec<Column>,
    /// No other field can be an answer.
    is_settled: bool,
}

pub fn open(mut table: Table, settings: &Shared) -> Result<Tasks<Task>, InputError> {
    let [_, answer] = settings.roles(FLAGS, [None; 2]);
    let is_json = table.separator().is_none();
    let mut named = |name: &'static str| match is_json {
        true => Ok(Some(Column::Key(name.to_owned()))),
        false => table.column(Role::optional(name)),
    };
    let n = named("n")?;
    let mut listed = named("columns")?;
    let mut drawn = named("board")?;
    let mut remark = None;
    if answer.given.is_some() {
        listed = table.column(answer)?;
        drawn = None;
    } else if listed.is_none() && drawn.is_none() {
        let boards = |row: &Row| {
            (0..row.cells.len()).filter(|&it| BoardCues.is_record(&row.cells[it].field().text)).collect::<Vec<_>>()
        };
        listed = Some(match table.look_ahead(|row| Some(boards(row)).filter(|boards| !boards.is_empty())).as_deref() {
            Some(&[only]) => Column::Index(only),
            _ => table.required(Role { usual: Some("columns"), ..answer })?,
        });
        remark = listed.as_ref().map(|column| format!("boards from {}", column.label(&table.header)));
    }
    table.will_read(&[listed.as_ref(), drawn.as_ref(), n.as_ref()], &settings.given())?;
    let kept = table.kept_columns(&settings.keep)?;
    let boards = Arc::new(BoardTable {
        header: table.header.clone(),
        n,
        listed,
        drawn,
        kept,
        is_settled: answer.given.is_some(),
    });
    Ok(Box::new(table.map(move |rows| {
        let rows = rows?;
        let boards = boards.clone();
        let remark = remark.clone();
        Ok(Box::new(move |receiver: &mut dyn Receiver| {
            let mut reader = rows.reader();
            let mut is_first = rows.first_number == 1;
            while let Some(row) = reader.next_row() {
                if !boards.is_settled && row.fault.is_none() {
                    let chosen = [boards.drawn.as_ref(), boards.listed.as_ref()];
                    unread_answers(row, &boards.header, chosen, FLAGS[1], |_, _| false)?;
                }
                receiver.record(&Record {
                    line: row.line,
                    board: boards.board(row, is_first),
                    kept: row.kept(&boards.kept),
                });
                is_first = false;
            }
            Ok(Notes { remark, ..reader.skipped().into() })
        }) as Task)
    })))
}

impl BoardTable {
    fn board(&self, row: &Row, is_first: bool) -> Result<Board, Flaw> {
        if let Some(fault) = &row.fault {
            return Err(Flaw::Input(fault.clone()));
        }
        if row.is_bare_value {
            return board::read(&row.cells[0].field().text, None, is_first);
        }
        let fields =
            [&self.n, &self.listed, &self.drawn].map(|column| column.as_ref().map(|column| row.get(column).text));
        let [n, listed, drawn] =
            fields.each_ref().map(|text| text.as_deref().map(lines::trim).filter(|text| !text.is_empty()));
        match listed.or(drawn) {
            Some(_) => board::of_fields(n, listed, drawn, is_first),
            None => Err(Flaw::Text(lines::excerpt(lines::trim(row.raw)))),
        }
    }
}
