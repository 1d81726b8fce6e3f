//! What checked rules consist of: kinds, rules, functions, params, questions and claims.

use std::ops::Range;
use std::sync::Arc;

use grundy_core::{Int, Source, Span};

use crate::ir::{Clause, Expr, KindId, Slot};
use crate::{Convention, Type, Value};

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
    /// What a part scores for the first-named player when play ends: a number whose first slots are the fields.
    pub payoff: Option<Expr>,
    /// How many slots the condition and the payoff need.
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
    /// An integer of either sign.
    Signed,
    /// A text.
    Text,
    /// A grid.
    Grid,
    /// A list or bag of anything but natural numbers.
    Items {
        /// The type of the whole.
        ty: Type,
        /// A bit for each level of lists that is a bag, the outermost lowest.
        bags: u8,
        /// Whether its numbers may be negative.
        is_signed: bool,
    },
}

impl FieldType {
    /// The type of its values.
    pub fn ty(self) -> Type {
        match self {
            FieldType::Int | FieldType::Signed => Type::INT,
            FieldType::List | FieldType::Bag => Type::INT_LIST,
            FieldType::Text => Type::TEXT,
            FieldType::Grid => Type::GRID,
            FieldType::Items { ty, .. } => ty,
        }
    }

    /// A bit for each level of lists that is kept sorted, the outermost lowest.
    pub fn bags(self) -> u8 {
        if let FieldType::Items { bags, .. } = self { bags } else { (self == FieldType::Bag).into() }
    }

    /// Whether a part may have a negative number in it.
    pub fn is_signed(self) -> bool {
        matches!(self, FieldType::Signed | FieldType::Items { is_signed: true, .. })
    }

    /// Whether it is a natural number, or a list or bag of them.
    pub fn is_of_naturals(self) -> bool {
        matches!(self, FieldType::Int | FieldType::List | FieldType::Bag)
    }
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
    /// What replaces the part, or an ending.
    pub result: Expr,
    /// The one player who has it, if the other does not.
    pub player: Option<usize>,
    /// The slot of `mover`, if both players have it and it reads that.
    pub mover: Option<Slot>,
    /// The slot in which a clause leaves the move's `gain`.
    pub gain: Option<Slot>,
    /// The same for `again`.
    pub again: Option<Slot>,
    /// The patterns on its left side, which its first clauses match.
    pub patterns: Vec<Pattern>,
    /// Its text.
    pub span: Span,
}

/// A pattern that a rule has in place of a field's name.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// The index of the field.
    pub field: usize,
    /// Its pieces, in order.
    pub pieces: Vec<Piece>,
    /// The clauses of the rule that match it and give the names their values.
    pub clauses: Range<usize>,
}

/// One piece of a pattern.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// Any number of items.
    Stretch(Slot),
    /// Any one item.
    Item(Slot),
    /// This one item or letter.
    Literal(Value),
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
    /// The name of each.
    pub names: Vec<String>,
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
    /// Anything but a position.
    pub value: Value,
    /// The text that overrode its definition, if any did.
    pub overridden: Option<String>,
    /// The type of its value.
    pub ty: Type,
}

/// An expression that is checked against some rules and may ask about positions.
#[derive(Clone, Debug)]
pub struct Question {
    /// The text that its spans point into.
    pub source: Source,
    /// The name of each slot; the free names come first.
    pub slots: Vec<String>,
    /// How many free names it has. Each is an integer, except in a claim, a formula and the statements of a problem.
    pub free: usize,
    /// The expression.
    pub expr: Expr,
}

/// A statement about all values of its free names for which the parts that its evaluation meets exist.
#[derive(Clone, Debug)]
pub struct Claim {
    /// Its text, without the word `claim`.
    pub text: String,
    /// A boolean that is false exactly at the counterexamples; a guard is part of it, as `not guard or condition`.
    /// The free names are in the order of their first appearance.
    pub question: Question,
    /// What each free name ranges over.
    pub ranges: Vec<FieldType>,
    /// The mark and the convention of the rules whose `claim_for_all` checked it.
    pub(crate) checked_for_all: Option<(Arc<()>, Convention)>,
}

impl Claim {
    /// Whether every free name is a natural number.
    pub fn is_numeric(&self) -> bool {
        self.ranges.iter().all(|range| *range == FieldType::Int)
    }
}

impl Kind {
    /// Whether every field is a natural number.
    pub fn is_numeric(&self) -> bool {
        self.fields.iter().all(|(_, field)| *field == FieldType::Int)
    }

    /// Whether these fields have a negative number where only a natural one may stand.
    pub fn has_negative(&self, fields: &[Value]) -> bool {
        let is_negative = |field: &Value| field.numbers().any(|number| *number < Int::ZERO);
        fields.iter().zip(&self.fields).any(|(field, (_, declared))| !declared.is_signed() && is_negative(field))
    }
}

impl Question {
    /// The free names, in the order of their slots.
    pub fn free_names(&self) -> &[String] {
        &self.slots[..self.free]
    }
}
