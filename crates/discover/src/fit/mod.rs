//! Looking for formulas that fit samples.
//!
//! Every method ends in [`Fitter::repair`] or compares its term with all points itself, so a method may guess freely.

mod bank;
mod cases;
mod combine;
mod cycle;
mod data;
mod feature;
mod plan;
mod recurrence;
mod search;
mod separate;
mod sequence;
pub(crate) mod tidy;

pub(crate) use data::Data;
use grundy_core::{Budget, Int, Meter, Result};
use grundy_kernel::{Formula, Subject, Term};
use grundy_rules::ir::CompareOp;
use plan::Plan;
use search::Fitter;
pub use sequence::period_formula;
use tidy::Tidy;
pub(crate) use tidy::fitted;

use crate::Samples;

/// How hard to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effort {
    /// Periods, cases by residue, affine pieces, xor, counts of bits, recurrences and tiny expressions.
    Quick,
    /// Also nested expressions and nested cases. It takes about a hundred times as long.
    Deep,
}

/// A formula that costs more is no easier to read than a table.
const MOST_COST: u32 = 300;

/// A formula this simple ends the search.
const SIMPLE: u32 = 30;

/// The most added points that become exceptions.
const MOST_EXCEPTIONS: usize = 4;

/// Formulas that agree with all of the samples, simplest first. There are at most a few, and often none.
///
/// The result depends only on the arguments. A formula is a guess until it is proved.
///
/// # Complexity
///
/// A bounded search on a few dozen of the samples, and a bounded number of passes over all of them.
pub fn propose(subject: &Subject, samples: &Samples, effort: Effort, budget: &Budget) -> Result<Vec<Formula>> {
    let mut meter = budget.meter();
    let mut formulas = Vec::new();
    for term in terms(subject, &Data::of(subject, samples), effort, budget)? {
        let Some(formula) = fitted(subject, term) else { continue };
        formulas.extend(with_exceptions(formula, samples, &mut meter)?);
    }
    Ok(formulas)
}

/// Terms in the columns of the data that give its targets, simplest first.
pub(crate) fn terms(subject: &Subject, data: &Data, effort: Effort, budget: &Budget) -> Result<Vec<Term>> {
    let points = data.points();
    if points.is_empty() {
        return Ok(Vec::new());
    }
    let limit = MOST_COST.min(8 + points.len() as u32 / 4);
    let mut fitter = Fitter { subject, data, meter: budget.meter(), noticed: Vec::new() };
    fitter.notice_periods(&points)?;
    // A short recurrence on halves is soon found, and then only a single expression would be better.
    let by_parity = fitter.recurrence_by_parity(&points, Plan::PLAIN.below(SIMPLE + 5))?;
    let mut found = Vec::from_iter(by_parity.clone());
    let plans = [Plan::PLAIN, Plan::QUICK, Plan::DEEP];
    for plan in &plans[..if effort == Effort::Deep { 3 } else { 2 }] {
        let bound = |found: &[Term]| found.iter().map(Term::cost).min().unwrap_or(limit);
        if plan.depth > 1 && bound(&found) <= SIMPLE {
            break;
        }
        // Once one field has a term, a quick search only asks whether a single expression says it all.
        let is_glance = plan.depth == 1 && data.fields == 1 && !found.is_empty();
        let plan = Plan { depth: if is_glance { 0 } else { plan.depth }, ..*plan };
        found.extend(fitter.fit(&points, plan.below(bound(&found)))?);
        if plan.depth > 0 && bound(&found) > SIMPLE {
            found.extend(fitter.recurrence(&points, plan.below(bound(&found)))?);
        }
    }
    found.sort_by_key(|term| term.clone().typed_for(subject.about()).cost());
    // A plainer term that costs somewhat more stays, because a prover may manage it and not the cheapest.
    let least = found.first().map_or(0, Term::cost);
    found.retain(|term| term.cost() <= least + if by_parity.as_ref() == Some(term) { 0 } else { SIMPLE });
    Ok(found)
}

/// The formula with an exception for each added point that it misses, unless it misses many.
fn with_exceptions(mut formula: Formula, samples: &Samples, meter: &mut Meter) -> Result<Option<Formula>> {
    let subject = formula.subject().clone();
    for _ in 0..=MOST_EXCEPTIONS {
        let Some((fields, target)) = first_missed(&formula, samples, meter)? else { return Ok(Some(formula)) };
        let equals =
            |(index, field): (usize, &Int)| Term::Field(index).compare(CompareOp::Eq, Term::int(field.clone()));
        let term = tidy::all(fields.iter().enumerate().map(equals)).choose(Term::Int(target), formula.term().clone());
        let Some(wider) = fitted(&subject, term) else { break };
        formula = wider;
    }
    Ok(None)
}

fn first_missed<'a>(formula: &Formula, samples: &'a Samples, meter: &mut Meter) -> Result<Option<(&'a [Int], Int)>> {
    for (fields, target) in samples.beyond(formula.subject().about()) {
        if formula.term_at(fields, meter)?.as_ref() != Some(&target) {
            return Ok(Some((fields, target)));
        }
    }
    Ok(None)
}
