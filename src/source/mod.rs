//! From paths to whole records: walking folders, decompressing, decoding, and accounting for every line.
//!
//! Every reader starts from a [`Text`], so a file saved another way reads like the clean one.

mod ahead;
mod buffer;
mod cues;
mod decode;
mod error;
mod file;
mod layout;
mod learner;
mod ledger;
mod line_ends;
pub mod pattern;
mod split;
mod stream;
pub mod table;
mod text;
pub mod titles;
pub mod walk;
pub mod xml;

pub use ahead::{Ahead, Stop};
pub use cues::{Cues, Detection, Known, MAX_ID, Opening};
pub use decode::Storage;
pub use error::InputError;
pub use layout::{Claim, Entry, Layout};
pub use learner::RunOf;
pub use ledger::{Ledger, Skipped};
pub use split::{Part, Parts, parts, ready};
pub use stream::{Parsed, Piece, Stream};
pub use text::{Chunk, ReadOptions, Text, trace};
