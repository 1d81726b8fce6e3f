//! The transposition table, which threads share without locks. It compares whole keys, and never drops one.

use std::hint::select_unpredictable as select;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI64, AtomicU8, AtomicUsize};

use grundy_core::{Budget, Result, zeroed_on_huge_pages};

use crate::moves::hash;

/// Which sides of the result a value bounds; with both it is the result.
pub const LOWER: i64 = 1;
pub const UPPER: i64 = 2;
pub const EXACT: i64 = LOWER | UPPER;

/// The bits of a direct table.
pub const WIN: u8 = 1;
pub const LOSS: u8 = 2;

/// A slot whose key is being written.
const CLAIMED: i64 = 4;

/// What is known of a state, in one word: its sides, how often it has been searched, and a value. It is 0 for nothing.
#[derive(Clone, Copy, PartialEq)]
pub struct Entry(i64);

pub enum Table {
    /// Two bits for each value of the low bits of a key. It holds no draw.
    Direct(Vec<AtomicU8>),
    Hashed {
        /// An entry and then its key, for each slot.
        words: Vec<AtomicI64>,
        stride: usize,
        /// One less than the number of slots, which is a power of two.
        mask: usize,
        /// How many are in use, less what threads have yet to report.
        used: AtomicUsize,
    },
}

impl Entry {
    pub const fn new(value: i64, sides: i64, visits: i64) -> Entry {
        Entry(value << 4 | if visits < 3 { visits } else { 3 } << 2 | sides)
    }

    pub fn value(self) -> i64 {
        self.0 >> 4
    }

    pub fn sides(self) -> i64 {
        self.0 & EXACT
    }

    pub fn visits(self) -> i64 {
        self.0 >> 2 & 3
    }

    /// The value, if it is the result or shows that the result is not between `alpha` and `beta`.
    #[inline(always)]
    pub fn settles(self, alpha: i64, beta: i64) -> Option<i64> {
        let (sides, value) = (self.sides(), self.value());
        // Each test is as good as random, so there is one branch for them all.
        let needed = select(value >= beta, LOWER, select(value <= alpha, UPPER, EXACT));
        (sides & needed == needed).then_some(value)
    }
}

impl Table {
    pub fn direct(bits: u32) -> Table {
        Table::Direct(zeroed_on_huge_pages(1 << bits.saturating_sub(2)))
    }

    pub fn hashed(key_words: usize, slots: usize) -> Table {
        let stride = 1 + key_words;
        Table::Hashed { words: zeroed_on_huge_pages(slots * stride), stride, mask: slots - 1, used: 0.into() }
    }

    /// How many more states may be stored after it [is crowded](Table::is_crowded).
    pub fn margin(&self) -> usize {
        if let Table::Hashed { mask, .. } = self { mask / 4 } else { usize::MAX }
    }

    pub fn is_crowded(&self) -> bool {
        matches!(self, Table::Hashed { mask, used, .. } if used.load(Relaxed) > mask / 8 * 5)
    }

    /// Hears of new states.
    pub fn report(&self, added: usize) {
        if let Table::Hashed { used, .. } = self {
            used.fetch_add(added, Relaxed);
        }
    }

    pub fn grow(&mut self, budget: &Budget) -> Result<()> {
        let Table::Hashed { words, stride, mask, used } = self else { return Ok(()) };
        // Moving the entries costs more than spare memory does, until that gets scarce.
        let bytes = size_of_val(&words[..]);
        let factor = if 16 * bytes < budget.memory_left().min(1 << 30) { 4 } else { 2 };
        budget.reserve(factor * bytes)?;
        let (larger, mut key, mut meter) =
            (Table::hashed(*stride - 1, factor * (*mask + 1)), Vec::new(), budget.meter());
        for slot in words.chunks_exact(*stride).filter(|slot| slot[0].load(Relaxed) != 0) {
            meter.tick()?;
            key.clear();
            key.extend(slot[1..].iter().map(|word| word.load(Relaxed)));
            larger.set(&key, Entry(slot[0].load(Relaxed)));
        }
        larger.report(used.load(Relaxed));
        *self = larger;
        Ok(())
    }

    /// The slots in which a key may lie, in order. The high bits of the hash pick the first, so growing keeps the order.
    #[inline]
    fn first_slot(key: &[i64], mask: usize) -> usize {
        (hash(key) >> mask.leading_zeros()) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &[i64]) {
        if let Table::Hashed { words, stride, mask, .. } = self {
            prefetch_index::prefetch_index(words, Table::first_slot(key, *mask) * stride);
        }
    }

    #[inline(always)]
    pub fn get(&self, key: &[i64]) -> Entry {
        match self {
            Table::Direct(bytes) => {
                const ENTRIES: [Entry; 4] = [Entry(0), Entry::new(1, EXACT, 0), Entry::new(-1, EXACT, 0), Entry(0)];
                ENTRIES[usize::from(direct_bits(bytes, key[0]))]
            }
            Table::Hashed { words, stride, mask, .. } => {
                let mut at = Table::first_slot(key, *mask);
                loop {
                    let slot = &words[at * stride..][..*stride];
                    match slot[0].load(Acquire) {
                        entry if entry == 0 || entry != CLAIMED && holds(slot, key) => return Entry(entry),
                        _ => at = (at + 1) & mask,
                    }
                }
            }
        }
    }

    /// Says whether it has taken a new slot. Two threads may each take one for the same key, and both entries are true.
    #[inline(always)]
    pub fn set(&self, key: &[i64], Entry(entry): Entry) -> bool {
        let (words, stride, mask) = match self {
            Table::Hashed { words, stride, mask, .. } => (words, stride, mask),
            Table::Direct(bytes) => {
                let (at, shift) = direct_place(bytes, key[0]);
                assert!(Entry(entry).value().abs() == 1, "a direct table holds only wins and losses");
                // Another thread's entry in the same byte may be lost, which costs less than a locked write would.
                bytes[at].store(bytes[at].load(Relaxed) | if entry > 0 { WIN } else { LOSS } << shift, Relaxed);
                return false;
            }
        };
        let mut at = Table::first_slot(key, *mask);
        loop {
            let slot = &words[at * stride..][..*stride];
            let old = slot[0].load(Acquire);
            if old == 0 && slot[0].compare_exchange(0, CLAIMED, Acquire, Relaxed).is_ok() {
                slot[1..].iter().zip(key).for_each(|(word, &own)| word.store(own, Relaxed));
            } else if old == 0 || old == CLAIMED || !holds(slot, key) {
                at = (at + 1) & mask;
                continue;
            }
            slot[0].store(entry, Release);
            return old == 0;
        }
    }
}

/// The byte of a key, and the place of its bits there.
#[inline]
fn direct_place(bytes: &[AtomicU8], key: i64) -> (usize, u32) {
    let index = key as usize & (4 * bytes.len() - 1);
    (index / 4, 2 * (index % 4) as u32)
}

#[inline]
pub fn direct_bits(bytes: &[AtomicU8], key: i64) -> u8 {
    let (at, shift) = direct_place(bytes, key);
    bytes[at].load(Relaxed) >> shift & (WIN | LOSS)
}

#[inline]
fn holds(slot: &[AtomicI64], key: &[i64]) -> bool {
    slot[1..].iter().zip(key).all(|(word, &own)| word.load(Relaxed) == own)
}
