//! Entry points for the kernel benchmarks and the fuzz targets. None of this is a stable interface.

use std::io::Cursor;
use std::sync::Arc;

use crate::layouts::settings::InputSettings;
use crate::layouts::sokoban::{self, ScriptFile};
use crate::layouts::sudoku;
use crate::layouts::tasks::Tasks;
use crate::puzzles::queens::count::Count;
pub use crate::puzzles::queens::count::Method;
use crate::puzzles::queens::problem::Problem;
use crate::puzzles::sokoban::level::Level;
use crate::puzzles::sokoban::position::Position;
use crate::puzzles::sokoban::replay::{Replay, Rules};
use crate::puzzles::sokoban::script::Script;
use crate::puzzles::sokoban::xsb;
use crate::puzzles::sudoku::check::check;
use crate::puzzles::sudoku::grid::Grid;
use crate::puzzles::sudoku::judge::Judge;
use crate::puzzles::sudoku::shape::Shape;
use crate::puzzles::sudoku::solve::{Limits, solve_all};
use crate::run::check::{Description, Input, Job, Task, rows_of};
use crate::run::queens::check::QueensJob;
use crate::run::queens::checkpoint::Saved;
use crate::run::queens::shards;
use crate::run::sokoban::SokobanJob;
use crate::run::sokoban::pairing::Scripts;
use crate::run::sokoban::replayer::Setup;
use crate::run::sudoku::SudokuJob;
pub use crate::simd::Simd;
use crate::source::table::{Path, TableFormat};
use crate::source::walk::{Entry, Opener};
use crate::source::{InputError, ReadOptions, Text};
use crate::text::Extract;
use crate::text::sokoban::{Actions, Legend};
use crate::text::sudoku::sizes::Sizes;

/// How many of 64 lines of 9x9 grids break no rule.
pub fn sound_grids(simd: Simd, lines: &[[u8; 82]; 64]) -> u32 {
    check(simd, lines, lines.len()).faulty.count_zeros()
}

/// How many 9x9 grids have one solution.
pub fn unique_grids(simd: Simd, grids: &[&[u8]]) -> usize {
    let grids: Vec<Grid> = grids.iter().map(|&cells| Grid::new(Shape::NINE, cells)).collect();
    let solved = solve_all(simd, &grids.iter().collect::<Vec<_>>(), Limits { solutions: 2, guesses: 0 });
    solved.iter().filter(|(count, _)| count.solutions == 1).count()
}

pub fn queens(simd: Simd, n: u32, method: Method) -> u128 {
    let count = Count::new(&Problem::new(n, &[]).expect("no queen is fixed"), method);
    (0..count.units()).map(count.worker(simd)).sum()
}

/// A function that says whether a script solves a level.
pub fn replayer(simd: Simd) -> impl FnMut(&[u8], &[u8]) -> bool {
    let mut level = Level::default();
    let mut position = Position::default();
    move |text, moves| {
        let (Ok(()), Some(script)) = (xsb::load(simd, text, &mut level), Script::of_letters(moves)) else {
            return false;
        };
        let mut replay = Replay::default();
        position.start(&level);
        replay.run(&mut position, script, &Rules::default()).is_ok() && replay.solves(&position)
    }
}

fn text_of(bytes: &[u8], reading: ReadOptions) -> Result<Text, InputError> {
    Text::open(Box::new(Cursor::new(bytes.to_vec())), reading)
}

fn text_of_file(bytes: &[u8], reading: ReadOptions) -> Result<Text, InputError> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, bytes)?;
    Opener { reading, bytes_read: Arc::default(), standard_output: None }.open(Entry::new(file.path().to_owned()))
}

/// Reads some bytes with the fast path, then in tiny pieces without, and panics unless the rows are the same.
/// Returns whether they all pass.
fn read_both_ways<F>(bytes: &[u8], describe: impl Fn() -> Description, open: F) -> bool
where
    F: Fn(Text) -> Result<Tasks<Task>, InputError> + Clone + Send + 'static,
{
    let tiny = ReadOptions {
        read_bytes: 1 + bytes.len() % 7 + bytes.len() / 16,
        chunk_bytes: 1 + bytes.len() % 97,
        ..ReadOptions::new(Simd::Scalar)
    };
    // The reads are small, since clearing a buffer of the usual size would cost more than all the rest. The chunks are
    // small too, since a table's first chunk is cut before any pattern is learnt.
    let levels: Vec<Simd> = Simd::available().filter(|it| !matches!(it, Simd::Scalar)).collect();
    let simd = levels.get(bytes.len() % levels.len().max(1)).copied().unwrap_or(Simd::Scalar);
    let at_once =
        ReadOptions { read_bytes: bytes.len() + 1, chunk_bytes: 64 + bytes.len() / 4, ..ReadOptions::new(simd) };
    // A pattern meets new text by another route in a regular file, if the file takes several reads.
    let fast = match bytes.len() {
        len @ 512.. if len / 4 % 2 == 0 => text_of_file(bytes, ReadOptions { read_bytes: len / 5, ..at_once }),
        _ => text_of(bytes, at_once),
    };
    let [whole, pieces] = [fast, text_of(bytes, tiny)].map(|text| {
        let open = open.clone();
        let input =
            Input { name: "input".into(), size: None, is_from_a_folder: false, open: Box::new(move || open(text?)) };
        let (rows, is_whole, passed) = rows_of(describe(), input);
        (String::from_utf8(rows).expect("rows are UTF-8"), is_whole, passed)
    });
    // A damaged archive fails at a point that depends on the size of the reads.
    let is_archive = matches!(bytes, [0x1f, 0x8b, ..] | [0x28, 0xb5, ..] | [_, 0x2a, 0x4d, 0x18, ..]);
    let is_damaged_archive = is_archive && !whole.1 && !pieces.1;
    assert!(is_damaged_archive || whole == pieces, "{whole:?} but in pieces {pieces:?}");
    whole.2
}

