//! Bringing a value within the sizes, range and shapes of its item, with little change.

use grundy_core::{Int, Result};
use grundy_rules::Value;
use grundy_rules::format::{Item, Shape};
use rustc_hash::FxHashSet;

use super::form::Domain;
use super::{Draft, impossible, weight};
use crate::interval::Interval;
use crate::layout::{is_graph, shapes_each_line};

/// How often a row is drawn again when one of its columns has an empty range.
const ROW_TRIES: usize = 30;

/// Drawing all of n different items takes about n ln n tries.
const TRIES_PER_ITEM: usize = 25;

impl Draft<'_> {
    /// Fits the names below `end`.
    pub(super) fn fit(&mut self, end: usize) -> Result<()> {
        for name in self.free_names().start..end {
            self.frame[name] = self.fitted(self.layout.items[name], self.frame[name].clone())?;
        }
        Ok(())
    }

    pub(super) fn fitted(&mut self, item: &Item, value: Value) -> Result<Value> {
        if self.keeps(item, &value)? {
            return Ok(value);
        }
        let form = self.form(item)?;
        self.pay(form.lists.iter().fold(1, |all: usize, lengths| all.saturating_mul(lengths.0)))?;
        let mut value = self.conformed(item, &form.lists, &form.domain, &value)?;
        if item.shapes.is_empty() {
            return Ok(value);
        }
        // Mending one shape can break another.
        for _ in 0..4 {
            value = match value.as_list().filter(|_| shapes_each_line(item)) {
                Some(lines) => {
                    let lines = lines.iter().map(|line| self.shaped(item, &[], &form.domain, line));
                    Value::list(lines.collect::<Result<Vec<_>>>()?)
                }
                None => self.shaped(item, form.lists.get(1..).unwrap_or_default(), &form.domain, &value)?,
            };
            if self.keeps(item, &value)? {
                return Ok(value);
            }
            value = self.conformed(item, &form.lists, &form.domain, &value)?;
        }
        Err(impossible("a list cannot be given its shapes"))
    }

    fn conformed(
        &mut self,
        item: &Item,
        lists: &[(usize, usize)],
        domain: &Domain<'_>,
        value: &Value,
    ) -> Result<Value> {
        self.meter.add(3)?;
        if let ([(least, most), inner @ ..], Some(items)) = (lists, value.as_list()) {
            let mut all = Vec::with_capacity(items.len().clamp(*least, *most));
            for index in 0..items.len().clamp(*least, *most) {
                let old = items.get(index).or_else(|| items.get(self.rng.usize(..items.len().max(1))));
                all.push(self.conformed(item, inner, domain, old.unwrap_or(&Value::Bool(false)))?);
            }
            return Ok(Value::list(all));
        }
        Ok(match (lists, domain, value) {
            ([], Domain::Rows(columns), _) => self.row(columns, value.as_list().unwrap_or_default())?,
            ([], Domain::Numbers(range), Value::Int(number)) if !range.is_empty() => {
                range.nearest(number.clone()).into()
            }
            ([], Domain::Among(all), Value::Int(_) | Value::Text(_)) if !all.is_empty() => nearest(all, value),
            ([], Domain::Words(letters, (least, most)), Value::Text(word))
                if !letters.is_empty() && !word.is_empty() =>
            {
                let length = word.len().clamp(*least, *most);
                self.pay(length)?;
                Value::text(word.iter().cycle().take(length).map(|letter| nearest(letters, letter)))
            }
            (_, Domain::Rows(_), _) => self.conformed(item, lists, domain, &Value::list([]))?,
            _ => self.random(item, lists, domain)?,
        })
    }

    fn row(&mut self, columns: &[Item], mut old: &[Value]) -> Result<Value> {
        'tries: for _ in 0..ROW_TRIES {
            let mut row = Vec::with_capacity(columns.len());
            for (index, column) in columns.iter().enumerate() {
                let Ok(value) = self.fitted(column, old.get(index).cloned().unwrap_or(Value::Bool(false))) else {
                    self.meter.budget().check()?;
                    old = &[];
                    continue 'tries;
                };
                self.frame[column.slot] = value.clone();
                row.push(value);
            }
            return Ok(Value::list(row));
        }
        Err(impossible("no line suits the ranges of its items"))
    }

    /// A list or a word with its shapes. Its items have the levels `inner`.
    fn shaped(&mut self, item: &Item, inner: &[(usize, usize)], domain: &Domain<'_>, whole: &Value) -> Result<Value> {
        self.pay(weight(whole))?;
        let has = |shape| item.shapes.contains(&shape);
        let mut items = match whole {
            Value::Text(word) => word.iter().map(|&letter| Value::text([letter])).collect(),
            _ => whole.as_list().unwrap_or_default().to_vec(),
        };
        if is_graph(item) {
            self.mend_graph(item, &mut items)?;
        }
        if has(Shape::Distinct) || has(Shape::Increasing) {
            match (inner, domain) {
                ([], Domain::Numbers(range)) => spread(&mut items, range)?,
                ([], Domain::Among(_)) => take_unused(&mut items, domain)?,
                _ if whole.as_text().is_some() => take_unused(&mut items, domain)?,
                _ => self.redraw_repeats(item, inner, domain, &mut items)?,
            }
        }
        if has(Shape::Sorted) || has(Shape::Increasing) {
            items.sort_unstable();
        }
        Ok(match whole {
            Value::Text(_) => Value::text(items.iter().filter_map(Value::as_text).flatten().copied()),
            _ => Value::list(items),
        })
    }

    fn redraw_repeats(
        &mut self,
        item: &Item,
        inner: &[(usize, usize)],
        domain: &Domain<'_>,
        items: &mut [Value],
    ) -> Result<()> {
        let (mut seen, mut tries) = (FxHashSet::default(), TRIES_PER_ITEM * items.len());
        for value in items {
            while !seen.insert(value.clone()) {
                tries = tries.checked_sub(1).ok_or_else(too_few)?;
                let fresh = self.random(item, inner, domain)?;
                *value = self.conformed(item, inner, domain, &fresh)?;
                if let (true, Some([a, b, rest @ ..])) = (item.shapes.contains(&Shape::Acyclic), value.as_list()) {
                    *value = Value::list([a.min(b), a.max(b)].into_iter().chain(rest).cloned());
                    // A loop would only have to be moved again.
                    if value.numbers().next() == value.numbers().nth(1) {
                        seen.insert(value.clone());
                    }
                }
            }
        }
        Ok(())
    }
}

