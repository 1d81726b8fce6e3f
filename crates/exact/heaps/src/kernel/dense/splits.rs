//! The values of the two-way splits of one total, found a sheet at a time.

use std::ops::Range;

use grundy_core::{Width, each_width};
use grundy_lanes::{Isa, Lanes, MAX_WIDTH, Task};

use super::filter::Filter;
use super::page::{PAGE, Page};
use super::planes::{BLOCK, BLOCK_PIECES, CHUNK_BLOCKS, Chunk, MOST_SHEETS, PIECE, Planes, pages_per_sheet};
use super::products::Hits;
use super::tally::Tally;
use crate::kernel::plain::SplitValues;
use crate::{HeapGame, Values};

/// Whether filtering beats visiting every split, for values below `bound`. Each sheet costs a pass over the splits.
pub(super) fn filtering_pays(bound: usize, isa: Isa) -> bool {
    isa != Isa::Portable && bound <= MOST_SHEETS * pages_per_sheet(isa) * PAGE
}

/// How many splits are marked before the filter starts. Most of them would be hits, which cost more.
pub(super) fn sample_size(bound: usize, width: usize) -> usize {
    // Tests take a small one, so that their short tables reach the filter.
    let largest = if cfg!(test) {
        PIECE
    } else if width == MAX_WIDTH {
        768
    } else {
        2048
    };
    (4 * bound).min(largest).next_multiple_of(PIECE)
}

/// What one thread writes to while it searches.
#[derive(Default)]
pub(super) struct Room {
    hits: Hits,
    tally: Tally,
    filter: Filter,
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
    /// How many blocks are searched.
    blocks: usize,
    /// How many steps find all values of a page. Each takes a chunk of the blocks.
    steps: usize,
    /// The small parts beyond the blocks.
    tail: Range<usize>,
    sampled: bool,
    pages: Vec<Page>,
    /// For each page, how many steps were taken.
    searched: Vec<usize>,
}

impl Splits {
    /// Starts afresh, leaving out the splits that have a part of `known` or more.
    pub fn reset(&mut self, game: &HeapGame, total: usize, known: usize) {
        let end = game.last_small_part(total) + 1;
        // Where equal parts are forbidden, no block may reach the middle.
        self.blocks = if game.is_grundys_game() { end / BLOCK } else { end.div_ceil(BLOCK) };
        self.steps = self.blocks.div_ceil(CHUNK_BLOCKS);
        self.parts = (total + 1).saturating_sub(known).clamp(1, end)..end;
        (self.total, self.tail, self.sampled) = (total, (self.blocks * BLOCK).clamp(1, end)..end, false);
        self.pages.clear();
        self.searched.clear();
    }

    /// Adds the splits that searches may have left out, now that all parts are known.
    pub fn add_late_splits(&mut self, known: Known<'_>) {
        self.add_pages(known.planes.bound.div_ceil(PAGE));
        for parts in [1..self.parts.start, self.tail.clone()] {
            each_width!(Values, known.values, items => {
                for part in parts {
                    let value = (items[part] ^ items[self.total - part]).wide() as usize;
                    self.pages[value / PAGE].insert(value);
                }
            });
        }
    }

    #[inline]
    pub fn page(&self, page: usize) -> &Page {
        self.pages.get(page).unwrap_or(&Page::EMPTY)
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    /// Whether the page has the values of all blocks.
    #[inline]
    pub fn is_searched(&self, page: usize) -> bool {
        self.searched.get(page).copied().unwrap_or(0) >= self.steps
    }

    /// Takes one more step for the values of a page, unless it has had `enough`. Returns the cycles spent.
    pub fn search(&mut self, known: Known<'_>, page: usize, enough: usize, room: &mut Room) -> u64 {
        let Known { planes, isa, .. } = known;
        let step = self.searched.get(page).copied().unwrap_or(0);
        if step >= enough.min(self.steps) {
            return 0;
        }
        if !filtering_pays(planes.bound, isa) {
            return self.visit_all(known);
        }
        let sheet = if pages_per_sheet(isa) == 1 { page } else { page / 2 };
        isa.run(Step { splits: self, planes, sheet, step, room }) as u64
    }

    fn visit_all(&mut self, Known { values, planes, isa }: Known<'_>) -> u64 {
        let parts = std::iter::once(self.parts.clone());
        let words = isa.run(SplitValues { values, total: self.total, parts, bound: planes.bound });
        self.add_pages(planes.bound.div_ceil(PAGE));
        for (seen, words) in self.pages.iter_mut().zip(words.chunks(PAGE / 64)) {
            *seen = Page::of_words(words).union(seen);
        }
        self.steps = 0;
        (self.parts.len() + planes.bound) as u64
    }

    #[inline]
    fn add_pages(&mut self, count: usize) {
        while self.pages.len() < count {
            self.pages.push(Page::EMPTY);
            self.searched.push(0);
        }
    }
}

/// Finds the values that one step's blocks have on one sheet.
struct Step<'a> {
    splits: &'a mut Splits,
    planes: &'a Planes,
    sheet: usize,
    step: usize,
    room: &'a mut Room,
}

impl Task for Step<'_> {
    /// The cycles spent.
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self) -> usize {
        match L::WIDTH {
            MAX_WIDTH => self.run_wide::<L>(),
            32 => self.run_narrow::<L>(),
            _ => unreachable!("filtering does not pay"),
        }
    }
}

impl Step<'_> {
    #[inline(always)]
    fn run_wide<L: Lanes>(self) -> usize {
        let Step { splits, planes, sheet, step, room: Room { hits, .. } } = self;
        splits.add_pages(2 * sheet + 2);
        splits.searched.as_chunks_mut().0[sheet] = [step + 1; 2];
        let (seen, mut cycles) = (&mut splits.pages.as_chunks_mut().0[sheet], 0);
        let blocks = planes.blocks(splits.total, splits.blocks);
        if step == 0 {
            let count = (sample_size(planes.bound, L::WIDTH) / PIECE).min(blocks.len() * BLOCK_PIECES);
            hits.sample::<L>(blocks, sheet, count);
            hits.mark::<L>(count, planes.bound, seen);
            cycles += 60 + 14 * count;
        }
        // Hits cost little here, and neighbouring blocks suit the cache best.
        cycles + hits.filter::<L>(Chunk { blocks, first: step * CHUNK_BLOCKS, stride: 1 }, planes.bound, sheet, seen)
    }

    #[inline(always)]
    fn run_narrow<L: Lanes>(self) -> usize {
        let Step { splits, planes, sheet: page, step, room: Room { tally, filter, .. } } = self;
        splits.add_pages(planes.bound.div_ceil(PAGE));
        let (blocks, mut cycles) = (planes.blocks(splits.total, splits.blocks), 0);
        if !std::mem::replace(&mut splits.sampled, true) {
            let (sample, all) = (sample_size(planes.bound, L::WIDTH) / PIECE, blocks.len() * BLOCK_PIECES);
            let count = if all <= sample + sample / 2 { all } else { sample };
            tally.sample::<L>(blocks, count, &mut splits.pages);
            cycles += 60 + 50 * count;
            if count == all {
                splits.steps = 0;
                return cycles;
            }
        }
        // Blocks from all over repeat fewer hits than neighbours do. The first step has so many that it is halved.
        let chunks = if step == 0 { 2 } else { 1 };
        for number in 0..chunks {
            let chunk = Chunk { blocks, first: step + number * splits.steps, stride: chunks * splits.steps };
            cycles += filter.run::<L>(chunk, planes.bound, page, &mut splits.pages[page]);
        }
        splits.searched[page] = step + 1;
        cycles
    }
}
