//! The law of a game with a constant too large for any table, from a law for every value of that constant.

use grundy_core::{Budget, Result};
use grundy_discover::instance;
use grundy_kernel::{Verdict, check};
use grundy_rules::Constant;

use crate::goal::{Goal, Relation};
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct ConstantAsField {
    /// The steps that other methods get first.
    pub after: u64,
    /// What proving the law for the one value may take.
    pub proof_steps: u64,
}

impl Method for ConstantAsField {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (Goal::Law(need), proof_steps) = (goal, self.proof_steps) else { return Ok(None) };
        if store.rules.mentions().largest <= Constant::LARGE.into() {
            return Ok(None);
        }
        let (need, relation) = (need.clone(), Relation::ConstantAsField);
        task(Some(self.after), move |turn, store| {
            let (rules, budget) = (store.rules.clone(), turn.budget);
            let large: Vec<Constant> = rules.constants(budget)?.into_iter().filter(Constant::is_large).collect();
            let [constant] = &large[..] else { return Ok(Poll::GaveUp(None)) };
            if turn.heard.is_none() {
                let Some(general) = rules.with_constant_as_field(constant, budget)? else {
                    return Ok(Poll::GaveUp(None));
                };
                store.relate(&relation, |_| general);
                return Ok(Poll::Needs(Goal::Law(need.clone()).within(relation.clone())));
            }
            let Some((_, general)) = store.related(&relation).laws.proved(&need) else { return Ok(Poll::GaveUp(None)) };
            // The kernel takes the general law only as a guess, so a certificate need not know of it.
            let attempt = &budget.attempt().with_steps(proof_steps);
            let guess = |law| instance(general.rules(), law, &rules, &constant.value, attempt);
            let guesses = general.premises().iter().map(guess).collect::<Result<Option<Vec<_>>>>();
            match guesses.and_then(|laws| laws.map(|laws| check(&rules, &laws, attempt)).transpose()) {
                Ok(Some(Verdict::Proved(laws))) => Ok(Poll::stored_if(store.laws.accept(laws))),
                // The law for one value can be far larger than that for all, which the whole game can then use.
                _ => budget.check().map(|()| Poll::stored_if(store.is_a_setting)),
            }
        })
    }
}
