//! Searching the sets of some totals only as far as their heaps need.

use grundy_core::Bits;

use super::page::{PAGE, Page};
use super::planes::pages_per_sheet;
use super::splits::{Known, Room, Splits};

/// The totals that go through the splits together. They read nearly the same bytes.
pub(super) const TEAM: usize = 16;

/// A search among the sets of consecutive totals. A heap is named by the place of the newest set that it reaches.
pub(super) struct Search<'a> {
    pub known: Known<'a>,
    pub sets: &'a mut [Splits],
    /// How far each set that a heap reaches comes before its newest.
    pub lags: &'a [usize],
    pub room: &'a mut Room,
    pub cycles: u64,
}

impl Search<'_> {
    /// Searches as far as the last few heaps would need if they had no other options. They are at most a team.
    pub fn run_ahead(&mut self, heaps: usize) {
        let (Known { planes, isa, .. }, first) = (self.known, self.sets.len() - heaps);
        if planes.bound <= pages_per_sheet(isa) * PAGE {
            // A lone sheet is all but never full, so every step is needed.
            for enough in 1..=self.sets.last().map_or(0, Splits::steps) {
                for set in &mut self.sets[first..] {
                    self.cycles += set.search(self.known, 0, enough, self.room);
                }
            }
            return;
        }
        let mut full: u64 = (1 << heaps) - 1;
        for page in 0..planes.bound.div_ceil(PAGE) {
            let (mut open, mut steps) = (std::mem::take(&mut full), 0);
            while open != 0 {
                steps += 1;
                for heap in Bits([open]).members() {
                    if let Some(options) = self.step(first + heap as usize + 1, page, steps, Page::EMPTY) {
                        open ^= 1 << heap;
                        full |= u64::from(options.is_full()) << heap;
                    }
                }
            }
        }
    }

    /// The least value that the last heap has neither in its sets nor among the `other_options` of the value's page.
    pub fn least_missing(&mut self, other_options: impl Fn(usize) -> Page) -> usize {
        let bound = self.known.planes.bound;
        let search_page = |page| {
            let others = other_options(page);
            let options = loop {
                if let Some(options) = self.step(self.sets.len(), page, usize::MAX, others) {
                    break options;
                }
            };
            options.first_missing().map(|offset| page * PAGE + offset)
        };
        (0..bound.div_ceil(PAGE)).find_map(search_page).unwrap_or(bound)
    }

    /// The options on a page of the heap that reaches the first `count` sets, if they are certain. Otherwise it takes
    /// the heap's sets a step further, up to `enough` steps.
    #[inline]
    fn step(&mut self, count: usize, page: usize, enough: usize, mut options: Page) -> Option<Page> {
        let reached = self.lags.iter().map_while(|&lag| count.checked_sub(lag + 1));
        let mut searched = true;
        for set in reached.clone() {
            options = options.union(self.sets[set].page(page));
            searched &= self.sets[set].is_searched(page);
            self.cycles += 10;
        }
        if searched || options.is_full() {
            return Some(options);
        }
        for set in reached {
            self.cycles += self.sets[set].search(self.known, page, enough, self.room);
        }
        None
    }
}
