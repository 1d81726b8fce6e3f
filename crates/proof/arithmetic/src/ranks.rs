//! The item at a place of a sorted list, for a list whose order is not known.

use crate::folds::NESTED;
use crate::terms::{Choice, Node};
use crate::{Fold, Term, Terms};

impl Terms {
    /// The item that has `rank` items before it, if those at the indices of `low..<end` that pass a test are sorted. If
    /// there is none, it is any number.
    pub fn ranked(&mut self, [low, end]: [Term; 2], test: Term, item: Term, rank: Term) -> Term {
        if ![low, end, rank].iter().all(|&it| self.is_closed(it)) || !self.is_a_fold(low, end, &[test, item]) {
            return self.give_up(NESTED);
        }
        self.make(Node::Ranked(Choice { low, end, test, key: item }, rank))
    }

    /// What defines such an item: at most `rank` items are less, and more than `rank` are no greater.
    pub(crate) fn has_rank(&mut self, own: Term, Choice { low, end, test, key }: Choice, rank: Term) -> Term {
        let [all, less, no_greater] = [self.truth(true), self.less(key, own), self.at_most(key, own)].map(|counts| {
            let counts = self.and(test, counts);
            let each = self.indicator(counts);
            self.total(Fold::Sum, low, end, each)
        });
        let zero = self.int(0);
        let (exists, fits) = (self.within(zero, rank, all), self.within(less, rank, no_greater));
        self.implies(exists, fits)
    }
}
