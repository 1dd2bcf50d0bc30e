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
        with(&|rows| rows[4] = "[3,4,1,7,8,5,2,9,#6]".into()),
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

/// Grades a response that drafts `1234341221434321` and then goes on.
fn after_a_draft(puzzle: &str, rest: &str) -> Run {
    let answer = format!("1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n{rest}");
    batch("sudoku --extract last", serde_json::json!({"puzzle": puzzle, "answer": answer}).to_string())
}

#[test]
fn a_later_grid_wins_however_it_is_written() {
    let ways = [
        "It is 4321214334121234.",
        "```\n4 3 | 2 1\n2 1 | 4 3\n----+----\n3 4 | 1 2\n1 2 | 3 4\n```\nEach row has 1, 2, 3, 4.",
        "Row 1: 4 3 2 1\nRow 2: 2 1 4 3\nRow 3: 3 4 1 2\nRow 4: 1 2 3 4",
        "Row 1 = [4, 3, 2, 1]\nRow 2 = [2, 1, 4, 3]\nRow 3 = [3, 4, 1, 2]\nRow 4 = [1, 2, 3, 4]\nCheck row 2: 2 1 4 3",
        "<td>4</td> 3 \\mathbf{2} 1\n2 1 4 3\n3 4 1 2\n1 2 3 4",
        "{\"row1\": \"4321\", \"row2\": \"2143\", \"row3\": \"3412\", \"row4\": \"1234\"}",
        "1. 4321\n2. 2143\n3. 3412\n4. 1234",
        "grid = [[4, 3, 2, 1],\n[2, 1, 4, 3],\n[3, 4, 1, 2],\n[1, 2, 3, 4]]\nColumn 1: 4 2 3 1\nColumn 2: 3 1 4 2\nok",
        "4 & 3 & 2 & 1 \\\\ \\hline\n2 & 1 & 4 & 3 \\\\\n\\hline 3 & 4 & 1 & 2\n1 & 2 & 3 & 4",
    ];
    for way in ways {
        after_a_draft("4321214334121234", &format!("No, in this 4x4:\n{way}")).statuses("correct");
    }
}

#[test]
fn a_part_of_a_later_grid_hides_the_draft() {
    for part in [
        "4 3 2 1\n2 1 4 3\nand so on",
        "4 3",
        "It is 43212143341",
        "4321214334121235",
        "Row 1: 4 3 1 2\nThe rest stays.",
        "Column 1: 4 2 1 3",
        "[\n4,\n3,\n2,\n1,\n2\n]\nDone.",
    ] {
        after_a_draft("1234341221434321", &format!("No:\n{part}")).statuses("wrong");
    }
}

/// Each row as a list, with its cells written by `cell`.
fn listed(grid: &str, cell: impl Fn(u32) -> String, [open, between, close]: [&str; 3]) -> Vec<String> {
    let cells = |row: &String| row.chars().map(|it| cell(it.to_digit(10).unwrap_or(0))).collect::<Vec<_>>();
    rows(grid, "").iter().map(|row| format!("{open}{}{close}", cells(row).join(between))).collect()
}

#[test]
fn fields_as_python_prints_them() {
    let or_nan = |digit: u32| if digit == 0 { "nan".to_owned() } else { format!("{digit}.0") };
    let ways: [&dyn Fn(&str) -> String; 9] = [
        &|grid| format!("array([{}])", listed(grid, |it| it.to_string(), ["[", ", ", "]"]).join(",\n   ")),
        &|grid| format!("array([{}], dtype=float32)", listed(grid, |it| format!("{it}."), ["[", ", ", "]"]).join(",")),
        &|grid| format!("[{}]", listed(grid, |it| it.to_string(), ["array([", ", ", "], dtype=int8)"]).join("\n ")),
        &|grid| format!("[{}]", listed(grid, |it| format!("np.int64({it})"), ["[", ", ", "]"]).join(", ")),
        &|grid| format!("[{}]", listed(grid, |it| format!("{it}."), ["[", " ", "]"]).join("\n ")),
        &|grid| format!("[{}]", listed(grid, |it| it.to_string(), ["", " ", ""]).join(" ").replacen(' ', "\n ", 2)),
        &|grid| format!("({})", listed(grid, |it| it.to_string(), ["(", ", ", ")"]).join(", ")),
        &|grid| format!("[{}]", listed(grid, or_nan, ["[", ", ", "]"]).join(", ")),
        &|grid| format!("[{}]", listed(grid, or_nan, ["[", " ", "]"]).join("\n ").replace(".0", ". ")),
    ];
    for write in ways {
        let (good, bad) = (write(PUZZLE), write(CLASH));
        let fields = [&good, &bad, &good.replace('5', "5.5"), &good.replacen('5', "", 1)];
        let run = batch("sudoku --echo", format!("id,puzzle\n{}", lines(fields.map(|it| format!("1,\"{it}\"")))));
        assert_eq!(run.statuses("valid invalid malformed malformed").column("grid")[..2], [PUZZLE, CLASH], "{good}");
    }
}

