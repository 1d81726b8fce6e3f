//! The nodes of the tree of piles. Every loop has a fixed length and no branch, so that it compiles to vector code.
//!
//! A change may stop at an ancestor, so each method takes a `floor`: the size that all the node's piles have reached.

use std::ops::Range;

/// The children of a branch.
pub(super) const LANES: usize = 16;
/// The piles of a leaf.
pub(super) const LEAF: usize = 32;
const BITS: usize = u32::BITS as usize;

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
        let is_tied = |pile: usize| mask(self.0[pile] == least);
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
}

/// The summaries of a branch's children, field by field.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(super) struct Branch {
    least: [u32; LANES],
    ties: [u32; LANES],
    ceiling: [u32; LANES],
    xor_above: [u32; LANES],
    /// For each bit, the lanes whose entry in `count_above` is up to date.
    counted: [u16; BITS],
    /// For each bit and child, how many of its larger piles have the bit. It lies apart, as updates never read it.
    count_above: Box<[[u32; LANES]; BITS]>,
}

impl Branch {
    pub(super) fn new(children: &[Summary]) -> Branch {
        let mut branch = Branch::default();
        children.iter().enumerate().for_each(|(lane, &summary)| branch.replace(lane, summary));
        branch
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
        self.counted.iter_mut().for_each(|lanes| *lanes &= !(1 << lane));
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
        let is_tied = |lane: usize| mask(self.least[lane] == least);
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

    /// A bit for each child among `lanes` that needs [`Branch::remember_count`] before [`Branch::count`].
    #[inline(always)]
    pub(super) fn stale_lanes(&self, lanes: Range<usize>, bit: u32) -> u32 {
        lane_bits(lanes) & !u32::from(self.counted[bit as usize])
    }

    /// Records how many piles of a child have the bit, when its smallest are as this branch has them.
    #[inline(always)]
    pub(super) fn remember_count(&mut self, lane: usize, bit: u32, count: u32) {
        self.count_above[bit as usize][lane] = count - self.count_of_ties(lane, 0, bit);
        self.counted[bit as usize] |= 1 << lane;
    }

    #[inline(always)]
    pub(super) fn count(&self, floor: u32, lanes: Range<usize>, bit: u32) -> u32 {
        let within = masks_of::<LANES>(lanes);
        let above = &self.count_above[bit as usize];
        sum_of::<LANES>(|lane| (above[lane] + self.count_of_ties(lane, floor, bit)) & within[lane])
    }
}

#[inline(always)]
pub(super) fn lane_bits(lanes: Range<usize>) -> u32 {
    u32::MAX << lanes.start & !(u32::MAX << lanes.end)
}
