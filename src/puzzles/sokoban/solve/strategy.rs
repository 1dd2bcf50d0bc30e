//! The searches that a level gets, and how each is started.

use super::assignment::Assignment;
use super::deadlock::Deadlocks;
use super::guide::{Aim, Guide};
use super::hotspots::Hotspots;
use super::maze::Way;
use super::plan::Plan;
use super::rooms::{Links, links_through};
use super::score::Order;
use super::terrain::Terrain;
use super::tree::Tree;

/// A search that starts only once the exact one has had its opening.
#[derive(Clone, Copy, Debug)]
pub enum Strategy {
    LeastPushes,
    /// First a plan is made in one order, and then it is followed in another.
    Planned {
        planning: Order,
        following: Order,
    },
    Nearing(Way, Order),
}

/// A strategy, with its share of the work.
pub type Entry = (Strategy, u64);

pub struct Lineup {
    /// The share of the breadth-first search from both ends.
    pub exact_share: u64,
    pub others: &'static [Entry],
}

pub const FOR_FEWEST_MOVES: Lineup = Lineup { exact_share: 1, others: &[] };
pub const FOR_FEWEST_PUSHES: Lineup = Lineup { exact_share: 2, others: &[(Strategy::LeastPushes, 1)] };

/// Each of these solves levels that the others do not.
pub const FOR_ANY: Lineup = {
    use Order::*;
    use Strategy::*;
    Lineup {
        exact_share: 1,
        others: &[
            (Planned { planning: NearStartsFirst, following: Tidy }, 3),
            (Planned { planning: FarStartsFirst, following: Packed }, 2),
            (Planned { planning: NearStartsFirst, following: Leading }, 2),
            (Planned { planning: FarStartsFirst, following: Open }, 2),
            (Nearing(Way::Push, Packed), 1),
            (Nearing(Way::Push, Near), 1),
            (Nearing(Way::Pull, Packed), 1),
            (Nearing(Way::Pull, Near), 1),
            (LeastPushes, 1),
        ],
    }
};

/// What the searches of one level share.
pub struct Workshop<'a, const N: usize> {
    pub terrain: Terrain<'a, N>,
    pub deadlocks: Deadlocks<N>,
    links: Option<Vec<Links>>,
    hotspots: Option<Hotspots<N>>,
}

impl<'a, const N: usize> Workshop<'a, N> {
    pub fn new(mut terrain: Terrain<'a, N>) -> Self {
        Workshop { deadlocks: Deadlocks::new(&mut terrain), terrain, links: None, hotspots: None }
    }

    fn tree(&mut self, way: Way, aim: Aim<N>, order: Order) -> Box<Tree<N>> {
        let links = self.links.get_or_insert_with(|| links_through(&mut self.terrain)).clone();
        Box::new(Tree::new(way, Guide::new(aim, order, links), &mut self.terrain, &mut self.deadlocks))
    }

    pub fn planner(&mut self, order: Order) -> Box<Tree<N>> {
        self.tree(Way::Pull, Aim::Clear, order)
    }

    /// It makes do with the best that the planner has found.
    pub fn follower(&mut self, planner: &Tree<N>, order: Order) -> Box<Tree<N>> {
        let hotspots = self.hotspots.get_or_insert_with(|| Hotspots::new(&mut self.terrain)).clone();
        let plan = Plan::new(&mut self.terrain, &planner.best_node().map_or(Vec::new(), |node| planner.path(node)));
        self.tree(Way::Push, Aim::Plan(plan, hotspots), order)
    }

    pub fn nearer(&mut self, way: Way, order: Order) -> Box<Tree<N>> {
        let targets = self.terrain.maze.targets(way);
        let assignment = Assignment::new(&mut self.terrain, way, targets);
        self.tree(way, Aim::Near(assignment, targets), order)
    }
}
