//! Nim on any range of an array of piles that keep changing (ICPC 2020 Nanjing J).

mod node;
mod vector;

use std::ops::Range;

use grundy_core::Bits;
use node::{Branch, LANES, LEAF, Leaf, Summary, lane_bits};
use vector::vectorised;

/// An array of Nim piles under "raise a range to at least x" and assignment, which answers for Nim on any range.
///
/// A pile offers a winning move exactly if it has the top bit of the position's xor, so a query needs the xor of a range
/// and a count of one bit. The structure is Ji Ruyi's "segment tree beats": a node whose smallest piles alone are raised
/// absorbs the change, and any deeper visit merges two distinct sizes, which pays for it. Nodes have 16 children, handled
/// by vector instructions, and a node's count of a bit is only worked out when a query asks for it.
///
/// # Panics
/// Every method panics if its index or range leaves the array, as a slice would.
///
/// # Complexity
/// Under 16 bytes a pile. Any q operations on n piles take O((n + q) log n), times at most the 32 bits of a pile.
/// [`NimPiles::winning_move`] costs O(log n) queries.
///
/// ```
/// use grundy_games::{NimPiles, PileMove};
///
/// let mut piles = NimPiles::new(&[1, 2, 1, 4, 1]);
/// piles.raise(1..4, 3);
/// assert_eq!(piles.xor(0..5), 1 ^ 3 ^ 3 ^ 4 ^ 1);
/// assert_eq!(piles.count_winning_moves(0..3, 0), 3);
/// assert_eq!(piles.winning_move(0..5, 0), Some(PileMove { pile: Some(3), leaves: 0 }));
/// ```
#[derive(Clone, Debug)]
pub struct NimPiles {
    len: usize,
    leaves: Vec<Leaf>,
    /// The children of `levels[0]` are leaves, and the last level holds the root alone.
    levels: Vec<Vec<Branch>>,
}

/// A move in Nim on a range of piles and one extra pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PileMove {
    /// The index of the pile, or `None` for the extra one.
    pub pile: Option<usize>,
    /// How many stones stay in it.
    pub leaves: u32,
}

/// A node, with the size that its ancestors have raised all its piles to.
#[derive(Clone, Copy)]
struct Visit {
    /// 0 for a leaf.
    height: usize,
    index: usize,
    floor: u32,
}

/// How a range of piles falls among the children of a branch.
struct Split {
    /// The children that it covers in full.
    covered: Range<usize>,
    /// The children that it overlaps.
    touched: Range<usize>,
}

impl Visit {
    /// The base 2 logarithm of the piles under one child of a branch.
    #[inline(always)]
    fn child_shift(self) -> u32 {
        LEAF.ilog2() + LANES.ilog2() * (self.height as u32 - 1)
    }

    #[inline(always)]
    fn child(self, lane: usize, floor: u32) -> Visit {
        Visit { height: self.height - 1, index: self.index * LANES + lane, floor }
    }

    /// `range` counts from the branch's first pile.
    #[inline(always)]
    fn split(self, range: &Range<usize>) -> Split {
        let shift = self.child_shift();
        let (down, up) = (|pile: usize| pile >> shift, |pile: usize| (pile + (1 << shift) - 1) >> shift);
        Split { covered: up(range.start)..down(range.end), touched: down(range.start)..up(range.end) }
    }

    /// The part of `range` under a child, counted from that child's first pile.
    #[inline(always)]
    fn within(self, lane: usize, range: &Range<usize>) -> Range<usize> {
        let (first, size) = (lane << self.child_shift(), 1 << self.child_shift());
        range.start.saturating_sub(first)..(range.end - first).min(size)
    }
}

impl Split {
    /// The children, at most two, that hold an end of the range.
    #[inline(always)]
    fn partial(&self) -> impl Iterator<Item = usize> + use<> {
        lanes_of(lane_bits(self.touched.clone()) & !lane_bits(self.covered.clone()))
    }
}

#[inline(always)]
fn lanes_of(bits: u32) -> impl Iterator<Item = usize> {
    Bits([bits.into()]).members().map(|lane| lane as usize)
}

