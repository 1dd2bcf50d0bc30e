use crate::samples::*;
use crate::support::*;
use crate::terminal::Terminal;

#[test]
fn a_solution_is_drawn_with_its_clues_set_apart() {
    let expected = [
        "     line  status      clues  solutions  detail",
        "<argument>",
        "        1  unique         15          1",
        "            1 [2]|[3][4]",
        "           [3][4]|[1][2]",
        "           ------+------",
        "           [2][1]|[4][3]",
        "           [4][3]|[2][1]",
        "",
    ];
    assert_eq!(batch("sudoku --solve --format pretty .234341221434321", "").exits(0).out, lines(expected));
    let coloured = batch("sudoku --solve --format pretty --color always", PUZZLE).out;
    assert!(coloured.contains("\x1b[32m") && coloured.contains("\x1b[36m") && !coloured.contains("[5]"));
}

#[test]
fn counts_are_grouped_and_queens_are_drawn() {
    assert_eq!(
        batch("nqueens 10..11 --count-only --format pretty", "").out,
        " n   solutions\n10         724\n11       2,680\n"
    );
    let board = "           . Q . .\n           . . . Q\n           Q . . .\n           . . Q .\n";
    assert!(batch("nqueens 4 --format pretty", "").out.contains(board));
    assert!(batch("nqueens --check --format pretty", "2 4 1 3").out.contains(board));
}

#[test]
fn everything_fits_eighty_columns_however_it_is_cut() {
    let dir = Dir::with_samples();
    let long = "word ".repeat(40);
    let large: Vec<String> = (0..625).map(|cell| if cell < 25 { (cell + 1).to_string() } else { "0".into() }).collect();
    dir.file(format!("{}.sok", "n".repeat(120)), format!("{CORNER}Title: {long}\n\nLL\n"));
    dir.file("kept.csv", format!("puzzle,note\n{CLASH},{long}{}\n", "x".repeat(200)))
        .file("large.txt", large.join(" "));
    for arguments in [
        &format!("sokoban data/levels data/mistakes/levels {}.sok --metrics", "n".repeat(120)),
        "sudoku kept.csv --keep note --echo",
        "sudoku data/grids.txt data/mistakes/grids.txt large.txt --solve",
        "nqueens 30..50 --one",
        "nqueens 1..8 --count-only --by-first-row",
    ] {
        let run = dir.in_pieces(&format!("{arguments} --format pretty"));
        assert!(run.code < 2 && run.out.lines().count() > 3, "{}", run.err);
        assert!(run.out.lines().all(|line| line.chars().count() <= 80), "{}", run.out);
    }
}

#[test]
fn long_runs_of_spaces_are_wrapped_and_no_word_is_lost() {
    for note in [format!("a{}b", " ".repeat(5000)), format!("{}\u{2003}\u{2003}\u{2003}b", "é".repeat(4089))] {
        let run = batch("sudoku --keep note --format pretty", format!("puzzle,note\n{PUZZLE},{note}\n")).exits(0);
        let visible = |text: &str| text.split_whitespace().collect::<String>();
        assert!(visible(&run.out).ends_with(&visible(&note)), "{}", run.out);
    }
}

#[test]
fn rows_stream() {
    let dir = Dir::new();
    let mut running = dir.start("sudoku --format pretty");
    running.send(&lines([PUZZLE]));
    assert!([running.line(), running.line(), running.line()][2].contains("valid"));
}

#[test]
fn another_format_is_mentioned_where_it_may_be_wanted() {
    let dir = Dir::new();
    Terminal::start(&dir, "nqueens 4").shows("4,1,2 4 1 3").shows("--format pretty").ends_with(0);
    assert!(!dir.feed("sudoku -o rows.csv", PUZZLE).exits(0).err.contains("--format"));
}

#[test]
fn a_grid_is_an_argument_unless_a_file_has_its_name() {
    let dir = Dir::new();
    dir.run(&format!("sudoku --solve {PUZZLE}")).exits(0).has("file", "<argument>").has("solution", SOLUTION);
    dir.run(&format!("sudoku {}", &PUZZLE[1..])).exits(1).detail(0, "80 cells");
    dir.run("sudoku 2026.txt").exits(2).says("2026.txt");
    dir.file(PUZZLE, SOLUTION).run(&format!("sudoku {PUZZLE}")).statuses("solved");
}
