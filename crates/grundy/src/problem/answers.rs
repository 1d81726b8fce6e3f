//! The output of cases that come one by one.

use grundy_core::{Budget, Result};
use grundy_count::counting_steps;
use grundy_rules::Value;

use super::Problem;
use super::instance::Instance;
use crate::evidence::Evidence;
use crate::store::Experience;

/// Answers cases one by one, and keeps the tables and laws that it finds until the params change.
pub(super) struct Answers<'p> {
    problem: &'p Problem,
    last: Option<(Vec<Value>, Instance)>,
    experience: Option<Experience>,
}

impl<'p> Answers<'p> {
    pub fn new(problem: &'p Problem) -> Answers<'p> {
        Answers { problem, last: None, experience: None }
    }

    /// The lines of output for a case, whose number counts from 1, and what they rest on.
    pub fn of_case(&mut self, case: &[Value], number: usize, budget: &Budget) -> Result<(String, Evidence)> {
        let budget = &*counting_steps(budget);
        let params = self.problem.stated.format.names.iter().zip(case).filter(|(name, _)| name.param.is_some());
        let params = Vec::from_iter(params.map(|(_, value)| value.clone()));
        let last = match self.last.take().filter(|(last, _)| *last == params) {
            Some(last) => last,
            None => (params, Instance::new(self.problem, case, budget)?),
        };
        let mut text = String::new();
        let evidence = self
            .last
            .insert(last)
            .1
            .answer(&mut self.experience, budget, |answering| answering.case(case, number, &mut text))?;
        Ok((text, evidence))
    }
}
