//! A file of records that are written alike gives the same rows with the fast path and without, however it is changed.

#![no_main]

#[path = "../../tests/cli/series.rs"]
mod series;

static SERIES: std::sync::LazyLock<Vec<series::Series>> = std::sync::LazyLock::new(series::all);

/// Enough for a pattern to be learnt, and to match on both sides of a change.
const RECORDS: usize = 16;

/// Two bytes say where the others go, and a third how much they replace.
fn change(text: &mut Vec<u8>, bytes: &[u8]) {
    let [high, low, replaced, added @ ..] = bytes else { return };
    let start = text.len() - usize::from(u16::from_be_bytes([*high, *low])) % (text.len() + 1);
    text.splice(start..text.len().min(start + usize::from(replaced % 8)), added.iter().copied());
}

// Between bytes of 0xff stand changes: the first to the template of every record, and the others to the file.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [kind, seed, changes @ ..] = bytes else { return };
    let mut series = SERIES[usize::from(*kind) % SERIES.len()].clone();
    let (mut changes, mut record) = (changes.split(|&byte| byte == 0xff), series.record.into_bytes());
    change(&mut record, changes.next().unwrap_or_default());
    series.record = String::from_utf8_lossy(&record).into_owned();
    if *seed >= 0xc0 {
        series.record = series.record.replace('\n', "\r\n");
    }
    let mut text = series.text(RECORDS, (*seed).into()).into_bytes();
    changes.for_each(|bytes| change(&mut text, bytes));
    puzzle_batch::internals::passes(series.command, &text);
});
