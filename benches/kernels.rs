//! The kernels at every vector level, each checked against its known answer.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use puzzle_batch::internals::{self, Method, Simd};

fn puzzles(count: usize) -> Vec<&'static [u8]> {
    let lines = include_str!("../data/grids.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(str::as_bytes).cycle().take(count).collect()
}

fn at_every_level<F: FnMut()>(criterion: &mut Criterion, name: &str, items: u64, mut prepare: impl FnMut(Simd) -> F) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(items));
    let mut levels: Vec<Simd> = Simd::available().collect();
    levels.dedup_by_key(|simd| simd.name());
    for simd in levels {
        let mut run = prepare(simd);
        group.bench_function(simd.name(), |bencher| bencher.iter(&mut run));
    }
}

fn sudoku(criterion: &mut Criterion) {
    let grids = puzzles(1024);
    let lines: [[u8; 82]; 64] = std::array::from_fn(|index| [grids[index], b"\n"].concat().try_into().unwrap());
    at_every_level(criterion, "check grids", 64, |simd| {
        move || assert_eq!(internals::sound_grids(simd, black_box(&lines)), 64)
    });
    let grids = &grids;
    at_every_level(criterion, "solve grids", 1024, |simd| {
        move || assert_eq!(internals::unique_grids(simd, grids), 1024)
    });
}

fn queens(criterion: &mut Criterion) {
    for (name, method) in [("colour split, n=13", Method::Colour), ("branches, n=13", Method::Branches)] {
        at_every_level(criterion, name, 73_712, |simd| {
            move || assert_eq!(internals::queens(simd, black_box(13), method), 73_712)
        });
    }
}

fn sokoban(criterion: &mut Criterion) {
    let (board, moves) = (b"#######|#  .  #|# $#$ #|#  @ .#|#     #|#######", b"lluurDldRRRUruL");
    at_every_level(criterion, "load and replay", moves.len() as u64, |simd| {
        let mut solves = internals::replayer(simd);
        move || assert!(solves(black_box(board), black_box(moves)))
    });
}

criterion_group!(kernels, sudoku, queens, sokoban);
criterion_main!(kernels);
