//! What a search found.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub solutions: u64,
    /// There may be more solutions than were counted.
    pub gave_up: bool,
}
