use crate::samples::*;
use crate::support::*;

#[test]
fn every_layout_gives_the_same_grids() {
    for path in fixtures("sudoku") {
        let run = Dir::with_samples().in_pieces(&format!("sudoku --echo {}", path.display())).exits(1);
        run.statuses("valid invalid solved").has("grid", &[PUZZLE, CLASH, SOLUTION].join(" "));
    }
}

#[test]
fn other_ways_to_write_a_grid() {
    let zeros = |grid: &str| grid.replace('.', "0");
    let ways: [&dyn Fn(&str) -> String; 14] = [
        &|grid| lines([grid.replace('.', "_")]),
        &|grid| lines([grid.replace('.', "-")]),
        &|grid| lines([grid.replace('.', "X") + "  ED=1.2/1.2"]),
        &|grid| lines([format!("\"{grid}\"")]),
        &|grid| lines([rows(grid, "").join(" ")]),
        &|grid| lines([rows(&zeros(grid), ",").join(",")]),
        &|grid| lines(zeros(grid).chars().map(String::from)),
        &|grid| lines(rows(grid, "\t")).replace('.', "-1"),
        &|grid| lines(rows(grid, ";")).replace('.', ""),
        &|grid| lines(rows(&zeros(grid), " ").iter().map(|row| format!("// {row}"))),
        &|grid| lines(rows(&zeros(grid), ", ").iter().map(|row| format!("[{row}]"))),
        &|grid| format!("12\n{}", lines(rows(grid, ""))),
        &|grid| lines(rows(&zeros(grid), ",")) + ",,,,,,,,\n",
        &|grid| {
            format!("[{}]\n", rows(grid, "’,‘").iter().map(|row| format!("[‘{row}’]")).collect::<Vec<_>>().join(","))
        },
    ];
    for write in ways {
        batch("sudoku --echo", [PUZZLE, CLASH, SOLUTION].map(write).concat())
            .has("grid", &[PUZZLE, CLASH, SOLUTION].join(" "));
    }
}

#[test]
fn a_damaged_line_costs_one_row() {
    let zeros = PUZZLE.replace('.', "0");
    let damage = [
        &PUZZLE[..79],
        &PUZZLE[..20],
        "................",
        "5.00274E+77",
        &"123456789".repeat(81),
        &format!("{PUZZLE}."),
    ];
    for line in damage {
        batch("sudoku", lines([line, PUZZLE, line, PUZZLE])).statuses("malformed valid malformed valid");
    }
    batch("sudoku", lines(["Easy ones", "2025-03-04", PUZZLE, "ERROR: timeout"]))
        .statuses("valid malformed")
        .says("'Easy ones'");
    batch("sudoku", lines([&zeros, &format!("1{}", &zeros[3..]), "1.2E+80"]))
        .detail(1, "spreadsheet")
        .detail(2, "spreadsheet");
    batch("sudoku", lines([PUZZLE, "#VALUE!"])).statuses("valid malformed");
    batch("sudoku", format!("puzzle,answer\n#REF!,{SOLUTION}\n{PUZZLE},{SOLUTION}")).statuses("malformed correct");
    batch("sudoku", "123456789".repeat(81)).detail(0, "pencil marks");
    batch("sudoku", lines(["3", PUZZLE, PUZZLE])).exits(2).says("states 3");
}

#[test]
fn two_short_lines_are_not_one_long_one() {
    let halves = format!("{}\n{}", &PUZZLE[..40], &PUZZLE[41..]);
    let (dir, run) = (Dir::new(), lines([PUZZLE].repeat(70)));
    let lines = dir
        .file("g.txt", format!("{run}{halves}\n{run}"))
        .everywhere("sudoku g.txt --only-failed")
        .has("line", "71 72");
    lines.says("2 of 142");
}

