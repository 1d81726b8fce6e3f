//! Filling a table: from the rules, from a proved law, or entry by entry for a family.

use grundy_core::{Budget, Error, Int, Result, Status};
use grundy_heaps::Statistics;
use grundy_kernel::{Body, Law, Need};
use grundy_rules::limits::MAX_LOOP;
use grundy_rules::{Impartial, Interpreter, Part, Question, Value};
use grundy_values::{CanonicalForm, Forms, Side};

use super::family::entry_question;
use super::periodic::periodic_table;
use super::{Cells, Summary, Table, TableMeasure, TableOptions, advance};
use crate::goal::Goal;
use crate::solver::Solver;
use crate::{Game, policy};

impl Game {
    /// Tabulates values or canonical forms or, in a game that has none, scores or outcomes. Running out of budget is an [`Error::Stopped`].
    pub fn table(&self, options: &TableOptions, budget: &Budget) -> Result<Table> {
        self.with_solver(budget, |solver| {
            solver.limits.accepts = if options.no_laws { Status::Computed } else { Status::Proved };
            let (rules, question) =
                (solver.rules, entry_question(solver.rules, options.of.as_deref(), options.canonical_forms, budget)?);
            let mut forms = Vec::new();
            let (family, names) = (question.source.text().to_owned(), question.free_names().to_vec());
            let (last, measure) = (last_numbers(&options.to, &names)?, TableMeasure::of(&question, rules));
            let ((mut summary, cells), statistics) =
                match rules.impartial().filter(|_| options.of.is_none() && rules.kinds()[0].is_numeric()) {
                    Some(impartial) => solver.table_of_first_kind(impartial, &last, options)?,
                    None if measure == TableMeasure::CanonicalForm => {
                        (solver.table_of_forms(&question, &last, options, &mut forms)?, None)
                    }
                    None => (solver.table_of_family(&question, &last, options)?, None),
                };
            let is_result = !matches!(measure, TableMeasure::Value | TableMeasure::Number);
            summary.min.take_if(|min| !is_result && *min >= Int::ZERO);
            let (status, reasons) = (solver.evidence.status(), solver.evidence.reasons());
            Ok(Table {
                status,
                reasons,
                family,
                measure,
                axes: names.into_iter().zip(last).collect(),
                summary,
                statistics,
                cells,
                forms,
            })
        })
    }
}

fn last_numbers(to: &[u64], names: &[String]) -> Result<Vec<u64>> {
    match to {
        [last] => Ok(vec![*last; names.len()]),
        _ if to.len() == names.len() => Ok(to.to_vec()),
        _ => Err(Error::input(format!("{} sizes are given for the axes ({})", to.len(), names.join(", ")))
            .hint("give one size for all axes, or one for each, and no thousands separators")),
    }
}

fn entries(last: &[u64]) -> u64 {
    last.iter().fold(1, |count, last| count.saturating_mul(last.saturating_add(1)))
}

