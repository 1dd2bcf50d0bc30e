//! `batch sokoban` as a checking job.

pub mod files;
mod holding;
mod job;
mod judging;
mod pack;
pub mod pairing;
pub mod replayer;
mod rollouts;
mod searching;

pub use job::SokobanJob;
