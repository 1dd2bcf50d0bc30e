//! Whether a corral's fence can ever be cleared.
//!
//! In plain terms: take away all other boxes, and each box of the fence as soon as it is pushed clear. Fewer boxes only
//! make a position easier. So if no pushes then bring the rest onto goals, or none let the player in to an empty goal,
//! the position is lost. A search that runs out of tries proves nothing.

use std::collections::{HashMap, HashSet, VecDeque};

use foldhash::fast::FixedState;

use super::budget::{Budget, table_bytes};
use super::freeze;
use super::maze::{Maze, State, Way};
use crate::puzzles::sokoban::bits::Bits;
use crate::puzzles::sokoban::moves::Direction;

/// More prove a little more, but cost more than they save.
const MOST_TRIES: usize = 30;

/// A part of a position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fence<const N: usize> {
    /// With the first square that the player can reach among these boxes alone.
    state: State<N>,
    inside: Bits<N>,
}

#[derive(Default)]
pub struct Sieges<const N: usize> {
    known: HashMap<Fence<N>, bool, FixedState>,
    seen: HashSet<State<N>, FixedState>,
    /// By how many boxes have been pushed clear. Those with the most go first.
    queues: Vec<VecDeque<State<N>>>,
}

impl<const N: usize> Fence<N> {
    /// `boxes` must hold every box beside the inside.
    pub fn new(maze: &Maze<N>, boxes: Bits<N>, player: usize, inside: Bits<N>) -> Self {
        let player = maze.reach(&State { boxes, player }).first().unwrap_or(player);
        Fence { state: State { boxes, player }, inside }
    }
}

impl<const N: usize> Sieges<N> {
    pub fn bytes(&self) -> usize {
        table_bytes::<(Fence<N>, bool)>(self.known.len())
    }

    pub fn forget(&mut self) {
        self.known = HashMap::default();
    }

    /// `live` may count the frozen boxes of the fence as walls.
    pub fn is_hopeless(&mut self, maze: &Maze<N>, live: Bits<N>, fence: Fence<N>, budget: &mut Budget) -> bool {
        budget.spend(10 + Maze::<N>::FLOOD_TICKS);
        if let Some(&known) = self.known.get(&fence) {
            return known;
        }
        let is_hopeless = self.search(maze, live, fence, budget);
        self.known.insert(fence, is_hopeless);
        is_hopeless
    }

    fn search(
        &mut self,
        maze: &Maze<N>,
        live: Bits<N>,
        Fence { state, inside }: Fence<N>,
        budget: &mut Budget,
    ) -> bool {
        let zone = inside | state.boxes;
        let mut is_opened = !inside.meets(maze.goals);
        let mut has_settled = false;
        self.seen.clear();
        self.queues.iter_mut().for_each(VecDeque::clear);
        self.queues.resize_with(self.queues.len().max(state.boxes.count() + 1), VecDeque::new);
        self.queues[0].push_back(state);
        let mut cleared = 0;
        loop {
            let Some(State { boxes, player }) = self.queues[cleared].pop_front() else {
                let Some(fewer) = cleared.checked_sub(1) else { return true };
                cleared = fewer;
                continue;
            };
            budget.spend(2 * Maze::<N>::FLOOD_TICKS);
            let reach = maze.reach(&State { boxes, player });
            if !self.seen.insert(State { boxes, player: reach.first().unwrap_or(player) }) {
                continue;
            }
            is_opened |= reach.meets(inside) || (inside & maze.goals).is_within(boxes);
            has_settled |= boxes.is_within(maze.goals);
            if (is_opened && has_settled) || self.seen.len() > MOST_TRIES {
                return false;
            }
            let earlier = self.queues[cleared].len();
            'pushes: for direction in Direction::ALL {
                for player in maze.movable(Way::Push, boxes, reach, live, direction).each() {
                    let to = maze.next(player, direction);
                    let others = boxes - Bits::only(player);
                    if freeze::is_fatal(maze, live, others | Bits::only(to), to) {
                        continue;
                    }
                    if !zone.has(to) {
                        // That is easier than anything else that the position leads to.
                        self.queues[cleared].truncate(earlier);
                        cleared += 1;
                        self.queues[cleared].push_back(State { boxes: others, player });
                        break 'pushes;
                    }
                    self.queues[cleared].push_back(State { boxes: others | Bits::only(to), player });
                }
            }
        }
    }
}
