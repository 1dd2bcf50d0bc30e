use crate::samples::*;
use crate::support::*;

#[test]
fn statuses_and_details() {
    let latin: String = (0..81).map(|cell| ((cell / 9 + cell % 9) % 9 + 1).to_string()).collect();
    let in_column = format!("7{}7{}", ".".repeat(35), ".".repeat(44));
    let run = batch("sudoku", lines([SOLUTION, PUZZLE, CLASH, &in_column, &latin, &PUZZLE[..80]])).exits(1);
    assert!(run.out.starts_with("file,line,status,clues,detail\n<stdin>,1,solved,81,\n<stdin>,2,valid,38,\n"));
    run.statuses("solved valid invalid invalid invalid malformed")
        .detail(2, "twice in row 1: r1c1 and r1c2")
        .detail(3, "7 twice in column 1: r1c1 and r5c1")
        .detail(4, "2 twice in box 1: r1c2 and r2c1")
        .detail(5, "found 80 cells; expected 81")
        .says("--solve");
}

#[test]
fn choosing_rows_and_verdicts() {
    let dir = Dir::new();
    dir.file("g.txt", lines([SOLUTION, PUZZLE, CLASH].repeat(5000)));
    assert_eq!(dir.everywhere("sudoku g.txt --only-failed").exits(1).column("line")[..2], ["3", "6"]);
    dir.everywhere("sudoku g.txt absent.txt --fail-fast").exits(1).has("line", "1 2 3");
    dir.run("sudoku g.txt --allow invalid --only-failed").exits(0).has("line", "");
    dir.run("sudoku g.txt --allow sloppy").exits(2).says("sloppy");
    dir.run("sudoku g.txt --complete --fail-fast").exits(1).statuses("solved incomplete");
    assert_eq!(dir.run("sudoku g.txt --summary-only").exits(1).says("5,000 invalid").out, "");
    assert_eq!(dir.run("sudoku g.txt -q").err, "");
}

#[test]
fn json_lines_have_numbers_and_nulls() {
    let run = batch("sudoku --format jsonl", lines([PUZZLE].repeat(300)) + "oops\n").exits(1);
    let rows: Vec<serde_json::Value> = run.out.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    assert_eq!(
        rows[250],
        serde_json::json!({"file": "<stdin>", "line": 251, "status": "valid", "clues": 38, "detail": ""})
    );
    assert!(rows[300]["clues"].is_null());
}

#[test]
fn a_long_file_name_takes_the_same_rows() {
    let (dir, name) = (Dir::new(), format!("{}.txt", "n".repeat(90)));
    let run = dir.file(&name, lines([PUZZLE].repeat(300))).run(&format!("sudoku {name}"));
    assert_eq!(run.out.lines().last().unwrap(), format!("{name},300,valid,38,"));
}

#[test]
fn solving() {
    let empty = ".".repeat(81);
    let run = batch("sudoku --solve", lines([PUZZLE, SOLUTION, DEAD_END, CLASH, &empty])).exits(1);
    let run = run.statuses("unique unique unsolvable invalid multiple").has("solutions", "1 1 0  2");
    assert_eq!(run.column("solution")[..4], [SOLUTION, SOLUTION, "", ""]);
    batch("sudoku --solve --limit 1", lines([PUZZLE, &empty])).exits(0).statuses("solvable solvable");
    batch("sudoku --solve --limit 30000", &empty).has("solutions", "30000");
    batch("sudoku --solve --limit 999", ".".repeat(16)).has("solutions", "288");
    batch("sudoku --limit 3", PUZZLE).exits(2);
}

#[test]
fn a_small_contradiction_in_a_sparse_grid_is_found() {
    // 1, 2 and 3 have only two cells left in the last box, and every other guess is free.
    let mut cells = vec![b'.'; 81];
    for (row, column, digit) in [(0, 6, 1), (1, 6, 2), (2, 6, 3), (6, 0, 1), (6, 1, 2), (6, 2, 3), (8, 8, 4), (7, 7, 5)]
    {
        cells[row * 9 + column] = b'0' + digit;
    }
    let dir = Dir::new();
    dir.file("g.txt", cells).everywhere("sudoku g.txt --solve").statuses("unsolvable");
}

