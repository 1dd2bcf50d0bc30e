//! Finding out whether a file is a table, and telling its header from the titles above it.
//!
//! Lines are looked at one by one up to the first that resembles a record, so the choice never depends on how the
//! bytes arrive.

use std::ops::Range;
use std::sync::Arc;

use super::columns::Header;
use super::delimited::{self, Delimited};
use super::json::{self, Json};
use super::row::{Cell, Row};
use super::splitter;
use super::wanted::{TableFormat, Wanted};
use crate::simd::Simd;
use crate::source::{Ahead, Cues, InputError, Known, RECORD_LIMIT, Stop, Text, lines};

const MOST_LINES: u64 = 100_000;

pub enum Start {
    Delimited(Delimited, Header),
    Json(Json),
    Parquet,
}

/// A line that may be the header.
#[derive(Clone)]
struct Candidate {
    lines: Range<u64>,
    separator: u8,
    /// With the empty ones at the end.
    names: Vec<String>,
    /// How many names there are up to the last that is not empty, and how many are known or given in flags.
    width: usize,
    known: usize,
    /// The file is a table whatever its rows look like.
    is_certain: bool,
    /// It holds a number, as a row does and a header does not.
    is_like_a_row: bool,
}

struct Search<'a> {
    wanted: &'a Wanted,
    simd: Simd,
    cues: &'a Arc<dyn Cues>,
    must_be_table: bool,
    separators: Vec<u8>,
    header: Option<Candidate>,
    follows_a_gap: bool,
}

/// `None` if the file is no table. Nothing is consumed.
pub fn search(text: &mut Text, wanted: &Wanted, cues: &Arc<dyn Cues>) -> Result<Option<Start>, InputError> {
    if text.is_parquet() || wanted.format == Some(TableFormat::Parquet) {
        return Ok(Some(Start::Parquet));
    }
    let separators = if wanted.format == Some(TableFormat::Tsv) { b"\t".to_vec() } else { b",;\t".to_vec() };
    let must_be_table = wanted.format.is_some() || wanted.columns().next().is_some();
    let mut search = Search {
        wanted,
        simd: text.reading().simd,
        cues,
        must_be_table,
        separators,
        header: None,
        follows_a_gap: false,
    };
    let mut offset = 0;
    let mut number = 1;
    while offset < RECORD_LIMIT && number < MOST_LINES {
        let may_be_json = wanted.format.is_none_or(|format| format == TableFormat::Json);
        if may_be_json && text.look(offset, |ahead| json::opens(*ahead, &**cues))? {
            return text.look(offset, |ahead| Json::new(*ahead, cues.clone())).map(|json| Some(Start::Json(json)));
        }
        let Some(range) = text.line_at(offset)? else { break };
        let raw = text.bytes()[range.clone()].to_vec();
        let line = lines::trim(&raw);
        let is_comment = cues.is_comment(line);
        let is_damaged_object = line.ends_with(b"}") && line.windows(2).any(|pair| pair == b"\":");
        let resembles_record = !is_comment && !is_damaged_object && cues.resembles_record(line);
        if let Some(separator) = delimited::hinted_separator(&raw) {
            search.separators = vec![separator];
        } else if wanted.format != Some(TableFormat::Json) && !lines::has_only_separators(line) {
            let start = text.look(offset, |ahead| search.start_at(*ahead, number, is_comment, resembles_record))?;
            if start.is_some() {
                return Ok(start);
            }
            let candidate = text.look(offset, |ahead| search.candidate(*ahead, number))?;
            search.consider(candidate.filter(|_| !resembles_record));
        }
        if resembles_record {
            break;
        }
        search.follows_a_gap = lines::has_only_separators(line);
        offset = range.end + 1;
        number += 1;
    }
    if wanted.format == Some(TableFormat::Json) {
        return text.look(offset, |ahead| Json::new(*ahead, cues.clone())).map(|json| Some(Start::Json(json)));
    }
    let is_sure = |header: &Candidate| must_be_table && (header.known > 0 || header.width > 1);
    Ok(search.header.take().filter(is_sure).map(|header| search.under(header, false)))
}

