//! The operations on words that x86 does by shuffling bytes.

use super::operations::Words;

/// Looked up by four bits: how many are set, and those bits in reverse.
const NIBBLE_COUNTS: [u64; 2] = [0x0302_0201_0201_0100, 0x0403_0302_0302_0201];
const NIBBLE_MIRRORS: [u64; 2] = [0x0E06_0A02_0C04_0800, 0x0F07_0B03_0D05_0901];
/// The places of the bytes of two words, each in reverse.
const SWAPPED_BYTES: [u64; 2] = [0x0001_0203_0405_0607, 0x0809_0A0B_0C0D_0E0F];

pub(super) trait Shuffles: Words {
    /// For each byte of `places`, which is below 16, that byte of the same two words of `self`.
    fn shuffle(self, places: Self) -> Self;
    /// The sum of the distances between the bytes of each word.
    fn sum_differences(self, other: Self) -> Self;
}

#[inline(always)]
pub(super) fn count_ones<W: Shuffles>(words: W) -> W {
    let ([low, high], counts) = (nibbles(words), repeated::<W>(NIBBLE_COUNTS));
    counts.shuffle(low).add(counts.shuffle(high)).sum_differences(W::splat(0))
}

#[inline(always)]
pub(super) fn swap_bytes<W: Shuffles>(words: W) -> W {
    words.shuffle(repeated(SWAPPED_BYTES))
}

#[inline(always)]
pub(super) fn mirror_bytes<W: Shuffles>(words: W) -> W {
    let ([low, high], [first, second]) = (nibbles(words), NIBBLE_MIRRORS);
    repeated::<W>([first << 4, second << 4]).shuffle(low).or(repeated::<W>(NIBBLE_MIRRORS).shuffle(high))
}

#[inline(always)]
fn repeated<W: Words>([low, high]: [u64; 2]) -> W {
    W::load(&[low, high, low, high, low, high, low, high])
}

/// The low and the high four bits of each byte.
#[inline(always)]
fn nibbles<W: Words>(words: W) -> [W; 2] {
    let low = W::splat(u64::MAX / 17);
    [words.and(low), words.shr_by(4).and(low)]
}
