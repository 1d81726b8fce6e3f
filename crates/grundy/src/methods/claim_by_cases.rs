//! Checks a claim case by case, and as far as any refuted guess at a law was right.

use grundy_core::{Budget, Int, Result, Status};
use grundy_discover::{Learner, side_for};
use grundy_kernel::{CaseCheck, Decision, Need, counterexample_up_to};
use grundy_rules::ir::{Expr, Measure};
use grundy_rules::{Impartial, Interpreter, Oracle, Part, Partizan, Position, State};
use grundy_values::CanonicalForm;

use crate::evidence::Evidence;
use crate::goal::Goal;
use crate::method::{Method, Poll, Task, Turn, task};
use crate::store::Store;

pub(crate) struct ClaimByCases {
    /// Its last round once laws have given up.
    pub last_round: usize,
    /// The same where the guard excuses every case past `sight` times the sizes checked so far.
    pub last_round_in_sight: usize,
    pub sight: usize,
}

impl Method for ClaimByCases {
    fn start(&self, goal: &Goal, _: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (&Goal::Claim(index), &ClaimByCases { last_round, last_round_in_sight, sight }) = (goal, self) else {
            return Ok(None);
        };
        let mut check = None;
        task(None, move |turn, store| {
            let (rules, claim, steps) = (store.rules.clone(), store.claims[index].claim.clone(), turn.steps());
            let check = match &mut check {
                Some(check) => check,
                none => none.insert(CaseCheck::new(
                    &rules,
                    &claim,
                    grundy_core::StepBudget { steps: 4 * steps.steps, ..steps },
                )?),
            };
            let mut decision = steps.survive(check_cases(check, index, &turn, store))?.ok().flatten();
            for failure in store.learners.iter().filter_map(Learner::furthest_failure) {
                if decision.is_none() {
                    decision = steps
                        .survive(counterexample_up_to(&rules, &claim, failure, steps))?
                        .ok()
                        .flatten()
                        .map(Decision::FailsAt);
                }
            }
            let record = &mut store.claims[index];
            let is_in_sight =
                check.guarded_size().is_some_and(|size| *size < Int::from(check.checked_below().max(1) * sight));
            let is_last = record.obstacle.is_some()
                && turn.round.number >= if is_in_sight { last_round_in_sight } else { last_round };
            record.decision = decision;
            Ok(if record.decision.is_some() || is_last {
                Poll::stored_if(record.decision.is_some())
            } else {
                Poll::OutOfFuel
            })
        })
    }
}

/// Checks further sizes, until the round's steps end or its table would.
fn check_cases(check: &mut CaseCheck, index: usize, turn: &Turn<'_>, store: &mut Store) -> Result<Option<Decision>> {
    let (budget, question) = (&turn.steps().attempt(), &store.claims[index].claim.question);
    let asks = question.expr.walk().any(Expr::is_query);
    let (end, mut has_evidence) =
        (2 * side_for(turn.round.scale.table_bits, question.free), store.claims[index].checked_to.is_some());
    while check.checked_below() < end {
        let heard = |oracle: &mut Certain<'_>, exists: bool| {
            has_evidence |= (std::mem::take(&mut oracle.was_asked) || !asks) && exists
        };
        if let Some(decision) = check.check_next_size(&mut Certain::new(store, budget), heard, budget)? {
            return Ok(Some(decision));
        }
        store.claims[index].checked_to = has_evidence.then(|| check.checked_below() as u64 - 1);
    }
    Ok(None)
}

/// Answers from proved laws, and otherwise from the rules.
pub(super) struct Certain<'a> {
    store: &'a mut Store,
    budget: &'a Budget,
    was_asked: bool,
}

impl<'a> Certain<'a> {
    pub fn new(store: &'a mut Store, budget: &'a Budget) -> Certain<'a> {
        Certain { store, budget, was_asked: false }
    }

    fn by_law(&self, need: &Need, part: &Part) -> Option<Result<Int>> {
        Some(self.store.laws.proved(need)?.1.value(&part.ints()?, self.budget))
    }

    fn part_value(&mut self, impartial: Impartial, part: &Part) -> Result<Int> {
        if let Some(value) = self.by_law(&Need::Value(part.kind), part) {
            return value;
        }
        let values = self.store.exact.values_mut(impartial);
        let fits =
            values.known(part).is_none() && values.forecast(part, self.budget).is_some_and(|steps| steps < u64::MAX);
        let tabulated = if fits { values.by_table(part, self.budget)? } else { None };
        tabulated.map_or_else(|| values.by_search(part, self.budget), Ok).map(Int::from)
    }
}

impl Oracle for Certain<'_> {
    fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Int> {
        self.was_asked = true;
        impartial.total(position, |part| self.part_value(impartial, part))
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        self.was_asked = true;
        if let [(part, copies)] = &position.terms[..]
            && let Some(outcome) = copies.is_one().then(|| self.by_law(&Need::Outcome(vec![part.kind]), part)).flatten()
        {
            return Ok(!outcome?.is_zero());
        }
        if let Some(wins) = self.store.misere.quotient_for(position).and_then(|proof| proof.mover_wins(position)) {
            return Ok(wins);
        }
        match self.store.rules.impartial() {
            Some(impartial) => Ok(!self.value(impartial, position)?.is_zero()),
            None if self.store.rules.convention().is_plain() => self.store.exact.wins(position, self.budget),
            None => Ok(self.measure(Measure::Wins, &self.store.rules.start_at(position))?.is_one()),
        }
    }

    fn canonical_form(&mut self, partizan: Partizan, position: &Position) -> Result<CanonicalForm> {
        self.was_asked = true;
        let (values, meter) = (self.store.partizan(partizan), &mut self.budget.meter());
        values.missing([position], Status::Computed).iter().try_for_each(|part| values.compute(part, self.budget))?;
        let total = values.total(values.terms(position, &mut Evidence::default()), meter)?;
        values.forms.export(total, meter)
    }

    fn genus(&mut self, position: &Position) -> Result<String> {
        self.was_asked = true;
        Ok(self.store.exact.genus(position, self.budget)?.to_string())
    }

    fn measure(&mut self, measure: Measure, state: &State) -> Result<Int> {
        self.was_asked = true;
        let Store { rules, verdicts, .. } = &mut *self.store;
        verdicts.measure(rules, &mut Interpreter::new(rules, self.budget), measure, state)
    }

    fn winning_moves(&mut self, position: &Position) -> Result<Int> {
        let (rules, mut count) = (self.store.rules.clone(), Int::ZERO);
        self.wins(position)?;
        for (index, (part, copies)) in position.terms.iter().enumerate().filter(|(_, term)| !term.1.is_zero()) {
            Interpreter::new(&rules, self.budget).moves(part, |found| {
                count += copies * u8::from(!self.wins(&position.after_move(index, &found.result))?);
                Ok(())
            })?;
        }
        Ok(count)
    }
}
