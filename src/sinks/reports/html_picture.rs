//! Pictures on the page, and their legend.

use maud::{Markup, html};

use crate::puzzles::sokoban::level::Piece;
use crate::puzzles::sokoban::moves::Direction;
use crate::sinks::picture::{Frame, Look, Picture, Tile};

/// On a larger board, only every fifth row and column has its number.
const MOST_NUMBERED: usize = 20;

/// A look's classes, and its name in the legend.
fn style(look: Look, frame: Frame) -> (&'static str, Option<&'static str>) {
    match look {
        Look::Empty | Look::Piece(Piece::Floor) => ("", None),
        Look::Given if frame == Frame::Chequered => ("given", Some("queen")),
        Look::Given => ("given", Some("clue")),
        Look::Filled => ("filled", Some("answer")),
        Look::Foreign => ("foreign", Some("unknown symbol")),
        Look::Piece(Piece::Wall) => ("wall", Some("wall")),
        Look::Piece(Piece::Goal) => ("goal", Some("goal")),
        Look::Piece(Piece::Box) => ("box", Some("box")),
        Look::Piece(Piece::BoxOnGoal) => ("box goal", Some("box on a goal")),
        Look::Piece(Piece::Player) => ("player", Some("player")),
        Look::Piece(Piece::PlayerOnGoal) => ("player goal", Some("player on a goal")),
    }
}

fn kind(frame: Frame) -> &'static str {
    if frame == Frame::Map { "map" } else { "cells" }
}

fn tile(tile: &Tile, frame: Frame, edges: &[&str]) -> Markup {
    let states = [tile.is_marked.then_some("mark"), tile.step.map(|_| "step")];
    let classes: Vec<&str> = states.into_iter().flatten().chain(edges.iter().copied()).collect();
    let classes = format!("{} {}", style(tile.look, frame).0, classes.join(" "));
    let text = match (tile.look, tile.step) {
        (Look::Given | Look::Filled | Look::Foreign, _) => &tile.text,
        (_, Some(Direction::Left)) => "←",
        (_, Some(Direction::Up)) => "↑",
        (_, Some(Direction::Right)) => "→",
        (_, Some(Direction::Down)) => "↓",
        (_, None) => "",
    };
    html! { i class=[Some(classes.trim()).filter(|classes| !classes.is_empty())] { (text) } }
}

/// The classes that a tile has from its place.
fn edges(picture: &Picture, row: usize, column: usize) -> Vec<&'static str> {
    let edges = match picture.frame {
        Frame::Boxes { height, width } => vec![
            (column.is_multiple_of(width), "left"),
            (row.is_multiple_of(height), "top"),
            (column + 1 == picture.width(), "right"),
            (row + 1 == picture.rows.len(), "bottom"),
        ],
        Frame::Chequered => vec![((picture.origin.row + row + picture.origin.column + column) % 2 == 1, "dark")],
        Frame::Map => Vec::new(),
    };
    edges.into_iter().filter_map(|(applies, class)| applies.then_some(class)).collect()
}

pub fn is_wide(picture: &Picture) -> bool {
    picture.width() > MOST_NUMBERED
}

pub fn draw(picture: &Picture) -> Markup {
    let is_crowded = is_wide(picture);
    let number = |index: usize| html! { b { @if !is_crowded || (index + 1).is_multiple_of(5) { (index + 1) } } };
    let (height, width) = picture.size;
    html! {
        @if picture.size != (picture.rows.len(), picture.width()) {
            p.faint { "A part of " (height) " rows by " (width) " columns." }
        }
        div.picture.(kind(picture.frame)) role="img" aria-label="the board, with the fault marked"
            style={ "--n:" (picture.width() + 1) } {
            b {}
            @for column in 0..picture.width() { (number(picture.origin.column + column)) }
            @for (row, tiles) in picture.rows.iter().enumerate() {
                (number(picture.origin.row + row))
                @for (column, it) in tiles.iter().enumerate() { (tile(it, picture.frame, &edges(picture, row, column))) }
            }
        }
    }
}

/// A sample of each kind of tile that the pictures have.
pub fn legend<'a>(pictures: impl Iterator<Item = &'a Picture>) -> Markup {
    let mut samples: Vec<(&str, Frame, Tile)> = Vec::new();
    for (frame, found) in pictures.flat_map(|picture| picture.tiles().map(|tile| (picture.frame, tile))) {
        let blank = Tile { text: String::new(), look: Look::Empty, is_marked: false, step: None };
        let kinds = [
            style(found.look, frame).1.map(|name| (name, Tile { is_marked: false, step: None, ..found.clone() })),
            found.step.map(|_| ("the player's last steps", Tile { step: Some(Direction::Right), ..blank.clone() })),
            found.is_marked.then_some(("the fault", Tile { is_marked: true, ..blank })),
        ];
        for (name, sample) in kinds.into_iter().flatten() {
            if samples.iter().all(|(known, ..)| *known != name) {
                samples.push((name, frame, sample));
            }
        }
    }
    samples.sort_by_key(|(name, _, sample)| (sample.is_marked, sample.step.is_some(), *name));
    html! {
        ul.legend { @for (name, frame, sample) in &samples {
            li { span.picture.(kind(*frame)) style="--n:1" { (tile(sample, *frame, &[])) } (name) }
        } }
    }
}
