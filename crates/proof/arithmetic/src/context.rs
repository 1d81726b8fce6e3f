//! Simplifying each part of a conjunction by the inequalities that stand before it.
//!
//! The ends of a fold that a move has cut are nests of `min` and `max`. Where the move is legal their order is known,
//! and each nest that is settled here spares the solver its cases. `a and b` becomes `a and c`, where `b` and `c` agree
//! wherever `a` holds, so the formula keeps its meaning.

use rustc_hash::FxHashMap;

use crate::linear::Linear;
use crate::terms::Node;
use crate::{Fold, Term, Terms};

/// The most facts that are added up to settle one comparison.
const LONGEST_CHAIN: u32 = 4;

/// Once this many steps are spent, no more comparisons are settled.
const MOST_STEPS: u64 = 3_000_000;

struct Context<'t> {
    terms: &'t mut Terms,
    /// Sums that are at most 0.
    facts: Vec<Linear<Term>>,
    /// What terms have become, each by some of the facts.
    done: FxHashMap<Term, Term>,
    /// What defines each ranked item that has been met, where the facts of that moment hold.
    definitions: Vec<Term>,
    steps: u64,
}

impl Terms {
    /// A condition with the same meaning, which also defines its ranked items, and the steps that this took.
    pub(crate) fn in_context(&mut self, test: Term) -> (Term, u64) {
        let mut context = Context::new(self);
        let test = context.conjunction(test, true);
        let Context { definitions, steps, .. } = context;
        (self.all(definitions.into_iter().chain([test])), steps)
    }

    /// Functions of index 0 that agree with these throughout `low..<end`.
    pub(crate) fn in_range(&mut self, low: Term, end: Term, bodies: [Term; 2]) -> [Term; 2] {
        let index = self.index(0);
        // Only a fold within has ends to settle, and other bodies keep the form that they have elsewhere.
        if !self.open_terms(&bodies).into_iter().any(|term| matches!(self.node(term), Node::Prefix(..))) {
            return bodies;
        }
        let sides = [self.at_most(low, index), self.less(index, end)];
        let mut context = Context::new(self);
        context.facts = sides.into_iter().filter_map(|side| context.terms.as_inequality(side)).collect();
        bodies.map(|body| context.simplified(body))
    }

    /// A sum with the item in place of two prefixes that depend on index 0 and differ by that item alone.
    fn with_single_items(&mut self, mut sum: Term) -> Term {
        for (term, weight) in self.linear(sum).terms {
            let &Node::Prefix(Fold::Sum, body, end) = self.node(term) else { continue };
            if self.is_fixed(term) {
                continue;
            }
            let next = self.shifted(end, 1);
            let longer = self.make(Node::Prefix(Fold::Sum, body, next));
            let own = self.subtract(longer, term);
            if self.linear(own).terms.iter().all(|it| self.linear(sum).weight_of(it.0) == -weight * it.1) {
                let (rest, item) = (self.add_times(sum, weight, own), self.at(body, end));
                sum = self.add_times(rest, -weight, item);
            }
        }
        sum
    }
}

