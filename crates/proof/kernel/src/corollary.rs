//! Laws that follow from one that is proved.

use grundy_core::{Error, Int, Period, Periodicity, Result, Source, StepBudget};
use grundy_logic::{Decider, Formula, Laws, Linear, Translator, Var};

use crate::any_position::{General, constant};
use crate::claim::{Decision, decide};
use crate::orders::in_either_order;
use crate::statement::{accepts, numeration_of};
use crate::{Body, Law, Proved};

impl Proved {
    /// Proves another law of the same subject from this one, or finds the least fields at which they differ.
    pub fn implies(&self, law: &Law, steps: StepBudget<'_>) -> Result<Result<Proved, Vec<Int>>> {
        let rules = self.rules();
        assert_eq!(self.subject(), law.subject());
        let difference = match law.body() {
            Body::Formula(formula) if formula.is_recurrence() => {
                formula.check_params(rules)?;
                let claim = rules.claim(Source::new("law", formula.claim()), steps.budget)?;
                match decide(rules, &claim, &[self], steps)? {
                    Decision::Holds(_) => None,
                    Decision::FailsAt(fields) | Decision::Undefined(fields) => Some(fields),
                    Decision::Needs(_) => return Err(Error::out_of_reach("the recurrence needs another law")),
                }
            }
            _ => in_either_order(numeration_of([self.premise(), law]), steps, |algebra, budget| {
                let mut translator = Translator::new(rules, algebra.numeration(), &Laws::default(), budget);
                let (position, value) = (General::new(rules, &mut translator, self.subject())?, translator.fresh());
                let gives =
                    |law: &Law| law.graph(rules, &algebra, budget).map(|graph| accepts(&graph, position.with(value)));
                let differs = Formula::exists(&[value], !gives(self.premise())?.iff(gives(law)?));
                Decider::new(algebra).witness(&position.exists.and(differs), &position.fields)
            })?,
        };
        let law = law.clone().repeating(self.periodicity());
        Ok(difference.map_or_else(|| Ok(self.corollary(law)), Err))
    }

    /// This law of one field with its least period and preperiod, if its values from `far` on keep the least period
    /// that they start with, which is `tail`.
    pub fn with_period(&self, far: &Int, tail: &Period, steps: StepBudget<'_>) -> Result<Option<Proved>> {
        let rules = self.rules();
        let Periodicity { period, saltus, .. } = tail.periodicity();
        let preperiod = in_either_order(numeration_of([self.premise()]), steps, |algebra, budget| {
            let graph = self.premise().graph(rules, &algebra, budget)?;
            let mut translator = Translator::new(rules, algebra.numeration(), &Laws::default(), budget);
            let now = General::new(rules, &mut translator, self.subject())?;
            let later = General::new(rules, &mut translator, self.subject())?;
            let (value, later_value) = (translator.fresh(), translator.fresh());
            let has =
                |position: &General, value: Var| position.exists.clone().and(accepts(&graph, position.with(value)));
            let mut exceeds = |high: Var, low: Var, gap: u64| {
                translator.equal(&Linear::var(high), &(Linear::var(low) + constant(gap)))
            };
            let shifted = [exceeds(later.fields[0], now.fields[0], period)?, exceeds(later_value, value, saltus)?];
            let repeats =
                Formula::exists(&[later.fields[0], later_value], Formula::all(shifted).and(has(&later, later_value)));
            let breaks = Formula::exists(&[value], !has(&now, value).iff(repeats));
            let breaks = Decider::new(algebra).relation(&breaks, &now.fields)?;
            Ok(if breaks.is_empty() { Some(Int::ZERO) } else { breaks.greatest(0, budget)?.map(|last| last + 1) })
        })?;
        // Any shorter period of the law would have shown in the tail, provided that the tail lies past the preperiod.
        let Some(preperiod) = preperiod.filter(|from| from <= far).and_then(|from| from.try_into().ok()) else {
            return Ok(None);
        };
        Ok(Some(self.corollary(self.law().clone().repeating(Some(Periodicity { preperiod, period, saltus })))))
    }
}
