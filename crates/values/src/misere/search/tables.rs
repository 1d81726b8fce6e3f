//! The slices of one level as sets of classes, so that the one that fits some outside moves can be looked up.

use grundy_core::{Meter, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::bit_rows::{BitRows, contains, each_member, insert, unite};
use super::slice::SliceId;
use crate::misere::heaps::Heaps;
use crate::misere::monoid::Monoid;

/// What adding each heap does to the slices of a level.
#[derive(Default)]
pub(super) struct Shifts {
    /// The different maps.
    pub maps: Vec<Vec<SliceId>>,
    /// For each heap, the index of its map.
    pub of_heap: Vec<u16>,
}

impl Shifts {
    #[inline]
    pub fn beside(&self, slice: SliceId, heaps: &[u32]) -> SliceId {
        heaps.iter().fold(slice, |slice, &heap| self.maps[usize::from(self.of_heap[heap as usize])][usize::from(slice)])
    }

    /// The options of a heap as lists of maps, without repeats.
    fn options(&self, game: &dyn Heaps, heap: usize, meter: &mut Meter) -> Result<Vec<SmallVec<[u16; 4]>>> {
        meter.add(2 * game.most_options(heap))?;
        let mut distinct = FxHashSet::default();
        game.options(heap, &mut |left| {
            let mut maps: SmallVec<[u16; 4]> = left.iter().map(|&heap| self.of_heap[heap as usize]).collect();
            maps.sort_unstable();
            distinct.insert(maps);
        });
        Ok(distinct.into_iter().collect())
    }
}

/// Two sums of a level's heaps are in one class if every slice of it has both or neither. The empty sum is in class 0.
pub(super) struct Tables {
    pub shifts: Shifts,
    slices: usize,
    classes: usize,
    /// For each slice, the classes that it has.
    members: BitRows,
    /// For each slice, the classes with a sum that is outside it and has no move into it.
    stuck: BitRows,
}

/// The slices of a level, by what they are below.
pub(super) struct Layout<'a> {
    /// The level's own heap.
    pub heap: usize,
    /// Each slice with no copy of that heap.
    pub first: &'a [SliceId],
    /// Each slice beside one more copy.
    pub next: &'a [SliceId],
}

impl Tables {
    /// With no heaps there is only the empty sum. Slice 0 lacks it and slice 1 has it.
    pub fn of_no_heaps() -> Tables {
        let (mut members, mut stuck) = (BitRows::empty(2, 1), BitRows::empty(2, 1));
        insert(members.row_mut(1), 0);
        insert(stuck.row_mut(0), 0);
        Tables { shifts: Shifts::default(), slices: 2, classes: 1, members, stuck }
    }

    /// The tables of the level above this one, or `None` if it has too many classes.
    pub fn above(
        &self,
        layout: &Layout<'_>,
        shifts: Shifts,
        game: &dyn Heaps,
        meter: &mut Meter,
    ) -> Result<Option<Tables>> {
        let Some(Classes { columns, of_lower, times_heap }) = self.classes_above(layout, meter)? else {
            return Ok(None);
        };
        let (slices, classes) = (layout.first.len(), columns.len());
        let mut members = BitRows::empty(slices, classes);
        for (class, column) in columns.iter().enumerate() {
            meter.add(1 + each_member(column.iter().copied(), |slice| insert(members.row_mut(slice), class)) / 4)?;
        }

        // A sum with some copies of the heap is stuck if its smaller heaps are, and no move in a copy helps.
        let reached = self.reached_by_a_move(layout, game, meter)?;
        let mut stuck = BitRows::empty(slices, classes);
        let (mut with_copies, mut beside_fewer) = (of_lower, Vec::from_iter(0..slices));
        for (slice, &first) in layout.first.iter().enumerate() {
            let (row, lower) = (stuck.row_mut(slice), self.stuck.row(first.into()));
            meter.add(1 + each_member(lower.iter().copied(), |class| insert(row, with_copies[class].into())) / 4)?;
        }
        // When the class of the copies comes round again, so does everything else.
        let mut is_seen = vec![false; classes];
        while !std::mem::replace(&mut is_seen[usize::from(with_copies[0])], true) {
            with_copies.iter_mut().for_each(|class| *class = times_heap[usize::from(*class)]);
            for (slice, fewer) in beside_fewer.iter_mut().enumerate() {
                let helped = reached.row(layout.first[*fewer].into());
                *fewer = layout.next[*fewer].into();
                let (row, lower) = (stuck.row_mut(slice), self.stuck.row(layout.first[*fewer].into()));
                let still_stuck = lower.iter().zip(helped).map(|(stuck, helped)| stuck & !helped);
                let count = each_member(still_stuck, |class| insert(row, with_copies[class].into()));
                meter.add(1 + (count + lower.len() as u64) / 4)?;
            }
        }
        Ok(Some(Tables { shifts, slices, classes, members, stuck }))
    }

