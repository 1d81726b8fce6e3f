//! The tables of one game.

use grundy_core::{Budget, Error, Result, with_deep_stack};
use grundy_heaps::NimSequence;
use grundy_rules::ir::KindId;
use grundy_rules::{Impartial, Part, RuleMove, Rules};

use crate::engine::Engine;
use crate::fill::Fill;
use crate::heaps::Heaps;
use crate::options::{Valuer, stored_or_fallback};
use crate::parts::{Remains, SmallPart};
use crate::runs::Runs;
use crate::store::{Cell, Fields, Region, Store, volume};
use crate::{Fallback, Forecast, MovesTo, TableView, forecast, order};

/// A table smaller than this is filled in whatever order it has, since choosing a better one would take longer.
const WORTH_ORDERING: u64 = 2048;

/// A table for one part may waste this many parts on faults, and as many more as it has.
const TOLERANCE: u64 = 1024;

/// Grundy values under normal play, for the kinds whose fields are all integers.
///
/// What has been worked out is kept, also when a call ends in an error or runs out of budget.
#[derive(Debug)]
pub struct Tables {
    rules: Rules,
    store: Store,
    engine: Engine,
    kinds: Vec<KindState>,
    in_use: u64,
}

#[derive(Debug, Default)]
struct KindState {
    /// The far corner of a box from zero that is worked out.
    filled: Option<Fields>,
    /// Whether that box lacks some parts that lead to a fault.
    has_gaps: bool,
    is_ordered: bool,
    heaps: Heaps,
    runs: Runs,
}

impl Tables {
    /// Empty tables.
    pub fn new(rules: &Rules, _: Impartial) -> Tables {
        let kinds = rules.kinds().iter().map(|_| KindState::default()).collect();
        Tables { rules: rules.clone(), store: Store::new(rules), engine: Engine::new(rules), kinds, in_use: 0 }
    }

