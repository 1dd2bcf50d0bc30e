use crate::samples::*;
use crate::support::*;

fn replay(flags: &str, level: &str, notes: &str) -> Run {
    Dir::new().file("a.sok", format!("{level}\n{notes}\n")).in_pieces(&format!("sokoban a.sok {flags}"))
}

#[test]
fn every_layout_gives_the_same_verdicts() {
    for path in fixtures("sokoban") {
        let run = Dir::with_samples().in_pieces(&format!("sokoban {}", path.display())).exits(1);
        run.statuses("solved unsolved illegal").has("level", "1 2 3").has("moves", "3 2 0").has("pushes", "2 0 0");
    }
}

#[test]
fn the_samples() {
    let run = Dir::with_samples().run("sokoban data/levels").exits(0);
    assert!(run.out.contains("cross.sol,2,1,Cross,1,solved,56,16,level from "));
    Dir::with_samples()
        .run("sokoban data/mistakes/levels")
        .statuses("solved unsolved illegal mismatch malformed unsupported saved missing bad_level orphan")
        .detail(2, "move 2 (right) from r3c2 is blocked by the box at r3c3 with the wall at r3c4");
}

#[test]
fn an_open_border_is_a_wall() {
    for (level, script) in
        [("@$.", "l"), ("@$.", "u"), ("@$.", "d"), ("@$.", "RR"), ("#.@$", "R"), ("####\n#@$.#\n##", "Rd")]
    {
        replay("", &format!("{level}\n"), script).statuses("open illegal").detail(1, "edge of the board");
    }
    replay("--allow open", " .\n#$#\n#@#\n", "U").exits(0);
}

#[test]
fn scripts_with_counts_and_groups() {
    replay("", "8#|#@-$2-.#|8#\n", "2(2(rl)) r 3R").exits(0).has("moves", "12");
    replay("", CORNER, "Solution\n1\n0(du)d*\n2(\nR\n)").exits(0).has("moves", "23");
    replay("", CORNER, "4999998(du)dRR").exits(0).has("moves", "9999999");
    replay("--max-moves 2", CORNER, "dRR").statuses("malformed").detail(0, "--max-moves");
    let deep = "(".repeat(65) + "d" + &")".repeat(65);
    for script in [
        "2(du",
        "du)",
        "dRR3",
        "dRxR",
        "uuuux",
        "0(d)",
        "999999999(999999999(lr))",
        "9999999(9999999())d",
        "dRR\nRx",
        &deep,
    ] {
        replay("", CORNER, &format!("Solution\n{script}\n\n{CORRIDOR}R"))
            .statuses("malformed solved")
            .has("level", "1 2");
    }
    replay("", CORNER, "dududuxdRR").statuses("malformed");
}

#[test]
fn a_broken_level_keeps_its_number() {
    for level in [
        "#####\n#@x.#\n#####\n",
        "##x##\n#@$.#\n#####\n",
        "####\n#@.#\n####\n",
        "999999999#|#@$.#\n",
        "#@@$.#\n",
        "2(#@$.#\n",
    ] {
        replay("", level, &format!("R\n\nR\n\n{CORRIDOR}R")).statuses("bad_level solved").has("level", "1 2");
    }
}

#[test]
fn titles() {
    let titles = |text: String| batch("sokoban", text).column("title");
    assert_eq!(
        titles(format!("Notes\n\n; A, \"b\"\n\n{CORRIDOR}Author: x\n\n{ROOM}R\n7\n{CORNER}")),
        ["A, \"b\"", "", "7"]
    );
    assert_eq!(titles(format!("{CORRIDOR}; 1\n\n{ROOM}; 2\n")), ["1", "2"]);
    assert_eq!(titles(format!("Title: set\n\nOne\n{CORRIDOR}Title: 1\n\n{ROOM}\nTitle: 2\n")), ["1", "2"]);
    assert_eq!(titles(format!("Title: 1\n{CORRIDOR}\nTitle: 2\n{ROOM}")), ["1", "2"]);
    assert_eq!(titles(format!("Dull\n{CORRIDOR}")), ["Dull"]);
}

#[test]
fn stated_counts_are_verified() {
    for (title, status) in [
        ("Solution 5/1", "solved"),
        ("Best Solution 5/2", "mismatch"),
        ("Solution/Moves 5/1/1/1/1/4 (9/9)", "solved"),
        ("Solution 5/1/1/1/1/5", "mismatch"),
        ("Solution 3/4/2025 [9/9]", "solved"),
        ("By hand 6/1", "mismatch"),
        ("Solution 6/1\n; a remark\nDate: 5/1", "mismatch"),
    ] {
        replay("", ROOM, &format!("{title}\ndrruL")).statuses(status);
    }
    replay("", ROOM, "Solution 4/1: drruL").statuses("mismatch");
}

