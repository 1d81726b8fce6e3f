//! An array under xor on ranges.

use std::ops::Range;

use grundy_core::on_huge_pages;
use prefetch_index::prefetch_index;

/// A node fills one cache line.
const WIDTH: usize = 16;

#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Line([u32; WIDTH]);

/// For each lane, the mask of the lanes before it.
static BEFORE: [Line; WIDTH] = {
    let mut masks = [const { Line([0; WIDTH]) }; WIDTH];
    let mut pair = 0;
    while pair < WIDTH * WIDTH {
        masks[pair / WIDTH].0[pair % WIDTH] = if pair % WIDTH < pair / WIDTH { u32::MAX } else { 0 };
        pair += 1;
    }
    masks
};

/// Numbers that are changed by xor over a range, and read one at a time.
///
/// It stores the differences between neighbours under a tree of xors. The tree is 16 wide, so an operation on a million
/// numbers touches five cache lines, of which four are hot, where a Fenwick tree touches ten or so.
#[derive(Clone, Debug)]
pub(super) struct RangeXor {
    levels: Vec<Vec<Line>>,
}

impl RangeXor {
    /// `len` zeros, changed by each of the given ranges and masks. Linear in both.
    pub(super) fn new(len: usize, changes: impl Iterator<Item = (Range<u32>, u32)>) -> RangeXor {
        let mut level = on_huge_pages(len / WIDTH + 1, Line::default);
        changes.for_each(|(range, mask)| {
            flip(&mut level, range.start as usize, mask);
            flip(&mut level, range.end as usize, mask);
        });
        let mut levels = Vec::new();
        while level.len() > 1 {
            let mut above = vec![Line::default(); level.len().div_ceil(WIDTH)];
            for (index, line) in level.iter().enumerate() {
                flip(&mut above, index, line.0.iter().fold(0, |xor, lane| xor ^ lane));
            }
            levels.push(std::mem::replace(&mut level, above));
        }
        levels.push(level);
        RangeXor { levels }
    }

    #[inline]
    pub(super) fn apply(&mut self, range: Range<u32>, mask: u32) {
        let (mut start, mut end) = (range.start as usize, range.end as usize);
        for level in &mut self.levels {
            // From where the ends meet they cancel, which for most subtrees is at once.
            if start == end {
                break;
            }
            flip(level, start, mask);
            flip(level, end, mask);
            (start, end) = (start / WIDTH, end / WIDTH);
        }
    }

    /// Starts to load the two lowest lines above a position. The others are few enough to stay in the cache.
    #[inline]
    pub(super) fn prefetch(&self, position: u32) {
        prefetch_index(&self.levels[0], position as usize / WIDTH);
        if let Some(level) = self.levels.get(1) {
            prefetch_index(level, position as usize / (WIDTH * WIDTH));
        }
    }

    #[inline]
    pub(super) fn get(&self, position: u32) -> u32 {
        let (mut lanes, mut end) = ([0; WIDTH], position as usize + 1);
        for level in &self.levels {
            let (line, before) = (&level[end / WIDTH], &BEFORE[end % WIDTH]);
            lanes = std::array::from_fn(|lane| lanes[lane] ^ line.0[lane] & before.0[lane]);
            end /= WIDTH;
        }
        lanes.iter().fold(0, |xor, lane| xor ^ lane)
    }
}

#[inline]
fn flip(level: &mut [Line], index: usize, mask: u32) {
    level[index / WIDTH].0[index % WIDTH] ^= mask;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_a_plain_array() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in [1, 15, 16, 17, 255, 256, 257, 4095, 4096] {
            let mut change = || {
                let start = random.u32(..=len);
                (start..random.u32(start..=len), random.u32(..))
            };
            let changes: Vec<_> = (0..40).map(|_| change()).collect();
            let mut numbers = RangeXor::new(len as usize, changes[..20].iter().cloned());
            changes[20..].iter().for_each(|(range, mask)| numbers.apply(range.clone(), *mask));
            for position in 0..len {
                let covering = changes.iter().filter(|change| change.0.contains(&position));
                assert_eq!(numbers.get(position), covering.fold(0, |xor, change| xor ^ change.1));
            }
        }
    }
}
