//! What is known of the canonical forms of a game with two sides.

use std::sync::Arc;

use grundy_core::{Budget, Int, Meter, Result, Status, StopReason};
use grundy_generalise::{FormFamily, FormLaw, FormSearch};
use grundy_partizan::PartValues;
use grundy_rules::{Interpreter, Part, Position, Rules};
use grundy_values::{Form, Forms, Side, Sum, SumSearch};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::evidence::Evidence;

/// The values whose sum a part is worth.
struct Known {
    summands: SmallVec<[Form; 2]>,
    /// That of the law which gave them, if one did.
    evidence: Option<Arc<Evidence>>,
}

pub(crate) struct PartizanValues {
    rules: Rules,
    pub forms: Forms,
    engine: PartValues,
    known: FxHashMap<Part, Known>,
    sums: SumSearch,
    /// The laws that have been found, the proved ones first.
    laws: Vec<(Arc<FormLaw>, Arc<Evidence>)>,
    searches: FxHashMap<FormFamily, FormSearch>,
    /// What exact work on the last parts asked for would take in all, at its pace so far.
    pub projected_steps: u64,
    pub has_used_a_conjecture: bool,
}

impl PartizanValues {
    pub fn new(rules: &Rules) -> PartizanValues {
        let (forms, engine, known, sums, laws, searches, projected_steps, has_used_a_conjecture) = Default::default();
        let mut values = PartizanValues {
            rules: rules.clone(),
            forms,
            engine,
            known,
            sums,
            laws,
            searches,
            projected_steps,
            has_used_a_conjecture,
        };
        (0..rules.kinds().len()).filter_map(|kind| FormLaw::of_a_stalk(rules, kind)).for_each(|law| values.keep(law));
        values
    }

    fn keep(&mut self, law: FormLaw) {
        let evidence = Evidence::of_form_law(&self.rules, &law);
        self.laws.push((Arc::new(law), Arc::new(evidence)));
        self.laws.sort_by_key(|(law, _)| law.status());
    }

    pub fn laws(&self) -> impl Iterator<Item = &Arc<FormLaw>> {
        self.laws.iter().map(|(law, _)| law)
    }

    /// Reads the values of parts off the laws that are as sure as `accepts`, up to the first part that none covers.
    pub fn read_by_laws<'p>(
        &mut self,
        parts: &'p [Part],
        accepts: Status,
        budget: &Budget,
    ) -> Result<Option<&'p Part>> {
        let (rules, meter) = (&self.rules.clone(), &mut budget.meter());
        let interpreter = &mut Interpreter::new(rules, budget);
        'parts: for part in parts {
            meter.add(20)?;
            if self.has(part, accepts) {
                continue;
            }
            for (law, evidence) in self.laws.iter().filter(|(law, _)| law.status() <= accepts) {
                if let Some(form) = law.at(part, interpreter, &mut self.forms, meter)? {
                    self.known
                        .insert(part.clone(), Known { summands: smallvec![form], evidence: Some(evidence.clone()) });
                    self.has_used_a_conjecture |= !law.status().is_certain();
                    continue 'parts;
                }
            }
            return Ok(Some(part));
        }
        Ok(None)
    }

    /// Gives a round to the search, among those for these families, that has had the least. Returns about the steps of
    /// that round, or `None` if no search had one left.
    pub fn seek_law(&mut self, families: &[FormFamily], wants_a_proof: bool, budget: &Budget) -> Result<Option<u64>> {
        let PartizanValues { rules, forms, engine, searches, .. } = self;
        let mut next = |family: &FormFamily| {
            let search = searches.entry(family.clone()).or_insert_with(|| FormSearch::new(rules, family));
            search.next_steps().filter(|_| !wants_a_proof || search.may_prove())
        };
        let Some((steps, family)) = families.iter().filter_map(|it| Some((next(it)?, it))).min_by_key(|it| it.0) else {
            return Ok(None);
        };
        let mut exact = |part: &Part, budget: &Budget| {
            engine.value(rules, part, forms, budget).and_then(|form| forms.export(form, &mut budget.meter()))
        };
        let found = searches.get_mut(family).expect("it has just been made").advance(&mut exact, budget);
        self.freeing_memory(found)?.into_iter().for_each(|law| self.keep(law));
        Ok(Some(steps))
    }

    /// How many positions have been evaluated.
    pub fn nodes(&self) -> u64 {
        self.engine.positions()
    }

    /// Whether the value of a part is known, at least as surely as `accepts`.
    pub fn has(&self, part: &Part, accepts: Status) -> bool {
        self.known.get(part).is_some_and(|known| known.evidence.as_ref().is_none_or(|it| it.status() <= accepts))
    }

    /// The different parts of some positions whose values are not known so surely.
    pub fn missing<'p>(&self, positions: impl IntoIterator<Item = &'p Position>, accepts: Status) -> Arc<[Part]> {
        let parts = positions.into_iter().flat_map(Position::present).map(|(part, _)| part);
        let mut missing = Vec::from_iter(parts.filter(|part| !self.has(part, accepts)));
        missing.sort_unstable();
        missing.dedup();
        missing.into_iter().cloned().collect()
    }

    /// Works out the value of a part from the rules. If it stops, a second call goes on from there.
    pub fn compute(&mut self, part: &Part, budget: &Budget) -> Result<()> {
        let summands = self.engine.components(&self.rules, part, &mut self.forms, budget);
        let summands = self.freeing_memory(summands)?.into();
        self.known.insert(part.clone(), Known { summands, evidence: None });
        Ok(())
    }

    /// Work that has run out of memory holds what would starve everything else.
    fn freeing_memory<T>(&mut self, result: Result<T>) -> Result<T> {
        if result.as_ref().is_err_and(|stop| stop.stop_reason() == Some(StopReason::Memory)) {
            (self.engine, self.forms) = (PartValues::new(), self.forms.fork());
            self.sums.forget_results();
        }
        result
    }

    /// The values that make up a position whose parts are known, with their copies.
    pub fn terms(&self, position: &Position, evidence: &mut Evidence) -> Vec<(Form, Int)> {
        let (mut terms, mut last_law) = (Vec::new(), None);
        for (part, copies) in position.present() {
            let known = &self.known[part];
            terms.extend(known.summands.iter().map(|&form| (form, copies.clone())));
            if let Some(law) = known.evidence.as_ref().filter(|&law| last_law.is_none_or(|it| !Arc::ptr_eq(it, law))) {
                evidence.merge(Evidence::clone(law));
                last_law = Some(law);
            }
        }
        terms
    }

    /// The value of a sum.
    pub fn total(&mut self, terms: Vec<(Form, Int)>, meter: &mut Meter) -> Result<Form> {
        let total = self.forms.total_of_copies(terms, meter);
        self.freeing_memory(total)
    }

    /// A sum with more terms, which may have negative copies.
    pub fn extended(&mut self, mut sum: Sum, terms: &[(Form, Int)], meter: &mut Meter) -> Result<Sum> {
        terms.iter().try_for_each(|(form, copies)| self.sums.add(&mut self.forms, &mut sum, *form, copies, meter))?;
        Ok(sum)
    }

    pub fn mover_wins(&mut self, sum: &Sum, mover: usize, meter: &mut Meter) -> Result<bool> {
        let wins = self.sums.mover_wins(&mut self.forms, sum, Side::BOTH[mover], meter);
        self.freeing_memory(wins)
    }
}
