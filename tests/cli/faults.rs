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
    }
    let before = dir.read("out.csv");
    dir.run("sudoku absent a.gz -o out.csv").exits(2);
    assert_eq!(dir.read("out.csv"), before);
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
    dir.shell("batch sudoku d/a.txt >> d/a.txt").exits(2);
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
