//! What checked rules consist of: kinds, rules, functions, params, questions and claims.

use grundy_core::{Int, Source, Span};

use crate::ir::{Clause, Expr, KindId};
use crate::{Type, Value};

/// Values for some of the fields of a kind that no move changes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FixedFields {
    /// The kind.
    pub kind: KindId,
    /// The index of each field, ascending, with its value.
    pub values: Vec<(usize, Int)>,
}

/// A kind of part.
#[derive(Clone, Debug)]
pub struct Kind {
    /// Its name.
    pub name: String,
    /// The name and type of each field, from its `position` statement or else its first rule.
    pub fields: Vec<(String, FieldType)>,
    /// Which parts exist: a boolean whose first slots are the fields.
    pub condition: Option<Expr>,
    /// How many slots the condition needs.
    pub condition_slots: usize,
    /// The indices of its rules in [`Rules::rules`](crate::Rules::rules).
    pub rules: Vec<usize>,
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldType {
    /// A natural number.
    Int,
    /// Natural numbers in order.
    List,
    /// Natural numbers that are kept sorted.
    Bag,
}

/// One rule. Each way through its clauses gives a move, if every part of the result exists.
///
/// The whole result is evaluated first, and an error in it counts even where a part turns out not to exist. Then no
/// field may be negative, and then each part in turn must meet its kind's condition.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Its label, or `rule 1`, `rule 2`, ...
    pub label: String,
    /// The kind that it moves.
    pub kind: KindId,
    /// The name of each slot; the fields come first.
    pub slots: Vec<String>,
    /// The clauses, left to right.
    pub clauses: Vec<Clause>,
    /// What replaces the part.
    pub result: Expr,
    /// Its text.
    pub span: Span,
}

/// A function, checked for one tuple of argument types.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name.
    pub name: String,
    /// The types of its arguments, which fill the first slots.
    pub arguments: Vec<Type>,
    /// How many slots it needs.
    pub slots: usize,
    /// Its result.
    pub body: Expr,
    /// How many nodes the body has with every call written out. `None` if it recurses, reaches a function that does,
    /// or would then be deeper than [`MAX_DEPTH`](crate::limits::MAX_DEPTH).
    pub inlined_size: Option<u64>,
    pub(crate) inlined_depth: usize,
}

/// A param and the value that it has in these rules.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its name.
    pub name: String,
    /// An integer, a boolean, a list or a range.
    pub value: Value,
    /// The text that overrode its definition, if any did.
    pub overridden: Option<String>,
    pub(crate) ty: Type,
}

/// An expression that is checked against some rules and may ask about positions.
#[derive(Clone, Debug)]
pub struct Question {
    /// The text that its spans point into.
    pub source: Source,
    /// The name of each slot; the free names come first.
    pub slots: Vec<String>,
    /// How many free names it has. Each is an integer.
    pub free: usize,
    /// The expression.
    pub expr: Expr,
}

/// A statement about all natural numbers for which the parts that its evaluation meets exist.
#[derive(Clone, Debug)]
pub struct Claim {
    /// Its text, without the word `claim`.
    pub text: String,
    /// A boolean that is false exactly at the counterexamples; a guard is part of it, as `not guard or condition`.
    /// The free names are in the order of their first appearance.
    pub question: Question,
}

impl Kind {
    /// Whether every field is an integer.
    pub fn is_numeric(&self) -> bool {
        self.fields.iter().all(|(_, field)| *field == FieldType::Int)
    }
}

impl Question {
    /// The free names, in the order of their slots.
    pub fn free_names(&self) -> &[String] {
        &self.slots[..self.free]
    }
}
