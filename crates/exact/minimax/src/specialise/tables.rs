//! Long constants as tables of words, and expressions that are worked out in advance for every value of one number.

use std::sync::Arc;

use grundy_rules::ir::Expr;
use grundy_rules::{Type, Value};
use rustc_hash::FxHashMap;

use super::symbolic::word_of;
use crate::shape::code_of;
use crate::terms::Table;

/// A constant list or text, or a list of those.
#[derive(Clone)]
pub struct Rows {
    pub items: Table,
    /// For a list of lists or texts, where each starts among the items, and its length.
    pub places: Option<(Table, Table)>,
}

/// Where an expression was worked out, and for what.
#[derive(PartialEq, Eq, Hash)]
pub struct Tabulation {
    pub expr: *const Expr,
    pub constants: Vec<Value>,
    pub range: (i64, i64),
}

/// The tables that have been made, which serve every pass over the rules.
#[derive(Default)]
pub struct Tables {
    /// By the address of the constant, which is kept so that no other can have it.
    rows: FxHashMap<usize, (Value, Option<Rows>)>,
    /// The results, and a 1 for each that is an error.
    pub tabulated: FxHashMap<Tabulation, (Value, Table)>,
}

impl Tables {
    /// `None` unless its numbers fit in words, and it has at most two levels.
    pub fn rows(&mut self, constant: &Value) -> Option<Rows> {
        let address = match constant {
            Value::List(items) => Arc::as_ptr(items).addr(),
            Value::Text(letters) => Arc::as_ptr(letters).addr(),
            _ => return None,
        };
        self.rows.entry(address).or_insert_with(|| (constant.clone(), Rows::of(constant))).1.clone()
    }
}

impl Rows {
    fn of(constant: &Value) -> Option<Rows> {
        let mut items = Vec::new();
        if push_words(constant, &mut items).is_some() {
            return Some(Rows { items: Table::new(items), places: None });
        }
        let (mut starts, mut lengths) = (Vec::new(), Vec::new());
        for row in constant.as_list()? {
            let start = items.len();
            push_words(row, &mut items)?;
            starts.push(start as i64);
            lengths.push((items.len() - start) as i64);
        }
        Some(Rows { items: Table::new(items), places: Some((Table::new(starts), Table::new(lengths))) })
    }
}

fn push_words(row: &Value, words: &mut Vec<i64>) -> Option<()> {
    match row {
        Value::Text(letters) => words.extend(letters.iter().map(|&letter| code_of(letter))),
        _ => row.as_list()?.iter().try_for_each(|item| word_of(item).map(|word| words.push(word)))?,
    }
    Some(())
}

/// The type that a slice of a row has.
pub fn type_of_row(row: &Value) -> Type {
    if row.as_text().is_some() { Type::TEXT } else { Type::INT_LIST }
}
