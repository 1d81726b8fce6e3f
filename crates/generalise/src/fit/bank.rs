//! Arithmetic on features, cheapest first, with one term for each column of values.

use grundy_core::{Meter, Result};
use rustc_hash::FxHashSet;

use super::bits::hash;
use crate::hints::Hints;
use crate::text::Text;
use crate::vocabulary::{FUNCTIONS, Feature};

/// No value in the bank is larger, so that a sum of two fits a word.
const LARGEST: i32 = 1 << 29;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Op {
    Add,
    Subtract,
    Min,
    Max,
    Distance,
    Remainder,
    Quotient,
    Multiply,
    Xor,
    Gcd,
}

#[derive(Clone, Copy)]
pub(crate) enum Recipe {
    Feature(usize),
    Pair(Op, usize, usize),
    /// With a constant on the right.
    Constant(Op, usize, i32),
    Function(usize, usize),
}

#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub recipe: Recipe,
    pub cost: u32,
    pub least: i32,
    pub most: i32,
    /// Whether it is made of basic features alone.
    pub is_basic: bool,
}

pub(crate) struct Bank {
    /// The text of each feature, and whether it is basic.
    texts: Vec<(Text, bool)>,
    /// In ascending order of cost.
    pub terms: Vec<Term>,
    values: Vec<i32>,
    pub samples: usize,
    seen: FxHashSet<u64>,
}

impl Op {
    const ALL: [Op; 10] = [
        Op::Add,
        Op::Subtract,
        Op::Remainder,
        Op::Quotient,
        Op::Min,
        Op::Max,
        Op::Distance,
        Op::Xor,
        Op::Multiply,
        Op::Gcd,
    ];

    pub fn cost(self) -> u32 {
        match self {
            Op::Add | Op::Subtract => 1,
            Op::Multiply | Op::Xor => 3,
            Op::Gcd => 4,
            _ => 2,
        }
    }

    /// A divisor is positive.
    #[inline(always)]
    pub fn apply(self, a: i32, b: i32) -> i32 {
        match self {
            Op::Add => a + b,
            Op::Subtract => a - b,
            Op::Min => a.min(b),
            Op::Max => a.max(b),
            Op::Distance => (a - b).abs(),
            Op::Remainder => a.rem_euclid(b),
            Op::Quotient => a.div_euclid(b),
            Op::Multiply => a.saturating_mul(b),
            Op::Xor => a ^ b,
            Op::Gcd => std::iter::successors(Some((a, b)), |&(a, b)| Some((b, a.checked_rem(b)?)))
                .last()
                .map_or(0, |it| it.0.abs()),
        }
    }

    pub fn text(self, a: &Text, b: &Text) -> Text {
        match self {
            Op::Min => Text::call("min", &[a, b]),
            Op::Max => Text::call("max", &[a, b]),
            Op::Gcd => Text::call("gcd", &[a, b]),
            Op::Distance => Text::call("abs", &[&a.infix("-", b)]),
            Op::Add => a.infix("+", b),
            Op::Subtract => a.infix("-", b),
            Op::Remainder => a.infix("%", b),
            Op::Quotient => a.infix("/", b),
            Op::Multiply => a.infix("*", b),
            Op::Xor => a.infix("^", b),
        }
    }
}

#[inline(always)]
fn fill(new: &mut [i32], a: &[i32], b: &[i32], op: Op) {
    new.iter_mut().zip(a.iter().zip(b)).for_each(|(new, (&a, &b))| *new = op.apply(a, b));
}

