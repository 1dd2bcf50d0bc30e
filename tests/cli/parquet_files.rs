//! Parquet. pyarrow and DuckDB wrote the fixtures, and the flat files are written here.

use std::sync::Arc;

use parquet::basic::{Compression, Encoding};
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::samples::*;
use crate::support::*;

/// Columns of strings, in small pages and in row groups of 700. An empty string is a null.
fn parquet(columns: &[(&str, Vec<String>)], codec: Compression) -> Vec<u8> {
    written(columns, WriterProperties::builder().set_compression(codec))
}

fn written(columns: &[(&str, Vec<String>)], properties: WriterPropertiesBuilder) -> Vec<u8> {
    let fields: String = columns.iter().map(|(name, _)| format!("optional binary {name} (UTF8);")).collect();
    let schema = Arc::new(parse_message_type(&format!("message m {{ {fields} }}")).unwrap());
    let properties = properties.set_write_batch_size(50).set_data_page_row_count_limit(150);
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties.build())).unwrap();
    for group in 0..columns[0].1.len().div_ceil(700) {
        let mut group_writer = writer.next_row_group().unwrap();
        for (_, texts) in columns {
            let texts = texts.chunks(700).nth(group).unwrap();
            let values: Vec<ByteArray> =
                texts.iter().filter(|it| !it.is_empty()).map(|it| it.as_str().into()).collect();
            let levels: Vec<i16> = texts.iter().map(|it| i16::from(!it.is_empty())).collect();
            let mut column = group_writer.next_column().unwrap().unwrap();
            column.typed::<ByteArrayType>().write_batch(&values, Some(&levels), None).unwrap();
            column.close().unwrap();
        }
        group_writer.close().unwrap();
    }
    writer.into_inner().unwrap()
}

fn cycle(texts: &[&str], len: usize) -> Vec<String> {
    texts.iter().cycle().take(len).map(|it| it.to_string()).collect()
}

#[test]
fn every_codec_gives_the_rows_of_the_same_csv() {
    let ids = (0..2000).map(|id| format!("r{id}")).collect();
    let columns = [
        ("id", ids),
        ("puzzle", cycle(&[PUZZLE, CLASH, "x"], 2000)),
        ("answer", cycle(&[SOLUTION, "", PUZZLE, SOLUTION], 2000)),
    ];
    let rows = (0..2000).map(|row| columns.each_ref().map(|(_, texts)| texts[row].as_str()).join(","));
    let expected = batch("sudoku --keep id", format!("id,puzzle,answer\n{}", lines(rows)));
    use Compression::*;
    for codec in
        [UNCOMPRESSED, SNAPPY, LZ4_RAW, GZIP(Default::default()), BROTLI(Default::default()), ZSTD(Default::default())]
    {
        let run = Dir::new().file("t", parquet(&columns, codec)).in_pieces("sudoku t --keep id -j 3");
        assert!(["id", "status", "detail"].iter().all(|name| run.column(name) == expected.column(name)), "{codec}");
        assert_eq!(run.column("line")[1999], "2000");
    }
}

#[test]
fn nested_columns_read_as_json() {
    let dir = Dir::with_samples();
    dir.in_pieces("sudoku fixtures/parquet/nested.parquet --records tries[] --answer-column text --keep n,day")
        .statuses("correct wrong malformed malformed malformed wrong")
        .has("line", "1 1 2 3 4 4")
        .has("n", "[1,null]     []")
        .has("day", "2025-03-04 2025-03-04 2025-03-04 2025-03-04  ");
    dir.in_pieces("sudoku fixtures/parquet/nested.parquet --answer-column tries[-1].text --keep tags,tags.c,score,big")
        .has("tags", "{\"a\":1,\"b\":null} {}  {\"c\":3}")
        .has("tags.c", "   3")
        .has("score", "0.5   2.0")
        .has("big", "18446744073709551615 0 1 ");
    dir.run("sudoku fixtures/parquet/nested.parquet").exits(2).says("tries[0].text");
}

