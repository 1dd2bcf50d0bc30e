//! The format and the compression that the name of `--output` chooses.

use std::fs;

use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::Value;

use crate::samples::PUZZLE;
use crate::support::*;

const NAMES: [(&str, &[u8]); 9] = [
    ("a.jsonl", b"{"),
    ("a.NDJSON", b"{"),
    ("a.json", b"[{"),
    ("a.tsv", b""),
    ("a.Parquet", b"PAR1"),
    ("a.csv.gz", b"\x1f\x8b"),
    ("a.json.GZ", b"\x1f\x8b"),
    ("a.tsv.zst", b"\x28\xb5"),
    ("a.out", b""),
];

#[test]
fn whatever_holds_a_puzzle_reads_back_with_no_flag() {
    let jobs = [
        ("sudoku --generate 30 --seed 1 --steps", "sudoku", "30 correct"),
        ("sudoku p.txt --solve --echo", "sudoku", "2 correct"),
        ("sokoban --generate 5 --seed 1 --size 7 --boxes 2", "sokoban", "5 solved"),
        ("nqueens 8 --boards", "nqueens --check", "92 solved"),
    ];
    for ((writing, reading, result), (name, start)) in jobs.into_iter().flat_map(|job| NAMES.map(|name| (job, name))) {
        let dir = Dir::new();
        dir.file("p.txt", lines([PUZZLE; 2])).run(&format!("{writing} -o {name}")).exits(0);
        assert!(fs::read(dir.path(name)).unwrap().starts_with(start), "{writing} -o {name}");
        dir.run(&format!("{reading} {name}")).exits(0).says(result);
    }
}

#[test]
fn json_and_tsv_have_the_values_of_their_kin() {
    let dir = Dir::new();
    dir.file("a.csv", format!("id,puzzle\n\"a\tb, \"\"c\"\"\",{PUZZLE}\n=x,short\n"));
    let out = |format: &str| dir.run(&format!("sudoku a.csv --keep id --steps --format {format}")).out;
    let objects: Vec<Value> = out("jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(serde_json::from_str::<Value>(&out("json")).unwrap(), Value::Array(objects));
    let rows = |format: &str, separator: u8| {
        let reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .from_reader(std::io::Cursor::new(out(format)));
        reader.into_records().map(Result::unwrap).collect::<Vec<_>>()
    };
    assert_eq!(rows("tsv", b'\t'), rows("csv", b','));
    dir.run("nqueens 3 --format json").prints("[]\n");
}

#[test]
fn parquet_is_the_same_however_it_was_cut_and_has_bounded_groups() {
    let dir = Dir::new();
    dir.file("a.txt", lines([PUZZLE]).repeat(600_000));
    dir.run("sudoku a.txt -j 1 -o a.parquet").exits(0);
    dir.run("sudoku a.txt -j 3 -o b.parquet").exits(0);
    assert!(fs::read(dir.path("a.parquet")).unwrap() == fs::read(dir.path("b.parquet")).unwrap());
    let file = SerializedFileReader::new(fs::File::open(dir.path("a.parquet")).unwrap()).unwrap();
    let groups = file.metadata().row_groups();
    assert!(groups.len() > 1 && groups.iter().map(|it| it.num_rows()).sum::<i64>() == 600_000);
}

#[test]
fn a_format_that_does_not_fit_its_file_is_refused_and_a_signal_leaves_none() {
    let dir = Dir::new();
    dir.run("nqueens 4 --format parquet").exits(2).says("-o");
    dir.run("nqueens 4 -o a.parquet.gz").exits(2).says("compressed");
    dir.run("sudoku --summary-only -o a.parquet").exits(2).says("--summary-only");
    for name in ["a.parquet", "a.json"] {
        let mut running = dir.start(&format!("sudoku --generate 999999999 -o {name}"));
        eventually("the hidden file", || dir.names().pop());
        running.signal(Signal::INT);
        assert_eq!((running.code(), dir.names().len()), (130, 0));
    }
    dir.run("nqueens 4 --format csv -o a.json").exits(0);
    assert!(dir.read("a.json").starts_with("n,index"));
}
