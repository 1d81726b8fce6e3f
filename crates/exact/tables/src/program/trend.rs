//! Which way a term moves with one variable. It holds for total terms only.

use grundy_rules::ir::{ArithOp, UnaryOp};

use super::{Facts, Term, Var, Walk};

/// Which way a term moves as a variable grows. It need not move strictly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Flat,
    Rising,
    Falling,
}

impl Trend {
    /// The trend of a term wherever the facts hold, if its form shows one.
    pub fn of(term: &Term, var: Var, facts: &Facts) -> Option<Trend> {
        let trend = |term: &Term| Trend::of(term, var, facts);
        let at_least = |term: &Term, least: i128| facts.range(term).low >= least;
        match term {
            _ if !term.reads(var) => Some(Trend::Flat),
            Term::Var(_) => Some(Trend::Rising),
            Term::Unary(UnaryOp::Neg, a) => trend(a).map(Trend::reversed),
            Term::Unary(UnaryOp::Isqrt | UnaryOp::BitLength | UnaryOp::Abs, a) if at_least(a, 0) => trend(a),
            Term::Arith(op, a, b) => match op {
                ArithOp::Add | ArithOp::Min | ArithOp::Max => trend(a)?.with(trend(b)?),
                ArithOp::Sub => trend(a)?.with(trend(b)?.reversed()),
                ArithOp::Mul | ArithOp::Shl if at_least(a, 0) && at_least(b, 0) => trend(a)?.with(trend(b)?),
                ArithOp::Pow if at_least(b, 0) && at_least(a, b.reads(var).into()) => trend(a)?.with(trend(b)?),
                ArithOp::Div if at_least(b, 1) && !b.reads(var) => trend(a),
                ArithOp::Div if at_least(a, 0) && at_least(b, 1) => trend(a)?.with(trend(b)?.reversed()),
                ArithOp::Shr if at_least(a, 0) && at_least(b, 0) => trend(a)?.with(trend(b)?.reversed()),
                _ => None,
            },
            _ => None,
        }
    }

    fn reversed(self) -> Trend {
        match self {
            Trend::Flat => Trend::Flat,
            Trend::Rising => Trend::Falling,
            Trend::Falling => Trend::Rising,
        }
    }

    fn with(self, other: Trend) -> Option<Trend> {
        match (self, other) {
            (Trend::Flat, trend) | (trend, Trend::Flat) => Some(trend),
            _ => (self == other).then_some(self),
        }
    }
}
