//! Where a drawing ends.

use super::cues::BoardCues;
use super::drawing::{self, is_frame, is_rule};
use super::line::{Kind, classify};
use super::symbols::in_ascii;
use crate::source::{Ahead, Cues, Stop, lines};

/// Passes the board that starts at a drawn line, unless that line is a frame or a rule. It is all the rows up to a gap, or
/// only as many as it is wide if there are rows for two boards or it stands directly under another.
pub fn pass_drawing(start: Ahead, is_under_drawing: bool) -> Result<Option<Ahead>, Stop> {
    let mut end = start;
    let first = lines::trim(end.next_line()?.unwrap_or_default());
    let is_sure_row = first.contains(&b'.') || BoardCues.resembles_record(first);
    if !is_sure_row && is_frame(&in_ascii(first)) {
        return Ok(None);
    }
    let boards = if is_under_drawing { 1 } else { 2 };
    // Outer bars may count as two squares here, so this is at least the width.
    let width = drawing::squares(&in_ascii(start.peek_line()?.unwrap_or_default()), false).count().max(1);
    let (mut line_count, mut sure_rows) = (1, usize::from(is_sure_row));
    // Each row may have a rule on either side.
    while sure_rows < boards * width
        && line_count < 3 * boards * width
        && let Some(line) = end.next_line_if(|line| classify(lines::trim(line)) == Kind::Drawn)?
    {
        line_count += 1;
        sure_rows += usize::from(line.is_ascii() && !is_frame(line) && !is_rule(line));
    }
    if is_sure_row && line_count + 2 * boards < boards * width {
        return Ok(Some(end));
    }
    let text = in_ascii(end.since(&start));
    let rows: Vec<_> = drawing::rows(lines::split(&text)).map(|(at, squares)| (at, squares.count().max(1))).collect();
    match rows[..] {
        [] | [_] | [(1.., _), ..] if !is_sure_row => return Ok(None),
        [(_, width), ..] if rows.len() >= boards * width => {
            end = start;
            (0..=rows[width - 1].0).try_for_each(|_| end.next_line().map(drop))?;
        }
        _ => {}
    }
    Ok(Some(end))
}
