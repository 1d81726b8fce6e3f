//! Checking questions, claims and positions against finished rules.

use grundy_core::{Budget, Error, Result, Source, with_deep_stack};

use super::names::wrong_field_count;
use super::{Checker, Declared, Frame, Spending};
use crate::ir::{Expr, Node};
use crate::limits::MAX_FIELDS;
use crate::parse::Parser;
use crate::parse::syntax::{ClaimSyntax, Syntax};
use crate::rules::Checked;
use crate::{Claim, FieldType, Question, Rules, Type};

impl Rules {
    /// Checks a question whose free names are exactly `names`.
    pub fn question(&self, source: Source, names: &[&str], budget: &Budget) -> Result<Question> {
        self.check(&source, budget, Parser::expression, |it, syntax| it.question(&source, names, |it| it.expr(syntax)))
    }

    /// Checks a question in which every unknown name is free, in the order of first appearance.
    pub fn open_question(&self, source: Source, budget: &Budget) -> Result<Question> {
        self.check(&source, budget, Parser::expression, |it, syntax| it.open_question(&source, |it| it.expr(syntax)))
    }

    /// Checks `condition [if guard]`, with or without the word `claim` before it.
    pub fn claim(&self, source: Source, budget: &Budget) -> Result<Claim> {
        self.check(&source, budget, Parser::claim, |checker, syntax| check_claim(checker, &source, syntax))
    }

    /// Checks a position expression, or the bare fields of one part of the first kind, as a question of type position.
    pub fn position(&self, source: Source, budget: &Budget) -> Result<Question> {
        self.check(&source, budget, Parser::expressions, |checker, items| {
            checker.question(&source, &[], |checker| checker.position_or_fields(items))
        })
    }

    fn check<'s, S, T>(
        &self,
        text: &'s Source,
        budget: &Budget,
        parse: impl FnOnce(&mut Parser<'s>) -> Result<S>,
        check: impl FnOnce(&mut Checker<'_>, &S) -> Result<T>,
    ) -> Result<T> {
        with_deep_stack(|| {
            let mut parser = Parser::of_expression(text, budget)?;
            let syntax = parse(&mut parser)?;
            parser.finish()?;
            self.with_checker(budget, |checker| check(checker, &syntax))
        })
    }

    pub(super) fn with_checker<T>(&self, budget: &Budget, check: impl FnOnce(&mut Checker<'_>) -> T) -> T {
        let Checked { source, names, kinds, params, functions, instances, .. } = &*self.0;
        let (params, convention) = (&|index| params.get(index), self.convention());
        let declared = Declared { source, names, kinds, params, functions, convention, symbolic: None };
        let mut instances = instances.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        check(&mut Checker::new(declared, &mut instances, Frame::new(source), &Spending::new(budget)))
    }
}

pub(super) fn check_claim(checker: &mut Checker<'_>, source: &Source, claim: &ClaimSyntax) -> Result<Claim> {
    let question = checker.open_question(source, |checker| {
        let condition = checker.condition(&claim.condition)?;
        let Some(guard) = &claim.guard else { return Ok(condition) };
        let guard = checker.condition(guard)?;
        let excused = checker.not(guard)?;
        checker.make(Node::Or(Box::new(excused), Box::new(condition)), Type::BOOL, claim.span)
    })?;
    Ok(Claim { text: source.slice(claim.span).to_owned(), question })
}

impl Checker<'_> {
    fn question(
        &mut self,
        source: &Source,
        names: &[&str],
        check: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Question> {
        if names.len() > MAX_FIELDS {
            return Err(Error::input(format!("too many free names: the limit is {MAX_FIELDS}")));
        }
        self.frame = Frame { is_question: true, ..Frame::new(source) };
        for name in names {
            if self.frame.find(name).is_some() {
                return Err(Error::input(format!("the name `{name}` is given twice")).hint("give each name once"));
            }
            self.frame.declare(name, Type::INT);
        }
        let expr = check(self)?;
        Ok(Question { source: source.clone(), slots: std::mem::take(&mut self.frame.slots), free: names.len(), expr })
    }

    /// Checks once to find the free names, and again with them in the first slots.
    fn open_question(&mut self, source: &Source, check: impl Fn(&mut Self) -> Result<Expr>) -> Result<Question> {
        self.frame = Frame { is_question: true, free: Some(Vec::new()), ..Frame::new(source) };
        check(self)?;
        let free = self.frame.free.take().unwrap_or_default();
        self.question(source, &free.iter().map(String::as_str).collect::<Vec<_>>(), check)
    }

    fn position_or_fields(&mut self, items: &[Syntax]) -> Result<Expr> {
        let mut exprs = self.exprs(items)?;
        if exprs.len() == 1 && exprs[0].ty == Type::POSITION {
            return Ok(exprs.remove(0));
        }
        let span = items[0].span.to(items[items.len() - 1].span);
        let kind = &self.declared.kinds[0];
        let typed = |item: &Syntax| self.frame.source.slice(item.span);
        let is_group = |item: &&Syntax| typed(item).len() == 3 && typed(item).bytes().all(|byte| byte.is_ascii_digit());
        if items[1..].iter().filter(is_group).any(|item| kind.fields.len() == 1 || typed(item).starts_with('0')) {
            let error = self.error(span, "this comma looks like a thousands separator");
            return Err(error.hint("write `1000` or `1_000`; a comma separates the fields of one part"));
        }
        if exprs.iter().any(|expr| expr.ty == Type::POSITION) {
            return Err(self.error(span, "parts are not separated by commas").hint("join them with `+`"));
        }
        if exprs.len() != kind.fields.len() {
            return Err(wrong_field_count(kind, exprs.len()).at(self.frame.source.place(span)).hint(
                match kind.fields.len() {
                    1 if kind.is_numeric() => "separate parts with spaces; a comma separates fields".to_owned(),
                    1 if kind.fields[0].1 == FieldType::Signed => "separate parts with spaces".to_owned(),
                    1 if matches!(kind.fields[0].1, FieldType::Text | FieldType::Grid) => {
                        "put the text in quotes".to_owned()
                    }
                    1 => "write a list in brackets, as in `[4,4,2]`".to_owned(),
                    _ => {
                        let fields: Vec<&str> = kind.fields.iter().map(|(name, _)| name.as_str()).collect();
                        format!("write each part as `{}`, with commas and no spaces", fields.join(","))
                    }
                },
            ));
        }
        self.part(0, exprs, span)
    }
}
