//! Parsing JSON with serde_json. The looser forms that people and Python write are first rewritten, token by token.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::simd::{count_bytes, positions};
use crate::text::{DEPTH_LIMIT, Fault, lines};

const SPACES: u64 = u64::from_le_bytes([b' '; 8]);

/// Matches a string in any quotes, an unclosed quote, a bracket, or a word or a comma that JSON does not allow.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let strings = r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\xe2\x80[\x9c\x9d].*?\xe2\x80[\x9c\x9d]|\xe2\x80[\x98\x99].*?\xe2\x80[\x98\x99]"#;
    let others =
        r#"["'\[\]{}()]|\xe2\x80[\x98\x99\x9c\x9d]|,\s*[\]})]|None|True|False|[Nn]a[Nn]|-?(?:Infinity|inf)|\xc2\xa0"#;
    Regex::new(&format!("(?-u){strings}|{others}")).expect("the pattern is valid")
});

/// Matches, inside a string, a surrogate pair, any other escape, or a character that JSON must escape.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let pair = r"\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})";
    let others = r#"\\(?:u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|x[[:xdigit:]]{2}|[0-7]{1,3}|.)|["\x00-\x1f]"#;
    Regex::new(&format!("(?-u){pair}|{others}")).expect("the pattern is valid")
});

/// Converts the inside of a string with JSON or Python escapes to a JSON string.
fn strict_string(inside: &[u8]) -> Vec<u8> {
    let code = |digits: &[u8], radix: u32| u32::from_str_radix(&lines::decode(digits), radix).ok();
    let rewritten = |escape: &Captures| {
        let character = match &escape[0] {
            pair if pair.len() == 12 => return pair.to_vec(),
            // A broken `\u`, `\U` or `\x` is kept, so that parsing fails.
            same @ [_, b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' | b'u' | b'U' | b'x'] => {
                return same.to_vec();
            }
            [_, b'u' | b'U' | b'x', digits @ ..] => code(digits, 16),
            octal @ [_, b'0'..=b'7', ..] => code(&octal[1..], 8),
            br"\a" => Some(0x07),
            br"\v" => Some(0x0b),
            &[byte] | &[_, byte @ b'\''] => Some(byte.into()),
            // Python keeps the backslash of an unknown escape.
            other => return [br"\", other].concat(),
        };
        let character = character.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        character.encode_utf16(&mut [0; 2]).iter().flat_map(|unit| format!("\\u{unit:04x}").into_bytes()).collect()
    };
    [b"\"", &*ESCAPE.replace_all(inside, rewritten), b"\""].concat()
}

/// Rewrites other quotes, tuples, `None`, `nan`, no-break spaces and trailing commas as strict JSON.
pub fn strict(text: &[u8]) -> Vec<u8> {
    let rewritten = |token: &Captures| match &token[0] {
        b"(" => b"[".into(),
        b")" => b"]".into(),
        [b',', space @ .., closing] => [space, if *closing == b'}' { b"}" } else { b"]" }].concat(),
        b"\xc2\xa0" => b" ".into(),
        word @ (b"True" | b"False") => word.to_ascii_lowercase(),
        [b'N' | b'n' | b'I' | b'i' | b'-', ..] => b"null".into(),
        [0xe2, _, _, inside @ .., _, _, _] | [b'"' | b'\'', inside @ .., _] => strict_string(inside),
        b"'" => b"\"".into(),
        other => other.into(),
    };
    TOKEN.replace_all(lines::decode(text).as_bytes(), rewritten).into_owned()
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum End {
    /// The value has this length.
    At(usize),
    /// The value is incomplete, but more text could complete it.
    Open,
    Broken,
    TooDeep,
}

/// Where the value at the start of `text` ends, or `None` if it is not strict JSON.
pub fn strict_end(text: &[u8]) -> Option<End> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
    match values.next()? {
        // At the end of the text, only a number or a word could still continue.
        Ok(_) if values.byte_offset() < text.len() || b"[{\"".contains(&text[0]) => Some(End::At(values.byte_offset())),
        Err(error) if !error.is_eof() => None,
        _ => Some(End::Open),
    }
}

/// Where any value ends, going by its brackets and quotes alone.
pub fn loose_end(text: &[u8]) -> End {
    if !matches!(text, [b'[' | b'{' | b'"' | b'\'' | 0xe2, ..]) {
        return text.iter().position(|byte| b",]}\n".contains(byte)).map_or(End::Open, End::At);
    }
    let mut open: Vec<u8> = Vec::new();
    for token in TOKEN.find_iter(text) {
        match (token.as_bytes(), open.last()) {
            (b"\"" | b"'", _) => return if text[token.end()..].contains(&b'\n') { End::Broken } else { End::Open },
            // A curly quote is only an apostrophe if nothing closes it, and that shows only in a whole line.
            ([0xe2, _, _], _) if text[token.end()..].contains(&b'\n') => continue,
            ([0xe2, _, _], _) => return End::Open,
            // A bracket where no value can start belongs to the next record, so this one was cut short.
            (&[bracket @ (b'[' | b'{')], inner) => {
                let before = lines::trim_end(&text[..token.start()]).last();
                if !matches!(
                    (inner, before),
                    (None, _) | (Some(b'{'), Some(b':')) | (Some(b'['), Some(b'[' | b',')) | (_, Some(b'('))
                ) {
                    return End::Broken;
                }
                open.push(bracket);
            }
            ([b']'] | [b',', .., b']'], Some(b'[')) | ([b'}'] | [b',', .., b'}'], Some(b'{')) => _ = open.pop(),
            ([b']' | b'}'] | [b',', .., b']' | b'}'], _) => return End::Broken,
            _ => {}
        }
        match open.len() {
            0 => return End::At(token.end()),
            depth if depth > DEPTH_LIMIT => return End::TooDeep,
            _ => {}
        }
    }
    End::Open
}

pub fn is_too_deep(value: &[u8]) -> bool {
    // A quick count includes the brackets in strings. Those seldom reach the limit, so the exact check is rare.
    let count = |block: &[u8], bracket: u8| count_bytes(block, |byte| byte | 0x20 == bracket);
    let mut depth = 0;
    let may_be_too_deep = |block: &[u8]| {
        let peak = depth + count(block, b'{');
        depth = peak.saturating_sub(count(block, b'}'));
        peak > DEPTH_LIMIT
    };
    value.chunks(64).any(may_be_too_deep) && loose_end(value) == End::TooDeep
}

/// A string's bytes, which are borrowed unless it has escapes.
#[derive(Deserialize)]
struct Bytes<'a>(#[serde(borrow)] Cow<'a, [u8]>);

