//! Reads a table's field as a puzzle or as an answer, either of which may be embedded in prose.

use std::cmp::Reverse;

use super::flaw::Flaw;
use super::markup;
use super::notation::Notation;
use super::prose::{Target, last_grid};
use super::prose_line::may_be_cell;
use super::scan::{self, Read};
use crate::puzzles::sudoku::grid::Grid;
use crate::puzzles::sudoku::shape::Shape;
use crate::simd::count_bytes;
use crate::text::{Answer, Extract, NoAnswer, has_tag, lines, response, without_markup};

/// How likely a grid is to be a prompt's puzzle. The criteria, in order: it has clues, is no example, and comes last.
pub type Rank = (bool, Reverse<usize>, usize);

fn in_prose(text: &[u8], notation: &Notation, target: Target) -> Option<(usize, Read<'static>)> {
    if notation.is_undecided() { None } else { last_grid(text, notation, target) }
}

/// The last grid of a prompt, or the flaw of the text in its place.
fn in_prompt(prompt: &[u8], notation: &Notation) -> Option<(Rank, Read<'static>)> {
    let mut template = None;
    for (place, text) in response::places_of_puzzle(prompt).enumerate() {
        match in_prose(&text, notation, Target::Puzzle) {
            Some((end, Ok(grid))) if grid.clues() == 0 => {
                let unread = unread_drawing(&text, notation.shape.size());
                let read =
                    unread.map_or(Ok(grid), |row| Err(Flaw::Text { text: lines::excerpt(row), shape: notation.shape }));
                template.get_or_insert(((false, Reverse(place), end), read));
            }
            Some((end, read)) => return Some(((true, Reverse(place), end), read)),
            None => {}
        }
    }
    template
}

/// The first row of what looks like an unreadable grid with clues: lines with no word, most of which have a digit. An
/// empty grid next to such a drawing is only a template, against which any answer would pass.
fn unread_drawing(text: &[u8], size: usize) -> Option<&[u8]> {
    let is_word = |word: &[u8]| word.len() > 1 && !Notation::is_missing_value(word);
    let is_drawn = |line: &&[u8]| !line.split(|byte| !byte.is_ascii_alphabetic()).any(is_word);
    let has_digit = |line: &&[u8]| line.iter().any(|byte| matches!(byte, b'1'..=b'9'));
    // The cages of a killer Sudoku look like such lines too, but they name their cells.
    let names_cell =
        |line: &&[u8]| lines::any_pair(line, |letter, digit| letter.is_ascii_alphabetic() & digit.is_ascii_digit());
    let (mut first, mut rows) = (None, 0);
    for line in lines::split(text) {
        if !is_drawn(&line) || names_cell(&line) || lines::has_any(line, *b"=(:") {
            (first, rows) = (None, 0);
        } else if has_digit(&line) && line.len() >= size {
            (first, rows) = (first.or(Some(line)), rows + 1);
        }
        if rows > size / 2 {
            return first;
        }
    }
    None
}

pub fn puzzle_in_prose(prompt: &[u8], notation: &Notation) -> Option<(Rank, Grid<'static>)> {
    in_prompt(prompt, notation).and_then(|(rank, grid)| Some((rank, grid.ok()?)))
}

/// The best-ranked puzzle that a prompt has in any of the candidate notations.
pub fn last_puzzle_of_any_size(prompt: &[u8], candidates: &[Notation]) -> Option<(Notation, Grid<'static>)> {
    let mut best: Option<(Rank, Notation, Grid)> = None;
    for notation in candidates.iter().filter(|it| prompt.len() >= it.shape.cells() && has_words(prompt)) {
        let Some((rank, grid)) = puzzle_in_prose(prompt, notation) else { continue };
        if best.as_ref().is_none_or(|(best, ..)| rank >= *best) {
            best = Some((rank, *notation, grid));
        }
        // Most prompts have one grid, and looking for the other sizes would take ten times as long.
        if let (true, Reverse(0), end) = rank
            && response::places_of_puzzle(prompt).next().is_some_and(|text| !may_hold_grid(&text[end..]))
        {
            break;
        }
    }
    best.map(|(_, notation, grid)| (notation, grid))
}

