//! Boards in tables and JSON, as `batch nqueens` lists them or as models answer.

use std::sync::Arc;

use super::board::{self, Flaw};
use super::cues::BoardCues;
use super::prose::{last_board, may_hold_another, without_markup};
use super::record::{FLAGS, Receiver, Record, Task, tasks};
use crate::layouts::settings::Shared;
use crate::layouts::tasks::{Notes, TaskEnd, Tasks};
use crate::puzzles::queens::board::Board;
use crate::source::table::{Cell, Column, Field, Header, Kind, Last, Role, Row, Rows, Table, Unchosen, Unread, names};
use crate::source::{Answer, Cues, Extract, Fault, InputError, NoAnswer, has_tag, lines};

struct BoardTable {
    given: Option<Column>,
    n: Option<Column>,
    /// The columns of the queens, or the board in any form.
    listed: Option<Column>,
    drawn: Option<Column>,
    kept: Vec<Column>,
    extract: Option<Extract>,
    names_itself: bool,
    /// Absent if no other field can be an answer.
    unread: Option<Unread>,
    remark: Option<String>,
}

/// The one field of a row that is a board or is named as an answer. A number such as an id counts only if it is alone.
fn only_board(row: &Row, header: &Header, given: Option<&Column>) -> Option<Option<Column>> {
    let others = || (0..row.visible()).filter(|&it| Some(it) != given.and_then(|given| row.position(given)));
    let is_board = |&it: &usize| BoardCues.is_record(&row.cells[it].field().text);
    let is_more_than_a_number = |it: &usize| lines::number(&row.cells[*it].field().text).is_none();
    let named: Vec<usize> =
        others().filter(|&it| given.is_some() && names::answer(row.name(it, header)).is_some()).collect();
    let boards =
        [named, others().filter(is_board).filter(is_more_than_a_number).collect(), others().filter(is_board).collect()];
    boards.iter().find(|boards| !boards.is_empty()).map(|boards| (boards.len() == 1).then(|| row.column(boards[0])))
}

pub fn open(mut table: Table, settings: &Shared) -> Result<Tasks<Task>, InputError> {
    let [given, answer] = settings.roles(FLAGS, [None; 2]);
    let header = table.header.clone();
    let given = table.column(given)?;
    let mut named = |name: &'static str| {
        let column = if table.has_keys() && given.is_none() {
            Some(Column::keyed(name))
        } else {
            table.column(Role::optional(name))?
        };
        Ok::<_, InputError>(column.filter(|column| Some(column) != given.as_ref()))
    };
    let n = named("n")?;
    let mut listed = named("columns")?;
    let mut drawn = named("board")?;
    let mut remark = None;
    let first_is_bare = table.has_keys() && table.look_ahead(|row| Some(row.is_bare_value)) == Some(true);
    if answer.given.is_some() {
        listed = table.column(answer)?;
        drawn = None;
    } else if listed.is_none() && drawn.is_none() && !first_is_bare {
        listed = match table.look_ahead(|row| only_board(row, &header, given.as_ref())).flatten() {
            None => Some(table.required(Role { usual: Some("columns"), ..answer })?),
            only => only,
        };
        remark = listed.as_ref().map(|column| format!("boards from {}", column.label(&header)));
    }
    if given.is_none() && (settings.extract.is_some() || settings.records.is_some()) {
        remark = Some("boards were checked alone; --puzzle-column holds them against their given queens".to_owned());
    }
    let kept = table.kept_columns()?;
    table.will_read(&[listed.as_ref(), drawn.as_ref(), n.as_ref(), given.as_ref()], answer.given.is_some())?;
    let chosen = [drawn.clone().or(given.clone()), listed.clone()];
    let unread = answer.given.is_none().then(|| table.unread(chosen, FLAGS.answer, usize::MAX));
    let names_itself = settings.names_itself();
    let boards =
        Arc::new(BoardTable { given, n, listed, drawn, kept, extract: settings.extract, names_itself, unread, remark });
    Ok(tasks(table.into_parts(None), move |portion, receiver| portion.read(|rows| boards.hand_rows(rows, receiver))))
}

/// Reads a list of columns with no allocation.
#[inline(always)]
fn read_plain(row: &Row, (n, listed): (Option<usize>, usize), board: &mut Board) -> Option<()> {
    let text = if let Cell::Json(list @ [b'[', ..]) = row.cells[listed] { list } else { row.plain_text(Some(listed))? };
    let n = if let Some(n) = n { Some(lines::number(row.cells[n].written())? as usize) } else { None };
    board::read_columns(text, n, board).then_some(())
}

