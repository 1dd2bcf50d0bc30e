//! Tables: CSV with any separator, JSON arrays and JSON Lines, all as rows of fields.

mod columns;
mod delimited;
mod json;
mod json_text;
mod reader;
mod row;
mod search;
mod unread;

pub use columns::{Column, Header, Role};
pub use reader::{RowReader, Rows, Table};
pub use row::{Cell, Field, Kind, Row};
pub use search::{Start, TableFormat, Wanted, search};
pub use unread::{is_small_numbers, unread_answers};
