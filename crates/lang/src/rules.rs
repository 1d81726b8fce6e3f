//! A game's checked rules.

use std::sync::{Arc, Mutex, OnceLock};

use grundy_core::{Int, Source};

use crate::check::{Instances, Names};
use crate::ir::{FunctionId, KindId};
use crate::{Claim, Convention, FixedFields, Function, Impartial, Kind, Param, Rule};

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
    /// No other rules have this allocation, so a claim can name them by it without keeping them alive.
    pub mark: Arc<()>,
}

/// What some rules were made from.
#[derive(Debug)]
pub(crate) enum Origin {
    /// Their source and the overrides of their params, and nothing else.
    Text,
    FixedFields(Rules, FixedFields),
    Other,
}

/// What the numbers and functions in some rules suggest. It is an estimate, and proves nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mentions {
    /// The size up to which the constants can bring in new behaviour. A pattern in a table that ends before it is no
    /// evidence. It allows for the functions that shrink a field before it meets a constant, so `n >> 30 == 1000`
    /// mentions about 10^12.
    pub largest: Int,
    /// The least few constants above 3.
    pub constants: Vec<i64>,
    /// The greatest few constants, in ascending order.
    pub sizes: Vec<i64>,
    /// Whether divisibility by more than constants matters.
    pub number_theory: bool,
}

impl Rules {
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

    /// The names of the two sides, if they have any.
    pub fn players(&self) -> Option<&[String; 2]> {
        self.0.names.players.as_ref()
    }

    /// A sentence on something in the rules that is allowed, but may not be what was meant.
    pub fn remark(&self) -> Option<String> {
        let [one, other] = self.0.names.side_labels.as_ref()?;
        Some(format!(
            "`{one}:` and `{other}:` are only labels here, so both sides have every move. \
             If they name the sides, add `players {one}, {other}`."
        ))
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
