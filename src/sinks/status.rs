//! A record's verdict, whatever the puzzle.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    /// Its place in its command's list of statuses.
    pub index: usize,
    pub name: &'static str,
    pub passes: bool,
}

impl Status {
    pub const fn pass(index: usize, name: &'static str) -> Status {
        Status { index, name, passes: true }
    }

    pub const fn fail(index: usize, name: &'static str) -> Status {
        Status { index, name, passes: false }
    }
}

/// Records by status.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    by_status: [u64; 12],
    pub failed: u64,
}

impl Counts {
    pub fn count(&mut self, status: Status, records: u64, passes: bool) {
        self.by_status[status.index] += records;
        self.failed += if passes { 0 } else { records };
    }

    pub fn of(&self, status: Status) -> u64 {
        self.by_status[status.index]
    }

    pub fn total(&self) -> u64 {
        self.by_status.iter().sum()
    }

    pub fn passed(&self) -> u64 {
        self.total() - self.failed
    }

    pub fn add(&mut self, other: &Counts) {
        self.by_status.iter_mut().zip(other.by_status).for_each(|(sum, count)| *sum += count);
        self.failed += other.failed;
    }
}
