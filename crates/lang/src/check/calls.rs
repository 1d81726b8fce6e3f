//! Checking calls: parts, the rules' functions and the built-in ones.

use grundy_core::{Error, Result, Span};

use super::Checker;
use super::names::{Meaning, counted, wrong_field_count};
use crate::Type;
use crate::ir::{ArithOp, Choice, Comprehension, Expr, FoldOp, KindId, ListOp, Node, Query, UnaryOp};
use crate::parse::syntax::{Clause, Name, Syntax};

#[derive(Clone, Copy)]
enum Builtin {
    Unary(UnaryOp, Type),
    Gcd,
    /// With its number of arguments.
    List(ListOp, usize),
    Fold(FoldOp),
    Value,
    Query(Query),
    Loses,
    Choices(Choice),
}

const BUILTINS: &[(&str, Builtin)] = &[
    ("abs", Builtin::Unary(UnaryOp::Abs, Type::INT)),
    ("isqrt", Builtin::Unary(UnaryOp::Isqrt, Type::INT)),
    ("popcount", Builtin::Unary(UnaryOp::Popcount, Type::INT)),
    ("bit_length", Builtin::Unary(UnaryOp::BitLength, Type::INT)),
    ("lowbit", Builtin::Unary(UnaryOp::Lowbit, Type::INT)),
    ("trailing_zeros", Builtin::Unary(UnaryOp::TrailingZeros, Type::INT)),
    ("is_prime", Builtin::Unary(UnaryOp::IsPrime, Type::BOOL)),
    ("divisors", Builtin::Unary(UnaryOp::Divisors, Type::INT_LIST)),
    ("prime_factors", Builtin::Unary(UnaryOp::PrimeFactors, Type::INT_LIST)),
    ("primes", Builtin::Unary(UnaryOp::Primes, Type::INT_LIST)),
    ("gcd", Builtin::Gcd),
    ("len", Builtin::List(ListOp::Len, 1)),
    ("sorted", Builtin::List(ListOp::Sorted, 1)),
    ("reversed", Builtin::List(ListOp::Reversed, 1)),
    ("put", Builtin::List(ListOp::Put, 3)),
    ("drop", Builtin::List(ListOp::Drop, 2)),
    ("count", Builtin::Fold(FoldOp::Count)),
    ("sum", Builtin::Fold(FoldOp::Sum)),
    ("xor", Builtin::Fold(FoldOp::Xor)),
    ("min", Builtin::Fold(FoldOp::Min)),
    ("max", Builtin::Fold(FoldOp::Max)),
    ("any", Builtin::Fold(FoldOp::Any)),
    ("all", Builtin::Fold(FoldOp::All)),
    ("mex", Builtin::Fold(FoldOp::Mex)),
    ("value", Builtin::Value),
    ("wins", Builtin::Query(Query::Wins)),
    ("loses", Builtin::Loses),
    ("winning_moves", Builtin::Query(Query::WinningMoves)),
    ("winning_tuples", Builtin::Choices(Choice { ordered: true, winning: true })),
    ("losing_tuples", Builtin::Choices(Choice { ordered: true, winning: false })),
    ("winning_bags", Builtin::Choices(Choice { ordered: false, winning: true })),
    ("losing_bags", Builtin::Choices(Choice { ordered: false, winning: false })),
];

pub(super) fn builtin_names<'a>() -> impl Iterator<Item = &'a str> {
    BUILTINS.iter().map(|&(name, _)| name)
}

