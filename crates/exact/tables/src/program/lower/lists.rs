//! Lowering lists, and the tests that read them.

use grundy_rules::Type;
use grundy_rules::ir::{CompareOp, Expr, FoldOp, ListOp, Node, UnaryOp};

use super::rows::Rows;
use super::{Binding, Lowering, Scope, within_lets};
use crate::program::term::{is_number, word};
use crate::program::{List, Step, Term};

/// The longest constant list for which `in` becomes a chain of comparisons.
const MAX_COMPARED: usize = 12;

impl<'r> Lowering<'r> {
    pub(super) fn list(&mut self, expr: &'r Expr, scope: &Scope<'r>) -> Option<List> {
        self.count_node().filter(|()| expr.ty.item().is_some_and(|item| is_number(item) || item == Type::NEVER))?;
        self.native_list(expr, scope).or_else(|| self.foreign(expr, scope).map(List::Foreign))
    }

    fn native_list(&mut self, expr: &'r Expr, scope: &Scope<'r>) -> Option<List> {
        Some(match &expr.node {
            Node::Range(low, high) => List::Range(self.term(low, scope)?, self.term(high, scope)?),
            Node::Const(list) => List::Const(list.as_list()?.iter().map(word).collect::<Option<_>>()?),
            Node::Local(slot) if let Some(Binding::List(list)) = scope.get(*slot) => list.clone(),
            Node::List(items) => List::Items(self.terms(items, scope)?),
            Node::Unary(UnaryOp::Divisors, of) => List::Divisors { of: self.term(of, scope)?, sorted: true },
            Node::Unary(UnaryOp::PrimeFactors, of) => List::PrimeFactors(self.term(of, scope)?),
            Node::Unary(UnaryOp::Primes, last) => List::Primes(self.term(last, scope)?),
            Node::If(condition, then, otherwise) => {
                let (then, otherwise) = (self.list(then, scope)?.stashed(), self.list(otherwise, scope)?.stashed());
                List::Stashed(Term::choose(self.term(condition, scope)?, then, otherwise))
            }
            Node::Collect(inner) => {
                let mut steps = Vec::new();
                let scope = self.clauses(&inner.clauses, scope, &mut steps)?;
                List::Collect(steps, self.term(&inner.item, &scope)?)
            }
            Node::ListOp(ListOp::Distinct, arguments) => match self.list(&arguments[0], scope)? {
                range @ List::Range(..) => range,
                list => List::Distinct(list.into()),
            },
            Node::ListOp(ListOp::Index, arguments) => Rows::of(&arguments[0])?.row(self.term(&arguments[1], scope)?),
            Node::ListOp(op, arguments) => self.changed(*op, arguments, scope)?,
            Node::Call(id, arguments) if self.rules.function(*id).inlined_size.is_none() => {
                List::Stashed(self.call(*id, arguments, scope)?)
            }
            _ => {
                let mut lets = Vec::new();
                let (body, scope) = self.unfolded(expr, scope, &mut lets)?;
                let items = self.list(body, &scope)?;
                if lets.is_empty() {
                    return Some(items);
                }
                let var = self.fresh();
                lets.push(items.each(var));
                List::Collect(lets, Term::Var(var))
            }
        })
    }

    fn changed(&mut self, op: ListOp, arguments: &'r [Expr], scope: &Scope<'r>) -> Option<List> {
        let (list, rest) = (self.list(&arguments[0], scope)?, &arguments[1..]);
        let rest = match op {
            ListOp::Select => match self.list(&rest[0], scope)? {
                List::Range(low, high) => vec![low, high],
                indices => {
                    let (whole, index) = (self.fresh(), self.fresh());
                    let item = Term::item(List::Stashed(Term::Var(whole)), Term::Var(index));
                    // The handle is made and used within one term, which compiled code hands over whole.
                    let chosen = List::Collect(vec![Step::Each(index, indices)], item).stashed();
                    return Some(List::Stashed(Term::Let(whole, list.stashed().into(), chosen.into())));
                }
            },
            _ => rest.iter().map(|argument| self.argument(argument, scope)).collect::<Option<_>>()?,
        };
        Some(List::changed(op, list, rest))
    }

    /// An item of a list. One of a row of a constant is read in place, so that compiled code can do it.
    pub(super) fn item(&mut self, list: List, index: Term) -> Term {
        if let List::Changed(ListOp::Select, whole, ends) = &list
            && let (List::Const(items), [first @ Term::Item(firsts, _), last @ Term::Item(lasts, _)]) =
                (&**whole, &ends[..])
            && let (List::Const(firsts), List::Const(lasts)) = (&**firsts, &**lasts)
            && firsts.range().low >= 0
            && lasts.range().high < items.len() as i128
        {
            let mut lets = Vec::new();
            let [first, last, index] = [first.clone(), last.clone(), index].map(|term| self.named(term, &mut lets));
            let is_inside = Term::Const(0).at_most(index.clone()).and(index.clone().at_most(last - first.clone()));
            let place = Term::choose(is_inside, first + index, Term::Const(-1));
            return within_lets(lets, Term::item((**whole).clone(), place));
        }
        Term::item(list, index)
    }

    pub(super) fn contains(&mut self, item: &'r Expr, list: &'r Expr, scope: &Scope<'r>) -> Option<Term> {
        let (mut lets, item) = (Vec::new(), self.term(item, scope)?);
        let item = self.named(item, &mut lets);
        let equals = |other: Term| Term::compare(CompareOp::Eq, item.clone(), other);
        let test = match self.list(list, scope)? {
            List::Range(low, high) => {
                let high = self.named(high, &mut lets);
                low.at_most(item.clone()).and(item.at_most(high))
            }
            List::Const(all) if all.len() <= MAX_COMPARED => {
                all.iter().map(|&other| equals(Term::Const(other))).reduce(Term::or).unwrap_or(Term::Const(0))
            }
            list => {
                let var = self.fresh();
                Term::Fold(FoldOp::Any, vec![Step::Each(var, list)], equals(Term::Var(var)).into())
            }
        };
        Some(within_lets(lets, test))
    }

    /// Whether two lists are equal, in rules that hold handles.
    pub(super) fn same(&mut self, left: &'r Expr, right: &'r Expr, scope: &Scope<'r>) -> Option<Term> {
        self.inputs.contains(&true).then_some(())?;
        let mut lets = Vec::new();
        let [left, right] = [self.list(left, scope)?, self.list(right, scope)?]
            .map(|list| List::Stashed(self.named(list.stashed(), &mut lets)));
        let (length, at) = (Term::Len(left.clone().into()), self.fresh());
        let equal = |left, right| Term::compare(CompareOp::Eq, left, right);
        let pair = equal(Term::item(left, Term::Var(at)), Term::item(right.clone(), Term::Var(at)));
        let indices = Step::For(at, Term::Const(0), length.clone() - Term::Const(1));
        let all = Term::Fold(FoldOp::All, vec![indices], pair.into());
        Some(within_lets(lets, equal(length, Term::Len(right.into())).and(all)))
    }
}
