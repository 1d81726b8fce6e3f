//! From the least missing common indices of a block's heaps to their values. The compiler vectorises these loops.

use grundy_core::{Values, Width};
use grundy_lanes::{Lanes, MAX_WIDTH};

use super::history::GROUP;
use super::moves::{Sets, VALUE_LIMIT};
use crate::colouring::Colouring;

/// Looked up by a number below 16, these give the low and the high byte of the set of that and all larger numbers.
const ONWARDS: [[u8; GROUP]; 2] = [
    [255, 254, 252, 248, 240, 224, 192, 128, 0, 0, 0, 0, 0, 0, 0, 0],
    [255, 255, 255, 255, 255, 255, 255, 255, 255, 254, 252, 248, 240, 224, 192, 128],
];

/// Each heap of a block has its candidate as its value if every smaller rare value is an option.
pub(super) struct Candidates {
    pub values: [u16; MAX_WIDTH],
    /// How many rare values are smaller.
    rare_below: [u16; MAX_WIDTH],
    /// The lanes whose index is beyond the marked groups, or whose value is too wide for the table.
    pub unusual: u64,
    /// Those, and the lanes with a smaller rare value that is not known to be an option.
    pub doubtful: u64,
}

impl Candidates {
    pub const NONE: Candidates = Candidates { values: [0; _], rare_below: [0; _], unusual: 0, doubtful: 0 };

    /// Works out the candidates of a vector of heaps that follow `values`.
    #[inline(always)]
    pub fn set<L: Lanes>(
        &mut self,
        colouring: Colouring,
        values: Values<'_>,
        indices: &[u16; MAX_WIDTH],
        groups: usize,
    ) {
        let (mask, marked) = (colouring.mask as u16, (groups * GROUP) as u16);
        let lowest = mask & mask.wrapping_neg();
        let largest = if matches!(values, Values::U8(_)) { u8::MAX.into() } else { VALUE_LIMIT as u16 - 1 };
        let (first_flip, alternates) =
            (u16::from(colouring.flips[values.len() % 2]), u16::from(colouring.swaps_over(1)));
        let (mut unusual, mut unmarked) = ([0; MAX_WIDTH], [0; MAX_WIDTH]);
        for lane in 0..L::WIDTH {
            let index = indices[lane];
            let spread = index.wrapping_add(index & lowest.wrapping_neg());
            let is_rare = parity(spread & mask) == first_flip ^ (lane as u16 & alternates);
            let value = spread | if is_rare { lowest } else { 0 };
            // Every smaller value is either one of the `index` common ones or rare.
            (self.values[lane], self.rare_below[lane]) = (value, value.wrapping_sub(index));
            unusual[lane] = u8::from((index >= marked) | (value > largest));
            unmarked[lane] = u8::from(self.rare_below[lane] > marked);
        }
        self.unusual = L::load(&unusual).nonzero();
        self.doubtful = self.unusual | L::load(&unmarked).nonzero();
    }

    /// Doubts the lanes that need a rare index of this group that is not `witnessed`.
    #[inline(always)]
    pub fn compare<L: Lanes>(&mut self, group: usize, witnessed: Sets<L>) {
        let mut needed = [0; MAX_WIDTH];
        for (needed, rare_below) in needed.iter_mut().zip(&self.rare_below).take(L::WIDTH) {
            *needed = rare_below.saturating_sub((group * GROUP) as u16).min(GROUP as u16) as u8;
        }
        // A lane that needs the whole group looks up nothing.
        let needed = L::load(&needed).saturating_add(L::splat(128 - GROUP as u8));
        let low = witnessed[0].or(L::table(&ONWARDS[0]).look_up(needed));
        let high = witnessed[1].or(L::table(&ONWARDS[1]).look_up(needed));
        self.doubtful |= low.and(high).xor(L::splat(u8::MAX)).nonzero();
    }

    /// Appends the first few values.
    #[inline(always)]
    pub fn push<L: Lanes, T: Width>(&self, items: &mut Vec<T>, heaps: usize) {
        let mut narrow = [T::default(); MAX_WIDTH];
        for (narrow, &value) in narrow.iter_mut().zip(&self.values).take(L::WIDTH) {
            *narrow = T::narrow(value.into());
        }
        items.extend_from_slice(&narrow[..heaps]);
    }
}

#[inline(always)]
fn parity(bits: u16) -> u16 {
    let bits = bits ^ bits >> 8;
    let bits = bits ^ bits >> 4;
    let bits = bits ^ bits >> 2;
    (bits ^ bits >> 1) & 1
}