    /// Every sum of the level above is one of this level with some copies of the heap, so its classes are found by
    /// adding copies until nothing new comes.
    fn classes_above(&self, layout: &Layout<'_>, meter: &mut Meter) -> Result<Option<Classes>> {
        let slices = layout.first.len();
        let mut lower = BitRows::empty(self.classes, slices);
        for (slice, &first) in layout.first.iter().enumerate() {
            let members = self.members.row(first.into()).iter().copied();
            meter.add(1 + each_member(members, |class| insert(lower.row_mut(class), slice)) / 4)?;
        }
        let (mut ids, mut columns) = (FxHashMap::<Column, u16>::default(), Vec::new());
        let mut intern = |column: Column, columns: &mut Vec<Column>| {
            *ids.entry(column).or_insert_with_key(|column| {
                columns.push(column.clone());
                columns.len() as u16 - 1
            })
        };
        let of_lower = (0..self.classes).map(|class| intern(lower.row(class).into(), &mut columns)).collect();
        let mut times_heap = Vec::new();
        while let Some(column) = columns.get(times_heap.len()) {
            meter.add(20 + slices as u64 / 10)?;
            if columns.len() > Monoid::MAX_ORDER {
                return Ok(None);
            }
            let word = |next: &[SliceId]| {
                next.iter().rev().fold(0, |word, &next| word << 1 | u64::from(contains(column, next.into())))
            };
            let shifted = layout.next.chunks(64).map(word).collect();
            times_heap.push(intern(shifted, &mut columns));
        }
        Ok(Some(Classes { columns, of_lower, times_heap }))
    }

    /// For each slice here that the level above uses, the classes that some option of its heap takes into that slice.
    fn reached_by_a_move(&self, layout: &Layout<'_>, game: &dyn Heaps, meter: &mut Meter) -> Result<BitRows> {
        let options = self.shifts.options(game, layout.heap, meter)?;
        let (mut reached, mut is_done) = (BitRows::empty(self.slices, self.classes), vec![false; self.slices]);
        for &slice in layout.first.iter().filter(|&&it| !std::mem::replace(&mut is_done[usize::from(it)], true)) {
            meter.add(options.len() as u64 * (8 + reached.words_a_row() as u64) / 16)?;
            for maps in &options {
                let beside =
                    maps.iter().fold(slice, |slice, &map| self.shifts.maps[usize::from(map)][usize::from(slice)]);
                unite(reached.row_mut(slice.into()), self.members.row(beside.into()));
            }
        }
        Ok(reached)
    }

    /// The losing sums, if they are a known slice, where the sums in any of `won` have a winning move elsewhere.
    ///
    /// This is the mex rule for slices. No slice has a move into itself, so it is the answer exactly when none of its
    /// sums is won elsewhere, and all of its stuck sums are.
    pub fn find(&self, won: &[SliceId], meter: &mut Meter) -> Result<Option<SliceId>> {
        meter.add((self.slices + won.len() * self.members.words_a_row()) as u64 / 4)?;
        let mut all = vec![0; self.members.words_a_row()];
        won.iter().for_each(|&slice| unite(&mut all, self.members.row(slice.into())));
        let fits = |&slice: &usize| {
            let mut words = self.members.row(slice).iter().zip(self.stuck.row(slice)).zip(&all);
            words.all(|((members, stuck), won)| members & won == 0 && stuck & !won == 0)
        };
        Ok((0..self.slices).find(fits).map(|slice| slice as SliceId))
    }

    pub fn has_the_empty_sum(&self, slice: SliceId) -> bool {
        contains(self.members.row(slice.into()), 0)
    }

    pub fn slices(&self) -> usize {
        self.slices
    }
}

/// The slices that have a class.
type Column = SmallVec<[u64; 4]>;

struct Classes {
    columns: Vec<Column>,
    /// The class that each one of the level below is in.
    of_lower: Vec<u16>,
    /// Each class with one more copy of the level's own heap.
    times_heap: Vec<u16>,
}
