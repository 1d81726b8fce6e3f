//! Finding the values of splits on a sheet of two pages, with vectors as wide as a page.
//!
//! Write the slots of eight splits as one-hot rows of a matrix, and their bits as those of another. The product of the
//! first, transposed, with the second has a bit for each value that occurs an odd number of times. So a few matrix
//! instructions mark a whole vector of splits. They mark no false value, and a filter catches those that cancelled.

use grundy_lanes::Lanes;

use super::page::{PAGE_BYTES, Page};
use super::planes::{BLOCK_PIECES, Blocks, CHUNK_BLOCKS, CHUNK_PIECES, Chunk, PIECE, bits_on_sheet};

/// So few hits are quicker to add one by one.
const FEW_HITS: usize = 24;

/// Fewer hits than this take a short store, which seldom crosses a cache line.
const SHORT: usize = 16;

/// A product with this transposes each word.
const IDENTITY: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];

/// Likewise, but the bytes come out in the order that the right side of a product needs.
const REVERSAL: [u8; 16] = [128, 64, 32, 16, 8, 4, 2, 1, 128, 64, 32, 16, 8, 4, 2, 1];

/// Room for the slots and the bits of some splits. The spare pieces keep the two from sharing sets of the cache.
#[repr(align(64))]
pub(super) struct Hits {
    slots: [u8; (CHUNK_PIECES + 2) * PIECE],
    bits: [u8; (CHUNK_PIECES + 2) * PIECE],
}

impl Default for Hits {
    fn default() -> Hits {
        Hits { slots: [0; _], bits: [0; _] }
    }
}

impl Hits {
    /// Takes a sample of `count` pieces.
    #[inline(always)]
    pub fn sample<L: Lanes>(&mut self, blocks: Blocks<'_>, sheet: usize, count: usize) {
        for (number, (block, piece)) in blocks.sample(count).enumerate() {
            let [slots, rests] = blocks.load::<L>(block, piece, 0);
            self.put(number * PIECE, [slots, bits_on_sheet(rests, sheet)]);
        }
    }

    /// Adds to `seen` the values that the splits have on this sheet, and returns the cycles spent.
    #[inline(always)]
    pub fn filter<L: Lanes>(&mut self, chunk: Chunk<'_>, bound: usize, sheet: usize, seen: &mut [Page; 2]) -> usize {
        let (missing, mut count, mut cycles) = (missing::<L>(seen), 0, 60);
        for number in 0..CHUNK_BLOCKS {
            let block = chunk.first + number * chunk.stride;
            if block >= chunk.blocks.len() {
                break;
            }
            cycles += 6 * BLOCK_PIECES;
            // Stores to addresses that depend on hits hold up the loads after them, so a block is loaded first.
            let mut kept = [(missing, 0); BLOCK_PIECES];
            for (piece, kept) in kept.iter_mut().enumerate() {
                let [slots, rests] = chunk.blocks.load(block, piece, 0);
                *kept = keep([slots, bits_on_sheet(rests, sheet)], missing);
            }
            if kept.iter().fold(0, |all, (_, hits)| all | hits) < SHORT {
                for (splits, hits) in kept {
                    self.put_short(count % (CHUNK_PIECES * PIECE), splits);
                    count += hits;
                }
            } else {
                for (splits, hits) in kept {
                    self.put(count % (CHUNK_PIECES * PIECE), splits);
                    count += hits;
                }
            }
        }
        cycles += count / 3;
        if count > FEW_HITS {
            self.put(count, [L::splat(0); 2]);
            self.mark::<L>(count.div_ceil(PIECE), bound, seen);
            count = self.keep_cancelled::<L>(count.div_ceil(PIECE), seen);
        }
        for (&slot, &bit) in self.slots[..count].iter().zip(&self.bits) {
            seen[usize::from(slot) / PAGE_BYTES % 2].bytes_mut()[usize::from(slot) % PAGE_BYTES] |= bit;
        }
        cycles
    }

