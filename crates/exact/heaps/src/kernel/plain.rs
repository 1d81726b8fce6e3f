//! The set of values of some two-way splits, found by visiting each.

use std::ops::Range;

use grundy_core::{Values, Width, each_width};
use grundy_lanes::{Lanes, Task};

/// How many splits are loaded together.
pub(super) const BATCH: usize = 64;

/// How many batches are worked out before any is marked.
const BUFFERED: usize = 8;

/// The values of the splits of `total` whose small part is in one of `parts`, as a bit set.
///
/// `bound` is a power of two above every value.
pub(super) struct SplitValues<'a, I> {
    pub values: Values<'a>,
    pub total: usize,
    pub parts: I,
    pub bound: usize,
}

impl<I: Iterator<Item = Range<usize>>> Task for SplitValues<'_, I> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Vec<u64> {
        let mut seen = vec![0; self.bound.max(64)];
        each_width!(Values, self.values, items => mark_splits(items, self.total, self.parts, &mut seen));
        let mut words = vec![0; seen.len() / 64];
        for (word, seen) in words.iter_mut().zip(seen.as_chunks::<64>().0) {
            for lane in (0..64 / L::WIDTH).map(|vector| vector * L::WIDTH) {
                *word |= L::load(&seen[lane..]).nonzero() << lane;
            }
        }
        words
    }
}

#[inline(always)]
fn mark_splits<T: Width>(values: &[T], total: usize, parts: impl Iterator<Item = Range<usize>>, seen: &mut [u8]) {
    let mut buffer = [[T::default(); BATCH]; BUFFERED];
    let mut buffered = 0;
    for small in parts.filter(|parts| !parts.is_empty()) {
        let large = total + 1 - small.end..total + 1 - small.start;
        let ((batches, rest), (large_rest, large_batches)) =
            (values[small].as_chunks::<BATCH>(), values[large].as_rchunks::<BATCH>());
        for (small, large) in batches.iter().zip(large_batches.iter().rev()) {
            let (small, mut large) = (*small, *large);
            large.reverse();
            buffer[buffered % BUFFERED] = std::array::from_fn(|at| small[at] ^ large[at]);
            buffered += 1;
            if buffered % BUFFERED == 0 {
                mark_batches(&buffer, seen);
            }
        }
        for (&small, &large) in rest.iter().zip(large_rest.iter().rev()) {
            seen[(small ^ large).wide() as usize] = 1;
        }
    }
    mark_batches(&buffer[..buffered % BUFFERED], seen);
}

/// Some processors hold loads back until the addresses of all earlier stores are known. So a batch goes to registers
/// first, several values to each.
#[inline(never)]
fn mark_batches<T: Width>(batches: &[[T; BATCH]], seen: &mut [u8]) {
    let bits = 8 * size_of::<T>();
    for bytes in bytemuck::cast_slice::<T, u8>(batches.as_flattened()).as_chunks::<64>().0 {
        let words: [u64; 8] = bytemuck::cast(*bytes);
        for word in words {
            for item in 0..64 / bits {
                seen[T::narrow((word >> (item * bits)) as u32).wide() as usize] = 1;
            }
        }
    }
}
