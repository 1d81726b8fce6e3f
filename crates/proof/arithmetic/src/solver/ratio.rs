//! Exact fractions of machine words.

use std::cmp::Ordering;

use crate::linear::gcd;

/// In lowest terms, with a positive denominator. Every operation gives `None` on overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ratio {
    numerator: i128,
    denominator: i128,
}

/// Most numbers fit 64 bits, where a product is far quicker to check.
fn product(a: i128, b: i128) -> Option<i128> {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        _ => a.checked_mul(b),
    }
}

impl Ratio {
    pub const ZERO: Ratio = Ratio::whole(0);

    pub const fn whole(numerator: i128) -> Ratio {
        Ratio { numerator, denominator: 1 }
    }

    fn new(numerator: i128, denominator: i128) -> Option<Ratio> {
        if denominator == 1 {
            return Some(Ratio::whole(numerator));
        }
        let divisor = gcd(numerator.checked_abs()?, denominator.checked_abs()?) * denominator.signum();
        Some(Ratio { numerator: numerator.checked_div(divisor)?, denominator: denominator / divisor })
    }

    pub fn sign(self) -> i128 {
        self.numerator.signum()
    }

    pub fn as_whole(self) -> Option<i128> {
        (self.denominator == 1).then_some(self.numerator)
    }

    pub fn floor(self) -> i128 {
        self.numerator.div_euclid(self.denominator)
    }

    pub fn compare(self, whole: i128) -> Ordering {
        match self.as_whole() {
            Some(own) => own.cmp(&whole),
            None if self.floor() < whole => Ordering::Less,
            None => Ordering::Greater,
        }
    }

    pub fn times(self, other: Ratio) -> Option<Ratio> {
        Ratio::new(product(self.numerator, other.numerator)?, product(self.denominator, other.denominator)?)
    }

    pub fn over(self, other: Ratio) -> Option<Ratio> {
        Ratio::new(product(self.numerator, other.denominator)?, product(self.denominator, other.numerator)?)
    }

    /// `self + a * b`.
    pub fn plus_product(self, a: Ratio, b: Ratio) -> Option<Ratio> {
        let more = a.times(b)?;
        let cross =
            product(self.numerator, more.denominator)?.checked_add(product(more.numerator, self.denominator)?)?;
        Ratio::new(cross, product(self.denominator, more.denominator)?)
    }
}
