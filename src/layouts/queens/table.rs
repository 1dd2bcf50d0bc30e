//! Boards in tables and JSON, as `batch nqueens` lists them.

use std::sync::Arc;

use super::board::{self, Flaw};
use super::record::{Receiver, Record, Settings, Task};
use super::text::{Kind, classify};
use crate::layouts::cutter::{Cutter, FileNotes};
use crate::puzzles::queens::board::Board;
use crate::source::lines::{self, Skipped};
use crate::source::table::json::{self, Opening};
use crate::source::table::{Column, Row, Syntax, Table, TableFormat, delimited};
use crate::source::{InputError, RECORD_LIMIT, Text};

const NAMES: [&str; 3] = ["n", "columns", "board"];

/// Finds a header or JSON above the first board, and consumes what stands above that.
pub fn detect(
    text: &mut Text,
    format: Option<TableFormat>,
    skipped: &mut Skipped,
) -> Result<Option<Syntax>, InputError> {
    let (mut offset, mut separators) = (0, delimited::separators(format).to_vec());
    while offset < RECORD_LIMIT {
        let mut found = (format == Some(TableFormat::Json) || (format.is_none() && json::opens_at(text, offset)?))
            .then_some(Syntax::Json);
        let mut end = offset;
        if found.is_none() {
            let Some(range) = text.line_at(offset)? else { break };
            end = range.end;
            let line = lines::trim(&text.bytes()[range]);
            let is_header = |separator: &&u8| {
                let names =
                    if delimited::may_be_header(line) { delimited::names(line, **separator) } else { Vec::new() };
                let is_known = |name: &String| NAMES[1..].iter().any(|it| name.eq_ignore_ascii_case(it));
                names.iter().any(is_known) && (names.len() > 1 || format.is_some())
            };
            found = separators.iter().find(is_header).map(|&separator| Syntax::Delimited(separator));
            if let Some(separator) = delimited::hinted_separator(line) {
                separators = vec![separator];
            } else if found.is_none() && matches!(classify(line), Kind::Row(_) | Kind::Board) {
                break;
            }
        }
        if found.is_some() {
            if found == Some(Syntax::Json) {
                offset = json::titles_len(&text.bytes()[..offset]);
            }
            lines::split(&text.bytes()[..offset])
                .filter(|line| !delimited::is_blank(line, b','))
                .for_each(|line| skipped.title(line));
            text.consume(offset);
            return Ok(found);
        }
        offset = end + 1;
    }
    Ok(None)
}

/// An array is one board if it holds numbers, rows as strings, or rows of single squares.
fn is_list(Opening { depth, inside }: Opening) -> bool {
    let are_squares =
        board::tokens(inside).nth(1).is_some() && board::tokens(inside).all(|it| matches!(it, b"Q" | b"q" | b"."));
    let are_boards = inside.contains(&b'/')
        || (!inside.first().is_some_and(u8::is_ascii_digit) && inside.iter().any(u8::is_ascii_digit));
    depth > 2 || (depth == 2 && !are_squares) || are_boards
}

pub fn open(
    text: Text,
    syntax: Syntax,
    settings: &Settings,
    skipped: Skipped,
) -> Result<Box<dyn Cutter<Task>>, InputError> {
    let mut table = match syntax {
        Syntax::Json => Table::json(text, is_list),
        Syntax::Delimited(separator) => Table::delimited(text, separator, true)?,
    };
    let own = NAMES.map(|name| {
        if syntax == Syntax::Json { Some(Column::Key(name.to_owned())) } else { table.optional_column(name) }
    });
    let columns = Arc::new(Columns { own, kept: table.kept_columns(&settings.keep)? });
    Ok(Box::new(TableCutter { table, columns, skipped }))
}

struct Columns {
    /// Those of [`NAMES`].
    own: [Option<Column>; 3],
    kept: Vec<Column>,
}

impl Columns {
    fn board(&self, row: &Row) -> Result<Board, Flaw> {
        if let Some(fault) = &row.fault {
            return Err(Flaw::Input(fault.clone()));
        }
        if row.is_bare_value {
            return board::read(&row.fields[0].text, None);
        }
        let [n, columns, drawn] =
            self.own.each_ref().map(|column| Some(lines::trim(row.text(column.as_ref()?))).filter(|it| !it.is_empty()));
        if columns.or(drawn).is_none() {
            Err(Flaw::Text(lines::excerpt(lines::trim(row.raw))))
        } else {
            board::of_fields(n, columns, drawn)
        }
    }
}

struct TableCutter {
    table: Table,
    columns: Arc<Columns>,
    skipped: Skipped,
}

impl Cutter<Task> for TableCutter {
    fn next_task(&mut self) -> Result<Option<Task>, InputError> {
        let Some(rows) = self.table.next_rows()? else { return Ok(None) };
        let columns = self.columns.clone();
        Ok(Some(Box::new(move |receiver: &mut dyn Receiver| {
            let mut reader = rows.reader();
            let mut skipped = Skipped::default();
            while let Some(row) = reader.next_row() {
                match columns.board(row) {
                    Err(_) if row.raw.starts_with(b"# ") => skipped.comment(),
                    board => receiver.record(&Record { line: row.line, board, kept: row.kept(&columns.kept) }),
                }
            }
            Ok(skipped)
        })))
    }

    fn notes(&mut self) -> FileNotes {
        self.skipped.add(self.table.skipped());
        FileNotes { skipped: std::mem::take(&mut self.skipped), ..FileNotes::default() }
    }
}
