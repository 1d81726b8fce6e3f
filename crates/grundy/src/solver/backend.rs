//! What the planner of long loops draws on: values, tables and laws.

use std::sync::Arc;

use grundy_automata::{Algebra, Numeration, Order};
use grundy_core::{Error, Int, Result, Source};
use grundy_count::{Backend, LawBody, LawForCounting, Need, Thresholds, UNKNOWN, WinningMoves};
use grundy_kernel::{Body, Law};
use grundy_minimax::Aim;
use grundy_rules::ir::{KindId, Measure};
use grundy_rules::{ClosedForm, Impartial, Oracle, Part, Partizan, Position, RuleMove, State};
use grundy_values::CanonicalForm;
use grundy_values::misere::{Class, Quotient};

use super::Solver;
use crate::evidence::{Evidence, StoredLaw};
use crate::goal::Goal;
use crate::policy;

impl Solver<'_> {
    /// Works on a law to count by. A fault that rules out a law may lie where the loop never goes, so it is no error.
    fn seek_countable_law(&mut self, need: &Need, worth: u64) {
        _ = self.pursue(vec![Goal::Countable(need.clone())], worth);
        // The search for outcomes leaves that for values at a recurrence, but another form would serve them too.
        if let Need::Outcome(kinds) = need
            && let [kind] = kinds[..]
            && self.store.laws.proved(need).is_none()
            && self.store.laws.has_only_a_recurrence(&Need::Value(kind))
        {
            _ = self.pursue(vec![Goal::Countable(Need::Value(kind))], worth);
        }
    }

    fn body_of(&self, law: &Law) -> Result<LawBody> {
        let automaton = |budget| {
            let algebra = Algebra::new(law.numeration().unwrap_or(Numeration::Base(2)), Order::Msd, budget);
            law.automaton(self.rules, &algebra, budget).map(LawBody::Automaton)
        };
        match law.body() {
            Body::Period(period) => Ok(LawBody::Period(period.clone())),
            Body::Formula(formula) => {
                automaton(&self.budget.attempt().with_steps(policy::FORMULA_STEPS)).or_else(|_| {
                    let names: Vec<&str> = law.subject().names().iter().map(String::as_str).collect();
                    let expression = self.rules.question(Source::new("law", formula.body()), &names, &self.budget)?;
                    let closed =
                        ClosedForm::new(expression).ok_or_else(|| Error::out_of_reach("the law is a recurrence"))?;
                    Ok(LawBody::Expression(Arc::new(closed)))
                })
            }
            _ => automaton(&self.budget),
        }
    }
}

