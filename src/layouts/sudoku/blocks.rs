//! Grids that span lines: a row on each line, framed or not, or numbers between any white space.
//!
//! Lines between two gaps form a run. A run is a grid, several grids, or a band that joins the runs around it.
//! Whatever does not add up is one malformed record, and the next gap or title starts afresh, so cells never shift
//! from one grid into another unnoticed.

use super::flaw::{Ambiguity, Flaw};
use super::in_turn::RecordReader;
use super::line;
use super::notation::Notation;
use super::record::Record;
use super::row_text::{Flow, RowText, classify};
use super::scan::{self, Cells};
use super::settings::Settings;
use crate::puzzles::sudoku::cell::BLANK;
use crate::puzzles::sudoku::grid::Grid;
use crate::source::lines::{self, Skipped};
use crate::source::{InputError, Text};

type Records = Vec<Record<'static>>;

pub struct BlockFile {
    text: Text,
    blocks: Blocks,
}

impl BlockFile {
    pub fn new(text: Text, notation: Notation, flow: Flow, settings: &Settings) -> BlockFile {
        BlockFile { text, blocks: Blocks::new(notation, flow, settings) }
    }
}

impl RecordReader for BlockFile {
    fn read(&mut self, records: &mut Records, skipped: &mut Skipped) -> Result<bool, InputError> {
        match self.text.next_line()? {
            Some((number, line)) => self.blocks.line(number, line, records, skipped).map(|()| true),
            None => self.blocks.end(records).map(|()| false),
        }
    }

    fn is_ready(&self) -> bool {
        self.text.is_line_ready()
    }

    fn chunk_size(&self) -> usize {
        self.text.chunk_size()
    }
}

/// Lines that belong together, and how much of a grid they are: rows, or in a flow of numbers, cells.
#[derive(Default)]
struct Lines {
    lines: Vec<(u64, Cells)>,
    weight: usize,
}

impl Lines {
    /// Drops the rows beyond `rows` if they are a spreadsheet's blank lines, and it is plain at which end they lie.
    fn drop_padding(&mut self, rows: usize) {
        let is_padding = |(_, row): &&(u64, Cells)| {
            !row.has_written_blank && row.bad == 0 && row.cells.iter().all(|&it| it == BLANK)
        };
        let (above, below) =
            (self.lines.iter().take_while(is_padding).count(), self.lines.iter().rev().take_while(is_padding).count());
        match self.weight.saturating_sub(rows) {
            0 => return,
            excess if excess <= below && (above == 0 || rows == 0) => self.lines.truncate(rows),
            excess if excess <= above && below == 0 => _ = self.lines.drain(..excess),
            excess if excess == above + below => self.lines = self.lines.drain(above..above + rows).collect(),
            _ => return,
        }
        self.weight = rows;
    }
}

pub struct Blocks {
    notation: Notation,
    flow: Flow,
    no_answers: bool,
    /// The weight of a grid.
    target: usize,
    run: Lines,
    /// The run holds two grids or more, and is cut as it comes.
    is_long_run: bool,
    /// Earlier runs that are not yet a whole grid, their number, and the widest gap between them.
    bands: Lines,
    band_count: usize,
    widest_gap: usize,
    /// The gap between the bands of the last whole grid. A wider one lies between grids.
    band_gap: Option<usize>,
    /// The blank lines, and the frames, since the last row.
    gap: (usize, usize),
    /// A short number, which is a title if a grid follows.
    number: Option<(u64, Vec<u8>)>,
    /// Rows of separators above the first row, whose meaning that row decides.
    leading_separators: Vec<u64>,
    writes_blanks: Option<bool>,
    has_pairs: bool,
    /// The last record was a line, so stray text stands where a grid should be.
    is_one_a_line: bool,
    runs: u64,
    first_line: u64,
    line_count: u64,
    is_ragged: bool,
}

impl Blocks {
    pub fn new(notation: Notation, flow: Flow, settings: &Settings) -> Blocks {
        Blocks {
            notation,
            flow,
            no_answers: settings.no_answers,
            target: if flow == Flow::Rows { notation.shape.size() } else { notation.shape.cells() },
            run: Lines::default(),
            is_long_run: false,
            bands: Lines::default(),
            band_count: 0,
            widest_gap: 0,
            band_gap: None,
            gap: (0, 0),
            number: None,
            leading_separators: Vec::new(),
            writes_blanks: None,
            has_pairs: false,
            is_one_a_line: false,
            runs: 0,
            first_line: 0,
            line_count: 0,
            is_ragged: false,
        }
    }

