//! A hash map from positions to facts, which threads read and add to at once.

use std::hash::{BuildHasher, Hash};
use std::hint::select_unpredictable;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use grundy_core::{Budget, Error, Result, StopReason, in_parallel, on_huge_pages};
use prefetch_index::prefetch_index;
use rustc_hash::FxBuildHasher;

use crate::facts::Facts;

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

    /// The first of the slots of a group whose high bits are in `lanes`. The order starts at a slot that varies, so that
    /// an entry is usually in it.
    #[inline]
    fn first_of(self, lanes: u64) -> usize {
        let start = self.home();
        (start + lanes.rotate_right(8 * start as u32).trailing_zeros() as usize / 8) % GROUP
    }

    #[inline]
    fn home(self) -> usize {
        (self.0 >> 16) as usize % GROUP
    }

    /// Never zero, which marks an empty slot.
    #[inline]
    fn tag(self) -> u64 {
        self.0 & 0x7F | 0x80
    }

    /// The high bits of the bytes of `tags` that may be this tag.
    #[inline]
    fn matches(self, tags: u64) -> u64 {
        let differences = tags ^ (self.tag() * LOW_BITS);
        differences.wrapping_sub(LOW_BITS) & !differences & HIGH_BITS
    }
}

/// Scratch space for many look-ups: the index of a position, and the slot where it may be.
#[derive(Default)]
pub(crate) struct Candidates(Vec<(usize, usize)>);

/// Facts by position. Whole positions are compared, entries are never replaced, and readers take no lock.
pub(crate) struct Map<P> {
    shards: [Shard<P>; SHARDS],
    /// How many slots each shard has given out. Kept apart, so that writing them does not slow readers down.
    loads: Box<[AtomicUsize; SHARDS]>,
    /// How many sixteenths of the slots may be taken, which is less than all.
    fill: usize,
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

impl<P: Clone + Eq + Hash> Map<P> {
    pub fn new(fill: usize) -> Map<P> {
        Map { shards: std::array::from_fn(|_| Shard::new(0)), loads: Box::default(), fill }
    }

    #[inline(always)]
    pub fn facts(&self, position: &P, code: Code) -> Facts {
        self.shards[code.shard()].find(position, code).map_or(Facts::default(), |slot| Facts(slot.facts.load(Relaxed)))
    }

    /// Starts to load the tags that a look-up reads first.
    #[inline(always)]
    pub fn prefetch_tags(&self, code: Code) {
        let tags = &self.shards[code.shard()].tags;
        prefetch_index(tags, code.group(tags.len()));
    }

    /// Starts to load the slot that the position most likely has, without waiting for the tags.
    #[inline(always)]
    pub fn prefetch_home(&self, code: Code) {
        let shard = &self.shards[code.shard()];
        shard.prefetch_slot(code.group(shard.tags.len()) * GROUP + code.home());
    }

    /// Starts to load the slot that the position would get if it were new.
    #[inline(always)]
    pub fn prefetch_vacancy(&self, code: Code) {
        let shard = &self.shards[code.shard()];
        let mut group = code.group(shard.tags.len());
        while let Some(tags) = shard.tags.get(group) {
            let free = !tags.load(Relaxed) & HIGH_BITS;
            if free != 0 {
                return shard.prefetch_slot(group * GROUP + code.first_of(free));
            }
            group = shard.after(group);
        }
    }

    /// Calls `found` with the index and the facts of each of `positions` that has any, and perhaps of others.
    ///
    /// Whether a look-up hits cannot be predicted. So a first pass over the tags drops the plain misses without a branch,
    /// and nearly all the rest hit.
    #[inline(always)]
    pub fn find_all(
        &self,
        positions: &[P],
        codes: &[Code],
        Candidates(likely): &mut Candidates,
        mut found: impl FnMut(usize, Facts),
    ) {
        if likely.len() < codes.len() {
            likely.resize(codes.len(), (0, 0));
        }
        let (likely, positions, mut count) = (&mut likely[..], &positions[..codes.len()], 0);
        for (index, &code) in codes.iter().enumerate() {
            let shard = &self.shards[code.shard()];
            let group = code.group(shard.tags.len());
            let Some(tags) = shard.tags.get(group) else { continue };
            let tags = tags.load(Acquire);
            let matches = code.matches(tags);
            let slot = group * GROUP + matches.trailing_zeros() as usize / 8 % GROUP;
            shard.prefetch_slot(select_unpredictable(matches != 0, slot, 0));
            likely[count] = (index, slot);
            count += usize::from((matches != 0) | (tags & HIGH_BITS == HIGH_BITS));
        }
        for &(index, slot) in &likely[..count] {
            let (position, code) = (&positions[index], codes[index]);
            let slot = &self.shards[code.shard()].slots[slot];
            let is_there = slot.position.get() == Some(position);
            found(index, if is_there { Facts(slot.facts.load(Relaxed)) } else { self.facts(position, code) });
        }
    }

