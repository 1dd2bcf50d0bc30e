//! From paths to whole records: walking folders, decompressing, decoding, and cutting text, tables, JSON and XML.
//!
//! Every reader starts from a [`Text`], so a file saved another way reads like the clean one.

mod buffer;
mod decode;
mod error;
mod limits;
mod line_ends;
pub mod lines;
pub mod table;
mod text;
pub mod walk;
pub mod xml;

pub use error::{Fault, InputError};
pub use limits::{DEPTH_LIMIT, RECORD_LIMIT};
pub use text::{Chunk, Reading, Text};
