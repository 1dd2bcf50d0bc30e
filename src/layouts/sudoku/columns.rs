//! Choosing a table's puzzle and answer columns, by content and name together.

use std::cell::Cell;

use super::cues::puzzle_rank;
use super::line;
use super::settings::{FLAGS, Settings};
use crate::source::InputError;
use crate::source::table::names::{self, Number};
use crate::source::table::{Advice, Column, Field, Header, Row, Table, chat};
use crate::text::sudoku::field;
use crate::text::sudoku::flaw::Ambiguity;
use crate::text::sudoku::notation::Notation;
use crate::text::{Fault, has_tag};

pub struct Columns {
    pub puzzle: Column,
    pub answer: Option<Column>,
}

/// How a table's rows are read.
pub struct Choice {
    pub notation: Notation,
    /// The chosen columns, or `None` if the records are bare JSON boards.
    pub columns: Option<Columns>,
    /// Whether bare JSON values hold both a puzzle and its answer.
    pub has_pairs: bool,
    /// Whether the choice is a guess, because no row near the start was well-formed.
    pub is_a_guess: bool,
}

struct Chooser<'a> {
    settings: &'a Settings,
    header: Header,
    puzzle: Option<Column>,
    answer: Option<Column>,
    reference: Option<&'a Column>,
    /// This is set once a row is well-formed except that its expected answer is missing.
    is_answer_missing: Cell<bool>,
}

/// A field of the row that the choice is made from.
struct Candidate<'a> {
    column: Column,
    field: Field<'a>,
    /// Whether the field is in an object around the record, and so belongs to the record less surely.
    is_outer: bool,
    rank: usize,
    /// Whether the field's name is singular or plural, if it is an answer's name.
    answer_name: Option<Number>,
    is_grid: bool,
    is_attempt: bool,
    /// Whether a reply ends the chat, if the column holds one. `field` is then the chat's prompt.
    has_reply: Option<bool>,
}

const UNNAMED: usize = usize::MAX;

pub fn choose(table: &mut Table, settings: &Settings, reference: Option<&Column>) -> Result<Choice, InputError> {
    let [puzzle, answer] = settings.shared.roles(FLAGS, [None; 2]);
    let mut chooser = Chooser {
        settings,
        header: table.header.clone(),
        puzzle: table.column(puzzle)?,
        answer: table.column(answer)?,
        reference,
        is_answer_missing: Cell::new(false),
    };
    if chooser.puzzle == chooser.answer && chooser.puzzle.as_ref().is_some_and(|column| !table.holds_chats(column)) {
        return Err(Fault::SameColumn.into());
    } else if reference.is_some() && reference == chooser.answer.as_ref() && settings.shared.records.is_none() {
        return Err(InputError::new(Ambiguity::SameColumn));
    }
    let all = table.first_columns();
    chooser.detect_own_output(&all);
    let candidates = settings.sizes.candidates();
    // If the flags settle everything, no row is looked at, so that a bad first record does not hold up a pipe.
    let is_all_known = chooser.puzzle.is_some()
        && settings.is_settled()
        && !all.is_empty()
        && (settings.sizes.is_mixed || candidates.len() == 1);
    let try_row = |row: &Row| {
        let choice = candidates.iter().find_map(|&notation| chooser.try_row(row, notation).transpose());
        choice.map(|choice| choice.map_err(|ambiguity| InputError::at(row.line, ambiguity)))
    };
    let found = (!is_all_known).then(|| table.look_ahead(try_row)).flatten();
    let choice = match found {
        Some(found) => found.map_err(|error| with_advice(error, table))?,
        None => {
            let has_columns = !all.is_empty() || settings.shared.names_itself();
            let messages = settings.shared.extract.and_then(|_| table.messages());
            let columns = match has_columns.then(|| chooser.by_name(&all, messages)).transpose() {
                Err(_) if chooser.is_answer_missing.get() => return Err(table.lack_of_answers()),
                columns => columns.map_err(|error| table.or_file_error(error)).map_err(|error| table.advise(error))?,
            };
            Choice { notation: settings.sizes.usual(), columns, has_pairs: false, is_a_guess: !is_all_known }
        }
    };
    let lacks_answers = choice.columns.as_ref().is_some_and(|it| it.answer.is_none());
    if lacks_answers && (settings.needs_answers() || chooser.is_answer_missing.get()) {
        return Err(table.lack_of_answers());
    }
    Ok(choice)
}

