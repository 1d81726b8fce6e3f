//! The tables of a game, as a search sees them.

use grundy_core::{Budget, Error, Result};
use grundy_rules::ir::KindId;
use grundy_rules::{Impartial, Part, Rules};
use grundy_tables::{Forecast, Tables};

use crate::key::Key;
use crate::search::{Search, Shortcut};

/// A search from a sparse part may come down to small ones that are dense. So each time that its work has doubled, as
/// much again goes into a table of the small parts. These are the work from which that starts, and the cost of one look.
const FEWEST_MISSES: u64 = if cfg!(test) { 4 } else { 1 << 12 };
const STEPS_PER_MISS: u64 = 30;

/// The tables, and a plain search for the parts that lie outside them.
pub(crate) struct Dense {
    pub tables: Tables,
    pub outside: Search<()>,
    kinds: Vec<KindState>,
}

struct KindState {
    has_tables: bool,
    /// A table met a fault in the rules. It may lie in a part that play never reaches, so only a search can judge it.
    has_failed: bool,
    /// How often a search has met a part that no table holds.
    misses: u64,
}

impl Dense {
    pub fn new(rules: &Rules, impartial: Impartial) -> Dense {
        let state = |has_tables| KindState { has_tables, has_failed: false, misses: 0 };
        let kinds = rules.kinds().iter().map(|kind| state(kind.is_numeric())).collect();
        Dense { tables: Tables::new(rules, impartial), outside: Search::new(rules, impartial, ()), kinds }
    }

    /// The forecast for a table that reaches the part, if one can.
    pub fn forecast(&self, part: &Part) -> Option<Forecast> {
        (!self.kinds[part.kind].has_failed).then(|| self.tables.forecast(part))?
    }

    /// The value by a table, or `None` if the table meets a fault.
    pub fn tabulate(&mut self, part: &Part, budget: &Budget) -> Result<Option<u64>> {
        let filled = self.tables.value(part, &mut |part| self.outside.value(part, budget), budget);
        self.unless_faulty(part.kind, filled)
    }

    /// Extends the table of a kind with one field towards `last`, as far as `steps` pay for.
    fn fill_prefix(&mut self, kind: KindId, last: u64, steps: u64, budget: &Budget) -> Result<()> {
        let attempt = &budget.attempt().with_steps(steps);
        let mut sizes = (2..64).map(|bits| 1 << bits).take_while(|&size| size / 2 < last && size <= steps);
        let filled = sizes.try_for_each(|size| {
            self.tables.fill(kind, &[size], &mut |part| self.outside.value(part, attempt), attempt).map(drop)
        });
        self.unless_faulty(kind, filled).map(drop).or_else(|_| budget.check())
    }

    fn unless_faulty<T>(&mut self, kind: KindId, filled: Result<T>) -> Result<Option<T>> {
        if let Err(Error::Input(_)) = filled {
            self.kinds[kind].has_failed = true;
            return Ok(None);
        }
        filled.map(Some)
    }
}

impl Shortcut for Dense {
    fn value(&mut self, key: &Key, budget: &Budget) -> Result<Option<u32>> {
        let state = &mut self.kinds[key.kind()];
        let Some(part) = state.has_tables.then(|| key.small()).flatten() else { return Ok(None) };
        let mut known = self.tables.known_small(&part);
        // Only a table of one field grows in place; a box would be filled again and again.
        if let (None, &[size], false) = (known, &part.fields[..], state.has_failed) {
            state.misses += 1;
            if state.misses >= FEWEST_MISSES && state.misses.is_power_of_two() {
                let steps = state.misses * STEPS_PER_MISS;
                self.fill_prefix(part.kind, size.saturating_mul(2), steps, budget)?;
                known = self.tables.known_small(&part);
            }
        }
        Ok(known.and_then(|value| value.try_into().ok()))
    }
}
