//! One question of a problem, its exact answers, and whether a formula has foretold enough of them to be a conjecture.

use fastrand::Rng;
use grundy_core::{Int, Result, Span};
use grundy_rules::{Interpreter, Problem, Question, Type, Value};

use super::law::InputLaw;
use crate::domain::unless_faulty;
use crate::draw::{Size, size_of_values};
use crate::pool::Pool;

/// A formula has to foretell at least so many answers, and so many for each unit of its cost.
const FEW_TESTS: usize = 30;
const TESTS_FOR_A_UNIT: usize = 5;

/// It has to hold at one length more than it was fitted to, and at a further one for so many units of its cost. Where
/// there are only numbers, each such length stands for half as much again.
const UNITS_FOR_A_LENGTH: u32 = 10;

/// A size counts as tested once so many rows have it, or a larger one.
const ROWS_FOR_A_SIZE: usize = 10;

/// One question, and its answers so far.
pub(super) struct Target {
    pub output: usize,
    pub span: Span,
    pub names: Vec<(String, Type)>,
    /// For each name, its index in a case, unless it is one of a loop.
    pub sources: Vec<Option<usize>>,
    pub is_a_condition: bool,
    pub pool: Pool,
    pub guess: Option<Guess>,
}

pub(super) struct Guess {
    pub formula: Question,
    pub cost: u32,
    /// How many rows there were when it was fitted.
    pub known: usize,
}

pub(super) fn as_word(answer: &Value) -> Option<i64> {
    if let Value::Bool(truth) = answer { Some((*truth).into()) } else { answer.as_int()?.try_into().ok() }
}

impl Target {
    /// The lengths that have been tested, ascending, and the largest number that has.
    fn tested(&self) -> (Vec<usize>, i64) {
        let sizes = || self.pool.rows.iter().map(|row| size_of_values(&row.0));
        let (mut lengths, mut tops): (Vec<_>, Vec<_>) = sizes().map(|size| (size.length, size.top)).unzip();
        let kept = lengths.len().saturating_sub(ROWS_FOR_A_SIZE - 1);
        lengths.sort_unstable();
        lengths.truncate(kept);
        lengths.dedup();
        tops.sort_unstable();
        (lengths, tops[..kept].last().copied().unwrap_or(0))
    }

    fn has_lists(&self) -> bool {
        self.names.iter().any(|name| name.1 != Type::INT)
    }

    /// Keeps back from the next fit only the longest rows or, with no lists, those with the largest numbers.
    pub fn widen_the_horizon(&mut self) {
        /// Where more lengths than this are within reach, so are few others later on.
        const FITTED_LENGTHS: usize = 12;
        let ((lengths, top), old) = (self.tested(), self.pool.horizon.unwrap_or(Size { length: 0, top: 0 }));
        let length = lengths.get(lengths.len().saturating_sub(2).min(FITTED_LENGTHS)).copied().unwrap_or(0);
        if self.guess.is_none() {
            self.pool.horizon = Some(match self.has_lists() {
                true => Size { length: old.length.max(length), top: i64::MAX },
                false => Size { length: 0, top: old.top.max(top / 3 * 2) },
            });
        }
    }

    /// Whether the rows reach far enough beyond those that a formula of this cost was fitted to.
    fn is_tested_beyond(&self, horizon: Size, cost: u32) -> bool {
        let ((lengths, top), margin) = (self.tested(), 1 + cost / UNITS_FOR_A_LENGTH);
        match self.has_lists() {
            true => lengths.iter().filter(|&&length| length > horizon.length).count() >= margin as usize,
            false => top >= horizon.top.saturating_mul(2 + i64::from(margin)) / 2,
        }
    }

    /// Drops the guess if it is wrong on some row, which the next fit then heeds.
    pub fn test(&mut self, interpreter: &mut Interpreter<'_>, rng: &mut Rng) -> Result<()> {
        let Target { pool, guess, .. } = self;
        let Some(Guess { formula, .. }) = guess else { return Ok(()) };
        let wrong =
            pool.wrong(|values| Ok(unless_faulty(interpreter.formula(formula, values))?.as_ref().and_then(as_word)))?;
        guess.take_if(|_| !wrong.is_empty());
        let sizes = wrong.iter().map(|&row| size_of_values(&pool.rows[row].0));
        // Where only larger rows refute it, the least of those have to be fitted too.
        if let Some(horizon) = pool.horizon.as_mut().filter(|it| sizes.clone().all(|size| !size.is_within(**it))) {
            let least = sizes.min_by_key(|it| (it.length, it.top)).unwrap_or(*horizon);
            *horizon = Size { length: horizon.length.max(least.length), top: horizon.top.max(least.top) };
        }
        pool.heed(wrong, rng);
        Ok(())
    }

    /// The guess, if it has foretold enough answers of each sort, at sizes past all that the rules mention.
    pub fn conjecture(&self, problem: &Problem) -> Option<InputLaw> {
        let (Guess { formula, cost, known }, horizon) = (self.guess.as_ref()?, self.pool.horizon?);
        let (formula, Size { length, top }) = (formula.clone(), self.pool.reach());
        let is_larger = |row: &(Vec<Value>, i64)| !size_of_values(&row.0).is_within(horizon);
        let (old, new) = self.pool.rows.split_at(*known);
        let fresh = Vec::from_iter(old.iter().filter(|row| is_larger(row)).chain(new));
        let has_numbers = self.names.iter().any(|name| matches!(name.1, Type::INT | Type::INT_LIST | Type::INT_ROWS));
        let has_lists = self.has_lists();
        let largest = problem.general.rules.mentions().largest.clone().max(Int::from(3));
        let passes = (!has_lists || Int::from(length) > largest) && (!has_numbers || Int::from(top) > 2 * &largest);
        let others = fresh.iter().filter(|row| row.1 != fresh[0].1).count();
        let is_constant = formula.expr.free_slots().is_empty();
        if !passes
            || fresh.len() < FEW_TESTS.max(TESTS_FOR_A_UNIT * *cost as usize)
            || !self.is_tested_beyond(horizon, *cost)
            || !is_constant && others.min(fresh.len() - others) < 5 && self.is_a_condition
        {
            return None;
        }
        let sizes =
            [has_lists.then(|| format!("lengths up to {length}")), has_numbers.then(|| format!("numbers up to {top}"))];
        let sizes = Vec::from_iter(sizes.into_iter().flatten()).join(" and ");
        let evidence = format!(
            "checked on {} inputs that keep the problem's promises, {} of which it was not fitted to, with {sizes}",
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
