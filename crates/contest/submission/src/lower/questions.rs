//! Questions about positions as look-ups of states.

use grundy_core::{Int, Result};
use grundy_rules::ir::{ArithOp, CompareOp, Measure};

use super::parts::Game;
use super::states::{branches, parts_of};
use crate::model::{FAR, Scale, Vars};
use crate::term::{Builtin, Op, Term, Ty};

fn is_odd(count: Term) -> Term {
    count.arith(ArithOp::Mod, Term::int(2)).compare(CompareOp::Eq, Term::int(1))
}

fn positive(number: Term) -> Term {
    number.compare(CompareOp::Gt, Term::int(0))
}

fn count_of(vars: &mut Vars, list: Term, is_wanted: impl FnOnce(Term) -> Term) -> Term {
    vars.for_each("result", list, |_, item| is_wanted(item).guarding(Term::int(1).yielded())).combined(ArithOp::Add)
}

impl Game<'_> {
    /// The xor of the values of a position's parts.
    pub(super) fn total(&mut self, position: Term) -> Result<Term> {
        let values = parts_of(self, position, &mut |game, copies, kind, fields| {
            let value = Term::new(Op::Lookup, game.layout.columns(kind, fields), Ty::Int);
            Ok(is_odd(copies).choose(value, Term::int(0)).yielded())
        })?;
        Ok(values.combined(ArithOp::BitXor))
    }

    /// The result of a position, or those of its moves.
    pub(super) fn result_of(&mut self, position: Term, mover: Term, is_a_move: bool, op: Op) -> Result<Term> {
        let ty = if op == Op::Lookup { Ty::Int } else { Ty::Int.list() };
        Ok(match self.state(position, is_a_move)? {
            Some(fields) => {
                Term::new(op, Vec::from_iter(fields.into_iter().chain(self.layout.mover.map(|_| mover))), ty)
            }
            None if op == Op::Lookup => self.stuck_without_payoff(),
            None => Term::filler(&ty),
        })
    }

    pub(super) fn stuck_without_payoff(&self) -> Term {
        let sign = if self.lowering.rules.convention().stuck_mover_wins() { 1 } else { -1 };
        Term::int(if self.scale == Scale::Scores { Int::ZERO } else { self.scale.result(sign, 0) })
    }

    /// The output with each question answered, the innermost first.
    pub(super) fn answered(&mut self, mut term: Term) -> Result<Term> {
        term.args = std::mem::take(&mut term.args).into_iter().map(|arg| self.answered(arg)).collect::<Result<_>>()?;
        let (Op::Ask(_) | Op::AskValue) = term.op else { return Ok(term) };
        let (position, mover) = (term.args.remove(0), term.args.remove(0));
        let position = self.with_bags_sorted(position);
        let Op::Ask(measure) = term.op else { return self.total(position) };
        if !self.is_safe_play {
            return self.measure(measure, position, mover);
        }
        let is_hot = parts_of(self, position.clone(), &mut |game, copies, kind, fields| {
            Ok(positive(copies).and(game.meets_condition(kind, fields)?.negated()).yielded())
        })?;
        let wins = is_hot.any().or(self.measure(Measure::Wins, position, mover)?);
        Ok(match measure {
            Measure::Wins => wins,
            Measure::Loses => wins.negated(),
            _ => Term::truth(false),
        })
    }

    fn measure(&mut self, measure: Measure, position: Term, mover: Term) -> Result<Term> {
        if self.scale == Scale::Values {
            return self.measure_by_values(measure, position);
        }
        branches(self, position, &mut |game, position| {
            let result = game.result_of(position.clone(), mover.clone(), false, Op::Lookup)?;
            let moves = game.result_of(position, mover.clone(), false, Op::MoveResults)?;
            let (vars, is_exact) = (&mut game.lowering.vars, game.scale == Scale::Scores);
            let sign = |result: Term| result.arith(ArithOp::Min, Term::int(1)).arith(ArithOp::Max, Term::int(-1));
            let level = |result: Term| if is_exact { result } else { sign(result) };
            Ok(match measure {
                Measure::Wins => positive(result),
                Measure::Loses => result.compare(CompareOp::Lt, Term::int(0)),
                Measure::Draws => result.compare(CompareOp::Eq, Term::int(0)),
                Measure::Result => result,
                Measure::WinningMoves => count_of(vars, moves, positive),
                Measure::BestMoves => vars.with_named("best", level(result), |vars, best| {
                    count_of(vars, moves, |result| level(result).compare(CompareOp::Eq, best))
                }),
                Measure::Remoteness => vars.with_named("result", result, |_, result| {
                    let moves = Term::int(FAR).minus(result.clone().changed(Builtin::Abs, []));
                    result.compare(CompareOp::Eq, Term::int(0)).choose(Term::int(-1), moves)
                }),
            })
        })
    }

    fn measure_by_values(&mut self, measure: Measure, position: Term) -> Result<Term> {
        let total = self.total(position.clone())?;
        match measure {
            Measure::Wins => return Ok(total.compare(CompareOp::Ne, Term::int(0))),
            Measure::Loses => return Ok(total.compare(CompareOp::Eq, Term::int(0))),
            Measure::Draws => return Ok(Term::truth(false)),
            _ => {}
        }
        let (var, named) = self.lowering.vars.add("total", Ty::Int);
        // In a lost position every move is as good as any other.
        let is_lost =
            named.clone().compare(CompareOp::Eq, Term::int(0)).and(Term::truth(measure == Measure::BestMoves));
        let counts = parts_of(self, position, &mut |game, copies, kind, fields| {
            let fields = game.layout.columns(kind, fields);
            let wanted = named.clone().arith(ArithOp::BitXor, Term::new(Op::Lookup, fields.clone(), Ty::Int));
            let count = game.lowering.vars.with_named("wanted", wanted, |vars, wanted| {
                let values = Term::new(Op::MoveResults, fields, Ty::Int.list());
                count_of(vars, values, |value| is_lost.clone().or(value.compare(CompareOp::Eq, wanted)))
            });
            Ok(copies.arith(ArithOp::Mul, count).yielded())
        })?;
        Ok(total.named(var, counts.combined(ArithOp::Add)))
    }
}
