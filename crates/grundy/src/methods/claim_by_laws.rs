//! Decides a claim by automata, once the laws that it needs are proved.

use grundy_core::{Budget, Error, Result};
use grundy_discover::explanation;
use grundy_kernel::{Decision, Proved, decide};
use grundy_rules::Interpreter;

use super::claim_by_cases::Certain;
use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct ClaimByLaws {
    pub last_round: usize,
}

impl Method for ClaimByLaws {
    fn start(&self, goal: &Goal, _: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (&Goal::Claim(index), last_round) = (goal, self.last_round) else { return Ok(None) };
        let mut needs = Vec::new();
        task(Some(0), move |turn, store| {
            let (rules, claim) = (store.rules.clone(), store.claims[index].claim.clone());
            let mut known: Vec<&Proved> = Vec::new();
            for need in &needs {
                let obstacle = match (store.laws.proved(need), &turn.heard) {
                    (Some((_, law)), _) if known.iter().all(|other| other.subject() != law.subject()) => {
                        known.push(law);
                        continue;
                    }
                    (Some(_), _) => "it needs a law that is not sought".to_owned(),
                    (None, Some(Err(fault @ Error::Input(_)))) => return Err(fault.clone()),
                    (None, Some(Err(_))) => {
                        store.obstacle(need).unwrap_or_else(|| "no law is sought for such positions".to_owned())
                    }
                    (None, _) => return Ok(Poll::Needs(Goal::Law(need.clone()))),
                };
                store.claims[index].obstacle = Some(obstacle);
                return Ok(Poll::GaveUp(None));
            }
            let stop = match turn.steps().survive(decide(&rules, &claim, &known, turn.steps()))? {
                Ok(Decision::Needs(need)) => {
                    needs.push(need.clone());
                    return Ok(Poll::Needs(Goal::Law(need)));
                }
                Ok(Decision::Undefined(values)) => {
                    // The interpreter has the last word on where the claim cannot be evaluated.
                    let attempt = &turn.steps().attempt();
                    let run = Interpreter::new(&rules, attempt).claim_holds(
                        &claim,
                        &values,
                        &mut Certain::new(store, attempt),
                    );
                    turn.steps().survive(run)?.err().unwrap_or_else(|| Error::out_of_reach("it may fail at run time"))
                }
                Ok(decision) => {
                    store.claims[index].decision = Some(decision);
                    return Ok(Poll::stored_if(true));
                }
                Err(stop) => stop,
            };
            if stop.wants_steps() && turn.round.number < last_round {
                return Ok(Poll::OutOfFuel);
            }
            store.claims[index].obstacle = Some(explanation(&stop));
            Ok(Poll::GaveUp(None))
        })
    }
}
