//! Filling a table: from the rules, from a proved law, or entry by entry for a family.

use grundy_core::{Budget, Error, Int, Result, Source, Status};
use grundy_heaps::Statistics;
use grundy_kernel::{Body, Law, Need};
use grundy_rules::ir::{Expr, Node, Query};
use grundy_rules::limits::MAX_LOOP;
use grundy_rules::{Impartial, Interpreter, Part, Question, Rules, Type, Value};

use super::periodic::periodic_table;
use super::{Cells, Summary, Table, TableOptions, advance};
use crate::goal::Goal;
use crate::solver::Solver;
use crate::{Game, policy};

impl Game {
    /// Tabulates values. Running out of budget is an [`Error::Stopped`].
    pub fn table(&self, options: &TableOptions, budget: &Budget) -> Result<Table> {
        self.with_solver(budget, |solver| {
            solver.limits.accepts = if options.no_laws { Status::Computed } else { Status::Proved };
            let question = options.of.as_ref().map(|text| family(solver.rules, text, budget)).transpose()?;
            let (family, names) = match &question {
                Some(question) => (question.source.text().to_owned(), question.free_names().to_vec()),
                None => first_kind(solver.rules)?,
            };
            let last = last_numbers(&options.to, &names)?;
            let ((summary, cells), statistics) = match (&question, solver.rules.impartial()) {
                (Some(question), _) => (solver.table_of_family(question, &last, options)?, None),
                (None, Some(impartial)) => solver.table_of_first_kind(impartial, &last, options)?,
                (None, None) => return Err(no_misere_values(&family)),
            };
            let (status, reasons) = (solver.evidence.status(), solver.evidence.reasons());
            Ok(Table {
                status,
                reasons,
                family,
                axes: names.into_iter().zip(last).collect(),
                summary,
                statistics,
                cells,
            })
        })
    }
}

/// The first kind as a family, and the names of its fields.
fn first_kind(rules: &Rules) -> Result<(String, Vec<String>)> {
    let kind = &rules.kinds()[0];
    let names: Vec<String> = kind.fields.iter().map(|(name, _)| name.clone()).collect();
    let family = format!("{}({})", kind.name, names.join(", "));
    if !kind.is_numeric() {
        return Err(Error::input(format!("{family} has a list in it, so it has no table of its own"))
            .hint(format!("pick a family with numbers in it, such as --of '{}([a, b])'", kind.name)));
    }
    Ok((family, names))
}

fn no_misere_values(family: &str) -> Error {
    Error::input("under misère play a position has a winner but no value")
        .hint(format!("tabulate who wins with --of 'wins({family})'"))
}

/// A question whose answer is the entry.
fn family(rules: &Rules, text: &str, budget: &Budget) -> Result<Question> {
    let mut question = rules.open_question(Source::new("--of", text), budget)?;
    let (ty, span) = (question.expr.ty, question.expr.span);
    question.expr = match ty {
        Type::POSITION => {
            let impartial = rules.impartial().ok_or_else(|| no_misere_values(text))?;
            Expr::new(Node::Query(Query::Value(impartial), Box::new(question.expr)), Type::INT, span)
        }
        Type::BOOL => Expr::new(Node::AsInt(Box::new(question.expr)), Type::INT, span),
        _ if ty.is_list() => {
            let error =
                question.source.error(span, format!("a family is a position, a number or a condition, not {ty}"));
            return Err(error.hint("its free names are the axes, as in `heap(n) + heap(2 * n)`"));
        }
        _ => question.expr,
    };
    Ok(question)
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
    let (mut count, mut sum, mut max, mut zeros) = (0u64, 0u128, 0, 0u64);
    let (mut at, mut numbers) = (vec![0; last.len()], vec![Int::ZERO; last.len()]);
    for done in 0..total {
        if done % 4096 == 0 {
            budget.progress("entries", done, Some(total));
            budget
                .spend(4096 * policy::STEPS_BY_LAW)
                .map_err(|stop| stop.reached(|| format!("{done} of {total} entries were done")))?;
        }
        numbers.iter_mut().zip(&at).for_each(|(number, &at)| *number = at.into());
        let value = entry(&numbers)?.map(|value| stored(&value, &at)).transpose()?;
        if let Some(value) = value {
            (count, sum, max, zeros) =
                (count + 1, sum + u128::from(value), max.max(value), zeros + u64::from(value == 0));
        }
        if !options.summary_only {
            cells.push(value, budget)?;
        }
        advance(&mut at, last);
    }
    Ok((Summary { count: count.into(), sum: sum.into(), max: max.into(), zeros: zeros.into() }, cells))
}

fn stored(value: &Int, at: &[u64]) -> Result<u64> {
    u64::try_from(value).ok().filter(|&value| value <= Cells::MAX).ok_or_else(|| {
        Error::input(format!("the entry at {at:?} is negative or too large for a table"))
            .hint("entries lie in 0..<2**64 - 1; `ask` can list other numbers")
    })
}
