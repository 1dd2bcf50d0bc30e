//! The same files, saved in other ways.

use std::io::Write;
use std::os::unix::ffi::OsStrExt;

use crate::samples::*;
use crate::support::*;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_layout_saved_in_every_way() {
    let ways: [fn(&str) -> Vec<u8>; 11] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replacen('\n', "\r\n", 3).into(),
        |text| text.trim_end().into(),
        |text| text.replace('\n', "  \n").into(),
        |text| format!("\u{feff}{text}\n\n\x1a").into(),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| [gzip(&text.as_bytes()[..9]), gzip(&text.as_bytes()[9..])].concat(),
        |text| [zstd(&text.as_bytes()[..9]), zstd(&text.as_bytes()[9..])].concat(),
        |text| gzip(&utf16(text, u16::to_le_bytes)),
    ];
    for (folder, command) in [("sudoku", "sudoku --echo"), ("sokoban", "sokoban"), ("queens", "nqueens --check")] {
        let save = |way: fn(&str) -> Vec<u8>| {
            let dir = Dir::with_samples();
            for path in fixtures(folder) {
                dir.file(
                    dir.path("d").join(path.file_name().unwrap()),
                    way(&std::fs::read_to_string(dir.path(&path)).unwrap()),
                );
            }
            dir.in_pieces(&format!("{command} d")).exits(1).out
        };
        let clean = save(|text| text.into());
        for (index, way) in ways.into_iter().enumerate() {
            assert_eq!(save(way), clean, "way {index}");
        }
    }
}

#[test]
fn tables_typed_in_other_ways() {
    let ways: [fn(&str) -> String; 11] = [
        |text| text.replace(',', ";"),
        |text| text.replace(',', "\t"),
        |text| text.replace(',', ", "),
        |text| lines(text.lines().map(|line| format!("\"{}\"", line.replace(',', "\", \"")))),
        |text| text.to_uppercase(),
        |text| format!("```csv\n{text}```\n"),
        |text| format!("Export of 3 March, 2025\n\n{text}"),
        |text| format!("My puzzles,,\n,,\n{text}"),
        |text| format!("sep=;\n{}", text.replace(',', ";")),
        |text| text.replace('\n', ",\n,,\n\n"),
        |text| lines(text.lines().zip(["", "0", "1"]).map(|(line, index)| format!("{index},{line}"))),
    ];
    let tables = [
        ("sudoku", format!("id,puzzle,solution\n7,{PUZZLE},{SOLUTION}\n8,{PUZZLE},x\n"), "correct wrong"),
        ("sokoban", "id,level,moves\n7,#####|#@$.#|#####,R\n8,###|#@###|# $.#|#####,dl\n".to_owned(), "solved illegal"),
        ("nqueens --check", "id,n,columns\n7,4,2 4 1 3\n8,4,1 2 3 4\n".to_owned(), "solved invalid"),
    ];
    for ((command, table, statuses), way) in tables.iter().flat_map(|table| ways.map(|way| (table, way))) {
        Dir::new()
            .file("t.csv", way(table))
            .in_pieces(&format!("{command} t.csv --keep id"))
            .statuses(statuses)
            .has("id", "7 8");
    }
}

#[test]
fn latin_1_is_read_as_such() {
    batch("sokoban", [b"Caf\xe9\n", CORRIDOR.as_bytes()].concat()).has("title", "Café");
    batch("sokoban", b"<a><Level Id='Caf\xe9 &amp; co'><L>#####</L><L>#@$.#</L><L>#####</L></Level></a>")
        .has("title", "Café & co");
    batch("sudoku --keep by", [b"{\"by\":\"Ren\xe9\",\"grid\":\"", PUZZLE.as_bytes(), b"\"}"].concat())
        .has("by", "René");
}

#[test]
fn utf16_that_ends_in_half_a_character() {
    let text = [utf16(&format!("{PUZZLE}\nx"), u16::to_le_bytes), vec![b'y']].concat();
    Dir::new().file("g.txt", text).in_pieces("sudoku g.txt").detail(1, "'x\u{fffd}'");
}

#[test]
fn a_quoted_excerpt_is_the_same_with_crlf() {
    Dir::new().file("q.json", "[[\"a\",\r\n\"b\"]]").in_pieces("nqueens --check q.json").detail(0, "'[\"a\", \"b\"]'");
}

#[test]
fn line_ends_do_not_decide_what_is_a_list() {
    let text = format!("[0, 1{}2]", "\r\n".repeat(20));
    Dir::new().file("g.json", text).in_pieces("sudoku g.json --input-format json").statuses("malformed");
}

#[test]
fn folders() {
    let dir = Dir::new();
    for name in ["d/b.txt", "d/B.TXT", "d/a/z.sdm", "d/.hidden.txt", "d/README.txt", "d/notes.md", "d/old/x.txt"] {
        dir.file(name, PUZZLE);
    }
    dir.file("d/c.txt.gz", gzip(PUZZLE.as_bytes())).file(std::ffi::OsStr::from_bytes(b"d/caf\xe9.txt"), PUZZLE);
    std::os::unix::fs::symlink("..", dir.path("d/a/loop")).unwrap();
    dir.shell("mkfifo d/pipe.txt").exits(0);
    let run = dir.everywhere("sudoku d --exclude old").exits(0).says("passed over 6 files");
    run.has("file", "d/B.TXT d/a/z.sdm d/b.txt d/c.txt.gz d/café.txt");
}

#[test]
fn what_holds_no_puzzle_never_passes() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = std::iter::repeat_with(|| rng.u8(..)).take(50_000).collect();
    for command in ["sudoku", "sokoban", "nqueens --check"] {
        batch(command, "").exits(2).says("empty");
        batch(command, "version https://git-lfs.github.com/spec/v1\n").exits(2).says("LFS");
        batch(command, b"PK\x03\x04 and so on").exits(2).says("Excel");
        for junk in [&noise[..], b"# a comment\n", b"[]", b"{}", b"<html><body>404</body></html>", &[0; 999]] {
            assert!(matches!(batch(command, junk).code, 1 | 2));
        }
    }
}
