//! Sums of multiples of terms, in which like terms are gathered.

use grundy_core::Int;
use grundy_rules::ir::ArithOp;

use crate::interval::Interval;
use crate::term::{Op, Term, Var};

#[derive(Clone, Default)]
pub struct Affine {
    /// In the order of their first appearance, and none with the factor 0.
    pub terms: Vec<(Term, Int)>,
    pub constant: Int,
}

impl Affine {
    pub fn of(term: &Term) -> Affine {
        Affine::default().plus(term, &Int::ONE)
    }

    pub fn difference(one: &Term, other: &Term) -> Affine {
        Affine::of(one).plus(other, &Int::NEG_ONE)
    }

    pub fn plus(mut self, term: &Term, factor: &Int) -> Affine {
        match (&term.op, &term.args[..]) {
            (Op::Int(value), _) => self.constant += value * factor,
            (Op::Arith(ArithOp::Add), [a, b]) => return self.plus(a, factor).plus(b, factor),
            (Op::Arith(ArithOp::Sub), [a, b]) => return self.plus(a, factor).plus(b, &-factor),
            (Op::Arith(ArithOp::Mul), [a, b]) if let Some(own) = a.as_int() => return self.plus(b, &(own * factor)),
            (Op::Arith(ArithOp::Mul), [a, b]) if let Some(own) = b.as_int() => return self.plus(a, &(own * factor)),
            _ => match self.terms.iter_mut().find(|(known, _)| known.is_same(term)) {
                Some((_, known)) => *known += factor,
                None => self.terms.push((term.clone(), factor.clone())),
            },
        }
        self.terms.retain(|(_, factor)| !factor.is_zero());
        self
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    /// The factor of a variable and the rest, unless the variable also occurs within another term.
    pub fn split(mut self, var: Var) -> Option<(Int, Affine)> {
        let own = self.terms.iter().position(|(term, _)| term.op == Op::Var(var));
        let factor = own.map_or(Int::ZERO, |index| self.terms.remove(index).1);
        self.terms.iter().all(|(term, _)| !term.uses(var)).then_some((factor, self))
    }

    /// By the ranges that its terms were last given.
    pub fn range(&self) -> Interval {
        let scaled = |(term, factor): &(Term, Int)| term.range.get().times(Interval::of(factor));
        self.terms.iter().map(scaled).fold(Interval::of(&self.constant), Interval::plus)
    }

    pub fn to_term(&self) -> Term {
        let mut terms = self.terms.clone();
        let sign = if self.constant < Int::ZERO { Int::NEG_ONE } else { Int::ONE };
        terms.extend((!self.constant.is_zero()).then(|| (Term::int(&self.constant * &sign), sign)));
        let scaled =
            |term: Term, factor: Int| if factor.is_one() { term } else { Term::int(factor).arith(ArithOp::Mul, term) };
        let first = match terms.iter().position(|(_, factor)| *factor > Int::ZERO) {
            _ if self.terms.is_empty() => return Term::int(self.constant.clone()),
            Some(index) => terms.remove(index),
            None => (Term::int(0), Int::ONE),
        };
        terms.into_iter().fold(scaled(first.0, first.1), |sum, (term, factor)| match factor > Int::ZERO {
            true => sum.plus(scaled(term, factor)),
            false => sum.minus(scaled(term, -factor)),
        })
    }
}
