//! What a technique finds.

use super::board::{Cells, Change, Nine};
use super::reach::Kind;

pub struct Deduction {
    pub effect: Change,
    /// The tenths that its size adds to its technique's rating.
    pub surcharge: u8,
    pub reason: Reason,
}

impl Change {
    #[inline(always)]
    pub fn because(self, reason: Reason) -> Deduction {
        Deduction { effect: self, surcharge: 0, reason }
    }
}

/// Some cells of a unit, and as many digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Set {
    pub unit: usize,
    pub cells: Cells,
    pub digits: Nine,
}

/// The pattern that a deduction rests on. Digits count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    LastCell {
        unit: usize,
    },
    HiddenSingle {
        unit: usize,
    },
    NakedSingle,
    /// A unit has the digit only in these cells, which lie in the `other`. That may leave a single in a third.
    Locked {
        set: Set,
        other: usize,
        single_in: Option<usize>,
    },
    NakedSet(Set),
    HiddenSet(Set),
    /// The lines are bits, from the first row or column on. The `cells` hold the digit in the bases.
    Fish {
        digit: usize,
        has_rows_as_bases: bool,
        bases: Nine,
        covers: Nine,
        cells: Cells,
    },
    /// The pivot and its two wings, each with its candidates.
    Wing {
        cells: [(usize, Nine); 3],
        digit: usize,
    },
    /// The `cells` would make a loop of two `digits`, but for the others in the `holders`.
    Loop {
        cells: Cells,
        digits: Nine,
        holders: Cells,
        escape: Escape,
    },
    /// All blanks would make a grave, but for the `extras` of each of the `holders` in turn. More than nine holders share
    /// no unit, so they all have the same one.
    Grave {
        extras: [Nine; 9],
        holders: Cells,
        escape: Escape,
    },
    Exclusion {
        bases: Cells,
        excluders: Cells,
    },
    /// A chain from this candidate back to itself.
    Cycle {
        kind: Kind,
        start: u16,
        nodes: usize,
    },
    /// A chain from this node to its opposite.
    Refutation {
        kind: Kind,
        assumed: u16,
    },
    /// An assumed node that leads to a contradiction.
    Contradiction {
        assumed: u16,
    },
    /// The `conclusion` follows from a candidate's being on, and from its being off.
    BothWays {
        candidate: u16,
        conclusion: u16,
    },
    /// It follows from each member of a group.
    EveryCase {
        group: u16,
        conclusion: u16,
    },
}

/// What follows from the fact that some holder takes an extra digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    OneCell,
    OneDigit(usize),
    /// With the holders as one more cell.
    NakedSet(Set),
    HiddenSet(Set),
    /// The holders are the only places of a digit in a unit.
    Confined {
        digit: usize,
        unit: usize,
    },
}

/// A tenth for each of 4, 6, 8, 12, 16, 24, 32 and so on that a chain's nodes, less two, exceed.
pub fn length_surcharge(nodes: usize) -> u8 {
    (0..).take_while(|step| nodes > 2 + ((4 + 2 * (step % 2)) << (step / 2))).count() as u8
}

#[cfg(test)]
mod tests {
    #[test]
    fn longer_chains_cost_more() {
        assert_eq!(
            [6, 7, 8, 9, 10, 11, 14, 15, 18, 19, 27].map(super::length_surcharge),
            [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6]
        );
    }
}
