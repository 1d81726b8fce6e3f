//! The known slices of the sums of heaps up to some size.

use grundy_core::{Error, Meter, Result};
use rustc_hash::FxHashMap;

use super::slice::{Slice, SliceId};
use super::tables::{Layout, Shifts, Tables};
use crate::misere::heaps::Heaps;
use crate::misere::monoid::Monoid;

/// Slices that are closed under adding heaps. The first is that of the losing sums themselves.
pub(super) struct Level {
    slices: Vec<Slice>,
    /// Each slice beside one more copy of the level's own heap.
    next: Vec<SliceId>,
    pub tables: Tables,
}

impl Level {
    pub fn of_no_heaps() -> Level {
        Level { slices: Vec::new(), next: Vec::new(), tables: Tables::of_no_heaps() }
    }

    /// The level of `heap` with these slices, which keep their indices, and all that adding heaps makes of them.
    pub fn closure(
        mut slices: Vec<Slice>,
        heap: usize,
        below: &Level,
        game: &dyn Heaps,
        meter: &mut Meter,
    ) -> Result<Level> {
        let lower = &below.tables.shifts;
        let mut ids: FxHashMap<Slice, SliceId> = slices.iter().cloned().zip(0..).collect();
        // The last map is that of the level's own heap.
        let (mut maps, mut done) = (vec![Vec::new(); lower.maps.len() + 1], 0);
        while let Some(slice) = slices.get(done).cloned() {
            meter.add((maps.len() * (3 + slice.len() / 4)) as u64)?;
            let shifted = lower.maps.iter().map(|map| slice.beside_smaller_heap(map)).chain([slice.beside_own_heap()]);
            for (map, shifted) in maps.iter_mut().zip(shifted) {
                map.push(*ids.entry(shifted).or_insert_with_key(|new| {
                    slices.push(new.clone());
                    slices.len() as SliceId - 1
                }));
            }
            if slices.len() > Monoid::MAX_ORDER {
                return Err(too_large());
            }
            done += 1;
        }
        let next = maps[lower.maps.len()].clone();
        let first = Vec::from_iter(slices.iter().map(Slice::first));
        meter.add(100 + heap as u64 / 8)?;
        let layout = Layout { heap, first: &first, next: &next };
        let tables = below.tables.above(&layout, distinct(maps, &lower.of_heap), game, meter)?.ok_or_else(too_large)?;
        Ok(Level { slices, next, tables })
    }

    pub fn slices(&self) -> &[Slice] {
        &self.slices
    }

    pub fn beside_own_heap(&self, slice: SliceId) -> SliceId {
        self.next[usize::from(slice)]
    }
}

/// The shifts of a level, from the maps for the heaps below and then one for its own.
fn distinct(maps: Vec<Vec<SliceId>>, of_lower_heap: &[u16]) -> Shifts {
    let mut ids = FxHashMap::<Vec<SliceId>, u16>::default();
    let mut kept = Vec::new();
    let intern = |map| {
        *ids.entry(map).or_insert_with_key(|map| {
            kept.push(map.clone());
            kept.len() as u16 - 1
        })
    };
    let indices = Vec::from_iter(maps.into_iter().map(intern));
    let of_heap = of_lower_heap.iter().map(|&map| indices[usize::from(map)]).chain(indices.last().copied()).collect();
    Shifts { maps: kept, of_heap }
}

fn too_large() -> Error {
    Error::out_of_reach(format!("the quotient has more than {} classes, and may be infinite", Monoid::MAX_ORDER))
}
