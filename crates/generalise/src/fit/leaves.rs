//! Formulas with no cases, and the search for one that gives the targets of some samples.

use rustc_hash::FxHashMap;

use super::bank::{Bank, Op, Recipe};
use super::bits::{count, hash, meet, members, misses, pack, pack_pairs};
use super::conditions::{Conditions, Literal, Test};
use crate::text::Text;

#[derive(Clone)]
pub(super) enum Leaf {
    /// A number or, for a condition, 1 or 0.
    Constant(i32),
    Test(Literal),
    /// Whether an odd number of these hold.
    Parity(Vec<Literal>),
    /// Terms with weights, plus a constant, all over a divisor.
    Sum(Vec<(i32, usize)>, i32, i32),
    /// With a sign for the whole.
    Pair(i32, Op, usize, usize),
    /// The lesser or the greater of two leaves.
    Extreme(Op, Box<[Leaf; 2]>),
}

/// A leaf, and the samples whose targets it gives.
#[derive(Clone)]
pub(super) struct Fitted {
    pub leaf: Leaf,
    pub cost: u32,
    pub right: Vec<u64>,
}

pub(super) struct Leaves<'a> {
    pub bank: &'a Bank,
    pub conditions: &'a Conditions,
    pub targets: &'a [i32],
    /// For a condition, the samples at which it holds.
    pub holds: Option<Vec<u64>>,
}