    pub fn line(
        &mut self,
        number: u64,
        text: &[u8],
        records: &mut Records,
        skipped: &mut Skipped,
    ) -> Result<(), InputError> {
        let is_between_grids = (self.run.weight + self.bands.weight).is_multiple_of(self.target);
        match classify(text, &self.notation, self.flow) {
            RowText::Separators if self.writes_blanks.is_none() && self.leading_separators.len() < self.target => {
                self.leading_separators.push(number);
            }
            RowText::Separators if !(is_between_grids && self.writes_blanks == Some(true)) => {
                self.settle_blanks(false, records, skipped);
                self.row(number, self.blank_row(), records, skipped);
            }
            RowText::Blank | RowText::Separators => self.gap(records, (1, 0)),
            RowText::Frame => self.gap(records, (0, 1)),
            RowText::Comment => {
                skipped.comment();
                self.gap(records, (1, 0));
            }
            RowText::Title if self.is_one_a_line => {
                let flaw = Flaw::Text { text: lines::excerpt(lines::trim(text)), shape: self.notation.shape };
                records.push(Record::new(number, Err(flaw)));
            }
            RowText::Title => {
                skipped.title(lines::trim(text));
                self.finish_grid(records);
            }
            RowText::Cells(cells) if is_between_grids && self.is_numbering(lines::trim(text), &cells) => {
                self.finish_grid(records);
                self.number = Some((number, lines::trim(text).to_vec()));
            }
            RowText::Cells(cells) => {
                self.settle_blanks(cells.has_written_blank, records, skipped);
                self.row(number, cells, records, skipped);
            }
            RowText::Record(text) => {
                self.accept_number(skipped);
                self.finish_grid(records);
                (self.runs, self.is_one_a_line) = (self.runs + 2, true);
                self.whole_line(number, text, records)?;
            }
        }
        Ok(())
    }

    pub fn end(&mut self, records: &mut Records) -> Result<(), InputError> {
        self.settle_blanks(false, records, &mut Skipped::default());
        self.finish_grid(records);
        if self.is_ragged && self.runs == 1 {
            return Err(InputError::at(
                self.first_line,
                Ambiguity::Ragged { lines: self.line_count, shape: self.notation.shape },
            ));
        }
        Ok(())
    }

    /// Ends the grid in hand, as a title does.
    pub fn finish_grid(&mut self, records: &mut Records) {
        self.close_run(records);
        self.flush_bands(records);
        if let Some((line, text)) = self.number.take() {
            records
                .push(Record::new(line, Err(Flaw::Text { text: lines::excerpt(&text), shape: self.notation.shape })));
        }
    }

    fn is_numbering(&self, text: &[u8], cells: &Cells) -> bool {
        let is_short = cells.len() <= self.notation.shape.size() / 2;
        self.flow == Flow::Rows && is_short && text.first().is_some_and(u8::is_ascii_digit)
    }

    fn accept_number(&mut self, skipped: &mut Skipped) {
        if let Some((_, text)) = self.number.take() {
            skipped.title(&text);
        }
    }

    fn blank_row(&self) -> Cells {
        Cells { cells: vec![BLANK; self.notation.shape.size()], ..Cells::default() }
    }

    fn settle_blanks(&mut self, is_written: bool, records: &mut Records, skipped: &mut Skipped) {
        self.writes_blanks = Some(is_written || self.writes_blanks == Some(true));
        for number in std::mem::take(&mut self.leading_separators) {
            if !is_written {
                self.row(number, self.blank_row(), records, skipped);
            }
        }
    }

    /// A grid, a pair, or several grids on one line.
    fn whole_line(&mut self, number: u64, text: &[u8], records: &mut Records) -> Result<(), InputError> {
        let (line, shape) = (line::read(text, &self.notation), self.notation.shape);
        if matches!(line.puzzle, Err(Flaw::Cells { found, .. }) if found % shape.cells() == 0) {
            let cells = scan::cells(text, &self.notation);
            if cells.bad == 0 && !cells.are_touching {
                records.extend(
                    cells
                        .cells
                        .chunks(shape.cells())
                        .map(|grid| Record::new(number, Ok(Grid::new(shape, grid.to_vec())))),
                );
                return Ok(());
            }
        }
        if line.has_third_grid && !self.no_answers {
            return Err(InputError::at(number, Ambiguity::SeveralAnswers("the line holds three grids".to_owned())));
        }
        self.has_pairs |= line.answer.is_some() && !line.is_counted;
        let lacking = (self.has_pairs && !line.is_counted).then_some(Err(Flaw::Empty(shape)));
        let answer = line.answer.or(lacking).filter(|_| !self.no_answers);
        records.push(Record::answered(number, line.puzzle, answer).into_owned());
        Ok(())
    }

