//! Finds the fields with a record's right answer: in the record, in an enclosing object, or beside its puzzle.

use std::borrow::Cow;

use super::settings::Settings;
use crate::puzzles::sudoku::grid::Grid;
use crate::source::InputError;
use crate::source::table::{Cell, Column, Field, Header, OuterCache, Path, Role, Row, Table, chat, children, names};
use crate::text::sudoku::notation::Notation;
use crate::text::sudoku::{field, scan};
use crate::text::{Extract, lines};

pub const FLAG: &str = "--reference-column";
/// The objects in which reasoning-gym and verl keep the right answer.
const HOLDERS: [&str; 2] = ["metadata", "reward_model"];

/// The names and paths that may hold references, which Parquet must decode.
pub fn columns(settings: &Settings) -> Vec<String> {
    let last_name = |it: &String| Some(Path::parse(it).ok()?.name().to_owned());
    let usual = names::REFERENCES.iter().flat_map(|name| [name.to_string(), format!("{name}s")]);
    let names = usual.chain(settings.shared.answer_column.as_ref().and_then(last_name));
    let named = [&settings.shared.record_column, &settings.shared.answer_column].into_iter().flatten();
    let parents: Vec<Column> =
        named.filter_map(|name| Column::keyed(name).parent()).chain(HOLDERS.map(Column::keyed)).collect();
    let inside = |name: String| {
        let paths = parents.iter().map(|parent| format!("{}.{name}", parent.name(&Header::default())));
        paths.chain([name.clone()]).collect::<Vec<_>>()
    };
    match &settings.reference_column {
        _ if settings.no_answers => Vec::new(),
        Some(column) => vec![column.clone()],
        None => names.flat_map(inside).collect(),
    }
}

/// The grids that were last read from each reference in the objects around a record.
pub type ReferenceCache<'a> = Vec<OuterCache<'a, Vec<Grid<'a>>>>;

pub struct References {
    header: Header,
    answer: Column,
    /// The column that the user named.
    named: Option<Column>,
    /// The objects that may hold references, each with the answer's key if the answer lies there too.
    beside: Vec<(Column, Option<String>)>,
    /// The indices of the reference columns, if the table has a header.
    in_header: Vec<usize>,
    extract: Option<Extract>,
}

impl References {
    pub fn named(table: &mut Table, settings: &Settings) -> Result<Option<Column>, InputError> {
        let Some(name) = &settings.reference_column else { return Ok(None) };
        table.existing(Role { flag: Some(FLAG), given: Some(name), usual: None }).map(Some)
    }

    /// Returns `None` if no row can have a reference.
    pub fn new(
        table: &Table,
        [puzzle, answer]: [&Column; 2],
        named: Option<Column>,
        settings: &Settings,
    ) -> Option<Self> {
        let header = table.header.clone();
        let of_answer =
            Path([settings.shared.records.as_deref().map_or(&[][..], |it| &it.0), &answer.path(&header).0].concat());
        let mut parents: Vec<Column> = [puzzle, answer].into_iter().filter_map(Column::parent).collect();
        let is_new =
            |it: &Column| table.has_keys() && !parents.iter().any(|parent| parent.path(&header) == it.path(&header));
        parents.extend(HOLDERS.map(Column::keyed).into_iter().filter(is_new).collect::<Vec<_>>());
        parents.dedup();
        let with_key = |parent: Column| {
            let steps = parent.path(&header).0;
            let key = [&answer.path(&header), &of_answer]
                .into_iter()
                .find_map(|it| Some(Path(it.0.strip_prefix(&steps[..])?.to_vec()).keys().next()?.to_owned()));
            (parent, key)
        };
        let beside: Vec<_> = parents.into_iter().filter(|_| named.is_none()).map(with_key).collect();
        let extract = settings.shared.extract;
        let mut references =
            References { header, answer: answer.clone(), named, beside, in_header: Vec::new(), extract };
        let names = references.header.names.iter().enumerate();
        let is_reference = |&(index, name): &(usize, &String)| {
            references.is_its_name(name) && Some(index) != answer.root_index() && references.named.is_none()
        };
        references.in_header = names.filter(is_reference).map(|(index, _)| index).collect();
        let is_open = table.has_keys() || references.named.is_some() || !references.beside.is_empty();
        (is_open || !references.in_header.is_empty()).then_some(references)
    }

