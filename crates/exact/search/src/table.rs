//! The transposition table that all threads share.

use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use grundy_core::{Budget, Error, Result, StopReason, in_parallel};
use prefetch_index::prefetch_index;
use rustc_hash::FxBuildHasher;

use crate::facts::Facts;
use grundy_core::on_huge_pages;

/// Shards grow one at a time, so growth needs little spare memory and can be interrupted.
const SHARDS: usize = 32;
/// Slots are probed in groups whose tags fill one word.
const GROUP: usize = 8;
const LOW_BITS: u64 = u64::from_le_bytes([1; GROUP]);
const HIGH_BITS: u64 = LOW_BITS << 7;

/// The hash of a position, which picks its shard, group and tag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Code(pub u64);

impl Code {
    #[inline]
    pub fn of(position: &impl Hash) -> Code {
        // Bit boards differ in few bits, and the fast hasher alone leaves them clustered.
        let product = u128::from(FxBuildHasher.hash_one(position)) * 0x9E37_79B9_7F4A_7C15;
        Code(product as u64 ^ (product >> 64) as u64)
    }

    #[inline]
    fn shard(self) -> usize {
        (self.0 >> 8) as usize % SHARDS
    }

    #[inline]
    fn group(self, groups: usize) -> usize {
        ((u128::from(self.0) * groups as u128) >> 64) as usize
    }

    /// The slots of a group in the order in which they are tried. The first varies, so that an entry is usually in it.
    #[inline]
    fn lanes(self) -> impl Iterator<Item = usize> {
        (0..GROUP).map(move |step| ((self.0 >> 16) as usize).wrapping_add(step) % GROUP)
    }

    /// Never zero, which marks an empty slot.
    #[inline]
    fn tag(self) -> u64 {
        self.0 & 0x7F | 0x80
    }
}

/// Facts by position. Whole positions are compared, entries are never replaced, and readers take no lock.
pub(crate) struct Table<P> {
    shards: [Shard<P>; SHARDS],
    /// How many slots each shard has given out. Kept apart, so that writing them does not slow readers down.
    loads: Box<[AtomicUsize; SHARDS]>,
}

struct Shard<P> {
    /// A byte of hash for each slot. Most look-ups miss, and those read nothing else.
    tags: Vec<AtomicU64>,
    slots: Vec<Slot<P>>,
}

struct Slot<P> {
    position: OnceLock<P>,
    facts: AtomicU32,
}

impl<P: Clone + Eq + Hash> Table<P> {
    pub fn new() -> Table<P> {
        Table { shards: std::array::from_fn(|_| Shard::new(0)), loads: Box::default() }
    }

    #[inline(always)]
    pub fn facts(&self, position: &P, code: Code) -> Facts {
        self.shards[code.shard()].find(position, code).map_or(Facts::default(), |slot| Facts(slot.facts.load(Relaxed)))
    }

    /// Starts to load the memory that a look-up will most likely read.
    #[inline(always)]
    pub fn prefetch(&self, code: Code) {
        let shard = &self.shards[code.shard()];
        let group = code.group(shard.tags.len());
        prefetch_index(&shard.tags, group);
        prefetch_index(&shard.slots, group * GROUP + code.lanes().next().unwrap_or(0));
    }

    /// Adds `facts` to what is known of `position`, and returns all of it; `None` if the table must grow first.
    pub fn learn(&self, position: &P, code: Code, facts: Facts) -> Option<Facts> {
        let (shard, load) = (&self.shards[code.shard()], &self.loads[code.shard()]);
        let slot = match shard.find(position, code) {
            Some(slot) => slot,
            None if load.fetch_add(1, Relaxed) < shard.room() => shard.claim(position, code),
            None => return None,
        };
        let changed = |old| Some(facts.merge(Facts(old)).0).filter(|&new| new != old);
        let (Ok(old) | Err(old)) = slot.facts.fetch_update(Relaxed, Relaxed, changed);
        Some(facts.merge(Facts(old)))
    }

