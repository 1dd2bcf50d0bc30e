//! Several searches that take turns by the work that each has done, so that the outcome is the same on every machine.

use super::budget::{Limit, TICKS_IN_A_STEP};
use super::exact::AnyExact;
use super::finding::Ending;
use super::least_pushes::LeastPushes;
use super::maze::Way;
use super::score::Order;
use super::strategy::{Entry, Strategy, Workshop};
use super::terrain::Haul;
use super::tree::{Growth, Key, Tree};

const EXACT_TURN: u64 = 100 * TICKS_IN_A_STEP;
/// A planner that gets no further for so long hands over what it has.
const PLANNING_PATIENCE: u64 = 150_000 * TICKS_IN_A_STEP;
/// Where positions are few, trees tread on each other's. Such work counts many times, so that one tree gets through.
const REPEAT_WEIGHT: u64 = 32;

enum Search<'a, const N: usize> {
    Waiting(Strategy),
    Exact(Box<dyn AnyExact + 'a>),
    LeastPushes(Box<LeastPushes<N>>),
    Planning { tree: Box<Tree<N>>, following: Order, deadline: u64 },
    Tree(Box<Tree<N>>),
}

struct Member<'a, const N: usize> {
    search: Search<'a, N>,
    share: u64,
    ticks: u64,
    /// Its last position was one that an earlier member had.
    repeats: bool,
}

impl<const N: usize> Member<'_, N> {
    fn bytes(&self) -> usize {
        match &self.search {
            Search::Waiting(_) => 0,
            Search::Exact(exact) => exact.bytes(),
            Search::LeastPushes(search) => search.bytes(),
            Search::Planning { tree, .. } | Search::Tree(tree) => tree.bytes(),
        }
    }

    fn tree(&self) -> Option<&Tree<N>> {
        if let Search::Tree(tree) = &self.search { Some(tree) } else { None }
    }
}

pub struct Portfolio<'a, const N: usize> {
    members: Vec<Member<'a, N>>,
    workshop: Workshop<'a, N>,
}

impl<'a, const N: usize> Portfolio<'a, N> {
    pub fn new(workshop: Workshop<'a, N>, entries: &[Entry]) -> Self {
        let member =
            |&(strategy, share): &Entry| Member { search: Search::Waiting(strategy), share, ticks: 0, repeats: false };
        Portfolio { members: entries.iter().map(member).collect(), workshop }
    }

    /// Puts first an exact search that has begun already. All the work so far counts as its own.
    pub fn led_by(mut self, exact: Box<dyn AnyExact + 'a>, share: u64) -> Self {
        let ticks = self.workshop.terrain.budget.ticks;
        self.members.insert(0, Member { search: Search::Exact(exact), share, ticks, repeats: false });
        self
    }

    pub fn run(&mut self) -> Result<Ending, Limit> {
        loop {
            self.workshop.terrain.budget.check()?;
            self.make_room()?;
            let turns = self.members.iter().enumerate().map(|(index, member)| (member.ticks / member.share, index));
            let (_, turn) = turns.min().expect("room is never made by dropping the last search");
            let before = self.workshop.terrain.budget.ticks;
            if let Some(ending) = self.advance(turn) {
                return Ok(ending);
            }
            let member = &mut self.members[turn];
            let weight = if member.repeats { REPEAT_WEIGHT } else { 1 };
            member.ticks += (self.workshop.terrain.budget.ticks - before) * weight;
        }
    }

    /// What can be worked out again goes first, and then the largest search.
    fn make_room(&mut self) -> Result<(), Limit> {
        let Workshop { terrain, deadlocks, .. } = &mut self.workshop;
        if deadlocks.bytes() > terrain.budget.most_bytes() / 4 {
            deadlocks.forget();
        }
        while let Err(limit) =
            terrain.budget.check_memory(self.members.iter().map(Member::bytes).sum::<usize>() + deadlocks.bytes())
        {
            let largest = (0..self.members.len()).max_by_key(|&index| self.members[index].bytes());
            self.members.remove(largest.filter(|_| self.members.len() > 1).ok_or(limit)?);
        }
        Ok(())
    }

    fn advance(&mut self, turn: usize) -> Option<Ending> {
        let workshop = &mut self.workshop;
        let Workshop { terrain, deadlocks, .. } = workshop;
        let Member { search, ticks, .. } = &mut self.members[turn];
        let start = terrain.budget.ticks;
        *search = match search {
            Search::Exact(exact) => return exact.advance(terrain.budget, EXACT_TURN),
            Search::LeastPushes(search) => return search.advance(terrain, deadlocks),
            Search::Tree(tree) => {
                let hauls = match tree.grow(terrain, deadlocks)? {
                    Growth::Exhausted => return Some(Ending::Exhausted),
                    Growth::Arrived(hauls) => hauls,
                    Growth::Node(node) => {
                        self.members[turn].repeats = self.is_repeat(turn, node);
                        self.meeting(turn, node)?
                    }
                };
                return Some(Ending::Solved(self.workshop.terrain.pushes(&hauls)));
            }
            Search::Planning { tree, following, deadline } => {
                let before = tree.best_cell();
                let is_stuck = matches!(tree.grow(terrain, deadlocks), Some(Growth::Exhausted));
                if tree.best_cell() < before {
                    *deadline = *ticks + PLANNING_PATIENCE.max(4 * (terrain.budget.ticks - start));
                }
                if !is_stuck && !tree.has_cleared() && ticks < deadline {
                    return None;
                }
                Search::Tree(workshop.follower(tree, *following))
            }
            Search::Waiting(Strategy::Planned { planning, following }) => Search::Planning {
                tree: workshop.planner(*planning),
                following: *following,
                deadline: PLANNING_PATIENCE,
            },
            Search::Waiting(Strategy::Nearing(way, order)) => Search::Tree(workshop.nearer(*way, *order)),
            Search::Waiting(Strategy::LeastPushes) => {
                Search::LeastPushes(Box::new(LeastPushes::new(terrain, deadlocks)))
            }
        };
        None
    }

    fn is_repeat(&mut self, turn: usize, node: u32) -> bool {
        self.workshop.terrain.budget.spend(5 * turn);
        self.members[turn].tree().is_some_and(|tree| {
            let mut earlier = self.members[..turn].iter().filter_map(Member::tree);
            earlier.any(|other| other.way == tree.way && other.find(tree.key(node)).is_some())
        })
    }

    /// The solution through a new node, if a tree from the other end has its position too.
    fn meeting(&self, turn: usize, node: u32) -> Option<Vec<Haul>> {
        let tree = self.members[turn].tree()?;
        let key = Key { open: self.workshop.terrain.maze.targets(tree.way.opposite()), ..*tree.key(node) };
        let mut others = self.members.iter().filter_map(Member::tree).filter(|other| other.way != tree.way);
        let (other, met) = others.find_map(|other| Some((other, other.find(&key)?)))?;
        let mut halves = [tree.forward_hauls(node, None), other.forward_hauls(met, None)];
        halves.rotate_left(usize::from(tree.way == Way::Pull));
        Some(halves.concat())
    }
}
