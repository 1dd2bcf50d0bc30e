//! One lane, in plain integers.

use super::lanes::{Lanes, Words};

#[derive(Clone, Copy, Debug)]
pub struct Scalar;

impl Lanes for Scalar {
    type Vector = u32;
    const LANES: usize = 1;

    fn splat(self, value: u32) -> u32 {
        value
    }

    fn load(self, from: &[u32]) -> u32 {
        from[0]
    }
}

#[inline(always)]
fn by_halves(a: u32, b: u32, operation: impl Fn(u32, u32) -> u32) -> u32 {
    operation(a & 0xffff, b & 0xffff) & 0xffff | operation(a >> 16, b >> 16) << 16
}

impl Words for u32 {
    fn store(self, to: &mut [u32]) {
        to[0] = self;
    }

    fn add(self, other: u32) -> u32 {
        self.wrapping_add(other)
    }

    fn sub(self, other: u32) -> u32 {
        self.wrapping_sub(other)
    }

    fn mul(self, other: u32) -> u32 {
        self.wrapping_mul(other)
    }

    fn max(self, other: u32) -> u32 {
        Ord::max(self, other)
    }

    fn shl(self, bits: u32) -> u32 {
        self.unbounded_shl(bits)
    }

    fn shr(self, bits: u32) -> u32 {
        self.unbounded_shr(bits)
    }

    fn count_ones(self) -> u32 {
        u32::count_ones(self)
    }

    fn equals(self, other: u32) -> u32 {
        u32::from(self == other).wrapping_neg()
    }

    fn nonzero(self) -> u32 {
        u32::from(self != 0)
    }

    fn compress(self, _mask: u32) -> u32 {
        self
    }

    fn mul_halves_low(self, other: u32) -> u32 {
        by_halves(self, other, |a, b| a * b)
    }

    fn mul_halves_high(self, other: u32) -> u32 {
        by_halves(self, other, |a, b| (a * b) >> 16)
    }

    fn min_halves(self, other: u32) -> u32 {
        by_halves(self, other, Ord::min)
    }

    fn both_halves_nonzero(self) -> u32 {
        u32::from((self & 0xffff != 0) & (self >> 16 != 0))
    }
}
