//! Small expressions, built bottom up, with one kept of all those that agree on some probe points.
//!
//! The method is enumeration with observational equivalence, as in Udupa et al., "TRANSIT: Specifying protocols with
//! concolic snippets" (2013).

use std::collections::hash_map::Entry as Slot;
use std::ops::Range;
use std::sync::LazyLock;

use grundy_core::{Meter, Result};
use grundy_kernel::{Function, Term};
use grundy_rules::ir::ArithOp;
use grundy_rules::words;
use rustc_hash::FxHashMap;

use super::data::{Data, Point};
use super::plan::Plan;
use super::tidy::Tidy;
use crate::word_values;

pub(super) const PROBES: usize = 64;

/// The values of an expression at the probes.
pub(super) type Column = [i32; PROBES];

/// Values stay within this, so that no sum or difference of two overflows.
pub(super) const LARGEST: i32 = 1 << 29;

/// An expression with more of the rarer functions is almost never the law of a game.
const MOST_RARE: u8 = 2;

/// An operation on one number. Each adds one to the size.
#[derive(Clone, Copy)]
enum Step {
    With(ArithOp, i32),
    Double,
    PowerOfTwo,
    TrailingOnes,
    Apply(Function),
}

const STEPS: [Step; 13] = [
    Step::With(ArithOp::Add, 1),
    Step::With(ArithOp::Sub, 1),
    Step::With(ArithOp::Mod, 2),
    Step::With(ArithOp::Div, 2),
    Step::Double,
    Step::Apply(Function::Popcount),
    Step::Apply(Function::BitLength),
    Step::Apply(Function::TrailingZeros),
    Step::Apply(Function::Lowbit),
    Step::TrailingOnes,
    Step::With(ArithOp::Pow, 2),
    Step::Apply(Function::Isqrt),
    Step::PowerOfTwo,
];

/// An operation on two numbers.
#[derive(Clone, Copy, PartialEq)]
enum Join {
    Op(ArithOp),
    Distance,
}

const JOINS: [Join; 11] = [
    Join::Op(ArithOp::Add),
    Join::Op(ArithOp::Sub),
    Join::Op(ArithOp::Mod),
    Join::Op(ArithOp::Div),
    Join::Op(ArithOp::BitXor),
    Join::Op(ArithOp::Min),
    Join::Op(ArithOp::Max),
    Join::Distance,
    Join::Op(ArithOp::Mul),
    Join::Op(ArithOp::BitAnd),
    Join::Op(ArithOp::BitOr),
];

#[derive(Clone, Copy)]
enum Recipe {
    Atom(usize),
    Step(Step, usize),
    Join(Join, usize, usize),
}

/// What is known of an expression besides its column.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    recipe: Recipe,
    pub size: u32,
    rare: u8,
    pub least: i32,
    pub most: i32,
}

/// Expressions in order of size.
pub(super) struct Bank {
    atoms: Vec<Term>,
    pub entries: Vec<Entry>,
    pub columns: Vec<Column>,
    by_hash: FxHashMap<u64, usize>,
    capacity: usize,
    most_rare: u8,
}

impl Bank {
    /// Builds the expressions that the plan allows from atoms, each of which comes with its size.
    pub fn grow(
        atoms: &[(Term, u32)],
        data: &Data,
        probes: &[Point; PROBES],
        plan: Plan,
        meter: &mut Meter,
    ) -> Result<Bank> {
        let capacity = plan.expressions;
        meter.budget().reserve(capacity * (size_of::<Column>() + 2 * size_of::<Entry>()))?;
        let mut bank = Bank {
            atoms: atoms.iter().map(|(term, _)| term.clone()).collect(),
            entries: Vec::with_capacity(capacity),
            columns: Vec::with_capacity(capacity),
            by_hash: FxHashMap::with_capacity_and_hasher(capacity, Default::default()),
            capacity,
            most_rare: if plan.plain { 0 } else { MOST_RARE },
        };
        let mut levels = Vec::from_iter(std::iter::once(0..0));
        for size in 1..plan.limit.clamp(2, 10) {
            let start = bank.entries.len();
            for (index, (atom, _)) in atoms.iter().enumerate().filter(|(_, atom)| atom.1 == size) {
                if let Some(column) = column_of(|probe| data.value(atom, probes[probe])) {
                    bank.keep(Recipe::Atom(index), size, 0, &column);
                }
            }
            bank.grow_level(size, &levels, meter)?;
            levels.push(start..bank.entries.len());
        }
        Ok(bank)
    }