#[test]
fn only_the_columns_in_use_are_decoded() {
    let columns = [("note", cycle(&["n"], 10)), ("level", cycle(&[CORRIDOR], 10)), ("moves", cycle(&["R"], 10))];
    let mut file = parquet(&columns, Compression::SNAPPY);
    file[4..12].fill(0xff);
    let dir = Dir::new();
    dir.file("t", file).run("sokoban t --moves-column moves").exits(0).says("10 solved");
    dir.run("sokoban t --moves-column moves --keep note").exits(2).says("t: ");
}

#[test]
fn an_answer_named_column_is_seen_in_any_row_group() {
    let mut completions = cycle(&[""], 1000);
    completions[900] = "I give up".to_owned();
    let file = parquet(&[("puzzle", cycle(&[PUZZLE], 1000)), ("completion", completions)], Compression::SNAPPY);
    Dir::new().file("t", file).run("sudoku t").exits(2).says("line 901");
}

#[test]
fn in_a_folder_and_on_a_pipe() {
    let file = parquet(&[("puzzle", cycle(&[SOLUTION], 2))], Compression::SNAPPY);
    let dir = Dir::new();
    dir.file("d/a.txt", PUZZLE).file("d/b.parquet", &file);
    dir.run("sudoku d").statuses("valid").says("--input-format parquet");
    dir.run("sudoku d --input-format parquet").statuses("solved solved");
    dir.run("sudoku d/a.txt --input-format parquet").exits(2).says("not a Parquet file");
    batch("sudoku", file).exits(2).says("pipe");
}

#[test]
fn damage_is_an_error_of_that_file_and_loses_no_row_in_silence() {
    let flat = parquet(&[("puzzle", cycle(&[PUZZLE, SOLUTION], 800))], Compression::SNAPPY);
    let nested = std::fs::read(format!("{ROOT}/data/logs/set.parquet")).unwrap();
    let mut rng = fastrand::Rng::with_seed(3);
    for (whole, flags, rows) in [(flat, "", 800), (nested, "--puzzle-column metadata.puzzle --answer-column answer", 3)]
    {
        let dir = Dir::new();
        for at in 4..whole.len() {
            let mut hurt = whole.clone();
            hurt[at] = if rng.bool() { 0xff } else { rng.u8(..) };
            hurt.truncate(if at % 50 == 0 { at + 1 } else { usize::MAX });
            dir.file(format!("d/{at}.parquet"), hurt);
        }
        let run = dir
            .shell(&format!("ulimit -d 400000; batch sudoku d --input-format parquet {flags} --group-by file -j 2"))
            .exits(2);
        let counts: std::collections::HashMap<String, String> =
            run.column("file").into_iter().zip(run.column("records")).collect();
        for name in (4..whole.len()).map(|at| format!("d/{at}.parquet")) {
            assert!(counts.get(&name) == Some(&rows.to_string()) || run.err.contains(&format!("{name}:")), "{name}");
        }
    }
}

#[test]
fn a_count_in_a_delta_encoding_is_not_believed() {
    for encoding in [Encoding::DELTA_BYTE_ARRAY, Encoding::DELTA_LENGTH_BYTE_ARRAY] {
        let properties = WriterProperties::builder().set_dictionary_enabled(false).set_encoding(encoding);
        let whole = written(&[("puzzle", cycle(&[PUZZLE, SOLUTION, &PUZZLE.replace('.', "0")], 140))], properties);
        let dir = Dir::new();
        dir.file("whole", &whole).run("sudoku whole --expect 140").exits(0);
        for at in 4..400 {
            dir.file(format!("d/{at}.parquet"), [&whole[..at], b"\xff\xff\xff\xff\x07", &whole[at + 5..]].concat());
        }
        dir.shell("ulimit -d 400000; batch sudoku d --input-format parquet --summary-only -j 2").exits(2);
    }
}

#[test]
fn duckdb_may_put_a_row_groups_lists_in_one_page() {
    let run = Dir::with_samples()
        .shell("ulimit -d 1000000; batch sudoku fixtures/parquet/duckdb.parquet --group-by took -j 2");
    run.exits(0).has("records", "122880").has("took", "P0M1DT3.5S");
}

