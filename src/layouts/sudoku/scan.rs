//! From text to cells: one row, or one whole grid, however its cells are set apart.

use super::flaw::Flaw;
use super::notation::Notation;
use crate::puzzles::sudoku::cell::{self, BLANK};
use crate::puzzles::sudoku::grid::Grid;
use crate::puzzles::sudoku::shape::Shape;
use crate::source::lines;
use crate::source::table::Cell;

/// A grid's cells, or why there are none.
pub type Read<'a> = Result<Grid<'a>, Flaw>;

/// A line is read no further. These are no whole number of grids, so one that is cut off here fails.
const MOST_CELLS: usize = (1 << 20) + 1;

#[derive(Default)]
pub struct Cells {
    pub cells: Vec<u8>,
    /// How many are not cells at all, and the place and text of the first.
    pub bad: usize,
    pub first_bad: Option<(usize, String)>,
    /// Whether a blank was written out, rather than left as an empty field.
    pub has_written_blank: bool,
    /// Whether some cells had nothing between them.
    pub are_touching: bool,
    /// The line has nothing but separators, as a spreadsheet's empty rows do.
    pub is_padding: bool,
}

impl Cells {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn holds_exactly(&self, count: usize) -> bool {
        self.bad == 0 && self.len() == count
    }

    fn push(&mut self, cell: Option<u8>, text: impl FnOnce() -> String) {
        if cell.is_none() {
            self.bad += 1;
            self.first_bad.get_or_insert_with(|| (self.cells.len(), text()));
        }
        self.cells.push(cell.unwrap_or(BLANK));
    }

    fn append(&mut self, later: &Cells) {
        let first_bad = later.first_bad.clone().map(|(index, text)| (self.len() + index, text));
        self.first_bad = self.first_bad.take().or(first_bad);
        self.bad += later.bad;
        self.cells.extend(&later.cells);
    }

    fn into_grid(self, notation: &Notation) -> Read<'static> {
        let shape = notation.shape;
        match self.first_bad {
            _ if self.len() != shape.cells() => Err(Flaw::Cells { found: self.len(), shape }),
            Some((index, text)) => Err(Flaw::bad_cell(text, index, shape, notation.describe())),
            None => Ok(Grid::new(shape, self.cells)),
        }
    }
}

/// The length of the white space, quote, bracket or frame that `text` starts with.
fn filler_len(text: &[u8]) -> usize {
    match text {
        [b' ' | b'\t' | b'\r' | b'\n' | 0x0b | 0x0c | b'|' | b'"' | b'\'' | b'[' | b']' | b'{' | b'}', ..] => 1,
        // A no-break space, in UTF-8 or in Latin-1.
        [0xc2, 0xa0, ..] => 2,
        [0xa0, ..] => 1,
        // Typographic quotes, and the characters for drawing boxes.
        [0xe2, 0x80, 0x98..=0x9d, ..] | [0xe2, 0x94 | 0x95, _, ..] => 3,
        _ => 0,
    }
}

fn tokens(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        while let len @ 1.. = filler_len(text) {
            text = &text[len..];
        }
        let token;
        (token, text) = text.split_at((0..text.len()).find(|&at| filler_len(&text[at..]) > 0).unwrap_or(text.len()));
        (!token.is_empty()).then_some(token)
    })
}

/// A line's tokens, with an empty one for each empty field that stands for a blank.
fn fields<'a>(text: &'a [u8], notation: &Notation) -> Vec<&'a [u8]> {
    let (size, cells) = (notation.shape.size(), notation.shape.cells());
    let has_a_bar_between_all = text.iter().filter(|&&byte| byte == b'|').count() == size + 1;
    let (text, separator) = match b",;\t".iter().find(|separator| text.contains(separator)) {
        Some(&separator) => (text, separator),
        None if has_a_bar_between_all => (lines::trim(text).strip_prefix(b"|").unwrap_or(text), b'|'),
        None => return tokens(text).take(MOST_CELLS).collect(),
    };
    let (mut found, mut shares_a_field) = (Vec::new(), false);
    for field in text.split(|&byte| byte == separator).take(MOST_CELLS) {
        let before = found.len();
        found.extend(tokens(field).take(MOST_CELLS - before.min(MOST_CELLS)));
        shares_a_field |= found.len() > before + 1;
        if found.len() == before {
            found.push(&field[..0]);
        }
    }
    let filled = found.iter().filter(|token| !token.is_empty()).count();
    let writes_blanks = found.iter().any(|token| !token.is_empty() && notation.cell_of_token(token) == Some(BLANK));
    if separator == b'\t' && (shares_a_field || writes_blanks || filled == size || filled == cells) {
        found.retain(|token| !token.is_empty());
    }
    // Empty fields at the end are blanks only as far as the row needs them.
    let used = found.iter().rposition(|token| !token.is_empty()).map_or(0, |last| last + 1);
    let ends_in_bracket = matches!(lines::trim_end(text), [.., b']' | b'}', b',' | b';']);
    let needed = if found.len() >= cells { cells } else { size };
    found.truncate(if writes_blanks || ends_in_bracket { used } else { used.max(needed) });
    found
}

