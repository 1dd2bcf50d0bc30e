//! Vicinity search: the cheapest way through the positions that lie near a known solution.
//!
//! In plain terms: search from the start by Dijkstra's method, one push at a time, but only through positions in which all
//! boxes but a few stand as they do at some point of the route. With one stray box, that moves a box's pushes to a better
//! time, and drops those that are not needed. With more, it changes the order of whole runs, and which box takes which goal.
//! A position that has fallen too far behind the route is dropped, so the search sweeps along it.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::route::{Cost, Prices, Route, cost};
use crate::puzzles::sokoban::bits::Bits;
use crate::puzzles::sokoban::moves::Direction;
use crate::puzzles::sokoban::solve::budget::{Budget, table_bytes};
use crate::puzzles::sokoban::solve::freeze;
use crate::puzzles::sokoban::solve::maze::{Maze, Push, State, Way};

/// With more, the search waits for memory most of the time.
const MOST_NODES: usize = 1 << 20;

/// How far a search may stray from the route.
#[derive(Clone, Copy, Debug)]
pub struct Width {
    /// The boxes that may stand elsewhere.
    pub strays: usize,
    /// How much a position may have cost above the furthest point of the route that it is near.
    pub slack: u32,
    pub freedom: Freedom,
}

/// What a stray box may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freedom {
    /// It makes only pushes that the route makes at some time, and stops only where the route leaves a box.
    Reorder,
    /// It takes any way between such stops.
    Reroute,
    /// It may also stop anywhere.
    Park,
}

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    boxes: Bits<N>,
    cost: Cost,
    parent: u32,
    /// A point of the route that it is near.
    anchor: u32,
    /// The last push led from the player's square in this direction.
    player: u16,
    direction: Direction,
}

#[inline(always)]
fn hash<const N: usize>(boxes: Bits<N>, player: u16) -> u64 {
    boxes.scrambled() ^ u64::from(player).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// How a position lies to the route.
struct Bearing<const N: usize> {
    nearest: usize,
    /// The last point of the route from which no more boxes stray than may.
    furthest: usize,
    /// Boxes that may go anywhere, and squares that any box may go to.
    free: [Bits<N>; 2],
    /// Boxes that may go to certain squares, and those squares.
    bound: [Bits<N>; 2],
}

/// A way to a point of the route, and what it saves.
#[derive(Clone, Copy)]
struct Shortcut {
    node: u32,
    point: usize,
    gain: Cost,
}

pub struct Vicinity<'a, const N: usize> {
    maze: &'a Maze<N>,
    live: Bits<N>,
    /// By direction, the squares from which this sweep pushes.
    pushable: [Bits<N>; 4],
    most_nodes: usize,
    most_buckets: usize,
    nodes: Vec<Node<N>>,
    /// Indices into `nodes`.
    table: HashTable<u32>,
    /// The nodes to expand, by the upper half of their cost. Every push adds to that, so they need no other order.
    buckets: Vec<Vec<u32>>,
}

impl<'a, const N: usize> Vicinity<'a, N> {
    pub fn new(maze: &'a Maze<N>, most_bytes: usize) -> Self {
        let most_nodes = (most_bytes / (2 * size_of::<Node<N>>() + 16 + table_bytes::<u32>(1))).min(MOST_NODES);
        let most_buckets = most_bytes / 2 / size_of::<Vec<u32>>();
        let live = maze.live(Way::Push) & maze.live(Way::Pull);
        let (nodes, table, buckets) = Default::default();
        Vicinity { maze, live, pushable: [Bits::NONE; 4], most_nodes, most_buckets, nodes, table, buckets }
    }

    /// Sweeps the whole route, or as far as the budget lasts. It says whether all of it fitted into one search.
    pub fn improve(&mut self, route: &mut Route<N>, prices: Prices, width: Width, budget: &mut Budget) -> bool {
        let mut first = 0;
        if (route.cost(prices) >> 32) as usize > self.most_buckets {
            return false;
        }
        loop {
            let (Shortcut { node, point, gain }, stop) = self.sweep(route, first, prices, width, budget);
            // The next search overlaps this one. Its place is counted from the end, which a shortcut leaves as it is.
            let next = stop.map(|stop| (first + 1 + (stop - first) * 3 / 4).max(point));
            let left = next.map(|next| route.len().saturating_sub(next));
            if gain > 0 {
                let pushes = [&route.pushes[..first], &self.pushes_to(node), &route.pushes[point..]].concat();
                *route = Route::new(self.maze, pushes, budget);
            }
            match left.filter(|&left| left > 0 && budget.check().is_ok()) {
                Some(left) => first = route.len().saturating_sub(left),
                None => return first == 0 && stop.is_none(),
            }
        }
    }

