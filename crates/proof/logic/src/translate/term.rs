//! What an expression stands for, when its inputs are variables.

use std::sync::Arc;

use grundy_core::{Error, Result, Source, StopReason};
use grundy_rules::Value;
use grundy_rules::ir::Comprehension;

use crate::{Formula, Linear, Part, Position};

/// The value of an expression, as a function of some variables.
#[derive(Clone, Debug)]
pub enum Term {
    /// An integer.
    Number(Linear),
    /// A boolean.
    Truth(Formula),
    /// A sum of parts.
    Position(Position),
    /// A list or range.
    List(List),
}

/// A list whose items, and perhaps whose length, depend on some variables.
#[derive(Clone, Debug)]
pub struct List(pub(super) Arc<Shape>);

#[derive(Debug)]
pub(super) enum Shape {
    Items(Vec<Term>),
    /// Both ends are included.
    Range(Linear, Linear),
    /// One list after another, each only where its condition holds.
    Chain(Vec<(Formula, List)>),
    /// A comprehension that is translated afresh for each use. Its faults have been recorded.
    Deferred(Comprehension, Frame),
    /// The different items of a list, in no particular order.
    Distinct(List),
}

impl From<Shape> for List {
    fn from(shape: Shape) -> List {
        List(Arc::new(shape))
    }
}

impl From<Shape> for Term {
    fn from(shape: Shape) -> Term {
        Term::List(shape.into())
    }
}

impl Term {
    /// A value as a term. A position whose parts hold lists is out of reach.
    pub fn constant(value: &Value) -> Result<Term> {
        Ok(match value {
            Value::Int(number) => Term::Number(number.into()),
            Value::Bool(truth) => Term::Truth(Formula::truth(*truth)),
            Value::List(items) => Shape::Items(items.iter().map(Term::constant).collect::<Result<_>>()?).into(),
            Value::Range(ends) => Shape::Range((&ends.0).into(), (&ends.1).into()).into(),
            Value::Text(_) | Value::Ending(_) | Value::Form(_) => return Err(unsupported()),
            Value::Position(position) => {
                let parts = position.terms.iter().map(|(part, copies)| {
                    let fields = part.ints().ok_or_else(unsupported)?.into_iter().map(Linear::from).collect();
                    Ok(Part { kind: part.kind, fields, copies: copies.into() })
                });
                Term::Position(Position::of(parts.collect::<Result<Vec<_>>>()?))
            }
        })
    }

    pub(super) fn into_number(self) -> Linear {
        let Term::Number(number) = self else { unreachable!("the checker lets only numbers reach here") };
        number
    }

    pub(super) fn into_truth(self) -> Formula {
        let Term::Truth(truth) = self else { unreachable!("the checker lets only conditions reach here") };
        truth
    }

    pub(super) fn into_position(self) -> Position {
        let Term::Position(position) = self else { unreachable!("the checker lets only positions reach here") };
        position
    }

    pub(super) fn into_list(self) -> List {
        let Term::List(list) = self else { unreachable!("the checker lets only lists reach here") };
        list
    }
}

/// The terms in the slots of a rule, function or question.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub(super) slots: Vec<Option<Term>>,
    pub(super) source: Source,
}

impl Frame {
    pub(super) fn new(source: &Source, first: impl IntoIterator<Item = Term>) -> Frame {
        Frame { slots: first.into_iter().map(Some).collect(), source: source.clone() }
    }

    pub(super) fn set(&mut self, slot: usize, term: Term) {
        if self.slots.len() <= slot {
            self.slots.resize(slot + 1, None);
        }
        self.slots[slot] = Some(term);
    }
}

/// No automaton follows the operation. The expression that holds it adds its own text.
pub(super) fn unsupported() -> Error {
    Error::stopped(StopReason::OutOfReach)
}
