//! Finding a file's layout from its header and its first well-formed record.
//!
//! Lines are looked at one by one, each against the rules in [`Detector::look_at`] in their order, until one fits.
//! The choice therefore depends on the text alone, never on how its bytes arrive.

use std::ops::Range;

use super::flaw::Ambiguity;
use super::header::{self, Candidate};
use super::notation::Notation;
use super::row_text::{Flow, RowText, classify};
use super::scan;
use super::settings::Layout;
use super::settings::Settings;
use super::{hodoku, line, sdk};
use crate::layouts::cutter::FileNotes;
use crate::puzzles::sudoku::shape::Shape;
use crate::source::table::{Row, TableFormat, delimited, json};
use crate::source::{InputError, RECORD_LIMIT, Text, lines, xml};

/// The search ends after this many lines that are not blank or comments.
const MOST_LINES: usize = 100_000;

pub enum Found {
    Lines { notation: Notation, has_pairs: bool },
    HoDoKu(Notation),
    Blocks { notation: Notation, flow: Flow },
    Sdk(Notation),
    OpenSudoku(Notation),
    Json,
    Delimited { separator: u8, has_header: bool },
}

/// Finds the layout, and consumes the titles and comments above the place where its reader starts.
pub fn detect(text: &mut Text, settings: &Settings, notes: &mut FileNotes) -> Result<Found, InputError> {
    let candidates = Notation::candidates(settings.shape, settings.notation);
    let usual = settings.notation.unwrap_or(Notation::usual(candidates[0].shape));
    if settings.layout == Some(Layout::OpenSudoku) || (settings.layout.is_none() && xml::is_next(text)?) {
        return Ok(Found::OpenSudoku(usual));
    }
    let format = if let Some(Layout::Table(format)) = settings.layout { Some(format) } else { None };
    let mut detector = Detector {
        settings,
        usual,
        rows: candidates.iter().map(|_| RowCount::default()).collect(),
        candidates,
        separators: delimited::separators(format).to_vec(),
        header: None,
        first_attempt: None,
        count: None,
        row_like_lines: 0,
        follows_a_gap: false,
        lines: 0,
    };
    let (found, start) = detector.search(text)?;
    let mut count = detector.count.filter(|(range, _)| range.end < start);
    for line in lines::split(&text.bytes()[..start]).map(lines::trim).filter(|line| !delimited::is_blank(line, b',')) {
        match count.take_if(|_| lines::number(line).is_some()) {
            Some((_, stated)) if !matches!(found, Found::Blocks { .. }) => notes.stated_records = Some(stated),
            _ if line::is_comment(line, &usual) => notes.skipped.comment(),
            _ => notes.skipped.title(line),
        }
    }
    text.consume(start);
    Ok(found)
}

/// The lines so far that fit one notation.
#[derive(Default)]
struct RowCount {
    /// Consecutive rows of the right width, and their text.
    rows: usize,
    text: Vec<u8>,
    /// Consecutive lines of numbers: their cells, their number, and how many have a row's width.
    numbers: (usize, usize, usize),
}

struct Detector<'a> {
    settings: &'a Settings,
    candidates: Vec<Notation>,
    usual: Notation,
    separators: Vec<u8>,
    rows: Vec<RowCount>,
    header: Option<Candidate>,
    /// Where the first line starts that is meant as a record.
    first_attempt: Option<usize>,
    /// A short number alone on the first line.
    count: Option<(Range<usize>, u64)>,
    row_like_lines: usize,
    follows_a_gap: bool,
    lines: usize,
}

/// A layout, and where its reader starts.
type Choice = (Found, usize);

