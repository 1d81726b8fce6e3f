//! A position in the game whose constant fields are written in, where every method for constants applies to it.

use grundy_core::{Budget, Result};
use grundy_rules::Position;

use crate::goal::Goal;
use crate::method::{Fact, Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct WithFixedFields {
    /// How many settings keep their exact values.
    pub most_tables: usize,
}

impl Method for WithFixedFields {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Some(fixed) = store.common_setting(goal) else { return Ok(None) };
        let narrowed = match goal {
            Goal::Value(impartial, part) => Goal::Value(*impartial, fixed.narrow(part)),
            Goal::Outcome(Position { terms }) => Goal::Outcome(Position {
                terms: terms.iter().map(|(part, copies)| (fixed.narrow(part), copies.clone())).collect(),
            }),
            _ => return Ok(None),
        };
        // A law for every setting is quicker than a game for this one.
        let has_law = goal.need().is_some_and(|(need, _)| store.laws.proved(&need).is_some());
        let most_tables = self.most_tables;
        task(Some(has_law.into()), move |turn, store| {
            let relation = store.relate_setting(&fixed, most_tables);
            match turn.heard {
                None => Ok(Poll::Needs(narrowed.clone().within(relation))),
                Some(Ok(fact)) => {
                    Ok(Poll::Done(Fact { evidence: fact.evidence.under(|| store.describe(&fixed)), ..fact }))
                }
                Some(Err(error)) => Err(store.related(&relation).with_obstacle(error, &narrowed)),
            }
        })
    }
}
