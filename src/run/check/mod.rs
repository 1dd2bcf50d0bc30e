//! What the checking commands share: from paths, through the pipeline, to the sinks.
//!
//! A job turns each file into a cutter of tasks. The tasks run side by side and give their verdicts to a
//! [`Recorder`], which prepares each sink's part. The collector then commits the parts in order.

mod collector;
mod command;
mod job;
mod recorder;
mod sources;
mod units;

#[cfg(feature = "internals")]
pub use command::rows_of;
pub use command::{Options, ReportChoice, run};
pub use job::{Description, Input, Inputs, Job, Task, judged_by};
pub use recorder::Recorder;
pub use sources::Sources;
