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

impl Method for InStretches {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Some(is_new) = store.stretches.would_be_new(&store.rules, &parts_of(goal), self.shortest) else {
            return Ok(None);
        };
        let goal = goal.clone();
        task(Some(if is_new { self.after } else { 0 }), move |turn, store| {
            Ok(match turn.heard {
                None => match store.relate_stretches(&parts_of(&goal)) {
                    Some((relation, parts)) => Poll::Needs(with_parts(&goal, parts).within(relation)),
                    None => Poll::GaveUp(None),
                },
                // A law of the ends would say nothing of the game itself, and that has to show a fault in its own terms.
                Some(Ok(fact)) if fact.evidence.laws().next().is_none() => Poll::Done(fact),
                Some(Ok(_) | Err(Error::Input(_))) => Poll::GaveUp(None),
                Some(Err(stop)) => return Err(stop),
            })
        })
    }
}
