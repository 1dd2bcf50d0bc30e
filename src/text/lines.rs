//! Small helpers for lines of bytes.

use std::borrow::Cow;

use crate::simd::any_byte;

pub const BOM: &[u8] = b"\xef\xbb\xbf";

/// The lines of `bytes`, without their LF.
pub fn split(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || (!bytes.is_empty()).then(|| take(&mut bytes)))
}

/// Takes the first line off `bytes`.
#[inline]
pub fn take<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let (line, rest) = match memchr::memchr(b'\n', bytes) {
        Some(end) => (&bytes[..end], &bytes[end + 1..]),
        None => (*bytes, &[][..]),
    };
    *bytes = rest;
    line
}

/// Removes trailing white space, no-break spaces and the end-of-file mark of DOS.
#[inline]
pub fn trim_end(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            [rest @ .., b' ' | b'\t' | b'\r' | b'\n' | 0x0b | 0x0c | 0x1a] | [rest @ .., 0xc2, 0xa0] => rest,
            _ => return text,
        };
    }
}

/// Like [`trim_end`], but also removes leading spaces, and the byte order mark that concatenating files leaves.
#[inline]
pub fn trim(text: &[u8]) -> &[u8] {
    match text {
        [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => trim_both_ends(text),
    }
}

/// [`str::trim`], with a shortcut for the usual text that has nothing to trim.
#[inline]
pub fn trim_str(text: &str) -> &str {
    if let [b'!'..=b'~', .., b'!'..=b'~'] = text.as_bytes() { text } else { text.trim() }
}

fn trim_both_ends(text: &[u8]) -> &[u8] {
    let mut text = trim_end(text);
    loop {
        text = match text {
            [b' ' | b'\t' | b'\r' | b'\n' | 0x0b | 0x0c, rest @ ..] | [0xc2, 0xa0, rest @ ..] => rest,
            [0xef, ..] if text.starts_with(BOM) => &text[BOM.len()..],
            _ => return text,
        };
    }
}

/// Whether `text` contains any of `bytes`.
#[inline(always)]
pub fn has_any<const N: usize>(text: &[u8], bytes: [u8; N]) -> bool {
    any_byte(text, |byte| bytes.iter().fold(false, |any, &wanted| any | (wanted == byte)))
}

/// Whether any two adjacent bytes pass `test`. It should have no branches, so that the compiler can vectorise it.
#[inline(always)]
pub fn any_pair(text: &[u8], test: impl Fn(u8, u8) -> bool) -> bool {
    const BLOCK: usize = 32;
    let in_part = |part: &[u8]| (1..part.len()).fold(false, |any, at| any | test(part[at - 1], part[at]));
    let Some(last) = text.len().checked_sub(BLOCK + 1) else { return in_part(text) };
    (0..last).step_by(BLOCK).any(|at| in_part(&text[at..][..=BLOCK])) || in_part(&text[last..][..=BLOCK])
}

/// Removes leading byte order marks.
pub fn without_marks(mut text: &[u8]) -> &[u8] {
    while let Some(rest) = text.strip_prefix(BOM) {
        text = rest;
    }
    text
}

/// Whether a trimmed line is a comment in the lists of every command.
pub fn is_comment(line: &[u8]) -> bool {
    // A spreadsheet's error value starts with `#` too, but it stands where a record should be.
    let is_error = || {
        ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"]
            .iter()
            .any(|it| line.starts_with(it.as_bytes()))
    };
    (line.starts_with(b"#") && !is_error()) || line.starts_with(b"//") || is_fence(line)
}

/// The text after the id in a row like `#7,…` or `# 7;…`. An id is shorter than the smallest grid, and `# a,` has none.
#[inline]
pub fn after_row_id(line: &[u8]) -> Option<&[u8]> {
    let ([b'#', b' ', b'0'..=b'9', rest @ ..] | [b'#', b'!'..=b'~', rest @ ..]) = line else { return None };
    let end = rest.iter().take(14).position(|byte| !byte.is_ascii_alphanumeric() && !b"-_".contains(byte))?;
    b",;\t".contains(&rest[end]).then(|| &rest[end + 1..])
}

/// Whether a trimmed line is empty, or is a spreadsheet's empty row with any separator.
pub fn has_only_separators(line: &[u8]) -> bool {
    line.iter().all(|byte| b",;\t \"\xc2\xa0".contains(byte))
}

/// Whether a line is a Markdown code fence, such as a chat model puts around its answer.
#[inline]
pub fn is_fence(line: &[u8]) -> bool {
    let language = [b'`', b'~']
        .iter()
        .find(|&&mark| line.starts_with(&[mark; 3]))
        .map(|mark| trim(&line[line.iter().take_while(|&byte| byte == mark).count()..]));
    language
        .is_some_and(|it| it.len() < 12 && it.iter().filter(|byte| !byte.is_ascii_alphabetic()).count() <= it.len() / 4)
}

/// Trims `text`, and removes a Markdown code fence around it.
pub fn unfenced(text: &[u8]) -> &[u8] {
    let text = trim(text);
    let Some(inside) = text.strip_prefix(b"```").and_then(|rest| rest.strip_suffix(b"```")) else { return text };
    match memchr::memchr(b'\n', text) {
        Some(end) if is_fence(&text[..end]) => trim(&inside[end - 3..]),
        _ => trim(inside),
    }
}

/// Replaces each no-break space with a plain space.
pub fn with_plain_spaces(text: &[u8]) -> Cow<'_, [u8]> {
    if text.contains(&0xa0) { decode(text).replace('\u{a0}', " ").into_bytes().into() } else { text.into() }
}

