//! Duplicates, leaks, canonical forms and minimality.

use fastrand::Rng;

use crate::samples::*;
use crate::sudoku_oracle::{random_grids, solutions, status, symmetry};
use crate::support::*;

fn orders(groups: usize, size: usize) -> Vec<Vec<usize>> {
    let extend = |order: Vec<usize>| -> Vec<Vec<usize>> {
        let fits = |line: &usize| {
            let is_begun = order.iter().any(|it| it / size == line / size);
            !order.contains(line) && is_begun != order.len().is_multiple_of(size)
        };
        (0..groups * size).filter(fits).map(|line| [&order[..], &[line]].concat()).collect()
    };
    (0..groups * size).fold(vec![Vec::new()], |orders, _| orders.into_iter().flat_map(extend).collect())
}

/// The least of every line that the symmetries give.
fn brute_force(grid: &str, height: usize, width: usize) -> String {
    let size = height * width;
    let mut least = vec![b'~'];
    for rows in orders(width, height) {
        for columns in orders(height, width) {
            for is_turned in [false, height == width] {
                let mut met = Vec::new();
                let name = |at: usize| {
                    let (row, column) = (rows[at / size], columns[at % size]);
                    let cell = grid.as_bytes()[if is_turned { column * size + row } else { row * size + column }];
                    met.extend((cell != b'.' && !met.contains(&cell)).then_some(cell));
                    met.iter().position(|&it| it == cell).map_or(b'.', |index| b'1' + index as u8)
                };
                least = least.min((0..size * size).map(name).collect());
            }
        }
    }
    String::from_utf8(least).unwrap()
}

#[test]
fn small_forms_agree_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    for (width, count) in [(2, 200), (3, 24)] {
        let fulls = batch(&format!("sudoku --generate {count} --seed 1 --size {}", 2 * width), "").column("solution");
        let thinned = |full: &String| {
            let share = [1.0, 0.6, 0.3, 0.1][rng.usize(..4)];
            full.chars().map(|it| if rng.f64() < share { it } else { '.' }).collect()
        };
        let grids: Vec<String> = fulls.iter().map(thinned).collect();
        let forms = batch(&format!("sudoku --canonical --size {}", 2 * width), lines(&grids)).column("canonical");
        assert_eq!(forms, grids.iter().map(|grid| brute_force(grid, 2, width)).collect::<Vec<_>>());
    }
}

#[test]
fn a_form_survives_every_symmetry_and_is_its_own() {
    let mut rng = Rng::with_seed(2);
    let mut grids = random_grids(6, 1500, &[1.0, 0.95, 0.6, 0.3, 0.2, 0.1, 0.04]);
    grids.extend([".".repeat(81), format!("{:.<81}", &SOLUTION[..9]), format!("{:.<81}", &SOLUTION[..27])]);
    let forms = Dir::new().file("g.txt", lines(&grids)).everywhere("sudoku g.txt --canonical").column("canonical");
    assert!(grids.iter().zip(&forms).all(|(grid, form)| form.is_empty() == (status(grid) == "invalid")));
    let changed = grids.iter().map(|grid| symmetry(&mut rng)(grid));
    assert!(batch("sudoku --canonical", lines(changed)).column("canonical") == forms);
    let forms: Vec<String> = forms.into_iter().filter(|form| !form.is_empty()).collect();
    assert!(batch("sudoku --canonical", lines(&forms)).column("canonical") == forms);
}

#[test]
fn appended_columns_keep_their_order() {
    let run = batch("sudoku --keep id --echo --metrics --canonical --solve", format!("id,puzzle\n7,{PUZZLE}\n"));
    assert!(
        run.out.starts_with("file,line,status,clues,detail,solutions,solution,canonical,blanks,blanks_right,grid,id\n")
    );
}

#[test]
fn the_first_of_a_kind_is_settled_in_input_order() {
    let mut rng = Rng::with_seed(3);
    let kinds = batch("sudoku --generate 300 --seed 2", "").column("puzzle");
    let picks: Vec<usize> = (0..2500).map(|_| rng.usize(..kinds.len())).collect();
    let dir = Dir::new();
    dir.file("g.txt", lines(picks.iter().map(|&kind| symmetry(&mut rng)(&kinds[kind]))));
    let detail = |(index, kind): (usize, &usize)| match picks[..index].iter().position(|it| it == kind) {
        Some(first) => format!("the same as g.txt line {}", first + 1),
        None => String::new(),
    };
    let expected: Vec<String> = picks.iter().enumerate().map(detail).collect();
    assert!(dir.everywhere("sudoku g.txt --duplicates").exits(1).column("detail") == expected);
    assert!(dir.in_pieces("sudoku g.txt --duplicates --same solution -j 3").column("detail") == expected);
    dir.run("sudoku g.txt --duplicates --same exact").exits(0);
    dir.run("sudoku g.txt --duplicates --only-passed --echo -o clean.csv").exits(1);
    let left = expected.iter().filter(|detail| detail.is_empty()).count();
    dir.run(&format!("sudoku clean.csv --duplicates --expect {left}")).exits(0);
    let first = expected.iter().position(|detail| !detail.is_empty()).unwrap();
    assert_eq!(dir.in_pieces("sudoku g.txt --duplicates --fail-fast").column("line").len(), first + 1);
}

