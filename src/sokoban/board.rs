//! The board and the one rule of the game, which the checker and the game share.

use crate::report::picture::{Frame, Look, Picture};
use crate::square::Square;

pub const MOST_SIDE: usize = 1024;

/// A cell's flags.
pub(super) const WALL: u8 = 1;
pub(super) const BOX: u8 = 2;
pub(super) const GOAL: u8 = 4;
/// With `WALL`, a cell that lies outside the level's rows.
pub(super) const OUTSIDE: u8 = 8;

/// Cells lie row after row from `ORIGIN`, with wall before, between and after the rows, so no step leaves the array.
/// Its length is a power of two, which turns each bounds check into an AND.
pub(super) const ROOM: usize = 1 << 21;
pub(super) const ORIGIN: usize = MOST_SIDE + 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Up,
    Right,
    Down,
}

impl Direction {
    pub const ALL: [Direction; 4] = [Direction::Left, Direction::Up, Direction::Right, Direction::Down];

    pub fn name(self) -> &'static str {
        ["left", "up", "right", "down"][self as usize]
    }

    /// In upper case for a push.
    pub const fn letter(self, is_push: bool) -> u8 {
        (if is_push { b"LURD" } else { b"lurd" })[self as usize]
    }

    fn opposite(self) -> Direction {
        Direction::ALL[(self as usize + 2) % 4]
    }
}

/// What a step changes besides the cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub player: usize,
    pub boxes_off_goals: usize,
}

/// Moves the player by `offset`, and says whether a box was pushed. `None` if the way is blocked.
#[inline(always)]
pub(super) fn step(cells: &mut [u8; ROOM], position: &mut Position, offset: usize) -> Option<bool> {
    let next = position.player.wrapping_add(offset) % ROOM;
    let cell = cells[next];
    if cell & (WALL | BOX) == 0 {
        position.player = next;
        return Some(false);
    }
    let beyond = next.wrapping_add(offset) % ROOM;
    let target = cells[beyond];
    if (cell & WALL) | (target & (WALL | BOX)) != 0 {
        return None;
    }
    (cells[next], cells[beyond]) = (cell ^ BOX, target | BOX);
    position.boxes_off_goals =
        position.boxes_off_goals + usize::from(cell & GOAL != 0) - usize::from(target & GOAL != 0);
    position.player = next;
    Some(true)
}

/// One level in play. It is reused from level to level.
pub struct Board {
    pub(super) cells: Box<[u8; ROOM]>,
    pub(super) position: Position,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) boxes: usize,
}

impl Default for Board {
    fn default() -> Board {
        let mut cells: Box<[u8; ROOM]> = vec![0; ROOM].try_into().expect("the length is ROOM");
        cells[..ORIGIN].fill(WALL | OUTSIDE);
        Board { cells, position: Position::default(), width: 0, height: 0, boxes: 0 }
    }
}

impl Board {
    /// The height and the width.
    pub fn size(&self) -> (usize, usize) {
        (self.height, self.width)
    }

    pub fn boxes(&self) -> usize {
        self.boxes
    }

    pub fn boxes_off_goals(&self) -> usize {
        self.position.boxes_off_goals
    }

    pub fn player(&self) -> Square {
        self.square(self.position.player)
    }

    /// What each direction adds to a cell's index, with wrapping.
    #[inline]
    pub(super) fn offsets(&self) -> [usize; 4] {
        let stride = self.width + 1;
        [usize::MAX, stride.wrapping_neg(), 1, stride]
    }

    pub fn step(&mut self, direction: Direction) -> Option<bool> {
        let offset = self.offsets()[direction as usize];
        step(&mut self.cells, &mut self.position, offset)
    }

    /// Takes back the last step.
    pub fn undo(&mut self, direction: Direction, was_push: bool) {
        let (here, ahead) = (self.position.player, self.index(direction, 1));
        if was_push {
            self.cells[ahead] ^= BOX;
            self.cells[here] ^= BOX;
            self.position.boxes_off_goals += usize::from(self.cells[ahead] & GOAL != 0);
            self.position.boxes_off_goals -= usize::from(self.cells[here] & GOAL != 0);
        }
        self.position.player = self.index(direction.opposite(), 1);
    }

    pub fn has_box_ahead(&self, direction: Direction) -> bool {
        self.cells[self.index(direction, 1)] & BOX != 0
    }

    /// What stands in the way of a step, and the squares concerned.
    pub fn obstacle(&self, direction: Direction) -> (String, Vec<Square>) {
        let thing = |index: usize| match self.cells[index] {
            cell if cell & OUTSIDE != 0 => ("the edge of the board".to_owned(), None),
            cell => {
                let square = self.square(index);
                (format!("{} at {square}", if cell & WALL != 0 { "the wall" } else { "the box" }), Some(square))
            }
        };
        let (ahead, first) = thing(self.index(direction, 1));
        if !self.has_box_ahead(direction) {
            return (ahead, first.into_iter().collect());
        }
        let (beyond, second) = thing(self.index(direction, 2));
        (format!("{ahead} with {beyond} behind it"), first.into_iter().chain(second).collect())
    }

    pub fn misplaced_boxes(&self) -> impl Iterator<Item = Square> {
        let end = ORIGIN + self.height * (self.width + 1);
        (ORIGIN..end).filter(|&index| self.cells[index] & (BOX | GOAL) == BOX).map(|index| self.square(index))
    }

    /// A square's XSB symbol and its look.
    pub fn tile(&self, square: Square) -> (char, Look) {
        let index = ORIGIN + square.row * (self.width + 1) + square.column;
        let (cell, is_player) = (self.cells[index], index == self.position.player);
        match (cell & (WALL | BOX | OUTSIDE), is_player, cell & GOAL != 0) {
            (WALL, ..) => ('#', Look::Wall),
            (BOX, _, false) => ('$', Look::Box),
            (BOX, _, true) => ('*', Look::BoxOnGoal),
            (_, true, false) => ('@', Look::Player),
            (_, true, true) => ('+', Look::PlayerOnGoal),
            (_, false, true) => ('.', Look::Goal),
            (_, false, false) => (' ', Look::Empty),
        }
    }

    pub fn picture(&self, marks: &[Square]) -> Picture {
        Picture::new(Frame::Map, self.size(), marks, |square| {
            let (symbol, look) = self.tile(square);
            (symbol.to_string(), look)
        })
    }

    /// The level as lines of XSB that a SOK file can hold.
    pub fn to_xsb(&self) -> Vec<String> {
        let row = |row: usize| {
            let cells = &self.cells[ORIGIN + row * (self.width + 1)..][..self.width];
            let len = cells.iter().rposition(|cell| cell & OUTSIDE == 0).map_or(0, |last| last + 1);
            let text: String = (0..len).map(|column| self.tile(Square { row, column }).0).collect();
            // A space at the end of a line would be lost.
            if text.ends_with(' ') {
                text.replace(' ', "-")
            } else if text.is_empty() {
                "#".to_owned()
            } else {
                text
            }
        };
        (0..self.height).map(row).collect()
    }

    fn index(&self, direction: Direction, distance: usize) -> usize {
        self.position.player.wrapping_add(self.offsets()[direction as usize].wrapping_mul(distance)) % ROOM
    }

    fn square(&self, index: usize) -> Square {
        Square { row: (index - ORIGIN) / (self.width + 1), column: (index - ORIGIN) % (self.width + 1) }
    }
}
