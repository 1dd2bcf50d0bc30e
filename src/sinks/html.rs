//! `--html`: one page with the summary and the first failures drawn.

use indicatif::HumanCount;

use super::Failure;
use super::escape::for_markup;
use super::picture::{Frame, Look, Picture, Tile};
use super::reports::{DRAWN, Record};
use super::summary::{Summary, counted};

const STYLE: &str = include_str!("page.css");
const MOST_FILES: usize = 100;

pub fn render(record: &Record, summary: &Summary) -> String {
    let (command, verdict, effort) = (record.command, summary.verdict(), summary.effort());
    let outcome = class(summary.passed());
    let notes: String =
        summary.notes.iter().map(|note| format!("<p class=\"faint\">{}</p>\n", for_markup(note))).collect();
    let sections =
        [statuses(summary), notes, errors(record), failures(record, summary), files(record, summary)].concat();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{command}: {verdict}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<main>\n\
         <header class=\"{outcome}\"><p class=\"command\">{command}</p><h1>{verdict}</h1><p class=\"faint\">{effort}</p></header>\n\
         {sections}</main>\n</body>\n</html>\n"
    )
}

fn class(passes: bool) -> &'static str {
    if passes { "pass" } else { "fail" }
}

fn statuses(summary: &Summary) -> String {
    let (mut bar, mut list) = (String::new(), String::new());
    for (name, count, passes) in summary.by_status() {
        bar += &format!("<i class=\"{}\" style=\"flex-grow:{count}\"></i>", class(passes));
        list += &format!("<li class=\"{}\"><b>{}</b> {name}</li>", class(passes), HumanCount(count));
    }
    format!("<div class=\"bar\">{bar}</div>\n<ul class=\"statuses\">{list}</ul>\n")
}

fn errors(record: &Record) -> String {
    let errors = record.files.iter().filter_map(|(file, _)| file.error.as_ref()).take(MOST_FILES);
    let items: String = errors.map(|error| format!("<li>{}</li>", for_markup(&error.to_string()))).collect();
    if items.is_empty() { items } else { format!("<h2>Not read whole</h2>\n<ul class=\"errors\">{items}</ul>\n") }
}

fn failures(record: &Record, summary: &Summary) -> String {
    let shown = &record.failures[..record.failures.len().min(DRAWN)];
    let heading = match summary.counts.failed {
        0 => return String::new(),
        failed if failed > shown.len() as u64 => format!("The first {} of {}", shown.len(), counted(failed, "failure")),
        failed => counted(failed, "failure"),
    };
    format!("<h2>{heading}</h2>\n<div class=\"cards\">\n{}</div>\n", shown.iter().map(card).collect::<String>())
}

fn card(failure: &Failure) -> String {
    let paragraph = |class: &str, text: &str| match text {
        "" => String::new(),
        _ => format!("<p class=\"{class}\">{}</p>", for_markup(text)),
    };
    format!(
        "<article><h3><span class=\"badge\">{}</span> {}</h3>{}{}{}</article>\n",
        failure.status.name,
        for_markup(&failure.place()),
        paragraph("faint", &failure.subject),
        paragraph("detail", &failure.detail),
        failure.picture.as_ref().map(picture).unwrap_or_default(),
    )
}

fn picture(picture: &Picture) -> String {
    let columns = picture.rows.first().map_or(1, Vec::len);
    let mut tiles = String::new();
    for (row, line) in picture.rows.iter().enumerate() {
        for (column, it) in line.iter().enumerate() {
            let edges = match picture.frame {
                Frame::Boxes(height, width) => {
                    [(column > 0 && column % width == 0, " left"), (row > 0 && row % height == 0, " top")]
                }
                Frame::Chequered => {
                    [((picture.origin.row + row + picture.origin.column + column) % 2 == 1, " dark"), (false, "")]
                }
                Frame::Map => [(false, ""); 2],
            };
            tiles += &tile(it, picture.frame, &edges.iter().filter(|it| it.0).map(|it| it.1).collect::<String>());
        }
    }
    let kind = if picture.frame == Frame::Map { "map" } else { "cells" };
    format!(
        "<div class=\"picture {kind}\" role=\"img\" aria-label=\"the board, with the fault marked\" style=\"--n:{columns}\">{tiles}</div>"
    )
}

fn tile(tile: &Tile, frame: Frame, edges: &str) -> String {
    let look = match tile.look {
        Look::Empty => "",
        Look::Given => "given",
        Look::Filled => "filled",
        Look::Wall => "wall",
        Look::Goal => "goal",
        Look::Box => "box",
        Look::BoxOnGoal => "box goal",
        Look::Player => "player",
        Look::PlayerOnGoal => "player goal",
    };
    let text = if frame == Frame::Map || tile.look == Look::Empty { String::new() } else { for_markup(&tile.text) };
    match format!("{look}{edges}{}", if tile.is_marked { " mark" } else { "" }).trim() {
        "" => "<i></i>".to_owned(),
        classes => format!("<i class=\"{classes}\">{text}</i>"),
    }
}

fn files(record: &Record, summary: &Summary) -> String {
    if summary.files < 2 {
        return String::new();
    }
    let mut files: Vec<_> = record.files.iter().map(|(file, _)| file).collect();
    files.sort_by_key(|file| file.passed());
    let mut rows = String::new();
    for file in files.iter().take(MOST_FILES) {
        let failed = if file.error.is_some() { "error".to_owned() } else { HumanCount(file.counts.failed).to_string() };
        let (name, passed) = (for_markup(&file.name), HumanCount(file.counts.passed()));
        rows +=
            &format!("<tr class=\"{}\"><td>{name}</td><td>{passed}</td><td>{failed}</td></tr>\n", class(file.passed()));
    }
    let more = match summary.files - files.len().min(MOST_FILES) as u64 {
        0 => String::new(),
        more => format!("<p class=\"faint\">And {}.</p>\n", counted(more, "more file")),
    };
    format!("<h2>Files</h2>\n<table>\n<tr><th>file</th><th>passed</th><th>failed</th></tr>\n{rows}</table>\n{more}")
}
