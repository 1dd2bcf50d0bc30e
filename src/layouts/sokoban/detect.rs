//! Finding a file's layout from what stands above its first board.

use super::board::load;
use super::legend::Legend;
use super::settings::Layout;
use super::settings::Settings;
use super::sok_line::{self, Kinds};
use crate::source::table::{TableFormat, delimited, json};
use crate::source::{InputError, RECORD_LIMIT, Text, lines, xml};

#[derive(Clone, Copy)]
pub enum Found {
    Sok(Legend),
    Slc,
    Table(Syntax),
}

#[derive(Clone, Copy)]
pub enum Syntax {
    Json,
    Delimited { separator: u8, has_header: bool },
}

/// Finds the layout. For a table, it consumes what stands above the header.
pub fn detect(text: &mut Text, settings: &Settings) -> Result<Found, InputError> {
    let format = match settings.layout {
        Some(Layout::Slc) => return Ok(Found::Slc),
        None if xml::is_next(text)? => return Ok(Found::Slc),
        Some(Layout::Table(TableFormat::Json)) => return Ok(Found::Table(Syntax::Json)),
        Some(Layout::Table(format)) => Some(format),
        _ => None,
    };
    let (may_be_table, legend) = (settings.layout != Some(Layout::Sok), settings.legend.unwrap_or(Legend::Xsb));
    let must_be_table = format.is_some() || settings.table_flag().is_some();
    let mut separators = delimited::separators(format).to_vec();
    let (mut offset, mut numeric_rows, mut first_table_line) = (0, Vec::new(), None);
    let table = |text: &mut Text, offset: usize, syntax: Syntax| {
        text.consume(offset);
        Ok(Found::Table(syntax))
    };
    while offset < RECORD_LIMIT {
        if may_be_table && format.is_none() && opens_objects(text, offset)? {
            let titles = json::titles_len(&text.bytes()[..offset]);
            return table(text, titles, Syntax::Json);
        }
        let range = text.line_at(offset)?;
        let line = range.clone().map_or(&[][..], |range| lines::trim_end(&text.bytes()[range]));
        let has_separator = separators.iter().any(|it| line.contains(it));
        if let Some(separator) = delimited::hinted_separator(line) {
            separators = vec![separator];
        } else if may_be_table && (has_separator || must_be_table) && !line.starts_with(b"::") {
            if let Some(separator) = separators.iter().copied().find(|&it| is_header(line, it, settings, must_be_table))
            {
                return table(text, offset, Syntax::Delimited { separator, has_header: true });
            }
            if let Some(separator) = separator_around_board(text, offset, &separators, legend)? {
                // The line above is the header if it has as many fields, whatever their names.
                let header = first_table_line.filter(|&(_, it)| it == separator).map(|(offset, _)| offset);
                return table(
                    text,
                    header.unwrap_or(offset),
                    Syntax::Delimited { separator, has_header: header.is_some() },
                );
            }
        }
        let line = range.clone().map_or(&[][..], |range| lines::trim_end(&text.bytes()[range]));
        if let Some(&separator) = separators
            .iter()
            .find(|&&it| has_separator && delimited::may_be_header(line) && delimited::names(line, it).len() > 1)
        {
            first_table_line = Some((offset, separator));
        }
        let is_row =
            if legend == Legend::Xsb { sok_line::is_sure_row(line, Kinds::of(line)) } else { legend.has_row(line) };
        if is_row && format.is_none() {
            break;
        }
        if settings.legend.is_none() && Legend::is_numeric_map(line) {
            numeric_rows.extend(line.iter().chain(b"\n"));
        } else if !numeric_rows.is_empty() && !must_be_table {
            if load(text.reading().simd, &numeric_rows, Some(Legend::Numeric), &mut Default::default()).is_ok() {
                return Ok(Found::Sok(Legend::Numeric));
            }
            numeric_rows.clear();
        }
        let Some(range) = range else { break };
        offset = range.end + 1;
    }
    Ok(if format.is_some() {
        Found::Table(Syntax::Delimited { separator: separators[0], has_header: true })
    } else {
        Found::Sok(legend)
    })
}

/// Whether the line at `offset` opens a JSON object, or an array of them.
fn opens_objects(text: &mut Text, offset: usize) -> Result<bool, InputError> {
    let Some(mut at) = json::value_start(text, offset)? else { return Ok(false) };
    if text.bytes()[at] == b'[' {
        let Some((inner, b'{')) = json::next_visible(text, at + 1)? else { return Ok(false) };
        at = inner;
    }
    Ok(json::next_visible(text, at + 1)?.is_some_and(|(_, byte)| b"\"'\xe2".contains(&byte)))
}

fn is_header(line: &[u8], separator: u8, settings: &Settings, must_be_table: bool) -> bool {
    if !delimited::may_be_header(line) {
        return false;
    }
    let names = delimited::names(line, separator);
    let has = |flag: &Option<String>, usual: &str| {
        names.iter().any(|it| it.eq_ignore_ascii_case(flag.as_deref().unwrap_or(usual)))
    };
    let is_lone = names.len() == 1 && must_be_table && !line.iter().any(|byte| b",;\t".contains(byte));
    has(&settings.level_column, "level") && (has(&settings.moves_column, "moves") || is_lone)
}

/// The separator with which the row at `offset` has a whole board in one field, beside other fields.
fn separator_around_board(
    text: &mut Text,
    offset: usize,
    separators: &[u8],
    legend: Legend,
) -> Result<Option<u8>, InputError> {
    for &separator in separators {
        let Some(range) = text.line_at(offset)? else { break };
        let line = &text.bytes()[range];
        if line.starts_with(b";") || !line.iter().any(|byte| b"|\"".contains(byte)) {
            break;
        }
        // A quote that never closes is only a note's.
        let Ok(Some(extent)) = delimited::row_at(text, offset, separator) else { break };
        let mut row = Default::default();
        delimited::read(&text.bytes()[offset..offset + extent.len], separator, &mut row);
        let is_row = |row: &[u8]| {
            if legend == Legend::Xsb { sok_line::is_sure_row(row, Kinds::of(row)) } else { legend.has_row(row) }
        };
        let is_board = |field: &[u8]| {
            let mut rows = field.split(|byte| b"|\n".contains(byte)).map(lines::trim_end).filter(|row| !row.is_empty());
            rows.clone().nth(1).is_some() && (rows.all(is_row) || Legend::is_numeric_map(field))
        };
        if row.fields.len() > 1 && row.fields.iter().any(|field| is_board(&field.text)) {
            return Ok(Some(separator));
        }
    }
    Ok(None)
}
