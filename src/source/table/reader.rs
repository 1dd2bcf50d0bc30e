//! A table cut into chunks of rows, which the workers read.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::OnceLock;

use super::columns::{Column, Header, Role};
use super::delimited::{self, Delimited, Splitter};
use super::json::{self, Json};
use super::row::Row;
use super::search::Start;
use crate::source::{Ahead, Chunk, Entry, Fault, InputError, Ledger, RECORD_LIMIT, Skipped, Stream, Text, lines};

/// Where the chunks come from. Another container is another case here and in [`Contents`].
enum Container {
    Delimited(Stream<Delimited>),
    Json(Stream<Json>),
}

enum Contents {
    /// Text that its worker accounts for.
    Delimited(Delimited, Ledger),
    /// Values that were accounted for as they were cut, each with room to be rewritten.
    Json(Vec<(Entry<()>, OnceLock<Vec<u8>>)>, Skipped),
}

pub struct Rows {
    chunk: Chunk,
    contents: Contents,
    /// The header's width, or 0.
    width: usize,
    /// The columns that are read, the record's first.
    read: Vec<usize>,
    /// The number of the first row, from 1, if the table numbers them.
    pub first_number: u64,
}

pub struct Table {
    container: Container,
    /// It has no names if the table has no header.
    pub header: Header,
    /// Cut while looking ahead, and not yet handed out.
    ahead: VecDeque<Result<Rows, InputError>>,
    read: Vec<usize>,
    /// Present if rows are numbered, which costs a delimited table a second look at each.
    next_number: Option<u64>,
}

impl Table {
    pub fn open(text: Text, start: Start, ledger: Ledger, numbers_rows: bool) -> Table {
        let (container, header) = match start {
            Start::Delimited(layout, header) => (Container::Delimited(Stream::new(text, layout, ledger)), header),
            Start::Json(layout) => (Container::Json(Stream::new(text, layout, ledger)), Header::default()),
        };
        Table { container, header, ahead: VecDeque::new(), read: Vec::new(), next_number: numbers_rows.then_some(1) }
    }

    pub fn separator(&self) -> Option<u8> {
        if let Container::Delimited(stream) = &self.container { Some(stream.layout.separator) } else { None }
    }

    pub fn set_chunk_limit(&mut self, bytes: usize) {
        let (Container::Delimited(Stream { text, .. }) | Container::Json(Stream { text, .. })) = &mut self.container;
        text.set_chunk_limit(bytes);
    }

