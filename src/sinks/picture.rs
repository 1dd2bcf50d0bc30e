//! A drawing of a grid or board, which each report renders in its own way.

use std::ops::Range;

use crate::puzzles::square::Square;

/// A picture shows at most this many rows and columns.
const MOST_TILES: usize = 40;

/// What a tile looks like where it can be more than a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Empty,
    /// A clue, or a queen.
    Given,
    /// An answer's digit.
    Filled,
    Wall,
    Goal,
    Box,
    BoxOnGoal,
    Player,
    PlayerOnGoal,
}

pub struct Tile {
    pub text: String,
    pub look: Look,
    pub is_marked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    /// Cells in boxes of this height and width.
    Boxes(usize, usize),
    Chequered,
    /// Tiles that touch.
    Map,
}

pub struct Picture {
    pub frame: Frame,
    /// The square at the top left.
    pub origin: Square,
    pub rows: Vec<Vec<Tile>>,
}

impl Picture {
    /// Draws a board, or if it is large, the part around the first of the `marks`.
    pub fn new(
        frame: Frame,
        size: (usize, usize),
        marks: &[Square],
        tile: impl Fn(Square) -> (String, Look),
    ) -> Picture {
        let around = |focus: usize, len: usize| -> Range<usize> {
            let first = focus.saturating_sub(MOST_TILES / 2).min(len.saturating_sub(MOST_TILES));
            first..len.min(first + MOST_TILES)
        };
        let focus = marks.first().copied().unwrap_or(Square { row: 0, column: 0 });
        let (rows, columns) = (around(focus.row, size.0), around(focus.column, size.1));
        let draw = |square: Square| {
            let (text, look) = tile(square);
            Tile { text, look, is_marked: marks.contains(&square) }
        };
        let origin = Square { row: rows.start, column: columns.start };
        let rows = rows.map(|row| columns.clone().map(|column| draw(Square { row, column })).collect());
        Picture { frame, origin, rows: rows.collect() }
    }
}