#[test]
fn a_record_that_fails_is_no_duplicate_and_hides_none() {
    let pairs =
        [(PUZZLE, CLASH), (PUZZLE, SOLUTION), (PUZZLE, CLASH), (PUZZLE, SOLUTION), (CLASH, CLASH), (CLASH, CLASH)];
    let table = lines(pairs.map(|(puzzle, answer)| format!("{puzzle},{answer}")));
    batch("sudoku --duplicates --allow wrong", table)
        .statuses("wrong correct wrong duplicate invalid invalid")
        .detail(3, "line 2");
    batch("sudoku --duplicates", lines([PUZZLE, DEAD_END, DEAD_END, "0".repeat(81).as_str(), &".".repeat(81)]))
        .statuses("valid valid duplicate valid duplicate");
    batch("sudoku --duplicates --solve", lines([DEAD_END, DEAD_END])).statuses("unsolvable unsolvable");
}

#[test]
fn what_lies_beyond_an_error_is_not_the_first_of_anything() {
    let dir = Dir::new();
    dir.file("a.txt", lines([DEAD_END, &format!("{DEAD_END},{SOLUTION}"), PUZZLE])).file("b.txt", lines([PUZZLE]));
    dir.in_pieces("sudoku a.txt b.txt --duplicates -j 3").exits(2).statuses("valid valid");
}

#[test]
fn leaks_win_and_every_readable_reference_counts() {
    let dir = Dir::new();
    dir.file("train.csv", format!("q,a\n{PUZZLE},none\n{CLASH},\n")).file("more/other.csv", lines(["q", SOLUTION]));
    dir.file("test.csv", format!("id,q\n1,{PUZZLE}\n2,{PUZZLE}\n3,{DEAD_END}\n4,{DEAD_END}\n5,{SOLUTION}\n"));
    let command = "sudoku test.csv --puzzle-column q --keep id --against train.csv --against more";
    dir.run(command).exits(1).statuses("leaked leaked valid valid leaked").detail(1, "train.csv line 2");
    dir.in_pieces(&format!("{command} --duplicates")).statuses("leaked leaked valid duplicate leaked");
    dir.run(&format!("{command} -o train.csv")).exits(2).says("train.csv, which is an input");
}

#[test]
fn a_reference_that_is_not_read_whole_stops_the_run() {
    let dir = Dir::new();
    dir.file("test.txt", lines([PUZZLE])).file("cut.txt", lines([DEAD_END, &PUZZLE[..70]])).file("rows.csv", "old");
    dir.file("empty.txt", "").file("level.xsb", CORRIDOR).file("bad.xsb", format!("{ROOM}\n#####\n# $.#\n#####\n"));
    dir.run("sudoku test.txt --against cut.txt --allow malformed -o rows.csv").exits(2).says("cut.txt: line 2");
    assert_eq!(dir.read("rows.csv"), "old");
    for name in ["empty.txt", "absent.txt"] {
        assert_eq!(dir.run(&format!("sudoku test.txt --against {name}")).exits(2).says(name).out, "");
    }
    dir.run("sokoban level.xsb --allow missing --against bad.xsb").exits(2).says("bad.xsb: line 6");
    dir.run("sudoku --against -").exits(2).says("standard input");
}

#[test]
fn large_grids_are_compared_only_exactly() {
    let grids = lines([1, 1].map(|_| format!("{:.<256}", "123456789ABCDEFG")));
    batch("sudoku --duplicates --same exact", &grids).statuses("valid duplicate");
    batch("sudoku --duplicates", &grids).exits(2).says("line 1").says("--same exact");
    batch("sudoku --canonical --size 16", &grids).exits(2).says("--canonical");
}

#[test]
fn a_level_is_one_record_however_many_scripts_it_has() {
    let dir = Dir::new();
    let scripts = "Solution\nL\n\nSolution\nR\n\nSolution\nr\n\n";
    dir.file("a.sok", format!("{CORRIDOR}{scripts}#####\n#.$@#\n#####\n{scripts}{ROOM}\n{CORRIDOR}"));
    dir.in_pieces("sokoban a.sok --duplicates")
        .statuses("illegal solved solved duplicate illegal illegal missing duplicate")
        .detail(3, "a.sok line 1");
    dir.file("one.sok", format!("{CORRIDOR}R\n"))
        .run("sokoban one.sok one.sok --duplicates")
        .statuses("solved duplicate");
    dir.run("sokoban one.sok --against a.sok").statuses("leaked");
    dir.run("sokoban one.sok --duplicates --same solution").exits(2);
}