impl NimPiles {
    /// The given piles, in linear time.
    pub fn new(piles: &[u32]) -> NimPiles {
        let leaves: Vec<_> = piles.chunks(LEAF).map(Leaf::new).collect();
        let mut summaries: Vec<_> = leaves.iter().map(Leaf::summary).collect();
        let mut levels = Vec::new();
        while levels.is_empty() || summaries.len() > 1 {
            let level: Vec<_> = summaries.chunks(LANES).map(Branch::new).collect();
            summaries = level.iter().map(Branch::summary).collect();
            levels.push(level);
        }
        NimPiles { len: piles.len(), leaves, levels }
    }

    /// How many piles there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The size of a pile.
    pub fn get(&self, index: usize) -> u32 {
        self.xor(index..index + 1)
    }

    /// Gives a pile a new size.
    pub fn set(&mut self, index: usize, size: u32) {
        if let Some(root) = self.root_for(&(index..index + 1)) {
            self.set_below(root, index, size);
        }
    }

    /// Raises each pile of the range that is below `size` to `size`.
    pub fn raise(&mut self, range: Range<usize>, size: u32) {
        if let Some(root) = self.root_for(&range) {
            self.raise_below(root, range, size);
        }
    }

    /// The xor of the piles of a range, which is their Grundy value.
    pub fn xor(&self, range: Range<usize>) -> u32 {
        self.root_for(&range).map_or(0, |root| self.xor_below(root, range))
    }

    /// How many moves win Nim on the piles of a range and one more pile of `extra` stones, which may be 0.
    pub fn count_winning_moves(&mut self, range: Range<usize>, extra: u32) -> usize {
        let Some(bit) = (self.xor(range.clone()) ^ extra).checked_ilog2() else { return 0 };
        self.count_with_bit(range, bit) + (extra >> bit & 1) as usize
    }

    /// The winning move on the first pile that offers one, where the pile of `extra` stones comes last.
    pub fn winning_move(&mut self, mut range: Range<usize>, extra: u32) -> Option<PileMove> {
        let value = self.xor(range.clone()) ^ extra;
        let bit = value.checked_ilog2()?;
        if self.count_with_bit(range.clone(), bit) == 0 {
            return Some(PileMove { pile: None, leaves: extra ^ value });
        }
        while range.len() > 1 {
            let middle = range.start.midpoint(range.end);
            let is_in_front = self.count_with_bit(range.start..middle, bit) > 0;
            range = if is_in_front { range.start..middle } else { middle..range.end };
        }
        Some(PileMove { pile: Some(range.start), leaves: self.get(range.start) ^ value })
    }

    fn count_with_bit(&mut self, range: Range<usize>, bit: u32) -> usize {
        self.root_for(&range).map_or(0, |root| self.count_below(root, range, bit) as usize)
    }

    /// The root, unless the range is empty.
    fn root_for(&self, range: &Range<usize>) -> Option<Visit> {
        assert!(range.start <= range.end && range.end <= self.len, "the range {range:?} leaves {} piles", self.len);
        (!range.is_empty()).then_some(Visit { height: self.levels.len(), index: 0, floor: 0 })
    }

    #[inline(always)]
    fn branch(&self, at: Visit) -> &Branch {
        &self.levels[at.height - 1][at.index]
    }

    #[inline(always)]
    fn branch_mut(&mut self, at: Visit) -> &mut Branch {
        &mut self.levels[at.height - 1][at.index]
    }

    #[inline(always)]
    fn child(&self, at: Visit, lane: usize) -> Visit {
        at.child(lane, self.branch(at).least(lane).max(at.floor))
    }

    fn set_below(&mut self, at: Visit, pile: usize, size: u32) -> Summary {
        if at.height == 0 {
            let leaf = &mut self.leaves[at.index];
            leaf.raise(at.floor, 0..0, 0);
            leaf.set(pile, size);
            return leaf.summary();
        }
        let lane = pile >> at.child_shift();
        self.branch_mut(at).raise(at.floor, 0..0, 0);
        let summary = self.set_below(self.child(at, lane), pile - (lane << at.child_shift()), size);
        self.branch_mut(at).replace(lane, summary);
        self.branch(at).summary()
    }

    fn raise_below(&mut self, at: Visit, range: Range<usize>, size: u32) -> Summary {
        vectorised!({
            if at.height == 0 {
                let leaf = &mut self.leaves[at.index];
                leaf.raise(at.floor, range, size);
                return leaf.summary();
            }
            let Split { covered, touched } = at.split(&range);
            self.branch_mut(at).raise(at.floor, covered, size);
            for lane in lanes_of(self.branch(at).lanes_below(touched, size)) {
                let summary = self.raise_below(self.child(at, lane), at.within(lane, &range), size);
                self.branch_mut(at).replace(lane, summary);
            }
            self.branch(at).summary()
        })
    }

