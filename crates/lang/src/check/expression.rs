//! Checking expressions and names.

use grundy_core::{Error, Result, Span};

use super::Checker;
use super::builtins::builtin_names;
use super::constants::constant;
use super::names::Meaning;
use crate::ir::{Expr, Node};
use crate::limits::MAX_FIELDS;
use crate::parse::syntax::{Form, Syntax};
use crate::{Ending, Type, Value};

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
            Form::Text(text) => Ok(constant(Value::text(text.chars()), Type::TEXT, span)),
            Form::From(_) => unreachable!("it stands only as an index"),
            Form::Nothing => Ok(Expr::new(Node::Nothing, Type::POSITION, span)),
            Form::Name(name) => self.name(name, span),
            Form::Prefix("not", operand) => {
                let operand = self.condition(operand)?;
                self.make(Node::Not(Box::new(operand)), Type::BOOL, span)
            }
            Form::Prefix("-", operand) => self.negative(operand, span),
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
        if let Some(Meaning::Param(index)) = self.declared.names.meaning(name)
            && let Some(&id) = self.instances.open_params.as_ref().and_then(|open| open.get(&index))
        {
            return self.make(Node::Call(id, Vec::new()), self.declared.functions[id].body.ty, span);
        }
        if let Some(player) = self.declared.names.player(name) {
            return Ok(Expr::int(player, span));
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
                Ok(Expr::new(Node::Local(self.frame.hidden_slot()), self.frame.range_of(name).ty(), span))
            }
            (None, None) => match Ending::named(name).filter(|_| !self.frame.is_question) {
                Some(ending) => Ok(constant(Value::Ending(ending), Type::RESULT, span)),
                None if name == "mover" => self.mover(span),
                None => Err(self.unknown_name(name, span)),
            },
        }
    }

    fn mover(&mut self, span: Span) -> Result<Expr> {
        let rule = match self.frame.rule {
            _ if self.declared.names.players.is_none() => return Err(self.needs_players("`mover`", span)),
            Some(rule) => rule,
            None => {
                let error = self.error(span, "`mover` is known only in a rule");
                return Err(error.hint("a function can take it as an argument, and a `payoff` is for the first player"));
            }
        };
        if let Some(player) = rule.player {
            return Ok(Expr::int(player, span));
        }
        let slot = rule.mover.unwrap_or_else(|| self.frame.hidden_slot());
        self.frame.rule = Some(super::RuleFrame { mover: Some(slot), ..rule });
        Ok(Expr::local(slot, Type::INT, span))
    }

    pub(super) fn needs_players(&self, what: &str, span: Span) -> Error {
        self.error(span, format!("{what} needs two named sides")).hint("add a statement such as `players alice, bob`")
    }

    fn unknown_name(&self, name: &str, span: Span) -> Error {
        let error = self.error(span, format!("unknown name `{name}`"));
        if builtin_names().any(|builtin| builtin == name) {
            return error.hint(format!("write `{name}(...)`"));
        }
        if Ending::named(name).is_some() {
            return error
                .hint(format!("`{name}` is the result of a move; to ask about a position, write `{name}s(...)`"));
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
}
