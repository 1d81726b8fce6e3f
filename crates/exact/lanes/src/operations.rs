//! The operations on a vector of bytes.

use super::bytewise::{self, Bytes};

/// Looked up by a number below 16, these give its bit in the low and in the high byte of a 16-bit set.
pub(super) const LOW_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

pub(super) const HIGH_BITS: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128];

/// A vector of bytes. Every operation works lane by lane unless it says otherwise.
pub trait Lanes: Copy {
    /// The number of lanes: 16, 32 or 64.
    const WIDTH: usize;

    /// Repeats four bytes, lowest first, across the lanes.
    fn repeat(bytes: u32) -> Self;
    /// Reads the first `WIDTH` bytes.
    fn load(bytes: &[u8]) -> Self;
    /// Writes the first `WIDTH` bytes.
    fn store(self, bytes: &mut [u8]);
    /// Prepares 16 bytes for [`Lanes::look_up`].
    fn table(entries: &[u8; 16]) -> Self;
    /// The entry of this table at the low four bits of `index`, or 0 where `index` is 128 or more.
    fn look_up(self, index: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    fn saturating_add(self, other: Self) -> Self;
    /// Bit i tells whether lane i is not 0.
    fn nonzero(self) -> u64;
    /// The lanes of both vectors in turn: `self[0], other[0], self[1], other[1], ...`.
    fn zip(self, other: Self) -> [Self; 2];
    /// Every other lane of `self` and then of `other`, from the first on.
    fn even_lanes(self, other: Self) -> Self;
    /// The lanes from last to first.
    fn reversed(self) -> Self;

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self::repeat(u32::from_le_bytes([byte; 4]))
    }

    /// The low and the high byte of `1 << lane`, which are both 0 where the lane is 16 or more.
    #[inline(always)]
    fn one_hot(self) -> [Self; 2] {
        let index = self.saturating_add(Self::splat(128 - 16));
        [Self::table(&LOW_BITS).look_up(index), Self::table(&HIGH_BITS).look_up(index)]
    }

    /// The first `PAIRS` pairs of bytes of `1 << lane`, lowest first. At most four pairs.
    #[inline(always)]
    fn long_one_hot<const PAIRS: usize>(self) -> [[Self; 2]; PAIRS] {
        let mut pairs = [[self; 2]; PAIRS];
        for (number, pair) in pairs.iter_mut().enumerate() {
            *pair = self.xor(Self::splat(16 * number as u8)).one_hot();
        }
        pairs
    }

    /// The entry of two vectors, taken as one table, at each lane modulo the table's length. Only AVX-512 is fast at it.
    #[inline(always)]
    fn look_up_in(self, table: [Self; 2]) -> Self {
        Self::load(&bytewise::look_up(&bytes(self), table.map(bytes), Self::WIDTH))
    }

    /// The lanes whose bit is set in `chosen`, in order, and then zeros. Only AVX-512 is fast at it.
    #[inline(always)]
    fn compress(self, chosen: u64) -> Self {
        Self::load(&bytewise::compress(&bytes(self), chosen))
    }

    /// Multiplies matrices of bits, one in each word of eight lanes. Bit i of a lane becomes the parity of the bits
    /// that the lane shares with byte 7 - i of the same word of `other`. Only AVX-512 is fast at it.
    #[inline(always)]
    fn bit_product(self, other: Self) -> Self {
        Self::load(&bytewise::bit_product(&bytes(self), &bytes(other)))
    }

    /// The `or` of each two neighbouring words of eight lanes: first those of `self`, then those of `other`. Only
    /// AVX-512 is fast at it.
    #[inline(always)]
    fn merge_words(self, other: Self) -> Self {
        Self::load(&bytewise::merge_words([self, other].map(bytes), Self::WIDTH))
    }
}

#[inline(always)]
fn bytes<L: Lanes>(lanes: L) -> Bytes {
    let mut bytes = [0; _];
    lanes.store(&mut bytes);
    bytes
}

/// Work that is compiled once for each instruction set.
///
/// `run` and all that it calls with vectors must be `#[inline(always)]`, to inherit the instructions.
pub trait Task {
    type Output;

    fn run<L: Lanes>(self) -> Self::Output;
}
