//! What the planner of long loops draws on: values, tables and laws.

use std::sync::Arc;
use std::time::{Duration, Instant};

use grundy_automata::{Algebra, Numeration, Order};
use grundy_core::{Error, Int, Result, Source};
use grundy_count::{Backend, KnownLaw, LawBody, Need, WinningMoves};
use grundy_laws::{About, Advance, Body, Finding, Goal, Law};
use grundy_rules::{ClosedForm, Oracle, Part, Position, RuleMove};

use super::race::CHEAP;
use super::{Grounds, Inquiry};

/// The steps that turning a formula into an automaton may take. Past that it is translated where it is used.
const FORMULA_STEPS: u64 = 3_000_000;

/// A law that the planner holds, and what an answer that uses it has to say.
pub(crate) struct LentLaw {
    law: Arc<KnownLaw>,
    finding: Finding,
    grounds: Grounds,
}

impl Inquiry<'_> {
    /// Hunts until a law is proved. Without a `patience` it hunts to the end, and then takes the best conjecture.
    fn seek(&mut self, goal: &Goal, patience: Option<u64>) -> Result<Option<Finding>> {
        let started = Instant::now();
        let worth = patience.map_or(Duration::MAX, |steps| Duration::from_nanos(steps.saturating_mul(10)));
        while self.knowledge.hunt.proved(goal).is_none()
            && self.hunt_round(goal, worth.saturating_sub(started.elapsed()))? == Advance::Open
        {}
        let proved = self.knowledge.hunt.proved(goal).map(Finding::Proved);
        let best = proved.or_else(|| patience.is_none().then(|| self.knowledge.hunt.best(goal)).flatten());
        Ok(best.map(|best| self.fit_for_counting(best)))
    }

    /// Nothing can be counted with a recurrence, but the same law may be known in another form.
    fn fit_for_counting(&self, best: Finding) -> Finding {
        let is_recurrence = |it: &Finding| matches!(it.law().body(), Body::Formula(formula) if formula.is_recurrence());
        let is_twin = |it: &Finding| (it.law().subject(), it.status()) == (best.law().subject(), best.status());
        let laws = if is_recurrence(&best) { self.knowledge.hunt.laws() } else { Vec::new() };
        laws.into_iter().find(|it| is_twin(it) && !is_recurrence(it)).unwrap_or(best)
    }

    fn body_of(&self, law: &Law) -> Result<LawBody> {
        let automaton = |budget| {
            let algebra = Algebra::new(law.numeration().unwrap_or(Numeration::Base(2)), Order::Msd, budget);
            law.automaton(self.rules, &algebra, budget).map(LawBody::Automaton)
        };
        match law.body() {
            Body::Period(period) => {
                let values = period.values().map(|value| value.unwrap_or(0).into()).collect();
                Ok(LawBody::Period { values, preperiod: period.preperiod(), saltus: period.saltus() })
            }
            Body::Formula(formula) => automaton(&self.budget.attempt().with_steps(FORMULA_STEPS)).or_else(|_| {
                let names: Vec<&str> = law.subject().names().iter().map(String::as_str).collect();
                let expression = self.rules.question(Source::new("law", formula.body()), &names, &self.budget)?;
                let closed =
                    ClosedForm::new(expression).ok_or_else(|| Error::out_of_reach("the law is a recurrence"))?;
                Ok(LawBody::Expression(Arc::new(closed)))
            }),
            _ => automaton(&self.budget),
        }
    }
}

impl Backend for Inquiry<'_> {
    fn value(&mut self, position: &Position) -> Result<Int> {
        Oracle::value(self, position)
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        Oracle::wins(self, position)
    }

    fn moves_to(&mut self, part: &Part, value: &Int, limit: usize) -> Result<Option<(Int, Vec<RuleMove>)>> {
        if self.knowledge.exact.known(part).is_none() {
            // A table that is all but at hand is worth extending.
            let Some(steps) = self.knowledge.exact.cost(part, &self.budget).filter(|&steps| steps <= CHEAP) else {
                return Ok(None);
            };
            self.knowledge.exact.value(part, &self.budget)?;
            self.knowledge.lookahead.follow(part, steps, &mut self.knowledge.exact, &self.budget);
        }
        // Values that are worked out in full fit in a word, and so do their sums.
        let Ok(value) = u64::try_from(value) else { return Ok(Some((Int::ZERO, Vec::new()))) };
        let found = self.knowledge.exact.moves_to(part, value, limit, &self.budget)?;
        Ok(Some((found.count.into(), found.first)))
    }

    fn misere_moves(&mut self, position: &Position, limit: usize) -> Result<Option<WinningMoves>> {
        self.moves_as_nim_heaps(&position.clone().normalised(), limit)
    }

    fn has_moves_at_hand(&self, part: &Part) -> bool {
        self.knowledge.exact.tables().is_in_runs(part)
    }

    fn law(&mut self, need: &Need, patience: Option<u64>) -> Result<Arc<KnownLaw>> {
        let goal = match need {
            Need::Value(kind) => Goal::Values(*kind),
            Need::Outcome(kinds) => Goal::Outcomes(kinds.clone()),
        };
        let Some(finding) = self.seek(&goal, patience)?.filter(|finding| self.trusts(finding)) else {
            let obstacle = self.knowledge.hunt.obstacle(&goal);
            return Err(Error::out_of_reach(obstacle.unwrap_or_else(|| "no law was found".to_owned())));
        };
        let is_same =
            |lent: &&LentLaw| lent.finding.status() == finding.status() && lent.finding.law() == finding.law();
        if let Some(lent) = self.knowledge.lent.iter().find(is_same) {
            return Ok(lent.law.clone());
        }
        let subject = finding.law().subject();
        let about = match subject.about() {
            About::Value => Need::Value(subject.kinds()[0]),
            About::Outcome => Need::Outcome(subject.kinds().to_vec()),
        };
        let law = Arc::new(KnownLaw { about, status: finding.status(), body: self.body_of(finding.law())? });
        let mut grounds = Grounds::default();
        grounds.rest_on(&finding);
        self.knowledge.lent.push(LentLaw { law: law.clone(), finding, grounds });
        Ok(law)
    }

    fn rely_on(&mut self, law: &Arc<KnownLaw>) {
        if self.relied_on.iter().any(|earlier| Arc::ptr_eq(earlier, law)) {
            return;
        }
        self.relied_on.push(law.clone());
        self.grounds.status = self.grounds.status.weakest(law.status);
        if let Some(lent) = self.knowledge.lent.iter().find(|lent| Arc::ptr_eq(&lent.law, law)) {
            self.grounds.mention(lent.grounds.clone());
            self.adopted.push(lent.finding.clone());
        }
    }
}
