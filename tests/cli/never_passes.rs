//! Nothing unread passes: no layout hides a bad record of any other.

use crate::support::*;
use crate::written::{self, Written};

/// The texts that would give exit 0 as files of their own.
fn passing<'a>(command: &str, texts: &'a [String]) -> Vec<&'a String> {
    let dir = Dir::new();
    let name = |index: usize| format!("d/{index}.txt");
    texts.iter().enumerate().for_each(|(index, text)| _ = dir.file(name(index), text));
    let run = dir.run(&format!("{command} d --only-failed"));
    let refused = run.err.split([' ', ':', ',']).map(str::to_owned);
    let failed: std::collections::HashSet<String> = run.column("file").into_iter().chain(refused).collect();
    (0..texts.len()).filter(|&index| !failed.contains(&name(index))).map(|index| &texts[index]).collect()
}

fn no_bad_record_passes(Written { command, good, bad }: Written) {
    assert_eq!(passing(command, &good), good.iter().collect::<Vec<_>>());
    let mut rng = fastrand::Rng::with_seed(11);
    let rounds = std::env::var("DAMAGE_ROUNDS").map_or(3, |rounds| rounds.parse().unwrap());
    let mut texts = bad.clone();
    for (host, record) in good.iter().flat_map(|host| bad.iter().map(move |record| (host, record))) {
        for at in written::line_starts(host.as_bytes()) {
            let (before, after) = host.split_at(at);
            if after.is_empty() || !written::hides_what_follows(before.as_bytes()) {
                let damaged = (0..rounds).map(|_| written::damaged(record, rng.u64(..)));
                texts.extend(damaged.chain([record.clone()]).map(|record| format!("{before}{record}{after}")));
            }
        }
    }
    let passed = passing(command, &texts);
    assert!(passed.is_empty(), "{} of {} passed: {:#?}", passed.len(), texts.len(), &passed[..passed.len().min(40)]);
}

#[test]
fn no_bad_grid_passes() {
    no_bad_record_passes(written::sudoku());
}

#[test]
fn no_bad_board_passes() {
    no_bad_record_passes(written::queens());
}

#[test]
fn no_bad_replay_passes() {
    no_bad_record_passes(written::sokoban());
}
