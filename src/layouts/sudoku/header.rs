//! Telling a table's header from the titles above it.

use super::settings::Settings;
use crate::source::lines;
use crate::source::table::delimited;

const ANSWER_NAMES: [&str; 7] = ["solution", "answer", "output", "response", "prediction", "guess", "guesse"];
/// Best first. `clue` is last because it is a number as often as a grid.
const PUZZLE_NAMES: [&str; 11] =
    ["puzzle", "quiz", "quizze", "question", "problem", "sudoku", "board", "grid", "input", "given", "clue"];

fn rank(names: &[&str], name: &str) -> Option<usize> {
    let name = name.trim().to_ascii_lowercase();
    names.iter().position(|it| name == *it || name.strip_suffix('s') == Some(it))
}

pub fn is_answer_name(name: &str) -> bool {
    rank(&ANSWER_NAMES, name).is_some()
}

/// How well a name suits the puzzle's column. Lower is better.
pub fn puzzle_rank(name: &str) -> Option<usize> {
    rank(&PUZZLE_NAMES, name)
}

/// A line that may be the header.
#[derive(Clone, Copy)]
pub struct Candidate {
    /// Where it starts in the text.
    pub offset: usize,
    pub separator: u8,
    pub fields: usize,
    /// How many of its names are known, or are given in flags.
    pub known: usize,
    /// It names an answer, so the file is a table whatever its rows look like.
    pub is_certain: bool,
    /// It holds a number, as a row does and a header does not.
    pub is_like_a_row: bool,
}

/// Reads a trimmed line as a header, with the separator that suits it best.
pub fn candidate(line: &[u8], offset: usize, separators: &[u8], settings: &Settings) -> Option<Candidate> {
    let flagged = || settings.puzzle_column.iter().chain(&settings.answer_column).chain(&settings.keep);
    let is_flagged = |name: &String| flagged().any(|it| it.eq_ignore_ascii_case(name)) && name.parse::<u64>().is_err();
    let with = |separator: u8| {
        let names = delimited::names(line, separator);
        let known =
            names.iter().filter(|&it| is_answer_name(it) || puzzle_rank(it).is_some() || is_flagged(it)).count();
        // In prose, and in comments, a known word among others is chance.
        if (separator == b' ' || lines::is_comment(line))
            && !line.starts_with(b"#,")
            && (known < names.len() || known < 2)
        {
            return None;
        }
        let named = names.iter().skip_while(|it| it.is_empty());
        let counts_from_zero = named.clone().zip(0u64..).all(|(name, index)| name.parse() == Ok(index));
        Some(Candidate {
            offset,
            separator,
            fields: names.len(),
            known,
            is_certain: (names.len() > 1 && names.iter().any(|it| is_answer_name(it))) || names.iter().any(is_flagged),
            is_like_a_row: !counts_from_zero && named.clone().any(|it| it.parse::<f64>().is_ok()),
        })
    };
    let candidates = separators.iter().chain(b" ").rev().filter(|_| delimited::may_be_header(line));
    candidates.filter_map(|&separator| with(separator)).max_by_key(|it| (it.known, it.fields))
}

/// The likelier header of an earlier line and a later one. A line like the one above it may be a damaged row.
pub fn better(earlier: Option<Candidate>, later: Option<Candidate>, follows_a_gap: bool) -> Option<Candidate> {
    match (earlier, later) {
        (Some(earlier), Some(later)) => {
            let strength = |it: Candidate| if it.fields > 1 || it.is_certain { it.known } else { 0 };
            let is_its_row = (later.separator, later.fields) == (earlier.separator, earlier.fields) && later.fields > 1;
            let keeps_earlier = strength(earlier) > strength(later)
                || (strength(later) == 0
                    && is_its_row
                    && (later.is_like_a_row || !(follows_a_gap || earlier.is_like_a_row)));
            Some(if keeps_earlier { earlier } else { later })
        }
        _ => earlier.or(later),
    }
}
