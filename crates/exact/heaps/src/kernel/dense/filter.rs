//! Passing splits through the missing values of one page, with narrow vectors.

use grundy_lanes::Lanes;

use super::page::{PAGE_BYTES, Page};
use super::planes::{BLOCK_PIECES, CHUNK_BLOCKS, CHUNK_PIECES, Chunk, PIECE, bits_on_sheet};

/// The bit set of a page fills this many look-up tables.
const TABLES: usize = PAGE_BYTES / 16;

/// For each bit of a byte, that bit amid zeros. A window on these is a page with any one value.
static LONE_BITS: [[u8; 2 * PAGE_BYTES]; 8] = {
    let (mut rows, mut bit) = ([[0; 2 * PAGE_BYTES]; 8], 0);
    while bit < 8 {
        rows[bit][PAGE_BYTES] = 1 << bit;
        bit += 1;
    }
    rows
};

/// The splits of a chunk, and which of them are hits.
#[repr(align(64))]
pub(super) struct Filter {
    slots: [[u8; PIECE]; CHUNK_PIECES],
    /// By piece: a bit for each split whose value is missing.
    hits: [u64; CHUNK_PIECES],
    rests: [[u8; PIECE]; CHUNK_PIECES],
}

impl Default for Filter {
    fn default() -> Filter {
        Filter { slots: [[0; _]; _], hits: [0; _], rests: [[0; _]; _] }
    }
}

impl Filter {
    /// Adds to `seen` the values that the splits have on this page, and returns the cycles spent.
    #[inline(always)]
    pub fn run<L: Lanes>(&mut self, chunk: Chunk<'_>, bound: usize, page: usize, seen: &mut Page) -> usize {
        self.hits = [0; _];
        let pieces = match bound {
            ..=256 => self.find_hits::<L, 2, true>(chunk, seen, page),
            257..=1024 => self.find_hits::<L, TABLES, true>(chunk, seen, page),
            _ => self.find_hits::<L, TABLES, false>(chunk, seen, page),
        };
        60 + 9 * pieces + 6 * self.add_hits::<L>(page, seen)
    }

    /// Finds the splits whose value is on the page and not yet seen, and returns the number of pieces.
    ///
    /// Every slot must be within `USED` tables. With `TWO_PAGES` at most, the low half of a rest tells its page, but a
    /// split with an absent part may pass for a hit.
    #[inline(always)]
    fn find_hits<L: Lanes, const USED: usize, const TWO_PAGES: bool>(
        &mut self,
        chunk: Chunk<'_>,
        seen: &Page,
        page: usize,
    ) -> usize {
        // A look-up in table i gives 0 for earlier slots and wraps round for later ones. Each table holds its difference
        // from the one before, so the xor of all look-ups is the entry of the right table, here inverted.
        let (mut differences, mut previous) = ([L::splat(0); USED], L::splat(u8::MAX));
        for (difference, entries) in differences.iter_mut().zip(seen.bytes().as_chunks().0) {
            *difference = L::table(entries).xor(previous);
            previous = L::table(entries);
        }
        let bits = L::table(&(0x8040_2010_0804_0201_u128 << (page % 2 * 64)).to_le_bytes());
        for number in 0..CHUNK_BLOCKS {
            let block = chunk.first + number * chunk.stride;
            if block >= chunk.blocks.len() {
                return number * BLOCK_PIECES;
            }
            for piece in 0..BLOCK_PIECES {
                let (mut hits, at) = (0, number * BLOCK_PIECES + piece);
                for lane in (0..PIECE / L::WIDTH).map(|vector| vector * L::WIDTH) {
                    let [slots, rests] = chunk.blocks.load::<L>(block, piece, lane);
                    let bits = if TWO_PAGES { bits.look_up(rests) } else { bits_on_sheet(rests, page) };
                    let mut missing = L::splat(0);
                    for (table, difference) in differences.iter().enumerate() {
                        let index = slots.wrapping_add(L::splat((16 * table as u8).wrapping_neg()));
                        missing = missing.xor(difference.look_up(index));
                    }
                    hits |= missing.and(bits).nonzero() << lane;
                    slots.store(&mut self.slots[at][lane..]);
                    rests.store(&mut self.rests[at][lane..]);
                }
                self.hits[at] = hits;
            }
        }
        CHUNK_PIECES
    }

    /// Adds the hits to `seen`, and returns their number.
    ///
    /// Each round takes one hit from every piece, so that no branch depends on how many a piece has. The page stays in
    /// registers, because a store to an address that depends on a hit can hold up the loads after it.
    #[inline(always)]
    fn add_hits<L: Lanes>(&mut self, page: usize, seen: &mut Page) -> usize {
        let Filter { slots, hits, rests } = self;
        let mut found = [L::splat(0); TABLES];
        let found = &mut found[..PAGE_BYTES / L::WIDTH];
        let mut pending = (0..CHUNK_PIECES).fold(0, |pending, piece| pending | u64::from(hits[piece] != 0) << piece);
        let mut added = 0;
        while pending != 0 {
            let mut round = pending;
            added += round.count_ones() as usize;
            while round != 0 {
                let piece = round.trailing_zeros() as usize;
                round &= round - 1;
                let lane = hits[piece].trailing_zeros() as usize % PIECE;
                hits[piece] &= hits[piece].wrapping_sub(1);
                pending ^= u64::from(hits[piece] == 0) << piece;
                // This drops the false hits.
                let Some(row) = LONE_BITS.get(usize::from(rests[piece][lane]) ^ (8 * page)) else { continue };
                let lone = &row[PAGE_BYTES - usize::from(slots[piece][lane]) % PAGE_BYTES..];
                for (vector, found) in found.iter_mut().enumerate() {
                    *found = found.or(L::load(&lone[vector * L::WIDTH..]));
                }
            }
        }
        for (bytes, found) in seen.bytes_mut().chunks_mut(L::WIDTH).zip(found) {
            L::load(bytes).or(*found).store(bytes);
        }
        added
    }
}
