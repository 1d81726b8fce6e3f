//! Sets of samples, and the bits that describe their targets.

/// What a unit of a formula's cost stands for.
pub(super) const BITS_FOR_A_UNIT: f64 = 2.0;

/// Those for which the test holds, where `count` is a multiple of 64 or the rest of the last word is clear.
pub(crate) fn pack(count: usize, test: impl Fn(usize) -> bool) -> Vec<u64> {
    (0..count.div_ceil(64))
        .map(|word| (64 * word..count.min(64 * word + 64)).rev().fold(0, |bits, at| bits << 1 | u64::from(test(at))))
        .collect()
}

/// Appends the set of the places at which two columns pass a test. It is written so that it becomes vector code.
pub(crate) fn pack_pairs(a: &[i32], b: &[i32], into: &mut Vec<u64>, test: impl Fn(i32, i32) -> bool) {
    /// It gathers the lowest bit of each byte into the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    for (a, b) in a.chunks(64).zip(b.chunks(64)) {
        let mut bytes = [0; 64];
        bytes.iter_mut().zip(a.iter().zip(b)).for_each(|(byte, (&a, &b))| *byte = u8::from(test(a, b)));
        let eights = bytes.as_chunks::<8>().0.iter().rev();
        into.push(eights.fold(0, |bits, &eight| bits << 8 | u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56));
    }
}

pub(crate) fn has(set: &[u64], sample: usize) -> bool {
    set[sample / 64] >> (sample % 64) & 1 == 1
}

pub(crate) fn count(set: &[u64]) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

/// How many of `within` are in a set, or with `flip` all ones are not.
pub(crate) fn count_in(set: &[u64], flip: u64, within: &[u64]) -> u32 {
    set.iter().zip(within).map(|(own, within)| ((own ^ flip) & within).count_ones()).sum()
}

/// Whether that count is 0.
pub(crate) fn misses(set: &[u64], flip: u64, within: &[u64]) -> bool {
    set.iter().zip(within).all(|(own, within)| (own ^ flip) & within == 0)
}

/// Those themselves.
pub(crate) fn meet(set: &[u64], flip: u64, within: &[u64]) -> Vec<u64> {
    set.iter().zip(within).map(|(own, within)| (own ^ flip) & within).collect()
}

pub(crate) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    (0..64 * set.len()).filter(|&sample| has(set, sample))
}

pub(crate) fn hash(words: impl Iterator<Item = u64>) -> u64 {
    words.fold(0, |all: u64, word| (all.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// The bits that some values take, with no help.
pub(super) fn entropy(values: impl Iterator<Item = i64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    let all = values.len() as f64;
    values.chunk_by(i64::eq).map(|same| same.len() as f64 * (all / same.len() as f64).log2()).sum()
}
