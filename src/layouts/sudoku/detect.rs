//! Finding the layout of a file that is no table, from its first well-formed record.
//!
//! Lines are looked at one by one, each against the rules of [`detect`] in their order, until one fits. The choice
//! therefore depends on the text alone, never on how its bytes arrive.

use super::cells::{self, Cells};
use super::flaw::Ambiguity;
use super::line;
use super::lines::GridLines;
use super::notation::Notation;
use super::row_text::{Flow, RowText, Section, classify};
use super::settings::{Settings, TextLayout};
use crate::puzzles::sudoku::shape::Shape;
use crate::source::{Ahead, Cues, InputError, RECORD_LIMIT, Stop, Text, lines};

/// The search ends after this many lines that are not blank or comments.
const MOST_LINES: usize = 100_000;

pub enum Found {
    Lines(GridLines),
    Blocks { notation: Notation, flow: Flow, has_sections: bool },
}

/// A short number alone at the top of a file.
#[derive(Clone, Copy)]
pub struct StatedCount {
    pub line: u64,
    pub records: u64,
    digits: usize,
}

pub fn stated_count(text: &mut Text) -> Result<Option<StatedCount>, InputError> {
    text.look(0, |ahead| {
        // JSON on one long line is not read to its end.
        while ahead.pass_while(|byte| byte.is_ascii_whitespace())?.is_some_and(|first| b"#/`".contains(&first))
            && ahead.next_line_if(lines::is_comment)?.is_some()
        {}
        let line = ahead.line;
        let digits = if ahead.rest().first().is_some_and(u8::is_ascii_digit) { ahead.peek_line()? } else { None };
        let digits = lines::trim(digits.unwrap_or_default());
        Ok(lines::number(digits).filter(|_| digits.len() < 9).map(|records| StatedCount {
            line,
            records,
            digits: digits.len(),
        }))
    })
}

/// A notation, and the lines so far that fit it.
struct Candidate {
    notation: Notation,
    /// Consecutive rows of the right width, and their text.
    rows: usize,
    text: Vec<u8>,
}

/// Consecutive lines of numbers.
#[derive(Default)]
struct Numbers {
    cells: usize,
    lines: usize,
    /// How many of the lines have a row's width.
    rows: usize,
}

