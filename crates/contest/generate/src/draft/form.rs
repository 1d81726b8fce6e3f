//! The sizes and the range of an item, given the names before it.

use grundy_core::{Int, Result};
use grundy_rules::Value;
use grundy_rules::format::{Content, Item, Shape, Size};

use super::{Draft, impossible};
use crate::interval::{Interval, saturated};
use crate::layout::is_graph;

/// An alphabet of no more letters than this is used whole at every scale.
const SHORT_ALPHABET: usize = 6;

pub(super) struct Form<'a> {
    /// The least and greatest length at each level of lists.
    pub lists: Vec<(usize, usize)>,
    pub domain: Domain<'a>,
}

/// What stands in the innermost list, or alone.
pub(super) enum Domain<'a> {
    Numbers(Interval),
    /// In ascending order.
    Among(Vec<Value>),
    /// The letters in ascending order, and the least and greatest length.
    Words(Vec<char>, (usize, usize)),
    Rows(&'a [Item]),
}

impl Domain<'_> {
    /// Its numbers, or else the places of its choices or letters.
    pub fn range(&self) -> Interval {
        let places = |count: usize| Interval::new(0, Int::from(count) - Int::ONE);
        match self {
            Domain::Numbers(range) => range.clone(),
            Domain::Among(all) => places(all.len()),
            Domain::Words(letters, _) => places(letters.len()),
            Domain::Rows(_) => places(1),
        }
    }

    /// The number, choice or letter at a point of its range.
    pub fn at(&self, point: Int) -> Value {
        match self {
            Domain::Among(all) => all[saturated(&point)].clone(),
            Domain::Words(letters, _) => Value::text([letters[saturated(&point)]]),
            Domain::Numbers(_) | Domain::Rows(_) => Value::Int(point),
        }
    }
}

impl Draft<'_> {
    pub(super) fn form<'i>(&mut self, item: &'i Item) -> Result<Form<'i>> {
        let mut lists = item.sizes.iter().map(|size| self.lengths(size)).collect::<Result<Vec<_>>>()?;
        let domain = match &item.content {
            Content::Numbers(least, most) => Domain::Numbers(Interval::new(self.int(least)?, self.int(most)?)),
            Content::Among(all) => match self.value(all)? {
                Value::Range(ends) => Domain::Numbers(Interval::new(ends.0.clone(), ends.1.clone())),
                all => {
                    let is_a_word =
                        |letters: &[char]| !letters.is_empty() && !letters.iter().any(|it| it.is_whitespace());
                    let all = all.as_list().unwrap_or_default().iter().filter(|it| it.as_text().is_none_or(is_a_word));
                    let all = ascending(all.cloned().collect());
                    self.pay(all.len())?;
                    Domain::Among(all)
                }
            },
            Content::Letters(all) => {
                let letters = self.value(all)?;
                let letters = letters.as_text().unwrap_or_default().iter().copied().filter(|it| !it.is_whitespace());
                let (least, most) = lists.pop().unwrap_or((1, 1));
                // A reader could not see an empty word unless it knew the length.
                let least = if matches!(item.sizes.last(), Some(Size::Between(..))) { least.max(1) } else { least };
                if least > most {
                    return Err(impossible("a word can have no length"));
                }
                Domain::Words(ascending(letters.collect()), (least, most))
            }
            Content::Record(columns) => Domain::Rows(columns),
        };
        Ok(Form { lists, domain })
    }

    pub(super) fn lengths(&mut self, size: &Size) -> Result<(usize, usize)> {
        let (least, most) = match size {
            Size::Exact(size) => self.int(size).map(|size| (size.clone(), size))?,
            Size::Between(least, most) => (self.int(least)?, self.int(most)?),
        };
        if most < Int::ZERO || most < least {
            return Err(impossible("a list can have no length"));
        }
        Ok((saturated(&least), saturated(&most)))
    }

    /// The part of a range that suits the scale, if `count` items are to be picked from it.
    pub(super) fn window(&self, item: &Item, domain: &Domain<'_>, count: usize) -> Result<Interval> {
        let (range, scale) = (domain.range(), self.room.scale);
        if range.is_empty() {
            return Err(impossible("the range of an item is empty"));
        }
        let differ = item.shapes.iter().any(|shape| matches!(shape, Shape::Distinct | Shape::Increasing));
        let is_short = !matches!(domain, Domain::Numbers(_)) && range.count() <= SHORT_ALPHABET;
        Ok(match self.layout.is_size.get(item.slot) {
            Some(true) => range.within(scale.sizes),
            _ if is_short || is_graph(item) || self.layout.is_bound_by_a_size(item) => range,
            _ => range.within(scale.values.saturating_add(if differ { count as u64 } else { 0 })),
        })
    }
}

fn ascending<T: Ord>(mut all: Vec<T>) -> Vec<T> {
    all.sort_unstable();
    all.dedup();
    all
}