impl Solver<'_> {
    fn table_of_first_kind(
        &mut self,
        impartial: Impartial,
        last: &[u64],
        options: &TableOptions,
    ) -> Result<((Summary, Cells), Option<Statistics>)> {
        let (count, budget) = (entries(last), &self.budget.clone());
        let kept = if options.summary_only { 0 } else { count };
        budget.reserve(usize::try_from(kept).unwrap_or(usize::MAX))?;
        let cost = self.store.exact.values(impartial).table_forecast(0, last, budget);
        if self.store.sequence(0, budget)?.is_none()
            && cost.is_some_and(|cost| cost < u64::MAX && cost / policy::STEPS_BY_LAW <= count)
        {
            self.limits.accepts = Status::Computed;
        }
        self.settle(Goal::Table(impartial, last.to_vec()))?;
        if let Some(law) = self.adopted_law(&Need::Value(0)).cloned() {
            return Ok((self.table_by_law(impartial, &law, last, options)?, None));
        }
        if let Some(sequence) = self.store.sequence(0, budget)?.filter(|it| it.values().len() as u64 >= count) {
            let values = sequence.values().slice(0..count as usize);
            let found = values.summary();
            let cells = Cells::of(values.iter().take(kept as usize), kept, found.max, budget)?;
            return Ok(((found.into(), cells), sequence.game().splits().then(|| sequence.statistics(count as usize))));
        }
        let view = self.store.exact.values_mut(impartial).table(0, last, budget)?;
        let found = view.summary();
        let mut cells = Cells::with_room(kept, found.max, budget)?;
        view.iter().take(kept as usize).try_for_each(|value| cells.push(value, budget))?;
        Ok(((found.into(), cells), None))
    }

    fn table_by_law(
        &mut self,
        impartial: Impartial,
        law: &Law,
        last: &[u64],
        options: &TableOptions,
    ) -> Result<(Summary, Cells)> {
        let all_exist = self.rules.kinds()[0].condition.is_none();
        if let Body::Period(period) = law.body()
            && all_exist
            && period.values().summary().max < grundy_core::ABSENT.into()
        {
            return periodic_table(period, entries(last), options, &self.budget);
        }
        if options.summary_only && entries(last) > policy::WORTH_COUNTING {
            match self.count_summary(impartial, last) {
                Err(Error::Stopped(_)) if entries(last) <= MAX_LOOP => {}
                counted => return Ok((counted?, Cells::with_room(0, 0, &self.budget)?)),
            }
        }
        let mut interpreter = Interpreter::new(self.rules, &self.budget);
        entry_by_entry(last, options, &self.budget, |at| {
            let exists = all_exist || interpreter.exists(&Part::of_ints(0, at.iter().cloned()))?;
            exists.then(|| law.value(at, &self.budget)).transpose()
        })
    }

    fn table_of_family(
        &mut self,
        question: &Question,
        last: &[u64],
        options: &TableOptions,
    ) -> Result<(Summary, Cells)> {
        let budget = self.budget.clone();
        let mut interpreter = Interpreter::new(self.rules, &budget);
        let mut entry = |at: &[Int]| {
            let value = interpreter.answer_if_parts_exist(question, at, self)?;
            Ok(value.as_ref().and_then(Value::as_int).cloned())
        };
        // The table or law that serves the far corner mostly serves the rest.
        entry(&last.iter().map(|&last| last.into()).collect::<Vec<_>>())?;
        entry_by_entry(last, options, &budget, entry)
    }

    /// The outcomes for the first mover, with the forms themselves put in `all`.
    fn table_of_forms(
        &mut self,
        question: &Question,
        last: &[u64],
        options: &TableOptions,
        all: &mut Vec<Option<CanonicalForm>>,
    ) -> Result<(Summary, Cells)> {
        let (budget, mover) = (self.budget.clone(), Side::BOTH[self.rules.convention().first_mover]);
        let (mut interpreter, forms, mut meter) = (Interpreter::new(self.rules, &budget), Forms::new(), budget.meter());
        entry_by_entry(last, &TableOptions { signed: true, ..options.clone() }, &budget, |at| {
            let value = interpreter.answer_if_parts_exist(question, at, self)?;
            let form = value.as_ref().and_then(Value::as_form);
            let outcome = form.map(|form| forms.import(form, &mut meter).map(|it| forms.outcome(it))).transpose()?;
            all.extend((!options.summary_only).then(|| form.cloned()));
            Ok(outcome.map(|outcome| Int::from(if mover.wins_starting(outcome) { 1 } else { -1 })))
        })
    }
}

fn entry_by_entry(
    last: &[u64],
    options: &TableOptions,
    budget: &Budget,
    mut entry: impl FnMut(&[Int]) -> Result<Option<Int>>,
) -> Result<(Summary, Cells)> {
    let total = entries(last);
    if total > MAX_LOOP {
        return Err(Error::out_of_reach("the table has too many entries to go through; `ask` can count without one"));
    }
    let mut cells = Cells::with_room(if options.summary_only { 0 } else { total }, 0, budget)?;
    let (mut count, mut sum, mut min, mut max, mut zeros) = (0u64, 0i128, 0, 0, 0u64);
    let (mut at, mut numbers) = (vec![0; last.len()], vec![Int::ZERO; last.len()]);
    for done in 0..total {
        if done % 4096 == 0 {
            budget.progress("entries", done, Some(total));
            budget
                .spend(4096 * policy::STEPS_BY_LAW)
                .map_err(|stop| stop.reached(|| format!("{done} of {total} entries were done")))?;
        }
        numbers.iter_mut().zip(&at).for_each(|(number, &at)| *number = at.into());
        // A number that is too large for a word is also too large for the cells.
        let value = entry(&numbers)?.map(|value| i128::try_from(value).unwrap_or(i128::MAX).max(-i128::MAX));
        if let Some(value) = value {
            (min, max) = if count == 0 { (value, value) } else { (min.min(value), max.max(value)) };
            check_range(min, max, &at, options)?;
            (count, sum, zeros) = (count + 1, sum + value, zeros + u64::from(value == 0));
        }
        if !options.summary_only {
            cells.push_signed(value, budget)?;
        }
        advance(&mut at, last);
    }
    let (min, max) = (Some(min.into()), max.into());
    Ok((Summary { count: count.into(), sum: sum.into(), min, max, zeros: zeros.into() }, cells))
}

/// Fails if the entry at `at` has taken the least or the greatest too far.
fn check_range(min: i128, max: i128, at: &[u64], options: &TableOptions) -> Result<()> {
    if min < 0 && !options.signed {
        return Err(Error::input(format!("the entry at {at:?} is negative, and this table is of natural numbers"))
            .hint("tabulate `wins(...)`, or add a constant to `score(...)`; `ask` can list any numbers"));
    }
    if !Cells::can_hold(min, max) {
        return Err(Error::input(format!("the entry at {at:?} is too large for a table"))
            .hint("entries lie in 0..<2**64 - 1, or are all less than 2**63 in size; `ask` can list other numbers"));
    }
    Ok(())
}
