//! A table's field as a puzzle or as an answer, either of which may stand in prose.

use std::cmp::Reverse;

use super::flaw::Flaw;
use super::markup;
use super::notation::Notation;
use super::prose::{Sought, last_grid};
use super::scan::{self, Read};
use crate::puzzles::sudoku::grid::Grid;
use crate::source::{Answer, Extract, NoAnswer, has_tag, response, without_markup};

/// How likely a grid is a prompt's puzzle. It has clues, it is no example, and it comes last, in that order.
pub type Standing = (bool, Reverse<usize>, usize);

fn in_prose(text: &[u8], notation: &Notation, sought: Sought) -> Option<(usize, Read<'static>)> {
    if notation.is_undecided() { None } else { last_grid(text, notation, sought) }
}

/// The last grid of a prompt, or the flaw of what stands in its place.
fn in_prompt(prompt: &[u8], notation: &Notation) -> Option<(Standing, Read<'static>)> {
    let mut template = None;
    for (place, text) in response::places_of_puzzle(prompt).enumerate() {
        match in_prose(&text, notation, Sought::Puzzle) {
            Some((end, Ok(grid))) if grid.clues() == 0 => {
                _ = template.get_or_insert(((false, Reverse(place), end), Ok(grid)))
            }
            Some((end, read)) => return Some(((true, Reverse(place), end), read)),
            None => {}
        }
    }
    template
}

pub fn puzzle_in_prose(prompt: &[u8], notation: &Notation) -> Option<(Standing, Grid<'static>)> {
    in_prompt(prompt, notation).and_then(|(standing, grid)| Some((standing, grid.ok()?)))
}

/// Text with no word in it is read as it stands, with every way to write a blank.
fn has_words(text: &[u8]) -> bool {
    text.windows(2).any(|pair| pair.iter().all(|byte| byte.is_ascii_alphabetic() && byte | 0x20 != b'x'))
}

#[inline(always)]
pub fn puzzle<'a>(text: &'a [u8], notation: &Notation, extract: Option<Extract>) -> Read<'a> {
    if extract.is_none() || !has_words(text) {
        return scan::grid(text, notation);
    }
    // Words may also be the letters of a large grid, or `null`.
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
    let last = |text: &[u8]| in_prose(text, notation, Sought::Answer).map(|(_, read)| read);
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
