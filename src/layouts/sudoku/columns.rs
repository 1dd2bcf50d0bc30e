//! Choosing a table's puzzle and answer columns, by content and name together.

use super::cues::{answer_name, puzzle_rank};
use super::flaw::Ambiguity;
use super::notation::Notation;
use super::settings::{FLAGS, Settings};
use super::{line, scan};
use crate::source::table::{Column, Header, Row, Table, is_small_numbers};
use crate::source::{Fault, InputError};

pub struct Columns {
    pub puzzle: Column,
    pub answer: Option<Column>,
}

/// How a table's rows are read.
pub struct Choice {
    pub notation: Notation,
    /// Absent if the records are bare JSON boards.
    pub columns: Option<Columns>,
    /// Bare JSON values hold a puzzle and its answer.
    pub has_pairs: bool,
    /// No other field can be an answer.
    pub is_settled: bool,
}

struct Chooser<'a> {
    settings: &'a Settings,
    header: Header,
    puzzle: Option<Column>,
    answer: Option<Column>,
    is_settled: bool,
}

pub fn choose(table: &mut Table, settings: &Settings) -> Result<Choice, InputError> {
    let [puzzle, answer] = settings.shared.roles(FLAGS, [None; 2]);
    let mut chooser = Chooser {
        settings,
        header: table.header.clone(),
        puzzle: table.column(puzzle)?,
        answer: table.column(answer)?,
        is_settled: settings.no_answers || answer.given.is_some(),
    };
    if chooser.puzzle.is_some() && chooser.puzzle == chooser.answer {
        return Err(InputError::new(Ambiguity::SameColumn));
    }
    let all = table.first_columns();
    chooser.know_own_rows(&all);
    let candidates = settings.candidates();
    let found = table.look_ahead(|row| {
        let choice = candidates.iter().find_map(|&notation| chooser.try_row(row, notation).transpose());
        choice.map(|choice| choice.map_err(|ambiguity| InputError::at(row.line, ambiguity)))
    });
    found.unwrap_or_else(|| {
        let columns = (!all.is_empty()).then(|| chooser.by_name(&all)).transpose().map_err(|it| table.blame(it))?;
        Ok(Choice { notation: settings.usual(), columns, has_pairs: false, is_settled: chooser.is_settled })
    })
}

