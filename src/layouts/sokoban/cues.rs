//! What a level looks like, and the names of its columns.

use crate::puzzles::sokoban::level::Level;
use crate::simd::Simd;
use crate::source::{Cues, Detection, Known, Opening};
use crate::text::lines;
use crate::text::sokoban::board::load;
use crate::text::sokoban::legend::Legend;
use crate::text::sokoban::prose;
use crate::text::sokoban::script::{Actions, is_all_moves};
use crate::text::sokoban::sok_line::Symbols;

pub struct LevelCues {
    pub legend: Legend,
    pub actions: Actions,
    pub takes_bare_levels: bool,
}

/// Whether a line has XSB with two walls, a player or box, and more symbols than counts: `see #@$.#`, not `#1 + #2`.
pub fn holds_board(line: &[u8]) -> bool {
    line.split(|byte| !b"#@+$*.-_| pPbB0123456789()".contains(byte)).any(|stretch| {
        let count = |symbols: &[u8]| stretch.iter().filter(|byte| symbols.contains(byte)).count();
        let numberings = stretch.windows(2).filter(|pair| matches!(pair, [b'#', b'0'..=b'9'])).count();
        count(b"#") >= 2 + if count(b"|") == 0 { numberings } else { 0 }
            && (count(b"@+$") > 0 || (count(b"|") > 1 && count(b"pP") > 0))
            && count(b"#@+$*.-_|pPbB") > count(b"0123456789")
    })
}

/// Whether single symbols stand in a row as wide as the smallest level: a player, a box and a goal between two walls.
fn has_row_of(line: &[u8], separators: &[u8], symbols: &[u8]) -> bool {
    let is_symbol = |token: &[u8]| matches!(token, [it] if symbols.contains(it));
    lines::longest_run(line, |byte| separators.contains(&byte), is_symbol) >= 5
}

/// Whether a line has a row of a numeric map, with commas and two walls: `2,1,3,4,2`, but not `1,2,3,4,5`.
pub fn holds_numeric_row(line: &[u8]) -> bool {
    let walls = line.split(|byte| b" ,{}[]\"".contains(byte)).filter(|token| token == b"2").count();
    walls > 1 && line.contains(&b',') && has_row_of(line, b" ,{}[]", b"0123457")
}

/// Whether a line has a row of reasoning-gym, with a wall and a piece: `+ * @ X +`, but not `+ - + - +`.
pub fn holds_spaced_row(line: &[u8]) -> bool {
    line.contains(&b'+') && line.iter().any(|it| b"@X$%".contains(it)) && has_row_of(line, b" \\n\"", b"+-X@$*%")
}

/// Whether a field has three walls and no word, so is a board despite typos: `# #|#@x.#`, but not `# see #1 and #2`.
pub fn is_walled(field: &[u8]) -> bool {
    memchr::memchr_iter(b'#', field).count() > 2 && !field.windows(2).any(|it| it.iter().all(u8::is_ascii_alphabetic))
}

fn loaded(rows: &[u8], legend: Legend) -> Option<Level> {
    let mut level = Level::default();
    load(Simd::Scalar, rows, Some(legend), &mut level).ok().map(|()| level)
}

impl LevelCues {
    /// A prompt's level, and the flags for its legend.
    fn in_prose(&self, prompt: &[u8]) -> Option<(Level, &'static str)> {
        let legends = [
            (self.legend, ""),
            (Legend::ReasoningGym, " --legend reasoning-gym --actions reasoning-gym --blocked skip"),
            (Legend::Ragen, " --legend ragen --actions words"),
        ];
        legends.into_iter().find_map(|(legend, flags)| Some((loaded(&prose::level(prompt, legend)?, legend)?, flags)))
    }
}

impl Cues for LevelCues {
    #[inline]
    fn resembles_record(&self, line: &[u8]) -> bool {
        let is_remark = line.starts_with(b";") && !line.contains(&b'|');
        // Every legend's rows have a wall or a comma, so this quick test spares most titles the slower ones.
        let may_hold_row = !is_remark && lines::has_any(line, [b'#', b',', b'+', b'<']);
        Symbols::of(line).are_moves()
            || (!is_remark && self.legend.is_row(line))
            || (may_hold_row && memchr::memmem::find(line, b"</L>").is_some())
            || (may_hold_row && (holds_board(line) || holds_numeric_row(line) || holds_spaced_row(line)))
    }

    /// A `#` is also a wall, so not every line that starts with one is a comment.
    fn is_comment(&self, line: &[u8]) -> bool {
        let first_field = || lines::trim_end(line.split(|byte| b",;\t".contains(byte)).next().unwrap_or_default());
        match line {
            [b'#', b'#', ..] => false,
            [b'#', b'{', ..] | [b':', b':', ..] | [b'#'] => true,
            [b'#', ..] if is_walled(first_field()) => false,
            [b'#', b' ', ..] => !self.legend.is_row(first_field()),
            [b'#', second, ..] if !second.is_ascii_alphanumeric() || first_field().contains(&b'|') => false,
            [b'#', ..] if self.resembles_record(line) => false,
            _ => lines::is_comment(line),
        }
    }

    fn is_record(&self, field: &[u8]) -> bool {
        let mut rows = field.split(|byte| b"|\n".contains(byte)).map(lines::trim_end).filter(|row| !row.is_empty());
        rows.clone().nth(1).is_some()
            && (rows.all(|row| self.legend.is_row(row))
                || Legend::is_numeric_map(field)
                || self.confirms_lone_header(field))
    }

    fn runs_on_from_record(&self, field: &[u8]) -> bool {
        let (level, rest) = field.split_at(memchr::memrchr(b'#', field).map_or(0, |wall| wall + 1));
        rest.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) && self.is_record(level)
    }

    fn confirms_lone_header(&self, field: &[u8]) -> bool {
        self.takes_bare_levels && loaded(field, self.legend).is_some()
    }

    fn is_answer(&self, field: &[u8]) -> bool {
        is_all_moves(field, self.actions)
    }

    /// A part of a script is one move, or what was meant as one.
    fn is_part_of_answer(&self, element: &[u8]) -> bool {
        let element = lines::trim(element);
        let is_word = self.actions == Actions::Words && element.iter().all(u8::is_ascii_alphabetic);
        element.len() == 1 || is_word || lines::number(element).is_some() || self.legend.is_row(element)
    }

    fn detect(&self, field: &[u8]) -> Option<Detection> {
        let as_it_stands = loaded(field, self.legend);
        let level = as_it_stands.or_else(|| self.in_prose(field).map(|(level, _)| level))?;
        Some(Detection { key: level.key_ignoring_margins(), is_full: false })
    }

    fn flags_for_prose(&self, prose: &[u8]) -> Option<&'static str> {
        self.in_prose(prose).map(|(_, flags)| flags)
    }

    fn known(&self, name: &str) -> Option<Known> {
        let known = [("level", Known::Record), ("moves", Known::Companion)];
        known.into_iter().find(|it| name.eq_ignore_ascii_case(it.0)).map(|it| it.1)
    }

    fn starts_bare_table(&self, line: &[u8], fields: usize, _records: usize) -> bool {
        fields > 1 && !line.starts_with(b";")
    }

    fn is_list(&self, _: Opening) -> bool {
        true
    }

    /// Only objects are records, so any other array is a part of a numeric map or of a note.
    fn is_drawn_row(&self, line: &[u8]) -> bool {
        line != b"[" && !line[1..].trim_ascii_start().starts_with(b"{")
    }
}
