//! From paths to whole records: walking folders, decompressing, decoding, and cutting text, tables, JSON and XML.
//!
//! Every reader starts from a [`Text`], so a file saved another way reads like the clean one.

mod buffer;
mod decode;
mod error;
mod line_ends;
pub mod lines;
pub mod table;
mod text;
pub mod walk;
pub mod xml;

pub use error::{Fault, InputError};
pub use text::{Chunk, Reading, Text};

/// The most bytes in one record, and in the text that is searched for a file's layout.
pub const RECORD_LIMIT: usize = 16 << 20;
/// The deepest nesting of groups, JSON or XML.
pub const DEPTH_LIMIT: usize = 64;
