//! What a search has found of a Sokoban level, in words.

use crate::puzzles::sokoban::solve::{Limit, MOST_BOXES, MOST_SIDE, Proof};
use crate::sinks::wording::counted;

pub fn proof(proof: Proof) -> String {
    match proof {
        Proof::DeadBox(square) => format!("the box at {square} can reach no goal"),
        Proof::DeadGoal(square) => format!("no box can reach the goal at {square}"),
        Proof::FrozenBox(square) => format!("the box at {square} can never move"),
        Proof::SpareBox(square) => format!("the box at {square} and others can reach too few goals between them"),
        Proof::Fence(square) => format!("the box at {square} and others shut in an area that cannot be cleared"),
        Proof::Exhausted => "every way to push the boxes was tried".to_owned(),
    }
}

pub fn limit(limit: Limit) -> String {
    match limit {
        Limit::Steps(steps) => format!("past the limit of {} (--max-steps)", counted(steps, "step")),
        Limit::Time(time) => format!("past the limit of {} s (--time-limit)", time.as_secs_f64()),
        Limit::Mebibytes(mebibytes) => format!("past the limit of {mebibytes} MiB (--max-memory)"),
        Limit::Size => format!("the level is larger than the search's limit of {MOST_SIDE} x {MOST_SIDE}"),
        Limit::Boxes => format!("the level has more boxes than the search's limit of {MOST_BOXES}"),
    }
}
