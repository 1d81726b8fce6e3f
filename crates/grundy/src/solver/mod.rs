//! One question's use of the store and the scheduler.

mod backend;
mod byte_steps;
mod general;
mod measures;
mod misere;
mod moves;
mod oracle;
pub(crate) mod partizan;
mod related;
mod wording;

use grundy_core::{Budget, Error, Int, Result, Status};
use grundy_rules::Rules;

use crate::evidence::Evidence;
use crate::goal::{Goal, Relation};
use crate::method::Fact;
use crate::policy;
use crate::scheduler::{Limits, Scheduler};
use crate::store::Store;

/// Settles the goals of one question, and keeps what its answer has come to rest on.
pub(crate) struct Solver<'a> {
    pub rules: &'a Rules,
    pub store: &'a mut Store,
    scheduler: &'a mut Scheduler,
    pub budget: Budget,
    /// The budget without the share that is kept back.
    pub budget_for_laws: Budget,
    pub limits: Limits,
    pub evidence: Evidence,
}

/// An attempt that leaves some of each limit, to answer from what has been found by then.
pub(crate) fn keeping_back(budget: &Budget, share: f32) -> Budget {
    let most = budget.steps_left().map(|left| left - (left as f64 * f64::from(share)) as u64);
    most.into_iter().fold(budget.keeping_back(share), Budget::with_steps)
}

impl<'a> Solver<'a> {
    pub fn new(rules: &'a Rules, store: &'a mut Store, scheduler: &'a mut Scheduler, budget: &Budget) -> Solver<'a> {
        let law_fuel = if budget.time_limit().is_some() { u64::MAX } else { policy::LAW_FUEL };
        let limits = Limits {
            accepts: Status::Conjectured,
            law_fuel,
            is_hurried: false,
            is_beside_a_conjecture: false,
            notes: policy::MOST_NOTES,
        };
        let (budget, budget_for_laws) = (budget.clone(), keeping_back(budget, policy::KEPT_BACK));
        let mut evidence = Evidence::default();
        rules.remark().into_iter().for_each(|remark| evidence.remark(remark));
        Solver { rules, store, scheduler, budget, budget_for_laws, limits, evidence }
    }

    /// A solver that starts from the same laws, and whose answer may be less sure than this one's without weakening it.
    pub fn aside(&mut self, budget: &Budget) -> Solver<'_> {
        let (mut limits, mut evidence) = (self.limits.clone(), Evidence::default());
        limits.is_beside_a_conjecture |= self.evidence.status() == Status::Conjectured;
        self.evidence.laws().for_each(|law| evidence.merge(Evidence::of_law(law)));
        Solver { limits, evidence, ..Solver::new(self.rules, self.store, self.scheduler, budget) }
    }

    /// Does some work in a related game, and returns what that rests on.
    pub fn within<T>(&mut self, relation: &Relation, work: impl FnOnce(&mut Solver<'_>) -> T) -> (T, Evidence) {
        let store = self.store.related_mut(relation);
        let (budget, budget_for_laws, limits) =
            (self.budget.clone(), self.budget_for_laws.clone(), self.limits.clone());
        let (rules, scheduler, evidence) =
            (&store.rules.clone(), self.scheduler.related(relation), Evidence::default());
        let mut solver = Solver { rules, store, scheduler, budget, budget_for_laws, limits, evidence };
        let result = work(&mut solver);
        self.limits = solver.limits;
        (result, solver.evidence)
    }

    /// Settles a goal about a position or a table, and lets the answer rest on what that took.
    pub fn settle(&mut self, goal: Goal) -> Result<Int> {
        let Solver { store, scheduler, budget, budget_for_laws, limits, .. } = self;
        let mut pursue = |budget: &Budget, limits: &mut Limits| {
            budget.spend(policy::STEPS_PER_GOAL)?;
            scheduler.pursue(vec![goal.clone()], u64::MAX, store, budget, limits)
        };
        let mut found = pursue(
            if limits.is_hurried || limits.accepts == Status::Computed { budget } else { budget_for_laws },
            limits,
        );
        if matches!(found, Err(Error::Stopped(_)))
            && !limits.is_hurried
            && budget_for_laws.check().is_err()
            && budget.check().is_ok()
        {
            (limits.is_hurried, limits.law_fuel) = (true, 0);
            found = pursue(budget, limits);
        }
        let Fact { value, evidence } = found.map_err(|stop| self.store.with_obstacle(stop, &goal))?;
        self.evidence.merge(evidence);
        Ok(value)
    }

    /// Works on goals about all sizes until they have ended or had `worth` steps each. Their results are in the store,
    /// so only bad input is an error.
    pub fn pursue(&mut self, goals: Vec<Goal>, worth: u64) -> Result<()> {
        match self.scheduler.pursue(goals, worth, self.store, &self.budget_for_laws, &mut self.limits) {
            Err(fault @ Error::Input(_)) => Err(fault),
            _ => Ok(()),
        }
    }
}
