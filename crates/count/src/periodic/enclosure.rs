//! What is known of a number all along a piece of a range, and what arithmetic makes of that.
//!
//! `None` means that the piece is too long to tell, or that the operation may fail somewhere on it.

use std::ops::RangeInclusive;

use dashu_int::ops::{BitTest, SquareRoot, UnsignedAbs};
use grundy_core::Int;
use grundy_rules::arithmetic;
use grundy_rules::ir::{ArithOp, CompareOp, UnaryOp};

/// Larger numbers are not followed. That keeps every operation quick, and far from the language's own limit.
const MAX_BITS: usize = 1 << 13;

/// The largest exponent that is followed.
const MAX_EXPONENT: usize = 16;

/// A number that lies within `offsets` of `slope * x`, for each x of a piece. A condition is 0 or 1.
#[derive(Clone)]
pub(super) struct Enclosure {
    slope: Int,
    offsets: [Int; 2],
    /// At least its degree, if it is one polynomial all along the piece.
    pub degree: Option<usize>,
}

/// The items of a piece.
pub(super) struct Piece(pub RangeInclusive<Int>);

impl Enclosure {
    pub const X: Enclosure = Enclosure { slope: Int::ONE, offsets: [Int::ZERO, Int::ZERO], degree: Some(1) };

    pub fn point(number: impl Into<Int>) -> Enclosure {
        let number = number.into();
        Enclosure::between(number.clone(), number)
    }

    /// A condition that may be known to hold or to fail.
    pub fn truth(holds: Option<bool>) -> Enclosure {
        holds.map_or(Enclosure::between(Int::ZERO, Int::ONE), |holds| Enclosure::point(u8::from(holds)))
    }

    fn between(least: Int, most: Int) -> Enclosure {
        Enclosure { slope: Int::ZERO, degree: (least == most).then_some(0), offsets: [least, most] }
    }

    /// Its one value, if it has only one.
    pub fn as_point(&self) -> Option<&Int> {
        (self.slope.is_zero() && self.offsets[0] == self.offsets[1]).then_some(&self.offsets[0])
    }

    fn plus(&self, other: &Enclosure) -> Enclosure {
        let offsets = [0, 1].map(|end| &self.offsets[end] + &other.offsets[end]);
        Enclosure {
            slope: &self.slope + &other.slope,
            offsets,
            degree: self.degree.zip(other.degree).map(|(a, b)| a.max(b)),
        }
    }

    fn times(&self, factor: &Int) -> Enclosure {
        let mut offsets = self.offsets.each_ref().map(|offset| offset * factor);
        offsets.sort_unstable();
        Enclosure { slope: &self.slope * factor, offsets, degree: self.degree }
    }

    fn minus(&self, other: &Enclosure) -> Enclosure {
        self.plus(&other.times(&Int::NEG_ONE))
    }
}

impl Piece {
    /// The least and the greatest that a number can be.
    fn bounds(&self, number: &Enclosure) -> [Int; 2] {
        let mut ends = [self.0.start(), self.0.end()].map(|x| x * &number.slope);
        ends.sort_unstable();
        [0, 1].map(|end| &ends[end] + &number.offsets[end])
    }

    /// How `left` compares with `right`, if that is the same all along.
    pub fn compare(&self, op: CompareOp, left: &Enclosure, right: &Enclosure) -> Option<bool> {
        let [least, most] = self.bounds(&left.minus(right)).map(|gap| gap.cmp(&Int::ZERO) as i8);
        let first = op.holds(&least, &0);
        (least..=most).all(|sign| op.holds(&sign, &0) == first).then_some(first)
    }

    /// How a number compares with 0, if that is the same all along.
    pub fn sign(&self, op: CompareOp, number: &Enclosure) -> Option<bool> {
        self.compare(op, number, &Enclosure::point(0))
    }

    pub fn unary(&self, op: UnaryOp, number: &Enclosure) -> Option<Enclosure> {
        let rising = |function: fn(Int) -> Int| {
            let [least, most] = self.bounds(number);
            (least >= Int::ZERO).then(|| Enclosure::between(function(least), function(most)))
        };
        match op {
            UnaryOp::Neg => Some(number.times(&Int::NEG_ONE)),
            UnaryOp::Abs => self.arithmetic(ArithOp::Max, number, &number.times(&Int::NEG_ONE)),
            UnaryOp::Isqrt => rising(|end| end.unsigned_abs().sqrt().into()),
            UnaryOp::BitLength => rising(|end| end.bit_len().into()),
            _ => None,
        }
    }

