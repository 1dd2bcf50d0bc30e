//! The bold and the boxes that Markdown, HTML and LaTeX put around an answer.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::limits::DEPTH_LIMIT;
use super::lines;

/// Underscores are also blanks, so they count only as a pair around letters or digits.
static UNDERSCORES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\b__([[:alnum:]](?:[^_]*[[:alnum:]])?)__\b").expect("the pattern is valid"));

/// A command with its opening brace, any other brace, or a mark that stands alone.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?-u)\\(?:boxed|fbox|text|(?:text|math)(?:bf|tt|rm)) ?\{|[{}$]|\*\*|\\[()\[\]]|</?(?:b|strong)>";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Text in which a box is never closed was cut off, and stays as it is.
pub fn without_markup(written: &[u8]) -> Cow<'_, [u8]> {
    if !lines::has_any(written, *b"*\\$<_") {
        return written.into();
    }
    let text = UNDERSCORES.replace_all(written, b"$1");
    // For each open brace, whether it is a command's.
    let (mut plain, mut from, mut open) = (Vec::with_capacity(text.len()), 0, Vec::new());
    for mark in MARK.find_iter(&text) {
        let is_dropped = match mark.as_bytes() {
            _ if open.len() > DEPTH_LIMIT => return written.into(),
            opening @ [.., b'{'] => {
                open.push(opening.len() > 1);
                opening.len() > 1
            }
            b"}" => open.pop() == Some(true),
            _ => true,
        };
        if is_dropped {
            plain.extend_from_slice(&text[std::mem::replace(&mut from, mark.end())..mark.start()]);
        }
    }
    plain.extend_from_slice(&text[from..]);
    if open.contains(&true) { written.into() } else { plain.into() }
}

#[test]
fn marks_go_and_what_they_hold_stays() {
    let plain = |text: &str| lines::decode(&without_markup(text.as_bytes())).into_owned();
    assert_eq!(plain(r"$\boxed{\text{**R** {1}}}$ __L__ <b>U</b> 5__3"), "R {1} L U 5__3");
    assert_eq!(plain(r"\boxed{**R"), r"\boxed{**R");
}