impl Backend for Solver<'_> {
    fn thresholds(&self) -> &'static Thresholds {
        &policy::COUNTING
    }

    fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Int> {
        Oracle::value(self, impartial, position)
    }

    fn value_of_heaps(&mut self, impartial: Impartial, kind: KindId, heaps: &[u64]) -> Result<Int> {
        self.total_of_heaps(impartial, kind, heaps)
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        Oracle::wins(self, position)
    }

    fn measure(&mut self, measure: Measure, state: &State) -> Result<Int> {
        self.measure_of(measure, state)
    }

    fn canonical_forms(&mut self, partizan: Partizan, positions: &[Position]) -> Result<Vec<CanonicalForm>> {
        self.forms_of(partizan, positions)
    }

    fn genus(&mut self, position: &Position) -> Result<String> {
        self.genus_of(position)
    }

    fn misere_classes(&mut self, positions: &[Position]) -> Result<Option<(Quotient, Vec<Class>)>> {
        self.classes_of(positions)
    }

    fn values_at_hand(&self, impartial: Impartial, kind: KindId, fields: &[&[i64]], values: &mut [i64]) {
        self.store.exact.values(impartial).tables().read(kind, fields, values, UNKNOWN);
        // Any other law takes too long to try on items that a condition leaves out.
        if let Some(Body::Period(period)) = self.adopted_law(&Need::Value(kind)).map(Law::body) {
            for (value, &n) in values.iter_mut().zip(fields[0]).filter(|(value, n)| **value == UNKNOWN && **n >= 0) {
                *value = match period.saltus() {
                    0 => period.entry_without_saltus(n as u64).map(i64::from),
                    _ => period.entry(&n.into()).and_then(|entry| entry.try_into().ok()),
                }
                .unwrap_or(UNKNOWN);
            }
        }
    }

    fn outcomes_at_hand(&self, impartial: Impartial, kind: KindId, fields: &[&[i64]], values: &mut [i64]) {
        let minimax = &self.store.whole.minimax;
        if !minimax.read_outcomes(kind, fields, values) {
            self.values_at_hand(impartial, kind, fields, values);
            minimax.read_outcomes(kind, fields, values);
        }
    }

    fn is_in_table(&self, part: &Part) -> bool {
        self.rules.impartial().is_some_and(|impartial| self.store.exact.values(impartial).known(part).is_some())
    }

    /// A loop reaches most of a table, even where play from one part does not.
    fn table_steps(&self, part: &Part) -> Option<u64> {
        let impartial = self.rules.impartial().filter(|_| self.adopted_law(&Need::Value(part.kind)).is_none())?;
        let corner: Option<Vec<u64>> = part.numbers().map(|field| field.try_into().ok()).collect();
        self.store.exact.values(impartial).table_forecast(part.kind, &corner?, &self.budget)
    }

    fn sieve_steps(&mut self, corner: &Part, table_steps: u64, rounds: u64) -> Option<u64> {
        let worth = table_steps / policy::SIEVE_WEIGHT;
        if worth <= policy::CHEAP || self.rules.kinds()[corner.kind].condition.is_some() {
            return None;
        }
        let (state, whole) = (self.rules.start_at(&corner.clone().into()), &mut self.store.whole);
        let packing_steps = worth.min(rounds).min(policy::SECOND);
        if !whole.minimax.is_packed(&state) && whole.price_of_packing(1) < packing_steps {
            whole.pack(&state, &self.budget.attempt().with_steps(packing_steps)).ok()?;
        }
        whole.minimax.table_forecast(&Aim::Result, &state, &self.budget).filter(|&steps| steps < worth)
    }

    fn sieve(&mut self, corner: &Part, along: Option<usize>) -> Result<()> {
        let state = self.rules.start_at(&corner.clone().into());
        if self.store.whole.minimax.is_packed(&state) {
            along.into_iter().for_each(|field| self.store.whole.minimax.lay_sieve_along(field));
            self.store.whole.work(|minimax| minimax.by_table(&Aim::Result, &state, &self.budget))?;
        }
        Ok(())
    }

    fn moves_to(&mut self, part: &Part, value: &Int, limit: usize) -> Result<Option<(Int, Vec<RuleMove>)>> {
        let Some(impartial) = self.rules.impartial() else { return Ok(None) };
        let values = self.store.exact.values(impartial);
        if values.known(part).is_none() {
            // A table that is all but at hand is worth extending. A forecast takes longer than a few moves by a law.
            let is_far = part.numbers().any(|size| *size > policy::COUNTING.most_tabulated.into());
            if is_far && self.adopted_law(&Need::Value(part.kind)).is_some()
                || values.forecast(part, &self.budget).is_none_or(|steps| steps > policy::CHEAP)
            {
                return Ok(None);
            }
            self.settle(Goal::Value(impartial, part.clone()))?;
        }
        // Values that are worked out in full fit in a word, and so do their sums.
        let Ok(value) = u64::try_from(value) else { return Ok(Some((Int::ZERO, Vec::new()))) };
        let found = self.store.exact.values_mut(impartial).moves_to(part, value, limit, &self.budget)?;
        Ok(Some((found.count.into(), found.first)))
    }

    fn misere_moves(&mut self, position: &Position, limit: usize) -> Result<Option<WinningMoves>> {
        let has_many = position.terms.iter().map(|(_, copies)| copies).sum::<Int>() > policy::FEW_NIM_HEAPS.into();
        let position = &position.clone().normalised();
        match if has_many { self.moves_as_nim_heaps(position, limit)? } else { None } {
            None => self.moves_by_quotient(position, limit),
            found => Ok(found),
        }
    }

    fn has_moves_at_hand(&self, part: &Part) -> bool {
        self.rules.impartial().is_some_and(|impartial| self.store.exact.values(impartial).tables().is_in_runs(part))
    }

    fn law(&mut self, need: &Need, steps: Option<u64>) -> Result<Arc<LawForCounting>> {
        if steps != Some(0) {
            self.seek_countable_law(need, steps.unwrap_or(u64::MAX));
        }
        let status = |stored: &Arc<StoredLaw>| stored.finding.status();
        let is_accepted =
            |it: &Arc<StoredLaw>| status(it) <= self.limits.accepts && (status(it).is_certain() || steps.is_none());
        let Some(stored) = self.store.laws.for_counting(need).filter(is_accepted) else {
            return Err(Error::out_of_reach(
                self.store.obstacle(need).unwrap_or_else(|| "no law was found".to_owned()),
            ));
        };
        if let Some(form) = stored.for_counting.get() {
            return Ok(form.clone());
        }
        let form = LawForCounting {
            about: stored.law().subject().need(),
            status: status(&stored),
            body: self.body_of(stored.law())?,
            is_slow_to_read: matches!(stored.law().body(), Body::Automaton(it) if it.reads_value() || it.fields() > 1),
        };
        Ok(stored.for_counting.get_or_init(|| Arc::new(form)).clone())
    }

    fn law_at_hand(&self, kind: KindId) -> Option<&Arc<LawForCounting>> {
        self.store.laws.proved(&Need::Value(kind))?.0.for_counting.get()
    }

    fn rely_on(&mut self, law: &Arc<LawForCounting>) {
        let stored = self.store.laws.behind(law);
        if !self.evidence.laws().any(|own| Arc::ptr_eq(own, stored)) {
            self.evidence.merge(Evidence::of_law(stored));
        }
    }
}