    #[inline]
    fn is_its_name(&self, name: &str) -> bool {
        match &self.named {
            Some(named) => name.eq_ignore_ascii_case(named.name(&self.header)),
            None => {
                names::find(&names::REFERENCES, name).is_some()
                    || (!name.is_empty() && name.eq_ignore_ascii_case(self.answer.last_name(&self.header)))
            }
        }
    }

    /// Whether a field is the reference that the user named, and so not an unread answer.
    pub fn is_named(&self, name: &str) -> bool {
        self.named.as_ref().is_some_and(|it| it.last_name(&self.header).eq_ignore_ascii_case(name))
    }

    /// Gives `take` each reference field, with its index if it is one of the row's cells.
    #[inline(always)]
    fn each<'a>(&self, row: &Row<'a>, mut take: impl FnMut(Option<usize>, Field<'a>)) {
        let mut of_cell =
            |position: usize| row.cells.get(position).into_iter().for_each(|it| take(Some(position), it.field()));
        self.in_header.iter().copied().for_each(&mut of_cell);
        let is_answer = |&position: &usize| position < row.own() && Some(position) == row.own_root(&self.answer);
        let keyed = (0..row.visible().min(row.keys.len())).filter(|&position| self.is_its_name(&row.keys[position]));
        keyed.filter(|position| !is_answer(position)).for_each(of_cell);
        if let Some(named @ (Column::Index(_) | Column::Path(_))) = self.named.as_ref().filter(|it| **it != self.answer)
        {
            take(None, row.get(named));
        }
        for (parent, answer) in &self.beside {
            let parent = row.get(parent);
            for (key, value) in parent.as_container().iter().flat_map(|object| children(object)) {
                let key = lines::decode(&key);
                if self.is_its_name(&key) && answer.as_deref() != Some(&key) {
                    take(None, Cell::Json(value).field().to_static());
                }
            }
        }
    }

    /// Whether a row with this one's columns could have a reference field.
    pub fn may_be_in(&self, row: &Row) -> bool {
        self.beside.iter().any(|(parent, _)| row.has_start_of(parent)) || self.are_in(row)
    }

    /// Whether a row has a reference field.
    pub fn are_in(&self, row: &Row) -> bool {
        let mut is_found = false;
        self.each(row, |_, _| is_found = true);
        is_found
    }

    /// The grids of a row's references. The judge needs none if all are written just as the answer is.
    #[inline]
    pub fn of<'a>(&self, row: &Row<'a>, notation: &Notation, cache: &mut ReferenceCache<'a>) -> Vec<Grid<'a>> {
        let answer = row.plain_text(row.own_position(&self.answer));
        let (mut grids, mut same, mut index) = (Vec::new(), None, 0);
        self.each(row, |position, field| {
            if answer == Some(&*field.text) {
                same = Some(field);
            } else if position.is_some_and(|position| position >= row.own()) {
                cache.resize_with(cache.len().max(index + 1), OuterCache::default);
                grids.extend(cache[index].or_read_at(row, position, || read(field, notation, self.extract)));
                index += 1;
            } else if field.text.len() >= notation.shape.cells() {
                let own = read(field, notation, self.extract);
                if grids.is_empty() { grids = own } else { grids.extend(own) }
            }
        });
        if let Some(field) = same.filter(|_| !grids.is_empty()) {
            grids.extend(read(field, notation, self.extract));
        }
        grids
    }
}

/// Reads a reference, which is one grid or a list of all the right ones.
pub fn read<'a>(field: Field<'a>, notation: &Notation, extract: Option<Extract>) -> Vec<Grid<'a>> {
    if let Cow::Borrowed(text) = field.text
        && let Ok(grid) = scan::grid(text, notation)
    {
        return vec![grid];
    }
    let grid = |field: &Field| {
        field::answer(&field.text, notation, extract.and(Some(Extract::Last))).ok().map(Grid::into_owned)
    };
    let value = field.as_container().unwrap_or_default();
    match (chat::Chat::of(&value), scan::grid(&field.text, notation)) {
        (_, Ok(grid)) => vec![grid.into_owned()],
        (Some(chat), _) => grid(&chat.reply()).into_iter().collect(),
        _ if value.is_empty() => grid(&field).into_iter().collect(),
        _ => children(&value).filter_map(|(_, it)| grid(&Cell::Json(it).field())).collect(),
    }
}