/// The text after `prefix`, which is matched case-insensitively.
#[inline(always)]
pub fn after<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    let starts_alike = head.first().map(|it| it | 0x20) == prefix.bytes().next().map(|it| it | 0x20);
    (starts_alike && head.eq_ignore_ascii_case(prefix.as_bytes())).then_some(rest)
}

#[inline]
pub fn number(text: &[u8]) -> Option<u64> {
    let push = |sum: u64, &byte: &u8| sum.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into());
    text.iter().try_fold(0, push).filter(|_| !text.is_empty())
}

/// The length of the longest run of consecutive wanted tokens in a line.
pub fn longest_run(line: &[u8], is_separator: impl Fn(u8) -> bool, is_wanted: impl Fn(&[u8]) -> bool) -> usize {
    let tokens = line.split(|&byte| is_separator(byte)).filter(|token| !token.is_empty());
    let runs = tokens.scan(0, |run, token| {
        *run = if is_wanted(token) { *run + 1 } else { 0 };
        Some(*run)
    });
    runs.max().unwrap_or(0)
}

/// A hash of a numbered title without its digits, so that `Solution 1:` and `Solution 2:` have the same one.
pub fn numbered_title(line: &[u8]) -> Option<u32> {
    let words: Vec<u8> = line.iter().copied().filter(|byte| !byte.is_ascii_digit()).collect();
    (words.len() < line.len()).then(|| twox_hash::XxHash3_64::oneshot(&words) as u32)
}

/// Whether a line starts like `2025-03-04` or `4.3.2025`.
pub fn is_date(line: &[u8]) -> bool {
    let word = line.split(|byte| b" T,;\t".contains(byte)).next().unwrap_or_default();
    b"-/.".iter().any(|separator| {
        let parts: Vec<&[u8]> = word.splitn(4, |byte| byte == separator).collect();
        let is_year = |part: &[u8]| part.len() == 4 && (part.starts_with(b"19") || part.starts_with(b"20"));
        let is_day = |part: &[u8]| part.len() <= 2;
        parts.iter().all(|part| number(part).is_some())
            && matches!(parts[..], [a, b, c] if is_day(b) && ((is_year(a) && is_day(c)) || (is_day(a) && is_year(c))))
    })
}

/// Decodes UTF-8, and reads any invalid byte as Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::new();
    for part in bytes.utf8_chunks() {
        text.push_str(part.valid());
        text.push_str(&encoding_rs::WINDOWS_1252.decode_without_bom_handling(part.invalid()).0);
    }
    Cow::Owned(text)
}

/// The start of some text, in quotes, for a message.
pub fn excerpt(bytes: &[u8]) -> String {
    const SHOWN: usize = 40;
    if bytes.len() <= SHOWN && bytes.iter().all(|byte| matches!(byte, b' '..=b'~')) {
        return ["'", &decode(bytes), "'"].concat();
    }
    let start: Vec<u8> = bytes.iter().copied().filter(|&byte| byte != b'\r').take(4 * SHOWN + 4).collect();
    let text = decode(&start);
    let mut characters = text.chars().map(|it| if it.is_control() { ' ' } else { it });
    let shown: String = characters.by_ref().take(SHOWN).collect();
    format!("'{shown}{}'", if characters.next().is_some() { "..." } else { "" })
}

/// The character that `bytes` start with, in quotes, for a message.
pub fn first_character(bytes: &[u8]) -> String {
    format!("{:?}", decode(&bytes[..bytes.len().min(4)]).chars().next().unwrap_or(' '))
}