/// The cells of one line.
pub fn cells(text: &[u8], notation: &Notation) -> Cells {
    cells_of_tokens(fields(text, notation), notation)
}

/// The cells of one line in which only white space stands between them.
pub fn spaced_cells(text: &[u8], notation: &Notation) -> Cells {
    cells_of_tokens(tokens(text).take(MOST_CELLS).collect(), notation)
}

fn cells_of_tokens(mut tokens: Vec<&[u8]>, notation: &Notation) -> Cells {
    let shape = notation.shape;
    let is_whole_number =
        |token: &&[u8]| token.strip_suffix(b".0").is_some_and(|digits| lines::number(digits).is_some());
    if [shape.size(), shape.cells()].contains(&tokens.len())
        && tokens.iter().all(|it| it.is_empty() || is_whole_number(it))
    {
        tokens.iter_mut().for_each(|token| *token = token.strip_suffix(b".0").unwrap_or(token));
    }
    // Cells may touch in groups of one size. Anywhere else `10` is one bad cell, never a 1 and a blank.
    let group = tokens.first().map_or(0, |token| token.len());
    let are_groups =
        tokens.len() == 1 || (group.is_multiple_of(shape.box_width()) && tokens.iter().all(|it| it.len() == group));
    let are_touching =
        !notation.has_numbers() && group > 1 && are_groups && notation.cell_of_token(tokens[0]).is_none();
    let is_whole_grid = tokens.len() * if are_touching { group } else { 1 } == shape.cells();
    let is_rare_blank = |token: &[u8]| (is_whole_grid && matches!(token, b"-" | b"*")).then_some(BLANK);

    let mut cells = Cells { are_touching, ..Cells::default() };
    for token in tokens {
        if are_touching {
            for at in
                (0..token.len()).filter(|&at| at == 0 || token[at - 1].is_ascii() || !(0x80..0xc0).contains(&token[at]))
            {
                let cell = notation.cell_of_character(token[at]).or_else(|| is_rare_blank(&token[at..=at]));
                cells.has_written_blank |= cell == Some(BLANK);
                cells.push(cell, || lines::first_character(&token[at..]));
            }
        } else {
            let cell = notation.cell_of_token(token).or_else(|| is_rare_blank(token));
            cells.has_written_blank |= cell == Some(BLANK) && !token.is_empty();
            cells.push(cell, || lines::excerpt(token));
        }
    }
    cells
}

/// Whether a trimmed line only draws a rule between rows.
pub fn is_frame(line: &[u8]) -> bool {
    let strokes = line.iter().filter(|byte| b"-=\xe2".contains(byte)).count();
    let text = lines::decode(line);
    let is_drawing = |it: char| "-=+*|.:' \t".contains(it) || ('\u{2500}'..='\u{257f}').contains(&it);
    strokes >= 2
        && text.chars().all(is_drawing)
        && text.contains(['-', '=', '─', '━', '═'])
        && !text.contains("..")
        && !text.contains(". .")
}

/// Rows as one grid.
pub fn grid_of_rows<'a>(rows: impl ExactSizeIterator<Item = &'a Cells> + Clone, notation: &Notation) -> Read<'static> {
    let shape = notation.shape;
    if rows.len() != shape.size() {
        return Err(Flaw::Rows { found: rows.len(), shape });
    }
    match rows.clone().enumerate().find(|(_, cells)| cells.len() != shape.size()) {
        Some((row, cells)) => Err(Flaw::RowWidth { row, found: cells.len(), shape }),
        None => grid_of_cells(rows, notation),
    }
}

/// Lines of any width as one grid.
pub fn grid_of_cells<'a>(lines: impl Iterator<Item = &'a Cells>, notation: &Notation) -> Read<'static> {
    let mut all = Cells { cells: Vec::with_capacity(notation.shape.cells()), ..Cells::default() };
    lines.for_each(|cells| all.append(cells));
    all.into_grid(notation)
}

/// A cell that is written as a plain 9x9 grid, which needs no decoding.
#[inline(always)]
pub fn plain_cell(cell: Cell) -> Option<Grid> {
    let text = match cell {
        Cell::Json([b'"', text @ .., b'"']) | Cell::Delimited([b'"', text @ .., b'"']) => text,
        Cell::Delimited(text) | Cell::Text(text) => text,
        Cell::Json(_) => return None,
    };
    cell::is_grid(text.try_into().ok()?).then(|| Grid::new(Shape::NINE, text))
}

/// Text that should be one grid and nothing else: on one line, on several, or as nested lists.
#[inline(always)]
pub fn grid<'a>(text: &'a [u8], notation: &Notation) -> Read<'a> {
    match text.try_into() {
        Ok(bytes) if cell::is_grid(bytes) && notation.is_plain() => Ok(Grid::new(notation.shape, text)),
        _ => any_grid(text, notation),
    }
}

