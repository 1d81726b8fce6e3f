//! A count over a long range in a few steps, where the item is only compared, and so is one remainder of it.
//!
//! The comparisons cut the range into stretches, and the remainders too. The condition is the same at all items that lie
//! in one stretch and have their remainder in another, and how many those are is a formula.

use grundy_core::Span;
use grundy_rules::Type;
use grundy_rules::ir::{ArithOp, Clause, CompareOp, Comprehension, Expr, FoldOp, ListOp, Node, Slot};

/// What the item and its remainder are compared with.
#[derive(Default)]
struct Cuts {
    of_items: Vec<Expr>,
    of_remainders: Vec<Expr>,
    modulus: Option<Expr>,
}

/// Whether an expression is made of constants and the first `free` slots by steps that cannot fail.
fn is_fixed(expr: &Expr, free: usize) -> bool {
    expr.walk().all(|it| match it.node {
        Node::Local(slot) => slot < free,
        Node::Const(_) | Node::Arith(ArithOp::Add | ArithOp::Sub | ArithOp::Mul, ..) => true,
        _ => false,
    })
}

/// The cuts of a condition, in which the remainder becomes a slot of its own. `None` if it reads the item otherwise.
fn cuts(condition: &mut Expr, (item, remainder): (Slot, Slot), free: usize) -> Option<Cuts> {
    let (mut cuts, mut pending) = (Cuts::default(), vec![condition]);
    let is_the_item = |expr: &Expr| matches!(expr.node, Node::Local(slot) if slot == item);
    while let Some(expr) = pending.pop() {
        if !matches!(&expr.node, Node::Compare(_, a, b) if is_fixed(a, free) || is_fixed(b, free)) {
            (!is_the_item(expr)).then_some(())?;
            pending.extend(expr.children_mut());
            continue;
        }
        let mut sides = expr.children_mut();
        sides.sort_by_key(|side| is_fixed(side, free));
        let (bound, side) = (sides.pop()?.clone(), sides.pop()?);
        match &side.node {
            _ if is_the_item(side) => cuts.of_items.push(bound),
            Node::Arith(ArithOp::Mod, dividend, modulus) if is_the_item(dividend) && is_fixed(modulus, free) => {
                match (&cuts.modulus.get_or_insert_with(|| (**modulus).clone()).node, &modulus.node) {
                    (Node::Local(a), Node::Local(b)) if a == b => {}
                    (Node::Const(a), Node::Const(b)) if a == b => {}
                    _ if cuts.of_remainders.is_empty() => {}
                    _ => return None,
                }
                cuts.of_remainders.push(bound);
                side.node = Node::Local(remainder);
            }
            _ => pending.push(side),
        }
    }
    Some(cuts)
}

struct Builder<'s> {
    slots: &'s mut Vec<String>,
    clauses: Vec<Clause>,
    span: Span,
}

impl Builder<'_> {
    fn arith(&self, a: &Expr, op: ArithOp, b: &Expr) -> Expr {
        Expr::new(Node::Arith(op, a.clone().into(), b.clone().into()), Type::INT, self.span)
    }

    fn int(&self, value: i32) -> Expr {
        Expr::int(value, self.span)
    }

    fn slot(&mut self, name: &str) -> Slot {
        self.slots.push(name.to_owned());
        self.slots.len() - 1
    }

    fn named(&mut self, slot: Slot, value: Expr) -> Expr {
        let ty = value.ty;
        self.clauses.push(Clause::Let(slot, value));
        Expr::local(slot, ty, self.span)
    }

    fn clamped(&self, number: &Expr, low: &Expr, high: &Expr) -> Expr {
        self.arith(&self.arith(number, ArithOp::Min, high), ArithOp::Max, low)
    }

    /// Loops over the stretches from `low` up to `end` that the bounds make. It gives the first item of each, which is in
    /// `slot`, and its end.
    fn stretches(&mut self, slot: Slot, bounds: &[Expr], low: &Expr, end: &Expr) -> (Expr, Expr) {
        let inner = bounds.iter().flat_map(|it| [it.clone(), self.arith(it, ArithOp::Add, &self.int(1))]);
        let all = inner.chain([low.clone(), end.clone()]).map(|it| self.clamped(&it, low, end));
        let (span, count) = (self.span, 2 * bounds.len() as i32);
        let list = Expr::new(Node::List(all.collect()), Type::INT_LIST, span);
        let [cuts, index, after] = ["cuts", "place", "end"].map(|name| self.slot(name));
        let cuts = self.named(cuts, Expr::new(Node::ListOp(ListOp::Sorted, vec![list]), Type::INT_LIST, span));
        let places = Node::Range(self.int(0).into(), self.int(count).into());
        self.clauses.push(Clause::For(index, Expr::new(places, Type::INT_LIST, span)));
        let index = Expr::local(index, Type::INT, span);
        let cut = |at: Expr| Expr::new(Node::ListOp(ListOp::Index, vec![cuts.clone(), at]), Type::INT, span);
        let next = cut(self.arith(&index, ArithOp::Add, &self.int(1)));
        (self.named(slot, cut(index)), self.named(after, next))
    }
}

/// The same count without its loop, if it has this form. The first `free` of the `slots` are set before it.
pub(crate) fn in_closed_form(count: &Expr, slots: &mut Vec<String>, free: usize) -> Option<Expr> {
    use ArithOp::{Add, Div, Mod, Mul, Sub};
    let Node::Fold(FoldOp::Count, inner) = &count.node else { return None };
    let [Clause::For(item, Expr { node: Node::Range(low, high), .. }), Clause::If(condition)] = &inner.clauses[..]
    else {
        return None;
    };
    let (mut condition, span, remainder) = (condition.clone(), count.span, slots.len());
    let Cuts { of_items, of_remainders, modulus } = cuts(&mut condition, (*item, remainder), free)?;
    (is_fixed(low, free) && is_fixed(high, free) && matches!(inner.item.node, Node::Const(_))).then_some(())?;
    let mut it = Builder { slots, clauses: Vec::new(), span };
    it.slot("remainder");
    let (modulus, zero) = (modulus.unwrap_or(it.int(1)), it.int(0));
    let (first, end) = it.stretches(*item, &of_items, low, &it.arith(high, Add, &it.int(1)));
    let (least, beyond) = it.stretches(remainder, &of_remainders, &zero, &modulus);
    let width = it.arith(&beyond, Sub, &least);
    let below = |end: &Expr| {
        let rest = it.clamped(&it.arith(&it.arith(end, Mod, &modulus), Sub, &least), &zero, &width);
        it.arith(&it.arith(&it.arith(end, Div, &modulus), Mul, &width), Add, &rest)
    };
    let (members, slot) = (it.arith(&below(&end), Sub, &below(&first)), it.slot("members"));
    let members = it.named(slot, members);
    let is_positive = |number: &Expr| {
        Expr::new(Node::Compare(CompareOp::Gt, number.clone().into(), zero.clone().into()), Type::BOOL, span)
    };
    it.clauses.extend([Clause::If(is_positive(&members)), Clause::If(condition)]);
    let sum = Node::Fold(FoldOp::Sum, Comprehension { clauses: it.clauses, item: members.clone() }.into());
    let sum = Expr::new(sum, Type::INT, span);
    Some(Expr::new(
        Node::If(is_positive(&modulus).into(), sum.into(), super::law::uncovered(span).into()),
        Type::INT,
        span,
    ))
}
