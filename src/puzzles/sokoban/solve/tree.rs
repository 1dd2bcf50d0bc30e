//! Feature-space search, after Shoham and Schaeffer.
//!
//! In plain terms: a move takes one box any distance. Positions are filed in cells by a few features, such as how many
//! boxes are packed. The cells take turns, and each plays its cheapest move. A move costs what its position does, and
//! more unless an advisor proposed it. No single push is ever dropped, so a tree that runs out of moves is a proof.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::budget::table_bytes;
use super::choices::{Choice, Examined, Lister};
use super::corral::Areas;
use super::deadlock::Deadlocks;
use super::guide::{Advisors, Aim, Guide};
use super::maze::{Maze, State, Way};
use super::score::{Cell, Score};
use super::terrain::{Haul, Terrain};
use crate::puzzles::sokoban::bits::Bits;

/// A turn ends after so many moves that give nothing new.
const MOST_PLAYS: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key<const N: usize> {
    /// With the first square that the player can reach.
    pub state: State<N>,
    /// The targets that no box has vanished on.
    pub open: Bits<N>,
}

struct Node {
    /// Its parent, and the move that led here. A root has none.
    origin: Option<(u32, u32)>,
    cost: u32,
    /// The best score on the way here. It is filed by that, so that a setback stays in the cell where it began.
    best: Score,
    moves: Range<u32>,
    /// Those of them that are not known to lose.
    hopeful: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    cost: u32,
    score: Score,
    node: u32,
    index: u32,
    is_advised: bool,
}

pub struct Tree<const N: usize> {
    pub way: Way,
    guide: Guide<N>,
    nodes: IndexMap<Key<N>, Node, FixedState>,
    moves: Vec<Choice>,
    cells: BTreeMap<Cell, BinaryHeap<Reverse<Offer>>>,
    offers: usize,
    /// The cell that the rotation last came to.
    cursor: Cell,
    is_turn_of_best: bool,
    /// The best score, and its node.
    best: (Score, u32),
    lister: Lister,
}

/// What a turn came to.
pub enum Growth {
    Node(u32),
    /// With the solution.
    Arrived(Vec<Haul>),
    Exhausted,
}

impl<const N: usize> Tree<N> {
    pub fn new(way: Way, guide: Guide<N>, terrain: &mut Terrain<N>, deadlocks: &mut Deadlocks<N>) -> Self {
        let maze = terrain.maze;
        let mut tree = Tree {
            way,
            guide,
            nodes: IndexMap::default(),
            moves: Vec::new(),
            cells: BTreeMap::new(),
            offers: 0,
            cursor: 0,
            is_turn_of_best: true,
            best: (Score::WORST, 0),
            lister: Lister::default(),
        };
        let boxes = maze.targets(way.opposite());
        let regions = maze.regions(maze.floor - boxes);
        for reach in regions.filter(|region| way == Way::Pull || region.has(maze.start.player)) {
            let state = State { boxes, player: reach.first().unwrap_or(0) };
            tree.add(Key { state, open: maze.targets(way) }, reach, None, 0, terrain, deadlocks);
        }
        tree
    }

    pub fn bytes(&self) -> usize {
        let nodes = self.nodes.len() * size_of::<(u64, Key<N>, Node)>() + table_bytes::<usize>(self.nodes.len());
        nodes + size_of_val(&self.moves[..]) + 2 * self.offers * size_of::<Offer>() + self.guide.bytes()
    }

    pub fn key(&self, node: u32) -> &Key<N> {
        self.nodes.get_index(node as usize).expect("nodes are never removed").0
    }

    pub fn find(&self, key: &Key<N>) -> Option<u32> {
        self.nodes.get_index_of(key).map(|node| node as u32)
    }

    /// The moves from a root to a node, each with whether its box vanished.
    pub fn path(&self, node: u32) -> Vec<(Haul, bool)> {
        let origins =
            std::iter::successors(self.nodes[node as usize].origin, |&(parent, _)| self.nodes[parent as usize].origin);
        let mut path: Vec<_> =
            origins.map(|(_, index)| self.moves[index as usize]).map(|it| (it.haul, it.vanishes)).collect();
        path.reverse();
        path
    }

    /// The moves between a root and a node, and perhaps one more, as they are played forward.
    pub fn forward_hauls(&self, node: u32, last: Option<Haul>) -> Vec<Haul> {
        let hauls: Vec<Haul> = self.path(node).into_iter().map(|(haul, _)| haul).chain(last).collect();
        if self.way == Way::Push {
            return hauls;
        }
        let root = std::iter::successors(Some(node), |&node| Some(self.nodes[node as usize].origin?.0)).last();
        let player_before = |index: usize| match index {
            0 => self.key(root.unwrap_or(node)).state.player as u16,
            _ => hauls[index - 1].player,
        };
        let undone =
            |(index, pull): (usize, &Haul)| Haul { from: pull.to, to: pull.from, player: player_before(index) };
        hauls.iter().enumerate().rev().map(undone).collect()
    }

    /// The one with the best score, unless every root was lost.
    pub fn best_node(&self) -> Option<u32> {
        (self.best.0 != Score::WORST).then_some(self.best.1)
    }

    pub fn best_cell(&self) -> Cell {
        self.best.0.cell()
    }

    /// Whether every box has vanished in some position.
    pub fn has_cleared(&self) -> bool {
        self.best_node().is_some_and(|node| !self.key(node).state.boxes.any())
    }

