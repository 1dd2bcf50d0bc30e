//! A random room with its goals. A seed is a promise, so nothing here may draw its numbers differently.
//!
//! The floor is carved by a random walk that presses small stamps, as in gym-sokoban and the Boxoban levels.

use crate::puzzles::random::Random;
use crate::puzzles::sokoban::bits::Bits;
use crate::puzzles::sokoban::moves::Direction;
use crate::puzzles::sokoban::stepper::offset;

/// The rows and columns that a stamp takes besides the walker's square. Each touches that or an earlier one.
const STAMPS: [&[[isize; 2]]; 5] =
    [&[[0, -1], [0, 1]], &[[-1, 0], [1, 0]], &[[0, -1], [1, 0]], &[[0, 1], [1, 0]], &[[0, -1], [1, 0], [1, -1]]];
/// The walker turns in so many of a hundred steps.
const TURNS: usize = 35;
/// Goals lie among so many squares that are near each other. Otherwise the search could not get to them all.
const GOAL_AREA: usize = 36;

/// The squares within a board's outer wall are numbered by rows, with a spare one after each so that no step wraps.
pub struct Room<const N: usize> {
    pub stride: usize,
    pub floor: Bits<N>,
    pub goals: Bits<N>,
}

impl<const N: usize> Room<N> {
    /// `None` if its floor has no place for so many goals.
    pub fn carve(random: &mut Random, [height, width]: [usize; 2], squares: usize, boxes: usize) -> Option<Room<N>> {
        let (stride, mut floor) = (width + 1, Bits::NONE);
        let step = |[row, column]: [usize; 2], [down, right]: [isize; 2]| {
            Some([
                row.checked_add_signed(down).filter(|&it| it < height)?,
                column.checked_add_signed(right).filter(|&it| it < width)?,
            ])
        };
        let (mut walker, mut heading) = ([random.below(height), random.below(width)], random.below(4));
        while floor.count() < squares {
            let stamp = STAMPS[random.below(STAMPS.len())].iter().filter_map(|&offset| step(walker, offset));
            stamp.chain([walker]).for_each(|[row, column]| floor.add(row * stride + column));
            heading = if random.below(100) < TURNS { random.below(4) } else { heading };
            walker = step(walker, [[0, -1], [-1, 0], [0, 1], [1, 0]][heading]).unwrap_or(walker);
        }
        let mut room = Room { stride, floor, goals: Bits::NONE };
        let mut area = Bits::only(floor.each().nth(random.below(floor.count()))?);
        while area.count() < GOAL_AREA.min(floor.count()) {
            area |= room.around(area) & floor;
        }
        let is_reached_by = |way: Direction| room.moved(floor & room.moved(floor, way), way);
        let mut free = area & Direction::ALL.into_iter().fold(Bits::NONE, |all, way| all | is_reached_by(way));
        for _ in 0..boxes {
            let goal = Bits::only(free.each().nth(random.below(free.count()))?);
            (free, room.goals) = (free - goal, room.goals | goal);
        }
        Some(room)
    }

    /// Off the board it is no square.
    #[inline(always)]
    pub fn next(&self, square: usize, direction: Direction) -> usize {
        square.wrapping_add(offset(direction, self.stride))
    }

    #[inline(always)]
    pub fn moved(&self, squares: Bits<N>, direction: Direction) -> Bits<N> {
        squares.stepped(direction, self.stride)
    }

    #[inline(always)]
    pub fn around(&self, squares: Bits<N>) -> Bits<N> {
        squares.around(self.stride)
    }

    /// The level in XSB, with `|` between its rows.
    pub fn draw(&self, height: usize, boxes: Bits<N>, player: usize) -> Vec<u8> {
        let symbol = |square: usize| match (self.goals.has(square), boxes.has(square), square == player) {
            _ if !self.floor.has(square) => b'#',
            (false, false, false) => b' ',
            (true, false, false) => b'.',
            (is_goal, true, _) => b"$*"[usize::from(is_goal)],
            (is_goal, ..) => b"@+"[usize::from(is_goal)],
        };
        let wall = vec![b'#'; self.stride + 1];
        let row =
            |row: usize| [b'#'].into_iter().chain((row * self.stride..(row + 1) * self.stride).map(symbol)).collect();
        [wall.clone()].into_iter().chain((0..height).map(row)).chain([wall]).collect::<Vec<Vec<u8>>>().join(&b'|')
    }
}
