//! The bounds that keep any input within bounded memory.

/// The most bytes in one record, and in the text that is searched for a file's layout.
pub const RECORD_LIMIT: usize = 16 << 20;
/// The deepest nesting of groups, JSON or XML.
pub const DEPTH_LIMIT: usize = 64;
/// The most bytes in a JSON value that wraps records.
pub const DOCUMENT_LIMIT: usize = 256 << 20;
