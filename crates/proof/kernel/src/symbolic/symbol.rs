//! The values of expressions, as terms.

use std::rc::Rc;

use grundy_arithmetic::{List, Term};
use grundy_core::Result;

pub(crate) fn unsupported<T>(what: &str) -> Result<T> {
    Err(grundy_core::Error::out_of_reach(format!("the prover cannot follow {what}")))
}

#[derive(Clone)]
pub(crate) enum Symbol {
    Number(Term),
    Condition(Term),
    Row(Row),
    /// A list of anything else, or a tuple.
    Items(Vec<Symbol>),
    Sum(Sum),
}

/// A text or a list of numbers: the items at those indices of `low..<end` that it keeps.
#[derive(Clone)]
pub(crate) struct Row {
    pub low: Term,
    pub end: Term,
    /// Whether `low <= end`.
    pub is_proper: bool,
    /// A function of index 0, as is the next.
    pub item: Term,
    pub keep: Term,
    /// Whether the items are the numbers of letters. A list of one-letter texts is held as their text.
    pub is_text: bool,
    pub order: Order,
    /// An ascending row and a few more items, if it has just those in some order.
    pub nearly_sorted: Option<Rc<(Row, Vec<Term>)>>,
    /// The list that it is, if it is a field of the first position.
    pub source: Option<List>,
}

/// How the order of a row's items is related to that of their indices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Order {
    /// It is the same, and they ascend.
    Ascending,
    Given,
    /// They are to be sorted.
    Sorted,
    Unknown,
}

/// Parts, or else an ending.
#[derive(Clone)]
pub(crate) struct Sum {
    pub parts: Vec<Summand>,
    /// Where it is an ending, and the result of that for the mover.
    pub ends: Term,
    pub ending: Term,
}

#[derive(Clone)]
pub(crate) struct Summand {
    pub kind: usize,
    /// Where it is there at all. It then has to exist, even with no copies.
    pub is_present: Term,
    pub copies: Term,
    pub fields: Vec<Symbol>,
}

impl Symbol {
    pub fn number(&self) -> Result<Term> {
        if let Symbol::Number(term) = self { Ok(*term) } else { unsupported("this number") }
    }

    pub fn condition(&self) -> Result<Term> {
        if let Symbol::Condition(term) = self { Ok(*term) } else { unsupported("this condition") }
    }

    pub fn row(self) -> Result<Row> {
        if let Symbol::Row(row) = self { Ok(row) } else { unsupported("a list of lists") }
    }

    pub fn sum(self) -> Result<Sum> {
        if let Symbol::Sum(sum) = self { Ok(sum) } else { unsupported("this position") }
    }
}
