//! `--explain`: failures drawn in text.

use super::console::{Console, Tone};
use super::picture::{Frame, Picture, Tile};
use super::{Failure, escape};

pub fn describe(console: &Console, failure: &Failure) -> String {
    let (place, status) =
        (console.paint(Tone::Strong, &failure.place()), console.paint(Tone::Bad, failure.status.name));
    let mut text = format!("{place}: {status}: {}\n", escape::for_terminal(&failure.message()));
    if let Some(picture) = &failure.picture {
        text += &draw(console, picture);
    }
    text
}

/// Numbered rows. A mark is brackets around a cell, or a caret under a map's column, so that it needs no colour.
pub fn draw(console: &Console, picture: &Picture) -> String {
    let width = picture.rows.iter().flatten().map(|tile| tile.text.chars().count()).max().unwrap_or(1);
    let gutter = (picture.origin.row + picture.rows.len()).to_string().len() + 2;
    let mut text = String::new();
    for (index, row) in picture.rows.iter().enumerate() {
        let number = console.paint(Tone::Faint, &format!("{:>gutter$}", picture.origin.row + index + 1));
        let tiles =
            |tiles: &[Tile]| tiles.iter().map(|tile| cell(console, picture.frame, tile, width)).collect::<String>();
        let line = match picture.frame {
            Frame::Boxes(height, box_width) => {
                if index > 0 && index % height == 0 {
                    let rule = vec!["-".repeat(box_width * (width + 2)); row.len() / box_width].join("+");
                    text += &format!("{:gutter$} {rule}\n", "");
                }
                row.chunks(box_width).map(tiles).collect::<Vec<_>>().join("|")
            }
            Frame::Map if row.iter().any(|tile| tile.is_marked) => format!(" {} <", tiles(row)),
            Frame::Map => format!(" {}", tiles(row)),
            Frame::Chequered => tiles(row),
        };
        text += &format!("{number} {}\n", line.trim_end());
    }
    if picture.frame == Frame::Map {
        let is_marked = |column: usize| picture.rows.iter().any(|row| row[column].is_marked);
        let carets: String =
            (0..picture.rows.first().map_or(0, Vec::len)).map(|it| if is_marked(it) { '^' } else { ' ' }).collect();
        if carets.contains('^') {
            text += &format!("{:gutter$}  {}\n", "", carets.trim_end());
        }
    }
    text
}

fn cell(console: &Console, frame: Frame, tile: &Tile, width: usize) -> String {
    let text = format!("{:>width$}", tile.text);
    match (frame, tile.is_marked) {
        (Frame::Map, true) => console.paint(Tone::Marked, &text),
        (Frame::Map, false) => text,
        (_, true) => console.paint(Tone::Marked, &format!("[{text}]")),
        (_, false) => format!(" {text} "),
    }
}
