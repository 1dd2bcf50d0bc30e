//! Rating a 9x9 puzzle with one solution, on the scale of Nicolas Juillerat's Sudoku Explainer 1.2.1.
//!
//! In plain terms: take one step of the first technique that has any, and start again from the easiest, until the grid
//! is full. The rating is that of the hardest step.

pub mod board;
mod branches;
mod chains;
mod consequences;
mod cycles;
pub mod deduction;
mod exclusion;
mod grave;
pub mod inferences;
mod ladder;
mod links;
mod locked;
mod loops;
mod reach;
mod sets;
mod singles;
#[cfg(test)]
mod sketch;
mod step;
mod wings;

use std::cell::RefCell;

use board::Board;
use deduction::Deduction;
use ladder::{LADDER, Workspace};
pub use ladder::{Technique, is_on_scale, rung};
pub use step::{Effect, Step};

use super::cell::Grid9;

/// How hard a puzzle is for a person, on the scale of Sudoku Explainer 1.2.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Difficulty {
    /// The grid has no blank, so no step is needed.
    Full,
    /// The rating of its hardest step.
    #[non_exhaustive]
    Rated {
        /// Ten times the rating: 12 stands for 1.2.
        tenths: u8,
        /// The technique of that step.
        technique: Technique,
    },
    /// It needs more than dynamic chains.
    BeyondScale,
}

impl Difficulty {
    /// The rating, from 1.0 to about 9.5. It is 0.0 for a full grid, and `None` beyond the scale.
    pub fn rating(self) -> Option<f64> {
        self.tenths().map(|tenths| f64::from(tenths) / 10.0)
    }

    /// The technique of the hardest step, if it has a rating.
    pub fn technique(self) -> Option<Technique> {
        if let Difficulty::Rated { technique, .. } = self { Some(technique) } else { None }
    }

    pub(crate) fn tenths(self) -> Option<u8> {
        match self {
            Difficulty::Full => Some(0),
            Difficulty::Rated { tenths, .. } => Some(tenths),
            Difficulty::BeyondScale => None,
        }
    }
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

/// It stops with [`Difficulty::BeyondScale`] as soon as a step would be rated above `most_tenths`.
pub fn rate(puzzle: &Grid9, most_tenths: u8) -> Difficulty {
    WORKSPACE.with_borrow_mut(|workspace| climb(puzzle, most_tenths, workspace, None))
}

/// The same with the steps, as far as they go.
pub fn rate_with_steps(puzzle: &Grid9) -> (Difficulty, Vec<Step>) {
    let mut steps = Vec::with_capacity(64);
    (WORKSPACE.with_borrow_mut(|workspace| climb(puzzle, u8::MAX, workspace, Some(&mut steps))), steps)
}

fn climb(puzzle: &Grid9, most_tenths: u8, workspace: &mut Workspace, mut steps: Option<&mut Vec<Step>>) -> Difficulty {
    let mut board = Board::new(puzzle);
    let mut difficulty = Difficulty::Full;
    while !board.is_full() {
        let mut allowed = LADDER.iter().take_while(|&&(_, least, _)| least <= most_tenths);
        let found = allowed.find_map(|rung @ (_, _, finder)| Some((rung, finder.find(&board, workspace)?)));
        let Some((&(technique, least, finder), Deduction { ref effect, surcharge, ref reason })) = found else {
            return Difficulty::BeyondScale;
        };
        let tenths = least + surcharge;
        if tenths > most_tenths {
            return Difficulty::BeyondScale;
        } else if difficulty.tenths() < Some(tenths) {
            difficulty = Difficulty::Rated { tenths, technique };
        }
        if let Some(steps) = &mut steps {
            let cases = finder.cases(&board, workspace, *reason);
            steps.push(Step { technique, tenths, change: effect.clone(), reason: *reason, cases });
        }
        board.apply(effect);
    }
    difficulty
}
