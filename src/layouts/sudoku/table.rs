//! Tables of puzzles and answers, and JSON boards.

use std::borrow::Cow;
use std::sync::Arc;

use super::columns::{self, Choice, Columns};
use super::feeder::{Extras, Feeder};
use super::line;
use super::pattern::{self, Sample};
use super::record::{Receiver, Record, Task, tasks};
use super::references::{ReferenceCache, References};
use super::settings::Settings;
use crate::layouts::tasks::{Notes, TaskEnd, Tasks};
use crate::puzzles::sudoku::canonical::Form;
use crate::puzzles::sudoku::grid::Grid;
use crate::puzzles::sudoku::shape::Shape;
use crate::puzzles::sudoku::{cell, rules};
use crate::source::InputError;
use crate::source::pattern::Draft;
use crate::source::table::{
    Advice, Cell, Column, Field, OpenGrids, OuterCache, Responses, Row, Rows, Table, Unchosen, Unread, chat, names,
};
use crate::text::sudoku::field;
use crate::text::sudoku::flaw::Flaw;
use crate::text::sudoku::notation::Notation;
use crate::text::sudoku::scan::{self, Read};
use crate::text::sudoku::sizes::puzzle_of_own_size;
use crate::text::{Extract, lines};

type Recorded<'a> = Result<Record<'a>, InputError>;

/// What was learnt from earlier rows, and from the fields around them.
#[derive(Default)]
struct Outer<'a> {
    puzzle: OuterCache<'a, Read<'a>>,
    references: ReferenceCache<'a>,
    /// Whether the row is known to have no reference, from an earlier one with the same columns.
    lacks_references: bool,
}

struct GridTable {
    choice: Choice,
    responses: Option<Responses>,
    references: Option<References>,
    kept: Vec<Column>,
    settings: Arc<Settings>,
    extract: Option<Extract>,
    /// The notations to try on each record, if sizes are mixed.
    mixed: Vec<Notation>,
    /// The check for unread answers, unless no other field can be an answer.
    unread: Option<Unread>,
    notes: Notes,
}

pub fn open(mut table: Table, settings: Arc<Settings>, stated_records: Option<u64>) -> Result<Tasks<Task>, InputError> {
    let kept = table.kept_columns()?;
    let reference = References::named(&mut table, &settings)?;
    let choice = columns::choose(&mut table, &settings, reference.as_ref())?;
    let notation = choice.notation;
    let header = table.header.clone();
    let extract = settings.shared.extract;
    table.set_chunk_limit(settings.chunk_limit(notation.shape));
    let mut notes = Notes { stated_records, ..Notes::default() };
    let (mut unread, mut responses, mut references) = (None, None, None);
    if let Some(Columns { puzzle, answer }) = &choice.columns {
        table.will_read(&[Some(puzzle), answer.as_ref(), reference.as_ref()], settings.is_settled())?;
        responses = answer.clone().map(|answer| table.responses(answer, Some(puzzle)));
        references = answer.as_ref().and_then(|answer| References::new(&table, [puzzle, answer], reference, &settings));
        let answers =
            answer.as_ref().map_or("no answers".to_owned(), |it| format!("answers from {}", it.label(&header)));
        let advice = choice
            .is_a_guess
            .then(|| table.advice())
            .flatten()
            .and_then(Advice::flags)
            .map(|flags| format!("; no puzzle was found there, so try {flags}"));
        notes.remark = Some(format!("puzzles from {}, {answers}{}", puzzle.label(&header), advice.unwrap_or_default()));
        let flags = "--answer-column, or check the puzzles alone with --no-answers";
        let min_len = if settings.sizes.is_mixed { 16 } else { notation.shape.cells() };
        unread = (!settings.is_settled()).then(|| table.unread([Some(puzzle.clone()), answer.clone()], flags, min_len));
    }
    let mixed = if settings.sizes.is_mixed { settings.sizes.candidates() } else { Vec::new() };
    let is_regular = extract.is_none() && mixed.is_empty() && !settings.shared.names_itself();
    let grids = Arc::new(GridTable { choice, responses, references, kept, settings, extract, mixed, unread, notes });
    let learner = grids.clone();
    let open_grids: OpenGrids = Box::new(move |row, draft| learner.open_grids(row, draft));
    let parts = table.into_parts(is_regular.then_some(open_grids));
    Ok(tasks(parts, move |portion, receiver| portion.read(|rows| grids.hand_rows(rows, receiver))))
}

