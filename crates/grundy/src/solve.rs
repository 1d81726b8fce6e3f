//! Who wins a position, and how.

use grundy_core::{Budget, Error, Int, Result, Solution, SolveOptions, Status, Winner};
use grundy_rules::{Impartial, Interpreter, Oracle, Part, Position};

use crate::legal_move::{LegalMove, plain_ply};
use crate::listing::{affordable, describe_all, describe_in, shortfall};
use crate::solver::{Solver, keeping_back};
use crate::turn::Turn;
use crate::{Answer, Datum, Game, policy};

impl Game {
    /// Solves the sum of `positions`. Each is a position such as `3 * heap(5)`, or the bare fields of one part of the
    /// first kind, such as `5`, `3,5` or `[4,4,2]`.
    pub fn solve(&self, positions: &[impl AsRef<str>], options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        Solution::or_unknown(
            self.position(positions, None, budget).and_then(|position| position.solve(options, budget)),
        )
    }

    /// The value of a sum of parts of the first kind, which has one field. Nothing is parsed, so it suits many heaps.
    pub fn value_of_heaps(&self, heaps: &[u64], budget: &Budget) -> Result<Answer> {
        let kind = &self.rules.kinds()[0];
        let Some(impartial) = self.rules.impartial().filter(|_| kind.fields.len() == 1 && kind.is_numeric()) else {
            return Err(Error::input(
                "heaps have values only under normal play, in a first kind with one integer field",
            ));
        };
        self.with_solver(budget, |solver| {
            let total = solver.value_of_first_kind(impartial, heaps);
            Answer::of(total.map(Datum::Int), &solver.evidence, budget)
        })
    }
}

