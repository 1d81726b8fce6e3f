//! Whether a case keeps its promises.

use grundy_core::Result;
use grundy_rules::Value;
use grundy_rules::format::{Item, Shape};
use rustc_hash::FxHashSet;

use super::form::Domain;
use super::{Draft, impossible, weight};
use crate::layout::{is_graph, shapes_each_line};

impl Draft<'_> {
    pub(super) fn check(&mut self) -> Result<()> {
        let layout = self.layout;
        for (name, item) in layout.items.iter().enumerate() {
            if !self.keeps(item, &self.frame[name].clone())? {
                let name = &layout.format.names[name].name;
                return Err(impossible(&format!("`{name}` does not keep its range or its shape")));
            }
        }
        for promise in &layout.promises {
            if !self.holds(promise)? {
                return Err(self.broken(promise));
            }
        }
        self.pay(self.frame[..layout.items.len()].iter().map(weight).sum::<usize>())
    }

    /// Whether a value has the sizes, the range and the shapes of an item.
    pub(super) fn keeps(&mut self, item: &Item, value: &Value) -> Result<bool> {
        let form = self.form(item)?;
        if !self.fills(&form.lists, &form.domain, value)? {
            return Ok(false);
        }
        let wholes = if shapes_each_line(item) { value.as_list() } else { None };
        let has_shapes = |whole: &Value| match whole {
            Value::Text(letters) => item.shapes.iter().all(|&shape| is_in_shape(letters, shape)),
            _ => item.shapes.iter().all(|&shape| is_in_shape(whole.as_list().unwrap_or_default(), shape)),
        };
        if !item.shapes.is_empty() {
            self.pay(weight(value))?;
        }
        Ok(wholes.unwrap_or(std::slice::from_ref(value)).iter().all(has_shapes)
            && (!is_graph(item) || self.keeps_graph(item, value.as_list().unwrap_or_default())?))
    }

    fn fills(&mut self, lists: &[(usize, usize)], domain: &Domain<'_>, value: &Value) -> Result<bool> {
        self.meter.tick()?;
        if let [(least, most), inner @ ..] = lists {
            let Some(items) = value.as_list().filter(|it| (*least..=*most).contains(&it.len())) else {
                return Ok(false);
            };
            for item in items {
                if !self.fills(inner, domain, item)? {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        Ok(match (domain, value) {
            (Domain::Numbers(range), Value::Int(number)) => range.contains(number),
            (Domain::Among(all), _) => all.binary_search(value).is_ok(),
            (Domain::Words(letters, (least, most)), Value::Text(word)) => {
                (*least..=*most).contains(&word.len()) && word.iter().all(|it| letters.binary_search(it).is_ok())
            }
            (Domain::Rows(columns), Value::List(row)) => row.len() == columns.len() && self.keeps_row(columns, row)?,
            _ => false,
        })
    }

    /// Whether the items of a row suit these columns, as far as both go.
    pub(super) fn keeps_row(&mut self, columns: &[Item], row: &[Value]) -> Result<bool> {
        for (column, value) in columns.iter().zip(row) {
            self.meter.add(8)?;
            if !self.keeps(column, value)? {
                return Ok(false);
            }
            self.frame[column.slot] = value.clone();
        }
        Ok(true)
    }
}

/// Any list has the shapes of graphs here.
fn is_in_shape<T: Ord + std::hash::Hash>(items: &[T], shape: Shape) -> bool {
    match shape {
        Shape::Distinct => FxHashSet::from_iter(items).len() == items.len(),
        Shape::Sorted => items.is_sorted(),
        Shape::Increasing => items.is_sorted_by(|a, b| a < b),
        _ => true,
    }
}
