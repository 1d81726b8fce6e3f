//! The numbers that a law may be made of: fields, and aggregates of lists and texts.
//!
//! An aggregate is a fold of a function of the items of a *view*, such as the list sorted or its gaps. Each is worked
//! out here on all the samples at once, and has a text that takes linear time, or a sort.

mod aggregates;
mod features;
mod fields;
mod maps;
mod numbers;
#[cfg(test)]
mod tests;
mod view;
mod views;

use grundy_rules::{Suffix, Type, Value, spare_name};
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
        spare_name(wanted, Suffix::Number, |name| self.names.iter().any(|own| own.0 == name))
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
