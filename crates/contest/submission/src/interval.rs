//! Ranges of integers, and what arithmetic does to them.

use grundy_core::Int;
use grundy_rules::ir::{ArithOp, CompareOp};

/// Stands for "no bound", and stays so under every operation here.
pub const INFINITY: i128 = i128::MAX;

/// The integers from `low` to `high`. There are none if `low` is greater, as in code that never runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

fn add(a: i128, b: i128, unbounded: i128) -> i128 {
    if a == unbounded || b == unbounded { unbounded } else { a.saturating_add(b).max(-INFINITY) }
}

fn multiply(a: i128, b: i128) -> i128 {
    a.saturating_mul(b).max(-INFINITY)
}

fn power(base: i128, exponent: i128) -> i128 {
    base.saturating_pow(exponent.clamp(0, 200) as u32)
}

impl Interval {
    pub const ANY: Interval = Interval::new(-INFINITY, INFINITY);
    pub const NATURAL: Interval = Interval::new(0, INFINITY);
    pub const BOOL: Interval = Interval::new(0, 1);
    pub const EMPTY: Interval = Interval::new(INFINITY, -INFINITY);

    pub const fn new(low: i128, high: i128) -> Interval {
        Interval { low, high }
    }

    pub const fn point(value: i128) -> Interval {
        Interval::new(value, value)
    }

    pub fn of(value: &Int) -> Interval {
        let beyond =
            if *value < Int::ZERO { Interval::new(-INFINITY, -1 << 126) } else { Interval::new(1 << 126, INFINITY) };
        i128::try_from(value).ok().filter(|value| value.unsigned_abs() < 1 << 126).map_or(beyond, Interval::point)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn as_point(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn magnitude(self) -> i128 {
        if self.is_empty() { 0 } else { self.high.max(-self.low) }
    }

    /// How many integers it holds.
    pub fn size(self) -> f64 {
        if self.magnitude() == INFINITY { f64::INFINITY } else { (self.high as f64 - self.low as f64 + 1.0).max(0.0) }
    }

    pub fn hull(self, other: Interval) -> Interval {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Interval::new(self.low.min(other.low), self.high.max(other.high)),
        }
    }

    pub fn meet(self, other: Interval) -> Interval {
        let both = Interval::new(self.low.max(other.low), self.high.min(other.high));
        if both.is_empty() { Interval::EMPTY } else { both }
    }

    /// The hull, with no bound on a side where `other` passes this.
    pub fn widened(self, other: Interval) -> Interval {
        if self.is_empty() || other.is_empty() {
            return self.hull(other);
        }
        let lowest = if other.low >= 0 { 0 } else { -INFINITY };
        Interval::new(
            if other.low < self.low { lowest } else { self.low },
            if other.high > self.high { INFINITY } else { self.high },
        )
    }

    pub fn negated(self) -> Interval {
        Interval::new(-self.high, -self.low)
    }

    pub fn plus(self, other: Interval) -> Interval {
        self.arith(ArithOp::Add, other)
    }

    pub fn times(self, other: Interval) -> Interval {
        self.arith(ArithOp::Mul, other)
    }

    /// The numbers that have no more bits than some number here.
    pub fn filled(self) -> Interval {
        let ones = if self.magnitude() == 0 { 0 } else { INFINITY >> (self.magnitude().leading_zeros() - 1) };
        Interval::new(if self.low < 0 { add(-ones, -1, -INFINITY) } else { 0 }, ones)
    }

    /// The results wherever the operation has one.
    pub fn arith(self, op: ArithOp, other: Interval) -> Interval {
        let (a, b) = (self, other);
        if a.is_empty() || b.is_empty() {
            return Interval::EMPTY;
        }
        let around = |most: i128| Interval::new(if a.low < 0 { -most } else { 0 }, most);
        let corners = |at: fn(i128, i128) -> i128, b: Interval| {
            let all = [at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)];
            all.map(Interval::point).into_iter().fold(Interval::EMPTY, Interval::hull)
        };
        let doublings = Interval::new(power(2, b.low), power(2, b.high));
        let result = match op {
            ArithOp::Add => Interval::new(add(a.low, b.low, -INFINITY), add(a.high, b.high, INFINITY)),
            ArithOp::Sub => a.plus(b.negated()),
            ArithOp::Mul => corners(multiply, b),
            ArithOp::Div if b.low >= 0 => {
                let divided = |a: i128, b: i128| if a.abs() == INFINITY { a } else { a.div_euclid(b) };
                corners(divided, Interval::new(b.low.max(1), b.high.max(1)))
            }
            ArithOp::Div => Interval::new(-a.magnitude(), a.magnitude()),
            ArithOp::Mod if b.low >= 0 => {
                Interval::new(0, add(b.high, -1, INFINITY).min(if a.low >= 0 { a.high } else { INFINITY }).max(0))
            }
            ArithOp::Mod => Interval::new(b.low, b.high.max(0)),
            ArithOp::Pow if a.low >= 1 => Interval::new(power(a.low, b.low), power(a.high, b.high)),
            ArithOp::Pow => around(power(a.magnitude(), b.high).max(1)),
            ArithOp::BitAnd if a.low >= 0 || b.low >= 0 => {
                let most = |side: Interval| if side.low >= 0 { side.high } else { INFINITY };
                Interval::new(0, most(a).min(most(b)))
            }
            ArithOp::BitAnd | ArithOp::BitOr | ArithOp::BitXor => a.hull(b).filled(),
            ArithOp::Shl => a.times(doublings),
            ArithOp::Shr => a.arith(ArithOp::Div, doublings),
            ArithOp::Min => Interval::new(a.low.min(b.low), a.high.min(b.high)),
            ArithOp::Max => Interval::new(a.low.max(b.low), a.high.max(b.high)),
            ArithOp::Gcd => Interval::new((a.low > 0 || b.low > 0).into(), a.magnitude().max(b.magnitude())),
        };
        // An end that has saturated says only that the number is huge.
        Interval::new(result.low.min(1 << 126), result.high.max(-1 << 126))
    }

