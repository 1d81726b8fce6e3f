//! Repairs a guess at its first error, which may lie far beyond any table.
//!
//! The guess is right below that size, so the rules give the true values of a stretch from there on. Either they soon
//! fall back in with the guess, or they may settle into a period of their own.

use grundy_automata::{Algebra, Automaton, Comparison, Order, Track};
use grundy_core::{ABSENT, Budget, Error, Int, Period, Result, StepBudget};
use grundy_kernel::{Body, Failure, Law, OutputAutomaton, algebra, numeration_of};
use grundy_rules::{Interpreter, Part, Rules};

use super::learn;
use super::local::entry_from_options;
use super::period::fit_period;

/// The pattern of exceptions is not looked for in numbers with more digits than this.
const MAX_DIGITS: usize = 400;

/// No period is looked for in the values up to an error that lies beyond this.
const MAX_LISTED: usize = 1 << 15;

/// The tracks of a graph.
const SIZE: Track = 0;
const VALUE: Track = 1;

/// Guesses that agree with a refuted law below its first error, and with the rules there and just after.
///
/// The true values of `width` sizes are worked out, unless the parts there have too many moves for that.
pub(crate) fn repair(rules: &Rules, failure: &Failure, width: usize, steps: StepBudget<'_>) -> Result<Vec<Law>> {
    let (law, Some(truth)) = (&failure.law, &failure.truth) else { return Ok(Vec::new()) };
    let (size, budget) = (&failure.fields[0], &steps.attempt());
    let algebra = algebra(numeration_of([law]), Order::Msd, budget);
    let graph = law.graph(rules, &algebra, budget)?;
    let window = steps.survive(true_values(rules, law, size, width, &steps.attempt()))?;
    let period = period_so_far(rules, law, size, window.as_deref().unwrap_or_default(), budget)?;
    let patches = match window {
        Ok(window) => Vec::from_iter(patch_from_window(law, size, &window, &algebra, budget)?),
        Err(_) => patches_from_one_value(&graph, size, truth, &algebra)?,
    };
    let mut automata = Vec::new();
    for patch in patches {
        let kept = algebra.and_not(&graph, &algebra.exists(&patch, &[VALUE])?)?;
        let repaired = OutputAutomaton::of_graph(&algebra.or(&patch, &kept)?, budget)?;
        // Where one exception breeds others, as it does by halving, a few of them show how they go on.
        let height = algebra.numeration().digits_within(size, budget)?.len().saturating_sub(1);
        if height <= MAX_DIGITS {
            automata.extend(learn::from_automaton(&repaired, height, &mut budget.meter())?);
        }
        automata.push(repaired);
    }
    let bodies = period.map(Body::Period).into_iter().chain(automata.into_iter().map(Body::Automaton));
    Ok(bodies.filter_map(|body| Law::new(law.subject().clone(), body).ok()).collect())
}

/// The period of all the values that are now known, if it has come round before the error. Where parts have many moves,
/// repairing gets further than a table.
fn period_so_far(rules: &Rules, law: &Law, size: &Int, window: &[u32], budget: &Budget) -> Result<Option<Period>> {
    let Some(size) = usize::try_from(size).ok().filter(|&size| size <= MAX_LISTED) else { return Ok(None) };
    let (mut interpreter, mut meter) = (Interpreter::new(rules, budget), budget.meter());
    let entry = |n: usize| {
        meter.add(20)?;
        if !interpreter.exists(&Part::of_ints(law.subject().kinds()[0], [n]))? {
            return Ok(ABSENT);
        }
        u32::try_from(law.value(&[n.into()], budget)?).map_err(|_| too_large())
    };
    let values = [(0..size).map(entry).collect::<Result<Vec<_>>>()?, window.to_vec()].concat();
    Ok(fit_period(&values).filter(|period| period.values().len() < size))
}

fn too_large() -> Error {
    Error::out_of_reach("the values are too large to patch")
}

/// The graph of the values that differ from the law's, if they soon end or else repeat.
fn patch_from_window(
    law: &Law,
    size: &Int,
    window: &[u32],
    algebra: &Algebra,
    budget: &Budget,
) -> Result<Option<Automaton>> {
    let differs = |&offset: &usize| {
        window[offset] != ABSENT && law.value(&[size + offset], budget).ok() != Some(window[offset].into())
    };
    let last = (0..window.len()).rfind(differs).unwrap_or(0);
    if last < window.len() / 2 {
        let entries = window[..=last].iter().enumerate().map(|(offset, &value)| vec![size + offset, value.into()]);
        let entries: Vec<Vec<Int>> = entries.filter(|entry| entry[1] != ABSENT.into()).collect();
        return algebra.among(&[SIZE, VALUE], &entries).map(Some);
    }
    fit_period(window).map(|period| shifted(&Body::Period(period).graph(algebra)?, size, algebra)).transpose()
}

/// The odd value alone, and the odd value with all later ones pushed along by it, as happens in games like Nim.
fn patches_from_one_value(graph: &Automaton, size: &Int, truth: &Int, algebra: &Algebra) -> Result<Vec<Automaton>> {
    let alone = algebra.among(&[SIZE, VALUE], &[vec![size.clone(), truth.clone()]])?;
    let later = algebra.and(graph, &algebra.linear(&[(SIZE, -1)], size, Comparison::AtMostZero)?)?;
    Ok(vec![algebra.or(&alone, &shifted(&later, &Int::ONE, algebra)?)?, alone])
}

/// The graph that has each value `distance` sizes later.
fn shifted(graph: &Automaton, distance: &Int, algebra: &Algebra) -> Result<Automaton> {
    const BEFORE: Track = 2;
    let shift = algebra.linear(&[(BEFORE, 1), (SIZE, -1)], distance, Comparison::Zero)?;
    algebra.exists(&algebra.and(&shift, &algebra.rename(graph, &[BEFORE, VALUE])?)?, &[BEFORE])
}

/// What the rules give for the `width` sizes from `size` on, given that `law` is right below it and moves only shrink.
fn true_values(rules: &Rules, law: &Law, size: &Int, width: usize, budget: &Budget) -> Result<Vec<u32>> {
    let (subject, mut interpreter) = (law.subject(), Interpreter::new(rules, budget));
    let mut window: Vec<u32> = Vec::with_capacity(width);
    for offset in 0..width {
        let part = Part::of_ints(subject.kinds()[0], [size + offset]);
        if !interpreter.exists(&part)? {
            window.push(ABSENT);
            continue;
        }
        let mut options = Vec::new();
        interpreter.moves(&part, |found| {
            let mut total = u64::from(rules.convention().stuck_mover_wins() && found.result.present().next().is_none());
            for (part, _) in found.result.present().filter(|(_, copies)| copies % 2u8 == 1) {
                budget.spend(50)?;
                let fields = part.ints().unwrap_or_default();
                let known = usize::try_from(&fields[0] - size).ok().map(|offset| Int::from(window[offset]));
                let value = known.map_or_else(|| law.value(&fields, budget), Ok)?;
                total ^= u64::try_from(value).map_err(|_| too_large())?;
            }
            options.push(total);
            Ok(())
        })?;
        window.push(entry_from_options(subject.about(), rules.convention(), options.into_iter()));
    }
    Ok(window)
}