#[test]
fn nothing_passes_by_being_skipped() {
    replay("", ROOM, "Saved game\ndr").exits(1).statuses("saved missing");
    replay("", ROOM, "Snapshot\ndr\n\nSaveGame\ndrruL").exits(0).statuses("saved solved");
    replay("", "Solution\nR\n", &format!("{CORRIDOR}R")).statuses("orphan solved");
    replay("", CORRIDOR, &format!("Comment:\nR\n\n{ROOM}")).statuses("solved missing");
    replay("", "#####\n#@* #\n#   #\n#####\n", "d").statuses("unsolved");
    batch("sokoban", "dRR\n").exits(1).statuses("orphan");
}

#[test]
fn scripts_from_other_files() {
    let dir = Dir::new();
    dir.file("two.xsb", format!("{CORRIDOR}l\n\n{CORNER}")).file("one.xsb", CORNER);
    let with =
        |levels: &str, moves: &str| dir.file("m.txt", moves).in_pieces(&format!("sokoban {levels} --moves m.txt"));
    with("two.xsb", "R\ndRR\nR\n").statuses("solved solved orphan").has("line", "1 2 3");
    with("two.xsb", "\ndRR\n\n").statuses("missing solved");
    with("two.xsb", "ERROR: timeout\ndRR").statuses("malformed solved");
    with("two.xsb", "; 1\nR\n\nLevel 2\nSolution 3/1\ndRR").statuses("solved mismatch");
    with("two.xsb one.xsb", "R\ndRR\ndRR").exits(0);
    with("one.xsb", "My try\nComment:\nuuu\nComment-End:\nd\n\nRR\nAuthor: x").exits(0).has("moves", "3");
    with("one.xsb", "dRR\nI give up").statuses("malformed");
    dir.file("t.csv", "level\n#####|#@$.#|#####\n");
    with("t.csv --level-column level", "R").exits(0);

    dir.file("pack/a.XSB", CORRIDOR).file("pack/a.Sol", "R").file("pack/b.sok", CORNER).file("pack/c.lurd", "R");
    dir.run("sokoban pack").statuses("solved missing orphan");
    dir.run("sokoban pack/a.Sol pack/a.XSB").statuses("solved");
    dir.file("moves/b.txt", "dRR")
        .file("moves/deep/a.sol", "R")
        .run("sokoban pack --moves moves")
        .statuses("missing solved orphan");
    dir.run("sokoban pack --moves absent").exits(2).says("absent");
    dir.run("sokoban pack/a.XSB -o pack/a.Sol").exits(2);

    let packed = crate::inputs::gzip(b"; note\n; note\n; note\nR\n");
    dir.file("cut.sol.gz", &packed[..packed.len() - 6]);
    dir.run("sokoban pack/a.XSB --moves cut.sol.gz").exits(2).says("cut.sol.gz: line 5: the gzip stream is damaged");
}

#[test]
fn scoring_agents() {
    replay("--strict-case", CORNER, "8(du)drR").has("moves", "17").detail(0, "move 18 (right) from r3c2 pushes a box");
    replay("--blocked skip", CORRIDOR, "uRR").exits(0).has("moves", "1");
    replay("--stop-at-solve", CORRIDOR, "RR").exits(0).has("moves", "1");
    let row = |level: &str, moves: &str| format!("{{\"id\": 1.50, \"level\": \"{level}\", \"moves\": {moves}}}");
    let ragen = r"######\n#P__##\n#_X_O#\n#√####";
    for (actions, moves) in [("words", "\"Down || right, RIGHT\""), ("gym", "[6, 0, 4, 4]"), ("urdl", "\"211\"")] {
        batch(&format!("sokoban --legend ragen --actions {actions} --keep id"), row(ragen, moves))
            .exits(0)
            .has("moves", "3")
            .has("id", "1.50");
    }
    batch("sokoban --legend ragen --actions gym", row(ragen, "[6, 8]")).statuses("illegal");
    batch("sokoban --legend ragen --actions gym", row(ragen, "[6, 44]")).statuses("malformed");
    batch("sokoban --legend reasoning-gym", row(r"+ + + + + \n+ * @ X + \n\n", "\"R\"")).exits(0);
    batch("sokoban", row(ragen, "\"R\"")).statuses("bad_level").detail(0, "--legend");
    batch("sokoban", "{\"level\": [[2,1,3,4,2]], \"moves\": null}").statuses("missing");
    let table = "board,answer\n#####|#@$.#|#####,R\n";
    batch("sokoban", table).exits(2).says("--level-column");
    batch("sokoban --level-column board --moves-column 2", table).exits(0);
    batch("sokoban", "level,moves\n  ###|###@#|#.$ #|#####,dL\n").exits(0);
}

#[test]
fn white_space_after_a_numeric_row_is_no_row() {
    for end in ["\x0c\n", "\x0c\r\n"] {
        batch("sokoban", format!("{{2,2,2,2,2}}{end}{{2,1,3,4,2}}{end}{{2,2,2,2,2}}\n\nR\n")).statuses("solved");
    }
}

