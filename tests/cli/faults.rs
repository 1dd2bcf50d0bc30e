//! Failed writes, closed pipes, signals and files cut short.

use crate::inputs::{gzip, zstd};
use crate::samples::*;
use crate::support::*;

#[test]
fn a_bad_file_among_good_ones() {
    let (dir, text) = (Dir::new(), lines([PUZZLE].repeat(50)));
    let cut = |bytes: Vec<u8>| bytes[..bytes.len() - 5].to_vec();
    dir.file("good.txt", CLASH).file("a.gz", cut(gzip(text.as_bytes()))).file("a.zst", cut(zstd(text.as_bytes())));
    dir.file("a.xml", cut(format!("<a><game data='{PUZZLE}'/></a>\n").into()));
    std::os::unix::fs::symlink("loop", dir.path("loop")).unwrap();
    std::fs::create_dir(dir.path("folder")).unwrap();
    for bad in ["absent", "a.gz", "a.zst", "a.xml", "loop", "folder"] {
        dir.run(&format!("sudoku {bad} good.txt -o out.csv")).exits(2).says(bad);
        assert!(dir.read("out.csv").contains("good.txt,1,invalid"));
        std::fs::remove_file(dir.path("out.csv")).unwrap();
    }
    dir.run("sudoku absent a.gz -o out.csv").exits(2);
    assert!(!dir.path("out.csv").exists());
}

#[test]
fn a_part_of_a_run_never_replaces_a_file() {
    let dir = Dir::new();
    dir.file("g.txt", PUZZLE).file("l.txt", format!("{CORRIDOR}R"));
    for (command, made) in [
        ("sudoku g.txt absent -q -o", "g.txt,1,valid"),
        ("sudoku g.txt --expect 2 --group-by file -o", "g.txt,1,1"),
        ("sudoku g.txt --junit /dev/full -o", "g.txt,1,valid"),
        ("sokoban l.txt absent --save", "#@$.#"),
        ("sudoku --generate 300 --size 4 --clues 16..16 --max-steps 9000 -o", "\n288,"),
    ] {
        dir.file("old", "precious").run(&format!("{command} old")).exits(2).says("old.partial");
        assert!(dir.read("old") == "precious" && dir.read("old.partial").contains(made), "{command}");
    }
    let input = dir.read("old.partial");
    dir.file("report", "").run("sudoku old.partial absent -o old --html report").exits(2).says("old.partial.partial");
    assert!(dir.read("old.partial") == input && dir.read("report").contains("absent"));
}

#[test]
fn standard_output_is_no_input_and_no_other_output() {
    let dir = Dir::new();
    dir.file("d/a.txt", PUZZLE).run("nqueens 8 --count-only --checkpoint part").exits(0);
    let part = dir.read("part");
    for line in [
        "sudoku d/a.txt >> d/a.txt",
        "sudoku d >> d/a.txt",
        "sudoku < d/a.txt >> d/a.txt",
        "sudoku d --junit x > x",
        "merge part >> part",
        "nqueens 8 --count-only --checkpoint part >> part",
    ] {
        dir.shell(&format!("batch {line}")).exits(2).says("standard output");
    }
    assert_eq!([dir.read("d/a.txt"), dir.read("x"), dir.read("part")], [PUZZLE, "", &part]);
    dir.shell("batch sudoku d > d/rows.csv && batch sudoku d >> d/rows.csv && grep -c a.txt d/rows.csv; rm d/rows.csv")
        .prints("2\n");
    dir.shell("batch sudoku d --html /dev/null > /dev/null && batch sudoku d --summary-only --junit - > x").exits(0);
}

#[test]
fn rows_are_no_commands_to_a_runner() {
    let (dir, note) = (Dir::new(), "::a ##[error]b ##vso[c]\n ::d::e");
    dir.file("t.jsonl", serde_json::json!({"puzzle": PUZZLE, "a": note, "b": [note]}).to_string());
    dir.run("sudoku t.jsonl --keep a").has("a", "::a ## [error]b ## vso[c]\n : :d::e");
    let out = dir.run("sudoku t.jsonl --keep a,b --format jsonl").out;
    let row: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert!(row["a"] == note && row["b"][0] == note && !["::", "##[", "##vso["].iter().any(|it| out.contains(it)));
    dir.run("sudoku t.jsonl --keep a -o rows").exits(0);
    assert!(dir.read("rows").contains(note));
}

