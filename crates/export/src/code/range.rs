//! Bounds on the numbers that a term meets, by interval arithmetic.

use dashu_int::ops::{Abs, BitTest, SquareRoot, UnsignedAbs};
use grundy_core::Int;
use grundy_kernel::{About, Function, Term};
use grundy_rules::arithmetic;
use grundy_rules::ir::ArithOp;

use super::syntax::Width;

/// Larger exponents and shifts are taken to be this, which already overflows every type.
const MOST_BITS: u8 = 130;

/// The least and the greatest that a number can be.
#[derive(Clone, PartialEq)]
pub(super) struct Interval {
    pub least: Int,
    pub most: Int,
}

impl Interval {
    fn around(values: impl IntoIterator<Item = Int>) -> Interval {
        let values: Vec<Int> = values.into_iter().collect();
        let (least, most) = (values.iter().min(), values.iter().max());
        Interval { least: least.cloned().unwrap_or_default(), most: most.cloned().unwrap_or_default() }
    }

    fn up_to(most: impl Into<Int>) -> Interval {
        Interval { least: Int::ZERO, most: most.into() }
    }

    fn ends(&self) -> [Int; 2] {
        [self.least.clone(), self.most.clone()]
    }

    fn size(&self) -> Int {
        (&self.least).abs().max((&self.most).abs())
    }

    pub fn is_natural(&self) -> bool {
        self.least >= Int::ZERO
    }
}

/// Works out intervals while every field is at most some number.
pub(super) struct Ranges {
    largest: Int,
    /// What a recurrence may give for a smaller part.
    earlier: Int,
    /// The greatest size met so far.
    peak: Int,
}

impl Ranges {
    /// Ranges that hold for all fields of a word, to tell signs by.
    pub fn of_words() -> Ranges {
        Ranges { largest: i64::MAX.into(), earlier: i64::MAX.into(), peak: Int::ZERO }
    }

    pub fn of(&mut self, term: &Term) -> Interval {
        let operands: Vec<Interval> = term.children().into_iter().map(|child| self.of(child)).collect();
        let interval = match (term, &operands[..]) {
            (Term::Int(value) | Term::Param(_, value), _) => Interval::around([value.clone()]),
            (Term::Field(_), _) => Interval::up_to(self.largest.clone()),
            (Term::Apply(function, _), [argument]) => applied(*function, argument),
            (Term::Arith(op, ..), [left, right]) => combined(*op, left, right),
            (Term::If(..), [_, chosen, otherwise]) => {
                Interval::around(chosen.ends().into_iter().chain(otherwise.ends()))
            }
            (Term::Lookup(items, _), _) => Interval::around(items.iter().map(|&item| item.into())),
            (Term::Earlier(About::Value, _), _) => Interval::up_to(self.earlier.clone()),
            _ => Interval::up_to(1),
        };
        self.peak = interval.size().max(std::mem::take(&mut self.peak));
        interval
    }
}

fn applied(function: Function, argument: &Interval) -> Interval {
    let size = argument.size();
    match function {
        Function::Isqrt => Interval::up_to(size.unsigned_abs().sqrt()),
        Function::Popcount | Function::BitLength | Function::TrailingZeros => Interval::up_to(size.bit_len()),
        Function::FactorCount | Function::DistinctFactorCount => Interval::up_to(size.bit_len()),
        Function::ExponentXor => Interval::up_to(size.bit_len()),
        _ => Interval::up_to(size),
    }
}

