//! Grundy values, by table and by search.

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Result};
use grundy_rules::ir::KindId;
use grundy_rules::{Impartial, Part, RuleMove, Rules};
use grundy_tables::{Forecast, MovesTo, TableView, Tables};

use crate::dense::Dense;
use crate::key::Key;
use crate::moves::{KeyMoves, present, to_position};
use crate::search::Search;

/// Runs of equal values are looked for only below a heap with more bits than this.
const FEWEST_RUN_BITS: usize = 16;

/// The values that have been worked out in full. They are kept across calls, stops and errors.
pub struct GrundyValues {
    rules: Rules,
    impartial: Impartial,
    /// A search that leaves dense lines of positions to the tables.
    search: Search<Dense>,
    moves: KeyMoves,
}

impl GrundyValues {
    pub(crate) fn new(rules: &Rules, impartial: Impartial) -> GrundyValues {
        let search = Search::new(rules, impartial, Dense::new(rules, impartial));
        GrundyValues { rules: rules.clone(), impartial, search, moves: KeyMoves::new(rules) }
    }

    /// Frees what has been worked out, except the nim-sequences.
    pub fn forget(&mut self) {
        let mut fresh = GrundyValues::new(&self.rules, self.impartial);
        self.tables_mut().forget();
        std::mem::swap(self.tables_mut(), fresh.tables_mut());
        *self = fresh;
    }

    /// The value of an existing part, if it is already worked out.
    pub fn known(&self, part: &Part) -> Option<u64> {
        let dense = self.search.shortcut();
        dense.tables.known(part).or_else(|| self.search.known(part)).or_else(|| dense.outside.known(part))
    }

    /// About how many steps the value of a part takes, where a table suits it; `u64::MAX` if the table would not fit.
    pub fn forecast(&self, part: &Part, budget: &Budget) -> Option<u64> {
        self.search.shortcut().forecast(part).filter(|it| it.dense).map(|it| steps_if_it_fits(&it, budget))
    }

    /// The same where play seems to reach little of the table.
    pub fn sparse_forecast(&self, part: &Part, budget: &Budget) -> Option<u64> {
        self.search.shortcut().forecast(part).filter(|it| !it.dense).map(|it| steps_if_it_fits(&it, budget))
    }

    /// About how many steps [`GrundyValues::table`] takes; `u64::MAX` if the table would not fit.
    pub fn table_forecast(&self, kind: KindId, max: &[u64], budget: &Budget) -> Option<u64> {
        self.tables().forecast_box(kind, max).map(|forecast| steps_if_it_fits(&forecast, budget))
    }

    /// Whether [`quick_value`](Self::quick_value) may give the value of a part. This takes no work.
    pub fn may_be_quick(&self, part: &Part) -> bool {
        self.known(part).is_some() || is_worth_runs(part) && self.tables().may_be_in_runs(part)
    }

    /// The value of an existing part, if that needs neither a table nor a search.
    pub fn quick_value(&mut self, part: &Part, budget: &Budget) -> Result<Option<u64>> {
        match self.known(part) {
            None if is_worth_runs(part) => self.search.shortcut_mut().tables.by_runs(part, budget),
            known => Ok(known),
        }
    }

    /// The value of an existing part by a table, unless the table meets a fault.
    ///
    /// A table also holds parts that play from this one never reaches, and play from those may be long or endless.
    pub fn by_table(&mut self, part: &Part, budget: &Budget) -> Result<Option<u64>> {
        self.search.shortcut_mut().tabulate(part, budget)
    }

    /// The value of an existing part by a memoised search.
    pub fn by_search(&mut self, part: &Part, budget: &Budget) -> Result<u64> {
        self.quick_value(part, budget)?.map_or_else(|| self.search.value(part, budget), Ok)
    }

    /// The values of all parts of a kind with field `i` in `0..=max[i]`.
    pub fn table(&mut self, kind: KindId, max: &[u64], budget: &Budget) -> Result<TableView<'_>> {
        let Dense { tables, outside, .. } = self.search.shortcut_mut();
        tables.fill(kind, max, &mut |part| outside.value(part, budget), budget)
    }

    /// The tables filled so far.
    pub fn tables(&self) -> &Tables {
        &self.search.shortcut().tables
    }

    /// The same, to extend.
    pub fn tables_mut(&mut self) -> &mut Tables {
        &mut self.search.shortcut_mut().tables
    }

    /// How many moves of an existing part leave the value `target`, and the first `limit` of them.
    pub fn moves_to(&mut self, part: &Part, target: u64, limit: usize, budget: &Budget) -> Result<MovesTo> {
        let Dense { tables, outside, .. } = self.search.shortcut_mut();
        if tables.known(part).is_some() {
            return tables.moves_to(part, target, limit, &mut |part| outside.value(part, budget), budget);
        }
        let mut found = MovesTo::default();
        self.moves.of(&Key::of(part), budget, |rule, terms| {
            let mut value = 0;
            for (key, _) in present(terms).filter(|(_, copies)| copies.bit(0)) {
                value ^= self.search.value_of(key, budget)?;
            }
            if value == target {
                found.count += 1;
                let made = || RuleMove { rule, result: to_position(terms, &self.rules) };
                found.first.extend((found.first.len() < limit).then(made));
            }
            Ok(())
        })?;
        Ok(found)
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.search.nodes() + self.search.shortcut().outside.nodes()
    }
}

fn steps_if_it_fits(forecast: &Forecast, budget: &Budget) -> u64 {
    budget.reserve(usize::try_from(forecast.bytes).unwrap_or(usize::MAX)).map_or(u64::MAX, |()| forecast.steps)
}

fn is_worth_runs(part: &Part) -> bool {
    part.numbers().any(|size| size.bit_len() > FEWEST_RUN_BITS)
}
