//! A problem as a whole program, by a law where there is one.

use grundy_core::{Budget, Error, Int, Result, Span, Status};
use grundy_discover::{Effort, Finding, text_of};
use grundy_export::{Language, Standing};
use grundy_generalise::ProblemSearch;
use grundy_generate::{Layout, Suite};
use grundy_kernel::{Need, Proved};
use grundy_rules::ir::{CompareOp, Expr, Node};
use grundy_rules::{Kind, Rules, Type, conjunction};
use grundy_submission::{LawNeed, Plan, Source, Theorem};
use serde_json::{Value, json};

use super::Problem;
use super::referee::{ByTheRules, without_progress};
use crate::export::{as_code, standing};
use crate::goal::Goal;
use crate::solver::keeping_back;
use crate::{Game, Report, Target, policy};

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
        // A law of numbers is far sooner found where the input sets no param.
        let has_params = self.stated.format.names.iter().any(|name| name.param.is_some());
        let of_numbers =
            |fuel: u64| exact.as_ref().map_or(Ok(None), |exact| self.plan_by_law(exact, language, fuel, budget));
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
        let plan = by_law.into_iter().chain(general).min_by_key(Plan::status).map_or(exact, Ok)?;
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
        let params = || self.stated.format.names.iter().filter(|name| name.param.is_some());
        let has_numeric_params = params().next().is_some() && params().all(|name| name.ty == grundy_rules::Type::INT);
        let fuel = match exact.filter(|exact| !exact.is_of_long_lists()) {
            Some(_) if has_numeric_params => policy::LAW_FUEL / 4,
            Some(exact) => policy::PROBLEM_LAW_FUEL[usize::from(exact.is_hopeless())],
            None => u64::MAX,
        };
        let (mut search, attempt) = (ProblemSearch::new(&self.stated), keeping_back(budget, 0.4).with_steps(fuel));
        while search.forecast().is_some() && search.advance(&attempt).is_ok() {}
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

    fn plan_by_law(
        &self,
        exact: &Plan<'_>,
        language: Language,
        fuel: u64,
        budget: &Budget,
    ) -> Result<Option<Plan<'_>>> {
        let Some(need) = Plan::law_need(&self.stated, budget)? else { return Ok(None) };
        let is_affordable = exact.is_affordable(language);
        let fuel = if is_affordable { policy::LAW_FUEL_BESIDE_A_PROGRAM } else { fuel };
        let attempt = keeping_back(budget, policy::KEPT_BACK).attempt().with_steps(fuel);
        let wanted = if need.needs_values { Need::Value(need.kind) } else { Need::Outcome(vec![need.kind]) };
        let laws = |least_fields: &[Int]| {
            Game::of(self.rules_of_law(&need, least_fields, budget)?).with_solver(&attempt, |solver| {
                solver.pursue(vec![Goal::Readable(wanted.clone(), Effort::Quick)], u64::MAX).ok()?;
                let all = solver.store.laws.all().into_iter().map(|stored| stored.finding.clone());
                Some(Vec::from_iter(all.filter(|finding| finding.law().subject().meets(&wanted))))
            })
        };
        // A fault rules out a law of all parts, but may lie below those that play reaches.
        let findings = laws(&[]).or_else(|| laws(&exact.least_fields().filter(|_| need.theorem.is_none())?));
        budget.check()?;
        let findings = findings.unwrap_or_default();
        let is_usable = |finding: &&Finding| finding.status().is_certain() || exact.is_hopeless();
        let Some(finding) = findings.first().filter(is_usable).map(|first| as_code(first, &findings)) else {
            return Ok(None);
        };
        let law = (finding.law().clone(), standing(finding), text_of(finding.law()));
        let plan = Plan::by_law(&self.stated, law, language, budget)?;
        let is_slow = grundy_export::functions(finding.law(), language).is_ok_and(|functions| functions.is_slow);
        Ok(plan.filter(|plan| !is_affordable || !is_slow && plan.is_affordable(language)))
    }

    /// The game in which the params that the input sets are fields. Those, and the first fields, have least values.
    fn rules_of_law(&self, need: &LawNeed, least_fields: &[Int], budget: &Budget) -> Option<Rules> {
        let (names, own) = (Vec::from_iter(need.params.iter().map(|(name, _)| name.as_str())), &self.game.rules);
        let rules = if names.is_empty() { own.clone() } else { own.with_params_as_fields(&names, budget).ok()? };
        let restrict = |kind: &mut Kind| {
            let of_params = (kind.fields.len() - names.len()..).zip(need.params.iter().map(|(_, least)| least));
            let all = least_fields.iter().enumerate().chain(of_params).filter(|(_, least)| **least > Int::ZERO);
            let bounds = Vec::from_iter(all.map(|(slot, least)| at_least(slot, least)));
            kind.condition = conjunction(bounds.iter().chain(&kind.condition));
            kind.condition_slots = kind.condition_slots.max(kind.fields.len());
        };
        let is_whole = names.is_empty() && least_fields.is_empty();
        let rules = if is_whole { rules } else { rules.edited(|kinds, _| kinds.iter_mut().for_each(restrict)) };
        match need.theorem {
            Some(Theorem::SafePlay) => Proved::safe_play(&rules).map(|proof| proof.safe.clone()),
            Some(Theorem::Pieces) => {
                Proved::pieces(&rules, 0).filter(|_| names.is_empty()).map(|proof| proof.game.clone())
            }
            None => Some(rules),
        }
    }
}

fn at_least(slot: usize, least: &Int) -> Expr {
    let [field, least] = [Expr::local(slot, Type::INT, Span::default()), Expr::int(least.clone(), Span::default())];
    Expr::new(Node::Compare(CompareOp::Ge, field.into(), least.into()), Type::BOOL, Span::default())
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
