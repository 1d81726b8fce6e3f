//! The lemma by which two items far apart show that some two close ones between them differ.

use super::{Lemmas, Point, distinct};
use crate::terms::Node;
use crate::{List, Term};

/// Items are close if their places differ by no more than this.
const LONGEST_STRIDE: i128 = 2;

/// A list that some fold or choice reads at two close places.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Reading {
    list: List,
    stride: i128,
    /// For a choice, the first place that it reads, and the last.
    span: Option<[Term; 2]>,
}

impl Lemmas<'_> {
    fn readings(&mut self) -> Vec<Reading> {
        let bodies = self.atoms(|node| match *node {
            Node::Choice(choice) => Some((choice.test, Some([choice.low, choice.end]))),
            Node::Prefix(_, body, _) => Some((body, None)),
            _ => None,
        });
        let mut all = Vec::new();
        for (_, (body, range)) in bodies.into_iter().filter(|it| it.0.generation == 0) {
            let (reads, terms) = (self.terms.reads(&[body]), &mut *self.terms);
            for &(list, sign, offset) in &reads {
                let is_read = |stride: &i128| reads.contains(&(list, sign, terms.shifted(offset, *stride)));
                let Some(stride) = (1..=LONGEST_STRIDE).find(is_read) else { continue };
                let span = range.filter(|_| sign > 0).map(|[low, end]| {
                    let last = terms.shifted(end, stride - 1);
                    [low, last].map(|index| terms.add(index, offset))
                });
                all.push(Reading { list, stride, span });
            }
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Relates each known item up to a generation to the next that some strides lead to. The step is sought between the
    /// two if it `is_narrow`, and otherwise in all that a choice reads, so that one witness serves for every pair.
    pub(super) fn steps_between(&mut self, oldest: u32, is_narrow: bool) {
        let items = self.items();
        for Reading { list, stride, span } in self.readings().into_iter().filter(|it| is_narrow || it.span.is_some()) {
            let points = items.iter().filter(|it| it.0 == list).flat_map(|it| distinct(&it.1));
            let mut points = Vec::from_iter(points.filter(|point| point.atom.generation <= oldest));
            points.sort_by_key(|point| point.at.rem_euclid(stride));
            for pair in points.windows(2) {
                let distance = pair[1].at - pair[0].at;
                let span = span.filter(|_| !is_narrow).unwrap_or([pair[0].place, pair[1].place]);
                // Ascending items that all differ rise by at least 1 a place.
                for slope in (0..=list.is_ascending.into()).filter(|_| distance > 0 && distance % stride == 0) {
                    if !is_narrow || distance > stride {
                        self.mean_step((list, stride, slope), [pair[0], pair[1]], span);
                    }
                }
            }
        }
    }

    /// If a list rises by more than `slope` a place over a whole number of strides, it does so over one stride within
    /// any span that holds those. The same holds for less.
    fn mean_step(
        &mut self,
        (list, stride, slope): (List, i128, i128),
        [low, high]: [Point; 2],
        [first, last]: [Term; 2],
    ) {
        let sign = (high.atom.value - low.atom.value - slope * (high.at - low.at)).signum();
        if sign == 0 {
            return;
        }
        let terms = &mut *self.terms;
        let index = terms.index(0);
        let (next, end) = (terms.shifted(index, stride), terms.shifted(last, 1 - stride));
        let [given, test] = [[low.place, high.place], [index, next]].map(|places: [Term; 2]| {
            let [first, last] = places.map(|place| {
                let item = terms.item(list, place);
                terms.add_times(item, -slope, place)
            });
            if sign > 0 { terms.less(first, last) } else { terms.less(last, first) }
        });
        let distance = terms.subtract(high.place, low.place);
        let rest = terms.modulo(distance, stride);
        let [a, b, c] =
            [(first, low.place), (low.place, high.place), (high.place, last)].map(|it| terms.at_most(it.0, it.1));
        let (given, follows) = ([a, b, c, terms.is(rest, 0), given], terms.exists(first, end, test));
        self.offer(low.atom.generation.max(high.atom.generation) + 1, given, follows);
    }
}
