//! Looking for a short formula that gives the targets of some samples. The result is only a guess.

pub(crate) mod bank;
pub(crate) mod bits;
mod cases;
pub(crate) mod conditions;
mod leaves;
mod period;

use bank::Bank;
use conditions::Conditions;
use grundy_core::{Meter, Result};
use grundy_rules::Type;
use leaves::Leaves;

use crate::text::Text;
use crate::vocabulary::Samples;

/// How hard to look.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// No aggregate costs more.
    features: u32,
    /// How many terms and conditions are made of those.
    terms: usize,
    conditions: usize,
    /// How many lists of cases are grown side by side.
    width: usize,
    /// No formula costs as much.
    limit: u32,
    /// How many samples it is fitted to at first.
    pub samples: usize,
}

/// Each takes about five times as long as the one before, from 20 ms.
pub(crate) const EFFORTS: [Effort; 3] = [
    Effort { features: 5, terms: 1200, conditions: 12_000, width: 3, limit: 22, samples: 256 },
    Effort { features: 6, terms: 7000, conditions: 70_000, width: 4, limit: 40, samples: 384 },
    Effort { features: 8, terms: 24_000, conditions: 240_000, width: 6, limit: 70, samples: 512 },
];

/// The cheapest formula found, with its cost. The targets of a condition are 1 where it holds, and 0 elsewhere.
pub(crate) fn fit(
    samples: &Samples<'_>,
    targets: &[i32],
    is_a_condition: bool,
    effort: Effort,
    meter: &mut Meter,
) -> Result<Option<(Text, u32)>> {
    if targets.iter().all(|target| *target == targets[0]) {
        let constant =
            |&only: &i32| if is_a_condition { Text::atom((only == 1).to_string()) } else { Text::int(only.into()) };
        return Ok(targets.first().map(|only| (constant(only), 0)));
    }
    let features = samples.features(effort.features, meter)?;
    let periodic = match (samples.names, &features[..]) {
        ([(_, Type::INT)], [only]) => period::formula(
            &only.text,
            &only.values.iter().copied().zip(targets.iter().copied()).collect(),
            is_a_condition,
        ),
        _ => None,
    };
    let bank = Bank::new(features, samples.hints, effort.terms, meter)?;
    if bank.terms.is_empty() {
        return Ok(None);
    }
    let conditions = Conditions::new(&bank, samples.hints, effort.conditions, meter)?;
    let holds = is_a_condition.then(|| bits::pack(targets.len(), |sample| targets[sample] == 1));
    let search = cases::Search::new(Leaves { bank: &bank, conditions: &conditions, targets, holds });
    let limit = periodic.as_ref().map_or(effort.limit, |it| effort.limit.min(it.1));
    Ok(search.run(effort.width, limit, meter)?.or(periodic))
}