    /// Every other turn goes to the best cell.
    fn next_cell(&mut self) -> Option<Cell> {
        let first = *self.cells.first_key_value()?.0;
        self.is_turn_of_best = !self.is_turn_of_best;
        if !self.is_turn_of_best {
            return Some(first);
        }
        self.cursor = self.cells.range(self.cursor + 1..).next().map_or(first, |(&cell, _)| cell);
        Some(self.cursor)
    }

    fn take_offer(&mut self, cell: Cell) -> Option<Offer> {
        let offers = self.cells.get_mut(&cell)?;
        let Reverse(offer) = offers.pop()?;
        self.offers -= 1;
        if offers.is_empty() {
            self.cells.remove(&cell);
        }
        Some(offer)
    }

    /// Plays one cell's moves until one gives a new position that is not known to be lost.
    pub fn grow(&mut self, terrain: &mut Terrain<N>, deadlocks: &mut Deadlocks<N>) -> Option<Growth> {
        let maze = terrain.maze;
        let Some(cell) = self.next_cell() else { return Some(Growth::Exhausted) };
        for _ in 0..MOST_PLAYS {
            let Offer { cost, node: parent, index, is_advised, .. } = self.take_offer(cell)?;
            terrain.budget.spend(20);
            if !is_advised {
                self.offer_unadvised(parent, index + 1);
            }
            let played = &mut self.moves[index as usize];
            if std::mem::replace(&mut played.is_played, true) {
                continue;
            }
            let Choice { haul, vanishes, .. } = *played;
            let Key { state: State { mut boxes, .. }, mut open } = *self.key(parent);
            boxes -= Bits::only(haul.from.into());
            if vanishes {
                open -= Bits::only(haul.to.into())
            } else {
                boxes.add(haul.to.into())
            }
            let reach = maze.reach(&State { boxes, player: haul.player.into() });
            terrain.budget.spend(20 + Maze::<N>::FLOOD_TICKS);
            let key = Key { state: State { boxes, player: reach.first().unwrap_or(0) }, open };
            let is_home = boxes == open && (self.way == Way::Push || reach.has(maze.start.player));
            if is_home && !matches!(self.guide.aim, Aim::Clear) {
                return Some(Growth::Arrived(self.forward_hauls(parent, Some(haul))));
            }
            if let Some(known) = self.nodes.get(&key) {
                if known.hopeful == 0 {
                    self.lose(parent, index);
                }
                continue;
            }
            let best_before = self.best_cell();
            match self.add(key, reach, Some((parent, index)), cost, terrain, deadlocks) {
                Some(node) => {
                    self.is_turn_of_best |= self.best_cell() < best_before;
                    return Some(Growth::Node(node));
                }
                None => self.lose(parent, index),
            }
        }
        None
    }

    /// Gives the new node, unless it is lost.
    fn add(
        &mut self,
        key: Key<N>,
        reach: Bits<N>,
        origin: Option<(u32, u32)>,
        cost: u32,
        terrain: &mut Terrain<N>,
        deadlocks: &mut Deadlocks<N>,
    ) -> Option<u32> {
        let areas = Areas::new(terrain.maze, key.state.boxes, reach);
        let leeway = match self.way {
            Way::Push => deadlocks.examine(terrain, &key.state, &areas).ok()?,
            Way::Pull => deadlocks.examine_backward(terrain, &key.state, key.open)?,
        };
        let score = self.guide.enter(terrain.maze, key.state.boxes, 1 + areas.corrals.len(), terrain.budget);
        let first = self.moves.len();
        self.lister.list(
            self.way,
            &Examined { state: key.state, open: key.open, areas, leeway },
            &mut self.guide,
            terrain,
            &mut self.moves,
        );
        let moves = first as u32..self.moves.len() as u32;
        let best = origin.map_or(score, |(parent, _)| score.min(self.nodes[parent as usize].best));
        let node = self.nodes.len() as u32;
        terrain.budget.spend(50 + 4 * moves.len());
        self.nodes.insert(key, Node { origin, cost, best, hopeful: moves.len() as u32, moves: moves.clone() });
        if moves.is_empty() && key.state.boxes.any() {
            return None;
        }
        self.best = self.best.min((score, node));
        self.offer_advised(node, Advisors::MAX);
        self.offer_unadvised(node, moves.start);
        Some(node)
    }

    fn offer(&mut self, node: u32, index: u32, is_advised: bool) {
        let Choice { score, cost, .. } = self.moves[index as usize];
        let parent = &self.nodes[node as usize];
        let cost = parent.cost + if is_advised { 0 } else { cost.into() };
        self.cells.entry(parent.best.cell()).or_default().push(Reverse(Offer { cost, score, node, index, is_advised }));
        self.offers += 1;
    }

    fn offer_unadvised(&mut self, node: u32, index: u32) {
        if index < self.nodes[node as usize].moves.end {
            self.offer(node, index, false);
        }
    }

    /// Each of these advisors proposes its best move that is not known to lose.
    fn offer_advised(&mut self, node: u32, mut advisors: Advisors) {
        for index in self.nodes[node as usize].moves.clone() {
            let candidate = self.moves[index as usize];
            if candidate.advisors & advisors != 0 && !candidate.is_lost {
                advisors &= !candidate.advisors;
                if !candidate.is_played {
                    self.offer(node, index, true);
                }
            }
        }
    }

    /// A position whose moves all lose is lost too.
    fn lose(&mut self, mut node: u32, mut index: u32) {
        loop {
            self.moves[index as usize].is_lost = true;
            let parent = &mut self.nodes[node as usize];
            parent.hopeful -= 1;
            match parent.origin.filter(|_| parent.hopeful == 0) {
                Some(origin) => (node, index) = origin,
                None => return self.offer_advised(node, self.moves[index as usize].advisors),
            }
        }
    }
}
