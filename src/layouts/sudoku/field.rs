//! A table's field as a puzzle or as an answer, either of which may stand in prose.

use super::flaw::Flaw;
use super::notation::Notation;
use super::prose::{Sought, last_grid};
use super::scan::{self, Read};
use crate::puzzles::sudoku::grid::Grid;
use crate::source::{Answer, Extract, NoAnswer, has_tag};

fn in_prose(text: &[u8], notation: &Notation, sought: Sought) -> Option<(usize, Read<'static>)> {
    if notation.is_undecided() { None } else { last_grid(text, notation, sought) }
}

/// The last whole grid in some prose, and where it ends.
pub fn puzzle_in_prose(text: &[u8], notation: &Notation) -> Option<(usize, Grid<'static>)> {
    in_prose(text, notation, Sought::Puzzle).and_then(|(end, grid)| Some((end, grid.ok()?)))
}

/// Text with no word in it is read as it stands, with every way to write a blank.
fn has_words(text: &[u8]) -> bool {
    text.windows(2).any(|pair| pair.iter().all(|byte| byte.is_ascii_alphabetic() && byte | 0x20 != b'x'))
}

#[inline(always)]
pub fn puzzle<'a>(text: &'a [u8], notation: &Notation, extract: Option<Extract>) -> Read<'a> {
    if extract.is_some() && has_words(text) {
        with_words(text, notation, Sought::Puzzle)
    } else {
        scan::grid(text, notation)
    }
}

/// Words may also be the letters of a large grid, or `null`.
fn with_words<'a>(text: &'a [u8], notation: &Notation, sought: Sought) -> Read<'a> {
    match in_prose(text, notation, sought) {
        Some((_, Ok(grid))) => Ok(grid),
        found => scan::grid(text, notation).map_err(|flaw| match (found, sought) {
            (Some((_, Err(flaw))), _) => flaw,
            (_, Sought::Answer) => Flaw::Prose(NoAnswer::NotFound("grid")),
            (_, Sought::Puzzle) => flaw,
        }),
    }
}

#[inline(always)]
pub fn answer<'a>(text: &'a [u8], notation: &Notation, extract: Option<Extract>) -> Read<'a> {
    match extract {
        Some(extract) => extracted(text, notation, extract),
        None => scan::grid(text, notation)
            .map_err(|flaw| if has_tag(text) { Flaw::Prose(NoAnswer::NotExtracted) } else { flaw }),
    }
}

fn extracted<'a>(response: &'a [u8], notation: &Notation, extract: Extract) -> Read<'a> {
    match extract.answer(response).map_err(Flaw::Prose)? {
        Answer::Tagged(text) => scan::grid(&text, notation).map(Grid::into_owned),
        Answer::Within(text) => with_words(text, notation, Sought::Answer),
    }
}

/// Whether some text is the same grid.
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
    // Rows with labels, or with escaped line ends.
    while let Some((end, found)) = in_prose(text, notation, Sought::Puzzle) {
        if found.is_ok_and(|grid| grid.first_blank().is_none()) {
            return true;
        }
        text = &text[..memchr::memrchr(b'\n', &text[..end]).unwrap_or(0)];
    }
    false
}
