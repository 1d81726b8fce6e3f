//! The nodes of the tree of piles. Every loop has a fixed length and no branch, so that it compiles to vector code.
//!
//! A change may stop at an ancestor, so each method takes a `floor`: the size that all the node's piles have reached.

use std::hint::black_box;
use std::ops::Range;

use prefetch_index::prefetch_index;

/// The children of a branch.
pub(super) const LANES: usize = 16;
/// The piles of a leaf.
pub(super) const LEAF: usize = 32;
/// The bits of a pile are counted a byte at a time.
pub(super) const BYTES: usize = size_of::<u32>();

/// For each bit of one byte, how many piles have it.
pub(super) type BitCounts = [u32; 8];

/// What a branch knows of a child. Raising the smallest piles up to `ceiling` changes nothing but `least`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    least: u32,
    /// How many piles have the least size.
    ties: u32,
    /// One less than the next larger size, or `u32::MAX` if there is none.
    ceiling: u32,
    /// The xor of the larger piles.
    xor_above: u32,
}

/// For each value of a byte, the mask of each of its bits.
static BIT_MASKS: [BitCounts; 256] = {
    let (mut masks, mut pair) = ([[0; 8]; 256], 0);
    while pair < 256 * 8 {
        masks[pair / 8][pair % 8] = ((pair / 8) as u32 >> (pair % 8) & 1).wrapping_neg();
        pair += 1;
    }
    masks
};

/// All ones if the condition holds, else 0.
#[inline(always)]
fn mask(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

/// For each lane, the mask of whether it is in the range.
#[inline(always)]
fn masks_of<const N: usize>(range: Range<usize>) -> [u32; N] {
    static STEP: [[u32; LEAF]; 2] = [[0; LEAF], [u32::MAX; LEAF]];
    let from = |first: usize| &STEP.as_flattened()[LEAF - first..][..N];
    let (started, ended, mut masks) = (from(range.start), from(range.end), [0; N]);
    for lane in 0..N {
        masks[lane] = started[lane] & !ended[lane];
    }
    masks
}

/// For each lane, the mask of whether it has the size `least`.
#[inline(always)]
fn ties_with<const N: usize>(least: u32, sizes: &[u32; N]) -> [u32; N] {
    let mut masks = [0; N];
    for lane in 0..N {
        masks[lane] = mask(sizes[lane] == least);
    }
    // A compiler that knows them for masks turns their uses into choices, which it then makes lane by lane.
    black_box(masks)
}

/// A plain loop, since `Iterator::fold` is not always inlined and would then miss the caller's vector instructions.
#[inline(always)]
fn reduce<const N: usize>(mut total: u32, lane: impl Fn(usize) -> u32, combine: impl Fn(u32, u32) -> u32) -> u32 {
    for index in 0..N {
        total = combine(total, lane(index));
    }
    total
}

#[inline(always)]
fn xor_of<const N: usize>(lane: impl Fn(usize) -> u32) -> u32 {
    reduce::<N>(0, lane, |xor, value| xor ^ value)
}

#[inline(always)]
fn sum_of<const N: usize>(lane: impl Fn(usize) -> u32) -> u32 {
    reduce::<N>(0, lane, u32::wrapping_add)
}

#[inline(always)]
fn least_of<const N: usize>(lane: impl Fn(usize) -> u32) -> u32 {
    reduce::<N>(u32::MAX, lane, u32::min)
}

/// Piles side by side. The last leaf is padded with empty piles, which no range reaches.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Leaf([u32; LEAF]);

impl Leaf {
    pub(super) fn new(piles: &[u32]) -> Leaf {
        let mut leaf = Leaf([0; LEAF]);
        leaf.0[..piles.len()].copy_from_slice(piles);
        leaf
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch_lines(&self.0);
    }

    pub(super) fn set(&mut self, pile: usize, size: u32) {
        self.0[pile] = size;
    }

    #[inline(always)]
    pub(super) fn raise(&mut self, floor: u32, range: Range<usize>, size: u32) {
        let within = masks_of::<LEAF>(range);
        for (index, pile) in self.0.iter_mut().enumerate() {
            *pile = floor.max(*pile).max(size & within[index]);
        }
    }

    #[inline(always)]
    pub(super) fn summary(&self) -> Summary {
        let least = least_of::<LEAF>(|pile| self.0[pile]);
        let tied = ties_with(least, &self.0);
        let is_tied = |pile: usize| tied[pile];
        Summary {
            least,
            ties: sum_of::<LEAF>(|pile| is_tied(pile) & 1),
            ceiling: least_of::<LEAF>(|pile| self.0[pile].wrapping_sub(1) | is_tied(pile)),
            xor_above: xor_of::<LEAF>(|pile| self.0[pile] & !is_tied(pile)),
        }
    }

    #[inline(always)]
    pub(super) fn xor(&self, floor: u32, range: Range<usize>) -> u32 {
        let within = masks_of::<LEAF>(range);
        xor_of::<LEAF>(|pile| self.0[pile].max(floor) & within[pile])
    }

    #[inline(always)]
    pub(super) fn count(&self, floor: u32, range: Range<usize>, bit: u32) -> u32 {
        let within = masks_of::<LEAF>(range);
        sum_of::<LEAF>(|pile| self.0[pile].max(floor) >> bit & 1 & within[pile])
    }

    /// The bits of the piles that are larger than the least.
    #[inline(always)]
    pub(super) fn count_above(&self, byte: usize) -> BitCounts {
        let least = least_of::<LEAF>(|pile| self.0[pile]);
        let tied = ties_with(least, &self.0);
        let bits = |pile: usize| (self.0[pile] & !tied[pile]) >> (8 * byte);
        // The product moves four bits to a byte each, where they add up without a carry.
        let spread = |four: u32| ((four & 15) * 0x0020_4081) & 0x0101_0101;
        let (low, high) = (sum_of::<LEAF>(|pile| spread(bits(pile))), sum_of::<LEAF>(|pile| spread(bits(pile) >> 4)));
        let (bytes, mut counts) = ((u64::from(high) << 32 | u64::from(low)).to_le_bytes(), [0; 8]);
        for bit in 0..8 {
            counts[bit] = bytes[bit].into();
        }
        counts
    }
}

/// The summaries of a branch's children, field by field.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(super) struct Branch {
    least: [u32; LANES],
    ties: [u32; LANES],
    ceiling: [u32; LANES],
    xor_above: [u32; LANES],
}

