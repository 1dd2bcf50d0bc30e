//! Choosing a table's puzzle and answer columns, by content and name together.

use super::flaw::Ambiguity;
use super::header::{is_answer_name, puzzle_rank};
use super::line;
use super::notation::Notation;
use super::scan;
use super::settings::Settings;
use crate::source::InputError;
use crate::source::table::{Column, Header, Row, Table, Wanted};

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
}

struct Chooser<'a> {
    settings: &'a Settings,
    header: Option<Header>,
    puzzle: Option<Column>,
    answer: Option<Column>,
}

pub fn choose(table: &mut Table, settings: &Settings) -> Result<Choice, InputError> {
    let mut named =
        |name: &Option<String>, flag| name.as_deref().map(|name| table.column(Wanted { name, flag })).transpose();
    let (puzzle, answer) =
        (named(&settings.puzzle_column, "--puzzle-column")?, named(&settings.answer_column, "--answer-column")?);
    if puzzle.is_some() && puzzle == answer {
        return Err(InputError::new(Ambiguity::SameColumn));
    }
    let chooser = Chooser { settings, header: table.header.clone(), puzzle, answer };
    let candidates = Notation::candidates(settings.shape, settings.notation);
    let mut first_columns = chooser.header.as_ref().map(|header| (0..header.names.len()).map(Column::Index).collect());
    let found = table.look_ahead(|row| {
        if row.fault.is_none() && !row.is_bare_value {
            first_columns.get_or_insert_with(|| (0..row.fields.len()).map(|it| row.column(it)).collect::<Vec<_>>());
        }
        let choice = candidates.iter().find_map(|&notation| chooser.try_row(row, notation).transpose());
        choice.map(|choice| choice.map_err(|doubt| InputError::at(row.line, doubt)))
    });
    found.unwrap_or_else(|| {
        let notation = settings.notation.unwrap_or(Notation::usual(candidates[0].shape));
        let columns = first_columns
            .map(|all| chooser.by_name(&all))
            .transpose()
            .map_err(|doubt| table.blame(InputError::new(doubt)))?;
        Ok(Choice { notation, columns, has_pairs: false })
    })
}

impl Chooser<'_> {
    fn name<'c>(&'c self, column: &'c Column) -> &'c str {
        column.name(self.header.as_ref()).unwrap_or_default()
    }

    fn labels(&self, columns: &[&Column]) -> String {
        columns.iter().map(|column| column.label(self.header.as_ref())).collect::<Vec<_>>().join(", ")
    }

    fn may_be_puzzle(&self, column: &Column) -> bool {
        match &self.puzzle {
            Some(puzzle) => column == puzzle,
            None => !is_answer_name(self.name(column)) && Some(column) != self.answer.as_ref(),
        }
    }

    /// The choice that a row gives, if it is well-formed in this notation.
    fn try_row(&self, row: &Row, notation: Notation) -> Result<Option<Choice>, Ambiguity> {
        let must_be_sure = self.settings.solves;
        if row.fault.is_some() {
            return Ok(None);
        }
        if row.is_bare_value {
            let (text, read) = (&row.fields[0].text, line::read(&row.fields[0].text, &notation));
            let notation = if read.puzzle.is_ok() { notation.settled(text, must_be_sure)? } else { None };
            return Ok(notation.map(|notation| Choice { notation, columns: None, has_pairs: read.answer.is_some() }));
        }
        let width = row.fields.len().max(self.header.as_ref().map_or(0, |header| header.names.len()));
        let all: Vec<Column> = (0..width).map(|position| row.column(position)).collect();
        let text = |position: usize| row.fields.get(position).map_or(&[][..], |field| &field.text);
        let is_grid = |position: usize| {
            text(position).len() >= notation.shape.cells() && scan::grid(text(position), &notation).is_ok()
        };
        let is_attempt = |position: usize| {
            line::grid_tokens(text(position), &notation)
                .next()
                .is_some_and(|(token, _)| token.len() == text(position).len())
        };
        let grids: Vec<usize> = (0..width).filter(|&it| is_grid(it) || is_attempt(it)).collect();
        let possible: Vec<usize> = grids.iter().copied().filter(|&it| self.may_be_puzzle(&all[it])).collect();
        let rank = |column: &Column| puzzle_rank(self.name(column)).unwrap_or(usize::MAX);
        let Some(puzzle) = possible.iter().copied().min_by_key(|&it| rank(&all[it])).filter(|&it| is_grid(it)) else {
            return Ok(None);
        };
        // A column named as the puzzle is damaged here, so the grid beside it must not take its place.
        let is_outranked =
            |column: &Column| self.may_be_puzzle(column) && rank(column) < 3 && rank(column) < rank(&all[puzzle]);
        let is_id =
            |position: usize| (1..12).contains(&text(position).len()) && text(position).iter().all(u8::is_ascii_digit);
        if (0..width).any(|it| is_outranked(&all[it]) && !is_id(it)) {
            return Ok(None);
        }
        if self.answer.is_some() && possible.len() > 1 && rank(&all[puzzle]) == usize::MAX {
            return Err(Ambiguity::SeveralPuzzles(
                self.labels(&possible.iter().map(|&it| &all[it]).collect::<Vec<_>>()),
            ));
        }
        let answers =
            (0..width).filter(|it| *it != puzzle && (grids.contains(it) || is_answer_name(self.name(&all[*it]))));
        let answer = self.only_answer(answers.map(|it| &all[it]).collect())?;
        let symbols =
            [text(puzzle), answer.as_ref().and_then(|it| row.position(it)).filter(|&it| is_grid(it)).map_or(&[], text)]
                .concat();
        let columns = Some(Columns { puzzle: all[puzzle].clone(), answer });
        Ok(notation.settled(&symbols, must_be_sure)?.map(|notation| Choice { notation, columns, has_pairs: false }))
    }

    fn only_answer(&self, found: Vec<&Column>) -> Result<Option<Column>, Ambiguity> {
        match found[..] {
            _ if self.settings.no_answers || self.answer.is_some() => Ok(self.answer.clone()),
            [] | [_] => Ok(found.first().copied().cloned()),
            _ => Err(Ambiguity::SeveralAnswers(self.labels(&found))),
        }
    }

    /// For a table with no well-formed row near its start.
    fn by_name(&self, all: &[Column]) -> Result<Columns, Ambiguity> {
        let named =
            all.iter().filter(|it| self.may_be_puzzle(it)).filter_map(|it| Some((puzzle_rank(self.name(it))?, it)));
        let puzzle =
            self.puzzle.as_ref().or(named.min_by_key(|it| it.0).map(|it| it.1)).ok_or(Ambiguity::NoPuzzleColumn)?;
        let answer =
            self.only_answer(all.iter().filter(|&it| it != puzzle && is_answer_name(self.name(it))).collect())?;
        Ok(Columns { puzzle: puzzle.clone(), answer })
    }
}
