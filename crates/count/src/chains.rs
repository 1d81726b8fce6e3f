//! Counting sums over nested ranges, such as `for c in 0..n for b in 0..c for a in 0..b`, with no law.
//!
//! Each range depends on at most one earlier name, so the names form a forest, and each part depends on one name. For
//! each mask of the Walsh–Hadamard transform, the signed count of a subtree over a range is a difference of prefix sums.

use std::ops::Range;

use grundy_core::{Error, Int, Meter, Result};
use grundy_rules::ir::{Clause, Expr, Node, Slot};
use grundy_rules::{Oracle, Value};

use crate::folds::Fold;
use crate::independent::{ValueCount, unless_faulty};
use crate::planner::Planner;
use crate::syntax::sum_of;
use crate::transform::Basis;

/// The most values of one name.
const MAX_VALUES: i64 = 1 << 24;

/// The most values of all names, times the masks: about a minute of work.
const MAX_WORK: usize = 1 << 34;

/// The most bits in the number of all tuples, which with the masks must fit a signed 128-bit sum.
const MAX_TUPLE_BITS: u32 = 100;

/// One `for` name. The root has no name and one value; whatever does not vary hangs from it.
struct Name<'e> {
    slot: Option<Slot>,
    parent: usize,
    range: Option<&'e Expr>,
    conditions: Vec<&'e Expr>,
    summands: Vec<&'e Expr>,
}

/// What one name contributes at each of its values, which start at `first`.
#[derive(Default)]
struct Column {
    first: i64,
    /// The value of its parts, where its conditions hold.
    values: Vec<Option<Int>>,
    /// For each of the parent's values, the indices of those that it runs through.
    ranges: Vec<Range<usize>>,
}

/// The names, parents first, if the count has the right form.
fn forest<'e>(count: &ValueCount<'e>) -> Option<Vec<Name<'e>>> {
    let name = |slot, parent, range| Name { slot, parent, range, conditions: Vec::new(), summands: Vec::new() };
    let mut names = vec![name(None, 0, None)];
    let owner = |names: &[Name<'_>], expr: &Expr| match count.clauses_read_by(expr)[..] {
        [] => Some(0),
        [clause] => names
            .iter()
            .position(|name| name.range.is_some_and(|range| std::ptr::eq(range, count.clauses[clause].expr()))),
        _ => None,
    };
    for clause in count.clauses {
        let parent = owner(&names, clause.expr())?;
        match clause {
            Clause::For(slot, range) if matches!(range.node, Node::Range(..)) => {
                names.push(name(Some(*slot), parent, Some(range)))
            }
            Clause::If(condition) => names[parent].conditions.push(condition),
            _ => return None,
        }
    }
    for summand in &count.summands {
        let index = owner(&names, summand)?;
        names[index].summands.push(summand);
    }
    (names.len() > 2).then_some(names)
}

fn too_long() -> Error {
    Error::out_of_reach("the nested ranges are too long to tabulate")
}

