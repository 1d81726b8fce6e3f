//! What a proof of a general law is told: why play ends, and which moves keep the law's promise.
//!
//! None of it is trusted. A wrong argument only makes the proof fail.

use grundy_core::{Budget, Result, Source};
use grundy_rules::ir::{Clause, Expr, Slot};
use grundy_rules::{Question, Rule, Suffix, Type, renumber, spare_name};

use super::Family;
use crate::symbolic::Picked;

/// The hints for one proof.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Argument {
    /// Formulas in the fields that are never negative. Each move lowers one, and leaves those before it as they are.
    pub measure: Vec<String>,
    /// Wherever the law promises a move, one of these is such a move.
    pub moves: Vec<PlannedMove>,
}

/// A move that is named for any position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlannedMove {
    /// Who makes it.
    pub mover: usize,
    /// The index of its rule.
    pub rule: usize,
    /// One for each `for` clause, those of patterns included.
    pub picks: Vec<Pick>,
}

/// How a `for` clause takes its value. The formulas use [`Family::names_in`] the rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pick {
    /// Each item of a short list, in turn.
    Each,
    /// This value.
    Equal(String),
    /// Among the values that pass the clauses up to the next `for`, one at which this number is greatest, or this
    /// condition holds.
    Greatest(String),
    /// Of `subsets`, the one of the items for which this holds.
    Subset(String),
}

impl Family {
    /// The names that picks may use in a rule, with their slots. The fields come first. The last two have slots past the
    /// rule's own: the value or result that the move is to have, and an item that is offered to a subset.
    pub fn names_in(&self, rule: &Rule) -> Vec<(String, Type, Slot)> {
        let mut all =
            Vec::from_iter(self.fields().zip(0..).map(|((name, field), slot)| (name.to_owned(), field.ty(), slot)));
        let own = rule.clauses.iter().filter_map(|clause| match clause {
            Clause::For(slot, list) => {
                Some((if rule.slots[*slot] == "_" { "place" } else { &rule.slots[*slot] }, list.ty.item()?, *slot))
            }
            Clause::Let(slot, value) => Some((rule.slots[*slot].as_str(), value.ty, *slot)).filter(|it| it.0 != "_"),
            Clause::If(_) => None,
        });
        let last = [("target", Type::INT, rule.slots.len()), ("item", Type::INT, rule.slots.len() + 1)];
        for (name, ty, slot) in own.filter(|it| !it.1.holds_positions()).chain(last) {
            let is_taken = |name: &str| self.spare_name(name) != name || all.iter().any(|known| known.0 == name);
            all.push((spare_name(name, Suffix::Number, is_taken), ty, slot));
        }
        all
    }

    /// Checks a formula in those names. Its own slots come after theirs, so it can be read in the rule's frame.
    pub fn formula_in(&self, rule: &Rule, text: &str, budget: &Budget) -> Result<Question> {
        let known = self.names_in(rule);
        let names = Vec::from_iter(known.iter().map(|(name, ty, _)| (name.as_str(), *ty)));
        let mut question = self.rules().formula(Source::new("pick", text), &names, budget)?;
        let first = rule.slots.len() + 2;
        renumber(&mut question.expr, &|slot| known.get(slot).map_or(slot + first, |it| it.2));
        question.slots.resize(first + question.slots.len(), String::new());
        Ok(question)
    }

    /// The picks of a move as the prover reads them, and how long a frame they need.
    pub(super) fn checked_picks(&self, rule: &Rule, picks: &[Pick], budget: &Budget) -> Result<(Vec<Picked>, usize)> {
        let mut slots = rule.slots.len() + 2;
        let mut checked = |text: &str| -> Result<Expr> {
            let question = self.formula_in(rule, text, budget)?;
            slots = slots.max(question.slots.len());
            Ok(question.expr)
        };
        let each = picks.iter().map(|pick| match pick {
            Pick::Each => Ok(Picked::Each),
            Pick::Equal(text) => checked(text).map(Picked::Equal),
            Pick::Greatest(text) => checked(text).map(Picked::Greatest),
            Pick::Subset(text) => Ok(Picked::Subset(rule.slots.len() + 1, checked(text)?)),
        });
        Ok((each.collect::<Result<_>>()?, slots))
    }
}
