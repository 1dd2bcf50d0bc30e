//! Finding answers in the fields that were not chosen, so that none goes unread.

use super::columns::{Column, Header};
use super::json_text;
use super::row::{Cell, Row};
use crate::source::{Fault, InputError, lines};

/// The names under which a model's answer is stored.
const NAMES: [&str; 6] = ["completion", "generation", "pred", "model_answer", "model_output", "model_response"];
const MOST_LISTED: usize = 8;

/// Whether a field has nothing but counts, or nothing at all.
pub fn is_small_numbers(text: &[u8]) -> bool {
    let mut words = text.split(|byte| b" \t\r\n,[]\"".contains(byte));
    let is_number =
        |word: &[u8]| word.len() < 16 && word.iter().all(|byte| byte.is_ascii_digit() || b".-".contains(byte));
    words.clone().filter(|word| !word.is_empty()).nth(15).is_none()
        && words.all(|word| word == b"null" || is_number(word))
}

#[inline]
fn is_named_answer(name: &str, cell: Cell) -> bool {
    NAMES.iter().filter_map(|known| lines::after(name.trim_ascii().as_bytes(), known)).any(|ending| match ending {
        b"" => !matches!(cell, Cell::Json(b"null")),
        b"s" | b"S" => !is_small_numbers(cell.written()),
        _ => false,
    })
}

/// Fails if a field that is not `chosen`, at any depth, has a model's answer by its name or by `is_answer`. That is
/// given the name of a row's own field, and none for what lies inside one.
#[inline]
pub fn unread_answers(
    row: &Row,
    header: &Header,
    chosen: [Option<&Column>; 2],
    flags: &'static str,
    is_answer: impl Fn(Option<&str>, Cell) -> bool,
) -> Result<(), InputError> {
    let positions = chosen.map(|column| row.position(column?));
    let mut found = Vec::new();
    for (position, &cell) in row.cells.iter().enumerate().filter(|(position, _)| !positions.contains(&Some(*position)))
    {
        let name = row.name(position, header);
        if is_named_answer(name, cell) || is_answer(Some(name), cell) {
            found.push(row.column(position).label(header));
        } else if let Cell::Json(value @ [b'[' | b'{', ..]) = cell {
            search_inside(value, name, &is_answer, &mut found);
        }
    }
    if found.is_empty() {
        return Ok(());
    }
    found.truncate(MOST_LISTED);
    let chosen = chosen[1].map(|column| column.label(header));
    let candidates = chosen.into_iter().chain(found).collect::<Vec<_>>().join(", ");
    Err(InputError::at(row.line, Fault::UnreadAnswers { candidates, flags }))
}

fn search_inside(value: &[u8], path: &str, is_answer: &dyn Fn(Option<&str>, Cell) -> bool, found: &mut Vec<String>) {
    let mut visit = |key: &str, value: &[u8], path: &dyn Fn() -> String| match Cell::Json(value) {
        _ if found.len() >= MOST_LISTED => {}
        cell if is_named_answer(key, cell) || is_answer(None, cell) => found.push(lines::excerpt(path().as_bytes())),
        Cell::Json([b'[' | b'{', ..]) => search_inside(value, &path(), is_answer, found),
        _ => {}
    };
    if value.starts_with(b"{") {
        let _ = json_text::members(value, |key, value| visit(&key, value, &|| format!("{path}.{key}")));
    } else {
        for (index, element) in json_text::elements(value).into_iter().enumerate() {
            visit("", element, &|| format!("{path}[{index}]"));
        }
    }
}
