//! The game as lines of text.

use console::Style;

use super::Game;
use crate::puzzles::square::Square;
use crate::sinks::console::{Console, Tone};
use crate::sinks::picture::Look;
use crate::sinks::summary::counted;

/// The lines above and below the board.
const MARGIN: usize = 7;

/// The screen's lines, for a terminal of this many columns and rows.
pub fn render(game: &Game, (columns, rows): (usize, usize), is_coloured: bool) -> Vec<String> {
    let console = Console { is_coloured, ..Console::default() };
    let title = format!("Level {} of {}  {}", game.index + 1, game.levels.len(), game.levels[game.index].title);
    let mut lines = vec![console.paint(Tone::Strong, title.trim_end()), counters(game), String::new()];
    if game.is_playable {
        lines.extend(board(game, (columns, rows.saturating_sub(MARGIN).max(1)), is_coloured));
    }
    let outcome = match (game.is_won(), &game.playback) {
        (true, _) => format!("Solved in {} and {}!", counted(game.history.len() as u64, "move"), pushes(game.pushes)),
        (_, Some(playback)) if !playback.script.is_empty() && playback.script.len() == game.history.len() => {
            "The script ends here.".to_owned()
        }
        _ => String::new(),
    };
    let keys = match game.playback {
        Some(_) => "space pause  left/right step  +/- speed  r restart  n/p level  q quit",
        None => "arrows/wasd move  u undo  r restart  n/p level  q quit",
    };
    let tone = if game.is_won() { Tone::Good } else { Tone::Bad };
    lines.extend([
        String::new(),
        console.paint(tone, &outcome),
        console.paint(Tone::Strong, &game.message),
        console.paint(Tone::Faint, keys),
    ]);
    lines.truncate(rows);
    lines.iter().map(|line| console::truncate_str(line, columns, "").into_owned()).collect()
}

fn pushes(count: usize) -> String {
    format!("{count} {}", if count == 1 { "push" } else { "pushes" })
}

fn counters(game: &Game) -> String {
    if !game.is_playable {
        return String::new();
    }
    let (boxes, playback) = (game.board.boxes(), game.playback.as_ref());
    let of_script = playback.map(|it| format!("/{}", it.script.len())).unwrap_or_default();
    let paused = if playback.is_some_and(|it| it.is_paused) { "  paused" } else { "" };
    let placed = boxes - game.board.boxes_off_goals();
    format!("moves {}{of_script}  pushes {}  boxes {placed}/{boxes}{paused}", game.history.len(), game.pushes)
}

/// The part of the board around the player that fits. In colour a tile is two characters wide, and so square.
fn board(game: &Game, (columns, rows): (usize, usize), is_coloured: bool) -> Vec<String> {
    let ((height, width), player) = (game.board.size(), game.board.player());
    let is_wide = is_coloured && 2 * width <= columns;
    let window = |focus: usize, len: usize, room: usize| {
        let first = focus.saturating_sub(room / 2).min(len.saturating_sub(room));
        first..len.min(first + room)
    };
    let tile = |square: Square| {
        let (symbol, look) = game.board.tile(square);
        let (wide, style) = match look {
            Look::Wall => ("##", Style::new().color256(242).on_color256(242)),
            Look::Goal => ("..", Style::new().green().bold()),
            Look::Box => ("[]", Style::new().black().on_yellow()),
            Look::BoxOnGoal => ("[]", Style::new().black().on_green()),
            Look::Player => ("@@", Style::new().cyan().bold()),
            Look::PlayerOnGoal => ("@@", Style::new().green().bold()),
            _ => ("  ", Style::new()),
        };
        style
            .force_styling(is_coloured)
            .apply_to(if is_wide { wide.to_owned() } else { symbol.to_string() })
            .to_string()
    };
    let line = |row: usize| window(player.column, width, columns).map(|column| tile(Square { row, column })).collect();
    window(player.row, height, rows).map(line).collect()
}
