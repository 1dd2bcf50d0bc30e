//! A level as it starts.

use crate::puzzles::square::Square;

pub const MOST_SIDE: usize = 1024;

/// A cell's flags.
pub(super) const WALL: u8 = 1;
pub(super) const BOX: u8 = 2;
pub(super) const GOAL: u8 = 4;
/// With `WALL`, a cell that lies outside the level's rows.
pub(super) const OUTSIDE: u8 = 8;
pub(super) const EDGE: u8 = WALL | OUTSIDE;

/// What a square holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Wall,
    Floor,
    Goal,
    Box,
    BoxOnGoal,
    Player,
    PlayerOnGoal,
}

impl Piece {
    /// In the order in which a legend names them.
    pub const ALL: [Piece; 7] =
        [Piece::Wall, Piece::Floor, Piece::Goal, Piece::Box, Piece::BoxOnGoal, Piece::Player, Piece::PlayerOnGoal];

    /// What a cell holds, unless it lies outside the level's rows.
    pub(super) fn in_cell(cell: u8, has_player: bool) -> Option<Piece> {
        let (off_goal, on_goal) = match cell & (EDGE | BOX) {
            EDGE => return None,
            WALL => return Some(Piece::Wall),
            BOX => (Piece::Box, Piece::BoxOnGoal),
            _ if has_player => (Piece::Player, Piece::PlayerOnGoal),
            _ => (Piece::Floor, Piece::Goal),
        };
        Some(if cell & GOAL == 0 { off_goal } else { on_goal })
    }

    pub fn xsb(self) -> char {
        ['#', ' ', '.', '$', '*', '@', '+'][self as usize]
    }
}

/// Why some rows are not a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    Empty,
    /// A byte is none of the symbols.
    ForeignSymbol,
    Players(usize),
    NoBoxes,
    Unbalanced {
        boxes: usize,
        goals: usize,
    },
    TooLarge,
}

/// One player, and as many boxes as goals. [`super::xsb::load`] fills it, and can reuse it for level after level.
#[derive(Clone, Default)]
pub struct Level {
    /// Row after row, each followed by an `EDGE`, then a row of those. Anything after that is spare room.
    pub(super) cells: Vec<u8>,
    pub(super) width: usize,
    pub(super) height: usize,
    /// An index into `cells`.
    pub(super) player: usize,
    pub(super) boxes: usize,
    pub(super) boxes_off_goals: usize,
}

impl Level {
    pub fn boxes(&self) -> usize {
        self.boxes
    }

    /// Each wall, box and goal, and the player, with its place. Two levels share it however they are indented or padded.
    pub fn key_ignoring_margins(&self) -> Vec<u8> {
        let rows = || self.padded_cells().chunks(self.width + 1).enumerate();
        let is_drawn = |row: usize, column: usize, cell: u8| {
            (cell != 0 && cell != EDGE) || row * (self.width + 1) + column == self.player
        };
        let drawn =
            rows().flat_map(|(row, cells)| cells.iter().enumerate().map(move |(column, &cell)| (row, column, cell)));
        let drawn: Vec<_> = drawn.filter(|&(row, column, cell)| is_drawn(row, column, cell)).collect();
        let top = drawn.first().map_or(0, |it| it.0);
        let left = drawn.iter().map(|it| it.1).min().unwrap_or(0);
        let bytes = |&(row, column, cell): &(usize, usize, u8)| {
            let [[a, b], [c, d]] = [row - top, column - left].map(|place| (place as u16).to_le_bytes());
            [a, b, c, d, cell, u8::from(row * (self.width + 1) + column == self.player)]
        };
        drawn.iter().flat_map(bytes).collect()
    }

    pub fn player(&self) -> Square {
        self.square(self.player)
    }

    pub(super) fn square(&self, cell: usize) -> Square {
        Square { row: cell / (self.width + 1), column: cell % (self.width + 1) }
    }

    /// Two levels share it only if each square holds the same.
    pub fn exact_key(&self) -> Vec<u8> {
        [self.padded_cells(), &self.width.to_le_bytes(), &self.player.to_le_bytes()].concat()
    }

    /// The cells in use.
    #[inline]
    pub(super) fn padded_cells(&self) -> &[u8] {
        &self.cells[..(self.height + 1) * (self.width + 1)]
    }
}
