//! A good and a bad record of each puzzle, written in every layout. The fuzz targets use them too.
//!
//! Each bad record has two faults, so that no change of one character mends it.

const GOOD_GRID: &str = "634...7..915..7..887.914.....6......34178....79863..4548..269......9..8.5..8.13..";
const BAD_GRID: &str = "664...7..915..7..887.914.....6......34178....79863..4548..269......9..8.5..8.13.3";
const FULL_GRID: &str = "634258719915367428872914653256149837341785296798632145483526971167493582529871364";
pub const GOOD_QUEENS: [usize; 6] = [4, 1, 5, 2, 6, 3];
pub const BAD_QUEENS: [usize; 6] = [1, 2, 5, 6, 3, 4];

pub struct Written {
    pub command: &'static str,
    pub good: Vec<String>,
    pub bad: Vec<String>,
}

pub fn sudoku() -> Written {
    Written { command: "sudoku", good: grid_files(GOOD_GRID), bad: grid_files(BAD_GRID) }
}

pub fn queens() -> Written {
    Written { command: "nqueens --check", good: board_files(GOOD_QUEENS), bad: board_files(BAD_QUEENS) }
}

pub fn sokoban() -> Written {
    Written { command: "sokoban", good: replay_files("R"), bad: replay_files("LU") }
}

/// Each item between two texts, with a third between them all.
fn joined<T: ToString>(items: impl IntoIterator<Item = T>, [before, between, after]: [&str; 3]) -> String {
    format!("{before}{}{after}", items.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(between))
}

fn grid_files(grid: &str) -> Vec<String> {
    let zeros = grid.replace('.', "0");
    let drawn = |grid: &str, cells: [&str; 3], rows: [&str; 3]| {
        joined((0..9).map(|row| joined(grid[9 * row..][..9].chars(), cells)), rows)
    };
    let lines = ["", "\n", "\n"];
    vec![
        format!("{grid}\n"),
        format!("0a1b2c3d4e5f {zeros} 1.2\n"),
        format!(":0000:x:{grid}:::\n"),
        joined(zeros.chars(), ["", " ", "\n"]),
        drawn(grid, [""; 3], lines),
        drawn(&zeros, ["", " ", ""], ["Grid 1\n", "\n", "\n"]),
        drawn(grid, ["| ", " ", " |"], ["+-------------------+\n", "\n", "\n+-------------------+\n"]),
        drawn(&zeros, ["", ",", ""], lines),
        format!("[Puzzle]\n{}[State]\n{}", drawn(grid, [""; 3], lines), drawn(FULL_GRID, [""; 3], lines)),
        format!("id,puzzle\n1,{grid}\n"),
        format!("puzzle\tsolution\n{grid}\t{FULL_GRID}\n"),
        format!("{{\"puzzle\": \"{grid}\"}}\n"),
        format!("[\"{grid}\"]\n"),
        format!("[\n {{\n  \"puzzle\": \"{grid}\"\n }}\n]\n"),
        drawn(grid, ["[\"", "\",\"", "\"]"], ["[", ",", "]\n"]),
        drawn(&zeros, ["[", ", ", "]"], ["board = [\n", ",\n", "\n]\n"]),
        format!("<opensudoku>\n<game data=\"{zeros}\"/>\n</opensudoku>\n"),
    ]
}

