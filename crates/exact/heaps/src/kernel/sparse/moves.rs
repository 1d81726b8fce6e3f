//! Applying a list of moves to many consecutive heaps at once, one heap in each lane.

use grundy_lanes::{Isa, Lanes};

use super::history::{GROUP, History};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Move {
    pub distance: usize,
    pub index: u32,
}

/// Moves, sorted by the group of their index.
#[derive(Clone, Default)]
pub(super) struct Moves {
    /// For each move, its distance, and four copies of its index within the group.
    by_group: Vec<Vec<(usize, u32)>>,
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
        self.by_group[group].push((distance, u32::from_le_bytes([index as u8 % GROUP as u8; 4])));
        self.len += 1;
        self.reach = self.reach.max(distance);
    }

    /// Adds the options in `group` that these moves give to some vectors of heaps from `first_heap` on. A move counts
    /// only where the heap that it leaves is common and recorded, and has its index in the group `left`.
    #[inline(always)]
    pub fn mark_from<L: Lanes, const VECTORS: usize, const SHARED: usize>(
        &self,
        history: &History<SHARED>,
        first_heap: usize,
        [left, group]: [usize; 2],
        marks: &mut [Sets<L>; VECTORS],
    ) {
        let Some(moves) = self.by_group.get(left ^ group) else { return };
        let (plane, position) = (history.plane(left), history.position(first_heap));
        let last_start = plane.len().checked_sub(VECTORS * L::WIDTH).expect("the history is longer than a chunk");
        let pass = Pass::<SHARED> { plane, position, last_start, first_index: (left % SHARED * GROUP) as u8 };
        // The marks of two moves are merged before they wait for the earlier ones.
        let (pairs, rest) = if VECTORS <= 2 { moves.as_chunks::<2>() } else { (&[][..], &moves[..]) };
        for pair in pairs {
            pass.apply(pair[0], marks);
            pass.apply(pair[1], marks);
        }
        for &last in rest {
            pass.apply(last, marks);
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

/// One plane of the history, as seen from the first heap of some vectors.
struct Pass<'a, const SHARED: usize> {
    plane: &'a [u8],
    position: usize,
    last_start: usize,
    /// Where the group that is read starts among those that share the plane.
    first_index: u8,
}

impl<const SHARED: usize> Pass<'_, SHARED> {
    #[inline(always)]
    fn apply<L: Lanes, const VECTORS: usize>(&self, (distance, key): (usize, u32), marks: &mut [Sets<L>; VECTORS]) {
        let start = self.position.wrapping_sub(distance);
        assert!(start <= self.last_start, "the history covers every move");
        let bytes = &self.plane[start..][..VECTORS * L::WIDTH];
        // For many vectors, loading the move's own tables costs less than an xor for each.
        let ([low, high], key) = if VECTORS > 2 { (&XOR_SETS[key as usize % GROUP], 0) } else { (&XOR_SETS[0], key) };
        let (low, high) = (L::table(low), L::table(high));
        for (vector, marks) in marks.iter_mut().enumerate() {
            let mut partners = L::load(&bytes[vector * L::WIDTH..]).xor(L::repeat(key));
            if SHARED > 1 {
                partners = partners.xor(L::splat(self.first_index)).saturating_add(L::splat(128 - GROUP as u8));
            }
            *marks = [marks[0].or(low.look_up(partners)), marks[1].or(high.look_up(partners))];
        }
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