impl Leaves<'_> {
    fn value(&self, leaf: &Leaf, sample: usize) -> i64 {
        let term = |term: usize| self.bank.column(term)[sample];
        let holds = |it: &Literal| i64::from(super::bits::has(self.conditions.set(it.index), sample) == (it.flip == 0));
        match leaf {
            Leaf::Constant(value) => (*value).into(),
            Leaf::Test(literal) => holds(literal),
            Leaf::Parity(all) => all.iter().map(holds).sum::<i64>() % 2,
            Leaf::Sum(terms, constant, divisor) => {
                let total: i64 = terms.iter().map(|&(weight, own)| i64::from(weight) * i64::from(term(own))).sum();
                (total + i64::from(*constant)).div_euclid((*divisor).into())
            }
            Leaf::Extreme(op, both) => {
                let [a, b] = both.each_ref().map(|leaf| self.value(leaf, sample));
                if *op == Op::Min { a.min(b) } else { a.max(b) }
            }
            Leaf::Pair(sign, op, a, b) => i64::from(*sign) * i64::from(op.apply(term(*a), term(*b))),
        }
    }

    pub fn cost(&self, leaf: &Leaf) -> u32 {
        let (term, size) =
            (|term: usize| self.bank.terms[term].cost, |number: i32| 32 - number.unsigned_abs().leading_zeros());
        match leaf {
            Leaf::Constant(value) => size(*value).saturating_sub(1),
            Leaf::Test(literal) => self.conditions.cost(*literal),
            // Other than as the parity of a sum, it reads worse than the same with `or`.
            Leaf::Parity(all) => {
                let is_a_sum = all.iter().all(|it| matches!(self.conditions.tests[it.index].0, Test::IsOdd(_)));
                all.iter().map(|&it| self.conditions.cost(it)).sum::<u32>() + if is_a_sum { 0 } else { 2 }
            }
            Leaf::Sum(terms, constant, divisor) => {
                terms.iter().map(|&(weight, own)| size(weight) + term(own)).sum::<u32>()
                    + size(*constant)
                    + 2 * size(divisor - 1)
                    - 1
            }
            Leaf::Extreme(op, both) => op.cost() + self.cost(&both[0]) + self.cost(&both[1]),
            Leaf::Pair(_, op, a, b) => op.cost() + term(*a) + term(*b),
        }
    }

    pub fn fitted(&self, leaf: Leaf) -> Fitted {
        let right = pack(self.targets.len(), |sample| self.value(&leaf, sample) == self.targets[sample].into());
        Fitted { cost: self.cost(&leaf), leaf, right }
    }

    /// The constants, and for numbers the terms and their negatives, that are right somewhere. The cheapest come first.
    pub fn simple(&self) -> Vec<Fitted> {
        let mut values = self.targets.to_vec();
        values.sort_unstable();
        let common = values.chunk_by(i32::eq).filter(|same| same.len() > 3 || same[0].abs() < 3);
        let mut all = Vec::from_iter(common.map(|same| self.fitted(Leaf::Constant(same[0]))));
        let mut seen = rustc_hash::FxHashSet::default();
        for (term, sign) in
            (0..self.bank.terms.len()).filter(|_| self.holds.is_none()).flat_map(|it| [(it, 1), (it, -1)])
        {
            let (mut right, leaf) = (Vec::new(), Leaf::Sum(vec![(sign, term)], 0, 1));
            pack_pairs(self.bank.column(term), self.targets, &mut right, |own, target| sign * own == target);
            if count(&right) > 3 && seen.insert(hash(right.iter().copied())) {
                all.push(Fitted { cost: self.cost(&leaf), leaf, right });
            }
        }
        all.sort_by_key(|it| it.cost);
        all
    }

    /// The cheapest leaf found, other than a simple one, that is right on all of `open` and costs less than `limit`.
    pub fn finishing(&self, open: &[u64], limit: u32) -> Option<Fitted> {
        let (samples, mut best) = (Vec::from_iter(members(open)), (limit, None));
        let mut offer = |leaf: Leaf| {
            let is_right = |&sample: &usize| self.value(&leaf, sample) == self.targets[sample].into();
            if self.cost(&leaf) < best.0 && samples.iter().all(is_right) {
                best = (self.cost(&leaf), Some(leaf));
            }
        };
        match &self.holds {
            Some(holds) => self.conditions_for(holds, open, limit, &mut offer),
            None => {
                let spread = Vec::from_iter(samples.iter().copied().rev().step_by(samples.len().div_ceil(24)));
                self.sums_for(&spread, limit, &mut offer);
                self.pairs_for(open, &samples, limit, &mut offer);
            }
        }
        best.1.map(|leaf| self.fitted(leaf))
    }

    /// The lesser or the greater of a leaf that is often right, and of another that is right on the rest of `open`.
    pub fn extreme(&self, often: &Fitted, other: &Fitted, open: &[u64]) -> Option<Fitted> {
        let is_right =
            |leaf: &Leaf| members(open).all(|sample| self.value(leaf, sample) == self.targets[sample].into());
        let all = [Op::Min, Op::Max].map(|op| Leaf::Extreme(op, [often.leaf.clone(), other.leaf.clone()].into()));
        all.into_iter().find(is_right).map(|leaf| self.fitted(leaf))
    }

    /// One condition, two that differ where the target holds, or the parity of several terms.
    fn conditions_for(&self, holds: &[u64], open: &[u64], limit: u32, offer: &mut impl FnMut(Leaf)) {
        /// Beside parities, only so many conditions are paired.
        const PAIRED: usize = 3000;
        let (conditions, first) = (self.conditions, members(open).next().unwrap_or(0));
        let flip_of = |set: &[u64]| (set[first / 64] >> (first % 64) & 1).wrapping_neg();
        let key = |words: &mut dyn Iterator<Item = u64>, flip: u64| {
            hash(words.zip(open).map(|(word, open)| (word ^ flip) & open))
        };
        let (mut seen, mut parities) = (FxHashMap::default(), Vec::new());
        for (index, &(test, _)) in conditions.tests.iter().enumerate().take_while(|it| it.1.1 < limit) {
            let (set, is_a_parity) = (conditions.set(index), matches!(test, Test::IsOdd(_)));
            let flip = flip_of(set) ^ flip_of(holds);
            let differences = || set.iter().zip(holds).map(|(own, holds)| own ^ holds);
            if differences().zip(open).all(|(word, open)| (word ^ flip) & open == 0) {
                return offer(Leaf::Test(Literal { index, flip }));
            }
            if is_a_parity || index < PAIRED {
                if let Some(&other) = seen.get(&key(&mut differences(), flip)) {
                    offer(Leaf::Parity(vec![
                        Literal { index, flip: flip ^ flip_of(conditions.set(other)) },
                        Literal { index: other, flip: 0 },
                    ]));
                }
                seen.entry(key(&mut set.iter().copied(), flip_of(set))).or_insert(index);
                parities.extend((is_a_parity && parities.len() < 63).then_some(index));
            }
        }
        // Elimination, in which each row has the parities that went into it. The last bit stands for a denial.
        let mut basis: Vec<(Vec<u64>, u64, usize)> = Vec::new();
        let rows = parities.iter().enumerate().map(|(at, &index)| (conditions.set(index), 1 << at));
        for (set, mut used) in [(open, 1 << 63)].into_iter().chain(rows).chain([(holds, 0)]) {
            let (mut row, is_the_target) = (meet(set, 0, open), used == 0);
            for (other, more, pivot) in &basis {
                if super::bits::has(&row, *pivot) {
                    row.iter_mut().zip(other).for_each(|(own, other)| *own ^= other);
                    used ^= more;
                }
            }
            if is_the_target && misses(&row, 0, open) {
                let mut all = Vec::from_iter(
                    (0..parities.len())
                        .filter(|at| used >> at & 1 == 1)
                        .map(|at| Literal { index: parities[at], flip: 0 }),
                );
                all.first_mut().into_iter().for_each(|first| first.flip = (used >> 63).wrapping_neg());
                offer(Leaf::Parity(all));
            }
            let pivot = members(&row).next();
            basis.extend(pivot.map(|pivot| (row, used, pivot)));
        }
    }

    /// Sums of up to three terms, by a hash that is linear and blind to constants.
    fn sums_for(&self, samples: &[usize], limit: u32, offer: &mut impl FnMut(Leaf)) {
        /// Two terms of three are among so many features.
        const FEW: usize = 60;
        let (bank, first) = (self.bank, samples[0]);
        let weights = Vec::from_iter(samples.iter().map(|&sample| hash([sample as u64 + 1, 7, 7].into_iter())));
        let key = |column: &[i32]| {
            let each = samples
                .iter()
                .zip(&weights)
                .map(|(&sample, weight)| weight.wrapping_mul((column[sample] - column[first]) as u64));
            each.fold(0, u64::wrapping_add)
        };
        let keys = Vec::from_iter((0..bank.of_cost(limit).start).map(|term| key(bank.column(term))));
        let known = FxHashMap::from_iter(keys.iter().enumerate().rev().map(|(term, &key)| (key, term)));
        let is_a_feature = |&term: &usize| matches!(bank.terms[term].recipe, Recipe::Feature(_));
        let signed = |term: usize| [(1, term), (-1, term)];
        let few = Vec::from_iter((0..keys.len()).filter(is_a_feature).take(FEW).flat_map(signed));
        for divisor in [1, 2] {
            let wanted = key(self.targets).wrapping_mul(divisor as u64);
            let mut complete = |some: &[(i32, usize)]| {
                let rest = some
                    .iter()
                    .fold(wanted, |rest, &(weight, term)| rest.wrapping_sub(keys[term].wrapping_mul(weight as u64)));
                for (sign, key) in [(1, rest), (-1, rest.wrapping_neg())] {
                    let Some(&last) = known.get(&key) else { continue };
                    let mut terms = [some, &[(sign, last)]].concat();
                    terms.sort_by_key(|it| it.0 < 0);
                    let total: i64 = terms
                        .iter()
                        .map(|&(weight, term)| i64::from(weight) * i64::from(bank.column(term)[first]))
                        .sum();
                    let constant = i32::try_from(i64::from(divisor) * i64::from(self.targets[first]) - total);
                    constant.into_iter().for_each(|constant| offer(Leaf::Sum(terms.clone(), constant, divisor)));
                }
            };
            complete(&[]);
            (0..keys.len())
                .filter(|term| divisor == 1 || is_a_feature(term))
                .flat_map(signed)
                .for_each(|one| complete(&[one]));
            for (at, &one) in few.iter().enumerate() {
                few[at..].iter().for_each(|&other| complete(&[one, other]));
            }
        }
    }

    /// The lesser or greater of two terms, or a term with a cheap one as a quotient, a remainder, a xor or a distance.
    fn pairs_for(&self, open: &[u64], samples: &[usize], limit: u32, offer: &mut impl FnMut(Leaf)) {
        const FEW: usize = 24;
        const BOUNDS: usize = 10_000;
        let (bank, end) = (self.bank, self.bank.of_cost(limit.saturating_sub(2)).start);
        let (few, negated) =
            (&samples[samples.len().saturating_sub(8)..], Vec::from_iter(self.targets.iter().map(|it| -it)));
        for (sign, op) in [(1, Op::Min), (1, Op::Max), (-1, Op::Min), (-1, Op::Max)] {
            let (targets, side) = (if sign == 1 { self.targets } else { &negated }, if op == Op::Min { 1 } else { -1 });
            let is_beyond = |own: i32, target: i32| side * own < side * target;
            // The samples at which a term is not the target, if it is nowhere beyond that.
            let misses_at = |term: usize| {
                let (column, mut set) = (bank.column(term), Vec::new());
                few.iter().all(|&at| !is_beyond(column[at], targets[at])).then_some(())?;
                pack_pairs(column, targets, &mut set, is_beyond);
                misses(&set, 0, open).then(|| set.clear())?;
                pack_pairs(column, targets, &mut set, |own, target| own != target);
                Some((term, meet(&set, 0, open)))
            };
            let near = (0..end.min(BOUNDS))
                .filter_map(misses_at)
                .filter(|it| (count(&it.1) as usize) < samples.len() * 9 / 10);
            let near = Vec::from_iter(near.take(250));
            for (at, (a, wrong)) in near.iter().enumerate() {
                let other = near[..at].iter().find(|other| misses(&other.1, 0, wrong));
                other.into_iter().for_each(|other| offer(Leaf::Pair(sign, op, other.0, *a)));
            }
        }
        let telling = samples.iter().copied().max_by_key(|&sample| self.targets[sample]).unwrap_or(0);
        for (op, b) in [Op::Quotient, Op::Remainder, Op::Xor, Op::Distance]
            .into_iter()
            .flat_map(|op| (0..FEW.min(end)).map(move |b| (op, b)))
        {
            let (own, end) = (
                bank.column(b)[telling],
                if bank.terms[b].least > 0 || matches!(op, Op::Xor | Op::Distance) { end.min(5000) } else { 0 },
            );
            (0..end)
                .filter(|&a| op.apply(bank.column(a)[telling], own) == self.targets[telling])
                .for_each(|a| offer(Leaf::Pair(1, op, a, b)));
        }
    }

    /// The constants within the terms are gathered, and come first if that spares a leading minus.
    fn text_of_a_sum(&self, terms: &[(i32, usize)], mut constant: i32) -> Text {
        let mut unshifted = |&(weight, term): &(i32, usize)| match self.bank.terms[term].recipe {
            Recipe::Constant(op @ (Op::Add | Op::Subtract), inner, shift) => {
                constant += weight * op.apply(0, shift);
                (weight, self.bank.text(inner))
            }
            _ => (weight, self.bank.text(term)),
        };
        let mut all = Vec::from_iter(terms.iter().map(&mut unshifted));
        if all[0].0 < 0 && constant > 0 {
            all.insert(0, (1, Text::int(std::mem::take(&mut constant).into())));
        }
        let add = |sum: Text, (weight, term): &(i32, Text)| sum.infix(if *weight > 0 { "+" } else { "-" }, term);
        all[1..].iter().fold(all[0].1.times(all[0].0.into()), add).plus(constant.into())
    }

    pub fn text(&self, leaf: &Leaf) -> Text {
        let (bank, conditions) = (self.bank, self.conditions);
        match leaf {
            Leaf::Constant(value) if self.holds.is_some() => Text::atom((*value == 1).to_string()),
            Leaf::Constant(value) => Text::int((*value).into()),
            Leaf::Test(literal) => conditions.text(*literal, bank),
            Leaf::Parity(all) => {
                let odd = |it: &Literal| {
                    if let Test::IsOdd(term) = conditions.tests[it.index].0 { Some(bank.text(term)) } else { None }
                };
                match all
                    .iter()
                    .map(odd)
                    .collect::<Option<Vec<_>>>()
                    .and_then(|terms| terms.into_iter().reduce(|a, b| a.infix("+", &b)))
                {
                    Some(sum) => {
                        sum.with("%", 2).with("==", 1 - all.iter().filter(|it| it.flip != 0).count() as i64 % 2)
                    }
                    None => all
                        .iter()
                        .map(|&it| conditions.text(it, bank))
                        .reduce(|a, b| a.infix("!=", &b))
                        .unwrap_or(Text::atom("false")),
                }
            }
            Leaf::Sum(terms, constant, divisor) => {
                let sum = self.text_of_a_sum(terms, *constant);
                if *divisor == 1 { sum } else { sum.with("/", (*divisor).into()) }
            }
            Leaf::Extreme(op, both) => op.text(&self.text(&both[0]), &self.text(&both[1])),
            Leaf::Pair(sign, op, a, b) => op.text(&bank.text(*a), &bank.text(*b)).times((*sign).into()),
        }
    }
}
