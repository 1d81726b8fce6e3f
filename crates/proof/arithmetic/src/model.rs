//! A solution in which items, folds, products and xors are numbers of their own.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::terms::Node;
use crate::{Fold, List, Term, Terms};

/// Values that meet a formula and the lemmas that were tried. They may belong to no real lists, and so are only a hint.
pub struct Model {
    atoms: FxHashMap<Term, i128>,
    items: BTreeMap<(List, i128), i128>,
    prefixes: FxHashMap<(Fold, Term, i128), i128>,
}

impl Model {
    pub(crate) fn new(terms: &Terms, order: &[Term], atoms: FxHashMap<Term, i128>) -> Model {
        let mut model = Model { atoms, items: BTreeMap::new(), prefixes: FxHashMap::default() };
        for atom in order {
            if let Node::Item(list, place) = *terms.node(*atom)
                && let Some(place) = model.value(terms, place)
            {
                model.items.insert((list, place), model.atoms[atom]);
            }
        }
        // These are known only within a function of an index: elsewhere a lemma has to bring in the atom.
        for atom in order {
            if let Node::Prefix(fold, body, end) = *terms.node(*atom)
                && let Some(end) = model.value(terms, end)
            {
                model.prefixes.insert((fold, body, end), model.atoms[atom]);
            }
        }
        model
    }

    /// The items of a list that it knows, with their places, ascending.
    pub fn items(&self, list: List) -> impl Iterator<Item = (i128, i128)> {
        self.items.range((list, i128::MIN)..=(list, i128::MAX)).map(|(&(_, place), &item)| (place, item))
    }

    /// The value of a term, with 1 and 0 for true and false, if it follows from those that are known.
    pub fn value(&self, terms: &Terms, term: Term) -> Option<i128> {
        self.value_at(terms, term, None)
    }

    /// The same, where index 0 has a value.
    pub(crate) fn value_at(&self, terms: &Terms, term: Term, index: Option<i128>) -> Option<i128> {
        if let Some(&value) = self.atoms.get(&term) {
            return Some(value);
        }
        let of = |operand: Term| self.value_at(terms, operand, index);
        let positive = |operand: Term| of(operand).filter(|&value| value > 0);
        match *terms.node(term) {
            Node::Sum(ref sum) => sum
                .terms
                .iter()
                .try_fold(sum.constant, |total, &(own, weight)| total.checked_add(of(own)?.checked_mul(weight)?)),
            Node::Index(0) => index,
            Node::Item(list, place) => self.items.get(&(list, of(place)?)).copied(),
            Node::If(test, a, b) => of(if of(test)? == 1 { a } else { b }),
            Node::Quotient(a, b) => Some(of(a)?.div_euclid(positive(b)?)),
            Node::Remainder(a, b) => Some(of(a)?.rem_euclid(positive(b)?)),
            Node::Product(a, b) => of(a)?.checked_mul(of(b)?),
            Node::Xor(ref all) => all.iter().try_fold(0, |total, &own| Some(total ^ of(own)?)),
            Node::OfBits(function, a) => function.at(of(a)?),
            Node::Prefix(fold, body, end) if !terms.is_closed(term) => {
                self.prefixes.get(&(fold, body, of(end)?)).copied()
            }
            Node::Variable(..) | Node::Index(_) | Node::Prefix(..) | Node::Choice(_) | Node::Ranked(..) => None,
            Node::True => Some(1),
            Node::AtMostZero(number) => Some((of(number)? <= 0).into()),
            Node::Not(test) => Some(1 - of(test)?),
            Node::All(ref all) => {
                let mut truth = Some(1);
                for &own in all {
                    match of(own) {
                        Some(0) => return Some(0),
                        None => truth = None,
                        _ => {}
                    }
                }
                truth
            }
        }
    }
}
