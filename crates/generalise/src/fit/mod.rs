//! Looking for a short formula that gives the targets of some samples. The result is only a guess.

pub(crate) mod bank;
pub(crate) mod bits;
mod cases;
pub(crate) mod conditions;
mod focus;
mod leaves;
mod period;
mod rest;
#[cfg(test)]
mod tests;

use bank::Bank;
use conditions::Conditions;
use grundy_core::{Meter, Result};
use grundy_rules::Type;
use leaves::Leaves;
use rest::Rest;

use crate::hints::Hints;
use crate::text::Text;
use crate::vocabulary::{Feature, Samples};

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

/// The cheapest formula found, with its cost. The targets of a condition are 1 where it holds, and 0 elsewhere. It may
/// use `more` features than the samples have of themselves.
pub(crate) fn fit(
    samples: &Samples<'_>,
    more: &[Feature],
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
    if targets.iter().all(|target| target.abs() == 1) {
        let wins = Vec::from_iter(targets.iter().map(|&target| i32::from(target == 1)));
        let found = fit(samples, more, &wins, true, effort, meter)?;
        return Ok(found.map(|(wins, cost)| (wins.choose(&Text::int(1), &Text::int(-1)), cost)));
    }
    let mut features = samples.features(effort.features, meter)?;
    features.extend_from_slice(more);
    let best = match (samples.names, &features[..]) {
        ([(_, Type::INT)], [only]) => period::formula(
            &only.text,
            &only.values.iter().copied().zip(targets.iter().copied()).collect(),
            is_a_condition,
        ),
        _ => None,
    };
    let mut fit = Fit { hints: samples.hints, is_a_condition, effort, best };
    fit.offer(fit.by_cases(&features, targets, 1, meter)?);
    if features.len() > FEW_FEATURES && fit.limit() > SHORT {
        let rest = if is_a_condition { None } else { Rest::of(&features, targets, meter)? };
        let few = fit.by_few(&features, rest.as_ref().map_or(targets, |rest| &rest.targets), meter)?;
        fit.offer(few.map(|few| rest.into_iter().fold(few, |few, rest| rest.added_back(few))));
    }
    Ok(fit.best)
}

/// With no more features than this, or a formula that costs no more, nothing is gained by a choice among them.
const FEW_FEATURES: usize = 10;
const SHORT: u32 = 12;

/// A formula and its cost.
type Formula = Option<(Text, u32)>;

struct Fit<'a> {
    hints: &'a Hints,
    is_a_condition: bool,
    effort: Effort,
    best: Formula,
}

impl Fit<'_> {
    /// What a better formula costs less than.
    fn limit(&self) -> u32 {
        self.best.as_ref().map_or(self.effort.limit, |best| best.1.min(self.effort.limit))
    }

    fn offer(&mut self, formula: Formula) {
        let limit = self.limit();
        self.best = formula.filter(|it| it.1 < limit).or(self.best.take());
    }

    /// It tries only one in `share` of the terms and conditions that the effort allows.
    fn by_cases(&self, features: &[Feature], targets: &[i32], share: usize, meter: &mut Meter) -> Result<Formula> {
        let bank = Bank::new(features, self.hints, self.effort.terms / share, meter)?;
        if bank.terms.is_empty() {
            return Ok(None);
        }
        let conditions = Conditions::new(&bank, self.hints, self.effort.conditions / share, meter)?;
        let holds = self.is_a_condition.then(|| bits::pack(targets.len(), |sample| targets[sample] == 1));
        let search = cases::Search::new(Leaves { bank: &bank, conditions: &conditions, targets, holds });
        search.run(self.effort.width, self.limit(), meter)
    }

    /// A formula in the fields, the lengths and the few features that tell most. Each is paid for in full only once.
    fn by_few(&self, features: &[Feature], targets: &[i32], meter: &mut Meter) -> Result<Formula> {
        let telling = focus::telling(features, targets, meter)?;
        if telling.is_empty() {
            return Ok(None);
        }
        let plain = (0..features.len()).filter(|at| features[*at].cost == 1 && !telling.contains(at));
        let chosen = telling.iter().copied().chain(plain.take(3));
        let few = Vec::from_iter(chosen.map(|at| Feature { cost: 1, is_basic: true, ..features[at].clone() }));
        Ok(self.by_cases(&few, targets, 2, meter)?.map(|(text, cost)| {
            let whole = text.to_string();
            let used = telling.iter().map(|&at| &features[at]).filter(|it| whole.contains(&it.text.to_string()));
            (text, cost + used.map(|it| it.cost - 1).sum::<u32>())
        }))
    }
}
