//! Nothing unread passes: no layout hides a bad record of any other.

use crate::samples::{CLASH, PUZZLE};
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
fn no_record_that_has_lost_its_line_end_hides_in_an_id() {
    let rows = [("puzzle", PUZZLE), ("columns", "2 4 1 3"), ("level,moves", "#####|#@$.#|#####,R")];
    for ((names, row), Written { command, bad, .. }) in
        rows.into_iter().zip([written::sudoku(), written::queens(), written::sokoban()])
    {
        let mut texts = Vec::new();
        for separator in [",", ";", "\t"] {
            let [head, row] = [format!("id,{names}\n"), format!("7,{row}\n")].map(|it| it.replace(',', separator));
            assert_eq!(passing(command, &[format!("{head}{row}")]).len(), 1);
            for record in bad.iter().map(|it| it.trim_end()).filter(|it| !written::is_short_word(it)) {
                texts.extend([0, 200].map(|rows| format!("{head}{0}{record}{row}{0}", row.repeat(rows))));
            }
        }
        let passed = passing(command, &texts);
        let odd_lines: Vec<_> =
            passed.iter().map(|text| text.lines().skip(1).find(|it| !it.starts_with('7'))).collect();
        assert!(passed.is_empty(), "{odd_lines:#?}");
    }
}

#[test]
fn a_lost_line_end_fails_one_row_among_any_ids() {
    for id in ["7", "", "run 7", "2025-03-04 10:11:12", &format!("Solve {PUZZLE}"), &"0a".repeat(32)] {
        let rows = format!("{id},{PUZZLE}\n").repeat(200);
        let text = format!("id,puzzle\n{rows}{CLASH}8,{PUZZLE}\n{rows}");
        for flags in ["", "--no-answers"] {
            let run = Dir::new().file("a", &text).everywhere(&format!("sudoku a --only-failed {flags}"));
            run.has("line", "202").statuses("malformed").detail(0, "a line end is lost");
        }
    }
    batch("sudoku", format!("id,puzzle\n{CLASH}{},{PUZZLE}\n", "fa".repeat(32))).statuses("malformed");
}

#[test]
fn a_lost_line_end_fails_under_any_name_for_ids_and_before_any_id() {
    for head in ["", "PuzzleID,puzzle\n", "puzzleNo,puzzle\n", "filename,puzzle\n"] {
        let text = format!("{head}1,{PUZZLE}\n{CLASH}2,{PUZZLE}\n");
        batch("sudoku --puzzle-column 2", text).statuses("valid malformed");
    }
    let typo = format!("{}z{}", &CLASH[..40], &CLASH[41..]);
    batch("sudoku", format!("id,puzzle\n1,{PUZZLE}\n{typo}2,{PUZZLE}\n")).statuses("valid malformed");
    let ids = ["11..3.1.2.4.4.2.run 2", "2024-01-01_10-11-12/7"];
    batch("sudoku", format!("id,puzzle\n{}", ids.map(|id| format!("{id},1.3.3.1.2.4.4.2.\n")).concat()))
        .statuses("malformed valid");
    batch("sokoban", "id,level,moves\n#####|#@.$#|#####第二,#####|#@$.#|#####,R\n").statuses("malformed");
    batch("nqueens --check", "id,columns\n2 4 1 3 37,2 4 1 3\n").statuses("malformed");
}

#[test]
fn a_first_field_may_hold_a_record_if_it_is_no_id_or_repeats_its_row() {
    let level = "#####|#@$.#|#####";
    for (command, text, status) in [
        ("sudoku --no-answers", format!("raw,puzzle\n{CLASH}</s>,{PUZZLE}"), "valid"),
        ("sudoku", format!("key,puzzle\n{PUZZLE}:0,{PUZZLE}"), "valid"),
        ("nqueens --check", "raw_output,columns\n3 1 4 2</s>,2 4 1 3".to_owned(), "solved"),
        ("nqueens --check", "id,columns\n2 4 1 3/attempt-7,2 4 1 3".to_owned(), "solved"),
        ("sokoban", format!("id,level,moves\n{level}|,5#|#@$.#|5#,R"), "solved"),
    ] {
        batch(command, text).statuses(status);
    }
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