/// Adds the cells of the commonest kind of row: single characters with one space between them.
#[inline(always)]
pub fn add_spaced_row(row: &[u8], notation: &Notation, cells: &mut Vec<u8>) -> Option<()> {
    if let (Ok(row), true) = (<&[u8; 17]>::try_from(row), notation.is_plain()) {
        let found: [u8; 9] =
            std::array::from_fn(|column| if row[2 * column] == b'_' { BLANK } else { row[2 * column] });
        let are_cells = found.iter().fold(true, |all, &byte| all & (byte.is_ascii_digit() | (byte == BLANK)));
        return (are_cells && (0..8).all(|gap| row[2 * gap + 1] == b' ')).then(|| cells.extend_from_slice(&found));
    }
    let is_spaced =
        row.len() + 1 == 2 * notation.shape.size() && row.iter().skip(1).step_by(2).all(|&byte| byte == b' ');
    is_spaced.then(|| {
        row.iter().step_by(2).try_for_each(|&it| notation.cell_of_character(it).map(|cell| cells.push(cell)))
    })?
}

fn spaced_rows(text: &[u8], notation: &Notation) -> Option<Grid<'static>> {
    let size = notation.shape.size();
    if text.len() + 1 != 2 * size * size {
        return None;
    }
    let mut cells = Vec::with_capacity(size * size);
    for row in text.chunks(2 * size) {
        add_spaced_row(row.strip_suffix(b"\n").or((row.len() < 2 * size).then_some(row))?, notation, &mut cells)?;
    }
    Some(Grid::new(notation.shape, cells))
}

#[inline(never)]
fn any_grid(text: &[u8], notation: &Notation) -> Read<'static> {
    let text = lines::unfenced(text);
    let shape = notation.shape;
    if let Some(grid) = spaced_rows(text, notation) {
        return Ok(grid);
    }
    let rows: Vec<Cells> = if text.starts_with(b"[") && text.contains(&b',') {
        // Each part is what stands between the lists, and then perhaps a list.
        let parts = text.split(|&byte| byte == b']').map(|part| match memchr::memrchr(b'[', part) {
            Some(opening) => (&part[..opening], Some(&part[opening + 1..])),
            None => (part, None),
        });
        if parts.clone().flat_map(|(between, _)| between).any(|byte| !b"[, \t\r\n\xc2\xa0".contains(byte)) {
            return Err(Flaw::Text { text: lines::excerpt(text), shape });
        }
        parts.filter_map(|(_, list)| list).take(MOST_CELLS / 64).map(|list| cells_of_list(list, notation)).collect()
    } else if text.contains(&b'\n') {
        let rows = lines::split(text).filter(|line| !lines::trim(line).is_empty() && !is_frame(lines::trim(line)));
        rows.take(MOST_CELLS / 64).map(|line| cells(line, notation)).collect()
    } else {
        vec![cells(text, notation)]
    };
    match <[Cells; 1]>::try_from(rows) {
        Ok([cells]) if cells.len() == shape.cells() && cells.bad * 2 < cells.len() => cells.into_grid(notation),
        Ok([cells]) => Err(flaw_of_line(text, &cells, notation)),
        Err(rows) if rows.iter().all(|row| row.bad * 2 >= row.len()) => {
            Err(Flaw::Text { text: lines::excerpt(text), shape })
        }
        Err(rows) => grid_of_rows(rows.iter(), notation),
    }
}

/// The elements of a JSON or Python list. Unlike an empty field, an empty string is a blank wherever it stands.
fn cells_of_list(list: &[u8], notation: &Notation) -> Cells {
    let list = lines::trim(list);
    let mut found = Vec::new();
    for element in list.strip_suffix(b",").unwrap_or(list).split(|&byte| byte == b',').take(MOST_CELLS) {
        let before = found.len();
        found.extend(tokens(element).take(notation.shape.cells() + 1));
        if found.len() == before {
            found.push(if lines::trim(element).is_empty() { b"," } else { &element[..0] });
        }
    }
    cells_of_tokens(found, notation)
}

fn flaw_of_line(text: &[u8], cells: &Cells, notation: &Notation) -> Flaw {
    let (found, shape) = (cells.len(), notation.shape);
    let is_all_digits = text.iter().all(u8::is_ascii_digit);
    if text.is_empty() {
        Flaw::Empty(shape)
    } else if is_rounded(text) {
        Flaw::Rounded(lines::decode(text).into_owned())
    } else if cells.bad * 2 >= found {
        Flaw::Text { text: lines::excerpt(text), shape }
    } else if found == 729 && shape.size() == 9 {
        Flaw::PencilMarks
    } else if is_all_digits
        && text[0] != b'0'
        && text.contains(&b'0')
        && (shape.cells() / 2..shape.cells()).contains(&found)
    {
        Flaw::LostZeros { found, shape }
    } else {
        Flaw::Cells { found, shape }
    }
}

/// Whether the text is a number such as `5.00274E+77`.
pub fn is_rounded(text: &[u8]) -> bool {
    match text {
        [b'1'..=b'9', fraction @ .., b'E' | b'e', b'+', b'1'..=b'9', b'0'..=b'9'] if fraction.len() < 30 => {
            matches!(fraction, [] | [b'.' | b',', ..]) && fraction.iter().skip(1).all(u8::is_ascii_digit)
        }
        _ => false,
    }
}
