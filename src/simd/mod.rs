//! The vector layer: the only module with `unsafe` code.
//!
//! A kernel is written once, generic over [`Lanes`] or [`ByteLanes`], and run through a [`Simd`]. Holding a value
//! of a level's types proves that the CPU has its instructions. Everything a kernel calls must be
//! `#[inline(always)]`, and vector operations must stay out of closures: code that is not inlined into the level's
//! entry point is compiled without its features and runs ten times slower.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dispatch;
#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
mod stack;

use std::ops::{BitAnd, BitOr, BitXor, Not};

pub use dispatch::Simd;
pub use scalar::Scalar;
pub use stack::Stack;

/// The most 32-bit lanes that any level has.
pub const MAX_LANES: usize = 16;
/// The most byte lanes that any level has.
pub const MAX_BYTES: usize = 64;

/// Makes vectors of 32-bit lanes.
pub trait Lanes: Copy {
    type Vector: Words;
    const LANES: usize;

    fn splat(self, value: u32) -> Self::Vector;
    /// Loads the first `LANES` words.
    fn load(self, from: &[u32]) -> Self::Vector;

    /// A mask of the first `count` lanes, or of all if there are fewer.
    #[inline(always)]
    fn first(self, count: usize) -> u32 {
        (1 << count.min(Self::LANES)) - 1
    }
}

/// A vector seen as 32-bit lanes. Arithmetic wraps, and a mask holds one bit for each lane.
pub trait Words:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Stores to the first `LANES` words.
    fn store(self, to: &mut [u32]);
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// Shifts by 32 or more give zero.
    fn shl(self, bits: u32) -> Self;
    fn shr(self, bits: u32) -> Self;
    fn count_ones(self) -> Self;
    /// All ones in the lanes that are equal.
    fn equals(self, other: Self) -> Self;
    /// The mask of lanes that are not zero.
    fn nonzero(self) -> u32;
    /// Moves the lanes in `mask` to the front. The other lanes are unspecified.
    fn compress(self, mask: u32) -> Self;

    /// The low and the high 16 bits of the products of the lanes' 16-bit halves.
    fn mul_halves_low(self, other: Self) -> Self;
    fn mul_halves_high(self, other: Self) -> Self;
    fn min_halves(self, other: Self) -> Self;
    /// The mask of lanes in which neither 16-bit half is zero.
    fn both_halves_nonzero(self) -> u32;

    /// The bits of `set` where `self` has ones, and those of `clear` elsewhere.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        clear ^ (self & (set ^ clear))
    }

    /// The bits that at least two of the three have.
    #[inline(always)]
    fn majority(self, second: Self, third: Self) -> Self {
        (self & second) | (third & (self | second))
    }

    #[inline(always)]
    fn or3(self, second: Self, third: Self) -> Self {
        self | second | third
    }

    #[inline(always)]
    fn lowest_bit(self) -> Self {
        let zero = self & !self;
        self & zero.sub(self)
    }
}

/// Makes vectors of bytes, which are rows of 16-byte blocks. The scalar level has none.
pub trait ByteLanes: Lanes<Vector: Bytes> {
    const BYTES: usize = Self::LANES * 4;

    /// Loads the first `BYTES` bytes.
    fn load_bytes(self, from: &[u8]) -> Self::Vector;
    /// Loads one block from each of the first `BYTES / 16` places.
    fn load_blocks(self, from: [&[u8; 16]; 4]) -> Self::Vector;
    /// Repeats one block.
    fn table(self, block: &[u8; 16]) -> Self::Vector;

    #[inline(always)]
    fn splat_byte(self, byte: u8) -> Self::Vector {
        self.splat(u32::from_ne_bytes([byte; 4]))
    }
}

/// A vector seen as bytes.
pub trait Bytes: Words {
    fn store_bytes(self, to: &mut [u8]);
    /// Looks up each byte's low four bits in this block of `self`. A byte of 128 or more gives zero.
    fn lookup(self, indices: Self) -> Self;
    /// Alternates the bytes of the low halves, and of the high halves, of each pair of blocks.
    fn interleave(self, other: Self) -> (Self, Self);
    /// The mask of bytes that are equal.
    fn equal_bytes(self, other: Self) -> u64;
    /// The mask of bytes whose top bit is set.
    fn top_bits(self) -> u64;
}

/// A kernel on 32-bit lanes, which the scalar level runs with one lane.
pub trait WordKernel {
    type Output;
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

/// A kernel with a plain version for the scalar level.
pub trait Kernel {
    type Output;
    fn plain(self) -> Self::Output;
    fn vector<L: ByteLanes>(self, lanes: L) -> Self::Output;
}

/// A `for` loop written out. The compiler keeps an array of vectors in registers only if every index is a constant,
/// and does not unroll long bodies by itself.
macro_rules! unroll {
    (for $index:ident in 0..3 $body:block) => { unroll!($index [0 1 2] $body) };
    (for $index:ident in 0..4 $body:block) => { unroll!($index [0 1 2 3] $body) };
    (for $index:ident in 0..9 $body:block) => { unroll!($index [0 1 2 3 4 5 6 7 8] $body) };
    (for $index:ident in 0..16 $body:block) => { unroll!($index [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] $body) };
    ($index:ident [$($value:literal)+] $body:block) => {$(
        #[allow(unused_assignments, reason = "the last round may prepare for one that does not come")]
        {
            let $index: usize = $value;
            $body
        }
    )+};
}
pub(crate) use unroll;

/// Implements the bit operators of a vector type with three intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! bit_operators {
    ([$($generics:tt)*] $vector:ty, $and:ident, $or:ident, $xor:ident) => {
        bit_operators!([$($generics)*] $vector, BitAnd::bitand, $and);
        bit_operators!([$($generics)*] $vector, BitOr::bitor, $or);
        bit_operators!([$($generics)*] $vector, BitXor::bitxor, $xor);

        impl<$($generics)*> std::ops::Not for $vector {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                self ^ self.lanes().splat(u32::MAX)
            }
        }
    };
    ([$($generics:tt)*] $vector:ty, $operator:ident::$method:ident, $intrinsic:ident) => {
        impl<$($generics)*> std::ops::$operator for $vector {
            type Output = Self;
            lanewise!($method => $intrinsic);
        }
    };
}

/// Defines methods of two vectors that are one intrinsic each.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! lanewise {
    ($($method:ident => $intrinsic:ident),+) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: a vector of this type exists only where the CPU has its level's features.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )+};
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use {bit_operators, lanewise};

/// The number of ones in each value of four bits.
#[cfg(target_arch = "x86_64")]
const NIBBLE_ONES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// The number of ones in each byte, for levels that have no instruction for it.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn ones_in_bytes<L: ByteLanes>(lanes: L, vector: L::Vector) -> L::Vector {
    let (table, nibble) = (lanes.table(&NIBBLE_ONES), lanes.splat_byte(15));
    table.lookup(vector & nibble).add(table.lookup(vector.shr(4) & nibble))
}

/// Without an aligned local the compiler leaves the frame unaligned, and every spilled vector spans two cache lines.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn align_the_frame() {
    #[repr(align(64))]
    struct Aligned(std::mem::MaybeUninit<u8>);
    let local = Aligned(std::mem::MaybeUninit::uninit());
    std::hint::black_box(&local.0);
}

#[cfg(test)]
mod tests;
