//! A table whose columns are being chosen, and then its portions.

use std::collections::VecDeque;
use std::sync::Arc;

use super::columns::{Column, Header, Role};
use super::container::Container;
use super::documents::Documents;
use super::json::Lists;
use super::parquet::Parquet;
use super::row::{self, Cell, Row};
use super::rows::Portion;
use super::search::Start;
use super::unread::Unread;
use super::wanted::Wanted;
use crate::source::error::NoSuchColumn;
use crate::source::{Cues, Fault, InputError, Ledger, RECORD_LIMIT, Stream, Text, lines};

pub struct Table {
    container: Container,
    /// It has no names if the table has no header.
    pub header: Header,
    wanted: Wanted,
    cues: Arc<dyn Cues>,
    /// Cut while looking ahead, and not yet handed out.
    ahead: VecDeque<Result<Portion, InputError>>,
    read: Vec<usize>,
    /// Present if rows are numbered, which costs a delimited table a second look at each.
    next_number: Option<u64>,
}

impl Table {
    pub fn open(
        text: Text,
        start: Start,
        ledger: Ledger,
        wanted: Wanted,
        numbers_rows: bool,
    ) -> Result<Table, InputError> {
        let cues = ledger.cues.clone();
        let mut header = Header::default();
        let mut cut = Vec::new();
        let container = match start {
            Start::Delimited(..) if wanted.records.is_some() => return Err(Fault::NotNested.into()),
            Start::Delimited(layout, found) => {
                header = found;
                Container::Delimited(Stream::new(text, layout, ledger))
            }
            Start::Json(mut layout) => {
                layout.lists = Lists::for_records(wanted.records.as_deref());
                let container;
                (container, cut) = Container::of_json(Stream::new(text, layout, ledger), &wanted, &cues)?;
                container
            }
            Start::Parquet => {
                let parquet = Parquet::open(&text, &wanted)?;
                if wanted.records.is_some() {
                    let documents = Documents::new(wanted.clone(), cues.clone());
                    Container::Nested(Box::new(Container::Parquet(parquet)), documents, Default::default())
                } else {
                    header.names = parquet.names();
                    Container::Parquet(parquet)
                }
            }
        };
        let next_number = numbers_rows.then_some(1);
        let mut table =
            Table { container, header, wanted, cues, ahead: VecDeque::new(), read: Vec::new(), next_number };
        table.ahead = cut.into_iter().map(|(portion, rows)| Ok(table.placed(portion, rows))).collect();
        Ok(table)
    }

    pub fn separator(&self) -> Option<u8> {
        if let Container::Delimited(stream) = &self.container { Some(stream.layout.separator) } else { None }
    }

    /// Whether each row has keys of its own, in place of a header.
    pub fn has_keys(&self) -> bool {
        matches!(self.container, Container::Json(_) | Container::Nested(..))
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
            self.read.push(index);
        }
        self.container.parquet().into_iter().for_each(|parquet| parquet.end_choice(is_settled));
        Ok(())
    }

    /// Shows `find` the first rows, without consuming them, until it finds something.
    pub fn look_ahead<T>(&mut self, mut find: impl FnMut(&Row) -> Option<T>) -> Option<T> {
        let mut seen = 0;
        for index in 0.. {
            if index == self.ahead.len() {
                let next = self.cut().transpose()?.and_then(Portion::for_keeping);
                self.ahead.push_back(next);
            }
            let found = self.ahead[index].as_ref().ok()?.read(|mut reader| {
                let unread = reader.rest.rest().len();
                // Each row counts as some bytes more than it has, for what is kept beside it.
                let mut weight = 0;
                while let Some(row) = reader.next_row().filter(|_| seen + weight <= RECORD_LIMIT) {
                    if let found @ Some(_) = find(row) {
                        return Ok(found);
                    }
                    let len = row.cells[..row.own()]
                        .iter()
                        .map(|cell| cell.written().len())
                        .sum::<usize>()
                        .max(row.raw.len());
                    weight += 128 + if len > RECORD_LIMIT { RECORD_LIMIT / 2 } else { len };
                }
                seen += if weight == 0 { unread + 128 } else { weight };
                Ok(None)
            });
            match found.ok()? {
                None if seen <= RECORD_LIMIT => {}
                found => return found,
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
        let header = self.header.clone();
        let is_deep = |cell: &Cell| matches!(cell, Cell::Json([b'[' | b'{', ..])) || cell.written().len() > 100;
        let value = |row: &Row| {
            (row.fault.is_none()).then(|| row.cells.iter().any(is_deep).then(|| row::object_of(row.members(&header))))
        };
        let value = self.wanted.records.is_none().then(|| self.look_ahead(value))???;
        self.wanted.survey(&*self.cues).flags_for(&value)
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
        let example = self.advice().map(|flags| format!("; try {flags}")).unwrap_or_default();
        Unread::new(self.header.clone(), chosen, format!("{flags}{example}"), least_len)
    }

    fn placed(&mut self, mut portion: Portion, rows: u64) -> Portion {
        portion.first_number = self.next_number.unwrap_or(0);
        portion.width = self.header.names.len();
        self.next_number = self.next_number.map(|number| number + rows);
        portion
    }

    fn cut(&mut self) -> Result<Option<Portion>, InputError> {
        Ok(self.container.cut(self.next_number.is_some())?.map(|(portion, rows)| self.placed(portion, rows)))
    }
}

impl Iterator for Table {
    type Item = Result<Portion, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut portion = self.ahead.pop_front().or_else(|| self.cut().transpose())?;
        portion.iter_mut().for_each(|portion| portion.read = self.read.clone());
        Some(portion)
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
