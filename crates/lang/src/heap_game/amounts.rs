//! Sets of amounts that a move may take.

use std::fmt;

/// The amounts `first..=last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Run {
    /// The least.
    pub first: usize,
    /// The greatest, or [`Run::ENDLESS`].
    pub last: usize,
}

impl Run {
    /// The `last` of a run that has no end.
    pub const ENDLESS: usize = usize::MAX;

    /// One amount.
    pub fn single(amount: usize) -> Run {
        Run { first: amount, last: amount }
    }
}

/// A set of natural numbers, as ascending runs with gaps between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Amounts(Vec<Run>);

impl Amounts {
    /// The runs, ascending.
    pub fn runs(&self) -> &[Run] {
        &self.0
    }

    /// Whether there is no amount.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the last run has no end.
    pub fn is_endless(&self) -> bool {
        self.largest() == Run::ENDLESS
    }

    /// The largest amount, or 0 if there is none.
    pub fn largest(&self) -> usize {
        self.0.last().map_or(0, |run| run.last)
    }

    /// How many amounts there are, or `usize::MAX` if they have no end.
    pub fn count(&self) -> usize {
        if self.is_endless() { usize::MAX } else { self.0.iter().map(|run| run.last - run.first + 1).sum() }
    }

    /// Whether the amount is one of them.
    pub fn contains(&self, amount: usize) -> bool {
        let later = self.0.partition_point(|run| run.last < amount);
        self.0.get(later).is_some_and(|run| run.first <= amount)
    }

    /// The amounts, ascending.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|run| run.first..=run.last)
    }

    /// The positive numbers that are not in this set.
    pub fn others(&self) -> Amounts {
        let firsts = self.0.iter().map(|run| run.last.checked_add(1));
        let lasts = self.0.iter().map(|run| run.first.saturating_sub(1)).chain([Run::ENDLESS]);
        [Some(1)]
            .into_iter()
            .chain(firsts)
            .zip(lasts)
            .filter_map(|(first, last)| Some(Run { first: first?, last }))
            .collect()
    }
}

impl FromIterator<Run> for Amounts {
    /// The union of runs, which may be empty, overlap and come in any order.
    fn from_iter<I: IntoIterator<Item = Run>>(runs: I) -> Amounts {
        let mut runs: Vec<Run> = runs.into_iter().filter(|run| run.first <= run.last).collect();
        runs.sort_unstable();
        runs.dedup_by(|next, kept| {
            let touches = next.first <= kept.last.saturating_add(1);
            if touches {
                kept.last = kept.last.max(next.last);
            }
            touches
        });
        Amounts(runs)
    }
}

impl fmt::Display for Amounts {
    /// Writes a finite set as a code does: `1,3,4,10..20`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pieces = self.0.iter().map(|&Run { first, last }| match last - first {
            0 => first.to_string(),
            1 => format!("{first},{last}"),
            _ => format!("{first}..{last}"),
        });
        f.write_str(&pieces.collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unions_and_complements_agree_with_plain_sets() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let runs: Vec<Run> =
                (0..random.usize(..5)).map(|_| Run { first: random.usize(..20), last: random.usize(..20) }).collect();
            let amounts: Amounts = runs.iter().copied().collect();
            for amount in 0..25 {
                let listed = runs.iter().any(|run| (run.first..=run.last).contains(&amount));
                assert_eq!(amounts.contains(amount), listed);
                assert_eq!(amounts.others().contains(amount), amount > 0 && !listed);
                assert_eq!(amounts.others().others().contains(amount), amount > 0 && listed);
            }
            assert_eq!(amounts.iter().map(Run::single).collect::<Amounts>(), amounts);
            assert_eq!(amounts.iter().count(), amounts.count());
        }
    }
}
