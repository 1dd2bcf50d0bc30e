//! The fast path: records that look like one which the careful reader has read are matched, not parsed.
//!
//! A pattern is that record's bytes, with its cells (`?`) and its fields (`~`, the holes) left open:
//!
//! ```text
//! {"id": ~, "puzzle": "?????…", "source": "~"}\n
//! ```
//!
//! It must accept only what the careful reader would read the same way. All else goes back to that reader.

mod draft;
mod gather;
mod matcher;
mod place;
mod run;

pub use draft::Draft;
pub use matcher::{MAX_RUN, Pattern, Plan};
pub use place::{Match, Span};
pub use run::{Lines, Run};