    fn pushes_to(&self, node: u32) -> Vec<Push> {
        let ancestors = std::iter::successors(Some(node), |&node| Some(self.nodes[node as usize].parent));
        let push = |node: Node<N>| Push { from: node.player.into(), direction: node.direction };
        let mut pushes: Vec<Push> =
            ancestors.take_while(|&node| node > 0).map(|node| push(self.nodes[node as usize])).collect();
        pushes.reverse();
        pushes
    }

    /// Searches from a point of the route. It gives the best shortcut, and how far it came if it had to stop.
    fn sweep(
        &mut self,
        route: &Route<N>,
        first: usize,
        prices: Prices,
        width: Width,
        budget: &mut Budget,
    ) -> (Shortcut, Option<usize>) {
        let maze = self.maze;
        let points: HashMap<Bits<N>, usize, FixedState> =
            (first..route.len()).map(|it| (route.boxes[it], it)).collect();
        let cost_at = |point: usize| route.cost_at(point, prices) - route.cost_at(first, prices);
        let parking = if width.freedom == Freedom::Park { maze.floor } else { route.stops(maze) };
        self.pushable = Direction::ALL.map(|direction| match width.freedom {
            Freedom::Reorder => route.pushes.iter().filter(|it| it.direction == direction).map(|it| it.from).collect(),
            _ => maze.before(self.live, direction),
        });
        budget.spend(4 * N * points.len() + self.table.capacity() / 64);
        let State { boxes, player } = route.state(maze, first);
        self.table.clear();
        self.buckets = vec![Vec::new(); (cost_at(route.len()) >> 32) as usize + 1];
        self.buckets[0].push(0);
        self.nodes.clear();
        // It is not in the table, since a level that starts solved must be able to come back to it.
        let (anchor, player, direction) = (first as u32, player as u16, Direction::Left);
        self.nodes.push(Node { boxes, cost: 0, parent: 0, anchor, player, direction });

        let (mut best, mut reached) = (Shortcut { node: 0, point: first, gain: 0 }, first);
        for bucket in 0..self.buckets.len() {
            for index in std::mem::take(&mut self.buckets[bucket]) {
                let node = self.nodes[index as usize];
                if node.cost >> 32 != bucket as u64 || node.cost + best.gain > cost_at(route.len()) {
                    continue;
                }
                if self.nodes.len() >= self.most_nodes || budget.check().is_err() {
                    return (best, Some(reached));
                }
                // A table that has outgrown the caches is slow.
                budget.spend(16 * usize::from(self.nodes.len() > 1 << 16));
                let mut bearing = bearing(maze, route, node.boxes, node.anchor as usize, width.strays, budget);
                let point = match node.boxes {
                    boxes if boxes == maze.goals && index > 0 => Some(route.len()),
                    boxes if boxes == route.boxes[bearing.nearest] => points.get(&boxes).copied(),
                    _ => None,
                };
                if let Some(point) = point {
                    (bearing.nearest, bearing.furthest) = (point, bearing.furthest.max(point));
                    let is_joined = point == route.len() || route.state(maze, point).player == usize::from(node.player);
                    if is_joined && node.cost + best.gain < cost_at(point) {
                        best = Shortcut { node: index, point, gain: cost_at(point) - node.cost };
                    }
                    reached = reached.max(point);
                }
                if node.cost + best.gain <= cost_at(bearing.furthest.max(first)) + cost(width.slack.into(), 0) {
                    let last = maze.next(node.player.into(), node.direction);
                    let movable = if index == 0 || parking.has(last) { node.boxes } else { Bits::only(last) };
                    self.expand(index, movable, &bearing, prices, budget);
                }
            }
        }
        (best, None)
    }

