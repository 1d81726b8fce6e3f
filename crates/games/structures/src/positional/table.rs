//! The transposition table.

use std::hash::BuildHasher;

use grundy_core::{Bits, Budget};
use rustc_hash::FxBuildHasher;

use super::proof::{Proof, QuietLimit, Side};
use super::zones::Zones;

const FIRST_SIZE: usize = 64;
const MOST_BYTES: usize = 2 << 30;
/// A key may sit in any of this many neighbouring slots.
const WAYS: usize = 4;

/// All that matters of a position. A player's open sets are exactly those within their own and the free cells.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key<const W: usize> {
    /// The free cells of open sets.
    pub(super) free: Bits<W>,
    /// For each side, their cells in their open sets.
    pub(super) owned: [Bits<W>; 2],
}

#[derive(Clone, Copy)]
struct Entry<const W: usize> {
    key: Key<W>,
    zones: Zones<W>,
    mover: Side,
    winner: Side,
    quiet_limit: QuietLimit,
    /// How many positions the proof took; 0 in an empty slot.
    work: u32,
}

/// Proofs by their whole keys. It grows while the budget allows, and then forgets the cheapest proofs first.
pub(super) struct Table<const W: usize> {
    entries: Vec<Entry<W>>,
    stores_until_growth: usize,
}

impl<const W: usize> Table<W> {
    pub(super) fn new() -> Table<W> {
        Table::with_size(FIRST_SIZE)
    }

    fn with_size(size: usize) -> Table<W> {
        let key = Key { free: Bits::EMPTY, owned: [Bits::EMPTY; 2] };
        let empty =
            Entry { key, zones: Zones::EMPTY, mover: Side::Attacker, quiet_limit: 0, winner: Side::Attacker, work: 0 };
        Table { entries: vec![empty; size], stores_until_growth: size / 2 }
    }

    fn slots(&self, key: &Key<W>) -> std::ops::Range<usize> {
        let first = FxBuildHasher.hash_one(key) as usize & (self.entries.len() - WAYS);
        first..first + WAYS
    }

    /// The key must have a free cell, which no empty slot has.
    pub(super) fn get(&self, key: &Key<W>, mover: Side) -> Option<Proof<W>> {
        let entry = self.entries[self.slots(key)].iter().find(|entry| entry.key == *key && entry.mover == mover)?;
        Some(Proof { winner: entry.winner, zones: entry.zones, quiet_limit: entry.quiet_limit })
    }

    pub(super) fn insert(&mut self, key: Key<W>, mover: Side, proof: Proof<W>, work: u64, budget: &Budget) {
        self.stores_until_growth -= 1;
        if self.stores_until_growth == 0 {
            self.grow(budget);
        }
        let work = work.clamp(1, u32::MAX.into()) as u32;
        self.store(Entry {
            key,
            zones: proof.zones,
            mover,
            quiet_limit: proof.quiet_limit,
            winner: proof.winner,
            work,
        });
    }

    fn store(&mut self, entry: Entry<W>) {
        let slots = self.slots(&entry.key);
        let worth = |slot: &&mut Entry<W>| (slot.key != entry.key || slot.mover != entry.mover, slot.work);
        if let Some(cheapest) = self.entries[slots].iter_mut().min_by_key(worth) {
            *cheapest = entry;
        }
    }

    fn grow(&mut self, budget: &Budget) {
        // Asking for half as much again leaves room for the rest of the search.
        let bytes = 2 * size_of_val(&self.entries[..]);
        if bytes > MOST_BYTES || budget.reserve(bytes + bytes / 2).is_err() {
            self.stores_until_growth = usize::MAX;
            return;
        }
        let old = std::mem::replace(self, Table::with_size(2 * self.entries.len()));
        old.entries.into_iter().filter(|entry| entry.work > 0).for_each(|entry| self.store(entry));
        self.stores_until_growth /= 2;
    }
}
