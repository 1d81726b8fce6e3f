//! The numbers that rules mention: how far a table must go, and what a formula is likely to contain.

use std::collections::BTreeSet;
use std::sync::Arc;

use dashu_int::ops::Abs;
use grundy_core::{Int, with_deep_stack};
use rustc_hash::FxHashMap;

use crate::ir::{ArithOp, Clause, Expr, ListOp, Node, UnaryOp};
use crate::{Mentions, Rules, Value};

/// Sizes stop growing at this many bits. No table comes near it.
const MOST_BITS: usize = 256;

impl Rules {
    /// What the rules mention. The first call takes time linear in their size.
    ///
    /// ```
    /// let rules = grundy_rules::Rules::from_text("h(n) -> h(n - 1); h(n) -> h(n - 2) if bit_length(n) == 40")?;
    /// assert_eq!(rules.mentions().largest, (1u64 << 40).into());
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    pub fn mentions(&self) -> &Arc<Mentions> {
        self.0.mentions.get_or_init(|| Arc::new(with_deep_stack(|| Mentions::of(self))))
    }
}

impl Mentions {
    fn of(rules: &Rules) -> Mentions {
        let roots = roots(rules);
        let constant = nodes(&roots).flat_map(constants).max().unwrap_or_default();
        let mut stretch = Stretch { rules, named: FxHashMap::default(), fuel: 1 << 20 };
        let mut all: Vec<i64> = nodes(&roots).flat_map(constants).filter_map(|size| size.try_into().ok()).collect();
        all.retain(|&size| size < i64::MAX / 2);
        all.sort_unstable();
        all.dedup();
        Mentions {
            largest: roots.iter().map(|root| stretch.of_root(root)).fold(constant, Int::max),
            constants: all.iter().copied().filter(|size| (4..1000).contains(size)).take(2).collect(),
            sizes: all[all.len().saturating_sub(8)..].to_vec(),
            number_theory: nodes(&roots).any(|expr| match &expr.node {
                Node::Unary(op, _) => {
                    matches!(op, UnaryOp::IsPrime | UnaryOp::Divisors | UnaryOp::PrimeFactors | UnaryOp::Primes)
                }
                Node::Arith(ArithOp::Gcd | ArithOp::Mod, _, divisor) => divisor.as_int().is_none(),
                _ => false,
            }),
        }
    }
}

/// The expressions that share one frame: those of a rule, a condition or a function.
struct Root<'a> {
    clauses: &'a [Clause],
    result: &'a Expr,
}

/// Every rule, condition and payoff, and the functions that they reach.
fn roots(rules: &Rules) -> Vec<Root<'_>> {
    let conditions = rules.kinds().iter().flat_map(|kind| kind.condition.iter().chain(&kind.payoff));
    let mut roots: Vec<_> = conditions.map(|result| Root { clauses: &[], result }).collect();
    roots.extend(rules.rules().iter().map(|rule| Root { clauses: &rule.clauses, result: &rule.result }));
    let (mut seen, mut next) = (BTreeSet::new(), 0);
    while next < roots.len() {
        let calls = nodes(&roots[next..=next]).filter_map(|expr| match expr.node {
            Node::Call(id, _) if seen.insert(id) => Some(Root { clauses: &[], result: &rules.function(id).body }),
            _ => None,
        });
        roots.extend(calls.collect::<Vec<_>>());
        next += 1;
    }
    roots
}

fn nodes<'a>(roots: &[Root<'a>]) -> impl Iterator<Item = &'a Expr> {
    roots.iter().flat_map(|root| root.clauses.iter().map(Clause::expr).chain([root.result])).flat_map(Expr::walk)
}

/// The sizes of the numbers in a constant node.
fn constants(expr: &Expr) -> impl Iterator<Item = Int> {
    let mut pending = Vec::from_iter(if let Node::Const(value) = &expr.node { Some(value) } else { None });
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                Value::Int(number) => return Some(number.abs()),
                Value::List(items) => pending.extend(items.iter()),
                _ => {}
            }
        }
    })
}

