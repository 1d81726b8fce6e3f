//! A position of long lists or texts, in the game of the ends of their stretches, which has numbers where it has lists.

use grundy_core::{Budget, Error, Result};
use grundy_rules::{Part, Position, State};

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct InStretches {
    /// Shorter lists are as soon searched.
    pub shortest: usize,
    /// The steps that other methods get before a game is made for new lists.
    pub after: u64,
    /// The steps that go into meeting a fault again in the game itself, which can say it in its own terms.
    pub fault_steps: u64,
}

/// The same goal about other parts, which are given in order.
fn with_parts(goal: &Goal, parts: Vec<Part>) -> Goal {
    let position = |own: &Position| Position {
        terms: parts.iter().cloned().zip(own.terms.iter().map(|(_, copies)| copies.clone())).collect(),
    };
    match goal {
        Goal::Value(impartial, _) => Goal::Value(*impartial, parts[0].clone()),
        Goal::Outcome(own) => Goal::Outcome(position(own).normalised()),
        Goal::Result(aim, own) => {
            Goal::Result(aim.clone(), State { position: position(&own.position).normalised(), mover: own.mover })
        }
        _ => unreachable!("no other goal has parts"),
    }
}

fn parts_of(goal: &Goal) -> Vec<&Part> {
    match goal {
        Goal::Result(_, state) => state.position.terms.iter().map(|(part, _)| part).collect(),
        _ => goal.parts(),
    }
}

/// The fault that a search of every move meets.
fn own_fault(goal: &Goal, store: &mut Store, budget: &Budget) -> Option<Error> {
    let error = match (goal, goal.valued_part(&store.rules)) {
        (Goal::Result(aim, state), _) => {
            store.whole.minimax.forget();
            store.whole.minimax.by_interpreted_search(aim, state, false, budget).err()
        }
        (_, Some((impartial, part))) => store.exact.values_mut(impartial).by_search(part, budget).err(),
        (Goal::Outcome(position), None) => store.exact.wins(position, budget).err(),
        _ => None,
    };
    error.filter(|error| matches!(error, Error::Input(_)))
}

impl Method for InStretches {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Some(is_new) = store.stretches.would_be_new(&store.rules, &parts_of(goal), self.shortest) else {
            return Ok(None);
        };
        let (goal, fault_steps) = (goal.clone(), self.fault_steps);
        task(Some(if is_new { self.after } else { 0 }), move |turn, store| {
            Ok(match turn.heard {
                None => match store.relate_stretches(&parts_of(&goal)) {
                    Some((relation, parts)) => Poll::Needs(with_parts(&goal, parts).within(relation)),
                    None => Poll::GaveUp(None),
                },
                // A law of the ends would say nothing of the game itself.
                Some(Ok(fact)) if fact.evidence.laws().next().is_some() => Poll::GaveUp(None),
                Some(Ok(fact)) => Poll::Done(fact),
                Some(Err(fault @ Error::Input(_))) => {
                    let attempt = &turn.budget.attempt().with_steps(fault_steps);
                    let hint =
                        "in this message a list or text is two numbers: where it starts and ends in the first one";
                    return Err(own_fault(&goal, store, attempt).unwrap_or_else(|| fault.hint(hint)));
                }
                Some(Err(stop)) => return Err(stop),
            })
        })
    }
}
