//! From a heap's least missing common index to its value.

use std::ops::Range;

use grundy_core::Width;

use super::moves::{GROUP, GROUPS_PER_WORD};
use super::near::Row;
use crate::colouring::Colouring;
use grundy_lanes::MAX_WIDTH;

#[derive(Clone, Copy)]
struct Candidate {
    value: u16,
    /// How many rare values are smaller, and so must be options; or `UNUSUAL`.
    rare_below: u16,
}

/// Stands for an index beyond the marked groups, or a value too wide for the table. No marks can satisfy it.
const UNUSUAL: u16 = u16::MAX;

/// The common values by heap parity and index.
#[derive(Default)]
pub(super) struct Candidates {
    by_parity: [Vec<Candidate>; 2],
    /// The groups and the table's width that these were made for.
    made_for: (usize, usize),
}

impl Candidates {
    pub fn prepare(&mut self, colouring: Colouring, groups: usize, width: usize) {
        if self.made_for == (groups, width) {
            return;
        }
        self.made_for = (groups, width);
        self.by_parity = [0, 1].map(|parity| {
            let candidate = |index: u32| {
                let value = colouring.value(index, true, parity);
                let usual = (index as usize) < groups * GROUP && u64::from(value) >> (8 * width) == 0;
                // Every smaller value is either one of the `index` common ones or rare.
                Candidate { value: value as u16, rare_below: if usual { (value - index) as u16 } else { UNUSUAL } }
            };
            (0..=64 * groups.div_ceil(GROUPS_PER_WORD) as u32).map(candidate).collect()
        });
    }

    /// Whether `value` is the candidate at this index, so that the heaps after it were worked out rightly.
    pub fn was_expected(&self, heap: usize, index: u16, value: u32) -> bool {
        let candidate = self.by_parity[heap % 2][usize::from(index)];
        candidate.rare_below != UNUSUAL && value == candidate.value.into()
    }

    /// Appends the candidates of these lanes until one has a smaller rare value that is not `witnessed`. Returns that
    /// lane, or the end.
    #[inline(always)]
    pub fn push_certain<T: Width>(
        &self,
        items: &mut Vec<T>,
        indices: &[u16; MAX_WIDTH],
        witnessed: &[Row],
        lanes: Range<usize>,
    ) -> usize {
        let mut candidates = [&self.by_parity[items.len() % 2][..], &self.by_parity[1 - items.len() % 2][..]];
        let (first_word, later_words) = witnessed.split_first().expect("some group is marked");
        let mut certain = [T::default(); MAX_WIDTH];
        let mut lane = lanes.start;
        while lane < lanes.end.min(MAX_WIDTH) {
            let candidate = candidates[0][usize::from(indices[lane])];
            let mut first_gap = u64::from_le_bytes(first_word[lane]).trailing_ones();
            if first_gap < candidate.rare_below.into() {
                for (word, words) in (1..).zip(later_words) {
                    first_gap += u32::from(first_gap == 64 * word) * u64::from_le_bytes(words[lane]).trailing_ones();
                }
                if first_gap < candidate.rare_below.into() {
                    break;
                }
            }
            certain[lane] = T::narrow(candidate.value.into());
            candidates.swap(0, 1);
            lane += 1;
        }
        items.extend_from_slice(&certain[lanes.start..lane]);
        lane
    }
}
