//! What a search found.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub solutions: u64,
    /// There may be more solutions than were counted.
    pub gave_up: bool,
}

impl Count {
    /// Whether exactly one was found by a search that ran to its end.
    #[inline]
    pub fn is_one(self) -> bool {
        self == Count { solutions: 1, gave_up: false }
    }
}
