//! How a value varies between two breaks, and what arithmetic makes of that.

use dashu_int::ops::{Abs, BitTest};
use grundy_core::Int;
use grundy_rules::Value;
use grundy_rules::ir::{ArithOp, KindId};

use super::line::{Line, lcm};
use super::pattern::Pattern;

/// The most lines that one number may switch between.
const MAX_LINES: usize = 16;

const MAX_DEGREE: usize = 100;

/// The longest shift that is taken for a product or a quotient.
const MAX_SHIFT: usize = 64;

#[derive(Clone)]
pub(super) enum Shape {
    /// It is periodic, or constant.
    Periodic,
    /// It is a number on one of these lines, and which one is periodic.
    Lines(Vec<Line>),
    /// It is a polynomial whose coefficients are periodic.
    Polynomial(Polynomial),
    /// It is a position of some of these parts, with a periodic number of copies of each.
    Parts(Vec<(KindId, Vec<Shape>)>),
}

#[derive(Clone)]
pub(super) struct Polynomial {
    pub degree: usize,
    /// A common denominator of the coefficients, if one is known.
    pub over: Option<Int>,
}

impl Polynomial {
    fn plus(self, other: Polynomial) -> Polynomial {
        Polynomial { degree: self.degree.max(other.degree), over: self.over.zip(other.over).map(|(a, b)| lcm(&a, &b)) }
    }

    fn times(self, other: Polynomial) -> Option<Polynomial> {
        let (degree, over) = (self.degree + other.degree, self.over.zip(other.over).map(|(a, b)| a * b));
        // A denominator past a word would only ever give periods that cannot be walked.
        (degree <= MAX_DEGREE).then(|| Polynomial { degree, over: over.filter(|over| over.bit_len() <= 64) })
    }
}

impl Shape {
    pub fn of_constant(value: &Value) -> Shape {
        match value {
            Value::Int(number) => Shape::number(number.clone()),
            Value::Position(position) => {
                let parts =
                    position.terms.iter().map(|(part, _)| (part.kind, vec![Shape::Periodic; part.fields.len()]));
                Shape::Parts(parts.collect())
            }
            _ => Shape::Periodic,
        }
    }

    pub fn number(constant: Int) -> Shape {
        Shape::Lines(vec![Line::flat(constant)])
    }

    /// A number on one of some lines, unless they are too many.
    fn of_lines(lines: impl Iterator<Item = Line>) -> Option<Shape> {
        // No number is ever on a flat line between two integers.
        let mut lines: Vec<Line> = lines.filter(|line| !line.is_flat() || line.over.is_one()).collect();
        lines.sort_unstable();
        lines.dedup();
        (1..=MAX_LINES).contains(&lines.len()).then_some(Shape::Lines(lines))
    }

    pub fn is_periodic(&self) -> bool {
        match self {
            Shape::Periodic => true,
            Shape::Lines(lines) => lines.iter().all(Line::is_flat),
            Shape::Polynomial(polynomial) => polynomial.degree == 0,
            Shape::Parts(parts) => parts.iter().flat_map(|(_, fields)| fields).all(Shape::is_periodic),
        }
    }

    /// All that a number has in common with a polynomial.
    pub fn polynomial(&self) -> Option<Polynomial> {
        let of_line = |line: &Line| Polynomial { degree: usize::from(!line.is_flat()), over: Some(line.over.clone()) };
        match self {
            Shape::Periodic => Some(of_line(&Line::flat(Int::ZERO))),
            Shape::Lines(lines) => lines.iter().map(of_line).reduce(Polynomial::plus),
            Shape::Polynomial(polynomial) => Some(polynomial.clone()),
            Shape::Parts(_) => None,
        }
    }

    /// Its possible values, if it is a number that takes only some constants.
    fn constants(&self) -> Option<Vec<&Int>> {
        let Shape::Lines(lines) = self else { return None };
        lines.iter().map(|line| line.is_flat().then_some(&line.start)).collect()
    }

    /// One of two numbers, where the choice is periodic.
    pub fn either(&self, other: &Shape) -> Option<Shape> {
        let on_lines = self.lines().zip(other.lines()).and_then(|(a, b)| Shape::of_lines(a.iter().chain(b).cloned()));
        on_lines.or_else(|| Some(Shape::Polynomial(self.polynomial()?.plus(other.polynomial()?))))
    }

    pub fn lines(&self) -> Option<&[Line]> {
        if let Shape::Lines(lines) = self { Some(lines) } else { None }
    }
}

