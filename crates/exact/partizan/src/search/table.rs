//! The values of components, which threads share. Whole keys are compared, and nothing is ever replaced.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use grundy_core::{Bits, Budget, Result, zeroed_on_huge_pages};
use grundy_values::Form;

use super::game::hash;

/// The first word of a slot is one of these, or else `FIRST_FORM` plus the index of a form. The key follows.
const EMPTY: u64 = 0;
const CLAIMED: u64 = 1;
const FIRST_FORM: u64 = 2;

const FIRST_SLOTS: usize = 1 << 8;

pub struct Table<const N: usize> {
    words: Vec<AtomicU64>,
    /// A power of two.
    slots: usize,
    count: AtomicUsize,
}

impl<const N: usize> Table<N> {
    pub fn new() -> Table<N> {
        Table::with_slots(FIRST_SLOTS)
    }

    fn with_slots(slots: usize) -> Table<N> {
        Table { words: zeroed_on_huge_pages(slots * (N + 1)), slots, count: 0.into() }
    }

    pub fn len(&self) -> usize {
        self.count.load(Relaxed)
    }

    /// The top bits of the hash, which keep the order of the keys when the table grows.
    #[inline(always)]
    fn first_slot(&self, key: Bits<N>) -> usize {
        (hash(key) >> (u64::BITS - self.slots.trailing_zeros())) as usize
    }

    /// The slots in which a key is looked for, in order.
    #[inline(always)]
    fn probes(&self, key: Bits<N>) -> impl Iterator<Item = &[AtomicU64]> {
        (self.first_slot(key)..).map(|slot| &self.words[(slot & (self.slots - 1)) * (N + 1)..][..N + 1])
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Bits<N>) {
        prefetch_index::prefetch_index(&self.words, self.first_slot(key) * (N + 1));
    }

    #[inline(always)]
    fn key_in(slot: &[AtomicU64]) -> Bits<N> {
        Bits(std::array::from_fn(|word| slot[word + 1].load(Relaxed)))
    }

    #[inline(always)]
    pub fn get(&self, key: Bits<N>) -> Option<Form> {
        for slot in self.probes(key) {
            match slot[0].load(Acquire) {
                EMPTY => break,
                head @ FIRST_FORM.. if Self::key_in(slot) == key => {
                    return Some(Form::at_index((head - FIRST_FORM) as u32));
                }
                _ => {}
            }
        }
        None
    }

    /// Says whether the key is new.
    pub fn insert(&self, key: Bits<N>, value: Form) -> bool {
        for slot in self.probes(key) {
            if slot[0].load(Relaxed) == EMPTY && slot[0].compare_exchange(EMPTY, CLAIMED, Acquire, Relaxed).is_ok() {
                slot[1..].iter().zip(key.words()).for_each(|(word, own)| word.store(own, Relaxed));
                slot[0].store(FIRST_FORM + u64::from(value.index()), Release);
                self.count.fetch_add(1, Relaxed);
                return true;
            }
            while slot[0].load(Acquire) == CLAIMED {
                std::thread::yield_now();
            }
            if Self::key_in(slot) == key {
                break;
            }
        }
        false
    }

    /// Whether it must grow before any of so many threads inserts a key.
    pub fn is_crowded(&self, threads: usize) -> bool {
        2 * (self.len() + threads) > self.slots
    }

    pub fn grow(&mut self, budget: &Budget) -> Result<()> {
        let slots = self.slots * if self.slots < 1 << 16 { 4 } else { 2 };
        budget.reserve(slots * (N + 1) * size_of::<u64>())?;
        let larger = Table { count: self.len().into(), ..Table::with_slots(slots) };
        for old in self.words.chunks_exact(N + 1).filter(|slot| slot[0].load(Relaxed) != EMPTY) {
            let new = larger.probes(Self::key_in(old)).find(|slot| slot[0].load(Relaxed) == EMPTY);
            new.into_iter().flatten().zip(old).for_each(|(new, old)| new.store(old.load(Relaxed), Relaxed));
        }
        *self = larger;
        Ok(())
    }
}
