//! When two records are the same.

use strum::IntoStaticStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Sameness {
    Exact,
    /// Also after a change that keeps the puzzle's rules.
    Symmetric,
    /// Sudoku puzzles whose solutions are the same but for symmetry.
    Solution,
}

/// Stands for a record's form: 128 bits of XXH3, in words that pack closely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint([u32; 4]);

impl Fingerprint {
    pub fn of(form: &[u8]) -> Fingerprint {
        let hash = twox_hash::XxHash3_128::oneshot(form);
        Fingerprint(std::array::from_fn(|word| (hash >> (32 * word)) as u32))
    }

    /// Some of its bits, which are as good as random.
    pub fn byte(self) -> u8 {
        self.0[0] as u8
    }
}

/// One of the eight ways to turn and mirror a rectangle.
#[derive(Clone, Copy)]
pub struct Turn(u8);

impl Turn {
    /// The ways that this sameness allows.
    pub fn all(sameness: Sameness) -> impl Iterator<Item = Turn> {
        (0..if sameness == Sameness::Exact { 1 } else { 8 }).map(Turn)
    }

    /// The height and the width afterwards.
    pub fn size(self, [height, width]: [usize; 2]) -> [usize; 2] {
        if self.0 & 4 == 0 { [height, width] } else { [width, height] }
    }

    /// Where a row and a column go.
    #[inline]
    pub fn place(self, [row, column]: [usize; 2], [height, width]: [usize; 2]) -> [usize; 2] {
        let row = if self.0 & 1 == 0 { row } else { height - 1 - row };
        let column = if self.0 & 2 == 0 { column } else { width - 1 - column };
        self.size([row, column])
    }
}
