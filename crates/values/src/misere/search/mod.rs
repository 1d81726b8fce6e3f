//! Finds the partial quotients of a game, one heap after another.
//!
//! *Level* n has the sums of the heaps below n. Put any fixed sum beside them, and those that then lose are a *slice*
//! of that level. The classes of a quotient are its slices, so there are finitely many when it is finite.
//!
//! A slice is decided by which of its level's sums have a winning move in the fixed sum, and those are a union of
//! slices. Mostly the answer is a known slice, which [`tables`] finds by a mex rule. Otherwise it is worked out for 0,
//! 1, 2, ... copies of the level's largest heap, by the same question one level down, until that question repeats.
//! Nothing is guessed, and each slice of each level is worked out once.

mod bit_rows;
mod level;
mod slice;
mod tables;
#[cfg(test)]
mod tests;

use grundy_core::{Budget, Meter, Result};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use self::level::Level;
use self::slice::{Slice, SliceId};
use super::heaps::Heaps;
use super::monoid::{Class, Monoid};
use super::quotient::Quotient;

/// The slice of the losing sums, at every level. With no heaps it is empty, as whoever cannot move wins.
const LOSING: SliceId = 0;

/// The quotients of the first heaps of one game.
///
/// ```
/// use grundy_core::Budget;
/// use grundy_values::misere::{Presentation, QuotientSearch};
///
/// let (budget, nim) = (Budget::unlimited(), vec![vec![], vec![vec![]], vec![vec![], vec![1]]]);
/// let mut search = QuotientSearch::default();
/// (0..3).try_for_each(|_| search.add_heap(&nim, &budget))?;
/// let quotient = search.quotient(&budget)?;
/// assert_eq!(Presentation::of(&quotient, &budget)?.to_string(), "<a, b | a^2 = 1, b^3 = b>");
/// # Ok::<(), grundy_core::Error>(())
/// ```
pub struct QuotientSearch {
    levels: Vec<Level>,
}

impl Default for QuotientSearch {
    fn default() -> QuotientSearch {
        QuotientSearch { levels: vec![Level::of_no_heaps()] }
    }
}

/// A slice that is being worked out.
struct Frame {
    /// The largest heap of its level.
    heap: usize,
    /// The slices of the sums that are won elsewhere, beside as many copies of that heap as there are items.
    won: Vec<SliceId>,
    items: SmallVec<[SliceId; 8]>,
    /// At which item each state was met. A state decides all later items.
    states: FxHashMap<(Vec<SliceId>, SliceId), usize>,
}

impl QuotientSearch {
    /// How many heaps have been added, counting heap 0.
    pub fn heaps(&self) -> usize {
        self.levels.len() - 1
    }

    /// Adds the next heap. After a stop it can be called again, and goes on from the slices that it has found.
    ///
    /// If the quotient with that heap is infinite, this ends only with the budget or at [`Monoid::MAX_ORDER`].
    pub fn add_heap(&mut self, game: &dyn Heaps, budget: &Budget) -> Result<()> {
        let (heap, meter) = (self.heaps(), &mut budget.meter());
        meter.add(game.most_options(heap))?;
        let can_move = game.options(heap, &mut |_| {}) > 0;
        let losing = if can_move { self.losing_slice(game, meter)? } else { Slice::new(smallvec![LOSING], 0) };
        self.levels.push(Level::closure(vec![losing], heap, &self.levels[heap], game, meter)?);
        Ok(())
    }

    fn losing_slice(&mut self, game: &dyn Heaps, meter: &mut Meter) -> Result<Slice> {
        let frame = |heap, won| Frame { heap, won, items: SmallVec::new(), states: FxHashMap::default() };
        let (mut frames, mut found) = (vec![frame(self.heaps(), Vec::new())], Some(LOSING));
        loop {
            let top = frames.last_mut().expect("the search ends with its first frame");
            let Some(item) = found.take() else {
                let (heap, won) = (top.heap, self.won_below(top, game, meter)?);
                found = self.levels[heap].tables.find(&won, meter)?;
                frames.extend(found.is_none().then(|| frame(heap - 1, won)));
                continue;
            };
            let Some(preperiod) = top.states.insert((top.won.clone(), item), top.items.len()) else {
                top.items.push(item);
                top.won.iter_mut().for_each(|slice| *slice = self.levels[top.heap + 1].beside_own_heap(*slice));
                top.won.sort_unstable();
                top.won.dedup();
                continue;
            };
            let Frame { heap, items, .. } = frames.pop().expect("it was on top");
            let slice = Slice::new(items, preperiod);
            if frames.is_empty() {
                return Ok(slice);
            }
            let known = self.levels[heap + 1].slices();
            found = Some(known.len() as SliceId);
            self.levels[heap + 1] = Level::closure([known, &[slice]].concat(), heap, &self.levels[heap], game, meter)?;
        }
    }

    /// For a frame's next item, the slices of the sums that are won elsewhere or by a move in a copy of its heap.
    fn won_below(&self, frame: &Frame, game: &dyn Heaps, meter: &mut Meter) -> Result<Vec<SliceId>> {
        let below = &self.levels[frame.heap].tables;
        meter.add(20 + game.most_options(frame.heap) + below.slices() as u64 / 16)?;
        let mut is_won = vec![false; below.slices()];
        for &slice in &frame.won {
            is_won[usize::from(self.levels[frame.heap + 1].slices()[usize::from(slice)].first())] = true;
        }
        if let Some(&fewer) = frame.items.last() {
            game.options(frame.heap, &mut |left| is_won[usize::from(below.shifts.beside(fewer, left))] = true);
        }
        Ok((0..is_won.len() as SliceId).filter(|&slice| is_won[usize::from(slice)]).collect())
    }

    /// A number for each heap so far, which is the same for two heaps exactly when their class is.
    pub fn labels(&self) -> Vec<u16> {
        let shifts = &self.levels[self.heaps()].tables.shifts;
        (0..self.heaps() as u32).map(|heap| shifts.beside(LOSING, &[heap])).collect()
    }

    /// The partial quotient of the heaps so far, of which there must be one.
    pub fn quotient(&self, budget: &Budget) -> Result<Quotient> {
        self.quotient_below(self.heaps(), budget)
    }

    /// The partial quotient of the heaps below some size that has been reached.
    pub fn quotient_below(&self, heaps: usize, budget: &Budget) -> Result<Quotient> {
        // A level may also hold slices for larger heaps, so only those that its own heaps lead to are classes.
        let tables = &self.levels[heaps].tables;
        let (mut slices, mut classes) = (vec![LOSING], vec![None; tables.slices()]);
        let (mut products, mut done) = (vec![Vec::new(); tables.shifts.maps.len()], 0);
        classes[usize::from(LOSING)] = Some(0);
        while let Some(&slice) = slices.get(done) {
            for (map, row) in tables.shifts.maps.iter().zip(&mut products) {
                let next = map[usize::from(slice)];
                row.push(*classes[usize::from(next)].get_or_insert_with(|| {
                    slices.push(next);
                    slices.len() as Class - 1
                }));
            }
            done += 1;
        }
        let monoid = Monoid::generated_by(slices.len(), &products, budget)?;
        let losing = Vec::from_iter(monoid.classes().filter(|&it| tables.has_the_empty_sum(slices[usize::from(it)])));
        let heaps = tables.shifts.of_heap.iter().map(|&map| products[usize::from(map)][0]).collect();
        Quotient::new(monoid, &losing, heaps, None)
    }
}
