//! The formula tree, and the constructors that keep it simple.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use dashu_int::ops::{Abs, Gcd};
use grundy_automata::{BitFunction, BitOp};
use grundy_core::Int;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::linear::{floor_div, floor_mod};
use crate::{Linear, Predicate, Var};

/// A statement about natural numbers. Clones share their storage, so a formula may hold one subformula many times.
#[derive(Clone, Debug)]
pub struct Formula(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    node: Node,
    free: Vec<Var>,
    hash: u64,
}

/// The top of a formula.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// True, or false.
    Truth(bool),
    /// The sum is zero.
    Zero(Linear),
    /// The sum is zero or less.
    AtMostZero(Linear),
    /// The sum is a multiple of the number, which is at least 2.
    Divisible(Linear, u64),
    /// The third variable is the first `op` the second.
    Bits(BitOp, [Var; 3]),
    /// The second variable is this function of the first.
    Digits(BitFunction, [Var; 2]),
    /// The variables take one of these tuples of natural numbers.
    Among(Vec<Var>, Vec<Vec<Int>>),
    /// The law's automaton accepts these variables, one for each of its tracks.
    Predicate(Predicate, Vec<Var>),
    /// The formula is false.
    Not(Formula),
    /// All of two or more hold.
    All(Vec<Formula>),
    /// Any of two or more holds.
    Any(Vec<Formula>),
    /// The formula holds for some values of the variables. They may shadow variables outside.
    Exists(Vec<Var>, Formula),
}

impl Formula {
    fn new(node: Node) -> Formula {
        let mut free: Vec<Var> = match &node {
            Node::Truth(_) => Vec::new(),
            Node::Zero(sum) | Node::AtMostZero(sum) | Node::Divisible(sum, _) => sum.vars().collect(),
            Node::Bits(_, vars) => vars.to_vec(),
            Node::Digits(_, vars) => vars.to_vec(),
            Node::Among(vars, _) | Node::Predicate(_, vars) => vars.clone(),
            Node::Not(inner) => inner.free().to_vec(),
            Node::All(parts) | Node::Any(parts) => parts.iter().flat_map(Formula::free).copied().collect(),
            Node::Exists(bound, body) => body.free().iter().copied().filter(|var| !bound.contains(var)).collect(),
        };
        free.sort_unstable();
        free.dedup();
        Formula(Arc::new(Shared { hash: FxBuildHasher.hash_one(&node), node, free }))
    }

    /// Its top.
    pub fn node(&self) -> &Node {
        &self.0.node
    }

    /// Its free variables, ascending.
    pub fn free(&self) -> &[Var] {
        &self.0.free
    }

    /// Its truth, if that is plain without deciding anything.
    pub fn as_truth(&self) -> Option<bool> {
        if let Node::Truth(truth) = self.node() { Some(*truth) } else { None }
    }

    /// True, or false.
    pub fn truth(truth: bool) -> Formula {
        Formula::new(Node::Truth(truth))
    }

    /// The sum is zero. For sums that came from a translator, use [`Translator::equal`](crate::Translator::equal).
    pub fn zero(sum: Linear) -> Formula {
        let Some(divisor) = common_divisor(&sum) else { return Formula::truth(sum.constant().is_zero()) };
        let divisor = divisor * sum.terms()[0].1.signum();
        let reduced = sum.map(|number| number / &divisor);
        let is_positive = *reduced.constant() > Int::ZERO && all_weights(&reduced, Int::ONE);
        match is_positive || !(sum.constant() % divisor).is_zero() {
            true => Formula::truth(false),
            false => Formula::new(Node::Zero(reduced)),
        }
    }

    /// The sum is zero or less. For sums that came from a translator, use
    /// [`Translator::at_most`](crate::Translator::at_most).
    pub fn at_most_zero(sum: Linear) -> Formula {
        let holds_at_zero = *sum.constant() <= Int::ZERO;
        match common_divisor(&sum) {
            Some(divisor) if !all_weights(&sum, if holds_at_zero { Int::NEG_ONE } else { Int::ONE }) => {
                Formula::new(Node::AtMostZero(sum.map(|number| -floor_div(&-number, &divisor))))
            }
            _ => Formula::truth(holds_at_zero),
        }
    }

