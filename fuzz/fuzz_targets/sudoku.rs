#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| puzzle_batch::internals::fuzz_sudoku(bytes));
