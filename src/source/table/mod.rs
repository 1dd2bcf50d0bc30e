//! Tables: CSV with any separator, JSON arrays and JSON Lines, all as rows of fields.

mod columns;
pub mod delimited;
pub mod json;
mod json_row;
mod json_scan;
mod reader;
mod row;

pub use columns::{Column, Header, Wanted};
pub use reader::{Rows, Table};
pub use row::{Field, Kind, Row, Syntax, TableFormat};
