//! What is left of some targets without the feature that accounts for most of their spread, such as a sum.

use grundy_core::{Meter, Result};

use super::bits::{BITS_FOR_A_UNIT, entropy};
use crate::text::Text;
use crate::vocabulary::Feature;

/// No costlier feature is tried.
const COSTLIEST: u32 = 5;

pub(super) struct Rest {
    pub targets: Vec<i32>,
    /// The feature with its sign, and its cost.
    taken: (Text, u32),
    /// Whether the targets are what is to be subtracted from that, so that they are mostly positive.
    is_subtracted: bool,
}

impl Rest {
    /// `None` if no feature leaves much less than there was.
    pub fn of(features: &[Feature], targets: &[i32], meter: &mut Meter) -> Result<Option<Rest>> {
        let without = |(feature, sign): (&Feature, i64)| {
            Vec::from_iter(targets.iter().zip(&feature.values).map(|(&target, value)| i64::from(target) - sign * value))
        };
        let bits = |it: (&Feature, i64)| entropy(without(it).into_iter()) + BITS_FOR_A_UNIT * f64::from(it.0.cost);
        let all = Vec::from_iter(features.iter().filter(|it| it.cost <= COSTLIEST).flat_map(|it| [(it, 1), (it, -1)]));
        meter.add((all.len() * targets.len()) as u64)?;
        let best = all.into_iter().map(|it| (bits(it), it)).min_by(|a, b| a.0.total_cmp(&b.0));
        let alone = entropy(targets.iter().map(|&target| target.into()));
        Ok(best.filter(|best| best.0 < 0.75 * alone).and_then(|(_, (feature, sign))| {
            let rest = without((feature, sign));
            let is_subtracted = rest.iter().sum::<i64>() < 0;
            let targets = rest.into_iter().map(|it| i32::try_from(if is_subtracted { -it } else { it }).ok());
            Some(Rest {
                targets: targets.collect::<Option<_>>()?,
                taken: (feature.text.times(sign), feature.cost),
                is_subtracted,
            })
        }))
    }

    /// The formula for the first targets, and its cost, from those for the rest.
    pub fn added_back(self, (text, cost): (Text, u32)) -> (Text, u32) {
        (self.taken.0.infix(if self.is_subtracted { "-" } else { "+" }, &text), self.taken.1 + 1 + cost)
    }
}
