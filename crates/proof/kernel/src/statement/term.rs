//! The expression tree of a formula.

use grundy_core::Int;
use grundy_rules::ir::{ArithOp, CompareOp};

use crate::About;

/// An expression in the fields of a position. It means what its text means in the rules language, so conditions count
/// as 0 and 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// A number.
    Int(Int),
    /// `true` or `false`.
    Bool(bool),
    /// The field of this index.
    Field(usize),
    /// A param of the rules, with its value.
    Param(String, Int),
    /// A function of one number.
    Apply(Function, Box<Term>),
    /// A function of two numbers.
    Arith(ArithOp, Box<Term>, Box<Term>),
    /// A comparison.
    Compare(CompareOp, Box<Term>, Box<Term>),
    /// Whether the number is in the list.
    In(Box<Term>, Vec<i64>),
    /// `not`.
    Not(Box<Term>),
    /// `and`.
    And(Box<Term>, Box<Term>),
    /// `or`.
    Or(Box<Term>, Box<Term>),
    /// The condition, then the two branches.
    If(Box<Term>, Box<Term>, Box<Term>),
    /// The item of the list at an index.
    Lookup(Vec<i64>, Box<Term>),
    /// The value of the part with these smaller fields, or whether it loses.
    Earlier(About, Vec<Term>),
}

/// The functions of one number that formulas use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Function {
    /// `abs`.
    Abs,
    /// `isqrt`.
    Isqrt,
    /// `popcount`.
    Popcount,
    /// `bit_length`.
    BitLength,
    /// `lowbit`.
    Lowbit,
    /// `trailing_zeros`.
    TrailingZeros,
    /// How many prime factors there are, with repeats.
    FactorCount,
    /// How many different prime factors there are.
    DistinctFactorCount,
    /// How many divisors there are.
    DivisorCount,
    /// The xor of the exponents of the prime factors.
    ExponentXor,
    /// The least prime factor.
    LeastFactor,
    /// The greatest prime factor.
    GreatestFactor,
    /// How many primes there are up to the number.
    PrimeCount,
}

impl Function {
    /// The function applied to a term.
    pub fn of(self, argument: Term) -> Term {
        Term::Apply(self, Box::new(argument))
    }

    /// For a function of the prime factors, its value given those in ascending order.
    pub fn of_factors<N: Clone + PartialEq + TryFrom<u64>>(self, factors: &[N]) -> Option<N> {
        let exponents = factors.chunk_by(N::eq).map(|run| run.len() as u64);
        let count = match self {
            Function::LeastFactor => return factors.first().cloned(),
            Function::GreatestFactor => return factors.last().cloned(),
            Function::FactorCount => exponents.sum(),
            Function::DistinctFactorCount => exponents.count() as u64,
            Function::DivisorCount => exponents.into_iter().try_fold(1u64, |all, power| all.checked_mul(power + 1))?,
            Function::ExponentXor => exponents.fold(0, |all, power| all ^ power),
            _ => return None,
        };
        count.try_into().ok()
    }
}

impl Term {
    /// A number.
    pub fn int(value: impl Into<Int>) -> Term {
        Term::Int(value.into())
    }

    /// `self op right`.
    #[must_use]
    pub fn arith(self, op: ArithOp, right: Term) -> Term {
        Term::Arith(op, Box::new(self), Box::new(right))
    }

    /// `self op right`.
    #[must_use]
    pub fn compare(self, op: CompareOp, right: Term) -> Term {
        Term::Compare(op, Box::new(self), Box::new(right))
    }

    /// `if self then chosen else otherwise`.
    #[must_use]
    pub fn choose(self, chosen: Term, otherwise: Term) -> Term {
        Term::If(Box::new(self), Box::new(chosen), Box::new(otherwise))
    }

    /// Whether it is `true` or `false`, as opposed to a number.
    pub fn is_condition(&self) -> bool {
        match self {
            Term::Bool(_) | Term::Compare(..) | Term::In(..) | Term::Not(_) | Term::And(..) | Term::Or(..) => true,
            Term::If(_, chosen, otherwise) => chosen.is_condition() && otherwise.is_condition(),
            Term::Earlier(about, _) => *about == About::Outcome,
            _ => false,
        }
    }

    /// The operands, in the order of evaluation.
    pub fn children(&self) -> Vec<&Term> {
        match self {
            Term::Int(_) | Term::Bool(_) | Term::Field(_) | Term::Param(..) => Vec::new(),
            Term::Apply(_, a) | Term::In(a, _) | Term::Not(a) | Term::Lookup(_, a) => vec![a],
            Term::Arith(_, a, b) | Term::Compare(_, a, b) | Term::And(a, b) | Term::Or(a, b) => vec![a, b],
            Term::If(a, b, c) => vec![a, b, c],
            Term::Earlier(_, fields) => fields.iter().collect(),
        }
    }

    /// The term with `new` wherever it has `old`.
    pub(crate) fn replaced(&self, old: &Term, new: &Term) -> Term {
        if self == old { new.clone() } else { self.map_children(|child| child.replaced(old, new)) }
    }

    /// The same operation on what `map` makes of each operand.
    #[must_use]
    pub fn map_children(&self, map: impl Fn(&Term) -> Term) -> Term {
        let of = |child: &Term| Box::new(map(child));
        match self {
            Term::Int(_) | Term::Bool(_) | Term::Field(_) | Term::Param(..) => self.clone(),
            Term::Apply(function, a) => Term::Apply(*function, of(a)),
            Term::Arith(op, a, b) => Term::Arith(*op, of(a), of(b)),
            Term::Compare(op, a, b) => Term::Compare(*op, of(a), of(b)),
            Term::In(a, items) => Term::In(of(a), items.clone()),
            Term::Not(a) => Term::Not(of(a)),
            Term::And(a, b) => Term::And(of(a), of(b)),
            Term::Or(a, b) => Term::Or(of(a), of(b)),
            Term::If(a, b, c) => Term::If(of(a), of(b), of(c)),
            Term::Lookup(items, a) => Term::Lookup(items.clone(), of(a)),
            Term::Earlier(about, fields) => Term::Earlier(*about, fields.iter().map(&map).collect()),
        }
    }

    /// Whether this term, or one within it, passes the test.
    pub fn contains(&self, test: &impl Fn(&Term) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.contains(test))
    }
}
