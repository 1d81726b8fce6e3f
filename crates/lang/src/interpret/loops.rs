//! Clauses, comprehensions and folds.

use std::ops::ControlFlow::{self, Break, Continue};

use grundy_core::{Error, Int, MexSet, Span};

use super::evaluate::{Evaluator, into_int, into_position};
use super::fault::{Fault, Outcome, clipped};
use super::{integers, lists};
use crate::ir::{ArithOp, Clause, Comprehension, Expr, FoldOp, Node};
use crate::limits::MAX_LOOP;
use crate::{Position, Value};

/// Whether a loop is certain to run to its end, so that a hopeless one need not be begun.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent<'e> {
    Whole,
    MayEndEarly,
    /// A range longer than this list is tried only at the numbers in the list.
    Among(&'e [Int]),
}

type Body<'b, 'a> = &'b mut dyn FnMut(&mut Evaluator<'a>, &mut [Value]) -> Outcome<ControlFlow<()>>;

impl<'a> Evaluator<'a> {
    /// Runs `body` once for each way through the clauses, until it breaks.
    pub fn each(
        &mut self,
        clauses: &[Clause],
        frame: &mut [Value],
        extent: Extent<'_>,
        body: Body<'_, 'a>,
    ) -> Outcome<ControlFlow<()>> {
        for (index, clause) in clauses.iter().enumerate() {
            match clause {
                Clause::If(condition) if !self.boolean(condition, frame)? => return Ok(Continue(())),
                Clause::If(_) => {}
                Clause::Let(slot, value) => frame[*slot] = self.value(value, frame)?,
                Clause::For(slot, items) => {
                    let mut items = self.value(items, frame)?;
                    if let (Extent::Among(candidates), Value::Range(ends)) = (extent, &items)
                        && lists::length(&items) > candidates.len().into()
                    {
                        let inside = candidates.iter().filter(|&number| ends.0 <= *number && *number <= ends.1);
                        items = Value::list(inside.cloned().map(Value::Int));
                    }
                    if extent == Extent::Whole && lists::length(&items) > Int::from(MAX_LOOP) {
                        let length = clipped(&lists::length(&items).to_string());
                        return Err(
                            Error::out_of_reach(format!("a loop over {length} items is too long to run")).into()
                        );
                    }
                    for item in lists::iterate(&items) {
                        self.state.meter.add(2)?;
                        frame[*slot] = item;
                        if self.each(&clauses[index + 1..], frame, extent, body)?.is_break() {
                            return Ok(Break(()));
                        }
                    }
                    return Ok(Continue(()));
                }
            }
        }
        body(self, frame)
    }

    /// Hands every item of a comprehension to `take`.
    fn each_item(
        &mut self,
        inner: &Comprehension,
        frame: &mut [Value],
        mut take: impl FnMut(&mut Self, Value) -> Outcome<()>,
    ) -> Outcome<()> {
        let mut body = |evaluator: &mut Self, frame: &mut [Value]| {
            let item = evaluator.value(&inner.item, frame)?;
            take(evaluator, item).map(Continue)
        };
        self.each(&inner.clauses, frame, Extent::Whole, &mut body).map(drop)
    }

    /// Makes room for `more` items, within the memory budget.
    pub fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Outcome<()> {
        if items.capacity() - items.len() < more {
            self.state.meter.budget().reserve(items.len().max(more) * size_of::<T>())?;
            items.reserve(more);
        }
        Ok(())
    }

    pub fn collect(&mut self, inner: &Comprehension, frame: &mut [Value]) -> Outcome<Vec<Value>> {
        // A list that cannot fit is given up early, once its first items have had their chance to fail.
        const FIRST_ITEMS: usize = 1 << 16;
        let is_plain = |end: &Expr| matches!(end.node, Node::Const(_) | Node::Local(_));
        let length = match &inner.clauses[..] {
            [Clause::For(_, range @ Expr { node: Node::Range(low, high), .. })] if is_plain(low) && is_plain(high) => {
                usize::try_from(lists::length(&self.value(range, frame)?)).unwrap_or(usize::MAX)
            }
            _ => 0,
        };
        let mut items = Vec::new();
        self.each_item(inner, frame, |evaluator, item| {
            if items.len() == FIRST_ITEMS {
                evaluator.state.meter.budget().reserve(length.saturating_mul(size_of::<Value>()))?;
            }
            evaluator.grow(&mut items, 1)?;
            items.push(lists::written_out(item, &mut evaluator.state.meter)?);
            Ok(())
        })?;
        Ok(items)
    }

    pub fn fold(&mut self, op: FoldOp, inner: &Comprehension, frame: &mut [Value], span: Span) -> Outcome<Value> {
        let (combine, mut total) = match op {
            FoldOp::Any | FoldOp::All => return self.quantify(op == FoldOp::Any, inner, frame).map(Value::Bool),
            FoldOp::Gather => return self.gather(inner, frame).map(Value::from),
            FoldOp::Mex => return self.mex(inner, frame).map(Value::Int),
            FoldOp::Count | FoldOp::Sum => (ArithOp::Add, Some(Int::ZERO)),
            FoldOp::Xor => (ArithOp::BitXor, Some(Int::ZERO)),
            FoldOp::Min => (ArithOp::Min, None),
            FoldOp::Max => (ArithOp::Max, None),
        };
        self.each_item(inner, frame, |_, item| {
            let item = into_int(item);
            total = Some(match &total {
                Some(so_far) => integers::binary(combine, so_far, &item, span)?,
                None => item,
            });
            Ok(())
        })?;
        total.map(Value::Int).ok_or_else(|| {
            let name = if op == FoldOp::Min { "min" } else { "max" };
            Fault::new(span, format!("`{name}` of an empty list"), "make sure that there is at least one item")
        })
    }

    /// `any` if `decisive` is true, and `all` if it is false.
    fn quantify(&mut self, decisive: bool, inner: &Comprehension, frame: &mut [Value]) -> Outcome<bool> {
        let flow = self.each(&inner.clauses, frame, Extent::MayEndEarly, &mut |evaluator, frame| {
            Ok(if evaluator.boolean(&inner.item, frame)? == decisive { Break(()) } else { Continue(()) })
        })?;
        Ok(flow.is_break() == decisive)
    }

    fn gather(&mut self, inner: &Comprehension, frame: &mut [Value]) -> Outcome<Position> {
        let mut terms = Vec::new();
        self.each_item(inner, frame, |evaluator, item| {
            let more = into_position(item).terms;
            evaluator.grow(&mut terms, more.len())?;
            terms.extend(more);
            Ok(())
        })?;
        Ok(Position { terms })
    }

    fn mex(&mut self, inner: &Comprehension, frame: &mut [Value]) -> Outcome<Int> {
        let mut seen = MexSet::default();
        self.each_item(inner, frame, |_, item| {
            // A negative or huge item cannot affect the answer.
            if let Ok(natural) = u64::try_from(into_int(item)) {
                seen.insert(natural);
            }
            Ok(())
        })?;
        Ok(seen.take_mex().into())
    }
}
