//! How a search scores positions, and which moves its advisors propose.
//!
//! The advisors would pack a box, merge regions, mend a link, remove a hotspot, fetch a box that is astray, clear the
//! leading box's lane, bring a box nearer, and open a corral. None undoes any packing.

use super::assignment::Assignment;
use super::budget::Budget;
use super::hotspots::Hotspots;
use super::maze::Maze;
use super::plan::Plan;
use super::rooms::Links;
use super::score::{Features, Order, Score};
use super::terrain::FAR;
use crate::puzzles::sokoban::bits::Bits;
use crate::puzzles::sokoban::moves::Direction;

/// A bit for each advisor that would take a move.
pub type Advisors = u8;

pub enum Aim<const N: usize> {
    /// To make every box vanish on a start square.
    Clear,
    Plan(Plan<N>, Hotspots<N>),
    /// To bring the boxes nearer to some targets.
    Near(Assignment<N>, Bits<N>),
}

pub struct Guide<const N: usize> {
    pub aim: Aim<N>,
    order: Order,
    links: Vec<Links>,
    /// Of the position in hand.
    own: Features,
    /// The box that is nearest to the plan's next square, and the squares that its way needs.
    leader: Option<usize>,
    lane: Bits<N>,
    stage: usize,
    lifted: Lifted<N>,
}

/// The position without the box that is being moved.
struct Lifted<const N: usize> {
    square: usize,
    others: Bits<N>,
    features: Features,
    broken: Links,
    stage: usize,
    advances: Vec<(usize, usize)>,
    loose: Bits<N>,
    calm: Bits<N>,
}

impl<const N: usize> Guide<N> {
    pub fn new(aim: Aim<N>, order: Order, links: Vec<Links>) -> Self {
        let none = Bits::NONE;
        let features = Features::default();
        let lifted = Lifted {
            square: 0,
            others: none,
            features,
            broken: 0,
            stage: 0,
            advances: Vec::new(),
            loose: none,
            calm: none,
        };
        Guide { aim, order, links, own: features, leader: None, lane: none, stage: 0, lifted }
    }

    pub fn bytes(&self) -> usize {
        match &self.aim {
            Aim::Clear => 0,
            Aim::Plan(plan, hotspots) => plan.bytes() + hotspots.bytes(),
            Aim::Near(assignment, _) => assignment.bytes(),
        }
    }

    /// Takes up a position, and gives its score.
    pub fn enter(&mut self, maze: &Maze<N>, boxes: Bits<N>, regions: usize, budget: &mut Budget) -> Score {
        match &mut self.aim {
            Aim::Clear => {}
            Aim::Plan(plan, _) => {
                self.stage = plan.progress(boxes);
                let stage = &plan.stages[self.stage];
                let waiting = plan.stages.get(self.stage + 1).map_or(Bits::NONE, |next| stage.held - next.held);
                let free = if waiting.any() { waiting } else { boxes - stage.held };
                self.leader = free.each().filter(|&it| stage.distances[it] < FAR).min_by_key(|&it| stage.distances[it]);
                self.lane = self.leader.map_or(Bits::NONE, |leader| lane(maze, &stage.distances, leader));
            }
            Aim::Near(assignment, _) => budget.spend(assignment.follow(boxes) * assignment.ticks_to_lift()),
        }
        self.weigh(maze, boxes, budget);
        self.own = Features { regions, ..self.lifted.features };
        Score::of(&self.own, self.order)
    }

    fn weigh(&mut self, maze: &Maze<N>, boxes: Bits<N>, budget: &mut Budget) {
        let lifted = &mut self.lifted;
        lifted.others = boxes;
        lifted.broken = boxes.each().fold(0, |broken, square| broken | self.links[square]);
        let mut features = Features { broken_links: lifted.broken.count_ones() as usize, ..Features::default() };
        match &self.aim {
            Aim::Clear => {
                features.left = boxes.count();
                features.astray = (boxes & maze.goals).count();
            }
            Aim::Plan(plan, hotspots) => {
                budget.spend(plan.stages.len() * N / 2);
                lifted.stage = plan.progress(boxes);
                lifted.advances.clear();
                lifted.advances.extend(plan.advances(boxes));
                lifted.loose = boxes - plan.stages[lifted.stage].held;
                lifted.calm = lifted.loose - hotspots.among(lifted.loose);
                features.left = plan.stages.len() - 1 - lifted.stage;
                features.astray = (boxes & plan.stages[lifted.stage].astray).count();
                features.lead = plan.stages[lifted.stage].lead(lifted.loose);
                features.hotspots = (lifted.loose - lifted.calm).count();
            }
            Aim::Near(assignment, targets) => {
                features.left = (*targets - boxes).count();
                features.distance = assignment.total as usize;
            }
        }
        lifted.features = features;
    }

