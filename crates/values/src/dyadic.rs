//! Exact fractions whose denominators are powers of two.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_int::ops::BitTest;
use grundy_core::Int;

/// A number m / 2^k. These are the numbers that short games can equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dyadic {
    /// Odd, unless the exponent is 0.
    numerator: Int,
    exponent: usize,
}

impl Dyadic {
    /// Zero.
    pub const ZERO: Dyadic = Dyadic { numerator: Int::ZERO, exponent: 0 };

    /// `numerator / 2^exponent`.
    pub fn new(numerator: impl Into<Int>, exponent: usize) -> Dyadic {
        let numerator: Int = numerator.into();
        let common = numerator.trailing_zeros().map_or(exponent, |zeros| zeros.min(exponent));
        Dyadic { numerator: if common == 0 { numerator } else { numerator >> common }, exponent: exponent - common }
    }

    /// The numerator in lowest terms.
    pub fn numerator(&self) -> &Int {
        &self.numerator
    }

    /// The k of the denominator 2^k in lowest terms.
    pub fn exponent(&self) -> usize {
        self.exponent
    }

    /// The integer, if this is one.
    pub fn as_int(&self) -> Option<&Int> {
        (self.exponent == 0).then_some(&self.numerator)
    }

    /// How it compares with zero.
    pub fn sign(&self) -> Ordering {
        self.numerator.cmp(&Int::ZERO)
    }

    /// The nearest floating-point number, roughly; for drawing.
    pub fn to_f64(&self) -> f64 {
        let kept = self.exponent.min(900);
        self.scaled(kept).to_f64().value() / 2f64.powi(kept as i32)
    }

    /// This number times 2^`places`, rounded down.
    pub fn scaled(&self, places: usize) -> Int {
        match places.checked_sub(self.exponent) {
            Some(more) => &self.numerator << more,
            None => &self.numerator >> (self.exponent - places),
        }
    }

    /// The bits of its numerator or its denominator, whichever is longer.
    pub fn bits(&self) -> usize {
        self.numerator.bit_len().max(self.exponent)
    }

    pub(crate) fn halved(&self) -> Dyadic {
        Dyadic::new(self.numerator.clone(), self.exponent + 1)
    }

    /// 1 over its denominator.
    pub(crate) fn unit(&self) -> Dyadic {
        Dyadic::new(1, self.exponent)
    }

    /// The simplest number from `low` to `high`, each with whether it is itself allowed. There must be one.
    pub(crate) fn simplest_between(low: Option<(&Dyadic, bool)>, high: Option<(&Dyadic, bool)>) -> Dyadic {
        // One more place than either end has makes room for a number between two that are not allowed.
        let places = 1 + low.iter().chain(&high).map(|(end, _)| end.exponent).max().unwrap_or(0);
        let low = low.map(|(end, is_allowed)| end.scaled(places) + u8::from(!is_allowed));
        let high = high.map(|(end, is_allowed)| end.scaled(places) - u8::from(!is_allowed));
        match (low, high) {
            (Some(low), high) if low > Int::ZERO => simplest_positive(low, high, places),
            (low, Some(high)) if high < Int::ZERO => -&simplest_positive(-high, low.map(Neg::neg), places),
            _ => Dyadic::ZERO,
        }
    }
}

/// The simplest number in `low..=high`, which count units of 2^-`places`.
fn simplest_positive(low: Int, high: Option<Int>, places: usize) -> Dyadic {
    let below = low - 1u8;
    let integer = (&below >> places) + 1u8;
    match high {
        Some(high) if &integer << places > high => {
            let differing = (below ^ &high).bit_len() - 1;
            Dyadic::new(high >> differing, places - differing)
        }
        _ => integer.into(),
    }
}

impl<N: Into<Int>> From<N> for Dyadic {
    fn from(integer: N) -> Dyadic {
        Dyadic { numerator: integer.into(), exponent: 0 }
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Dyadic) -> Ordering {
        match self.exponent.cmp(&other.exponent) {
            Ordering::Equal => self.numerator.cmp(&other.numerator),
            Ordering::Less => self.scaled(other.exponent).cmp(&other.numerator),
            Ordering::Greater => self.numerator.cmp(&other.scaled(self.exponent)),
        }
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Dyadic) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    fn add(self, other: &Dyadic) -> Dyadic {
        let places = self.exponent.max(other.exponent);
        Dyadic::new(self.scaled(places) + other.scaled(places), places)
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    fn sub(self, other: &Dyadic) -> Dyadic {
        self + &-other
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        Dyadic { numerator: -&self.numerator, exponent: self.exponent }
    }
}

impl Mul<&Int> for &Dyadic {
    type Output = Dyadic;

    fn mul(self, factor: &Int) -> Dyadic {
        Dyadic::new(&self.numerator * factor, self.exponent)
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponent {
            0 => write!(f, "{}", self.numerator),
            exponent => write!(f, "{}/{}", self.numerator, Int::ONE << exponent),
        }
    }
}
