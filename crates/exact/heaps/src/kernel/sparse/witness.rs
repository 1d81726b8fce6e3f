//! Showing that a rare value is an option, and learning the moves that show it cheaply.

use std::ops::Range;

use grundy_core::Values;

use super::history::GROUP;
use super::moves::{Move, Moves, Split, add_to_group, cycles_for};
use super::scan::Scan;
use super::seed::Seeder;
use crate::colouring::Colouring;
use crate::kernel::context::Context;

/// With several splitting digits, each gets this many small parts in turn.
const TURN: usize = 512;

/// Small heaps have untypical values and make poor witnesses, so scans start here once heaps are large.
const TYPICAL_PART: usize = 16_384;

/// This many typical parts are tried before the scan that starts from the smallest.
const TYPICAL_PARTS: usize = 2048;

/// The cycles of scanning for one group that buy it another witness, for each candidate that is weighed.
const PRICE_PER_CANDIDATE: u64 = 300;

/// The rough cost of beginning any search.
const CYCLES_TO_START: u64 = 120;

/// Scans for the rare options that the marks missed. The groups that cause much scanning get more witnesses.
#[derive(Default)]
pub(super) struct Witnesses {
    colouring: Colouring,
    /// Witnesses whose part is at least this large are applied ahead of time.
    horizon: usize,
    /// By group: the recent cycles of scanning, beyond a share of what its list of moves costs.
    debts: Vec<u64>,
    /// By index: the recent cycles of scanning for that rare value.
    misses: Vec<u64>,
    /// By group: the witnesses whose part is below the horizon, and shrinks.
    pub short: Vec<Moves>,
    /// The other witnesses, with their groups, until they are taken over.
    pub new_long: Vec<(usize, Split)>,
    /// By index: how many recent heaps have that common value.
    pub frequencies: Vec<u32>,
    pub cycles: u64,
}

impl Witnesses {
    pub fn new(colouring: Colouring, horizon: usize) -> Witnesses {
        Witnesses { colouring, horizon, ..Witnesses::default() }
    }

    /// Gives some groups their first witnesses, each of which will serve this many `takes`.
    pub fn seed(&mut self, context: Context<'_>, values: Values<'_>, groups: Range<usize>, takes: usize) {
        let take = context.game.takes(2).iter().next().expect("the game splits");
        let first = self.horizon.max(TYPICAL_PART.min(values.len() / 8));
        // Like a part that a scan finds, each is the smaller of two from now on.
        let parts = first..(first + 4 * TYPICAL_PARTS).min((values.len() - take) / 2);
        let seeder = Seeder::new(values, self.colouring, &self.frequencies, parts);
        // No witness is ever dropped, so one that is chosen blind must promise several times its cost.
        let cost = 6.0 * cycles_for(context.isa, 1024) as f32 / 1024.0;
        for group in groups {
            let split = |part| (group, Split { part, take, index: self.colouring.index(values.at(part)) });
            self.new_long.extend(seeder.choose(group, takes, cost).into_iter().map(split));
        }
    }

    /// Whether the next heap has an option of this rare value. The answer is no only after every move was tried.
    pub fn is_option(&mut self, context: Context<'_>, values: Values<'_>, value: u32) -> bool {
        let heap = values.len();
        if let Some(distance) = context.game.takes(1).iter().find(|take| values.at(heap - take) == value) {
            if self.colouring.swaps_over(distance) && self.charge(heap, value, CYCLES_TO_START) {
                let group = self.group_of(value);
                add_to_group(&mut self.short, group, Move { distance, index: 0 });
            }
            return true;
        }
        let (start, before) = (self.horizon.max(TYPICAL_PART.min(heap / 4)), self.cycles);
        let typical = start..start + TYPICAL_PARTS;
        let Some((part, _)) = [typical, 1..heap].into_iter().find_map(|parts| self.find(context, values, value, parts))
        else {
            return false;
        };
        if self.charge(heap, value, self.cycles - before)
            && let Some(witness) = self.best_witness(context, values, value, part..part + 4 * TYPICAL_PARTS)
        {
            let group = self.group_of(value);
            if witness.part < self.horizon {
                add_to_group(&mut self.short, group, witness.into());
            } else {
                self.new_long.push((group, witness));
            }
        }
        true
    }

