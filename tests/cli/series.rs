//! Files in which every record is written alike, as a program writes them. The fuzz target `patterns` uses them too.
//!
//! In a record's template, `%` and a letter stand for a part that differs from one record to the next.

const GRIDS: [[&str; 2]; 3] = [
    [
        "634...7..915..7..887.914.....6......34178....79863..4548..269......9..8.5..8.13..",
        "634258719915367428872914653256149837341785296798632145483526971167493582529871364",
    ],
    [
        "..4258719915367428872914653256149837341785296798632145483526971167493582529871...",
        "634258719915367428872914653256149837341785296798632145483526971167493582529871364",
    ],
    [
        "664...7..915..7..887.914.....6......34178....79863..4548..269......9..8.5..8.13.3",
        "634258719915367428872914653256149837341785296798632145483526971167493582529871346",
    ],
];
const REPLAYS: [[&str; 2]; 5] = [
    ["######|#@$ .#|######", "Rl"],
    ["#####|#@$.#|#####", "R"],
    ["#######|#@ $ .#|# $ . #|#######", "rRRllldRR"],
    ["######|#@$ .#|######", "RRR"],
    ["#####|#.$ #|#  @#|#####", "uL"],
];
const BOARDS: [[usize; 6]; 3] = [[4, 1, 5, 2, 6, 3], [2, 4, 6, 1, 3, 5], [2, 2, 5, 6, 3, 4]];
const LARGE_BOARDS: [&str; 3] = ["1 3 5 7 9 11 0 2 4 6 8 10", "2 4 6 8 10 1 3 5 7 9", "10 4 6 8 2 1 3 5 7 9"];
const WORDS: [&str; 5] = ["easy", "hard", "x", "fiendish", "Medium"];

#[derive(Clone)]
pub struct Series {
    /// The command, and the flags that it needs.
    pub command: &'static str,
    pub head: String,
    pub record: String,
    pub tail: String,
}

/// A square of cells, with the texts before, between and after the cells of a row, and the same for the rows.
fn square(cell: &str, size: usize, cells: [&str; 3], rows: [&str; 3]) -> String {
    let joined =
        |item: &str, [before, between, after]: [&str; 3]| [before, &vec![item; size].join(between), after].concat();
    joined(&joined(cell, cells), rows)
}

pub fn all() -> Vec<Series> {
    let of = |command: &'static str, head: &str, record: &str, tail: &str| Series {
        command,
        head: head.to_owned(),
        record: record.to_owned(),
        tail: tail.to_owned(),
    };
    let sudoku = |head: &str, record: &str| of("sudoku", head, record, "");
    let sokoban = |head: &str, record: &str| of("sokoban", head, record, "");
    let queens = |head: &str, record: &str| of("nqueens --check", head, record, "");
    let paragraph = ["", "\n", "\n\n"];
    let nested = square("%c", 9, ["[", ", ", "]"], ["[", ", ", "]"]);
    let band = "| %d %d %d | %d %d %d | %d %d %d |\n".repeat(3);
    let rule = "+-------+-------+-------+\n";
    vec![
        sudoku("", "%g\n"),
        sudoku("", "%z %a\n"),
        sudoku("", "%h %z  %f\n"),
        sudoku("", "%g # %w %n\n"),
        sudoku("", "%g:%n:%a\n"),
        sudoku("", "# %w\n%g\n"),
        sudoku("", &square("%c", 9, ["", " ", ""], paragraph)),
        sudoku("", &square("%c", 9, ["", ",", ""], paragraph)),
        sudoku("", &square("%c.0", 9, ["", " ", ""], paragraph)),
        sudoku("", &square("%d", 9, [""; 3], ["", "\n", "\n"])),
        sudoku("", &square("%c", 9, [""; 3], ["Grid %n\n", "\n", "\n"])),
        sudoku("", &square("%d", 9, [""; 3], ["Puzzle %n (%w)\n", "\n", "\n\n"])),
        sudoku("", &square("%c", 9, ["", " ", ""], ["", " ", "\n"])),
        sudoku("", &format!("{}{rule}\n", format!("{rule}{band}").repeat(3))),
        sudoku("", &square("\"%d\"", 9, ["[", ",", "]"], ["[", ",", "]\n"])),
        sudoku("", &square("%c", 9, ["[", ", ", "]"], ["board = [\n", ",\n", "\n]\n"])),
        sudoku("puzzle,solution\n", "%z,%a\n"),
        sudoku("id,rating,solution,source,puzzle\n", "%n,%f,%a,%w,%g\n"),
        sudoku("\"id\";\"quiz\";\"note\"\n", "\"%n\";\"%z\";\"%w; %w\"\n"),
        sudoku("name,puzzle\n", "%w %n,%g\n"),
        sudoku("\tpuzzle\n", &format!("%n\t{nested}\n")),
        sudoku("", "{\"id\": %n, \"puzzle\": \"%g\", \"tags\": [\"%w\"], \"solution\": \"%a\"}\n"),
        sudoku("", &format!("{{\"board\": {nested}, \"about\": {{\"rating\": %f, \"by\": \"%w\\n\"}}}}\n")),
        sudoku("", "{\"note\": %o, \"puzzle\": \"%g\"}\n"),
        of("sudoku", "[\n", " {\n  \"id\": \"%h\",\n  \"puzzle\": \"%g\"\n },\n", "]\n"),
        sokoban("level,moves\n", "%l,%m\n"),
        sokoban("id,moves,level\n", "%n,\"%m\",\"%l\"\n"),
        sokoban("id,moves,title,level\n", "%n,%m,%w,\"%b\"\n"),
        sokoban("", "{\"id\": %n, \"level\": \"%j\", \"moves\": \"%m\"}\n"),
        of("sokoban --actions words", "", "{\"level\": \"%l\", \"moves\": [%v]}\n", ""),
        sokoban("", "Level %n\n\n%b\n\nSolution\n%m\n\n"),
        sokoban("", "; %n\n%b\n%m\n\n"),
        sokoban("", "%b\nTitle: %w %n\nAuthor: %w\n\nSolution\n%m\n\n"),
        sokoban("", "Title: %w\n%b\nSolution: %m\n\n"),
        queens("", "%q\n"),
        queens("", "[%k]\n"),
        queens("", "%Q\n"),
        queens("\"id\",\"n\",\"columns\"\n", "\"%n\",\"%N\",\"[%K]\"\n"),
        queens("", "Solution %n: %q\n"),
        queens("n,index,columns\n", "6,%n,%q\n"),
        queens("", "{\"id\": %n, \"columns\": [%k]}\n"),
        queens("", &square("%s", 6, ["", " ", ""], paragraph)),
        queens("", &square("%s", 6, [""; 3], ["Solution %n:\n", "\n", "\n\n"])),
    ]
}

