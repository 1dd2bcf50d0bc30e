//! The fast path, and files that several workers parse. `--simd scalar` matches no pattern, and so is the oracle.

use puzzle_batch::internals::passes;

use crate::samples::{CLASH, PUZZLE};
use crate::series::{self, Series};
use crate::support::{Dir, LEVELS, Run, Running, eventually};

const RECORDS: usize = 600;

const EVENTS: [&str; 3] = ["matched ", "guessed ", "gathered "];

/// A run, with how many records a pattern matched, how many splits were parsed before their turn, and how many boards of
/// queens the kernel read.
fn traced(dir: &Dir, arguments: &str, chunk_bytes: usize) -> (Run, [usize; 3]) {
    let mut command = dir.command(arguments);
    command.env("BATCH_TRACE", "1").env("BATCH_CHUNK_BYTES", chunk_bytes.to_string());
    let run = Running::start(command).feed(b"");
    let sum = |event: &str| run.err.lines().filter_map(|it| it.strip_prefix(event)?.parse::<usize>().ok()).sum();
    let counts = EVENTS.map(sum);
    (run, counts)
}

/// The summary without its timing, and any error.
fn report(run: &Run) -> Vec<&str> {
    let is_traced = |line: &&str| EVENTS.iter().any(|event| line.starts_with(event));
    run.err.lines().filter(|line| !is_traced(line)).map(|line| line.split(" in ").next().unwrap()).collect()
}

fn assert_same(run: &Run, oracle: &Run, what: &str) {
    let differing = run.out.lines().zip(oracle.out.lines()).find(|(row, expected)| row != expected);
    assert_eq!((differing, run.out.len(), run.code), (None, oracle.out.len(), oracle.code), "{what}");
    assert_eq!(report(run), report(oracle), "{what}");
}

#[test]
fn each_kind_of_file_is_matched_at_every_level() {
    let dir = Dir::new();
    for series @ Series { command, record, .. } in &series::all() {
        for line_end in ["\n", "\r\n"] {
            dir.file("a", series.text(RECORDS, 1).replace('\n', line_end));
            let (oracle, [matched, ..]) = traced(&dir, &format!("{command} a -j 1 --simd scalar"), 1 << 16);
            assert_eq!((oracle.column("line").len(), oracle.code, matched), (RECORDS, 1, 0), "{record:?}");
            assert!(!oracle.out.contains("malformed"), "{record:?}");
            for level in &LEVELS[1..] {
                let what = format!("{record:?} with {line_end:?} at {level}");
                let (run, [matched, _, gathered]) = traced(&dir, &format!("{command} a -j 1 --simd {level}"), 1 << 16);
                assert_same(&run, &oracle, &what);
                assert!(matched > RECORDS * 2 / 3, "only {matched} match: {what}");
                let has_plain_boards = command.starts_with("nqueens") && !record.contains(": %q");
                assert!(!has_plain_boards || gathered > RECORDS * 2 / 3, "only {gathered} are gathered: {what}");
            }
        }
    }
}

#[test]
fn each_kind_of_file_is_parsed_by_several_workers() {
    let dir = Dir::new();
    for series @ Series { command, record, .. } in &series::all() {
        // One worker reads a small file whole.
        dir.file("a", series.text(200_000 / series.text(1, 2).len(), 2));
        let (oracle, _) = traced(&dir, &format!("{command} a -j 1 --simd scalar"), 1 << 16);
        // A split is guessed only while the one before is unfinished, which depends on how the threads run.
        eventually(&format!("a guess that is right in {record:?}"), || {
            let (run, [_, guessed, _]) = traced(&dir, &format!("{command} a -j 3"), 1000);
            assert_same(&run, &oracle, record);
            (guessed > 0).then_some(())
        });
    }
}

#[test]
fn kept_columns_and_other_formats_are_the_same_on_the_fast_path() {
    let dir = Dir::new();
    for series in series::all().iter().filter(|it| it.head.contains("id") || it.record.contains("\"id\"")) {
        dir.file("a", series.text(RECORDS, 3));
        let others = ["--only-failed", "--fail-fast", "--duplicates", "--group-by status", "--format json"];
        for flags in ["--keep id", "--keep id --format jsonl", "--format pretty"].into_iter().chain(others) {
            let arguments = format!("{} a {flags} -j 2", series.command);
            let (oracle, _) = traced(&dir, &format!("{arguments} --simd scalar"), 5000);
            let (run, [matched, ..]) = traced(&dir, &arguments, 5000);
            assert_same(&run, &oracle, &arguments);
            assert_eq!(run.code, 1, "{arguments}: {}", run.err);
            assert!(matched > 0 || flags == "--fail-fast" || LEVELS.len() == 1, "{:?} {flags}", series.record);
        }
    }
}