/// It also drops a `count` that turns out to be cells.
pub fn detect(
    text: &mut Text,
    settings: &Settings,
    cues: &dyn Cues,
    count: &mut Option<StatedCount>,
) -> Result<Found, InputError> {
    let usual = settings.usual();
    let allows = |layout: TextLayout| settings.layout.is_none_or(|named| named == layout);
    let candidate = |notation: Notation| Candidate { notation, rows: 0, text: Vec::new() };
    let mut candidates: Vec<Candidate> = settings.candidates().into_iter().map(candidate).collect();
    let mut numbers = Numbers::default();
    let mut first_record = None;
    let mut row_like_lines = 0;
    let mut lines_seen = 0;
    let mut next = 0;
    for number in 1.. {
        let Some(range) = text.line_at(next)?.filter(|_| next < RECORD_LIMIT && lines_seen < MOST_LINES) else { break };
        next = range.end + 1;
        let raw = text.bytes()[range.clone()].to_vec();
        let line = lines::trim(&raw);
        if settings.layout == Some(TextLayout::Sdk) || (settings.layout.is_none() && Section::of(line).is_some()) {
            return Ok(Found::Blocks { notation: usual, flow: Flow::Rows, has_sections: true });
        }
        let is_text = !line.is_empty() && !line::is_comment(line, &usual);
        let is_count = count.is_some_and(|count| count.line == number);
        if is_text && !is_count && first_record.is_none() && cues.resembles_record(line) {
            first_record = Some(number);
        }
        if is_text
            && let Some((notation, read)) =
                text.look(range.start, |ahead| whole_record(*ahead, &mut candidates, settings))?
        {
            let has_pairs = read == OneLine::Pair;
            return Ok(match !allows(TextLayout::Lines) || (read == OneLine::Spaced && allows(TextLayout::Blocks)) {
                true => Found::Blocks { notation, flow: Flow::Rows, has_sections: false },
                false => Found::Lines(GridLines { notation, has_pairs, first_record: first_record.unwrap_or(number) }),
            });
        }
        lines_seen += usize::from(is_text);
        if !allows(TextLayout::Blocks) {
            continue;
        }
        let mut is_row_like = false;
        for (index, candidate) in candidates.iter_mut().enumerate() {
            let size = candidate.notation.shape.size();
            let cells = candidate.add(&raw);
            is_row_like |= cells == Some(size) || (index == 0 && cells.is_some_and(|cells| cells > size / 2));
            if candidate.rows >= size && !candidate.text.is_empty() {
                let Some(notation) = settle(candidate.notation, &std::mem::take(&mut candidate.text), settings)? else {
                    continue;
                };
                count.take_if(|count| count.digits + 1 >= size);
                return Ok(Found::Blocks { notation, flow: Flow::Rows, has_sections: false });
            }
        }
        row_like_lines += usize::from(is_row_like);
        let first = candidates[0].notation;
        // A number above longer lines is their count.
        if !(is_count && text.line_at(next)?.is_some_and(|next| lines::trim(&text.bytes()[next]).len() > 2))
            && numbers.add(&raw, &first)
        {
            count.take_if(|_| numbers.lines == lines_seen);
            return Ok(Found::Blocks { notation: first, flow: Flow::Numbers, has_sections: false });
        }
    }
    Ok(match settings.layout == Some(TextLayout::Blocks) || row_like_lines > 1 {
        true => Found::Blocks { notation: usual, flow: Flow::Rows, has_sections: false },
        false => Found::Lines(GridLines {
            notation: usual,
            has_pairs: false,
            first_record: first_record.unwrap_or(u64::MAX),
        }),
    })
}

impl Candidate {
    /// Counts a line towards a grid of rows, and gives its number of cells if it is an attempt at a row.
    fn add(&mut self, raw: &[u8]) -> Option<usize> {
        let size = self.notation.shape.size();
        // Most lines are too short for most sizes, which needs no closer look.
        let kind = if raw.len() + 1 < size && self.rows == 0 && size != 9 {
            RowText::Title
        } else {
            classify(raw, &self.notation, Flow::Rows)
        };
        match &kind {
            RowText::Cells(row) if row.holds_exactly(size) => {
                self.rows += 1;
                self.text.extend(line::before_note(raw));
            }
            RowText::Row(_) => {
                self.rows += 1;
                self.text.extend(raw);
                return Some(size);
            }
            RowText::Separators => self.rows += 1,
            RowText::Blank | RowText::Frame | RowText::Comment => {}
            _ => {
                self.rows = 0;
                self.text.clear();
            }
        }
        if let RowText::Cells(row) = kind {
            Some(row.len()).filter(|&len| len != size || row.bad == 0 || size == 9)
        } else {
            None
        }
    }
}

impl Numbers {
    /// Counts a line towards a grid of numbers, and says whether that is whole.
    fn add(&mut self, raw: &[u8], notation: &Notation) -> bool {
        let shape = notation.shape;
        match classify(raw, notation, Flow::Numbers) {
            RowText::Cells(row) if row.bad == 0 && !row.are_touching && self.cells < shape.cells() => {
                self.cells += row.len();
                self.lines += 1;
                self.rows += usize::from(row.len() == shape.size());
            }
            RowText::Blank | RowText::Comment if self.cells < shape.cells() => {}
            _ => *self = Numbers::default(),
        }
        self.cells == shape.cells() && self.rows * 2 < self.lines
    }
}

