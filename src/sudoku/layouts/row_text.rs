//! What a line is, in a file whose grids span lines.

use super::line;
use crate::input::lines::{self, TOO_LONG};
use crate::sudoku::Notation;
use crate::sudoku::scan::{self, Cells};

/// How a grid's cells run over its lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// A row on each line.
    Rows,
    /// Numbers between any white space.
    Numbers,
}

pub enum RowText<'a> {
    Blank,
    Comment,
    Frame,
    Title,
    /// Nothing but a row's worth of separators: a row of blanks, or a spreadsheet's blank line.
    Separators,
    Cells(Cells),
    /// The line is meant as a record of its own.
    Record(&'a [u8]),
}

pub fn classify<'a>(raw: &'a [u8], notation: &Notation, flow: Flow) -> RowText<'a> {
    let (line, shape) = (lines::trim(raw), notation.shape);
    if line.len() == 9
        && notation.is_plain()
        && flow == Flow::Rows
        && line.iter().all(|it| it.is_ascii_digit() || *it == b'.')
    {
        let has_written_blank = line.iter().any(|&it| it <= b'0');
        return RowText::Cells(Cells {
            cells: line.to_vec(),
            has_written_blank,
            are_touching: true,
            ..Cells::default()
        });
    }
    if line.iter().all(|byte| b",;\t \"".contains(byte)) {
        let separators = raw.iter().filter(|byte| b",;\t".contains(byte)).count();
        return if separators + 1 >= shape.size() && flow == Flow::Rows { RowText::Separators } else { RowText::Blank };
    }
    if line.starts_with(b"#") {
        return RowText::Comment;
    }
    // Tabs at either end may stand for blanks.
    let behind_slashes = line.strip_prefix(b"//");
    let text = behind_slashes.unwrap_or(if raw.contains(&b'\t') { raw } else { line });
    let note = [memchr::memchr(b'#', text), memchr::memmem::find(text, b"//")].into_iter().flatten().min();
    let text = &text[..note.unwrap_or(text.len())];
    let line = lines::trim(text);
    if line.is_empty() {
        return RowText::Comment;
    }
    if line == TOO_LONG || (!scan::is_frame(line) && line::grid_tokens(line, notation).next().is_some()) {
        return if behind_slashes.is_some() { RowText::Comment } else { RowText::Record(line) };
    }
    if scan::is_frame(line) || line.iter().all(|byte| b"[]{},; ".contains(byte)) {
        return RowText::Frame;
    }
    let cells = if flow == Flow::Rows { scan::cells(text, notation) } else { scan::spaced_cells(text, notation) };
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() && notation.cell_of_character(*byte).is_none();
    let has_word = line.windows(3).any(|letters| letters.iter().all(is_letter));
    let written = cells.cells.len()
        - line.split(|byte| b",;".contains(byte)).skip(1).filter(|it| it.is_empty()).count().min(cells.len());
    let is_short_text =
        written <= shape.size() / 2 && line.iter().any(|it| it.is_ascii_alphabetic() && !b"xX".contains(it));
    let is_one_bad_cell = cells.len() == shape.size() && cells.bad == 1 && written > 2;
    let is_mostly_cells = cells.bad * 2 < written.max(1) && !is_short_text && !lines::is_date(line);
    if cells.holds_exactly(shape.size())
        || (cells.bad == 0 && flow == Flow::Numbers)
        || is_one_bad_cell
        || (is_mostly_cells && (!has_word || written > shape.size()))
    {
        if cells.len() * 4 > shape.cells() * 3 && (flow == Flow::Rows || cells.len() >= shape.cells()) {
            RowText::Record(line)
        } else {
            RowText::Cells(cells)
        }
    } else if behind_slashes.is_some() || line.starts_with(b";") {
        RowText::Comment
    } else {
        RowText::Title
    }
}
