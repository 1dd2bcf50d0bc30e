//! The vector layer: the only module with `unsafe` code.
//!
//! A *level* is an instruction set: scalar, AVX2, AVX-512 or NEON. A kernel is written once, generic over [`Lanes`] or
//! [`ByteLanes`], and run at some level through a [`Simd`]. Holding a value of a level's types proves that the CPU has
//! its instructions.
//!
//! Whatever handles a vector must be `#[inline(always)]`, and vector operations must stay out of closures: code that is
//! not inlined into the level's entry point is compiled without its features and runs ten times slower.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dispatch;
mod lanes;
#[cfg(target_arch = "aarch64")]
mod neon;
mod positions;
mod scalar;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod shared;
mod stack;

pub use dispatch::Simd;
pub(crate) use lanes::unroll;
pub use lanes::{ByteLanes, Bytes, Kernel, Lanes, MAX_BYTES, MAX_LANES, WordKernel, Words, shuffled, transposed};
pub use positions::{any_byte, count_bytes, positions};
pub use scalar::Scalar;
pub use stack::Stack;

#[cfg(test)]
mod tests;
