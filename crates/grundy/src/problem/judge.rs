//! The output for a whole input.

use std::io::Read;
use std::ops::RangeInclusive;

use grundy_core::{Budget, Result, with_deep_stack};
use grundy_count::counting_steps;
use grundy_input::Input;

use super::Problem;
use super::judging::Judging;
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
        let output = with_deep_stack(|| {
            Judging::output(self, &Input::read(&self.stated, input, numbers, budget)?, &mut evidence, budget)
        });
        Answer::resting_on(output, &evidence)
    }
}
