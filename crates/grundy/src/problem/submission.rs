//! A problem as a whole program, by a law where there is one.

use grundy_core::{Budget, Error, Result, Status};
use grundy_export::Standing;
use grundy_generalise::ProblemSearch;
use grundy_generate::{Layout, Suite};
use grundy_submission::{Plan, Source};
use serde_json::{Value, json};

use super::Problem;
use super::number_laws::NumberLaws;
use super::referee::{ByTheRules, without_progress};
use crate::solver::keeping_back;
use crate::{Report, Target, policy};

/// Laws as claims, with how each stands.
type Statements = Vec<(String, Standing)>;

/// A program that reads a problem's input and prints its output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Submission {
    /// How sure its answers are, for input within the problem's ranges.
    pub status: Status,
    /// `law`, `table`, `search` or `retrograde`.
    pub method: String,
    /// The law in one line, if it holds one.
    pub law: Option<String>,
    /// A sentence on its cost at the limits.
    pub cost: String,
    /// Sentences on why it may fail in a contest.
    pub warnings: Vec<String>,
    /// The file. It ends with a line break.
    pub text: String,
}

impl Problem {
    /// One file of C++, Python or Rust that solves the problem, and needs only the standard library.
    ///
    /// It holds a proved law if one is found, and otherwise a table, a search or retrograde analysis. A conjectured law
    /// is used only where those are hopeless.
    ///
    /// ```
    /// use grundy::{Budget, Game, Status, Target};
    ///
    /// let budget = Budget::unlimited();
    /// let rules = "heap(n) -> heap(n - t) for t in 1..3; input n in 0..1e18; output wins(heap(n))";
    /// let submission = Game::new(rules, &[], &budget)?.problem(&budget)?.submission(Target::Python, &budget)?;
    /// assert_eq!(submission.status, Status::Proved);
    /// assert!(submission.text.contains("return n % 4"));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn submission(&self, target: Target, budget: &Budget) -> Result<Submission> {
        let no_language = || {
            Error::input(format!("`{}` cannot be a whole program", target.as_str())).hint("write cpp, python or rust")
        };
        let language = target.language().ok_or_else(no_language)?;
        let exact = Plan::exact(&self.stated, budget);
        let doubts = Vec::from_iter(self.small_fault(budget)?);
        let search = exact.as_ref().map_or(Ok(None), |exact| NumberLaws::new(self, exact, budget))?;
        let of_numbers = |fuel: u64| search.as_ref().map_or(Ok(None), |search| search.plan(language, fuel, budget));
        // A law of numbers is far sooner found where the input sets no param.
        let has_params = self.stated.format.sets_params();
        let mut by_law = of_numbers(if has_params { policy::LAW_FUEL_BESIDE_A_PROGRAM } else { policy::LAW_FUEL / 4 })?;
        let is_sure = |plan: &Plan<'_>| plan.status().is_certain();
        let needs_more =
            !by_law.as_ref().is_some_and(is_sure) && !exact.as_ref().is_ok_and(|it| it.is_affordable(language));
        let general = if needs_more { self.by_general_law(exact.as_ref().ok(), budget)? } else { None };
        let general = general
            .as_ref()
            .and_then(|(problem, statements)| Plan::by_formulas(problem, statements.clone(), budget).ok());
        if needs_more && !general.as_ref().is_some_and(is_sure) {
            by_law = of_numbers(policy::LAW_FUEL)?.or(by_law);
        }
        let best = by_law.into_iter().chain(general).min_by_key(Plan::status);
        let plan = best.as_ref().map_or(exact.as_ref(), Ok).map_err(Error::clone)?;
        let Source { status, method, law, cost, warnings, text } = plan.write(language, doubts)?;
        Ok(Submission { status, method: method.to_owned(), law, cost, warnings, text })
    }

    /// A program checks no rule, so the rules are first tried on small inputs. Failing on all of those is bad input.
    fn small_fault(&self, budget: &Budget) -> Result<Option<String>> {
        let (layout, attempt) =
            (Layout::new(&self.stated), without_progress(budget).attempt().with_steps(policy::TRIAL_FUEL));
        let mut referee = ByTheRules::new(self, Status::Proved, layout.defers_promises());
        let mut suite = Suite::new(&layout, policy::TRIAL_OUT_OF, 0, policy::TRIAL_FUEL);
        match (0..policy::TRIAL_TESTS).try_for_each(|_| suite.next_test(&mut referee, &attempt).map(drop)) {
            Err(fault @ Error::Input(_)) => return Err(fault),
            _ => budget.check()?,
        }
        Ok(suite.coverage(budget)?.fault.map(|(input, fault)| {
            let input = Vec::from_iter(input.split_whitespace().take(30)).join(" ");
            format!("it may print anything where the rules fail, as on the input `{input}`: {}.", fault.message())
        }))
    }

    /// The problem with a general law in its outputs, and what that law says. A conjecture is taken only if exact work is
    /// hopeless.
    fn by_general_law(
        &self,
        exact: Option<&Plan<'_>>,
        budget: &Budget,
    ) -> Result<Option<(grundy_rules::Problem, Statements)>> {
        let has_numeric_params = self.stated.format.sets_params() && !self.stated.format.sets_a_list_param();
        let fuel = match exact.filter(|exact| !exact.is_of_long_lists()) {
            Some(_) if has_numeric_params => policy::LAW_FUEL / 4,
            Some(exact) => policy::PROBLEM_LAW_FUEL[usize::from(exact.is_hopeless())],
            None => u64::MAX,
        };
        let (mut search, attempt) = (ProblemSearch::new(&self.stated), keeping_back(budget, 0.4).with_steps(fuel));
        // After a stop, whatever has been found by then is taken.
        _ = search.advance(u64::MAX, &attempt);
        let law = search.found().filter(|law| law.status().is_certain() || exact.is_none_or(Plan::is_hopeless));
        let Some((law, outputs)) =
            law.as_ref().zip(law.as_ref().map(|law| law.outputs(&self.stated, budget)).transpose()?.flatten())
        else {
            return budget.check().map(|()| None);
        };
        let mut problem = self.stated.clone();
        problem.general.outputs = outputs;
        let statement = |(text, basis)| (text, Standing { status: law.status(), basis });
        Ok(Some((problem, law.statements().into_iter().map(statement).collect())))
    }
}

impl Report for Submission {
    fn status(&self) -> Status {
        self.status
    }

    fn to_json(&self) -> Value {
        let Submission { status, method, law, cost, warnings, text } = self;
        json!({"status": status.as_str(), "method": method, "law": law, "cost": cost, "warnings": warnings, "text": text})
    }

    fn to_text(&self) -> String {
        self.text.trim_end().to_owned()
    }
}
