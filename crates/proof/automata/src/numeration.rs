//! How numbers are written as digits.

use std::fmt;

/// A way to write the natural numbers. In each, the order of words of one length is the order of their values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeration {
    /// Positional notation in a base from 2 to 256.
    Base(u32),
    /// Zeckendorf's notation: the places are worth 1, 2, 3, 5, 8, ..., and no two adjacent digits are both 1.
    Fibonacci,
}

/// The end from which an automaton reads its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// The most significant digit first.
    Msd,
    /// The least significant digit first.
    Lsd,
}

impl Order {
    /// The other order.
    #[must_use]
    pub fn reversed(self) -> Order {
        match self {
            Order::Msd => Order::Lsd,
            Order::Lsd => Order::Msd,
        }
    }
}

impl Numeration {
    /// The largest base.
    pub const MAX_BASE: u32 = 256;

    /// How many different digits there are.
    pub fn radix(self) -> usize {
        match self {
            Numeration::Base(base) => base as usize,
            Numeration::Fibonacci => 2,
        }
    }

    /// Whether each digit is a group of bits, so that bit operations work digit by digit.
    pub fn is_binary(self) -> bool {
        matches!(self, Numeration::Base(base) if base.is_power_of_two())
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Numeration::Base(base) => write!(f, "base {base}"),
            Numeration::Fibonacci => f.write_str("Fibonacci base"),
        }
    }
}

/// The value of the digits read so far, most significant first, of a number or of a weighted sum of numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Prefix {
    pub value: i64,
    /// In Fibonacci base, the value with every digit moved one place down. Otherwise 0.
    shifted: i64,
}

impl Prefix {
    /// Makes room for one more digit.
    pub fn shift(self, numeration: Numeration) -> Prefix {
        match numeration {
            Numeration::Base(base) => Prefix { value: self.value * i64::from(base), shifted: 0 },
            Numeration::Fibonacci => Prefix { value: self.value + self.shifted, shifted: self.value },
        }
    }

    /// Adds to the last digit.
    pub fn add(self, amount: i64, numeration: Numeration) -> Prefix {
        let shifted = if numeration == Numeration::Fibonacci { self.shifted + amount } else { 0 };
        Prefix { value: self.value + amount, shifted }
    }

    /// Applies a map that respects addition, such as a remainder.
    pub fn map(self, reduce: impl Fn(i64) -> i64) -> Prefix {
        Prefix { value: reduce(self.value), shifted: reduce(self.shifted) }
    }

    /// Whether the value exceeds `bound` for good, when each further digit takes away `pull` times a digit at most.
    pub fn stays_above(self, bound: i64, pull: i64, numeration: Numeration) -> bool {
        self.value > bound
            && match numeration {
                Numeration::Base(_) => self.value >= pull,
                Numeration::Fibonacci => self.value >= 2 * pull && self.shifted >= pull,
            }
    }

    /// Whether the value is below `bound` for good, when each further digit adds `push` times a digit at most.
    pub fn stays_below(self, bound: i64, push: i64, numeration: Numeration) -> bool {
        self.map(|value| -value).stays_above(-bound, push, numeration)
    }
}