impl Solver<'_> {
    pub fn solve(&mut self, turn: &Turn, options: &SolveOptions) -> Result<Solution> {
        let mut solution = match self.rules.convention().is_plain() {
            true => self.solve_plainly(&turn.state.position, options)?,
            false => self.best_play(turn, options)?,
        };
        if options.explain {
            self.add_explanation(turn, &mut solution)?;
        }
        self.reword_automata()?;
        solution.reasons = self.evidence.reasons();
        solution.nodes = Some(self.store.nodes()).filter(|&nodes| nodes > 0);
        Ok(solution)
    }

    /// Solves a normalised position under normal or misère play.
    fn solve_plainly(&mut self, position: &Position, options: &SolveOptions) -> Result<Solution> {
        let winner = Winner::first_if(self.wins(position)?);
        let mut solution = Solution::computed(winner, "");
        solution.status = self.evidence.status();
        if let Some(impartial) = self.rules.impartial() {
            self.add_value(impartial, position, options.value_only, &mut solution)?;
        }
        if !options.value_only {
            self.add_moves(position, options.moves, &mut solution)?;
        }
        Ok(solution)
    }

    fn add_value(
        &mut self,
        impartial: Impartial,
        position: &Position,
        insists: bool,
        solution: &mut Solution,
    ) -> Result<()> {
        if solution.winner == Some(Winner::Second) {
            solution.value = Some(Int::ZERO);
        } else if let Some(total) = self.total_at_hand(impartial, position)? {
            solution.value = Some(total);
        } else if let Some((value, status)) = self.further(
            "The value is not known",
            if insists { u64::MAX } else { policy::FUEL_AFTER_A_WIN },
            |solver| solver.value(impartial, position),
        )? {
            if is_as_sure(status, solution) {
                solution.value = Some(value);
            } else {
                // The winner is certain, so a conjecture that the value is zero is known to be wrong.
                solution.conjectured_value = Some(value).filter(|value| !value.is_zero());
            }
        }
        Ok(())
    }

    fn add_moves(&mut self, position: &Position, wanted: usize, solution: &mut Solution) -> Result<()> {
        if solution.winner == Some(Winner::Second) {
            solution.winning_moves = Some(Int::ZERO);
            solution.best_moves = self.few_moves(position);
            return Ok(());
        }
        let limit = affordable(wanted, position.terms.iter().map(|(part, _)| part), &self.budget);
        let mut listed = Vec::new();
        // A count needs the outcome of every move, which is little easier than the value.
        let lacks_value = self.rules.impartial().is_some() && solution.value.is_none();
        let fuel = if lacks_value { policy::FINDING_FUEL } else { policy::FUEL_AFTER_A_WIN };
        match self.further("The winning moves are not counted", fuel, |solver| solver.count_winning(position, limit))? {
            Some(((count, first), status)) if is_as_sure(status, solution) => {
                (solution.winning_moves, solution.best_moves, listed) = (Some(count.clone()), Some(count), first);
            }
            Some(_) => {}
            None if limit == 0 => {}
            None => {
                let mut solver = self.aside(&self.budget.attempt().with_steps(policy::FINDING_FUEL));
                let take = |found| {
                    listed.push(found);
                    listed.len() == limit
                };
                if let Err(fault @ Error::Input(_)) = solver.find_winning(position, take) {
                    return Err(fault);
                }
                if !is_as_sure(solver.evidence.status(), solution) {
                    listed.clear();
                }
            }
        }
        let moves = listed.into_iter().map(|found| {
            let part = (found.term, &position.terms[found.term].0);
            describe_in(self.rules, position, &LegalMove::new(self.rules, part, plain_ply(found.made), &[]))
        });
        solution.moves = describe_all(moves, &self.budget);
        if let Some(reason) = solution.winning_moves.as_ref().and_then(|it| shortfall(solution.moves.len(), wanted, it))
        {
            self.evidence.remark(reason);
        }
        Ok(())
    }

    /// How many moves there are, if that takes next to no work.
    fn few_moves(&self, position: &Position) -> Option<Int> {
        let budget = keeping_back(&self.budget, policy::KEPT_BACK).with_steps(policy::LOST_MOVES_FUEL);
        let (mut interpreter, mut count) = (Interpreter::new(self.rules, &budget), Int::ZERO);
        for (part, copies) in &position.terms {
            let tally = |_| {
                count += copies;
                Ok(())
            };
            interpreter.moves(part, tally).ok()?;
        }
        Some(count)
    }

    /// A [further](Solver::further) fact, if it is found and is as sure as the winner.
    pub fn beside<T>(
        &mut self,
        solution: &Solution,
        lack: &str,
        fuel: u64,
        work: impl FnOnce(&mut Solver<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.further(lack, fuel, work)?.filter(|(_, status)| is_as_sure(*status, solution)).map(|(fact, _)| fact))
    }

    /// Works out a further fact about a position whose winner is settled. If that stops, `lack` goes into the reasons.
    ///
    /// `fuel` limits the work where the winner was found without looking at every move.
    pub fn further<T>(
        &mut self,
        lack: &str,
        fuel: u64,
        work: impl FnOnce(&mut Solver<'_>) -> Result<T>,
    ) -> Result<Option<(T, Status)>> {
        let most = keeping_back(&self.budget, policy::KEPT_BACK);
        let budget = match (self.evidence.status(), self.budget.time_limit()) {
            (Status::Computed, _) if self.evidence.has_skipped_moves() => most.with_steps(fuel),
            (Status::Computed, _) => self.budget.clone(),
            (_, Some(_)) => most,
            (_, None) => most.with_steps(policy::FURTHER_FUEL),
        };
        let mut solver = self.aside(&budget);
        solver.limits.law_fuel = solver.limits.law_fuel.min(policy::FURTHER_LAW_FUEL);
        match (work(&mut solver), solver.evidence) {
            (Ok(fact), evidence) => {
                self.evidence.mention(&evidence);
                Ok(Some((fact, evidence.status())))
            }
            (Err(Error::Stopped(stop)), _) => {
                self.evidence.remark(format!("{lack}: {stop}."));
                Ok(None)
            }
            (Err(fault), _) => Err(fault),
        }
    }

    fn value_of_first_kind(&mut self, impartial: Impartial, heaps: &[u64]) -> Result<Int> {
        if self.rules.kinds()[0].condition.is_some() {
            let mut interpreter = Interpreter::new(self.rules, &self.budget);
            for part in heaps.iter().map(|&heap| Part::of_ints(0, [heap])) {
                if !interpreter.exists(&part)? {
                    return Err(self.rules.missing_part_error(&part));
                }
            }
        }
        self.total_of_heaps(impartial, 0, heaps)
    }
}

/// Whether a fact of this status may stand beside the winner without a status of its own.
pub(crate) fn is_as_sure(status: Status, solution: &Solution) -> bool {
    status.is_certain() || status <= solution.status
}
