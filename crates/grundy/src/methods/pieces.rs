//! The value or winner of texts and grids, as the sum of their runs or regions.

use grundy_core::{Budget, Result};
use grundy_rules::Position;

use super::related_sum::RelatedSum;
use crate::goal::{Goal, Relation};
use crate::method::{Fact, Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct AsPieces;

impl Method for AsPieces {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let parts = goal.parts();
        let kind = parts.first().map(|first| first.kind).filter(|&kind| parts.iter().all(|part| part.kind == kind));
        let Some((kind, proof)) = kind.and_then(|kind| Some((kind, store.pieces(kind)?))) else { return Ok(None) };
        let (pieces, wants_value) = match goal {
            Goal::Outcome(position) => (proof.of(position, budget)?, false),
            _ => (proof.of(&Position::from(parts[0].clone()), budget)?, true),
        };
        let mut sum = RelatedSum::new(store, Relation::Pieces(kind), pieces, wants_value);
        task(Some(0), move |turn, store| {
            Ok(match sum.poll(turn, store)? {
                Poll::Done(fact) => Poll::Done(Fact { evidence: fact.evidence.of_pieces(&proof), ..fact }),
                open => open,
            })
        })
    }
}
