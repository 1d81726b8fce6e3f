//! The store of terms, in which equal terms are one.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::linear::{Linear, modest};

/// A number or a condition in some [`Terms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub(crate) u32);

/// Any function from the integers to the integers, which gives the items of a list by their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct List {
    pub(crate) number: u32,
    pub(crate) is_natural: bool,
    pub(crate) is_ascending: bool,
}

/// A way to combine numbers that can be undone, so that a range has the total of one prefix less that of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fold {
    /// `+`.
    Sum,
    /// `^`.
    Xor,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// None of its terms is a sum.
    Sum(Linear<Term>),
    /// Its number, and whether it is natural.
    Variable(u32, bool),
    /// The variable of a fold that is being built. A finished fold calls its own 0.
    Index(u32),
    Item(List, Term),
    If(Term, Term, Term),
    /// Rounded down. Where the divisor is not positive, this and the remainder may be anything.
    Quotient(Term, Term),
    Remainder(Term, Term),
    Product(Term, Term),
    Xor(Vec<Term>),
    OfBits(BitFunction, Term),
    /// The total of the first term from index 0 to just before the second. Below 0 it is undone in the same way.
    Prefix(Fold, Term, Term),
    Choice(Choice),
    /// The key that has this place among those of the passing indices, in ascending order. It depends on no index.
    Ranked(Choice, Term),
    True,
    /// Its sum has no common divisor, and starts with a positive weight.
    AtMostZero(Term),
    Not(Term),
    All(Vec<Term>),
}

/// A function of a number in base 2. Outside its domain it is some natural number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BitFunction {
    /// The lowest bit of a positive number.
    Lowbit,
    /// How many zeros a positive number ends with.
    TrailingZeros,
    /// How many digits a positive number has.
    Length,
    /// How many ones a natural number has.
    Ones,
    /// Two to the power of a natural number.
    Power,
}

impl BitFunction {
    /// `None` outside its domain, or if the value is too large.
    pub(crate) fn at(self, number: i128) -> Option<i128> {
        match self {
            BitFunction::Lowbit => (number > 0).then(|| 1 << number.trailing_zeros()),
            BitFunction::TrailingZeros => (number > 0).then(|| number.trailing_zeros().into()),
            BitFunction::Length => (number > 0).then(|| (number.ilog2() + 1).into()),
            BitFunction::Ones => (number >= 0).then(|| number.count_ones().into()),
            BitFunction::Power => (0..100).contains(&number).then(|| 1 << number),
        }
    }
}

/// An index in `low..<end` that passes the test and has the greatest key, or any number if none passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    pub low: Term,
    pub end: Term,
    pub test: Term,
    pub key: Term,
}

/// The least and the greatest that a number can be, where its form shows them.
pub(crate) type Bounds = [Option<i128>; 2];

struct Entry {
    node: Node,
    /// A bit for each index that it depends on.
    indices: u32,
    bounds: Bounds,
}

/// Terms, which are simplified as they are made.
#[derive(Default)]
pub struct Terms {
    entries: Vec<Entry>,
    known: FxHashMap<Node, Term>,
    names: u32,
    /// The total, the range and the body of each sum that has become several.
    pub(crate) split_sums: Vec<[Term; 4]>,
    /// Why some term is not what was asked for. Nothing is refuted after that.
    pub(crate) obstacle: Option<&'static str>,
}

/// More terms than this come only from a case split that has got out of hand.
const MOST_TERMS: usize = 400_000;

impl Node {
    /// The operands, apart from those that are functions of its own index.
    pub fn operands(&self) -> Vec<Term> {
        match self {
            Node::Variable(..) | Node::Index(_) | Node::Ranked(..) | Node::True => Vec::new(),
            Node::Sum(sum) => sum.terms.iter().map(|term| term.0).collect(),
            Node::Item(_, a) | Node::OfBits(_, a) | Node::Prefix(_, _, a) => vec![*a],
            Node::AtMostZero(a) | Node::Not(a) => vec![*a],
            Node::Quotient(a, b) | Node::Remainder(a, b) | Node::Product(a, b) => vec![*a, *b],
            Node::Choice(choice) => vec![choice.low, choice.end],
            Node::If(a, b, c) => vec![*a, *b, *c],
            Node::Xor(all) | Node::All(all) => all.clone(),
        }
    }
}

impl Terms {
    pub(crate) fn make(&mut self, node: Node) -> Term {
        if let Some(&term) = self.known.get(&node) {
            return term;
        }
        if self.entries.len() == MOST_TERMS {
            self.obstacle = Some("the formula has too many cases");
        }
        let own = if let Node::Index(depth) = node { 1 << depth } else { 0 };
        let indices = node.operands().into_iter().fold(own, |all, operand| all | self.indices(operand));
        let (term, bounds) = (Term(self.entries.len() as u32), self.bounds_of(&node));
        self.known.insert(node.clone(), term);
        self.entries.push(Entry { node, indices, bounds });
        term
    }

    /// A stand-in for a term that cannot be made.
    pub(crate) fn give_up(&mut self, obstacle: &'static str) -> Term {
        self.obstacle.get_or_insert(obstacle);
        self.int(0)
    }

    pub(crate) fn node(&self, term: Term) -> &Node {
        &self.entries[term.0 as usize].node
    }

    pub(crate) fn indices(&self, term: Term) -> u32 {
        self.entries[term.0 as usize].indices
    }

    /// Whether it depends on no index.
    pub fn is_closed(&self, term: Term) -> bool {
        self.indices(term) == 0
    }

    /// Whether it is the same in each round of a fold. It may depend on the loops around that.
    pub(crate) fn is_fixed(&self, term: Term) -> bool {
        !self.uses_index(term, 0)
    }