impl Series {
    /// The same seed gives the same text.
    pub fn text(&self, records: usize, seed: u64) -> String {
        let choice = |index: usize| seed.wrapping_add(index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 28;
        let record = |index: usize| filled(&self.record, choice(index));
        [self.head.clone(), (0..records).map(record).collect(), self.tail.clone()].concat()
    }
}

fn filled(template: &str, choice: u64) -> String {
    let choice = choice as usize;
    let ([grid, answer], [level, moves]) = (GRIDS[choice % GRIDS.len()], REPLAYS[choice % REPLAYS.len()]);
    let (board, zeros) = (BOARDS[choice % BOARDS.len()], grid.replace('.', "0"));
    let large = LARGE_BOARDS[choice % LARGE_BOARDS.len()];
    let word = |letter: char| match letter.to_ascii_lowercase() {
        'u' => "\"up\"",
        'd' => "\"down\"",
        'l' => "\"left\"",
        _ => "\"right\"",
    };
    let mut parts = template.split('%');
    let (mut text, mut cells) = (parts.next().unwrap_or_default().to_owned(), 0..);
    for part in parts {
        let mut rest = part.chars();
        let mut cell_of = |grid: &str| grid[cells.next().unwrap_or(0) % 81..][..1].to_owned();
        text += &match rest.next() {
            Some('n') => (choice % 10usize.pow(choice as u32 % 7 + 1)).to_string(),
            Some('f') => format!("{}.{}", choice % 12, choice % 10),
            Some('h') => format!("{:012x}", choice << 4 | 0xb),
            Some('w') => WORDS[choice % WORDS.len()].to_owned(),
            Some('o') => ["null", "\"late\"", "true"][choice % 7 % 3].to_owned(),
            Some('g') => grid.to_owned(),
            Some('z') => zeros.clone(),
            Some('a') => answer.to_owned(),
            Some('c') => cell_of(&zeros),
            Some('d') => cell_of(grid),
            Some('l') => level.to_owned(),
            Some('j') => level.replace('|', "\\n"),
            Some('b') => level.replace('|', "\n"),
            Some('m') => moves.to_owned(),
            Some('v') => moves.chars().map(word).collect::<Vec<_>>().join(", "),
            Some('q') => board.map(|it| it.to_string()).join(" "),
            Some('k') => board.map(|it| it.to_string()).join(", "),
            Some('Q') => large.to_owned(),
            Some('K') => large.replace(' ', ", "),
            Some('N') => large.split(' ').count().to_string(),
            Some('s') => {
                cells.next().map_or("", |at| if board[at / 6 % 6] == at % 6 + 1 { "Q" } else { "." }).to_owned()
            }
            _ => "%".to_owned(),
        };
        text += rest.as_str();
    }
    text
}