    fn grow_level(&mut self, size: u32, levels: &[Range<usize>], meter: &mut Meter) -> Result<()> {
        let below = size as usize - 1;
        let joins = |(left, right): (usize, usize)| JOINS.map(|join| Recipe::Join(join, left, right));
        let pairs = (1..below).rev().flat_map(|left_size| {
            let rights = levels[below - left_size].clone();
            levels[left_size].clone().flat_map(move |left| rights.clone().map(move |right| (left, right)))
        });
        let steps = levels[below].clone().flat_map(|inner| STEPS.map(|step| Recipe::Step(step, inner)));
        // Laws are mostly made of plain operations, so those get the room first.
        let plain = |recipe: &Recipe, bank: &Bank| bank.rarity(*recipe) == 0;
        for wanted in [true, false] {
            for recipe in steps.clone().chain(pairs.clone().flat_map(joins)) {
                if self.entries.len() >= self.capacity {
                    return Ok(());
                }
                meter.tick()?;
                if plain(&recipe, self) == wanted
                    && let Some(column) = self.evaluate(recipe)
                {
                    meter.add(15)?;
                    self.keep(recipe, size, self.rarity(recipe), &column);
                }
            }
        }
        Ok(())
    }

    fn rarity(&self, recipe: Recipe) -> u8 {
        match recipe {
            Recipe::Atom(_) => 0,
            Recipe::Step(Step::Double | Step::With(_, 1) | Step::With(ArithOp::Mod | ArithOp::Div, _), inner) => {
                self.entries[inner].rare
            }
            Recipe::Step(_, inner) => self.entries[inner].rare + 1,
            Recipe::Join(join, left, right) => {
                let (a, b) = (&self.entries[left], &self.entries[right]);
                let is_linear =
                    b.least == b.most || !matches!(join, Join::Op(ArithOp::Mul | ArithOp::Div | ArithOp::Mod));
                a.rare + b.rare + u8::from(!is_linear && self.most_rare == 0)
            }
        }
    }

    fn evaluate(&self, recipe: Recipe) -> Option<Column> {
        match recipe {
            _ if self.rarity(recipe) > self.most_rare => None,
            Recipe::Atom(_) => None,
            Recipe::Step(step, inner) => step.apply(&self.entries[inner], &self.columns[inner]),
            Recipe::Join(join, left, right) => {
                let ordered = matches!(join, Join::Op(ArithOp::Sub | ArithOp::Div | ArithOp::Mod));
                let (a, b) = (&self.entries[left], &self.entries[right]);
                // Of two orders that mean the same, keep the one with the larger operand on the left.
                let wanted = ordered || a.size > b.size || (a.size == b.size && left < right);
                (wanted && join.suits(a, b)).then(|| join.apply(&self.columns[left], &self.columns[right]))
            }
        }
    }

    fn keep(&mut self, recipe: Recipe, size: u32, rare: u8, column: &Column) {
        let least = column.iter().copied().fold(i32::MAX, i32::min);
        let most = column.iter().copied().fold(i32::MIN, i32::max);
        let is_useful = least < most || matches!(recipe, Recipe::Atom(_));
        if is_useful
            && -LARGEST <= least
            && most <= LARGEST
            && let Slot::Vacant(slot) = self.by_hash.entry(hash(column))
        {
            slot.insert(self.entries.len());
            self.entries.push(Entry { recipe, size, rare, least, most });
            self.columns.push(*column);
        }
    }

    /// The expression that most likely has this column.
    pub fn find(&self, column: &Column) -> Option<usize> {
        self.by_hash.get(&hash(column)).copied()
    }

    pub fn term(&self, index: usize) -> Term {
        match self.entries[index].recipe {
            Recipe::Atom(atom) => self.atoms[atom].clone(),
            Recipe::Step(step, inner) => step.term(self.term(inner)),
            Recipe::Join(Join::Op(op), left, right) => self.term(left).arith(op, self.term(right)),
            Recipe::Join(Join::Distance, left, right) => distance(self.term(left), self.term(right)),
        }
    }
}