#[test]
fn a_record_in_the_place_of_a_comment_or_a_number_is_judged() {
    let dir = Dir::new();
    for comment in ["# note", "# easy, by Ann"] {
        let noted = format!("{comment}\n{PUZZLE}\n").repeat(20);
        let run = dir.file("a", format!("{noted}# 7,{CLASH}\n{PUZZLE}\n{noted}")).everywhere("sudoku a --only-failed");
        run.has("line", "41").statuses("invalid");
    }
    let titled = |title: &str| format!("{title}\n1234\n3412\n2143\n4321\n\n");
    let text = [titled("9999").repeat(20), titled("1134"), titled("9999").repeat(20)].concat();
    dir.file("a", text).everywhere("sudoku a --only-failed").has("line", "121").detail(0, "found 5 rows");
}

#[test]
fn a_bare_return_ends_a_line_wherever_a_read_ends() {
    let dir = Dir::new();
    for line_end in ["\n", "\r\n"] {
        let grids = format!("{PUZZLE}{line_end}").repeat(40);
        dir.file("a", format!("{grids}{CLASH}\r{grids}\r{CLASH}\r{grids}{CLASH}"));
        for read_bytes in (400..490).chain([1, 82, 83]) {
            let mut command = dir.command("sudoku a --only-failed --expect 123 -j 1");
            command.env("BATCH_READ_BYTES", read_bytes.to_string());
            Running::start(command).feed(b"").exits(1).has("line", "41 83 124").statuses("invalid invalid invalid");
        }
    }
}

#[test]
fn a_title_starts_after_any_kind_of_space() {
    let text = ";\u{a0}\x0b7\n\n#####\n#@$.#\n#####\n\nR\n\n".repeat(60);
    Dir::new().file("a", text).everywhere("sokoban a").has("title", &["7"; 60].join(" "));
}

#[test]
fn a_long_number_makes_a_script_of_a_value_after_any_number_of_titles() {
    let level = |number: u32| format!("Passage: L {number}\n\n#####\n#@$.#\n#####\n\nR\n\n");
    let text = [level(7).repeat(60), level(1234567), level(7).repeat(60)].concat();
    Dir::new().file("a", text).everywhere("sokoban a --only-failed").has("line", "481").statuses("malformed");
}

#[test]
fn a_dot_in_a_note_is_no_cell() {
    let grid = |note: &str| format!("1,2,3,# {note}\n3,4,1,2\n2,1,4,3\n4,3,2,1\n\n");
    let text = [grid(".").repeat(20), grid("4"), grid(".").repeat(20)].concat();
    let run = Dir::new().file("a", text).everywhere("sudoku a");
    assert_eq!(run.column("clues"), ["15"; 41]);
}

#[test]
fn a_title_after_two_spaces_is_whole() {
    let titles: Vec<String> = (0..30).map(|number| format!("Room{}", number * number)).collect();
    let levels: String =
        titles.iter().map(|it| format!("#####\n#@$.#\n#####\nTitle:  {it}\n\nSolution\nR\n\n")).collect();
    Dir::new().file("a", levels).everywhere("sokoban a").has("title", &titles.join(" "));
}

#[test]
fn words_beside_a_grid_are_read_alike_on_any_line() {
    let (usual, odd) =
        (format!("{PUZZLE} a b c d e f g h\n"), format!("{PUZZLE}{}\n", " 1n1n1n1n1n1n1n1n1n1n1n1n1".repeat(8)));
    Dir::new().file("a", [&*odd, &usual.repeat(30), &odd, &usual].concat()).everywhere("sudoku a").exits(0);
}

#[test]
fn a_size_beyond_the_limit_is_malformed_among_matched_rows() {
    for (usual, odd) in [("4", "99999999999999"), ("\"4\"", "\"3000000\"")] {
        let rows = format!("{usual},2 4 1 3\n").repeat(300);
        let text = format!("n,columns\n{rows}{odd},2 4 1 3\n{rows}");
        let run = Dir::new().file("a", text).everywhere("nqueens --check a --only-failed");
        run.has("line", "302").statuses("malformed").detail(0, "expected 1 to 2,000,000");
    }
}

