//! Nim on any range of an array of piles that keep changing (ICPC 2020 Nanjing J).

mod node;
mod place;
mod vector;

use std::ops::Range;

use grundy_core::{Bits, on_huge_pages};
use node::{BYTES, Branch, Counts, LANES, LEAF, Leaf, lane_bits};
use place::{Place, Split, ends, sides};
use vector::vectorised;

/// An array of Nim piles under "raise a range to at least x" and assignment, which answers for Nim on any range.
///
/// A pile offers a winning move exactly if it has the top bit of the position's xor, so a query needs the xor of a range
/// and a count of one bit. The structure is Ji Ruyi's "segment tree beats": a node whose smallest piles alone are raised
/// absorbs the change, and any deeper visit merges two distinct sizes, which pays for it. Nodes have 16 children, handled
/// by vector instructions, and a node's counts for a byte are only worked out when a query asks for one of its
/// bits. Nodes are visited level by level, so that their cache misses overlap.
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
    levels: Vec<Level>,
    /// The byte of the last query, which is mostly that of the next.
    last_byte: usize,
    /// The nodes that an operation visits, each after its parent, with the size that its ancestors have raised it to.
    visits: Vec<(Place, u32)>,
}

/// The branches of one height.
#[derive(Clone, Debug)]
struct Level {
    branches: Vec<Branch>,
    /// They lie apart, as updates never read them.
    counts: Vec<[Counts; BYTES]>,
    /// For each branch and byte, a bit for each child whose counts are up to date.
    counted: Vec<[u16; BYTES]>,
}

/// A move in Nim on a range of piles and one extra pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PileMove {
    /// The index of the pile, or `None` for the extra one.
    pub pile: Option<usize>,
    /// How many stones stay in it.
    pub leaves: u32,
}

#[inline(always)]
fn lanes_of(bits: u32) -> impl Iterator<Item = usize> {
    Bits([bits.into()]).members().map(|lane| lane as usize)
}

impl NimPiles {
    /// The given piles, in linear time.
    pub fn new(piles: &[u32]) -> NimPiles {
        let mut chunks = piles.chunks(LEAF);
        let leaves = on_huge_pages(chunks.len(), || Leaf::new(chunks.next().unwrap_or_default()));
        let mut summaries: Vec<_> = leaves.iter().map(Leaf::summary).collect();
        let mut levels = Vec::new();
        while levels.is_empty() || summaries.len() > 1 {
            let branches: Vec<_> = summaries.chunks(LANES).map(Branch::new).collect();
            summaries = branches.iter().map(Branch::summary).collect();
            let (counts, counted) = (on_huge_pages(branches.len(), Default::default), vec![[0; BYTES]; branches.len()]);
            levels.push(Level { branches, counts, counted });
        }
        NimPiles { len: piles.len(), leaves, levels, last_byte: 0, visits: Vec::new() }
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
        self.check(&(index..index + 1));
        let mut floor = 0;
        for height in (1..=self.levels.len()).rev() {
            let at = Place::above(index, height);
            self.branch_mut(at).raise(floor, 0..0, 0);
            floor = self.branch(at).least(Place::above(index, height - 1).lane());
        }
        let leaf = &mut self.leaves[index / LEAF];
        leaf.raise(floor, 0..0, 0);
        leaf.set(index % LEAF, size);
        (0..self.levels.len()).for_each(|height| self.tell_parent(Place::above(index, height)));
    }

    /// Raises each pile of the range that is below `size` to `size`.
    pub fn raise(&mut self, range: Range<usize>, size: u32) {
        if self.check(&range) {
            vectorised!({ self.raise_levels(&range, size) });
        }
    }

    /// The xor of the piles of a range, which is their Grundy value.
    pub fn xor(&self, range: Range<usize>) -> u32 {
        if self.check(&range) { vectorised!({ self.xor_of_sides(&range) }) } else { 0 }
    }

    /// Starts to load what an operation on this range will need. On many piles, call it a few operations ahead.
    #[doc(hidden)]
    pub fn prefetch(&self, range: Range<usize>, will_count: bool) {
        if !self.check(&range) {
            return;
        }
        for pile in ends(&range) {
            let lowest = Place::above(pile, 1);
            self.leaves[pile / LEAF].prefetch();
            self.branch(lowest).prefetch();
            if will_count {
                self.counts(lowest, self.last_byte).prefetch();
            }
        }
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
        if self.check(&range) { vectorised!({ self.count_of_sides(&range, bit) as usize }) } else { 0 }
    }

    /// Whether the range has any piles.
    #[inline(always)]
    fn check(&self, range: &Range<usize>) -> bool {
        assert!(range.start <= range.end && range.end <= self.len, "the range {range:?} leaves {} piles", self.len);
        !range.is_empty()
    }

    #[inline(always)]
    fn branch(&self, at: Place) -> &Branch {
        &self.levels[at.height - 1].branches[at.index]
    }

    #[inline(always)]
    fn branch_mut(&mut self, at: Place) -> &mut Branch {
        &mut self.levels[at.height - 1].branches[at.index]
    }