#[test]
fn savetxt_yaml_and_frames_with_spaces() {
    let framed = |grid: &str, between: &str, bar: &str| {
        let boxes = |row: &String| [0, 3, 6].map(|at| rows(row, between)[at / 3].clone()).join(bar);
        let body: Vec<String> = rows(grid, "").iter().map(|row| format!("{bar}{}{bar}", boxes(row))).collect();
        let bands = body.chunks(3).map(|band| lines(band).replace('.', " ") + "+---+---+---+\n");
        "+---+---+---+\n".to_owned() + &bands.collect::<String>()
    };
    let ways: [&dyn Fn(&str) -> String; 9] = [
        &|grid| lines(listed(grid, |it| format!("{it}.000000000000000000e+00"), ["", " ", ""])),
        &|grid| lines([listed(grid, |it| format!("{it}.000000000000000000e+00"), ["", ",", ""]).join(",")]),
        &|grid| lines(listed(grid, |it| format!("{it}.0000000"), ["", " ", ""])),
        &|grid| "puzzle:\n".to_owned() + &lines(listed(grid, |it| it.to_string(), ["  - [", ", ", "]"])),
        &|grid| "- ".to_owned() + &lines(listed(grid, |it| it.to_string(), ["- '", "", "'"])),
        &|grid| framed(grid, " ", " | "),
        &|grid| framed(grid, " ", " │ "),
        &|grid| framed(grid, "", "|"),
        &|grid| framed(grid, "", " | "),
    ];
    let sparse = format!("{}{}", ".".repeat(9), &PUZZLE[9..]);
    for write in ways {
        let grids = [&sparse, PUZZLE, CLASH, SOLUTION];
        batch("sudoku --echo", grids.map(write).concat()).has("grid", &grids.join(" "));
    }
    let shifted = framed(PUZZLE, " ", " | ").replacen("| 7     |", "|  7    |", 1).replacen("8 7  ", "8 7 ", 1);
    batch("sudoku", shifted).statuses("malformed");
}

#[test]
fn opensudoku_exports_of_every_version() {
    let export = |version: u32, marks: &str| {
        let cell = |it: char| if it == '.' { format!("7|{marks}1|") } else { format!("{it}|{marks}0|") };
        format!("<a><game data=\"version: {version}&#10;{}\"/></a>", PUZZLE.chars().map(cell).collect::<String>())
    };
    for (version, marks) in [(2, "0|"), (3, "1|"), (4, "12|0|"), (5, "511|0|1|")] {
        batch("sudoku --echo", export(version, marks)).exits(0).has("grid", PUZZLE);
    }
    batch("sudoku", export(4, "0|")).statuses("malformed");
    batch("sudoku", export(6, "0|")).statuses("malformed").detail(0, "version '6'");
}

#[test]
fn an_index_without_a_name_and_ids_with_a_hash() {
    batch("sudoku --keep id", format!("\tid\tpuzzle\n0\tk\t{PUZZLE}")).statuses("valid").has("id", "k");
    batch("sudoku", format!("\t0\t1\n0\t{PUZZLE}\t{SOLUTION}")).statuses("correct");
    batch("sudoku", format!("#1,{CLASH}\n2,{PUZZLE}\n# 3,{CLASH}")).statuses("invalid valid invalid");
    batch("sudoku", format!("#1,{CLASH},{SOLUTION}\n2,{PUZZLE},{SOLUTION}")).statuses("invalid correct");
    batch("sudoku", format!("#{CLASH},{SOLUTION}\n# once, {CLASH}\n#1,a\n{PUZZLE},{SOLUTION}")).statuses("correct");
}
