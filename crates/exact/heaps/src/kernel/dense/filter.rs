//! Passing splits through the set of missing values, a vector at a time.

use std::ops::Range;

use super::page::{PAGE, PAGE_BYTES, Page};
use grundy_lanes::{Lanes, Task};

/// The bit set of a page fills this many look-up tables.
const TABLES: usize = PAGE_BYTES / 16;

/// The splits whose hits are held in one word.
const PIECE: usize = 64;

/// The pieces that are filtered between two refreshes of the tables.
const CHUNK: usize = 32;

/// For each bit of a byte, that bit amid zeros. A window on these is a page with any one value.
static LONE_BITS: [[u8; 2 * PAGE_BYTES]; 8] = {
    let (mut rows, mut bit) = ([[0; 2 * PAGE_BYTES]; 8], 0);
    while bit < 8 {
        rows[bit][PAGE_BYTES] = 1 << bit;
        bit += 1;
    }
    rows
};

/// Each value as two bytes that both respect xor, forwards for the small part of a split and backwards for the large.
///
/// The slot is the value's byte within its page. The rest is its bit within that byte, and then its page.
pub(super) struct Planes {
    slots: [Vec<u8>; 2],
    rests: [Vec<u8>; 2],
    /// The heap that the backward planes start with.
    last_heap: usize,
    /// A power of two above every value, and so above every option.
    pub bound: usize,
}

impl Planes {
    /// Values from here on do not fit the two bytes.
    pub const VALUE_LIMIT: usize = 32 * PAGE;

    pub fn new(count: usize) -> Planes {
        let planes = || [vec![0; count + PIECE], vec![0; count + PIECE]];
        Planes { slots: planes(), rests: planes(), last_heap: count - 1, bound: 1 }
    }

    pub fn record(&mut self, heap: usize, value: usize) {
        for (side, at) in [heap, self.last_heap - heap].into_iter().enumerate() {
            self.slots[side][at] = (value % PAGE / 8) as u8;
            self.rests[side][at] = (value % 8 + value / PAGE * 8) as u8;
        }
        self.bound = self.bound.max((value + 1).next_power_of_two());
    }

    /// The bytes of `count` splits of `total`, from the small part `first` on.
    #[inline(always)]
    fn chunk(&self, total: usize, first: usize, count: usize) -> Chunk<'_> {
        let (back, length) = (self.last_heap - (total - first), count.next_multiple_of(PIECE));
        let slots = [&self.slots[0][first..][..length], &self.slots[1][back..][..length]];
        let rests = [&self.rests[0][first..][..length], &self.rests[1][back..][..length]];
        Chunk { slots, rests }
    }
}

/// Searches splits for the values of one page, until the parts run out or the page is full.
pub(super) struct Filter<'a> {
    pub planes: &'a Planes,
    pub total: usize,
    /// The small parts that are yet to be searched.
    pub parts: &'a mut Range<usize>,
    pub page: usize,
    /// The values that the splits were found to have.
    pub seen: &'a mut Page,
    /// Values that count towards a full page without being in `seen`.
    pub others: &'a Page,
}

impl Task for Filter<'_> {
    /// The cycles spent.
    type Output = u64;

    #[inline(always)]
    fn run<L: Lanes>(self) -> u64 {
        let Filter { planes, total, parts, page, seen, others } = self;
        let mut cycles = 0;
        while parts.start < parts.end && !seen.union(others).is_full() {
            let count = parts.len().min(CHUNK * PIECE);
            let (chunk, pieces) = (planes.chunk(total, parts.start, count), count.div_ceil(PIECE));
            let mut hits = [0; CHUNK];
            match planes.bound {
                ..=128 => chunk.find_hits::<L, 1>(seen, page, &mut hits),
                129..=256 => chunk.find_hits::<L, 2>(seen, page, &mut hits),
                _ => chunk.find_hits::<L, TABLES>(seen, page, &mut hits),
            }
            if count % PIECE > 0 {
                hits[pieces - 1] &= (1 << (count % PIECE)) - 1;
            }
            cycles += 60 + 10 * pieces + 6 * chunk.add_hits::<L>(&mut hits, seen);
            parts.start += count;
        }
        cycles as u64
    }
}