/// For one byte and each child of a branch, the bits of the piles that are larger than the child's least.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(super) struct Counts(pub(super) [BitCounts; LANES]);

impl Branch {
    pub(super) fn new(children: &[Summary]) -> Branch {
        let mut branch = Branch::default();
        children.iter().enumerate().for_each(|(lane, &summary)| branch.replace(lane, summary));
        branch
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        [&self.least, &self.ties, &self.ceiling, &self.xor_above].into_iter().for_each(|field| prefetch_lines(field));
    }

    #[inline(always)]
    pub(super) fn least(&self, lane: usize) -> u32 {
        self.least[lane]
    }

    #[inline(always)]
    pub(super) fn replace(&mut self, lane: usize, summary: Summary) {
        self.least[lane] = summary.least;
        self.ties[lane] = summary.ties;
        self.ceiling[lane] = summary.ceiling;
        self.xor_above[lane] = summary.xor_above;
    }

    /// Applies the floor, and raises those children among `lanes` that can absorb the change.
    #[inline(always)]
    pub(super) fn raise(&mut self, floor: u32, lanes: Range<usize>, size: u32) {
        let within = masks_of::<LANES>(lanes);
        for (lane, least) in self.least.iter_mut().enumerate() {
            let absorbed = size & within[lane] & mask(size <= self.ceiling[lane]);
            *least = floor.max(*least).max(absorbed);
        }
    }

    /// A bit for each child among `lanes` that has a pile below `size`.
    #[inline(always)]
    pub(super) fn lanes_below(&self, lanes: Range<usize>, size: u32) -> u32 {
        sum_of::<LANES>(|lane| 1 << lane & mask(self.least[lane] < size)) & lane_bits(lanes)
    }

    #[inline(always)]
    pub(super) fn summary(&self) -> Summary {
        let least = least_of::<LANES>(|lane| self.least[lane]);
        let tied = ties_with(least, &self.least);
        let is_tied = |lane: usize| tied[lane];
        Summary {
            least,
            ties: sum_of::<LANES>(|lane| self.ties[lane] & is_tied(lane)),
            ceiling: least_of::<LANES>(|lane| self.ceiling[lane].min(self.least[lane].wrapping_sub(1) | is_tied(lane))),
            xor_above: xor_of::<LANES>(|lane| self.xor_above[lane] ^ self.xor_of_ties(lane, 0) & !is_tied(lane)),
        }
    }

    #[inline(always)]
    fn xor_of_ties(&self, lane: usize, floor: u32) -> u32 {
        self.least[lane].max(floor) & mask(self.ties[lane] & 1 == 1)
    }

    #[inline(always)]
    fn count_of_ties(&self, lane: usize, floor: u32, bit: u32) -> u32 {
        self.ties[lane] & mask(self.least[lane].max(floor) >> bit & 1 == 1)
    }

    #[inline(always)]
    pub(super) fn xor(&self, floor: u32, lanes: Range<usize>) -> u32 {
        let within = masks_of::<LANES>(lanes);
        xor_of::<LANES>(|lane| (self.xor_above[lane] ^ self.xor_of_ties(lane, floor)) & within[lane])
    }

    /// How many piles under `lanes` have the bit. `counts` must be up to date for them.
    #[inline(always)]
    pub(super) fn count(&self, floor: u32, lanes: Range<usize>, bit: u32, counts: &Counts) -> u32 {
        let within = masks_of::<LANES>(lanes);
        sum_of::<LANES>(|lane| counts.0[lane][bit as usize % 8] & within[lane])
            + sum_of::<LANES>(|lane| self.count_of_ties(lane, floor, bit) & within[lane])
    }

    /// The bits of the piles that are larger than the least. `counts` must be up to date.
    #[inline(always)]
    pub(super) fn count_above(&self, byte: usize, counts: &Counts) -> BitCounts {
        let tied = ties_with(least_of::<LANES>(|lane| self.least[lane]), &self.least);
        let (mut sizes, mut total) = ([0; LANES], [0; 8]);
        for lane in 0..LANES {
            sizes[lane] = (self.least[lane] & !tied[lane]) >> (8 * byte) & 0xFF;
        }
        // With a count that it cannot see, the compiler makes vectors of the bits, and does not transpose the rows.
        for (lane, row) in counts.0.iter().enumerate().take(black_box(LANES)) {
            let masks = &BIT_MASKS[sizes[lane] as usize];
            for bit in 0..8 {
                total[bit] += row[bit] + (self.ties[lane] & masks[bit]);
            }
        }
        total
    }
}

impl Counts {
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch_lines(self.0.as_flattened());
    }
}

/// Starts to load numbers that fill whole cache lines.
#[inline(always)]
fn prefetch_lines(numbers: &[u32]) {
    (0..numbers.len()).step_by(64 / size_of::<u32>()).for_each(|index| prefetch_index(numbers, index));
}

#[inline(always)]
pub(super) fn lane_bits(lanes: Range<usize>) -> u32 {
    u32::MAX << lanes.start & !(u32::MAX << lanes.end)
}
