//! Building checked nodes, and folding those that are constant.

use grundy_core::{Result, Span};

use super::Checker;
use crate::ir::{Expr, Node};
use crate::limits::MAX_DEPTH;
use crate::{Type, Value, interpret};

/// The steps that one operation on constants may take.
const OPERATION_STEPS: u64 = 10_000_000;

/// The steps that a constant loop may take. It is small, because a question's planner may know a faster way.
const LOOP_STEPS: u64 = 500_000;

/// In numbers, lists and pairs of letters.
const SHORT_VALUE: usize = 50;

impl Checker<'_> {
    /// The node as an expression, or its value if that is constant. A constant that fails is left to fail at run time.
    pub(super) fn make(&mut self, node: Node, ty: Type, span: Span) -> Result<Expr> {
        self.meter.add(10)?;
        let expr = match node {
            Node::If(condition, then, otherwise) if constant_truth(&condition).is_some() => {
                return Ok(if constant_truth(&condition) == Some(true) { *then } else { *otherwise });
            }
            Node::And(left, right) if constant_truth(&left).is_some() => {
                return Ok(if constant_truth(&left) == Some(true) { *right } else { *left });
            }
            Node::Or(left, right) if constant_truth(&left).is_some() => {
                return Ok(if constant_truth(&left) == Some(true) { *left } else { *right });
            }
            node => Expr::new(node, ty, span),
        };
        if expr.depth() > MAX_DEPTH {
            return Err(self.too_deep(span));
        }
        let is_kept = |value: &Value| self.instances.open_params.is_none() || is_short(value);
        Ok(self.folded(&expr).filter(is_kept).map_or(expr, |value| constant(value, ty, span)))
    }

    pub(super) fn too_deep(&self, span: Span) -> grundy_core::Error {
        self.error(span, format!("this is nested too deeply: the limit is {MAX_DEPTH} operations or clauses"))
            .hint("move some of it into a function")
    }

    fn folded(&self, expr: &Expr) -> Option<Value> {
        let (steps, slots) = match &expr.node {
            _ if expr.ty.holds_positions() || self.blocks_folding(expr) => return None,
            Node::Const(_) | Node::Local(_) | Node::Range(..) => return None,
            Node::Collect(_) | Node::Fold(..) | Node::Let { .. } => (LOOP_STEPS, self.slots_if_closed(expr)?),
            _ if !expr.children().into_iter().all(is_constant) => return None,
            Node::Call(..) => (LOOP_STEPS, 0),
            _ => (OPERATION_STEPS, 0),
        };
        self.folding.spend(slots as u64).ok()?;
        let budget = self.folding.clone().with_steps(steps);
        interpret::constant(expr, slots, self.declared.functions, self.declared.kinds, &budget).ok()
    }

    fn blocks_folding(&self, expr: &Expr) -> bool {
        match expr.node {
            Node::Call(id, _) => id >= self.declared.functions.count(),
            _ => expr.is_query(),
        }
    }

    /// The size of the frame that the expression needs, if it reads only names that it declares itself.
    fn slots_if_closed(&self, expr: &Expr) -> Option<usize> {
        let is_closed = expr.free_slots().is_empty() && !expr.walk().any(|inner| self.blocks_folding(inner));
        is_closed.then_some(self.frame.slots.len())
    }
}

/// A value as an expression. A range stays a [`Node::Range`], so that later passes meet one form of it.
pub(super) fn constant(value: Value, ty: Type, span: Span) -> Expr {
    let node = match value {
        Value::Range(ends) => {
            Node::Range(Box::new(Expr::int(ends.0.clone(), span)), Box::new(Expr::int(ends.1.clone(), span)))
        }
        value => Node::Const(value),
    };
    Expr::new(node, ty, span)
}

/// Whether a value is short enough to be written in exported code, in place of what makes it.
pub(super) fn is_short(value: &Value) -> bool {
    let (mut pending, mut size) = (vec![value], 0);
    while let Some(value) = pending.pop().filter(|_| size <= SHORT_VALUE) {
        size += value.as_text().map_or(1, |letters| 1 + letters.len() / 2);
        pending.extend(value.as_list().into_iter().flatten().take(SHORT_VALUE + 1));
    }
    size <= SHORT_VALUE
}

fn is_constant(expr: &Expr) -> bool {
    match &expr.node {
        Node::Range(low, high) => low.as_int().is_some() && high.as_int().is_some(),
        node => matches!(node, Node::Const(_)),
    }
}

fn constant_truth(expr: &Expr) -> Option<bool> {
    if let Node::Const(Value::Bool(truth)) = expr.node { Some(truth) } else { None }
}