    /// Takes up the moves of one box.
    pub fn lift(&mut self, maze: &Maze<N>, boxes: Bits<N>, square: usize, budget: &mut Budget) {
        self.lifted.square = square;
        self.weigh(maze, boxes - Bits::only(square), budget);
        if let Aim::Near(assignment, _) = &mut self.aim {
            assignment.lift(square);
            budget.spend(assignment.ticks_to_lift());
        }
    }

    pub fn ticks_to_judge(&self) -> usize {
        match &self.aim {
            Aim::Near(assignment, _) => 3 + assignment.ticks_to_price(),
            _ => 3 + N / 4,
        }
    }

    /// For the lifted box's going to a square, or vanishing. `opens` says that it lets the player into a corral.
    #[inline]
    pub fn judge(
        &self,
        maze: &Maze<N>,
        to: Option<usize>,
        pushes: usize,
        regions: usize,
        opens: bool,
    ) -> (Score, Advisors) {
        let Guide { own, lifted, .. } = self;
        let mut new = Features { regions, ..lifted.features };
        let mut nears = false;
        let mut clears = false;
        if let Some(to) = to {
            let broken = self.links[to] & !lifted.broken;
            new.broken_links += if broken == 0 { 0 } else { broken.count_ones() as usize };
            match &self.aim {
                Aim::Clear => {
                    new.left += 1;
                    new.astray += usize::from(maze.goals.has(to));
                    new.distance = pushes;
                }
                Aim::Plan(plan, hotspots) => {
                    if let Some(&(_, stage)) = lifted.advances.iter().find(|&&(square, _)| square == to) {
                        let loose = lifted.others - plan.stages[stage].held;
                        new.left = plan.stages.len() - 1 - stage;
                        new.astray = (loose & plan.stages[stage].astray).count();
                        new.lead = plan.stages[stage].lead(loose);
                        new.hotspots = hotspots.among(loose).count();
                    } else {
                        new.astray += usize::from(plan.stages[lifted.stage].astray.has(to));
                        new.lead = new.lead.min(plan.stages[lifted.stage].distances[to].into());
                        new.hotspots += hotspots.added_by(to, lifted.loose, lifted.calm);
                    }
                    let distances = &plan.stages[self.stage].distances;
                    new.distance = longest_first(pushes);
                    let leads = self.leader == Some(lifted.square);
                    nears = leads && distances[to] < distances[lifted.square];
                    clears = !leads && self.lane.has(lifted.square) && !self.lane.has(to);
                }
                Aim::Near(assignment, targets) => {
                    new.left -= usize::from(targets.has(to));
                    new.distance = assignment.total_at(to) as usize;
                    nears = new.distance < own.distance;
                }
            }
        } else {
            new.distance = if self.order == Order::NearStartsFirst { pushes } else { longest_first(pushes) };
        }
        let keeps = new.left <= own.left;
        let spoils_nothing = keeps && new.regions <= own.regions;
        let advisors = [
            new.left < own.left,
            keeps && new.regions < own.regions,
            spoils_nothing && new.broken_links < own.broken_links,
            spoils_nothing && new.hotspots < own.hotspots,
            keeps && new.astray < own.astray,
            spoils_nothing && clears,
            spoils_nothing && nears,
            keeps && opens,
        ];
        (Score::of(&new, self.order), advisors.into_iter().rev().fold(0, |all, advises| all << 1 | u8::from(advises)))
    }
}

fn longest_first(pushes: usize) -> usize {
    1000 - pushes.min(1000)
}

/// The squares that a box and the player need on a shortest way down some distances.
fn lane<const N: usize>(maze: &Maze<N>, distances: &[u16], mut square: usize) -> Bits<N> {
    let mut lane = Bits::NONE;
    loop {
        let ways =
            Direction::ALL.map(|direction| [maze.next(square, direction), maze.next(square, direction.opposite())]);
        let leads_down =
            |way: &[usize; 2]| way.iter().all(|&it| maze.floor.has(it)) && distances[way[0]] < distances[square];
        let Some([ahead, behind]) = ways.into_iter().find(leads_down) else { return lane };
        lane.add(ahead);
        lane.add(behind);
        square = ahead;
    }
}