impl Search<'_> {
    /// The table's start, if the row here shows that there is one.
    fn start_at(
        &self,
        ahead: Ahead,
        number: u64,
        is_comment: bool,
        is_like_a_record: bool,
    ) -> Result<Option<Start>, Stop> {
        // A quote that never closes is only a title's.
        let row_with = |separator: u8| match splitter::next_row(&mut { ahead }, separator) {
            Err(Stop::Error(_)) => Ok(Row::default()),
            row => row,
        };
        let records = |row: &Row| -> Vec<usize> {
            (0..row.cells.len()).filter(|&index| self.cues.is_record(&row.cells[index].field().text)).collect()
        };
        if let Some(header) = self.header.as_ref().filter(|header| !is_comment || header.known > 0) {
            let row = row_with(header.separator)?;
            let records = records(&row);
            let has_its_width =
                header.width > 1 && row.filled_width() <= header.names.len() && row.cells.len() >= header.width;
            let fits = match (header.known, header.width, row.cells.len()) {
                (0, ..) => has_its_width,
                (_, 1, 1) => {
                    let is_next = header.lines.end == number;
                    self.must_be_table
                        || ahead.rest().starts_with(b"\"")
                        || (is_next && self.cues.confirms_lone_header(&row.cells[0].field().text))
                }
                (_, width, cells) => width > 1 && cells > 1,
            };
            if if records.is_empty() {
                let is_header =
                    |cell: &Cell| self.cues.known(&lines::decode(&cell.field().text)) == Some(Known::Record);
                header.is_certain
                    && !row.cells.iter().any(is_header)
                    && (has_its_width || (is_like_a_record && row.cells.len() != 1))
            } else {
                fits || header.is_certain
            } {
                return Ok(Some(self.under(header.clone(), records.first() == Some(&0))));
            }
        }
        let line = ahead.peek_line()?.unwrap_or_default();
        if is_comment || !(is_like_a_record || line.contains(&b'"')) {
            return Ok(None);
        }
        let in_line = self.separators.iter().copied().filter(|separator| line.contains(separator));
        for separator in in_line.chain([self.separators[0]]) {
            let row = row_with(separator)?;
            let records = records(&row);
            if !records.is_empty()
                && (self.must_be_table || self.cues.starts_bare_table(line, row.cells.len(), records.len()))
            {
                let separator = if row.cells.len() > 1 { separator } else { self.later_separator(ahead)? };
                return Ok(Some(self.bare(number, separator, records[0] == 0)));
            }
        }
        let is_spaced = self.must_be_table && !records(&row_with(b' ')?).is_empty();
        Ok(is_spaced.then(|| self.bare(number, b' ', true)))
    }

    /// The separator of a table whose first row has one field.
    fn later_separator(&self, mut ahead: Ahead) -> Result<u8, Stop> {
        let separator_of = |line: &[u8]| self.separators.iter().copied().find(|separator| line.contains(separator));
        if !self.must_be_table {
            return Ok(self.separators[0]);
        }
        Ok(ahead.pass_lines_while(|line| separator_of(line).is_none())?.and_then(separator_of).unwrap_or(b' '))
    }

    fn bare(&self, line: u64, separator: u8, starts_with_record: bool) -> Start {
        let layout = Delimited::new(self.cues.clone(), self.simd, separator, line..line, starts_with_record);
        Start::Delimited(layout, Header::default())
    }

    fn under(&self, header: Candidate, starts_with_record: bool) -> Start {
        if header.is_like_a_row && header.known == 0 {
            return self.bare(header.lines.start, header.separator, starts_with_record);
        }
        let starts_with_record = starts_with_record || self.cues.known(&header.names[0]) == Some(Known::Record);
        let line = header.lines.start;
        let layout = Delimited::new(self.cues.clone(), self.simd, header.separator, header.lines, starts_with_record);
        Start::Delimited(layout, Header { line, names: header.names })
    }

    /// Reads the line here as a header, with the separator that suits it best.
    fn candidate(&self, ahead: Ahead, number: u64) -> Result<Option<Candidate>, Stop> {
        let line = lines::trim(ahead.peek_line()?.unwrap_or_default());
        let is_given = |name: &String| self.wanted.names(name);
        let with = |separator: u8| {
            let mut names: Vec<String> =
                splitter::fields_of_line(line, separator).iter().map(|it| lines::decode(it).into()).collect();
            // Some programs write their header as a comment.
            if let Some(first) = names.first_mut().filter(|first| first.len() > 1) {
                *first = first.trim_start_matches('#').trim().to_owned();
            }
            let width = names.iter().rposition(|name| !name.is_empty())? + 1;
            let has = |kind: Known| names.iter().any(|name| self.cues.known(name) == Some(kind));
            let known = names.iter().filter(|name| self.cues.known(name).is_some() || is_given(name)).count();
            let is_certain = (has(Known::Record) && has(Known::Companion)) || names.iter().any(is_given);
            let named = names[..width].iter().skip_while(|name| name.is_empty());
            let counts_from_zero = named.clone().zip(0u64..).all(|(name, index)| name.parse() == Ok(index));
            let is_like_a_row = !counts_from_zero && named.clone().any(|name| name.parse::<f64>().is_ok());
            // In prose, and in comments, a known word among others is chance.
            let is_prose = separator == b' ' || (self.cues.is_comment(line) && !line.starts_with(b"#,"));
            (!is_prose || (known == width && width > 1 && (is_certain || separator != b' '))).then_some(Candidate {
                lines: number..number + 1,
                separator,
                names,
                width,
                known,
                is_certain,
                is_like_a_row,
            })
        };
        let separators =
            self.separators.iter().chain(b" ").enumerate().filter(|(index, it)| *index == 0 || line.contains(it));
        let candidates: Vec<Candidate> =
            separators.filter(|_| line.len() < 1 << 22).filter_map(|(_, &it)| with(it)).collect();
        Ok(candidates.into_iter().rev().max_by_key(|candidate| (candidate.known, candidate.width)))
    }

    /// Keeps the likelier header of the last one and a later line, which may be a damaged row of the last.
    fn consider(&mut self, later: Option<Candidate>) {
        let Some(later) = later else { return };
        let strength = |it: &Candidate| if it.width > 1 || it.is_certain { it.known } else { 0 };
        let keeps_earlier = self.header.as_ref().is_some_and(|earlier| {
            let is_its_row = (later.separator, later.width) == (earlier.separator, earlier.width) && later.width > 1;
            let may_be_row = later.is_like_a_row || !(self.follows_a_gap || earlier.is_like_a_row);
            strength(earlier) > strength(&later) || (strength(&later) == 0 && is_its_row && may_be_row)
        });
        if !keeps_earlier {
            self.header = Some(later);
        }
    }
}
