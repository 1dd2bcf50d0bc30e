//! One colour's placements on odd columns, as lists that the kernel works through without a branch.

use std::ops::Range;

use super::orders::{Orders, columns_of};
use super::slots::{Address, NO_PLACEMENT, Slots};
use crate::puzzles::queens::colour::rows::diagonal_shifts;

const IN_A_STEP: usize = 4;

/// A slot that is made from two diagonals, or from two earlier slots.
#[derive(Clone, Copy)]
pub struct Join {
    pub to: Address,
    pub from: [u16; 2],
}

/// Some placements on one column set.
#[derive(Clone, Copy)]
pub struct Step {
    pub placements: [[Address; 2]; IN_A_STEP],
    /// Zero in a set's first step, and else all ones.
    pub continues: u32,
    pub set: u32,
}

#[derive(Default)]
pub struct Listed {
    pub squares: Vec<Join>,
    pub ways: Vec<Join>,
    /// At least one for each column set.
    steps: Vec<Step>,
    starts: Vec<usize>,
}

impl Listed {
    pub fn steps_of(&self, sets: &Range<usize>) -> &[Step] {
        &self.steps[self.starts[sets.start]..self.starts[sets.end]]
    }

    #[inline(always)]
    pub fn list(&mut self, orders: &Orders, slots: &mut Slots, rows: &[u32], column_sets: &[u32], width: u32) {
        self.list_joins(slots, rows, width);
        let on_rows = orders.on_rows(rows);
        self.steps.clear();
        self.starts.clear();
        for (&set, place) in column_sets.iter().zip(0..) {
            let placements = slots.placements(orders, set);
            let mut sound = on_rows.sound(&columns_of(set));
            let start = self.steps.len();
            self.starts.push(start);
            let blank = Step { placements: [NO_PLACEMENT; IN_A_STEP], continues: u32::MAX, set: place };
            self.steps.resize(start + sound.len().div_ceil(IN_A_STEP).max(1), blank);
            self.steps[start].continues = 0;
            for step in &mut self.steps[start..] {
                step.placements.iter_mut().for_each(|placement| *placement = placements[sound.take()]);
            }
        }
        self.starts.push(self.steps.len());
    }

    #[inline(always)]
    fn list_joins(&mut self, slots: &Slots, rows: &[u32], width: u32) {
        self.squares.clear();
        self.ways.clear();
        for (queen, &row) in rows.iter().enumerate() {
            let diagonals = |column: u32| diagonal_shifts(row, 1).map(|shift| (shift + column) as u16);
            self.squares
                .extend((0..width).map(|column| Join { to: slots.square(queen, column), from: diagonals(column) }));
        }
        let attacked = |[queen, later]: [usize; 2], column: u32| {
            let distance = rows[queen].abs_diff(rows[later]) / 2;
            (1 << column) | (1 << column << distance) | (1 << column >> distance)
        };
        let free = |attacked: u32| ones(!attacked & ((1 << width) - 1));
        for part in slots.parts().into_iter().filter(|part| part.len() > 1) {
            let [first, second, third] = [0, 1, 2].map(|queen| part.start + queen);
            for one in 0..width {
                for two in free(attacked([first, second], one)) {
                    let way = one * width + two;
                    let pair = slots.way(second, way);
                    self.ways.push(Join { to: pair, from: [slots.square(first, one), slots.square(second, two)] });
                    if part.contains(&third) {
                        for three in free(attacked([first, third], one) | attacked([second, third], two)) {
                            let to = slots.way(third, way * width + three);
                            self.ways.push(Join { to, from: [pair, slots.square(third, three)] });
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn ones(mut bits: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let one = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        one
    })
}
