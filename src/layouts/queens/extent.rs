//! Where a drawing ends.

use super::cues::BoardCues;
use super::drawing;
use super::line::{Kind, classify};
use crate::source::{Ahead, Cues, Stop, lines};

/// Passes the board that starts at a drawn line, unless that line is a frame or a rule.
pub fn pass_drawing(start: Ahead, is_under_drawing: bool) -> Result<Option<Ahead>, Stop> {
    let line = lines::trim(start.peek_line()?.unwrap_or_default());
    let is_row =
        line.contains(&b'.') || BoardCues.resembles_record(line) || (!drawing::is_frame(line) && is_a_row(start)?);
    is_row.then(|| pass_rows(start, is_under_drawing)).transpose()
}

/// Whether a line with no queen is a row of the drawing that it starts, and not a rule.
fn is_a_row(mut ahead: Ahead) -> Result<bool, Stop> {
    let mut drawn = Vec::new();
    while drawn.len() < 12
        && let Some(line) = ahead.next_line_if(|line| classify(lines::trim(line)) == Kind::Drawn)?
    {
        drawn.push(drawing::in_ascii(line));
    }
    let rows = drawing::rows(&drawn.iter().map(|line| &**line).collect::<Vec<_>>());
    Ok(rows.len() > 1 && rows[0].0 == 0)
}

/// Passes rows with no gap between them, or only the first board where there are rows for two.
fn pass_rows<'a>(mut ahead: Ahead<'a>, is_under_drawing: bool) -> Result<Ahead<'a>, Stop> {
    let boards = if is_under_drawing { 1 } else { 2 };
    let mut drawn = Vec::new();
    let mut ends = Vec::new();
    let mut wanted = 1;
    loop {
        while drawn.len() < wanted
            && let Some(line) = ahead.next_line_if(|line| classify(lines::trim(line)) == Kind::Drawn)?
        {
            drawn.push(drawing::in_ascii(line));
            ends.push(ahead);
        }
        let rows = drawing::rows(&drawn.iter().map(|line| &**line).collect::<Vec<_>>());
        let width = rows.first().map_or(1, |(_, squares)| squares.len().max(1));
        // Only a whole board shows whether its outer bars are squares.
        let needed = if drawn[0].contains(&b'|') { boards * width + 1 } else { boards * width };
        if rows.len() >= needed || drawn.len() < wanted {
            return Ok(if rows.len() >= boards * width { ends[rows[width - 1].0] } else { ahead });
        }
        wanted += (needed - rows.len()).max(wanted.saturating_sub(64));
    }
}