impl Checker<'_> {
    /// Names in the rules hide built-in ones, so that a new built-in function never breaks a game.
    pub(super) fn call(&mut self, name: &Name, arguments: &[Syntax], clauses: &[Clause], span: Span) -> Result<Expr> {
        let builtin = BUILTINS.iter().find(|(known, _)| *known == name.text).map(|&(_, builtin)| builtin);
        match (self.declared.names.meaning(&name.text), builtin) {
            (Some(Meaning::Kind(kind)), _) => {
                let fields = self.arguments(arguments, clauses, span)?;
                self.part(kind, self.frame.with_variables(fields, span), span)
            }
            (Some(Meaning::Function(index)), _) => {
                let arguments = self.arguments(arguments, clauses, span)?;
                self.require_count(name, arguments.len(), self.declared.names.functions[index].arguments.len(), span)?;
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

    fn require_count(&self, name: &Name, given: usize, wanted: usize, span: Span) -> Result<()> {
        if given == wanted {
            return Ok(());
        }
        Err(self.error(span, format!("`{}` takes {}, but here it has {given}", name.text, counted(wanted, "argument"))))
    }

    fn builtin(
        &mut self,
        builtin: Builtin,
        name: &Name,
        given: &[Syntax],
        clauses: &[Clause],
        span: Span,
    ) -> Result<Expr> {
        if matches!(builtin, Builtin::Value | Builtin::Query(_) | Builtin::Loses | Builtin::Choices(_))
            && !self.frame.is_question
        {
            let error = self.error(name.span, format!("`{}` belongs in questions and claims", name.text));
            return Err(error.hint("rules, params and functions cannot depend on who wins"));
        }
        let wanted = match builtin {
            Builtin::Fold(op) => return self.fold(op, name, given, clauses, span),
            Builtin::Choices(choice) => {
                self.require_count(name, given.len(), 2, span)?;
                let (mut before, mut inner) = self.arguments_and_items(given, clauses, span)?;
                let size = self.convert(before.remove(0), Type::INT)?;
                inner.item = self.convert(inner.item, Type::POSITION)?;
                return self.make(Node::Choices(choice, Box::new(size), Box::new(inner)), Type::INT, span);
            }
            Builtin::Gcd => given.len().max(2),
            Builtin::List(_, wanted) => wanted,
            _ => 1,
        };
        self.require_count(name, given.len(), wanted, span)?;
        let mut arguments = self.arguments(given, clauses, span)?;
        match builtin {
            Builtin::Unary(op, ty) => {
                let operand = self.convert(arguments.remove(0), Type::INT)?;
                self.make(Node::Unary(op, Box::new(operand)), ty, span)
            }
            Builtin::Gcd => self.combine(ArithOp::Gcd, arguments),
            Builtin::List(op, _) => self.list_function(op, arguments, span),
            Builtin::Value => {
                let error = || self.error(span, "under misère play a position has a winner but no value");
                let impartial = self.declared.convention.impartial();
                let impartial = impartial.ok_or_else(|| error().hint("ask `wins(...)` or `loses(...)`"))?;
                self.query(Query::Value(impartial), arguments.remove(0), span)
            }
            Builtin::Query(query) => self.query(query, arguments.remove(0), span),
            Builtin::Loses => self.query(Query::Wins, arguments.remove(0), span).and_then(|wins| self.not(wins)),
            Builtin::Fold(_) | Builtin::Choices(_) => unreachable!("they are checked above"),
        }
    }

    fn combine(&mut self, op: ArithOp, mut arguments: Vec<Expr>) -> Result<Expr> {
        let first = arguments.remove(0);
        arguments.into_iter().try_fold(first, |left, right| self.arith(op, left, right))
    }

    fn query(&mut self, query: Query, about: Expr, span: Span) -> Result<Expr> {
        let about = Box::new(self.convert(about, Type::POSITION)?);
        self.make(Node::Query(query, about), if query == Query::Wins { Type::BOOL } else { Type::INT }, span)
    }

    fn list_function(&mut self, op: ListOp, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        let mut item = self.item_type(&arguments[0])?;
        if op == ListOp::Sorted && item.holds_positions() {
            return Err(self.error(arguments[0].span, "positions have no order to sort by"));
        }
        if let Some(replacement) = arguments.get(2) {
            item = item.join(replacement.ty).unwrap_or(item);
        }
        let list = self.list_type(item, span)?;
        let converted = arguments.into_iter().zip([list, Type::INT, item]).map(|(given, ty)| self.convert(given, ty));
        let converted = converted.collect::<Result<_>>()?;
        self.make(Node::ListOp(op, converted), if op == ListOp::Len { Type::INT } else { list }, span)
    }

    fn fold(&mut self, op: FoldOp, name: &Name, given: &[Syntax], clauses: &[Clause], span: Span) -> Result<Expr> {
        let mut inner = match (op, given.len(), clauses.is_empty()) {
            (FoldOp::Count, 0, false) => self.comprehension(None, clauses, span)?,
            (FoldOp::Count, ..) => {
                let error = self.error(span, "`count` takes only clauses");
                return Err(error.hint("write `count(for x in 1..9 if ...)`, or `len(xs)` for a list"));
            }
            (_, 2.., true) => {
                let items = self.exprs(given)?;
                let pairwise =
                    [(FoldOp::Min, ArithOp::Min), (FoldOp::Max, ArithOp::Max), (FoldOp::Xor, ArithOp::BitXor)];
                match pairwise.into_iter().find(|&(fold, _)| fold == op && items.len() <= 64) {
                    Some((_, arith)) => return self.combine(arith, items),
                    None => self.list(items, span).and_then(|list| self.items_of(list))?,
                }
            }
            _ => {
                self.require_count(name, given.len().max(1), 1, span)?;
                self.arguments_and_items(given, clauses, span)?.1
            }
        };
        let (op, ty) = match (op, inner.item.ty) {
            // It stays unfolded until its use says whether it adds numbers or positions.
            (FoldOp::Sum, Type::NEVER) => return Ok(Expr::new(Node::Fold(op, Box::new(inner)), Type::INT, span)),
            (FoldOp::Sum, Type::POSITION) => (FoldOp::Gather, Type::POSITION),
            (FoldOp::Any | FoldOp::All, _) => (op, Type::BOOL),
            _ => (op, Type::INT),
        };
        inner.item = self.convert(inner.item, ty)?;
        self.make(Node::Fold(op, Box::new(inner)), ty, span)
    }
}