/// Works out how large the fields must be before an expression can reach the constant that it is compared with.
struct Stretch<'a> {
    rules: &'a Rules,
    /// What the `let` and `for` names of the current frame stand for.
    named: FxHashMap<usize, &'a Expr>,
    fuel: u32,
}

impl<'a> Stretch<'a> {
    fn of_root(&mut self, root: &Root<'a>) -> Int {
        self.named.clear();
        self.name(root.clauses);
        let mut largest = Int::ZERO;
        for expr in nodes(std::slice::from_ref(root)) {
            match &expr.node {
                Node::Let { slot, value, .. } => drop(self.named.insert(*slot, value)),
                Node::Collect(inner) | Node::Fold(_, inner) => self.name(&inner.clauses),
                Node::Compare(_, a, b)
                | Node::In(a, b)
                | Node::Range(a, b)
                | Node::Arith(ArithOp::Min | ArithOp::Max | ArithOp::Sub, a, b) => {
                    largest = largest.max(self.meeting(a, b)).max(self.meeting(b, a));
                }
                // A quotient or a count of bits in a result also stays put until the field is large enough.
                _ => largest = largest.max(self.needs(expr, &Int::ONE, 3)),
            }
        }
        largest
    }

    fn name(&mut self, clauses: &'a [Clause]) {
        for clause in clauses {
            if let Clause::Let(slot, expr) | Clause::For(slot, expr) = clause {
                self.named.insert(*slot, expr);
            }
        }
    }

    fn meeting(&mut self, side: &'a Expr, other: &'a Expr) -> Int {
        let near = [other].into_iter().chain(other.children().into_iter().filter(|_| other.ty.is_list()));
        let target = near.flat_map(constants).max().unwrap_or_default().max(Int::ONE);
        self.needs(side, &target, 64)
    }

    /// The size of field at which `expr` reaches `target`, looking `depth` levels down.
    fn needs(&mut self, expr: &'a Expr, target: &Int, depth: u32) -> Int {
        if depth == 0 || self.fuel == 0 {
            return target.clone();
        }
        self.fuel -= 1;
        let power = |exponent: &Int| Int::ONE << usize::try_from(exponent).unwrap_or(MOST_BITS).min(MOST_BITS);
        let (inner, target) = match &expr.node {
            Node::Const(_) => return Int::ZERO,
            Node::Local(slot) => match self.named.get(slot) {
                Some(&meaning) => (vec![meaning], target.clone()),
                None => return target.clone(),
            },
            Node::Call(id, arguments) => {
                let callers = std::mem::take(&mut self.named);
                let within = self.needs(&self.rules.function(*id).body, target, depth / 2);
                self.named = callers;
                (arguments.iter().collect(), within)
            }
            Node::Unary(UnaryOp::BitLength | UnaryOp::Popcount | UnaryOp::TrailingZeros, a) => {
                (vec![&**a], power(target))
            }
            Node::ListOp(ListOp::Len, list) if matches!(list[0].node, Node::Unary(UnaryOp::PrimeFactors, _)) => {
                (vec![&list[0]], power(target))
            }
            // The least number with t divisors is about the cube of t, for any t that a table could show.
            Node::ListOp(ListOp::Len, list) if matches!(list[0].node, Node::Unary(UnaryOp::Divisors, _)) => {
                (vec![&list[0]], target.pow(3))
            }
            Node::Unary(UnaryOp::Isqrt, a) => (vec![&**a], target * target),
            Node::Arith(op @ (ArithOp::Div | ArithOp::Shr | ArithOp::Mod), a, b) if b.as_int().is_some() => {
                let constant = b.as_int().map(Abs::abs).unwrap_or_default();
                let stretched = match op {
                    ArithOp::Div => target * constant,
                    ArithOp::Shr => target * power(&constant),
                    _ => constant,
                };
                (vec![&**a], stretched)
            }
            _ => (expr.children(), target.clone()),
        };
        let target = target.min(Int::ONE << MOST_BITS);
        inner.into_iter().map(|child| self.needs(child, &target, depth - 1)).max().unwrap_or_default()
    }
}
