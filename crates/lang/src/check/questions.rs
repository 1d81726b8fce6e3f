//! Checking questions, claims and positions against finished rules.

use grundy_core::{Budget, Error, Result, Source};

use super::names::wrong_field_count;
use super::{Checker, Declared, Frame, Spending};
use crate::ir::{Expr, Node};
use crate::limits::MAX_FIELDS;
use crate::parse::Parser;
use crate::parse::syntax::{ClaimSyntax, Syntax};
use crate::rules::Checked;
use crate::{Claim, Question, Rules, Type};

/// With no `names`, every unknown name is free.
pub(crate) fn question(rules: &Rules, source: Source, names: Option<&[&str]>, budget: &Budget) -> Result<Question> {
    let mut parser = Parser::of_expression(&source, budget)?;
    let syntax = parser.expression()?;
    parser.finish()?;
    with_checker(rules, budget, |checker| match names {
        Some(names) => checker.question(&source, names, |checker| checker.expr(&syntax)),
        None => checker.open_question(&source, |checker| checker.expr(&syntax)),
    })
}

pub(crate) fn claim(rules: &Rules, source: Source, budget: &Budget) -> Result<Claim> {
    let mut parser = Parser::of_expression(&source, budget)?;
    let syntax = parser.claim()?;
    parser.finish()?;
    with_checker(rules, budget, |checker| check_claim(checker, &source, &syntax))
}

pub(crate) fn position(rules: &Rules, source: Source, budget: &Budget) -> Result<Question> {
    let mut parser = Parser::of_expression(&source, budget)?;
    let items = parser.expressions()?;
    parser.finish()?;
    with_checker(rules, budget, |checker| checker.question(&source, &[], |checker| checker.position_or_fields(&items)))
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

fn with_checker<T>(rules: &Rules, budget: &Budget, work: impl FnOnce(&mut Checker<'_>) -> Result<T>) -> Result<T> {
    let Checked { source, names, kinds, params, functions, instances, .. } = &*rules.0;
    let (params, convention) = (&|index| params.get(index), rules.convention());
    let declared = Declared { source, names, kinds, params, functions, convention, symbolic: None };
    let mut instances = instances.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    work(&mut Checker::new(declared, &mut instances, Frame::new(source), &Spending::new(budget)))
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
