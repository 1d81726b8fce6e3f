//! What a position is worth, who wins it and how, as values.

use grundy_core::{Budget, Error, Int, Result, Winner};
use grundy_rules::Oracle;

use crate::input::parse_position;
use crate::listing::{affordable, shortfall};
use crate::solver::Solver;
use crate::{Answer, Game, PartMove, Position, RulesPosition, policy};

impl Game {
    /// The position that a text stands for, such as that of a [`Datum::Position`](crate::Datum::Position) or of a
    /// [`Move`](crate::Move). It has a status because the text may ask questions, as in `heap(value(heap(1e18)))`.
    pub fn read_position(&self, text: &str, budget: &Budget) -> Result<Answer<Position>> {
        self.with_solver(budget, |solver| {
            let position = parse_position(solver, text).map(|position| Position::of(&self.rules, &position));
            Answer::resting_on(position, &solver.evidence)
        })
    }
}

impl RulesPosition {
    /// Its Grundy value. Under misère play there is none, and to ask is bad input.
    pub fn value(&self, budget: &Budget) -> Result<Answer<Int>> {
        let error = || Error::input("under misère play a position has a winner but no value").hint("ask for `winner`");
        let impartial = self.game.rules.impartial().ok_or_else(error)?;
        self.answer(budget, |solver| solver.value(impartial, &self.position))
    }

    /// Who wins; `First` is the player to move.
    pub fn winner(&self, budget: &Budget) -> Result<Answer<Winner>> {
        self.answer(budget, |solver| solver.wins(&self.position).map(Winner::first_if))
    }

    /// The first `limit` winning moves. If the budget has room for fewer, the reasons say so.
    pub fn winning_moves(&self, limit: usize, budget: &Budget) -> Result<Answer<Vec<PartMove>>> {
        let (position, mut found) = (&self.position, Vec::new());
        let room = affordable(limit, position.terms.iter().map(|(part, _)| part), budget);
        self.answer(budget, |solver| {
            if solver.wins(position)? && room > 0 {
                // Counting reaches the moves of a huge part, but needs the outcome of every move.
                let counted = solver.further("The winning moves are not counted", policy::FINDING_FUEL, |solver| {
                    found = solver.count_winning(position, room)?.1;
                    Ok(std::mem::take(&mut solver.evidence))
                })?;
                match counted {
                    Some((evidence, _)) => solver.evidence.merge(evidence),
                    None => solver.find_winning(position, |next| {
                        found.push(next);
                        found.len() == room
                    })?,
                }
            }
            if let Some(reason) = shortfall(room, limit, &limit.into()).filter(|_| found.len() == room) {
                solver.evidence.remark(reason);
            }
            Ok(found.iter().map(|it| PartMove::of(solver.rules, &position.terms[it.term].0, &it.made)).collect())
        })
    }

    fn answer<T>(&self, budget: &Budget, work: impl FnOnce(&mut Solver<'_>) -> Result<T>) -> Result<Answer<T>> {
        self.game.with_solver(budget, |solver| {
            solver.evidence = self.evidence.clone();
            Answer::resting_on(work(solver), &solver.evidence)
        })
    }
}
