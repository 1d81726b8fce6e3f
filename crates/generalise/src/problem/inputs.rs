//! Conjectures about just the positions that a problem starts from, as formulas in its input.
//!
//! No move leads from one such position to another, so only exact answers can test them.

use grundy_core::{Budget, Error, Result, Source};
use grundy_generate::{Case, Layout};
use grundy_rules::ir::Expr;
use grundy_rules::{Interpreter, Problem, Setting, Type, Value};

use super::law::InputLaw;
use super::questions::questions;
use super::target::{Guess, Target, as_word};
use crate::draw::Size;
use crate::fit::EFFORTS;
use crate::hints::Hints;
use crate::ladder::Ladder;
use crate::pool::{Aim, Pool};
use crate::solver::{Solver, searching};

/// For each effort, the steps and the answers of the table, and how many formulas are tried.
const TABLES: [(u64, usize, usize); 3] = [(10_000_000, 700, 3), (25_000_000, 1500, 3), (40_000_000, 3000, 3)];
const FORECASTS: [u64; 3] = [15_000_000, 45_000_000, 140_000_000];

/// A formula has to foretell the new answers that this much work gives, or this many.
const TEST_STEPS: u64 = 55_000_000;
const MANY_TESTS: usize = 4000;

/// With nothing but samples behind it, a longer formula is more likely to be chance.
const MOST_COST: u32 = 45;

pub(super) struct InputSearch {
    targets: Vec<Target>,
    hints: Hints,
    ladder: Ladder,
    /// The cases at which the first question fails and holds, with the rung and the size that they were drawn at.
    examples: [Vec<(Case, usize, Size)>; 2],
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
        let (examples, level, found) = Default::default();
        (1..=4).contains(&targets.len()).then_some(InputSearch { targets, hints, ladder, examples, rng, level, found })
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
        let has_params = problem.format.sets_params();
        let shared = &mut Solver::new(&problem.general.rules, budget);
        while counted.steps_spent() < steps && self.fewest() < wanted {
            counted.spend(if has_params { 6000 } else { 500 })?;
            let ((mut rung, mut size), seed) = (self.ladder.next(&mut self.rng), self.rng.u64(..));
            // Random cases nearly all have one answer. The other, and its edges, are found near its known cases.
            let rare = self.examples.iter().min_by_key(|it| it.len()).filter(|_| self.rng.u8(..3) == 0);
            let base = rare.and_then(|rare| self.rng.choice(&rare[rare.len() / 2..])).cloned();
            (rung, size) = base.as_ref().map_or((rung, size), |base| (base.1, base.2));
            let (known, sizes, values) = (self.targets[0].pool.rows.len(), size.length as u64, size.top as u64);
            let add = |attempt: &Budget| {
                let case = match &base {
                    Some(base) => layout.nearby_case(&base.0, sizes, values, seed, attempt)?,
                    None => layout.random_case(sizes, values, seed, attempt)?,
                };
                match has_params.then(|| problem.setting(&case, attempt)).transpose()? {
                    Some(own) => self.add(&own, &case, &mut Solver::new(&own.rules, attempt), attempt)?,
                    None => self.add(&problem.general, &case, shared, attempt)?,
                }
                let Target { pool, is_a_condition, .. } = &self.targets[0];
                if let Some(row) = pool.rows.get(known).filter(|_| *is_a_condition) {
                    self.examples[usize::from(row.1 == 1)].push((case, rung, size));
                }
                Ok(())
            };
            let (_, spent) = searching(most, counted, add)?;
            if base.is_none() {
                self.ladder.hear(rung, size.length, spent, most);
            }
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
        self.targets.iter_mut().for_each(Target::widen_the_horizon);
        for _ in 0..tries {
            for target in self.targets.iter_mut().filter(|target| target.guess.is_none()) {
                let aim =
                    Aim { names: &target.names, hints: &self.hints, holds_at: target.is_a_condition.then_some(1) };
                let Some((text, cost)) =
                    target.pool.guess(&aim, EFFORTS[self.level], budget)?.filter(|it| it.1 <= MOST_COST)
                else {
                    return Ok(());
                };
                budget.note(|| format!("a guess from {} inputs: {text}", target.pool.rows.len()));
                let names = Vec::from_iter(target.names.iter().map(|(name, ty)| (name.as_str(), *ty)));
                let formula = problem.general.rules.formula(Source::new("formula", text), &names, budget)?;
                target.guess = Some(Guess { formula, cost, known: target.pool.rows.len() });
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
                break;
            }
        }
        Ok(())
    }

    /// Drops each formula that is wrong on some row, and says whether all are left.
    fn stands(&mut self, problem: &Problem, budget: &Budget) -> Result<bool> {
        let interpreter = &mut Interpreter::new(&problem.general.rules, budget);
        self.targets.iter_mut().try_for_each(|target| target.test(interpreter, &mut self.rng))?;
        Ok(self.targets.iter().all(|target| target.guess.is_some()))
    }
}
