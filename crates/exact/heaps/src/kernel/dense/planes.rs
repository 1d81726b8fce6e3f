//! The values so far as bytes that vectors can read, forwards for the small part of a split and backwards for the large.

use grundy_lanes::{Isa, Lanes, MAX_WIDTH};

use super::page::PAGE_BYTES;

/// The splits whose hits are held in one word.
pub(super) const PIECE: usize = 64;

/// The pieces of a block, which is the unit of searching. Block b has the small parts from `b * BLOCK` on.
/// Tests take small blocks and chunks, so that their short tables need several.
pub(super) const BLOCK_PIECES: usize = if cfg!(test) { 2 } else { 8 };

pub(super) const BLOCK: usize = BLOCK_PIECES * PIECE;

/// The most blocks that are filtered at a time. Their bytes stay in the fastest cache while a team of totals reads them.
pub(super) const CHUNK_BLOCKS: usize = if cfg!(test) { 2 } else { 8 };

pub(super) const CHUNK_PIECES: usize = CHUNK_BLOCKS * BLOCK_PIECES;

/// The rests of a small and of a large part that is empty or not yet known. They put a split on no sheet.
const ABSENT: [u8; 2] = [0x80, 0x40];

/// The most sheets whose rests stay clear of [`ABSENT`].
pub(super) const MOST_SHEETS: usize = 8;

/// How many pages make a *sheet*: the values that one pass over the splits looks for.
pub(super) fn pages_per_sheet(isa: Isa) -> usize {
    if isa.width() == MAX_WIDTH { 2 } else { 1 }
}

/// The bit of each value within its slot, or 0 if the value is on another sheet.
#[inline(always)]
pub(super) fn bits_on_sheet<L: Lanes>(rests: L, sheet: usize) -> L {
    rests.xor(L::splat(8 * sheet as u8)).one_hot()[0]
}

/// Each value as two bytes that both respect xor.
///
/// The slot is the value's byte within its sheet. The rest is its bit within that byte, and then its sheet.
pub(super) struct Planes {
    slots: [Plane; 2],
    rests: [Plane; 2],
    sheet_bytes: usize,
    /// The heap that the backward planes start with.
    last_heap: usize,
    /// A power of two above every value, and so above every option.
    pub bound: usize,
}

impl Planes {
    pub fn new(count: usize, isa: Isa) -> Planes {
        let planes = |fills: [u8; 2]| fills.map(|fill| Plane::new(count + BLOCK, fill));
        let sheet_bytes = pages_per_sheet(isa) * PAGE_BYTES;
        Planes { slots: planes([0; 2]), rests: planes(ABSENT), sheet_bytes, last_heap: count - 1, bound: 1 }
    }

    /// Records the value of a heap that is not empty.
    pub fn record(&mut self, heap: usize, value: usize) {
        let (slot, sheet) = ((value / 8) & (self.sheet_bytes - 1), (value / 8) >> self.sheet_bytes.trailing_zeros());
        for (side, at) in [heap, self.last_heap - heap].into_iter().enumerate() {
            self.slots[side].set(at, slot as u8);
            self.rests[side].set(at, (value % 8 + sheet * 8) as u8);
        }
        self.bound = self.bound.max((value + 1).next_power_of_two());
    }

    /// The first few blocks of the splits of `total`. The last may pass the middle, where the splits repeat.
    #[inline(always)]
    pub fn blocks(&self, total: usize, count: usize) -> Blocks<'_> {
        let back = self.last_heap - total;
        Blocks {
            slots: [self.slots[0].blocks(0, count), self.slots[1].blocks(back, count)],
            rests: [self.rests[0].blocks(0, count), self.rests[1].blocks(back, count)],
        }
    }
}

/// Bytes that start on a cache line, so that only the loads of large parts cross lines.
struct Plane {
    bytes: Vec<u8>,
    start: usize,
}

impl Plane {
    fn new(length: usize, fill: u8) -> Plane {
        let bytes = vec![fill; length + PIECE];
        Plane { start: bytes.as_ptr().addr().wrapping_neg() % PIECE, bytes }
    }

    fn set(&mut self, at: usize, byte: u8) {
        self.bytes[self.start + at] = byte;
    }

    #[inline(always)]
    fn blocks(&self, first: usize, count: usize) -> &[Bytes] {
        &self.bytes[self.start + first..].as_chunks().0.as_chunks().0[..count]
    }
}

/// What one plane has for one block.
type Bytes = [[u8; PIECE]; BLOCK_PIECES];

/// The bytes of the small and of the large parts of some blocks of splits.
#[derive(Clone, Copy)]
pub(super) struct Blocks<'a> {
    slots: [&'a [Bytes]; 2],
    rests: [&'a [Bytes]; 2],
}

impl Blocks<'_> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.slots[0].len()
    }

    /// The slots and the rests of a vector of splits.
    #[inline(always)]
    pub fn load<L: Lanes>(self, block: usize, piece: usize, lane: usize) -> [L; 2] {
        let (Blocks { slots, rests }, at) = (self, piece * PIECE + lane);
        [
            L::load(&slots[0][block].as_flattened()[at..]).xor(L::load(&slots[1][block].as_flattened()[at..])),
            L::load(&rests[0][block].as_flattened()[at..]).xor(L::load(&rests[1][block].as_flattened()[at..])),
        ]
    }

    /// The blocks and pieces of a sample of `count` pieces. Values drift as heaps grow, so splits from all over have
    /// more values than neighbours do.
    #[inline(always)]
    pub fn sample(self, count: usize) -> impl Iterator<Item = (usize, usize)> {
        let stride = self.len() * BLOCK_PIECES / count;
        (0..count).map(move |number| (number * stride / BLOCK_PIECES, number * stride % BLOCK_PIECES))
    }
}

/// Up to [`CHUNK_BLOCKS`] blocks, at even distances.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'a> {
    pub blocks: Blocks<'a>,
    pub first: usize,
    pub stride: usize,
}
