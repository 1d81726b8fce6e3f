//! The lines of a grid along which a part of a move travels, with what is kept for each.

use std::ops::Range;

use grundy_core::Budget;
use grundy_rules::ir::KindId;

use super::counts::Sorted;
use super::runs::Prefixes;
use super::segment::Segment;
use super::splits::{Mirror, Side};
use super::window::Window;
use crate::plan::{Mover, Shape};
use crate::store::{Lane, Store};

/// A segment this short is read cell by cell.
pub const SHORT_SEGMENT: usize = 4;

/// Lines keep no state if there are many of them and they have fewer cells than this.
const SHORT_LINE: usize = 32;

/// The lines that one moving part travels on. It has state for each of them, of the sort that its site uses, or none.
#[derive(Debug, Default)]
pub struct Track {
    pub kind: KindId,
    slopes: Vec<i64>,
    step: isize,
    /// Where its windows lie among those of all tracks.
    windows: Range<usize>,
    mirrors: Vec<Mirror>,
    pub prefixes: Vec<Prefixes>,
    pub sorted: Sorted,
}

impl Track {
    pub fn new(mover: &Mover) -> Track {
        let slopes = mover.fields.iter().map(|field| field.slope).collect();
        Track { kind: mover.kind, slopes, ..Track::default() }
    }

    pub fn bind(&mut self, shape: Shape, windows: &mut Vec<Window>, store: &Store, budget: &Budget) {
        let grid = store.grid(self.kind);
        // A step that wraps is too long for a second cell to be in the grid, and is never taken.
        let steps = self
            .slopes
            .iter()
            .zip(grid.strides())
            .map(|(&slope, &stride)| (slope as isize).wrapping_mul(stride as isize));
        self.step = steps.fold(0, isize::wrapping_add);
        self.sorted = Sorted::default();
        let lines = self.step.unsigned_abs();
        let pays = lines <= (grid.cells.len() / SHORT_LINE).max(SHORT_LINE)
            && budget.reserve(lines * size_of::<Window>()).is_ok();
        let lines = if pays { lines } else { 0 };
        match shape {
            Shape::Line | Shape::ShiftedLine => {
                self.windows = windows.len()..windows.len() + lines;
                windows.reserve_exact(lines);
                windows.resize_with(self.windows.end, Window::default);
            }
            Shape::Pair => self.mirrors = vec![Mirror::default(); lines],
            Shape::Run => self.prefixes = vec![Prefixes::default(); lines],
        }
    }

    #[inline]
    pub fn segment(&self, start: usize, count: usize) -> Segment {
        Segment { start, step: self.step, count }
    }

    /// The number of the window of a segment's line, if it has one.
    #[inline(always)]
    pub fn window(&self, segment: Segment) -> Option<usize> {
        Some(self.windows.start + segment.line()).filter(|&window| window < self.windows.end)
    }

    /// The cells of a side next to one another in ascending order, and whether the side runs against that order.
    #[inline(always)]
    pub fn adjacent<'c>(&'c mut self, side: Side<'c, u8>) -> Option<(&'c [u8], bool)> {
        let cells = match side.slice() {
            _ if side.segment.count <= SHORT_SEGMENT => return None,
            Some(cells) => cells,
            None => self.mirrors.get_mut(side.segment.line())?.adjacent(side)?,
        };
        Some((cells, side.segment.step < 0))
    }
}

/// The sides of a split. If each is the other backwards, the second half of the pairs repeats the first, and is left out.
#[inline(always)]
pub fn distinct_pairs<'s, L: Lane>(
    [first, second]: [&Track; 2],
    store: &'s Store,
    starts: [usize; 2],
    count: usize,
) -> [Side<'s, L>; 2] {
    let mut segments = [first.segment(starts[0], count), second.segment(starts[1], count)];
    if first.kind == second.kind && segments[0].reversed() == segments[1] {
        segments.iter_mut().for_each(|segment| segment.count = count.div_ceil(2));
    }
    sides(store, [first.kind, second.kind], segments)
}

#[inline(always)]
pub fn sides<L: Lane>(store: &Store, kinds: [KindId; 2], segments: [Segment; 2]) -> [Side<'_, L>; 2] {
    let side = |side: usize| Side { cells: store.grid(kinds[side]).cells.lanes(), segment: segments[side] };
    [side(0), side(1)]
}
