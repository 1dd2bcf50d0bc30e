//! One JSON value as a row.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::json::Value;
use super::row::{Field, Kind, Row};
use crate::source::{Fault, lines};

/// A string that is borrowed unless it has escapes.
#[derive(serde::Deserialize)]
struct JsonString<'a>(#[serde(borrow)] Cow<'a, str>);

pub fn read<'a>(value: &Value, chunk: &'a [u8], row: &mut Row<'a>) {
    row.fields.clear();
    row.keys.clear();
    (row.line, row.raw, row.fault) = (value.line, &chunk[value.range.clone()], value.fault.clone());
    row.is_bare_value = !row.raw.starts_with(b"{");
    if row.fault.is_some() {
        return;
    }
    if row.is_bare_value {
        let string = str::from_utf8(row.raw).ok().filter(|raw| raw.starts_with('"')).and_then(|raw| field(raw).ok());
        return row.fields.push(string.unwrap_or(Field {
            text: Cow::Borrowed(row.raw),
            indent: &[],
            kind: Kind::Json,
        }));
    }
    if let Ok(text) = str::from_utf8(row.raw)
        && members(text, row).is_ok()
    {
        row.fault = repeated_key(&row.keys);
        return;
    }
    let (text, mut owned) = (strict(&lines::decode(row.raw)), Row::default());
    row.fault = members(&text, &mut owned).err().map(described).or_else(|| repeated_key(&owned.keys));
    row.keys = owned.keys.into_iter().map(|key| Cow::Owned(key.into_owned())).collect();
    row.fields = owned.fields.iter().map(Field::to_static).collect();
}

/// The parser's message without its position, which counts from the record's start.
fn described(error: serde_json::Error) -> Fault {
    let message = error.to_string();
    Fault::Json(message.split(" at line ").next().unwrap_or_default().to_owned())
}

fn repeated_key(keys: &[Cow<str>]) -> Option<Fault> {
    let repeated = if keys.len() < 16 {
        keys.iter().enumerate().find(|(index, key)| keys[..*index].contains(key)).map(|(_, key)| key)
    } else {
        let mut seen = std::collections::HashSet::new();
        keys.iter().find(|key| !seen.insert(*key))
    };
    repeated.map(|key| Fault::RepeatedKey(lines::excerpt(key.as_bytes())))
}

fn field(raw: &str) -> serde_json::Result<Field<'_>> {
    let (text, kind) = match raw.as_bytes() {
        [b'"', inside @ .., b'"'] if !inside.contains(&b'\\') => (Cow::Borrowed(inside), Kind::Text),
        [b'"', ..] => (Cow::Owned(serde_json::from_str::<String>(raw)?.into_bytes()), Kind::Text),
        b"null" => (Cow::Borrowed(&[][..]), Kind::Null),
        other => (Cow::Borrowed(other), Kind::Json),
    };
    Ok(Field { text, indent: &[], kind })
}

fn members<'a>(text: &'a str, row: &mut Row<'a>) -> serde_json::Result<()> {
    struct Members<'r, 'a>(&'r mut Row<'a>);

    impl<'a> Visitor<'a> for Members<'_, 'a> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<Map: MapAccess<'a>>(self, mut map: Map) -> Result<(), Map::Error> {
            while let Some((key, value)) = map.next_entry::<JsonString, &RawValue>()? {
                self.0.fields.push(field(value.get()).map_err(serde::de::Error::custom)?);
                self.0.keys.push(key.0);
            }
            Ok(())
        }
    }

    let mut parser = serde_json::Deserializer::from_str(text);
    parser.deserialize_map(Members(row))?;
    parser.end()
}

/// Rewrites what people and Python write in place of JSON: other quotes, `None`, `NaN`, and a comma too many.
fn strict(text: &str) -> String {
    let (mut json, mut rest) = (String::new(), text);
    let mut closers: &[char] = &[];
    while let Some(next) = rest.chars().next() {
        let words = [
            ("None", "null"),
            ("NaN", "null"),
            ("-Infinity", "null"),
            ("Infinity", "null"),
            ("True", "true"),
            ("False", "false"),
        ];
        if let Some((word, meaning)) = words.iter().find(|(word, _)| closers.is_empty() && rest.starts_with(word)) {
            json.push_str(meaning);
            rest = &rest[word.len()..];
            continue;
        }
        rest = &rest[next.len_utf8()..];
        match next {
            '"' | '\'' | '“' | '”' | '‘' | '’' if closers.is_empty() => {
                closers = match next {
                    '"' => &['"'],
                    '\'' => &['\''],
                    '“' | '”' => &['“', '”'],
                    _ => &['‘', '’'],
                };
                json.push('"');
            }
            ',' if closers.is_empty() && rest.trim_start().starts_with([']', '}']) => {}
            _ if closers.contains(&next) => {
                closers = &[];
                json.push('"');
            }
            '\\' if rest.starts_with('\'') => {
                json.push('\'');
                rest = &rest[1..];
            }
            '\\' if rest.starts_with(['"', '\\']) => {
                json.push('\\');
                json.push_str(&rest[..1]);
                rest = &rest[1..];
            }
            '"' => json.push_str("\\\""),
            _ => json.push(next),
        }
    }
    json
}