/// The rows are a puzzle, a clash, a null, a list that is short, and a puzzle with 10 in its first cell.
#[test]
fn lists_of_numbers_are_grids_and_still_read_as_json() {
    let dir = Dir::with_samples();
    let run = |flags: &str| dir.in_pieces(&format!("sudoku fixtures/parquet/lists.parquet {flags}"));
    for column in ["int8", "uint64", "nested", "nulls", "floats"] {
        let run = run(&format!("--puzzle-column {column} --no-answers --echo"));
        assert_eq!(run.column("grid")[..2], [PUZZLE, CLASH], "{column}");
        run.statuses("valid invalid malformed malformed malformed");
    }
    let kept = run("--puzzle-column int8 --no-answers --keep nested,nulls,floats,nested[1][2]");
    let starts = [("nested", "[[6,3,4,0,0,0,7,0,0],[9,"), ("nulls", "[[6,3,4,null,"), ("floats", "[6.0,3.0,4.0,null,")];
    assert!(starts.iter().all(|(name, start)| kept.column(name)[0].starts_with(start)), "{}", kept.out);
    kept.has("nested[1][2]", "5 5  5 5");
    run("--puzzle-column ragged --no-answers").statuses("malformed malformed malformed malformed malformed");
}

#[test]
fn references_and_late_answers_are_decoded_unasked() {
    let (puzzle, swapped) =
        (SOLUTION.replace(['1', '2'], "."), SOLUTION.replace('1', "x").replace('2', "1").replace('x', "2"));
    let late = [cycle(&[""], 1999), cycle(&[OTHER], 1)].concat();
    let columns = [("p", cycle(&[&puzzle], 2000)), ("solution", cycle(&[SOLUTION], 2000)), ("x", late)];
    let dir = Dir::new();
    dir.file("late", parquet(&columns, Compression::SNAPPY)).run("sudoku late").exits(2).says("line 2000");
    let columns = [columns[0].clone(), columns[1].clone(), ("a", cycle(&[&swapped], 2000))];
    dir.file("t", parquet(&columns, Compression::SNAPPY));
    dir.run("sudoku t --puzzle-column p --answer-column a --group-by status").statuses("differs");
}

#[test]
fn a_schema_nested_past_the_limit_is_refused() {
    // In Thrift's compact form: a version, groups named `a` of one child each, a leaf, no rows and no row groups.
    let file = |depth: u16| {
        let (group, leaf) = (b"\x35\x02\x18\x01a\x15\x02\x00", b"\x15\x02\x25\x02\x18\x01a\x00");
        let list = [0x15, 2, 0x19, 0xfc, (depth + 2) as u8 | 0x80, ((depth + 2) >> 7) as u8];
        let footer = [&list[..], &group.repeat(usize::from(depth) + 1), leaf, b"\x16\x00\x19\x0c\x00"].concat();
        [b"PAR1", &footer[..], &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat()
    };
    for (depth, cause) in [(64, "no column holds"), (65, "limit of 64"), (16_000, "limit of 64")] {
        Dir::new().file("t", file(depth)).run("sudoku t").exits(2).says(cause);
    }
}

#[test]
fn pages_that_are_too_large_together_are_refused_unless_they_are_not_read() {
    let names = (0..12).map(|index| format!("required binary c{index} (UTF8);")).collect::<String>();
    let schema = Arc::new(parse_message_type(&format!("message m {{ {names} }}")).unwrap());
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(Default::default()))
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_data_page_size_limit(1 << 30);
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties.build())).unwrap();
    let mut group = writer.next_row_group().unwrap();
    for index in 0..12 {
        let value = ByteArray::from(if index == 0 { PUZZLE.into() } else { vec![b'n'; 1 << 20] });
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<ByteArrayType>().write_batch(&vec![value; 100], None, None).unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    let dir = Dir::new();
    dir.file("t", writer.into_inner().unwrap());
    let capped = |flags: &str| dir.shell(&format!("ulimit -d 600000; batch sudoku t -j 8 --summary-only {flags}"));
    capped("").exits(2).says("limit of 1 GiB");
    capped("--puzzle-column c0 --no-answers --keep c1,c2").exits(0).says("100 valid");
}