/// The bytes of the small and of the large parts of some whole pieces of splits.
struct Chunk<'a> {
    slots: [&'a [u8]; 2],
    rests: [&'a [u8]; 2],
}

impl Chunk<'_> {
    /// Sets a bit for each split whose value is on the page and not yet seen. Every slot must be within `USED` tables.
    #[inline(always)]
    fn find_hits<L: Lanes, const USED: usize>(&self, seen: &Page, page: usize, hits: &mut [u64; CHUNK]) {
        // A look-up in table i gives 0 for earlier slots and wraps round for later ones. Each table holds its difference
        // from the one before, so the xor of all look-ups is the entry of the right table, here inverted.
        let (mut differences, mut previous) = ([L::splat(0); USED], L::splat(u8::MAX));
        for (difference, entries) in differences.iter_mut().zip(seen.0.as_chunks().0) {
            *difference = L::table(entries).xor(previous);
            previous = L::table(entries);
        }
        let this_page = L::splat(8 * page as u8);
        let ([slots, other_slots], [rests, other_rests]) = (self.slots.map(pieces), self.rests.map(pieces));
        for (hits, (slots, rests)) in
            hits.iter_mut().zip(slots.iter().zip(other_slots).zip(rests.iter().zip(other_rests)))
        {
            let mut piece = 0;
            for lane in (0..PIECE / L::WIDTH).map(|vector| vector * L::WIDTH) {
                let slot = L::load(&slots.0[lane..]).xor(L::load(&slots.1[lane..]));
                let [bit, _] = L::load(&rests.0[lane..]).xor(L::load(&rests.1[lane..])).xor(this_page).one_hot();
                let mut missing = L::splat(0);
                for (table, difference) in differences.iter().enumerate() {
                    missing =
                        missing.xor(difference.look_up(slot.wrapping_add(L::splat((16 * table as u8).wrapping_neg()))));
                }
                piece |= missing.and(bit).nonzero() << lane;
            }
            *hits = piece;
        }
    }

    /// Adds the hits to `seen`, and returns their number.
    ///
    /// Each round takes one hit from every piece, so that no branch depends on how many a piece has. The page stays in
    /// registers, because a store to an address that depends on a hit can hold up the loads after it.
    #[inline(always)]
    fn add_hits<L: Lanes>(&self, hits: &mut [u64; CHUNK], seen: &mut Page) -> usize {
        let mut found = [L::splat(0); TABLES];
        let found = &mut found[..PAGE_BYTES / L::WIDTH];
        let mut pending = (0..CHUNK).fold(0u32, |pending, piece| pending | u32::from(hits[piece] != 0) << piece);
        let mut added = 0;
        while pending != 0 {
            let mut round = pending;
            added += round.count_ones() as usize;
            while round != 0 {
                let piece = round.trailing_zeros() as usize;
                round &= round - 1;
                let at = piece * PIECE + hits[piece].trailing_zeros() as usize;
                hits[piece] &= hits[piece].wrapping_sub(1);
                pending ^= u32::from(hits[piece] == 0) << piece;
                let slot = usize::from(self.slots[0][at] ^ self.slots[1][at]) % PAGE_BYTES;
                let page = &LONE_BITS[usize::from(self.rests[0][at] ^ self.rests[1][at]) % 8][PAGE_BYTES - slot..];
                for (vector, found) in found.iter_mut().enumerate() {
                    *found = found.or(L::load(&page[vector * L::WIDTH..]));
                }
            }
        }
        for (bytes, found) in seen.0.chunks_mut(L::WIDTH).zip(found) {
            L::load(bytes).or(*found).store(bytes);
        }
        added
    }
}

#[inline(always)]
fn pieces(bytes: &[u8]) -> &[[u8; PIECE]] {
    bytes.as_chunks().0
}