#[test]
fn answers() {
    let other_digits: String = SOLUTION
        .chars()
        .map(|it| {
            if it == '1' {
                '2'
            } else if it == '2' {
                '1'
            } else {
                it
            }
        })
        .collect();
    let (unfinished, clashing) = (format!("{}.", &SOLUTION[..80]), PUZZLE.replace('.', "1"));
    let given = [SOLUTION, &other_digits, &unfinished, &clashing, &SOLUTION[..80], "no idea", ""];
    let dir = Dir::new();
    dir.file("a.csv", "puzzle,solution\n".to_owned() + &lines(given.map(|answer| format!("{PUZZLE},{answer}"))));
    let run = dir.everywhere("sudoku a.csv").statuses("correct wrong wrong wrong wrong wrong wrong");
    run.detail(1, "the clue is")
        .detail(2, "r9c9")
        .detail(3, "twice")
        .detail(6, "empty")
        .says("answers from 'solution'");
    dir.run("sudoku a.csv --solve").has("solutions", "1 1 1 1 1 1 1");
    dir.run("sudoku a.csv --no-answers").exits(0);
}

#[test]
fn an_answer_is_never_overlooked() {
    let pair = format!("{PUZZLE} {SOLUTION}");
    batch("sudoku", lines([&pair, PUZZLE])).statuses("correct wrong");
    batch("sudoku", lines([PUZZLE, &pair])).exits(2).says("line 2").says("--answer-column");
    batch("sudoku --no-answers", lines([PUZZLE, &pair])).exits(0);
    batch("sudoku --answer-column 2", lines([PUZZLE, &pair])).statuses("wrong correct");
    batch("sudoku", format!("{} {SOLUTION}\n{pair}", &PUZZLE[..79])).statuses("malformed correct");
    batch("sudoku", format!("{PUZZLE}:1:{SOLUTION}\n{PUZZLE}:0\n{PUZZLE}:1:oops")).statuses("correct valid wrong");
    batch("sudoku", format!("puzzle answer\n{PUZZLE} dunno")).statuses("wrong");
    batch("sudoku", format!("puzzle,note\n{PUZZLE},x\n{PUZZLE},{SOLUTION}")).exits(2).says("'note'");
    batch("sudoku", format!("puzzle,solution,guess\n{PUZZLE},{SOLUTION},x")).exits(2).says("--answer-column");
    batch("sudoku", format!("puzzle,model\nERROR,{SOLUTION}\n{PUZZLE},{SOLUTION}")).statuses("malformed correct");
    let objects = format!("{{\"puzzle\":\"{PUZZLE}\"}}\n{{\"puzzle\":\"{PUZZLE}\",\"answer\":\"{SOLUTION}\"}}");
    batch("sudoku", &objects).exits(2);
    batch("sudoku --answer-column answer", &objects).statuses("wrong correct");
}

#[test]
fn columns_by_name_and_number() {
    let table = format!("line,Solution,clues,guess\n#7,{SOLUTION},{PUZZLE},x\n# a comment\n");
    batch("sudoku --answer-column solution --keep line,4", &table).exits(0).has("input_line", "#7").has("4", "x");
    batch("sudoku --puzzle-column 3 --answer-column guess", &table).statuses("wrong");
    batch("sudoku --answer-column nope", &table).exits(2).says("nope");
    batch("sudoku --puzzle-column 3 --answer-column clues", &table).exits(2);
    batch("sudoku", format!("{{\"puzzle\":\"{CLASH}\",\"puzzle\":\"{PUZZLE}\"}}\n{{\"puzzle\":\"{PUZZLE}\"}}"))
        .statuses("malformed valid");
}

fn pattern(height: usize, width: usize) -> Vec<Vec<usize>> {
    let n = height * width;
    (0..n).map(|row| (0..n).map(|column| (row % height * width + row / height + column) % n + 1).collect()).collect()
}

