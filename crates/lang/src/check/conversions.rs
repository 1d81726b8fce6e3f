//! Making types agree: booleans as numbers, numbers as conditions, and errors where neither will do.

use grundy_core::{Error, Result, Span};

use super::Checker;
use crate::Type;
use crate::ir::{CompareOp, Comprehension, Expr, FoldOp, FormOp, LibraryOp, ListOp, Node};

impl Checker<'_> {
    /// The expression as one of the wanted type.
    pub(super) fn convert(&mut self, mut expr: Expr, wanted: Type) -> Result<Expr> {
        let span = expr.span;
        if matches!(wanted, Type::POSITION | Type::RESULT) && is_untyped_sum(&expr) {
            let Node::Fold(_, mut inner) = expr.node else { unreachable!("an untyped sum is a fold") };
            inner.item.ty = Type::POSITION;
            return self.make(Node::Fold(FoldOp::Gather, inner), wanted, span);
        }
        if (expr.ty, wanted) == (Type::INT, Type::BOOL) {
            return self.make(Node::Compare(CompareOp::Ne, Box::new(expr), Box::new(Expr::int(0, span))), wanted, span);
        }
        if (expr.ty, wanted) == (Type::INT, Type::FORM) {
            return self.of_forms(FormOp::OfInt, vec![expr], span);
        }
        let is_rows = expr.ty != Type::GRID && expr.ty.join(Type::TEXT_LIST) == Some(Type::TEXT_LIST);
        if wanted == Type::GRID && (expr.ty == Type::TEXT || is_rows && expr.ty != Type::NEVER) {
            return self.make(Node::Library(LibraryOp::Grid, vec![expr]), wanted, span);
        }
        if (expr.ty, wanted) == (Type::TEXT, Type::TEXT_LIST) {
            return self.make(Node::Library(LibraryOp::Letters, vec![expr]), wanted, span);
        }
        if let Some((members, item)) = expr.ty.members().zip(wanted.item().filter(|_| wanted.is_list())) {
            return self.with_named(expr, |this, tuple| {
                let items = (0..members.len()).map(|index| {
                    let member = this.list_op(ListOp::Index, vec![tuple.clone(), Expr::int(index, span)])?;
                    this.convert(member, item)
                });
                let items = items.collect::<Result<_>>()?;
                this.make(Node::List(items), wanted, span)
            });
        }
        let fits = expr.ty.join(wanted) == Some(wanted);
        if !(fits || expr.ty.is_list() && wanted.is_list_of_grids()) {
            return Err(self.mismatch(&expr, wanted));
        }
        if fits && !expr.ty.needs_conversion_to(wanted) {
            expr.ty = wanted;
            return Ok(expr);
        }
        let Some(wanted_item) = wanted.item() else { return self.make(Node::AsInt(Box::new(expr)), wanted, span) };
        let mut inner = self.items_of(expr)?;
        inner.item = self.convert(inner.item, wanted_item)?;
        self.make(Node::Collect(Box::new(inner)), wanted, span)
    }

    fn mismatch(&self, expr: &Expr, wanted: Type) -> Error {
        let error = self.error(expr.span, format!("expected {wanted}, but this is {}", expr.ty));
        match (expr.ty, wanted) {
            (Type::RESULT, _) => error
                .hint("`win`, `lose` and `draw` end the whole game, so they may stand in an `if` but never in a sum"),
            (Type::TEXT, Type::INT) => {
                error.hint("`number(s)` reads the digits of a text, and `ord(s)` gives a letter's code")
            }
            (Type::FORM, Type::INT) => {
                error.hint("values add, and multiply by an integer; `number(g)` gives the integer that one equals")
            }
            (Type::FORM, Type::BOOL) => error.hint("compare it, as in `g != 0`"),
            (Type::TEXT, Type::FORM) => error.hint("`game(s)` reads a value"),
            (Type::INT, Type::TEXT) => error.hint("a text stands in quotes, and `text(n)` writes a number"),
            (Type::POSITION, _) if self.frame.is_question => error.hint("ask about a position with `value` or `wins`"),
            (Type::POSITION, _) => error.hint("parts can only be added, or multiplied by a count"),
            (_, Type::POSITION) => error.hint(format!("write a part, as in `{}(...)`", self.declared.kinds[0].name)),
            (found, Type::INT) if found.is_list() => {
                error.hint("take an item with `xs[i]`; a field holds a list only if declared as `position k(xs: list)`")
            }
            (Type::INT, _) if wanted.is_list() => error.hint("write a list in brackets, as in `[4, 2]`"),
            _ => error,
        }
    }

    /// The type to which all of the expressions convert.
    pub(super) fn common_type<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Type> {
        let (sums, typed): (Vec<&Expr>, Vec<&Expr>) = exprs.into_iter().partition(|expr| is_untyped_sum(expr));
        let join = |common: Type, expr: &Expr| common_to(common, expr.ty).ok_or_else(|| self.mismatch(expr, common));
        match typed.into_iter().try_fold(Type::NEVER, join)? {
            common @ (Type::POSITION | Type::RESULT) => Ok(common),
            common => sums.into_iter().try_fold(common, join),
        }
    }

    /// Both expressions, converted to one type.
    pub(super) fn unify(&mut self, left: Expr, right: Expr) -> Result<(Box<Expr>, Box<Expr>)> {
        let ty = self.common_type([&left, &right])?;
        Ok((Box::new(self.convert(left, ty)?), Box::new(self.convert(right, ty)?)))
    }

    /// The type of the items of a list.
    pub(super) fn item_type(&self, list: &Expr) -> Result<Type> {
        list.ty.item().ok_or_else(|| {
            if list.ty.members().is_some() {
                let error = self.error(list.span, "the items of this list differ in type");
                return error.hint("take it apart with `let (a, b) = ...`, or by a fixed index");
            }
            self.error(list.span, format!("expected a range or a list, but this is {}", list.ty))
                .hint("write a range as `1..n` and a list as `[1, 2]`; a list field is declared `position k(xs: list)`")
        })
    }

    pub(super) fn list_type(&self, item: Type, span: Span) -> Result<Type> {
        item.list().ok_or_else(|| self.error(span, "lists are nested too deeply here: the limit is 255 levels"))
    }

    /// A list as it is, a text as the list of its letters, and a tuple whose items have a common type as a list.
    pub(super) fn as_list(&mut self, items: Expr) -> Result<Expr> {
        let common = items.ty.members().and_then(|members| members.into_iter().try_fold(Type::NEVER, common_to));
        match common {
            Some(item) => self.list_type(item, items.span).and_then(|list| self.convert(items, list)),
            None if items.ty == Type::TEXT => self.convert(items, Type::TEXT_LIST),
            None => self.item_type(&items).map(|_| items),
        }
    }

    /// A list as the comprehension `x for x in list`.
    pub(super) fn items_of(&mut self, list: Expr) -> Result<Comprehension> {
        let list = self.as_list(list)?;
        if let Node::Collect(inner) = list.node {
            return Ok(*inner);
        }
        Ok(Comprehension::over(list, self.frame.hidden_slot()))
    }
}

/// The type to which both convert.
fn common_to(one: Type, other: Type) -> Option<Type> {
    match (one, other) {
        (Type::GRID, Type::TEXT) | (Type::TEXT, Type::GRID) => Some(Type::GRID),
        _ => one.join(other),
    }
}

/// Whether this is a sum with no item to say what it adds, such as `sum([])`. It is a number unless a position is wanted.
fn is_untyped_sum(expr: &Expr) -> bool {
    matches!(&expr.node, Node::Fold(FoldOp::Sum, inner) if inner.item.ty == Type::NEVER)
}