#[test]
fn a_table_of_levels_needs_no_moves_to_be_compared() {
    let command = "sokoban --duplicates --allow missing --only-passed";
    batch(command, "level\n#####|#@$.#|#####\n#####|#.$@#|#####\n######|#@$ .#|######\n").exits(1).has("line", "2 4");
    batch(command, "id,level\n1,#####|#@$.#|#####\n").exits(0).statuses("missing");
    batch(command, "level\n#####|#@ ##\n# $.#|#####\n").exits(0).has("title", "level");
}

#[test]
fn the_solutions_of_eight_queens_are_twelve_kinds() {
    let boards = batch("nqueens 8", "").out;
    batch("nqueens --check --duplicates", &boards).exits(0);
    let least = batch("nqueens 8 --fundamental", "").out;
    let dir = Dir::new();
    dir.file("all.csv", boards).file("least.csv", least);
    assert_eq!(
        dir.in_pieces("nqueens --check all.csv --duplicates --same symmetric --only-passed").column("n").len(),
        12
    );
    dir.run("nqueens --check all.csv --against least.csv").says("12 leaked");
    dir.run("nqueens --check all.csv --against least.csv --same symmetric").says("92 leaked");
}

#[test]
fn the_first_spare_clue_is_the_one_that_backtracking_finds() {
    let puzzles = batch("sudoku --generate 40 --seed 3 --clues 23..28", "").column("puzzle");
    let run = Dir::new().file("g.txt", lines(&puzzles)).everywhere("sudoku g.txt --minimal");
    for ((puzzle, status), detail) in puzzles.iter().zip(run.column("status")).zip(run.column("detail")) {
        let without = |at: usize| format!("{}.{}", &puzzle[..at], &puzzle[at + 1..]).into_bytes();
        match puzzle.match_indices(char::is_numeric).find(|&(at, _)| solutions(&mut without(at), 2) == 1) {
            Some((at, _)) => {
                assert!(status == "redundant" && detail.ends_with(&format!("r{}c{}", at / 9 + 1, at % 9 + 1)))
            }
            None => assert_eq!(status, "unique"),
        }
    }
    run.says("unique").says("redundant");
    batch("sudoku --minimal", lines(["..4.4......22.1.", "3.4.4......22.1.", "1..............."]))
        .statuses("unique redundant multiple");
    batch("sudoku --minimal --limit 1", PUZZLE).exits(2);
}

#[test]
fn what_a_reference_leaves_out_is_said() {
    let dir = Dir::new();
    dir.file("test.txt", PUZZLE)
        .file("train/a.csv", lines(["q,r", &format!("{SOLUTION},{PUZZLE}")]))
        .file("train/b.dat", PUZZLE);
    dir.run("sudoku test.txt --against train")
        .says("--against: passed over 1 file")
        .says("--against: puzzles from 'q'");
    dir.file("train/c.parquet", "PAR1\0").run("sudoku test.txt --against train").exits(2).says("c.parquet");

    dir.file("log.csv", lines(["q,reply", &format!("{PUZZLE},{SOLUTION}")]))
        .file("q.csv", lines(["id,q", &format!("1,{PUZZLE}")]));
    dir.run("sudoku log.csv --answer-column reply --against q.csv").statuses("leaked");
    dir.run("sudoku log.csv --answer-column reply --against test.txt").statuses("leaked");

    dir.file("a.sok", "#####\n#@$.#\n#####\n")
        .file("b.sok", "#####\n#.$@#\n#####\n")
        .file("moves.txt", "R\nL\n")
        .file("scripts/a.sol", "R");
    dir.run("sokoban a.sok --allow missing --against scripts").exits(2).says("a.sol");
    dir.run("sokoban a.sok b.sok --moves moves.txt --duplicates").detail(1, "a.sok line 1 (level from b.sok)");
    batch("sokoban --duplicates", "level,solution\n#####|#@$.#|#####,L\n").statuses("missing").says("--moves-column");
}

#[test]
fn a_parquet_file_among_the_inputs_is_not_blamed_on_the_references() {
    let dir = Dir::new();
    dir.file("test/a.txt", PUZZLE).file("test/b.parquet", "").file("train.txt", SOLUTION).file("rows.csv", "");
    let run = dir.run("sudoku test --against train.txt -o rows.csv").says("--input-format parquet");
    assert!(!run.err.contains("--against:"), "{}", run.err);
}
