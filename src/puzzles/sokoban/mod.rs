//! Sokoban: reading levels and scripts, and replaying the scripts.

pub mod board;
pub mod judge;
pub mod load;
pub mod replay;
pub mod script;

pub use crate::layouts::sokoban::legend::Legend;
pub use crate::layouts::sokoban::{Collection, Layout, ScriptFile, Scripts, StoredLevel, open, orphans};

use crate::simd::Simd;

pub mod status {
    use crate::sinks::Status;

    pub const SOLVED: Status = Status::pass(0, "solved");
    pub const SAVED: Status = Status::pass(1, "saved");
    pub const UNSOLVED: Status = Status::fail(2, "unsolved");
    pub const ILLEGAL: Status = Status::fail(3, "illegal");
    pub const MISMATCH: Status = Status::fail(4, "mismatch");
    pub const MISSING: Status = Status::fail(5, "missing");
    pub const ORPHAN: Status = Status::fail(6, "orphan");
    pub const BAD_LEVEL: Status = Status::fail(7, "bad_level");
    pub const MALFORMED: Status = Status::fail(8, "malformed");
    pub const UNSUPPORTED: Status = Status::fail(9, "unsupported");

    pub const ALL: &[Status] =
        &[SOLVED, SAVED, UNSOLVED, ILLEGAL, MISMATCH, MISSING, ORPHAN, BAD_LEVEL, MALFORMED, UNSUPPORTED];
}

pub struct Settings {
    pub simd: Simd,
    pub rules: replay::Rules,
    pub layout: Option<Layout>,
    pub legend: Option<Legend>,
    pub level_column: Option<String>,
    pub moves_column: Option<String>,
    pub keep: Vec<String>,
}

impl Settings {
    pub fn new(simd: Simd) -> Settings {
        let rules = replay::Rules::default();
        Settings { simd, rules, layout: None, legend: None, level_column: None, moves_column: None, keep: Vec::new() }
    }

    /// The columns of a row, before any that are kept.
    pub fn columns(&self) -> Vec<&'static str> {
        let mut columns = vec!["file", "line", "level", "title", "script", "status", "moves", "pushes", "detail"];
        if self.rules.measures {
            columns.extend(replay::METRIC_NAMES);
            columns.extend(["boxes", "boxes_on_goals", "first_solved_at"]);
        }
        columns
    }

    /// A flag that only a table can satisfy.
    pub fn table_flag(&self) -> Option<&'static str> {
        let column = self
            .level_column
            .as_ref()
            .map(|_| "--level-column")
            .or(self.moves_column.as_ref().map(|_| "--moves-column"));
        column.or(self.keep.first().map(|_| "--keep"))
    }
}
