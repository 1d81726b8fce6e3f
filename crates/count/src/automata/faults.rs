//! Finding the first fault of a loop that is known to have one, so that it is reported as enumeration would.

use grundy_core::{Error, Result};
use grundy_rules::ir::{Clause, Comprehension};
use grundy_rules::{Type, Value};

use super::{Measure, Request};
use crate::loops::Site;
use crate::planner::Planner;

impl Planner<'_> {
    /// The error of the first round that fails; or if that cannot be found, a stop.
    pub(super) fn first_fault(&mut self, inner: &Comprehension, request: &Request<'_>) -> Error {
        let is_in_question = !matches!(request.site, Site::Rule(_) | Site::Kind(_));
        let replayed =
            if is_in_question && request.measure != Measure::Faults { self.replay(inner, request) } else { Ok(()) };
        replayed.err().unwrap_or_else(|| Error::out_of_reach("it fails for some of its items"))
    }

    /// Runs the clauses once, taking for each `for` the first item under which something fails.
    fn replay(&mut self, inner: &Comprehension, request: &Request<'_>) -> Result<()> {
        let (mut frame, budget) = (request.frame.to_vec(), self.budget);
        for (index, clause) in inner.clauses.iter().enumerate() {
            let value = self.evaluate(clause.expr(), &frame)?;
            match clause {
                Clause::If(_) if value == Value::Bool(false) => return Ok(()),
                Clause::If(_) => {}
                Clause::Let(slot, _) => frame[*slot] = value,
                Clause::For(slot, _) => {
                    let rest = || Comprehension { clauses: inner.clauses[index..].to_vec(), item: inner.item.clone() };
                    let search = Request { measure: Measure::Faults, frame: &frame, target: None, ..*request };
                    let first = self.by_automaton(search, rest, |found| found.first(1, budget));
                    // Each clause is another loop under the same key.
                    self.memory.jobs.forget(request.site, &Measure::Faults);
                    let Some((_, mut item)) = first?.pop() else { return Ok(()) };
                    frame[*slot] = Value::Int(item.swap_remove(0));
                }
            }
        }
        match inner.item.ty {
            Type::POSITION => self.existing(&inner.item, &frame).map(drop),
            _ => self.evaluate(&inner.item, &frame).map(drop),
        }
    }
}
