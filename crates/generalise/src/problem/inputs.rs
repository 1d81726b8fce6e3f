//! Conjectures about just the positions that a problem starts from, as formulas in its input.
//!
//! No move leads from one such position to another, so only exact answers can test them.

use grundy_core::{Budget, Error, Int, Result, Source, Span};
use grundy_generate::Layout;
use grundy_rules::ir::Expr;
use grundy_rules::{Interpreter, Problem, Question, Setting, Type, Value};

use super::questions::questions;
use crate::domain::unless_faulty;
use crate::draw::Size;
use crate::fit::EFFORTS;
use crate::hints::Hints;
use crate::ladder::Ladder;
use crate::pool::{Aim, Pool};
use crate::solver::{Solver, searching};

/// For each effort, the steps and the answers of the table, and how many formulas are tried.
const TABLES: [(u64, usize, usize); 3] = [(10_000_000, 700, 3), (25_000_000, 1500, 3), (40_000_000, 3000, 3)];
const FORECASTS: [u64; 3] = [15_000_000, 45_000_000, 140_000_000];

/// A formula has to foretell the new answers that this much work gives, or this many, and at least the few.
const TEST_STEPS: u64 = 70_000_000;
const MANY_TESTS: usize = 4000;
const FEW_TESTS: usize = 200;

/// With nothing but samples behind it, a longer formula is more likely to be chance.
const MOST_COST: u32 = 45;

/// A conjecture for one question of a problem.
#[derive(Clone, Debug)]
pub struct InputLaw {
    /// The place of the question in the file.
    pub span: Span,
    /// The formula. Its free names are those of the input, and of loops around the question.
    pub formula: Question,
    /// The two as a claim.
    pub text: String,
    /// How it was tested.
    pub evidence: String,
}

/// One question, and its answers so far.
struct Target {
    output: usize,
    span: Span,
    names: Vec<(String, Type)>,
    /// For each name, its index in a case, unless it is one of a loop.
    sources: Vec<Option<usize>>,
    is_a_condition: bool,
    pool: Pool,
    /// A formula that is right on the first so many rows, and has been since the first so many.
    guess: Option<(Question, usize)>,
}

pub(super) struct InputSearch {
    targets: Vec<Target>,
    hints: Hints,
    ladder: Ladder,
    rng: fastrand::Rng,
    level: usize,
    found: Option<Vec<InputLaw>>,
}

impl InputSearch {
    pub fn new(problem: &Problem) -> Option<InputSearch> {
        let (general, all, mut targets) = (&problem.general, &problem.format.names, Vec::<Target>::new());
        for (index, output) in general.outputs.iter().enumerate() {
            for asked in questions(&output.question.expr) {
                let params = (0..all.len())
                    .filter(|&at| all[at].param.is_some())
                    .map(|at| (all[at].name.clone(), all[at].ty, Some(at)));
                let own = asked.reads().into_iter().map(|(slot, ty)| {
                    (output.question.slots[slot].clone(), ty, output.reads.get(slot).copied().flatten())
                });
                let mut names = Vec::from_iter(own.filter(|it| it.2.is_none_or(|at| all[at].param.is_none())));
                names.extend(params);
                // A function that asks may be called with different positions, which one formula cannot tell apart.
                if names.iter().any(|it| it.0 == "_" || it.1.holds_positions())
                    || targets.iter().any(|it| it.span == asked.expr.span)
                {
                    return None;
                }
                let (sources, names) = names.into_iter().map(|(name, ty, source)| (source, (name, ty))).unzip();
                let (span, is_a_condition) = (asked.expr.span, asked.expr.ty == Type::BOOL);
                targets.push(Target {
                    output: index,
                    span,
                    names,
                    sources,
                    is_a_condition,
                    pool: Pool::default(),
                    guess: None,
                });
            }
        }
        let hints = Hints::of(
            &general.rules,
            general.outputs.iter().flat_map(|it| questions(&it.question.expr)).map(|it| it.expr),
        );
        let (ladder, rng) = (Ladder::new(all.iter().any(|name| name.ty != Type::INT)), fastrand::Rng::with_seed(1));
        (1..=4).contains(&targets.len()).then_some(InputSearch { targets, hints, ladder, rng, level: 0, found: None })
    }

