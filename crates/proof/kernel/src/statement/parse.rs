//! Reading a formula back from its claim.

use grundy_core::{Budget, Result, Source, with_deep_stack};
use grundy_rules::ir::{CompareOp, Expr, ListOp, Node, Query, UnaryOp};
use grundy_rules::{Claim, Rules, Value};

use crate::{About, Formula, Function, Subject, Term};

impl Formula {
    /// Reads what [`Formula::body`] wrote, unless it has functions of prime factors. Params become their values.
    pub fn parse(rules: &Rules, subject: &Subject, body: Source, budget: &Budget) -> Result<Formula> {
        let names: Vec<&str> = subject.names().iter().map(String::as_str).collect();
        let question = rules.question(body, &names, budget)?;
        let unreadable = |expr: &Expr, message: &str| question.source.error(expr.span, message);
        let term = with_deep_stack(|| term(&question.expr, subject))
            .map_err(|expr| unreadable(expr, "the formula of a law cannot contain this"))?;
        let misfit = format!("this is not a formula for the {} of {subject}", subject.about().as_str());
        Formula::new(subject, term).ok_or_else(|| unreadable(&question.expr, &misfit))
    }

    /// The formula that a claim without a guard equates with the values or the losses of the subject.
    pub fn stated_by(claim: &Claim, subject: &Subject) -> Option<Formula> {
        let (Node::Compare(CompareOp::Eq, left, right), count) = (&claim.question.expr.node, subject.names().len())
        else {
            return None;
        };
        let side = |expr: &Expr| match (&expr.node, subject.about()) {
            (Node::AsInt(condition), About::Outcome) => term(condition, subject).ok(),
            _ => term(expr, subject).ok(),
        };
        let itself = Term::Earlier(subject.about(), (0..count).map(Term::Field).collect());
        with_deep_stack(|| {
            Formula::new(subject, side(right)?).filter(|_| claim.question.free == count && side(left) == Some(itself))
        })
    }
}

/// An expression whose first slots are the subject's fields, as a term.
pub(crate) fn term_of(expr: &Expr, subject: &Subject) -> Option<Term> {
    with_deep_stack(|| term(expr, subject).ok())
}

/// The term, or as an error the node that terms cannot express.
fn term<'a>(expr: &'a Expr, subject: &Subject) -> Result<Term, &'a Expr> {
    let of = |inner: &'a Expr| term(inner, subject).map(Box::new);
    Ok(match &expr.node {
        Node::Const(Value::Int(value)) => Term::Int(value.clone()),
        Node::Const(Value::Bool(holds)) => Term::Bool(*holds),
        Node::Local(slot) if *slot < subject.names().len() => Term::Field(*slot),
        Node::AsInt(inner) => of(inner)?.choose(Term::int(1), Term::int(0)),
        Node::Unary(op, inner) => function(*op).ok_or(expr)?.of(*of(inner)?),
        Node::Arith(op, a, b) => Term::Arith(*op, of(a)?, of(b)?),
        Node::Compare(op, a, b) => Term::Compare(*op, of(a)?, of(b)?),
        Node::In(item, list) => Term::In(of(item)?, items(list).ok_or(expr)?),
        Node::Not(inner) => match *of(inner)? {
            Term::Not(twice) => *twice,
            Term::Compare(CompareOp::Eq, a, b) => Term::Compare(CompareOp::Ne, a, b),
            other => Term::Not(Box::new(other)),
        },
        Node::And(a, b) => Term::And(of(a)?, of(b)?),
        Node::Or(a, b) => Term::Or(of(a)?, of(b)?),
        Node::If(a, b, c) => Term::If(of(a)?, of(b)?, of(c)?),
        Node::ListOp(ListOp::Index, operands) => Term::Lookup(items(&operands[0]).ok_or(expr)?, of(&operands[1])?),
        Node::Query(query @ (Query::Value(_) | Query::Wins), position) => {
            let Node::Part(kind, fields) = &position.node else { return Err(expr) };
            let fields = fields.iter().map(|field| term(field, subject)).collect::<Result<_, _>>()?;
            match query {
                _ if [*kind] != subject.kinds() => return Err(expr),
                Query::Value(_) => Term::Earlier(About::Value, fields),
                _ => Term::Not(Box::new(Term::Earlier(About::Outcome, fields))),
            }
        }
        _ => return Err(expr),
    })
}

fn function(op: UnaryOp) -> Option<Function> {
    Some(match op {
        UnaryOp::Abs => Function::Abs,
        UnaryOp::Isqrt => Function::Isqrt,
        UnaryOp::Popcount => Function::Popcount,
        UnaryOp::BitLength => Function::BitLength,
        UnaryOp::Lowbit => Function::Lowbit,
        UnaryOp::TrailingZeros => Function::TrailingZeros,
        _ => return None,
    })
}

fn items(list: &Expr) -> Option<Vec<i64>> {
    let Node::Const(list) = &list.node else { return None };
    list.as_list()?.iter().map(|item| item.as_int()?.try_into().ok()).collect()
}