#[inline(always)]
pub fn unescaped(string: &[u8]) -> Cow<'_, [u8]> {
    match string {
        [b'"', inside @ .., b'"'] if !lines::has_any(inside, [b'\\']) => inside.into(),
        _ => with_escapes(string),
    }
}

/// Appends the bytes before the block's first backslash, and returns their number.
#[inline(always)]
fn copy_to_escape(block: &[u8], text: &mut Vec<u8>) -> usize {
    let len = positions(block, [b'\\']).next().unwrap_or(block.len());
    text.extend_from_slice(block);
    text.truncate(text.len() - (block.len() - len));
    len
}

#[inline(never)]
fn with_escapes(string: &[u8]) -> Cow<'_, [u8]> {
    let [b'"', inside @ .., b'"'] = string else { return string.into() };
    // Most escapes are the `\n` between short rows, which serde_json is slower at.
    let (mut text, mut rest) = (Vec::with_capacity(inside.len()), inside);
    while !rest.is_empty() {
        // A block of a fixed size is copied with no call.
        let len = match rest.first_chunk::<32>() {
            Some(block) => copy_to_escape(block, &mut text),
            None => copy_to_escape(rest, &mut text),
        };
        rest = &rest[len..];
        if let [b'\\', escaped, after @ ..] = rest {
            text.push(match escaped {
                b'n' => b'\n',
                b'"' | b'\\' => *escaped,
                _ => return serde_json::from_slice::<Bytes>(string).map_or(string.into(), |bytes| bytes.0),
            });
            rest = after;
        } else if rest == b"\\" {
            return string.into();
        }
    }
    text.into()
}

/// Gives `take` each key and value of an object.
#[inline]
pub fn members<'a>(object: &'a str, take: impl FnMut(Cow<'a, str>, &'a [u8])) -> serde_json::Result<()> {
    struct Members<Take>(Take);

    #[derive(Deserialize)]
    struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

    impl<'a, Take: FnMut(Cow<'a, str>, &'a [u8])> Visitor<'a> for Members<Take> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        #[inline]
        fn visit_map<Map: MapAccess<'a>>(mut self, mut map: Map) -> Result<(), Map::Error> {
            while let Some((key, value)) = map.next_entry::<Key, &RawValue>()? {
                self.0(key.0, value.get().as_bytes());
            }
            Ok(())
        }
    }

    let mut parser = serde_json::Deserializer::from_str(object);
    parser.deserialize_map(Members(take))?;
    parser.end()
}

pub fn validate(value: &[u8]) -> serde_json::Result<()> {
    serde_json::from_slice(value).map(|IgnoredAny| ())
}

pub fn fault(error: serde_json::Error) -> Fault {
    // The parser's position is dropped, since it counts from the record's start and not the file's.
    Fault::Json(error.to_string().split(" at line ").next().unwrap_or_default().to_owned())
}

