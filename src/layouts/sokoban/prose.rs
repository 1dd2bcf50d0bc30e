//! The last level in a prompt, and the script in a response.

use super::legend::Legend;
use super::script::{Actions, BadScript, is_all_moves};
use super::sok_line::{self, Kinds};
use crate::source::{Answer, Extract, NoAnswer, lines};

fn is_row(line: &[u8], legend: Legend) -> bool {
    let kinds = Kinds::of(line);
    let is_near_xsb = || {
        sok_line::is_damaged_row(line, kinds, false)
            || (sok_line::may_be_row(line, kinds) && line.iter().any(|it| b"@$".contains(it)))
    };
    legend.is_row(line) || (legend == Legend::Xsb && (is_near_xsb() || Legend::is_numeric_map(line)))
}

/// The last rows that follow each other, or the last word of rows between bars.
pub fn last_level(text: &[u8], legend: Legend) -> Option<&[u8]> {
    let mut end = text.len();
    let mut rows = 0;
    let mut found = 0..0;
    for start in memchr::memrchr_iter(b'\n', text).map(|at| at + 1).chain([0]) {
        let line = lines::trim_end(&text[start..std::mem::replace(&mut end, start.saturating_sub(1))]);
        if is_row(line, legend) && !line.contains(&b':') {
            found = start..if rows == 0 { start + line.len() } else { found.end };
            rows += 1 + memchr::memchr_iter(b'|', line).count();
            continue;
        }
        if std::mem::take(&mut rows) > 1 {
            return Some(&text[found]);
        }
        let is_level =
            |word: &&[u8]| word.contains(&b'|') && word.split(|&byte| byte == b'|').all(|row| legend.is_row(row));
        if let word @ Some(_) = line
            .rsplit(|byte| b" :`\"',".contains(byte))
            .map(|word| word.strip_suffix(b".").unwrap_or(word))
            .find(is_level)
        {
            return word;
        }
    }
    (rows > 1).then(|| &text[found])
}

/// Without the marks of Markdown or a sentence around it.
fn bare(mut line: &[u8]) -> &[u8] {
    while let [b'`' | b'*' | b'"' | b'.' | b' ' | b'\t' | b'\r', rest @ ..]
    | [rest @ .., b'`' | b'*' | b'"' | b'.' | b' ' | b'\t' | b'\r'] = line
    {
        line = rest;
    }
    line
}

pub fn script(response: &[u8], extract: Extract, actions: Actions) -> Result<Vec<u8>, BadScript> {
    let text = match extract.answer(response).map_err(BadScript::Prose)? {
        Answer::Tagged(text) => {
            return Some(lines::trim(&text).to_vec()).filter(|it| !it.is_empty()).ok_or(BadScript::NoMoves);
        }
        Answer::Within(text) => text,
    };
    // Moves after a label, or with a typo, are no line of moves, but they make any other line before them a draft.
    let mut later = None;
    for line in text.rsplit(|&byte| byte == b'\n').map(bare) {
        if is_all_moves(line, actions) {
            return if later.is_none_or(|later| later == line) {
                Ok(line.to_vec())
            } else {
                Err(BadScript::Superseded)
            };
        }
        let last_word = bare(line.rsplit(|&byte| byte == b' ').next().unwrap_or_default());
        let labelled = memchr::memrchr(b':', line).map(|colon| bare(&line[colon + 1..]));
        let at_end = (last_word.len() > 1 || line.windows(4).any(|it| it == b" is "))
            .then_some(last_word)
            .filter(|word| !word.iter().any(u8::is_ascii_digit));
        let moves = labelled.into_iter().chain(at_end).find(|moves| is_all_moves(moves, actions));
        later = later.or(moves).or(sok_line::is_damaged_script(line).then_some(line));
    }
    Err(BadScript::Prose(NoAnswer::NotFound("line that is all moves")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_is_found_below_its_legend() {
        let prompt = b"# - a wall\n@ - you\n###\nLevel:\n  ####\n###@.#\n# $  #\n######\nGo.";
        assert_eq!(last_level(prompt, Legend::Xsb).unwrap(), b"  ####\n###@.#\n# $  #\n######");
        assert_eq!(last_level(b"Solve #####|#@$.#|#####.", Legend::Xsb).unwrap(), b"#####|#@$.#|#####");
    }

    #[test]
    fn later_moves_hide_a_draft() {
        let last = |text: &str| script(text.as_bytes(), Extract::Last, Actions::Lurd).ok();
        assert_eq!(last("RR\nNo:\n**LL**\nDone in 2 moves.").unwrap(), b"LL");
        assert_eq!(last("RR\nSo the answer is RR.").unwrap(), b"RR");
        assert_eq!(["RR\nFinal: LL", "RR\nNo, it is L.", "RR\nLLLLxLLLL", "none"].map(last), [const { None }; 4]);
    }
}
