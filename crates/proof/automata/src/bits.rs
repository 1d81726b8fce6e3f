//! The automata of functions of binary digits.

use grundy_core::{Error, Result};

use crate::{Algebra, Automaton, Order, Track};

/// An operation on each pair of bits of two natural numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BitOp {
    /// `x & y`
    And,
    /// `x | y`
    Or,
    /// `x ^ y`
    Xor,
    /// The bits of `x` that `y` lacks.
    AndNot,
}

impl BitOp {
    /// The operation on machine words.
    pub fn apply(self, x: u64, y: u64) -> u64 {
        match self {
            BitOp::And => x & y,
            BitOp::Or => x | y,
            BitOp::Xor => x ^ y,
            BitOp::AndNot => x & !y,
        }
    }
}

/// A count of some of a number's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tally {
    /// The ones.
    Popcount,
    /// The zeros below the lowest one. Zero has no such count.
    TrailingZeros,
    /// All up to the highest one.
    BitLength,
}

/// As much of a count as an automaton can keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    /// Its remainder by this positive number.
    Modulo(u32),
    /// The lesser of it and this number.
    CappedAt(u32),
}

impl Reduction {
    /// What is kept of `count`.
    pub fn apply(self, count: u64) -> u64 {
        match self {
            Reduction::Modulo(modulus) => count % u64::from(modulus),
            Reduction::CappedAt(cap) => count.min(cap.into()),
        }
    }
}

/// A function of the bits of one natural number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BitFunction {
    /// The value of the lowest one, or 0 for 0.
    LowestBit,
    /// The value of the highest one, or 0 for 0.
    HighestBit,
    /// A reduced count of bits.
    Count(Tally, Reduction),
}

impl Algebra {
    /// The relation `z = x op y`. It is out of reach unless the base is a power of two.
    pub fn bits(&self, op: BitOp, x: Track, y: Track, z: Track) -> Result<Automaton> {
        self.require_binary()?;
        let step = |&(right, first): &(bool, u64), layer: usize, digit: usize| match layer {
            0 => (right, digit as u64),
            1 => (right, op.apply(first, digit as u64)),
            _ => (right && first == digit as u64, 0),
        };
        let relation = self.explore(vec![0, 1, 2], (true, 0), step, |&(right, _)| right)?;
        self.rename(&relation, &self.order.by_layer([x, y, z]))
    }

    /// The relation `result = function(argument)`. It is out of reach unless the base is a power of two.
    pub fn bit_function(&self, function: BitFunction, argument: Track, result: Track) -> Result<Automaton> {
        self.require_binary()?;
        let relation = match function {
            BitFunction::LowestBit => self.in_order(Order::Lsd).first_bit(|digit| digit & digit.wrapping_neg())?,
            BitFunction::HighestBit => self.in_order(Order::Msd).first_bit(|digit| 1 << digit.ilog2())?,
            BitFunction::Count(tally, reduction) => self.in_order(Order::Msd).count_bits(tally, reduction)?,
        };
        self.rename(&self.adopt(&relation)?, &[argument, result])
    }

    fn require_binary(&self) -> Result<()> {
        let obstacle = || format!("no automaton in {} follows the bits of a number", self.numeration);
        if self.numeration.is_binary() { Ok(()) } else { Err(Error::out_of_reach(obstacle())) }
    }

    /// Track 1 has one bit, picked from the first digit of track 0 that is not zero.
    fn first_bit(&self, pick: impl Fn(usize) -> usize) -> Result<Automaton> {
        let step = |state: &Option<(bool, usize)>, layer: usize, digit: usize| {
            let (seen, earlier) = (*state)?;
            if layer == 0 {
                return Some((seen, digit));
            }
            let (argument, result) = if self.order == Order::Msd { (earlier, digit) } else { (digit, earlier) };
            let expected = if seen || argument == 0 { 0 } else { pick(argument) };
            (result == expected).then_some((seen || argument != 0, 0))
        };
        self.explore(vec![0, 1], Some((false, 0)), step, Option::is_some)
    }

    /// Counts on track 0 from the top; the count is `None` until the first one. Track 1 is read as a number.
    fn count_bits(&self, tally: Tally, reduction: Reduction) -> Result<Automaton> {
        let radix = self.numeration.radix() as u64;
        let (Reduction::Modulo(largest) | Reduction::CappedAt(largest)) = reduction;
        let step = |state: &Option<(Option<u64>, u64)>, layer: usize, digit: usize| {
            let (count, result) = (*state)?;
            if layer == 1 {
                return Some((count, result * radix + digit as u64)).filter(|&(_, result)| result <= largest.into());
            }
            let read_bit = |count: Option<u64>, place: u32| {
                let is_one = digit >> place & 1 == 1;
                let count = count.or(is_one.then_some(0))?;
                Some(reduction.apply(match tally {
                    Tally::Popcount => count + u64::from(is_one),
                    Tally::TrailingZeros if is_one => 0,
                    Tally::TrailingZeros | Tally::BitLength => count + 1,
                }))
            };
            Some(((0..radix.ilog2()).rfold(count, read_bit), result))
        };
        let count_of_zero = (tally != Tally::TrailingZeros).then_some(0);
        let accepts =
            |state: &Option<(Option<u64>, u64)>| state.is_some_and(|(c, result)| c.or(count_of_zero) == Some(result));
        self.explore(vec![0, 1], Some((None, 0)), step, accepts)
    }
}
