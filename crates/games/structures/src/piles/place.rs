//! Where a node is in the tree of piles, and how a range of piles falls on the nodes.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::node::{LANES, LEAF};

/// A node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// 0 for a leaf.
    pub(super) height: usize,
    /// Among the nodes of that height.
    pub(super) index: usize,
}

/// How a range of piles falls among the children of a branch.
pub(super) struct Split {
    /// The children that it covers in full.
    pub(super) covered: Range<usize>,
    /// The children that it overlaps.
    pub(super) touched: Range<usize>,
}

/// The base 2 logarithm of the piles under a node of this height.
#[inline(always)]
fn shift(height: usize) -> u32 {
    LEAF.ilog2() + LANES.ilog2() * height as u32
}

impl Place {
    /// The node of a height that holds a pile.
    #[inline(always)]
    pub(super) fn above(pile: usize, height: usize) -> Place {
        Place { height, index: pile >> shift(height) }
    }

    #[inline(always)]
    pub(super) fn child(self, lane: usize) -> Place {
        Place { height: self.height - 1, index: self.index * LANES + lane }
    }

    #[inline(always)]
    pub(super) fn parent(self) -> Place {
        Place { height: self.height + 1, index: self.index / LANES }
    }

    /// Which child of its parent it is.
    #[inline(always)]
    pub(super) fn lane(self) -> usize {
        self.index % LANES
    }

    /// The part of a range that is under the node, which it overlaps, counted from the node's first pile.
    #[inline(always)]
    pub(super) fn within(self, range: &Range<usize>) -> Range<usize> {
        let (first, size) = (self.index << shift(self.height), 1 << shift(self.height));
        range.start.saturating_sub(first)..(range.end - first).min(size)
    }

    /// For a branch that the range overlaps.
    #[inline(always)]
    pub(super) fn split(self, range: &Range<usize>) -> Split {
        let (range, shift) = (self.within(range), shift(self.height - 1));
        let (down, up) = (|pile: usize| pile >> shift, |pile: usize| (pile + (1 << shift) - 1) >> shift);
        Split { covered: up(range.start)..down(range.end), touched: down(range.start)..up(range.end) }
    }
}

/// The first and the last pile of a range that is not empty.
#[inline(always)]
pub(super) fn ends(range: &Range<usize>) -> [usize; 2] {
    [range.start, range.end - 1]
}

/// The nodes of a height above the two ends of a range, each with its children that lie between the ways to those ends.
/// Leaves have the ends themselves too. Over all heights, these children hold each pile of the range once.
#[inline(always)]
pub(super) fn sides(range: &Range<usize>, height: usize) -> [(Place, Range<usize>); 2] {
    let [first, last] = ends(range);
    let (left, right) = (Place::above(first, height), Place::above(last, height));
    let (start, end, width) = match height.checked_sub(1) {
        Some(lower) => (Place::above(first, lower).lane() + 1, Place::above(last, lower).lane(), LANES),
        None => (first % LEAF, last % LEAF + 1, LEAF),
    };
    let (left_end, right_end) = select_unpredictable(left.index == right.index, (end, 0), (width, end));
    [(left, start..left_end), (right, 0..right_end)]
}
