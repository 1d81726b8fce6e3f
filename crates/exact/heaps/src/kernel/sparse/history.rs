//! The common heaps behind the next one, as bytes that vectors can read.

use grundy_core::{Budget, Result};

use crate::Values;
use crate::colouring::Colouring;
use grundy_lanes::MAX_WIDTH;

/// The indices of one page.
pub(super) const PAGE: usize = 128;

/// Set in the byte of each common heap of the page. All other bytes are 0, and so give no option.
pub(super) const PRESENT: u8 = 128;

/// The pages grow by this much at a time, and keep up to this much that is out of reach.
const SLACK: usize = if cfg!(test) { 100 } else { 1 << 14 };

/// A window on the sequence that goes back as far as the longest move. Each page of indices has one byte a heap.
pub(super) struct History {
    colouring: Colouring,
    pages: Vec<Vec<u8>>,
    /// The bytes of each page. Those from `behind` on are 0.
    length: usize,
    /// The heap after the last recorded one.
    end: usize,
    /// How many bytes precede that of `end`. They may go back beyond heap 0.
    behind: usize,
    /// The longest distance that was asked for. The window never gets shorter.
    reach: usize,
}

impl History {
    pub fn new(colouring: Colouring) -> History {
        History { colouring, pages: Vec::new(), length: 0, end: 0, behind: 0, reach: 0 }
    }

    /// Catches up with `values`, and makes the window cover the last `reach` heaps.
    pub fn follow(&mut self, values: Values<'_>, reach: usize, budget: &Budget) -> Result<()> {
        let reach = reach.max(self.reach).max(1);
        if self.end == 0 || self.behind + (values.len() - self.end) < reach {
            budget.reserve(reach.saturating_mul(self.pages.len().max(1)))?;
            let end = values.len().saturating_sub(reach).max(1);
            *self = History { end, behind: reach - (values.len() - end), ..History::new(self.colouring) };
        }
        self.reach = reach;
        self.make_room(values.len() - self.end);
        for heap in self.end..values.len() {
            let value = values.at(heap);
            if self.colouring.is_common(value, heap) {
                let (index, at) = (self.colouring.index(value) as usize, self.behind + (heap - self.end));
                self.add_pages(index);
                self.pages[index / PAGE][at] = PRESENT | index as u8;
            }
        }
        self.move_on(values.len() - self.end);
        if self.behind > 2 * reach + SLACK {
            let dropped = self.behind - reach;
            self.pages.iter_mut().for_each(|page| drop(page.drain(..dropped)));
            (self.behind, self.length) = (reach, self.length - dropped);
        }
        Ok(())
    }

    /// Records the next heaps, which are all common.
    #[inline(always)]
    pub fn push_common(&mut self, indices: &[u16]) {
        self.make_room(indices.len());
        self.add_pages(indices.iter().copied().fold(0, u16::max).into());
        for (number, page) in (0..).zip(&mut self.pages) {
            for (byte, &index) in page[self.behind..].iter_mut().zip(indices) {
                *byte = if index / PAGE as u16 == number { PRESENT | index as u8 } else { 0 };
            }
        }
        self.move_on(indices.len());
    }

    /// Forgets the last few heaps.
    pub fn take_back(&mut self, heaps: usize) {
        (self.end, self.behind) = (self.end - heaps, self.behind - heaps);
        self.pages.iter_mut().for_each(|page| page[self.behind..][..heaps].fill(0));
    }

    /// The bytes of a page, unless no recorded heap is on it.
    #[inline(always)]
    pub fn page(&self, number: usize) -> Option<&[u8]> {
        self.pages.get(number).map(Vec::as_slice)
    }

    /// Where in each page the byte of a heap is, or will be.
    #[inline(always)]
    pub fn position(&self, heap: usize) -> usize {
        self.behind + heap - self.end
    }

    #[inline(always)]
    fn make_room(&mut self, heaps: usize) {
        if self.length < self.behind + heaps + MAX_WIDTH {
            self.length = self.behind + heaps + MAX_WIDTH + SLACK;
            self.pages.iter_mut().for_each(|page| page.resize(self.length, 0));
        }
    }

    #[inline(always)]
    fn add_pages(&mut self, index: usize) {
        if index / PAGE >= self.pages.len() {
            self.pages.resize(index / PAGE + 1, vec![0; self.length]);
        }
    }

    #[inline(always)]
    fn move_on(&mut self, heaps: usize) {
        self.end += heaps;
        self.behind += heaps;
    }
}
