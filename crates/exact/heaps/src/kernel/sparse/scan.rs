//! Looking through the splits of one total for one value.

use std::ops::Range;

use grundy_core::{Values, Width, each_width};
use grundy_lanes::{Lanes, Task};

/// The splits that are compared between two tests for a hit.
const PIECE: usize = 64;

/// Finds the first small part among `parts` whose split of `total` gives `value`.
pub(super) struct Scan<'a> {
    pub values: Values<'a>,
    pub total: usize,
    pub parts: Range<usize>,
    pub value: u32,
}

impl Task for Scan<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Option<usize> {
        let Scan { values, total, parts, value } = self;
        if parts.is_empty() {
            return None;
        }
        let large = total + 1 - parts.end..total + 1 - parts.start;
        each_width!(Values, values, items => first_match::<L, _>(&items[parts.clone()], &items[large], value))
            .map(|at| parts.start + at)
    }
}

/// The first place at which `small`, read forwards, and `large`, read backwards, xor to `value`.
#[inline(always)]
fn first_match<L: Lanes, T: Width>(small: &[T], large: &[T], value: u32) -> Option<usize> {
    let wanted = Some(T::narrow(value)).filter(|wanted| wanted.wide() == value)?;
    let (pieces, large_pieces) = (small.as_chunks::<PIECE>().0, large.as_rchunks::<PIECE>().1);
    for number in 0..pieces.len().min(large_pieces.len()) {
        let hits = matches::<L, T>(&pieces[number], &large_pieces[large_pieces.len() - 1 - number], wanted);
        if hits != 0 {
            return Some(number * PIECE + hits.trailing_zeros() as usize);
        }
    }
    match (small.last_chunk(), large.first_chunk()) {
        // The last piece overlaps splits that had no match.
        (Some(last), Some(first)) => {
            let hits = matches::<L, T>(last, first, wanted);
            (hits != 0).then_some(small.len() - PIECE + hits.trailing_zeros() as usize)
        }
        _ => small.iter().zip(large.iter().rev()).position(|(&small, &large)| small ^ large == wanted),
    }
}

/// A bit for each split of a piece that matches. The compiler compares whole vectors.
#[inline(always)]
fn matches<L: Lanes, T: Width>(small: &[T; PIECE], large: &[T; PIECE], wanted: T) -> u64 {
    let (mut flags, mut hits) = ([0; PIECE], 0);
    for at in 0..PIECE {
        flags[at] = if small[at] ^ large[PIECE - 1 - at] == wanted { u8::MAX } else { 0 };
    }
    for lane in (0..PIECE / L::WIDTH).map(|vector| vector * L::WIDTH) {
        hits |= L::load(&flags[lane..]).nonzero() << lane;
    }
    hits
}
