//! The kernel for octal games that have no useful sparse space.
//!
//! Few splits give a value that no earlier split gave, so splits are filtered through the set of missing values, a
//! vector at a time. The set of each total is searched only as far as some heap needs, and is shared by all digits.

mod filter;
mod page;
mod splits;

use std::collections::VecDeque;

use grundy_core::{Result, ValueList, Values};
use rayon::prelude::*;

use self::filter::Planes;
use self::page::{PAGE, Page};
use self::splits::{Known, Splits, filtering_pays, sample_size};
use super::context::{Context, SLICE};
use crate::HeapGame;
use grundy_lanes::Isa;

/// Smaller heaps are too quick to share among threads.
const SMALLEST_SHARED: usize = 4096;

/// How many totals a batch has for each thread.
const BATCH_PER_THREAD: usize = 64;

/// # Complexity
///
/// For heap n with value g: O(n (1 + g / 512)) byte operations, however many digits split.
pub(super) struct Dense {
    planes: Planes,
    /// Consecutive totals, from the oldest that the next heap reaches.
    sets: VecDeque<Splits>,
    /// The total after the last of `sets`.
    next_total: usize,
    spare: Vec<Splits>,
    shrinks: Vec<usize>,
    /// How far each splitting amount exceeds the least one.
    lags: Vec<usize>,
    least_split: usize,
}

impl Dense {
    pub const BYTES_PER_HEAP: usize = 4;

    /// A kernel that can extend `table` to `count` values.
    pub fn new(game: &HeapGame, table: &ValueList, count: usize) -> Dense {
        let mut planes = Planes::new(count);
        table.values().iter().enumerate().for_each(|(heap, value)| planes.record(heap, value as usize));
        let least_split = game.takes(2).iter().next().expect("the game splits");
        Dense {
            planes,
            sets: VecDeque::new(),
            next_total: table.len().saturating_sub(game.takes(2).largest()),
            spare: Vec::new(),
            shrinks: game.takes(1).iter().collect(),
            lags: game.takes(2).iter().map(|take| take - least_split).collect(),
            least_split,
        }
    }

    /// Rough cycles a heap after `values`, which are below `bound`.
    pub fn estimate(values: Values<'_>, bound: usize, isa: Isa) -> u64 {
        let splits = values.len() as u64 / 2;
        if !filtering_pays(bound, isa) {
            return 400 + splits + bound as u64;
        }
        let recent = values.slice(values.len().saturating_sub(256)..values.len());
        let pages: u64 = recent.iter().map(|value| value / PAGE as u64 + 1).sum();
        let filtering = pages * splits / recent.len() as u64 / if bound <= 128 { 9 } else { 4 };
        400 + splits.min(2 * sample_size(bound) as u64) + filtering
    }

    pub fn threads_pay(table: &ValueList) -> bool {
        table.len() >= SMALLEST_SHARED
    }

    pub fn advance(&mut self, context: Context<'_>, table: &mut ValueList, count: usize) -> Result<u64> {
        let mut cycles = 0;
        while table.len() < count && cycles < SLICE * context.threads as u64 {
            let batch = if context.threads > 1 { (BATCH_PER_THREAD * context.threads).min(table.len() / 4) } else { 1 };
            let heaps = table.len()..count.min(table.len() + batch.max(1));
            let new_sets = self.add_sets(context.game, table.len(), heaps.end.saturating_sub(self.least_split));
            if heaps.len() > 1 {
                cycles += self.search_ahead(context, table.values(), new_sets);
            }
            for heap in heaps {
                let value = self.value_of(heap, context, table.values(), &mut cycles);
                table.push(value as u32, context.budget)?;
                self.planes.record(heap, value);
            }
        }
        Ok(cycles)
    }

    /// Makes the sets of the totals below `end`, and returns how many are new.
    fn add_sets(&mut self, game: &HeapGame, known: usize, end: usize) -> usize {
        let totals = self.next_total..end;
        for total in totals.clone() {
            let mut set = self.spare.pop().unwrap_or_default();
            set.reset(total, game.last_small_part(total), known);
            self.sets.push_back(set);
            self.next_total += 1;
        }
        totals.len()
    }

    /// Searches the newest sets on all threads, as far as their heaps would need if they had no other options.
    /// Whatever this leaves undone, `value_of` does.
    fn search_ahead(&mut self, context: Context<'_>, values: Values<'_>, new_sets: usize) -> u64 {
        let known = Known { values, planes: &self.planes, isa: context.isa };
        let sets = self.sets.make_contiguous();
        let first_new = sets.len() - new_sets;
        let shares = sets[first_new..].par_chunks_mut(if self.lags.len() == 1 { 2 } else { 16 }).with_max_len(1);
        let search_share = |share: &mut [Splits]| {
            let mut cycles = 0;
            for newest in 0..share.len() {
                least_missing(known, &mut share[..=newest], &self.lags, |_| Page::EMPTY, &mut cycles);
            }
            cycles
        };
        shares.map(search_share).sum()
    }

    fn value_of(&mut self, heap: usize, context: Context<'_>, values: Values<'_>, cycles: &mut u64) -> usize {
        let waiting = self.next_total - (heap + 1).saturating_sub(self.least_split);
        let reached = self.sets.len() - waiting;
        let sets = &mut self.sets.make_contiguous()[..reached];
        let known = Known { values, planes: &self.planes, isa: context.isa };
        if let Some(newest) = sets.last_mut() {
            newest.add_late_splits(known);
        }
        let unsplit_options = |page: usize| {
            let mut options = Page::EMPTY;
            let shrunk =
                self.shrinks.iter().take_while(|&&take| take < heap).map(|take| values.at(heap - take) as usize);
            let cleared = context.game.takes(0).contains(heap).then_some(0);
            shrunk.chain(cleared).filter(|option| option / PAGE == page).for_each(|option| options.insert(option));
            options
        };
        let value = least_missing(known, sets, &self.lags, unsplit_options, cycles);
        *cycles += 100 + 4 * self.shrinks.len() as u64;
        if heap >= context.game.takes(2).largest() {
            self.spare.extend(self.sets.pop_front());
        }
        value
    }
}

/// The least value that is not among the `other_options` of its page, nor in a set that is one of `lags` before the last.
fn least_missing(
    known: Known<'_>,
    sets: &mut [Splits],
    lags: &[usize],
    other_options: impl Fn(usize) -> Page,
    cycles: &mut u64,
) -> usize {
    let count = sets.len();
    let reached = || lags.iter().map_while(|&lag| count.checked_sub(lag + 1));
    let search_page = |page| {
        let mut options = reached().fold(other_options(page), |options, set| options.union(sets[set].page(page)));
        for set in reached() {
            if options.is_full() {
                break;
            }
            *cycles += 10 + sets[set].search(known, page, &options);
            options = options.union(sets[set].page(page));
        }
        options.first_missing().map(|offset| page * PAGE + offset)
    };
    (0..known.planes.bound.div_ceil(PAGE)).find_map(search_page).unwrap_or(known.planes.bound)
}
