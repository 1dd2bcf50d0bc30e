//! Grids that span lines: a row on each line, framed or not, or numbers between any white space.
//!
//! Lines between two gaps form a run. A run is a grid, several grids, or a band that joins the runs after it.
//! Whatever does not add up is one malformed record, and the next gap or title starts afresh, so cells never shift
//! from one grid into another unnoticed.

use super::flaw::{Ambiguity, Flaw};
use super::notation::Notation;
use super::record::Record;
use super::row_text::{Flow, RowText, Section, classify};
use super::scan::{self, Cells};
use super::{cues, line};
use crate::puzzles::sudoku::cell::BLANK;
use crate::puzzles::sudoku::grid::Grid;
use crate::source::{Ahead, Claim, InputError, Layout, Stop, lines};

type Claimed = Result<Claim<Vec<Record<'static>>>, Stop>;

/// Lines of cells that follow each other, each with the place after it.
#[derive(Default)]
struct Run<'a> {
    lines: Vec<(Cells, Ahead<'a>)>,
    /// How much of a grid they are: rows, or in a flow of numbers, cells.
    weight: usize,
}

impl Run<'_> {
    /// Drops the rows beyond `rows` if they are a spreadsheet's empty ones, and it is plain at which end they lie.
    fn drop_padding(&mut self, rows: usize) {
        let above = self.lines.iter().take_while(|(row, _)| row.is_padding).count();
        let below = self.lines.iter().rev().take_while(|(row, _)| row.is_padding).count();
        let first = match self.weight.saturating_sub(rows) {
            0 => return,
            excess if excess <= below && above == 0 => 0,
            excess if (excess <= above && below == 0) || excess == above + below => excess.min(above),
            _ => return,
        };
        self.lines.drain(..first);
        self.lines.truncate(rows);
        self.weight = rows;
    }
}

/// What the file has shown so far.
#[derive(Clone, Copy, Default)]
struct Habits {
    /// Then a line of nothing but separators is a gap, and not a row of blanks.
    writes_blanks: bool,
    has_pairs: bool,
    /// The last record was a line, so stray text stands where a grid should be.
    is_one_a_line: bool,
    is_numbered: bool,
    /// The gap between the bands of the last whole grid. A wider one lies between grids.
    band_gap: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Blocks {
    notation: Notation,
    flow: Flow,
    has_sections: bool,
    no_answers: bool,
    habits: Habits,
    runs: u64,
    /// The first line of the last run, and the line after the last that was claimed of it.
    run_lines: (u64, u64),
    /// The last run is not a whole number of grids.
    is_ragged: bool,
}

impl Layout for Blocks {
    type Record<'a> = Vec<Record<'static>>;

    fn claim(&mut self, ahead: &mut Ahead) -> Claimed {
        let mut next = *self;
        next.claim_once(ahead).inspect(|_| *self = next)
    }

    fn end(&self, _: u64) -> Result<(), InputError> {
        let (first, end) = self.run_lines;
        let ragged = Ambiguity::Ragged { lines: end - first, shape: self.notation.shape };
        if self.is_ragged && self.runs == 1 { Err(InputError::at(first, ragged)) } else { Ok(()) }
    }
}

impl Blocks {
    pub fn new(notation: Notation, flow: Flow, has_sections: bool, no_answers: bool) -> Blocks {
        Blocks {
            notation,
            flow,
            has_sections,
            no_answers,
            habits: Habits::default(),
            runs: 0,
            run_lines: (0, 0),
            is_ragged: false,
        }
    }

    /// Whether a grid other than the first has a number above it.
    pub fn is_numbered(&self) -> bool {
        self.habits.is_numbered
    }

    /// The weight of a grid.
    fn target(&self) -> usize {
        if self.flow == Flow::Rows { self.notation.shape.size() } else { self.notation.shape.cells() }
    }

    fn weight(&self, cells: &Cells) -> usize {
        if self.flow == Flow::Rows { 1 } else { cells.len() }
    }

