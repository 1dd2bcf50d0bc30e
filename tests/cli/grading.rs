//! From models' logs to scores.

use serde_json::json;

use crate::samples::*;
use crate::support::*;

const PROSE: &str = "--puzzle-column q --answer-column a --extract";

#[test]
fn a_path_is_resolved_in_each_record() {
    let log = lines([
        json!({"doc": {"grid": PUZZLE, "id": 7}, "resps": [["x", SOLUTION]], "a.b": "flat", "a": {"b": "deep"}})
            .to_string(),
        json!({"doc": json!({"grid": PUZZLE, "id": 8}).to_string(), "resps": [], "a": {"b": "deep"}}).to_string(),
    ]);
    batch("sudoku --puzzle-column .doc.grid --answer-column resps[0][-1] --keep doc.id,a.b", &log)
        .statuses("correct wrong")
        .has("doc.id", "7 8")
        .has("a.b", "flat deep");
    batch("sudoku --puzzle-column doc.grid --no-answers --keep doc.ib", &log).exits(2).says("doc.ib");
    batch("sudoku --puzzle-column doc.grid", &log).exits(2).says("'resps'");
}

#[test]
fn no_attempt_drops_out_of_a_document() {
    let tries =
        json!([{"q": PUZZLE, "tries": [{"a": SOLUTION}, {"a": null}, {}]}, {"q": PUZZLE, "tries": []}, {"q": PUZZLE}]);
    let log = serde_json::to_string_pretty(&json!({"run": {"results": tries, "seed": 4}, "who": "m"})).unwrap();
    Dir::new()
        .file("log.json", log)
        .in_pieces(
            "sudoku log.json --records run.results[].tries[] --puzzle-column q --answer-column a --keep who,run.seed",
        )
        .statuses("correct wrong wrong malformed malformed")
        .has("line", "7 10 13 18 20")
        .has("who", "m m m m m")
        .has("run.seed", "4 4 4 4 4");
    batch("sudoku --records []", lines(["[]", &json!([PUZZLE]).to_string()])).statuses("malformed valid");
    let responses = json!({"q": PUZZLE, "resps": [SOLUTION, OTHER, null]}).to_string();
    batch("sudoku --records resps[] --puzzle-column q --answer-column .", responses).statuses("correct wrong wrong");
}

#[test]
fn a_wrapped_document_is_read_or_gets_flags_that_work() {
    batch("sudoku", json!({"version": 2, "items": [{"puzzle": PUZZLE}, {"puzzle": CLASH}]}).to_string())
        .statuses("valid invalid");
    batch("nqueens --check", json!({"n": 4, "solutions": [[2, 4, 1, 3], [1, 2, 3, 4]]}).to_string())
        .statuses("solved invalid");
    batch("sokoban", json!({"pack": {"levels": [{"level": CORRIDOR, "moves": "R"}]}}).to_string()).statuses("solved");
    let one = json!({"train": [{"puzzle": PUZZLE}]}).to_string();
    let two = json!({"train": [{"puzzle": PUZZLE}], "test": [{"puzzle": CLASH}]}).to_string();
    batch("sudoku", &two).exits(2).says("--records").says("train[]").says("test[]");
    batch("sudoku", lines([&one, &two])).exits(2).statuses("valid");
    batch("sudoku --records [][]", &two).statuses("invalid valid");
    let dir = Dir::with_samples();
    for (command, passes) in [
        ("sudoku data/logs/large.json", "7 correct"),
        ("sudoku data/logs/generations.json", "1 correct"),
        ("sudoku data/logs/set.parquet", "3 correct"),
        ("nqueens --check data/logs/queens-items.jsonl --puzzle-column metadata.puzzle", "1 solved"),
    ] {
        let run = dir.run(command);
        let flags = run.err.split_once("read them with ").map_or("", |(_, rest)| rest.lines().next().unwrap());
        dir.shell(&format!("batch {command} {flags}")).says(passes);
    }
}

#[test]
fn a_document_may_be_larger_than_a_record() {
    let items = vec![json!({"puzzle": PUZZLE, "note": "n".repeat(2000)}); 10_000];
    batch("sudoku --summary-only", json!({"items": items}).to_string()).exits(0).says("10,000 valid");
}

