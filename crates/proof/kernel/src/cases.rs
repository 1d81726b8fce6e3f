//! Checks a claim case by case. That proves it if its guard lets only finitely many cases through.

use grundy_core::{Budget, Int, Result, StepBudget, next_point};
use grundy_rules::{Claim, Interpreter, Oracle, Rules};

use crate::Proved;
use crate::claim::{Decision, guarded_size};

/// How far the cases of a claim have been checked.
pub struct CaseCheck {
    rules: Rules,
    claim: Claim,
    /// The claim holds wherever every free name is below this.
    checked_below: usize,
    /// Past this size its guard excuses every case.
    guarded_size: Option<Int>,
}

impl CaseCheck {
    /// A check of no case yet.
    pub fn new(rules: &Rules, claim: &Claim, steps: StepBudget<'_>) -> Result<CaseCheck> {
        let guarded_size = steps.survive(guarded_size(rules, claim, steps))?.ok().flatten();
        Ok(CaseCheck { rules: rules.clone(), claim: claim.clone(), checked_below: 0, guarded_size })
    }

    /// The claim holds wherever every free name is below this.
    pub fn checked_below(&self) -> usize {
        self.checked_below
    }

    /// The size past which the guard excuses every case, if there is one.
    pub fn guarded_size(&self) -> Option<&Int> {
        self.guarded_size.as_ref()
    }

    /// Checks the cases of the next size, in the order of counterexamples, and tells `heard` of each whether its
    /// parts exist. The oracle is trusted as a `computed` answer is: it must give only what is certain.
    pub fn check_next_size<O: Oracle>(
        &mut self,
        oracle: &mut O,
        mut heard: impl FnMut(&mut O, bool),
        budget: &Budget,
    ) -> Result<Option<Decision>> {
        let mut interpreter = Interpreter::new(&self.rules, budget);
        for values in with_largest(self.checked_below, self.claim.question.free) {
            budget.spend(30)?;
            match interpreter.claim_holds(&self.claim, &values, oracle)? {
                Some(false) => return Ok(Some(Decision::FailsAt(values))),
                holds => heard(oracle, holds.is_some()),
            }
        }
        let is_last = self.guarded_size.as_ref().is_some_and(|size| *size <= self.checked_below.into());
        self.checked_below += 1;
        let method = "checking every case that its guard lets through";
        Ok(is_last.then(|| Decision::Holds(Proved::new(&self.rules, self.claim.clone(), method.into(), Vec::new()))))
    }
}

/// The tuples of `count` natural numbers whose largest is `largest`, ascending.
fn with_largest(largest: usize, count: usize) -> impl Iterator<Item = Vec<Int>> {
    let sides = vec![largest + 1; count];
    let complete = move |mut point: Vec<usize>| {
        if let Some((last, _)) = point.split_last_mut().filter(|(_, others)| !others.contains(&largest)) {
            *last = largest;
        }
        point
    };
    let next = move |point: &Vec<usize>| {
        let mut point = point.clone();
        next_point(&mut point, &sides).then(|| complete(point))
    };
    std::iter::successors(Some(complete(vec![0; count])), next).map(|point| point.into_iter().map(Int::from).collect())
}