    /// Walks outward from the player, and makes each push that keeps the position near the route.
    #[inline(always)]
    fn expand(&mut self, parent: u32, movable: Bits<N>, bearing: &Bearing<N>, prices: Prices, budget: &mut Budget) {
        let (maze, live) = (self.maze, self.live);
        let Node { boxes, mut cost, player, .. } = self.nodes[parent as usize];
        let mut unseen = maze.floor - boxes;
        let stands = Direction::ALL.map(|direction| {
            let leading_to = |squares: Bits<N>| maze.before(squares, direction);
            let allowed =
                bearing.free[0] | leading_to(bearing.free[1]) | bearing.bound[0] & leading_to(bearing.bound[1]);
            leading_to((movable & allowed & self.pushable[direction as usize]) - leading_to(boxes)) & unseen
        });
        let mut wanted = stands.into_iter().fold(Bits::NONE, |all, it| all | it);
        let mut ring = Bits::only(player.into());
        budget.spend(10 + 4 * N);
        while ring.any() && wanted.any() {
            budget.spend(N / 2 + 1);
            if ring.meets(wanted) {
                for stand in (ring & wanted).each() {
                    for direction in Direction::ALL.into_iter().filter(|&it| stands[it as usize].has(stand)) {
                        let from = maze.next(stand, direction);
                        let to = maze.next(from, direction);
                        let (boxes, anchor) = (boxes.after_move(from, to), bearing.nearest as u32);
                        budget.spend(4 + N);
                        if !freeze::is_fatal(maze, live, boxes, to) {
                            self.offer(Node {
                                boxes,
                                cost: cost + prices.push,
                                parent,
                                anchor,
                                player: from as u16,
                                direction,
                            });
                        }
                    }
                }
                wanted -= ring;
            }
            unseen -= ring;
            (ring, cost) = (maze.around(ring) & unseen, cost + prices.walk);
        }
    }

    #[inline(always)]
    fn offer(&mut self, new: Node<N>) {
        let Vicinity { nodes, table, buckets, .. } = self;
        let Some(bucket) = buckets.get_mut((new.cost >> 32) as usize) else { return };
        let is_same = |&it: &u32| nodes[it as usize].player == new.player && nodes[it as usize].boxes == new.boxes;
        match table.find(hash(new.boxes, new.player), is_same).copied() {
            Some(known) if nodes[known as usize].cost <= new.cost => {}
            Some(known) => {
                let old = std::mem::replace(&mut nodes[known as usize], new);
                bucket.extend((old.cost >> 32 != new.cost >> 32).then_some(known));
            }
            None => {
                let rehash = |&it: &u32| hash(nodes[it as usize].boxes, nodes[it as usize].player);
                table.insert_unique(hash(new.boxes, new.player), nodes.len() as u32, rehash);
                bucket.push(nodes.len() as u32);
                nodes.push(new);
            }
        }
    }
}

/// Follows the route both ways from `anchor`, for as long as it stays near these boxes.
#[inline(always)]
fn bearing<const N: usize>(
    maze: &Maze<N>,
    route: &Route<N>,
    boxes: Bits<N>,
    anchor: usize,
    most_strays: usize,
    budget: &mut Budget,
) -> Bearing<N> {
    let at_anchor = (boxes - route.boxes[anchor]).count();
    let (mut least, mut nearest, mut furthest, mut looked) = (at_anchor, anchor, None, 0);
    // For the points with the most strays and with one more: the strays, and the squares that lack a box.
    let mut differences = [[Bits::NONE; 2]; 2];
    for is_forward in [false, true] {
        let (mut point, mut strays) = (anchor, at_anchor);
        while strays <= most_strays + 2 {
            if strays < least || (strays == least && is_forward) {
                (least, nearest) = (strays, point);
            }
            if strays <= most_strays {
                furthest = furthest.max(Some(point));
            }
            if least >= most_strays && strays <= most_strays + 1 {
                let [extra, lacking] = &mut differences[strays - most_strays];
                *extra |= boxes - route.boxes[point];
                *lacking |= route.boxes[point] - boxes;
            }
            let next = if is_forward { point + 1 } else { point.wrapping_sub(1) };
            let Some(&Push { from, direction }) = route.pushes.get(if is_forward { point } else { next }) else {
                break;
            };
            let change = isize::from(boxes.has(from)) - isize::from(boxes.has(maze.next(from, direction)));
            (point, strays) = (next, strays.wrapping_add_signed(if is_forward { change } else { -change }));
            looked += 1;
        }
    }
    budget.spend(looked / 4);
    let [free, bound] = if least < most_strays { [[boxes; 2]; 2] } else { differences };
    Bearing { nearest, furthest: furthest.unwrap_or(nearest), free, bound }
}
