//! Statements that are true of all integers and lists, and that a solution breaks.
//!
//! The solution only says which to try. Each function that makes one has its statement beside it.

mod bits;
mod candidates;
mod choices;
mod counts;
mod functions;
mod prefixes;
mod products;
mod steps;
mod two_powers;
mod witnesses;
mod xors;

use rustc_hash::FxHashSet;

use crate::terms::Node;
use crate::{Model, Term, Terms};

/// A number that is no sum.
#[derive(Clone, Copy)]
pub(crate) struct Atom {
    pub term: Term,
    /// 0 if it is in the formula, and otherwise one more than that of the atoms whose lemma brought it in.
    pub generation: u32,
    pub value: i128,
}

pub(crate) struct Lemmas<'a> {
    pub terms: &'a mut Terms,
    pub model: &'a Model,
    pub atoms: &'a [Atom],
    /// Those that have been added.
    pub known: &'a mut FxHashSet<Term>,
    /// Each with the generation of the atoms that it brings in.
    pub found: Vec<(Term, u32)>,
    pub steps: u64,
}

/// A stage is tried only if the earlier ones find nothing, since it brings in more atoms.
pub(crate) const STAGES: &[fn(&mut Lemmas<'_>)] = &[
    |it| {
        it.congruences();
        it.ascents();
        it.products();
        it.xors();
        it.natural_xors();
        it.neighbouring_prefixes(0);
        it.instances(2, false);
    },
    |it| {
        it.instances(0, true);
        it.top_bits();
        it.two_powers();
        it.bits();
    },
    |it| {
        it.neighbouring_prefixes(2);
        it.prefixes_at_items(0);
    },
    |it| it.counts_below(),
    |it| {
        it.witnesses(0, false);
        it.witnesses_of_split_sums();
    },
    |it| it.steps_between(1, false),
    |it| it.steps_between(0, true),
    |it| {
        it.instances(1, true);
        it.prefixes_at_items(1);
    },
    |it| {
        it.steps_between(1, true);
        it.residues_of_products();
        it.sizes_of_xors();
        it.witnesses(0, true);
    },
    |it| it.witnesses(1, false),
    |it| {
        it.instances(2, true);
        it.prefixes_at_items(2);
    },
    |it| it.witnesses(1, true),
    |it| {
        it.instances(4, false);
        it.neighbouring_prefixes(3);
    },
    |it| it.witnesses(2, false),
    |it| {
        it.instances(3, true);
        it.prefixes_at_items(3);
    },
];

impl Lemmas<'_> {
    fn value(&self, term: Term) -> Option<i128> {
        self.model.value(self.terms, term)
    }

    /// Adds that `follows` holds wherever all of `given` do, unless the solution is known to meet that.
    fn offer<const N: usize>(&mut self, generation: u32, given: [Term; N], follows: Term) {
        self.steps += 60;
        let given = self.terms.all(given);
        let lemma = self.terms.implies(given, follows);
        if self.value(lemma) != Some(1) && self.known.insert(lemma) {
            self.found.push((lemma, generation));
        }
    }

    /// Adds a lemma even if the solution meets it, for the sake of the atoms that it brings in.
    fn require(&mut self, generation: u32, given: Term, follows: Term) {
        self.steps += 60;
        let lemma = self.terms.implies(given, follows);
        self.found.extend(self.known.insert(lemma).then_some((lemma, generation)));
    }

    /// The atoms for which `select` gives something.
    fn atoms<T>(&self, select: impl Fn(&Node) -> Option<T>) -> Vec<(Atom, T)> {
        self.atoms.iter().filter_map(|atom| Some((*atom, select(self.terms.node(atom.term))?))).collect()
    }

    /// The same for atoms that are functions of one number: each function, with its atoms and their arguments in
    /// ascending order of the arguments' values.
    fn by_function<F: Ord + Copy>(&self, select: impl Fn(&Node) -> Option<(F, Term)>) -> Vec<(F, Vec<Point>)> {
        let point = |(atom, (function, place))| Some((function, Point { atom, place, at: self.value(place)? }));
        let mut all = Vec::from_iter(self.atoms(select).into_iter().filter_map(point));
        all.sort_by_key(|(function, point)| (*function, point.at, point.atom.generation));
        all.chunk_by(|a, b| a.0 == b.0).map(|own| (own[0].0, own.iter().map(|it| it.1).collect())).collect()
    }
}

/// A function at one place, whose value in the solution is `at`.
#[derive(Clone, Copy)]
struct Point {
    atom: Atom,
    place: Term,
    at: i128,
}

/// The points that have different places, each the earliest of those that share it.
fn distinct(points: &[Point]) -> Vec<Point> {
    points.chunk_by(|a, b| a.at == b.at).map(|same| same[0]).collect()
}
