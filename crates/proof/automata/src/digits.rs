//! Numbers to digits and back, at any length.

use std::convert::Infallible;

use dashu_int::ops::{BitTest, DivRem};
use grundy_core::{Budget, Int, Result, arithmetic_steps};

use crate::Numeration;

/// A number of up to this many words is converted a word at a time, and a longer one by halves.
const SHORT_WORDS: usize = if cfg!(test) { 2 } else { 32 };

impl Numeration {
    /// The digits of a natural number, the least significant first. Zero has none.
    ///
    /// ```
    /// use grundy_automata::Numeration;
    ///
    /// assert_eq!(Numeration::Base(3).digits(&11.into()), [2, 0, 1]);
    /// assert_eq!(Numeration::Fibonacci.digits(&11.into()), [0, 0, 1, 0, 1]);
    /// ```
    ///
    /// # Panics
    /// If the number is negative.
    pub fn digits(self, number: &Int) -> Vec<u8> {
        let Ok(digits) = self.digits_paying::<Infallible>(number, |_| Ok(()));
        digits
    }

    /// The same for a number of any length. In Fibonacci base the time is quadratic.
    pub fn digits_within(self, number: &Int, budget: &Budget) -> Result<Vec<u8>> {
        self.digits_paying(number, |steps| budget.spend(steps))
    }

    fn digits_paying<E>(self, number: &Int, mut pay: impl FnMut(u64) -> Result<(), E>) -> Result<Vec<u8>, E> {
        assert!(*number >= Int::ZERO, "only natural numbers have digits");
        let mut digits = match self {
            Numeration::Fibonacci => zeckendorf_digits(number, pay)?,
            Numeration::Base(base) if number.bit_len() <= 64 * SHORT_WORDS => short_digits(number.clone(), base.into()),
            Numeration::Base(base) if self.is_binary() => {
                pay(number.bit_len() as u64 / 4)?;
                binary_digits(number, base.ilog2() as usize)
            }
            Numeration::Base(base) => long_digits(number, base.into(), pay)?,
        };
        digits.truncate(digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1));
        Ok(digits)
    }

    /// The number with these digits, the least significant first.
    pub fn value(self, digits: &[u8]) -> Int {
        let Ok(value) = self.value_paying::<Infallible>(digits, |_| Ok(()));
        value
    }

    /// The same for any number of digits. In Fibonacci base the time is quadratic.
    pub fn value_within(self, digits: &[u8], budget: &Budget) -> Result<Int> {
        self.value_paying(digits, |steps| budget.spend(steps))
    }

    fn value_paying<E>(self, digits: &[u8], mut pay: impl FnMut(u64) -> Result<(), E>) -> Result<Int, E> {
        match self {
            Numeration::Base(base) => positional_value(digits, base.into(), pay),
            Numeration::Fibonacci => {
                let (mut value, mut shifted) = (Int::ZERO, Int::ZERO);
                for &digit in digits.iter().rev() {
                    pay_for_adding(&value, &mut pay)?;
                    (value, shifted) = (&value + shifted + digit, value + digit);
                }
                Ok(value)
            }
        }
    }
}

/// How many digits fit in a machine word, and the base to that power.
fn word_of_digits(base: u64) -> (usize, u64) {
    let width = u64::MAX.ilog(base);
    (width as usize, base.pow(width))
}

/// They may end in zeros.
fn short_digits(mut rest: Int, base: u64) -> Vec<u8> {
    let ((width, scale), mut digits) = (word_of_digits(base), Vec::new());
    while !rest.is_zero() {
        let mut word: u64 = &rest % scale;
        rest /= scale;
        for _ in 0..width {
            digits.push((word % base) as u8);
            word /= base;
        }
    }
    digits
}

fn binary_digits(number: &Int, width: usize) -> Vec<u8> {
    let digit = |first: usize| (first..first + width).rfold(0, |digit, bit| digit << 1 | u8::from(number.bit(bit)));
    (0..number.bit_len()).step_by(width).map(digit).collect()
}

