//! Finding a table's columns by name, number or path.

use std::ops::Range;

use super::path::{self, Path, Step};
use super::row::{Cell, Field, Kept, Row, object_of};
use crate::text::{Fault, lines};

/// The names of a table's columns: its header, or the keys of a JSON object.
#[derive(Clone, Default)]
pub struct Header {
    pub line: u64,
    pub names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    Index(usize),
    Key(String),
    Path(Box<PathColumn>),
}

/// A column that is nested inside another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathColumn {
    /// The path as it was typed. A key with exactly this spelling takes precedence over the path.
    spelled: String,
    pub path: Path,
    /// The column that the path's first step leads to.
    root: Column,
}

/// What a column is wanted for.
#[derive(Clone, Copy)]
pub struct Role<'a> {
    /// The flag that can name the column, if there is one.
    pub flag: Option<&'static str>,
    /// The name, number or path that the flag gave.
    pub given: Option<&'a str>,
    /// The column's default name.
    pub usual: Option<&'a str>,
}

impl<'a> Role<'a> {
    /// A column that no flag names, and that a table may lack.
    pub fn optional(name: &'a str) -> Self {
        Role { flag: None, given: None, usual: Some(name) }
    }
}

/// The flags that name a command's columns.
#[derive(Clone, Copy)]
pub struct ColumnFlags {
    pub record: &'static str,
    pub answer: &'static str,
    /// The flag that names the column of a record with no answer.
    pub lone_record: &'static str,
    pub no_answers: Option<&'static str>,
}

/// Parses a name as a path, and returns its first key too. Returns `None` if the name is a plain key.
fn as_path(name: &str) -> Option<(String, Path)> {
    let path = Path::parse(name).ok().filter(|path| !path.0.contains(&Step::Each))?;
    let Step::Key(first) = path.0.first()?.clone() else { return None };
    (first != name).then_some((first, path))
}

impl Column {
    /// The column of a name or path, in rows that have keys.
    pub fn keyed(name: &str) -> Column {
        match as_path(name) {
            Some((first, path)) => {
                Column::Path(Box::new(PathColumn { spelled: name.to_owned(), path, root: Column::Key(first) }))
            }
            None => Column::Key(name.to_owned()),
        }
    }

    /// Finds a column among `names` by its name, or else by its number or path.
    pub(super) fn among(names: &[String], wanted: &str) -> Result<Option<Column>, Fault> {
        let matching = |is_match: &dyn Fn(&str) -> bool| (0..names.len()).filter(|&it| is_match(&names[it])).collect();
        let exact: Vec<usize> = matching(&|name| name == wanted);
        let loose: Vec<usize> = matching(&|name| {
            [wanted, wanted.trim_start_matches('.')].iter().any(|it| name.trim().eq_ignore_ascii_case(it.trim()))
        });
        let number = wanted.parse::<usize>().ok().filter(|number| (1..=names.len()).contains(number));
        match (&exact[..], &loose[..], as_path(wanted)) {
            ([index], ..) | ([], [index], _) => Ok(Some(Column::Index(*index))),
            ([], [], None) => Ok(number.map(|number| Column::Index(number - 1))),
            ([], [], Some((first, path))) => {
                let root = names.iter().position(|name| name.eq_ignore_ascii_case(&first)).map(Column::Index);
                Ok(root.map(|root| Column::Path(Box::new(PathColumn { spelled: wanted.to_owned(), path, root }))))
            }
            _ => Err(Fault::RepeatedColumn(wanted.to_owned())),
        }
    }

    /// The header index of this column, or of the column that it is nested in.
    pub fn root_index(&self) -> Option<usize> {
        match self {
            Column::Index(index) => Some(*index),
            Column::Key(_) => None,
            Column::Path(inside) => inside.root.root_index(),
        }
    }

    pub fn name<'a>(&'a self, header: &'a Header) -> &'a str {
        match self {
            Column::Index(index) => header.names.get(*index).map_or("", String::as_str),
            Column::Key(key) => key,
            Column::Path(inside) => &inside.spelled,
        }
    }

