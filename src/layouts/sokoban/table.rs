//! Tables with a level and a script in each row.

use std::borrow::Cow;
use std::sync::Arc;

use super::legend::{BadBoard, BadLevel, Legend};
use super::prose;
use super::record::{BarePairs, FoundLevel, FoundScript, Item, LevelReader, LevelRecord, Receiver, ScriptRecord, Task};
use super::script::{Actions, BadScript};
use super::settings::{FLAGS, Settings};
use crate::layouts::tasks::{Notes, TaskEnd, Tasks};
use crate::puzzles::sokoban::level::Defect;
use crate::puzzles::sokoban::verdict::Claims;
use crate::source::table::{Cell, Column, Field, Kind, Role, Row, RowReader, Table, Unread, names};
use crate::source::{Extract, Fault, InputError, lines};

/// The most rows that are read one by one before the receiver is offered the rest again.
const LONGEST_WAIT: u64 = 64;

struct Columns {
    level: Column,
    moves: Option<Column>,
    title: Option<Column>,
    kept: Vec<Column>,
    legend: Option<Legend>,
    actions: Actions,
    extract: Option<Extract>,
    /// Absent if no other field can be a script.
    unread: Option<Unread>,
    /// The separator, if rows may be [`BarePairs`].
    between_pairs: Option<u8>,
}

pub struct LevelTable {
    table: Table,
    columns: Arc<Columns>,
}

impl LevelTable {
    pub fn new(mut table: Table, settings: &Settings, needs_moves: bool) -> Result<LevelTable, InputError> {
        let is_named = table.has_keys() || !table.header.names.is_empty();
        let is_bare =
            table.has_keys() && table.look_ahead(|row| Some(row.is_bare_value && !row.keys.is_empty())) == Some(true);
        let is_itself = is_bare && !settings.shared.names_itself();
        let usual = if is_named { [if is_itself { "." } else { "level" }, "moves"] } else { ["1", "2"] };
        let [level, moves] = settings.shared.roles(FLAGS, usual.map(Some));
        let is_settled = moves.given.is_some() || !needs_moves || settings.shared.is_reference;
        let level = table.required(level)?;
        let moves = if needs_moves && !is_itself && !settings.takes_bare_levels {
            Some(table.required(moves)?)
        } else {
            table.column(Role { flag: moves.flag.filter(|_| !is_itself || moves.given.is_some()), ..moves })?
        };
        let title = table.column(Role::optional("title")).unwrap_or_default();
        let kept = table.kept_columns()?;
        table.will_read(&[Some(&level), moves.as_ref(), title.as_ref()], is_settled)?;
        let unread =
            (!is_settled).then(|| table.unread([Some(level.clone()), moves.clone()], FLAGS.answer, usize::MAX));
        let is_pair = level == Column::Index(0) && moves == Some(Column::Index(1)) && table.header.names.len() != 1;
        let is_plain = settings.shared.extract.is_none() && settings.legend.is_none_or(|it| it == Legend::Xsb);
        let columns = Columns {
            between_pairs: table.separator().filter(|_| is_pair && is_plain && title.is_none() && kept.is_empty()),
            level,
            moves,
            title,
            kept,
            legend: settings.legend,
            actions: settings.actions,
            extract: settings.shared.extract,
            unread,
        };
        Ok(LevelTable { table, columns: Arc::new(columns) })
    }

    /// Lets the workers read the rows, which they can when no script comes from elsewhere.
    pub fn into_tasks(self, name: Arc<str>) -> Tasks<Task> {
        Box::new(self.table.map(move |rows| {
            let rows = rows?;
            let columns = self.columns.clone();
            let name = name.clone();
            Ok(Box::new(move |receiver: &mut dyn Receiver| {
                rows.read(|reader| columns.hand_rows(reader, &name, receiver))
            }) as Task)
        }))
    }
}