    /// Works out every part of a kind whose field `i` lies in `0..=max[i]`.
    ///
    /// Play may go in any direction, leave the box and pass through other kinds. A loop or a run-time error is reported
    /// only if play reaches it from a part in the box.
    ///
    /// # Constraints
    /// A kind with integer fields, and values below 2^31; anything else is out of reach.
    ///
    /// # Complexity
    /// One, two or four bytes for each part, by the greatest value. The time is that of going through every move once,
    /// or less where a plan applies.
    ///
    /// # Panics
    /// If `max` does not have one number for each field.
    pub fn fill(
        &mut self,
        kind: KindId,
        max: &[u64],
        fallback: &mut Fallback,
        budget: &Budget,
    ) -> Result<TableView<'_>> {
        assert_eq!(max.len(), self.rules.kinds()[kind].fields.len(), "a table needs a bound for each field");
        if std::mem::take(&mut self.kinds[kind].has_gaps) {
            self.kinds[kind].filled = None;
        }
        self.fill_region(kind, Region::up_to(max), 0, fallback, budget)?;
        Ok(TableView::new(self.store.grid(kind), max))
    }

    /// The value of a part that exists, by filling the box below it. An input error may come from any part of that box,
    /// if many lead to one.
    pub fn value(&mut self, part: &Part, fallback: &mut Fallback, budget: &Budget) -> Result<u64> {
        if let Some(value) = self.known(part) {
            return Ok(value);
        }
        let shown = || self.rules.show(part).to_string();
        let small = SmallPart::of(part).ok_or_else(|| Error::out_of_reach(format!("no table holds {}", shown())))?;
        self.check_kind(part.kind)?;
        let (grid, own) = (self.store.grid(part.kind), Region::up_to(&small.fields).size());
        // A grid is one box, which for two thin ones along different axes is far larger than both.
        if volume(&grid.extents_for(&small.fields, 0)) / 16 > own.saturating_add(grid.cells.len() as u64).max(1 << 22) {
            self.forget();
        }
        let region = self.region_for(&small);
        let tolerance = region.size().saturating_add(TOLERANCE);
        self.fill_region(part.kind, region, tolerance, fallback, budget)?;
        if self.known(part).is_none() {
            let alone = Region { min: small.fields.clone(), max: small.fields };
            with_deep_stack(|| self.sweep(part.kind, &alone, 0, fallback, budget).1)?;
        }
        self.known(part).ok_or_else(|| Error::input(format!("{} does not exist", self.rules.show(part))))
    }

    /// The value of a part, if it exists and has been worked out.
    pub fn known(&self, part: &Part) -> Option<u64> {
        self.known_small(&SmallPart::of(part)?)
    }

    /// The same, for a part in words.
    pub fn known_small(&self, part: &SmallPart) -> Option<u64> {
        let stored = self.store.grid(part.kind).get(&part.fields).and_then(Cell::value);
        stored.or_else(|| self.in_runs(part))
    }

    /// The same for many parts, with a column for each field, and `unknown` in place of `None`.
    pub fn read(&self, kind: KindId, fields: &[&[i64]], values: &mut [i64], unknown: i64) {
        self.store.grid(kind).read(fields, values, unknown);
        if self.kinds[kind].runs.count() > 0 {
            for (value, &heap) in
                values.iter_mut().zip(fields[0]).filter(|(value, heap)| **value == unknown && **heap >= 0)
            {
                let part = SmallPart { kind, fields: Fields::from_slice(&[heap as u64]) };
                *value = self.in_runs(&part).map_or(unknown, |value| value as i64);
            }
        }
    }

    /// Whether [`by_runs`](Tables::by_runs) has reached a part. Its moves are then counted without a walk.
    pub fn is_in_runs(&self, part: &Part) -> bool {
        self.kinds[part.kind].runs.count() > 0 && SmallPart::of(part).is_some_and(|part| self.in_runs(&part).is_some())
    }

    /// Whether it has reached the part, or has yet to find that it cannot.
    pub fn may_be_in_runs(&self, part: &Part) -> bool {
        let is_a_heap = self.rules.kinds()[part.kind].is_numeric() && part.fields.len() == 1;
        is_a_heap && (!self.kinds[part.kind].runs.is_hopeless() || self.is_in_runs(part))
    }

    fn in_runs(&self, part: &SmallPart) -> Option<u64> {
        self.kinds[part.kind].runs.value(part)
    }

    /// The value of a part with one field, if the values up to it come in long runs. Finding that they do not is quick.
    pub fn by_runs(&mut self, part: &Part, budget: &Budget) -> Result<Option<u64>> {
        let Some(small) = SmallPart::of(part).filter(|part| self.check_kind(part.kind).is_ok()) else {
            return Ok(None);
        };
        if let (&[heap], None) = (&small.fields[..], self.in_runs(&small)) {
            let (runs, programs) = (&mut self.kinds[part.kind].runs, &self.engine.programs);
            with_deep_stack(|| runs.extend_to(heap as i64, programs, part.kind, &mut budget.meter()))?;
            if runs.value(&small).is_some() {
                budget.note(|| format!("plan: {} runs of equal values", runs.count()));
            }
        }
        Ok(self.in_runs(&small))
    }

    /// Counts the moves of a part that leave a position of value `target`, and gives the first `limit` of them.
    ///
    /// The part must exist, and may be of any kind and size. Values that no table holds come from `fallback`.
    pub fn moves_to(
        &mut self,
        part: &Part,
        target: u64,
        limit: usize,
        fallback: &mut Fallback,
        budget: &Budget,
    ) -> Result<MovesTo> {
        let small = SmallPart::of(part);
        with_deep_stack(|| {
            if let Some(counted) = small.as_ref().and_then(|part| self.moves_by_runs(part, target, limit)) {
                return Ok(counted);
            }
            let (mut session, store, rules) = (self.engine.session(budget), &mut self.store, &self.rules);
            if let Some(counted) = small.as_ref().and_then(|part| session.count(store, part, target, limit)) {
                return counted;
            }
            let mut fallback = |part: &Part| {
                SmallPart::of(part)
                    .and_then(|part| self.kinds[part.kind].runs.value(&part))
                    .map_or_else(|| fallback(part), Ok)
            };
            let mut moves = MovesTo::default();
            let mut visit = |rule: usize, remains: Remains<'_>| {
                if stored_or_fallback(remains, rules, store, &mut fallback)? == target {
                    moves.count += 1;
                    if moves.first.len() < limit {
                        moves.first.push(RuleMove { rule, result: remains.to_position(rules) });
                    }
                }
                Ok(false)
            };
            match &small {
                Some(part) => session.moves(part, &mut visit)?,
                None => session.interpreted_moves(part, 0, &mut visit)?,
            }
            Ok(moves)
        })
    }

    fn moves_by_runs(&self, part: &SmallPart, target: u64, limit: usize) -> Option<MovesTo> {
        let program = self.in_runs(part).and_then(|_| self.engine.programs.program(part.kind))?;
        self.kinds[part.kind].runs.moves_to(part.fields[0], target, limit, program, part.kind)
    }

    /// What [`value`](Tables::value) would cost, or `None` if no table can hold the part.
    pub fn forecast(&self, part: &Part) -> Option<Forecast> {
        self.check_kind(part.kind).ok()?;
        Some(self.forecast_region(part.kind, self.region_for(&SmallPart::of(part)?)))
    }

    /// What [`fill`](Tables::fill) would cost, or `None` if the kind has no tables.
    pub fn forecast_box(&self, kind: KindId, max: &[u64]) -> Option<Forecast> {
        self.check_kind(kind).ok()?;
        Some(self.forecast_region(kind, Region::up_to(max)))
    }

    /// The nim-sequence of a kind, if it is a take-and-break game. Tables of games that split heaps are read from it.
    pub fn sequence(&mut self, kind: KindId, budget: &Budget) -> Result<Option<&mut NimSequence>> {
        self.kinds[kind].heaps.sequence(&self.rules, kind, budget)
    }

    /// The same, if it has been asked for before.
    pub fn known_sequence(&self, kind: KindId) -> Option<&NimSequence> {
        self.kinds[kind].heaps.known()
    }

    /// Frees the tables. The nim-sequences are small, and may have checkpoints, so they stay.
    pub fn forget(&mut self) {
        (self.store, self.in_use) = (Store::new(&self.rules), 0);
        self.engine = Engine::new(&self.rules);
        self.kinds
            .iter_mut()
            .for_each(|it| *it = KindState { heaps: std::mem::take(&mut it.heaps), ..Default::default() });
    }

    /// Compiles every kind once the evaluator has done this much work for it.
    #[cfg(test)]
    pub(crate) fn compiling_after(mut self, work: u64) -> Tables {
        self.engine.compile_after = work;
        self
    }

    fn forecast_region(&self, kind: KindId, region: Region) -> Forecast {
        let grid = self.store.grid(kind);
        let cells = volume(&grid.extents_for(&region.max, 0));
        let added = if cells == u64::MAX { cells } else { cells - grid.cells.len() as u64 };
        let parts = self.unfilled(kind, &region).map_or(0, |rest| rest.size());
        with_deep_stack(|| forecast::forecast(&self.engine.programs, kind, &region, parts, added))
    }

    /// What to fill for the sake of one part.
    fn region_for(&self, part: &SmallPart) -> Region {
        let SmallPart { kind, fields } = part;
        let follows_settled = |field: usize| {
            let mut before = fields.clone();
            before[field] = before[field].saturating_sub(1);
            fields[field] == 0 || self.store.grid(*kind).get(&before).is_some_and(Cell::is_settled)
        };
        // Parts that are asked for one after another each need little more than themselves.
        let is_next = fields.len() > 1 && (0..fields.len()).all(follows_settled);
        let program = self.engine.programs.program(*kind);
        let stays = |field: usize| is_next || program.is_some_and(|program| program.keeps(*kind, field));
        let min = (0..fields.len()).map(|field| if stays(field) { fields[field] } else { 0 }).collect();
        Region { min, max: fields.clone() }
    }

    /// A region without what is known to be filled, as far as the rest is a box; `None` if nothing is left.
    fn unfilled(&self, kind: KindId, region: &Region) -> Option<Region> {
        let mut rest = region.clone();
        if let Some(filled) = &self.kinds[kind].filled {
            let mut beyond = (0..filled.len()).filter(|&field| region.max[field] > filled[field]);
            if let (field, None) = (beyond.next()?, beyond.next()) {
                rest.min[field] = rest.min[field].max(filled[field] + 1);
            }
        }
        Some(rest)
    }

    fn check_kind(&self, kind: KindId) -> Result<()> {
        let kind = &self.rules.kinds()[kind];
        if !kind.is_numeric() {
            return Err(Error::out_of_reach(format!("`{}` has a list in it, so it has no table", kind.name)));
        }
        Ok(())
    }

    fn fill_region(
        &mut self,
        kind: KindId,
        region: Region,
        tolerance: u64,
        fallback: &mut Fallback,
        budget: &Budget,
    ) -> Result<()> {
        self.check_kind(kind)?;
        let Some(rest) = self.unfilled(kind, &region) else { return Ok(()) };
        let (done, outcome) = with_deep_stack(|| match self.make_room(kind, &region, budget) {
            Ok(()) => self.sweep(kind, &rest, tolerance, fallback, budget),
            Err(error) => (0, Err(error)),
        });
        let is_from_zero = region.min.iter().all(|&min| min == 0);
        let is_ascending_line = matches!(self.store.grid(kind).order().0[..], [axis] if !axis.descending);
        if is_from_zero && outcome.is_ok() {
            self.kinds[kind].filled = Some(region.max.clone());
        } else if is_from_zero && is_ascending_line && done > 0 {
            self.kinds[kind].filled = Some(Fields::from_slice(&[rest.min[0] + done - 1]));
        }
        let (total, name) = (region.size(), &self.rules.kinds()[kind].name);
        let done = total - rest.size() + done;
        outcome.map_err(|error| error.reached(|| format!("the table of `{name}` has {done} of its {total} entries")))
    }

    fn make_room(&mut self, kind: KindId, region: &Region, budget: &Budget) -> Result<()> {
        let region = &Region::up_to(&region.max);
        let is_time_to_order = !self.kinds[kind].is_ordered && region.size() >= WORTH_ORDERING;
        let order = if is_time_to_order {
            order::choose(&self.rules, kind, region, budget)
        } else {
            self.store.grid(kind).order().clone()
        };
        budget.check()?;
        self.store.cover(kind, &region.max, order, budget)?;
        self.kinds[kind].is_ordered |= is_time_to_order;
        self.in_use = self.in_use.max(region.size());
        Ok(())
    }

    /// Fills a region, and says how many of its parts are done.
    fn sweep(
        &mut self,
        kind: KindId,
        region: &Region,
        tolerance: u64,
        fallback: &mut Fallback,
        budget: &Budget,
    ) -> (u64, Result<()>) {
        let Tables { rules, store, engine, in_use, kinds } = self;
        if let ([first], [last], heaps) = (&region.min[..], &region.max[..], &mut kinds[kind].heaps) {
            match heaps.applies(rules, kind, last + 1, budget) {
                Ok(true) => return heaps.fill(store, kind, *first, *last, budget),
                Ok(false) => {}
                Err(stop) => return (0, Err(stop)),
            }
        }
        let valuer = Valuer { rules, store, fallback, budget, in_use, missing: Vec::new() };
        let mut fill = Fill::new(engine, valuer, budget);
        fill.tolerance = tolerance;
        let outcome = fill.sweep(kind, region);
        kinds[kind].has_gaps |= fill.has_left_out;
        (fill.done, outcome)
    }
}
