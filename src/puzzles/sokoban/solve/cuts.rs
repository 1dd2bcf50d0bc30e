//! How one box would cut up the free floor, for every square at once.
//!
//! A depth-first walk numbers the squares. A square cuts off each branch under it from which no step leads back to an
//! earlier square, and a branch is a range of numbers (Hopcroft and Tarjan).

use super::maze::Maze;
use crate::puzzles::sokoban::bits::Bits;
use crate::puzzles::sokoban::moves::Direction;

/// A bit for each direction.
pub type Sides = u8;

const UNSEEN: u16 = 0;
const BLOCKED: u16 = u16::MAX;

/// Each square's neighbours. Where there is none, it is one more square, which is always blocked.
pub struct Neighbours(Vec<[u16; 4]>);

impl Neighbours {
    pub fn of<const N: usize>(maze: &Maze<N>) -> Neighbours {
        let none = maze.floor.each().last().map_or(0, |last| last + 1);
        let next = |square: usize, direction: Direction| {
            Some(maze.next(square, direction)).filter(|&next| maze.floor.has(square) && maze.floor.has(next))
        };
        Neighbours((0..=none).map(|square| Direction::ALL.map(|it| next(square, it).unwrap_or(none) as u16)).collect())
    }

    /// The length of a table with a place for each square.
    pub fn squares(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn next(&self, square: usize, side: usize) -> usize {
        self.0[square][side].into()
    }
}

#[derive(Clone, Copy, Default)]
struct Mark {
    number: u16,
    /// The last number under it.
    last: u16,
    free_sides: Sides,
    /// The branches that it cuts off.
    cut_sides: Sides,
}

#[derive(Clone, Default)]
pub struct Cuts {
    marks: Vec<Mark>,
    pub len: u16,
}

impl Cuts {
    /// Looks at the floor that is connected to `root`.
    pub fn survey<const N: usize>(&mut self, neighbours: &Neighbours, blocked: Bits<N>, root: usize) {
        self.marks.clear();
        self.marks.resize(neighbours.squares(), Mark::default());
        blocked.each().chain([neighbours.squares() - 1]).for_each(|square| self.marks[square].number = BLOCKED);
        self.len = 0;
        self.walk(neighbours, root);
    }

    /// Gives the earliest number that the square's branch touches.
    fn walk(&mut self, neighbours: &Neighbours, square: usize) -> u16 {
        self.len += 1;
        let mut mark = Mark { number: self.len, ..Mark::default() };
        self.marks[square].number = mark.number;
        let mut earliest = mark.number;
        for (side, next) in neighbours.0[square].map(usize::from).into_iter().enumerate() {
            let mut touched = self.marks[next].number;
            mark.free_sides |= u8::from(touched != BLOCKED) << side;
            if touched == UNSEEN {
                touched = self.walk(neighbours, next);
                mark.cut_sides |= u8::from(touched >= mark.number) << side;
            }
            earliest = earliest.min(touched);
        }
        self.marks[square] = Mark { last: self.len, ..mark };
        earliest
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.marks[..])
    }

    #[inline(always)]
    pub fn free_sides(&self, square: usize) -> Sides {
        self.marks[square].free_sides
    }

    /// Into how many parts a box on the square cuts the floor.
    #[inline(always)]
    pub fn parts(&self, square: usize) -> usize {
        let Mark { number, cut_sides, .. } = self.marks[square];
        usize::from([0u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4][usize::from(cut_sides % 16)])
            + usize::from(number != 1)
    }

    /// The sides of a box on `square` that a player on another square can walk to.
    #[inline(always)]
    pub fn sides_open_to(&self, neighbours: &Neighbours, square: usize, player: usize) -> Sides {
        let Mark { free_sides, cut_sides, .. } = self.marks[square];
        if cut_sides == 0 {
            return free_sides;
        }
        let beside = neighbours.0[square].map(|next| self.marks[usize::from(next)]);
        let mut rest = free_sides;
        for branch in each_side(cut_sides).map(|side| beside[side]) {
            let holds = |mark: Mark| (branch.number <= mark.number) & (mark.number <= branch.last);
            let sides = (0..4).fold(0, |sides, side| sides | u8::from(holds(beside[side])) << side);
            if holds(self.marks[player]) {
                return sides;
            }
            rest &= !sides;
        }
        rest
    }
}

#[inline(always)]
pub fn each_side(mut sides: Sides) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let side = (sides != 0).then(|| sides.trailing_zeros() as usize % 4);
        sides &= sides.wrapping_sub(1);
        side
    })
}