#[test]
fn an_input_is_never_replaced() {
    let dir = Dir::new();
    dir.file("d/a.txt", PUZZLE).shell("ln d/a.txt hard; ln -s d/a.txt soft").exits(0);
    for line in ["d -o d/a.txt", "d/a.txt --junit hard", "d --html soft", "-o hard < d/a.txt", "d -o new --junit ./new"]
    {
        dir.shell(&format!("batch sudoku {line}")).exits(2);
    }
    assert_eq!((dir.read("d/a.txt").as_str(), dir.names().len()), (PUZZLE, 3));
    dir.shell("batch sudoku d > d/rows.csv").exits(0);
}

#[test]
fn the_output_keeps_its_link_and_its_mode() {
    let line = "touch real; chmod 640 real; ln -s real link; batch nqueens 4 -o link && readlink link && stat -c %a real && wc -l < real";
    assert_eq!(Dir::new().shell(line).exits(0).out, "real\n640\n3\n");
}

#[test]
fn a_full_disk() {
    let dir = Dir::new();
    dir.file("g.txt", lines([PUZZLE].repeat(9000))).file("out.csv", "precious");
    for line in
        ["sudoku g.txt > /dev/full", "nqueens 8 -o /dev/full", "sudoku g.txt --html /dev/full", "man > /dev/full"]
    {
        dir.shell(&format!("batch {line}")).exits(2).says("cannot write");
    }
    dir.shell("ulimit -f 8; batch sudoku g.txt -o out.csv").exits(2).says("out.csv");
    assert_eq!((dir.read("out.csv").as_str(), dir.names().len()), ("precious", 2));
    dir.shell("batch sudoku g.txt 2> /dev/full").exits(0);
}

#[test]
fn a_closed_pipe_is_silent_and_no_pass() {
    for line in [format!("yes {PUZZLE} | batch sudoku | head -2"), "true | batch nqueens 18 | head -2".to_owned()] {
        assert_eq!(Dir::new().shell(&format!("{line}; exit ${{PIPESTATUS[1]}}")).exits(141).err, "");
    }
}

#[test]
fn a_signal_leaves_the_old_output() {
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143), (Signal::KILL, -9)] {
        let dir = Dir::new();
        let mut count = dir.file("out.csv", "precious").start("nqueens 30 --count-only -o out.csv");
        eventually("the new file", || (dir.names().len() == 2).then_some(()));
        count.signal(signal);
        assert_eq!((count.code(), dir.read("out.csv").as_str()), (code, "precious"));
        assert!(code < 0 || dir.names().len() == 1);
    }
}

#[test]
fn a_signal_that_also_ends_the_input_is_no_pass() {
    for _ in 0..20 {
        let dir = Dir::new();
        let mut check = dir.file("out.csv", "precious").start("sudoku -o out.csv");
        check.send(&lines([PUZZLE]));
        eventually("the new file", || (dir.names().len() == 2).then_some(()));
        check.signal(Signal::INT);
        assert_eq!((check.feed(b"").code, dir.read("out.csv").as_str()), (130, "precious"));
    }
}

#[test]
fn a_signal_ends_on_a_whole_row_even_when_the_reader_is_stuck() {
    let dir = Dir::new();
    let mut list = dir.start("nqueens 18");
    list.line();
    list.line();
    eventually("more rows", || is_readable(list.0.stdout.as_ref().unwrap()).then_some(()));
    list.signal(Signal::TERM);
    assert_eq!(list.code(), 143);
    let run = list.feed(b"");
    assert!(run.out.ends_with('\n') && run.out.lines().all(|row| row.split(' ').count() == 18));
}

#[test]
fn rows_appear_while_the_input_is_still_open() {
    let inputs = [
        ("sudoku", String::new(), lines([PUZZLE])),
        ("sudoku --solve", "id,puzzle\n".to_owned(), format!("1,{PUZZLE}\n")),
        ("sudoku", String::new(), lines(rows(PUZZLE, " ")) + "\n"),
        ("sudoku", "[".to_owned(), format!("{{\"puzzle\":\"{PUZZLE}\"}},\n")),
        ("sokoban", String::new(), format!("{CORRIDOR}R\n\n")),
        ("sokoban", String::new(), "{\"level\":\"#@$.#\",\"moves\":\"R\"}\n".to_owned()),
        ("nqueens --check", String::new(), "2 4 1 3\n".to_owned()),
    ];
    for ((command, start, record), jobs) in inputs.iter().flat_map(|input| [(input, 1), (input, 2)]) {
        let dir = Dir::new();
        let mut check = dir.start(&format!("{command} -j {jobs}"));
        check.send(start);
        check.line();
        for _ in 0..3 {
            check.send(record);
            assert!(check.line().starts_with("<stdin>,"));
        }
    }
    let dir = Dir::new();
    let mut check = dir.start("sudoku --fail-fast");
    check.send(&lines([CLASH]));
    assert_eq!(check.code(), 1);
}
