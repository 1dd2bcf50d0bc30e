//! The board and the one rule of the game, which the checker and the game share.

use crate::puzzles::square::Square;
use crate::sinks::picture::{Frame, Look, Picture};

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

pub(super) const NOT_A_LETTER: u8 = 8;

/// For each letter its direction as a number, plus 4 in upper case.
pub(super) static LETTERS: [u8; 256] = {
    let (mut table, mut index) = ([NOT_A_LETTER; 256], 0);
    while index < 8 {
        table[Direction::ALL[index % 4].letter(index >= 4) as usize] = index as u8;
        index += 1;
    }
    table
};

/// What a step changes besides the cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub player: usize,
    pub boxes_off_goals: usize,
}

/// What each byte does in [`Board::step_as_written`]: how far the player and the box move, and whether there is a box.
struct Written {
    stride: usize,
    walks: [u16; 256],
    shoves: [u16; 256],
    /// For a byte that is no letter, a wall: which the player's own cell never is.
    boxes: [u8; 256],
}

impl Written {
    fn fit(&mut self, stride: usize, offsets: [usize; 4]) {
        self.stride = stride;
        for (direction, offset) in Direction::ALL.into_iter().zip(offsets.map(|offset| offset as u16)) {
            let [walk, push] = [false, true].map(|is_push| usize::from(direction.letter(is_push)));
            (self.walks[walk], self.walks[push], self.shoves[push]) = (offset, offset, offset);
            (self.boxes[walk], self.boxes[push]) = (0, BOX);
        }
    }
}

/// One level in play. It is reused from level to level.
pub struct Board {
    pub(super) cells: Box<[u8; ROOM]>,
    pub(super) position: Position,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) boxes: usize,
    written: Box<Written>,
}

impl Default for Board {
    fn default() -> Board {
        let mut cells: Box<[u8; ROOM]> = vec![0; ROOM].try_into().expect("the length is ROOM");
        cells[..ORIGIN].fill(WALL | OUTSIDE);
        let written = Box::new(Written { stride: 0, walks: [0; 256], shoves: [0; 256], boxes: [WALL; 256] });
        Board { cells, position: Position::default(), width: 0, height: 0, boxes: 0, written }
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

    /// Moves the player, and says whether a box was pushed. `None` if the way is blocked.
    #[inline]
    pub fn step(&mut self, direction: Direction) -> Option<bool> {
        let (next, beyond) = (self.index(direction, 1), self.index(direction, 2));
        let (cell, target) = (self.cells[next], self.cells[beyond]);
        if cell & WALL != 0 || (cell & BOX != 0 && target & (WALL | BOX) != 0) {
            return None;
        }
        if cell & BOX != 0 {
            (self.cells[next], self.cells[beyond]) = (cell ^ BOX, target | BOX);
            let change = isize::from(cell & GOAL != 0) - isize::from(target & GOAL != 0);
            self.position.boxes_off_goals = self.position.boxes_off_goals.wrapping_add_signed(change);
        }
        self.position.player = next;
        Some(cell & BOX != 0)
    }

    /// Takes [`Board::step`]s for as long as each is legal and pushes exactly if its letter is in upper case, and
    /// returns how many it took. It leaves `boxes_off_goals` to [`Board::recount`], and takes none on a huge board.
    ///
    /// Whether the next step pushes is what a CPU cannot predict. Here the letter says so and the board only confirms
    /// it: a walk is treated as pushing no box by no distance, so there is no branch between the two.
    #[inline(never)]
    pub(super) fn step_as_written(&mut self, letters: &[u8]) -> usize {
        let stride = self.width + 1;
        if ORIGIN + (self.height + 2) * stride > usize::from(u16::MAX) {
            return 0;
        }
        if self.written.stride != stride {
            self.written.fit(stride, self.offsets());
        }
        let (cells, written, mut player) = (&mut *self.cells, &*self.written, self.position.player as u16);
        let mut is_stopped_by = |&letter: &u8| {
            let letter = usize::from(letter);
            let next = player.wrapping_add(written.walks[letter]);
            let (here, beyond) = (usize::from(next), usize::from(next.wrapping_add(written.shoves[letter])));
            let (cell, target) = (cells[here] ^ written.boxes[letter], cells[beyond]);
            let is_stopped = (cell | target) & (WALL | BOX) != 0;
            if !is_stopped {
                (cells[here], cells[beyond], player) = (cell, target | written.boxes[letter], next);
            }
            is_stopped
        };
        let (fours, rest) = letters.as_chunks::<4>();
        let stop = (fours
            .iter()
            .enumerate()
            .find_map(|(index, four)| Some(index * 4 + four.iter().position(&mut is_stopped_by)?)))
        .or_else(|| Some(fours.len() * 4 + rest.iter().position(is_stopped_by)?));
        self.position.player = player.into();
        stop.unwrap_or(letters.len())
    }

    #[inline]
    pub(super) fn recount(&mut self) {
        // Eight cells at a time. The last word may reach into the wall below the last row.
        let cells = &self.cells[ORIGIN..][..(self.height * (self.width + 1)).next_multiple_of(8)];
        self.position.boxes_off_goals = count_bytes(cells.as_chunks().0, |cells| cells >> 1 & !(cells >> 2)) as usize;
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

    #[inline]
    fn index(&self, direction: Direction, distance: usize) -> usize {
        self.position.player.wrapping_add(self.offsets()[direction as usize].wrapping_mul(distance)) % ROOM
    }

    fn square(&self, index: usize) -> Square {
        Square { row: (index - ORIGIN) / (self.width + 1), column: (index - ORIGIN) % (self.width + 1) }
    }
}

/// The number of bytes whose lowest bit `test` sets.
#[inline(always)]
pub(super) fn count_bytes(words: &[[u8; 8]], test: impl Fn(u64) -> u64) -> u64 {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    // The sums of 31 words fit a byte, and the product adds them up in its top one.
    let in_block = |words: &[[u8; 8]]| {
        words.iter().map(|&word| test(u64::from_ne_bytes(word)) & ONES).sum::<u64>().wrapping_mul(ONES) >> 56
    };
    if words.len() < 32 { in_block(words) } else { words.chunks(31).map(in_block).sum() }
}
