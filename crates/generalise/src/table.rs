//! Exact answers at random small positions of a domain, by the definition.

use grundy_core::{Budget, Int, Result};
use grundy_rules::{Interpreter, Oracle, Part, Ply, State, Type, Value};

use crate::domain::Domain;
use crate::ladder::Ladder;
use crate::pool::Pool;
use crate::solver::{Solver, searching};
use crate::testing::Turn;

pub(crate) struct Table {
    /// Whether the answers are values, as opposed to results.
    pub is_of_values: bool,
    /// For each player to move.
    pub pools: Vec<Pool>,
    ladder: Ladder,
    /// Whether a move was seen to leave several parts, or one of another kind.
    pub has_splits: bool,
    pub has_other_kinds: bool,
}

impl Table {
    pub fn new(domain: &Domain, is_of_values: bool) -> Table {
        let (pools, ladder) =
            ((0..domain.family.movers()).map(|_| Pool::default()).collect(), Ladder::new(domain.drawer.has_lists()));
        Table { is_of_values, pools, ladder, has_splits: false, has_other_kinds: false }
    }

    pub fn count(&self) -> usize {
        self.pools.iter().map(|pool| pool.rows.len()).sum()
    }

    /// Adds a position, and gives its answer. It stops after `steps`, and a fault in the rules is bad input.
    fn solve(&mut self, (part, mover): &Turn, solver: &mut Solver<'_>, attempt: &Budget) -> Result<Int> {
        solver.spend_from(attempt);
        let answer = match solver.rules.impartial() {
            Some(_) if self.is_of_values => solver.part_value(part)?,
            Some(_) => (if solver.wins(&part.clone().into())? { 1 } else { -1 }).into(),
            None => solver.result(&State { position: part.clone().into(), mover: *mover })?,
        };
        i64::try_from(&answer).into_iter().for_each(|answer| self.pools[*mover].add(part.fields.clone(), answer));
        Ok(answer)
    }

    /// Adds a position and up to `most` of those one move on, of which it gives one with the rarest answer.
    pub fn add(
        &mut self,
        turn: &Turn,
        most: usize,
        domain: &mut Domain,
        solver: &mut Solver<'_>,
        attempt: &Budget,
    ) -> Result<Option<Turn>> {
        self.solve(turn, solver, attempt)?;
        let (rules, mut next) = (solver.rules, Vec::new());
        let interpreter = &mut Interpreter::new(rules, attempt);
        interpreter.plies(&turn.0, turn.1, true, |Ply { result, again, .. }| {
            self.has_splits |= result.terms.len() > 1 || result.present().any(|term| !term.1.is_one());
            self.has_other_kinds |= result.terms.iter().any(|term| term.0.kind != turn.0.kind);
            next.extend(result.terms.into_iter().map(|(part, _)| (part, rules.convention().next_mover(turn.1, again))));
            Ok(false)
        })?;
        domain.drawer.rng.shuffle(&mut next);
        let mut lowest: Option<(Int, Turn)> = None;
        for (rank, other) in next.into_iter().enumerate().take(most.max(12)) {
            if other.0.kind == turn.0.kind && domain.has(&other.0, interpreter)? {
                let known = self.pools[other.1].rows.len();
                let answer = self.solve(&other, solver, attempt)?;
                if lowest.as_ref().is_none_or(|lowest| answer < lowest.0) {
                    lowest = Some((answer, other));
                } else if rank >= most {
                    self.pools[other.1].forget_from(known);
                }
            }
        }
        Ok(lowest.map(|it| it.1))
    }

    /// Adds random positions for about `steps`, or until it has `wanted` for each player.
    pub fn grow(
        &mut self,
        steps: u64,
        wanted: usize,
        domain: &mut Domain,
        solver: &mut Solver<'_>,
        budget: &Budget,
    ) -> Result<()> {
        let (counted, most) = (&budget.attempt().with_steps(u64::MAX), steps / 25);
        let (interpreter, movers) = (&mut Interpreter::new(solver.rules, counted), self.pools.len());
        // One number is taken in order, which shows a period.
        let mut sequence = (0..wanted.min(500) * movers)
            .filter(|_| matches!(domain.drawer.fields[..], [only] if only.ty() == Type::INT))
            .collect::<Vec<_>>()
            .into_iter();
        while counted.steps_spent() < steps && self.count() < wanted * movers {
            counted.spend(300)?;
            let ((rung, size), mut mover) =
                (self.ladder.next(&mut domain.drawer.rng), domain.drawer.rng.usize(..movers));
            let part = match sequence.next() {
                Some(at) => {
                    mover = at % movers;
                    Some(domain.part(vec![Value::Int((at / movers).into())]))
                        .filter(|part: &Part| domain.has(part, interpreter) == Ok(true))
                }
                None => domain.draw(size, interpreter)?,
            };
            let two_moves = |attempt: &Budget| {
                (0..2).try_fold(part.map(|part| (part, mover)), |turn, _| {
                    turn.map_or(Ok(None), |it| self.add(&it, 0, domain, solver, attempt))
                })
            };
            let (_, spent) = searching(most, counted, two_moves)?;
            self.ladder.hear(rung, size.length, spent, most);
        }
        Ok(())
    }
}