#[test]
fn other_sizes_as_numbers() {
    for (height, width) in [(2, 2), (2, 3), (4, 4), (5, 5)] {
        let full = pattern(height, width);
        let text = |cell: &dyn Fn(usize, usize) -> usize| {
            lines(
                (0..full.len())
                    .map(|row| (0..full.len()).map(|it| cell(row, it).to_string()).collect::<Vec<_>>().join(" ")),
            )
        };
        let holes = text(&|row, column| if row == column { 0 } else { full[row][column] });
        let latin = text(&|row, column| (row + column) % full.len() + 1);
        let run = batch("sudoku --solve", format!("{holes}\n{latin}")).statuses("unique invalid").detail(1, "box 1");
        let cells: Vec<String> = full.concat().iter().map(usize::to_string).collect();
        assert_eq!(run.column("solution")[0], cells.join(if height > 3 { " " } else { "" }));
    }
}

#[test]
fn large_grids_keep_their_symbols() {
    let spelled = |symbols: &str| {
        pattern(4, 4).concat().iter().map(|&digit| symbols.as_bytes()[digit - 1] as char).collect::<String>()
    };
    for symbols in ["0123456789ABCDEF", "123456789abcdefg", "ABCDEFGHIJKLMNOP"] {
        let full = spelled(symbols);
        let puzzle = format!("...{}", &full[3..]);
        batch("sudoku", &full).statuses("solved");
        batch("sudoku --solve", &puzzle).has("solution", &full);
        batch("sudoku --solve", lines(rows(&puzzle, ""))).has("solution", &full);
    }
    let doubtful = spelled(".123456789ABCDEF");
    batch("sudoku --solve", &doubtful).exits(2).says("--symbols");
    batch("sudoku --solve --symbols 0123456789ABCDEF", &doubtful).has("solution", &spelled("0123456789ABCDEF"));
    let sixteen_lines = lines([".".repeat(16).as_str()].repeat(16));
    batch("sudoku", &sixteen_lines).exits(2).says("--size");
    batch("sudoku --size 16", &sixteen_lines).statuses("valid");
}

#[test]
fn the_step_limit() {
    batch("sudoku --solve --max-steps 3", ".".repeat(625)).exits(1).statuses("gave_up").has("solutions", "");
    batch("sudoku --solve", ".".repeat(625)).statuses("multiple");
}

#[test]
fn boxes_of_three_rows_of_two() {
    let full: String = pattern(3, 2).concat().iter().map(usize::to_string).collect();
    let clash = format!("1{}1{}", ".".repeat(12), ".".repeat(22));
    batch("sudoku", &full).statuses("invalid").says("--box-shape 3x2");
    batch("sudoku", format!("{} {full}", ".".repeat(36))).statuses("wrong").says("--box-shape 3x2");
    assert!(!batch("sudoku", "11".to_owned() + &full[2..]).exits(1).err.contains("--box-shape"));
    batch("sudoku --box-shape 3x2 --solve", lines([&format!(".{}", &full[1..]), &clash]))
        .statuses("unique invalid")
        .detail(1, "box 1: r1c1 and r3c2");
    batch("sudoku --box-shape 3x2 --size mixed", format!("id,puzzle\n1,{full}\n2,{PUZZLE}")).statuses("solved valid");
    batch("sudoku --box-shape 3x2 --symbols abcdef", full.bytes().map(|it| it - b'1' + b'a').collect::<Vec<u8>>())
        .statuses("solved");
    let framed = rows(&full, "").into_iter().map(|row| format!("{}|{}|{}", &row[..2], &row[2..4], &row[4..]));
    let drawn = batch("sudoku --box-shape 3x2 --echo --format pretty", lines(framed)).exits(0).out;
    assert!(drawn.contains("1  2 | 3  4 | 5  6"), "{drawn}");
    // Rows 1 and 3 share a band only where boxes are tall, and columns 1 and 3 a stack only where they are wide.
    let pair = |first: usize, second: usize| {
        (0..36)
            .map(|cell| {
                if cell == first {
                    '1'
                } else if cell == second {
                    '2'
                } else {
                    '.'
                }
            })
            .collect::<String>()
    };
    batch("sudoku --box-shape 3x2 --duplicates", lines([pair(0, 6), pair(0, 12), pair(0, 1), pair(0, 2)]))
        .statuses("valid duplicate valid valid");
    let made = batch("sudoku --generate 20 --seed 1 --box-shape 3x2", "").exits(0).out;
    batch("sudoku --box-shape 3x2 --minimal", made).exits(0).statuses(&["unique"; 20].join(" "));
    batch("sudoku --box-shape 3x2 --size 9", PUZZLE).exits(2).says("--size 6");
}
