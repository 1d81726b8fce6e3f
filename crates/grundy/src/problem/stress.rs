//! Running someone's solution against the rules.

use std::time::Duration;

use grundy_core::{Budget, Error, Result, Status};
use grundy_generate::{Case, Layout, Referee, shrink};
use serde_json::{Value, json};

use super::generate::SURE_ANSWERS;
use super::referee::{ByTheRules, without_progress};
use super::{Coverage, Problem, TestOptions};
use crate::policy::SECOND;
use crate::{Report, status_text};

const DEFAULT_TESTS: usize = 100;

/// Shrinking ends after this long. Most of it is the solution's time, which no count of steps could bound.
const SHRINKING_TIME: Duration = Duration::from_secs(15);

/// What the answer to a smaller case may take.
const SHRUNK_ANSWER_STEPS: u64 = 2 * SECOND;

/// An output may be this many bytes longer than four times the right one.
const SPARE_OUTPUT: usize = 1 << 20;

/// How much of a text people are shown.
const SHOWN_LINES: usize = 20;
const SHOWN_LETTERS: usize = 200;

/// One run that is asked of a solution.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Trial<'a> {
    /// Its input.
    pub input: &'a str,
    /// The run may be ended as [`Cause::Wrong`] once it has printed more bytes than this.
    pub most_output: usize,
    /// When this stops, the run should end with its error.
    pub budget: &'a Budget,
}

/// How a run of a solution went.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// What it printed.
    pub output: String,
    /// Why it has failed whatever it printed, with a description.
    pub failure: Option<(Cause, String)>,
}

impl Run {
    /// A run that ended as it should.
    pub fn finished(output: impl Into<String>) -> Run {
        Run { output: output.into(), failure: None }
    }

    /// One that did not. `detail` is such as `It ended with exit code 1.`
    pub fn failed(cause: Cause, output: impl Into<String>, detail: impl Into<String>) -> Run {
        Run { output: output.into(), failure: Some((cause, detail.into())) }
    }
}

/// Why a solution is refuted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// Its words are not those of the answer.
    Wrong,
    /// It ended with an error.
    Crash,
    /// It took too long.
    Timeout,
}

impl Cause {
    /// The word that JSON uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Cause::Wrong => "wrong",
            Cause::Crash => "crash",
            Cause::Timeout => "timeout",
        }
    }
}

/// An input that keeps every promise, and on which a solution fails.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// The input.
    pub input: String,
    /// The right output.
    pub expected: String,
    /// The solution's.
    pub got: String,
    /// How it fails.
    pub cause: Cause,
    /// The same in a sentence.
    pub detail: String,
}

/// The result of a stress test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StressReport {
    /// `computed` if every test was passed, and else `refuted`.
    pub status: Status,
    /// How many tests were run, without those of shrinking.
    pub tests: usize,
    /// The smallest input that was found to refute the solution.
    pub counterexample: Option<Counterexample>,
    /// What the tests cover.
    pub coverage: Coverage,
    /// What the answers rest on, and what the tests do not cover.
    pub reasons: Vec<String>,
}

type Solution<'s> = dyn FnMut(Trial<'_>) -> Result<Run> + 's;

impl Problem {
    /// Runs a solution on inputs like those of [`Problem::generate`] until it fails, and then shrinks that input. Its
    /// output is compared word by word with an answer that is sure. An error of the solution ends the test.
    ///
    /// ```
    /// use grundy::{Budget, Game, Run, TestOptions};
    ///
    /// let budget = Budget::unlimited();
    /// let rules = "heap(n) -> heap(n - t) for t in 1..9; input n in 1..1e9; output wins(heap(n))";
    /// let problem = Game::new(rules, &[], &budget)?.problem(&budget)?;
    /// let report = problem.stress(|_| Ok(Run::finished("true")), &TestOptions::default(), &budget)?;
    /// assert_eq!(report.counterexample.unwrap().input, "10\n");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn stress(
        &self,
        mut solution: impl FnMut(Trial<'_>) -> Result<Run>,
        options: &TestOptions,
        budget: &Budget,
    ) -> Result<StressReport> {
        let (layout, count) = (Layout::new(&self.stated), options.tests.unwrap_or(DEFAULT_TESTS));
        let (referee, quiet) =
            (ByTheRules::new(self, Status::Proved, layout.defers_promises()), without_progress(budget));
        let mut bench = Bench { layout: &layout, referee, solution: &mut solution };
        let (mut suite, mut tests) = (self.suite(&layout, count, options, budget)?, 0);
        let (mut reasons, mut counterexample) = (vec![SURE_ANSWERS.to_owned()], None);
        while counterexample.is_none() {
            let so_far = move |stop: Error| stop.reached(|| format!("{tests} of {count} tests were passed"));
            let Some(mut test) = suite.next_test(&mut bench.referee, &quiet).map_err(so_far)? else { break };
            if let Some((found, suspect)) = bench.run(&test.cases, &test.outputs, budget).map_err(so_far)? {
                counterexample = Some(bench.shrunk(found, &mut test.cases, suspect, &mut reasons, budget)?);
            }
            tests += 1;
            budget.progress("tests", tests as u64, Some(count as u64));
        }
        let coverage = Coverage::new(suite.coverage(&Budget::unlimited())?);
        reasons.extend(coverage.gaps().into_iter().filter(|_| counterexample.is_none()));
        let status = if counterexample.is_some() { Status::Refuted } else { Status::Computed };
        Ok(StressReport { status, tests, counterexample, coverage, reasons })
    }
}

struct Bench<'b> {
    layout: &'b Layout<'b>,
    referee: ByTheRules<'b>,
    solution: &'b mut Solution<'b>,
}

