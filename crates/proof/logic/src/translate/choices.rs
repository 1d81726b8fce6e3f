//! Terms that depend on a condition.

use grundy_core::Result;

use super::term::{List, Shape, Term};
use super::variables::Bounds;
use super::{Translator, unsupported};
use crate::{Case, Formula, Linear, Position};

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

    /// The number where the formula holds, and otherwise 0.
    pub(super) fn only_if(&mut self, when: Formula, number: Linear) -> Result<Linear> {
        self.choose_number(vec![(when.clone(), number), (!when, Linear::default())])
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
