//! Turns a proved law into laws that a person can read, and proves those from it.

use grundy_core::{ABSENT, Budget, Int, Period, Result, Source, StepBudget, Values};
use grundy_kernel::{About, Body, Formula, Law, Numeration, Proved};
use grundy_rules::{Interpreter, Rules};

use crate::guess::fit_period;
use crate::table::{exists, small_side};
use crate::{Effort, Samples, propose, text_of};

/// A period that stores no more values than this is already as readable as a formula.
const SHORT_PERIOD: usize = 6;

/// How many values of a law of one field a formula is fitted to.
const SAMPLED: usize = 2048;

/// The most values that a period found in an automaton may store.
const MAX_STORED: u64 = 1 << 16;

/// The law itself, with its period if it has one, and then the more readable laws that follow from it. A
/// formula among `hints` that is right is preferred to any that a search would find.
pub fn readable_forms(
    proved: &Proved,
    hints: &[Formula],
    effort: Effort,
    steps: StepBudget<'_>,
) -> Result<Vec<Proved>> {
    let (rules, budget) = (proved.rules(), steps.budget);
    let periodic = steps.survive(find_period(rules, proved, steps))?.ok().flatten();
    let mut laws = vec![periodic.unwrap_or_else(|| proved.clone())];
    laws.extend(steps.survive(stored_period(rules, &laws[0], steps))?.ok().flatten());
    let stored = laws.iter().find_map(|law| if let Body::Period(period) = law.body() { Some(period) } else { None });
    let is_long = stored.is_some_and(|stored| stored.values().len() > SAMPLED / 2);
    if let Some(formula) = is_long.then(|| Proved::by_interval(rules, proved.subject(), budget)).transpose()?.flatten()
    {
        laws.push(formula);
        return Ok(laws);
    }
    let golden = golden_pairs(proved, budget);
    for hint in hints.iter().chain(&golden).filter(|hint| hint.subject() == proved.subject() && stored.is_none()) {
        let stated = Law::from(hint.clone());
        if stated != *proved.law()
            && let Ok(Ok(formula)) = steps.survive(laws[0].implies(&stated, steps))?
        {
            laws.push(formula);
            return Ok(laws);
        }
    }
    let efforts: &[Effort] = match (stored, effort) {
        _ if matches!(proved.body(), Body::Formula(_)) => &[],
        (Some(stored), _) if !may_have_a_shorter_formula(rules, stored) => &[],
        (None, Effort::Deep) => &[Effort::Quick, Effort::Deep],
        _ => &[Effort::Quick],
    };
    let Ok(formula) = steps.survive(find_formula(rules, &laws[0], efforts, steps))? else { return Ok(laws) };
    laws.extend(formula.filter(|formula| laws.iter().all(|law| text_of(law) != text_of(formula))));
    Ok(laws)
}

/// For outcomes of two fields in Fibonacci base: that the smaller is the golden ratio times the gap, but for a shift.
fn golden_pairs(proved: &Proved, budget: &Budget) -> Vec<Formula> {
    let (subject, is_golden) = (proved.subject(), proved.law().numeration() == Some(Numeration::Fibonacci));
    let ([a, b], About::Outcome, true) = (subject.names(), subject.about(), is_golden) else { return Vec::new() };
    let formula = |shift: &str| {
        let multiple = format!("(abs({a} - {b}) + isqrt(5 * ({a} - {b}) ** 2)) / 2{shift}");
        let text = format!("loses({subject}) == (min({a}, {b}) == {multiple})");
        Formula::stated_by(&proved.rules().claim(Source::new("law", text), budget).ok()?, subject)
    };
    ["", " + 1", " + 2"].into_iter().filter_map(formula).collect()
}

/// Whether a period is too long to read, and yet short enough to sample or long only for an exception in the rules.
fn may_have_a_shorter_formula(rules: &Rules, period: &Period) -> bool {
    let is_explained = Int::from(period.preperiod().saturating_sub(SAMPLED / 2)) <= rules.mentions().largest;
    period.values().len() > SHORT_PERIOD && period.length() <= SAMPLED / 2 && is_explained
}

/// What a proved law gives a position, if that exists.
fn entry(law: &Law, fields: &[Int], interpreter: &mut Interpreter<'_>, budget: &Budget) -> Result<Option<Int>> {
    let position = law.subject().position(fields.iter().cloned());
    exists(&position, interpreter)?.then(|| law.value(fields, budget)).transpose()
}