/// The settings for reading models' logs that the fuzzer's `flags` byte selects.
fn for_logs(flags: u8) -> InputSettings {
    InputSettings {
        extract: [Extract::Tag, Extract::Last, Extract::Last].get(usize::from(flags.wrapping_sub(24))).copied(),
        records: ["a.b[].c[]", "[]", "[][]"]
            .get(usize::from(flags.wrapping_sub(26)))
            .and_then(|it| Path::parse(it).ok())
            .map(Arc::new),
        answer_column: ["answer", "answer", "a[0]"].get(usize::from(flags.wrapping_sub(24))).map(|it| it.to_string()),
        ..InputSettings::default()
    }
}

/// Whether the bytes pass as a Sudoku file. `flags` chooses the settings, here and for the other puzzles.
pub fn sudoku_passes(bytes: &[u8], flags: u8) -> bool {
    let settings = Arc::new(sudoku::Settings {
        solves: flags == 3,
        layout: match flags {
            4 => Some(sudoku::TextLayout::Blocks),
            5 => Some(sudoku::TextLayout::Lines),
            _ => None,
        },
        sizes: Sizes {
            shape: Shape::ALL.get(usize::from(flags.wrapping_sub(16))).copied(),
            is_mixed: flags == 11,
            ..Sizes::default()
        },
        shared: InputSettings {
            table_format: [TableFormat::Csv, TableFormat::Json].get(usize::from(flags.wrapping_sub(6))).copied(),
            record_column: (flags == 8).then(|| "2".to_owned()),
            ..for_logs(flags)
        },
        no_answers: flags == 9,
        ..Default::default()
    });
    let solve = settings.solves.then_some(Limits { solutions: 3, guesses: 50 });
    let job = move |simd| SudokuJob {
        settings: settings.clone(),
        judge: Judge {
            needs_complete: flags == 1,
            solve,
            measures: flags == 10,
            finds_forms: flags == 2,
            ..Judge::plain(simd)
        },
        echoes: flags == 2,
    };
    let scalar = job(Simd::Scalar);
    read_both_ways(bytes, || scalar.description(), move |text: Text| job(text.reading().simd).open(text))
}

/// Whether the bytes pass as a Sokoban file. Whatever follows a NUL byte is a file of scripts.
pub fn sokoban_passes(bytes: &[u8], flags: u8) -> bool {
    let actions = [Actions::Words, Actions::Gym, Actions::Urdl].get(usize::from(flags)).copied().unwrap_or_default();
    let legend =
        [Legend::Numeric, Legend::Ragen, Legend::ReasoningGym].get(usize::from(flags.wrapping_sub(7))).copied();
    let rules = Rules {
        is_case_strict: flags == 3,
        skips_blocked: flags == 4,
        stops_at_solve: flags == 5,
        measures: flags == 6,
    };
    let job = move |simd| {
        let settings = sokoban::Settings { actions, legend, shared: for_logs(flags), ..Default::default() };
        SokobanJob {
            setup: Arc::new(Setup { rules, max_moves: 10_000, ..Setup::usual(simd, settings) }),
            moves: None,
            updates: None,
        }
    };
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let levels = parts.next().unwrap_or_default();
    let scripts = parts.next().map(<[u8]>::to_vec);
    let open = move |text: Text| {
        let file = scripts.as_ref().map(|bytes| text_of(bytes, text.reading())).transpose()?;
        let files =
            file.map(|file| ScriptFile::open(file, "scripts".into(), &job(Simd::Scalar).setup.settings)).transpose()?;
        job(text.reading().simd).open(text, "input".into(), Scripts::of_one_file(files.into_iter().collect(), true))
    };
    read_both_ways(levels, || job(Simd::Scalar).description(), open)
}

pub fn queens_passes(bytes: &[u8], flags: u8) -> bool {
    let job = QueensJob(Arc::new(InputSettings {
        answer_column: (flags == 1).then(|| "2".to_owned()).or(for_logs(flags).answer_column),
        ..for_logs(flags)
    }));
    let reader = job.clone();
    read_both_ways(bytes, || job.description(), move |text| reader.open(text))
}

/// Whether the bytes pass under `command`, which may have no flag other than `--check` or `--actions words`.
pub fn passes(command: &str, bytes: &[u8]) -> bool {
    match command {
        "sudoku" => sudoku_passes(bytes, b' '),
        "sokoban" => sokoban_passes(bytes, b' '),
        "sokoban --actions words" => sokoban_passes(bytes, 0),
        _ => queens_passes(bytes, b' '),
    }
}

/// Parses the bytes as a checkpoint, both as they are and with a right checksum. Whatever is accepted must survive
/// being written again.
pub fn fuzz_checkpoint(bytes: &[u8]) {
    let sealed = [bytes, format!("crc32 {:08x}\n", crc32fast::hash(bytes)).as_bytes()].concat();
    for saved in [bytes, &sealed].into_iter().filter_map(|bytes| Saved::parse(bytes).ok()?) {
        assert_eq!(Saved::parse(saved.to_text().as_bytes()).ok().flatten().as_ref(), Some(&saved));
        let _ = shards::add_up(&[(String::new(), saved)]);
    }
}
