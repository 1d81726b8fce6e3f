//! Building terms the way that a person would write them.

use grundy_rules::ir::{ArithOp, CompareOp};

use crate::{About, Term};

impl Term {
    pub(crate) fn plus(self, offset: i64) -> Term {
        match (self.as_i64(), offset) {
            (Some(value), _) => Term::int(i128::from(value) + i128::from(offset)),
            (_, 0) => self,
            (_, 1..) => self.arith(ArithOp::Add, Term::int(offset)),
            _ => self.arith(ArithOp::Sub, Term::int(offset.unsigned_abs())),
        }
    }

    pub(crate) fn times(self, factor: i64) -> Term {
        match factor {
            0 => Term::int(0),
            1 => self,
            _ => Term::int(factor).arith(ArithOp::Mul, self),
        }
    }

    pub(crate) fn over(self, divisor: i64) -> Term {
        if divisor == 1 { self } else { self.arith(ArithOp::Div, Term::int(divisor)) }
    }

    pub(crate) fn modulo(self, modulus: i64) -> Term {
        self.arith(ArithOp::Mod, Term::int(modulus))
    }

    /// `self op bound`, with the terms moved to where they read best: `a <= b` for `a - b <= 0`.
    pub(crate) fn against(self, op: CompareOp, bound: i64) -> Term {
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

    /// `==` or `!=`, with the side that has the earlier field on the left.
    pub(crate) fn equated(self, op: CompareOp, other: Term) -> Term {
        if other.first_field() < self.first_field() { other.compare(op, self) } else { self.compare(op, other) }
    }

    fn first_field(&self) -> usize {
        match self {
            Term::Field(index) => *index,
            _ => self.children().into_iter().map(Term::first_field).min().unwrap_or(usize::MAX),
        }
    }

    /// Whether the term is one of the ascending `members`.
    pub(crate) fn among(self, members: &[i64]) -> Term {
        match members {
            [] => Term::Bool(false),
            [only] => self.against(CompareOp::Eq, *only),
            _ => Term::In(Box::new(self), members.to_vec()),
        }
    }

    /// The opposite of a condition.
    #[must_use]
    pub fn negated(self) -> Term {
        match self {
            Term::Bool(holds) => Term::Bool(!holds),
            Term::Not(inner) => *inner,
            Term::Compare(op, left, right) => Term::Compare(opposite(op), left, right),
            other => Term::Not(Box::new(other)),
        }
    }

    /// The condition that holds where this term, which is always 0 or 1, is 1.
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

    /// The same values, with no condition standing for a number.
    fn into_number(self) -> Term {
        match self {
            Term::If(test, chosen, otherwise) => test.choose(chosen.into_number(), otherwise.into_number()),
            Term::Bool(holds) => Term::int(u8::from(holds)),
            other if other.is_condition() => other.choose(Term::int(1), Term::int(0)),
            other => other,
        }
    }

    /// A number for a law of values, and a condition for a law of outcomes.
    pub(crate) fn typed_for(self, about: About) -> Term {
        match about {
            About::Value => self.into_number(),
            About::Outcome => self.into_condition(),
        }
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

/// The cheapest of the terms; the first, if several are.
pub(crate) fn cheapest(terms: impl IntoIterator<Item = Term>) -> Option<Term> {
    terms.into_iter().min_by_key(Term::cost)
}

/// `a op b op c ...`, or nothing if there are no terms.
pub(crate) fn joined(op: ArithOp, terms: impl IntoIterator<Item = Term>) -> Option<Term> {
    terms.into_iter().reduce(|all, term| all.arith(op, term))
}
