//! Levels and solutions as the lines of a SOK file.

use crate::puzzles::sokoban::solve::Objective;

const LINE_WIDTH: usize = 70;

/// A title as it will read back.
pub fn title(text: &str) -> String {
    text.replace(char::is_control, " ").trim().to_owned()
}

/// From a blank line on. The heading keeps the last note of the level above from being taken as a title.
pub fn level(title: &str, mut rows: Vec<String>) -> Vec<String> {
    // A row without a wall could be read as a note, but never a line with the player and a box.
    if !rows.iter().all(|row| row.len() > 1 && row.contains('#')) {
        rows = vec![rows.join("|").replace(' ', "-")];
    }
    let is_like_a_board = title.contains('#') && title.contains(['@', '+', '$', '|']);
    let heading = (!title.is_empty()).then(|| format!("; {}", title.replace(|it| is_like_a_board && it == '|', "/")));
    let note = (!title.is_empty() && !is_like_a_board).then(|| format!("Title: {title}"));
    [String::new()].into_iter().chain(heading).chain(rows).chain(note).collect()
}

/// From a blank line on. Its pushes must be in capitals.
pub fn solution(letters: &[u8]) -> Vec<String> {
    let pushes = Objective::Pushes.count(letters);
    let lines = letters.chunks(LINE_WIDTH).map(|line| String::from_utf8_lossy(line).into_owned());
    [String::new(), format!("Solution {}/{pushes}", letters.len())].into_iter().chain(lines).collect()
}
