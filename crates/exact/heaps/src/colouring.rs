//! Sparse space: a split of values into rare and common ones, learned from the values so far.
//!
//! Source: Berlekamp, Conway and Guy, *Winning Ways*, chapter 4; Gangolli and Plambeck, 1989.

use grundy_core::{Values, Width, each_width};

use crate::HeapGame;

/// A value is common if an odd number of its bits under `mask` are set, except that `flips` swaps the colours on even
/// or on odd heaps. A split gives a common option exactly when one of its two parts is rare and the other common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Colouring {
    pub mask: u32,
    pub flips: [bool; 2],
}

impl Colouring {
    pub fn is_common(self, value: u32, heap: usize) -> bool {
        ((value & self.mask).count_ones() % 2 == 1) != self.flips[heap % 2]
    }

    /// Whether a value has the other colour on a heap `distance` away.
    pub fn swaps_over(self, distance: usize) -> bool {
        self.flips[0] != self.flips[distance % 2]
    }

    /// How many smaller values have the same colour. This drops the mask's lowest bit, so it respects xor.
    pub fn index(self, value: u32) -> u32 {
        let below = self.lowest_bit() - 1;
        value & below | value >> 1 & !below
    }

    /// The value with this index that is common on `heap`, or the one that is rare.
    pub fn value(self, index: u32, common: bool, heap: usize) -> u32 {
        let below = self.lowest_bit() - 1;
        let spread = index & below | (index & !below) << 1;
        if self.is_common(spread, heap) == common { spread } else { spread | self.lowest_bit() }
    }

    fn lowest_bit(self) -> u32 {
        self.mask & self.mask.wrapping_neg()
    }
}

/// How often each value occurs on even and on odd heaps, leaving out heap 0.
#[derive(Debug, Default)]
pub(crate) struct Census {
    /// By value. The length is a power of two.
    counts: Vec<[i64; 2]>,
    counted: usize,
}

impl Census {
    /// Counts the values that are new since the last call.
    pub fn update(&mut self, values: Values<'_>) {
        let new = values.slice(self.counted + 1..values.len());
        let bound = (new.summary().max as usize + 1).next_power_of_two();
        self.counts.resize(self.counts.len().max(bound), [0; 2]);
        each_width!(Values, new, items => {
            for (heap, value) in (self.counted + 1..).zip(items) {
                self.counts[value.wide() as usize][heap % 2] += 1;
            }
        });
        self.counted += new.len();
    }

    /// A power of two above every counted value.
    pub fn bound(&self) -> usize {
        self.counts.len()
    }

    /// The colouring with the fewest rare heaps, and their number. There is none while every value is 0.
    ///
    /// One Walsh-Hadamard transform scores all masks, in O(v log v) for values below v.
    pub fn best_colouring(&self, game: &HeapGame) -> Option<(Colouring, usize)> {
        let balances = walsh_hadamard(self.counts.clone());
        let rare_heaps = |colouring: Colouring| {
            let signed = balances[colouring.mask as usize].into_iter().zip(colouring.flips);
            let surplus: i64 = signed.map(|(balance, flip)| if flip { -balance } else { balance }).sum();
            (self.counted as i64 + surplus) as usize / 2
        };
        let masks = |flips| (1..self.counts.len() as u32).map(move |mask| Colouring { mask, flips });
        let colourings = [[false; 2]].into_iter().chain(alternating_flips(game)).flat_map(masks);
        colourings.map(|colouring| (colouring, rare_heaps(colouring))).min_by_key(|&(_, rare)| rare)
    }
}

/// The heap's parity may join the colour only if all splits take even amounts, or all take odd ones.
fn alternating_flips(game: &HeapGame) -> Option<[bool; 2]> {
    let odd = game.takes(2).iter().next()? % 2 == 1;
    game.takes(2).iter().all(|take| (take % 2 == 1) == odd).then_some([odd, !odd])
}

/// Entry `mask` becomes the count of values with an even number of bits under the mask, less the count of the others.
fn walsh_hadamard(mut counts: Vec<[i64; 2]>) -> Vec<[i64; 2]> {
    for half in (0..counts.len().ilog2()).map(|bit| 1 << bit) {
        for block in counts.chunks_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            for (a, b) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
    counts
}