impl<'t> Context<'t> {
    fn new(terms: &'t mut Terms) -> Context<'t> {
        Context { terms, facts: Vec::new(), done: FxHashMap::default(), definitions: Vec::new(), steps: 0 }
    }

    /// It leaves the conjuncts among the facts. A denied conjunction within the outermost has facts of its own.
    fn conjunction(&mut self, test: Term, is_outermost: bool) -> Term {
        let Node::All(mut each) = self.terms.node(test).clone() else { return self.simplified(test) };
        // Among inequalities the older are the plainer.
        each.sort_by_cached_key(|&own| (self.terms.as_inequality(own).is_none(), own));
        for own in &mut each {
            *own = match *self.terms.node(*own) {
                Node::Not(inner) if is_outermost && matches!(self.terms.node(inner), Node::All(_)) => {
                    let (count, done) = (self.facts.len(), self.done.clone());
                    self.steps += done.len() as u64;
                    let inner = self.conjunction(inner, false);
                    self.facts.truncate(count);
                    self.done = done;
                    self.terms.not(inner)
                }
                _ => self.simplified(*own),
            };
            self.facts.extend(self.terms.as_inequality(*own));
        }
        self.terms.all(each)
    }

    fn simplified(&mut self, term: Term) -> Term {
        if let Some(&new) = self.done.get(&term) {
            return new;
        }
        let node = self.terms.node(term).clone();
        // A choice with other ends would be another choice.
        let old = if matches!(node, Node::Choice(_)) { Vec::new() } else { node.operands() };
        self.steps += 20;
        let new = Vec::from_iter(old.iter().map(|&operand| self.simplified(operand)));
        let remade = match node {
            _ if new == old => term,
            // The lemmas on a common factor need the others whole.
            Node::Product(..) => self.terms.multiply(new[0], new[1]),
            _ => self.terms.remade(term, new),
        };
        let settled = self.settled(remade);
        self.done.insert(term, settled);
        if let Node::Ranked(items, rank) = node {
            let definition = self.terms.has_rank(term, items, rank);
            self.define(definition);
        }
        settled
    }

    fn define(&mut self, definition: Term) {
        let follows = self.simplified(definition);
        let given = Vec::from_iter(self.facts.iter().map(|fact| {
            let number = self.terms.sum(Some(fact.clone()));
            self.terms.at_most_zero(number)
        }));
        let given = self.terms.all(given);
        self.definitions.push(self.terms.implies(given, follows));
    }

    fn settled(&mut self, term: Term) -> Term {
        let (cases, test) = match *self.terms.node(term) {
            Node::AtMostZero(_) | Node::Not(_) => ([true, false].map(|truth| self.terms.truth(truth)), term),
            Node::If(test, a, b) => ([a, b], test),
            Node::Sum(_) => return self.terms.with_single_items(term),
            _ => return term,
        };
        // A branch drops out if it cannot be taken, or is taken only where it ties with the other.
        for (denial, [own, other]) in [(self.terms.not(test), cases), (test, [cases[1], cases[0]])] {
            let Some(fact) = self.terms.as_inequality(denial) else { continue };
            let is_settled = if term == test {
                Linear::constant(1).plus(-1, &fact).is_some_and(|sum| self.shows(&sum, LONGEST_CHAIN))
            } else {
                self.facts.push(fact);
                let ties = [(own, other), (other, own)].into_iter().all(|(a, b)| {
                    let excess = self.terms.linear(a).plus(-1, &self.terms.linear(b));
                    excess.is_some_and(|sum| self.shows(&sum, LONGEST_CHAIN))
                });
                self.facts.pop();
                ties
            };
            if is_settled {
                return own;
            }
        }
        term
    }

    /// Whether a sum is at most 0 because it is a few positive multiples of facts, and a rest whose form shows that.
    fn shows(&mut self, sum: &Linear<Term>, chain: u32) -> bool {
        self.steps += 10 + self.facts.len() as u64;
        if self.terms.bounds_of_sum(sum)[1].is_some_and(|most| most <= 0) {
            return true;
        }
        let is_unbounded =
            |&&(term, weight): &&(Term, i128)| self.terms.bounds(term)[usize::from(weight > 0)].is_none();
        let worst = sum.terms.iter().find(is_unbounded).or(sum.terms.first());
        let Some(&(term, weight)) = worst.filter(|_| chain > 0 && self.steps < MOST_STEPS) else { return false };
        (0..self.facts.len()).any(|at| {
            let own = self.facts[at].weight_of(term);
            let fits = own.signum() == weight.signum() && weight % own == 0;
            fits && sum.plus(-(weight / own), &self.facts[at]).is_some_and(|rest| self.shows(&rest, chain - 1))
        })
    }
}
