//! The moves of a position, each of which takes one box any distance.
//!
//! Many moves of one box are much alike. Only the best few are kept, with each advisor's best and every single push.

use super::corral::Areas;
use super::deadlock::Leeway;
use super::freeze;
use super::guide::{Advisors, Aim, Guide};
use super::maze::{State, Way};
use super::score::Score;
use super::terrain::{Haul, Terrain};
use crate::puzzles::sokoban::bits::Bits;
use crate::puzzles::sokoban::moves::Direction;

const BEST_KEPT: usize = 6;
const MOST_COST: usize = 4;
/// What a box that vanishes where it stands counts as having gone.
const FURTHEST: usize = 999;

#[derive(Clone, Copy)]
pub struct Choice {
    pub score: Score,
    pub haul: Haul,
    pub vanishes: bool,
    pub advisors: Advisors,
    /// What it costs without an advisor: more for each better move of its box.
    pub cost: u8,
    pub is_played: bool,
    pub is_lost: bool,
}

impl Choice {
    fn new(haul: Haul, vanishes: bool, (score, advisors): (Score, Advisors)) -> Choice {
        Choice { score, haul, vanishes, advisors, cost: 0, is_played: false, is_lost: false }
    }
}

/// A position that is not known to be lost, with what was found out on the way.
pub struct Examined<const N: usize> {
    pub state: State<N>,
    /// The targets that no box has vanished on.
    pub open: Bits<N>,
    pub areas: Areas<N>,
    pub leeway: Leeway<N>,
}

#[derive(Default)]
pub struct Lister {
    /// The moves of one box, each with whether it must be kept.
    candidates: Vec<(Choice, bool)>,
}

impl Lister {
    /// Adds them to `choices`, the cheapest first.
    pub fn list<const N: usize>(
        &mut self,
        way: Way,
        position: &Examined<N>,
        guide: &mut Guide<N>,
        terrain: &mut Terrain<N>,
        choices: &mut Vec<Choice>,
    ) {
        let Examined { state, open, areas, leeway } = position;
        let maze = terrain.maze;
        let first = choices.len();
        let can_move = |all, direction| all | maze.movable(way, state.boxes, areas.reach, leeway.live, direction);
        let movable = Direction::ALL.into_iter().fold(Bits::NONE, can_move) & leeway.boxes;
        let exits = if matches!(guide.aim, Aim::Clear) { *open } else { Bits::NONE };
        for from in (movable | (exits & state.boxes)).each() {
            let beside = maze.around(Bits::only(from));
            let fenced = || areas.corrals.iter().filter(|corral| corral.meets(beside));
            let regions_without = 2 + areas.corrals.len() - fenced().count() - usize::from(areas.reach.meets(beside));
            let gate = fenced().max_by_key(|corral| corral.count()).and_then(|corral| (*corral & beside).first());
            guide.lift(maze, state.boxes, from, terrain.budget);
            self.candidates.clear();
            if exits.has(from) {
                let haul = Haul { from: from as u16, to: from as u16, player: state.player as u16 };
                self.candidates
                    .push((Choice::new(haul, true, guide.judge(maze, None, FURTHEST, regions_without, false)), true));
            }
            let stops = if movable.has(from) { terrain.take(way, state, from, &leeway.live).len() } else { 0 };
            terrain.budget.spend(stops * guide.ticks_to_judge());
            let others = state.boxes - Bits::only(from);
            for stop in terrain.routes.stops[..stops].iter().skip(1) {
                let to = usize::from(stop.square);
                if way == Way::Push && freeze::is_fatal(maze, leeway.live, others | Bits::only(to), to) {
                    continue;
                }
                let is_open = |gate: usize| terrain.cuts.sides_open_to(&terrain.neighbours, to, gate) == stop.sides;
                let opens = gate.is_some_and(|gate| gate != to && is_open(gate));
                let haul = Haul { from: from as u16, to: stop.square, player: stop.player };
                let mut add = |to: Option<usize>, regions: usize| {
                    let judged = guide.judge(maze, to, stop.distance.into(), regions, opens);
                    self.candidates.push((Choice::new(haul, to.is_none(), judged), stop.distance == 1));
                };
                add(Some(to), regions_without - 1 + terrain.cuts.parts(to));
                if exits.has(to) {
                    add(None, regions_without);
                }
            }
            self.keep_best(choices);
        }
        choices[first..].sort_by_key(|it| (it.cost, it.score, it.haul.from, it.haul.to));
    }

    fn keep_best(&mut self, choices: &mut Vec<Choice>) {
        self.candidates.sort_by_key(|(it, _)| it.score);
        // The advisors that have had one move, two, and three.
        let mut served: [Advisors; 3] = [0; 3];
        for (rank, &(candidate, is_needed)) in self.candidates.iter().enumerate() {
            let [once, twice, thrice] = served;
            let advisors = candidate.advisors;
            served = [once | advisors, twice | once & advisors, thrice | twice & advisors];
            if is_needed || advisors & !thrice != 0 || rank < BEST_KEPT {
                choices.push(Choice { cost: MOST_COST.min(1 + rank) as u8, ..candidate });
            }
        }
    }
}
