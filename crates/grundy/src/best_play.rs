//! Who wins and how, in a game with players, endings, scores, `again` or `loopy`.

use grundy_core::{Error, Int, Outcome, Result, Solution, SolveOptions, Winner};
use grundy_rules::ir::Measure;
use grundy_rules::{Ending, Oracle, Partizan, Position, State};

use crate::legal_move::{LegalMove, each_move};
use crate::listing::{affordable, describe_all, describe_in, shortfall};
use crate::policy;
use crate::solve::is_as_sure;
use crate::solver::Solver;
use crate::solver::partizan::ValuedPosition;
use crate::turn::{Turn, winner_by};

impl Solver<'_> {
    /// Who wins, under any convention.
    pub fn winner_of(&mut self, turn: &Turn) -> Result<Winner> {
        Ok(match turn.ending {
            Some(ending) => winner_by(&(-(ending as i8)).into()),
            None if !self.rules.convention().is_scoring => winner_by(&self.result(&turn.state)?),
            // The sign of a score may be far quicker to find than the score.
            None if self.reaches(&turn.state, turn.to_win())? => Winner::First,
            None if self.reaches(&turn.state, -turn.lead())? => Winner::Draw,
            None => Winner::Second,
        })
    }

    /// The winner, with the score, remoteness, outcome and moves as far as they apply.
    pub fn best_play(&mut self, turn: &Turn, options: &SolveOptions) -> Result<Solution> {
        let (convention, state) = (self.rules.convention(), &turn.state);
        let score_of = |solver: &mut Solver<'_>| Ok(solver.result(state)? + turn.lead());
        let score = (convention.is_scoring && options.value_only).then(|| score_of(self)).transpose()?;
        let winner = score.as_ref().map_or_else(|| self.winner_of(turn), |score| Ok(winner_by(score)))?;
        let mut solution = Solution::computed(winner, "");
        (solution.status, solution.score) = (self.evidence.status(), score);
        let players = self.rules.players().filter(|_| winner != Winner::Draw);
        solution.winner_name = players.map(|names| names[state.mover ^ usize::from(winner == Winner::Second)].clone());
        if turn.ending.is_some() {
            [solution.winning_moves, solution.best_moves] =
                [(); 2].map(|()| (!options.value_only).then_some(Int::ZERO));
            return Ok(solution);
        }
        if convention.is_scoring && !options.value_only {
            solution.score = self.beside(&solution, "The score is not known", policy::SCORE_FUEL, score_of)?;
        }
        if convention.is_loopy && winner != Winner::Draw && !options.value_only {
            let remoteness = |solver: &mut Solver<'_>| solver.measure_of(Measure::Remoteness, state);
            solution.remoteness = self.beside(&solution, "The remoteness is not known", u64::MAX, remoteness)?;
        }
        if let Some(partizan) = convention.partizan().filter(|_| options.canonical_form) {
            let fuel = if options.value_only { u64::MAX } else { policy::FORM_FUEL };
            solution.canonical_form = self.form_beside(&solution, partizan, &state.position, fuel)?;
        }
        if convention.partizan().is_some() {
            let other = State { mover: 1 - state.mover, ..state.clone() };
            let fuel = if options.value_only { policy::FINDING_FUEL } else { policy::FUEL_AFTER_A_WIN };
            let lack = "The winner with the other player first is not known";
            solution.outcome = self.beside(&solution, lack, fuel, |it| it.reaches(&other, Int::ONE))?.map(|other| {
                let own = winner == Winner::First;
                if state.mover == 0 { Outcome::of(own, other) } else { Outcome::of(other, own) }
            });
        }
        if !options.value_only {
            let is_far =
                state.position.present().flat_map(|it| it.0.numbers()).any(|it| *it > policy::WORTH_COUNTING.into());
            match is_far.then(|| self.valued(&state.position)) {
                Some(Ok(Some(valued))) => self.add_moves_of_large_parts(turn, &valued, options.moves, &mut solution)?,
                _ => self.add_best_moves(turn, options.moves, &mut solution)?,
            }
        }
        Ok(solution)
    }

    /// The notation of a position's value, if `fuel` is enough for it.
    fn form_beside(
        &mut self,
        solution: &Solution,
        partizan: Partizan,
        position: &Position,
        fuel: u64,
    ) -> Result<Option<String>> {
        self.beside(solution, "The value is not known", fuel, |solver| {
            let mut solver_of_form = solver.aside(&solver.budget.attempt().with_steps(fuel));
            let (form, evidence) = (solver_of_form.canonical_form(partizan, position), solver_of_form.evidence);
            solver.evidence.merge(evidence);
            match form {
                // A value needs moves out of turn, so its fault may be one that play never meets.
                Err(fault @ Error::Input(_)) if fuel < u64::MAX => Err(Error::out_of_reach(fault.message())),
                form => form?.written(),
            }
        })
    }

    /// A large part has either a few moves, or far too many to try.
    fn add_moves_of_large_parts(
        &mut self,
        turn: &Turn,
        valued: &ValuedPosition,
        wanted: usize,
        solution: &mut Solution,
    ) -> Result<()> {
        let short = self.budget.attempt().with_steps(policy::FORM_FUEL);
        let whole = std::mem::replace(&mut self.budget, short);
        let added = self.add_best_moves(turn, wanted, solution);
        self.budget = whole;
        if added.is_ok() && solution.moves.is_empty() && solution.winner == Some(Winner::First) {
            let mut listed = Vec::new();
            let list = |solver: &mut Solver<'_>| solver.round_winning_moves(valued, &turn.state, wanted, &mut listed);
            if self.beside(solution, "Not every move was looked at", policy::FUEL_AFTER_A_WIN, list)?.is_some() {
                let moves = listed.iter().map(|legal| describe_in(self.rules, &turn.state.position, legal));
                solution.moves = describe_all(moves, &self.budget);
            }
        }
        added
    }

    fn add_best_moves(&mut self, turn: &Turn, wanted: usize, solution: &mut Solution) -> Result<()> {
        let (state, is_won) = (&turn.state, solution.winner == Some(Winner::First));
        let best = match (&solution.score, solution.winner) {
            (Some(score), _) => Some(score - turn.lead()),
            (None, Some(Winner::Draw)) => Some(-turn.lead()),
            _ if self.rules.convention().is_scoring => None,
            _ => Some(if is_won { Int::ONE } else { Int::NEG_ONE }),
        };
        let mut count = |which: &str, least: &Int| {
            let count = |solver: &mut Solver<'_>| Ok(solver.moves_reaching(state, least, 0)?.0);
            self.beside(solution, &format!("The {which} moves are not counted"), policy::FUEL_AFTER_A_WIN, count)
        };
        let winning_moves = if is_won { count("winning", &turn.to_win())? } else { Some(Int::ZERO) };
        let best_moves = match &best {
            Some(best) if *best == turn.to_win() => winning_moves.clone(),
            Some(best) => count("best", best)?,
            None => None,
        };
        (solution.winning_moves, solution.best_moves) = (winning_moves, best_moves);

        let Some(least) = is_won.then(|| turn.to_win()).or(best.clone()) else { return Ok(()) };
        let count = if is_won { &solution.winning_moves } else { &solution.best_moves };
        let limit = affordable(wanted, state.position.terms.iter().map(|(part, _)| part), &self.budget);
        let limit = count.as_ref().and_then(|count| count.try_into().ok()).map_or(limit, |count| limit.min(count));
        let foremost = match (&solution.remoteness, best) {
            (Some(remoteness), _) => Some(Foremost::Lasting(remoteness - Int::ONE)),
            (None, Some(best)) if best > least => Some(Foremost::Reaching(best)),
            _ => (is_won && count.is_some() && self.rules.convention().has_endings).then_some(Foremost::Ending),
        };
        // What is found before a stop still stands.
        let mut listed = Vec::new();
        let list = |solver: &mut Solver<'_>| solver.list_moves(state, &least, foremost.as_ref(), limit, &mut listed);
        let found = self.further("Not every move was looked at", policy::FUEL_AFTER_A_WIN, list)?;
        if found.is_none_or(|((), status)| is_as_sure(status, solution)) {
            let moves = listed.iter().map(|legal| describe_in(self.rules, &state.position, legal));
            solution.moves = describe_all(moves, &self.budget);
        }
        if let Some(reason) = count.as_ref().and_then(|count| shortfall(solution.moves.len(), wanted, count)) {
            self.evidence.remark(reason);
        }
        Ok(())
    }

    /// Lists up to `limit` moves whose result is at least `least`. Each copy of a part has its own moves.
    pub fn list_moves(
        &mut self,
        state: &State,
        least: &Int,
        foremost: Option<&Foremost>,
        limit: usize,
        listed: &mut Vec<LegalMove>,
    ) -> Result<()> {
        let valued = self.valued(&state.position)?;
        for wants_foremost in foremost.map(|_| true).into_iter().chain([false]) {
            if listed.len() == limit {
                break;
            }
            each_move(self.rules, state, false, &self.budget.clone(), |legal| {
                let is_foremost = foremost.map_or(Ok(false), |foremost| self.is_foremost(foremost, state, &legal))?;
                if is_foremost == wants_foremost
                    && self.move_reaches((state, valued.as_ref()), legal.term, &legal.ply, least)?
                {
                    let copies = usize::try_from(&state.position.terms[legal.term].1).unwrap_or(usize::MAX);
                    listed.extend(std::iter::repeat_n(legal, copies.min(limit - listed.len())));
                }
                Ok(listed.len() == limit)
            })?;
        }
        Ok(())
    }

    fn is_foremost(
        &mut self,
        foremost: &Foremost,
        state: &State,
        LegalMove { term, ply, .. }: &LegalMove,
    ) -> Result<bool> {
        Ok(match foremost {
            Foremost::Reaching(best) => self.move_reaches((state, None), *term, ply, best)?,
            Foremost::Ending => ply.ending == Some(Ending::Win),
            Foremost::Lasting(moves) if ply.ending.is_some() => moves.is_zero(),
            Foremost::Lasting(moves) => {
                self.measure_of(Measure::Remoteness, &state.after(*term, ply, self.rules.convention()))? == *moves
            }
        })
    }
}

/// Which moves are listed first, so that the first of all is the one to play.
pub(crate) enum Foremost {
    /// Those with this score.
    Reaching(Int),
    /// Those that win at once.
    Ending,
    /// Those that leave this remoteness. Other winning moves may go round in a circle.
    Lasting(Int),
}
