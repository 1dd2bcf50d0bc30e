//! A table whose columns are being chosen, and then its portions.

use std::collections::VecDeque;
use std::sync::Arc;

use super::advice::Advice;
use super::columns::{Column, ColumnFlags, Header, Role};
use super::container::{Container, LOOK_BYTES};
use super::documents::Documents;
use super::json::Lists;
use super::options::TableOptions;
use super::parquet::Parquet;
use super::path::Path;
use super::pattern::{OpenGrids, Usage};
use super::responses::Responses;
use super::row::{Cell, Field, Row};
use super::rows::{Contents, Portion};
use super::search::Start;
use super::survey::SAMPLED;
use super::syntax::{Syntax, TextTable};
use super::unread::Unread;
use super::{chat, names};
use crate::source::{Cues, InputError, Ledger, Parts, Stream, Text, parts, ready};
use crate::text::{Fault, NoSuchColumn, RECORD_LIMIT};

/// Advice is based on at most this many rows.
const MAX_SAMPLES: usize = 64;

pub struct Table {
    container: Container,
    /// The header, which has no names if the table lacks one.
    pub header: Header,
    options: TableOptions,
    cues: Arc<dyn Cues>,
    /// The portions that were cut while looking ahead, and have not been handed out yet.
    ahead: VecDeque<Result<Portion, InputError>>,
    usage: Usage,
    /// How many rows of Parquet or of documents have been cut.
    rows: u64,
}

