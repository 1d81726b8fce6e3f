//! The value or winner of a sum in a related game, for the methods that turn a position into one.

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Error, Int, Result};
use grundy_rules::Position;

use super::by_law;
use crate::goal::{Goal, Relation};
use crate::method::{Fact, Poll, Turn};
use crate::store::Store;

pub(super) struct RelatedSum {
    relation: Relation,
    /// The goals that are still open, the largest last, each with whether it counts towards the xor.
    open: Vec<(Goal, bool)>,
    found: Fact,
}

impl RelatedSum {
    /// For a normalised position of the related game. Unless it `wants_value`, it tells only whether that is zero.
    pub fn new(store: &Store, relation: Relation, position: Position, wants_value: bool) -> RelatedSum {
        let is_lone = position.is_one_part();
        let open = match store.related(&relation).rules.impartial().filter(|_| wants_value || !is_lone) {
            // Copies cancel only if play from them ends, which their value shows.
            Some(impartial) => {
                position.terms.into_iter().map(|(part, copies)| (Goal::Value(impartial, part), copies.bit(0))).collect()
            }
            None => vec![(Goal::Outcome(position), true)],
        };
        RelatedSum { relation, open, found: Fact::default() }
    }

    /// One turn. The fact that ends it still has the evidence of the related game.
    pub fn poll(&mut self, turn: Turn<'_>, store: &Store) -> Result<Poll> {
        let (related, mut heard) = (store.related(&self.relation), turn.heard);
        while let Some((goal, counts)) = self.open.last() {
            let fact = match heard.take().map_or_else(|| at_hand(goal, related, turn.budget), |it| it.map(Some)) {
                Ok(Some(fact)) => fact,
                Ok(None) => return Ok(Poll::Needs(goal.clone().within(self.relation.clone()))),
                // The game itself has to show a fault, in its own terms.
                Err(Error::Input(_)) => return Ok(Poll::GaveUp(None)),
                Err(stop) => return Err(related.with_obstacle(stop, goal)),
            };
            self.found.value ^= if *counts { fact.value } else { Int::ZERO };
            self.found.evidence.merge(fact.evidence);
            self.open.pop();
        }
        Ok(Poll::Done(std::mem::take(&mut self.found)))
    }
}

/// What needs no turn of its own, which would let every other method have one too.
fn at_hand(goal: &Goal, store: &Store, budget: &Budget) -> Result<Option<Fact>> {
    budget.spend(10)?;
    let known = goal.valued_part(&store.rules).and_then(|(impartial, part)| store.exact.values(impartial).known(part));
    if let Some(value) = known {
        return Ok(Some(Fact { value: value.into(), ..Fact::default() }));
    }
    let law = goal.need().and_then(|(need, fields)| Some((store.laws.proved(&need)?.0, fields)));
    law.map(|(law, fields)| by_law::read(law, goal, &fields, budget)).transpose()
}
