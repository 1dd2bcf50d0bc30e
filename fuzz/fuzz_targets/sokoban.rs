#![no_main]

mod property;
#[allow(dead_code, reason = "each target uses one puzzle's records")]
#[path = "../../tests/cli/written.rs"]
mod written;

static RECORDS: std::sync::LazyLock<written::Written> = std::sync::LazyLock::new(written::sokoban);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| property::check(bytes, &RECORDS, puzzle_batch::internals::sokoban_passes));
