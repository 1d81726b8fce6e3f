//! Questions whose answer is only wanted modulo a number.

use grundy_core::Int;

use crate::ir::{ArithOp, Comprehension, Expr, FoldOp, ListOp, Node, Query, Slot, UnaryOp};
use crate::limits::MAX_DEPTH;
use crate::{Question, Type, Value, arithmetic};

impl Question {
    /// The question whose answer is this one's with every number reduced by the positive `modulus`.
    ///
    /// The reduction moves inward through sums and products, so that a power or a count need never be held whole.
    #[must_use]
    pub fn modulo(mut self, modulus: &Int) -> Question {
        let mut reduction = Reduction { modulus, slots: &mut self.slots };
        self.expr = reduction.of(self.expr);
        self
    }

    /// The same question, in which each remainder by a positive constant that the answer shows has moved inward as in
    /// [`Question::modulo`]. A free name counts as a constant if it is among `moduli`, with its value.
    #[must_use]
    pub fn with_remainders_inside(mut self, moduli: &[(Slot, Int)]) -> Question {
        let mut pending = vec![&mut self.expr];
        while let Some(expr) = pending.pop() {
            let value_of =
                |name: &Expr| moduli.iter().find(|it| matches!(name.node, Node::Local(slot) if slot == it.0));
            if let Node::Arith(ArithOp::Mod, left, right) = &expr.node
                && let Some(modulus) = right.as_int().or(value_of(right).map(|it| &it.1)).filter(|it| **it > Int::ZERO)
                && left.walk().any(Expr::is_reducible)
                && left.depth() < MAX_DEPTH / 4
            {
                *expr = Reduction { modulus, slots: &mut self.slots }.number((**left).clone());
            } else if !expr.is_query() && !matches!(expr.node, Node::Fold(..)) {
                // A remainder in a condition is left where the planner looks for it.
                let is_list = matches!(expr.node, Node::Collect(_));
                pending.extend(expr.children_mut().into_iter().filter(|it| !is_list || it.ty != Type::BOOL));
            }
        }
        self
    }

    /// The free names by which it reduces numbers that may be too large to hold.
    pub fn moduli(&self) -> Vec<Slot> {
        let modulus = |expr: &Expr| match &expr.node {
            Node::Arith(ArithOp::Mod, left, right) if let Node::Local(slot) = right.node => {
                (slot < self.free && may_be_huge(left)).then_some(slot)
            }
            _ => None,
        };
        self.expr.walk().filter_map(modulus).collect()
    }
}

fn may_be_huge(expr: &Expr) -> bool {
    expr.walk().any(|inner| matches!(inner.node, Node::Arith(ArithOp::Pow, ..) | Node::Choices(..)))
}

impl Expr {
    /// Whether its remainder may be far cheaper than its value.
    pub(crate) fn is_reducible(&self) -> bool {
        matches!(
            self.node,
            Node::Arith(ArithOp::Pow, ..)
                | Node::Choices(..)
                | Node::Query(Query::WinningMoves, _)
                | Node::Fold(FoldOp::Count | FoldOp::Sum, _)
        )
    }
}

struct Reduction<'a> {
    modulus: &'a Int,
    slots: &'a mut Vec<String>,
}

impl Reduction<'_> {
    fn of(&mut self, expr: Expr) -> Expr {
        match expr.ty {
            Type::INT => self.number(expr),
            ty if let Some(members) = ty.members() => self.tuple(expr, members),
            ty if ty.holds_numbers() => self.list(expr),
            _ => expr,
        }
    }

    fn boxed(&mut self, expr: Expr) -> Box<Expr> {
        Box::new(self.of(expr))
    }

    fn number(&mut self, expr: Expr) -> Expr {
        let span = expr.span;
        if let Some(reduced) = expr.as_int().and_then(|number| arithmetic(ArithOp::Mod, number, self.modulus)) {
            return Expr::new(Node::Const(Value::Int(reduced)), Type::INT, span);
        }
        let node = match expr.node {
            Node::If(condition, then, otherwise) => Node::If(condition, self.boxed(*then), self.boxed(*otherwise)),
            Node::Unary(UnaryOp::Neg, operand) => Node::Unary(UnaryOp::Neg, self.boxed(*operand)),
            Node::Arith(op @ (ArithOp::Add | ArithOp::Sub | ArithOp::Mul), left, right) => {
                Node::Arith(op, self.boxed(*left), self.boxed(*right))
            }
            Node::Arith(ArithOp::Pow, base, exponent) => Node::Arith(ArithOp::Pow, self.boxed(*base), exponent),
            // Other items stay as they are: a remainder inside a sum would hide it from the planner.
            Node::Fold(FoldOp::Sum, inner) if may_be_huge(&inner.item) => Node::Fold(FoldOp::Sum, self.items(*inner)),
            node => node,
        };
        let (whole, modulus) = (Expr::new(node, Type::INT, span), Expr::int(self.modulus.clone(), span));
        Expr::new(Node::Arith(ArithOp::Mod, Box::new(whole), Box::new(modulus)), Type::INT, span)
    }

    fn list(&mut self, expr: Expr) -> Expr {
        let (ty, span) = (expr.ty, expr.span);
        let node = match expr.node {
            Node::List(items) => Node::List(items.into_iter().map(|item| self.of(item)).collect()),
            Node::Collect(inner) => Node::Collect(self.items(*inner)),
            _ => {
                self.slots.push("_".to_owned());
                Node::Collect(self.items(Comprehension::over(expr, self.slots.len() - 1)))
            }
        };
        Expr::new(node, ty, span)
    }

    fn tuple(&mut self, expr: Expr, members: Vec<Type>) -> Expr {
        let (ty, span, slot) = (expr.ty, expr.span, self.slots.len());
        self.slots.push("_".to_owned());
        let member = |(index, own): (usize, Type)| {
            let operands = vec![Expr::local(slot, ty, span), Expr::int(index, span)];
            self.of(Expr::new(Node::ListOp(ListOp::Index, operands), own, span))
        };
        let body = Expr::new(Node::List(members.into_iter().enumerate().map(member).collect()), ty, span);
        Expr::new(Node::Let { slot, value: Box::new(expr), body: Box::new(body) }, ty, span)
    }

    fn items(&mut self, inner: Comprehension) -> Box<Comprehension> {
        Box::new(Comprehension { clauses: inner.clauses, item: self.of(inner.item) })
    }
}