    pub fn found(&self) -> Option<Vec<InputLaw>> {
        self.found.clone()
    }

    pub fn forecast(&self) -> Option<u64> {
        FORECASTS.get(self.level).copied().filter(|_| self.found.is_none())
    }

    /// Adds the answers of one case, if it keeps every promise.
    fn add(&mut self, setting: &Setting, case: &[Value], solver: &mut Solver<'_>, budget: &Budget) -> Result<()> {
        solver.spend_from(budget);
        for promise in &setting.promises {
            if Interpreter::new(&setting.rules, budget).answer_for(
                &promise.question,
                &promise.arguments(case, 1),
                solver,
            )? != Value::Bool(true)
            {
                return Ok(());
            }
        }
        for target in &mut self.targets {
            let output = &setting.outputs[target.output];
            let Some(asked) = questions(&output.question.expr).into_iter().find(|it| it.expr.span == target.span)
            else {
                continue;
            };
            let of_loops =
                asked.reads().into_iter().filter(|&(slot, _)| output.reads.get(slot).is_none_or(Option::is_none));
            let items =
                of_loops.map(|(slot, ty)| Expr::local(slot, ty, target.span)).chain([asked.expr.clone()]).collect();
            for mut row in asked.each_time(items, (setting, output), case, solver, budget)? {
                let answer = row.pop().and_then(|answer| as_word(&answer));
                let mut row = row.into_iter();
                let values =
                    target.sources.iter().map(|source| source.map_or_else(|| row.next(), |at| Some(case[at].clone())));
                values
                    .collect::<Option<Vec<_>>>()
                    .zip(answer)
                    .into_iter()
                    .for_each(|(values, answer)| target.pool.add(values, answer));
            }
        }
        Ok(())
    }

    /// Adds random cases for about `steps`, or until each question has `more` new answers.
    fn grow(
        &mut self,
        (steps, more): (u64, usize),
        problem: &Problem,
        layout: &Layout<'_>,
        budget: &Budget,
    ) -> Result<()> {
        let (counted, most, wanted) = (&budget.attempt().with_steps(u64::MAX), steps / 25, self.fewest() + more);
        let has_params = problem.format.names.iter().any(|name| name.param.is_some());
        let shared = &mut Solver::new(&problem.general.rules, budget);
        while counted.steps_spent() < steps && self.fewest() < wanted {
            counted.spend(if has_params { 6000 } else { 500 })?;
            let ((rung, size), seed) = (self.ladder.next(&mut self.rng), self.rng.u64(..));
            let add = |attempt: &Budget| {
                let case = layout.random_case(size.length as u64, size.top as u64, seed, attempt)?;
                match has_params.then(|| problem.setting(&case, attempt)).transpose()? {
                    Some(own) => self.add(&own, &case, &mut Solver::new(&own.rules, attempt), attempt),
                    None => self.add(&problem.general, &case, shared, attempt),
                }
            };
            let (_, spent) = searching(most, counted, add)?;
            self.ladder.hear(rung, size.length, spent, most);
        }
        Ok(())
    }

    fn fewest(&self) -> usize {
        self.targets.iter().map(|target| target.pool.rows.len()).min().unwrap_or(0)
    }

    pub fn advance(&mut self, problem: &Problem, layout: &Layout<'_>, budget: &Budget) -> Result<()> {
        match self.round(problem, layout, budget) {
            // The rules fail on some input, which exact work will report if it is the one given.
            Err(Error::Input(_)) => self.level = TABLES.len(),
            ended => self.level += ended.map(|()| 1)?,
        }
        Ok(())
    }

