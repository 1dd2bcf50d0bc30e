//! `batch sudoku --rate`, and generating to a rating.

use crate::samples::{PUZZLE, SOLUTION};
use crate::support::*;

/// Arto Inkala's puzzle of 2012, which needs nested chains.
const BEYOND: &str = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

fn with_rated() -> Dir {
    let dir = Dir::new();
    dir.file("rated.csv", std::fs::read(format!("{ROOT}/tests/fixtures/rated.csv")).unwrap());
    dir
}

#[test]
fn ratings_are_explainers() {
    let run = with_rated().everywhere("sudoku rated.csv --rate --keep explainer,hardest").exits(0);
    assert_eq!([run.column("rating"), run.column("technique")], [run.column("explainer"), run.column("hardest")]);
    assert!(run.column("rating").len() > 50);
}

#[test]
fn only_a_unique_nine_by_nine_puzzle_is_rated() {
    let grids = [&format!(".{}", &SOLUTION[1..]), SOLUTION, &".".repeat(81), &"1".repeat(81), "12345", BEYOND];
    let run =
        batch("sudoku --rate --canonical", lines(grids)).statuses("unique unique multiple invalid malformed unique");
    assert!(run.out.starts_with("file,line,status,clues,detail,solutions,solution,rating,technique,canonical\n"));
    assert_eq!(run.column("rating"), ["1.0", "0.0", "", "", "", ""]);
    assert_eq!(run.column("technique"), ["last_cell", "already_full", "", "", "", "beyond_dynamic_chains"]);
    assert_eq!(batch("sudoku --rate", "..4.4......22.1.").exits(0).column("technique"), [""]);
    assert!(batch("sudoku --rate --format jsonl", grids[0]).out.contains(r#""rating":1.0,"technique":"last_cell""#));
    batch("sudoku --rate --limit 1", PUZZLE).exits(2).says("--rate");
}

#[test]
fn a_range_keeps_exactly_the_puzzles_that_are_rated_in_it() {
    let all = batch("sudoku --generate 300 --seed 2 --rate", "").exits(0);
    assert_eq!(all.column("puzzle"), batch("sudoku --generate 300 --seed 2", "").column("puzzle"));
    assert_eq!(batch("sudoku --rate", &all.out).column("rating"), all.column("rating"));
    for (range, least, most) in [("2.3..4.2", "2.3", "4.2"), ("7.1", "7.1", "7.1"), ("6.55..7", "6.6", "7.0")] {
        let rated = all.column("puzzle").into_iter().zip(all.column("rating"));
        let kept: Vec<String> = rated.filter(|(_, it)| (least..=most).contains(&it.as_str())).map(|it| it.0).collect();
        let run = Dir::new().everywhere(&format!("sudoku --generate {} --seed 2 --rating {range}", kept.len()));
        assert_eq!(run.exits(0).column("puzzle"), kept);
    }
}

#[test]
fn a_rating_that_cannot_be_had_ends_with_its_flag() {
    for flags in ["1.3..1.4", "10..11", "nan", "4..3", "3 --size 6", "5.4 --max-steps 20 --seed 1"] {
        batch(&format!("sudoku --generate 1 --rating {flags}"), "").exits(2).says("--rating");
    }
    batch("sudoku --rating 3..4", PUZZLE).exits(2);
}

#[test]
fn a_profile_is_drawn_from_the_easiest_on() {
    let almost = format!(".{}", &SOLUTION[1..]);
    let dir = Dir::new();
    dir.file("g.txt", lines([BEYOND, &almost, SOLUTION, &almost]));
    let run = dir.run("sudoku g.txt --rate --group-by rating --format pretty --html page.html").exits(0);
    let [half, whole] = [25, 50].map(|len| "█".repeat(len));
    let rows = [format!("0.0           1   25.0%  {half}"), format!("1.0           2   50.0%  {whole}")];
    assert!(run.out.contains(&(lines(rows) + "none ")), "{}", run.out);
    assert!(dir.read("page.html").contains("Puzzles by rating"));
    dir.run("sudoku g.txt --rate --group-by technique").has("records", "1 2 1");

    let answers = lines(["puzzle,answer", &format!("{almost},{SOLUTION}"), &format!("{almost},{almost}")]);
    assert!(batch("sudoku --rate --group-by rating --format pretty", answers).out.contains("0.5000"));
}