pub fn board_files(columns: [usize; 6]) -> Vec<String> {
    let drawn = |[queen, empty]: [&str; 2], squares: [&str; 3], rows: [&str; 3]| {
        joined(columns.map(|at| joined((1..=6).map(|it| if it == at { queen } else { empty }), squares)), rows)
    };
    let lines = ["", "\n", "\n\n"];
    let rule = "+---".repeat(6) + "+\n";
    let list = joined(columns, ["", " ", ""]);
    vec![
        format!("{list}\n"),
        format!("Solution 1: {list}\n"),
        joined(columns, ["", "", "\n"]),
        joined(columns.map(|it| it - 1), ["{", ", ", "}\n"]),
        joined((1..).zip(columns).map(|(row, it)| format!("({row},{it})")), ["", "", "\n"]),
        joined((0..).zip(columns).map(|(row, it)| format!("[{row},{}]", it - 1)), ["[", ",", "]\n"]),
        drawn(["Q", "."], [""; 3], lines),
        drawn(["Q", "_"], ["", " ", ""], lines),
        drawn(["Q", "-"], ["", " ", ""], lines),
        drawn(["Q", "*"], [""; 3], lines),
        drawn(["1", "0"], ["", " ", ""], lines),
        drawn(["Q", ""], ["", ",", ""], lines),
        drawn(["Q", " "], ["|"; 3], lines),
        drawn(["Q", " "], ["[", "][", "]"], lines),
        drawn(["Q", " "], ["| ", " | ", " |\n"], [&rule, &rule, &format!("{rule}\n")]),
        format!("n,columns\n6,{list}\n"),
        format!("{{\"columns\": \"{list}\"}}\n"),
        joined(columns, ["[[", ", ", "]]\n"]),
        drawn(["Q", "."], ["\"", "", "\""], ["[[", ",", "]]\n"]),
        drawn(["1", "0"], ["[", ",", "]"], ["{\"board\": [", ",", "]}\n"]),
    ]
}

fn replay_files(script: &str) -> Vec<String> {
    let level = "#####|#@$.#|#####";
    vec![
        format!("{}\n\n{script}\n\n", level.replace('|', "\n")),
        format!("; 1\n\n{}\nAuthor: me\n\nSolution\n{script}\n\n", level.replace('|', "\n")),
        format!("5#|#@$.#|5#\nSolution: {script}\n\n"),
        format!("level,moves\n{level},{script}\n"),
        format!("{{\"level\": \"{level}\", \"moves\": \"{script}\"}}\n"),
        format!("[\n {{\n  \"level\": \"{level}\",\n  \"moves\": \"{script}\"\n }}\n]\n"),
        format!("{{2,2,2,2,2}},\n{{2,1,3,4,2}},\n{{2,2,2,2,2}}\n\n{script}\n\n"),
    ]
}

/// The places at which a line starts, and the end.
pub fn line_starts(text: &[u8]) -> Vec<usize> {
    (0..=text.len()).filter(|&at| at == 0 || text[at - 1] == b'\n').collect()
}

/// Whether text at the end of `before` is a comment, or the rows of a section that `.sdk` leaves unread.
pub fn hides_what_follows(before: &[u8]) -> bool {
    let text = String::from_utf8_lossy(before).to_lowercase();
    let is_indent = |it: char| it.is_whitespace() || it == '\u{feff}';
    let mut lines = text.rsplit(['\n', '\r']);
    let section = lines.find_map(|line| line.trim_start_matches(is_indent).strip_prefix('[')).unwrap_or_default();
    ["state]", "pencilmarks]", "colours]", "colors]", "solution]"].iter().any(|name| section.starts_with(name))
        || ["<!", "<?", "comment"].iter().any(|mark| text.contains(mark))
}

/// Whether a record is one short word with no line end. Run on into an id or a title, it cannot be told from those.
pub fn is_short_word(record: &str) -> bool {
    record.len() < 8 && !record.ends_with('\n')
}

/// A record with one character changed, added or lost, as `choice` has it. No line becomes a comment.
pub fn damaged(record: &str, choice: u64) -> String {
    let symbols: Vec<char> = "0159.xQ#@$ \t\n,;:|/-_*\"'[]{}()<>=RlZ·".chars().collect();
    let at = choice as usize % record.len();
    let symbol = symbols[(choice >> 20) as usize % symbols.len()];
    let starts_line = matches!(record[..at].trim_end_matches([' ', '[', '{']).chars().last(), None | Some('\n'));
    let symbol = if starts_line && "#;".contains(symbol) { 'Z' } else { symbol };
    match (choice >> 40) % 3 {
        0 => format!("{}{symbol}{}", &record[..at], &record[at + 1..]),
        1 => format!("{}{symbol}{}", &record[..at], &record[at..]),
        _ => format!("{}{}", &record[..at], &record[at + 1..]),
    }
}
