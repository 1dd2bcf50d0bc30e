//! The rows and columns that each colour's queens take in one unit.

use super::rows::middle_first;
use super::units::{RowHalf, RowPair, Unit, all_of_half};

/// The queens of one colour.
pub struct Queens {
    are_dark: bool,
    /// Their sets of even columns.
    columns: Vec<u32>,
    /// For each row half that meets those, its rows, and how many of the sets go with it.
    pub on_even: Vec<(Vec<u32>, usize)>,
    /// For each row half that meets the odd columns, its rows.
    pub on_odd: Vec<Vec<u32>>,
    /// What turns their odd columns into the light ones, and back.
    pub flip: u32,
}

impl Queens {
    /// Light and dark. Even columns are light on even rows and dark on odd rows.
    pub fn of_both_colours(Unit { block, even_rows, odd_rows }: &Unit) -> [Queens; 2] {
        [(0, even_rows, odd_rows), (1, odd_rows, even_rows)].map(|(darkness, on_even, on_odd)| {
            let flip = |parity: u32| darkness * all_of_half(block.n, parity);
            let rows = |half: &RowHalf, parity: u32| middle_first(parity, half.set ^ flip(parity), block.n);
            Queens {
                are_dark: darkness == 1,
                columns: block.columns.iter().map(|columns| columns.set ^ flip(0)).collect(),
                on_even: on_even.iter().map(|half| (rows(half, darkness), block.used_by(*half))).collect(),
                on_odd: on_odd.iter().map(|half| rows(half, 1 - darkness)).collect(),
                flip: flip(1),
            }
        })
    }

    /// How many stand on even columns, and on odd ones.
    pub fn counts(&self) -> [usize; 2] {
        [self.on_even[0].0.len(), self.on_odd[0].len()]
    }

    /// Which of `on_even` and of `on_odd` some rows are.
    pub fn halves_in(&self, rows: &RowPair) -> [usize; 2] {
        if self.are_dark { [rows.odd, rows.even] } else { [rows.even, rows.odd] }
    }

    /// Each row half that meets the even columns, with its sets of those.
    pub fn even_halves(&self) -> impl Iterator<Item = (&[u32], &[u32])> {
        self.on_even.iter().map(|(rows, used)| (&rows[..], &self.columns[..*used]))
    }
}
