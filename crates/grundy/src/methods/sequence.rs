//! The table of a take-and-break game, by the kernels for nim-sequences.

use grundy_core::{Budget, Result};
use grundy_kernel::{Need, Proved, Subject};

use crate::evidence::Evidence;
use crate::goal::Goal;
use crate::method::{Fact, Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct Sequence {
    /// A table of more heaps than this may end early, at a proved period.
    pub period_from: Option<usize>,
}

impl Method for Sequence {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (Goal::Table(_, last), period_from) = (goal, self.period_from) else { return Ok(None) };
        let &[last] = &last[..] else { return Ok(None) };
        let count = usize::try_from(last.saturating_add(1)).unwrap_or(usize::MAX);
        // Only some other law can reach further than memory does, but a checkpoint makes any length worth starting on.
        let is_hopeless = !store.has_checkpoint && budget.reserve(count).is_err();
        if is_hopeless || period_from.is_some_and(|least| count <= least) || store.sequence(0, budget)?.is_none() {
            return Ok(None);
        }
        task(Some(0), move |turn, store| {
            let sequence = store.sequence(0, turn.budget)?.expect("the game was recognised");
            let proof = match period_from {
                Some(_) => sequence.find_period(count, turn.budget)?.filter(|_| sequence.values().len() < count),
                None => sequence.extend_to(count, turn.budget).map(|()| None)?,
            };
            let (Some(proof), need) = (proof, Need::Value(0)) else { return Ok(Poll::computed(0)) };
            let subject = Subject::of(&store.rules, &need).expect("a heap has values");
            store.laws.accept(Proved::by_period(&store.rules, &subject, &proof, turn.budget)?);
            let evidence = store.laws.proved(&need).map(|(law, _)| Evidence::of_law(law));
            Ok(evidence.map_or(Poll::GaveUp(None), |evidence| Poll::Done(Fact { evidence, ..Fact::default() })))
        })
    }
}
