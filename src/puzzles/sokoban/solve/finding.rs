//! What a search can say of a level.

use super::budget::Limit;
use super::maze::Push;
use crate::puzzles::square::Square;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// In LURD letters, with pushes in capitals.
    Solution(Vec<u8>),
    Unsolvable(Proof),
    GaveUp(Limit),
}

/// Why a level has no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// It can reach no goal.
    DeadBox(Square),
    /// No box can reach it.
    DeadGoal(Square),
    /// It is off the goals, and can never move.
    FrozenBox(Square),
    /// It is one of some boxes that together can reach too few goals.
    SpareBox(Square),
    /// It is one of some boxes that shut the player out for good.
    Fence(Square),
    /// Every position was tried.
    Exhausted,
}

impl Proof {
    pub fn square(self) -> Option<Square> {
        use Proof::*;
        match self {
            DeadBox(square) | DeadGoal(square) | FrozenBox(square) | SpareBox(square) | Fence(square) => Some(square),
            Exhausted => None,
        }
    }
}

/// How one search ends.
pub enum Ending {
    Solved(Vec<Push>),
    /// Every position that was not proved lost has been tried.
    Exhausted,
}

/// What a best solution has the fewest of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Moves,
    Pushes,
}

impl Metric {
    /// Of a solution whose pushes are in capitals.
    pub fn count(self, letters: &[u8]) -> u64 {
        letters.iter().filter(|letter| self == Metric::Moves || letter.is_ascii_uppercase()).count() as u64
    }
}
