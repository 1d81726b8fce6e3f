//! Joining two expressions of the bank to meet the targets at the probes, without storing the result.

use grundy_core::{Meter, Result};
use grundy_kernel::Term;
use grundy_rules::ir::{ArithOp, CompareOp};
use grundy_rules::words;
use rustc_hash::FxHashMap;

use super::bank::{self, Bank, Column, PROBES};
use super::data::Point;
use super::plan::Plan;
use super::tidy::Tidy;

/// How many terms are handed on. Each of them costs a pass over all points.
const MOST_FOUND: usize = 4;

/// How many pairs of expressions are tried for each expression that the plan allows.
const PAIRS_PER_EXPRESSION: usize = 40;

/// A bank, and the targets at its probes.
pub(super) struct Target<'a> {
    pub bank: &'a Bank,
    pub targets: Column,
}

#[derive(Clone, Copy)]
enum Top {
    Arith(ArithOp),
    Compare(CompareOp),
}

type Found = (Top, usize, usize);

impl<'a> Target<'a> {
    pub fn new(bank: &'a Bank, probes: &[Point; PROBES]) -> Option<Target<'a>> {
        Some(Target { bank, targets: bank::column_of(|probe| Some(probes[probe].target))? })
    }

    /// The cheapest few terms that are right at every probe.
    pub fn combinations(&self, plan: Plan, meter: &mut Meter) -> Result<Vec<Term>> {
        let (bank, pairs) = (self.bank, plan.expressions * PAIRS_PER_EXPRESSION);
        if self.targets.iter().all(|&target| target == self.targets[0]) {
            return Ok(vec![Term::int(self.targets[0])]);
        }
        meter.add((20 * bank.columns.len() + 2 * pairs) as u64)?;
        let mut found = Vec::new();
        if self.targets.iter().all(|target| (0..=1).contains(target)) {
            found.extend([CompareOp::Eq, CompareOp::Ne].into_iter().flat_map(|op| self.equalities(op)));
            found.extend(self.by_trial(&[Top::Compare(CompareOp::Lt), Top::Compare(CompareOp::Le)], pairs));
        } else {
            found.extend(self.by_inversion());
            let ops =
                [ArithOp::Div, ArithOp::Mod, ArithOp::Mul, ArithOp::BitAnd, ArithOp::BitOr, ArithOp::Min, ArithOp::Max];
            found.extend(self.by_trial(&ops.map(Top::Arith)[if plan.plain { 3 } else { 0 }..], pairs / 4));
        }
        found.sort_by_key(|&(_, left, right)| bank.entries[left].size + bank.entries[right].size);
        let join = |&(top, left, right): &Found| match top {
            Top::Arith(op) => bank.term(left).arith(op, bank.term(right)),
            Top::Compare(CompareOp::Lt) if bank.entries[left].least == 0 && bank.term(right).as_i64() == Some(1) => {
                bank.term(left).against(CompareOp::Eq, 0)
            }
            Top::Compare(op @ (CompareOp::Eq | CompareOp::Ne)) => bank.term(left).equated(op, bank.term(right)),
            Top::Compare(op) => bank.term(left).compare(op, bank.term(right)),
        };
        let whole = bank.find(&self.targets).map(|index| bank.term(index));
        let mut terms: Vec<Term> = whole.into_iter().chain(found.iter().take(64).map(join)).collect();
        terms.sort_by_key(Term::cost);
        terms.truncate(MOST_FOUND);
        Ok(terms)
    }

    /// For a sum, a difference or an xor, one operand fixes the other.
    fn by_inversion(&self) -> Vec<Found> {
        let mut found = Vec::new();
        for (right, column) in self.bank.columns.iter().enumerate() {
            let lefts = [
                (ArithOp::Add, bank::zipped(&self.targets, column, |target, right| target - right)),
                (ArithOp::Sub, bank::zipped(&self.targets, column, |target, right| target + right)),
                (ArithOp::BitXor, bank::zipped(&self.targets, column, |target, right| target ^ right)),
            ];
            for (op, wanted) in lefts {
                let left = self.bank.find(&wanted).filter(|&left| op == ArithOp::Sub || left > right);
                found.extend(left.map(|left| (Top::Arith(op), left, right)));
            }
        }
        found
    }

    /// Two expressions that are equal at just the probes where `op` must say so hash alike on those probes.
    fn equalities(&self, op: CompareOp) -> Vec<Found> {
        const MOST_ALIKE: usize = 8;
        let equal = self.targets.map(|target| i32::from((target == 1) == (op == CompareOp::Eq)));
        let mut alike: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        let mut found = Vec::new();
        for (left, column) in self.bank.columns.iter().enumerate() {
            let earlier =
                alike.entry(bank::hash(&bank::zipped(column, &equal, |value, keep| value * keep))).or_default();
            let meets = |&&right: &&usize| self.meets(Top::Compare(op), left, right);
            found.extend(earlier.iter().filter(meets).map(|&right| (Top::Compare(op), left, right)));
            if earlier.len() < MOST_ALIKE {
                earlier.push(left);
            }
        }
        found
    }

    /// Tries about `pairs` pairs, favouring those in which one expression is small.
    fn by_trial(&self, tops: &[Top], pairs: usize) -> Vec<Found> {
        let count = self.bank.columns.len();
        let reach = pairs / 8;
        let partners = |small: usize| (small + 1..count.min(reach / (small + 1))).map(move |large| (large, small));
        let both_ways = (0..count).flat_map(partners).flat_map(|(large, small)| [(large, small), (small, large)]);
        let tried = both_ways.flat_map(|(left, right)| tops.iter().map(move |&top| (top, left, right)));
        tried.filter(|&(top, left, right)| self.meets(top, left, right)).take(1000).collect()
    }

    #[inline]
    fn meets(&self, top: Top, left: usize, right: usize) -> bool {
        let (left, right) = (&self.bank.columns[left], &self.bank.columns[right]);
        (0..PROBES).all(|probe| {
            let (a, b) = (left[probe], right[probe]);
            match top {
                Top::Arith(op) => words::arithmetic(op, a.into(), b.into()) == Some(self.targets[probe].into()),
                Top::Compare(op) => i32::from(op.holds(&a, &b)) == self.targets[probe],
            }
        })
    }
}