fn with_advice(error: InputError, table: &mut Table) -> InputError {
    let has_candidates =
        matches!(error.cause.downcast_ref(), Some(Ambiguity::SeveralPuzzles(_) | Ambiguity::SeveralAnswers(_)));
    match has_candidates.then(|| table.advice()).flatten().and_then(Advice::flags) {
        Some(flags) => InputError { cause: format!("{}, as in {flags}", error.cause).into(), ..error },
        None => error,
    }
}

impl Chooser<'_> {
    /// In rows that this program wrote, the puzzle is `grid`, else `canonical`, else a kept one, else `solution`.
    fn detect_own_output(&mut self, all: &[Column]) {
        let named = |name: &str| all.iter().find(|column| column.name(&self.header) == name).cloned();
        let is_own = ["file", "line", "status", "clues"].iter().all(|name| named(name).is_some());
        let has_kept_puzzle =
            all.iter().any(|it| puzzle_rank(it.name(&self.header)).is_some() && it.name(&self.header) != "clues");
        let puzzle = named("grid").or(named("canonical")).or(named("solution").filter(|_| !has_kept_puzzle));
        if is_own && self.puzzle.is_none() && puzzle != self.answer {
            self.puzzle = puzzle;
        }
    }

    fn labels<'c>(&self, columns: impl IntoIterator<Item = &'c Column>) -> String {
        columns.into_iter().take(8).map(|column| column.label(&self.header)).collect::<Vec<_>>().join(", ")
    }

    fn is_messages(&self, column: &Column) -> bool {
        column.name(&self.header).eq_ignore_ascii_case(chat::MESSAGES)
    }

    fn may_be_puzzle(&self, column: &Column) -> bool {
        let is_taken =
            (Some(column) == self.answer.as_ref() && !self.is_messages(column)) || Some(column) == self.reference;
        match &self.puzzle {
            Some(puzzle) => column == puzzle,
            None => names::answer(column.name(&self.header)).is_none() && !is_taken,
        }
    }

    /// Whether a column may hold the answers. If they are scored, a reference such as `ground_truth` may not.
    fn may_be_answer(&self, column: &Column) -> bool {
        let is_reference = self.settings.needs_answers() && names::is_only_reference(column.name(&self.header));
        !is_reference && Some(column) != self.reference
    }

    fn candidates<'a>(&self, row: &Row<'a>, notation: &Notation) -> Vec<Candidate<'a>> {
        let extract = self.settings.shared.extract;
        let candidate = |column: Column, field: Field<'a>, is_outer: bool| {
            let (name, has_reply, field) = (column.name(&self.header), chat::has_reply(&field), chat::prompt(field));
            // Named answers can only help to decide the symbols, and searching a response for a puzzle is slow.
            let matters =
                Some(&column) != self.answer.as_ref() || self.may_be_puzzle(&column) || notation.is_undecided();
            let is_grid = matters
                && field.text.len() >= notation.shape.cells()
                && field::puzzle(&field.text, notation, extract).is_ok();
            let is_attempt = is_grid
                || (matters && line::is_one_attempt(&field.text, notation))
                || (extract.is_some() && has_tag(&field.text));
            Candidate {
                rank: puzzle_rank(name).unwrap_or(UNNAMED),
                answer_name: names::answer(name),
                column,
                field,
                is_outer,
                is_grid,
                is_attempt,
                has_reply,
            }
        };
        let of_cell = |position: usize| {
            let field = row.cells.get(position).map_or(Field::NULL, |cell| cell.field());
            candidate(row.column(position), field, (row.own()..row.cells.len()).contains(&position))
        };
        // Once flags name both the puzzle and the answer, no other field matters.
        let is_open = |&position: &usize| match (&self.puzzle, &self.answer) {
            (Some(puzzle), Some(answer)) => [puzzle, answer].contains(&&row.column(position)),
            _ => true,
        };
        let positions = (0..row.visible().max(self.header.names.len())).filter(is_open);
        let mut all: Vec<Candidate> = positions.map(of_cell).collect();
        let named = self.puzzle.clone().filter(|puzzle| all.iter().all(|it| it.column != *puzzle));
        all.extend(named.map(|puzzle| candidate(puzzle.clone(), row.get(&puzzle), false)));
        all
    }

    /// The choice that a row gives, if it is well-formed in this notation.
    fn try_row(&self, row: &Row, notation: Notation) -> Result<Option<Choice>, Ambiguity> {
        let choice = |symbols: &[u8], columns: Option<Columns>, has_pairs: bool| {
            Ok(notation.settled(symbols, self.settings.solves)?.map(|notation| Choice {
                notation,
                columns,
                has_pairs,
                is_a_guess: false,
            }))
        };
        if row.fault.is_some() {
            return Ok(None);
        }
        if row.is_bare_value && !self.settings.shared.names_itself() {
            if !self.settings.is_settled()
                && self.puzzle.as_ref().is_some_and(|it| !row.keys.is_empty() && !row.get(it).text.is_empty())
            {
                return Err(Ambiguity::BareAnswer);
            }
            let text = row.cells[0].field().text;
            let read = line::read(&text, &notation);
            let is_grid = read.puzzle.is_ok() || field::puzzle(&text, &notation, self.settings.shared.extract).is_ok();
            let columns = self
                .answer
                .clone()
                .map(|answer| Columns { puzzle: self.puzzle.clone().unwrap_or(row.column(0)), answer: Some(answer) });
            return if is_grid { choice(&text, columns, read.answer.is_some()) } else { Ok(None) };
        }
        let all = self.candidates(row, &notation);
        let possible: Vec<&Candidate> =
            all.iter().filter(|it| it.is_attempt && self.may_be_puzzle(&it.column)).collect();
        let is_no_prompt = |it: &Candidate| {
            let name = it.column.name(&self.header);
            (names::model_answer(name).is_some() || names::is_only_reference(name), self.is_messages(&it.column))
        };
        let best = possible.iter().min_by_key(|it| (it.rank == UNNAMED, is_no_prompt(it), it.is_outer, it.rank));
        let Some(&puzzle) = best.filter(|it| it.is_grid) else { return Ok(None) };
        // A column named as the puzzle is damaged here, so the grid beside it must not take its place.
        let is_id =
            |it: &Candidate| (1..12).contains(&it.field.text.len()) && it.field.text.iter().all(u8::is_ascii_digit);
        let outranks =
            |it: &Candidate| it.rank < 3 && (it.is_outer, it.rank) < (puzzle.is_outer, puzzle.rank) && !is_id(it);
        if all.iter().any(|it| self.may_be_puzzle(&it.column) && outranks(it)) {
            return Ok(None);
        }
        let are_keyed_grids = all
            .iter()
            .all(|it| it.rank == UNNAMED && it.answer_name.is_none() && it.is_attempt && it.has_reply.is_none());
        if are_keyed_grids
            && !row.keys.is_empty()
            && self.puzzle.is_none()
            && self.answer.is_none()
            && self.settings.shared.extract.is_none()
        {
            return Err(Ambiguity::KeyedGrids(self.labels(all.iter().map(|it| &it.column))));
        }
        let rivals = possible.iter().filter(|it| is_no_prompt(it) <= is_no_prompt(puzzle)).count();
        if self.answer.is_some() && rivals > 1 && puzzle.rank == UNNAMED {
            return Err(Ambiguity::SeveralPuzzles(self.labels(possible.iter().map(|it| &it.column))));
        }
        let is_a_copy = |it: &Candidate| {
            it.column.name(&self.header) == "canonical"
                || (self.puzzle.is_some()
                    && it.rank != UNNAMED
                    && it.field.text.len() == puzzle.field.text.len()
                    && field::puzzle(&it.field.text, &notation, None)
                        .is_ok_and(|grid| field::repeats(&grid, &puzzle.field.text, &notation)))
        };
        let is_answer = |it: &&Candidate| match it.has_reply {
            _ if it.is_outer || !self.may_be_answer(&it.column) => false,
            Some(has_reply) => has_reply || it.answer_name.is_some(),
            None => it.column != puzzle.column && !is_a_copy(it) && (it.is_attempt || it.answer_name.is_some()),
        };
        let is_count = |it: &&Candidate| it.answer_name.is_some_and(|number| number.is_count(&it.field.text));
        let (counts, mut answers): (Vec<&Candidate>, Vec<&Candidate>) =
            all.iter().filter(is_answer).partition(is_count);
        if answers.is_empty() {
            answers.extend(counts.into_iter().filter(|it| it.field.text.is_empty()));
        }
        if answers.is_empty() {
            answers
                .extend(all.iter().filter(|it| it.has_reply.is_some() && !it.is_outer && self.is_messages(&it.column)));
        }
        let answer = self.only_answer(answers.iter().map(|it| &it.column).collect())?;
        // If a model's echo of the puzzle were chosen, the reference beside it would pass for the answer.
        if answer.is_some() && self.puzzle.is_none() && names::is_model_output(puzzle.column.name(&self.header)) {
            return Ok(None);
        }
        // An attempt may lack its answer, and then a later row shows which column has the answers.
        let has_reference = all.iter().any(|it| it.is_outer && it.answer_name.is_some() && !is_count(&it));
        if answer.is_none() && (self.settings.needs_answers() || (has_reference && !self.settings.no_answers)) {
            self.is_answer_missing.set(true);
            return Ok(None);
        }
        let answered = all.iter().find(|it| Some(&it.column) == answer.as_ref() && it.is_grid);
        let symbols = [&*puzzle.field.text, answered.map_or(&[], |it| &it.field.text)].concat();
        choice(&symbols, Some(Columns { puzzle: puzzle.column.clone(), answer }), false)
    }

    fn only_answer(&self, found: Vec<&Column>) -> Result<Option<Column>, Ambiguity> {
        match found[..] {
            _ if self.settings.is_settled() => Ok(self.answer.clone()),
            [] | [_] => Ok(found.first().copied().cloned()),
            _ => Err(Ambiguity::SeveralAnswers(self.labels(found))),
        }
    }

    /// Chooses the columns by name alone, for a table with no well-formed row near its start.
    fn by_name(&self, all: &[Column], messages: Option<Column>) -> Result<Columns, InputError> {
        let named = all
            .iter()
            .filter(|it| self.may_be_puzzle(it))
            .filter_map(|it| Some((puzzle_rank(it.name(&self.header))?, it)));
        let puzzle = self
            .puzzle
            .as_ref()
            .or(named.min_by_key(|it| it.0).map(|it| it.1))
            .or(messages.as_ref())
            .ok_or(Fault::NoRecordColumn(FLAGS.record))?;
        let named_as = |number: Number| {
            all.iter().filter(move |&it| {
                it != puzzle && self.may_be_answer(it) && names::answer(it.name(&self.header)) == Some(number)
            })
        };
        let number = if named_as(Number::Singular).next().is_some() { Number::Singular } else { Number::Plural };
        let mut answers: Vec<&Column> = named_as(number).collect();
        answers.extend(messages.as_ref().filter(|_| answers.is_empty()));
        Ok(Columns { puzzle: puzzle.clone(), answer: self.only_answer(answers).map_err(InputError::new)? })
    }
}
