//! A table whose columns are being chosen, and then its portions.

use std::collections::VecDeque;
use std::sync::Arc;

use super::columns::{Column, Header, Role};
use super::container::{Container, LOOK_BYTES};
use super::documents::Documents;
use super::json::Lists;
use super::parquet::Parquet;
use super::pattern::{OpenGrids, Usage};
use super::row::{self, Cell, Row};
use super::rows::{Contents, Portion};
use super::search::Start;
use super::syntax::{Syntax, TextTable};
use super::unread::Unread;
use super::wanted::Wanted;
use crate::source::error::NoSuchColumn;
use crate::source::{Cues, Fault, InputError, Ledger, Parts, RECORD_LIMIT, Stream, Text, lines, parts, ready};

pub struct Table {
    container: Container,
    /// It has no names if the table has no header.
    pub header: Header,
    wanted: Wanted,
    cues: Arc<dyn Cues>,
    /// Cut while looking ahead, and not yet handed out.
    ahead: VecDeque<Result<Portion, InputError>>,
    usage: Usage,
    /// How many rows of Parquet or of documents have been cut.
    rows: u64,
}

impl Table {
    pub fn open(text: Text, start: Start, ledger: Ledger, wanted: Wanted) -> Result<Table, InputError> {
        let cues = ledger.cues.clone();
        let stream = |text: Text, syntax: Syntax| Stream::new(text, TextTable { syntax, usage: None }, ledger);
        let mut header = Header::default();
        let (container, cut) = match start {
            Start::Delimited(..) if wanted.records.is_some() => return Err(Fault::NotNested.into()),
            Start::Delimited(mut layout, found) => {
                header = found;
                layout.width = Some(header.names.len()).filter(|&width| width > 0);
                (Container::Text(stream(text, Syntax::Delimited(layout))), Vec::new())
            }
            Start::Json(mut layout) => {
                layout.lists = Lists::for_records(wanted.records.as_deref());
                Container::of_json(stream(text, Syntax::Json(layout)), &wanted, &cues)?
            }
            Start::Parquet if wanted.records.is_some() => {
                let parquet = Box::new(Container::Parquet(Parquet::open(&text, &wanted)?));
                (Container::Nested(parquet, Documents::new(wanted.clone(), cues.clone())), Vec::new())
            }
            Start::Parquet => {
                let parquet = Parquet::open(&text, &wanted)?;
                header.names = parquet.names();
                (Container::Parquet(parquet), Vec::new())
            }
        };
        let mut table =
            Table { container, header, wanted, cues, ahead: VecDeque::new(), usage: Usage::default(), rows: 0 };
        table.ahead = cut.into_iter().map(|contents| Ok(table.numbered(contents))).collect();
        Ok(table)
    }

    /// Whether each row has keys of its own, in place of a header.
    pub fn has_keys(&self) -> bool {
        match &self.container {
            Container::Text(stream) => matches!(stream.layout.syntax, Syntax::Json(_)),
            other => matches!(other, Container::Nested(..)),
        }
    }

    pub fn set_chunk_limit(&mut self, bytes: usize) {
        self.container.set_chunk_limit(bytes);
    }

