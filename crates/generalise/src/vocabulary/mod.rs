//! The numbers that a law may be made of: fields, and aggregates of lists and texts.
//!
//! An aggregate is a fold of a function of the items of a *view*, such as the list sorted or its gaps. Each is worked
//! out here on all the samples at once, and has a text that takes linear time, or a sort.

mod aggregates;
mod maps;
mod numbers;
#[cfg(test)]
mod tests;
mod views;

use aggregates::Aggregates;
use grundy_core::{Meter, Result};
use grundy_rules::{Type, Value};
pub(crate) use numbers::FUNCTIONS;

use crate::hints::Hints;
use crate::text::Text;

/// A number of each sample. Its cost is about two bits of its description for each unit.
#[derive(Clone)]
pub(crate) struct Feature {
    pub text: Text,
    pub cost: u32,
    pub values: Vec<i64>,
    /// Whether it is one of the few that are worth long formulas.
    pub is_basic: bool,
}

/// Some names, and a value of each for each sample.
pub(crate) struct Samples<'a> {
    pub names: &'a [(String, Type)],
    pub rows: Vec<&'a [Value]>,
    pub hints: &'a Hints,
}

/// The names that the texts of aggregates give their own items, indices, lists and numbers.
#[derive(Clone)]
struct Locals {
    item: String,
    index: String,
    list: String,
    number: String,
}

impl Samples<'_> {
    fn spare(&self, wanted: &str) -> String {
        let all = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}{number}")));
        all.into_iter().find(|name| self.names.iter().all(|own| own.0 != *name)).expect("the names do not end")
    }

    /// The features up to a cost.
    pub fn features(&self, most: u32, meter: &mut Meter) -> Result<Vec<Feature>> {
        let [item, index, list, number] = ["x", "i", "s", "m"].map(|it| self.spare(it));
        let (locals, mut all) = (Locals { item, index, list, number }, Vec::new());
        for (column, (name, ty)) in self.names.iter().enumerate() {
            let (own, values) = (Text::atom(name), || self.rows.iter().map(|row| &row[column]));
            match *ty {
                Type::INT => {
                    all.push(Feature { text: own, cost: 1, values: values().map(word).collect(), is_basic: true })
                }
                Type::GRID => {
                    let width =
                        |grid: &Value| grid.as_list().and_then(|rows| rows.first()?.length()).unwrap_or(0) as i64;
                    all.push(Feature {
                        text: Text::call("width", &[&own]),
                        cost: 1,
                        values: values().map(width).collect(),
                        is_basic: true,
                    });
                }
                _ => {}
            }
            if let Some(values) = values().map(|value| Some(value.length()? as i64)).collect() {
                all.push(Feature { text: Text::atom(name).length(), cost: 1, values, is_basic: true });
            }
        }
        let scalars = Vec::from_iter(all.iter().filter(|it| it.text.is_a_name()).cloned());
        for (a, b) in
            scalars.iter().enumerate().flat_map(|(at, a)| scalars[at + 1..].iter().map(move |b| (a, b))).take(1)
        {
            for (name, of) in [("min", i64::min as fn(_, _) -> _), ("max", i64::max)] {
                let values = a.values.iter().zip(&b.values).map(|(&a, &b)| of(a, b)).collect();
                all.push(Feature { text: Text::call(name, &[&a.text, &b.text]), cost: 2, values, is_basic: true });
            }
        }
        let views = views::all(self, &locals, &scalars, most.saturating_sub(2), meter)?;
        let mut aggregates =
            Aggregates { locals: &locals, scalars: &scalars, hints: self.hints, most, is_basic: false, all };
        for view in &views {
            meter.add(aggregates.add(view, &maps::all(view, &views, self.hints, &locals, &scalars)))?;
        }
        aggregates.all.retain(|feature| !self.hints.wants_a_proof || is_provable(&feature.text.to_string()));
        Ok(aggregates.all)
    }
}

/// A number that no word holds is no sample.
fn word(value: &Value) -> i64 {
    value.as_int().and_then(|number| number.try_into().ok()).unwrap_or(0)
}

/// Whether a formula keeps to the functions that the prover follows.
pub(crate) fn is_provable(text: &str) -> bool {
    let others =
        ["runs", "split", "cancelled", "distinct", "mex", "gcd", "popcount", "bit_length", "isqrt", "prime_factors"];
    others.iter().all(|name| !text.contains(&format!("{name}(")))
}
