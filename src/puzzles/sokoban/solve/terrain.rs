//! A maze with the tools for moving one box at a time over it.

use super::budget::Budget;
use super::cuts::{Cuts, Neighbours};
use super::maze::{Maze, Push, State, Way};
use super::routes::{Ground, Routes, Stop};
use crate::puzzles::sokoban::bits::Bits;

/// No way leads there.
pub const FAR: u16 = 9999;

/// One box taken any distance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Haul {
    pub from: u16,
    pub to: u16,
    /// A square of the region that the player ends in.
    pub player: u16,
}

pub struct Terrain<'a, const N: usize> {
    pub maze: &'a Maze<N>,
    pub neighbours: Neighbours,
    pub cuts: Cuts,
    pub routes: Routes,
    pub budget: &'a mut Budget,
}

impl<'a, const N: usize> Terrain<'a, N> {
    pub fn new(maze: &'a Maze<N>, budget: &'a mut Budget) -> Self {
        Terrain { maze, neighbours: Neighbours::of(maze), cuts: Cuts::default(), routes: Routes::default(), budget }
    }

    pub fn squares(&self) -> usize {
        self.neighbours.squares()
    }

    pub fn survey(&mut self, blocked: Bits<N>, root: usize) {
        self.cuts.survey(&self.neighbours, blocked, root);
        self.budget.spend(usize::from(self.cuts.len) + self.squares() / 16);
    }

    fn explore(&mut self, way: Way, allowed: &Bits<N>, square: usize, sides: u8) -> &[Stop] {
        self.routes.explore(Ground { neighbours: &self.neighbours, cuts: &self.cuts, way, allowed }, square, sides);
        self.budget.spend(self.routes.stops.len() + self.squares() / 64);
        &self.routes.stops
    }

    /// Where one box of a position can go.
    pub fn take(&mut self, way: Way, state: &State<N>, square: usize, allowed: &Bits<N>) -> &[Stop] {
        self.survey(state.boxes - Bits::only(square), square);
        let sides = self.cuts.sides_open_to(&self.neighbours, square, state.player);
        self.explore(way, allowed, square, sides)
    }

    /// Where a lone box can come to a target from, on the floor last surveyed.
    pub fn sources(&mut self, way: Way, target: usize) -> &[Stop] {
        self.explore(way.opposite(), &self.maze.floor, target, self.cuts.free_sides(target))
    }

    /// From each square, how far a lone box has to go to a target, on the floor last surveyed.
    pub fn distances(&mut self, way: Way, target: usize) -> Vec<u16> {
        let mut distances = vec![FAR; self.squares()];
        for stop in self.sources(way, target).iter().rev() {
            distances[usize::from(stop.square)] = stop.distance.min(FAR - 1);
        }
        distances
    }

    /// The fewest pushes for each of some hauls from the start.
    pub fn pushes(&mut self, hauls: &[Haul]) -> Vec<Push> {
        let mut state = self.maze.start;
        let mut pushes = Vec::new();
        for haul in hauls {
            let [from, to, player] = [haul.from, haul.to, haul.player].map(usize::from);
            self.take(Way::Push, &state, from, &self.maze.floor);
            let sides = self.cuts.sides_open_to(&self.neighbours, to, player);
            let stop = self.routes.stops.iter().find(|stop| stop.square == haul.to && stop.sides == sides);
            let start = pushes.len();
            pushes.extend(self.routes.pushes_back_from(*stop.expect("the search found this route")));
            pushes[start..].reverse();
            state = State { boxes: state.boxes.after_move(from, to), player };
        }
        pushes
    }
}