    /// The sum is a multiple of `modulus`, which is positive.
    pub fn divisible(sum: &Linear, modulus: u64) -> Formula {
        let (whole, half) = (Int::from(modulus), Int::from((modulus - 1) / 2));
        let reduced = sum.map(|number| floor_mod(&(number + &half), &whole) - &half);
        match reduced.as_constant() {
            Some(constant) => Formula::truth(constant.is_zero()),
            None => Formula::new(Node::Divisible(reduced, modulus)),
        }
    }

    /// `z = x op y`, in a base that is a power of two.
    pub fn bits(op: BitOp, x: Var, y: Var, z: Var) -> Formula {
        Formula::new(Node::Bits(op, [x, y, z]))
    }

    /// `result = function(argument)`, in a base that is a power of two.
    pub fn digits(function: BitFunction, argument: Var, result: Var) -> Formula {
        Formula::new(Node::Digits(function, [argument, result]))
    }

    /// The variables take one of these tuples.
    pub fn among(vars: &[Var], mut tuples: Vec<Vec<Int>>) -> Formula {
        tuples.retain(|tuple| tuple.iter().all(|number| *number >= Int::ZERO));
        match tuples.is_empty() || vars.is_empty() {
            true => Formula::truth(!tuples.is_empty()),
            false => Formula::new(Node::Among(vars.to_vec(), tuples)),
        }
    }

    /// The law holds of these variables.
    ///
    /// # Panics
    /// If there is not one variable for each track of the law.
    pub fn law(law: &Predicate, vars: &[Var]) -> Formula {
        assert_eq!(vars.len(), law.automaton().tracks().len(), "one variable for each track of the law");
        Formula::new(Node::Predicate(law.clone(), vars.to_vec()))
    }

    /// All of them hold.
    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::join(parts, true)
    }

    /// At least one of them holds.
    pub fn any(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::join(parts, false)
    }

    /// A conjunction if `neutral` is true, and otherwise a disjunction.
    fn join(parts: impl IntoIterator<Item = Formula>, neutral: bool) -> Formula {
        let mut flat = Vec::new();
        for part in parts {
            match (part.node(), neutral) {
                (Node::Truth(truth), _) if *truth == neutral => {}
                (Node::Truth(_), _) => return part,
                (Node::All(inner), true) | (Node::Any(inner), false) => flat.extend_from_slice(inner),
                _ => flat.push(part),
            }
        }
        let mut seen = FxHashSet::default();
        flat.retain(|part| seen.insert(part.clone()));
        match flat.len() {
            0 => Formula::truth(neutral),
            1 => flat.swap_remove(0),
            _ => Formula::new(if neutral { Node::All(flat) } else { Node::Any(flat) }),
        }
    }

    /// Both hold.
    #[must_use]
    pub fn and(self, other: Formula) -> Formula {
        Formula::all([self, other])
    }

    /// Either holds.
    #[must_use]
    pub fn or(self, other: Formula) -> Formula {
        Formula::any([self, other])
    }

    /// Both hold, or neither does.
    #[must_use]
    pub fn iff(self, other: Formula) -> Formula {
        self.clone().and(other.clone()).or((!self).and(!other))
    }

    /// The body holds for some values of the variables.
    pub fn exists(vars: &[Var], body: Formula) -> Formula {
        let used: Vec<Var> = body.free().iter().copied().filter(|var| vars.contains(var)).collect();
        if used.is_empty() { body } else { Formula::new(Node::Exists(used, body)) }
    }

    /// The parts of a conjunction, or else the formula alone.
    pub fn conjuncts(&self) -> &[Formula] {
        if let Node::All(parts) = self.node() { parts } else { std::slice::from_ref(self) }
    }
}

/// The greatest common divisor of the weights, if there are any.
fn common_divisor(sum: &Linear) -> Option<Int> {
    sum.terms().iter().map(|(_, weight)| weight.abs()).reduce(|a, b| a.gcd(b).into())
}

fn all_weights(sum: &Linear, sign: Int) -> bool {
    sum.terms().iter().all(|(_, weight)| weight.signum() == sign)
}

impl std::ops::Not for Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        match self.node() {
            Node::Truth(truth) => Formula::truth(!truth),
            Node::Not(inner) => inner.clone(),
            Node::AtMostZero(sum) => Formula::at_most_zero(-sum + 1),
            _ => Formula::new(Node::Not(self)),
        }
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Formula) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.hash == other.0.hash && self.node() == other.node())
    }
}

impl Eq for Formula {}

impl Hash for Formula {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}