impl Chooser<'_> {
    /// In rows that this program wrote, the puzzle is `grid`, else `canonical`, else `solution`.
    fn know_own_rows(&mut self, all: &[Column]) {
        let named = |name: &str| all.iter().find(|column| column.name(&self.header) == name).cloned();
        let is_own = ["file", "line", "status", "clues"].iter().all(|name| named(name).is_some());
        let puzzle =
            ["grid", "canonical", "solution"].into_iter().find_map(named).filter(|it| Some(it) != self.answer.as_ref());
        if is_own && self.puzzle.is_none() && puzzle.is_some() {
            self.puzzle = puzzle;
            if !std::mem::replace(&mut self.is_settled, true) {
                self.answer = named("grid").and(named("solution"));
            }
        }
    }

    fn labels<'c>(&self, columns: impl IntoIterator<Item = &'c Column>) -> String {
        columns.into_iter().map(|column| column.label(&self.header)).collect::<Vec<_>>().join(", ")
    }

    fn may_be_puzzle(&self, column: &Column) -> bool {
        match &self.puzzle {
            Some(puzzle) => column == puzzle,
            None => answer_name(column.name(&self.header)).is_none() && Some(column) != self.answer.as_ref(),
        }
    }

    /// The choice that a row gives, if it is well-formed in this notation.
    fn try_row(&self, row: &Row, notation: Notation) -> Result<Option<Choice>, Ambiguity> {
        let choice = |symbols: &[u8], columns: Option<Columns>, has_pairs: bool| {
            let notation = notation.settled(symbols, self.settings.solves)?;
            Ok(notation.map(|notation| Choice { notation, columns, has_pairs, is_settled: self.is_settled }))
        };
        if row.fault.is_some() {
            return Ok(None);
        }
        if row.is_bare_value {
            let text = row.cells[0].field().text;
            let read = line::read(&text, &notation);
            return if read.puzzle.is_ok() { choice(&text, None, read.answer.is_some()) } else { Ok(None) };
        }
        let mut all: Vec<Column> = (0..row.cells.len().max(self.header.names.len())).map(|it| row.column(it)).collect();
        all.extend(self.puzzle.clone().filter(|puzzle| !all.contains(puzzle)));
        let text = |column: &Column| row.get(column).text;
        let name = |column: &Column| column.name(&self.header).to_owned();
        let is_grid = |column: &Column| {
            text(column).len() >= notation.shape.cells() && scan::grid(&text(column), &notation).is_ok()
        };
        let grids: Vec<&Column> =
            all.iter().filter(|it| is_grid(it) || line::is_one_attempt(&text(it), &notation)).collect();
        let possible: Vec<&Column> = grids.iter().copied().filter(|it| self.may_be_puzzle(it)).collect();
        let rank = |column: &Column| puzzle_rank(&name(column)).unwrap_or(usize::MAX);
        let Some(puzzle) = possible.iter().copied().min_by_key(|it| rank(it)).filter(|it| is_grid(it)) else {
            return Ok(None);
        };
        // A column named as the puzzle is damaged here, so the grid beside it must not take its place.
        let is_id =
            |column: &Column| (1..12).contains(&text(column).len()) && text(column).iter().all(u8::is_ascii_digit);
        if all.iter().any(|it| self.may_be_puzzle(it) && rank(it) < 3 && rank(it) < rank(puzzle) && !is_id(it)) {
            return Ok(None);
        }
        let is_unnamed = all.iter().all(|it| rank(it) == usize::MAX && answer_name(&name(it)).is_none());
        if is_unnamed
            && !row.keys.is_empty()
            && grids.len() == all.len()
            && self.puzzle.is_none()
            && self.answer.is_none()
        {
            return Err(Ambiguity::KeyedGrids(self.labels(all.iter().take(4))));
        }
        if self.answer.is_some() && possible.len() > 1 && rank(puzzle) == usize::MAX {
            return Err(Ambiguity::SeveralPuzzles(self.labels(possible)));
        }
        let is_plural_count =
            |column: &Column| answer_name(&name(column)) == Some(true) && is_small_numbers(&text(column));
        let is_answer = |it: &&Column| {
            *it != puzzle && name(it) != "canonical" && (grids.contains(it) || answer_name(&name(it)).is_some())
        };
        let (counts, mut answers): (Vec<&Column>, Vec<&Column>) =
            all.iter().filter(is_answer).partition(|it| is_plural_count(it));
        if answers.is_empty() {
            answers.extend(counts.into_iter().filter(|column| text(column).is_empty()));
        }
        let answer = self.only_answer(answers)?;
        let symbols = [text(puzzle), answer.as_ref().filter(|it| is_grid(it)).map(text).unwrap_or_default()].concat();
        choice(&symbols, Some(Columns { puzzle: puzzle.clone(), answer }), false)
    }

    fn only_answer(&self, found: Vec<&Column>) -> Result<Option<Column>, Ambiguity> {
        match found[..] {
            _ if self.is_settled => Ok(self.answer.clone()),
            [] | [_] => Ok(found.first().copied().cloned()),
            _ => Err(Ambiguity::SeveralAnswers(self.labels(found))),
        }
    }

    /// For a table with no well-formed row near its start.
    fn by_name(&self, all: &[Column]) -> Result<Columns, InputError> {
        let named = all
            .iter()
            .filter(|it| self.may_be_puzzle(it))
            .filter_map(|it| Some((puzzle_rank(it.name(&self.header))?, it)));
        let puzzle = self
            .puzzle
            .as_ref()
            .or(named.min_by_key(|it| it.0).map(|it| it.1))
            .ok_or(Fault::NoRecordColumn(FLAGS[0]))?;
        let answers = all.iter().filter(|&it| it != puzzle && answer_name(it.name(&self.header)).is_some());
        Ok(Columns { puzzle: puzzle.clone(), answer: self.only_answer(answers.collect()).map_err(InputError::new)? })
    }
}