    /// Whether it depends on the index of this depth.
    pub fn uses_index(&self, term: Term, depth: u32) -> bool {
        self.indices(term) >> depth & 1 == 1
    }

    pub(crate) fn bounds(&self, term: Term) -> Bounds {
        self.entries[term.0 as usize].bounds
    }

    /// Whether its form shows that it is never negative.
    pub fn is_natural(&self, term: Term) -> bool {
        self.bounds(term)[0].is_some_and(|low| low >= 0)
    }

    /// Whether it is a condition, as opposed to a number.
    pub fn is_condition(&self, term: Term) -> bool {
        matches!(self.node(term), Node::True | Node::AtMostZero(_) | Node::Not(_) | Node::All(_))
    }

    /// How many there are.
    pub(crate) fn count(&self) -> usize {
        self.entries.len()
    }

    /// The terms within these that depend on index 0, each once, outer ones first.
    pub(crate) fn open_terms(&self, roots: &[Term]) -> Vec<Term> {
        let (mut pending, mut seen, mut all) = (roots.to_vec(), FxHashSet::default(), Vec::new());
        while let Some(term) = pending.pop() {
            if !self.is_fixed(term) && seen.insert(term) {
                all.push(term);
                pending.extend(self.node(term).operands().into_iter().rev());
            }
        }
        all
    }

    fn fresh_name(&mut self) -> u32 {
        self.names += 1;
        self.names
    }

    /// A new variable of either sign.
    pub fn integer(&mut self) -> Term {
        let name = self.fresh_name();
        self.make(Node::Variable(name, false))
    }

    /// A new variable that is never negative.
    pub fn natural(&mut self) -> Term {
        let name = self.fresh_name();
        self.make(Node::Variable(name, true))
    }

    /// A new list. What is said of it holds at all places, so a real one goes on with its first and its last item.
    pub fn list(&mut self, is_natural: bool, is_ascending: bool) -> List {
        List { number: self.fresh_name(), is_natural, is_ascending }
    }

    /// The item at a place.
    pub fn item(&mut self, list: List, place: Term) -> Term {
        self.make(Node::Item(list, place))
    }

    /// The variable of a fold. A fold is made from terms in index 0, and the others serve while those are built.
    pub fn index(&mut self, depth: u32) -> Term {
        if depth < u32::BITS { self.make(Node::Index(depth)) } else { self.give_up("loops nest too deeply") }
    }

    pub(crate) fn bounds_of_sum(&self, sum: &Linear<Term>) -> Bounds {
        [0, 1].map(|side| {
            sum.terms.iter().try_fold(sum.constant, |total, &(term, weight)| {
                let bound = self.bounds(term)[side ^ usize::from(weight < 0)]?;
                modest(total.checked_add(bound.checked_mul(weight)?))
            })
        })
    }

    fn bounds_of(&self, node: &Node) -> Bounds {
        let natural_if = |is_natural: bool| [is_natural.then_some(0), None];
        // Numbers from 0 to some 2^k - 1 stay there under xor.
        let of_xor = |all: &[Term]| {
            let most = all.iter().try_fold(0, |most, &it| Some(most.max(self.bounds(it)[1]?)));
            let most = most.map(|most: i128| (most as u128 + 1).next_power_of_two() as i128 - 1);
            if all.iter().all(|&it| self.is_natural(it)) { [Some(0), modest(most)] } else { [None; 2] }
        };
        match *node {
            Node::Sum(ref sum) => self.bounds_of_sum(sum),
            Node::Variable(_, is_natural) | Node::Item(List { is_natural, .. }, _) => natural_if(is_natural),
            Node::If(_, a, b) => {
                let ([a_low, a_high], [b_low, b_high]) = (self.bounds(a), self.bounds(b));
                [a_low.zip(b_low).map(|(a, b)| a.min(b)), a_high.zip(b_high).map(|(a, b)| a.max(b))]
            }
            Node::Quotient(a, b) => match self.as_int(b) {
                Some(divisor @ 1..) => self.bounds(a).map(|bound| Some(bound?.div_euclid(divisor))),
                _ => natural_if(self.is_natural(a)),
            },
            Node::Remainder(_, b) => [Some(0), self.as_int(b).filter(|&it| it > 0).map(|divisor| divisor - 1)],
            Node::Product(a, b) => natural_if(self.is_natural(a) && self.is_natural(b)),
            Node::Xor(ref all) => of_xor(all),
            Node::Prefix(Fold::Xor, body, _) => of_xor(&[body]),
            Node::OfBits(..) => natural_if(true),
            _ => [None; 2],
        }
    }

    /// The value, if it is a constant number.
    pub fn as_int(&self, term: Term) -> Option<i128> {
        if let Node::Sum(sum) = self.node(term) { sum.terms.is_empty().then_some(sum.constant) } else { None }
    }

    /// A constant.
    pub fn int(&mut self, value: i128) -> Term {
        self.sum(modest(Some(value)).map(Linear::constant))
    }

    pub(crate) fn linear(&self, term: Term) -> Linear<Term> {
        if let Node::Sum(sum) = self.node(term) { sum.clone() } else { Linear::of(term) }
    }

    /// `None` stands for a sum that has overflowed.
    pub(crate) fn sum(&mut self, sum: Option<Linear<Term>>) -> Term {
        match sum {
            None => self.give_up("a number has more than 120 bits"),
            Some(Linear { ref terms, constant: 0 }) if let [(only, 1)] = terms[..] => only,
            Some(sum) => self.make(Node::Sum(sum)),
        }
    }
}