/// Whether prose has enough cell characters for the smallest grid.
fn may_hold_grid(text: &[u8]) -> bool {
    count_bytes(text, may_be_cell) >= Shape::FOUR.cells()
}

/// Whether text has a word. Text without one is read as a plain grid, which allows every spelling of a blank.
fn has_words(text: &[u8]) -> bool {
    text.windows(2).any(|pair| pair.iter().all(|byte| byte.is_ascii_alphabetic() && byte | 0x20 != b'x'))
}

#[inline(always)]
pub fn puzzle<'a>(text: &'a [u8], notation: &Notation, extract: Option<Extract>) -> Read<'a> {
    if extract.is_none() || !has_words(text) {
        return scan::grid(text, notation);
    }
    // What looks like words may also be the letters of a large grid, or `null`.
    match in_prompt(text, notation).map(|(_, read)| read) {
        Some(Ok(grid)) => Ok(grid),
        found => scan::grid(text, notation).map_err(|flaw| found.and_then(Result::err).unwrap_or(flaw)),
    }
}

#[inline(always)]
pub fn answer<'a>(text: &'a [u8], notation: &Notation, extract: Option<Extract>) -> Read<'a> {
    match extract {
        Some(_) => in_response(text, notation, extract),
        None => scan::grid(text, notation).or_else(|flaw| match text.contains(&b'<') {
            true => in_response(text, notation, None),
            false => markup::grid(text, notation).and_then(Result::ok).ok_or(flaw),
        }),
    }
}

fn in_response(text: &[u8], notation: &Notation, extract: Option<Extract>) -> Read<'static> {
    let whole = |text: &[u8]| scan::grid(text, notation).map(Grid::into_owned);
    let last = |text: &[u8]| in_prose(text, notation, Target::Answer).map(|(_, read)| read);
    match response::answer(text, extract).map_err(Flaw::Prose)? {
        Answer::Whole(text) if extract.is_none() && has_tag(&text) => Err(Flaw::Prose(NoAnswer::NotExtracted)),
        Answer::Whole(text) => whole(&text).or_else(|flaw| markup::grid(&text, notation).unwrap_or(Err(flaw))),
        Answer::Within(text) => last(&text).unwrap_or(Err(Flaw::Prose(NoAnswer::NotFound("grid")))).or_else(|flaw| {
            let plain = Some(without_markup(&text)).filter(|plain| plain.len() < text.len());
            let in_markup =
                || plain.and_then(|plain| last(&plain)?.ok()).or_else(|| markup::grid(&text, notation)?.ok());
            whole(&text).ok().or_else(in_markup).ok_or(flaw)
        }),
    }
}

/// Whether `text` reads as the same grid as `grid`.
pub fn repeats(grid: &Grid, text: &[u8], notation: &Notation) -> bool {
    scan::grid(text, notation).is_ok_and(|other| other.digits().eq(grid.digits()))
}

/// Whether some prose has a full grid anywhere.
pub fn holds_full_grid(mut text: &[u8], notation: &Notation) -> bool {
    let digits = b'1'..=b'0' + notation.shape.size().min(9) as u8;
    let has_enough = |text: &[u8]| text.iter().filter(|byte| digits.contains(byte)).count() >= notation.shape.cells();
    if !has_enough(text) {
        return false;
    }
    let ends_stretch = |byte: &u8| !digits.contains(byte) && (byte.is_ascii_alphanumeric() || b"._?".contains(byte));
    if notation.shape.size() <= 9 && text.split(ends_stretch).any(has_enough) {
        return true;
    }
    // The prose reader also finds rows that have labels or escaped line ends.
    while let Some((end, found)) = in_prose(text, notation, Target::Puzzle) {
        match found {
            Ok(grid) if grid.first_blank().is_none() => return true,
            // A grid with no clue is found only if there is no other.
            Ok(grid) if grid.clues() == 0 => return false,
            _ => {}
        }
        text = &text[..memchr::memrchr(b'\n', &text[..end]).unwrap_or(0)];
    }
    false
}
