//! Tables: CSV with any separator, JSON, JSON Lines and Parquet, all as rows of fields.

mod columns;
mod container;
mod delimited;
mod documents;
mod frame;
mod json;
mod json_text;
pub mod names;
mod nested;
mod parquet;
mod path;
mod pattern;
mod reader;
mod row;
mod rows;
mod search;
mod splitter;
mod syntax;
mod unread;
mod wanted;
mod wrapped;

pub use columns::{Column, ColumnFlags, Header, Last, Role};
pub use parquet::is_panic_caught;
pub use path::Path;
pub use pattern::OpenGrids;
pub use reader::Table;
pub use row::{Cell, Field, Kept, Kind, Row};
pub use rows::{Portion, Rows};
pub use search::{Start, search};
pub use unread::{Unchosen, Unread};
pub use wanted::{TableFormat, Wanted};
