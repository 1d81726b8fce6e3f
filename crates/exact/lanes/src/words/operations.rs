//! The operations on a vector of words.

/// The most lanes that a vector has.
pub const MAX_LANES: usize = 8;

/// A vector of words. Every operation works lane by lane. A *mask* has all of a lane's bits set, or none.
pub trait Words: Copy {
    const LANES: usize;

    fn splat(word: u64) -> Self;
    /// Reads the first `LANES` words.
    fn load(words: &[u64]) -> Self;
    /// Writes the first `LANES` words.
    fn store(self, words: &mut [u64]);
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Wraps around.
    fn add(self, other: Self) -> Self;
    /// Wraps around.
    fn sub(self, other: Self) -> Self;
    /// The product of the low 32 bits of each, as signed numbers.
    fn mul(self, other: Self) -> Self;
    /// A distance of 64 or more leaves 0.
    fn shl(self, distance: Self) -> Self;
    /// A distance of 64 or more leaves 0.
    fn shr(self, distance: Self) -> Self;
    /// A mask.
    fn equals(self, other: Self) -> Self;
    /// A mask, from comparing signed numbers.
    fn exceeds(self, other: Self) -> Self;
    /// Chooses by this mask.
    fn select(self, if_set: Self, if_clear: Self) -> Self;
    /// Bit i tells whether lane i is not 0.
    fn nonzero(self) -> u32;
    fn count_ones(self) -> Self;
    fn swap_bytes(self) -> Self;
    /// Reverses the bits within each byte.
    fn mirror_bytes(self) -> Self;

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.and(other.xor(Self::splat(u64::MAX)))
    }

    /// Of signed numbers.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.exceeds(other).select(self, other)
    }

    /// For a signed number that fits 32 bits.
    #[inline(always)]
    fn times(self, factor: i32) -> Self {
        self.mul(Self::splat(factor as u64))
    }

    #[inline(always)]
    fn shl_by(self, distance: u32) -> Self {
        self.shl(Self::splat(distance.into()))
    }

    #[inline(always)]
    fn shr_by(self, distance: u32) -> Self {
        self.shr(Self::splat(distance.into()))
    }

    #[inline(always)]
    fn trailing_zeros(self) -> Self {
        self.sub(Self::splat(1)).without(self).count_ones()
    }
}

/// Work that is compiled once for each instruction set.
///
/// `run` and all that it calls with vectors must be `#[inline(always)]`, to inherit the instructions. So it cannot use
/// closures on vectors.
pub trait Kernel {
    type Output;
    /// Whether it runs long enough to be worth the time of compiling it for AVX-512 too.
    const IS_HOT: bool;

    fn run<W: Words>(self) -> Self::Output;
}
