//! A list for each sample, with the text that makes it.

use grundy_rules::Value;

use super::{Locals, word};
use crate::text::Text;

#[derive(Clone)]
pub(super) struct View {
    pub text: Text,
    /// The shortest text for its length.
    pub length: Text,
    pub cost: u32,
    pub rows: Vec<Vec<i64>>,
    /// Whether it is a text, or a list of letters, whose items are their numbers.
    pub is_text: bool,
    /// Whether it has the items of a cheaper view in another order, so that only their places say anything new.
    pub is_reordered: bool,
    /// Whether the order of its items means anything. That of a bag does once it is sorted.
    pub has_order: bool,
    /// Whether its items are differences, any one of which reads better in the items of the list that it is made from.
    pub is_of_steps: bool,
}

impl View {
    pub fn derived(&self, cost: u32, text: Text, change: impl Fn(&[i64]) -> Vec<i64>) -> View {
        self.by_sample(cost, text, |_, row| change(row))
    }

    pub fn by_sample(&self, cost: u32, text: Text, change: impl Fn(usize, &[i64]) -> Vec<i64>) -> View {
        let rows = self.rows.iter().enumerate().map(|(sample, row)| change(sample, row)).collect();
        View {
            length: text.length(),
            text,
            cost: self.cost + cost,
            rows,
            is_text: self.is_text,
            is_reordered: false,
            is_of_steps: false,
            has_order: self.has_order,
        }
    }

    /// One with an item for each of its own.
    pub fn mapped(&self, cost: u32, text: Text, change: impl Fn(&[i64]) -> Vec<i64>) -> View {
        View { length: self.length.clone(), ..self.derived(cost, text, change) }
    }

    pub fn of_numbers(self) -> View {
        View { is_text: false, ..self }
    }

    pub fn of_steps(self) -> View {
        View { is_of_steps: true, ..self }
    }

    pub fn reordered(self) -> View {
        View { is_reordered: true, has_order: true, ..self }
    }

    /// The clause that names it once for a loop over its places, and its name in that loop.
    pub fn named(&self, locals: &Locals) -> (String, Text) {
        match self.text.is_a_name() {
            true => (String::new(), self.text.clone()),
            false => (format!("let {} = {} ", locals.list, self.text), Text::atom(&locals.list)),
        }
    }

    /// The letters in it, ascending.
    pub fn letters(&self) -> Vec<char> {
        let all = self.rows.iter().flatten().filter_map(|&code| char::from_u32(code.try_into().ok()?));
        Vec::from_iter(std::collections::BTreeSet::from_iter(all.filter(|_| self.is_text)))
    }
}

/// The numbers in a value, or those of its letters.
pub(super) fn codes(value: &Value) -> Vec<i64> {
    match value.as_text() {
        Some(letters) => letters.iter().map(|&letter| u32::from(letter).into()).collect(),
        None => value
            .as_list()
            .unwrap_or_default()
            .iter()
            .flat_map(|it| if it.as_int().is_some() { vec![word(it)] } else { codes(it) })
            .collect(),
    }
}
