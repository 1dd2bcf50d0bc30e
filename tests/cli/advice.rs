//! Suggested flags, followed blindly on logs of many shapes.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::responses::{Task, jsonl, passes, said, tasks};
use crate::samples::*;
use crate::support::*;

/// A value under some keys.
fn under(keys: &[&str], value: Value) -> Value {
    keys.iter().rfold(value, |inner, key| json!({*key: inner}))
}

fn merge(object: &mut Value, more: Value) {
    for (key, value) in more.as_object().unwrap() {
        if object[key].is_object() && value.is_object() {
            merge(&mut object[key], value.clone())
        } else {
            object[key] = value.clone()
        }
    }
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

/// A log, and for each of its attempts whether it is right.
fn log(task: &Task, rng: &mut Rng) -> (String, String) {
    let puzzle_keys =
        pick::<&[&str]>(rng, &[&["prompt"], &["question"], &["doc", "puzzle"], &["request", "body", "input"], &["q"]]);
    let text_keys =
        pick::<&[&str]>(rng, &[&["response"], &["completion"], &["prediction"], &["result", "generated_text"], &["x"]]);
    let list_keys =
        pick::<&[&str]>(rng, &[&[], &[], &["outputs"], &["samples"], &["response", "body", "choices"], &["resps"]]);
    let item_keys = pick::<&[&str]>(rng, &[&[], &["text"], &["message", "content"], &["response"]]);
    let (is_chat, is_tagged, is_prose, outer) = (rng.u8(..4) == 0, rng.bool(), rng.bool(), rng.u8(..4));
    let decoys = [
        json!({"ground_truth": task.right}),
        json!({"answer": task.right}),
        json!({"system_prompt": format!("Reply like {}", tagged(&task.wrong))}),
        json!({"few_shot": [{"question": task.prompt(), "response": tagged(&task.right)}]}),
        json!({"reasoning": tagged(&task.right), "response_id": "a 1"}),
    ];
    let decoys: Vec<Value> = decoys.into_iter().filter(|_| rng.u8(..3) == 0).collect();
    let mut truth = String::new();
    let mut record = || {
        let tries = if list_keys.is_empty() { 1 } else { rng.usize(1..4) };
        let mut response = || {
            let kind = rng.u8(..5);
            truth.push(if kind < 2 { '1' } else { '0' });
            let answer = if kind < 2 { &task.right } else { &task.wrong };
            let text = match (kind, is_tagged) {
                (4, _) => "I cannot do it".to_owned(),
                (_, true) => format!("So: {}", tagged(answer)),
                (_, false) => format!("I get\n{answer}"),
            };
            if is_chat { json!([said("assistant", text)]) } else { json!(text) }
        };
        let puzzle = if is_prose { task.prompt() } else { task.puzzle.clone() };
        let mut record = under(puzzle_keys, if is_chat { json!([said("user", puzzle)]) } else { json!(puzzle) });
        let answers = match list_keys {
            [] => under(text_keys, response()),
            _ => under(list_keys, (0..tries).map(|_| under(item_keys, response())).collect()),
        };
        [answers].into_iter().chain(decoys.clone()).for_each(|more| merge(&mut record, more));
        record
    };
    let records: Vec<Value> = (0..6).map(|_| record()).collect();
    let text = match outer {
        0 => json!({"model": "m", "results": records}).to_string(),
        1 => json!({"runs": records.chunks(3).map(|items| json!({"items": items})).collect::<Value>()}).to_string(),
        2 => serde_json::to_string_pretty(&records).unwrap(),
        _ => jsonl(records),
    };
    (text, truth)
}

fn suggested(run: &Run) -> Option<String> {
    let start = ["read them with ", "; try ", ", as in "].iter().find_map(|words| run.err.split_once(words))?.1;
    Some(start.lines().next()?.replace('\'', ""))
}

#[test]
fn following_the_advice_gives_the_true_rows() {
    let (mut rng, mut advised, mut faults) = (Rng::with_seed(7), 0, Vec::new());
    for round in 0..450 {
        let task = &tasks()[round % 3];
        let (text, truth) = log(task, &mut rng);
        let command = format!("{} {}", task.command, if round % 2 == 0 { "" } else { "--extract last" });
        let run = batch(&command, &text);
        let flags = suggested(&run);
        let followed = flags.as_ref().map(|flags| batch(&format!("{command} {flags}"), &text));
        let is_true = |run: &Run| run.code < 2 && passes(run) == truth;
        advised += usize::from(flags.is_some());
        // With no flag for prose, its rows may fail, and the summary says why.
        if !followed.as_ref().map_or(run.code == 2 || is_true(&run) || (run.code == 1 && round % 2 == 0), is_true) {
            let text: String = text.split_whitespace().collect::<Vec<_>>().join(" ");
            faults.push(format!("{command} {flags:?}\n{text:.900}\n{}", followed.unwrap_or(run).err));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(advised > 200, "only {advised} logs got advice");
}

#[test]
fn uncertain_roles_get_candidates_and_no_flags() {
    let (prompt, right) = (format!("Solve {PUZZLE}"), tagged(SOLUTION));
    let item = |puzzle: &str| json!({"doc": {"puzzle": puzzle}, "response": right});
    let logs = [
        (json!({"prompt": prompt, "response_a": right, "response_b": "I cannot"}), "'response_a', 'response_b'"),
        (json!({"doc": {"puzzle": PUZZLE}, "answer": SOLUTION, "x": "I cannot"}), "'answer', 'x'"),
        (json!({"doc": {"prompts": [prompt, prompt], "outputs": [right, right]}}), "'doc.outputs[]'"),
        (json!({"run": {"a": item(PUZZLE), "b": item(DEAD_END)}}), "'run.a.doc.puzzle', 'run.b.doc.puzzle'"),
        (json!({"text": prompt, "outputs": [{"text": right}, {"text": right}]}), "'outputs[].text'"),
    ];
    for (log, candidates) in logs {
        let run = batch("sudoku", log.to_string()).exits(2).says(candidates);
        assert_eq!(suggested(&run), None);
    }
}

#[test]
fn responses_alone_are_told_so() {
    let reply = json!({"choices": [{"message": said("assistant", tagged(&spaced(SOLUTION)))}]});
    let texts = json!({"choices": [{"text": format!("I get {SOLUTION}")}]});
    for log in
        [json!({"id": 1, "prediction": format!("I get {SOLUTION}")}), json!({"response": {"body": reply}}), texts]
    {
        for flags in ["", "--extract tag"] {
            batch(&format!("sudoku {flags}"), log.to_string()).exits(2).says("no puzzles");
        }
    }
}
