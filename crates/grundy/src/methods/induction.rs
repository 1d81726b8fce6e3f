//! A law that is guessed from a table, and proved by induction over digit automata.

use grundy_core::{Budget, Result};
use grundy_discover::Scale;
use grundy_kernel::{Body, Law, MAX_SUM_FIELDS, Proved, Subject};

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct Induction {
    /// The steps that the laws of independent fields get first.
    pub after_factors: u64,
    /// The last round for a take-and-break game; it gets one more if there is a sign of success.
    pub last_round_for_heaps: usize,
    /// The last round for other games. Small values earn one more, or two with one field; a sign of success earns all.
    pub last_round: usize,
    pub last_scale: Scale,
}

/// The subject of a goal for a law, if that is worth guessing at.
pub(super) fn subject_to_learn(goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Subject>> {
    let Goal::Law(need) = goal else { return Ok(None) };
    let is_small = |subject: &Subject| subject.kinds().len() == 1 || subject.names().len() <= MAX_SUM_FIELDS;
    let Some(subject) = Subject::of(&store.rules, need).filter(is_small) else { return Ok(None) };
    // The outcomes of a heap game are no easier than its values.
    let is_easier = subject.values().is_some() || store.sequence(subject.kinds()[0], budget)?.is_none();
    Ok(is_easier.then_some(subject))
}

/// Keeps what the learner of this index has proved or now conjectures, and says whether that is a proof.
pub(super) fn keep_findings(store: &mut Store, learner: usize, proved: Option<Vec<Proved>>, budget: &Budget) -> bool {
    let (need, mut found) = (store.learners[learner].subject().need(), store.learners[learner].conjectures(budget));
    // A nim-sequence is longer than any table, so only it may offer a period.
    let has_sequence = store.known_sequence(&need).is_some();
    let is_own = |law: &Law| !has_sequence || matches!(law.body(), Body::Formula(_));
    found.retain(|conjecture| is_own(&conjecture.law));
    store.laws.replace_conjectures(&need, is_own, found);
    store.laws.accept(proved.into_iter().flatten())
}

impl Method for Induction {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Induction { after_factors, last_round_for_heaps, last_round, last_scale } = *self;
        let Some(subject) = subject_to_learn(goal, store, budget)? else { return Ok(None) };
        let has_factors = store.rules.impartial().and_then(|it| store.rules.factors(it, subject.kinds()[0])).is_some();
        let index = store.learner_for(&subject);
        task(has_factors.then_some(after_factors), move |turn, store| {
            let hints = store.hints(&subject);
            let proved = store.learners[index].guess(&mut store.exact, &hints, turn.round.scale, turn.steps())?;
            if keep_findings(store, index, proved, turn.budget) {
                return Ok(Poll::stored_if(true));
            }
            let learner = &store.learners[index];
            let is_last = match (store.known_sequence(&subject.need()), learner.is_promising(last_scale)) {
                (Some(_), is_promising) => turn.round.number >= last_round_for_heaps + usize::from(is_promising),
                (None, true) => turn.round.scale.table_bits >= last_scale.table_bits,
                (None, false) if learner.has_small_values() && learner.can_prove() => {
                    turn.round.number > last_round + usize::from(subject.names().len() == 1)
                }
                (None, false) => turn.round.number >= last_round,
            };
            Ok(if is_last { Poll::GaveUp(None) } else { Poll::OutOfFuel })
        })
    }
}