    #[inline(always)]
    fn counts(&self, at: Place, byte: usize) -> &Counts {
        &self.levels[at.height - 1].counts[at.index][byte]
    }

    /// Renews what a branch knows of a child that has changed.
    #[inline(always)]
    fn tell_parent(&mut self, at: Place) {
        let summary = if at.height == 0 { self.leaves[at.index].summary() } else { self.branch(at).summary() };
        let (level, parent) = (&mut self.levels[at.height], at.parent().index);
        level.branches[parent].replace(at.lane(), summary);
        for lanes in &mut level.counted[parent] {
            *lanes &= !(1 << at.lane());
        }
    }

    #[inline(always)]
    fn raise_levels(&mut self, range: &Range<usize>, size: u32) {
        self.visits.clear();
        self.visits.push((Place { height: self.levels.len(), index: 0 }, 0));
        let mut next = 0;
        while let Some(&(at, floor)) = self.visits.get(next) {
            next += 1;
            if at.height == 0 {
                self.leaves[at.index].raise(floor, at.within(range), size);
                continue;
            }
            let Split { covered, touched } = at.split(range);
            self.branch_mut(at).raise(floor, covered, size);
            for lane in lanes_of(self.branch(at).lanes_below(touched, size)) {
                let child = at.child(lane);
                if child.height == 0 {
                    self.leaves[child.index].prefetch()
                } else {
                    self.branch(child).prefetch()
                }
                self.visits.push((child, self.branch(at).least(lane)));
            }
        }
        for visit in (1..self.visits.len()).rev() {
            self.tell_parent(self.visits[visit].0);
        }
    }

    /// What the ancestors of the next node towards a pile have raised that node to.
    #[inline(always)]
    fn floor_below(&self, at: Place, floor: u32, pile: usize) -> u32 {
        floor.max(self.branch(at).least(Place::above(pile, at.height - 1).lane()))
    }

    #[inline(always)]
    fn xor_of_sides(&self, range: &Range<usize>) -> u32 {
        let (mut xor, mut floors) = (0, [0; 2]);
        for height in (1..self.levels.len() + 1).rev() {
            for (side, (at, lanes)) in sides(range, height).iter().enumerate() {
                if !lanes.is_empty() {
                    xor ^= self.branch(*at).xor(floors[side], lanes.clone());
                }
                floors[side] = self.floor_below(*at, floors[side], ends(range)[side]);
            }
        }
        let [(left, first), (right, last)] = sides(range, 0);
        xor ^ self.leaves[left.index].xor(floors[0], first) ^ self.leaves[right.index].xor(floors[1], last)
    }

    /// How many piles of the range have the bit.
    #[inline(always)]
    fn count_of_sides(&mut self, range: &Range<usize>, bit: u32) -> u32 {
        let (mut count, mut floors, byte) = (0, [0; 2], bit as usize / 8);
        self.last_byte = byte;
        self.renew_counts(range, byte);
        for height in (1..self.levels.len() + 1).rev() {
            for (side, (at, lanes)) in sides(range, height).iter().enumerate() {
                if !lanes.is_empty() {
                    count += self.branch(*at).count(floors[side], lanes.clone(), bit, self.counts(*at, byte));
                }
                floors[side] = self.floor_below(*at, floors[side], ends(range)[side]);
            }
        }
        let [(left, first), (right, last)] = sides(range, 0);
        count
            + self.leaves[left.index].count(floors[0], first, bit)
            + self.leaves[right.index].count(floors[1], last, bit)
    }

    /// Brings the counts of a byte up to date for the children that make up a range.
    #[inline(always)]
    fn renew_counts(&mut self, range: &Range<usize>, byte: usize) {
        self.visits.clear();
        let mut next = 0;
        for height in (1..self.levels.len() + 1).rev() {
            for visit in std::mem::replace(&mut next, self.visits.len())..next {
                self.visit_stale(self.visits[visit].0, 0..LANES, byte);
            }
            let [(left, first), (right, last)] = sides(range, height);
            self.visit_stale(left, first, byte);
            self.visit_stale(right, last, byte);
        }
        for visit in (0..self.visits.len()).rev() {
            let (at, _) = self.visits[visit];
            self.levels[at.height].counts[at.parent().index][byte].0[at.lane()] = match at.height {
                0 => self.leaves[at.index].count_above(byte),
                _ => self.branch(at).count_above(byte, self.counts(at, byte)),
            };
        }
    }

    /// Adds to the visits those children among `lanes` whose counts are out of date, and takes them for renewed.
    #[inline(always)]
    fn visit_stale(&mut self, at: Place, lanes: Range<usize>, byte: usize) {
        let counted = &mut self.levels[at.height - 1].counted[at.index][byte];
        let stale = lane_bits(lanes) & !u32::from(*counted);
        *counted |= stale as u16;
        for lane in lanes_of(stale) {
            let child = at.child(lane);
            if child.height == 0 {
                self.leaves[child.index].prefetch();
            } else {
                self.branch(child).prefetch();
                self.counts(child, byte).prefetch();
            }
            self.visits.push((child, 0));
        }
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