impl GridTable {
    fn open_grids(&self, row: &Row, draft: &mut Draft) -> Option<()> {
        let notation = &self.choice.notation;
        let cells: Vec<Cell> = match &self.choice.columns {
            Some(Columns { puzzle, answer }) if !row.is_bare_value => {
                [puzzle].into_iter().chain(answer).map(|column| row.cell_at(column)).collect::<Option<_>>()?
            }
            None if row.is_bare_value && !self.choice.has_pairs => vec![row.cells[0]],
            _ => return None,
        };
        // In a chat or in markup, the text around the cells also decides how a grid is read.
        if !row.is_bare_value && cells.iter().any(|cell| scan::grid(&cell.field().text, notation).is_err()) {
            return None;
        }
        let record = self.record(row, false, &mut Outer::default()).ok()?.attempt;
        let grids = [record.puzzle].into_iter().chain(record.answer).collect::<Result<Vec<_>, _>>().ok()?;
        let sample =
            |(cell, grid)| Sample { grid, parts: vec![Cell::written(cell)], is_json: matches!(cell, Cell::Json(_)) };
        pattern::open_grids(draft, &cells.into_iter().zip(&grids).map(sample).collect::<Vec<_>>(), notation)
    }

    fn hand_rows(&self, mut rows: Rows, receiver: &mut dyn Receiver) -> TaskEnd {
        let notation = &self.choice.notation;
        let (mut feeder, mut extras) = (Feeder::new(receiver, notation), Extras::default());
        let (outer, mut are_columns_known) = (&mut Outer::default(), false);
        loop {
            let Some((run, text)) = rows.run_ahead().filter(|(run, _)| !run.pattern.grids.is_empty()) else {
                if !rows.advance() {
                    return Ok(Notes { skipped: rows.skipped(), ..self.notes.clone() });
                }
                // Only the second row of a kind is asked, so that rows which all differ are not searched twice.
                if !(rows.is_like_last && are_columns_known) {
                    let may_have = |it: &References| it.may_be_in(&rows.row);
                    outer.lacks_references = rows.is_like_last && !self.references.as_ref().is_some_and(may_have);
                    are_columns_known = rows.is_like_last;
                }
                let record = self.record(&rows.row, rows.may_hide_answers, outer)?;
                feeder.add(Record { kept: rows.row.kept(&self.kept), ..record });
                continue;
            };
            let may_hide_answers = run.pattern.plan.may_hide_answers && self.unread.is_some();
            let references = self.references.as_ref().filter(|it| it.are_in(&run.pattern.plan.row(run.get(text, 0))));
            let (mut outcome, mut len) = (Ok(()), 0);
            extras.kept.clear();
            extras.references.clear();
            if self.kept.is_empty() && !may_hide_answers && references.is_none() {
                rows.pass_run();
                len = run.len;
            }
            while len < run.len && rows.advance() {
                outcome = if may_hide_answers { self.check_unread(&rows.row, notation) } else { Ok(()) };
                if outcome.is_err() {
                    break;
                }
                if !self.kept.is_empty() {
                    extras.kept.push(rows.row.kept(&self.kept));
                }
                if let Some(references) = references {
                    extras.references.push(references.of(&rows.row, notation, &mut outer.references));
                }
                len += 1;
            }
            feeder.add_run(run, text, len, &mut extras);
            outcome?;
        }
    }

