//! Where a model's answer stands in its response.

use std::borrow::Cow;

use super::lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extract {
    Tag,
    Last,
}

/// Why a response gives no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoAnswer {
    #[error("the response has no <answer> tag")]
    NoTag,
    #[error("the response's last <answer> tag is not closed")]
    Unclosed,
    #[error("the response has no <answer> tag and no {0}")]
    NotFound(&'static str),
    #[error("the response holds an <answer> tag, which --extract tag would read")]
    NotExtracted,
    #[error("the response's last {0} is a draft: what follows it looks like another answer")]
    Superseded(&'static str),
}

pub enum Answer<'a> {
    /// What a tag holds, without code fences.
    Tagged(Cow<'a, [u8]>),
    /// Prose whose last record is the answer.
    Within(&'a [u8]),
}

/// The length of the tag that `text` starts with, if it has this name. It may have attributes.
fn tag_len(text: &[u8], name: &str) -> Option<usize> {
    let rest = lines::after(text, name).filter(|rest| matches!(rest, [b'>' | b' ', ..]))?;
    let end = rest.iter().take(40).position(|byte| b"<>\n".contains(byte))?;
    (rest[end] == b'>').then_some(name.len() + end + 1)
}

/// Where the last of a tag starts and ends.
fn last_tag(text: &[u8], name: &str) -> Option<(usize, usize)> {
    memchr::memrchr_iter(b'<', text).find_map(|at| Some((at, at + tag_len(&text[at..], name)?)))
}

pub fn has_tag(text: &[u8]) -> bool {
    last_tag(text, "<answer").is_some()
}

impl Extract {
    pub fn answer(self, response: &[u8]) -> Result<Answer<'_>, NoAnswer> {
        let Some((start, end)) = last_tag(response, "<answer") else {
            return if self == Extract::Last { Ok(Answer::Within(response)) } else { Err(NoAnswer::NoTag) };
        };
        let rest = &response[end..];
        match memchr::memchr_iter(b'<', rest).find(|&at| tag_len(&rest[at..], "</answer").is_some()) {
            Some(len) => Ok(Answer::Tagged(without_fences(&rest[..len]))),
            // What stands before an opened tag is a draft.
            None if self == Extract::Last && last_tag(&response[..start], "</answer").is_none() => {
                Ok(Answer::Within(rest))
            }
            None => Err(NoAnswer::Unclosed),
        }
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(extract: Extract, response: &str) -> Result<String, NoAnswer> {
        extract.answer(response.as_bytes()).map(|answer| match answer {
            Answer::Tagged(text) => lines::decode(lines::trim(&text)).into_owned(),
            Answer::Within(text) => format!("within {}", lines::decode(text)),
        })
    }

    #[test]
    fn only_the_last_tag_counts() {
        for extract in [Extract::Tag, Extract::Last] {
            assert_eq!(answer(extract, "<answer>a</answer> <ANSWER>\n```text\nb\n```</Answer> c").unwrap(), "b");
            assert_eq!(answer(extract, "<answer>```RR```</answer>").unwrap(), "RR");
            assert_eq!(answer(extract, "<answer>a</answer> <answer>b"), Err(NoAnswer::Unclosed));
        }
        assert_eq!(answer(Extract::Tag, "a"), Err(NoAnswer::NoTag));
        assert_eq!(answer(Extract::Last, "a <answer>b").unwrap(), "within b");
    }
}
