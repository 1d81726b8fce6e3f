//! From a template to automata: which laws it needs, in which numeration, and in which digit order.

use std::ops::RangeInclusive;
use std::sync::Arc;

use grundy_automata::{Algebra, Automaton, Numeration, Order};
use grundy_core::{Budget, Error, Int, Result, Status, StopReason};
use grundy_logic::{Classes, Decider, Laws, Need, Translator, Var, Ways};

use super::counter::count_of;
use super::draft::{Draft, Drafter, Measure};
use super::jobs::Compiled;
use super::relation::Relation;
use super::template::{Fixed, Template};
use crate::effort::Effort;
use crate::planner::Planner;
use crate::{LawBody, LawForCounting};

/// How often a residue class is halved at most: enough for two names of 18 digits, or one of 1,000.
const MAX_SPLITS: usize = 4096;

/// A template's formulas.
struct Translation {
    numeration: Numeration,
    inputs: Vec<Var>,
    draft: Draft,
    laws: Vec<Arc<LawForCounting>>,
}

impl Planner<'_> {
    pub(super) fn compile(
        &mut self,
        template: &Template,
        fixed: &[Fixed],
        measure: &Measure,
        effort: Effort,
    ) -> Result<Compiled> {
        // A rehearsal with stand-ins shows any other obstacle before a long search for laws.
        self.translate(template, fixed, measure, None, |this, need| this.stand_in(need))?;
        let steps = effort.in_all.min(self.thresholds.last_automaton_steps);
        let translation = self.translate(template, fixed, measure, Some(steps), |this, need| this.law(need, effort))?;
        in_either_order(translation.numeration, self.thresholds.first_automaton_steps..=steps, self.budget, |algebra| {
            decide(&translation, algebra, self.budget)
        })
    }

    /// Translates again and again, each time with the law that was missing or in finer residue classes. Without any
    /// `steps` for the automata of inner counts, they get stand-ins.
    fn translate(
        &mut self,
        template: &Template,
        fixed: &[Fixed],
        measure: &Measure,
        steps: Option<u64>,
        mut supply: impl FnMut(&mut Self, &Need) -> Result<Arc<LawForCounting>>,
    ) -> Result<Translation> {
        let (mut known, mut asked, budget) = (Vec::<Arc<LawForCounting>>::new(), Vec::new(), self.budget);
        let (first, last) = (self.thresholds.first_automaton_steps, self.thresholds.last_automaton_steps);
        'laws: loop {
            let numerations = known
                .iter()
                .map(|law| if let LawBody::Automaton(law) = &law.body { Some(law.numeration()) } else { None });
            let numeration = numerations.flatten().next().unwrap_or(Numeration::Base(2));
            let most = steps.unwrap_or(last);
            let is_long = |law: &Arc<LawForCounting>| matches!(&law.body, LawBody::Period(it) if 4 * it.values().len() as u64 > most.isqrt());
            if most < last && known.iter().any(is_long) {
                return Err(Error::out_of_reach("the period is too long for a quick automaton"));
            }
            let laws = in_numeration(&known, numeration, &budget.clone().with_steps(most))?;
            let counter = |ways: &Ways, reduction| match steps {
                Some(steps) => {
                    in_either_order(numeration, first..=steps, budget, |algebra| count_of(ways, reduction, algebra))
                }
                None => one_tuple(ways.given().len() + 1, numeration, budget),
            };
            let (mut pending, mut whole, mut inputs) = (vec![Classes::default()], Draft::default(), Vec::new());
            let mut splits = 0;
            while let Some(classes) = pending.pop() {
                let translator = Translator::new(self.rules, numeration, &laws, budget);
                let mut translator = translator.counting_with(&counter).within_classes(classes);
                inputs.clear();
                let drafter = Drafter::new(&mut translator, &self.question.source, template, fixed, &mut inputs)?;
                match (drafter.draft(measure, &template.body), translator.unmet_need(), translator.halves()) {
                    (Ok(draft), ..) if draft.is_share(&translator) => {
                        whole.branches.extend(draft.branches);
                        whole.faults = whole.faults.or(draft.faults);
                    }
                    (Ok(_), ..) => {
                        return Err(Error::out_of_reach("no automaton divides by a lowest bit in an inner loop"));
                    }
                    (Err(_), Some(need), _) if !asked.contains(need) => {
                        known.push(supply(self, need)?);
                        asked.push(need.clone());
                        continue 'laws;
                    }
                    (Err(error), _, Some(halves))
                        if error.stop_reason() == Some(StopReason::OutOfReach)
                            && splits < MAX_SPLITS
                            && measure.is_unordered() =>
                    {
                        splits += 1;
                        pending.extend(halves);
                    }
                    (Err(error), ..) => return Err(error),
                }
            }
            return Ok(Translation { numeration, inputs, draft: whole, laws: known });
        }
    }

    /// A law of the right shape, and as easy to work with as any real one.
    fn stand_in(&self, need: &Need) -> Result<Arc<LawForCounting>> {
        let fields = |kind: &usize| self.rules.kinds()[*kind].fields.len();
        let arity = match need {
            Need::Value(kind) => fields(kind) + 1,
            Need::Outcome(kinds) => kinds.iter().map(fields).sum(),
        };
        let automaton = one_tuple(arity, Numeration::Base(2), self.budget)?;
        Ok(Arc::new(LawForCounting {
            about: need.clone(),
            status: Status::Conjectured,
            body: LawBody::Automaton(automaton),
            is_slow_to_read: false,
        }))
    }
}

