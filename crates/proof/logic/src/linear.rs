//! Weighted sums of variables.

use std::ops::{Add, Neg, Sub};

use grundy_automata::Track;
use grundy_core::Int;

/// A variable. It ranges over the natural numbers, and becomes a track of an automaton.
pub type Var = Track;

/// A constant plus a weighted sum of variables. Its value may be negative.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    terms: Vec<(Var, Int)>,
    constant: Int,
}

impl Linear {
    /// The variable alone.
    pub fn var(var: Var) -> Linear {
        Linear { terms: vec![(var, Int::ONE)], constant: Int::ZERO }
    }

    /// The variables, ascending, each with a weight that is not zero.
    pub fn terms(&self) -> &[(Var, Int)] {
        &self.terms
    }

    /// The constant.
    pub fn constant(&self) -> &Int {
        &self.constant
    }

    /// The value, if it has no variable.
    pub fn as_constant(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    /// The variable, if that is all there is.
    pub fn as_var(&self) -> Option<Var> {
        match &self.terms[..] {
            [(var, weight)] if weight.is_one() && self.constant.is_zero() => Some(*var),
            _ => None,
        }
    }

    /// The variables, ascending.
    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        self.terms.iter().map(|&(var, _)| var)
    }

    /// The sum multiplied by a constant.
    #[must_use]
    pub fn times(&self, factor: &Int) -> Linear {
        self.map(|number| number * factor)
    }

    /// The same function of each weight and of the constant.
    pub(crate) fn map(&self, change: impl Fn(&Int) -> Int) -> Linear {
        let terms = self.terms.iter().map(|(var, weight)| (*var, change(weight)));
        Linear { terms: terms.filter(|(_, weight)| !weight.is_zero()).collect(), constant: change(&self.constant) }
    }

    /// The sum with `value` in place of `var`.
    #[must_use]
    pub fn substitute(&self, var: Var, value: &Linear) -> Linear {
        match self.terms.iter().find(|(other, _)| *other == var) {
            Some((_, weight)) => self + &(value - &Linear::var(var)).times(weight),
            None => self.clone(),
        }
    }
}

impl From<Int> for Linear {
    fn from(constant: Int) -> Linear {
        Linear { terms: Vec::new(), constant }
    }
}

impl From<&Int> for Linear {
    fn from(constant: &Int) -> Linear {
        constant.clone().into()
    }
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Linear {
        Int::from(constant).into()
    }
}

impl Add for &Linear {
    type Output = Linear;

    fn add(self, other: &Linear) -> Linear {
        let mut terms = self.terms.clone();
        for (var, weight) in &other.terms {
            match terms.binary_search_by_key(var, |&(own, _)| own) {
                Ok(index) => terms[index].1 += weight,
                Err(index) => terms.insert(index, (*var, weight.clone())),
            }
        }
        terms.retain(|(_, weight)| !weight.is_zero());
        Linear { terms, constant: &self.constant + &other.constant }
    }
}

impl Sub for &Linear {
    type Output = Linear;

    fn sub(self, other: &Linear) -> Linear {
        self + &-other
    }
}

impl Neg for &Linear {
    type Output = Linear;

    fn neg(self) -> Linear {
        self.map(|number| -number)
    }
}

impl<T: Into<Linear>> Add<T> for Linear {
    type Output = Linear;

    fn add(self, other: T) -> Linear {
        &self + &other.into()
    }
}

impl<T: Into<Linear>> Sub<T> for Linear {
    type Output = Linear;

    fn sub(self, other: T) -> Linear {
        &self - &other.into()
    }
}

impl Neg for Linear {
    type Output = Linear;

    fn neg(self) -> Linear {
        -&self
    }
}

impl From<&Linear> for Linear {
    fn from(linear: &Linear) -> Linear {
        linear.clone()
    }
}

/// The quotient rounded down, for a positive divisor.
pub(crate) fn floor_div(number: &Int, divisor: &Int) -> Int {
    dashu_int::ops::DivEuclid::div_euclid(number, divisor)
}

/// The natural remainder, for a positive divisor.
pub(crate) fn floor_mod(number: &Int, divisor: &Int) -> Int {
    number - floor_div(number, divisor) * divisor
}
