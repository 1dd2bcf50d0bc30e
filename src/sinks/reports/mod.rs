//! The reports of a checking command. Each in the table gets its flag, its file and its records from there.

mod explain;
mod failures;
mod files;
mod github;
mod html;
mod html_chart;
mod html_picture;
mod junit;
pub mod made_pack;
pub mod report;
mod save;
mod save_pieces;
pub mod sheet;
pub mod summary;
pub mod unread;

/// For Sokoban alone.
pub static SAVE: report::Report = save::ALL;
pub static SAVE_PASSED: report::Report = save::PASSED;
/// For Sudoku alone.
pub static SHEET: report::Report = sheet::REPORT;
pub const REPORTS: &[report::Report] = &[explain::REPORT, junit::REPORT, github::REPORT, html::REPORT];
