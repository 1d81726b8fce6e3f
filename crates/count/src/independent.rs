//! Counting sums whose parts vary independently: one histogram for each, in place of nested loops.

use grundy_core::{Error, Int, Result};
use grundy_rules::Impartial;
use grundy_rules::ir::{Clause, CompareOp, Comprehension, Expr, Node, Query, Slot};

use crate::automata::Found;
use crate::folds::Fold;
use crate::loops::Site;
use crate::planner::Planner;
use crate::syntax::{declared_slot, free_slots, sum_of, summands};
use crate::transform::{Basis, Histogram};
use crate::walk::into_int;

/// A count whose last clause compares the value of a sum with a number that does not vary.
pub(crate) struct ValueCount<'e> {
    pub impartial: Impartial,
    pub clauses: &'e [Clause],
    pub summands: Vec<&'e Expr>,
    /// Zero, if it is absent.
    target: Option<&'e Expr>,
    pub wants_equal: bool,
}

impl<'e> ValueCount<'e> {
    pub fn of(impartial: Option<Impartial>, inner: &'e Comprehension) -> Option<ValueCount<'e>> {
        let (Clause::If(last), clauses) = inner.clauses.split_last()? else { return None };
        let (condition, is_negated) = if let Node::Not(inner) = &last.node { (&**inner, true) } else { (last, false) };
        let value_of = |expr: &'e Expr| {
            if let Node::Query(Query::Value(_), position) = &expr.node { Some(position) } else { None }
        };
        let (position, target, wants_equal) = match &condition.node {
            Node::Query(Query::Wins, position) => (position, None, false),
            Node::Compare(op @ (CompareOp::Eq | CompareOp::Ne), left, right) => {
                let (position, target) = value_of(left).zip(Some(right)).or(value_of(right).zip(Some(left)))?;
                (position, Some(&**target), *op == CompareOp::Eq)
            }
            _ => return None,
        };
        let count = ValueCount {
            impartial: impartial?,
            clauses,
            summands: summands(position).into_vec(),
            target,
            wants_equal: wants_equal != is_negated,
        };
        target.is_none_or(|target| count.clauses_read_by(target).is_empty()).then_some(count)
    }

    /// The indices of the clauses whose names an expression reads.
    pub fn clauses_read_by(&self, expr: &Expr) -> Vec<usize> {
        let declares = |slot: Slot| self.clauses.iter().position(|clause| declared_slot(clause) == Some(slot));
        free_slots(expr).into_iter().filter_map(declares).collect()
    }

    /// The clauses and summands, in groups that read none of one another's names.
    fn groups(&self, near: &Expr) -> Vec<Comprehension> {
        let exprs: Vec<&Expr> = self.clauses.iter().map(Clause::expr).chain(self.summands.iter().copied()).collect();
        let mut labels: Vec<usize> = (0..exprs.len()).collect();
        for (index, expr) in exprs.iter().enumerate() {
            for read in self.clauses_read_by(expr) {
                let (kept, merged) = (labels[read].min(labels[index]), labels[read].max(labels[index]));
                labels.iter_mut().filter(|label| **label == merged).for_each(|label| *label = kept);
            }
        }
        let (of_clauses, of_summands) = labels.split_at(self.clauses.len());
        let group = |label: usize| Comprehension {
            clauses: self
                .clauses
                .iter()
                .zip(of_clauses)
                .filter(|(_, own)| **own == label)
                .map(|(clause, _)| clause.clone())
                .collect(),
            item: sum_of(
                self.summands.iter().zip(of_summands).filter(|(_, own)| **own == label).map(|(expr, _)| *expr),
                near,
            ),
        };
        (0..labels.len()).filter(|&index| labels[index] == index).map(group).collect()
    }
}

/// A plan that evaluates out of order may meet a fault that the loops never would, so it only gives up.
pub(crate) fn unless_faulty<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Input(_)) => Ok(None),
        result => result.map(Some),
    }
}

impl Planner<'_> {
    pub fn target_of(&mut self, count: &ValueCount<'_>, fold: Fold<'_>) -> Result<Int> {
        count.target.map_or(Ok(Int::ZERO), |target| self.evaluate(target, fold.frame).map(into_int))
    }

    pub fn count_independent(&mut self, fold: Fold<'_>) -> Result<Option<Int>> {
        let Some(count) = ValueCount::of(self.rules.impartial(), fold.inner) else { return Ok(None) };
        let groups = count.groups(fold.inner.clauses[count.clauses.len()].expr());
        let has_loop = |group: &&Comprehension| group.clauses.iter().any(|clause| matches!(clause, Clause::For(..)));
        if groups.iter().filter(has_loop).count() < 2 {
            return Ok(None);
        }
        unless_faulty(self.combine_groups(&count, &groups, fold))
    }

    fn combine_groups(&mut self, count: &ValueCount<'_>, groups: &[Comprehension], fold: Fold<'_>) -> Result<Int> {
        let (budget, mut histograms) = (self.budget, Vec::new());
        for (index, group) in groups.iter().enumerate() {
            let from_law = |found: &mut Found<'_>| found.histogram(budget);
            histograms.push(self.tally_values(
                count.impartial,
                Site::Group(fold.span, index),
                group,
                fold.frame,
                from_law,
                Ok,
            )?);
        }
        let all: Int = histograms.iter().map(|histogram| histogram.values().sum::<Int>()).product();
        let (target, mut meter) = (self.target_of(count, fold)?, budget.meter());
        histograms.push(Histogram::from_iter((target >= Int::ZERO).then_some((target, Int::ONE))));
        let basis = Basis::spanning(histograms.iter().flat_map(Histogram::keys), &mut meter)?;
        let mut products = basis.transform(&histograms[0], &mut meter)?;
        for histogram in &histograms[1..] {
            products
                .iter_mut()
                .zip(basis.transform(histogram, &mut meter)?)
                .for_each(|(product, factor)| *product *= factor);
        }
        let equal = products.into_iter().sum::<Int>() >> basis.rank();
        Ok(if count.wants_equal { equal } else { all - equal })
    }
}