/// The values of a one-field law at `count` sizes from `first` on.
fn stretch(rules: &Rules, law: &Law, first: &Int, count: u64, budget: &Budget) -> Result<Vec<Option<Int>>> {
    let mut interpreter = Interpreter::new(rules, budget);
    (0..count).map(|offset| entry(law, &[first + offset], &mut interpreter, budget)).collect()
}

fn narrowed(values: &[Option<Int>], base: &Int) -> Option<Vec<u32>> {
    values.iter().map(|value| value.as_ref().map_or(Some(ABSENT), |value| (value - base).try_into().ok())).collect()
}

/// Looks for a period far out, past any exception, and lets the automaton say where it begins.
fn find_period(rules: &Rules, proved: &Proved, steps: StepBudget<'_>) -> Result<Option<Proved>> {
    let (1, None) = (proved.subject().names().len(), proved.periodicity()) else { return Ok(None) };
    let states = if let Body::Automaton(automaton) = proved.body() { automaton.states() as u64 } else { 64 };
    // An odd place, so that the pattern of an automaton with no period does not look like one.
    let far = Int::from(0x9e37_79b9_7f4a_7c15u64);
    let values = stretch(rules, proved, &far, (16 * states).clamp(128, 1 << 14), steps.budget)?;
    let least = values.iter().flatten().min().cloned().unwrap_or_default();
    let Some(tail) = narrowed(&values, &least).and_then(|values| fit_period(&values)) else { return Ok(None) };
    proved.with_period(&(far + tail.preperiod()), &tail, steps)
}

fn stored_period(rules: &Rules, proved: &Proved, steps: StepBudget<'_>) -> Result<Option<Proved>> {
    let Some(periodicity) = proved.periodicity().filter(|_| !matches!(proved.body(), Body::Period(_))) else {
        return Ok(None);
    };
    let Some(count) = periodicity.preperiod.checked_add(periodicity.period).filter(|&count| count <= MAX_STORED) else {
        return Ok(None);
    };
    let Some(values) = narrowed(&stretch(rules, proved, &Int::ZERO, count, steps.budget)?, &Int::ZERO) else {
        return Ok(None);
    };
    let period = Period::stored(periodicity.preperiod as usize, periodicity.saltus, Values::U32(&values));
    Ok(proved.implies(&Law::new(proved.subject().clone(), Body::Period(period))?, steps)?.ok())
}

/// The simplest formula that fits samples of the law and is proved to equal it. One that differs adds a sample.
fn find_formula(rules: &Rules, proved: &Proved, efforts: &[Effort], steps: StepBudget<'_>) -> Result<Option<Proved>> {
    const RETRIES: usize = 3;
    /// About a second. The law is proved already, and only its wording is at stake.
    const SEARCH_STEPS: u64 = 100_000_000;
    let (subject, budget) = (proved.subject(), steps.budget);
    if efforts.is_empty() || subject.names().is_empty() {
        return Ok(None);
    }
    let mut interpreter = Interpreter::new(rules, budget);
    let (fields, is_small) = (subject.names().len(), matches!(proved.body(), Body::Automaton(it) if it.states() <= 16));
    let searching = budget.attempt().with_steps(SEARCH_STEPS);
    for &effort in efforts {
        let side = match fields {
            // The search spends most of its time in passes over the samples, and a small automaton needs few.
            1 if is_small && effort == Effort::Quick => SAMPLED / 4,
            1 => SAMPLED,
            _ => small_side(fields).max(2),
        };
        let sample = |fields: &[Int]| entry(proved, fields, &mut interpreter, budget);
        let mut samples = Samples::of_function(subject, &vec![side; fields], sample)?;
        for _ in 0..RETRIES {
            let mut has_learned = false;
            for formula in propose(subject, &samples, effort, &searching)? {
                match steps.survive(proved.implies(&Law::from(formula), steps))? {
                    Ok(Ok(formula)) => return Ok(Some(formula)),
                    Ok(Err(fields)) => {
                        let value = proved.value(&fields, budget)?;
                        samples.add(fields, value);
                        has_learned = true;
                    }
                    Err(_) => {}
                }
            }
            if !has_learned {
                break;
            }
        }
    }
    Ok(None)
}