    /// The column that a flag names, which must exist, or else the one with the role's usual name.
    pub fn column(&mut self, role: Role) -> Result<Option<Column>, InputError> {
        let Some(name) = role.given.or(role.usual) else { return Ok(None) };
        let mut names = self.header.names.clone();
        let found = if names.is_empty() {
            self.look_ahead(|row| {
                if names.is_empty() {
                    names = row.keys.iter().map(|key| key.to_string()).collect();
                }
                let index = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1)).map(Column::Index);
                let found = row.position(&Column::Key(name.to_owned())).or_else(|| row.position(&index?));
                // What is optional is looked for in the first row only, so that a pipe is not held up.
                let is_settled = found.is_some() || (role.flag.is_empty() && row.fault.is_none());
                is_settled.then(|| found.map(|position| row.column(position)))
            })
            .flatten()
        } else {
            Column::among(&names, name).map_err(|fault| InputError::at(self.header.line, fault))?.map(Column::Index)
        };
        if found.is_some() || role.given.is_none() {
            return Ok(found);
        }
        let fault = Fault::NoSuchColumn { name: name.to_owned(), flag: role.flag, available: listed(&names) };
        Err(self.blame(InputError { line: (self.header.line > 0).then_some(self.header.line), ..fault.into() }))
    }

    /// The columns of the header, or else of the first row that has any.
    pub fn first_columns(&mut self) -> Vec<Column> {
        let of_row = |row: &Row| {
            (row.fault.is_none())
                .then(|| (0..row.cells.len() * usize::from(!row.is_bare_value)).map(|it| row.column(it)).collect())
        };
        match self.header.names.len() {
            0 => self.look_ahead(of_row).unwrap_or_default(),
            width => (0..width).map(Column::Index).collect(),
        }
    }

    /// The same for a column that must exist.
    pub fn required(&mut self, role: Role) -> Result<Column, InputError> {
        Ok(self
            .column(Role { given: role.given.or(role.usual), ..role })?
            .expect("a role with a name is found or fails"))
    }

    pub fn kept_columns(&mut self, names: &[String]) -> Result<Vec<Column>, InputError> {
        names.iter().map(|name| self.required(Role { flag: "--keep", given: Some(name), usual: None })).collect()
    }

    /// Says which columns are read, the record's first. One that was not named by its number must not have a twin.
    pub fn will_read(&mut self, columns: &[Option<&Column>], given: &[Option<&str>]) -> Result<(), InputError> {
        for column in columns.iter().flatten() {
            let Column::Index(index) = **column else { continue };
            let name = column.name(&self.header);
            let is_given =
                given.iter().flatten().any(|it| Column::among(&self.header.names, it).ok() == Some(Some(index)));
            if !is_given
                && !name.is_empty()
                && self.header.names.iter().filter(|it| it.eq_ignore_ascii_case(name)).count() > 1
            {
                return Err(InputError::at(self.header.line, Fault::RepeatedColumn(name.to_owned())));
            }
            self.read.push(index);
        }
        Ok(())
    }

    /// Shows `find` the first rows, without consuming them, until it finds something.
    pub fn look_ahead<T>(&mut self, mut find: impl FnMut(&Row) -> Option<T>) -> Option<T> {
        let mut seen = 0;
        for index in 0.. {
            if index == self.ahead.len() {
                let next = self.cut().transpose()?.map(|rows| Rows { chunk: rows.chunk.compacted(), ..rows });
                self.ahead.push_back(next);
            }
            let rows = self.ahead[index].as_ref().ok()?;
            let mut reader = rows.reader();
            // Each row counts as some bytes more than it has, for what is kept beside it.
            let mut weight = 0;
            while let Some(row) = reader.next_row().filter(|_| seen + weight <= RECORD_LIMIT) {
                if let found @ Some(_) = find(row) {
                    return found;
                }
                weight += row.raw.len() + 128;
            }
            seen += if weight == 0 { rows.chunk.bytes().len() + 128 } else { weight };
            if seen > RECORD_LIMIT {
                break;
            }
        }
        None
    }

    /// `error`, unless looking ahead met a fault of the file, which is then the likelier cause.
    pub fn blame(&mut self, error: impl Into<InputError>) -> InputError {
        let fault =
            if let Some(Err(_)) = self.ahead.back() { self.ahead.pop_back().and_then(Result::err) } else { None };
        fault.unwrap_or_else(|| error.into())
    }

    fn cut(&mut self) -> Result<Option<Rows>, InputError> {
        let mut count = 0;
        let mut tally = |fault: Option<&Fault>| {
            count += u64::from(!fault.is_some_and(Fault::is_stray_text));
            true
        };
        let (chunk, contents) = match &mut self.container {
            Container::Delimited(stream) => {
                stream.ledger.skipped = Skipped::default();
                let ledger = stream.ledger.clone();
                let plain = stream.text.whole_lines()?.filter(|&len| {
                    self.next_number.is_none() && memchr::memchr(b'"', &stream.text.bytes()[..len]).is_none()
                });
                let chunk = match plain {
                    Some(len) => Some(stream.text.take(len)),
                    None => stream.cut(|entry| tally(entry.record.as_ref().err()))?,
                };
                (chunk, Contents::Delimited(stream.layout.clone(), ledger))
            }
            Container::Json(stream) => {
                let mut values = Vec::new();
                let chunk = stream.cut(|entry| {
                    tally(entry.record.as_ref().err());
                    values.push((entry, OnceLock::new()));
                    true
                })?;
                (chunk, Contents::Json(values, std::mem::take(&mut stream.ledger.skipped)))
            }
        };
        let first_number = self.next_number.unwrap_or(0);
        self.next_number = self.next_number.map(|number| number + count);
        Ok(chunk.map(|chunk| Rows { chunk, contents, width: self.header.names.len(), read: Vec::new(), first_number }))
    }
}