fn one_tuple(arity: usize, numeration: Numeration, budget: &Budget) -> Result<Automaton> {
    let tracks: Vec<Var> = (0..arity as Var).collect();
    Algebra::new(numeration, Order::Msd, budget).among(&tracks, &[vec![Int::ONE; arity]])
}

/// Tries the two digit orders in turn, with more steps each round.
fn in_either_order<T>(
    numeration: Numeration,
    allowed: RangeInclusive<u64>,
    budget: &Budget,
    build: impl Fn(Algebra) -> Result<T>,
) -> Result<T> {
    let (mut orders, mut steps) = (vec![Order::Lsd, Order::Msd], *allowed.start());
    let mut obstacle = Error::out_of_reach("its automaton takes too long to build");
    while !orders.is_empty() && allowed.contains(&steps) {
        for order in orders.clone() {
            match build(Algebra::new(numeration, order, &budget.clone().with_steps(steps))) {
                Err(error) if error.stop_reason().is_some() && budget.check().is_ok() => {
                    if error.stop_reason() != Some(StopReason::Steps) {
                        orders.retain(|&other| other != order);
                        obstacle = error;
                    }
                }
                decided => return decided,
            }
        }
        steps *= 4;
    }
    Err(obstacle)
}

fn in_numeration(known: &[Arc<LawForCounting>], numeration: Numeration, budget: &Budget) -> Result<Laws> {
    let (mut laws, algebra) = (Laws::default(), Algebra::new(numeration, Order::Msd, budget));
    let graph = |period: &grundy_core::Period| {
        let values: Vec<u64> = period.entries().map(|entry| entry.unwrap_or(0).into()).collect();
        algebra.periodic(&values, period.preperiod(), period.saltus())
    };
    for law in known {
        match (&law.about, &law.body) {
            (about, LawBody::Expression(expression)) => laws.set_expression(about.clone(), expression.clone()),
            (Need::Value(kind), LawBody::Automaton(automaton)) => laws.set_value(*kind, automaton.clone(), budget)?,
            (Need::Outcome(kinds), LawBody::Automaton(automaton)) => laws.set_outcome(kinds, automaton.clone()),
            (Need::Value(kind), LawBody::Period(period)) => {
                laws.set_value(*kind, graph(period)?, budget)?;
            }
            (Need::Outcome(kinds), LawBody::Period(period)) => {
                let losses = algebra.and(&graph(period)?, &algebra.among(&[1], &[vec![Int::ZERO]])?)?;
                laws.set_outcome(kinds, algebra.exists(&losses, &[1])?);
            }
        }
    }
    Ok(laws)
}

fn decide(translation: &Translation, algebra: Algebra, budget: &Budget) -> Result<Compiled> {
    let Translation { inputs, draft, laws, .. } = translation;
    let mut decider = Decider::new(algebra);
    let faults = Some(decider.relation(&draft.faults, inputs)?).filter(|faults| !faults.is_empty());
    let mut relations = Vec::new();
    for branch in &draft.branches {
        let vars = [&inputs[..], &branch.vars].concat();
        let automaton = decider.relation(&branch.guard, &vars)?;
        if !automaton.is_empty() {
            relations.push(Relation::new(&smaller_order(automaton, budget), inputs.len(), &vars, branch, budget)?);
        }
    }
    Ok(Compiled { relations, faults, laws: laws.clone() })
}

/// The automaton or its reversal, if that is smaller and quickly found.
fn smaller_order(automaton: Automaton, budget: &Budget) -> Automaton {
    const STEPS_PER_NODE: u64 = 300;
    let attempt = budget.clone().with_steps(STEPS_PER_NODE * automaton.nodes() as u64);
    let algebra =
        Algebra::new(automaton.numeration(), automaton.order().reversed(), &attempt).with_node_limit(automaton.nodes());
    algebra.adopt(&automaton).ok().filter(|reversal| reversal.states() < automaton.states()).unwrap_or(automaton)
}
