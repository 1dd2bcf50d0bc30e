//! Which levels are searched, and keeping what was found.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::replayer::{Replayer, Setup};
use crate::layouts::sokoban::{LevelRecord, ScriptRecord};
use crate::puzzles::sokoban::solve::{Finding, solve};

/// About the bytes of levels after which a worker forgets them all.
const MOST_KNOWN: usize = 1 << 20;

thread_local! {
    /// Each attempt at a level asks again, and a log may hold them far apart.
    static KNOWN: RefCell<HashMap<Vec<u8>, Arc<Finding>>> = RefCell::default();
}

/// What a search says of the level, if this row needs one.
pub fn finding(
    setup: &Setup,
    replayer: &mut Replayer,
    level: Option<&LevelRecord>,
    script: Option<&ScriptRecord>,
) -> Option<Arc<Finding>> {
    let search = setup.search?;
    let level = level.filter(|level| search.optimal.is_some() || (script.is_none() && setup.awaits_solution(level)))?;
    replayer.judge(setup, Some(level), None, None, |facts| {
        let start = facts.start?;
        let cells = start.exact_key();
        KNOWN.with_borrow_mut(|known| {
            if known.len() * cells.len() > MOST_KNOWN && !known.contains_key(&cells) {
                known.clear();
            }
            Some(known.entry(cells).or_insert_with(|| Arc::new(solve(start, search))).clone())
        })
    })
}
