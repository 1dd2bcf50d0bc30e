//! What a line is, in a file whose grids span lines.

use super::line;
use super::notation::Notation;
use super::scan::{self, Cells};
use crate::puzzles::sudoku::cell::{BLANK, is_filled};
use crate::source::lines;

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

/// A section of a `.sdk` file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Puzzle,
    Other,
}

impl Section {
    pub fn of(line: &[u8]) -> Option<Section> {
        let is = |name: &str| line.eq_ignore_ascii_case(name.as_bytes());
        let is_other = ["[State]", "[PencilMarks]", "[Colours]", "[Colors]", "[Solution]"].into_iter().any(is);
        is("[Puzzle]").then_some(Section::Puzzle).or(is_other.then_some(Section::Other))
    }
}

/// A whole row before a remark such as the rating `ED=8.4/8.4/3.4`.
fn row_before_remark(text: &[u8], notation: &Notation) -> Option<Cells> {
    let starts_remark = |three: &[u8]| {
        let is_word = three[1..].iter().all(|&it| it.is_ascii_alphabetic() && notation.cell_of_character(it).is_none());
        let is_key = matches!(three[1..], [b'(', _] | [b'[', b'A'..=b'Z'] | [b'A'..=b'Z', b'=']);
        three[0].is_ascii_whitespace() && (is_word || is_key)
    };
    let bare_rating = || text.iter().rposition(u8::is_ascii_whitespace).filter(|&at| text[at..].contains(&b'/'));
    let (row, remark) = text.split_at(text.windows(3).position(starts_remark).or_else(bare_rating)?);
    let is_short = remark.iter().filter(|&&byte| byte.is_ascii_digit() || byte == BLANK).count() < 20;
    Some(scan::cells(row, notation)).filter(|cells| is_short && cells.holds_exactly(notation.shape.size()))
}

pub fn classify<'a>(raw: &'a [u8], notation: &Notation, flow: Flow) -> RowText<'a> {
    let line = lines::trim(raw);
    let shape = notation.shape;
    let is_nine_cells = line.len() == 9 && line.iter().all(|&byte| byte.is_ascii_digit() || byte == BLANK);
    if is_nine_cells && notation.is_plain() && flow == Flow::Rows {
        let cells = line.to_vec();
        let has_written_blank = !line.iter().all(|&cell| is_filled(cell));
        return RowText::Cells(Cells { cells, has_written_blank, are_touching: true, ..Cells::default() });
    }
    if lines::has_only_separators(line) {
        let separators = raw.iter().filter(|byte| b",;\t".contains(byte)).count();
        return if separators + 1 >= shape.size() && flow == Flow::Rows { RowText::Separators } else { RowText::Blank };
    }
    if line.starts_with(b"#") || lines::is_fence(line) {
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
    if !scan::is_frame(line) && (line::grid_tokens(line, notation).next().is_some() || line::is_library_line(line)) {
        return if behind_slashes.is_some() { RowText::Comment } else { RowText::Record(line) };
    }
    if scan::is_frame(line) || line.iter().all(|byte| b"[]{},; ".contains(byte)) {
        return RowText::Frame;
    }
    let cells = if flow == Flow::Rows { scan::cells(text, notation) } else { scan::spaced_cells(text, notation) };
    if flow == Flow::Rows
        && !cells.holds_exactly(shape.size())
        && let Some(row) = row_before_remark(text, notation)
    {
        return RowText::Cells(row);
    }
    let is_whole_grid =
        if flow == Flow::Rows { cells.len() * 4 > shape.cells() * 3 } else { cells.len() >= shape.cells() };
    match looks_like_cells(line, &cells, notation) {
        true if is_whole_grid => RowText::Record(line),
        true => RowText::Cells(cells),
        false if behind_slashes.is_some() || line.starts_with(b";") => RowText::Comment,
        false => RowText::Title,
    }
}

/// Whether a line is an attempt at cells rather than a title. A mistake either way costs a row, and passes none.
fn looks_like_cells(line: &[u8], cells: &Cells, notation: &Notation) -> bool {
    let size = notation.shape.size();
    let empty_fields = line.split(|byte| b",;".contains(byte)).skip(1).filter(|field| field.is_empty()).count();
    let written = cells.len().saturating_sub(empty_fields);
    let has_letters = line.iter().any(|byte| byte.is_ascii_alphabetic() && !b"xX".contains(byte));
    let is_foreign_letter = |byte: &u8| byte.is_ascii_alphabetic() && notation.cell_of_character(*byte).is_none();
    let has_a_word = line.windows(3).any(|letters| letters.iter().all(is_foreign_letter));

    let is_one_row = cells.len() == size
        && (cells.bad == 0 || (cells.bad == 1 && written > 2) || (!has_letters && cells.bad < size));
    let is_prose = (has_letters && written <= size / 2) || (has_a_word && written <= size) || lines::is_date(line);
    is_one_row || (cells.bad * 2 < written.max(1) && !is_prose)
}
