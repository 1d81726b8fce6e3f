//! Lemmas on items and other functions of one number.

use super::{Lemmas, Point, distinct};
use crate::terms::Node;
use crate::{List, Term};

impl Lemmas<'_> {
    pub(super) fn items(&self) -> Vec<(List, Vec<Point>)> {
        self.by_function(|node| if let Node::Item(list, place) = *node { Some((list, place)) } else { None })
    }

    /// A function has one value at one place.
    pub(super) fn congruences(&mut self) {
        let items = self.items().into_iter().map(|it| it.1);
        let of_bits = self.of_bits().into_iter().map(|it| it.1);
        let functions = Vec::from_iter(items.chain(of_bits).chain(self.prefixes().into_iter().map(|it| it.1)));
        for same in functions.iter().flat_map(|points| points.chunk_by(|a, b| a.at == b.at)) {
            for other in same.iter().filter(|other| other.atom.value != same[0].atom.value) {
                let given = self.terms.equal(same[0].place, other.place);
                let follows = self.terms.equal(same[0].atom.term, other.atom.term);
                self.offer(other.atom.generation, [given], follows);
            }
        }
    }

    /// In an ascending list, a later item is no less.
    pub(super) fn ascents(&mut self) {
        for (_, points) in self.items().into_iter().filter(|(list, _)| list.is_ascending) {
            for pair in distinct(&points).windows(2).filter(|pair| pair[0].atom.value > pair[1].atom.value) {
                let given = self.terms.at_most(pair[0].place, pair[1].place);
                let follows = self.terms.at_most(pair[0].atom.term, pair[1].atom.term);
                self.offer(0, [given], follows);
            }
        }
    }

    /// The indices at which some functions of index 0 read an item that is known, with their values and generations.
    pub(super) fn indices_of_items(&mut self, bodies: &[Term], oldest: u32) -> Vec<(i128, u32, Term)> {
        let (items, mut all) = (self.items(), Vec::new());
        for (list, sign, offset) in self.terms.reads(bodies) {
            let points = items.iter().filter(|(own, _)| *own == list).flat_map(|(_, points)| distinct(points));
            for point in points.filter(|point| point.atom.generation <= oldest) {
                let index = self.terms.subtract(point.place, offset);
                let index = self.terms.scaled(sign, index);
                all.extend(self.value(index).map(|value| (value, point.atom.generation, index)));
            }
        }
        self.steps += 20 * (self.atoms.len() / 8 + all.len()) as u64;
        all
    }
}
