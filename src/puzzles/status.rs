//! The kind of a verdict, whatever the puzzle.

use std::ops::{Index, IndexMut};

use strum::{EnumCount, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Solved,
    Valid,
    Correct,
    Unique,
    Solvable,
    Saved,
    Replaced,
    Invalid,
    Incomplete,
    Wrong,
    Differs,
    Multiple,
    Unsolvable,
    GaveUp,
    Unsolved,
    Illegal,
    Mismatch,
    Missing,
    Orphan,
    Open,
    BadLevel,
    Malformed,
    Unsupported,
    Redundant,
    Duplicate,
    Leaked,
}

impl Status {
    #[inline]
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn passes(self) -> bool {
        use Status::*;
        matches!(self, Solved | Valid | Correct | Unique | Solvable | Saved | Replaced)
    }
}

/// A value for each status.
#[derive(Clone, Copy, Debug)]
pub struct PerStatus<T>([T; Status::COUNT]);

impl<T> PerStatus<T> {
    pub fn from_fn(value: impl Fn(Status) -> T) -> Self {
        PerStatus(std::array::from_fn(|index| value(Status::VARIANTS[index])))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Status, &T)> {
        Status::VARIANTS.iter().copied().zip(&self.0)
    }
}

impl<T: Default> Default for PerStatus<T> {
    fn default() -> Self {
        PerStatus::from_fn(|_| T::default())
    }
}

impl<T> Index<Status> for PerStatus<T> {
    type Output = T;

    #[inline]
    fn index(&self, status: Status) -> &T {
        &self.0[status as usize]
    }
}

impl<T> IndexMut<Status> for PerStatus<T> {
    #[inline]
    fn index_mut(&mut self, status: Status) -> &mut T {
        &mut self.0[status as usize]
    }
}
