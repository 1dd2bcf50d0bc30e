//! Finds a model's answer in its response, and the puzzle in its prompt, for all three puzzles.
//!
//! Every function here is pure, and takes time linear in the length of the text.

use std::borrow::Cow;
use std::ops::Range;

use strum::IntoStaticStr;

use super::lines;

const ANSWER: &str = "answer";
const THOUGHTS: [&str; 3] = ["think", "thinking", "reasoning"];
/// The maximum length in bytes of a tag's attributes.
const MAX_ATTRIBUTES: usize = 40;

/// Where to find the answer in a model's response. What stands inside `<think>` tags is never the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Extract {
    /// In the last `<answer>…</answer>`.
    Tag,
    /// In the last `<answer>` tag if there is one, and otherwise in the last grid, board or line of moves.
    Last,
}

/// Why a response gives no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoAnswer {
    #[error("the response has no <answer> tag")]
    NoTag,
    #[error("the response's last <answer> tag is not closed")]
    Unclosed,
    #[error("the response has nothing outside its thoughts")]
    OnlyThoughts,
    #[error("the response has no <answer> tag and no {0}")]
    NotFound(&'static str),
    #[error("the response holds an <answer> tag, which --extract tag would read")]
    NotExtracted,
    #[error("the response's last {0} is a draft: what follows it looks like another answer")]
    Superseded(&'static str),
}

pub enum Answer<'a> {
    /// Text that should be the answer and nothing else.
    Whole(Cow<'a, [u8]>),
    /// Prose whose last record is the answer.
    Within(Cow<'a, [u8]>),
}

/// A tag in any letter case, which may have attributes.
struct Tag {
    span: Range<usize>,
    name: &'static str,
    is_closing: bool,
    /// Whether the tag has its `>`. A tag that is cut off before that still counts as present.
    is_whole: bool,
}

impl Tag {
    /// The tag that the `<` at `start` begins, if it has one of these names.
    #[inline]
    fn at(text: &[u8], start: usize, names: &[&'static str]) -> Option<Tag> {
        let is_closing = text.get(start + 1) == Some(&b'/');
        let word = &text[start + 1 + usize::from(is_closing)..];
        let ends_name = |rest: &&[u8]| !rest.first().is_some_and(|it| it.is_ascii_alphanumeric() || b"_-".contains(it));
        let initial = word.first()? | 0x20;
        let mut starting_alike = names.iter().filter(|name| name.as_bytes()[0] == initial);
        let (name, rest) =
            starting_alike.find_map(|&name| Some((name, lines::after(word, name).filter(ends_name)?)))?;
        let end = rest.iter().take(MAX_ATTRIBUTES).position(|byte| b"<>\n".contains(byte));
        let end = end.filter(|&end| rest[end] == b'>' && (end == 0 || rest[0] == b' '));
        let span = start..text.len() - rest.len() + end.map_or(0, |end| end + 1);
        Some(Tag { span, name, is_closing, is_whole: end.is_some() })
    }
}

fn tags<'a>(text: &'a [u8], names: &'a [&'static str]) -> impl DoubleEndedIterator<Item = Tag> + 'a {
    memchr::memchr_iter(b'<', text).filter_map(|at| Tag::at(text, at, names))
}

pub fn has_tag(text: &[u8]) -> bool {
    tags(text, &[ANSWER]).any(|tag| !tag.is_closing)
}

/// Whether a field's name says that it holds thoughts, as `reasoning_content` does and `content` does not.
pub fn names_thoughts(name: &str) -> bool {
    ["think", "thought", "reasoning"].iter().any(|it| lines::after(name.as_bytes(), it).is_some())
}

/// Appends `part` to `kept` on a line of its own. A single part is borrowed rather than copied.
fn keep<'a>(kept: &mut Cow<'a, [u8]>, part: &'a [u8]) {
    match (kept.is_empty(), lines::trim(part).is_empty()) {
        (_, true) => {}
        (true, _) => *kept = part.into(),
        (false, _) => [b"\n", part].iter().for_each(|it| kept.to_mut().extend_from_slice(it)),
    }
}

/// The text outside thought tags, or `None` if there are none. The first may open in the prompt, the last never close.
fn outside_thoughts(response: &[u8]) -> Option<Cow<'_, [u8]>> {
    let (mut kept, mut from, mut open) = (Cow::default(), None, None);
    for Tag { span, name, is_closing, .. } in tags(response, &THOUGHTS) {
        match (open, is_closing) {
            (None, false) => {
                keep(&mut kept, &response[from.unwrap_or(0)..span.start]);
                open = Some(name);
            }
            (None, true) => (kept, from) = (Cow::default(), Some(span.end)),
            (Some(opened), true) if opened == name => (open, from) = (None, Some(span.end)),
            (Some(_), _) => {}
        }
    }
    if open.is_none() {
        keep(&mut kept, &response[from?..]);
    }
    Some(kept)
}

/// The part of a response that is graded. Without `extract`, that is everything but its thoughts.
pub fn answer(response: &[u8], extract: Option<Extract>) -> Result<Answer<'_>, NoAnswer> {
    match outside_thoughts(response) {
        None => extracted(response, extract),
        Some(text) if text.is_empty() => Err(NoAnswer::OnlyThoughts),
        Some(Cow::Borrowed(text)) => extracted(text, extract),
        Some(Cow::Owned(text)) => extracted(&text, extract).map(|answer| match answer {
            Answer::Whole(text) => Answer::Whole(text.into_owned().into()),
            Answer::Within(text) => Answer::Within(text.into_owned().into()),
        }),
    }
}

