//! The reports of a checking command. Each in the table gets its flag, its file and its records from there.

mod explain;
mod failures;
mod files;
mod github;
mod html;
mod html_chart;
mod html_picture;
mod junit;
pub mod report;
mod save;
pub mod summary;
pub mod unread;

/// For Sokoban alone.
pub static SAVE: report::Report = save::REPORT;
pub const REPORTS: &[report::Report] = &[explain::REPORT, junit::REPORT, github::REPORT, html::REPORT];