    /// The column's name, or the last key of its path.
    pub fn last_name<'a>(&'a self, header: &'a Header) -> &'a str {
        if let Column::Path(inside) = self { inside.path.name() } else { self.name(header) }
    }

    pub fn path(&self, header: &Header) -> Path {
        match (self, self.name(header)) {
            (Column::Path(inside), _) => inside.path.clone(),
            (_, ".") => Path::default(),
            (_, name) => Path(vec![Step::Key(name.to_owned())]),
        }
    }

    /// The object that contains this column, unless that is the row.
    pub fn parent(&self) -> Option<Column> {
        let Column::Path(inside) = self else { return None };
        let last_key = inside.path.0.iter().rposition(|step| matches!(step, Step::Key(_))).filter(|&it| it > 0)?;
        let path = Path(inside.path.0[..last_key].to_vec());
        Some(Column::Path(Box::new(PathColumn { spelled: path.to_string(), path, root: inside.root.clone() })))
    }

    /// The name or the number, for a message.
    pub fn label(&self, header: &Header) -> String {
        match (self.name(header), self) {
            ("", Column::Index(index)) => format!("column {}", index + 1),
            (name, _) => lines::excerpt(name.as_bytes()),
        }
    }
}

impl<'a> Row<'a> {
    /// The index of a column among the row's cells.
    #[inline(always)]
    pub fn position(&self, column: &Column) -> Option<usize> {
        match column {
            Column::Index(index) => (*index < self.cells.len()).then_some(*index),
            Column::Key(key) => self.keys.iter().position(|it| it == key).or_else(|| self.loose_position(key)),
            Column::Path(inside) => self.spelled_position(inside),
        }
    }

    fn loose_position(&self, key: &str) -> Option<usize> {
        let is_itself = key == "." && self.raw.starts_with(b"[") && !self.keys.is_empty();
        let is_it = |it: &str| it.len() >= key.len() && lines::trim_str(it).eq_ignore_ascii_case(key);
        self.keys.iter().position(|it| is_it(it)).or(is_itself.then_some(0))
    }

    fn spelled_position(&self, PathColumn { spelled, path, root }: &PathColumn) -> Option<usize> {
        let spelled_so = self.keys.iter().position(|it| it == spelled || Some(&**it) == spelled.strip_prefix('.'));
        spelled_so.or_else(|| self.position(root).filter(|_| path.0.len() == 1))
    }

