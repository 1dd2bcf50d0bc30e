//! The kernel for rollouts: short scripts on small levels, where reading the level costs more than playing it.
//!
//! In plain terms: walk the player along the letters whatever is in the way, and move on any box that is stepped on.
//! The script solves the level if the player never stood in a wall, and each box ends on a goal of its own.
//!
//! No push needs checking: a box in a wall stays there unless the player enters the wall, and two boxes on one square
//! move together from then on. So the boxes are the lanes of a vector, and a step changes no cell.
//! The kernel only confirms solutions. What is wrong with any other script is for the replay to find.

use super::level::{BOX, EDGE, GOAL, WALL};
use super::moves::{Direction, Move};
use super::stepper::offset;
use super::xsb::{PLAYER, flags_of, with_flag};
use crate::simd::{ByteLanes, Bytes};

/// A level's text is shorter than this.
pub const LEVEL_ROOM: usize = 128;
/// A script is shorter than this.
pub const SCRIPT_ROOM: usize = 256;
const MOST_STRIDE: usize = 32;
const MOST_BOXES: usize = 16;

/// A byte for each box.
type PerBox = [u8; MOST_BOXES];

/// The letters in lower case, by their low four bits.
const LETTERS: [u8; 16] = *b"\0\0r\0du\0\0\0\0\0\0l\0\0\0";

/// The counts of a script that solves its level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    pub moves: u8,
    pub pushes: u8,
}

/// A small level whose rows are equally long. It is reused from one to the next, and a place on it is a byte.
#[repr(C, align(64))]
pub struct SmallLevel {
    /// The level's cells and a row of `EDGE`. The last ones, which a step up from the first row reaches, are `EDGE` too.
    cells: [u8; 256],
    /// By a letter's low four bits, what its step adds to a place.
    offsets: [PerBox; 16],
    /// A bit for each place that holds one.
    boxes: u128,
    stride: usize,
    player: u8,
}

impl SmallLevel {
    pub fn new() -> SmallLevel {
        SmallLevel { cells: [EDGE; 256], offsets: [[0; MOST_BOXES]; 16], boxes: 0, stride: 0, player: 0 }
    }

    /// Loads the XSB symbols that `text` starts with, in rows joined by `|`, and gives their number.
    #[inline(always)]
    pub fn load<L: ByteLanes>(&mut self, lanes: L, text: &[u8; LEVEL_ROOM]) -> Option<usize> {
        let [mut others, mut bars, mut spaces, mut players, mut boxes, mut goals] = [0u128; 6];
        for start in (0..LEVEL_ROOM).step_by(L::BYTES) {
            let symbols = lanes.load_bytes(&text[start..]);
            let (flags, strangers) = flags_of(lanes, symbols);
            flags.store_bytes(&mut self.cells[start..]);
            let feeds = symbols.equal_bytes(lanes.splat_byte(b'\n'));
            others |= u128::from((strangers | feeds) & L::EVERY_BYTE) << start;
            bars |= u128::from(symbols.equal_bytes(lanes.splat_byte(b'|'))) << start;
            spaces |= u128::from(symbols.equal_bytes(lanes.splat_byte(b' '))) << start;
            players |= u128::from(with_flag(flags, PLAYER)) << start;
            boxes |= u128::from(with_flag(flags, BOX)) << start;
            goals |= u128::from(with_flag(flags, GOAL)) << start;
        }
        let end = others & others.wrapping_neg();
        let inside = end.wrapping_sub(1);
        let row_ends = (bars & inside) | end;
        let stride = row_ends.trailing_zeros() as usize + 1;
        if end == 0 || !(2..=MOST_STRIDE).contains(&stride) {
            return None;
        }
        let is_even = row_ends == ((row_ends << 1 | 1) << (stride - 1)) & (inside | end);
        // Spaces that start the text may be padding, and those that end a row are outside.
        let has_margins = spaces & (row_ends >> 1 | 1) != 0;
        self.boxes = boxes & inside;
        let is_sound = (players & inside).count_ones() == 1 && self.boxes.count_ones() == (goals & inside).count_ones();
        if !is_even || has_margins || !is_sound || self.boxes.count_ones() as usize > MOST_BOXES {
            return None;
        }
        let len = end.trailing_zeros() as usize;
        self.cells[len..][..MOST_STRIDE].fill(EDGE);
        self.player = players.trailing_zeros() as u8;
        if self.stride != stride {
            self.fit(stride);
        }
        Some(len)
    }

    #[inline(never)]
    fn fit(&mut self, stride: usize) {
        self.stride = stride;
        for direction in Direction::ALL {
            let letter = Move::new(direction, false).letter();
            self.offsets[usize::from(letter % 16)] = [offset(direction, stride) as u8; MOST_BOXES];
        }
    }

    /// Plays the letters that `text` starts with. That uses the level up, so it must have just been loaded.
    #[inline(always)]
    pub fn solved_by<L: ByteLanes>(&mut self, lanes: L, text: &[u8; SCRIPT_ROOM]) -> Option<Solution> {
        let letters = &text[..count_letters(lanes, text)?];
        // The lanes that no box needs stand outside, in the last cell.
        let mut places = u128::MAX;
        let mut rest = self.boxes;
        while rest != 0 {
            places = places << 8 | u128::from(rest.trailing_zeros());
            rest &= rest - 1;
        }
        let mut boxes = places.to_le_bytes();
        let pushes = self.walk(letters, &mut boxes)?;
        let mut all_covered = GOAL;
        let mut all_pushes = 0u8;
        for (&place, pushes) in boxes.iter().zip(pushes).take(self.boxes.count_ones() as usize) {
            all_covered &= self.cells[usize::from(place)];
            self.cells[usize::from(place)] &= !GOAL;
            all_pushes = all_pushes.wrapping_add(pushes);
        }
        (all_covered != 0 && all_pushes > 0).then_some(Solution { moves: letters.len() as u8, pushes: all_pushes })
    }

    /// Gives each box's pushes, unless the player enters a wall. It is kept apart from the level's wider vectors, since
    /// the compiler makes sixteen bytes one vector on every CPU.
    #[inline(never)]
    fn walk(&self, letters: &[u8], boxes: &mut PerBox) -> Option<PerBox> {
        let mut player = self.player;
        let mut from_player = boxes.map(|place| place.wrapping_sub(player));
        let mut pushes = [0u8; MOST_BOXES];
        let mut trodden = 0;
        for letter in letters {
            let offsets = &self.offsets[usize::from(letter % 16)];
            for lane in 0..MOST_BOXES {
                let is_pushed = from_player[lane] == offsets[lane];
                from_player[lane] = from_player[lane].wrapping_sub(if is_pushed { 0 } else { offsets[lane] });
                pushes[lane] = pushes[lane].wrapping_add(is_pushed.into());
            }
            player = player.wrapping_add(offsets[0]);
            trodden |= self.cells[usize::from(player)];
        }
        *boxes = from_player.map(|place| place.wrapping_add(player));
        (trodden & WALL == 0).then_some(pushes)
    }
}

/// How many letters some text starts with. `None` if they fill it.
#[inline(always)]
fn count_letters<L: ByteLanes>(lanes: L, text: &[u8; SCRIPT_ROOM]) -> Option<usize> {
    for start in (0..SCRIPT_ROOM).step_by(L::BYTES) {
        let bytes = lanes.load_bytes(&text[start..]);
        let letters = lanes.table(&LETTERS).lookup(bytes).equal_bytes(bytes | lanes.splat_byte(0x20));
        if letters != L::EVERY_BYTE {
            return Some(start + letters.trailing_ones() as usize);
        }
    }
    None
}
