//! The values that are held without their options.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg};

use dashu_int::ops::{Abs, BitTest};
use grundy_core::{Error, Int, Outcome, Result};

use crate::dyadic::Dyadic;
use crate::side::Side;

/// The largest nimber whose options are written out, which comparing or adding it with a form of another sort needs.
pub const MAX_EXPANDED_NIMBER: u64 = 4096;

/// A number, plus a multiple of up, plus a nimber. See Siegel, *Combinatorial Game Theory*, II.4.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NumberUpStar {
    /// The number.
    pub number: Dyadic,
    /// How many ups; downs are negative.
    pub ups: Int,
    /// The n of the nimber *n.
    pub nimber: u64,
}

impl NumberUpStar {
    /// Whether it is only a number.
    pub fn is_number(&self) -> bool {
        self.ups.is_zero() && self.nimber == 0
    }

    /// The bits of its longest number.
    pub fn bits(&self) -> usize {
        self.number.bits().max(self.ups.bit_len())
    }

    /// Who wins it.
    pub fn outcome(&self) -> Outcome {
        match self.number.sign() {
            Ordering::Equal => infinitesimal_outcome(&self.ups, self.nimber),
            sign => Outcome::of(sign.is_gt(), sign.is_lt()),
        }
    }

    pub(crate) fn is_at_most(&self, other: &NumberUpStar) -> bool {
        match self.number.cmp(&other.number) {
            Ordering::Equal => {
                !Side::Left.wins_starting(infinitesimal_outcome(&(&self.ups - &other.ups), self.nimber ^ other.nimber))
            }
            order => order.is_lt(),
        }
    }

    /// The same number with other ups and another nimber.
    pub(crate) fn with(&self, ups: impl Into<Int>, nimber: u64) -> NumberUpStar {
        NumberUpStar { number: self.number.clone(), ups: ups.into(), nimber }
    }

    /// One side's options in the canonical form.
    pub(crate) fn options(&self, side: Side) -> Result<Vec<NumberUpStar>> {
        if side == Side::Right {
            return Ok((-self).options(Side::Left)?.iter().map(Neg::neg).collect());
        }
        Ok(match (i8::try_from(&self.ups), self.nimber) {
            (Ok(0), 0) if self.number.exponent() == 0 && self.number.sign().is_le() => Vec::new(),
            (Ok(0), 0) => vec![(&self.number - &self.number.unit()).into()],
            (Ok(0), nimber) if nimber > MAX_EXPANDED_NIMBER => {
                return Err(Error::out_of_reach(format!(
                    "this needs every option of *{nimber}, and the limit is *{MAX_EXPANDED_NIMBER}"
                )));
            }
            (Ok(0), nimber) => (0..nimber).map(|less| self.with(0, less)).collect(),
            (Ok(1), 1) => vec![self.with(0, 0), self.with(0, 1)],
            _ if self.ups > Int::ZERO => vec![self.with(0, 0)],
            (_, nimber) => vec![self.with(&self.ups + 1u8, nimber ^ 1)],
        })
    }

    /// The height of the canonical form's tree.
    pub(crate) fn birthday(&self) -> Int {
        let size = Dyadic::new(self.number.numerator().abs(), self.number.exponent());
        let of_number = size.scaled(0) + size.exponent() + usize::from(size.exponent() > 0);
        if self.ups.is_zero() {
            return of_number + self.nimber;
        }
        // The longest line removes one up and adds a star at each move, down to a nimber; or it ends through ^*.
        let last_nimber = self.nimber ^ u64::from(self.ups.bit(0));
        of_number + (&self.ups).abs() + last_nimber.max(1)
    }
}

fn infinitesimal_outcome(ups: &Int, nimber: u64) -> Outcome {
    match (i8::try_from(ups), nimber) {
        (Ok(0), 0) => Outcome::Previous,
        (Ok(0), _) | (Ok(1 | -1), 1) => Outcome::Next,
        _ if *ups > Int::ZERO => Outcome::Left,
        _ => Outcome::Right,
    }
}

impl From<Dyadic> for NumberUpStar {
    fn from(number: Dyadic) -> NumberUpStar {
        NumberUpStar { number, ups: Int::ZERO, nimber: 0 }
    }
}

impl Add for &NumberUpStar {
    type Output = NumberUpStar;

    fn add(self, other: &NumberUpStar) -> NumberUpStar {
        let number = &self.number + &other.number;
        NumberUpStar { number, ups: &self.ups + &other.ups, nimber: self.nimber ^ other.nimber }
    }
}

impl Neg for &NumberUpStar {
    type Output = NumberUpStar;

    fn neg(self) -> NumberUpStar {
        NumberUpStar { number: -&self.number, ups: -&self.ups, nimber: self.nimber }
    }
}

impl Mul<&Int> for &NumberUpStar {
    type Output = NumberUpStar;

    fn mul(self, factor: &Int) -> NumberUpStar {
        let nimber = if factor.bit(0) { self.nimber } else { 0 };
        NumberUpStar { number: &self.number * factor, ups: &self.ups * factor, nimber }
    }
}

impl fmt::Display for NumberUpStar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.number.sign().is_ne() || self.is_number() {
            write!(f, "{}", self.number)?;
        }
        let arrow = if self.ups > Int::ZERO { '^' } else { 'v' };
        match i8::try_from(&self.ups) {
            Ok(0) => {}
            Ok(1 | -1) => write!(f, "{arrow}")?,
            _ => write!(f, "{arrow}{}", (&self.ups).abs())?,
        }
        match self.nimber {
            0 => Ok(()),
            1 => f.write_str("*"),
            nimber => write!(f, "*{nimber}"),
        }
    }
}