fn settle(candidate: Notation, text: &[u8], settings: &Settings) -> Result<Option<Notation>, InputError> {
    candidate.settled(text, settings.solves).map_err(InputError::new)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OneLine {
    Grid,
    Pair,
    /// Its cells stand apart.
    Spaced,
}

/// Whether the next line is a well-formed record by itself. It drops 4x4 where the line is a row of a 16x16.
fn whole_record(
    ahead: Ahead,
    candidates: &mut Vec<Candidate>,
    settings: &Settings,
) -> Result<Option<(Notation, OneLine)>, Stop> {
    let line = lines::trim(ahead.peek_line()?.unwrap_or_default());
    for index in 0..candidates.len() {
        let candidate = candidates[index].notation;
        let Some(read) = (line.len() >= candidate.shape.cells())
            .then(|| line::read(line, &candidate))
            .filter(|it| it.puzzle.is_ok())
        else {
            continue;
        };
        let grids: Vec<&[u8]> = line::grid_tokens(line, &candidate).map(|(token, _)| token).collect();
        let kind = match read.answer.is_some() && !read.is_counted {
            _ if grids.is_empty() && !line.starts_with(b":") => OneLine::Spaced,
            true => OneLine::Pair,
            false => OneLine::Grid,
        };
        if candidate.shape.size() < 9 && candidates.len() > 1 {
            match small_grid(ahead, &candidate, kind == OneLine::Spaced, candidates, settings)? {
                Small::Grid => {}
                Small::Other => continue,
                Small::RowOfSixteen => {
                    candidates.remove(index);
                    return Ok(None);
                }
            }
        }
        let symbols = if grids.is_empty() { line.to_vec() } else { grids.concat() };
        if let Some(notation) = settle(candidate, &symbols, settings)? {
            return Ok(Some((notation, kind)));
        }
    }
    Ok(None)
}

enum Small {
    Grid,
    RowOfSixteen,
    Other,
}

/// What a line is that reads as a 4x4 or 6x6 grid, going by those after it. It may also be a cut 9x9 line.
fn small_grid(
    mut ahead: Ahead,
    small: &Notation,
    is_spaced: bool,
    candidates: &[Candidate],
    settings: &Settings,
) -> Result<Small, Stop> {
    let usual = settings.usual();
    let sixteens = || candidates.iter().filter(|it| it.notation.shape == Shape::SIXTEEN);
    let mut may_be_rows = small.shape == Shape::FOUR && settings.layout.is_none_or(|it| it == TextLayout::Blocks);
    let [mut rows, mut small_grids, mut empty_grids, mut spaced_cells] = [0; 4];
    while (rows < 3 || (may_be_rows && rows < 16))
        && let Some(line) = ahead.next_line()?.map(lines::trim)
    {
        if line.is_empty() || lines::is_comment(line) || (cells::is_frame(line) && line.len() != small.shape.cells()) {
            continue;
        }
        spaced_cells += Cells::spaced(line, &usual).len();
        if line::read(line, &usual).puzzle.is_ok() || (is_spaced && spaced_cells == 81) {
            return Ok(Small::Other);
        }
        if let Ok(grid) = line::read(line, small).puzzle {
            let repeats = (b'1'..=b'4').any(|digit| grid.cells().iter().filter(|&&it| it == digit).count() > 1);
            may_be_rows &= (!repeats || small_grids < rows)
                && sixteens().any(|it| Cells::of_line(line, &it.notation).holds_exactly(16));
            small_grids += 1;
            empty_grids += usize::from(grid.clues() == 0);
        }
        rows += 1;
    }
    Ok(match (may_be_rows && rows >= 16, small_grids == rows && !(is_spaced && empty_grids > 3)) {
        (true, true) => return Err(InputError::new(Ambiguity::Size).into()),
        (true, false) => Small::RowOfSixteen,
        (false, _) if small_grids * 2 >= rows && sixteens().all(|it| it.rows < 2) => Small::Grid,
        (false, _) => Small::Other,
    })
}
