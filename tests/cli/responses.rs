//! Which text of a record is graded.

use serde_json::{Value, json};

use crate::samples::*;
use crate::support::*;

pub struct Task {
    pub command: &'static str,
    /// The flags for the puzzle's column and the answer's.
    pub flags: [&'static str; 2],
    pub puzzle: String,
    pub right: String,
    /// It would be right for another puzzle.
    pub wrong: String,
}

pub fn tasks() -> [Task; 3] {
    let task = |command, flags, [puzzle, right, wrong]: [&str; 3]| Task {
        command,
        flags,
        puzzle: puzzle.to_owned(),
        right: right.to_owned(),
        wrong: wrong.to_owned(),
    };
    let columns = ["--puzzle-column", "--answer-column"];
    [
        task("sudoku", columns, [&spaced(PUZZLE), &spaced(SOLUTION), &spaced(OTHER)]),
        task("nqueens --check", columns, [". Q . .\n. . . .\n. . . .\n. . . .", "2 4 1 3", "3 1 4 2"]),
        task("sokoban", ["--level-column", "--moves-column"], [CORNER.trim_end(), "dRR", "dR"]),
    ]
}

impl Task {
    pub fn prompt(&self) -> String {
        format!("Solve this:\n{}\nGo on.", self.puzzle)
    }

