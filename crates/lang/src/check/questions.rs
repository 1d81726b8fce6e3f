//! Checking questions, claims and positions against finished rules.

use std::sync::Arc;

use grundy_core::{Budget, Error, Result, Source, with_deep_stack};

use super::names::wrong_field_count;
use super::{Checker, Declared, Frame, Names, Spending, Symbolic};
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
        self.check(&source, budget, Parser::expression, |it, syntax| {
            it.open_question(&source, &[], |it| it.expr(syntax)).map(|(question, _)| question)
        })
    }

    /// Checks `condition [if guard]`, with or without the word `claim` before it.
    pub fn claim(&self, source: Source, budget: &Budget) -> Result<Claim> {
        self.check(&source, budget, Parser::claim, |checker, syntax| check_claim(checker, &source, syntax))
    }

    /// The same in [`Rules::with_params_as_fields`], where those params are the first free names and parts are written
    /// without them.
    pub fn claim_for_all(&self, source: Source, budget: &Budget) -> Result<Claim> {
        self.check(&source, budget, Parser::claim, |checker, syntax| {
            checker.take_params_as_variables();
            let checked_for_all = Some((self.0.mark.clone(), self.convention()));
            Ok(Claim { checked_for_all, ..check_claim(checker, &source, syntax)? })
        })
    }

    /// Whether a claim comes from [`Rules::claim_for_all`] of these very rules, or of a clone of them.
    pub fn has_checked_for_all(&self, claim: &Claim) -> bool {
        let origin = claim.checked_for_all.as_ref();
        origin.is_some_and(|(mark, convention)| Arc::ptr_eq(mark, &self.0.mark) && *convention == self.convention())
    }

    /// Checks an expression that asks about no position, and whose free names are exactly `names`. Any
    /// [params that are fields](Rules::variables) must be among them.
    pub fn formula(&self, source: Source, names: &[(&str, Type)], budget: &Budget) -> Result<Question> {
        let question = self.check(&source, budget, Parser::expression, |checker, syntax| {
            checker.take_params_as_variables();
            checker.typed_question(&source, names, |it| it.expr(syntax))
        })?;
        let query = question.expr.walk().find(|expr| expr.is_query() || expr.ty.holds_positions()).map(|it| it.span);
        query.map_or(Ok(question), |span| Err(source.error(span, "a formula cannot speak of positions")))
    }

    /// The params that [`Rules::with_params_as_fields`] has made the last fields of every kind.
    pub fn variables(&self) -> Vec<&str> {
        self.0.names.variables.iter().map(|&index| self.params()[index].name.as_str()).collect()
    }

    /// The text of the `if` of each param that has one.
    pub fn param_conditions(&self) -> impl Iterator<Item = &str> {
        self.0.names.param_conditions.iter().map(|&span| self.source().slice(span))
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
    let typed = checker.typed_names([&claim.condition].into_iter().chain(&claim.guard));
    let (question, ranges) = checker.open_question(source, &typed, |checker| {
        let condition = checker.condition(&claim.condition)?;
        let Some(guard) = &claim.guard else { return Ok(condition) };
        let guard = checker.condition(guard)?;
        let excused = checker.not(guard)?;
        checker.make(Node::Or(Box::new(excused), Box::new(condition)), Type::BOOL, claim.span)
    })?;
    Ok(Claim { text: source.slice(claim.span).to_owned(), question, ranges, checked_for_all: None })
}

impl Checker<'_> {
    fn question(
        &mut self,
        source: &Source,
        names: &[&str],
        check: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Question> {
        self.typed_question(source, &Vec::from_iter(names.iter().map(|&name| (name, Type::INT))), check)
    }

    fn take_params_as_variables(&mut self) {
        let Names { variables, definitions, .. } = self.declared.names;
        self.declared.symbolic = (!variables.is_empty()).then_some(Symbolic { params: variables, definitions });
    }

    fn variable_names(&self) -> Vec<String> {
        let name = |symbolic: Symbolic<'_>| {
            Vec::from_iter(symbolic.params.iter().map(|&index| symbolic.definitions[index].0.text.clone()))
        };
        self.declared.symbolic.map_or(Vec::new(), name)
    }

    fn typed_question(
        &mut self,
        source: &Source,
        names: &[(&str, Type)],
        check: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Question> {
        if names.len() > MAX_FIELDS {
            return Err(Error::input(format!("too many free names: the limit is {MAX_FIELDS}")));
        }
        self.frame = Frame { is_question: true, ..Frame::new(source) };
        for &(name, ty) in names {
            if self.frame.find(name).is_some() {
                return Err(Error::input(format!("the name `{name}` is given twice")).hint("give each name once"));
            }
            self.frame.declare(name, ty);
        }
        for name in self.variable_names() {
            let found = self.frame.find(&name).filter(|(_, ty)| *ty == Type::INT);
            let (slot, _) =
                found.ok_or_else(|| Error::input(format!("the param `{name}` is hidden by another name")))?;
            self.frame.variables.push(slot);
        }
        let expr = check(self)?;
        Ok(Question { source: source.clone(), slots: std::mem::take(&mut self.frame.slots), free: names.len(), expr })
    }

    /// Checks once to find the free names, and again with them in the first slots. Those not in `typed` are numbers.
    fn open_question(
        &mut self,
        source: &Source,
        typed: &[(String, FieldType)],
        check: impl Fn(&mut Self) -> Result<Expr>,
    ) -> Result<(Question, Vec<FieldType>)> {
        let (free, typed_names) = (Some(self.variable_names()), typed.to_vec());
        self.frame = Frame { is_question: true, free, typed_names, ..Frame::new(source) };
        self.frame.add_variables(self.variable_names().len());
        check(self)?;
        let free = self.frame.free.take().unwrap_or_default();
        let ranges = Vec::from_iter(free.iter().map(|name| self.frame.range_of(name)));
        let names = Vec::from_iter(free.iter().zip(&ranges).map(|(name, range)| (name.as_str(), range.ty())));
        Ok((self.typed_question(source, &names, check)?, ranges))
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
