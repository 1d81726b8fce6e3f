//! The one interface of every way to learn a fact: a table, a search, a learner, a prover or a theorem.

use grundy_core::{Budget, Error, Int, Result, StepBudget};
use grundy_discover::Scale;

use crate::evidence::Evidence;
use crate::goal::Goal;
use crate::store::Store;

/// One way to learn a fact. Its fields are its thresholds, which the policy sets.
pub(crate) trait Method: Sync {
    /// `None` if it does not apply to this goal in this game.
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>>;
}

/// A method at work on one goal.
pub(crate) trait Task: Send {
    /// The steps that the next turn is expected to take, where those are not the steps of its round. With 0 it goes
    /// ahead of everything.
    fn forecast(&self) -> Option<u64>;

    /// One turn. Bad input ends the goal. A stop ends the task, unless it is the turn's own budget that has run out.
    fn poll(&mut self, turn: Turn<'_>, store: &mut Store) -> Result<Poll>;
}

/// What a task is dealt.
pub(crate) struct Turn<'a> {
    pub round: Round,
    /// The steps for work that can be cut anywhere. They go on growing after the last round.
    pub fuel: u64,
    pub budget: &'a Budget,
    /// How the goal that the task last needed has ended.
    pub heard: Option<Result<Fact>>,
}

/// The effort of a task's first turn, or its second, and so on.
#[derive(Clone, Copy)]
pub(crate) struct Round {
    /// From 1.
    pub number: usize,
    /// The steps of each attempt that cannot be resumed.
    pub steps: u64,
    pub scale: Scale,
}

pub(crate) enum Poll {
    Done(Fact),
    /// It has stored a law that is only a recurrence. The other tasks stay, for a question that needs more.
    DoneInPart,
    OutOfFuel,
    /// Its turns go to this goal until that ends.
    Needs(Goal),
    /// With the reason, if that is worth telling.
    GaveUp(Option<Error>),
}

/// What settles a goal. A table, law or proof itself is in the store.
#[derive(Clone, Default)]
pub(crate) struct Fact {
    /// A Grundy value, or for an outcome a number that is zero where the mover loses.
    pub value: Int,
    pub evidence: Evidence,
}

impl Turn<'_> {
    pub fn steps(&self) -> StepBudget<'_> {
        StepBudget { steps: self.round.steps, budget: self.budget }
    }

    /// How a turn has ended whose exact work had an attempt of its own. `None` is work that does not reach the goal.
    pub fn ended_with(&self, found: Result<Option<Int>>, has_skipped_moves: bool) -> Result<Poll> {
        match found {
            Ok(Some(value)) if has_skipped_moves => {
                Ok(Poll::Done(Fact { value, evidence: Evidence::of_first_winning_move() }))
            }
            Ok(found) => Ok(found.map_or(Poll::GaveUp(None), Poll::computed)),
            Err(stop) if stop.wants_steps() && self.budget.check().is_ok() => Ok(Poll::OutOfFuel),
            Err(stop) => Err(stop),
        }
    }
}

impl Poll {
    pub fn computed(value: impl Into<Int>) -> Poll {
        Poll::Done(Fact { value: value.into(), evidence: Evidence::default() })
    }

    /// The goal's result is in the store, if it `is_reached`.
    pub fn stored_if(is_reached: bool) -> Poll {
        if is_reached { Poll::Done(Fact::default()) } else { Poll::GaveUp(None) }
    }
}

/// The task that calls `poll` at each turn. `first` is the forecast for its first turn.
pub(crate) fn task(
    first: Option<u64>,
    poll: impl FnMut(Turn<'_>, &mut Store) -> Result<Poll> + Send + 'static,
) -> Result<Option<Box<dyn Task>>> {
    struct Closure<F>(Option<u64>, F);

    impl<F: FnMut(Turn<'_>, &mut Store) -> Result<Poll> + Send> Task for Closure<F> {
        fn forecast(&self) -> Option<u64> {
            self.0
        }

        fn poll(&mut self, turn: Turn<'_>, store: &mut Store) -> Result<Poll> {
            self.1(turn, store).inspect(|_| self.0 = None)
        }
    }

    Ok(Some(Box::new(Closure(first, poll))))
}
