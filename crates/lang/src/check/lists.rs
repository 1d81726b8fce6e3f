//! Checking lists, their indices and slices, and the functions that a text shares with them.

use grundy_core::{Result, Span};

use super::Checker;
use crate::Type;
use crate::ir::{ArithOp, Expr, LibraryOp, ListOp, Node};
use crate::limits::MAX_TUPLE;
use crate::parse::syntax::{Form, Syntax};

impl Checker<'_> {
    /// A list of these items, or a tuple if they have no common type.
    pub(super) fn list(&mut self, items: Vec<Expr>, span: Span) -> Result<Expr> {
        // An item whose type is not known yet leaves open whether this is a list or a tuple.
        if items.len() > 1 && items.iter().any(|item| item.ty == Type::NEVER) {
            return self.make(Node::List(items), Type::NEVER, span);
        }
        let members = Vec::from_iter(items.iter().map(|item| if item.ty == Type::BOOL { Type::INT } else { item.ty }));
        // In `(g, "x")` the text stays a text, and in `(g, ["x"])` the grid stays a grid.
        let is_mixed = members.contains(&Type::GRID) && members.iter().any(|&ty| ty != Type::GRID);
        let (types, ty) = match (self.common_type(&items), Type::tuple(&members)) {
            (common, Some(tuple)) if is_mixed || common.is_err() => (members, tuple),
            (Ok(item), _) => (vec![item; items.len()], self.list_type(item, span)?),
            (Err(mismatch), _) => {
                let hint = format!("a list of mixed items has at most {MAX_TUPLE}, and none of them is mixed itself");
                return Err(mismatch.hint(hint));
            }
        };
        let items = items.into_iter().zip(types).map(|(item, ty)| self.convert(item, ty)).collect::<Result<_>>()?;
        self.make(Node::List(items), ty, span)
    }

    pub(super) fn index(&mut self, list: Expr, index: &Syntax, span: Span) -> Result<Expr> {
        if let Form::From(first) = &index.form {
            let first = self.typed(first, Type::INT)?;
            return self.with_named(list, |this, list| {
                let length = this.list_op(ListOp::Len, vec![list.clone()])?;
                this.slice(list, first, length, span)
            });
        }
        let index = self.expr(index)?;
        self.list_op_at(if index.ty.is_list() { ListOp::Select } else { ListOp::Index }, vec![list, index], span)
    }

    /// `list[first..<end]`.
    pub(super) fn slice(&mut self, list: Expr, first: Expr, end: Expr, span: Span) -> Result<Expr> {
        let last = self.arith(ArithOp::Sub, end, Expr::int(1, span))?;
        let places = self.make(Node::Range(Box::new(first), Box::new(last)), Type::INT_LIST, span)?;
        self.list_op_at(ListOp::Select, vec![list, places], span)
    }

    pub(super) fn list_op(&mut self, op: ListOp, arguments: Vec<Expr>) -> Result<Expr> {
        let span = arguments[0].span;
        self.list_op_at(op, arguments, span)
    }

    /// Any function but `Join`. What gives a list of the same items gives a text for a text, and a grid for a grid.
    pub(super) fn list_op_at(&mut self, op: ListOp, mut arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        if op == ListOp::Put && arguments.len() > 3 {
            return self.put_within(arguments, span);
        }
        let given = arguments[0].ty;
        let member = given.members().and_then(|members| match (op, arguments.get(1).and_then(Expr::as_int)) {
            (ListOp::Index, Some(index)) => members.get(usize::try_from(index).ok()?).copied(),
            _ => (op == ListOp::Len).then_some(Type::INT),
        });
        if let Some(ty) = member {
            return self.make(Node::ListOp(op, arguments), ty, span);
        }
        let mut item = self.item_type(&arguments[0])?;
        if op == ListOp::Sorted && item.holds_positions() {
            return Err(self.error(arguments[0].span, "positions have no order to sort by"));
        }
        if let Some(replacement) = arguments.get(2).filter(|_| item != Type::GRID) {
            item = item.join(replacement.ty).unwrap_or(item);
        }
        let list = if given.is_list() { self.list_type(item, span)? } else { given };
        let wanted = [list, if op == ListOp::Select { Type::INT_LIST } else { Type::INT }, item];
        arguments =
            arguments.into_iter().zip(wanted).map(|(given, ty)| self.convert(given, ty)).collect::<Result<_>>()?;
        let ty = match op {
            ListOp::Len => Type::INT,
            ListOp::Index => item,
            _ => list,
        };
        let result = self.make(Node::ListOp(op, arguments), ty, span)?;
        // A new row may be of another length.
        if (op, ty) == (ListOp::Put, Type::GRID) {
            self.make(Node::Library(LibraryOp::Grid, vec![result]), ty, span)
        } else {
            Ok(result)
        }
    }

    /// The least or greatest item of a list of texts or lists.
    pub(super) fn extreme(&mut self, list: Expr, is_greatest: bool, span: Span) -> Result<Expr> {
        let mut sorted = self.list_op_at(ListOp::Sorted, vec![list], span)?;
        if is_greatest {
            sorted = self.list_op_at(ListOp::Reversed, vec![sorted], span)?;
        }
        self.list_op_at(ListOp::Index, vec![sorted, Expr::int(0, span)], span)
    }

    /// `put(xs, i, j, v)` is `put(xs, i, put(xs[i], j, v))`.
    fn put_within(&mut self, mut arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        let (list, index) = (arguments.remove(0), arguments.remove(0));
        self.with_named(list, |this, list| {
            this.with_named(index, |this, index| {
                arguments.insert(0, this.list_op_at(ListOp::Index, vec![list.clone(), index.clone()], span)?);
                let row = this.list_op_at(ListOp::Put, arguments, span)?;
                this.list_op_at(ListOp::Put, vec![list, index, row], span)
            })
        })
    }
}
