//! The winner of a position with two sides, from the canonical forms of its parts.

use grundy_core::{Budget, Error, Result, Status};
use grundy_minimax::Aim;
use grundy_values::Sum;

use crate::evidence::Evidence;
use crate::goal::Goal;
use crate::method::{Fact, Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct SumOfForms {
    /// The weakest forms that it uses.
    pub accepts: Status,
    /// Whether it serves the positions that are sums or become them, or all others.
    pub is_for_sums: bool,
    /// The steps that other methods get first, and those once a conjecture has given forms.
    pub after: u64,
    pub after_once_used: u64,
}

impl Method for SumOfForms {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (Goal::Result(aim @ (Aim::Result | Aim::Reaches(_)), state), Some(partizan)) =
            (goal, store.rules.convention().partizan())
        else {
            return Ok(None);
        };
        let is_alone = state.position.is_one_part();
        let is_at_hand = is_alone && store.partizan(partizan).has(&state.position.terms[0].0, Status::Proved);
        if self.is_for_sums != (!is_alone || is_at_hand || grundy_generalise::may_split(&store.rules)) {
            return Ok(None);
        }
        let (aim, state, mut prepared) = (aim.clone(), state.clone(), None::<(Sum, Evidence)>);
        let after = if store.partizan(partizan).has_used_a_conjecture { self.after_once_used } else { self.after };
        let accepts = self.accepts;
        task(Some(after), move |turn, store| {
            let values = store.partizan(partizan);
            match &turn.heard {
                // A value needs moves out of turn, so its fault may be one that play never meets.
                Some(Err(Error::Input(_))) => return Ok(Poll::GaveUp(None)),
                Some(Err(stop)) => return Ok(Poll::GaveUp(Some(stop.clone()))),
                Some(Ok(_)) => {}
                None if prepared.is_some() => {}
                None => match values.missing([&state.position], Status::Proved) {
                    missing if missing.is_empty() => {}
                    missing => return Ok(Poll::Needs(Goal::Forms(partizan, missing, accepts))),
                },
            }
            let (sum, evidence) = match &prepared {
                Some(prepared) => prepared,
                None => {
                    let mut evidence = Evidence::of_first_winning_move();
                    let terms = values.terms(&state.position, &mut evidence);
                    prepared.insert((values.extended(Sum::default(), &terms, &mut turn.budget.meter())?, evidence))
                }
            };
            let meter = &mut turn.budget.attempt().with_steps(turn.fuel).meter();
            let value = match values.mover_wins(sum, state.mover, meter) {
                Ok(wins) => aim.answer_if(wins).expect("the aim is no remoteness"),
                Err(stop) => return turn.ended_with(Err(stop), false),
            };
            Ok(Poll::Done(Fact { value, evidence: evidence.clone() }))
        })
    }
}