#[test]
fn a_right_draft_before_a_wrong_answer_never_passes() {
    let grids = (spaced(&PUZZLE.replace('.', "_")), spaced(SOLUTION), spaced(OTHER));
    let boards = ("_ Q _ _\n_ _ _ _\n_ _ _ _\n_ _ _ _".to_owned(), "2 4 1 3".to_owned(), "[3, 1, 4, 2]".to_owned());
    let levels = (CORRIDOR.to_owned(), "R".to_owned(), "L".to_owned());
    let sokoban = "sokoban --level-column q --moves-column a --extract".to_owned();
    for (command, (puzzle, right, wrong)) in
        [(format!("sudoku {PROSE}"), grids), (format!("nqueens --check {PROSE}"), boards), (sokoban, levels)]
    {
        let responses = [
            (format!("<answer>{wrong}</answer> No: <ANSWER>\n```text\n{right}\n```\n</ANSWER> Done."), [0, 0]),
            (format!("First:\n{wrong}\nNo, after 3 steps:\n{right}\nThat is all."), [1, 0]),
            (format!("<answer>{right}</answer> or <answer>{wrong}</answer>"), [1, 1]),
            (format!("<answer>{right}</answer> or <answer>"), [1, 1]),
            (format!("{right}\n<answer>I give up</answer>"), [1, 1]),
            (format!("First:\n{right}\nNo, it is:\n{wrong}\n"), [1, 1]),
            (format!("First:\n{right}\nFinal answer: {wrong}"), [1, 1]),
            (String::new(), [1, 1]),
        ];
        for (response, codes) in responses {
            let record = json!({"q": format!("Solve this, in 1-9 steps:\n{puzzle}\nGo."), "a": response}).to_string();
            let found = ["tag", "last"].map(|how| batch(&format!("{command} {how}"), &record).code);
            assert_eq!(found, codes, "{command}: {response}");
        }
    }
}

#[test]
fn a_response_with_no_tag_says_so_and_one_with_a_tag_names_the_flag() {
    let record = |puzzle: &str, response: &str| json!({"q": puzzle, "a": response}).to_string();
    batch(&format!("sudoku {PROSE} tag"), record(PUZZLE, SOLUTION)).statuses("wrong").detail(0, "no <answer> tag");
    batch(&format!("nqueens --check {PROSE} tag"), record("4", "2 4 1 3")).statuses("wrong");
    let sokoban = "sokoban --level-column q --moves-column a";
    batch(&format!("{sokoban} --extract tag"), record(CORRIDOR, "")).statuses("malformed");
    batch(sokoban, record(CORRIDOR, "<answer>R</answer>")).says("--extract");
    batch("sudoku --answer-column a", record(PUZZLE, &format!("<answer>{SOLUTION}</answer>"))).says("--extract");
    batch("nqueens --check --answer-column a", record("", "<answer>2 4 1 3</answer>")).says("--extract");
    batch(&format!("{sokoban} --actions reasoning-gym"), record(CORRIDOR, "well, R!")).statuses("solved");
}

#[test]
fn partial_credit_mixed_sizes_and_given_queens() {
    let open = ".".repeat(81);
    let one_off = SOLUTION.replacen("634258", "634158", 1);
    let table = lines([
        "puzzle,answer",
        &format!("{PUZZLE},{SOLUTION}\n{PUZZLE},{one_off}\n{PUZZLE},no\n{open},{open}\n{open},{OTHER}"),
    ]);
    batch("sudoku --metrics", &table).has("blanks", "43 43 43 81 81").has("blanks_right", "43 42 0 0 81");
    batch("sudoku --metrics --group-by file", &table).has("cell_rate", "0.5704");
    let mixed =
        format!("puzzle,answer\n1...3..2.1.34.2.,1234341221434321\n{PUZZLE},{SOLUTION}\n{PUZZLE},1234341221434321");
    batch("sudoku --size mixed --metrics", mixed).statuses("correct correct wrong").has("blanks", "9 43 43");
    let answers = ["2 4 1 3", "3 1 4 2", "2 4 1 3 5", "2 4 3 1"].map(|answer| format!(".Q../..../..../....,{answer}"));
    batch("nqueens --check --puzzle-column p --answer-column a", format!("p,a\n{}", lines(answers)))
        .statuses("solved wrong wrong invalid");
}

