//! Numbers as a sentence has them.

use std::time::Duration;

use indicatif::HumanCount;

use crate::puzzles::square::Square;

/// A part of a sentence.
pub trait Phrase {
    fn add_to(self, sentence: &mut String);
}

impl Phrase for &str {
    #[inline(always)]
    fn add_to(self, sentence: &mut String) {
        sentence.push_str(self);
    }
}

impl Phrase for usize {
    #[inline(always)]
    fn add_to(self, sentence: &mut String) {
        match self {
            ..10 => sentence.push(char::from(b'0' + self as u8 % 16)),
            _ => sentence.push_str(itoa::Buffer::new().format(self)),
        }
    }
}

impl Phrase for Square {
    #[inline(always)]
    fn add_to(self, sentence: &mut String) {
        "r".add_to(sentence);
        (self.row + 1).add_to(sentence);
        "c".add_to(sentence);
        (self.column + 1).add_to(sentence);
    }
}

/// Joins phrases. Failures are ordinary, and `format!` would take longer than finding one.
macro_rules! sentence {
    ($($phrase:expr),+) => {{
        let mut sentence = String::with_capacity(112);
        $($crate::sinks::wording::Phrase::add_to($phrase, &mut sentence);)+
        sentence
    }};
}
pub(super) use sentence;

/// Such as `1 file` or `1,200 boxes`.
pub fn counted(count: u64, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('x') || noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", HumanCount(count))
}

pub fn duration(elapsed: Duration) -> String {
    match elapsed.as_secs_f64() {
        seconds @ ..1.0 => format!("{:.1} ms", seconds * 1e3),
        seconds @ ..120.0 => format!("{seconds:.2} s"),
        _ => indicatif::FormattedDuration(elapsed).to_string(),
    }
}

/// Items a second, such as `12.3M`.
pub fn rate(items: u64, elapsed: Duration) -> String {
    let rate = items as f64 / elapsed.as_secs_f64().max(1e-6);
    let prefix = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|&(scale, _)| rate >= scale);
    prefix.map_or_else(|| format!("{rate:.1}"), |(scale, prefix)| format!("{:.1}{prefix}", rate / scale))
}

/// Digits in threes, for numbers of any size.
pub fn grouped(number: u128) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_and_nouns_agree() {
        assert_eq!(
            [counted(1, "box"), counted(2, "push"), counted(1200, "file")],
            ["1 box", "2 pushes", "1,200 files"]
        );
        assert_eq!([999, 1000, 1 << 64].map(grouped), ["999", "1,000", "18,446,744,073,709,551,616"]);
    }
}
