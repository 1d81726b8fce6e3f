//! Checking what an `output` prints. Only its words matter, so its branches and items may differ in type.

use grundy_core::Result;

use super::Checker;
use crate::ir::{Clause, Comprehension, Expr, FormOp, LibraryOp, ListOp, Node};
use crate::parse::syntax::{Form, LineSyntax, Syntax};
use crate::{Type, Value};

/// Whether values of these types print as they did once they have a common one.
fn print_alike(exprs: &[Expr]) -> bool {
    let common = exprs.iter().try_fold(Type::NEVER, |common, expr| common.join(expr.ty));
    common.is_some_and(|common| exprs.iter().all(|expr| !expr.ty.needs_conversion_to(common)))
}

fn is_one_word(expr: &Expr) -> bool {
    expr.ty.is_number() || matches!(expr.ty, Type::TEXT | Type::FORM)
}

impl Checker<'_> {
    pub(super) fn output(&mut self, line: &LineSyntax) -> Result<Expr> {
        let mut clauses = Vec::new();
        self.clauses(&line.clauses, false, &mut clauses)?;
        let items = line.items.iter().map(|item| self.printed(item)).collect::<Result<_>>()?;
        let item = Expr::new(Node::List(items), Type::NEVER, line.span);
        if clauses.is_empty() {
            return Ok(item);
        }
        Ok(Expr::new(Node::Collect(Box::new(Comprehension { clauses, item })), Type::NEVER, line.span))
    }

    fn printed(&mut self, syntax: &Syntax) -> Result<Expr> {
        let span = syntax.span;
        match &syntax.form {
            Form::If(parts) => {
                let condition = Box::new(self.condition(&parts[0])?);
                let mut branches = self.all_printed(&parts[1..])?.into_iter();
                let mut next = || branches.next().expect("an `if` has two branches");
                let (then, otherwise) = self.unify(next(), next())?;
                let ty = then.ty;
                self.make(Node::If(condition, then, otherwise), ty, span)
            }
            Form::List(items) => self.all_printed(items).and_then(|items| self.list(items, span)),
            Form::Collect(item, written) => {
                let (outer, mut clauses) = (self.frame.visible.len(), Vec::new());
                self.clauses(written, false, &mut clauses)?;
                let item = self.printed(item)?;
                self.frame.visible.truncate(outer);
                let ty = self.list_type(item.ty, span)?;
                self.make(Node::Collect(Box::new(Comprehension { clauses, item })), ty, span)
            }
            _ => match self.expr(syntax)? {
                position if position.ty.holds_positions() => Err(self
                    .error(span, "an output cannot hold a position")
                    .hint("ask about it with `wins`, `value` or `score`")),
                form if form.ty == Type::FORM => self.word(form),
                forms if forms.ty.holds_forms() => self.words(forms),
                expr => Ok(expr),
            },
        }
    }

    /// Expressions that have a common type, which is a text or a list of texts if they had none.
    fn all_printed(&mut self, all: &[Syntax]) -> Result<Vec<Expr>> {
        let exprs = all.iter().map(|syntax| self.printed(syntax)).collect::<Result<Vec<_>>>()?;
        if print_alike(&exprs) {
            return Ok(exprs);
        }
        let written = if exprs.iter().all(is_one_word) { Self::word } else { Self::words };
        exprs.into_iter().map(|expr| written(self, expr)).collect()
    }

    fn word(&mut self, expr: Expr) -> Result<Expr> {
        let span = expr.span;
        let text = |word: &str| Box::new(Expr::new(Node::Const(Value::text(word.chars())), Type::TEXT, span));
        match expr.ty {
            Type::INT => self.make(Node::Library(LibraryOp::Text, vec![expr, Expr::int(10, span)]), Type::TEXT, span),
            Type::FORM => self.of_forms(FormOp::Write, vec![expr], span),
            Type::BOOL => self.make(Node::If(Box::new(expr), text("true"), text("false")), Type::TEXT, span),
            _ => self.convert(expr, Type::TEXT),
        }
    }

    fn words(&mut self, expr: Expr) -> Result<Expr> {
        let span = expr.span;
        if is_one_word(&expr) {
            return self.word(expr).and_then(|word| self.make(Node::List(vec![word]), Type::TEXT_LIST, span));
        }
        if let Some(members) = expr.ty.members() {
            return self.with_named(expr, |this, tuple| {
                (0..members.len()).try_fold(this.make(Node::List(Vec::new()), Type::TEXT_LIST, span)?, |all, index| {
                    let member = this.list_op(ListOp::Index, vec![tuple.clone(), Expr::int(index, span)])?;
                    let member = this.words(member)?;
                    this.make(Node::ListOp(ListOp::Join, vec![all, member]), Type::TEXT_LIST, span)
                })
            });
        }
        let Comprehension { mut clauses, item } = self.items_of(expr)?;
        let item = match is_one_word(&item) {
            true => self.word(item)?,
            false => {
                let slot = self.frame.hidden_slot();
                clauses.push(Clause::For(slot, self.words(item)?));
                Expr::local(slot, Type::TEXT, span)
            }
        };
        self.make(Node::Collect(Box::new(Comprehension { clauses, item })), Type::TEXT_LIST, span)
    }
}