fn extracted(text: &[u8], extract: Option<Extract>) -> Result<Answer<'_>, NoAnswer> {
    let Some(extract) = extract else { return Ok(Answer::Whole(text.into())) };
    let (mut earlier, mut closing) = (tags(text, &[ANSWER]).rev(), None);
    let opening = earlier.find(|tag| {
        closing = (tag.is_closing && tag.is_whole).then_some(tag.span.start).or(closing);
        !tag.is_closing
    });
    match (opening, closing, extract) {
        _ if ends_in_name_of_tag(text) => Err(NoAnswer::Unclosed),
        (None, _, Extract::Tag) => Err(NoAnswer::NoTag),
        (None, _, Extract::Last) => Ok(Answer::Within(text.into())),
        (Some(Tag { is_whole: false, .. }), ..) => Err(NoAnswer::Unclosed),
        (Some(Tag { span, .. }), Some(end), _) => Ok(Answer::Whole(without_fences(&text[span.end..end]))),
        // Anything before an opening tag is a draft.
        (Some(Tag { span, .. }), None, Extract::Last) if !earlier.any(|tag| tag.is_closing) => {
            Ok(Answer::Within(text[span.end..].into()))
        }
        (Some(_), None, _) => Err(NoAnswer::Unclosed),
    }
}

/// Whether text is cut off inside the name of an answer tag, as `<ans` is and `<` is not.
fn ends_in_name_of_tag(text: &[u8]) -> bool {
    let end = &text[text.len().saturating_sub(ANSWER.len())..];
    let name = memchr::memrchr(b'<', end).map_or(&[][..], |at| &end[at + 1..]);
    !name.is_empty() && name.eq_ignore_ascii_case(&ANSWER.as_bytes()[..name.len()])
}

fn without_fences(text: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr2(b'`', b'~', text).is_none() {
        return text.into();
    }
    let has_lines = lines::trim(text).contains(&b'\n');
    let is_whole_line = |line: &&[u8]| has_lines && lines::is_fence(lines::trim(line));
    let kept = text.split_inclusive(|&byte| byte == b'\n').filter(|line| !is_whole_line(line));
    kept.flatten().copied().filter(|&byte| byte != b'`').collect()
}

/// The texts to search in turn for a prompt's puzzle: everything outside answer tags, then everything before the last
/// one, and only then the whole prompt. A puzzle inside answer tags is usually an example.
pub fn places_of_puzzle(prompt: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    let (mut outside, mut opening, mut last) = (Cow::default(), None, 0..0);
    for tag in tags(prompt, &[ANSWER]) {
        if !tag.is_closing {
            opening = Some(tag.span.start);
        } else if let Some(start) = opening.take() {
            // The opening tag is kept, since it separates the rows above it from those below.
            keep(&mut outside, &prompt[last.end..start + 1 + ANSWER.len()]);
            last = start..tag.span.end;
        }
    }
    let earlier = (!last.is_empty()).then(|| {
        keep(&mut outside, &prompt[last.end..]);
        [outside, prompt[..last.start].into()]
    });
    earlier.into_iter().flatten().chain([prompt.into()])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(extract: Extract, response: &str) -> Result<String, NoAnswer> {
        answer(response.as_bytes(), Some(extract)).map(|answer| match answer {
            Answer::Whole(text) => lines::decode(lines::trim(&text)).into_owned(),
            Answer::Within(text) => format!("within {}", lines::decode(&text)),
        })
    }

    #[test]
    fn only_the_last_tag_counts() {
        for extract in [Extract::Tag, Extract::Last] {
            assert_eq!(found(extract, "<answer>a</answer> <ANSWER>\n```text\nb\n```</Answer> c").unwrap(), "b");
            assert_eq!(found(extract, "<answer id=1>```RR```</answer> </answer> <answers> 1 <").unwrap(), "RR");
            for end in ["<answer>b", "<answer", "<answer id=", "<Ans", "<answer\nb</answer>"] {
                assert_eq!(found(extract, &format!("<answer>a</answer> {end}")), Err(NoAnswer::Unclosed));
            }
        }
        assert_eq!(found(Extract::Tag, "a"), Err(NoAnswer::NoTag));
        assert_eq!(found(Extract::Last, "a <answer>b").unwrap(), "within b");
    }

    #[test]
    fn thoughts_are_left_out() {
        let kept = |response| found(Extract::Last, response);
        assert_eq!(kept("a<think>b</think>c<Reasoning x=1>d</reasoning>e").unwrap(), "within a\nc\ne");
        assert_eq!(kept("a<think>b</think>c</thinking>d<think>e").unwrap(), "within d");
        assert_eq!(kept("<think><think>a<reasoning></think>b<thinker>").unwrap(), "within b<thinker>");
        assert_eq!(kept("<think>a</thinking>b"), Err(NoAnswer::OnlyThoughts));
        assert!(names_thoughts("reasoning_content") && !names_thoughts("content"));
    }
}
