//! The best of any stretch of cells along a line, in logarithmic time, in place of a loop over a range of moves.
//!
//! It serves a rule whose gain is a number of the state that it leaves plus a number of the state that it reaches.

use grundy_core::Int;
use grundy_rules::ir::{ArithOp, CompareOp};

use super::long_rule::LongRule;
use super::region::FieldRange;
use crate::affine::Affine;
use crate::model::Model;
use crate::simplify::simplified;
use crate::term::{Builtin, Op, Term, Ty};

impl Model {
    /// Gives such a rule a window. Returns what takes the rule's place, and the step toward cells that are filled earlier.
    pub(super) fn add_window(&mut self, rule: &LongRule, order: &[FieldRange]) -> Option<(Term, Vec<Int>)> {
        let outermost = order.iter().find(|own| !rule.slopes[own.field].is_zero())?;
        let sign: i8 = if outermost.is_ascending == (rule.slopes[outermost.field] < Int::ZERO) { 1 } else { -1 };
        let Affine { terms, constant } = Affine::of(&simplified(&mut self.vars, rule.gain.clone()));
        let (of_target, of_source) = terms.into_iter().partition(|(term, _)| term.uses(rule.var));
        let of_target = self.by_target(Affine { terms: of_target, constant: Int::ZERO }.to_term(), rule)?;
        self.windows.push(rule.worth(of_target, self.field_terms()).yielded());

        let first = rule.target.iter().map(|field| rule.at(field, sign, Term::int(0)));
        let best = Term::new(Op::BestOf(self.windows.len() - 1), Vec::from_iter(first.chain([rule.count()])), Ty::Int);
        let best = Term::worth(Affine { terms: of_source, constant }.to_term(), true, best).yielded();
        let has_moves = rule.count().compare(CompareOp::Ge, Term::int(1));
        Some((has_moves.guarding(best), rule.slopes.iter().map(|slope| slope * sign).collect()))
    }

    /// A term of a move as one of the fields of the state that it reaches, which no cell can make fail.
    fn by_target(&mut self, term: Term, rule: &LongRule) -> Option<Term> {
        if !term.uses(rule.var) {
            return Some(term);
        }
        let moving = rule.slopes.iter().position(|slope| (slope * slope).is_one())?;
        let (slope, base) = Affine::of(&rule.target[moving]).split(rule.var)?;
        let (reached, named) = self.vars.add("", Ty::Int);
        let round = named.minus(base.to_term()).arith(ArithOp::Mul, Term::int(slope));
        let term = simplified(&mut self.vars, term.substituted(&[(rule.var, round)]));
        let kept = self.fields.iter().zip(&rule.target).filter(|(field, own)| own.op == Op::Var(**field));
        term.reads_only(&Vec::from_iter(kept.map(|(field, _)| *field).chain([reached]))).then_some(())?;
        guarded(term.substituted(&[(reached, self.vars.term(self.fields[moving]))]))
    }
}

/// A cell that no move of the rule reaches may lie outside a list, and then counts 0.
fn guarded(mut term: Term) -> Option<Term> {
    match (&term.op, &term.args[..]) {
        _ if term.is_cheap() => Some(term),
        (Op::Arith(ArithOp::Add | ArithOp::Sub | ArithOp::Mul), _) => {
            term.args = std::mem::take(&mut term.args).into_iter().map(guarded).collect::<Option<_>>()?;
            Some(term)
        }
        (Op::Apply(Builtin::Index), [list, index]) if list.is_atom() && index.is_cheap() => {
            let is_natural = index.clone().compare(CompareOp::Ge, Term::int(0));
            Some(is_natural.and(index.clone().compare(CompareOp::Lt, list.clone().length())).choose(term, Term::int(0)))
        }
        _ => None,
    }
}