impl Detector<'_> {
    fn allows(&self, layout: Layout) -> bool {
        self.settings.layout.is_none_or(|named| named == layout)
    }

    fn must_be_table(&self) -> bool {
        matches!(self.settings.layout, Some(Layout::Table(_)))
            || (self.settings.layout.is_none() && self.settings.table_flag().is_some())
    }

    fn may_be_table(&self) -> bool {
        self.settings.layout.is_none() || self.must_be_table()
    }

    fn search(&mut self, text: &mut Text) -> Result<Choice, InputError> {
        let mut offset = 0;
        while offset < RECORD_LIMIT && self.lines < MOST_LINES {
            if self.is_json(text, offset)? {
                return Ok((Found::Json, json::titles_len(&text.bytes()[..offset])));
            }
            let Some(range) = text.line_at(offset)? else { break };
            if let Some(choice) = self.look_at(text, range.clone())? {
                return Ok(choice);
            }
            offset = range.end + 1;
        }
        Ok(self.best_guess(offset))
    }

    fn is_json(&self, text: &mut Text, offset: usize) -> Result<bool, InputError> {
        if self.settings.layout.is_some() {
            return Ok(self.allows(Layout::Table(TableFormat::Json)));
        }
        if self.first_attempt.is_some() || self.row_like_lines > 0 || !json::opens_at(text, offset)? {
            return Ok(false);
        }
        // Rows that are printed as a list each, or by NumPy without commas, are lines of a block.
        let mut end = offset;
        while end < offset + 200 && text.byte_at(end)?.is_some_and(|byte| byte != b'\n') {
            end += 1;
        }
        let line = lines::trim(&text.bytes()[offset..end]);
        let is_row = self.candidates.iter().any(|it| scan::cells(line, it).holds_exactly(it.shape.size()));
        Ok(!is_row || (line.contains(&b',') && (line.starts_with(b"[[") || !line.ends_with(b"]"))))
    }

    fn look_at(&mut self, text: &mut Text, range: Range<usize>) -> Result<Option<Choice>, InputError> {
        let raw = text.bytes()[range.clone()].to_vec();
        let line = lines::trim(&raw);
        let start = self.first_attempt.unwrap_or(range.start);
        if let Some(separator) = delimited::hinted_separator(raw.strip_suffix(b"\r").unwrap_or(&raw)) {
            self.separators = vec![separator];
            return Ok(None);
        }
        if self.allows(Layout::Sdk)
            && (sdk::is_puzzle_section(line)
                || sdk::is_other_section(line)
                || (self.settings.layout.is_some() && !line.is_empty()))
        {
            return Ok(Some((Found::Sdk(self.usual), 0)));
        }
        let is_comment = line::is_comment(line, &self.usual);
        if self.allows(Layout::HoDoKu) && line.starts_with(b":") && hodoku::read(line, &self.usual).puzzle.is_ok() {
            return Ok(Some((Found::HoDoKu(self.usual), start)));
        }
        if !line.is_empty() && (!is_comment || self.header.is_some_and(|header| header.known > 0)) {
            if let Some(choice) = self.table_under_header(text, range.start)? {
                return Ok(Some(choice));
            }
            if !is_comment && let Some(choice) = self.whole_record(text, range.clone(), line)? {
                return Ok(Some(choice));
            }
        }
        let is_count = self.lines == 0 && line.len() < 9 && lines::number(line).is_some();
        if is_count {
            self.count = lines::number(line).map(|count| (range.clone(), count));
        }
        if self.allows(Layout::Blocks)
            && let Some(choice) = self.block(&raw, range.start, text)?
        {
            return Ok(Some(choice));
        }
        let is_blank = lines::has_only_separators(line);
        self.lines += usize::from(!line.is_empty() && !is_comment);
        if !is_comment && !is_count && line::is_attempt(line, &self.usual) {
            self.first_attempt = Some(start);
        } else if self.first_attempt.is_none() && self.may_be_table() && !is_blank {
            let candidate = header::candidate(line, range.start, &self.separators, self.settings);
            self.header = header::better(self.header, candidate, self.follows_a_gap);
        }
        self.follows_a_gap = is_blank;
        Ok(None)
    }

    /// How many fields the row at `offset` has, and how many of them are grids.
    fn row_shape(&self, text: &mut Text, offset: usize, separator: u8) -> Result<(usize, usize), InputError> {
        let len = delimited::row_at(text, offset, separator)?.map_or(0, |extent| extent.len);
        let mut row = Row::default();
        delimited::read(&text.bytes()[offset..offset + len], separator, &mut row);
        let is_grid = |text: &[u8]| {
            self.candidates.iter().any(|it| text.len() >= it.shape.cells() && scan::grid(text, it).is_ok())
        };
        Ok((row.fields.len(), row.fields.iter().filter(|field| is_grid(&field.text)).count()))
    }

    fn table_under_header(&self, text: &mut Text, offset: usize) -> Result<Option<Choice>, InputError> {
        let Some(header) = self.header else { return Ok(None) };
        let (fields, grids) = self.row_shape(text, offset, header.separator)?;
        let is_quoted = text.bytes()[offset] == b'"';
        let fits = if header.known > 0 {
            fields > 1 || (header.fields == 1 && (is_quoted || self.must_be_table()))
        } else {
            header.fields > 1 && (header.fields..=header.fields + 1).contains(&fields)
        };
        let found =
            Found::Delimited { separator: header.separator, has_header: !header.is_like_a_row || header.known > 0 };
        let is_wider = header.fields == 1 && fields > 1 && !header.is_certain;
        Ok((grids > 0 && (header.is_certain || (fits && !is_wider))).then_some((found, header.offset)))
    }

    /// A line that is a well-formed record by itself.
    fn whole_record(&self, text: &mut Text, range: Range<usize>, line: &[u8]) -> Result<Option<Choice>, InputError> {
        let start = self.first_attempt.unwrap_or(range.start);
        let separator = self.separators.iter().copied().find(|it| line.contains(it));
        if self.may_be_table() && (separator.is_some() || line.starts_with(b"\"")) {
            let separator = separator.unwrap_or(self.separators[0]);
            let (_, grids) = self.row_shape(text, range.start, separator)?;
            if grids > 1 || (grids == 1 && (line.contains(&b'"') || self.must_be_table())) {
                return Ok(Some((Found::Delimited { separator, has_header: false }, start)));
            }
        }
        for candidate in self.candidates.iter().filter(|it| line.len() >= it.shape.cells()) {
            let read = line::read(line, candidate);
            let grids: Vec<&[u8]> = line::grid_tokens(line, candidate).map(|(token, _)| token).collect();
            if read.puzzle.is_err()
                || (candidate.shape.size() < 9
                    && !self.is_small_grid(text, range.clone(), candidate, grids.is_empty())?)
            {
                continue;
            }
            let symbols = if grids.is_empty() { line.to_vec() } else { grids.concat() };
            let Some(notation) = self.settle(*candidate, &symbols)? else { continue };
            return Ok(Some(if self.must_be_table() {
                (Found::Delimited { separator: self.later_separator(text, range.end + 1)?, has_header: false }, start)
            } else if !self.allows(Layout::Lines) || (grids.is_empty() && self.allows(Layout::Blocks)) {
                (Found::Blocks { notation, flow: Flow::Rows }, self.after_count())
            } else {
                (Found::Lines { notation, has_pairs: read.answer.is_some() && !read.is_counted }, start)
            }));
        }
        Ok(None)
    }

    fn settle(&self, candidate: Notation, text: &[u8]) -> Result<Option<Notation>, InputError> {
        candidate.settled(text, self.settings.solves).map_err(InputError::new)
    }

    fn after_count(&self) -> usize {
        self.count.as_ref().map_or(0, |(range, _)| range.end + 1)
    }

    /// The separator of a table whose first row has one field.
    fn later_separator(&self, text: &mut Text, mut offset: usize) -> Result<u8, InputError> {
        while offset < RECORD_LIMIT
            && let Some(range) = text.line_at(offset)?
        {
            if let Some(&separator) = self.separators.iter().find(|it| text.bytes()[range.clone()].contains(it)) {
                return Ok(separator);
            }
            offset = range.end + 1;
        }
        Ok(b' ')
    }

    /// Whether a line that reads as a 4x4 or 6x6 grid is one. It may be a cut 9x9 line, or a row of a 16x16.
    fn is_small_grid(
        &self,
        text: &mut Text,
        range: Range<usize>,
        small: &Notation,
        is_spaced: bool,
    ) -> Result<bool, InputError> {
        if self.candidates.len() == 1 {
            return Ok(true);
        }
        let (mut offset, mut rows, mut may_be_rows) =
            (range.start, 0, small.shape == Shape::FOUR && self.allows(Layout::Blocks));
        let (mut small_grids, mut spaced_cells) = (0, 0);
        while offset < range.start + RECORD_LIMIT
            && (rows < 3 || (may_be_rows && rows < 16))
            && let Some(next) = text.line_at(offset)?
        {
            offset = next.end + 1;
            let line = lines::trim(&text.bytes()[next]);
            if line.is_empty() || lines::is_comment(line) || (scan::is_frame(line) && line.len() != small.shape.cells())
            {
                continue;
            }
            spaced_cells += scan::spaced_cells(line, &self.usual).len();
            if line::read(line, &self.usual).puzzle.is_ok() || (is_spaced && spaced_cells == 81) {
                return Ok(false);
            }
            let is_row = |it: &Notation| it.shape == Shape::SIXTEEN && scan::cells(line, it).holds_exactly(16);
            let grid = line::read(line, small).puzzle;
            let repeats = |cells: &[u8]| (b'1'..=b'4').any(|digit| cells.iter().filter(|&&it| it == digit).count() > 1);
            may_be_rows &= !grid.as_ref().is_ok_and(|grid| repeats(grid.cells())) || small_grids < rows;
            may_be_rows &= grid.is_err() || self.candidates.iter().any(is_row);
            (rows, small_grids) = (rows + 1, small_grids + usize::from(grid.is_ok()));
        }
        match (may_be_rows && rows >= 16, small_grids == rows) {
            (true, true) => Err(InputError::new(Ambiguity::Size)),
            (true, false) => Ok(false),
            (false, _) => Ok(small_grids * 2 >= rows
                && self.rows.iter().zip(&self.candidates).all(|(it, of)| of.shape != Shape::SIXTEEN || it.rows < 2)),
        }
    }

    /// Counts the line towards a grid of rows, or of numbers, in each notation.
    fn block(&mut self, raw: &[u8], offset: usize, text: &mut Text) -> Result<Option<Choice>, InputError> {
        let is_count = self.count.as_ref().is_some_and(|(range, _)| range.start == offset);
        let has_more_on_next_line = is_count
            && text.line_at(offset + raw.len() + 1)?.is_some_and(|next| lines::trim(&text.bytes()[next]).len() > 2);
        let mut is_row_like = false;
        for index in 0..self.candidates.len() {
            let (notation, count) = (self.candidates[index], &mut self.rows[index]);
            let (size, cells) = (notation.shape.size(), notation.shape.cells());
            match classify(raw, &notation, Flow::Rows) {
                RowText::Cells(row) if row.holds_exactly(size) => {
                    (count.rows, is_row_like) = (count.rows + 1, true);
                    count.text.extend(raw.split(|&byte| byte == b'#').next().unwrap_or_default());
                }
                RowText::Separators => count.rows += 1,
                RowText::Blank | RowText::Frame | RowText::Comment => {}
                other => {
                    is_row_like |= index == 0 && matches!(other, RowText::Cells(row) if row.len() > size / 2);
                    (count.rows, count.text) = (0, Vec::new());
                }
            }
            match classify(raw, &notation, Flow::Numbers) {
                _ if has_more_on_next_line => {}
                RowText::Cells(row) if row.bad == 0 && !row.are_touching && count.numbers.0 < cells => {
                    let (total, lines, rows) = count.numbers;
                    count.numbers = (total + row.len(), lines + 1, rows + usize::from(row.len() == size));
                }
                RowText::Blank | RowText::Comment if count.numbers.0 < cells => {}
                _ => count.numbers = (0, 0, 0),
            }
            let flow = match count.numbers {
                _ if count.rows >= size && !count.text.is_empty() => Flow::Rows,
                (total, lines, rows) if total == cells && rows * 2 < lines && index == 0 => Flow::Numbers,
                _ => continue,
            };
            let symbols = std::mem::take(&mut count.text);
            if let Some(notation) = self.settle(notation, &symbols)? {
                let is_cell = |(range, _): &(Range<usize>, u64)| match flow {
                    Flow::Rows => lines::trim(&text.bytes()[range.clone()]).len() > size / 2,
                    Flow::Numbers => self.rows[index].numbers.1 == self.lines + 1,
                };
                let start = if self.count.as_ref().is_some_and(is_cell) { 0 } else { self.after_count() };
                return Ok(Some((Found::Blocks { notation, flow }, start)));
            }
        }
        self.row_like_lines += usize::from(is_row_like);
        Ok(None)
    }

    /// For a file with no well-formed record near its start.
    fn best_guess(&self, end: usize) -> Choice {
        let (notation, start) = (self.usual, self.first_attempt.unwrap_or(end));
        let header =
            self.header.filter(|it| it.is_certain || (it.known > 0 && it.fields > 1 && self.first_attempt.is_some()));
        match (self.settings.layout, header) {
            (_, Some(header)) => (Found::Delimited { separator: header.separator, has_header: true }, header.offset),
            _ if self.must_be_table() => (Found::Delimited { separator: self.separators[0], has_header: false }, start),
            (Some(Layout::HoDoKu), _) => (Found::HoDoKu(notation), start),
            (None, _) if self.row_like_lines > 1 => (Found::Blocks { notation, flow: Flow::Rows }, 0),
            (Some(Layout::Blocks | Layout::Sdk), _) => (Found::Blocks { notation, flow: Flow::Rows }, 0),
            _ => (Found::Lines { notation, has_pairs: false }, start),
        }
    }
}
