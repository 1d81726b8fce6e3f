//! A slice, as a repeating sequence of the slices of the level below.

use smallvec::SmallVec;

/// The index of a slice within its level.
pub(super) type SliceId = u16;

/// For each number of copies of the level's own heap, the slice of the smaller heaps. The shortest form is kept, so
/// equal slices compare equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Slice {
    items: SmallVec<[SliceId; 8]>,
    /// The items from here on repeat.
    preperiod: usize,
}

impl Slice {
    pub fn new(mut items: SmallVec<[SliceId; 8]>, mut preperiod: usize) -> Slice {
        let cycle = &items[preperiod..];
        let repeats = |&length: &usize| {
            cycle.len().is_multiple_of(length) && cycle[length..].iter().zip(cycle).all(|(a, b)| a == b)
        };
        let length = (1..=cycle.len() / 2).find(repeats).unwrap_or(cycle.len());
        while preperiod > 0 && items[preperiod - 1] == items[preperiod - 1 + length] {
            preperiod -= 1;
        }
        items.truncate(preperiod + length);
        Slice { items, preperiod }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// The slice with no copy of the level's own heap.
    pub fn first(&self) -> SliceId {
        self.items[0]
    }

    /// The slice beside one more copy of the level's own heap.
    pub fn beside_own_heap(&self) -> Slice {
        let mut items = SmallVec::from_slice(&self.items[1..]);
        items.extend((self.preperiod == 0).then_some(self.items[0]));
        Slice { items, preperiod: self.preperiod.saturating_sub(1) }
    }

    /// The slice beside a smaller heap, given what that does to the slices below.
    pub fn beside_smaller_heap(&self, below: &[SliceId]) -> Slice {
        Slice::new(self.items.iter().map(|&item| below[usize::from(item)]).collect(), self.preperiod)
    }
}