#[test]
fn a_list_that_starts_like_the_row_of_one_queen_is_a_list() {
    let lists = "2,4,1,3\n".repeat(50);
    let run = Dir::new().file("a", format!("{lists}1,1,1,4\n{lists}")).everywhere("nqueens --check a --only-failed");
    run.has("line", "51").statuses("invalid");
}

#[test]
fn keys_with_lone_surrogates_are_read_alike_in_a_list_and_on_a_line() {
    let record = format!(r#"{{"puzzle": "{PUZZLE}", "\ud800": 1, "\udc00": 2}}"#);
    for text in [format!("[{record}]"), record] {
        Dir::new().file("a", text).everywhere("sudoku a").statuses("malformed").detail(0, "is given twice");
    }
}

#[test]
fn a_board_with_a_nul_keeps_its_own_title_and_script() {
    let level = |row: &str, title: &str| format!("#####\n{row}\n#####\nTitle: {title}\n\nSolution\nR\n\n");
    let text = [level("#@$.#", "a"), level("#@$\0#", "b"), level("#@$.#", "c")].concat();
    let run = Dir::new().file("a", text).everywhere("sokoban a");
    run.has("title", "a b c").has("level", "1 2 3").statuses("solved bad_level solved").detail(1, "NUL");
}

#[test]
fn damaged_json_values_keep_their_rows_when_the_last_is_cut_short() {
    let run = Dir::new().file("a", "[4, 1, 5\nnote\n".repeat(3)).in_pieces("nqueens --check a");
    assert!(run.err.contains("line 5: the file ends inside a JSON value"), "{}", run.err);
    run.exits(2).has("line", "1 3").statuses("malformed malformed");
}

/// Replaces, adds or drops a few bytes, as editors, crashes and merges do.
fn damage(text: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let pieces = [
        "",
        "",
        "\n",
        "\n\n",
        "\r",
        " ",
        "\t",
        ",",
        ";",
        ":",
        "\"",
        "'",
        "\\",
        "#",
        "\n#",
        "|",
        "{",
        "}",
        "[",
        "]",
        "0",
        "1",
        "9",
        ".",
        "-",
        "x",
        "Q",
        "R",
        "@",
        "$",
        "\0",
        "é",
        "\u{a0}",
        "\u{feff}",
        "\n<<<<<<< ours\n",
        "null",
        "\n; note\n",
    ];
    let start = random.usize(text.len() / 3..text.len());
    let end = text.len().min(start + random.choice([0, 1, 1, 1, 2, 10, 90]).unwrap());
    let earlier = text[random.usize(..start)..].iter().take(random.usize(..200)).copied().collect();
    let added = if random.u8(..8) == 0 { earlier } else { random.choice(pieces).unwrap().as_bytes().to_vec() };
    text.splice(start..end, added);
}

#[test]
fn damage_gives_the_same_rows_with_the_fast_path_and_without() {
    let mut random = fastrand::Rng::with_seed(20);
    for series in series::all() {
        let mut texts = std::iter::repeat_with(|| series.text(24, random.u64(..)));
        let clean = texts.find(|text| !passes(series.command, text.as_bytes())).unwrap();
        for round in 0..150 {
            let mut text = if round % 4 == 0 { clean.replace('\n', "\r\n") } else { clean.clone() }.into_bytes();
            (0..=round % 3).for_each(|_| damage(&mut text, &mut random));
            // It reads the text both ways, and panics if they differ.
            assert!(!passes(series.command, &text), "this passes: {}", String::from_utf8_lossy(&text));
        }
    }
}

#[test]
fn damage_gives_the_same_rows_with_any_number_of_workers() {
    let (dir, mut random) = (Dir::new(), fastrand::Rng::with_seed(21));
    for series @ Series { command, record, .. } in &series::all() {
        for round in 0..4 {
            let mut text = series.text(RECORDS, round).into_bytes();
            (0..1 + 10 * round).for_each(|_| damage(&mut text, &mut random));
            dir.file("a", text);
            let (oracle, _) = traced(&dir, &format!("{command} a -j 1 --simd scalar"), 1 << 16);
            let (run, _) = traced(&dir, &format!("{command} a -j 4"), random.usize(64..3000));
            assert_same(&run, &oracle, &format!("{record:?}, round {round}"));
        }
    }
}
