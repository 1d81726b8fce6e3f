//! The kernel for octal games that have no useful sparse space.
//!
//! Few splits give a value that no earlier split gave, so splits are filtered through the set of missing values, a
//! vector at a time. The set of each total is searched only as far as some heap needs, and is shared by all digits.
//!
//! | Vectors | First, a sample of the splits | Then all of them |
//! | --- | --- | --- |
//! | 32 lanes | [`tally`] | [`filter`] |
//! | 64 lanes | [`products`] | [`products`] |

mod filter;
mod page;
mod planes;
mod products;
mod search;
mod splits;
mod tally;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use grundy_core::{Result, ValueList, Values};
use grundy_lanes::{Isa, MAX_WIDTH};
use rayon::prelude::*;

use self::page::{PAGE, Page};
use self::planes::{Planes, pages_per_sheet};
use self::search::{Search, TEAM};
use self::splits::{Known, Room, Splits, filtering_pays, sample_size};
use super::context::{Context, SLICE};
use crate::HeapGame;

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
    /// One for each team of totals in a batch.
    rooms: Vec<Room>,
    shrinks: Vec<usize>,
    /// How far each splitting amount exceeds the least one.
    lags: Vec<usize>,
    least_split: usize,
}

impl Dense {
    pub const BYTES_PER_HEAP: usize = 4;

    /// A kernel that can extend `table` to `count` values.
    pub fn new(game: &HeapGame, table: &ValueList, count: usize, isa: Isa) -> Dense {
        let mut planes = Planes::new(count, isa);
        table.values().iter().enumerate().skip(1).for_each(|(heap, value)| planes.record(heap, value as usize));
        let least_split = game.takes(2).iter().next().expect("the game splits");
        Dense {
            planes,
            sets: VecDeque::new(),
            next_total: table.len().saturating_sub(game.takes(2).largest()),
            spare: Vec::new(),
            rooms: vec![Room::default()],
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
        let sheet = (pages_per_sheet(isa) * PAGE) as u64;
        let sheets: u64 = recent.iter().map(|value| value / sheet + 1).sum();
        let (passes, marked) =
            (sheets * splits / recent.len() as u64, splits.min(2 * sample_size(bound, isa.width()) as u64));
        if isa.width() == MAX_WIDTH {
            800 + marked / 3 + passes / 8
        } else {
            700 + marked + passes / if bound <= 256 { 8 } else { 6 }
        }
    }

    pub fn threads_pay(table: &ValueList) -> bool {
        table.len() >= SMALLEST_SHARED
    }

    pub fn advance(&mut self, context: Context<'_>, table: &mut ValueList, count: usize) -> Result<u64> {
        let mut cycles = 0;
        while table.len() < count && cycles < SLICE * context.threads as u64 {
            let batch = if context.threads > 1 { BATCH_PER_THREAD * context.threads } else { TEAM };
            let heaps = table.len()..count.min(table.len() + batch.min(table.len() / 4).max(1));
            let new_sets = self.add_sets(context.game, table.len(), heaps.end.saturating_sub(self.least_split));
            cycles += self.search_ahead(context, table.values(), new_sets);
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
            set.reset(game, total, known);
            self.sets.push_back(set);
            self.next_total += 1;
        }
        totals.len()
    }

    /// Searches the newest sets, a team to a thread, as far as their heaps would need if they had no other options.
    /// Whatever this leaves undone, `value_of` does.
    fn search_ahead(&mut self, context: Context<'_>, values: Values<'_>, new_sets: usize) -> u64 {
        let known = Known { values, planes: &self.planes, isa: context.isa };
        let sets = self.sets.make_contiguous();
        let search = |sets: &mut [Splits], heaps: usize, room: &mut Room| {
            let mut search = Search { known, sets, lags: &self.lags, room, cycles: 0 };
            search.run_ahead(heaps);
            search.cycles
        };
        if new_sets <= TEAM || context.threads == 1 {
            return search(sets, new_sets.min(TEAM), &mut self.rooms[0]);
        }
        self.rooms.resize_with(self.rooms.len().max(new_sets.div_ceil(TEAM)), Room::default);
        let first_new = sets.len() - new_sets;
        let teams = sets[first_new..].par_chunks_mut(TEAM).zip(&mut self.rooms).with_max_len(1);
        teams.map(|(sets, room)| search(sets, sets.len(), room)).sum()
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
        let mut search = Search { known, sets, lags: &self.lags, room: &mut self.rooms[0], cycles: 0 };
        let value = search.least_missing(unsplit_options);
        *cycles += search.cycles + 100 + 4 * self.shrinks.len() as u64;
        if heap >= context.game.takes(2).largest() {
            self.spare.extend(self.sets.pop_front());
        }
        value
    }
}