    /// The column that a flag names, which must exist, or else the one with the role's usual name.
    pub fn column(&mut self, role: Role) -> Result<Option<Column>, InputError> {
        let Some(name) = role.given.or(role.usual) else { return Ok(None) };
        let mut names = self.header.names.clone();
        let found = if names.is_empty() {
            let keyed = Column::keyed(name);
            let index = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1)).map(Column::Index);
            self.look_ahead(|row| {
                if names.is_empty() {
                    names = row.keys[..row.visible().min(row.keys.len())].iter().map(|key| key.to_string()).collect();
                }
                let found = match &keyed {
                    Column::Path(_) => row.has_start_of(&keyed).then(|| keyed.clone()),
                    _ => row.position(&keyed).or_else(|| row.position(index.as_ref()?)).map(|it| row.column(it)),
                };
                // What is optional is looked for in the first row only, so that a pipe is not held up.
                let is_settled = found.is_some() || (role.flag.is_none() && row.fault.is_none());
                is_settled.then_some(found)
            })
            .flatten()
        } else {
            Column::among(&names, name).map_err(|fault| InputError::at(self.header.line, fault))?
        };
        // With nothing in any list, no record shows what is missing.
        let is_empty = |row: &Row| (!matches!(row.fault, Some(Fault::NothingAt(_)))).then_some(());
        if found.is_none() && self.wanted.records.is_some() && self.look_ahead(is_empty).is_none() {
            return Ok(Some(Column::keyed(name)));
        }
        if found.is_some() || role.given.is_none() {
            return Ok(found);
        }
        Err(self.no_such_column(name, role.flag.unwrap_or_default(), listed(&names)))
    }

    fn no_such_column(&mut self, name: &str, flag: &'static str, available: String) -> InputError {
        let fault = Fault::NoSuchColumn(NoSuchColumn { name: name.to_owned(), flag, available }.into());
        self.blame(InputError { line: (self.header.line > 0).then_some(self.header.line), ..fault.into() })
    }

    /// The columns of the header, or else of the first row that has any.
    pub fn first_columns(&mut self) -> Vec<Column> {
        let of_row = |row: &Row| {
            let width = if row.is_bare_value { 0 } else { row.visible() };
            row.fault.is_none().then(|| (0..width).map(|it| row.column(it)).collect())
        };
        match self.header.names.len() {
            0 => self.look_ahead(of_row).unwrap_or_default(),
            width => (0..width).map(Column::Index).collect(),
        }
    }

    /// A [`Table::column`] that must exist under its usual name too.
    pub fn required(&mut self, role: Role) -> Result<Column, InputError> {
        let found = self.column(Role { given: role.given.or(role.usual), ..role });
        Ok(found
            .map_err(|error| if role.given.is_none() { self.advise(error) } else { error })?
            .expect("a role with a name is found or fails"))
    }

    /// The columns of `--keep` or `--group-by`. A path must lead to a value in some row near the start.
    pub fn kept_columns(&mut self) -> Result<Vec<Column>, InputError> {
        let flag = self.wanted.keep_flag;
        let names = self.wanted.keep.clone();
        let kept = |name: &String| match self.required(Role { flag: Some(flag), given: Some(name), usual: None })? {
            column @ Column::Path(_) if self.look_ahead(|row| row.leads_anywhere(&column).then_some(())).is_none() => {
                Err(self.no_such_column(name, flag, "the path leads nowhere".to_owned()))
            }
            column => Ok(column),
        };
        names.iter().map(kept).collect()
    }

    /// Says which columns are read, the record's first. One that was not named by its number must not have a twin.
    /// Unless the choice `is_settled`, the other fields are still looked at for answers.
    pub fn will_read(&mut self, columns: &[Option<&Column>], is_settled: bool) -> Result<(), InputError> {
        for column in columns.iter().flatten() {
            let name = column.name(&self.header);
            self.container.parquet().into_iter().for_each(|parquet| parquet.read_also(name));
            let Some(index) = column.root_index() else { continue };
            let names = &self.header.names;
            let is_given = self
                .wanted
                .given
                .iter()
                .flatten()
                .any(|it| Column::among(names, it).ok().flatten().as_ref() == Some(column));
            if !is_given && !name.is_empty() && names.iter().filter(|it| it.eq_ignore_ascii_case(name)).count() > 1 {
                return Err(InputError::at(self.header.line, Fault::RepeatedColumn(name.to_owned())));
            }
            self.usage.read.push(index);
        }
        self.container.parquet().into_iter().for_each(|parquet| parquet.end_choice(is_settled));
        Ok(())
    }

    /// Shows `find` the first rows, without consuming them, until it finds something.
    pub fn look_ahead<T>(&mut self, mut find: impl FnMut(&Row) -> Option<T>) -> Option<T> {
        let mut seen = 0;
        for index in 0.. {
            if index == self.ahead.len() {
                let next = self.cut(LOOK_BYTES << index.min(8)).transpose()?.and_then(Portion::decoded);
                self.ahead.push_back(next);
            }
            let found = self.ahead[index].as_ref().ok()?.look(|mut rows| {
                while seen <= RECORD_LIMIT && rows.advance() {
                    let row = &rows.row;
                    if let found @ Some(_) = find(row) {
                        return found;
                    }
                    let len = row.cells[..row.own()].iter().map(|cell| cell.written().len()).sum::<usize>();
                    // Each row counts as some bytes more than it has, for what is kept beside it.
                    seen +=
                        128 + Some(len.max(row.raw.len())).filter(|&it| it <= RECORD_LIMIT).unwrap_or(RECORD_LIMIT / 2);
                }
                None
            });
            if found.is_some() || seen > RECORD_LIMIT {
                return found;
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

    /// Flags that would read the first row, if its fields are nested or in prose.
    pub fn advice(&mut self) -> Option<String> {
        let (header, wanted, cues) = (self.header.clone(), self.wanted.clone(), self.cues.clone());
        self.look_ahead(|row| row.fault.is_none().then(|| advice_for(row, &header, &wanted, &*cues)))?
    }

    /// Puts those flags in place of an error about a missing column.
    pub fn advise(&mut self, error: InputError) -> InputError {
        match error.means_no_puzzles().then(|| self.advice()).flatten() {
            Some(flags) => InputError { line: error.line, ..Fault::Wrapped(flags).into() },
            None => error,
        }
    }

    /// The check that no answer stands outside the `chosen` columns, which `flags` would settle.
    pub fn unread(&mut self, chosen: [Option<Column>; 2], flags: &str, least_len: usize) -> Unread {
        self.usage.watch = Some((chosen.iter().flatten().cloned().collect(), least_len));
        let (header, wanted, cues, flags) =
            (self.header.clone(), self.wanted.clone(), self.cues.clone(), flags.to_owned());
        let with_example = move |row: &Row| {
            let example = advice_for(row, &header, &wanted, &*cues);
            example.map_or_else(|| flags.clone(), |example| format!("{flags}; try {example}"))
        };
        Unread::new(self.header.clone(), chosen, Box::new(with_example), least_len)
    }

    fn numbered(&mut self, contents: Contents) -> Portion {
        let (rows_before, len) = match &contents {
            Contents::Text(parsed) => (parsed.records_before, 0),
            Contents::Nested(records, _) => {
                (self.rows, records.iter().filter(|it| !it.fault().is_some_and(Fault::is_stray_text)).count())
            }
            Contents::Slice(slice) => (self.rows, slice.len()),
            Contents::Columns(_) => unreachable!("it is decoded after it is cut"),
        };
        self.rows += len as u64;
        Portion { contents, rows_before, usage: Arc::default() }
    }

    fn cut(&mut self, wanted: usize) -> Result<Option<Portion>, InputError> {
        Ok(self.container.cut(wanted)?.map(|contents| self.numbered(contents)))
    }

    /// All the rows. `open_grids` finds the cells in a sample of them.
    pub fn into_parts(mut self, open_grids: Option<OpenGrids>) -> Parts<Portion> {
        let usage = Arc::new(Usage { header: self.header.clone(), open_grids, ..std::mem::take(&mut self.usage) });
        let shared = usage.clone();
        let part = move |portion: Result<Portion, InputError>| Ok(ready(Portion { usage: shared.clone(), ..portion? }));
        let seen = std::mem::take(&mut self.ahead).into_iter();
        let Container::Text(mut stream) = self.container else {
            return Box::new(seen.chain(std::iter::from_fn(move || self.cut(usize::MAX).transpose())).map(part));
        };
        stream.layout.usage = Some(usage.clone());
        Box::new(seen.map(part).chain(parts(stream, move |parsed| Portion {
            rows_before: parsed.records_before,
            contents: Contents::Text(parsed),
            usage: usage.clone(),
        })))
    }
}

fn advice_for(row: &Row, header: &Header, wanted: &Wanted, cues: &dyn Cues) -> Option<String> {
    let is_deep = |cell: &Cell| matches!(cell, Cell::Json([b'[' | b'{', ..])) || cell.written().len() > 100;
    let may_help = wanted.records.is_none() && row.cells.iter().any(is_deep);
    may_help.then(|| wanted.survey(cues).flags_for(&row::object_of(row.members(header))))?
}

fn listed(names: &[String]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<String> = names.iter().take(SHOWN).map(|name| lines::excerpt(name.as_bytes())).collect();
    match names.len() {
        0 => "the table has no header".to_owned(),
        len => format!("the table has {}{}", shown.join(", "), if len > SHOWN { " and more" } else { "" }),
    }
}