    #[inline(always)]
    pub fn cell(&self, column: &Column) -> Option<Cell<'a>> {
        Some(self.cells[self.position(column)?])
    }

    /// Like [`Row::cell`], but also follows a path into a JSON cell. It does not parse JSON that is stored as text.
    pub fn cell_at(&self, column: &Column) -> Option<Cell<'a>> {
        let Column::Path(inside) = column else { return self.cell(column) };
        self.cell(column).or_else(|| match self.cell(&inside.root)? {
            Cell::Json(value) => path::follow(value, &inside.path.0[1..]).map(Cell::Json),
            _ => None,
        })
    }

    /// The index of a column among the record's own cells.
    #[inline(always)]
    pub fn own_position(&self, column: &Column) -> Option<usize> {
        self.position(column).filter(|&position| position < self.own())
    }

    /// The index of a column, or of the column that it is nested in, among the record's own cells.
    pub fn own_root(&self, column: &Column) -> Option<usize> {
        let root = || if let Column::Path(inside) = column { self.own_position(&inside.root) } else { None };
        self.own_position(column).or_else(root)
    }

    /// A field of the record itself. It is null if the record lacks it, even if an enclosing object has it.
    #[inline(always)]
    pub fn get_own(&self, column: &Column) -> Field<'a> {
        match (self.own_position(column), column) {
            (Some(position), _) => self.cells[position].field(),
            (None, Column::Path(inside)) => self.follow(inside, usize::MAX, self.own()).unwrap_or(Field::NULL),
            (None, _) => Field::NULL,
        }
    }

    /// A field of the record, or else of an enclosing object. It is null if neither has it.
    #[inline(always)]
    pub fn get(&self, column: &Column) -> Field<'a> {
        match (self.cell(column), column) {
            (Some(cell), _) => cell.field(),
            (None, Column::Path(inside)) => self.follow(inside, usize::MAX, self.cells.len()).unwrap_or(Field::NULL),
            (None, _) => Field::NULL,
        }
    }

    /// Follows up to `max_steps` steps of a path, from the first of the leading `cells` cells in which that succeeds.
    #[inline(never)]
    fn follow(&self, PathColumn { path, root, .. }: &PathColumn, max_steps: usize, cells: usize) -> Option<Field<'a>> {
        let steps = &path.0[1..path.0.len().min(max_steps)];
        let first = self.position(root)?;
        let is_root = |&position: &usize| {
            position == first || self.keys.get(position).is_some_and(|key| *key == self.keys[first])
        };
        (first..cells).filter(is_root).find_map(|position| match self.cells[position] {
            cell if steps.is_empty() => Some(cell.field()),
            Cell::Json(value @ [b'[' | b'{', ..]) => Some(Cell::Json(path::follow(value, steps)?).field()),
            cell => Some(Cell::Json(path::follow(&cell.as_container()?, steps)?).field().to_static()),
        })
    }

    /// Whether the row has a column, or the column that it is nested in.
    pub fn has_start_of(&self, column: &Column) -> bool {
        self.position(column).is_some()
            || matches!(column, Column::Path(inside) if self.position(&inside.root).is_some())
    }

    /// Whether the row has a path's keys up to its first index. The list there may be too short in any one row.
    pub(super) fn leads_anywhere(&self, column: &Column) -> bool {
        let keys = |inside: &PathColumn| inside.path.0.iter().take_while(|step| matches!(step, Step::Key(_))).count();
        self.position(column).is_some()
            || matches!(column, Column::Path(inside) if self.follow(inside, keys(inside), self.cells.len()).is_some())
    }

    #[inline(always)]
    pub fn kept(&self, columns: &[Column]) -> Kept<'a> {
        match columns {
            [] => Kept::None,
            [column] => Kept::One(self.get(column)),
            _ => Kept::Several(columns.iter().map(|column| self.get(column)).collect()),
        }
    }

    pub fn column(&self, position: usize) -> Column {
        self.keys.get(position).map_or(Column::Index(position), |key| Column::Key(key.to_string()))
    }

    #[inline]
    pub fn name<'n>(&'n self, position: usize, header: &'n Header) -> &'n str {
        self.keys.get(position).map(|key| &**key).or_else(|| Some(header.names.get(position)?)).unwrap_or_default()
    }

    /// The cells at `positions` as a JSON object.
    pub(super) fn object(&self, positions: Range<usize>, header: &Header) -> Vec<u8> {
        object_of(positions.map(|position| (self.name(position, header), self.cells[position].field())))
    }
}

/// Caches what was last read from a field around the records, since one prompt may enclose several answers.
pub struct OuterCache<'a, T> {
    text: &'a [u8],
    value: Option<T>,
    /// Whether two records have shared a field. Until then, a copy would only cost time.
    is_shared: bool,
}

impl<T> Default for OuterCache<'_, T> {
    fn default() -> Self {
        OuterCache { text: &[], value: None, is_shared: false }
    }
}

impl<'a, T: Clone> OuterCache<'a, T> {
    #[inline(always)]
    pub fn or_read(&mut self, row: &Row<'a>, column: &Column, read: impl FnOnce() -> T) -> T {
        let has_outer = row.own() < row.cells.len() && row.fault.is_none();
        self.or_read_at(row, has_outer.then(|| row.position(column)).flatten(), read)
    }

    #[inline(always)]
    pub fn or_read_at(&mut self, row: &Row<'a>, position: Option<usize>, read: impl FnOnce() -> T) -> T {
        let Some(outer) = position.filter(|&it| it >= row.own()) else { return read() };
        let text = row.cells[outer].written();
        let is_same = std::ptr::eq(self.text, text);
        (self.text, self.is_shared) = (text, self.is_shared || is_same);
        self.value.take_if(|_| !is_same);
        if self.is_shared { self.value.get_or_insert_with(read).clone() } else { read() }
    }
}
