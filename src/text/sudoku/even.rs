//! The fast reader for a 9x9 grid as programs and models usually print it: a row on each line, and the same few bytes
//! between all cells of a row. Each cell then has a fixed place, so nothing needs to be searched for.

use super::notation::Notation;
use crate::puzzles::sudoku::cell::{self, BLANK, Grid9};

/// The length of a grid whose rows have `row_len` bytes each, without the last row's line end.
pub const fn grid_len(row_len: usize) -> usize {
    9 * row_len + 8
}

/// The text of a grid with this separator, with zeros for its cells.
const fn template<const LEN: usize>(separator: &[u8]) -> [u8; LEN] {
    let (mut text, mut at) = ([0; LEN], 0);
    while at < LEN {
        let (line_len, step) = ((LEN + 1) / 9, 1 + separator.len());
        if at % line_len == line_len - 1 {
            text[at] = b'\n';
        } else if at % line_len % step > 0 {
            text[at] = separator[at % line_len % step - 1];
        }
        at += 1;
    }
    text
}

/// Reads text that is such a grid and nothing else.
pub fn grid(text: &[u8], notation: &Notation) -> Option<Grid9> {
    match text.get(1..3).filter(|_| notation.is_plain())? {
        [b' ', _] => read::<{ grid_len(17) }>(text, &const { template(b" ") }, notation),
        b", " => read::<{ grid_len(25) }>(text, &const { template(b", ") }, notation),
        [b',', _] => read::<{ grid_len(17) }>(text, &const { template(b",") }, notation),
        _ => read::<{ grid_len(9) }>(text, &const { template(b"") }, notation),
    }
}

/// The length is a constant, so that the loops are vectorised or unrolled.
#[inline(always)]
fn read<const LEN: usize>(text: &[u8], template: &[u8; LEN], notation: &Notation) -> Option<Grid9> {
    let (text, line_len): (&[u8; LEN], _) = (text.try_into().ok()?, (LEN + 1) / 9);
    if text.iter().zip(template).fold(false, |differs, (&byte, &fixed)| differs | (fixed != 0) & (byte != fixed)) {
        return None;
    }
    let mut grid = [0; 81];
    if line_len == 18 {
        // Every other byte is a cell, and one instruction packs the low bytes of many words.
        grid.iter_mut().zip(text.as_chunks().0).for_each(|(cell, &pair)| *cell = u16::from_le_bytes(pair) as u8);
        grid[80] = text[LEN - 1];
    } else {
        for (row, cells) in grid.as_chunks_mut::<9>().0.iter_mut().enumerate() {
            *cells = std::array::from_fn(|column| text[row * line_len + column * ((line_len - 2) / 8)]);
        }
    }
    // Nearly all grids have only digits and dots, which vector instructions can convert.
    let is_usual = cell::is_grid(&grid);
    match is_usual {
        true => grid.iter_mut().for_each(|it| *it = if *it == b'0' { BLANK } else { *it }),
        false => grid = grid.map(|it| notation.cell_of_character(it).unwrap_or(0)),
    }
    (is_usual || !grid.contains(&0)).then_some(grid)
}

#[test]
fn each_separator_is_read_and_any_other_byte_is_refused() {
    let notation = Notation::usual(crate::puzzles::sudoku::shape::Shape::NINE);
    let cells: Vec<String> = (0..81).map(|index| "123456789._0".chars().nth(index % 12).unwrap().into()).collect();
    let expected = cells.concat().replace(['_', '0'], ".");
    for separator in ["", " ", ",", ", "] {
        let text = cells.chunks(9).map(|row| row.join(separator)).collect::<Vec<_>>().join("\n").into_bytes();
        assert_eq!(grid(&text, &notation).unwrap(), expected.as_bytes(), "{separator:?}");
        for (at, &byte) in text.iter().enumerate() {
            let others = if notation.cell_of_character(byte).is_some() { *b"a \n\0" } else { *b"a5;\0" };
            let with = |other: u8| [&text[..at], &[other], &text[at + 1..]].concat();
            assert_eq!(others.map(|other| grid(&with(other), &notation)), [None; 4], "{separator:?} at {at}");
        }
    }
}
