//! What a search can say of a level.

use strum::IntoStaticStr;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Proof {
    /// The box on this square can reach no goal.
    DeadBox(Square),
    /// No box can reach the goal on this square.
    DeadGoal(Square),
    /// This box is off the goals, and can never move.
    FrozenBox(Square),
    /// This is one of some boxes that together can reach too few goals.
    TooFewGoals(Square),
    /// This is one of some boxes that shut the player out for good.
    Corral(Square),
    /// Every position was tried.
    Exhausted,
}

impl Proof {
    /// The box or the goal that it is about.
    pub fn square(self) -> Option<Square> {
        use Proof::*;
        match self {
            DeadBox(square) | DeadGoal(square) | FrozenBox(square) | TooFewGoals(square) | Corral(square) => {
                Some(square)
            }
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Objective {
    /// All moves, whether they push or not.
    Moves,
    /// The moves that push a box.
    Pushes,
}

impl Objective {
    /// Of a solution whose pushes are in capitals.
    pub(crate) fn count(self, letters: &[u8]) -> u64 {
        letters.iter().filter(|letter| self == Objective::Moves || letter.is_ascii_uppercase()).count() as u64
    }

    /// The same, and then the other count, which breaks ties.
    pub(crate) fn counts(self, letters: &[u8]) -> [u64; 2] {
        let other = if self == Objective::Moves { Objective::Pushes } else { Objective::Moves };
        [self.count(letters), other.count(letters)]
    }
}