impl Table {
    pub fn open(text: Text, start: Start, ledger: Ledger, options: TableOptions) -> Result<Table, InputError> {
        let cues = ledger.cues.clone();
        let stream = |text: Text, syntax: Syntax| Stream::new(text, TextTable { syntax, usage: None }, ledger);
        let mut header = Header::default();
        let (container, cut) = match start {
            Start::Delimited(..) if options.records.is_some() => return Err(Fault::NotNested.into()),
            Start::Delimited(mut layout, found) => {
                header = found;
                layout.width = Some(header.names.len()).filter(|&width| width > 0);
                (Container::Text(stream(text, Syntax::Delimited(layout))), Vec::new())
            }
            Start::Json(mut layout) => {
                layout.lists = Lists::for_records(options.records.as_deref());
                Container::of_json(stream(text, Syntax::Json(layout)), &options, &cues)
            }
            Start::Parquet if options.records.is_some() => {
                let parquet = Box::new(Container::Parquet(Parquet::open(&text, &options)?));
                (Container::Nested(parquet, Documents::new(options.clone(), cues.clone())), Vec::new())
            }
            Start::Parquet => {
                let parquet = Parquet::open(&text, &options)?;
                header.names = parquet.names();
                (Container::Parquet(parquet), Vec::new())
            }
        };
        let mut table =
            Table { container, header, options, cues, ahead: VecDeque::new(), usage: Usage::default(), rows: 0 };
        table.ahead = cut.into_iter().map(|contents| Ok(table.numbered(contents?))).collect();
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
                // An optional column is looked for in the first row only, so that a pipe is not held up.
                let is_settled = found.is_some() || (role.flag.is_none() && row.fault.is_none());
                is_settled.then_some(found)
            })
            .flatten()
        } else {
            Column::among(&names, name).map_err(|fault| InputError::at(self.header.line, fault))?
        };
        // If every list is empty, there is no record to show that the column is missing.
        let has_content = |row: &Row| (!matches!(row.fault, Some(Fault::NothingAt(_)))).then_some(());
        if found.is_none() && self.options.records.is_some() && self.look_ahead(has_content).is_none() {
            return Ok(Some(Column::keyed(name)));
        }
        if found.is_some() || role.given.is_none() {
            return Ok(found);
        }
        Err(self.no_such_column(name, role.flag.unwrap_or_default(), listed(&names)))
    }

    fn no_such_column(&mut self, name: &str, flag: &'static str, available: String) -> InputError {
        let fault = Fault::NoSuchColumn(NoSuchColumn { name: name.to_owned(), flag, available }.into());
        self.or_file_error(InputError { line: (self.header.line > 0).then_some(self.header.line), ..fault.into() })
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

    /// A [`Table::required`] column whose path leads to a value in some row near the start.
    pub fn existing(&mut self, role: Role) -> Result<Column, InputError> {
        match self.required(role)? {
            column @ Column::Path(_) if self.look_ahead(|row| row.leads_anywhere(&column).then_some(())).is_none() => {
                let (name, flag) = (role.given.unwrap_or_default(), role.flag.unwrap_or_default());
                Err(self.no_such_column(name, flag, "the path leads nowhere".to_owned()))
            }
            column => Ok(column),
        }
    }

    /// The columns of `--keep` or `--group-by`.
    pub fn kept_columns(&mut self) -> Result<Vec<Column>, InputError> {
        let (flag, names) = (Some(self.options.keep_flag), self.options.keep.clone());
        names.iter().map(|name| self.existing(Role { flag, given: Some(name), usual: None })).collect()
    }

    /// Declares the columns that are read, the record's first. A column that no flag picked must have a unique name.
    /// Unless the choice `is_settled`, the other fields are still searched for answers.
    pub fn will_read(&mut self, columns: &[Option<&Column>], is_settled: bool) -> Result<(), InputError> {
        for column in columns.iter().flatten() {
            let name = column.name(&self.header);
            self.container.parquet().into_iter().for_each(|parquet| parquet.read_also(name));
            let Some(index) = column.root_index() else { continue };
            let names = &self.header.names;
            let is_given = self
                .options
                .given
                .iter()
                .flatten()
                .any(|it| Column::among(names, it).ok().flatten().as_ref() == Some(column));
            if !is_given && !name.is_empty() && names.iter().filter(|it| it.eq_ignore_ascii_case(name)).count() > 1 {
                return Err(InputError::at(self.header.line, Fault::RepeatedColumn(name.to_owned())));
            }
            self.usage.read.push(index);
        }
        self.usage.starts_with_id =
            self.header.names.first().is_none_or(|name| names::is_id(name)) && !self.usage.read.contains(&0);
        self.container.parquet().into_iter().for_each(|parquet| parquet.end_choice(is_settled));
        Ok(())
    }

    /// Calls `find` on the first rows, without consuming them, until it returns something.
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
                    // Each row counts for some extra bytes, to cover the bookkeeping that is kept with it.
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

    /// Returns `error`, unless looking ahead met a fault of the file, which is then the likelier cause.
    pub fn or_file_error(&mut self, error: impl Into<InputError>) -> InputError {
        let fault =
            if let Some(Err(_)) = self.ahead.back() { self.ahead.pop_back().and_then(Result::err) } else { None };
        fault.unwrap_or_else(|| error.into())
    }

    /// The path of the rows, if a longer path for `--records` could start with it.
    fn records_path(&self) -> Option<Path> {
        match &self.container {
            Container::Nested(_, documents) => documents.path.as_deref().cloned(),
            Container::Text(_) if !self.has_keys() => None,
            _ => Some(Path::default()),
        }
    }

    fn adviser(&self) -> Adviser {
        let (header, options, cues) = (self.header.clone(), self.options.clone(), self.cues.clone());
        Adviser { header, options, cues, records: self.records_path() }
    }

    /// The advice for the first rows, if their fields are nested or in prose.
    pub fn advice(&mut self) -> Option<Advice> {
        let (adviser, mut samples) = (self.adviser(), Vec::new());
        self.look_ahead(|row| {
            samples.extend(adviser.sample(row));
            (samples.len() >= MAX_SAMPLES || adviser.options.records.is_some()).then_some(())
        });
        adviser.advice(&samples)
    }

    /// Replaces an error about a missing column with advice, if there is any.
    pub fn advise(&mut self, error: InputError) -> InputError {
        match error.means_no_puzzles().then(|| self.advice()).flatten() {
            Some(advice) => InputError { line: error.line, ..Fault::from(advice).into() },
            None => error,
        }
    }

    /// The error for a table that is to be scored, and in which no answers were found.
    pub fn lack_of_answers(&mut self) -> InputError {
        if let Some(advice @ (Advice::Flags(_) | Advice::NoPuzzles(_))) = self.advice() {
            return Fault::from(advice).into();
        }
        let columns = self.first_columns();
        let names: Vec<String> = columns.iter().map(|column| column.name(&self.header).to_owned()).collect();
        let ColumnFlags { answer, no_answers, .. } = self.options.flags;
        let alone = no_answers.filter(|_| self.options.extract.is_some());
        let alone = alone.map(|flag| format!(", or read the prompts alone with {flag}")).unwrap_or_default();
        self.or_file_error(Fault::Unclear(format!(
            "found no answers to grade; {}; name them with {answer}{alone}",
            listed(&names)
        )))
    }

    /// The columns in which the first valid row has an unfinished puzzle, each with whether it is named as a puzzle.
    pub fn puzzle_columns(&mut self) -> Vec<(Column, bool)> {
        let header = self.header.clone();
        let first = |row: &Row| row.fault.is_none().then(|| row.object(0..row.visible(), &header));
        let object = self.look_ahead(first).unwrap_or_else(|| b"{}".to_vec());
        let paths = self.options.survey(&*self.cues).puzzles_in(&object);
        let column = |(path, is_named): (Path, bool)| {
            let name = if path.0.len() == 1 { path.name().to_owned() } else { path.to_string() };
            Some((self.column(Role::optional(&name)).ok()??, is_named))
        };
        paths.into_iter().filter_map(column).collect()
    }

    /// Whether a column holds a chat, in the first row that has anything there.
    pub fn holds_chats(&mut self, column: &Column) -> bool {
        let is_chat = |field: Field| (!matches!(&*field.text, b"" | b"[]")).then(|| chat::has_reply(&field).is_some());
        self.look_ahead(|row| is_chat(row.get(column))).unwrap_or(true)
    }

    /// The column of chats that stands in for a missing puzzle or answer.
    pub fn messages(&mut self) -> Option<Column> {
        self.column(Role::optional(chat::MESSAGES)).ok()?.filter(|column| self.holds_chats(column))
    }

    /// The reader of the answers in `column`. `record` is the column of their puzzles.
    pub fn responses(&self, column: Column, record: Option<&Column>) -> Responses {
        let (header, cues, flags) = (self.header.clone(), self.cues.clone(), self.options.flags);
        Responses { column, record: record.cloned(), header, records: self.records_path(), flags, cues }
    }

    /// Builds the check that no answer lies outside the `chosen` columns. Its message suggests `flags`.
    pub fn unread(&mut self, chosen: [Option<Column>; 2], flags: &str, min_len: usize) -> Unread {
        // In a model's log, any text may be the response.
        let prose = self.options.extract.map(|_| self.cues.clone());
        let min_len = if prose.is_some() { 1 } else { min_len };
        self.usage.answer_search = Some((chosen.iter().flatten().cloned().collect(), min_len));
        let (adviser, flags) = (self.adviser(), flags.to_owned());
        // One row alone may not show that a field is ambiguous. Only buffered rows are used, so no pipe is held up.
        let mut first = Vec::new();
        for portion in self.ahead.iter().take(1).flatten() {
            portion.look(|mut rows| {
                while first.len() < SAMPLED && first.last().is_none_or(|it: &Sample| it.is_deep) && rows.advance() {
                    first.push(adviser.sample(&rows.row)?);
                }
                Some(())
            });
        }
        let with_example = move |row: &Row| {
            let samples = adviser.sample(row).map(|own| [&first[..], &[own]].concat());
            let example = samples.and_then(|samples| adviser.advice(&samples)).and_then(Advice::flags);
            example.map_or_else(|| flags.clone(), |example| format!("{flags}; try {example}"))
        };
        Unread::new(self.header.clone(), chosen, Box::new(with_example), min_len, prose)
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

    fn cut(&mut self, size: usize) -> Result<Option<Portion>, InputError> {
        Ok(self.container.cut(size)?.map(|contents| self.numbered(contents)))
    }

    /// All the rows, in parts. `open_grids` finds the cells in a sample row, for the fast path.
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

/// A row as JSON: its own fields, and those around it.
#[derive(Clone)]
struct Sample {
    objects: [Vec<u8>; 2],
    /// Whether some field is nested or in prose. For any other table, the plain error says enough.
    is_deep: bool,
}

struct Adviser {
    header: Header,
    options: TableOptions,
    cues: Arc<dyn Cues>,
    records: Option<Path>,
}

impl Adviser {
    fn sample(&self, row: &Row) -> Option<Sample> {
        let has_names = !row.is_bare_value && (!row.keys.is_empty() || !self.header.names.is_empty());
        let is_deep = |cell: &Cell| matches!(cell, Cell::Json([b'[' | b'{', ..])) || cell.written().len() > 100;
        let outer = row.own()..if row.is_first_in_scope { row.visible() } else { 0 };
        (has_names && row.fault.is_none() && self.options.records.is_none()).then(|| Sample {
            objects: [0..row.own(), outer].map(|positions| row.object(positions, &self.header)),
            is_deep: row.cells.iter().any(is_deep),
        })
    }

    fn advice(&self, samples: &[Sample]) -> Option<Advice> {
        let paths = [self.records.clone().unwrap_or_default(), Path::default()];
        let values = samples.iter().flat_map(|it| paths.iter().cloned().zip(it.objects.iter().map(Vec::as_slice)));
        let advice = self.options.survey(&*self.cues).advice(values, self.records.is_some());
        advice.filter(|advice| matches!(advice, Advice::NoPuzzles(_)) || samples.iter().any(|it| it.is_deep))
    }
}

fn listed(names: &[String]) -> String {
    match names.iter().all(String::is_empty) {
        true => "the table has no header".to_owned(),
        false => format!("the table has {}", names::listed(names.iter())),
    }
}