    /// Adds `facts` to what is known of `position`; `None` if the map must grow first.
    pub fn learn(&self, position: &P, code: Code, facts: Facts) -> Option<()> {
        let (shard, load) = (&self.shards[code.shard()], &self.loads[code.shard()]);
        let slot = match shard.find(position, code) {
            Some(slot) => slot,
            None if load.fetch_add(1, Relaxed) < shard.room(self.fill) => shard.claim(position, code),
            None => return None,
        };
        let changed = |old| Some(facts.merge(Facts(old)).0).filter(|&new| new != old);
        _ = slot.facts.fetch_update(Relaxed, Relaxed, changed);
        Some(())
    }

    /// Whether it has refused an entry since it last grew.
    pub fn is_full(&self) -> bool {
        self.shards.iter().zip(&*self.loads).any(|(shard, load)| load.load(Relaxed) > shard.room(self.fill))
    }

    /// Enlarges the shards that are full or nearly so, by as much as the budget allows up to double.
    pub fn grow(&mut self, budget: &Budget) -> Result<()>
    where
        P: Send,
    {
        let crowded =
            |(shard, load): &(&mut Shard<P>, &mut AtomicUsize)| 4 * load.load(Relaxed) >= 3 * shard.room(self.fill);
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
    fn room(&self, fill: usize) -> usize {
        self.slots.len() * fill / 16
    }

    /// A slot may lie across two cache lines.
    #[inline(always)]
    fn prefetch_slot(&self, slot: usize) {
        prefetch_index(&self.slots, slot);
        prefetch_index(&self.slots, slot + 1);
    }

    fn after(&self, group: usize) -> usize {
        if group + 1 == self.tags.len() { 0 } else { group + 1 }
    }

    #[inline(always)]
    fn find(&self, position: &P, code: Code) -> Option<&Slot<P>> {
        let mut group = code.group(self.tags.len());
        loop {
            let tags = self.tags.get(group)?.load(Acquire);
            let mut matches = code.matches(tags);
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
            let tags = self.tags[group].load(Acquire);
            let mut lanes = !tags & HIGH_BITS | code.matches(tags);
            while lanes != 0 {
                let lane = code.first_of(lanes);
                lanes ^= 0x80 << (8 * lane);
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
            let lane = code.first_of(!*tags & HIGH_BITS);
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
        let mut map = Map::new(13);
        let fill = |map: &Map<Colliding>, value| {
            let facts = |n| Facts::default().without(value).without(4 + n % 10);
            (0..400).try_for_each(|n| map.learn(&Colliding(n), Code::of(&Colliding(n)), facts(n)))
        };
        while in_parallel(&budget, vec![0, 1, 2], |value| fill(&map, value)).iter().any(Option::is_none) {
            map.grow(&budget).unwrap();
        }
        for n in 0..500 {
            let expected = if n < 400 { vec![0, 1, 2, 4 + n % 10] } else { vec![] };
            assert_eq!(map.facts(&Colliding(n), Code::of(&Colliding(n))).ruled_out().collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn many_look_ups_at_once_find_what_single_ones_do() {
        let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::unlimited());
        let (mut map, mut candidates) = (Map::new(15), Candidates::default());
        for _ in 0..3000 {
            let positions: Vec<_> = (0..random.usize(1..20)).map(|_| random.u32(..4000)).collect();
            let (codes, mut found) = (Vec::from_iter(positions.iter().map(Code::of)), [Facts::default(); 20]);
            map.find_all(&positions, &codes, &mut candidates, |index, facts| found[index] = facts);
            assert!(positions.iter().zip(&codes).zip(found).all(|((n, &code), facts)| map.facts(n, code) == facts));
            while map.learn(&positions[0], codes[0], Facts::exactly(positions[0])).is_none() {
                map.grow(&budget).unwrap();
            }
        }
    }
}