impl BoardTable {
    fn hand_rows(&self, mut rows: Rows, receiver: &mut dyn Receiver) -> TaskEnd {
        let mut is_first = rows.first_number() == 1;
        let is_answer = |Unchosen { name, cell, .. }: Unchosen| {
            let text = || cell.field().text;
            names::is_any_answer(name)
                && lines::number(&text()).is_none()
                && text().split_inclusive(|&byte| byte == b']').chain([&*text()]).any(|it| BoardCues.is_record(it))
        };
        let (mut plain, mut places) = (Record::new(0, Ok(Board::empty(0))), None);
        let mut prompt = Last::default();
        while rows.advance() {
            let row = &rows.row;
            if let Some(unread) = self.unread.as_ref().filter(|_| rows.may_hide_answers && row.fault.is_none()) {
                unread.check(row, is_answer)?;
            }
            places = if rows.is_like_last { places } else { self.plain_places(row) };
            if let (Some(places), Ok(board)) = (places, &mut plain.board)
                && read_plain(row, places, board).is_some()
            {
                (plain.line, is_first) = (row.line, false);
                if !self.kept.is_empty() {
                    plain.kept = row.kept(&self.kept);
                }
                receiver.record(&plain);
                continue;
            }
            let given = self
                .given
                .as_ref()
                .filter(|_| row.fault.is_none())
                .map(|column| prompt.or_read(row, column, || self.given(row, column)));
            let may_be_one_square = is_first || matches!(&given, Some(Ok(given)) if given.n() == 1);
            let board = self.board(row, may_be_one_square);
            receiver.record(&Record { line: row.line, given, board, kept: row.kept(&self.kept) });
            is_first &= row.fault.as_ref().is_some_and(Fault::is_stray_text);
        }
        Ok(Notes { remark: self.remark.clone(), ..rows.skipped().into() })
    }

    /// Where rows like this one have their size and their list of columns, if they have nothing else to read.
    fn plain_places(&self, row: &Row) -> Option<(Option<usize>, usize)> {
        let place = |column: &Option<Column>| row.position(column.as_ref()?);
        let listed = if row.is_bare_value && !self.names_itself { 0 } else { place(&self.listed)? };
        let is_alone = self.given.is_none() && self.extract.is_none() && place(&self.drawn).is_none();
        (is_alone && row.fault.is_none()).then_some((place(&self.n), listed))
    }

    /// A small number alone is the size of an empty board.
    fn given(&self, row: &Row, column: &Column) -> Result<Board, Flaw> {
        let Field { text, kind } = row.get(column);
        let text =
            lines::trim(self.extract.filter(|_| kind == Kind::Text).and_then(|_| last_board(&text)).unwrap_or(&text));
        let n = self.n.as_ref().map(|column| row.get(column).text).filter(|n| !n.is_empty());
        let board = match n.map(|n| board::size(&n)).transpose() {
            _ if text.len() < 4 && lines::number(text).is_some() => board::size(text).map(Board::empty),
            Ok(Some(n)) if matches!(text, b"" | b"[]") => Ok(Board::empty(n)),
            n => n.and_then(|n| board::read(text, n, true)),
        };
        board.map_err(|flaw| Flaw::Given(flaw.into()))
    }

    fn board(&self, row: &Row, is_first: bool) -> Result<Board, Flaw> {
        if let Some(fault) = &row.fault {
            return Err(Flaw::Input(fault.clone()));
        }
        let is_bare = row.is_bare_value && !self.names_itself;
        let n = self.n.as_ref().filter(|_| self.given.is_none());
        let columns =
            if is_bare { [n, Some(&Column::Index(0)), None] } else { [n, self.listed.as_ref(), self.drawn.as_ref()] };
        let fields = columns.map(|column| column.map(|column| row.get(column).text));
        let [n, listed, drawn] =
            fields.each_ref().map(|text| text.as_deref().filter(|text| !lines::trim(text).is_empty()));
        let read = |listed: Option<&[u8]>, drawn: Option<&[u8]>| {
            board::of_fields(n.map(lines::trim), listed.map(lines::trim), drawn.map(lines::trim), is_first)
        };
        let text = listed.or(drawn).unwrap_or_default();
        match self.extract.map(|extract| extract.answer(text)).transpose().map_err(Flaw::Prose)? {
            Some(Answer::Tagged(text)) => read(Some(&text), None),
            Some(Answer::Within(text)) => {
                let text = &*without_markup(text);
                let last = last_board(text).ok_or(Flaw::Prose(NoAnswer::NotFound("board")))?;
                let board = read(Some(last), None)?;
                if may_hold_another(text, last, board.n()) {
                    Err(Flaw::Prose(NoAnswer::Superseded("board")))
                } else {
                    Ok(board)
                }
            }
            None if text.is_empty() && !row.raw.is_empty() && self.given.is_none() => {
                Err(Flaw::Text(lines::excerpt(lines::trim(row.raw))))
            }
            None => read(listed, drawn)
                .map_err(|flaw| if has_tag(text) { Flaw::Prose(NoAnswer::NotExtracted) } else { flaw }),
        }
    }
}