impl Planner<'_> {
    pub fn count_nested(&mut self, fold: Fold<'_>) -> Result<Option<Int>> {
        let Some(count) = ValueCount::of(self.rules.impartial(), fold.inner) else { return Ok(None) };
        let Some(names) = forest(&count) else { return Ok(None) };
        unless_faulty(self.count_forest(&count, &names, fold))
    }

    fn count_forest(&mut self, count: &ValueCount<'_>, names: &[Name<'_>], fold: Fold<'_>) -> Result<Int> {
        let (mut frame, mut meter, mut columns) = (fold.frame.to_vec(), self.budget.meter(), Vec::<Column>::new());
        for name in names {
            let mut column = match name.range {
                Some(range) => self.ranges(range, (names[name.parent].slot, &columns[name.parent]), &mut frame)?,
                None => Column { values: vec![None], ..Column::default() },
            };
            self.fill(count.impartial, name, &mut column, &mut frame, fold)?;
            columns.push(column);
        }
        if columns.iter().map(|column| column.values.len().next_power_of_two().ilog2()).sum::<u32>() > MAX_TUPLE_BITS {
            return Err(too_long());
        }
        let target = self.target_of(count, fold)?;
        let is_possible = target >= Int::ZERO;
        let values =
            columns.iter().flat_map(|column| column.values.iter().flatten()).chain(is_possible.then_some(&target));
        let basis = Basis::spanning(values, &mut meter)?;
        if columns.iter().map(|column| column.values.len()).sum::<usize>() > MAX_WORK >> basis.rank() {
            return Err(too_long());
        }
        let index = |value: &Option<Int>| value.as_ref().map(|value| basis.index(value));
        let indices: Vec<Vec<Option<usize>>> =
            columns.iter().map(|column| column.values.iter().map(index).collect()).collect();
        let (mut equal, target) = (0, if is_possible { basis.index(&target) } else { 0 });
        for mask in (0..1 << basis.rank()).filter(|_| is_possible) {
            equal += sign(mask, target) * signed_count(names, &columns, &indices, mask, &mut meter)?;
        }
        let equal = equal >> basis.rank();
        Ok(if count.wants_equal { equal } else { signed_count(names, &columns, &indices, 0, &mut meter)? - equal }
            .into())
    }

    /// A column with room for every value that the name takes under its parent.
    fn ranges(
        &mut self,
        range: &Expr,
        (parent_slot, parent): (Option<Slot>, &Column),
        frame: &mut [Value],
    ) -> Result<Column> {
        let mut ends = Vec::with_capacity(parent.values.len());
        for (number, value) in (parent.first..).zip(&parent.values) {
            parent_slot.into_iter().for_each(|slot| frame[slot] = Value::Int(number.into()));
            ends.push(match value.as_ref().map(|_| self.evaluate(range, frame)).transpose()? {
                Some(Value::Range(ends)) if ends.0 <= ends.1 => {
                    Some(i64::try_from(&ends.0).ok().zip(i64::try_from(&ends.1 + 1).ok()).ok_or_else(too_long)?)
                }
                _ => None,
            });
        }
        let (first, end) =
            ends.iter().flatten().copied().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let length = end.checked_sub(first).filter(|&length| length <= MAX_VALUES).ok_or_else(too_long)? as usize;
        self.budget.reserve(length * 128)?;
        let indices =
            |ends: Option<(i64, i64)>| ends.map_or(0..0, |(low, end)| (low - first) as usize..(end - first) as usize);
        Ok(Column { first, values: vec![None; length], ranges: ends.into_iter().map(indices).collect() })
    }

    fn fill(
        &mut self,
        impartial: grundy_rules::Impartial,
        name: &Name<'_>,
        column: &mut Column,
        frame: &mut [Value],
        fold: Fold<'_>,
    ) -> Result<()> {
        let (position, mut meter) = (sum_of(name.summands.iter().copied(), &fold.inner.item), self.budget.meter());
        'values: for (number, value) in (column.first..).zip(&mut column.values) {
            meter.add(30)?;
            name.slot.into_iter().for_each(|slot| frame[slot] = Value::Int(number.into()));
            for condition in &name.conditions {
                if self.evaluate(condition, frame)? == Value::Bool(false) {
                    continue 'values;
                }
            }
            let parts = self.existing(&position, frame)?;
            *value = Some(self.value(impartial, &parts)?);
        }
        Ok(())
    }
}

fn sign(mask: usize, index: usize) -> i128 {
    1 - 2 * i128::from((mask & index).count_ones() % 2)
}

/// The sum over all tuples of the product of their parts' signs.
fn signed_count(
    names: &[Name<'_>],
    columns: &[Column],
    indices: &[Vec<Option<usize>>],
    mask: usize,
    meter: &mut Meter,
) -> Result<i128> {
    let signs =
        |column: &Vec<Option<usize>>| column.iter().map(|index| index.map_or(0, |index| sign(mask, index))).collect();
    let mut weights: Vec<Vec<i128>> = indices.iter().map(signs).collect();
    for child in (1..names.len()).rev() {
        let mut prefix = vec![0];
        prefix.extend(weights[child].iter().scan(0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        }));
        meter.add(prefix.len() as u64)?;
        for (weight, range) in weights[names[child].parent].iter_mut().zip(&columns[child].ranges) {
            *weight *= prefix[range.end] - prefix[range.start];
        }
    }
    Ok(weights[0][0])
}
