//! Data frames as JSON, and the strings that Python writes.

use serde_json::{Value, json};

use crate::samples::*;
use crate::support::*;

/// One table in pandas' orients `columns`, `index` and `split`, as lists, and keyed by name.
fn orients(names: &[&str], table: &[Vec<Value>]) -> [String; 5] {
    let object = |members: Vec<(String, Value)>| {
        let members: Vec<String> = members.iter().map(|(key, value)| format!("{key:?}: {value}")).collect();
        format!("{{{}}}", members.join(",\n"))
    };
    let by_column = |write: &dyn Fn(Vec<Value>) -> Value| {
        let column = |index: usize| write(table.iter().map(|row| row[index].clone()).collect());
        object(names.iter().enumerate().map(|(index, name)| (name.to_string(), column(index))).collect())
    };
    let by_row = |prefix: &str| {
        let record = |row: &Vec<Value>| names.iter().copied().zip(row.clone()).collect::<Value>();
        object(table.iter().enumerate().map(|(index, row)| (format!("{prefix}{index}"), record(row))).collect())
    };
    [
        by_column(&|cells| cells.into_iter().enumerate().map(|(index, cell)| (index.to_string(), cell)).collect()),
        by_row(""),
        json!({"columns": names, "index": Vec::from_iter(0..table.len()), "data": table}).to_string(),
        by_column(&Value::from),
        by_row("room "),
    ]
}

fn table(rows: Value) -> Vec<Vec<Value>> {
    serde_json::from_value(rows).unwrap()
}

#[test]
fn every_orient_gives_the_rows_of_the_table() {
    let grids = table(json!([[5, PUZZLE, SOLUTION], [6, PUZZLE, PUZZLE], [7, null, null], [8, PUZZLE, null]]));
    for (names, flags) in [(["id", "puzzle", "answer"], ""), (["id", "q", "a"], "--puzzle-column q --answer-column a")]
    {
        for text in orients(&names, &grids) {
            let run = Dir::new().file("t", text).in_pieces(&format!("sudoku t --keep id {flags}"));
            run.statuses("correct wrong malformed wrong").has("id", "5 6 7 8");
        }
    }
    let levels = table(json!([[CORRIDOR, "R"], [CORRIDOR, "L"], [CORNER, ["d", "R", "R"]]]));
    for text in orients(&["level", "moves"], &levels) {
        batch("sokoban", text).statuses("solved illegal solved");
    }
    let rows = CORRIDOR.lines().collect::<Vec<_>>();
    for text in orients(&["level", "moves"], &table(json!([[rows, "R"], [rows, "L"]]))) {
        batch("sokoban", text).statuses("solved illegal");
    }
    // The ids and the sizes each read as a board.
    let boards = table(json!([[1, 4, [2, 4, 1, 3]], [2, 4, [1, 2, 3, 4]], [3, 4, "3 1 4 2"], [4, 4, [3, 1, 4, 2]]]));
    for (name, flags) in [("columns", ""), ("a", "--answer-column a"), ("a", "--puzzle-column n --answer-column a")] {
        for text in orients(&["id", "n", name], &boards) {
            let run = batch(&format!("nqueens --check --keep id {flags}"), text);
            run.statuses("solved invalid solved solved").has("id", "1 2 3 4");
        }
    }
}

#[test]
fn missing_puzzles_at_the_start_do_not_hide_a_frame() {
    let mut rows = vec![vec![json!(1), Value::Null]; 9];
    rows.push(vec![json!(2), json!(PUZZLE)]);
    for text in orients(&["id", "puzzle"], &rows) {
        batch("sudoku --expect 10", text).exits(1).says("9 malformed");
    }
}

#[test]
fn a_row_has_the_line_of_its_puzzle_and_the_members_beside_the_columns() {
    let frame = json!({"answer": [SOLUTION, "no"], "errors": [], "model": "m", "puzzle": [PUZZLE, PUZZLE]});
    let run = batch("sudoku --keep model", serde_json::to_string_pretty(&frame).unwrap());
    run.statuses("correct wrong").has("line", "9 10").has("model", "m m");
}

#[test]
fn a_list_that_is_one_record_is_no_column() {
    let nine = [SOLUTION; 9];
    batch("sudoku --no-answers", json!({"puzzle": rows(PUZZLE, ""), "tries": nine}).to_string()).statuses("valid");
    batch("sudoku", json!({"puzzle": rows(PUZZLE, ""), "answer": rows(SOLUTION, "")}).to_string()).statuses("correct");
    batch("sokoban", json!({"level": ["#####", "#@$.#", "#####"], "moves": ["R"]}).to_string()).statuses("solved");
    let squares: Vec<Vec<char>> = CORRIDOR.lines().map(|row| row.chars().collect()).collect();
    batch("sokoban", json!({"level": squares, "moves": ["R", "L", "R"]}).to_string()).statuses("solved");
    batch("nqueens --check", json!({"board": [2, 4, 1, 3], "seen": vec!["1 2 3 4"; 4]}).to_string()).statuses("solved");
    batch("sudoku", json!({"items": [{"puzzle": PUZZLE}], "tags": ["a", "b"]}).to_string()).statuses("valid");
    batch("sudoku", json!({"puzzle": {"text": PUZZLE}, "by": {"name": "A"}}).to_string()).says("puzzle.text");
    batch("sudoku", json!({"train": [PUZZLE], "test": [CLASH]}).to_string()).exits(2).says("--records");
}