    fn gap(&mut self, records: &mut Records, (blanks, frames): (usize, usize)) {
        self.close_run(records);
        self.gap = (self.gap.0 + blanks, self.gap.1 + frames);
    }

    fn weight(&self, cells: &Cells) -> usize {
        if self.flow == Flow::Rows { 1 } else { cells.len() }
    }

    fn row(&mut self, number: u64, cells: Cells, records: &mut Records, skipped: &mut Skipped) {
        self.accept_number(skipped);
        if self.run.lines.is_empty() && !self.is_long_run {
            // One frame lies between bands; two are the bottom of a grid and the top of the next.
            let gap = self.gap.0 + self.gap.1 / 2;
            if self.band_gap.is_some_and(|between_bands| gap > between_bands) {
                self.flush_bands(records);
            }
            self.widest_gap = if self.bands.lines.is_empty() { 0 } else { self.widest_gap.max(gap) };
            (self.runs, self.first_line, self.line_count) = (self.runs + 1, number, 0);
        }
        (self.gap, self.line_count, self.is_one_a_line) = ((0, 0), self.line_count + 1, false);
        self.run.weight += self.weight(&cells);
        self.run.lines.push((number, cells));
        if self.run.weight >= 2 * self.target {
            self.is_long_run = true;
            self.flush_bands(records);
        }
        while self.is_long_run && self.run.weight >= self.target {
            self.cut_grid(records);
        }
    }

    /// Takes off the run the lines that come nearest to a grid.
    fn cut_grid(&mut self, records: &mut Records) {
        let (mut count, mut weight) = (0, 0);
        for (_, cells) in &self.run.lines {
            let more = weight + self.weight(cells);
            if count > 0 && more.abs_diff(self.target) >= self.target.abs_diff(weight) {
                break;
            }
            (count, weight) = (count + 1, more);
        }
        self.run.weight -= weight;
        let lines = Lines { lines: self.run.lines.drain(..count).collect(), weight };
        records.extend(self.record(lines));
    }

    fn close_run(&mut self, records: &mut Records) {
        let (mut run, was_long) = (std::mem::take(&mut self.run), std::mem::take(&mut self.is_long_run));
        if run.lines.is_empty() {
            return;
        }
        if self.flow == Flow::Rows {
            run.drop_padding(if was_long { 0 } else { self.target });
        }
        self.is_ragged |= run.weight > if was_long { 0 } else { self.target };
        if was_long {
            return records.extend(self.record(run));
        }
        if !self.continues_bands(run.weight) {
            self.flush_bands(records);
        }
        self.bands.lines.extend(run.lines);
        self.bands.weight += run.weight;
        self.band_count += 1;
        if self.bands.weight == self.target && self.band_count > 1 {
            self.band_gap = Some(self.widest_gap).filter(|_| self.flow == Flow::Rows);
        }
        if self.bands.weight >= self.target {
            self.flush_bands(records);
        }
    }

    fn continues_bands(&self, weight: usize) -> bool {
        let (have, shape) = (self.bands.weight, self.notation.shape);
        let has_all_bands =
            self.flow == Flow::Rows && self.band_count >= shape.box_width() && have >= 2 * self.band_count;
        match (have + weight).checked_sub(self.target) {
            Some(0) => true,
            Some(excess) => !has_all_bands && weight < self.target && excess < self.target - have,
            None => !has_all_bands,
        }
    }

    fn flush_bands(&mut self, records: &mut Records) {
        let bands = std::mem::take(&mut self.bands);
        self.band_count = 0;
        records.extend(self.record(bands));
    }

    fn record(&self, Lines { lines, .. }: Lines) -> Option<Record<'static>> {
        let (number, rows) = (lines.first()?.0, lines.iter().map(|(_, cells)| cells));
        let grid = match self.flow {
            Flow::Rows => scan::grid_of_rows(rows, &self.notation),
            Flow::Numbers => {
                let mut all = Cells::default();
                rows.for_each(|cells| all.append(cells));
                all.into_grid(&self.notation)
            }
        };
        let answer = (self.has_pairs && !self.no_answers).then_some(Err(Flaw::Empty(self.notation.shape)));
        Some(Record::answered(number, grid, answer))
    }
}
