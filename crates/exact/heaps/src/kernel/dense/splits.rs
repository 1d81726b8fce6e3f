//! The values of the two-way splits of one total, found a page at a time.

use std::ops::Range;

use super::filter::{Filter, Planes};
use super::page::{PAGE, Page};
use crate::Values;
use crate::kernel::plain::{BATCH, SplitValues};
use grundy_lanes::Isa;

/// Each page costs a pass over the splits. With more pages than this, visiting every split once is cheaper.
const MOST_PAGES: usize = 8;
const _: () = assert!(MOST_PAGES * PAGE <= Planes::VALUE_LIMIT);

/// Tests take a small one, so that their short tables reach the filter.
const LARGEST_SAMPLE: usize = if cfg!(test) { BATCH } else { 2048 };

/// Whether filtering beats visiting every split, for values below `bound`.
pub(super) fn filtering_pays(bound: usize, isa: Isa) -> bool {
    isa != Isa::Portable && bound <= MOST_PAGES * PAGE
}

/// How many splits are visited before the filter starts. Most of them would be hits, which cost more than visits.
pub(super) fn sample_size(bound: usize) -> usize {
    (4 * bound).min(LARGEST_SAMPLE).next_multiple_of(BATCH)
}

/// What a search reads.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    pub values: Values<'a>,
    pub planes: &'a Planes,
    pub isa: Isa,
}

/// The two-way splits of one total, and what is known of their values.
#[derive(Default)]
pub(super) struct Splits {
    total: usize,
    /// The small parts whose large part was known when this set was made.
    parts: Range<usize>,
    sampled: bool,
    /// For each page, its values so far and the parts that are yet to be searched for more.
    pages: Vec<(Page, Range<usize>)>,
}

impl Splits {
    /// Starts afresh, leaving out the splits that have a part of `known` or more.
    pub fn reset(&mut self, total: usize, last_small_part: usize, known: usize) {
        let end = last_small_part + 1;
        (self.total, self.parts, self.sampled) = (total, (total + 1).saturating_sub(known).clamp(1, end)..end, false);
        self.pages.clear();
    }

    /// Adds the splits that `reset` left out, now that their parts are known.
    pub fn add_late_splits(&mut self, known: Known<'_>) {
        if self.parts.start > 1 {
            self.visit(known, std::iter::once(1..self.parts.start));
        }
    }

    #[inline]
    pub fn page(&self, page: usize) -> &Page {
        self.pages.get(page).map_or(&Page::EMPTY, |(seen, _)| seen)
    }

    /// Searches until every value on the page is found, or the page is full with `others`. Returns the cycles spent.
    pub fn search(&mut self, known: Known<'_>, page: usize, others: &Page) -> u64 {
        let (bound, all) = (known.planes.bound, self.parts.clone());
        if self.pages.get(page).is_some_and(|(_, parts)| parts.is_empty()) {
            return 0;
        }
        let sample = sample_size(bound);
        if all.len() <= sample + sample / 2 || !filtering_pays(bound, known.isa) {
            self.visit(known, std::iter::once(all.clone()));
            self.pages.iter_mut().for_each(|(_, parts)| parts.start = parts.end);
            return (all.len() + bound) as u64;
        }
        let mut cycles = 0;
        if !std::mem::replace(&mut self.sampled, true) {
            // Values drift as heaps grow, so splits from all over find more than neighbours do.
            let stride = all.len() / (sample / BATCH);
            self.visit(
                known,
                (0..sample / BATCH).map(|batch| all.start + batch * stride).map(|first| first..first + BATCH),
            );
            cycles += sample as u64;
        }
        self.add_pages(page + 1);
        let (seen, parts) = &mut self.pages[page];
        cycles + known.isa.run(Filter { planes: known.planes, total: self.total, parts, page, seen, others })
    }

    fn visit(&mut self, known: Known<'_>, parts: impl Iterator<Item = Range<usize>>) {
        let words =
            known.isa.run(SplitValues { values: known.values, total: self.total, parts, bound: known.planes.bound });
        self.add_pages(known.planes.bound.div_ceil(PAGE));
        for ((seen, _), words) in self.pages.iter_mut().zip(words.chunks(PAGE / 64)) {
            *seen = Page::of_words(words).union(seen);
        }
    }

    fn add_pages(&mut self, count: usize) {
        self.pages.resize(self.pages.len().max(count), (Page::EMPTY, self.parts.clone()));
    }
}
