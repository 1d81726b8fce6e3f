//! Building terms the way that a person would write them.

use grundy_kernel::{About, Formula, Function, Subject, Term};
use grundy_rules::ir::{ArithOp, CompareOp};

/// Ways to build and to weigh terms.
pub trait Tidy {
    /// `self + offset`.
    fn plus(self, offset: i64) -> Term;
    /// `factor * self`.
    fn times(self, factor: i64) -> Term;
    /// `self / divisor`.
    fn over(self, divisor: i64) -> Term;
    /// `self % modulus`.
    fn modulo(self, modulus: i64) -> Term;
    /// `self op bound`, with the terms moved to where they read best: `a <= b` for `a - b <= 0`.
    fn against(self, op: CompareOp, bound: i64) -> Term;
    /// `==` or `!=`, with the side that has the earlier field on the left.
    fn equated(self, op: CompareOp, other: Term) -> Term;
    /// The least index of a field in it.
    fn first_field(&self) -> usize;
    /// Whether the term is one of the ascending `members`.
    fn among(self, members: &[i64]) -> Term;
    /// The opposite of a condition.
    fn negated(self) -> Term;
    /// The condition that holds where this term, which is always 0 or 1, is 1.
    fn into_condition(self) -> Term;
    /// The same values, with no condition standing for a number.
    fn into_number(self) -> Term;
    /// A number for a law of values, and a condition for a law of outcomes.
    fn typed_for(self, about: About) -> Term;
    /// How hard it is to read: about one for each name, operator and short number.
    fn cost(&self) -> u32;
    /// The term with each field replaced.
    fn substituted(&self, field: &impl Fn(usize) -> Term) -> Term;
    /// The value, if this is a number that fits a machine word.
    fn as_i64(&self) -> Option<i64>;
}

impl Tidy for Term {
    fn plus(self, offset: i64) -> Term {
        if let Term::Arith(op @ (ArithOp::Add | ArithOp::Sub), inner, own) = &self
            && let Some(both) = own
                .as_i64()
                .and_then(|own| if *op == ArithOp::Add { offset.checked_add(own) } else { offset.checked_sub(own) })
        {
            return (**inner).clone().plus(both);
        }
        match (self.as_i64(), offset) {
            (Some(value), _) => Term::int(i128::from(value) + i128::from(offset)),
            (_, 0) => self,
            (_, 1..) => self.arith(ArithOp::Add, Term::int(offset)),
            _ => self.arith(ArithOp::Sub, Term::int(offset.unsigned_abs())),
        }
    }

    fn times(self, factor: i64) -> Term {
        match factor {
            0 => Term::int(0),
            1 => self,
            _ => Term::int(factor).arith(ArithOp::Mul, self),
        }
    }

    fn over(self, divisor: i64) -> Term {
        if divisor == 1 { self } else { self.arith(ArithOp::Div, Term::int(divisor)) }
    }

    fn modulo(self, modulus: i64) -> Term {
        self.arith(ArithOp::Mod, Term::int(modulus))
    }

    fn against(self, op: CompareOp, bound: i64) -> Term {
        let is_equality = matches!(op, CompareOp::Eq | CompareOp::Ne);
        if self.is_condition() && is_equality && (0..=1).contains(&bound) {
            return if (op == CompareOp::Eq) == (bound == 1) { self } else { self.negated() };
        }
        match self {
            Term::Arith(ArithOp::Sub, left, right) if right.as_i64().is_none() => match is_equality && bound == 0 {
                true => left.equated(op, *right),
                false => left.compare(op, right.plus(bound)),
            },
            Term::Arith(ArithOp::BitXor, left, right) if is_equality && bound == 0 && left.cost() == 1 => {
                left.equated(op, *right)
            }
            other => other.compare(op, Term::int(bound)),
        }
    }

    fn equated(self, op: CompareOp, other: Term) -> Term {
        if other.first_field() < self.first_field() { other.compare(op, self) } else { self.compare(op, other) }
    }

    fn first_field(&self) -> usize {
        match self {
            Term::Field(index) => *index,
            _ => self.children().into_iter().map(Term::first_field).min().unwrap_or(usize::MAX),
        }
    }

    fn among(self, members: &[i64]) -> Term {
        match members {
            [] => Term::Bool(false),
            [only] => self.against(CompareOp::Eq, *only),
            _ => Term::In(Box::new(self), members.to_vec()),
        }
    }

    fn negated(self) -> Term {
        match self {
            Term::Bool(holds) => Term::Bool(!holds),
            Term::Not(inner) => *inner,
            Term::Compare(op, left, right) => Term::Compare(opposite(op), left, right),
            other => Term::Not(Box::new(other)),
        }
    }

