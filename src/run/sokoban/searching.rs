//! Which levels are searched, and keeping what was found.

use std::cell::RefCell;
use std::sync::Arc;

use super::replayer::{Replayer, Setup};
use crate::layouts::sokoban::{LevelRecord, ScriptRecord};
use crate::puzzles::sokoban::solve::{Finding, solve};

thread_local! {
    /// This worker's last level and its finding, since each attempt at a level asks again.
    static LAST: RefCell<Option<(Vec<u8>, Arc<Finding>)>> = const { RefCell::new(None) };
}

/// What a search says of the level, if this row needs one.
pub fn finding(
    setup: &Setup,
    replayer: &mut Replayer,
    level: Option<&LevelRecord>,
    script: Option<&ScriptRecord>,
) -> Option<Arc<Finding>> {
    let search = setup.search?;
    let level = level.filter(|level| search.optimal.is_some() || level.awaits_solution(script))?;
    replayer.judge(setup, Some(level), None, None, |facts| {
        let start = facts.start?;
        let cells = start.cells_in_place();
        LAST.with_borrow_mut(|last| {
            last.take_if(|(known, _)| *known != cells);
            Some(last.get_or_insert_with(|| (cells, Arc::new(solve(start, search)))).1.clone())
        })
    })
}