impl Iterator for Table {
    type Item = Result<Rows, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let rows = self.ahead.pop_front().or_else(|| self.cut().transpose())?;
        Some(rows.map(|rows| Rows { read: self.read.clone(), ..rows }))
    }
}

fn listed(names: &[String]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<String> = names.iter().take(SHOWN).map(|name| lines::excerpt(name.as_bytes())).collect();
    match names.len() {
        0 => "the table has no header".to_owned(),
        len => format!("the table has {}{}", shown.join(", "), if len > SHOWN { " and more" } else { "" }),
    }
}

impl Rows {
    pub fn reader(&self) -> RowReader<'_> {
        let state = match &self.contents {
            Contents::Delimited(layout, ledger) => {
                State::Delimited(layout.clone(), ledger.clone(), Box::new(Splitter::new(layout.separator)))
            }
            Contents::Json(values, skipped) => State::Json(values.iter(), skipped),
        };
        RowReader { rows: self, rest: self.chunk.ahead(), state, row: Row::default() }
    }
}

enum State<'a> {
    Delimited(Delimited, Ledger, Box<Splitter<'a>>),
    Json(std::slice::Iter<'a, (Entry<()>, OnceLock<Vec<u8>>)>, &'a Skipped),
}

pub struct RowReader<'a> {
    rows: &'a Rows,
    /// For a delimited table, the text not yet read.
    pub rest: Ahead<'a>,
    state: State<'a>,
    row: Row<'a>,
}

impl<'a> RowReader<'a> {
    /// The next row, or failure in place of one.
    #[inline(always)]
    pub fn next_row(&mut self) -> Option<&Row<'a>> {
        let rows = self.rows;
        let row = &mut self.row;
        let raw = |span: &Range<usize>| &rows.chunk.bytes()[span.clone()];
        match &mut self.state {
            State::Delimited(layout, ledger, splitter) => {
                let Entry { line, span, record } = ledger.next_in_chunk(layout, &mut self.rest)?;
                row.reset(line, raw(&span));
                match record {
                    Ok(span) => splitter.split(span, row),
                    Err(fault) => row.fault = Some(fault),
                }
                if (rows.width > 0 && row.cells.len() > rows.width) || self.rest.line > line + 1 {
                    row.fault = row.fault.take().or_else(|| rows.fault_of_row(row, layout));
                }
            }
            State::Json(values, _) => {
                let (Entry { line, span, record }, spare) = values.next()?;
                row.reset(*line, raw(span));
                match record {
                    Ok(()) => json::fill(row, spare),
                    Err(fault) => row.fault = Some(fault.clone()),
                }
            }
        }
        Some(row)
    }

    pub fn skipped(&self) -> Skipped {
        match &self.state {
            State::Delimited(_, ledger, _) => ledger.skipped.clone(),
            State::Json(_, skipped) => (*skipped).clone(),
        }
    }
}

impl Rows {
    /// Why a row of CSV is not whole.
    fn fault_of_row(&self, row: &Row, layout: &Delimited) -> Option<Fault> {
        if self.width > 0 && row.filled_width() > self.width {
            return Some(Fault::Wide { found: row.filled_width(), expected: self.width });
        }
        let width = if self.width > 0 { self.width.min(row.cells.len()) } else { row.cells.len() };
        let record = *self.read.first()?;
        let mut unread = (0..row.cells.len())
            .filter(|index| !self.read.contains(index) && row.cells[*index].written().contains(&b'\n'));
        unread.any(|index| delimited::hides_a_row(row, index, record, width, layout)).then_some(Fault::SwallowedRows)
    }
}
