//! Black-box tests of the real program. Set `BATCH_UNDER_TEST` to test another build, such as one under emulation.

mod checkpoints;
mod collections;
mod docs;
mod faults;
mod generating;
mod grading;
mod inputs;
mod layers;
mod limits;
mod never_passes;
mod nqueens;
mod parquet_files;
mod play;
mod pretty;
mod rating;
mod reading;
mod reports;
mod samples;
mod sokoban;
mod sokoban_oracle;
mod sudoku;
mod sudoku_layouts;
mod sudoku_oracle;
mod support;
mod terminal;
mod written;