impl Bench<'_> {
    /// How the solution fails on some cases, if it does, and the index of the case at which its output first differs.
    fn run(&mut self, cases: &[Case], outputs: &[String], budget: &Budget) -> Result<Option<(Counterexample, usize)>> {
        let (input, expected) = (self.layout.write(cases, budget)?, outputs.concat());
        let most_output = 4 * expected.len() + SPARE_OUTPUT;
        let Run { output: got, failure } = (self.solution)(Trial { input: &input, most_output, budget })?;
        let difference = first_difference(outputs, &got);
        let suspect = difference.as_ref().map_or(0, |difference| difference.0);
        let failure = failure.or(difference.map(|(_, detail)| (Cause::Wrong, detail)));
        Ok(failure.map(|(cause, detail)| (Counterexample { input, expected, got, cause, detail }, suspect)))
    }

    /// The outputs of some cases, if they keep their promises and have sure answers that are soon found.
    fn outputs(&mut self, cases: &[Case], budget: &Budget) -> Option<Vec<String>> {
        let budget = without_progress(budget).with_steps(SHRUNK_ANSWER_STEPS);
        cases
            .iter()
            .zip(1..)
            .map(|(case, number)| Some(self.referee.rule(case, number, &budget).ok()??.output))
            .collect()
    }

    fn shrunk(
        &mut self,
        mut least: Counterexample,
        cases: &mut Vec<Case>,
        suspect: usize,
        reasons: &mut Vec<String>,
        budget: &Budget,
    ) -> Result<Counterexample> {
        let (layout, mut runs) = (self.layout, 0);
        // The solution has failed whatever happens now, so some time is kept to say so.
        let budget = &budget.keeping_back(0.1).with_time_limit(SHRINKING_TIME);
        let mut fails = |cases: &[Case]| {
            let Some(outputs) = self.outputs(cases, budget) else { return Ok(false) };
            runs += 1;
            budget.progress("smaller inputs", runs, None);
            Ok(self.run(cases, &outputs, budget)?.map(|(found, _)| least = found).is_some())
        };
        match shrink(layout, cases, suspect, &mut fails, budget) {
            Err(fault @ Error::Input(_)) => return Err(fault),
            Err(_) => reasons.push("Shrinking was cut short, so a smaller input may fail too.".to_owned()),
            Ok(()) if cases.len() > 1 => reasons.push("No input with fewer cases was found to fail.".to_owned()),
            Ok(()) => {}
        }
        Ok(least)
    }
}

/// The index of the first case whose words are not the next of `got`, and a sentence about that.
fn first_difference(outputs: &[String], got: &str) -> Option<(usize, String)> {
    let words = outputs.iter().enumerate().flat_map(|(index, it)| it.split_whitespace().map(move |word| (index, word)));
    let mut got = got.split_whitespace();
    for ((index, right), number) in words.zip(1..) {
        match got.next() {
            Some(word) if word == right => {}
            Some(word) => {
                return Some((
                    index,
                    format!("Word {number} is `{}` and should be `{}`.", clipped(word), clipped(right)),
                ));
            }
            None => return Some((index, format!("The output ends before word {number}, `{}`.", clipped(right)))),
        }
    }
    got.next().map(|word| (0, format!("The output goes on after its last word, with `{}`.", clipped(word))))
}

/// The start of a line, with nothing in it that a terminal would obey or hide.
fn clipped(line: &str) -> String {
    let is_unseen = |letter: char| letter.is_control() && letter != '\t' || letter == '\u{feff}';
    let mut letters = line.chars().map(|letter| if is_unseen(letter) { '\u{fffd}' } else { letter });
    String::from_iter(letters.by_ref().take(SHOWN_LETTERS)) + if letters.next().is_some() { " ..." } else { "" }
}

/// The first lines of a text, indented, each after a line break.
fn excerpt(text: &str) -> String {
    let (shown, more) = (text.lines().take(SHOWN_LINES), text.lines().count().saturating_sub(SHOWN_LINES));
    let more = (more > 0).then(|| format!("... and {more} more lines"));
    shown.map(clipped).chain(more).map(|line| format!("\n  {line}")).collect()
}

impl Report for StressReport {
    fn status(&self) -> Status {
        self.status
    }

    fn to_json(&self) -> Value {
        let counterexample = self.counterexample.as_ref().map(|Counterexample { input, expected, got, cause, detail }| {
            json!({"input": input, "expected": expected, "got": got, "cause": cause.as_str(), "detail": detail})
        });
        json!({
            "status": self.status.as_str(),
            "tests": self.tests,
            "counterexample": counterexample,
            "coverage": self.coverage.to_json(),
            "reasons": self.reasons,
        })
    }

    fn to_text(&self) -> String {
        let status = status_text(self.status, &self.reasons);
        let Some(Counterexample { input, expected, got, cause, detail }) = &self.counterexample else {
            return format!("The solution passes. Tests: {}{}\n{status}", self.tests, self.coverage.to_text());
        };
        let verdict = match cause {
            Cause::Wrong => "is wrong",
            Cause::Crash => "crashes",
            Cause::Timeout => "is too slow",
        };
        let detail = Vec::from_iter(detail.lines().map(clipped)).join("\n  ");
        let is_cut =
            input.lines().count() > SHOWN_LINES || input.lines().any(|line| line.chars().count() > SHOWN_LETTERS);
        let (input, expected, got) = (excerpt(input), excerpt(expected), excerpt(got));
        let title = if is_cut { "Input, which --json gives in full" } else { "Input" };
        format!("The solution {verdict}. {detail}\n{title}:{input}\nExpected:{expected}\nGot:{got}\n{status}")
    }
}
