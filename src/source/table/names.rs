//! The names under which tables hold answers.

use crate::text::lines;

/// A plural is matched as a name plus `s`, so `guesses` needs the entry `guesse`.
const ANSWERS: [&str; 7] = ["solution", "answer", "output", "response", "prediction", "guess", "guesse"];
/// The names of a model's answer, which often stands beside the right one.
const MODEL_ANSWERS: [&str; 11] = [
    "resp",
    "filtered_resp",
    "completion",
    "generation",
    "pred",
    "model_answer",
    "model_output",
    "model_response",
    "generated_text",
    "reply",
    "replie",
];
/// These names mean a model's answers only in the plural.
const MODEL_LISTS: [&str; 2] = ["output", "choice"];
/// The names of the right answer. The last five never name an attempt.
pub const REFERENCES: [&str; 7] =
    ["solution", "answer", "expected_answer", "ground_truth", "reference", "target", "label"];
pub const PROMPTS: [&str; 5] = ["puzzle", "question", "prompt", "problem", "gamestr"];
/// A message lists at most this many names.
pub const MAX_LISTED: usize = 12;

/// The grammatical number of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    Singular,
    Plural,
}

impl Number {
    /// Whether a field under an answer's name only counts answers, as `solutions` often does.
    #[inline]
    pub fn is_count(self, text: &[u8]) -> bool {
        self == Number::Plural && is_small_numbers(text)
    }
}

/// The index of `name` among the lower-case `names`, ignoring case, and whether it is singular or plural.
#[inline(always)]
pub fn find(names: &[&str], name: &str) -> Option<(usize, Number)> {
    let name = name.trim_ascii().as_bytes();
    let first = name.first()? | 0x20;
    let mut starting_alike = names.iter().enumerate().filter(|(_, known)| known.as_bytes()[0] == first);
    starting_alike.find_map(|(rank, known)| match lines::after(name, known)? {
        b"" => Some((rank, Number::Singular)),
        b"s" | b"S" => Some((rank, Number::Plural)),
        _ => None,
    })
}

/// Whether an answer's name is singular or plural, or `None` if `name` is not an answer's.
#[inline]
pub fn answer(name: &str) -> Option<Number> {
    find(&ANSWERS, name).map(|(_, number)| number)
}

#[inline]
pub fn model_answer(name: &str) -> Option<Number> {
    let in_list = || find(&MODEL_LISTS, name).filter(|&(_, number)| number == Number::Plural);
    find(&MODEL_ANSWERS, name).or_else(in_list).map(|(_, number)| number)
}

pub fn is_any_answer(name: &str) -> bool {
    answer(name).or(model_answer(name)).is_some()
}

pub fn is_plural_answer(name: &str) -> bool {
    answer(name).or(model_answer(name)) == Some(Number::Plural)
}

pub fn is_only_reference(name: &str) -> bool {
    find(&REFERENCES[2..], name).is_some()
}

/// Whether a column is named for ids, as `task_id`, `No.` and pandas' nameless index are, and `grid` and `raw` are not.
pub fn is_id(name: &str) -> bool {
    let ends = ["id", "idx", "index", "no", "nr", "num", "number", "key", "hash", "name", "unnamed"];
    let name = name.to_lowercase();
    let stem = name.trim_end_matches(|it: char| !it.is_alphabetic()).trim_end_matches('s');
    !name.contains(char::is_alphabetic) || (ends.iter().any(|end| stem.ends_with(end)) && !stem.ends_with("grid"))
}

/// Whether this is a usual key for an object's text, whoever wrote that.
pub fn is_text(name: &str) -> bool {
    ["text", "content", "message"].contains(&name)
}

/// Lists the first few names or paths, in quotes.
pub fn listed(mut names: impl Iterator<Item = impl ToString>) -> String {
    let quoted = |name: String| format!("'{}'", name.chars().take(200).collect::<String>());
    let shown: Vec<String> = names.by_ref().take(MAX_LISTED).map(|name| quoted(name.to_string())).collect();
    shown.join(", ") + if names.next().is_some() { " and more" } else { "" }
}

/// Whether a name marks someone's attempt, rather than a data set's own solution.
pub fn is_attempt(name: &str) -> bool {
    find(&ANSWERS, name).is_some_and(|(rank, _)| !["solution", "answer"].contains(&ANSWERS[rank]))
}

/// Whether a name marks a model's output, as `completion` and `raw_response` do and `answer` does not.
pub fn is_model_output(name: &str) -> bool {
    model_answer(name).is_some() || is_attempt(name) || name.contains("resp")
}

/// Whether a field has nothing but counts, or nothing at all.
fn is_small_numbers(text: &[u8]) -> bool {
    let mut words = text.split(|byte| b" \t\r\n,[]\"".contains(byte));
    let is_number =
        |word: &[u8]| word.len() < 16 && word.iter().all(|byte| byte.is_ascii_digit() || b".-".contains(byte));
    words.clone().filter(|word| !word.is_empty()).nth(15).is_none()
        && words.all(|word| word == b"null" || is_number(word))
}

#[test]
fn each_rule_accepts_and_refuses() {
    assert!(["task_id", "No.", "", "PuzzleID", "filename", "ids", "Unnamed: 0"].into_iter().all(is_id));
    assert!(!["grid", "RAW_GRIDS", "raw"].into_iter().any(is_id));
}
