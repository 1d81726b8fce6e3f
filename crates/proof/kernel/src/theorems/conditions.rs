//! Building conditions, with as few loops in them as may be.
//!
//! Tests are dropped and reordered freely. So a condition has the stated truth wherever it and its pieces all evaluate,
//! but need not fail just where they do.

use grundy_core::Span;
use grundy_rules::ir::{ArithOp, Clause, CompareOp, Comprehension, Expr, FoldOp, Node, Slot};
use grundy_rules::limits::MAX_DEPTH;
use grundy_rules::{Type, Value, conjuncts};

/// A test of more nodes than this keeps its loop, since taking it apart copies the loop's ends.
const MOST_TAKEN_APART: usize = 200;

pub(super) fn truth(holds: bool, span: Span) -> Expr {
    Expr::new(Node::Const(Value::Bool(holds)), Type::BOOL, span)
}

pub(super) fn truth_of(test: &Expr) -> Option<bool> {
    if let Node::Const(Value::Bool(holds)) = test.node { Some(holds) } else { None }
}

pub(super) fn negated(test: Expr) -> Expr {
    let span = test.span;
    truth_of(&test).map_or_else(|| Expr::new(Node::Not(Box::new(test)), Type::BOOL, span), |holds| truth(!holds, span))
}

pub(super) fn both(left: Expr, right: Expr) -> Expr {
    joined(Node::And, false, left, right)
}

pub(super) fn either(left: Expr, right: Expr) -> Expr {
    joined(Node::Or, true, left, right)
}

fn joined(join: fn(Box<Expr>, Box<Expr>) -> Node, decisive: bool, left: Expr, right: Expr) -> Expr {
    match (truth_of(&left), truth_of(&right), left.span) {
        (Some(holds), ..) if holds == decisive => left,
        (_, Some(holds), _) if holds != decisive => left,
        (None, None, span) => Expr::new(join(Box::new(left), Box::new(right)), Type::BOOL, span),
        _ => right,
    }
}

/// Whether `test` holds on some way through the clauses; `None` if that is too deep to write.
pub(super) fn on_some_way(clauses: &[Clause], test: Expr) -> Option<Expr> {
    clauses.iter().try_rfold(test, |test, clause| {
        let test = match clause {
            _ if truth_of(&test) == Some(false) => test,
            Clause::If(guard) => both(guard.clone(), test),
            Clause::Let(slot, value) => named(*slot, value.clone(), test),
            Clause::For(slot, items) if test.walk().count() > MOST_TAKEN_APART => any(*slot, items, test),
            Clause::For(slot, items) => for_some(*slot, items, &test),
        };
        (test.depth() <= MAX_DEPTH).then_some(test)
    })
}

pub(super) fn named(slot: Slot, value: Expr, body: Expr) -> Expr {
    let span = body.span;
    match body.uses(slot) {
        true => Expr::new(Node::Let { slot, value: Box::new(value), body: Box::new(body) }, Type::BOOL, span),
        false => body,
    }
}

fn any(slot: Slot, items: &Expr, item: Expr) -> Expr {
    let inner = Comprehension { clauses: vec![Clause::For(slot, items.clone())], item };
    Expr::new(Node::Fold(FoldOp::Any, Box::new(inner)), Type::BOOL, items.span)
}

/// The same as [`any`]. Tests that ignore the loop come before it, and an equation picks its one item from a range.
fn for_some(slot: Slot, items: &Expr, test: &Expr) -> Expr {
    let (inside, outside): (Vec<&Expr>, Vec<&Expr>) = conjuncts(Some(test)).into_iter().partition(|it| it.uses(slot));
    let all = |tests: &[&Expr]| tests.iter().copied().cloned().fold(truth(true, test.span), both);
    let Node::Range(low, high) = &items.node else { return both(all(&outside), any(slot, items, all(&inside))) };
    let at_most = |left, right| Expr::new(Node::Compare(CompareOp::Le, left, right), Type::BOOL, test.span);
    let equation = inside.iter().enumerate().find_map(|(index, test)| Some((index, solution(test, slot)?)));
    let found = match (&inside[..], equation) {
        ([], _) => at_most(low.clone(), high.clone()),
        ([Expr { node: Node::Or(left, right), .. }], _) => {
            either(for_some(slot, items, left), for_some(slot, items, right))
        }
        (_, Some((index, item))) => {
            let name = Box::new(Expr::local(slot, Type::INT, test.span));
            let is_in_range = both(at_most(low.clone(), name.clone()), at_most(name, high.clone()));
            named(slot, item, both(is_in_range, all(&[&inside[..index], &inside[index + 1..]].concat())))
        }
        _ => any(slot, items, all(&inside)),
    };
    both(all(&outside), found)
}

/// The one number in `slot` that meets an equation, if it occurs there once, among sums and differences.
fn solution(test: &Expr, slot: Slot) -> Option<Expr> {
    let Node::Compare(CompareOp::Eq, left, right) = &test.node else { return None };
    let (mut side, other) = if left.uses(slot) { (left, right) } else { (right, left) };
    let arith = |op, left, right| Box::new(Expr::new(Node::Arith(op, left, right), Type::INT, test.span));
    let mut value = other.clone();
    while !matches!(side.node, Node::Local(_)) {
        let Node::Arith(op, left, right) = &side.node else { return None };
        (side, value) = match (op, left.uses(slot)) {
            (ArithOp::Add, true) => (left, arith(ArithOp::Sub, value, right.clone())),
            (ArithOp::Add, false) => (right, arith(ArithOp::Sub, value, left.clone())),
            (ArithOp::Sub, true) => (left, arith(ArithOp::Add, value, right.clone())),
            (ArithOp::Sub, false) => (right, arith(ArithOp::Sub, left.clone(), value)),
            _ => return None,
        };
    }
    (side.uses(slot) && !value.uses(slot)).then_some(*value)
}
