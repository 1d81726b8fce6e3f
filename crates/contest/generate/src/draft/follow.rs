//! Carrying a change of the position back into the case that it came from.
//!
//! A field is traced by its value alone. That is a guess, and the changed case is answered afresh.

use grundy_core::Result;
use grundy_rules::{Part, Value};

use super::{Draft, impossible};
use crate::Change;

/// Whether an item of the input could be what fills a field. A bag has lost its order.
fn could_fill(item: &Value, field: &Value) -> bool {
    match (item.as_list(), field.as_list()) {
        (Some(items), Some(bag)) if items.len() == bag.len() && items != bag => {
            let mut sorted = Vec::from_iter(items);
            sorted.sort_unstable();
            sorted.into_iter().eq(bag)
        }
        _ => item == field,
    }
}

/// For each field, the first item that could fill it and fills no other.
fn traced(items: &[Value], part: &Part) -> Vec<Option<usize>> {
    let mut places = Vec::new();
    for field in &part.fields {
        places.push((0..items.len()).find(|&at| !places.contains(&Some(at)) && could_fill(&items[at], field)));
    }
    places
}

/// The items, with those that fill the fields of one part set to the fields of another.
fn rewritten(items: &[Value], from: &Part, to: &Part) -> Vec<Value> {
    let mut new = items.to_vec();
    for (place, field) in traced(items, from).into_iter().zip(&to.fields) {
        place.into_iter().for_each(|place| new[place] = field.clone());
    }
    new
}

impl Draft<'_> {
    pub fn follow(&mut self, Change { from, to }: &Change) -> Result<()> {
        let to = Vec::from_iter(to.iter().filter(|part| part.kind == from.kind));
        let found = |items: &[Value]| traced(items, from).iter().flatten().count();
        let names = Vec::from_iter(self.free_names().filter(|&name| !self.layout.is_size[name]));
        let own = Vec::from_iter(names.iter().map(|&name| self.frame[name].clone()));
        let mut best = (found(&own), None);
        for (&name, value) in names.iter().zip(&own) {
            self.pay(super::weight(value))?;
            for (index, line) in value.as_list().unwrap_or_default().iter().enumerate() {
                let score = found(std::slice::from_ref(line)).max(found(line.as_list().unwrap_or_default()));
                if score > best.0 {
                    best = (score, Some((name, index)));
                }
            }
        }
        match (best, &to[..]) {
            ((_, Some((name, index))), _) => self.replace_line(name, index, from, &to),
            ((1.., None), [to]) => {
                let new = rewritten(&own, from, to);
                names.into_iter().zip(new).try_for_each(|(name, value)| self.set(name, value))
            }
            // A field such as `n - 1` changes by as much as the name does.
            (_, [to]) => {
                let shift = to.numbers().zip(from.numbers()).map(|(new, old)| new - old).find(|it| !it.is_zero());
                let name = self.rng.choice(self.free_names()).ok_or_else(|| impossible("nothing may change"))?;
                self.edit(name, |draft, leaves| {
                    let leaf = draft.some_leaf(leaves);
                    leaves.all[leaf] += shift.unwrap_or_default();
                    Ok(())
                })
            }
            _ => Err(impossible("the move is to no position of an input")),
        }
    }

    /// Puts a line for each new part in the place of the old one.
    fn replace_line(&mut self, name: usize, index: usize, from: &Part, to: &[&Part]) -> Result<()> {
        let (item, mut lines) = (self.layout.items[name], self.frame[name].as_list().unwrap_or_default().to_vec());
        let (old, range) = (lines[index].clone(), self.form(item)?.domain.range());
        let line = |to: &&Part| match old.as_list().filter(|_| !from.fields.iter().any(|it| could_fill(&old, it))) {
            Some(items) => Value::list(rewritten(items, from, to)),
            None => rewritten(std::slice::from_ref(&old), from, to).swap_remove(0),
        };
        // A heap that is too small for the input is mostly one with no move.
        lines.splice(index..=index, to.iter().map(line).filter(|it| it.as_int().is_none_or(|it| *it >= range.least)));
        self.set(name, Value::list(lines))
    }

    /// Sets a name, and the one that gives its length.
    fn set(&mut self, name: usize, value: Value) -> Result<()> {
        if let (Some(size), Some(length)) = (self.layout.items[name].sizes.first(), value.length()) {
            self.resize(size, length)?;
        }
        self.frame[name] = value;
        Ok(())
    }
}