    /// Adds to `seen` nearly all values of the first few pieces.
    #[inline(always)]
    pub fn mark<L: Lanes>(&self, pieces: usize, bound: usize, seen: &mut [Page; 2]) {
        if bound <= 8 * PAGE_BYTES {
            self.mark_pages::<L, 1>(pieces, seen)
        } else {
            self.mark_pages::<L, 2>(pieces, seen)
        }
    }

    #[inline(always)]
    fn mark_pages<L: Lanes, const PAGES: usize>(&self, pieces: usize, seen: &mut [Page; 2]) {
        // By page and by word of the page: what each word of eight splits has found.
        let mut found = [[L::splat(0); 8]; PAGES];
        for piece in 0..pieces.min(CHUNK_PIECES) {
            let [slots, bits] = self.get::<L>(piece);
            let mut columns = [bits; PAGES];
            if let [first, second] = &mut columns[..] {
                *second = bits.and(slots.look_up_in([L::splat(0), L::splat(u8::MAX)]));
                *first = bits.xor(*second);
            }
            for columns in &mut columns {
                *columns = L::table(&REVERSAL).bit_product(*columns);
            }
            let words = slots.and(L::splat(PAGE_BYTES as u8 - 1)).long_one_hot::<4>();
            for (word, &slots) in words.as_flattened().iter().enumerate() {
                let rows = L::table(&IDENTITY).bit_product(slots);
                for (found, &columns) in found.iter_mut().zip(&columns) {
                    found[word] = found[word].or(rows.bit_product(columns));
                }
            }
        }
        for (page, [a, b, c, d, e, f, g, h]) in seen.iter_mut().zip(found) {
            let halves =
                [a.merge_words(b).merge_words(c.merge_words(d)), e.merge_words(f).merge_words(g.merge_words(h))];
            L::load(page.bytes()).or(halves[0].merge_words(halves[1])).store(page.bytes_mut());
        }
    }

    /// Keeps those splits of the first few pieces that are still not seen, and returns their number.
    #[inline(always)]
    fn keep_cancelled<L: Lanes>(&mut self, pieces: usize, seen: &[Page; 2]) -> usize {
        let (missing, mut count) = (missing::<L>(seen), 0);
        for piece in 0..pieces.min(CHUNK_PIECES) {
            let (splits, hits) = keep(self.get(piece), missing);
            self.put(count, splits);
            count += hits;
        }
        count
    }

    #[inline(always)]
    fn get<L: Lanes>(&self, piece: usize) -> [L; 2] {
        [L::load(&self.slots[piece * PIECE..]), L::load(&self.bits[piece * PIECE..])]
    }

    #[inline(always)]
    fn put_short<L: Lanes>(&mut self, at: usize, [slots, bits]: [L; 2]) {
        let mut bytes = [0; PIECE];
        slots.store(&mut bytes);
        self.slots[at..][..SHORT].copy_from_slice(&bytes[..SHORT]);
        bits.store(&mut bytes);
        self.bits[at..][..SHORT].copy_from_slice(&bytes[..SHORT]);
    }

    #[inline(always)]
    fn put<L: Lanes>(&mut self, at: usize, [slots, bits]: [L; 2]) {
        slots.store(&mut self.slots[at..]);
        bits.store(&mut self.bits[at..]);
    }
}

#[inline(always)]
fn missing<L: Lanes>([first, second]: &[Page; 2]) -> [L; 2] {
    [L::load(first.bytes()).xor(L::splat(u8::MAX)), L::load(second.bytes()).xor(L::splat(u8::MAX))]
}

/// The splits whose value is missing, and their number.
#[inline(always)]
fn keep<L: Lanes>([slots, bits]: [L; 2], missing: [L; 2]) -> ([L; 2], usize) {
    let hits = slots.look_up_in(missing).and(bits).nonzero();
    ([slots.compress(hits), bits.compress(hits)], hits.count_ones() as usize)
}
