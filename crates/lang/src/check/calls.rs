//! Checking calls: parts, the rules' functions and the built-in ones.

use std::ops::RangeInclusive;

use grundy_core::{Error, Result, Span};
use grundy_values::Side;

use super::Checker;
use super::builtins::{Builtin, builtin_named, builtin_names, is_query};
use super::library::arguments_of;
use super::names::{Meaning, counted, wrong_field_count};
use crate::Type;
use crate::ir::{self, ArithOp, Comprehension, Expr, FoldOp, FormOp, KindId, LibraryOp, ListOp, Node};
use crate::parse::syntax::{Clause, Name, Syntax};

impl Checker<'_> {
    /// Names in the rules hide built-in ones, so that a new built-in function never breaks a game.
    pub(super) fn call(&mut self, name: &Name, arguments: &[Syntax], clauses: &[Clause], span: Span) -> Result<Expr> {
        match (self.declared.names.meaning(&name.text), builtin_named(&name.text)) {
            (Some(Meaning::Kind(kind)), _) => {
                let fields = self.arguments(arguments, clauses, span)?;
                self.part(kind, self.frame.with_variables(fields, span), span)
            }
            (Some(Meaning::Function(index)), _) => {
                let arguments = self.arguments(arguments, clauses, span)?;
                let wanted = self.declared.names.functions[index].arguments.len();
                self.require_count(name, arguments.len(), wanted..=wanted, span)?;
                if self.declared.names.asks[index] && self.frame.is_question {
                    return self.write_out(index, arguments, span);
                }
                self.call_function(index, self.frame.with_variables(arguments, span), span)
            }
            (_, Some(builtin)) => self.builtin(builtin, name, arguments, clauses, span),
            _ => Err(self.unknown_callee(name)),
        }
    }

    fn unknown_callee(&self, name: &Name) -> Error {
        let text = name.text.as_str();
        if self.frame.find(text).is_some() || self.declared.names.meaning(text).is_some() {
            let error = self.error(name.span, format!("`{text}` is not a kind or a function"));
            return error.hint(format!("write `{text} * (...)` for a product, or `{text}[...]` for an item"));
        }
        let error = self.error(name.span, format!("unknown kind or function `{text}`"));
        match text {
            "range" => error.hint("write `a..<b`, or `a..b` to include `b`"),
            "pow" => error.hint("write `a ** b`"),
            "floor" | "int" => error.hint("`/` already rounds down"),
            "sg" | "grundy" | "nimber" => error.hint("did you mean `value`?"),
            _ => error
                .hint(format!("a kind needs a rule or a statement `position {text}(...)`, and a function needs `fn`"))
                .suggest(text, self.declared.names.sorted(false).into_iter().chain(builtin_names())),
        }
    }

    /// The arguments; one that has clauses is a list.
    fn arguments(&mut self, arguments: &[Syntax], clauses: &[Clause], span: Span) -> Result<Vec<Expr>> {
        if clauses.is_empty() {
            return self.exprs(arguments);
        }
        let (mut all, inner) = self.arguments_and_items(arguments, clauses, span)?;
        let ty = self.list_type(inner.item.ty, span)?;
        all.push(self.make(Node::Collect(Box::new(inner)), ty, span)?);
        Ok(all)
    }

    /// The arguments before the last, and the last as a comprehension.
    fn arguments_and_items(
        &mut self,
        arguments: &[Syntax],
        clauses: &[Clause],
        span: Span,
    ) -> Result<(Vec<Expr>, Comprehension)> {
        let Some((last, before)) = arguments.split_last() else {
            return Err(self
                .error(span, "an item or a list is missing here")
                .hint("write, say, `sum(x for x in 1..9)`"));
        };
        let before = self.exprs(before)?;
        if clauses.is_empty() {
            let list = self.expr(last)?;
            return Ok((before, self.items_of(list)?));
        }
        Ok((before, self.comprehension(Some(last), clauses, span)?))
    }

    pub(super) fn part(&mut self, id: KindId, fields: Vec<Expr>, span: Span) -> Result<Expr> {
        let kind = &self.declared.kinds[id];
        if fields.len() != kind.fields.len() {
            return Err(wrong_field_count(kind, fields.len()).at(self.frame.source.place(span)));
        }
        let fields = fields.into_iter().zip(&kind.fields).map(|(field, (_, ty))| self.convert(field, ty.ty()));
        let fields = fields.collect::<Result<_>>()?;
        self.make(Node::Part(id, fields), Type::POSITION, span)
    }

    fn require_count(&self, name: &Name, given: usize, wanted: RangeInclusive<usize>, span: Span) -> Result<()> {
        if wanted.contains(&given) {
            return Ok(());
        }
        let least = if wanted.start() == wanted.end() { String::new() } else { format!("{} or ", wanted.start()) };
        let most = counted(*wanted.end(), "argument");
        Err(self.error(span, format!("`{}` takes {least}{most}, but here it has {given}", name.text)))
    }

    fn builtin(
        &mut self,
        builtin: Builtin,
        name: &Name,
        given: &[Syntax],
        clauses: &[Clause],
        span: Span,
    ) -> Result<Expr> {
        if is_query(&name.text) && !self.frame.is_question {
            let error = self.error(name.span, format!("`{}` belongs in questions and claims", name.text));
            return Err(error.hint("rules, params and the functions that they call cannot depend on who wins"));
        }
        let wanted = match builtin {
            Builtin::Fold(op) => return self.fold(op, name, given, clauses, span),
            Builtin::Choices(choice) => {
                self.require_count(name, given.len(), 2..=2, span)?;
                let (mut before, mut inner) = self.arguments_and_items(given, clauses, span)?;
                let size = self.convert(before.remove(0), Type::INT)?;
                inner.item = self.convert(inner.item, Type::POSITION)?;
                return self.make(Node::Choices(choice, Box::new(size), Box::new(inner)), Type::INT, span);
            }
            Builtin::Gcd if !given.is_empty() => 1..=usize::MAX,
            Builtin::Gcd | Builtin::Measure(_) => 1..=2,
            Builtin::OfForms(FormOp::Cool) => 2..=2,
            Builtin::List(ListOp::Put, _) => 3..=4,
            Builtin::List(_, wanted) => wanted..=wanted,
            Builtin::Library(op) => arguments_of(op),
            _ => 1..=1,
        };
        self.require_count(name, given.len(), wanted, span)?;
        let mut arguments = self.arguments(given, clauses, span)?;
        match builtin {
            Builtin::Unary(op, ty) => {
                let operand = self.convert(arguments.remove(0), Type::INT)?;
                self.make(Node::Unary(op, Box::new(operand)), ty, span)
            }
            Builtin::Gcd if arguments.len() == 1 => self.library(LibraryOp::Gcd, arguments, span),
            Builtin::Gcd => self.combine(ArithOp::Gcd, arguments),
            Builtin::List(op, _) => self.list_op_at(op, arguments, span),
            Builtin::Height => {
                let grid = self.convert(arguments.remove(0), Type::GRID)?;
                self.list_op_at(ListOp::Len, vec![grid], span)
            }
            Builtin::Library(op @ (LibraryOp::Text | LibraryOp::Number)) if matches!(&arguments[..], [only] if only.ty == Type::FORM) => {
                self.of_forms(if op == LibraryOp::Text { FormOp::Write } else { FormOp::ToInt }, arguments, span)
            }
            Builtin::OfForms(op) => self.of_forms(op, arguments, span),
            Builtin::Genus => self.genus_of(arguments.remove(0), span),
            Builtin::Library(op) => self.library(op, arguments, span),
            Builtin::Value => self.value_of(arguments.remove(0), span),
            Builtin::Measure(measure) => self.measure(measure, arguments, span),
            Builtin::Fold(_) | Builtin::Choices(_) => unreachable!("they are checked above"),
        }
    }

    fn combine(&mut self, op: ArithOp, mut arguments: Vec<Expr>) -> Result<Expr> {
        let first = arguments.remove(0);
        arguments.into_iter().try_fold(first, |left, right| self.open_arith(op, left, right))
    }

    fn fold(&mut self, op: FoldOp, name: &Name, given: &[Syntax], clauses: &[Clause], span: Span) -> Result<Expr> {
        let mut inner = match (op, given.len(), clauses.is_empty()) {
            (FoldOp::Count, 0, false) => self.comprehension(None, clauses, span)?,
            (FoldOp::Count, ..) => {
                let conditions = (given.len() == 1).then(|| self.arguments_and_items(given, clauses, span));
                let is_condition = |inner: &Comprehension| matches!(inner.item.ty, Type::BOOL | Type::NEVER);
                if let Some(mut inner) = conditions.transpose()?.map(|(_, inner)| inner).filter(is_condition) {
                    inner.item = self.convert(inner.item, Type::BOOL)?;
                    inner.clauses.push(ir::Clause::If(std::mem::replace(&mut inner.item, Expr::int(1, span))));
                    return self.make(Node::Fold(op, Box::new(inner)), Type::INT, span);
                }
                let error = self.error(span, "`count` takes only clauses, or conditions");
                return Err(error.hint("write `count(for x in 1..9 if ...)`, or `len(xs)` for a list"));
            }
            (_, 2.., true) => {
                let items = self.exprs(given)?;
                let pairwise =
                    [(FoldOp::Min, ArithOp::Min), (FoldOp::Max, ArithOp::Max), (FoldOp::Xor, ArithOp::BitXor)];
                let are_few_numbers = items.len() <= 64 && items.iter().all(|item| item.ty.is_number());
                match pairwise.into_iter().find(|&(fold, _)| fold == op && are_few_numbers) {
                    Some((_, arith)) => return self.combine(arith, items),
                    None => self.list(items, span).and_then(|list| self.items_of(list))?,
                }
            }
            _ => {
                self.require_count(name, given.len().max(1), 1..=1, span)?;
                self.arguments_and_items(given, clauses, span)?.1
            }
        };
        let (op, ty) = match (op, inner.item.ty) {
            // It stays unfolded until its use says whether it adds numbers or positions.
            (FoldOp::Sum, Type::NEVER) => return Ok(Expr::new(Node::Fold(op, Box::new(inner)), Type::INT, span)),
            (FoldOp::Min | FoldOp::Max, Type::NEVER) => (op, Type::NEVER),
            (FoldOp::Sum | FoldOp::Min | FoldOp::Max, Type::FORM) => {
                let list = self.make(Node::Collect(Box::new(inner)), Type::FORM_LIST, span)?;
                let best = FormOp::Best(if op == FoldOp::Max { Side::Left } else { Side::Right });
                return self.of_forms(if op == FoldOp::Sum { FormOp::Sum } else { best }, vec![list], span);
            }
            (FoldOp::Min | FoldOp::Max, ty) if !ty.is_number() && !ty.holds_positions() => {
                let list = self.make(Node::Collect(Box::new(inner)), self.list_type(ty, span)?, span)?;
                return self.extreme(list, op == FoldOp::Max, span);
            }
            (FoldOp::Sum, Type::POSITION | Type::RESULT) => (FoldOp::Gather, Type::POSITION),
            (FoldOp::Any | FoldOp::All, _) => (op, Type::BOOL),
            _ => (op, Type::INT),
        };
        inner.item = self.convert(inner.item, ty)?;
        self.make(Node::Fold(op, Box::new(inner)), ty, span)
    }
}