#[test]
fn scores_agree_with_the_rows() {
    let mut rng = fastrand::Rng::with_seed(12);
    let puzzles: Vec<String> = (0..5).map(|blank| SOLUTION.replacen(&SOLUTION[blank..=blank], ".", 1)).collect();
    let attempts: Vec<(usize, usize, bool)> =
        (0..3000).map(|_| (rng.usize(..3), rng.usize(..5), rng.u8(..100) < 2)).collect();
    let row = |&(model, puzzle, is_right): &(usize, usize, bool)| {
        format!(
            "{},{},{}",
            ["b", "=a", "c"][model],
            puzzles[puzzle].replace('.', ["0", "."][model % 2]),
            if is_right { SOLUTION } else { OTHER }
        )
    };
    let dir = Dir::new();
    dir.file("t.csv", format!("model,puzzle,answer\n{}", lines(attempts.iter().map(row))));
    let run = dir.in_pieces("sudoku t.csv --group-by model --pass-at 10,3000").exits(1).has("pass_at_3000", "  ");
    for (index, name) in run.column("model").iter().enumerate() {
        let model = ["b", "'=a", "c"].iter().position(|it| it == name).unwrap();
        let count = |is_wanted: &dyn Fn(usize, bool) -> bool| {
            attempts.iter().filter(|it| it.0 == model && is_wanted(it.1, it.2)).count() as f64
        };
        let chance = |puzzle: usize| {
            let [n, wrong] = [count(&|it, _| it == puzzle), count(&|it, is_right| it == puzzle && !is_right)];
            1.0 - (0..10).map(|drawn| (wrong - f64::from(drawn)) / (n - f64::from(drawn))).product::<f64>()
        };
        assert_eq!(run.column("rate")[index], format!("{:.4}", count(&|_, is_right| is_right) / count(&|_, _| true)));
        assert_eq!(run.column("pass_at_10")[index], format!("{:.4}", (0..5).map(chance).sum::<f64>() / 5.0));
    }
}

#[test]
fn groups_of_a_rows_own_columns() {
    let dir = Dir::new();
    dir.file("g.txt", lines([PUZZLE, SOLUTION, PUZZLE, CLASH]).repeat(500));
    dir.everywhere("sudoku g.txt --group-by status,clues")
        .has("status", "valid solved invalid")
        .has("records", "1000 500 500");
    let attempts = lines([PUZZLE, SOLUTION, PUZZLE, CLASH].map(|puzzle| format!("{puzzle},{SOLUTION}")));
    batch("sudoku --group-by file --pass-at 1", attempts.repeat(500)).has("rate", "0.7500").has("pass_at_1", "0.6667");
    let first = "{\"clues\":38,\"records\":1500,\"passed\":1000,\"rate\":0.6667,\"low\":0.6424,\"high\":0.6901}\n";
    assert!(dir.run("sudoku g.txt --group-by clues --format jsonl").out.starts_with(first));
    dir.run("sudoku g.txt --group-by nothing").exits(2).says("nothing");
    dir.run("sudoku g.txt --pass-at 1").exits(2);
    let levels = format!("level,moves\n{0},R\n  {1},L\n", "#####|#@$.#|#####", "#####|  #@$.#|  #####");
    batch("sokoban --group-by file --pass-at 2", levels).has("pass_at_2", "1.0000");
    batch("sudoku --group-by line", lines([PUZZLE]).repeat(1_000_001)).exits(2).says("1,000,000 groups");
}

#[test]
fn a_groups_name_stays_text_in_bars_and_charts() {
    let dir = Dir::new();
    dir.file("t.jsonl", json!({"m": "<b>\u{1b}[2J".repeat(20), "puzzle": PUZZLE}).to_string());
    let run = dir.run("sudoku t.jsonl --group-by m --format pretty --html page.html").exits(0);
    assert!(
        run.out.contains('█') && !run.out.contains('\u{1b}') && run.out.lines().all(|line| line.chars().count() <= 80)
    );
    let page = dir.read("page.html");
    assert!(page.contains("&lt;b&gt;\\u{1b}") && page.contains("left:20.7%;width:79.3%"));
}

#[test]
fn a_harness_log_never_scores_its_target() {
    let record = json!({"doc": {"puzzle": PUZZLE}, "target": SOLUTION, "resps": [["no idea"]]}).to_string();
    batch("sudoku", record).exits(2).says("resps");
}

#[test]
fn a_document_with_no_attempts_is_a_failed_row() {
    batch("sudoku --records a[] --puzzle-column q --answer-column r", "{\"a\": []}").statuses("malformed");
}

#[test]
fn a_board_in_a_form_that_is_not_read_still_ends_a_draft() {
    let status = |later: &str| {
        batch(&format!("nqueens --check {PROSE} last"), json!({"q": "4", "a": format!("2 4 1 3\n{later}")}).to_string())
    };
    for later in ["- (1, 2)\n- (2, 4)\n- (3, 3)\n- (4, 1)", "No: b1, d2, c3, a4", "No: 2, 4, 3 and 1"] {
        status(later).exits(1);
    }
    status("No:\n\\_ \\_ **Q** \\_\nQ & . & . & . \\\\\nRow 3: ...Q\n> `.Q..`").exits(0);
    status("Rows 1, 2, 3, 4 each have one queen.").exits(0);
}
