//! The replay kernel.
//!
//! In plain terms, for each letter: stop at a wall or at a box that cannot move; else push any box ahead, and step.
//!
//! Whether a step pushes is what a CPU cannot predict, so no step branches on it. Where a script marks its pushes,
//! the letter says so and the board only confirms it. Elsewhere every step moves the box ahead, which may be none.

use std::hint::select_unpredictable;

use super::level::{BOX, WALL};
use super::moves::{Direction, Move};

/// The cells that a 16-bit index reaches, which need no bounds check.
pub const NEAR_CELLS: usize = 1 << 16;
/// Scripts from one source are written alike, so after one with other marks, so many are not tried as marked.
const DISTRUST: u8 = 15;

type Cells = [u8; NEAR_CELLS];

/// Some steps that were tried one after another.
#[derive(Clone, Copy, Default)]
pub struct Stretch {
    pub letters: usize,
    pub pushes: usize,
    pub skipped: usize,
}

/// What a direction adds to a cell's index, with wrapping.
#[inline]
pub fn offset(direction: Direction, stride: usize) -> usize {
    [usize::MAX, stride.wrapping_neg(), 1, stride][direction as usize]
}

#[derive(Clone)]
pub struct Stepper {
    stride: usize,
    /// For each letter: how far the player moves, and if it is marked as a push, how far the box does and its flag.
    walks: [u16; 256],
    shoves: [u16; 256],
    boxes: [u8; 256],
    distrust: u8,
}

impl Default for Stepper {
    fn default() -> Stepper {
        Stepper { stride: 0, walks: [0; 256], shoves: [0; 256], boxes: [0; 256], distrust: 0 }
    }
}

impl Stepper {
    /// Goes up to a step that is blocked, unless it `SKIPS` those.
    #[inline(always)]
    pub fn step_through<const SKIPS: bool>(
        &mut self,
        cells: &mut Cells,
        player: &mut u16,
        stride: usize,
        letters: &[u8],
    ) -> Stretch {
        if self.stride != stride {
            self.fit(stride);
        }
        if self.distrust > 0 {
            self.distrust -= 1;
            return self.step_anyhow::<SKIPS>(cells, player, letters);
        }
        let (marked, rest) = letters.split_at(self.step_as_marked(cells, player, letters));
        let later = if rest.is_empty() { Stretch::default() } else { self.step_anyhow::<SKIPS>(cells, player, rest) };
        self.distrust = if later.letters > 0 { DISTRUST } else { 0 };
        Stretch { letters: marked.len() + later.letters, pushes: capitals(marked) + later.pushes, ..later }
    }

    fn fit(&mut self, stride: usize) {
        self.stride = stride;
        for direction in Direction::ALL {
            let offset = offset(direction, stride) as u16;
            let [walk, push] = [false, true].map(|is_push| usize::from(Move::new(direction, is_push).letter()));
            self.walks[walk] = offset;
            self.walks[push] = offset;
            self.shoves[push] = offset;
            self.boxes[push] = BOX;
        }
    }

    /// It also stops at a step that is marked wrongly. A walk pushes no box by no distance.
    #[inline(never)]
    fn step_as_marked(&self, cells: &mut Cells, place: &mut u16, letters: &[u8]) -> usize {
        let mut player = *place;
        let taken = count_until(letters, |letter| {
            let next = player.wrapping_add(self.walks[letter]);
            let beyond = usize::from(next.wrapping_add(self.shoves[letter]));
            let cell = cells[usize::from(next)] ^ self.boxes[letter];
            let target = cells[beyond];
            let is_stopped = (cell | target) & (WALL | BOX) != 0;
            if !is_stopped {
                cells[usize::from(next)] = cell;
                cells[beyond] = target | self.boxes[letter];
                player = next;
            }
            is_stopped
        });
        *place = player;
        taken
    }

    #[inline(never)]
    fn step_anyhow<const SKIPS: bool>(&self, cells: &mut Cells, place: &mut u16, letters: &[u8]) -> Stretch {
        let mut player = *place;
        let mut box_flags = 0;
        let mut skipped = 0;
        let letters = count_until(letters, |letter| {
            let next = player.wrapping_add(self.walks[letter]);
            let beyond = usize::from(next.wrapping_add(self.walks[letter]));
            let [cell, target] = [cells[usize::from(next)], cells[beyond]].map(usize::from);
            // Thrice the target has the bit of a box if the target is a wall or a box.
            let is_blocked = cell & ((3 * target) | usize::from(WALL)) & usize::from(WALL | BOX) != 0;
            if is_blocked && !SKIPS {
                return true;
            }
            let pushed = select_unpredictable(SKIPS && is_blocked, 0, cell & usize::from(BOX));
            cells[usize::from(next)] = (cell ^ pushed) as u8;
            cells[beyond] = (target | pushed) as u8;
            player = select_unpredictable(SKIPS && is_blocked, player, next);
            box_flags += pushed;
            skipped += usize::from(is_blocked);
            false
        });
        *place = player;
        Stretch { letters, pushes: box_flags / usize::from(BOX), skipped }
    }
}

/// The letters before the first that stops, taken four at a time.
#[inline(always)]
fn count_until(letters: &[u8], mut stops: impl FnMut(usize) -> bool) -> usize {
    let mut stops = |&letter: &u8| stops(letter.into());
    let (fours, rest) = letters.as_chunks::<4>();
    let stop = fours.iter().enumerate().find_map(|(index, four)| Some(index * 4 + four.iter().position(&mut stops)?));
    stop.or_else(|| Some(fours.len() * 4 + rest.iter().position(stops)?)).unwrap_or(letters.len())
}

/// How many of some letters are in upper case, eight at a time.
#[inline]
fn capitals(letters: &[u8]) -> usize {
    let (words, rest) = letters.as_chunks::<8>();
    count_bytes(words, |word| !word >> 5) as usize + rest.iter().filter(|&&letter| letter < b'a').count()
}

/// The number of bytes whose lowest bit `test` sets.
#[inline(always)]
pub fn count_bytes(words: &[[u8; 8]], test: impl Fn(u64) -> u64) -> u64 {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    // The sums of 31 words fit a byte, and the product adds them up in its top one.
    let in_block = |words: &[[u8; 8]]| {
        words.iter().map(|&word| test(u64::from_ne_bytes(word)) & ONES).sum::<u64>().wrapping_mul(ONES) >> 56
    };
    if words.len() < 32 { in_block(words) } else { words.chunks(31).map(in_block).sum() }
}