/// Halves the number again and again, until the pieces are short.
fn long_digits<E>(number: &Int, base: u64, mut pay: impl FnMut(u64) -> Result<(), E>) -> Result<Vec<u8>, E> {
    let piece_length = word_of_digits(base).0 * SHORT_WORDS;
    let mut powers = vec![Int::from(base).pow(piece_length)];
    while let Some(power) = powers.last().filter(|power| 2 * (power.bit_len() - 1) < number.bit_len()) {
        powers.push(power * power);
    }
    let mut pieces = vec![number.clone()];
    for power in powers.iter().rev() {
        pay(arithmetic_steps(power) * pieces.len() as u64)?;
        pieces = pieces.iter().map(|piece| piece.div_rem(power)).flat_map(|(high, low)| [low, high]).collect();
    }
    let padded = |piece| short_digits(piece, base).into_iter().chain(std::iter::repeat(0)).take(piece_length);
    Ok(pieces.into_iter().flat_map(padded).collect())
}

/// Reads short pieces, and joins them in pairs again and again.
fn positional_value<E>(digits: &[u8], base: u64, mut pay: impl FnMut(u64) -> Result<(), E>) -> Result<Int, E> {
    let (width, scale) = word_of_digits(base);
    let word = |digits: &[u8]| digits.iter().rfold(0, |sum, &digit| sum * base + u64::from(digit));
    let short_value = |digits: &[u8]| digits.chunks(width).rfold(Int::ZERO, |sum, chunk| sum * scale + word(chunk));
    if digits.len() <= width * SHORT_WORDS {
        return Ok(short_value(digits));
    }
    let mut pieces: Vec<Int> = digits.chunks(width * SHORT_WORDS).map(short_value).collect();
    let mut power = Int::from(scale).pow(SHORT_WORDS);
    loop {
        pay(arithmetic_steps(&power) * pieces.len() as u64)?;
        pieces = pieces.chunks(2).map(|pair| pair.iter().rfold(Int::ZERO, |sum, piece| sum * &power + piece)).collect();
        if pieces.len() == 1 {
            return Ok(pieces.remove(0));
        }
        power = &power * &power;
    }
}

/// Sums of short numbers are too quick to be worth a look at the budget.
fn pay_for_adding<E>(number: &Int, pay: &mut impl FnMut(u64) -> Result<(), E>) -> Result<(), E> {
    let words = number.bit_len() / 64;
    if words > SHORT_WORDS { pay(words as u64 / 8) } else { Ok(()) }
}

fn zeckendorf_digits<E>(number: &Int, mut pay: impl FnMut(u64) -> Result<(), E>) -> Result<Vec<u8>, E> {
    let (mut below, mut place, mut length) = (Int::ONE, Int::ONE, 0);
    while place <= *number {
        pay_for_adding(&place, &mut pay)?;
        (below, place, length) = (place.clone(), place + below, length + 1);
    }
    let (mut rest, mut digits) = (number.clone(), vec![0; length]);
    for digit in digits.iter_mut().rev() {
        pay_for_adding(&place, &mut pay)?;
        (below, place) = (place - &below, below);
        if place <= rest {
            rest -= &place;
            *digit = 1;
        }
    }
    Ok(digits)
}

#[cfg(test)]
mod tests {
    use grundy_core::StopReason;

    use super::*;

    #[test]
    fn long_numbers_have_the_digits_that_repeated_division_gives() {
        let mut random = fastrand::Rng::with_seed(5);
        for round in 0..600 {
            let base = [2, 3, 4, 7, 8, 10, 255, 256][round % 8];
            let filler = [None, Some(0), Some(base - 1)][round % 3];
            let mut digit = || filler.filter(|_| random.u8(..50) > 0).unwrap_or_else(|| random.u32(..base));
            let number = (0..round * 2).fold(Int::ZERO, |number, _| number * base + digit());
            let quotients = std::iter::successors(Some(number.clone()), |rest| Some(rest / base));
            let remainders = quotients.take_while(|rest| !rest.is_zero()).map(|rest| (rest % u64::from(base)) as u8);
            let expected: Vec<u8> = remainders.collect();
            assert_eq!(Numeration::Base(base).digits(&number), expected, "round {round}");
            assert_eq!(Numeration::Base(base).value(&expected), number, "round {round}");
        }
    }

    #[test]
    fn long_conversions_keep_to_the_budget() {
        let (number, digits) = (Int::from(3).pow(100_000), [1, 0].repeat(100_000));
        for numeration in [Numeration::Base(2), Numeration::Base(3), Numeration::Fibonacci] {
            let budget = || Budget::unlimited().with_steps(1000);
            let stops =
                [numeration.digits_within(&number, &budget()).err(), numeration.value_within(&digits, &budget()).err()];
            assert_eq!(stops.map(|stop| stop.unwrap().stop_reason()), [Some(StopReason::Steps); 2]);
        }
    }
}
