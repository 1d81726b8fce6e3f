//! What a position is worth, who wins it and how, as values.

use grundy_core::{Budget, Error, Int, Result, Winner};
use grundy_rules::{Oracle, Ply};
use grundy_values::CanonicalForm;

use crate::input::parse_argument;
use crate::legal_move::plain_ply;
use crate::listing::{affordable, shortfall};
use crate::solver::Solver;
use crate::turn::Turn;
use crate::{Answer, Game, PartMove, Position, RulesPosition, policy};

impl Game {
    /// The position that a text stands for, such as that of a [`Datum::Position`](crate::Datum::Position) or of a
    /// [`Move`](crate::Move). It has a status because the text may ask questions, as in `heap(value(heap(1e18)))`.
    pub fn read_position(&self, text: &str, budget: &Budget) -> Result<Answer<Position>> {
        self.with_solver(budget, |solver| {
            let position = parse_argument(solver, text).map(|position| Position::of(&self.rules, &position));
            Answer::resting_on(position, &solver.evidence)
        })
    }
}

impl RulesPosition {
    /// Its Grundy value. Only normal play between like players has one, and elsewhere to ask is bad input.
    pub fn value(&self, budget: &Budget) -> Result<Answer<Int>> {
        let convention = self.game.rules.convention();
        let error = || convention.no_value_error().hint("ask for `winner`, or `solve`");
        let impartial = convention.impartial().ok_or_else(error)?;
        self.answer(budget, |solver| solver.value(impartial, &self.turn.state.position))
    }

    /// Its value in a game with `players` and otherwise normal play. Elsewhere to ask is bad input.
    pub fn canonical_form(&self, budget: &Budget) -> Result<Answer<CanonicalForm>> {
        let error = || Error::input("only normal play between two `players` has canonical forms");
        let partizan = self.game.rules.convention().partizan().ok_or_else(error)?;
        self.answer(budget, |solver| solver.canonical_form(partizan, &self.turn.state.position))
    }

    /// Who wins; `First` is the player to move. What earlier moves have gained is counted in.
    pub fn winner(&self, budget: &Budget) -> Result<Answer<Winner>> {
        self.answer(budget, |solver| solver.winner_of(&self.turn))
    }

    /// The first `limit` winning moves. If the budget has room for fewer, the reasons say so.
    pub fn winning_moves(&self, limit: usize, budget: &Budget) -> Result<Answer<Vec<PartMove>>> {
        let terms = &self.turn.state.position.terms;
        let room = affordable(limit, terms.iter().map(|(part, _)| part), budget);
        self.answer(budget, |solver| {
            let is_won = solver.winner_of(&self.turn)? == Winner::First && self.turn.ending.is_none();
            let found = if is_won && room > 0 { solver.first_winning(&self.turn, room)? } else { Vec::new() };
            if let Some(reason) = shortfall(room, limit, &limit.into()).filter(|_| found.len() == room) {
                solver.evidence.remark(reason);
            }
            Ok(found.iter().map(|(term, ply)| PartMove::of(solver.rules, &terms[*term].0, ply)).collect())
        })
    }

    fn answer<T>(&self, budget: &Budget, work: impl FnOnce(&mut Solver<'_>) -> Result<T>) -> Result<Answer<T>> {
        self.game.with_solver(budget, |solver| {
            solver.evidence = self.evidence.clone();
            Answer::resting_on(work(solver), &solver.evidence)
        })
    }
}

impl Solver<'_> {
    /// The first `limit` winning moves, each with the index of its part.
    fn first_winning(&mut self, turn: &Turn, limit: usize) -> Result<Vec<(usize, Ply)>> {
        let (position, mut found) = (&turn.state.position, Vec::new());
        if !self.rules.convention().is_plain() {
            let mut listed = Vec::new();
            self.list_moves(&turn.state, &turn.to_win(), None, limit, &mut listed)?;
            return Ok(listed.into_iter().map(|legal| (legal.term, legal.ply)).collect());
        }
        // Counting reaches the moves of a huge part, but needs the outcome of every move.
        let counted = self.further("The winning moves are not counted", policy::FINDING_FUEL, |solver| {
            found = solver.count_winning(position, limit)?.1;
            Ok(std::mem::take(&mut solver.evidence))
        })?;
        match counted {
            Some((evidence, _)) => self.evidence.merge(evidence),
            None => self.find_winning(position, |next| {
                found.push(next);
                found.len() == limit
            })?,
        }
        Ok(found.into_iter().map(|it| (it.term, plain_ply(it.made))).collect())
    }
}
