//! Input past each limit, under a cap on memory.

use crate::inputs::zstd;
use crate::samples::*;
use crate::support::*;

/// Runs on `before`, then so many MiB of one repeated text, then `after`.
fn capped(command: &str, before: &str, (repeated, mebibytes): (&str, usize), after: &str) -> Run {
    let middle = zstd(repeated.repeat((1 << 20) / repeated.len()).as_bytes()).repeat(mebibytes);
    let dir = Dir::new();
    dir.file("in", [zstd(before.as_bytes()), middle, zstd(after.as_bytes())].concat());
    dir.shell(&format!("ulimit -d 300000; batch {command} in -j 2"))
}

#[test]
fn a_line_past_the_limit_is_one_row() {
    let endless = ("1", 400);
    capped("sudoku", &lines([PUZZLE]), endless, &lines(["", SOLUTION]))
        .statuses("valid malformed solved")
        .has("line", "1 2 3")
        .detail(1, "16 MiB");
    capped("sudoku", "", endless, &lines(["", SOLUTION])).statuses("malformed solved");
    capped("sudoku", &format!("id,puzzle\n1,{PUZZLE}\n"), endless, &format!("\n2,{PUZZLE}"))
        .statuses("valid malformed valid");
    capped("nqueens --check", "2 4 1 3\n", endless, "\n3 1 4 2").statuses("solved malformed solved");
    capped("sokoban", &format!("{CORRIDOR}\n"), ("lr", 400), &format!("\n\n{CORRIDOR}R")).statuses("malformed solved");
    capped("sokoban", "", ("########\n", 40), &format!("\n{CORRIDOR}R")).statuses("bad_level solved");
}

#[test]
fn a_json_value_past_the_limit_is_one_row() {
    let object = format!("{{\"puzzle\":\"{PUZZLE}\"}}");
    capped("sudoku", &format!("{object}\n{{\"a\":\""), ("x", 400), &format!("\"}}\n{object}"))
        .statuses("valid malformed valid");
    capped("sudoku", &format!("[{object},{{\"a\":\""), ("x", 400), &format!("\"}},{object}]"))
        .statuses("valid malformed valid");
    capped("sudoku", "{\"a\":[", ("0,", 20), &format!("0]}}\n{object}")).statuses("malformed valid");
    capped("sudoku", &format!("id,puzzle\n1,{PUZZLE}\nx"), (",", 15), "").statuses("valid malformed");
    capped("sudoku --summary-only", "[", (&format!("{object},"), 40), &format!("{object}]")).exits(0);
}

#[test]
fn an_unclosed_quote_is_refused() {
    capped("sudoku", &format!("puzzle,note\n{PUZZLE},ok\n{PUZZLE},\""), ("more\n", 400), "")
        .exits(2)
        .statuses("valid")
        .says("line 3");
}

#[test]
fn deep_nesting_is_refused() {
    let deep = format!("{{\"puzzle\":\"{PUZZLE}\",\"a\":{}{}}}\n", "[".repeat(64), "]".repeat(64));
    batch("sudoku", format!("{deep}{}", deep.replacen('[', "", 1).replacen(']', "", 1)))
        .statuses("malformed valid")
        .detail(0, "64");
    capped("sudoku", "", ("[", 100), "").exits(2).says("64");
    capped("sokoban", "", ("<a>", 100), "").exits(2).says("64");
    capped("sudoku", "<a><!--", ("x", 400), "--></a>").exits(2).says("16 MiB");
}

#[test]
fn entities_do_not_expand() {
    let entities: String =
        (0..10).map(|it| format!("<!ENTITY e{} \"{}\">", it + 1, format!("&e{it};").repeat(10))).collect();
    let start = format!("<!DOCTYPE a [<!ENTITY e0 \"#\">{entities}]><a><Level><L>&e10;</L></Level></a>");
    capped("sokoban", &start, (" ", 1), "").statuses("bad_level");
}

#[test]
fn a_small_archive_of_many_records_stays_within_the_cap() {
    let dir = Dir::new();
    dir.file("d/a.txt.zst", zstd(lines([PUZZLE].repeat(100_000)).as_bytes()).repeat(8));
    let long_name = format!("d/{}.txt.zst", "n".repeat(240));
    std::fs::copy(dir.path("d/a.txt.zst"), dir.path(long_name)).unwrap();
    assert_eq!(dir.shell("ulimit -d 150000; batch sudoku d -j 2 | (sleep 1; wc -l)").exits(0).out.trim(), "1600001");
}

#[test]
fn a_line_of_millions_of_cells_is_read_no_further_than_the_limit() {
    capped("sudoku", "", ("1", 15), "\n").statuses("malformed").detail(0, "limit of 1,048,576");
}
