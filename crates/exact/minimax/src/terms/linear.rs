//! Sums of multiples of terms.

use grundy_rules::ir::ArithOp;
use grundy_tables::WordInterval;

/// The index of a term. Its operands have smaller ones.
pub type Id = u32;

/// A constant, and multiples of terms that are no sums. Its numbers wrap, as those of compiled code do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    pub constant: i64,
    /// In ascending order of terms, and with no factor of 0.
    pub terms: Vec<(Id, i64)>,
}

impl Linear {
    pub fn factor_of(&self, id: Id) -> i64 {
        self.terms.iter().find(|term| term.0 == id).map_or(0, |term| term.1)
    }

    pub fn without(&self, id: Id) -> Linear {
        Linear { constant: self.constant, terms: self.terms.iter().copied().filter(|term| term.0 != id).collect() }
    }

    /// `self + times * other`, and whether some number in it has wrapped.
    pub fn plus(&self, times: i64, other: &Linear) -> (Linear, bool) {
        let mut has_wrapped = false;
        let mut add = |own: i64, more: i64| {
            let exact = i128::from(own) + i128::from(times) * i128::from(more);
            has_wrapped |= i64::try_from(exact).is_err();
            exact as i64
        };
        let mut sum = Linear { constant: add(self.constant, other.constant), terms: self.terms.clone() };
        for &(id, factor) in &other.terms {
            match sum.terms.binary_search_by_key(&id, |term| term.0) {
                Ok(at) => sum.terms[at].1 = add(sum.terms[at].1, factor),
                Err(at) => sum.terms.insert(at, (id, add(0, factor))),
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        (sum, has_wrapped)
    }

    /// `self + times * other`, unless some number in it would wrap.
    pub fn checked_plus(&self, times: i64, other: &Linear) -> Option<Linear> {
        let (sum, has_wrapped) = self.plus(times, other);
        (!has_wrapped).then_some(sum)
    }

    pub fn range(&self, range_of: impl Fn(Id) -> WordInterval) -> WordInterval {
        self.terms.iter().fold(WordInterval::point(self.constant), |sum, &(id, factor)| {
            sum.arith(ArithOp::Add, range_of(id).arith(ArithOp::Mul, WordInterval::point(factor)).0).0
        })
    }
}
