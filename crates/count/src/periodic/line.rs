//! Numbers that grow evenly along a range, and along one range inside it.

use dashu_int::ops::{Abs, DivEuclid, Gcd};
use grundy_core::Int;

/// `(slope * x + inner * y + start) / over` in lowest terms, where x runs along the range and y along the inner one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line {
    pub slope: Int,
    pub inner: Int,
    pub start: Int,
    /// Positive.
    pub over: Int,
}

impl Line {
    pub const X: Line = Line { slope: Int::ONE, inner: Int::ZERO, start: Int::ZERO, over: Int::ONE };
    pub const Y: Line = Line { slope: Int::ZERO, inner: Int::ONE, start: Int::ZERO, over: Int::ONE };

    pub fn flat(start: Int) -> Line {
        Line { slope: Int::ZERO, inner: Int::ZERO, start, over: Int::ONE }
    }

    pub fn is_flat(&self) -> bool {
        self.slope.is_zero() && self.inner.is_zero()
    }

    pub fn plus(&self, other: &Line) -> Line {
        let add = |own: &Int, theirs: &Int| own * &other.over + theirs * &self.over;
        let (slope, inner) = (add(&self.slope, &other.slope), add(&self.inner, &other.inner));
        Line { slope, inner, start: add(&self.start, &other.start), over: &self.over * &other.over }.in_lowest_terms()
    }

    pub fn minus(&self, other: &Line) -> Line {
        self.plus(&other.times(&Int::NEG_ONE))
    }

    pub fn times(&self, factor: &Int) -> Line {
        let [slope, inner, start] = [&self.slope, &self.inner, &self.start].map(|part| part * factor);
        Line { slope, inner, start, over: self.over.clone() }.in_lowest_terms()
    }

    /// For a divisor that is not zero.
    pub fn divided_by(&self, divisor: &Int) -> Line {
        Line { over: &self.over * divisor.abs(), ..self.clone() }.times(&divisor.signum())
    }

    fn in_lowest_terms(self) -> Line {
        if self.over.is_one() {
            return self;
        }
        let common = [&self.slope, &self.inner, &self.start]
            .into_iter()
            .fold(self.over.clone(), |all, part| all.gcd(part).into());
        let [slope, inner, start, over] = [self.slope, self.inner, self.start, self.over].map(|part| part / &common);
        Line { slope, inner, start, over }
    }

    /// An x within one of where a line without y is zero, unless it is flat.
    pub fn root(&self) -> Option<Int> {
        (!self.slope.is_zero()).then(|| (-&self.start).div_euclid(&self.slope))
    }

    /// The y at which the line is zero, as a line in x, unless y makes no difference.
    pub fn solved_for_inner(&self) -> Option<Line> {
        let rest = Line { slope: -&self.slope, inner: Int::ZERO, start: -&self.start, over: Int::ONE };
        (!self.inner.is_zero()).then(|| rest.divided_by(&self.inner))
    }

    /// The least steps in x and in y that move the line by a multiple of `modulus`, which is positive.
    pub fn periods_modulo(&self, modulus: &Int) -> [Int; 2] {
        let whole = modulus * &self.over;
        [&self.slope, &self.inner].map(|slope| &whole / (&whole).gcd(slope))
    }
}

/// Of positive numbers.
pub(super) fn lcm(first: &Int, second: &Int) -> Int {
    first / first.gcd(second) * second
}