impl Columns {
    #[inline(always)]
    fn board<'a>(&self, row: &Row<'a>) -> Result<Cow<'a, [u8]>, BadLevel> {
        if let Some(fault) = row.fault.as_ref().filter(|fault| !is_not_whole(fault)) {
            return Err(BadLevel::Unreadable(BadBoard::Input(fault.clone())));
        }
        if let Some(Cell::Delimited(written @ [b' ', ..])) = row.cell(&self.level)
            && !lines::trim(written).starts_with(b"\"")
        {
            return Ok(indented(written, row).into());
        }
        let Field { text, kind } = row.get(&self.level);
        match kind {
            Kind::Text if self.extract.is_some() => {
                Ok(prose::last_level(&text, self.legend.unwrap_or_default()).unwrap_or(&text).to_vec().into())
            }
            Kind::Text => Ok(text),
            Kind::Json => Ok(rows_of_array(&text).into()),
            Kind::Null => Err(Defect::Empty.into()),
        }
    }

    /// The script, unless the field is empty.
    #[inline(always)]
    fn moves<'a>(&self, row: &Row<'a>) -> Option<Result<Cow<'a, [u8]>, BadScript>> {
        if let Some(fault) = row.fault.as_ref().filter(|fault| is_not_whole(fault)) {
            return Some(Err(BadScript::Input(fault.clone())));
        }
        let moves = trimmed(row.get(self.moves.as_ref()?));
        match self.extract {
            Some(extract) => Some(prose::script(&moves, extract, self.actions).map(Cow::Owned)),
            None if matches!(&*moves, b"" | b"[]") => None,
            None => Some(Ok(moves)),
        }
    }

    #[inline(always)]
    fn title<'a>(&self, row: &Row<'a>) -> Cow<'a, [u8]> {
        self.title.as_ref().map_or(Cow::Borrowed(&[]), |column| trimmed(row.get(column)))
    }

    /// The level and the script of a row that has nothing else, and needs no decoding.
    #[inline(always)]
    fn bare_pair<'a>(&self, row: &Row<'a>) -> Option<[&'a [u8]; 2]> {
        let is_all = row.cells.len() == 2
            && row.fault.is_none()
            && self.kept.is_empty()
            && self.extract.is_none()
            && self.title.is_none();
        let moves =
            row.cell(self.moves.as_ref().filter(|_| is_all)?)?.as_bare_text().filter(|moves| *moves != b"[]")?;
        Some([row.cell(&self.level)?.as_bare_text()?, moves])
    }

    fn hand_rows(&self, mut reader: RowReader, file: &Arc<str>, receiver: &mut dyn Receiver) -> TaskEnd {
        let mut number = reader.first_number();
        let claims = &Claims::default();
        let mut may_have_scripts = false;
        let mut next_offer = number;
        let mut wait = 1;
        loop {
            if let Some(separator) = self.between_pairs.filter(|_| number >= next_offer) {
                let text = reader.certain_rows();
                let mut rows = BarePairs { text, separator, file, first_line: reader.rest.line, first_number: number };
                receiver.bare_pairs(&mut rows);
                let taken = rows.first_number - number;
                reader.rest.pass_lines(text.len() - rows.text.len(), taken as usize);
                number += taken;
                // While runs stay short, more and more rows come the slow way.
                wait = if taken >= 4 { 1 } else { LONGEST_WAIT.min(wait * 2) };
                next_offer = number + wait;
            }
            let Some(row) = reader.next_row() else { break };
            let line = row.line;
            if let Some([board, moves]) = self.bare_pair(row) {
                let level = LevelRecord {
                    file,
                    line,
                    first_line: line,
                    number,
                    title: &[],
                    board: Ok(board),
                    legend: self.legend,
                    kept: &[],
                    is_attempt: true,
                };
                receiver.attempt(Some(&level), Some(&ScriptRecord { file, line, number: 1, claims, moves: Ok(moves) }));
                number += 1;
                continue;
            }
            may_have_scripts |= self.moves.is_none() && row.cells.len() > 1 + usize::from(self.title.is_some());
            let moves = self.moves(row);
            let script =
                moves.as_ref().map(|moves| ScriptRecord { file, line, number: 1, claims, moves: moves.as_deref() });
            if row.fault.as_ref().is_some_and(Fault::is_stray_text) {
                receiver.attempt(None, script.as_ref());
                continue;
            }
            if let Some(unread) = &self.unread
                && row.fault.is_none()
                && (row.cells.len() > 2 || script.is_none())
            {
                unread.check(row, |field| self.moves.is_none() && names::is_someones_try(field.name))?;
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
                is_attempt: self.moves.is_some(),
            };
            receiver.attempt(Some(&level), script.as_ref());
            number += 1;
        }
        let remark = may_have_scripts.then(|| "no scripts were read; --moves-column names their column".to_owned());
        Ok(Notes { remark, ..reader.skipped().into() })
    }
}

/// Whether a fault makes a row `malformed`, and not its level bad.
fn is_not_whole(fault: &Fault) -> bool {
    fault.is_stray_text() || fault.is_damaged_row()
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
        let columns = &self.columns;
        rows.read(|mut reader| {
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
                    is_attempt: columns.moves.is_some(),
                }));
                if let Some(moves) = columns.moves(row) {
                    take(Item::Script(FoundScript { line, claims: Claims::default(), moves }));
                }
            }
            Ok(Some(reader.skipped().into()))
        })
    }
}