    fn xor_below(&self, at: Visit, range: Range<usize>) -> u32 {
        vectorised!({
            if at.height == 0 {
                return self.leaves[at.index].xor(at.floor, range);
            }
            let split = at.split(&range);
            let mut xor = self.branch(at).xor(at.floor, split.covered.clone());
            for lane in split.partial() {
                xor ^= self.xor_below(self.child(at, lane), at.within(lane, &range));
            }
            xor
        })
    }

    /// How many piles of the range have the bit.
    fn count_below(&mut self, at: Visit, range: Range<usize>, bit: u32) -> u32 {
        vectorised!({
            if at.height == 0 {
                return self.leaves[at.index].count(at.floor, range, bit);
            }
            let split = at.split(&range);
            for lane in lanes_of(self.branch(at).stale_lanes(split.covered.clone(), bit)) {
                let child = at.child(lane, self.branch(at).least(lane));
                let count = self.count_below(child, 0..1 << at.child_shift(), bit);
                self.branch_mut(at).remember_count(lane, bit, count);
            }
            let mut count = self.branch(at).count(at.floor, split.covered.clone(), bit);
            for lane in split.partial() {
                count += self.count_below(self.child(at, lane), at.within(lane, &range), bit);
            }
            count
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Oracle;

    #[test]
    fn every_operation_matches_a_plain_array() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in [1, 2, 31, 32, 33, 200, 512, 513, 3000, 8192, 9000].repeat(4) {
            let (least, most) = [(0, 7), (0, 500), (0, u32::MAX), (u32::MAX - 3, u32::MAX)][random.usize(..4)];
            let mut plain: Vec<_> = (0..len).map(|_| random.u32(least..=most)).collect();
            let mut piles = NimPiles::new(&plain);
            for step in 1..=600 {
                let mut ends = [(); 2].map(|()| if random.u8(..8) == 0 { len } else { random.usize(..=len) });
                ends.sort_unstable();
                let (range, size) = (ends[0]..ends[1], random.u32(least..=most));
                match random.u8(..4) {
                    0 => {
                        let rising = least + (u64::from(most - least) * step / 600) as u32;
                        piles.raise(range.clone(), rising);
                        plain[range].iter_mut().for_each(|pile| *pile = rising.max(*pile));
                    }
                    1 => {
                        piles.set(range.start % len, size);
                        plain[range.start % len] = size;
                    }
                    _ => check_query(&mut piles, &plain, range, size),
                }
            }
            assert!((0..len).map(|index| piles.get(index)).eq(plain));
        }
    }

    fn check_query(piles: &mut NimPiles, plain: &[u32], range: Range<usize>, extra: u32) {
        let value = plain[range.clone()].iter().fold(extra, |value, pile| value ^ pile);
        let all = range.clone().map(|index| (Some(index), plain[index])).chain([(None, extra)]);
        let mut winning = all.filter(|(_, size)| size ^ value < *size);
        assert_eq!(piles.xor(range.clone()), value ^ extra);
        assert_eq!(piles.count_winning_moves(range.clone(), extra), winning.clone().count());
        let first = winning.next().map(|(pile, size)| PileMove { pile, leaves: size ^ value });
        assert_eq!(piles.winning_move(range, extra), first);
    }

    #[test]
    fn counts_match_play() {
        let lowered = |piles: [u32; 4], index: usize| {
            (0..piles[index]).map(move |size| std::array::from_fn(|at| if at == index { size } else { piles[at] }))
        };
        let mut oracle = Oracle::new(|&piles: &[u32; 4]| (0..4).flat_map(|index| lowered(piles, index)).collect());
        for code in 0..6u32.pow(4) {
            let piles = [0, 1, 2, 3].map(|place| code / 6u32.pow(place) % 6);
            assert_eq!(NimPiles::new(&piles).count_winning_moves(0..3, piles[3]), oracle.winning_moves(&piles));
        }
    }

    #[test]
    fn no_piles_leave_only_the_extra_one() {
        assert_eq!(NimPiles::new(&[]).winning_move(0..0, 5), Some(PileMove { pile: None, leaves: 0 }));
    }
}