#[test]
fn columns_that_do_not_line_up_are_an_error() {
    for frame in [
        json!({"puzzle": [PUZZLE, PUZZLE], "answer": [SOLUTION]}),
        json!({"puzzle": [PUZZLE], "answer": [SOLUTION, SOLUTION]}),
        json!({"puzzle": [PUZZLE], "answer": []}),
        json!({"puzzle": {"0": PUZZLE, "1": PUZZLE}, "answer": {"0": SOLUTION, "2": SOLUTION}}),
        json!({"columns": ["puzzle", "answer"], "data": [[PUZZLE, SOLUTION], [PUZZLE]]}),
    ] {
        batch("sudoku", frame.to_string()).exits(2).says("line 1").says("differ in length");
    }
}

#[test]
fn answers_in_a_list_of_their_own_are_never_left_unread() {
    batch("sudoku", json!({"puzzle": [PUZZLE, PUZZLE], "answer": ["none", "no"]}).to_string()).statuses("wrong wrong");
    for document in [
        json!({"puzzle": [PUZZLE], "completion": ["no"]}),
        json!({"puzzle": [PUZZLE], "answer": [{"text": null}]}),
        json!({"puzzle": [PUZZLE], "id": [1], "runs": [{"response": "no"}]}),
        json!({"data": {"puzzle": [PUZZLE], "answer": [null]}}),
        json!({"items": [{"puzzle": PUZZLE}], "answers": ["no"]}),
    ] {
        batch("sudoku", document.to_string()).exits(2);
    }
    batch("sudoku", json!({"input": {"grid": PUZZLE}, "output": {"grid": SOLUTION}}).to_string()).exits(1);
}

#[test]
fn a_long_frame_is_read_to_its_end() {
    let rows: Vec<_> =
        (0..30_000).map(|id| vec![json!(id), json!(if id == 29_999 { CLASH } else { PUZZLE })]).collect();
    for text in orients(&["id", "puzzle"], &rows) {
        batch("sudoku --summary-only --expect 30000", text).exits(1).says("29,999 valid");
    }
}

#[test]
fn pythons_strings_keep_their_meaning() {
    let dumped = format!(r#"{{"score": NaN, "note": "it's \ud83d", "puzzle": "{PUZZLE}"}}"#);
    batch("sudoku --keep note", dumped).statuses("valid").has("note", "it's \u{fffd}");
    let printed = format!(r#"{{'note': '\U0001f600\ud83d\ude00\xe9\101\q\\U\'"', 'puzzle': '{PUZZLE}'}}"#);
    batch("sudoku --keep note", printed).has("note", "😀😀éA\\q\\U'\"");
    let attempt = r"{'level': '###|#.#|#$#|#@#|###', 'moves': '\U000e0001'}";
    batch("sokoban --actions reasoning-gym", attempt).exits(1);
}

#[test]
fn brackets_and_quotes_in_strings_end_no_value() {
    let items = json!([{"note": "}]\"{\\", "puzzle": PUZZLE}, {"note": ["\\\"]", {}], "puzzle": CLASH}]);
    batch("sudoku", json!({"by": "[\"", "items": items}).to_string()).statuses("valid invalid");
}

#[test]
fn xml_is_decoded_as_it_declares() {
    let dir = Dir::new();
    let levels = |encoding: &str, title: &[u8]| {
        let head = format!("<?xml version='1.0' encoding='{encoding}'?><SokobanLevels><Level Id='");
        [head.as_bytes(), title, b"'><L>#####</L><L>#@$.#</L><L>#####</L></Level></SokobanLevels>"].concat()
    };
    for (encoding, title) in [
        ("windows-1251", &b"\xc7\xe0\xeb"[..]),
        ("KOI8-R", b"\xfa\xc1\xcc"),
        ("Shift_JIS", b"\x84\x48\x84\x70\x84\x7c"),
        ("UTF-16", "Зал".as_bytes()),
    ] {
        dir.file("a.slc", levels(encoding, title)).in_pieces("sokoban a.slc").has("title", "Зал");
    }
    let text = String::from_utf8(levels("windows-1251", "Зал".as_bytes())).unwrap();
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.file("a.slc", utf16).run("sokoban a.slc").has("title", "Зал");
}
