//! The relations that stand for values and outcomes in a formula.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy_automata::Automaton;
use grundy_core::{Budget, Int, Result};
use grundy_rules::ClosedForm;
use grundy_rules::ir::KindId;
use rustc_hash::FxHashMap;

/// A named automaton. Two laws are equal only if one is a clone of the other.
#[derive(Clone, Debug)]
pub struct Predicate(Arc<(String, Automaton)>);

impl Predicate {
    /// A law whose arguments are the automaton's tracks, in ascending order.
    pub fn new(name: impl Into<String>, automaton: Automaton) -> Predicate {
        Predicate(Arc::new((name.into(), automaton)))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.0
    }

    /// Its automaton.
    pub fn automaton(&self) -> &Automaton {
        &self.0.1
    }
}

impl PartialEq for Predicate {
    fn eq(&self, other: &Predicate) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Predicate {}

impl Hash for Predicate {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

/// A law that a translation can call for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    /// The values of a kind.
    Value(KindId),
    /// The outcome of a sum of one part of each of these kinds, ascending.
    Outcome(Vec<KindId>),
}

/// What is taken to be known of a game. A law only has to be right about the parts that exist.
#[derive(Clone, Debug, Default)]
pub struct Laws {
    /// Each with the greatest value, if there is one.
    values: FxHashMap<KindId, (Predicate, Option<Int>)>,
    outcomes: FxHashMap<Vec<KindId>, Predicate>,
    expressions: FxHashMap<Need, Arc<ClosedForm>>,
}

impl Laws {
    /// Gives the values of a kind: the automaton reads the fields and then the value.
    ///
    /// # Panics
    /// If the automaton has no track.
    pub fn set_value(&mut self, kind: KindId, automaton: Automaton, budget: &Budget) -> Result<()> {
        let greatest = automaton.greatest(*automaton.tracks().last().expect("a track for the value"), budget)?;
        self.values.insert(kind, (Predicate::new(format!("value_{kind}"), automaton), greatest));
        Ok(())
    }

    /// Gives the outcomes of a sum of one part of each of `kinds`, ascending: the automaton reads all their fields, and
    /// accepts where the player to move loses.
    pub fn set_outcome(&mut self, kinds: &[KindId], automaton: Automaton) {
        let name = kinds.iter().fold("loses".to_owned(), |name, kind| format!("{name}_{kind}"));
        self.outcomes.insert(kinds.to_vec(), Predicate::new(name, automaton));
    }

    /// Gives a law as an expression whose free names are the fields: the value, or whether the player to move loses.
    /// It is translated where it is used, so it can be one that has an automaton only in context, such as
    /// `trailing_zeros(n)`.
    pub fn set_expression(&mut self, need: Need, expression: Arc<ClosedForm>) {
        self.expressions.insert(need, expression);
    }

    pub(crate) fn expression(&self, need: &Need) -> Option<Arc<ClosedForm>> {
        self.expressions.get(need).cloned()
    }

    /// The law of a kind's values.
    pub fn value(&self, kind: KindId) -> Option<&Predicate> {
        self.values.get(&kind).map(|(law, _)| law)
    }

    /// The greatest value that the law of a kind gives, if it has one.
    pub fn greatest_value(&self, kind: KindId) -> Option<&Int> {
        self.values.get(&kind)?.1.as_ref()
    }

    /// The law of a sum's outcomes.
    pub fn outcome(&self, kinds: &[KindId]) -> Option<&Predicate> {
        self.outcomes.get(kinds)
    }
}
