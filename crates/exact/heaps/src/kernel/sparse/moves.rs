//! Applying a list of moves to many consecutive heaps at once, one heap in each lane.

use super::history::{GROUP, History};
use grundy_lanes::{Isa, Lanes};

/// For each lane, a set of indices in one group: the low bytes, then the high ones.
pub(super) type Sets<L> = [L; 2];

/// By a number below 16, and looked up by another: the low and the high byte of the set that has only their xor.
static XOR_SETS: [[[u8; GROUP]; 2]; GROUP] = {
    let (mut tables, mut pair) = ([[[0; GROUP]; 2]; GROUP], 0);
    while pair < GROUP * GROUP {
        let (fixed, other) = (pair / GROUP, pair % GROUP);
        tables[fixed][(fixed ^ other) / 8][other] = 1 << ((fixed ^ other) % 8);
        pair += 1;
    }
    tables
};

/// Leaves a heap `distance` smaller, beside a fixed heap whose value has this index.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub distance: usize,
    pub index: u32,
}

/// The distances of some moves of one index.
#[derive(Clone)]
struct Run {
    index: u32,
    distances: Vec<usize>,
}

/// Moves, sorted by their index.
#[derive(Clone, Default)]
pub(super) struct Moves {
    by_group: Vec<Vec<Run>>,
    pub len: usize,
    /// The longest distance.
    pub reach: usize,
}

impl Moves {
    pub fn extend(&mut self, moves: impl IntoIterator<Item = Move>) {
        moves.into_iter().for_each(|added| self.add(added));
    }

    fn add(&mut self, Move { distance, index }: Move) {
        let group = index as usize / GROUP;
        self.by_group.resize_with(self.by_group.len().max(group + 1), Vec::new);
        let runs = &mut self.by_group[group];
        match runs.iter_mut().find(|run| run.index == index) {
            Some(run) => run.distances.push(distance),
            None => runs.push(Run { index, distances: vec![distance] }),
        }
        self.len += 1;
        self.reach = self.reach.max(distance);
    }

    /// Adds the options in `group` that these moves give to some vectors of heaps from `first_heap` on. A move counts
    /// only where the heap that it leaves is common and recorded, and has its index in the group `left`.
    #[inline(always)]
    pub fn mark_from<L: Lanes, const VECTORS: usize>(
        &self,
        history: &History,
        first_heap: usize,
        [left, group]: [usize; 2],
        marks: &mut [Sets<L>; VECTORS],
    ) {
        let Some(runs) = self.by_group.get(left ^ group) else { return };
        let (plane, position) = (history.plane(left), history.position(first_heap));
        let last_start = plane.len().checked_sub(VECTORS * L::WIDTH).expect("the history is longer than a chunk");
        for run in runs {
            let [low, high] = &XOR_SETS[run.index as usize % GROUP];
            let (low, high) = (L::table(low), L::table(high));
            for &distance in &run.distances {
                let start = position.wrapping_sub(distance);
                assert!(start <= last_start, "the history covers every move");
                let bytes = &plane[start..][..VECTORS * L::WIDTH];
                for (vector, marks) in marks.iter_mut().enumerate() {
                    let partners = L::load(&bytes[vector * L::WIDTH..]);
                    *marks = [marks[0].or(low.look_up(partners)), marks[1].or(high.look_up(partners))];
                }
            }
        }
    }

    /// Likewise for one vector of heaps, whatever the group of the heap that is left.
    #[inline(always)]
    pub fn mark<L: Lanes>(&self, history: &History, first_heap: usize, group: usize, marks: Sets<L>) -> Sets<L> {
        let mut marks = [marks];
        for left in (0..self.by_group.len()).map(|fixed| fixed ^ group) {
            if left < history.groups() {
                self.mark_from(history, first_heap, [left, group], &mut marks);
            }
        }
        marks[0]
    }
}

pub(super) fn add_to_group(by_group: &mut Vec<Moves>, group: usize, witness: Move) {
    by_group.resize_with(by_group.len().max(group + 1), Moves::default);
    by_group[group].add(witness);
}

/// The kernel keeps values in 16 bits, and gives up well before they run out.
pub(crate) const VALUE_LIMIT: u32 = 1 << 13;

/// The rough cycles of this many passes of one move over one group for one heap.
pub(super) fn cycles_for(isa: Isa, passes: usize) -> u64 {
    passes as u64 / if isa == Isa::Portable { 4 } else { 24 }
}

#[derive(Clone, Copy)]
pub(super) struct RareHeap {
    pub(super) heap: usize,
    pub(super) index: u32,
}

/// Takes `take` tokens, and leaves a heap of size `part`, whose value has this index, beside the rest.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub(super) part: usize,
    pub(super) take: usize,
    pub(super) index: u32,
}

impl From<Split> for Move {
    fn from(split: Split) -> Move {
        Move { distance: split.part + split.take, index: split.index }
    }
}
