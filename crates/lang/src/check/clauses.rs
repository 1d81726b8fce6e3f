//! Checking clauses, and the names that they give values.

use grundy_core::{Result, Span};

use super::Checker;
use super::names::counted;
use crate::ir::{Clause, Comprehension, Expr, LibraryOp, ListOp, Node, Slot, UnaryOp};
use crate::limits::MAX_DEPTH;
use crate::parse::syntax::{self, Syntax, Target};
use crate::{Type, Value};

impl Checker<'_> {
    /// With no item, the item is 1.
    pub(super) fn comprehension(
        &mut self,
        item: Option<&Syntax>,
        clauses: &[syntax::Clause],
        span: Span,
    ) -> Result<Comprehension> {
        let (outer, mut checked) = (self.frame.visible.len(), Vec::new());
        self.clauses(clauses, false, &mut checked)?;
        let item = item.map_or_else(|| Ok(Expr::int(1, span)), |item| self.expr(item))?;
        self.frame.visible.truncate(outer);
        Ok(Comprehension { clauses: checked, item })
    }

    /// Appends clauses to `checked` and leaves their names in scope. In those `of_a_rule`, a list that repeats a value
    /// gives one move.
    pub(super) fn clauses(&mut self, all: &[syntax::Clause], of_a_rule: bool, checked: &mut Vec<Clause>) -> Result<()> {
        for clause in all {
            match clause {
                syntax::Clause::If(condition) => checked.push(Clause::If(self.condition(condition)?)),
                syntax::Clause::For(target, items) => {
                    let items = self.expr(items)?;
                    let mut items = self.as_list(items)?;
                    let (ty, length) = (self.item_type(&items)?, length_of_each(&items));
                    if of_a_rule && may_repeat(&items) {
                        items = self.list_op(ListOp::Distinct, vec![items])?;
                    }
                    self.bind(target, (ty, length), (Clause::For, items), checked)?;
                }
                syntax::Clause::Let(target, value) => {
                    let value = self.expr(value)?;
                    self.bind(target, (value.ty, length_of(&value)), (Clause::Let, value), checked)?;
                }
                syntax::Clause::Gain(value) | syntax::Clause::Again(value) => {
                    let is_gain = matches!(clause, syntax::Clause::Gain(_));
                    let value = self.typed(value, if is_gain { Type::INT } else { Type::BOOL })?;
                    let slot = self.frame.hidden_slot();
                    let rule = self.frame.rule.as_mut().expect("the parser reads these only in a rule");
                    let (word, own) = if is_gain { ("gain", &mut rule.gain) } else { ("again", &mut rule.again) };
                    if own.replace(slot).is_some() {
                        let error = self.error(value.span, format!("this rule has `{word}` twice"));
                        return Err(error.hint("combine the two in one expression"));
                    }
                    checked.push(Clause::Let(slot, value));
                }
            }
            self.limit_clauses(checked)?;
        }
        Ok(())
    }

    pub(super) fn limit_clauses(&self, checked: &[Clause]) -> Result<()> {
        checked.get(MAX_DEPTH).map_or(Ok(()), |clause| Err(self.too_deep(clause.expr().span)))
    }

    /// Appends `clause`, which gives a slot a value of this type and perhaps of a known length, and those that take
    /// the value apart.
    fn bind(
        &mut self,
        target: &Target,
        (ty, length): (Type, Option<usize>),
        (clause, operand): (fn(Slot, Expr) -> Clause, Expr),
        checked: &mut Vec<Clause>,
    ) -> Result<()> {
        let (items, span) = match target {
            Target::Name(name) => {
                checked.push(clause(self.frame.declare(&name.text, ty), operand));
                return Ok(());
            }
            Target::Items(items, span) => (items, *span),
        };
        let mut whole = Expr::local(self.frame.hidden_slot(), ty, span);
        checked.push(clause(self.frame.slots.len() - 1, operand));
        match ty.members().map(|members| members.len()) {
            Some(length) if length != items.len() => {
                let message = format!("this takes {}, but the list has {length}", counted(items.len(), "item"));
                return Err(self.error(span, message).hint("give a name to each item"));
            }
            Some(_) => {}
            None if length == Some(items.len()) => {}
            // A wrong length is left to fail at run time, since an `if` may guard this clause.
            None => {
                self.item_type(&whole)?;
                let node = Node::Library(LibraryOp::OfLength, vec![whole, Expr::int(items.len(), span)]);
                let (value, slot) = (self.make(node, ty, span)?, self.frame.hidden_slot());
                checked.push(Clause::Let(slot, value));
                whole = Expr::local(slot, ty, span);
            }
        }
        for (index, item) in items.iter().enumerate() {
            let value = self.list_op(ListOp::Index, vec![whole.clone(), Expr::int(index, span)])?;
            self.bind(item, (value.ty, None), (Clause::Let, value), checked)?;
            self.limit_clauses(checked)?;
        }
        Ok(())
    }
}

fn may_repeat(items: &Expr) -> bool {
    use LibraryOp::{Cells, Children, Neighbours, RotatedRewrites, Successors};
    !matches!(
        items.node,
        Node::Range(..)
            | Node::Unary(UnaryOp::Divisors | UnaryOp::Primes, _)
            | Node::Library(Cells | Children | Neighbours | RotatedRewrites | Successors, _)
    )
}

fn length_of(list: &Expr) -> Option<usize> {
    match &list.node {
        Node::Const(value) => value.as_list().map(<[Value]>::len),
        Node::List(items) => Some(items.len()),
        _ => None,
    }
}

/// The length that every item of a list is sure to have.
fn length_of_each(lists: &Expr) -> Option<usize> {
    let lengths: Vec<Option<usize>> = match &lists.node {
        Node::Library(LibraryOp::Cells, _) => return Some(2),
        Node::Const(Value::List(rows)) => rows.iter().map(|row| row.as_list().map(<[Value]>::len)).collect(),
        Node::List(rows) => rows.iter().map(length_of).collect(),
        _ => return None,
    };
    lengths.first().copied()?.filter(|_| lengths.iter().all(|length| *length == lengths[0]))
}