    /// Enlarges the shards that are full or nearly so, by as much as the budget allows up to double.
    pub fn grow(&mut self, budget: &Budget) -> Result<()>
    where
        P: Send,
    {
        let crowded = |(shard, load): &(&mut Shard<P>, &mut AtomicUsize)| 4 * load.load(Relaxed) >= 3 * shard.room();
        let jobs: Vec<_> = self.shards.iter_mut().zip(self.loads.iter_mut()).filter(crowded).collect();
        let groups: usize = jobs.iter().map(|(shard, _)| shard.tags.len()).sum();
        let bytes = groups * (size_of::<AtomicU64>() + GROUP * size_of::<Slot<P>>());
        let small = bytes < 1 << 18;
        // A quarter of what is left stays free for the shards in transit and for the threads' stacks.
        let eighths = if small { 8 } else { (budget.memory_left() / 4 * 3 / (bytes / 8)).min(8) };
        if eighths == 0 {
            return Err(Error::stopped(StopReason::Memory));
        }
        let budget = budget.clone().with_threads(if small { 1 } else { budget.threads().min(SHARDS / 8) });
        let enlarge = |(shard, load): (&mut Shard<P>, &mut AtomicUsize)| {
            budget.check()?;
            let groups = shard.tags.len() + (shard.tags.len() * eighths / 8).max(1);
            *load.get_mut() = shard.rebuild(groups);
            Ok(())
        };
        in_parallel(&budget, jobs, enlarge).into_iter().collect()
    }
}

impl<P: Clone + Eq + Hash> Shard<P> {
    fn new(groups: usize) -> Shard<P> {
        let empty = || Slot { position: OnceLock::new(), facts: AtomicU32::new(0) };
        Shard { tags: on_huge_pages(groups, || AtomicU64::new(0)), slots: on_huge_pages(groups * GROUP, empty) }
    }

    /// Some slots stay empty, so that every probe ends.
    fn room(&self) -> usize {
        self.slots.len() * 13 / 16
    }

    fn after(&self, group: usize) -> usize {
        if group + 1 == self.tags.len() { 0 } else { group + 1 }
    }

    #[inline(always)]
    fn find(&self, position: &P, code: Code) -> Option<&Slot<P>> {
        let mut group = code.group(self.tags.len());
        loop {
            let tags = self.tags.get(group)?.load(Acquire);
            let differences = tags ^ (code.tag() * LOW_BITS);
            let mut matches = differences.wrapping_sub(LOW_BITS) & !differences & HIGH_BITS;
            while matches != 0 {
                let slot = &self.slots[group * GROUP + matches.trailing_zeros() as usize / 8];
                if slot.position.get() == Some(position) {
                    return Some(slot);
                }
                matches &= matches - 1;
            }
            if tags & HIGH_BITS != HIGH_BITS {
                return None;
            }
            group = self.after(group);
        }
    }

    /// Takes the first free slot for `position`, or shares one that another thread has just taken for it.
    fn claim(&self, position: &P, code: Code) -> &Slot<P> {
        let mut group = code.group(self.tags.len());
        loop {
            let tags = self.tags[group].load(Acquire).to_le_bytes();
            for lane in code.lanes().filter(|&lane| tags[lane] == 0 || u64::from(tags[lane]) == code.tag()) {
                let slot = &self.slots[group * GROUP + lane];
                if slot.position.get_or_init(|| position.clone()) == position {
                    self.tags[group].fetch_or(code.tag() << (8 * lane), Release);
                    return slot;
                }
            }
            group = self.after(group);
        }
    }

    /// Moves the entries to a shard of `groups` groups, and counts them.
    fn rebuild(&mut self, groups: usize) -> usize {
        let mut entries = 0;
        for slot in std::mem::replace(self, Shard::new(groups)).slots {
            let Some(code) = slot.position.get().map(Code::of) else { continue };
            let mut group = code.group(groups);
            while *self.tags[group].get_mut() & HIGH_BITS == HIGH_BITS {
                group = self.after(group);
            }
            let tags = self.tags[group].get_mut();
            let lane = code.lanes().find(|&lane| tags.to_le_bytes()[lane] == 0).expect("the group has room");
            *tags |= code.tag() << (8 * lane);
            self.slots[group * GROUP + lane] = slot;
            entries += 1;
        }
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A position whose hash takes only three values.
    #[derive(Clone, PartialEq, Eq)]
    struct Colliding(u32);

    impl Hash for Colliding {
        fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
            (self.0 % 3).hash(state);
        }
    }

    #[test]
    fn racing_threads_keep_colliding_positions_apart() {
        let budget = Budget::unlimited().with_threads(4);
        let mut table = Table::new();
        let fill = |table: &Table<Colliding>, value| {
            let facts = |n| Facts::default().without(value).without(4 + n % 10);
            (0..400).try_for_each(|n| table.learn(&Colliding(n), Code::of(&Colliding(n)), facts(n)).map(drop))
        };
        while in_parallel(&budget, vec![0, 1, 2], |value| fill(&table, value)).iter().any(Option::is_none) {
            table.grow(&budget).unwrap();
        }
        for n in 0..500 {
            let expected = if n < 400 { vec![0, 1, 2, 4 + n % 10] } else { vec![] };
            assert_eq!(table.facts(&Colliding(n), Code::of(&Colliding(n))).ruled_out().collect::<Vec<_>>(), expected);
        }
    }
}