#[test]
fn a_damaged_block_costs_one_row() {
    let whole = rows(&PUZZLE.replace('.', "0"), " ");
    let with = |change: &dyn Fn(&mut Vec<String>)| {
        let mut rows = whole.clone();
        change(&mut rows);
        rows
    };
    let damaged = [
        with(&|rows| _ = rows.remove(4)),
        with(&|rows| rows.insert(4, "0 0 0 0 0 0 0 0 0".into())),
        with(&|rows| rows[4] = "0 0 0 0 0 0 0 0".into()),
        with(&|rows| rows[4] = "0 0 0 10 0 0 0 0".into()),
        with(&|rows| rows[4] = "0 0 0 0 o 0 0 0 0".into()),
        with(&|rows| rows.iter_mut().for_each(|row| *row = "5 - - - - - - - -".into())),
        with(&|rows| (rows[3], rows[4]) = ("0 ".repeat(8), "0 ".repeat(10))),
    ];
    for rows in damaged {
        let in_bands = |rows: &[String]| {
            [lines(&rows[..3]), lines(&rows[3..rows.len() - 3]), lines(&rows[rows.len() - 3..])].join("\n")
        };
        let texts = [
            [&rows, &whole, &rows, &whole].map(lines).join("\n"),
            [&rows, &whole, &rows, &whole].map(|rows| format!("Grid 01\n{}", lines(rows))).concat(),
            [&rows, &whole, &rows, &whole].map(|rows| in_bands(rows)).join("\n"),
        ];
        for text in texts {
            Dir::new()
                .file("g.txt", text)
                .in_pieces("sudoku g.txt")
                .exits(1)
                .statuses("malformed valid malformed valid");
        }
    }
    batch("sudoku", lines(&whole).repeat(2) + &lines(&whole[1..])).exits(2).says("do not divide");
    batch("sudoku", lines(&whole) + "\n5 3").statuses("valid malformed");
}

#[test]
fn a_damaged_table_row_costs_one_row() {
    let table = format!("note,puzzle\na,{PUZZLE}\n\"open,{PUZZLE}\nb,{PUZZLE}\n\"c\",{PUZZLE}\n\"last,{PUZZLE}\n");
    Dir::new().file("t.csv", table).in_pieces("sudoku t.csv").statuses("valid malformed valid valid malformed");
    let object = format!("{{\"id\": 1, \"puzzle\": \"{PUZZLE}\"}}");
    for cut in [1, 8, 9, 19, 30, object.len() - 1] {
        let text = lines([&object[..cut], &object, &object[..cut], "ERROR", &object]);
        Dir::new()
            .file("t.jsonl", text)
            .in_pieces("sudoku t.jsonl")
            .statuses("malformed valid malformed malformed valid");
    }
    batch("sudoku", format!("[{object},{object}")).exits(2).says("cut short");
}

#[test]
fn a_spreadsheets_blank_lines_around_a_grid() {
    let (grid, blank) = (lines(rows(PUZZLE, ",")).replace('.', ""), ",,,,,,,,\n");
    for text in [format!("Mine{blank}{blank}{grid}"), format!("{grid}{blank}{blank}"), format!("{blank}{grid}{blank}")]
    {
        batch("sudoku --echo", text).exits(0).has("grid", PUZZLE);
    }
    let first_row_blank = blank.to_owned() + grid.split_once('\n').unwrap().1;
    batch("sudoku --echo", &first_row_blank).has("grid", &(".".repeat(9) + &PUZZLE[9..]));
}

#[test]
fn stray_text_among_grids_of_81_numbers_is_a_record() {
    let numbers = rows(PUZZLE, " ").join(" ");
    batch("sudoku", lines([&numbers, "ERROR: timeout", &numbers])).statuses("valid malformed valid");
}

#[test]
fn a_header_of_unknown_names_is_told_from_a_title_and_from_a_row() {
    batch("sudoku", format!("Mine, easy\n\nid,p\n1,{PUZZLE}")).has("line", "4");
    batch("sudoku", format!("id,p\na,ERROR\nb,{PUZZLE}")).statuses("malformed valid");
}

#[test]
fn a_named_layout_overrides_detection() {
    batch("sudoku --input-format lines", lines(rows(PUZZLE, ""))).statuses(&["malformed"; 9].join(" "));
    batch("sudoku --input-format blocks", lines(rows(PUZZLE, ""))).statuses("valid");
    batch("sudoku --input-format csv --keep 1", format!("a,{PUZZLE}")).has("1", "a");
    batch("sudoku --input-format json", PUZZLE).statuses("malformed");
    batch("sudoku --input-format lines --keep id", PUZZLE).exits(2).says("--keep");
}

#[test]
fn a_row_that_lacks_its_closing_bracket_is_not_passed_over() {
    let attempt = |extra: &str| {
        format!(r#"{{"puzzle": "1...............", "answer": "[[1,2,3,4],{extra}[3,4,1,2],[2,1,4,3],[4,3,2,1]]"}}"#)
    };
    batch("sudoku", lines(["", "[4,4,4,4,"].map(attempt))).statuses("correct wrong").detail(1, "is not a grid");
}

#[test]
fn a_line_of_too_many_grids_fails_and_is_not_cut_short() {
    let grid = "1 2 3 4 3 4 1 2 2 1 4 3 4 3 2 1 ";
    batch("sudoku --size 4", lines([grid, &grid.repeat(65_537)])).statuses("solved malformed");
}
