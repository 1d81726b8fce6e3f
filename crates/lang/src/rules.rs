//! A game's checked rules.

use std::sync::{Arc, Mutex, OnceLock};

use grundy_core::{Budget, Int, Result, Source, Span, with_deep_stack};

use crate::check::{self, Instances, Names};
use crate::ir::{Clause, Expr, FunctionId, KindId};
use crate::{Convention, Impartial, Mentions, Type, Value};

/// A game's rules, checked, with its params fixed. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Rules(pub(crate) Arc<Checked>, pub(crate) Convention);

#[derive(Debug)]
pub(crate) struct Checked {
    pub source: Source,
    pub names: Arc<Names>,
    pub kinds: Vec<Kind>,
    pub rules: Vec<Rule>,
    pub params: Vec<Param>,
    pub claims: Vec<Claim>,
    pub origin: Origin,
    /// A function is checked once for each tuple of argument types, so a question may add to these.
    pub functions: boxcar::Vec<Function>,
    pub instances: Mutex<Instances>,
    pub mentions: OnceLock<Arc<Mentions>>,
}

/// What some rules were made from.
#[derive(Debug)]
pub(crate) enum Origin {
    /// Their source and the overrides of their params, and nothing else.
    Text,
    FixedFields(Rules, FixedFields),
    Other,
}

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
    /// The indices of its rules in [`Rules::rules`].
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

impl Rules {
    /// Parses and checks rules. Each of `overrides` is a param's name and an expression for it.
    pub fn new(source: Source, overrides: &[(String, String)], budget: &Budget) -> Result<Rules> {
        with_deep_stack(|| check::rules(source, overrides, budget))
            .map(|(checked, play)| Rules(Arc::new(checked), play))
    }

    /// Parses and checks rules with their own params and no limits.
    pub fn from_text(text: &str) -> Result<Rules> {
        Rules::new(Source::new("rules", text), &[], &Budget::unlimited())
    }

    /// Checks a question whose free names are exactly `names`.
    pub fn question(&self, source: Source, names: &[&str], budget: &Budget) -> Result<Question> {
        with_deep_stack(|| check::question(self, source, Some(names), budget))
    }

    /// Checks a question in which every unknown name is free, in the order of first appearance.
    pub fn open_question(&self, source: Source, budget: &Budget) -> Result<Question> {
        with_deep_stack(|| check::question(self, source, None, budget))
    }

    /// Checks `condition [if guard]`, with or without the word `claim` before it.
    pub fn claim(&self, source: Source, budget: &Budget) -> Result<Claim> {
        with_deep_stack(|| check::claim(self, source, budget))
    }

    /// Checks a position expression, or the bare fields of one part of the first kind, as a question of type position.
    pub fn position(&self, source: Source, budget: &Budget) -> Result<Question> {
        with_deep_stack(|| check::position(self, source, budget))
    }

    /// The text of the rules.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// The kinds; there is at least one.
    pub fn kinds(&self) -> &[Kind] {
        &self.0.kinds
    }

    /// The kind of this name.
    pub fn kind_named(&self, name: &str) -> Option<KindId> {
        self.0.names.kind(name)
    }

    /// All rules, in the order written.
    pub fn rules(&self) -> &[Rule] {
        &self.0.rules
    }

    /// The rules that move a kind, in the order written.
    pub fn rules_of(&self, kind: KindId) -> impl Iterator<Item = &Rule> {
        self.0.kinds[kind].rules.iter().map(|&index| &self.0.rules[index])
    }

    /// The function that a [`Node::Call`](crate::ir::Node::Call) names.
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.0.functions[id]
    }

    /// The params, in the order written.
    pub fn params(&self) -> &[Param] {
        &self.0.params
    }

    /// The claims, in the order written.
    pub fn claims(&self) -> &[Claim] {
        &self.0.claims
    }

    /// How play ends.
    pub fn convention(&self) -> Convention {
        self.1
    }

    /// The view under which values xor, if the convention has one.
    pub fn impartial(&self) -> Option<Impartial> {
        self.1.impartial()
    }

    /// Whether these are the very rules of `other`, or a clone of them.
    pub fn is(&self, other: &Rules) -> bool {
        Arc::ptr_eq(&self.0, &other.0) && self.1 == other.1
    }

    pub(crate) fn under(self, convention: Convention) -> Rules {
        Rules(self.0, convention)
    }
}
