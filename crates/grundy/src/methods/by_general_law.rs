//! A position, read off a law for every list, text and param, which is sought from that position.

use grundy_core::{Budget, Int, Result, Status};
use grundy_minimax::Aim;
use grundy_rules::{Interpreter, Position, Rules, Value};

use crate::goal::Goal;
use crate::method::{Fact, Method, Poll, Task, Turn};
use crate::store::Store;
use crate::store::general::{Wanted, has_other_laws, variables};

pub(crate) struct ByGeneralLaw {
    /// The weakest law that it reads.
    pub accepts: Status,
    /// The steps that exact work gets first, where the position looks far beyond it and where it does not.
    pub after_if_far: u64,
    pub after: u64,
    /// A position looks so with more items or letters than this, or with a larger number.
    pub longest: usize,
    pub largest: u32,
}

struct Work {
    goal: Goal,
    wanted: Wanted,
    position: Position,
    accepts: Status,
    forecast: u64,
}

/// The position of a goal, and the law that would settle it.
fn wanted(goal: &Goal, rules: &Rules) -> Option<(Position, Wanted)> {
    let position = match goal {
        Goal::Value(_, part) => part.clone().into(),
        Goal::Outcome(position) => position.clone(),
        Goal::Result(aim, state) if *aim != Aim::Remoteness => state.position.clone(),
        _ => return None,
    };
    let is_alone = position.is_one_part();
    let is_of_sums = rules.impartial().is_none() && (!is_alone || grundy_generalise::may_split(rules));
    let wanted =
        Wanted { kind: position.terms.first()?.0.kind, is_of_values: matches!(goal, Goal::Value(..)), is_of_sums };
    Some((position, wanted))
}

impl Method for ByGeneralLaw {
    fn start(&self, goal: &Goal, store: &mut Store, budget: &Budget) -> Result<Option<Box<dyn Task>>> {
        let rules = &store.rules;
        let Some((position, wanted)) = store.general.is_in_use.then(|| wanted(goal, rules)).flatten() else {
            return Ok(None);
        };
        let fields = || position.terms.iter().flat_map(|(part, _)| &part.fields);
        let is_far = fields().filter_map(Value::length).sum::<usize>() + position.terms.len() > self.longest
            || fields().flat_map(Value::numbers).any(|number| *number > self.largest.into());
        // Only number theory and large params are beyond digit automata and periods.
        let has_others = has_other_laws(rules, [&rules.kinds()[wanted.kind]]) && !rules.mentions().number_theory;
        if has_others && (!is_far || !wanted.is_of_sums && variables(rules, budget)?.is_empty())
            || rules.has_long_lists()
        {
            return Ok(None);
        }
        let at_hand = store.general.covering(rules, wanted, &position, budget)?.map(|(law, _)| law.0.status());
        let forecast = match at_hand {
            Some(Status::Proved) => 0,
            _ if is_far => self.after_if_far,
            _ => self.after,
        };
        Ok(Some(Box::new(Work { goal: goal.clone(), wanted, position, accepts: self.accepts, forecast })))
    }
}

impl Work {
    fn read(&self, store: &Store, budget: &Budget) -> Result<Option<Fact>> {
        let found = store.general.covering(&store.rules, self.wanted, &self.position, budget)?;
        let Some(((found, evidence), part)) = found.filter(|(law, _)| law.0.status() <= self.accepts) else {
            return Ok(None);
        };
        let (law, mover) = (found.law(), if let Goal::Result(_, state) = &self.goal { state.mover } else { 0 });
        let stated = match law.at(&part, mover, &mut Interpreter::new(law.family().rules(), budget)) {
            // Only a conjecture can fail, and that is no fault of the rules.
            Err(grundy_core::Error::Input(_)) => return Ok(None),
            stated => stated?,
        };
        let value = match &self.goal {
            Goal::Outcome(_) => (stated > Int::ZERO).into(),
            Goal::Result(Aim::Reaches(least), _) => (stated >= *least).into(),
            _ => stated,
        };
        Ok(Some(Fact { value, evidence: evidence.clone() }))
    }
}

impl Task for Work {
    fn forecast(&self) -> Option<u64> {
        Some(self.forecast)
    }

    fn poll(&mut self, turn: Turn<'_>, store: &mut Store) -> Result<Poll> {
        if let Some(fact) = self.read(store, turn.budget)? {
            return Ok(Poll::Done(fact));
        }
        let next = store.general.advance(&store.rules, self.wanted, &self.position, turn.budget)?;
        self.forecast = next.unwrap_or(0);
        Ok(self.read(store, turn.budget)?.map_or(next.map_or(Poll::GaveUp(None), |_| Poll::OutOfFuel), Poll::Done))
    }
}
