//! Everywhere that one box can go while the others stay: a breadth-first search over its square and the player's side.

use super::cuts::{Cuts, Neighbours, Sides, each_side};
use super::maze::{Push, Way};
use crate::puzzles::sokoban::bits::Bits;
use crate::puzzles::sokoban::moves::Direction;

#[derive(Clone, Copy)]
pub struct Stop {
    pub square: u16,
    /// Where the player stands on arriving, and the sides that it can walk to.
    pub player: u16,
    pub sides: Sides,
    direction: u8,
    pub distance: u16,
    previous: u16,
}

#[derive(Default)]
pub struct Routes {
    /// The nearest first, from the box's own square on.
    pub stops: Vec<Stop>,
    seen: Vec<Sides>,
}

/// The floor that a box moves over.
pub struct Ground<'a, const N: usize> {
    pub neighbours: &'a Neighbours,
    /// Surveyed without the box.
    pub cuts: &'a Cuts,
    pub way: Way,
    pub allowed: &'a Bits<N>,
}

impl Routes {
    pub fn explore<const N: usize>(&mut self, ground: Ground<N>, square: usize, sides: Sides) {
        let Ground { neighbours, cuts, way, allowed } = ground;
        self.seen.clear();
        self.seen.resize(neighbours.squares(), 0);
        self.seen[square] = sides;
        self.stops.clear();
        self.stops.push(Stop { square: square as u16, player: 0, sides, direction: 0, distance: 0, previous: 0 });
        let mut previous = 0;
        while let Some(&Stop { square, sides, distance, .. }) = self.stops.get(previous) {
            let from = usize::from(square);
            let directions = if way == Way::Push { (sides << 2 | sides >> 2) & cuts.free_sides(from) } else { sides };
            for direction in each_side(directions) {
                let to = neighbours.next(from, direction);
                let side = if way == Way::Push { direction ^ 2 } else { direction };
                if (cuts.free_sides(to) & !self.seen[to]) >> side & 1 == 1 && allowed.has(to) {
                    let player = neighbours.next(to, side);
                    let sides = cuts.sides_open_to(neighbours, to, player);
                    self.seen[to] |= sides;
                    self.stops.push(Stop {
                        square: to as u16,
                        player: player as u16,
                        sides,
                        direction: direction as u8,
                        distance: distance + 1,
                        previous: previous as u16,
                    });
                }
            }
            previous += 1;
        }
    }

    /// The pushes that lead to a stop, the last one first.
    pub fn pushes_back_from(&self, stop: Stop) -> impl Iterator<Item = Push> {
        let stops = std::iter::successors(Some(stop), |stop| Some(self.stops[usize::from(stop.previous)]));
        stops.take(stop.distance.into()).map(|stop| Push {
            from: self.stops[usize::from(stop.previous)].square.into(),
            direction: Direction::ALL[usize::from(stop.direction)],
        })
    }
}