impl Pattern {
    /// Makes periodic which of two numbers is the greater.
    pub fn compare(&mut self, left: &Shape, right: &Shape) -> Option<()> {
        pairs(left.lines()?, right.lines()?).for_each(|(a, b)| self.break_at(&a.minus(b), &Int::ZERO));
        Some(())
    }

    /// The shape of `left op right`, with the periods and breaks that it takes.
    pub fn arithmetic(&mut self, op: ArithOp, left: &Shape, right: &Shape) -> Option<Shape> {
        let on_lines = |combine: fn(&Line, &Line) -> Line| {
            Shape::of_lines(pairs(left.lines()?, right.lines()?).map(|(a, b)| combine(a, b)))
        };
        let polynomials = || left.polynomial().zip(right.polynomial());
        let small = |limit: usize| match right.constants()?[..] {
            [only] => usize::try_from(only).ok().filter(|&only| only <= limit),
            _ => None,
        };
        match op {
            ArithOp::Add | ArithOp::Sub => on_lines(if op == ArithOp::Add { Line::plus } else { Line::minus })
                .or_else(|| polynomials().map(|(a, b)| Shape::Polynomial(a.plus(b)))),
            ArithOp::Mul | ArithOp::BitAnd | ArithOp::Gcd if left.constants().is_some() && !right.is_periodic() => {
                self.arithmetic(op, right, left)
            }
            ArithOp::Mul => right
                .constants()
                .and_then(|_| on_lines(|line, factor| line.times(&factor.start)))
                .or_else(|| polynomials().and_then(|(a, b)| a.times(b)).map(Shape::Polynomial)),
            ArithOp::Pow => {
                let (base, one) = (left.polynomial()?, Shape::Periodic.polynomial()?);
                (0..small(MAX_DEGREE)?).try_fold(one, |power, _| power.times(base.clone())).map(Shape::Polynomial)
            }
            ArithOp::Shl | ArithOp::Shr => {
                let power = Shape::number(Int::ONE << small(MAX_SHIFT)?);
                self.arithmetic(if op == ArithOp::Shl { ArithOp::Mul } else { ArithOp::Div }, left, &power)
            }
            ArithOp::Min | ArithOp::Max => self.compare(left, right).and_then(|()| left.either(right)),
            ArithOp::Mod | ArithOp::Gcd => {
                right.constants()?.into_iter().try_for_each(|modulus| self.remainder(left, &modulus.abs()))?;
                let few = small(MAX_LINES).filter(|_| op == ArithOp::Mod);
                few.map_or(Some(Shape::Periodic), |few| Shape::of_lines((0..few).map(|rest| Line::flat(rest.into()))))
            }
            ArithOp::BitAnd => {
                let mut masks = right.constants()?.into_iter();
                let low_bits =
                    |mask: &Int| self.remainder(left, &(Int::ONE << mask.bit_len())).filter(|()| *mask >= Int::ZERO);
                masks.try_for_each(low_bits).map(|()| Shape::Periodic)
            }
            ArithOp::Div => {
                let quotients = right.constants()?.into_iter().map(|divisor| self.quotient(left, divisor));
                quotients.reduce(|all, next| all?.either(&next?))?
            }
            ArithOp::BitOr | ArithOp::BitXor => None,
        }
    }

    /// Makes the remainder of a number by a natural `modulus` periodic.
    fn remainder(&mut self, number: &Shape, modulus: &Int) -> Option<()> {
        if modulus.is_zero() {
            return None;
        }
        match number {
            Shape::Lines(lines) => lines.iter().for_each(|line| self.repeat(line, modulus)),
            _ if number.is_periodic() => {}
            _ => self.repeat(&Line::X.plus(&Line::Y), &(modulus * number.polynomial()?.over?)),
        }
        Some(())
    }

    fn quotient(&mut self, number: &Shape, divisor: &Int) -> Option<Shape> {
        self.remainder(number, &divisor.abs())?;
        let few = usize::try_from(divisor).ok().filter(|&divisor| divisor <= MAX_LINES);
        let on_lines = number.lines().zip(few).and_then(|(lines, few)| {
            let rests: Vec<Line> = (0..few).map(|rest| Line::flat(rest.into())).collect();
            Shape::of_lines(pairs(lines, &rests).map(|(line, rest)| line.minus(rest).divided_by(divisor)))
        });
        let inverse = Polynomial { degree: 0, over: Some(divisor.abs()) };
        on_lines.or_else(|| number.polynomial()?.times(inverse).map(Shape::Polynomial))
    }
}

fn pairs<'l>(left: &'l [Line], right: &'l [Line]) -> impl Iterator<Item = (&'l Line, &'l Line)> {
    left.iter().flat_map(move |a| right.iter().map(move |b| (a, b)))
}