    pub fn arithmetic(&self, op: ArithOp, left: &Enclosure, right: &Enclosure) -> Option<Enclosure> {
        let parts = [left, right].into_iter().flat_map(|number| number.offsets.iter().chain([&number.slope]));
        if parts.chain([self.0.start(), self.0.end()]).any(|part| part.bit_len() > MAX_BITS) {
            return None;
        }
        let small = |limit: usize| usize::try_from(right.as_point()?).ok().filter(|&number| number <= limit);
        match (op, left.as_point(), right.as_point()) {
            (_, Some(left), Some(right)) => arithmetic(op, left, right).map(Enclosure::point),
            (ArithOp::Add, ..) => Some(left.plus(right)),
            (ArithOp::Sub, ..) => Some(left.minus(right)),
            (ArithOp::Mul, Some(factor), _) => Some(right.times(factor)),
            (ArithOp::Mul, _, Some(factor)) => Some(left.times(factor)),
            (ArithOp::Mul, ..) => {
                let degree = left.degree.zip(right.degree).map(|(a, b)| a + b).filter(|&sum| sum <= MAX_EXPONENT);
                Some(Enclosure { degree, ..self.at_corners(op, left, right)? })
            }
            (ArithOp::Div, ..) => self.sign(CompareOp::Ne, right)?.then(|| self.at_corners(op, left, right))?,
            (ArithOp::Mod, ..) => self.remainder(left, right),
            (ArithOp::Pow, ..) => (0..small(MAX_EXPONENT)?)
                .try_fold(Enclosure::point(1), |power, _| self.arithmetic(ArithOp::Mul, &power, left)),
            (ArithOp::Shl | ArithOp::Shr, ..) => {
                let power = Enclosure::point(Int::ONE << small(MAX_BITS)?);
                self.arithmetic(if op == ArithOp::Shl { ArithOp::Mul } else { ArithOp::Div }, left, &power)
            }
            (ArithOp::Min | ArithOp::Max, ..) => match self.compare(CompareOp::Le, left, right) {
                Some(is_less) => Some(if is_less == (op == ArithOp::Min) { left } else { right }.clone()),
                None => self.at_corners(op, left, right),
            },
            (ArithOp::BitXor, Some(zero), _) if zero.is_zero() => Some(right.clone()),
            (ArithOp::BitXor, _, Some(zero)) if zero.is_zero() => Some(left.clone()),
            (ArithOp::BitAnd | ArithOp::BitOr | ArithOp::BitXor, ..) => self.bitwise(op, left, right),
            (ArithOp::Gcd, ..) => None,
        }
    }

    /// For an operation that is monotone in each operand while the other is held.
    fn at_corners(&self, op: ArithOp, left: &Enclosure, right: &Enclosure) -> Option<Enclosure> {
        let (left, right) = (self.bounds(left), self.bounds(right));
        let mut corners = [0, 1, 2, 3].map(|corner| arithmetic(op, &left[corner / 2], &right[corner % 2]));
        corners.sort_unstable();
        let [least, .., most] = corners;
        Some(Enclosure::between(least?, most?))
    }

    fn remainder(&self, number: &Enclosure, modulus: &Enclosure) -> Option<Enclosure> {
        if let Some(quotient) = self.arithmetic(ArithOp::Div, number, modulus)?.as_point() {
            return Some(number.minus(&modulus.times(quotient)));
        }
        let [least, most] = self.bounds(modulus);
        (least > Int::ZERO).then(|| Enclosure::between(Int::ZERO, most - 1))
    }

    /// The high bits, which neither operand changes, carry over. The others may be anything.
    fn bitwise(&self, op: ArithOp, left: &Enclosure, right: &Enclosure) -> Option<Enclosure> {
        let (left, right) = (self.bounds(left), self.bounds(right));
        if left[0] < Int::ZERO || right[0] < Int::ZERO {
            return None;
        }
        let loose = (Int::ONE << ((&left[0] ^ &left[1]) | (&right[0] ^ &right[1])).bit_len()) - Int::ONE;
        let most = arithmetic(op, &left[0], &right[0])? | &loose;
        Some(Enclosure::between(&most - loose, most))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// A random expression in x, with its value at each item of the piece where it has one.
    fn random_number(piece: &Piece, items: &[Int], depth: u32, rng: &mut Rng) -> Option<(Enclosure, Vec<Option<Int>>)> {
        use ArithOp::*;
        if depth == 0 {
            let constant = Int::from(if rng.bool() { rng.i32(-3..4) } else { rng.i32(-90..200) });
            return Some(match rng.bool() {
                true => (Enclosure::X, items.iter().cloned().map(Some).collect()),
                false => (Enclosure::point(constant.clone()), vec![Some(constant); items.len()]),
            });
        }
        let op = rng.choice([Add, Sub, Mul, Div, Mod, Pow, BitAnd, BitOr, BitXor, Shl, Shr, Min, Max, Gcd])?;
        let (left, lefts) = random_number(piece, items, depth - 1, rng)?;
        let (right, rights) = random_number(piece, items, if matches!(op, Pow | Shl) { 0 } else { depth - 1 }, rng)?;
        let number = piece.arithmetic(op, &left, &right)?;
        let values = lefts.iter().zip(&rights).map(|(a, b)| arithmetic(op, a.as_ref()?, b.as_ref()?));
        Some((number, values.collect()))
    }

    #[test]
    fn an_enclosure_holds_at_every_item_of_its_piece() {
        let (mut rng, mut followed) = (Rng::with_seed(1), 0);
        for trial in 0..20_000 {
            let first = rng.i32(-60..150);
            let items: Vec<Int> = (first..=first + rng.i32(0..24)).map(Int::from).collect();
            let piece = Piece(items[0].clone()..=items[items.len() - 1].clone());
            let Some((number, values)) = random_number(&piece, &items, rng.u32(1..4), &mut rng) else { continue };
            let mut values: Vec<Int> = values.into_iter().map(|value| value.expect("no item fails")).collect();
            for (x, value) in items.iter().zip(&values) {
                let offset = value - x * &number.slope;
                assert!(number.offsets[0] <= offset && offset <= number.offsets[1], "trial {trial} at {x}");
            }
            if let Some(degree) = number.degree {
                (0..=degree).for_each(|_| values = values.windows(2).map(|pair| &pair[1] - &pair[0]).collect());
                assert!(values.iter().all(Int::is_zero), "trial {trial} is not of degree {degree}");
            }
            followed += 1;
        }
        assert!(followed > 5000, "only {followed} expressions were followed");
    }
}