#[test]
fn a_json_table_loses_no_row() {
    let (dir, row) = (Dir::new(), "{\"level\": \"#@$.#\"}\n");
    dir.file("t.jsonl", row.repeat(2)).file("t.sol", "R\nl\n");
    dir.in_pieces("sokoban t.jsonl").statuses("solved illegal");
    dir.file("t.jsonl", format!("{}{row}", &row[4..])).in_pieces("sokoban t.jsonl").statuses("bad_level illegal");
}

#[test]
fn each_script_on_a_large_level_starts_afresh() {
    let floor = format!("#{}#\n", " ".repeat(98));
    let level = format!("{0}\n#@$ .{1}#\n{2}{0}\n", "#".repeat(100), " ".repeat(94), floor.repeat(97));
    let dir = Dir::new();
    dir.file("a.sok", level + "\nR\n\nRR\n\n90R\n\nSolution\nRRx\n\nRR\n");
    dir.in_pieces("sokoban a.sok").statuses("unsolved solved unsolved malformed solved");
}

#[test]
fn a_script_may_follow_a_key_on_its_line() {
    for key in
        ["path: ", "moves: ", "Best path = ", "LURD: ", "Solution 2 by Bob: ", "Solution (0:01): ", "Solution\npath: "]
    {
        replay("", CORNER, &format!("{key}dRR")).exits(0).has("moves", "3");
        replay("", CORNER, &format!("{key}{}dRR", "du".repeat(40))).exits(0).has("moves", "83");
        replay("", CORNER, &format!("dRR\n\n{key}uRR")).statuses("solved illegal");
        replay("", CORNER, &format!("dRR\n\n{key}dRx")).statuses("solved malformed");
    }
    replay("", CORNER, "A*: dududuuRR").statuses("illegal");
    for note in ["Moves: 5", "Grade: D", "; Plan: D", "Title: Dull", "path: levels/one.sok"] {
        replay("", CORNER, note).statuses("missing");
    }
    replay("", CORNER, "Solution by: Rudd\ndRR").statuses("solved");
}

#[test]
fn the_first_line_of_a_heading_is_the_title() {
    for (headings, titles) in [
        (["; Easy\n; by Ann", "; Hard\n; by Ann", "; Last\n; by Ann\n; 2025"], "Easy Hard Last"),
        (["; 1\n'Hall'", "; 2", "; 3\n'Room'"], "1 2 3"),
        (["; 1", "; 2\n'Nook'", "Three\nAuthor: Ann"], "1 2 Three"),
    ] {
        for gap in ["\n", "\n\n"] {
            let text = headings.map(|heading| format!("{heading}{gap}{CORRIDOR}\n")).concat();
            Dir::new().file("a", text).in_pieces("sokoban a").has("title", titles);
        }
    }
    batch("sokoban", format!("; Set\n; by Ann\n\n{CORRIDOR}; Hall\n\n{ROOM}; Room\n")).has("title", "Hall Room");
}

#[test]
fn a_heading_hides_no_record() {
    for heading in [
        "<<<<<<< HEAD",
        "Hall\0",
        "{\"level\": \"#",
        "Hall\nsee #####|#@$.#|#####,L",
        "Title: Hall\nsee #####|#@$.#|#####,L",
    ] {
        replay("", CORRIDOR, &format!("R\n\n{heading}\n{CORRIDOR}R")).statuses("solved malformed solved");
    }
    replay("", CORRIDOR, "Solution\nAuthor: #####|#@$.#|#####,L\nR").statuses("malformed solved");
}

#[test]
fn a_saved_game_may_state_the_counts_at_its_mark() {
    for (title, script, status) in [
        ("SaveGame 1/0", "d*RR", "solved"),
        ("SaveGame 3/2", "d*RR", "solved"),
        ("SaveGame 0/0", "*dRR", "solved"),
        ("Snapshot 6/1", "2(du)d\nR*R", "solved"),
        ("SaveGame 2/0", "d*RR", "mismatch"),
        ("SaveGame 1/0", "dRR", "mismatch"),
        ("Solution 1/0", "d*RR", "mismatch"),
        ("SaveGame 1/0", "d*RRR", "illegal"),
    ] {
        replay("", CORNER, &format!("{title}\n{script}")).statuses(status);
    }
}

#[test]
fn an_action_is_a_whole_word() {
    let run = |actions: &str, moves: &str| {
        batch(&format!("sokoban --actions {actions}"), format!("level,moves\n######|#@$ .#|######,\"{moves}\"\n"))
    };
    run("words", "['rIGHT';Left\t|| right,RIGHT]").exits(0).has("moves", "4");
    for word in ["righ", "ight", "rightt", "rightright", "r", "upp", "lefht", "dow", "8", "é"] {
        run("words", &format!("right {word}")).statuses("malformed").detail(0, &format!("'{word}' as action 2"));
        run("words", &format!("{word} right")).statuses("malformed").detail(0, &format!("'{word}' as action 1"));
    }
    run("gym", "4049").detail(0, "'9' as action 4; expected 0 to 8");
    run("urdl", "1 11").detail(0, "'11' as action 2; expected 0 to 3");
    run("lurd --strict-case", "[R, l, r, R]").exits(0);
}
