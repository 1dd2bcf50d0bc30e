//! Answers beside the right one, and partial credit.

use serde_json::{Value, json};

use crate::responses::jsonl;
use crate::samples::*;
use crate::support::*;

/// Its solutions are `SOLUTION`, and the same with each 1 and 2 changed for the other.
fn two_ways() -> [String; 2] {
    [SOLUTION.replace(['1', '2'], "."), SOLUTION.replace('1', "x").replace('2', "1").replace('x', "2")]
}

#[test]
fn an_answer_that_is_none_of_its_references_differs() {
    let [puzzle, swapped] = two_ways();
    let cases = [(SOLUTION, SOLUTION), (SOLUTION, &swapped), (SOLUTION, OTHER), (OTHER, &swapped), ("", &swapped)];
    let expected = ["correct differs wrong correct correct"; 100].join(" ");
    let dir = Dir::new();
    dir.file(
        "a.csv",
        format!("p,Ground_Truth,a\n{}", lines(cases.map(|(key, a)| format!("{puzzle},{key},{a}"))).repeat(100)),
    );
    dir.file("a.jsonl", jsonl(cases.map(|(key, a)| json!({"p": puzzle, "label": key, "a": a}))).repeat(100));
    // In long runs of one kind, the kernel sees the rows.
    let run = |(key, a): (&str, &str)| format!("{puzzle},{key},{a}\n").repeat(100);
    dir.file("runs.csv", format!("p,target,a\n{}", cases.map(run).concat()));
    for name in ["a.csv", "a.jsonl"] {
        let run = dir.everywhere(&format!("sudoku {name} --puzzle-column p --answer-column a")).statuses(&expected);
        run.detail(1, "has 1 at r1c4 where the reference has 2").says("--allow differs");
    }
    dir.everywhere("sudoku runs.csv --puzzle-column p --answer-column a --group-by status")
        .has("records", "300 100 100");
    dir.run("sudoku a.csv --puzzle-column p --answer-column a --allow differs,wrong").exits(0);
    dir.run("sudoku a.csv --puzzle-column p --answer-column a --solve --limit 1 --group-by status")
        .statuses("solvable differs wrong");
}

#[test]
fn a_reference_counts_after_any_records_without_one() {
    let [puzzle, swapped] = two_ways();
    let (note, reference) = (json!({"note": SOLUTION}), json!({"solution": SOLUTION}));
    for [without, with] in [[note.clone(), reference.clone()], [note, reference].map(|it| json!({"metadata": it}))] {
        let result = |mut around: Value| {
            (around["question"], around["tries"]) = (json!(puzzle), json!([{"guess": swapped}]));
            around
        };
        let results = [&without, &without, &without, &with, &with, &with, &without].map(|it| result(it.clone()));
        batch("sudoku --records results[].tries[] --answer-column guess", json!({"results": results}).to_string())
            .statuses("correct correct correct differs differs differs correct");
    }
}

#[test]
fn where_references_are_looked_for() {
    let [puzzle, swapped] = two_ways();
    let status =
        |flags: &str, record: Value| batch(&format!("sudoku {flags}"), jsonl([record])).column("status").join(" ");
    let tries = json!([{"guess": swapped}, {"guess": SOLUTION}]);
    for name in ["answer", "guess", "expected_answer"] {
        let around = json!({"puzzle": puzzle, name: rows(SOLUTION, ""), "tries": tries});
        assert_eq!(status("--records tries[] --answer-column guess", around), "differs correct");
        let beside = json!({"doc": {"p": puzzle, name: SOLUTION}, "guess": swapped});
        assert_eq!(status("--puzzle-column doc.p --answer-column guess", beside), "differs");
    }
    let doc = json!({"doc": {"p": puzzle, "answer": swapped, "solution": SOLUTION}});
    assert_eq!(status("--puzzle-column doc.p --answer-column doc.answer", doc), "differs");
    let record = |key: Value| json!({"puzzle": puzzle, "reference": key, "response": swapped});
    assert_eq!(status("--answer-column response", record(json!([SOLUTION, swapped]))), "correct");
    assert_eq!(status("--answer-column response --extract last", record(json!(tagged(SOLUTION)))), "differs");
    assert_eq!(status("--reference-column reference.key", record(json!({"key": SOLUTION}))), "differs");
    let table = format!("{puzzle},{SOLUTION},{swapped}");
    batch("sudoku --answer-column 3 --puzzle-column 1 --reference-column 2", &table).statuses("differs");
    batch("sudoku --reference-column key", format!("puzzle,key,guess\n{table}")).statuses("differs");
    batch("sudoku --reference-column kye", format!("puzzle,key,guess\n{table}")).exits(2).says("kye");
    batch("sudoku --reference-column key", spaced(PUZZLE)).exits(2).says("--reference-column");
}

#[test]
fn partial_credit_is_against_the_reference_or_else_the_nearest_solution() {
    let [puzzle, swapped] = two_ways();
    let almost = swapped.replacen('1', "3", 1);
    let cases = [("", &almost), (SOLUTION, &almost), (SOLUTION, &swapped), ("", &swapped)];
    let table = format!("puzzle,solution,a\n{}", lines(cases.map(|(key, a)| format!("{puzzle},{key},{a}"))));
    batch("sudoku --metrics --answer-column a", &table).has("blanks_right", "17 0 0 18");
    batch("sudoku --metrics --answer-column a --group-by file", &table).has("cell_rate", "0.4861");
}

#[test]
fn a_reference_may_lie_beside_the_answer_or_among_the_metadata() {
    let [puzzle, swapped] = two_ways();
    let beside = json!({"puzzle": puzzle, "result": {"response": swapped, "solution": SOLUTION}});
    batch("sudoku --answer-column result.response", jsonl([beside])).statuses("differs");
    for (holder, name) in [("metadata", "solution"), ("reward_model", "ground_truth")] {
        let record = |answer: &str| json!({"puzzle": puzzle, "response": answer, holder: {name: SOLUTION}});
        batch("sudoku --answer-column response", jsonl([record(&swapped), record(SOLUTION)]))
            .statuses("differs correct");
    }
}
