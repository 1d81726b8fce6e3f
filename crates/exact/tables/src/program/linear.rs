//! How a term depends on one variable. These views drop and reorder operands, so they suit total terms only.

use grundy_rules::ir::{ArithOp, UnaryOp};

use super::{Term, Var, Walk};

/// A term as `slope * var + rest`, where `rest` does not read the variable.
#[derive(Clone, Debug, PartialEq)]
pub struct LinearInVar {
    pub slope: i64,
    pub rest: Term,
}

/// A sum of multiples of terms that are not sums.
#[derive(Default)]
struct Combination<'t> {
    constant: i64,
    multiples: Vec<(&'t Term, i64)>,
}

impl LinearInVar {
    pub fn of(term: &Term, var: Var) -> Option<LinearInVar> {
        let mut sum = Combination::of(term)?;
        let slope = sum.multiples.extract_if(.., |(atom, _)| **atom == Term::Var(var)).map(|(_, times)| times).sum();
        let rest = sum.to_term();
        (slope != i64::MIN && !rest.reads(var)).then_some(LinearInVar { slope, rest })
    }

    /// The term with its sums multiplied out and like terms collected.
    pub fn simplified(term: &Term) -> Term {
        Combination::of(term).map_or_else(|| term.clone(), |sum| sum.to_term())
    }

    /// The term as a sum of two: the summands that read a variable, and the others.
    pub fn separated(term: &Term, var: Var) -> Option<(Term, Term)> {
        let mut others = Combination::of(term)?;
        let multiples = others.multiples.extract_if(.., |(atom, _)| atom.reads(var)).collect();
        Some((Combination { constant: 0, multiples }.to_term(), others.to_term()))
    }

    /// The term, given a value for the variable.
    pub fn at(&self, value: &Term) -> Term {
        LinearInVar::simplified(&(self.rest.clone() + Term::Const(self.slope) * value.clone()))
    }
}

impl<'t> Combination<'t> {
    fn of(term: &'t Term) -> Option<Combination<'t>> {
        let mut sum = Combination::default();
        sum.add(term, 1).map(|()| sum)
    }

    fn add(&mut self, term: &'t Term, times: i64) -> Option<()> {
        match term {
            Term::Const(value) => self.constant = self.constant.checked_add(value.checked_mul(times)?)?,
            Term::Unary(UnaryOp::Neg, operand) => self.add(operand, times.checked_neg()?)?,
            Term::Arith(op @ (ArithOp::Add | ArithOp::Sub), left, right) => {
                self.add(left, times)?;
                self.add(right, if *op == ArithOp::Add { times } else { times.checked_neg()? })?;
            }
            Term::Arith(ArithOp::Mul, left, right) if let Some(factor) = left.as_const() => {
                self.add(right, times.checked_mul(factor)?)?;
            }
            Term::Arith(ArithOp::Mul, left, right) if let Some(factor) = right.as_const() => {
                self.add(left, times.checked_mul(factor)?)?;
            }
            _ => match self.multiples.iter_mut().find(|(atom, _)| *atom == term) {
                Some((_, total)) => *total = total.checked_add(times)?,
                None => self.multiples.push((term, times)),
            },
        }
        Some(())
    }

    fn to_term(&self) -> Term {
        self.multiples.iter().fold(Term::Const(self.constant), |sum, &(atom, times)| match times {
            0 => sum,
            -1 => sum - atom.clone(),
            _ => sum + Term::Const(times) * atom.clone(),
        })
    }
}
