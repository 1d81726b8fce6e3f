//! The period of a take-and-break game, from ever more of its nim-sequence.

use grundy_core::{Budget, Int, Result};
use grundy_discover::Conjecture;
use grundy_kernel::{Body, Law, Need, Proved, Subject};

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

/// A fitted period is a conjecture once the sequence is this many times as long as it, and as any size in the rules.
const HEADROOM: usize = 4;

pub(crate) struct Periodicity {
    /// Rules that mention a larger size are left to other methods.
    pub longest_move: u32,
    /// With a formula in hand that does not repeat, it ends after this round.
    pub last_round_beside_a_formula: usize,
}

impl Method for Periodicity {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let &Goal::Law(ref need @ Need::Value(kind)) = goal else { return Ok(None) };
        let applies =
            store.sequence(kind, budget)?.is_some() && store.rules.mentions().largest <= self.longest_move.into();
        let Some(subject) = Subject::of(&store.rules, need).filter(|_| applies) else { return Ok(None) };
        let (need, last_round) = (need.clone(), self.last_round_beside_a_formula);
        store.learner_for(&subject);
        task(Some(0), move |turn, store| {
            let sequence = store.sequence(kind, turn.budget)?.expect("the game was recognised");
            let stop = match sequence.find_period(usize::MAX, &turn.budget.attempt().with_steps(turn.fuel)) {
                Ok(proof) => {
                    let law = proof.map(|proof| Proved::by_period(&store.rules, &subject, &proof, turn.budget));
                    return Ok(Poll::stored_if(store.laws.accept(law.transpose()?.flatten())));
                }
                Err(stop) => stop,
            };
            let fitted = Vec::from_iter(fitted_period(store, &subject));
            store.laws.replace_conjectures(&need, |law| !matches!(law.body(), Body::Formula(_)), fitted);
            let is_explained =
                turn.round.number >= last_round && store.laws.of(&need).any(|it| it.law().periodicity().is_none());
            if stop.wants_steps() && !is_explained && turn.budget.check().is_ok() {
                Ok(Poll::OutOfFuel)
            } else {
                Err(stop)
            }
        })
    }
}

fn fitted_period(store: &Store, subject: &Subject) -> Option<Conjecture> {
    let fitted = store.known_sequence(&subject.need())?.fitted_period()?;
    let (period, checked_to) = (fitted.period(), fitted.checked_to());
    let is_tested =
        Int::from(checked_to / HEADROOM) >= store.rules.mentions().largest.clone().max(period.values().len().into());
    let law = Law::new(subject.clone(), Body::Period(period.clone())).ok().filter(|_| is_tested)?;
    Some(Conjecture { law, checked_to: checked_to as u64, evidence: format!("checked up to {checked_to}") })
}
