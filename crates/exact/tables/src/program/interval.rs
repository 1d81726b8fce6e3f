//! Ranges of integers, and what arithmetic does to them.

use grundy_rules::ir::{ArithOp, UnaryOp};

/// Stands for "no bound". It stays beyond every word under all the operations here.
const INFINITY: i128 = i128::MAX;

/// Bounds on the exact value of a term. Each end is a machine word or infinite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordInterval {
    /// The least value.
    pub low: i128,
    /// The greatest value.
    pub high: i128,
}

impl WordInterval {
    /// Every integer.
    pub const ANY: WordInterval = WordInterval { low: -INFINITY, high: INFINITY };
    /// 0 and above.
    pub const NATURAL: WordInterval = WordInterval { low: 0, high: INFINITY };
    /// 0 and 1.
    pub const BOOL: WordInterval = WordInterval { low: 0, high: 1 };

    /// Ends beyond a word become infinite.
    pub fn new(low: i128, high: i128) -> WordInterval {
        let (min, max) = (i64::MIN.into(), i64::MAX.into());
        WordInterval {
            low: if low < min { -INFINITY } else { low.min(max) },
            high: if high > max { INFINITY } else { high.max(min) },
        }
    }

    /// Just this value.
    pub fn point(value: i64) -> WordInterval {
        WordInterval { low: value.into(), high: value.into() }
    }

    /// Its one value, if it has only one.
    pub fn as_point(self) -> Option<i64> {
        i64::try_from(self.low).ok().filter(|_| self.low == self.high)
    }

    /// Whether every value fits a machine word.
    pub fn is_bounded(self) -> bool {
        self.low > -INFINITY && self.high < INFINITY
    }

    /// Whether the value lies in it.
    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value.into())
    }

    /// Whether all its values lie between these two.
    pub fn is_within(self, low: i64, high: i64) -> bool {
        self.low >= low.into() && self.high <= high.into()
    }

    /// The least interval that holds both.
    pub fn hull(self, other: WordInterval) -> WordInterval {
        WordInterval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The values in both. If there are none the code is never run, and any answer is true of it.
    pub fn meet(self, other: WordInterval) -> WordInterval {
        let both = WordInterval { low: self.low.max(other.low), high: self.high.min(other.high) };
        if both.low <= both.high { both } else { self }
    }

    /// The numbers that are at most some value of this interval.
    pub fn and_below(self) -> WordInterval {
        WordInterval { low: -INFINITY, ..self }
    }

    /// The numbers that are at least some value of this interval.
    pub fn and_above(self) -> WordInterval {
        WordInterval { high: INFINITY, ..self }
    }

    fn magnitude(self) -> i128 {
        self.high.max(-self.low)
    }

    /// The range of a function that is monotone in each argument.
    fn corners(self, other: WordInterval, apply: impl Fn(i128, i128) -> i128) -> WordInterval {
        let all = [self.low, self.high].map(|a| [other.low, other.high].map(|b| apply(a, b)));
        let (low, high) = all.as_flattened().iter().fold((INFINITY, -INFINITY), |(l, h), &x| (l.min(x), h.max(x)));
        WordInterval::new(low, high)
    }

    /// The range of the results, and whether no value is an error.
    pub fn unary(self, op: UnaryOp) -> (WordInterval, bool) {
        let bits = if self.is_bounded() { WordInterval::new(0, 64) } else { WordInterval::NATURAL };
        match op {
            UnaryOp::Neg => (WordInterval::new(-self.high, -self.low), true),
            UnaryOp::Abs => (WordInterval::new(self.low.max(-self.high).max(0), self.magnitude()), true),
            UnaryOp::Isqrt => (WordInterval::new(self.low.max(0).isqrt(), self.high.max(0).isqrt()), self.low >= 0),
            UnaryOp::Popcount | UnaryOp::BitLength => (bits, true),
            UnaryOp::Lowbit => (WordInterval::new((!self.contains(0)).into(), self.magnitude()), true),
            UnaryOp::TrailingZeros => (bits, !self.contains(0)),
            UnaryOp::IsPrime => (WordInterval::BOOL, true),
            UnaryOp::Divisors | UnaryOp::PrimeFactors | UnaryOp::Primes => unreachable!("a term is not a list"),
        }
    }

    /// The range of the results, and whether no pair of values is an error.
    pub fn arith(self, op: ArithOp, other: WordInterval) -> (WordInterval, bool) {
        let is_total = match op {
            ArithOp::Div | ArithOp::Mod => !other.contains(0),
            ArithOp::Pow | ArithOp::Shl | ArithOp::Shr => other.low >= 0,
            _ => true,
        };
        (self.results(op, other), is_total)
    }

    fn results(self, op: ArithOp, other: WordInterval) -> WordInterval {
        let are_natural = self.low >= 0 && other.low >= 0;
        let power = |base: i128, exponent: i128| base.saturating_pow(exponent.clamp(0, 127) as u32);
        match op {
            ArithOp::Add => WordInterval::new(self.low.saturating_add(other.low), self.high.saturating_add(other.high)),
            ArithOp::Sub => WordInterval::new(self.low.saturating_sub(other.high), self.high.saturating_sub(other.low)),
            ArithOp::Mul => self.corners(other, i128::saturating_mul),
            ArithOp::Div if other.low >= 0 => self.corners(other, |a, b| a.div_euclid(b.max(1))),
            ArithOp::Div => WordInterval::new(-self.magnitude(), self.magnitude()),
            ArithOp::Mod if are_natural => WordInterval::new(0, self.high.min(other.high.max(1) - 1)),
            ArithOp::Mod => WordInterval::new((other.low + 1).min(0), (other.high - 1).max(0)),
            ArithOp::Pow if self.low >= 1 => self.corners(other, power),
            ArithOp::Pow if self.low == 0 => WordInterval::new(0, power(self.high, other.high).max(1)),
            ArithOp::Shl => self.corners(other, |a, b| a.saturating_mul(power(2, b))),
            ArithOp::Shr => self.hull(WordInterval::point(0)),
            ArithOp::BitAnd if are_natural => WordInterval::new(0, self.high.min(other.high)),
            ArithOp::BitAnd if self.low >= 0 => WordInterval::new(0, self.high),
            ArithOp::BitAnd if other.low >= 0 => WordInterval::new(0, other.high),
            ArithOp::BitOr | ArithOp::BitXor if are_natural => {
                WordInterval::new(0, self.high.saturating_add(other.high))
            }
            ArithOp::Min => WordInterval::new(self.low.min(other.low), self.high.min(other.high)),
            ArithOp::Max => WordInterval::new(self.low.max(other.low), self.high.max(other.high)),
            ArithOp::Gcd => WordInterval::new(0, self.magnitude().max(other.magnitude())),
            ArithOp::Pow | ArithOp::BitAnd | ArithOp::BitOr | ArithOp::BitXor => WordInterval::ANY,
        }
    }
}