fn combined(op: ArithOp, left: &Interval, right: &Interval) -> Interval {
    let corners = |right: [Int; 2]| {
        let pairs = left.ends().into_iter().flat_map(|a| right.clone().map(|b| (a.clone(), b)));
        Interval::around(pairs.filter_map(|(a, b)| arithmetic(op, &a, &b)))
    };
    let either_sign = |size: Int| Interval::around([-&size, size]);
    let exponents = || right.ends().map(|end| end.clamp(Int::ZERO, MOST_BITS.into()));
    let (natural, size) = (left.is_natural() && right.is_natural(), left.size().max(right.size()));
    match op {
        ArithOp::Add | ArithOp::Sub | ArithOp::Mul | ArithOp::Min | ArithOp::Max => corners(right.ends()),
        ArithOp::Div if right.is_natural() => corners(right.ends().map(|end| end.max(Int::ONE))),
        ArithOp::Div => either_sign(left.size()),
        ArithOp::Mod if natural => Interval::up_to((&right.most - Int::ONE).clamp(Int::ZERO, left.most.clone())),
        ArithOp::Mod if right.is_natural() => Interval::up_to(right.most.clone()),
        ArithOp::Mod => either_sign(right.size()),
        ArithOp::Pow if natural => Interval::up_to(corners(exponents()).most.max(Int::ONE)),
        ArithOp::Pow => either_sign(corners(exponents()).size().max(left.size()).max(Int::ONE)),
        // The code multiplies by the power of two, so that must fit even where the left side is 0.
        ArithOp::Shl => {
            Interval::around(corners(exponents()).ends().into_iter().chain(arithmetic(op, &Int::ONE, &exponents()[1])))
        }
        ArithOp::Shr => corners(exponents()),
        ArithOp::Gcd => Interval::up_to(size),
        ArithOp::BitAnd | ArithOp::BitOr | ArithOp::BitXor if natural => {
            Interval::up_to((Int::ONE << size.bit_len()) - 1)
        }
        ArithOp::BitAnd | ArithOp::BitOr | ArithOp::BitXor => either_sign(Int::ONE << size.bit_len()),
    }
}

/// The narrower width that serves fields up to 10^18, or else the wider, and the largest field that it serves.
pub(super) fn choose_width(term: &Term) -> (Width, Int) {
    let narrow = largest_field(term, i64::MAX.into());
    let wide = largest_field(term, i128::MAX.into());
    if narrow >= Int::from(10).pow(18) || narrow >= wide { (Width::Word, narrow) } else { (Width::Double, wide) }
}

/// The largest field, among round numbers, at which the result fits a word and nothing passes `limit`.
fn largest_field(term: &Term, limit: Int) -> Int {
    let is_long =
        |term: &Term| matches!(term, Term::Int(value) | Term::Param(_, value) if i64::try_from(value.abs()).is_err());
    let round = (0..=18).rev().flat_map(|power| [4, 2, 1].map(|digit| Int::from(10).pow(power) * digit));
    let mut candidates = std::iter::once(i64::MAX.into()).chain(round);
    let fits =
        |largest: &Int| peak(term, largest).is_some_and(|(result, peak)| result <= i64::MAX.into() && peak <= limit);
    candidates.find(fits).filter(|_| !term.contains(&is_long)).unwrap_or_default()
}

/// The greatest result and the greatest number on the way to it, if they can be bounded.
fn peak(term: &Term, largest: &Int) -> Option<(Int, Int)> {
    let mut ranges = Ranges { largest: largest.clone(), earlier: Int::ZERO, peak: Int::ZERO };
    let sizes = |fields: &[Term]| {
        let mut ranges = Ranges { largest: largest.clone(), ..Ranges::of_words() };
        fields.iter().map(|field| ranges.of(field).most).collect::<Vec<_>>()
    };
    let any_step = |test: &dyn Fn(Vec<Int>) -> bool| {
        term.contains(&|term| matches!(term, Term::Earlier(_, fields) if test(sizes(fields))))
    };
    if any_step(&|sizes| sizes.iter().any(|size| size > largest)) {
        return None;
    }
    // Each round covers one more level of a recurrence, and halving has no more levels than a field has bits.
    let halves = !any_step(&|sizes| sizes.iter().all(|size| size * 2 > largest + 1));
    for _ in 0..largest.bit_len() + 2 {
        let result = ranges.of(term).size();
        if result <= ranges.earlier || result.bit_len() > MOST_BITS.into() {
            return Some((result, ranges.peak));
        }
        ranges.earlier = result;
    }
    halves.then_some((ranges.earlier, ranges.peak))
}
