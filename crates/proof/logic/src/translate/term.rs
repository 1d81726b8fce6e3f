//! What an expression stands for, when its inputs are variables.

use std::sync::Arc;

use grundy_core::Result;
use grundy_rules::Value;
use grundy_rules::ir::Comprehension;

use super::variables::Bounds;
use super::{Frame, Translator, unsupported};
use crate::{Case, Formula, Linear, Part, Position};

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
#[derive(Clone)]
pub struct List(pub(super) Arc<Shape>);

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

impl std::fmt::Debug for List {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("List(..)")
    }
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

impl Translator<'_> {
    /// The term of whichever case holds. There is at least one case, and no two hold at once.
    pub(super) fn choose(&mut self, mut cases: Vec<(Formula, Term)>) -> Result<Term> {
        if cases.iter().any(|(when, _)| when.as_truth() != Some(false)) {
            cases.retain(|(when, _)| when.as_truth() != Some(false));
        }
        if cases.len() == 1 {
            return Ok(cases.swap_remove(0).1);
        }
        let first = cases.first().ok_or_else(unsupported)?.1.clone();
        let cases = cases.into_iter();
        Ok(match first {
            Term::Number(_) => {
                Term::Number(self.choose_number(cases.map(|(when, term)| (when, term.into_number())).collect())?)
            }
            Term::Truth(_) => Term::Truth(Formula::any(cases.map(|(when, term)| when.and(term.into_truth())))),
            Term::Position(_) => Term::Position(Position::by_cases(cases.flat_map(|(when, term)| {
                let narrow = move |case: Case| Case { when: when.clone().and(case.when), ..case };
                term.into_position().cases.into_iter().map(narrow)
            }))?),
            Term::List(_) => self.choose_list(cases.map(|(when, term)| (when, term.into_list())).collect())?,
        })
    }

    /// The number of whichever case holds; no two hold at once.
    pub fn choose_number(&mut self, mut cases: Vec<(Formula, Linear)>) -> Result<Linear> {
        cases.retain(|(when, _)| when.as_truth() != Some(false));
        if cases.iter().all(|(_, number)| *number == cases[0].1) {
            return Ok(cases.pop().map(|(_, number)| number).unwrap_or_default());
        }
        let bounds =
            cases.iter().map(|(_, number)| self.bounds(number)).reduce(Bounds::hull).expect("there are two cases");
        self.define(bounds, |this, chosen| {
            let cases = cases.into_iter().map(|(when, number)| Ok(when.and(this.equal(chosen, &number)?)));
            Ok(Formula::any(cases.collect::<Result<Vec<_>>>()?))
        })
    }

    /// 1 where the formula holds, and otherwise 0.
    pub(super) fn indicator(&mut self, truth: Formula) -> Result<Linear> {
        self.choose_number(vec![(truth.clone(), 1.into()), (!truth, 0.into())])
    }

    /// Lists of one length are chosen item by item, so that the result can still be indexed.
    fn choose_list(&mut self, cases: Vec<(Formula, List)>) -> Result<Term> {
        let rows: Option<Vec<&[Term]>> = cases.iter().map(|(_, list)| list.items()).collect();
        let Some(rows) = rows.filter(|rows| rows.iter().all(|row| row.len() == rows[0].len())) else {
            return Ok(Shape::Chain(cases).into());
        };
        let column =
            |index: usize| cases.iter().zip(&rows).map(|((when, _), row)| (when.clone(), row[index].clone())).collect();
        Ok(Shape::Items((0..rows[0].len()).map(|index| self.choose(column(index))).collect::<Result<_>>()?).into())
    }
}