    fn round(&mut self, problem: &Problem, layout: &Layout<'_>, budget: &Budget) -> Result<()> {
        let (steps, wanted, tries) = TABLES[self.level];
        self.grow((steps, wanted), problem, layout, budget)?;
        for _ in 0..tries {
            for target in self.targets.iter_mut().filter(|target| target.guess.is_none()) {
                let aim =
                    Aim { names: &target.names, hints: &self.hints, holds_at: target.is_a_condition.then_some(1) };
                let Some((text, _)) =
                    target.pool.guess(&aim, EFFORTS[self.level], budget)?.filter(|it| it.1 <= MOST_COST)
                else {
                    return Ok(());
                };
                budget.note(|| format!("a guess from {} inputs: {text}", target.pool.rows.len()));
                let names = Vec::from_iter(target.names.iter().map(|(name, ty)| (name.as_str(), *ty)));
                target.guess = Some((
                    problem.general.rules.formula(Source::new("formula", text), &names, budget)?,
                    target.pool.rows.len(),
                ));
            }
            // A wrong formula mostly shows soon, so the tests come in two parts.
            let mut stands = self.stands(problem, budget)?;
            for share in [6, 1] {
                if stands {
                    self.grow((TEST_STEPS / share, MANY_TESTS / share as usize), problem, layout, budget)?;
                    stands = self.stands(problem, budget)?;
                }
            }
            if stands {
                self.found = self.targets.iter().map(|target| target.conjecture(problem)).collect();
                self.level = TABLES.len();
                break;
            }
        }
        Ok(())
    }

    /// Drops each formula that is wrong on some row, and says whether all are left.
    fn stands(&mut self, problem: &Problem, budget: &Budget) -> Result<bool> {
        let interpreter = &mut Interpreter::new(&problem.general.rules, budget);
        for Target { pool, guess, .. } in &mut self.targets {
            let Some((formula, _)) = guess else { continue };
            let wrong = pool
                .wrong(|values| Ok(unless_faulty(interpreter.formula(formula, values))?.as_ref().and_then(as_word)))?;
            guess.take_if(|_| !wrong.is_empty());
            pool.heed(wrong, &mut self.rng);
        }
        Ok(self.targets.iter().all(|target| target.guess.is_some()))
    }
}

fn as_word(answer: &Value) -> Option<i64> {
    if let Value::Bool(truth) = answer { Some((*truth).into()) } else { answer.as_int()?.try_into().ok() }
}

impl Target {
    /// The guess, if it has foretold enough answers of each sort, at sizes past all that the rules mention.
    fn conjecture(&self, problem: &Problem) -> Option<InputLaw> {
        let (formula, fitted) = self.guess.clone()?;
        let (fresh, Size { length, top }) = (&self.pool.rows[fitted..], self.pool.reach());
        let has = |is_wanted: fn(Type) -> bool| self.names.iter().any(|name| is_wanted(name.1));
        let (has_lists, has_numbers) =
            (has(|ty| ty != Type::INT), has(|ty| matches!(ty, Type::INT | Type::INT_LIST | Type::INT_ROWS)));
        let largest = problem.general.rules.mentions().largest.clone().max(Int::from(3));
        let passes = (!has_lists || Int::from(length) > largest) && (!has_numbers || Int::from(top) > 2 * &largest);
        let others = fresh.iter().filter(|row| row.1 != fresh[0].1).count();
        let is_constant = formula.expr.free_slots().is_empty();
        if !passes
            || fresh.len() < FEW_TESTS
            || !is_constant && others.min(fresh.len() - others) < 5 && self.is_a_condition
        {
            return None;
        }
        let sizes =
            [has_lists.then(|| format!("lengths up to {length}")), has_numbers.then(|| format!("numbers up to {top}"))];
        let sizes = Vec::from_iter(sizes.into_iter().flatten()).join(" and ");
        let evidence = format!(
            "checked on {} inputs that keep the problem's promises, {} of them after the fit, with {sizes}",
            self.pool.rows.len(),
            fresh.len()
        );
        let (asked, own) = (problem.own.source().slice(self.span), formula.source.text());
        // Under normal play, `loses(p)` is the denial of a question that has its place in the text.
        let is_denied = problem.own.convention().is_plain() && !asked.starts_with("wins") && self.is_a_condition;
        let asked =
            if is_denied { format!("wins{}", &asked[asked.find('(').unwrap_or(0)..]) } else { asked.to_owned() };
        Some(InputLaw { span: self.span, text: format!("{asked} == ({own})"), formula, evidence })
    }
}
