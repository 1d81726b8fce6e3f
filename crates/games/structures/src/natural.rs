//! The numbers that count coins and squares.

use std::fmt::{Debug, Display};
use std::ops::{Add, BitAnd, BitXor, Sub};
use std::str::FromStr;

use grundy_core::{Error, Int, Result};

/// A type of whole number: `u64` for speed, or [`Int`] for any size. No other type can implement it.
pub trait Natural:
    sealed::Arithmetic
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitXor<Output = Self>
    + From<u64>
    + Into<Int>
    + FromStr
    + Clone
    + Ord
    + Debug
    + Display
    + Send
    + Sync
    + 'static
{
}

impl Natural for u64 {}
impl Natural for Int {}

mod sealed {
    use grundy_core::Int;

    pub trait Arithmetic: Sized {
        fn checked_sum(self, other: Self) -> Option<Self>;
    }

    impl Arithmetic for u64 {
        fn checked_sum(self, other: u64) -> Option<u64> {
            self.checked_add(other)
        }
    }

    impl Arithmetic for Int {
        fn checked_sum(self, other: Int) -> Option<Int> {
            Some(self + other)
        }
    }
}

pub(crate) fn is_odd<N: Natural>(number: &N) -> bool {
    number.clone() & N::from(1) == N::from(1)
}

/// A number in a typed move.
pub(crate) fn parse<N: Natural>(word: &str) -> Result<N> {
    word.parse().map_err(|_| Error::input(format!("`{word}` is not a whole number")))
}
