//! Making a solution shorter.
//!
//! Loops go first, and the player takes the shortest way between pushes. The exact searches then get a try. What is left
//! of the budget goes to vicinity searches, each wider than the last, and back to a narrow one after a gain.

mod loops;
mod optimum;
mod route;
mod vicinity;

use route::{Prices, Route};
use vicinity::Freedom::{Park, Reorder, Reroute};
use vicinity::{Freedom, Vicinity, Width};

use super::budget::{Budget, Limits, TICKS_IN_A_STEP};
use super::finding::Objective;
use super::outline::Outline;
use super::walk;
use crate::puzzles::sokoban::level::Level;

const ANY_SLACK: u32 = 1 << 30;

const fn width(freedom: Freedom, strays: usize, slack: u32) -> Width {
    Width { freedom, strays, slack }
}

/// In the order of their gain for their work on the XSokoban and Sasquatch packs.
const WIDTHS: [Width; 13] = [
    width(Reorder, 1, 0),
    width(Reorder, 1, ANY_SLACK),
    width(Reroute, 1, 0),
    width(Park, 1, 10),
    width(Reorder, 2, 0),
    width(Park, 1, ANY_SLACK),
    width(Reroute, 2, 0),
    width(Reorder, 3, 0),
    width(Park, 2, 10),
    width(Reroute, 3, 0),
    width(Park, 3, 30),
    width(Park, 5, ANY_SLACK),
    EVERYTHING,
];
/// It takes in every position, so a search that ends has found the best there is.
const EVERYTHING: Width = width(Park, 1 << 16, ANY_SLACK);
/// The width that a gain leads back to.
const NARROW: usize = 3;
/// The work for the other count, once the first is proved to be the least.
const TIE_BREAK_TICKS: u64 = 50_000 * TICKS_IN_A_STEP;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    /// Only vicinity searches.
    Quick,
    Full,
}

/// `letters` solve the level, with exactly the pushes in capitals. So does the result, which is no longer.
pub fn shorten(level: &Level, letters: &[u8], objective: Objective, limits: Limits) -> Vec<u8> {
    match Outline::of(level) {
        Ok(outline) => shortest(&outline, letters, objective, Effort::Full, &mut Budget::new(limits)),
        Err(_) => letters.to_vec(),
    }
}

/// The same for a fraction of the work that has gone into `solving`.
pub(super) fn quick_pass(outline: &Outline, letters: &[u8], objective: Objective, solving: &Budget) -> Vec<u8> {
    shortest(outline, letters, objective, Effort::Quick, &mut solving.with_ticks(solving.ticks / 5 * 2))
}

fn shortest(outline: &Outline, letters: &[u8], objective: Objective, effort: Effort, budget: &mut Budget) -> Vec<u8> {
    let improve = match outline.words() {
        ..=2 => improve::<2>,
        3..=4 => improve::<4>,
        5..=8 => improve::<8>,
        9..=20 => improve::<20>,
        _ => improve::<65>,
    };
    let new = improve(outline, letters, objective, effort, budget);
    new.filter(|new| objective.counts(new) < objective.counts(letters)).unwrap_or_else(|| letters.to_vec())
}

fn improve<const N: usize>(
    outline: &Outline,
    letters: &[u8],
    objective: Objective,
    effort: Effort,
    budget: &mut Budget,
) -> Option<Vec<u8>> {
    let (maze, prices) = (&outline.maze::<N>(), Prices::of(objective));
    let most_pushes = budget.most_bytes() / 4 / Route::<N>::BYTES_FOR_A_PUSH;
    let given = route::pushes_of(maze, letters);
    let mut route = Route::new(maze, loops::without_loops(maze, &given, most_pushes, budget)?, budget);
    // A loop may have saved the player a longer walk.
    if (route.len() + 1..=most_pushes).contains(&given.len()) {
        route.offer(Route::new(maze, given, budget), prices);
    }
    let best = (effort == Effort::Full).then(|| optimum::find(outline, maze, objective, budget)).flatten();
    let vicinity = &mut Vicinity::new(maze, budget.most_bytes() / 2);
    if let Some(best) = best {
        route.offer(best, prices);
        if !vicinity.improve(&mut route, prices, EVERYTHING, &mut budget.with_ticks(TIE_BREAK_TICKS / 5)) {
            widen(vicinity, &mut route, prices, &mut budget.with_ticks(TIE_BREAK_TICKS));
        }
    } else {
        widen(vicinity, &mut route, prices, budget);
    }
    Some(walk::script(maze, &route.pushes))
}

fn widen<const N: usize>(vicinity: &mut Vicinity<N>, route: &mut Route<N>, prices: Prices, budget: &mut Budget) {
    let mut index = 0;
    while let Some(&width) = WIDTHS.get(index).filter(|_| budget.check().is_ok()) {
        let before = route.cost(prices);
        let is_exhaustive = width.strays >= route.boxes[0].count() && (width.freedom, width.slack) == (Park, ANY_SLACK);
        if vicinity.improve(route, prices, width, budget) && is_exhaustive {
            return;
        }
        index = if route.cost(prices) >> 32 < before >> 32 { index.min(NARROW) } else { index + 1 };
    }
}
