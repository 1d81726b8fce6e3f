//! A set of tests for a problem.

use std::time::Duration;

use grundy_core::{Budget, Error, Result, Status};
use grundy_generate::{Layout, Suite};
use serde_json::{Value, json};

use super::referee::{ByTheRules, without_progress};
use super::{Coverage, Problem};
use crate::policy::SECOND;
use crate::{Report, status_text};

const DEFAULT_TESTS: usize = 30;

/// The effort for up to a hundred tests. One answer may have a third of it, which fills any table that a contest allows.
const DEFAULT_EFFORT: Duration = Duration::from_secs(6);

/// A step of a search over lists, texts or grids takes this many times as long as others do.
const SLOW_STEPS: f64 = 3.0;

/// The effort is at most this share of a time limit, since steps may be slow and a solution has to run too.
const SHARE_OF_TIME_LIMIT: u32 = 5;

/// How the tests of [`Problem::generate`] and [`Problem::stress`] are chosen.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TestOptions {
    /// How many inputs. The default is 30 for a test set and 100 for a stress test.
    pub tests: Option<usize>,
    /// The same seed gives the same inputs, unless a limit of the budget cuts the work short.
    pub seed: u64,
    /// About how much work goes into the inputs and their answers, counted in steps and not by the clock. The default
    /// is 6 s for each 100 tests, and no less than 6 s.
    pub effort: Option<Duration>,
    /// Whether a test set may hold conjectured answers. A stress test never does.
    pub allows_conjectured: bool,
}

/// An input and its right output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Test {
    /// The input.
    pub input: String,
    /// The output.
    pub answer: String,
}

/// Tests that run from a problem's least input up to its limits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestSet {
    /// The weakest status of an answer.
    pub status: Status,
    /// The tests.
    pub tests: Vec<Test>,
    /// What they cover.
    pub coverage: Coverage,
    /// What the answers rest on, and what the tests do not cover.
    pub reasons: Vec<String>,
}

pub(super) const SURE_ANSWERS: &str = "Every answer is worked out from the rules, or by a law that is proved.";

impl Problem {
    pub(super) fn suite<'a>(
        &self,
        layout: &'a Layout<'a>,
        tests: usize,
        options: &TestOptions,
        budget: &Budget,
    ) -> Result<Suite<'a>> {
        if tests == 0 {
            return Err(Error::input("there has to be at least one test"));
        }
        let default = DEFAULT_EFFORT.as_secs_f64() * tests.max(100) as f64 / 100.0;
        let most = budget.time_limit().map_or(1e9, |limit| (limit / SHARE_OF_TIME_LIMIT).as_secs_f64().min(1e9));
        let seconds = options.effort.map_or(default, |effort| effort.as_secs_f64()).min(most);
        let pace = if self.game.rules.kinds().iter().all(|kind| kind.is_numeric()) { 1.0 } else { SLOW_STEPS };
        Ok(Suite::new(layout, tests, options.seed, (seconds / pace * SECOND as f64) as u64))
    }

    /// Makes tests that keep every promise of the problem, reach its limits as far as there are answers, and hold
    /// each verdict about equally often.
    ///
    /// ```
    /// use grundy::{Budget, Game, TestOptions};
    ///
    /// let (budget, mut options) = (Budget::unlimited(), TestOptions::default());
    /// let rules = "heap(n) -> heap(n - t) for t in 1..9; input n in 1..1e9; output wins(heap(n))";
    /// options.tests = Some(10);
    /// let set = Game::new(rules, &[], &budget)?.problem(&budget)?.generate(&options, &budget)?;
    /// assert!(set.tests.iter().any(|test| test.input == "1000000000\n" && test.answer == "false\n"));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn generate(&self, options: &TestOptions, budget: &Budget) -> Result<TestSet> {
        let (layout, count) = (Layout::new(&self.stated), options.tests.unwrap_or(DEFAULT_TESTS));
        let accepts = if options.allows_conjectured { Status::Conjectured } else { Status::Proved };
        let mut referee = ByTheRules::new(self, accepts, layout.defers_promises());
        let (mut suite, mut tests, mut status) =
            (self.suite(&layout, count, options, budget)?, Vec::new(), Status::Computed);
        let quiet = without_progress(budget);
        while let Some(test) = suite
            .next_test(&mut referee, &quiet)
            .map_err(|it| it.reached(|| format!("{} tests were made", tests.len())))?
        {
            tests.push(Test { input: layout.write(&test.cases, budget)?, answer: test.outputs.concat() });
            status = status.weakest(test.status);
            budget.progress("tests", tests.len() as u64, Some(count as u64));
        }
        let coverage = Coverage::new(suite.coverage(budget)?);
        let mut reasons =
            if status.is_certain() { vec![SURE_ANSWERS.to_owned()] } else { referee.conjectures.reasons() };
        reasons.extend(coverage.gaps());
        Ok(TestSet { status, tests, coverage, reasons })
    }
}

impl Report for TestSet {
    fn status(&self) -> Status {
        self.status
    }

    fn to_json(&self) -> Value {
        let (status, coverage) = (self.status.as_str(), self.coverage.to_json());
        json!({"status": status, "tests": self.tests.len(), "coverage": coverage, "reasons": self.reasons})
    }

    fn to_text(&self) -> String {
        format!("Tests: {}{}\n{}", self.tests.len(), self.coverage.to_text(), status_text(self.status, &self.reasons))
    }
}
