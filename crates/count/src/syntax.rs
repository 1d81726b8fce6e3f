//! Taking checked expressions apart, and making new ones.

use grundy_rules::ir::{Clause, Comprehension, Expr, FoldOp, ListOp, Node, Query, Slot};
use grundy_rules::{Impartial, Type};
use smallvec::SmallVec;

/// The positions that a sum adds, left to right.
pub(crate) fn summands(position: &Expr) -> SmallVec<[&Expr; 4]> {
    let (mut found, mut pending) = (SmallVec::new(), SmallVec::<[&Expr; 4]>::from_slice(&[position]));
    while let Some(expr) = pending.pop() {
        match &expr.node {
            Node::Plus(left, right) => pending.extend([&**right, &**left]),
            _ => found.push(expr),
        }
    }
    found
}

/// The sum of some positions; `near` lends its span.
pub(crate) fn sum_of<'e>(positions: impl IntoIterator<Item = &'e Expr>, near: &Expr) -> Expr {
    let plus = |left, right| Expr::new(Node::Plus(Box::new(left), Box::new(right)), Type::POSITION, near.span);
    positions.into_iter().cloned().reduce(plus).unwrap_or_else(|| Expr::new(Node::Nothing, Type::POSITION, near.span))
}

pub(crate) fn value_of(impartial: Impartial, position: Expr) -> Expr {
    let span = position.span;
    Expr::new(Node::Query(Query::Value(impartial), Box::new(position)), Type::INT, span)
}

pub(crate) fn list_of(numbers: Vec<Expr>, near: &Expr) -> Expr {
    Expr::new(Node::List(numbers), Type::INT_LIST, near.span)
}

pub(crate) fn declared_slot(clause: &Clause) -> Option<Slot> {
    match clause {
        Clause::For(slot, _) | Clause::Let(slot, _) => Some(*slot),
        Clause::If(_) => None,
    }
}

/// The slots that an expression reads and does not declare itself.
pub(crate) fn free_slots(expr: &Expr) -> Vec<Slot> {
    let (mut declared, mut free) = (Vec::new(), Vec::new());
    for inner in expr.walk() {
        match &inner.node {
            Node::Local(slot) if !declared.contains(slot) && !free.contains(slot) => free.push(*slot),
            Node::Let { slot, .. } => declared.push(*slot),
            Node::Collect(loops) | Node::Fold(_, loops) | Node::Choices(_, _, loops) => {
                declared.extend(loops.clauses.iter().filter_map(declared_slot));
            }
            _ => {}
        }
    }
    free
}

/// Writes each `len([name clauses])` as `count(clauses)`, so that the list need not be made.
pub(crate) fn count_lengths(question: &mut Expr) {
    let mut pending = vec![question];
    while let Some(expr) = pending.pop() {
        if let Node::ListOp(ListOp::Len, operands) = &mut expr.node
            && let Node::Collect(list) = &mut operands[0].node
            && matches!(list.item.node, Node::Local(_) | Node::Const(_))
        {
            let count = Comprehension { clauses: std::mem::take(&mut list.clauses), item: Expr::int(1, expr.span) };
            expr.node = Node::Fold(FoldOp::Count, Box::new(count));
        }
        pending.extend(expr.children_mut());
    }
}

/// Whether two expressions are plainly the same, wherever they stand in the text.
pub(crate) fn is_same(one: &Expr, other: &Expr) -> bool {
    one.walk().zip(other.walk()).all(|(one, other)| {
        let is_alike = match (&one.node, &other.node) {
            (Node::Const(a), Node::Const(b)) => a == b,
            (Node::Local(a), Node::Local(b))
            | (Node::Call(a, _), Node::Call(b, _))
            | (Node::Part(a, _), Node::Part(b, _)) => a == b,
            (Node::Unary(a, _), Node::Unary(b, _)) => a == b,
            (Node::Arith(a, ..), Node::Arith(b, ..)) => a == b,
            (Node::Compare(a, ..), Node::Compare(b, ..)) => a == b,
            (Node::ListOp(a, _), Node::ListOp(b, _)) => a == b,
            (Node::Library(a, _), Node::Library(b, _)) => a == b,
            (Node::Query(a, _), Node::Query(b, _)) => a == b,
            (Node::Class(a, _), Node::Class(b, _)) => a == b,
            (Node::Measure(a, ..), Node::Measure(b, ..)) => a == b,
            (Node::Let { .. } | Node::Collect(_) | Node::Fold(..) | Node::Choices(..), _) => false,
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        };
        is_alike && one.children().len() == other.children().len()
    })
}