impl Step {
    fn apply(self, entry: &Entry, x: &Column) -> Option<Column> {
        let wide = |probe: usize| i64::from(x[probe]);
        match self {
            _ if entry.least == entry.most => None,
            Step::With(ArithOp::Add, c) => Some(x.map(|x| x + c)),
            Step::With(ArithOp::Sub, c) => Some(x.map(|x| x - c)),
            Step::With(ArithOp::Mod, 2) => Some(x.map(|x| x & 1)),
            Step::Double => Some(x.map(|x| 2 * x)),
            _ if entry.least < 0 => None,
            Step::With(ArithOp::Div, 2) => Some(x.map(|x| x >> 1)),
            Step::With(op, c) => column_of(|probe| words::arithmetic(op, wide(probe), c.into())),
            Step::PowerOfTwo => (entry.most <= 20).then(|| x.map(|x| 1 << x)),
            Step::TrailingOnes => Some(x.map(|x| x.trailing_ones() as i32)),
            Step::Apply(function) => column_of(|probe| word_values::apply(function, wide(probe))),
        }
    }

    fn term(self, inner: Term) -> Term {
        match self {
            Step::With(op, constant) => inner.arith(op, Term::int(constant)),
            Step::Double => inner.times(2),
            Step::PowerOfTwo => Term::int(1).arith(ArithOp::Shl, inner),
            Step::TrailingOnes => Function::TrailingZeros.of(inner.plus(1)),
            Step::Apply(function) => function.of(inner),
        }
    }
}

impl Join {
    /// Whether the operation is defined on these operands, and worth having.
    fn suits(self, a: &Entry, b: &Entry) -> bool {
        match self {
            Join::Op(ArithOp::Add | ArithOp::Sub) => true,
            Join::Op(ArithOp::Mod) => b.least > 0 && (a.most >= b.least || a.least < 0),
            _ if a.least < 0 || b.least < 0 => false,
            Join::Op(ArithOp::Div) => b.least > 0 && a.most >= b.least,
            Join::Op(ArithOp::Mul) => a.most.checked_mul(b.most).is_some(),
            Join::Op(ArithOp::Min | ArithOp::Max) | Join::Distance => a.least < b.most && b.least < a.most,
            Join::Op(_) => true,
        }
    }

    fn apply(self, a: &Column, b: &Column) -> Column {
        match self {
            Join::Op(ArithOp::Add) => zipped(a, b, |a, b| a + b),
            Join::Op(ArithOp::Sub) => zipped(a, b, |a, b| a - b),
            Join::Op(ArithOp::Mul) => zipped(a, b, |a, b| a * b),
            Join::Op(ArithOp::Div) => zipped(a, b, |a, b| a / b),
            Join::Op(ArithOp::Mod) => zipped(a, b, i32::rem_euclid),
            Join::Op(ArithOp::BitAnd) => zipped(a, b, |a, b| a & b),
            Join::Op(ArithOp::BitOr) => zipped(a, b, |a, b| a | b),
            Join::Op(ArithOp::BitXor) => zipped(a, b, |a, b| a ^ b),
            Join::Op(ArithOp::Min) => zipped(a, b, i32::min),
            Join::Op(ArithOp::Max) => zipped(a, b, i32::max),
            Join::Distance => zipped(a, b, |a, b| (a - b).abs()),
            Join::Op(op) => unreachable!("{op:?} is not among the joins"),
        }
    }
}

pub(super) fn distance(a: Term, b: Term) -> Term {
    Function::Abs.of(a.arith(ArithOp::Sub, b))
}

#[inline]
pub(super) fn zipped(a: &Column, b: &Column, join: impl Fn(i32, i32) -> i32) -> Column {
    std::array::from_fn(|probe| join(a[probe], b[probe]))
}

/// The column of these values, if all are defined and small.
#[inline]
pub(super) fn column_of(value: impl Fn(usize) -> Option<i64>) -> Option<Column> {
    let mut column = [0; PROBES];
    for (probe, cell) in column.iter_mut().enumerate() {
        *cell = value(probe).filter(|value| value.unsigned_abs() <= LARGEST as u64)? as i32;
    }
    Some(column)
}

/// Two columns with one hash count as the same, which at worst loses an expression.
pub(super) fn hash(column: &Column) -> u64 {
    static WEIGHTS: LazyLock<[u64; PROBES]> = LazyLock::new(|| {
        let mut random = fastrand::Rng::with_seed(2);
        std::array::from_fn(|_| random.u64(..))
    });
    column.iter().zip(&*WEIGHTS).fold(0, |sum, (&value, weight)| weight.wrapping_mul(value as u64).wrapping_add(sum))
}

/// The first points, repeated if there are too few.
pub(super) fn probes(points: &[Point]) -> [Point; PROBES] {
    std::array::from_fn(|probe| points[probe % points.len()])
}
