//! Arithmetic that is exact or modulo any number, in machine words where they suffice.

use dashu_int::ops::{BitTest, ExtendedGcd};
use grundy_core::Int;

/// The integers, or the integers modulo some number.
pub(crate) trait Ring {
    type Item: Clone;

    fn of(&self, number: &Int) -> Self::Item;
    fn add(&self, total: &mut Self::Item, more: &Self::Item);
    fn mul(&self, left: &Self::Item, right: &Self::Item) -> Self::Item;
    fn lift(&self, item: Self::Item) -> Int;

    /// The steps that one operation on an item of this size is charged.
    fn cost(&self, _item: &Self::Item) -> u64 {
        1
    }
}

/// Residues modulo a number below 2^63.
pub(crate) struct Words(pub u64);

impl Words {
    pub fn new(modulus: Option<&Int>) -> Option<Words> {
        i64::try_from(modulus?).ok().map(|modulus| Words(modulus as u64))
    }
}

impl Ring for Words {
    type Item = u64;

    fn of(&self, number: &Int) -> u64 {
        match i64::try_from(number) {
            Ok(small) => small.rem_euclid(self.0 as i64) as u64,
            Err(_) => u64::try_from(reduce(number.clone(), Some(&self.0.into()))).expect("a residue fits"),
        }
    }

    fn add(&self, total: &mut u64, more: &u64) {
        let sum = *total + more;
        *total = sum.min(sum.wrapping_sub(self.0));
    }

    fn mul(&self, left: &u64, right: &u64) -> u64 {
        match left.checked_mul(*right) {
            Some(product) => product % self.0,
            None => (u128::from(*left) * u128::from(*right) % u128::from(self.0)) as u64,
        }
    }

    fn lift(&self, item: u64) -> Int {
        item.into()
    }
}

/// Exact integers, or residues modulo a number of any size.
pub(crate) struct Wide<'a>(pub Option<&'a Int>);

impl Ring for Wide<'_> {
    type Item = Int;

    fn of(&self, number: &Int) -> Int {
        reduce(number.clone(), self.0)
    }

    fn add(&self, total: &mut Int, more: &Int) {
        *total += more;
        if let Some(modulus) = self.0.filter(|&modulus| *total >= *modulus) {
            *total -= modulus;
        }
    }

    fn mul(&self, left: &Int, right: &Int) -> Int {
        reduce(left * right, self.0)
    }

    fn lift(&self, item: Int) -> Int {
        item
    }

    fn cost(&self, item: &Int) -> u64 {
        2 + item.bit_len() as u64 / 256
    }
}

/// Evaluates `$work` with `$ring` bound to the fastest ring for an optional positive modulus.
macro_rules! in_ring {
    ($modulus:expr, |$ring:ident| $work:expr) => {
        match $crate::ring::Words::new($modulus) {
            Some($ring) => $work,
            None => {
                let $ring = $crate::ring::Wide($modulus);
                $work
            }
        }
    };
}
pub(crate) use in_ring;

/// The natural remainder by a positive modulus, if there is one.
pub(crate) fn reduce(number: Int, modulus: Option<&Int>) -> Int {
    let Some(modulus) = modulus else { return number };
    let rest = number % modulus;
    if rest < Int::ZERO { rest + modulus } else { rest }
}

/// The inverse of a number that is coprime to the modulus.
pub(crate) fn inverse(number: &Int, modulus: &Int) -> Int {
    reduce(number.gcd_ext(modulus).1, Some(modulus))
}
