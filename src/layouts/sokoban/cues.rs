//! What a level looks like, and the names of its columns.

use super::board::load;
use super::legend::Legend;
use super::prose;
use super::sok_line::{self, Symbols};
use crate::simd::Simd;
use crate::source::{Cues, Known, Opening, lines};

pub struct LevelCues {
    pub legend: Legend,
    pub takes_bare_levels: bool,
}

/// Whether some text has a stretch of a board in XSB with the player or a box in it.
fn holds_board(line: &[u8]) -> bool {
    let stretches = line.split(|byte| !b"#@+$*.-_| pPbB0123456789()".contains(byte));
    stretches.map(lines::trim).any(|stretch| {
        let count = |symbols: &[u8]| stretch.iter().filter(|byte| symbols.contains(byte)).count();
        let numberings = stretch.windows(2).filter(|pair| matches!(pair, [b'#', b'0'..=b'9'])).count()
            * usize::from(count(b"|") == 0);
        count(b"#") >= 2 + numberings
            && (count(b"@+$") > 0 || (count(b"|") > 1 && count(b"pP") > 0))
            && count(b"#@+$*.-_|pPbB") > count(b"0123456789")
    })
}

/// Whether some text has a row of a numeric map, or of reasoning-gym's spaced symbols.
fn holds_spaced_row(line: &[u8]) -> bool {
    let has_run = |separators: &[u8], symbols: &[u8]| {
        lines::longest_run(
            line,
            |byte| separators.contains(&byte),
            |token| matches!(token, [it] if symbols.contains(it)),
        ) >= 5
    };
    let walls = line.split(|byte| b" ,{}[]\"".contains(byte)).filter(|token| token == b"2").count();
    (walls > 1 && line.contains(&b',') && has_run(b" ,{}[]", b"0123457"))
        || (line.contains(&b'+') && line.iter().any(|it| b"@X$%".contains(it)) && has_run(b" \\n\"", b"+-X@$*%"))
}

impl Cues for LevelCues {
    #[inline]
    fn resembles_record(&self, line: &[u8]) -> bool {
        if line.len() > 1 && memchr::memchr3(b'#', b',', b'+', line).is_none() && self.legend == Legend::Xsb {
            let symbols = Symbols::of(line);
            return symbols.are_moves() || sok_line::is_sure_row(line, symbols);
        }
        if line.starts_with(b";") && !line.contains(&b'|') {
            return false;
        }
        self.legend.is_row(line)
            || Symbols::of(line).are_moves()
            || memchr::memmem::find(line, b"</L>").is_some()
            || holds_board(line)
            || holds_spaced_row(line)
    }

    /// A wall is a `#` too.
    fn is_comment(&self, line: &[u8]) -> bool {
        let first_field = || lines::trim_end(line.split(|byte| b",;\t".contains(byte)).next().unwrap_or_default());
        match line {
            [b'#', b'#', ..] => false,
            [b'#', b'{', ..] | [b':', b':', ..] | [b'#'] => true,
            [b'#', ..]
                if first_field().iter().filter(|&&byte| byte == b'#').count() > 2
                    && !first_field().windows(2).any(|it| it.iter().all(u8::is_ascii_alphabetic)) =>
            {
                false
            }
            [b'#', b' ', ..] => !self.legend.is_row(first_field()),
            [b'#', second, ..] => {
                second.is_ascii_alphanumeric()
                    && lines::is_comment(line)
                    && !self.resembles_record(line)
                    && !first_field().contains(&b'|')
            }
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

    fn confirms_lone_header(&self, field: &[u8]) -> bool {
        self.takes_bare_levels && load(Simd::Scalar, field, Some(self.legend), &mut Default::default()).is_ok()
    }

    fn flags_for_prose(&self, prose: &[u8]) -> Option<&'static str> {
        let is_level = |legend: Legend| {
            prose::last_level(prose, legend)
                .is_some_and(|rows| load(Simd::Scalar, rows, Some(legend), &mut Default::default()).is_ok())
        };
        let others = [
            (Legend::ReasoningGym, " --legend reasoning-gym --actions reasoning-gym --blocked skip"),
            (Legend::Ragen, " --legend ragen --actions words"),
        ];
        [(self.legend, "")].into_iter().chain(others).find(|&(legend, _)| is_level(legend)).map(|(_, flags)| flags)
    }

    fn known(&self, name: &str) -> Option<Known> {
        [("level", Known::Record), ("moves", Known::Companion)]
            .into_iter()
            .find(|it| name.eq_ignore_ascii_case(it.0))
            .map(|it| it.1)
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