    /// The numbers here that compare this way with some number of `other`.
    pub fn where_it_is(self, op: CompareOp, other: Interval) -> Interval {
        let (below, above) = (Interval::new(-INFINITY, other.high), Interval::new(other.low, INFINITY));
        self.meet(match op {
            _ if other.is_empty() => other,
            CompareOp::Eq => other,
            CompareOp::Le => below,
            CompareOp::Ge => above,
            CompareOp::Lt => below.plus(Interval::point(-1)),
            CompareOp::Gt => above.plus(Interval::point(1)),
            CompareOp::Ne if other.as_point() == Some(self.low) => Interval::new(self.low + 1, INFINITY),
            CompareOp::Ne if other.as_point() == Some(self.high) => Interval::new(-INFINITY, self.high - 1),
            CompareOp::Ne => Interval::ANY,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_lies_in_the_interval() {
        use ArithOp::*;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut pick = || {
                let number = Int::from(random.i64(-4..=4)) << random.choice([0, 0, 1, 5, 62, 125, 140]).unwrap();
                let other = Interval::new(
                    random.choice([-INFINITY, -3, 0, 1]).unwrap(),
                    random.choice([1, 9, INFINITY]).unwrap(),
                );
                (Interval::of(&number).hull(if random.bool() { other } else { Interval::EMPTY }), number)
            };
            let ((one, a), (other, b)) = (pick(), pick());
            for op in [Add, Sub, Mul, Div, Mod, Pow, BitAnd, BitOr, BitXor, Shl, Shr, Min, Max, Gcd] {
                let Some(exact) = grundy_rules::arithmetic(op, &a, &b) else { continue };
                let Interval { low, high } = one.arith(op, other);
                let is_inside =
                    (low == -INFINITY || Int::from(low) <= exact) && (high == INFINITY || exact <= high.into());
                assert!(is_inside, "{a} {op:?} {b} from {one:?} and {other:?}");
            }
        }
    }
}
