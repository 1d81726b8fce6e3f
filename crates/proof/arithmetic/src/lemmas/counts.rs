//! The lemma on counts of the items below two limits.

use super::{Lemmas, distinct};
use crate::{Fold, Term};

impl Lemmas<'_> {
    /// For a body that counts the indices at which a number is at most 0, that number.
    fn counted(&mut self, body: Term) -> Option<Term> {
        let test = match self.terms.as_two_constants(body)? {
            (test, [1, 0]) => test,
            (test, [0, 1]) => self.terms.not(test),
            _ => return None,
        };
        let number = self.terms.as_inequality(test)?;
        Some(self.terms.sum(Some(number)))
    }

    /// In any range, no more indices have `f(i) + a <= 0` than have `f(i) + b <= 0`, where `a >= b`.
    pub(super) fn counts_below(&mut self) {
        let sums = self.prefixes().into_iter().filter(|it| it.0.0 == Fold::Sum);
        let counts = Vec::from_iter(sums.filter_map(|((_, body), points)| Some((body, self.counted(body)?, points))));
        for ((body, number, points), (other, its_number, _)) in
            counts.iter().flat_map(|a| counts.iter().map(move |b| (a, b)))
        {
            let excess = self.terms.subtract(*number, *its_number);
            // Limits that are a constant apart are left to the witnesses, which bring in fewer prefixes.
            let Some(value) =
                self.value(excess).filter(|_| self.terms.is_closed(excess) && self.terms.as_int(excess).is_none())
            else {
                continue;
            };
            let early = Vec::from_iter(distinct(points).into_iter().filter(|it| it.atom.generation == 0));
            for (ends, sign) in early.windows(2).flat_map(|ends| [(ends, 1), (ends, -1)]).filter(|it| it.1 * value >= 0)
            {
                let [own, its] =
                    [body, other].map(|&it| self.terms.between(Fold::Sum, it, ends[0].place, ends[1].place));
                let (fewer, more) = if sign > 0 { (own, its) } else { (its, own) };
                let excess = self.terms.scaled(sign, excess);
                let given = [self.terms.at_most(ends[0].place, ends[1].place), self.terms.reaches(excess, 0)];
                let follows = self.terms.at_most(fewer, more);
                self.offer(1, given, follows);
            }
        }
    }
}
