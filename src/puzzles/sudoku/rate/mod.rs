//! Rating a 9x9 puzzle with one solution, on the scale of Nicolas Juillerat's Sudoku Explainer 1.2.1.
//!
//! In plain terms: take one step of the first technique that has any, and start again from the easiest, until the grid
//! is full. The rating is that of the hardest step.

mod board;
mod branches;
mod chains;
mod consequences;
mod cycles;
mod exclusion;
mod grave;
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

use board::{Board, Effect};
use ladder::{LADDER, Workspace};
pub use ladder::{Technique, is_on_scale, rung};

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
    WORKSPACE.with_borrow_mut(|workspace| climb(puzzle, most_tenths, workspace, |_, _| {}))
}

fn climb(
    puzzle: &Grid9,
    most_tenths: u8,
    workspace: &mut Workspace,
    mut watch: impl FnMut(Technique, &Effect),
) -> Difficulty {
    let mut board = Board::new(puzzle);
    let mut difficulty = Difficulty::Full;
    while !board.is_full() {
        let mut allowed = LADDER.iter().take_while(|&&(_, least, _)| least <= most_tenths);
        let found = allowed.find_map(|&(technique, least, finder)| {
            finder.find(&board, workspace).map(|step| (technique, least + step.surcharge, step.effect))
        });
        let Some((hardest, tenths, effect)) = found.filter(|&(_, tenths, _)| tenths <= most_tenths) else {
            return Difficulty::BeyondScale;
        };
        if difficulty.tenths() < Some(tenths) {
            difficulty = Difficulty::Rated { tenths, technique: hardest };
        }
        watch(hardest, &effect);
        board.apply(&effect);
    }
    difficulty
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::puzzles::sudoku::generate::Recipe;
    use crate::puzzles::sudoku::shape::Shape;
    use crate::simd::Simd;

    #[test]
    fn no_step_removes_a_digit_of_the_solution() {
        let mut hardest_steps = BTreeSet::new();
        let mut workspace = Workspace::default();
        for puzzle in Recipe::new(Shape::NINE, 1, None, None).unwrap().make(Simd::best(), 0..3000).into_iter().flatten()
        {
            let solution: Vec<usize> = puzzle.solution.digits().map(|digit| usize::from(digit) - 1).collect();
            let is_sound = |effect: &Effect| match effect {
                Effect::Place { cell, digit } => solution[*cell] == *digit,
                Effect::Remove(removed) => (0..81).all(|cell| removed[solution[cell]] >> cell & 1 == 0),
            };
            let watch = |technique, effect: &Effect| assert!(is_sound(effect), "{technique:?} in {:?}", puzzle.clues);
            if let Difficulty::Rated { technique: hardest, .. } =
                climb(puzzle.clues.nine().unwrap(), u8::MAX, &mut workspace, watch)
            {
                hardest_steps.insert(hardest as usize);
            }
        }
        assert!(hardest_steps.len() >= 20 && hardest_steps.contains(&(Technique::DynamicChains as usize)));
    }
}