impl Bank {
    /// All the features, and about `most` terms that are made of them.
    pub fn new(features: &[Feature], hints: &Hints, most: usize, meter: &mut Meter) -> Result<Bank> {
        let fits = |feature: &&Feature| feature.values.iter().all(|value| value.abs() <= LARGEST.into());
        let mut features = Vec::from_iter(features.iter().filter(fits));
        features.sort_by_key(|feature| feature.cost);
        let samples = features.first().map_or(0, |feature| feature.values.len());
        let texts = features.iter().map(|feature| (feature.text.clone(), feature.is_basic)).collect();
        let mut bank = Bank { texts, terms: Vec::new(), values: Vec::new(), samples, seen: FxHashSet::default() };
        let (mut room, mut features) = (most, features.iter().enumerate().peekable());
        for cost in 1..16 {
            while let Some((index, feature)) = features.next_if(|it| it.1.cost <= cost) {
                bank.values.extend(feature.values.iter().map(|&value| value as i32));
                bank.keep(Recipe::Feature(index), cost);
            }
            // The basic terms come first, and the others may fill only half of the room.
            for (are_basic, kept_back) in [(true, 0), (false, most / 2)] {
                let (before, own) = (bank.terms.len(), room.saturating_sub(kept_back));
                for recipe in bank.recipes(cost, hints, are_basic, 3 * own) {
                    if bank.terms.len() - before < own {
                        meter.add(bank.try_recipe(recipe, cost))?;
                    }
                }
                room -= bank.terms.len() - before;
            }
        }
        Ok(bank)
    }

    pub fn column(&self, term: usize) -> &[i32] {
        &self.values[term * self.samples..][..self.samples]
    }

    /// The terms of just this cost.
    pub fn of_cost(&self, cost: u32) -> std::ops::Range<usize> {
        self.terms.partition_point(|it| it.cost < cost)..self.terms.partition_point(|it| it.cost <= cost)
    }

    /// Whether a term only adds a constant, which a comparison or a sum can do as well.
    pub fn is_a_shift(&self, term: usize) -> bool {
        matches!(self.terms[term].recipe, Recipe::Constant(Op::Add | Op::Subtract, ..))
    }

    fn recipes(&self, cost: u32, hints: &Hints, are_basic: bool, most: usize) -> Vec<Recipe> {
        let among = |cost: u32| {
            Vec::from_iter(self.of_cost(cost).filter(|&term| most > 0 && (!are_basic || self.terms[term].is_basic)))
        };
        let by_cost = Vec::from_iter((0..cost).map(among));
        let of_cost = |cost: u32| by_cost.get(cost as usize).into_iter().flatten().copied();
        let mut with_constants = vec![
            (Op::Add, 1, 1),
            (Op::Subtract, 1, 1),
            (Op::Multiply, 2, 1),
            (Op::Remainder, 2, 2),
            (Op::Quotient, 2, 2),
        ];
        with_constants.extend([
            (Op::Remainder, 3, 2),
            (Op::Remainder, 4, 3),
            (Op::Quotient, 3, 3),
            (Op::Max, 0, 2),
            (Op::Distance, 0, 2),
            (Op::Min, 1, 3),
            (Op::Xor, 1, 4),
        ]);
        for &constant in hints.constants.iter().chain(&hints.moduli) {
            let constant = constant as i32;
            with_constants.extend(
                [Op::Remainder, Op::Quotient, Op::Multiply, Op::Subtract]
                    .map(|op| (op, constant, 2 + u32::from(op != Op::Remainder))),
            );
            with_constants.push((Op::Remainder, constant + 1, 3));
        }
        let mut all = Vec::new();
        for (op, constant, own) in with_constants {
            let suits = |&term: &usize| !(self.is_a_shift(term) && matches!(op, Op::Add | Op::Subtract | Op::Multiply));
            all.extend(
                of_cost(cost.saturating_sub(own)).filter(suits).map(|term| Recipe::Constant(op, term, constant)),
            );
        }
        for (index, function) in FUNCTIONS.iter().enumerate() {
            let suits =
                |&term: &usize| i64::from(self.terms[term].least) >= function.least && self.terms[term].most < 100_000;
            let own = function.cost(hints).map_or(0, |own| cost.saturating_sub(own));
            all.extend(of_cost(own).filter(|_| own <= 4).filter(suits).map(|term| Recipe::Function(index, term)));
        }
        all.retain(|&recipe| self.is_basic(recipe) == are_basic);
        for op in Op::ALL.into_iter().filter(|&op| op != Op::Gcd || !hints.wants_a_proof) {
            let operands = cost.saturating_sub(op.cost() - u32::from(op == Op::Distance && hints.has_distances));
            for (a, b) in (1..operands)
                .flat_map(|left| of_cost(left).flat_map(move |a| of_cost(operands - left).map(move |b| (a, b))))
            {
                if all.len() >= most {
                    return all;
                }
                let suits = match op {
                    Op::Remainder | Op::Quotient => self.terms[b].least > 0 && self.terms[b].least < self.terms[a].most,
                    Op::Add => a < b && !self.is_a_shift(a) && !self.is_a_shift(b),
                    Op::Subtract => !self.is_a_shift(a) && !self.is_a_shift(b),
                    Op::Multiply => a <= b,
                    _ => a < b && !(self.is_a_shift(a) && self.is_a_shift(b)),
                };
                all.extend(
                    suits.then_some(Recipe::Pair(op, a, b)).filter(|&recipe| self.is_basic(recipe) == are_basic),
                );
            }
        }
        all.truncate(most);
        all
    }