    fn into_condition(self) -> Term {
        match self {
            Term::Int(value) => Term::Bool(!value.is_zero()),
            Term::If(test, chosen, otherwise) => match (chosen.into_condition(), otherwise.into_condition()) {
                (Term::Bool(true), Term::Bool(false)) => *test,
                (Term::Bool(false), Term::Bool(true)) => test.negated(),
                (Term::Bool(true), other) => Term::Or(test, Box::new(other)),
                (Term::Bool(false), other) => Term::And(Box::new(test.negated()), Box::new(other)),
                (other, Term::Bool(false)) => Term::And(test, Box::new(other)),
                (other, Term::Bool(true)) => Term::Or(Box::new(test.negated()), Box::new(other)),
                (chosen, otherwise) => test.choose(chosen, otherwise),
            },
            other => other.against(CompareOp::Eq, 1),
        }
    }

    fn into_number(self) -> Term {
        match self {
            Term::If(test, chosen, otherwise) => test.choose(chosen.into_number(), otherwise.into_number()),
            Term::Bool(holds) => Term::int(u8::from(holds)),
            other if other.is_condition() => other.choose(Term::int(1), Term::int(0)),
            other => other,
        }
    }

    fn typed_for(self, about: About) -> Term {
        match about {
            About::Value => self.into_number(),
            About::Outcome => self.into_condition(),
        }
    }

    fn cost(&self) -> u32 {
        let own = match self {
            Term::Int(value) => 1 + u32::from(i8::try_from(value).map_or(true, |small| small.unsigned_abs() > 16)),
            Term::In(_, items) => items.iter().fold(1, |sum, &item| Term::int(item).cost().saturating_add(sum)),
            Term::Lookup(items, _) => u32::try_from(items.len() + 1).unwrap_or(u32::MAX),
            Term::Earlier(..) => 3,
            // Tricks with bits can make a term short and no clearer.
            Term::Apply(Function::Abs, _) => 1,
            Term::Apply(_, inner) if inner.contains(&|term| matches!(term, Term::Apply(..))) => 5,
            Term::Apply(..) => 3,
            Term::Arith(ArithOp::BitAnd | ArithOp::BitOr | ArithOp::Min | ArithOp::Max, _, right) => {
                if right.as_i64().is_some() { 4 } else { 2 }
            }
            Term::Compare(CompareOp::Lt | CompareOp::Le, _, right)
                if matches!(**right, Term::Arith(ArithOp::BitXor, ..)) =>
            {
                4
            }
            _ => 1,
        };
        self.children().into_iter().map(Term::cost).fold(own, u32::saturating_add)
    }

    fn substituted(&self, field: &impl Fn(usize) -> Term) -> Term {
        let within = |term: &Term| term.substituted(field);
        match self {
            Term::Field(index) => field(*index),
            Term::Compare(op, a, b) if let Some(bound) = b.as_i64() => within(a).against(*op, bound),
            _ => match self.map_children(within) {
                Term::Arith(ArithOp::Add, a, b) if let Some(offset) = b.as_i64() => a.plus(offset),
                Term::Arith(ArithOp::Sub, a, b) if let Some(offset) = b.as_i64().and_then(i64::checked_neg) => {
                    a.plus(offset)
                }
                other => other,
            },
        }
    }

    fn as_i64(&self) -> Option<i64> {
        if let Term::Int(value) = self { value.try_into().ok() } else { None }
    }
}

fn opposite(op: CompareOp) -> CompareOp {
    match op {
        CompareOp::Eq => CompareOp::Ne,
        CompareOp::Ne => CompareOp::Eq,
        CompareOp::Lt => CompareOp::Ge,
        CompareOp::Le => CompareOp::Gt,
        CompareOp::Gt => CompareOp::Le,
        CompareOp::Ge => CompareOp::Lt,
    }
}

/// `a and b and c ...`.
pub(crate) fn all(tests: impl Iterator<Item = Term>) -> Term {
    tests.reduce(|all, test| Term::And(Box::new(all), Box::new(test))).unwrap_or(Term::Bool(true))
}

/// `a op b op c ...`, or nothing if there are no terms.
pub(crate) fn joined(op: ArithOp, terms: impl IntoIterator<Item = Term>) -> Option<Term> {
    terms.into_iter().reduce(|all, term| all.arith(op, term))
}

/// A formula from a term that gives the right numbers: for outcomes, 1 where the mover loses.
pub(crate) fn fitted(subject: &Subject, term: Term) -> Option<Formula> {
    Formula::new(subject, term.substituted(&Term::Field).typed_for(subject.about()))
}