    fn classify<'a>(&self, line: &'a [u8]) -> RowText<'a> {
        match classify(line, &self.notation, self.flow) {
            RowText::Separators if self.habits.writes_blanks => RowText::Blank,
            other => other,
        }
    }

    fn is_gap(&self, line: &[u8]) -> bool {
        matches!(self.classify(line), RowText::Blank | RowText::Frame | RowText::Comment)
    }

    fn is_numbering(&self, line: &[u8], cells: &Cells) -> bool {
        let is_short = cells.len() <= self.notation.shape.size() / 2;
        self.flow == Flow::Rows && is_short && lines::trim(line).first().is_some_and(u8::is_ascii_digit)
    }

    fn claim_once(&mut self, ahead: &mut Ahead) -> Claimed {
        let start = *ahead;
        let raw = ahead.next_line()?.unwrap_or_default();
        let text = lines::trim(raw);
        let shape = self.notation.shape;
        let not_a_grid =
            || Claim::Record(vec![Record::new(start.line, Err(Flaw::Text { text: lines::excerpt(text), shape }))]);
        Ok(match self.classify(raw) {
            RowText::Blank | RowText::Frame => Claim::Structure,
            RowText::Comment => Claim::Comment,
            RowText::Title => match Section::of(text).filter(|_| self.has_sections) {
                Some(section) => self.section(section, start.line, ahead)?,
                None if cues::is_structure(text, self.runs == 0) => Claim::Structure,
                None if self.habits.is_one_a_line => not_a_grid(),
                None => Claim::Prose,
            },
            RowText::Cells(cells) if self.is_numbering(raw, &cells) => {
                if self.is_grid_next(*ahead)? {
                    self.habits.is_numbered = true;
                    Claim::Prose
                } else {
                    not_a_grid()
                }
            }
            RowText::Record(text) => Claim::Record(self.whole_line(start.line, text)?),
            RowText::Separators if self.is_padding(ahead)? => Claim::Structure,
            RowText::Cells(_) | RowText::Separators => {
                *ahead = start;
                Claim::Record(vec![self.grid(ahead)?])
            }
        })
    }

    fn is_grid_next(&self, mut ahead: Ahead) -> Result<bool, Stop> {
        Ok(ahead.pass_lines_while(|line| self.is_gap(line))?.is_some_and(|line| match self.classify(line) {
            RowText::Cells(cells) => !self.is_numbering(line, &cells),
            other => matches!(other, RowText::Record(_) | RowText::Separators),
        }))
    }

    /// Of a `.sdk` file, only `[Puzzle]` is read. Each other section that SadMan defines has a grid's worth of lines.
    fn section(&mut self, section: Section, line: u64, ahead: &mut Ahead) -> Claimed {
        self.habits.is_one_a_line = false;
        if section == Section::Puzzle {
            let is_text =
                |line: &[u8]| matches!(self.classify(line), RowText::Title) && Section::of(lines::trim(line)).is_none();
            let next = { *ahead }.pass_lines_while(|line| self.is_gap(line) || is_text(line))?;
            let empty = Claim::Record(vec![Record::new(line, Err(Flaw::Empty(self.notation.shape)))]);
            return Ok(if next.is_none_or(|next| Section::of(lines::trim(next)).is_some()) {
                empty
            } else {
                Claim::Structure
            });
        }
        let mut rows = 0;
        ahead.pass_lines_while(|line| {
            let is_its_own = rows < self.target() && !lines::trim(line).starts_with(b"[");
            let (more, fits) = match classify(line, &self.notation, self.flow) {
                RowText::Blank | RowText::Frame | RowText::Comment => (0, true),
                // Pencil marks can make a row as long as a grid.
                RowText::Record(text) if line::read(text, &self.notation).puzzle.is_ok() => {
                    (self.target(), rows == 0 && text.len() == self.notation.shape.cells())
                }
                _ => (1, true),
            };
            rows += more;
            is_its_own && fits
        })?;
        Ok(Claim::Comment)
    }

    /// A grid, a pair, or several grids on one line.
    fn whole_line(&mut self, number: u64, text: &[u8]) -> Result<Vec<Record<'static>>, InputError> {
        let line = line::read(text, &self.notation);
        let shape = self.notation.shape;
        self.runs += 2;
        self.habits.is_one_a_line = true;
        if matches!(line.puzzle, Err(Flaw::Cells { found, .. }) if found % shape.cells() == 0)
            && let Cells { cells, bad: 0, are_touching: false, .. } = scan::cells(text, &self.notation)
        {
            return Ok(cells
                .chunks(shape.cells())
                .map(|grid| Record::new(number, Ok(Grid::new(shape, grid.to_vec()))))
                .collect());
        }
        self.habits.has_pairs |= line.answer.is_some() && !line.is_counted;
        Ok(vec![line.into_record(number, self.habits.has_pairs, !self.no_answers)?.into_owned()])
    }

    /// After one line of separators, passes the others, and says whether they are a spreadsheet's empty rows rather
    /// than the first rows of a grid.
    fn is_padding(&self, ahead: &mut Ahead) -> Result<bool, Stop> {
        let first = ahead.line - 1;
        ahead.pass_lines_while(|line| matches!(self.classify(line), RowText::Separators))?;
        let count = (ahead.line - first) as usize;
        let mut after = *self;
        let run = after.run(*ahead, self.target() + 1, false)?;
        let filled = run.lines.iter().take_while(|(row, _)| !row.is_padding).count();
        let is_an_empty_grid = count == self.target() && filled == 0 && self.runs == 0;
        Ok(!is_an_empty_grid
            && (count >= self.target() || filled == 0 || filled == self.target() || after.habits.writes_blanks))
    }

    /// The lines of cells from here, until they weigh `most`.
    fn run<'a>(&mut self, mut ahead: Ahead<'a>, most: usize, is_inside_a_grid: bool) -> Result<Run<'a>, Stop> {
        let mut run = Run::default();
        while run.weight < most
            && let Some(line) = ahead.next_line()?
        {
            let is_between_grids = !is_inside_a_grid && run.weight.is_multiple_of(self.target());
            let cells = match self.classify(line) {
                RowText::Cells(cells) if !(is_between_grids && self.is_numbering(line, &cells)) => cells,
                RowText::Separators => {
                    Cells { cells: vec![BLANK; self.target()], is_padding: true, ..Cells::default() }
                }
                _ => break,
            };
            self.habits.writes_blanks |= cells.has_written_blank;
            run.weight += self.weight(&cells);
            run.lines.push((cells, ahead));
        }
        Ok(run)
    }

    fn grid(&mut self, ahead: &mut Ahead) -> Result<Record<'static>, Stop> {
        let target = self.target();
        let mut line = ahead.line;
        let continues_a_run = self.run_lines.1 == line;
        let mut run = self.run(*ahead, if continues_a_run { target } else { 2 * target }, false)?;
        let is_long = continues_a_run || run.weight >= 2 * target;
        if is_long {
            self.keep_nearest_to_a_grid(&mut run);
        }
        *ahead = run.lines.last().map_or(*ahead, |(_, after)| *after);
        self.run_lines = (if continues_a_run { self.run_lines.0 } else { line }, ahead.line);
        self.runs += u64::from(!continues_a_run);
        if !is_long && self.flow == Flow::Rows {
            run.drop_padding(target);
            line = run.lines[0].1.line - 1;
        }
        self.is_ragged = run.weight > target || (is_long && run.weight < target);
        if !is_long {
            self.add_bands(&mut run, ahead)?;
        }
        self.habits.is_one_a_line = false;
        let rows = run.lines.iter().map(|(cells, _)| cells);
        let grid = match self.flow {
            Flow::Rows => scan::grid_of_rows(rows, &self.notation),
            Flow::Numbers => scan::grid_of_cells(rows, &self.notation),
        };
        let answer = (self.habits.has_pairs && !self.no_answers).then_some(Err(Flaw::Empty(self.notation.shape)));
        Ok(Record::answered(line, grid, answer))
    }

    fn keep_nearest_to_a_grid(&self, run: &mut Run) {
        while let [_, .., (last, _)] = &run.lines[..]
            && let less = run.weight - self.weight(last)
            && (less >= self.target() || less.abs_diff(self.target()) <= run.weight.abs_diff(self.target()))
        {
            run.weight = less;
            run.lines.pop();
        }
    }

    /// Adds the runs after a band for as long as they bring it nearer to a grid.
    fn add_bands<'a>(&mut self, grid: &mut Run<'a>, ahead: &mut Ahead<'a>) -> Result<(), Stop> {
        let target = self.target();
        let mut bands = 1;
        let mut widest_gap = 0;
        while grid.weight < target {
            let mut next = *ahead;
            next.pass_lines_while(|line| self.is_gap(line))?;
            // One frame lies between bands; two are the bottom of a grid and the top of the next.
            let halves =
                lines::split(next.since(ahead)).map(|it| if let RowText::Frame = self.classify(it) { 1 } else { 2 });
            let gap = halves.sum::<usize>() / 2;
            let band = self.run(next, 2 * target, true)?;
            let has_all_bands =
                self.flow == Flow::Rows && bands >= self.notation.shape.box_width() && grid.weight >= 2 * bands;
            let fits = match (grid.weight + band.weight).checked_sub(target) {
                Some(0) => true,
                Some(excess) => !has_all_bands && band.weight < target && excess < target - grid.weight,
                None => !has_all_bands,
            };
            let Some(&(_, after)) =
                band.lines.last().filter(|_| fits && self.habits.band_gap.is_none_or(|it| gap <= it))
            else {
                break;
            };
            *ahead = after;
            grid.weight += band.weight;
            grid.lines.extend(band.lines);
            bands += 1;
            self.runs += 1;
            widest_gap = widest_gap.max(gap);
        }
        if grid.weight == target && bands > 1 && self.flow == Flow::Rows {
            self.habits.band_gap = Some(widest_gap);
        }
        Ok(())
    }
}