    /// Lets each group scan for a share of the `cycles_per_move` that each of its witnesses just cost.
    pub fn forgive(&mut self, long: &[Moves], cycles_per_move: u64) {
        for lists in [long, &self.short] {
            for (debt, list) in self.debts.iter_mut().zip(lists) {
                *debt = debt.saturating_sub(list.len as u64 * cycles_per_move / 2);
            }
        }
    }

    fn group_of(&self, value: u32) -> usize {
        self.colouring.index(value) as usize / GROUP
    }

    /// Adds to the debt of a value's group, and tells whether that has bought it a witness.
    fn charge(&mut self, heap: usize, value: u32, cycles: u64) -> bool {
        let group = self.group_of(value);
        self.debts.resize(self.debts.len().max(group + 1), 0);
        self.misses.resize(self.debts.len() * GROUP, 0);
        self.debts[group] += cycles;
        self.misses[self.colouring.index(value) as usize] += cycles;
        let bought = self.debts[group] > PRICE_PER_CANDIDATE * candidates(heap) as u64;
        if bought {
            self.debts[group] = 0;
            self.misses[group * GROUP..][..GROUP].iter_mut().for_each(|cycles| *cycles -= *cycles / 8);
        }
        bought
    }

    /// Of the first few splits into two common heaps that give `value`, the one that would most often have spared
    /// its group a scan.
    fn best_witness(
        &mut self,
        context: Context<'_>,
        values: Values<'_>,
        value: u32,
        mut parts: Range<usize>,
    ) -> Option<Split> {
        let (colouring, wanted) = (self.colouring, self.colouring.index(value));
        let splits = std::iter::from_fn(|| {
            self.find(context, values, value, parts.clone()).inspect(|&(part, _)| parts.start = part + 1)
        });
        let common =
            splits.take(candidates(values.len())).filter(|&(part, _)| colouring.is_common(values.at(part), part));
        let found: Vec<Split> =
            common.map(|(part, take)| Split { part, take, index: colouring.index(values.at(part)) }).collect();
        let worth = |witness: &Split| {
            let frequency = |index: usize| self.frequencies.get(index ^ witness.index as usize).copied().unwrap_or(0);
            let first = wanted as usize / GROUP * GROUP;
            (first..first + GROUP).map(|index| self.misses[index] * u64::from(frequency(index))).sum::<u64>()
        };
        found.into_iter().max_by_key(worth)
    }

    /// The small part, among `parts`, and the take of a split of the next heap that gives `value`.
    fn find(
        &mut self,
        context: Context<'_>,
        values: Values<'_>,
        value: u32,
        parts: Range<usize>,
    ) -> Option<(usize, usize)> {
        let (game, heap) = (context.game, values.len());
        let end = parts.end.min(heap / 2 + 1);
        let turn = if game.takes(2).count() == 1 { heap } else { TURN };
        for first in (parts.start..end).step_by(turn) {
            for take in game.takes(2).iter() {
                let (total, turn_end) = (heap - take, end.min(first + turn));
                let parts = first..turn_end.min(game.last_small_part(total) + 1).max(first);
                let found = context.isa.run(Scan { values, total, parts: parts.clone(), value });
                self.cycles += CYCLES_TO_START + ((found.unwrap_or(parts.end) - first) * values.width() / 16) as u64;
                if let Some(part) = found {
                    return Some((part, take));
                }
            }
        }
        None
    }
}

/// A new witness is the best of this many. A short run gains most from learning fast, and a long one from short lists.
fn candidates(heap: usize) -> usize {
    (heap >> 13).clamp(4, 16)
}
