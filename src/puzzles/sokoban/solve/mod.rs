//! Searching a level for a solution or for a proof that it has none, and for a shorter solution.

mod assignment;
mod budget;
mod choices;
mod corral;
mod cuts;
mod deadlock;
mod exact;
mod finding;
mod freeze;
mod guide;
mod hotspots;
mod least_pushes;
mod matching;
mod maze;
mod outline;
mod plan;
mod portfolio;
mod prospects;
mod rooms;
mod routes;
mod score;
mod search;
mod shorten;
mod siege;
mod strategy;
mod terrain;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

use budget::Budget;
pub use budget::{DEFAULT_MEBIBYTES, DEFAULT_STEPS, Limit, Limits};
pub use finding::{Finding, Objective, Proof};
use outline::Outline;
pub use outline::{MOST_BOXES, MOST_SIDE};
pub use shorten::shorten;

use super::level::Level;

/// What is asked of each level.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    pub optimal: Option<Objective>,
    pub limits: Limits,
    /// A solution gets a quick pass of shortening, for a fraction of the work that it took to find.
    pub has_quick_pass: bool,
}

impl Search {
    /// For any solution, as it is found.
    pub fn within(limits: Limits) -> Search {
        Search { optimal: None, limits, has_quick_pass: false }
    }
}

pub fn solve(level: &Level, Search { optimal, limits, has_quick_pass }: Search) -> Finding {
    let outline = match Outline::of(level) {
        Ok(outline) => outline,
        Err(finding) => return finding,
    };
    let budget = &mut Budget::new(limits);
    match search::search(&outline, optimal, budget) {
        Finding::Solution(letters) if has_quick_pass => {
            Finding::Solution(shorten::quick_pass(&outline, &letters, optimal.unwrap_or(Objective::Moves), budget))
        }
        finding => finding,
    }
}
