//! From checked expressions to formulas.
//!
//! A number becomes a [`Linear`] sum. Whatever is not linear gets a *hidden* variable with a formula that defines it,
//! and each comparison binds the hidden variables that it needs. A definition has exactly one solution wherever the
//! interpreter evaluates the expression without fault, so a comparison may be negated freely. Elsewhere its truth is
//! arbitrary, and never matters: it stands under the conditions that lead to it, or beside a recorded fault.

mod arithmetic;
mod bits;
mod choices;
mod classes;
mod clauses;
mod counts;
mod expression;
mod faults;
mod folds;
mod golden;
mod lists;
mod moves;
mod outcomes;
mod queries;
mod state;
mod tallies;
mod term;
mod variables;

use grundy_automata::Numeration;
use grundy_core::{Budget, Meter, Result, Source, with_deep_stack};
use grundy_rules::ir::{Comprehension, Expr};
use grundy_rules::{Question, Rules};
pub use moves::{KindMoves, RuleMoves};
pub use state::{Classes, Counter, Ways};
pub use term::{List, Term};

use self::state::{Faults, Splitting, Variable};
use self::term::{Frame, unsupported};
use crate::{Formula, Laws, Linear, Need, Var};

/// The result of evaluating something, and when evaluation fails instead.
///
/// Where both `error` and `missing` hold, different rounds of a loop meet the two, and either may come first.
#[derive(Clone, Debug)]
pub struct Checked<T> {
    /// The result, where evaluation does not fail.
    pub value: T,
    /// Where evaluation ends in a run-time error.
    pub error: Formula,
    /// Where evaluation asks about a part that does not exist.
    pub missing: Formula,
}

/// The ways through some clauses, and an item for each.
#[derive(Clone, Debug)]
pub struct Selection {
    /// One way through is one tuple of these. They are hidden from nothing, and the caller binds or counts them.
    pub vars: Vec<Var>,
    /// Which tuples are ways through.
    pub guard: Formula,
    /// The item, which has a meaning only where the guard holds.
    pub item: Term,
}

/// Translates the rules and questions of one game into formulas for one numeration.
///
/// The sums that it returns may mention its hidden variables, so they are compared only by its own methods.
pub struct Translator<'r> {
    rules: &'r Rules,
    numeration: Numeration,
    laws: Laws,
    meter: Meter,
    variables: Vec<Variable>,
    /// Sums that are at most zero wherever the current expression is evaluated.
    facts: Vec<Linear>,
    faults: Faults,
    unmet_need: Option<Need>,
    counter: Option<Counter<'r>>,
    splitting: Splitting,
}

impl<'r> Translator<'r> {
    /// A translator for which `value`, `wins` and `loses` mean what `laws` say.
    pub fn new(rules: &'r Rules, numeration: Numeration, laws: &Laws, budget: &Budget) -> Translator<'r> {
        Translator {
            rules,
            numeration,
            laws: laws.clone(),
            meter: budget.meter(),
            variables: Vec::new(),
            facts: Vec::new(),
            faults: Faults::default(),
            unmet_need: None,
            counter: None,
            splitting: Splitting::default(),
        }
    }

    /// The law whose absence last put a translation out of reach.
    pub fn unmet_need(&self) -> Option<&Need> {
        self.unmet_need.as_ref()
    }

    /// A question that is a condition, given its free names.
    ///
    /// # Panics
    /// If the question is not a condition.
    pub fn condition(&mut self, question: &Question, free: &[Linear]) -> Result<Checked<Formula>> {
        let mut frame = Frame::new(&question.source, free.iter().cloned().map(Term::Number));
        self.checked(|this| this.truth(&question.expr, &mut frame))
    }

    /// A question that is a number or a condition, given its free names.
    ///
    /// # Panics
    /// If the question is neither.
    pub fn number(&mut self, question: &Question, free: &[Linear]) -> Result<Checked<Linear>> {
        let mut frame = Frame::new(&question.source, free.iter().cloned().map(Term::Number));
        self.checked(|this| match this.term(&question.expr, &mut frame)? {
            Term::Truth(truth) => this.only_if(truth, 1.into()),
            term => Ok(term.into_number()),
        })
    }

    /// A comprehension from `source`, given the terms in the slots that it reads. Parts in an item must exist.
    pub fn select(
        &mut self,
        source: &Source,
        inner: &Comprehension,
        slots: &[Option<Term>],
    ) -> Result<Checked<Selection>> {
        let mut frame = Frame { slots: slots.to_vec(), source: source.clone() };
        self.checked(|this| this.each(&inner.clauses, &mut frame, &mut |this, frame| this.existing(&inner.item, frame)))
    }

    fn existing(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Term> {
        let term = self.term(expr, frame)?;
        if let Term::Position(position) = &term {
            self.require_parts(position)?;
        }
        Ok(term)
    }

    fn checked<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Checked<T>> {
        let (value, faults) = with_deep_stack(|| self.watching(&Formula::truth(true), work))?;
        Ok(Checked { value, error: faults.error, missing: faults.missing })
    }
}