/// The length of the value at the start of `text`. That must be strict JSON, as only quotes and brackets are checked.
#[inline]
pub fn value_len(text: &[u8]) -> Option<usize> {
    let is_escaped = |at: usize| text[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
    let (opening, closing) = match text.first()? {
        b'"' => {
            for at in positions(&text[1..], [b'"']) {
                if !is_escaped(at + 1) {
                    return Some(at + 2);
                }
            }
            return None;
        }
        b'[' => (b'[', b']'),
        b'{' => (b'{', b'}'),
        _ => return text.iter().position(|byte| b",]} \t\r\n".contains(byte)).filter(|&len| len > 0),
    };
    let (mut depth, mut is_in_string) = (0usize, false);
    for at in positions(text, [b'"', opening, closing]) {
        match text[at] {
            b'"' => is_in_string ^= text[at - 1] != b'\\' || !is_escaped(at),
            _ if is_in_string => {}
            bracket if bracket == opening => depth += 1,
            _ if depth == 1 => return Some(at + 1),
            _ => depth -= 1,
        }
    }
    None
}

pub fn range_in(text: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// A member's key, which is empty for an element, and its value.
pub type Child<'a> = (Cow<'a, [u8]>, &'a [u8]);

/// Moves `at` to the next key or value of a strict array or object, or to its closing bracket.
#[inline(always)]
pub fn pass_separators(parent: &[u8], at: &mut usize) {
    while let Some([0..=b' ' | b',' | b':', after @ ..]) = parent.get(*at..) {
        // Indentation is passed several spaces at a time.
        *at += 1 + after.first_chunk().map_or(0, |&it| (u64::from_le_bytes(it) ^ SPACES).trailing_zeros() as usize / 8);
    }
}

/// The next child of a strict array or object, which other text may follow. The offset `at` must start at 1, and is
/// moved past the child, or to the closing bracket.
#[inline]
pub fn next_child<'a>(parent: &'a [u8], at: &mut usize) -> Option<Child<'a>> {
    let mut next_value = || {
        pass_separators(parent, at);
        let value = parent.get(*at..)?;
        let value = &value[..value_len(value)?];
        *at += value.len();
        Some(value)
    };
    match parent.first()? {
        b'{' => Some((unescaped(next_value()?), next_value()?)),
        b'[' => Some((Cow::default(), next_value()?)),
        _ => None,
    }
}

pub fn children(parent: &[u8]) -> impl Iterator<Item = Child<'_>> {
    let mut at = 1;
    std::iter::from_fn(move || next_child(parent, &mut at))
}

pub fn has_children(value: &[u8]) -> bool {
    matches!(value, [b'[' | b'{', inside @ .., _] if !inside.trim_ascii_start().is_empty())
}

pub fn write_string(text: &[u8], out: &mut Vec<u8>) {
    serde_json::to_writer(out, &lines::decode(text)).expect("memory takes any bytes");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_and_typography_become_json_outside_strings_only() {
        let text = "{'a': (nan, None,), “b”: 'it\\'s \"None\"\\xa0', 'c':\u{a0}[True, -inf], }";
        let json = r#"{"a": [null, null], "b": "it\u0027s \u0022None\u0022\u00a0", "c": [true, null] }"#;
        assert_eq!(String::from_utf8(strict(text.as_bytes())).unwrap(), json);
    }

    #[test]
    fn strings_are_measured_and_unescaped_as_serde_json_does() {
        let mut random = fastrand::Rng::with_seed(2);
        let long = "a".repeat(31);
        let pieces = ["\n", "\n", "\\", "\"", "]", "[", "}", "é", "5 3 . . 7", &long];
        for round in 0..3000 {
            let mut text: String = (0..random.usize(..12)).map(|_| random.choice(pieces).unwrap()).collect();
            text.extend((round % 9 == 0).then_some('\t'));
            let string = serde_json::to_vec(&text).unwrap();
            assert_eq!(unescaped(&string), text.as_bytes());
            let list = serde_json::to_vec_pretty(&serde_json::json!([text, [[text]], {"a": text}, 1])).unwrap();
            assert_eq!(value_len(&[&list[..], b", [\""].concat()), Some(list.len()), "{text:?}");
            let elements: Vec<&RawValue> = serde_json::from_slice(&list).unwrap();
            assert!(children(&list).map(|(_, it)| it).eq(elements.iter().map(|it| it.get().as_bytes())), "{text:?}");
        }
    }

    #[test]
    fn a_bracket_after_a_curly_quote_ends_nothing_until_its_line_is_whole() {
        let ends = ["[“a] b", "[“a] b”]", "[a’s] b\n"].map(|it| loose_end(it.as_bytes()));
        assert_eq!(ends, [End::Open, End::At(12), End::At(7)]);
    }

    #[test]
    fn a_value_that_is_cut_short_does_not_swallow_the_next() {
        let ends = ["{'a': ']'} x", "{'a': [1,", "{\"a\": 1,\n{}", "{\"a\n{}", "[[5,.],[_]],"]
            .map(|it| loose_end(it.as_bytes()));
        assert_eq!(ends, [End::At(10), End::Open, End::Broken, End::Broken, End::At(11)]);
    }
}
