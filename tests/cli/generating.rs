//! `batch sudoku --generate`.

use crate::sudoku_oracle::{solutions, status};
use crate::support::*;

/// These rows are a promise: they may never change.
#[test]
fn a_seed_gives_the_same_puzzles_in_every_release() {
    let first =
        |flags: &str| batch(&format!("sudoku --generate 1 --seed 1 {flags}"), "").exits(0).column("puzzle").remove(0);
    assert_eq!(first(""), ".5..79......1....2.8..2...1...6......48........9..341....3......9......7..3781.2.");
    assert_eq!(first("--size 6"), "..2...1.54.....1.......33...6..4..1.");
    assert_eq!(first("--size 4"), "..4.4......22.1.");
    assert_eq!(
        first("--symmetry half-turn --clues 30..34"),
        "15...9..8..6.....23...26....3..4..7.6.89.72.3.2..5..1....39...48.....1..4..7...25"
    );
    assert_eq!(crc32fast::hash(batch("sudoku --generate 1000 --seed 1", "").out.as_bytes()), 0x4e8679a0);
}

#[test]
fn puzzles_are_unique_and_minimal_at_every_level() {
    let run = Dir::new().everywhere("sudoku --generate 600 --seed 9").exits(0);
    batch("sudoku --minimal --duplicates --same solution --expect 600", &run.out).exits(0);
    for (puzzle, solution) in run.column("puzzle").iter().zip(run.column("solution")).step_by(30) {
        assert!(status(&solution) == "solved" && solutions(&mut puzzle.clone().into_bytes(), 2) == 1);
        for (at, clue) in puzzle.match_indices(char::is_numeric) {
            let mut fewer = format!("{}.{}", &puzzle[..at], &puzzle[at + 1..]).into_bytes();
            assert!(clue == &solution[at..=at] && solutions(&mut fewer, 2) == 2, "{puzzle}");
        }
    }
    assert!(run.out.starts_with(&batch("sudoku --generate 21 --seed 9", "").out));
}

#[test]
fn a_drawn_seed_is_named() {
    let run = batch("sudoku --generate 3", "").exits(0);
    let seed = run.err.split("--seed ").nth(1).unwrap().split(' ').next().unwrap();
    assert_eq!(batch(&format!("sudoku --generate 3 --seed {seed}"), "").out, run.out);
    assert_ne!(batch("sudoku --generate 3", "").out, run.out);
}

#[test]
fn no_symmetric_group_of_clues_can_go() {
    type Image = fn(usize) -> usize;
    let images: [(&str, Image); 4] = [
        ("half-turn", |at| 80 - at),
        ("quarter-turn", |at| at % 9 * 9 + 8 - at / 9),
        ("mirror", |at| at / 9 * 9 + 8 - at % 9),
        ("diagonal", |at| at % 9 * 9 + at / 9),
    ];
    for (name, image) in images {
        let run = Dir::new().everywhere(&format!("sudoku --generate 30 --seed 4 --symmetry {name}"));
        batch("sudoku --solve", &run.out).exits(0);
        let mut fewer = Vec::new();
        for puzzle in run.column("puzzle") {
            for (at, _) in puzzle.match_indices(char::is_numeric) {
                assert_ne!(puzzle.as_bytes()[image(at)], b'.');
                let mut cells = puzzle.clone().into_bytes();
                std::iter::successors(Some(at), |&at| Some(image(at))).take(4).for_each(|at| cells[at] = b'.');
                fewer.push(String::from_utf8(cells).unwrap());
            }
        }
        batch("sudoku --solve", lines(&fewer)).says(&format!("{} multiple", fewer.len()));
    }
}

#[test]
fn clues_cover_their_range() {
    for (flags, expected) in [
        ("--clues 40..42", "40 41 42"),
        ("--clues 22", "22"),
        ("--size 6 --clues 13..21 --symmetry quarter-turn", "16 20"),
    ] {
        let run = Dir::new().everywhere(&format!("sudoku --generate 30 --seed 5 {flags}")).exits(0);
        let counts: std::collections::BTreeSet<String> = run.column("clues").into_iter().collect();
        assert_eq!(Vec::from_iter(counts).join(" "), expected);
        batch("sudoku --solve", &run.out).exits(0);
    }
}

#[test]
fn a_request_that_cannot_be_met_ends_with_its_flag() {
    for flags in ["--clues 10..16", "--clues 82..90", "--clues 26..27 --symmetry quarter-turn", "--size 4 --clues 3"] {
        batch(&format!("sudoku --generate 1 {flags}"), "").exits(2).says("--clues");
    }
    for flags in
        ["--generate 1 --size 16", "--generate 1 --only-failed", "--generate 1 a.txt", "--seed 1", "--solve --seed 1"]
    {
        batch(&format!("sudoku {flags}"), "").exits(2);
    }
    let run =
        Dir::new().everywhere("sudoku --generate 500 --seed 1 --clues 22 --max-steps 60").exits(2).says("--max-steps");
    assert!((1..500).contains(&run.column("index").len()));
}

#[test]
fn no_puzzle_comes_twice() {
    let run = Dir::new().everywhere("sudoku --generate 3000 --size 4 --seed 1").exits(0);
    batch("sudoku --duplicates --same exact --expect 3000", &run.out).exits(0);
    let all = batch("sudoku --generate 289 --size 4 --clues 16..16 --seed 1 --max-steps 9000", "").exits(2);
    batch("sudoku --duplicates --same exact --expect 288", &all.says("no new puzzle").out).exits(0);
}
