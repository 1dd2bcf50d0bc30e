//! The course of one level's search.
//!
//! Every level first gets a moment of the exact search, which settles small ones. Then a portfolio takes over.

use super::budget::{Budget, TICKS_IN_A_STEP};
use super::corral::Areas;
use super::exact::{AnyExact, Exact};
use super::finding::{Ending, Finding, Objective, Proof};
use super::outline::Outline;
use super::portfolio::Portfolio;
use super::strategy::{self, Workshop};
use super::terrain::Terrain;
use super::walk;

/// The work that the exact search gets alone, on a board of one word. Larger ones get less.
const OPENING_TICKS: u64 = 6000 * TICKS_IN_A_STEP;

pub fn search(outline: &Outline, optimal: Option<Objective>, budget: &mut Budget) -> Finding {
    let open = match outline.words() {
        1 => open::<1, 4>,
        2 => open::<2, 4>,
        3..=4 => open::<4, 4>,
        5..=8 => open::<8, 8>,
        9..=20 => open::<20, 20>,
        _ => open::<65, 65>,
    };
    open(outline, optimal, budget)
}

/// The exact search uses sets of `N` words. The others use `WIDER` ones, so that they are compiled fewer times.
fn open<const N: usize, const WIDER: usize>(
    outline: &Outline,
    optimal: Option<Objective>,
    budget: &mut Budget,
) -> Finding {
    let maze = outline.maze::<N>();
    let mut exact = Exact::new(&maze, optimal.unwrap_or(Objective::Pushes));
    let ending = match exact.advance(budget, OPENING_TICKS / N as u64) {
        Some(Ending::Solved(pushes)) => Ok(Ending::Solved(pushes)),
        ending => go_on::<WIDER>(outline, optimal, ending, Box::new(exact), budget),
    };
    match ending {
        Ok(Ending::Solved(pushes)) => Finding::Solution(walk::script(&maze, &pushes)),
        Ok(Ending::Exhausted) => Finding::Unsolvable(Proof::Exhausted),
        Err(finding) => finding,
    }
}

/// A simple reason why the level is lost is worth having even if the opening has proved it.
fn go_on<'a, const N: usize>(
    outline: &Outline,
    optimal: Option<Objective>,
    opening: Option<Ending>,
    exact: Box<dyn AnyExact + 'a>,
    budget: &mut Budget,
) -> Result<Ending, Finding> {
    let maze = &outline.maze::<N>();
    let mut workshop = Workshop::new(Terrain::new(maze, budget));
    let areas = Areas::new(maze, maze.start.boxes, maze.reach(&maze.start));
    workshop.deadlocks.examine(&mut workshop.terrain, &maze.start, &areas).map_err(Finding::Unsolvable)?;
    if let Some(ending) = opening {
        return Ok(ending);
    }
    let lineup = match optimal {
        None => strategy::FOR_ANY,
        Some(Objective::Moves) => strategy::FOR_FEWEST_MOVES,
        Some(Objective::Pushes) => strategy::FOR_FEWEST_PUSHES,
    };
    Portfolio::new(workshop, lineup.others).led_by(exact, lineup.exact_share).run().map_err(Finding::GaveUp)
}