    #[inline(always)]
    fn record<'a>(&self, row: &Row<'a>, is_suspect: bool, outer: &mut Outer<'a>) -> Recorded<'a> {
        let (notation, is_usual) = (&self.choice.notation, !row.is_bare_value && self.mixed.is_empty());
        let Some(columns) = self.choice.columns.as_ref().filter(|_| row.fault.is_none() && is_usual) else {
            return self.other(row);
        };
        if is_suspect {
            self.check_unread(row, notation)?;
        }
        self.pair(row, columns, notation, outer)
    }

    #[inline(always)]
    fn pair<'a>(&self, row: &Row<'a>, at: &Columns, notation: &Notation, outer: &mut Outer<'a>) -> Recorded<'a> {
        let puzzle = outer.puzzle.or_read(
            row,
            &at.puzzle,
            #[inline(always)]
            || self.puzzle(row, &at.puzzle, notation),
        );
        let answer = self.responses.as_ref().map(|it| self.answer(row, it, &at.puzzle, notation)).transpose()?;
        let mut record = Record::answered(row.line, puzzle, answer);
        if let (Some(references), Some(Ok(_)), false) =
            (&self.references, &record.attempt.answer, outer.lacks_references)
        {
            record.attempt.references = references.of(row, notation, &mut outer.references);
        }
        Ok(record)
    }

    #[inline(always)]
    fn plain<'a>(&self, cell: Option<Cell<'a>>, notation: &Notation) -> Option<Grid<'a>> {
        cell.filter(|_| notation.is_plain() && self.extract.is_none()).and_then(plain_cell)
    }

    #[inline(always)]
    fn puzzle<'a>(&self, row: &Row<'a>, column: &Column, notation: &Notation) -> Read<'a> {
        let plain = self.plain(row.cell(column), notation);
        plain
            .map(Ok)
            .unwrap_or_else(|| read(chat::prompt(row.get(column)), |text| field::puzzle(text, notation, self.extract)))
    }

    #[inline(always)]
    fn answer<'a>(
        &self,
        row: &Row<'a>,
        responses: &Responses,
        puzzle: &Column,
        notation: &Notation,
    ) -> Result<Read<'a>, InputError> {
        let column = &responses.column;
        let cell = row.own_position(column).map(|position| row.cells[position]);
        // Only a chat can be both the puzzle and the answer. Any other full grid would be its own answer.
        if column == puzzle && chat::has_reply(&row.get_own(column)).is_none() {
            return Ok(Err(Flaw::Empty(notation.shape)));
        } else if let Some(grid) = self.plain(cell, notation) {
            return Ok(Ok(grid));
        }
        // Most lists are grids, so reading one as a grid first is faster than unwrapping it as a response.
        let list = cell.filter(|it| self.extract.is_none() && matches!(it, Cell::Json([b'[', ..]) | Cell::Digits(..)));
        match list.map(|list| read(list.field(), |text| scan::grid(text, notation))) {
            Some(Ok(grid)) => Ok(Ok(grid)),
            _ => Ok(read(responses.get(row)?, |text| field::answer(text, notation, self.extract))),
        }
    }

    #[inline(always)]
    fn check_unread(&self, row: &Row, notation: &Notation) -> Result<(), InputError> {
        let (Some(unread), Some(columns)) = (&self.unread, &self.choice.columns) else { return Ok(()) };
        let column =
            if row.is_bare_value && !self.settings.shared.names_itself() { &Column::Index(0) } else { &columns.puzzle };
        let is_reference =
            |it: Unchosen| self.references.as_ref().is_some_and(|references| references.is_named(it.name));
        unread.check(row, |it| !is_reference(it) && is_answer(it, || self.puzzle(row, column, notation).ok(), notation))
    }

    /// Reads a row that has a fault, is a bare value, or has a size of its own.
    #[inline(never)]
    fn other<'a>(&self, row: &Row<'a>) -> Recorded<'a> {
        let Choice { columns, has_pairs, .. } = &self.choice;
        let is_bare = row.is_bare_value && !self.settings.shared.names_itself();
        let itself = Columns { puzzle: Column::Index(0), answer: columns.as_ref().and_then(|it| it.answer.clone()) };
        let columns = if is_bare { Some(&itself) } else { columns.as_ref() };
        let own = columns.filter(|_| !self.mixed.is_empty()).and_then(|columns| self.notation_of(row, columns));
        let notation = own.as_ref().unwrap_or(&self.choice.notation);
        let record = match (&row.fault, columns) {
            (Some(fault), _) => Record::new(row.line, Err(Flaw::Input(fault.clone()))),
            (None, _) if is_bare && self.extract.is_none() && (itself.answer.is_none() || row.keys.is_empty()) => {
                let (text, has_pairs) = (row.cells[0].field().text, *has_pairs || itself.answer.is_some());
                line::read(&text, notation).into_record(row.line, has_pairs, !self.settings.no_answers)?.into_owned()
            }
            (None, Some(columns)) => self
                .check_unread(row, notation)
                .and_then(|()| self.pair(row, columns, notation, &mut Outer::default()))?,
            (None, None) => {
                Record::new(row.line, Err(Flaw::Text { text: lines::excerpt(row.raw), shape: notation.shape }))
            }
        };
        Ok(Record { notation: own.map(Box::new), ..record })
    }

    /// The notation in which a row's puzzle is a grid. If its prose has several grids, the last one decides.
    fn notation_of(&self, row: &Row, columns: &Columns) -> Option<Notation> {
        let text = chat::prompt(row.get(&columns.puzzle)).text;
        let answer = || columns.answer.as_ref().map(|column| row.get_own(column).text).unwrap_or_default();
        puzzle_of_own_size(&text, &self.mixed, self.extract, answer).map(|(notation, _)| notation)
    }
}

