//! Checking expressions and clauses.

use grundy_core::{Error, Result, Span};

use super::Checker;
use super::calls::builtin_names;
use super::constants::constant;
use super::names::Meaning;
use crate::ir::{Clause, Comprehension, Expr, ListOp, Node, UnaryOp};
use crate::limits::{MAX_DEPTH, MAX_FIELDS};
use crate::parse::syntax::{self, Form, Syntax};
use crate::{Type, Value};

/// Stack that one level of checking is sure to fit in, and how much more to take when less is left. Checking a call
/// checks the function, so the depth is bounded only by the length of a chain of calls.
const STACK_MARGIN: usize = 12 << 20;
const STACK_SEGMENT: usize = 32 << 20;

impl Checker<'_> {
    pub(super) fn expr(&mut self, syntax: &Syntax) -> Result<Expr> {
        let mut expr = stacker::maybe_grow(STACK_MARGIN, STACK_SEGMENT, || self.form(&syntax.form, syntax.span))?;
        // The text may be wider than its operands: it has brackets.
        expr.span = syntax.span;
        Ok(expr)
    }

    pub(super) fn exprs(&mut self, all: &[Syntax]) -> Result<Vec<Expr>> {
        all.iter().map(|syntax| self.expr(syntax)).collect()
    }

    pub(super) fn typed(&mut self, syntax: &Syntax, wanted: Type) -> Result<Expr> {
        let expr = self.expr(syntax)?;
        self.convert(expr, wanted)
    }

    pub(super) fn condition(&mut self, syntax: &Syntax) -> Result<Expr> {
        self.typed(syntax, Type::BOOL)
    }

    pub(super) fn not(&mut self, condition: Expr) -> Result<Expr> {
        let span = condition.span;
        self.make(Node::Not(Box::new(condition)), Type::BOOL, span)
    }

    fn form(&mut self, form: &Form, span: Span) -> Result<Expr> {
        match form {
            Form::Number(value) => Ok(Expr::int(value.clone(), span)),
            Form::Bool(value) => Ok(constant(Value::Bool(*value), Type::BOOL, span)),
            Form::Nothing => Ok(Expr::new(Node::Nothing, Type::POSITION, span)),
            Form::Name(name) => self.name(name, span),
            Form::Prefix("not", operand) => {
                let operand = self.condition(operand)?;
                self.make(Node::Not(Box::new(operand)), Type::BOOL, span)
            }
            Form::Prefix("-", operand) => {
                let operand = self.typed(operand, Type::INT)?;
                self.make(Node::Unary(UnaryOp::Neg, Box::new(operand)), Type::INT, span)
            }
            Form::Prefix(_, operand) => self.typed(operand, Type::INT),
            Form::Chain(first, links) => self.chain(first, links),
            Form::Comparisons(first, links) => self.comparisons(first, links),
            Form::If(parts) => {
                let (condition, then, otherwise) =
                    (self.condition(&parts[0])?, self.expr(&parts[1])?, self.expr(&parts[2])?);
                let (then, otherwise) = self.unify(then, otherwise)?;
                let ty = then.ty;
                self.make(Node::If(Box::new(condition), then, otherwise), ty, span)
            }
            Form::List(items) => {
                let items = self.exprs(items)?;
                self.list(items, span)
            }
            Form::Collect(item, clauses) => {
                let inner = self.comprehension(Some(item), clauses, span)?;
                let ty = self.list_type(inner.item.ty, span)?;
                self.make(Node::Collect(Box::new(inner)), ty, span)
            }
            Form::Index(list, indices) => {
                let list = self.expr(list)?;
                indices.iter().try_fold(list, |list, index| self.index(list, index, span))
            }
            Form::Call(name, arguments, clauses) => self.call(name, arguments, clauses, span),
        }
    }

    fn name(&mut self, name: &str, span: Span) -> Result<Expr> {
        if let Some((slot, ty)) = self.frame.find(name) {
            return Ok(Expr::new(Node::Local(slot), ty, span));
        }
        if let Some(Meaning::Param(index)) = self.declared.names.meaning(name)
            && let Some(symbolic) = self.symbolic_param(index, span)
        {
            return symbolic;
        }
        match (self.declared.names.meaning(name), &mut self.frame.free) {
            (Some(Meaning::Param(index)), _) => match (self.declared.params)(index) {
                Some(param) => Ok(constant(param.value.clone(), param.ty, span)),
                None => {
                    self.needed_param = Some(index);
                    Err(Error::input(format!("the param `{name}` has no value yet")))
                }
            },
            (Some(_), _) => {
                Err(self.error(span, format!("`{name}` needs brackets after it")).hint(format!("write `{name}(...)`")))
            }
            (None, Some(free)) => {
                if free.len() <= MAX_FIELDS && !free.iter().any(|known| known == name) {
                    free.push(name.to_owned());
                }
                Ok(Expr::new(Node::Local(self.frame.hidden_slot()), Type::INT, span))
            }
            (None, None) => Err(self.unknown_name(name, span)),
        }
    }

    fn unknown_name(&self, name: &str, span: Span) -> Error {
        let error = self.error(span, format!("unknown name `{name}`"));
        if builtin_names().any(|builtin| builtin == name) {
            return error.hint(format!("write `{name}(...)`"));
        }
        let locals = self.frame.visible.iter().rev().map(|&(slot, _)| self.frame.slots[slot].as_str());
        let known = locals.chain(self.declared.names.sorted(true)).chain(["true", "false", "nothing"]);
        let declare = format!("declare it with `for {name} in ...`, `let {name} = ...` or `param {name} = ...`");
        match grundy_core::nearest(name, known) {
            // Any one letter is near any other, so the guess alone would mislead.
            Some(near) if name.chars().count() == 1 => error.hint(format!("did you mean `{near}`? If not, {declare}")),
            Some(near) => error.hint(format!("did you mean `{near}`?")),
            None => error.hint(declare),
        }
    }

    pub(super) fn list(&mut self, items: Vec<Expr>, span: Span) -> Result<Expr> {
        let ty = self.common_type(&items)?;
        let items = items.into_iter().map(|item| self.convert(item, ty)).collect::<Result<_>>()?;
        self.make(Node::List(items), self.list_type(ty, span)?, span)
    }

    fn index(&mut self, list: Expr, index: &Syntax, span: Span) -> Result<Expr> {
        let item = self.item_type(&list)?;
        let index = self.expr(index)?;
        let (op, wanted, ty) = match index.ty.is_list() {
            true => (ListOp::Select, Type::INT_LIST, self.list_type(item, span)?),
            false => (ListOp::Index, Type::INT, item),
        };
        let index = self.convert(index, wanted)?;
        self.make(Node::ListOp(op, vec![list, index]), ty, span)
    }

    /// With no item, the item is 1.
    pub(super) fn comprehension(
        &mut self,
        item: Option<&Syntax>,
        clauses: &[syntax::Clause],
        span: Span,
    ) -> Result<Comprehension> {
        let outer = self.frame.visible.len();
        let clauses = self.clauses(clauses)?;
        let item = item.map_or_else(|| Ok(Expr::int(1, span)), |item| self.expr(item))?;
        self.frame.visible.truncate(outer);
        Ok(Comprehension { clauses, item })
    }

    /// Checks clauses and leaves their names in scope.
    pub(super) fn clauses(&mut self, clauses: &[syntax::Clause]) -> Result<Vec<Clause>> {
        let mut checked = Vec::new();
        for clause in clauses {
            let clause = match clause {
                syntax::Clause::If(condition) => Clause::If(self.condition(condition)?),
                syntax::Clause::For(name, items) => {
                    let items = self.expr(items)?;
                    let ty = self.item_type(&items)?;
                    Clause::For(self.frame.declare(&name.text, ty), items)
                }
                syntax::Clause::Let(name, value) => {
                    let value = self.expr(value)?;
                    Clause::Let(self.frame.declare(&name.text, value.ty), value)
                }
            };
            if checked.len() == MAX_DEPTH {
                return Err(self.too_deep(clause.expr().span));
            }
            checked.push(clause);
        }
        Ok(checked)
    }
}
