//! HoDoKu's library lines: `:technique:candidates:grid:...`, with `+5` for a digit that was placed.

use super::line::{self, Line};
use super::notation::Notation;
use super::scan;

pub fn read<'a>(line: &'a [u8], notation: &Notation) -> Line<'a> {
    let Some(field) = line.strip_prefix(b":").and_then(|fields| fields.split(|&byte| byte == b':').nth(2)) else {
        return line::read(line, notation);
    };
    let marks_a_digit = |at: usize| field[at] == b'+' && field.get(at + 1).is_some_and(u8::is_ascii_digit);
    let cells: Vec<u8> = (0..field.len()).filter(|&at| !marks_a_digit(at)).map(|at| field[at]).collect();
    Line::of(scan::grid(&cells, notation).map(|grid| grid.into_owned()))
}
