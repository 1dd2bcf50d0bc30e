//! Entry points for the kernel benchmarks and the fuzz targets. None of this is promised to last.

use std::io::Cursor;
use std::sync::Arc;

use crate::puzzles::queens::checkpoint::Saved;
pub use crate::puzzles::queens::count::Method;
use crate::puzzles::queens::{self as nqueens, Problem, count::Count};
use crate::puzzles::sokoban::board::Board;
use crate::puzzles::sokoban::replay::{Replay, Rules};
use crate::puzzles::sokoban::script::{Actions, Script};
use crate::puzzles::sokoban::{self, Legend, ScriptFile, Scripts};
use crate::puzzles::sudoku::solve::{Limits, solve_all};
use crate::puzzles::sudoku::{self, Shape};
use crate::run::check::{self, Cutter, Input, Plan};
pub use crate::simd::Simd;
use crate::sinks::row::{RowFormat, Syntax};
use crate::source::table::TableFormat;
use crate::source::{InputError, Reading, Text};

/// How many of 64 lines of 9x9 grids break no rule.
pub fn sound_grids(simd: Simd, lines: &[[u8; 82]; 64]) -> u32 {
    sudoku::check::check(simd, lines, lines.len()).faulty.count_zeros()
}

/// How many 9x9 grids have one solution.
pub fn unique_grids(simd: Simd, grids: &[&[u8]]) -> usize {
    let solved = solve_all(simd, Shape::NINE, grids, Limits { solutions: 2, guesses: 0 });
    solved.counts.iter().filter(|count| count.solutions == 1).count()
}

pub fn queens(simd: Simd, n: u32, method: Method) -> u128 {
    let count = Count::new(&Problem::new(n, &[]).expect("no queen is fixed"), method);
    (0..count.units()).map(count.worker(simd)).sum()
}

/// A function that says whether a script solves a level.
pub fn replayer(simd: Simd) -> impl FnMut(&[u8], &[u8]) -> bool {
    let (mut board, mut replay, mut script) = (Board::default(), Replay::default(), Script::default());
    move |text, moves| {
        board.load(simd, text, None).is_ok()
            && replay.run(&mut board, moves, &Rules::default(), &mut script).is_ok()
            && replay.solves(&board)
    }
}

fn text_of(bytes: &[u8], reading: Reading) -> Result<Text, InputError> {
    Text::open(Box::new(Cursor::new(bytes.to_vec())), reading)
}

/// Reads some bytes whole on vectors, then in tiny pieces without, and panics unless the rows are the same.
fn read_both_ways<F>(bytes: &[u8], columns: Vec<&str>, open: F)
where
    F: Fn(Text) -> Result<Box<dyn Cutter>, InputError> + Clone + Send + 'static,
{
    let plan = Plan::new(RowFormat::new(Syntax::Csv, columns, false));
    plan.failures_wanted.store(3, std::sync::atomic::Ordering::Relaxed);
    plan.pictures_wanted.store(3, std::sync::atomic::Ordering::Relaxed);
    let tiny =
        Reading { read_bytes: 1 + bytes.len() % 7, chunk_bytes: 1 + bytes.len() % 97, ..Reading::new(Simd::Scalar) };
    let [whole, pieces] = [Reading::new(Simd::best()), tiny].map(|reading| {
        let (text, open) = (text_of(bytes, reading), open.clone());
        let (rows, is_whole) =
            check::rows_of(&plan, Input { name: "input".into(), size: None, open: Box::new(move || open(text?)) });
        (String::from_utf8(rows).expect("rows are UTF-8"), is_whole)
    });
    // A damaged archive fails at a point that depends on the size of the reads.
    let is_archive = matches!(bytes, [0x1f, 0x8b, ..] | [0x28, 0xb5, ..] | [_, 0x2a, 0x4d, 0x18, ..]);
    let is_damaged_archive = is_archive && !whole.1 && !pieces.1;
    assert!(is_damaged_archive || whole == pieces, "{whole:?} but in pieces {pieces:?}");
}

/// In the fuzz targets, the last byte chooses the flags.
pub fn fuzz_sudoku(bytes: &[u8]) {
    let Some((&flags, bytes)) = bytes.split_last() else { return };
    let settings = move |simd: Simd| sudoku::Settings {
        simd,
        complete: flags == 1,
        echo: flags == 2,
        solve: (flags == 3).then_some(Limits { solutions: 3, guesses: 50 }),
        layout: match flags {
            4 => Some(sudoku::Layout::Blocks),
            5 => Some(sudoku::Layout::Lines),
            6 => Some(sudoku::Layout::Table(TableFormat::Csv)),
            7 => Some(sudoku::Layout::Table(TableFormat::Json)),
            _ => None,
        },
        shape: Shape::ALL.get(usize::from(flags.wrapping_sub(16))).copied(),
        notation: None,
        puzzle_column: (flags == 8).then(|| "2".to_owned()),
        answer_column: None,
        no_answers: flags == 9,
        keep: Vec::new(),
    };
    let open = move |text: Text| {
        let simd = text.reading().simd;
        sudoku::open(text, Arc::new(settings(simd)))
    };
    read_both_ways(bytes, settings(Simd::Scalar).columns(), open);
}

/// What follows a NUL byte is a file of scripts.
pub fn fuzz_sokoban(bytes: &[u8]) {
    let Some((&flags, bytes)) = bytes.split_last() else { return };
    let settings = move |simd: Simd| sokoban::Settings {
        rules: Rules {
            actions: [Actions::Words, Actions::Gym, Actions::Urdl].get(usize::from(flags)).copied().unwrap_or_default(),
            max_moves: 10_000,
            strict_case: flags == 3,
            skips_blocked: flags == 4,
            stops_at_solve: flags == 5,
            measures: flags == 6,
        },
        legend: [Legend::Numeric, Legend::Ragen, Legend::ReasoningGym].get(usize::from(flags.wrapping_sub(7))).copied(),
        ..sokoban::Settings::new(simd)
    };
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let (levels, scripts) = (parts.next().unwrap_or_default(), parts.next().map(<[u8]>::to_vec));
    let open = move |text: Text| {
        let settings = Arc::new(settings(text.reading().simd));
        let file = scripts.as_ref().map(|bytes| text_of(bytes, text.reading())).transpose()?;
        let files = file.map(|file| Arc::new(ScriptFile::new(file, "scripts".into(), settings.rules.actions).into()));
        sokoban::open(
            text,
            "input".into(),
            Scripts { files: files.into_iter().collect(), reads_own: true, is_last: true },
            settings,
        )
    };
    read_both_ways(levels, settings(Simd::Scalar).columns(), open);
}

pub fn fuzz_queens(bytes: &[u8]) {
    let settings = Arc::new(crate::layouts::queens::Settings { format: None, keep: Vec::new() });
    read_both_ways(bytes, crate::layouts::queens::COLUMNS.to_vec(), move |text| {
        crate::layouts::queens::open(text, settings.clone())
    });
}

/// Tries the bytes as they are and with a right checksum. Whatever is accepted must survive being written again.
pub fn fuzz_checkpoint(bytes: &[u8]) {
    let sealed = [bytes, format!("crc32 {:08x}\n", crc32fast::hash(bytes)).as_bytes()].concat();
    for saved in [bytes, &sealed].into_iter().filter_map(|bytes| Saved::parse(bytes).ok()?) {
        assert_eq!(Saved::parse(saved.to_text().as_bytes()).ok().flatten().as_ref(), Some(&saved));
        let _ = nqueens::merge::merge(&[(String::new(), saved)]);
    }
}
