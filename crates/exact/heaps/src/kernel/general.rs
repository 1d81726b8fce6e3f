//! The kernel for any game that splits: it serves hexadecimal games, and those with long ranges of amounts.

use grundy_core::{Bits, Result, ValueList, Values};

use super::context::{Context, SLICE};
use super::plain::SplitValues;
use crate::HeapGame;

/// Finds the values of the two-way splits of each total once, and shares them among all moves.
///
/// # Complexity
///
/// For heap n, with values below v: O(n) for the new total and O(v) for each run of amounts. Three-way splits add
/// O(nv / 64) at worst, and keep v bits for every total.
pub(super) struct General {
    values: Vec<u32>,
    /// A power of two above every value, and so above every option.
    bound: usize,
    /// By total: the set of values of its two-way splits. A set that is no longer needed is empty.
    pairs: Vec<Box<[u64]>>,
    /// By value: the last heap that is known to reach it with at most two parts.
    reached_until: Vec<usize>,
    /// By word of 64 values: the first parts of the three-way splits that filled it last time.
    useful_parts: Vec<Vec<usize>>,
    cycles: u64,
}

impl General {
    /// What the kernel keeps for each heap, besides sets of values.
    pub const BYTES_PER_HEAP: usize = size_of::<u32>() + size_of::<Box<[u64]>>();

    pub fn new(game: &HeapGame, table: &ValueList) -> General {
        let values: Vec<u32> = table.values().iter().map(|value| value as u32).collect();
        let bound = (table.values().summary().max as usize + 1).next_power_of_two().max(64);
        // The totals from here on are worked out again, to catch up with a table that was read from a file.
        let oldest = if game.most_parts() == 3 { 0 } else { values.len().saturating_sub(game.largest_take()) };
        let pairs = vec![Box::default(); oldest.max(1)];
        General { values, bound, pairs, reached_until: Vec::new(), useful_parts: Vec::new(), cycles: 0 }
    }

    pub fn advance(&mut self, context: Context<'_>, table: &mut ValueList, count: usize) -> Result<u64> {
        let Context { game, budget, .. } = context;
        while table.len() < count && self.cycles < SLICE {
            let heap = self.pairs.len();
            self.reached_until.resize(self.bound, 0);
            self.useful_parts.resize(self.bound / 64, Vec::new());
            self.add_total(context, table.values(), heap);
            self.add_options(game, heap);
            if heap == table.len() {
                let value = self.least_missing(game, heap);
                table.push(value as u32, budget)?;
                self.values.push(value as u32);
                self.bound = self.bound.max((value + 1).next_power_of_two());
            }
        }
        Ok(std::mem::take(&mut self.cycles))
    }

    fn add_total(&mut self, Context { game, isa, .. }: Context<'_>, values: Values<'_>, total: usize) {
        let parts = std::iter::once(1..game.last_small_part(total) + 1);
        self.pairs.push(isa.run(SplitValues { values, total, parts, bound: self.bound }).into());
        self.cycles += (200 + total / 2 + self.bound) as u64;
    }

    /// An option that a run's first amount gives now, its later amounts give to the next heaps.
    fn add_options(&mut self, game: &HeapGame, heap: usize) {
        let mut reach = |value: usize, until: usize| self.reached_until[value] = self.reached_until[value].max(until);
        if game.takes(0).contains(heap) {
            reach(0, heap);
        }
        let entering = |parts| game.takes(parts).runs().iter().take_while(|run| run.first < heap);
        for run in entering(1) {
            reach(self.values[heap - run.first] as usize, heap - run.first + run.last);
            self.cycles += 4;
        }
        for run in entering(2) {
            for (index, &word) in self.pairs[heap - run.first].iter().enumerate() {
                Bits([word]).members().for_each(|bit| reach(64 * index + bit as usize, heap - run.first + run.last));
            }
            self.cycles += 2 * self.bound as u64;
        }
        if let Some(run) = game.takes(2).runs().last().filter(|run| game.most_parts() == 2 && run.first < heap) {
            self.pairs[heap - run.first] = Box::default();
        }
    }

    fn least_missing(&mut self, game: &HeapGame, heap: usize) -> usize {
        for index in 0..self.bound / 64 {
            let mut word = word_of(self.reached_until[64 * index..][..64].iter().map(|&until| until >= heap));
            if word != u64::MAX && game.most_parts() == 3 {
                word = self.add_triples(game, heap, index, word);
            }
            if word != u64::MAX {
                return 64 * index + word.trailing_ones() as usize;
            }
        }
        self.bound
    }

    /// Adds the three-way splits to one word of the set of options, stopping if it fills.
    fn add_triples(&mut self, game: &HeapGame, heap: usize, index: usize, mut word: u64) -> u64 {
        let totals: Vec<usize> = game.takes(3).iter().map_while(|take| heap.checked_sub(take)).collect();
        let earlier = std::mem::take(&mut self.useful_parts[index]);
        for part in earlier.into_iter().chain(1..=heap / 3) {
            let (value, before) = (self.values[part] as usize, word);
            for total in totals.iter().take_while(|&&total| total > part) {
                let pairs = self.pairs[total - part].get(index ^ (value / 64));
                word |= pairs.map_or(0, |&pairs| xor_each(pairs, value % 64));
                self.cycles += 12;
            }
            if word != before {
                self.useful_parts[index].push(part);
            }
            if word == u64::MAX {
                break;
            }
        }
        word
    }
}

fn word_of(bits: impl Iterator<Item = bool>) -> u64 {
    bits.enumerate().fold(0, |word, (bit, set)| word | u64::from(set) << bit)
}

/// The set of `member ^ key`, for a set of numbers below 64.
fn xor_each(set: u64, key: usize) -> u64 {
    (0..6).fold(set, |set, bit| {
        // The members in which this bit is clear: 0x5555..., 0x3333..., 0x0F0F... and so on.
        let clear = u64::MAX / ((1 << (1 << bit)) + 1);
        let shift = key & 1 << bit;
        (set & clear) << shift | (set & !clear) >> shift
    })
}