/// Reads a field in place, unless it had escapes.
#[inline(always)]
pub fn read<'a>(field: Field<'a>, read: impl for<'t> Fn(&'t [u8]) -> Read<'t>) -> Read<'a> {
    match field.text {
        Cow::Borrowed(text) => read(text),
        Cow::Owned(text) => read(&text).map(Grid::into_owned),
    }
}

/// A cell that is written as a plain 9x9 grid, which needs no decoding.
#[inline(always)]
fn plain_cell(cell: Cell) -> Option<Grid> {
    let text = match cell {
        Cell::Json([b'"', text @ .., b'"']) | Cell::Delimited([b'"', text @ .., b'"']) => text,
        Cell::Delimited(text) | Cell::Text(text) | Cell::Digits(text, _) => text,
        Cell::Json(_) => return None,
    };
    cell::is_grid(text.try_into().ok()?).then(|| Grid::new(Shape::NINE, text))
}

/// Whether an unchosen field is an answer. A row's own field is one by its name, or if it is any other grid. A nested
/// field or prose needs a full grid, and `canonical` needs a full grid that is not a form of the puzzle.
fn is_answer<'a>(field: Unchosen, puzzle: impl Fn() -> Option<Grid<'a>>, notation: &Notation) -> bool {
    let Unchosen { name, cell, is_own } = field;
    if is_own && names::answer(name).is_some_and(|number| !number.is_count(cell.written())) {
        return true;
    }
    if cell.written().len() < notation.shape.cells() || matches!(cell, Cell::Json([b'{', ..])) {
        return false;
    }
    let form = |grid: &Grid| rules::first_clash(grid).is_none().then(|| Form::of(grid)).flatten();
    let is_form_of = |grid: &Grid, puzzle: &Grid| {
        form(puzzle).is_some_and(|it| form(grid).is_some_and(|own| own.cells() == it.cells()))
    };
    let text = cell.field().text;
    match scan::grid(&text, notation) {
        Ok(grid) if grid.first_blank().is_some() && (!is_own || name == "canonical") => false,
        Ok(grid) => {
            puzzle().is_none_or(|it| !(it.digits().eq(grid.digits()) || name == "canonical" && is_form_of(&grid, &it)))
        }
        Err(_) => !matches!(cell, Cell::Json([b'[', ..])) && field::holds_full_grid(&text, notation),
    }
}
