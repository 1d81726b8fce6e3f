//! The law of a kind whose groups of fields move on their own, from the law of each group.

use grundy_core::{Budget, Result};
use grundy_kernel::{Factors, Need, Subject};

use crate::goal::{Goal, Relation};
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct IndependentFields;

impl Method for IndependentFields {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let &Goal::Law(ref need @ Need::Value(kind)) = goal else { return Ok(None) };
        let factors = Subject::of(&store.rules, need).and_then(|subject| Factors::of(&store.rules, &subject));
        let Some(factors) = factors else { return Ok(None) };
        task(Some(0), move |turn, store| {
            let mut laws = Vec::new();
            for (index, (_, rules)) in factors.groups().iter().enumerate() {
                let (relation, need) = (Relation::Factor(kind, index), Need::Value(0));
                match (store.relate(&relation, |_| rules.clone()).laws.proved(&need), &turn.heard) {
                    (Some((_, law)), _) => laws.push(law.clone()),
                    // The whole may still have a conjecture, or a fault to show in its own terms.
                    (None, Some(Err(_))) => return Ok(Poll::GaveUp(None)),
                    (None, _) => return Ok(Poll::Needs(Goal::Law(need).within(relation))),
                }
            }
            Ok(Poll::stored_if(store.laws.accept(factors.xor(&laws))))
        })
    }
}
