//! Lemmas on the totals of prefixes.

use super::{Lemmas, Point, distinct};
use crate::terms::Node;
use crate::{Fold, Term};

/// Prefixes that differ by no more items than this are related item by item.
const NEAR: i128 = 3;

impl Lemmas<'_> {
    pub(super) fn prefixes(&self) -> Vec<((Fold, Term), Vec<Point>)> {
        self.by_function(
            |node| if let Node::Prefix(fold, body, end) = *node { Some(((fold, body), end)) } else { None },
        )
    }

    /// Relates each prefix to the next. Items come in only for prefixes up to a generation.
    pub(super) fn neighbouring_prefixes(&mut self, oldest: u32) {
        for ((fold, body), points) in self.prefixes() {
            for pair in distinct(&points).windows(2) {
                let [low, end] = [pair[0], pair[1]];
                let (length, generation) = (end.at - low.at, low.atom.generation.max(end.atom.generation));
                let is_known = |at: i128| self.model.value_at(self.terms, body, Some(at)).is_some();
                if length <= NEAR && (generation <= oldest || (low.at..end.at).all(is_known)) {
                    self.item_by_item((fold, body), [low.place, end.place], length, generation);
                } else if fold == Fold::Sum {
                    self.within_bounds(body, low.place, end.place);
                }
            }
        }
    }

    /// If no item is negative from index 0 on, then neither is the xor of a prefix that ends there.
    pub(super) fn natural_xors(&mut self) {
        for ((_, body), points) in self.prefixes().into_iter().filter(|it| it.0.0 == Fold::Xor) {
            for point in points.into_iter().filter(|point| point.atom.value < 0 && point.at >= 0) {
                // No formula has this variable, so it stands for any natural number.
                let any_place = self.terms.make(Node::Variable(0, true));
                let item = self.terms.at(body, any_place);
                if self.terms.is_natural(item) {
                    let [given, follows] = [point.place, point.atom.term].map(|it| self.terms.reaches(it, 0));
                    self.offer(0, [given], follows);
                }
            }
        }
    }

    /// A range of some constant length has the total of its items.
    fn item_by_item(&mut self, (fold, body): (Fold, Term), [low, end]: [Term; 2], length: i128, generation: u32) {
        let mut total = self.terms.make(Node::Prefix(fold, body, low));
        for offset in 0..length {
            let place = self.terms.shifted(low, offset);
            let item = self.terms.at(body, place);
            total = self.terms.combined(fold, total, item);
        }
        let (past, whole) = (self.terms.shifted(low, length), self.terms.make(Node::Prefix(fold, body, end)));
        let (given, follows) = (self.terms.equal(past, end), self.terms.equal(whole, total));
        self.offer(generation + u32::from(self.terms.as_truth(given).is_none()), [given], follows);
    }

    /// A sum lies between its length times the least that an item can be, and its length times the most.
    fn within_bounds(&mut self, body: Term, low: Term, end: Term) {
        let (total, length) = (self.terms.between(Fold::Sum, body, low, end), self.terms.subtract(end, low));
        let given = self.terms.reaches(length, 0);
        for (bound, sign) in self.terms.bounds(body).into_iter().zip([1, -1]) {
            let Some(bound) = bound else { continue };
            let excess = self.terms.add_times(total, -bound, length);
            let excess = self.terms.scaled(sign, excess);
            let follows = self.terms.reaches(excess, 0);
            self.offer(0, [given], follows);
        }
    }

    /// Brings in the prefixes on either side of each known item up to a generation.
    pub(super) fn prefixes_at_items(&mut self, oldest: u32) {
        for (function, points) in self.prefixes() {
            let mut done = Vec::new();
            for (at, generation, index) in self.indices_of_items(&[function.1], oldest) {
                let has = |at: i128| points.iter().any(|point| point.at == at);
                let is_inside = (points[0].at..points[points.len() - 1].at).contains(&at);
                if is_inside && !(has(at) && has(at + 1)) && !done.contains(&at) {
                    done.push(at);
                    let next = self.terms.shifted(index, 1);
                    self.item_by_item(function, [index, next], 1, generation + 1);
                }
            }
        }
    }
}