fn too_few() -> grundy_core::Error {
    impossible("a range has too few items for them all to differ")
}

/// The first that is no less, or else the last.
fn nearest<T: Ord + Clone>(ascending: &[T], item: &T) -> T {
    ascending[ascending.partition_point(|other| other < item).min(ascending.len() - 1)].clone()
}

/// Pushes equal numbers apart, and keeps their order.
fn spread(items: &mut [Value], range: &Interval) -> Result<()> {
    if items.len() > range.count() {
        return Err(too_few());
    }
    let mut order = Vec::from_iter(0..items.len());
    order.sort_by(|&a, &b| items[a].cmp(&items[b]));
    let mut floor = range.least.clone();
    for (rank, &index) in order.iter().enumerate() {
        let ceiling = &range.most - (order.len() - 1 - rank);
        let number = Interval::new(floor, ceiling).nearest(items[index].as_int().cloned().unwrap_or_default());
        floor = &number + Int::ONE;
        items[index] = Value::Int(number);
    }
    Ok(())
}

/// Replaces repeats by the first choices or letters that do not occur.
fn take_unused(items: &mut [Value], domain: &Domain<'_>) -> Result<()> {
    let (used, mut seen) = (FxHashSet::from_iter(items.iter().cloned()), FxHashSet::default());
    let mut unused = (0..domain.range().count()).map(|place| domain.at(place.into())).filter(|it| !used.contains(it));
    for item in items.iter_mut().filter(|item| !seen.insert((**item).clone())) {
        *item = unused.next().ok_or_else(too_few)?;
    }
    Ok(())
}