    /// With the puzzle under `q` and the answer under `a`.
    fn run(&self, flags: &str, records: impl IntoIterator<Item = Value>) -> Run {
        let [puzzle, answer] = self.flags;
        batch(&format!("{} {puzzle} q {answer} a {flags}", self.command), jsonl(records))
    }
}

pub fn jsonl(records: impl IntoIterator<Item = Value>) -> String {
    lines(records.into_iter().map(|record| record.to_string()))
}

/// For each row, 1 if it passed and else 0.
pub fn passes(run: &Run) -> String {
    assert!(run.code < 2, "{}", run.err);
    let passed = |status: &String| if ["correct", "solved"].contains(&status.as_str()) { '1' } else { '0' };
    run.column("status").iter().map(passed).collect()
}

pub fn said(role: &str, content: impl Into<Value>) -> Value {
    json!({"role": role, "content": content.into()})
}

#[test]
fn an_attempt_is_never_graded_on_what_lies_around_it() {
    for task in tasks() {
        let tries = json!([{"error": "timeout"}, {"a": task.right, "m": {"a": task.right}}, {"m": {}}]);
        let log = json!({"q": task.puzzle, "a": task.right, "m": {"a": task.right}, "tries": tries});
        for column in ["a", "m.a"] {
            assert_eq!(
                passes(&task.run(&format!("--records tries[] {} {column}", task.flags[1]), [log.clone()])),
                "010"
            );
        }
    }
    let log = |tries: Value| jsonl([json!({"puzzle": PUZZLE, "answer": rows(SOLUTION, ""), "tries": tries})]);
    batch("sudoku --records tries[]", log(json!([{"id": 1}, {"answer": SOLUTION}]))).statuses("wrong correct");
    batch("sudoku --records tries[]", log(json!([{"id": 1}]))).statuses("wrong");
    let bare = jsonl([json!({"q": PUZZLE, "tries": [OTHER]})]);
    batch("sudoku --records tries[] --puzzle-column q", bare).exits(2).says("--answer-column");
}

#[test]
fn a_list_of_responses_is_never_one_text() {
    for task in tasks() {
        let [right, wrong] = [&task.right, &task.wrong].map(|it| tagged(it));
        let record = |a: Value| json!({"q": task.prompt(), "a": a});
        let lists = [
            (json!([wrong, right]), "01"),
            (json!(["I cannot", null]), "00"),
            (json!([[wrong, right]]), "01"),
            (json!([{"error": "timeout"}, {"text": right}]), "01"),
            (
                json!({"choices": [{"message": said("assistant", &*right)}, {"message": said("assistant", &*wrong)}]}),
                "10",
            ),
        ];
        for (list, expected) in lists {
            let run = task.run("--extract tag", [record(list.clone())]).exits(2).says("several responses");
            let flags = run.err.split("read them with ").nth(1).unwrap().lines().next().unwrap().replace('\'', "");
            assert_eq!(passes(&task.run(&format!("--extract tag {flags}"), [record(list)])), expected, "{flags}");
        }
        task.run("", [record(json!([task.wrong, task.right]))]).exits(2).says("a[]");
        task.run("--extract tag", [record(json!({"x": wrong, "y": right}))]).exits(2).says("'x', 'y'");
        let ones = [
            json!([right]),
            json!([[{"text": right}]]),
            json!([]),
            json!({"reasoning": right, "content": null}),
            json!({"error": "timeout", "code": "504"}),
            json!(json!(["a", "b"]).to_string()),
        ];
        assert_eq!(passes(&task.run("--extract tag", ones.map(record))), "110000", "{}", task.command);
    }
}

#[test]
fn a_list_that_is_one_answer_stays_one_though_it_is_damaged() {
    let [sudoku, queens, sokoban] = tasks();
    let passed = |task: &Task, answers: Value| {
        passes(&task.run("", answers.as_array().unwrap().iter().map(|a| json!({"q": task.puzzle, "a": a}))))
    };
    let grid = rows(SOLUTION, "");
    assert_eq!(passed(&sudoku, json!([grid, grid[1..], [[1, 2], [3]], [null, 5]])), "1000");
    let boards =
        json!([[".Q..", "...Q", "Q...", "..Q."], [".Q..", "...Q"], [[1, 2], [2, 4], [3, 9]], ["b1", "d2", "z9"]]);
    assert_eq!(passed(&queens, boards), "1000");
    assert_eq!(passed(&sokoban, json!([["d", "R", "R"], ["d", "R", "X"]])), "10");
}

#[test]
fn a_chat_is_its_last_question_and_the_reply_to_it() {
    for task in tasks() {
        let parts =
            |text: &str, other: &str| json!([{"type": "text", "text": text}, {"type": "thinking", "text": other}]);
        let (right, wrong) = (tagged(&task.right), tagged(&task.wrong));
        let (system, user) = (said("system", &*right), said("user", parts(&task.prompt(), &task.wrong)));
        let replies = [
            vec![said("assistant", &*right)],
            vec![said("assistant", parts(&wrong, &right))],
            vec![],
            vec![said("assistant", &*right), user.clone()],
            vec![said("assistant", &*wrong), user.clone(), said("assistant", &*right), said("tool", "done")],
        ];
        let apart = replies.iter().map(|reply| json!({"q": [system, user], "a": reply}));
        assert_eq!(passes(&task.run("--extract tag", apart)), "10001");
        let chats = replies.map(|reply| json!([vec![system.clone(), user.clone()], reply].concat()));
        let run = |flags: &str, record: &dyn Fn(&Value) -> Value| {
            batch(&format!("{} --extract last {flags}", task.command), jsonl(chats.iter().map(record)))
        };
        assert_eq!(passes(&run("", &|chat| json!({"messages": chat}))), "10001");
        assert_eq!(passes(&run("", &|chat| json!({"id": 1, "messages": chat.to_string()}))), "10001");
        assert_eq!(passes(&run("--records .", &Value::clone)), "10001");
        assert_eq!(
            passes(&run(&format!("{} c {} c", task.flags[0], task.flags[1]), &|chat| json!({"c": chat}))),
            "10001"
        );
        run("", &Value::clone).exits(2).says("chat");
        run("", &|chat| json!({"messages": chat, "response": task.right})).exits(2).says("response");
    }
    let both = [json!({"c": [said("user", PUZZLE), said("assistant", SOLUTION)]}), json!({"c": SOLUTION})];
    batch("sudoku --puzzle-column c --answer-column c", jsonl(both)).statuses("correct wrong");
    let chat = |replies: usize| json!({"answer": SOLUTION, "messages": (vec![said("user", PUZZLE), said("assistant", "no")])[..=replies]});
    batch("sudoku", jsonl([0; 200].into_iter().chain([1]).map(chat))).exits(2).says("'messages'");
}

#[test]
fn thoughts_are_never_graded() {
    for task in tasks() {
        let (right, wrong) = (tagged(&task.right), tagged(&task.wrong));
        let responses = [
            format!("<think>{right}</think> I give up."),
            format!("{right}</thinking> I give up."),
            format!("<REASONING>Perhaps\n{}\n", task.right),
            format!("{right} No: <answer"),
            format!("<think>I must use <answer> tags. {wrong}</think>{right}"),
            format!("{right}<think>Or {wrong}"),
        ];
        for how in ["tag", "last"] {
            let records = responses.iter().map(|a| json!({"q": task.prompt(), "a": a}));
            assert_eq!(passes(&task.run(&format!("--extract {how}"), records)), "000011");
        }
        let bare = [format!("<think>{}</think>{}", task.wrong, task.right), format!("<think>{}</think>", task.right)];
        assert_eq!(passes(&task.run("", bare.map(|a| json!({"q": task.puzzle, "a": a})))), "10");
    }
    batch("sokoban --actions reasoning-gym", "level,moves\n#####|#@$.#|#####,<think>R</think>").exits(1);
}

#[test]
fn markup_changes_nothing() {
    let each_row = |grid: &str, between: &str, write: &dyn Fn(usize, &str) -> String| {
        lines(rows(grid, between).iter().enumerate().map(|(index, row)| write(index + 1, row)))
    };
    let rule = "|:-:".repeat(9) + "|";
    let forms = |grid: &str| {
        let table = each_row(grid, " | ", &|_, row| format!("| {row} |"));
        [
            each_row(grid, " ", &|_, row| format!("**{row}**")),
            each_row(grid, "", &|_, row| format!("__{row}__")),
            spaced(grid).replace('9', "**9**"),
            format!("**{grid}**"),
            format!("|{}\n{rule}\n{table}", " |".repeat(9)),
            format!("| 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 |\n{rule}\n{table}"),
            table.replacen('\n', &format!("\n{rule}\n"), 1).replace('5', "**5**"),
            format!(
                "| | C1 | C2 |\n{rule}\n{}",
                each_row(grid, " | ", &|number, row| format!("| **{number}** | {row} |"))
            ),
            each_row(grid, " ", &|number, row| format!("Row {number}: {row}")),
            each_row(grid, ", ", &|number, row| format!("- **Row {number}:** [{row}]")),
            each_row(grid, " ", &|number, row| format!("{number}. {row}")),
            format!("$\\boxed{{{grid}}}$"),
            format!(
                "\\[\\boxed{{\\begin{{array}}{{ccc|ccc|ccc}}\n{}\\end{{array}}}}\\]",
                each_row(grid, " & ", &|_, row| format!("{row} \\\\"))
            ),
        ]
    };
    let [sudoku, queens, sokoban] = tasks();
    let check = |task: &Task, answers: &[String], passed: &str| {
        type Wrap = fn(&str) -> String;
        let ways: [(&str, Wrap); 3] = [
            ("--extract tag", |it| tagged(it)),
            ("--extract last", |it| format!("Here it is:\n{it}\nDone.")),
            ("", str::to_owned),
        ];
        for (flags, write) in ways {
            let run = task.run(flags, answers.iter().map(|it| json!({"q": task.puzzle, "a": write(it)})));
            assert_eq!(passes(&run), passed.repeat(answers.len()), "{flags}\n{}", run.out);
        }
    };
    check(&sudoku, &forms(SOLUTION), "1");
    check(&sudoku, &forms(OTHER), "0");
    let out_of_order = each_row(SOLUTION, " ", &|number, row| format!("Row {}: {row}", 10 - number));
    check(&sudoku, &[out_of_order], "0");
    for (task, answer, passed) in [(&sokoban, "dRR", "1"), (&sokoban, "dR", "0"), (&queens, "2 4 1 3", "1")] {
        check(task, &[format!("**{answer}**"), format!("$\\boxed{{{answer}}}$")], passed);
    }
}

#[test]
fn an_example_or_a_template_is_not_the_puzzle() {
    let [sudoku, queens, sokoban] = tasks();
    let examples = [
        (&sudoku, spaced(&"x".repeat(81))),
        (&sudoku, format!("{}\n...", spaced(&"_".repeat(81))[..5 * 18].trim())),
        (&sudoku, tagged(&spaced(OTHER))),
        (&sudoku, format!("{}\nor {}", ".".repeat(81), tagged(OTHER))),
        (&queens, ". . . .\n".repeat(4)),
        (&queens, tagged("3 1 4 2")),
        (&sokoban, tagged("####\n#@ ##\n# $.#\n#####")),
    ];
    for (task, example) in examples {
        let record = |a: &String| json!({"q": format!("{}\nUse this form:\n{example}", task.prompt()), "a": tagged(a)});
        assert_eq!(passes(&task.run("--extract tag", [&task.wrong, &task.right].map(record))), "01", "{example}");
    }
    let alone = json!({"q": format!("Fill this in:\n{}", spaced(&".".repeat(81))), "a": tagged(OTHER)});
    sudoku.run("--extract tag", [alone]).statuses("correct").has("clues", "0");
}

#[test]
fn puzzles_alone_get_no_score() {
    for task in tasks() {
        let log = jsonl([json!({"id": 1, "prompt": task.prompt()})]);
        batch(&format!("{} --extract last", task.command), log).exits(2).says("prompt");
    }
    for grids in [lines([PUZZLE]), lines([PUZZLE; 500]), spaced(PUZZLE), format!("id,puzzle\n1,{PUZZLE}")] {
        batch("sudoku --group-by clues --pass-at 1", grids).exits(2).says("answer");
    }
    let log = jsonl([json!({"prompt": format!("Solve {PUZZLE}"), "ground_truth": SOLUTION})]);
    batch("sudoku --extract last", &log).exits(2).says("--no-answers").says("ground_truth");
    batch("sudoku --extract last --no-answers", &log).statuses("valid");
    batch("sudoku --no-answers --group-by file --pass-at 1", &log).exits(2).says("--pass-at");
    batch("sokoban --solve --group-by file --pass-at 1", CORRIDOR).has("rate", "0.0000");
    for name in ["generated_text", "reply", "choices"] {
        batch("sudoku", jsonl([json!({"puzzle": PUZZLE, name: "I cannot"})])).exits(2).says(name);
    }
}

#[test]
fn boards_are_held_against_the_puzzle_beside_them() {
    let [_, queens, _] = tasks();
    let log = |puzzle: &str| jsonl([&queens.right, &queens.wrong].map(|a| json!({"question": puzzle, "a": a})));
    batch("nqueens --check --answer-column a --extract last", log(&queens.prompt())).statuses("solved wrong");
    batch("nqueens --check --answer-column a", log(&queens.puzzle)).statuses("solved wrong").says("'question'");
    let unnamed = log(&queens.prompt()).replace("question", "q");
    batch("nqueens --check --answer-column a --extract last", unnamed).exits(2).says("'q'");
    batch("nqueens --check --answer-column a", log("17")).statuses("solved solved");
}

#[test]
fn a_hostile_response_is_one_failed_row() {
    for task in tasks() {
        let fillers =
            ["<think>", "</think>", "a<think></think>", "<answer ", "\\boxed{", "**", "__1", "[", "[{", "Row 1: "];
        let records = fillers.map(|filler| json!({"q": task.puzzle, "a": filler.repeat(1_000_000 / filler.len())}));
        assert_eq!(passes(&task.run("--extract last", records)), "0".repeat(fillers.len()));
    }
}

#[test]
fn what_stands_beside_an_empty_text_or_in_a_thought_is_no_response() {
    for task in tasks() {
        let right = tagged(&task.right);
        let responses = [
            json!({"text": null, "ground_truth": right}),
            json!({"text": null, "error": "timeout", "solution": right}),
            json!({"prompt": right, "text": null}),
            json!([{"type": "reasoning", "text": right}]),
            json!({"type": "thinking", "text": right}),
            json!({"text": right, "error": null}),
        ];
        let run = task.run("--extract tag", responses.map(|a| json!({"q": task.prompt(), "a": a})));
        assert_eq!(passes(&run), "000001", "{}", task.command);
    }
}

#[test]
fn samples_are_several_responses_as_messages_and_in_csv() {
    let [wrong, right] = [OTHER, SOLUTION].map(tagged);
    let record = json!({"puzzle": PUZZLE, "responses": [said("assistant", &*wrong), said("assistant", &*right)]});
    batch("sudoku --extract tag", jsonl([record.clone()])).exits(2).says("--records 'responses[]'");
    batch("sudoku --extract tag --records responses[] --answer-column content", jsonl([record]))
        .statuses("wrong correct");
    let cell = json!([wrong, right]).to_string().replace('"', "\"\"");
    batch("sudoku --extract tag", format!("puzzle,response\n{PUZZLE},\"{cell}\"\n")).exits(2).says("several responses");
}

#[test]
fn a_lone_response_needs_no_list_around_it() {
    let records = [json!(SOLUTION), json!([OTHER, SOLUTION])].map(|it| json!({"puzzle": PUZZLE, "response": it}));
    let flags = "--records response[] --puzzle-column puzzle --answer-column .";
    batch(&format!("sudoku {flags}"), jsonl(records)).statuses("correct wrong correct");
}

#[test]
fn a_models_text_is_never_the_puzzle_for_a_reference() {
    for (flags, name, text) in [("", "pred", PUZZLE.to_owned()), ("--extract last", "completion", tagged(SOLUTION))] {
        batch(&format!("sudoku {flags}"), jsonl([json!({name: text, "answer": SOLUTION})])).exits(2);
    }
}

#[test]
fn a_template_does_not_stand_in_for_a_puzzle_that_cannot_be_read() {
    let template = spaced(&"_".repeat(81));
    let record = |above: &str| json!({"q": format!("Solve:\n{above}\nFormat:\n{template}"), "a": tagged(OTHER)});
    let unread = ["*", "-", "None"].map(|blank| record(&spaced(PUZZLE).replace('.', blank)));
    let cages = record(&"r1c1 r1c2 = 3\n".repeat(9));
    let run =
        batch("sudoku --puzzle-column q --answer-column a --extract tag", jsonl(unread.into_iter().chain([cages])));
    run.statuses("malformed malformed malformed correct");
}

#[test]
fn given_queens_count_even_if_the_first_record_has_none() {
    let given = "Q....\n.....\n.....\n.....\n.....";
    let records = [Value::Null, given.into()].map(|it| json!({"puzzle": it, "response": tagged("2 4 1 3 5")}));
    batch("nqueens --check --extract tag", jsonl(records)).statuses("solved wrong");
}

#[test]
fn a_later_answer_in_markup_hides_a_draft() {
    let later = ["Wait, no. \\boxed{L}", "Actually **L**", "no:\n\\boxed{R", "So \\boxed{dRR} it is, **done**."];
    let task = &tasks()[2];
    let run = task.run("--extract last", later.map(|it| json!({"q": task.prompt(), "a": format!("dRR\n{it}")})));
    assert_eq!(passes(&run), "0001");
    let task = &tasks()[0];
    let cut = format!("{}\nNo. Final:\n\n| C1 | C2 | C3 |\n|--|--|--|\n| 1 | 2 |", task.right);
    let boxed = tagged(&format!("$\\boxed{{{SOLUTION}}}$."));
    assert_eq!(passes(&task.run("--extract last", [cut, boxed].map(|a| json!({"q": task.prompt(), "a": a})))), "01");
}

#[test]
fn a_reference_is_not_suggested_because_a_row_lacks_its_answer() {
    let item = json!({"puzzle": PUZZLE, "solution": SOLUTION});
    let logs = [
        [json!({"item": item, "llm": "no"}), json!({"item": item, "llm": OTHER})],
        [json!({"item": item}), json!({"item": item, "response": tagged(OTHER)})],
    ];
    for log in logs {
        let run = batch("sudoku", jsonl(log)).exits(2).says("an answer could be in");
        assert!(!run.err.contains("--answer-column 'item.solution'"), "{}", run.err);
    }
}
