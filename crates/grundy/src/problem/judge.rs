//! The output for a whole input.

use std::io::Read;
use std::ops::RangeInclusive;

use grundy_core::{Budget, Error, Result, with_deep_stack};
use grundy_count::counting_steps;
use grundy_input::Input;
use grundy_rules::Value;
use grundy_rules::format::Cases;

use super::Problem;
use super::instance::Instance;
use super::order::groups;
use crate::Answer;
use crate::evidence::Evidence;

impl Problem {
    /// Reads an input to its end, and gives the output. Its status is that of the weakest case.
    ///
    /// Input that does not have the problem's layout is an error, with its line. Ranges and `require` are not checked.
    ///
    /// ```
    /// use grundy::{Budget, Game};
    ///
    /// let budget = Budget::unlimited();
    /// let problem = Game::new("paper", &[], &budget)?.problem(&budget)?;
    /// let answer = problem.judge(&mut "2\n5 8\n3 5\n".as_bytes(), &budget)?;
    /// assert_eq!(answer.value.as_deref(), Some("40\n10\n"));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn judge(&self, input: &mut dyn Read, budget: &Budget) -> Result<Answer<String>> {
        self.read_and_answer(None, input, budget)
    }

    /// The same, where a number of a case that is not among `numbers` is bad input.
    #[doc(hidden)]
    pub fn judge_within(
        &self,
        numbers: RangeInclusive<u64>,
        input: &mut dyn Read,
        budget: &Budget,
    ) -> Result<Answer<String>> {
        self.read_and_answer(Some(numbers), input, budget)
    }

    fn read_and_answer(
        &self,
        numbers: Option<RangeInclusive<u64>>,
        input: &mut dyn Read,
        budget: &Budget,
    ) -> Result<Answer<String>> {
        // Asking the system for its cores reads several files, which is too slow to do for each case.
        let budget = budget.clone().with_threads(budget.threads());
        let (budget, mut evidence) = (&*counting_steps(&budget), Evidence::default());
        let output =
            with_deep_stack(|| self.output(&Input::read(&self.stated, input, numbers, budget)?, &mut evidence, budget));
        Answer::resting_on(output, &evidence)
    }

    fn output(&self, input: &Input, evidence: &mut Evidence, budget: &Budget) -> Result<String> {
        let (mut text, mut places, mut done) = (String::new(), vec![0..0; input.count()], 0);
        let mut experience = None;
        for group in groups(&self.stated.format, input, budget)? {
            let (first, locate) = (group[0], |index: usize, error: Error| self.in_case(error, index, input));
            let mut instance = Instance::new(self, input.case(first), budget).map_err(|error| locate(first, error))?;
            let own = instance.answer(&mut experience, budget, |answering| {
                for &index in &group {
                    if input.count() > 1 && done % (1 + input.count() / 1024) == 0 {
                        budget.progress("cases", done as u64, Some(input.count() as u64));
                    }
                    let start = text.len();
                    answering.case(input.case(index), index + 1, &mut text).map_err(|error| locate(index, error))?;
                    (places[index], done) = (start..text.len(), done + 1);
                }
                Ok(())
            })?;
            let has_params = self.stated.format.names.iter().any(|name| name.param.is_some());
            evidence.merge(if has_params { own.under(|| self.describe_setting(input, first)) } else { own });
        }
        if places.is_sorted_by(|earlier, later| earlier.end <= later.start) {
            return Ok(text);
        }
        budget.reserve(text.len())?;
        Ok(places.into_iter().map(|place| &text[place]).collect())
    }

    /// Says which case a fault or a stop was met in. A fault keeps its place in the rules.
    fn in_case(&self, mut error: Error, index: usize, input: &Input) -> Error {
        if matches!(self.stated.format.cases, Cases::One) {
            return error;
        }
        let case = format!("in case {}, at line {} of the input", index + 1, input.line_of(index));
        match &mut error {
            Error::Input(fault) => fault.message = format!("{case}: {}", fault.message),
            Error::Stopped(stop) => {
                stop.detail = Some(stop.detail.take().map_or(case.clone(), |detail| format!("{case}: {detail}")));
            }
            _ => {}
        }
        error
    }

    /// The params that a case sets, such as `k = 5`.
    fn describe_setting(&self, input: &Input, index: usize) -> String {
        let params = self.stated.format.names.iter().zip(input.case(index)).filter(|(name, _)| name.param.is_some());
        let each = params.map(|(param, value)| match value {
            Value::Int(number) => format!("{} = {number}", param.name),
            _ => format!("the {} of case {}", param.name, index + 1),
        });
        Vec::from_iter(each).join(" and ")
    }
}