    fn is_basic(&self, recipe: Recipe) -> bool {
        match recipe {
            Recipe::Feature(index) => self.texts[index].1,
            Recipe::Pair(_, a, b) => self.terms[a].is_basic && self.terms[b].is_basic,
            Recipe::Constant(_, a, _) | Recipe::Function(_, a) => self.terms[a].is_basic,
        }
    }

    /// Gives the steps that it took.
    fn try_recipe(&mut self, recipe: Recipe, cost: u32) -> u64 {
        let (start, count) = (self.values.len(), self.samples);
        self.values.resize(start + count, 0);
        let (old, new) = self.values.split_at_mut(start);
        let column = |term: usize| &old[term * count..][..count];
        let mut pairs = |op: Op, a: &[i32], b: &[i32]| {
            let mut each = |op: Op| fill(new, a, b, op);
            // A loop of its own for each quick operation becomes vector code.
            match op {
                Op::Add => each(Op::Add),
                Op::Subtract => each(Op::Subtract),
                Op::Min => each(Op::Min),
                Op::Max => each(Op::Max),
                Op::Distance => each(Op::Distance),
                Op::Xor => each(Op::Xor),
                Op::Remainder => each(Op::Remainder),
                Op::Quotient => each(Op::Quotient),
                _ => each(op),
            }
        };
        match recipe {
            Recipe::Pair(op, a, b) => pairs(op, column(a), column(b)),
            Recipe::Constant(op, a, constant) => pairs(op, column(a), &vec![constant; count]),
            Recipe::Function(function, a) => {
                new.iter_mut().zip(column(a)).for_each(|(new, &a)| *new = (FUNCTIONS[function].apply)(a.into()) as i32);
            }
            Recipe::Feature(_) => unreachable!("a feature has its values"),
        }
        self.keep(recipe, cost);
        let is_quick = matches!(recipe, Recipe::Pair(Op::Add | Op::Subtract | Op::Min | Op::Max, ..));
        10 + count as u64 / if is_quick { 6 } else { 2 }
    }

    /// Makes the last column a term, unless it is constant, too large or known.
    fn keep(&mut self, recipe: Recipe, cost: u32) {
        let start = self.terms.len() * self.samples;
        let new = &self.values[start..];
        let (least, most) = new.iter().fold((i32::MAX, i32::MIN), |(least, most), &it| (least.min(it), most.max(it)));
        let words =
            || new.chunks(2).map(|pair| u64::from(pair[0] as u32) << 32 | u64::from(pair[pair.len() - 1] as u32));
        match least < most && -LARGEST <= least && most <= LARGEST && self.seen.insert(hash(words())) {
            true => self.terms.push(Term { recipe, cost, least, most, is_basic: self.is_basic(recipe) }),
            false => self.values.truncate(start),
        }
    }

    pub fn text(&self, term: usize) -> Text {
        match self.terms[term].recipe {
            Recipe::Feature(index) => self.texts[index].0.clone(),
            Recipe::Pair(op, a, b) => op.text(&self.text(a), &self.text(b)),
            Recipe::Constant(Op::Multiply, a, factor) => self.text(a).times(factor.into()),
            Recipe::Constant(Op::Distance, a, 0) => Text::call("abs", &[&self.text(a)]),
            Recipe::Constant(op, a, constant) => op.text(&self.text(a), &Text::int(constant.into())),
            Recipe::Function(function, a) => FUNCTIONS[function].text(&self.text(a)),
        }
    }
}
