//! Rewriting terms as a person would write them: constants folded, needless names dropped, and loops joined and cut short.

use grundy_core::Int;
use grundy_rules::ir::{ArithOp, CompareOp};

use crate::affine::Affine;
use crate::model::{Model, Vars};
use crate::term::{Builtin, Fold, Op, Term, Ty, Var, mirror, negation};

/// The most rounds of a loop that are written out.
const MOST_UNROLLED: usize = 8;

pub struct Simplifier<'v> {
    pub vars: &'v mut Vars,
    /// Whether short loops are written out.
    pub unrolls: bool,
    /// Whether a test of a loop's variable becomes an end of its range.
    pub tightens: bool,
}

impl Model {
    pub fn simplify(&mut self, tightens: bool) {
        self.change_terms(|vars, term| Simplifier { vars, unrolls: false, tightens }.term(term));
    }

    /// Drops the tests that the last analysis has decided.
    pub fn drop_decided(&mut self, tightens: bool) {
        self.change_terms(|_, term| decided(term));
        self.simplify(tightens);
    }
}

pub fn simplified(vars: &mut Vars, term: Term) -> Term {
    Simplifier { vars, unrolls: false, tightens: false }.term(term)
}

fn decided(term: Term) -> Term {
    term.replaced(&mut |term| match (&term.op, &term.args[..]) {
        _ if term.ty == Ty::Bool => term.range.get().as_point().map(|truth| Term::truth(truth == 1)),
        (Op::Arith(op @ (ArithOp::Min | ArithOp::Max)), [a, b]) => {
            let is_less = |a: &Term, b: &Term| a.range.get().high <= b.range.get().low;
            let (less, more) = [(a, b), (b, a)].into_iter().find(|(a, b)| is_less(a, b))?;
            Some(decided(if *op == ArithOp::Min { less } else { more }.clone()))
        }
        _ => None,
    })
}

/// How often a variable is read. A read within a loop counts twice.
fn reads(term: &Term, var: Var) -> usize {
    let weight = |index: usize| if matches!(term.op, Op::For(_)) && index == 1 { 2 } else { 1 };
    let inner = term.args.iter().enumerate().map(|(index, arg)| reads(arg, var).min(2) * weight(index));
    usize::from(term.op == Op::Var(var)) + inner.sum::<usize>()
}

fn items_of(list: &Term) -> Option<&[Term]> {
    (list.op == Op::Items).then_some(&list.args)
}

impl Simplifier<'_> {
    pub fn term(&mut self, term: Term) -> Term {
        let args = Vec::from_iter(term.args.into_iter().map(|arg| self.term(arg)));
        let term = Term::new(term.op, args, term.ty);
        self.rewritten(&term).unwrap_or(term)
    }

    /// The arguments are simple already.
    fn rewritten(&mut self, term: &Term) -> Option<Term> {
        let truth = |term: &Term| if let Op::Bool(truth) = term.op { Some(truth) } else { None };
        match (&term.op, &term.args[..]) {
            (Op::Arith(op), [a, b]) => arithmetic(term, *op, a, b),
            (Op::Compare(op), [a, b]) if a.ty == Ty::Int => {
                Some(Term::truth(op.holds(Affine::difference(a, b).as_constant()?, &Int::ZERO)))
            }
            (Op::Not, [a]) => match (&a.op, &a.args[..]) {
                (Op::Bool(truth), _) => Some(Term::truth(!truth)),
                (Op::Not, [inner]) => Some(inner.clone()),
                (Op::Compare(op), [x, y]) => Some(x.clone().compare(negation(*op), y.clone())),
                _ => None,
            },
            (Op::And | Op::Or, [a, b]) => {
                let (constant, other) = [(a, b), (b, a)].into_iter().find(|(side, _)| truth(side).is_some())?;
                Some(if truth(constant) == Some(term.op == Op::And) { other } else { constant }.clone())
            }
            (Op::If, [test, then, otherwise]) => match (truth(test), &test.op) {
                (Some(truth), _) => Some(if truth { then } else { otherwise }.clone()),
                _ if then.is_same(otherwise) => Some(then.clone()),
                _ if then.is_empty_stream() => Some(self.term(test.clone().negated().guarding(otherwise.clone()))),
                (_, Op::And) if otherwise.is_empty_stream() => {
                    Some(self.term(test.args[0].clone().guarding(test.args[1].clone().guarding(then.clone()))))
                }
                _ => None,
            },
            (Op::Each, [only]) => Some(only.clone()),
            (Op::Each, all) => {
                let flat = Vec::from_iter(
                    all.iter().flat_map(|it| if it.op == Op::Each { it.args.clone() } else { vec![it.clone()] }),
                );
                Some(if flat.len() == 1 { flat[0].clone() } else { Term::each(flat) })
            }
            (Op::Let(var), [value, body]) => self.binding(*var, value, body),
            (Op::For(var), [list, body]) => self.looping(*var, list, body),
            (Op::Member(index), [tuple]) => Some(items_of(tuple)?[*index].clone()),
            (Op::Apply(builtin), _) => self.builtin(*builtin, term),
            (Op::Fold(fold), [stream]) => self.fold(*fold, stream, &term.ty),
            _ => None,
        }
    }

    fn binding(&mut self, var: Var, value: &Term, body: &Term) -> Option<Term> {
        let is_taken_apart = || {
            let takes = |term: &&Term| match (&term.op, &term.args[..]) {
                (Op::Apply(Builtin::Index), [list, index]) => list.op == Op::Var(var) && index.as_int().is_some(),
                (Op::Member(_), [tuple]) => tuple.op == Op::Var(var),
                _ => false,
            };
            body.walk().filter(takes).count() == body.walk().filter(|term| term.op == Op::Var(var)).count()
        };
        let is_as_good = match value.op {
            Op::Items => self.unrolls || value.args.iter().all(Term::is_cheap) && is_taken_apart(),
            Op::Range => value.args.iter().all(Term::is_cheap),
            _ => value.is_cheap(),
        };
        if is_as_good || reads(body, var) <= usize::from(self.vars.name(var).is_empty()) {
            return Some(self.term(body.clone().substituted(&[(var, value.clone())])));
        }
        let (test, stream) = body.as_guarded().filter(|(test, _)| !test.uses(var))?;
        let named = self.binding(var, value, stream).unwrap_or_else(|| value.clone().named(var, stream.clone()));
        Some(test.clone().guarding(named))
    }

    fn looping(&mut self, var: Var, list: &Term, body: &Term) -> Option<Term> {
        let most = if self.unrolls { MOST_UNROLLED } else { 1 };
        let round = |item: Term| item.named(var, body.clone());
        let rewritten = match (&list.op, &list.args[..]) {
            _ if body.is_empty_stream() => body.clone(),
            (Op::Items, items) if items.len() <= most => Term::each(items.iter().cloned().map(round)),
            (Op::Fold(Fold::List), [stream]) if stream.leaves().len() == 1 => {
                stream.clone().with_leaves(&mut |mut leaf| round(leaf.args.remove(0)))
            }
            (Op::Apply(Builtin::Slice), [whole, first, end]) => {
                self.vars.with_named("", whole.clone(), |vars, whole| {
                    vars.for_each("", first.clone().up_to(end.clone()), |_, index| round(whole.at(index)))
                })
            }
            (Op::Range, [first, end]) => match Affine::difference(end, first).as_constant() {
                Some(count) if *count <= most.into() => {
                    let count = usize::try_from(count).unwrap_or(0);
                    Term::each((0..count).map(|step| round(first.clone().plus(Term::int(step)))))
                }
                _ if self.tightens => {
                    let (rest, (is_upper, bound)) = without_bound(body, var, &mut Vec::new())?;
                    let (first, end) = (first.clone(), end.clone());
                    let range = if is_upper {
                        first.up_to(end.arith(ArithOp::Min, bound))
                    } else {
                        first.arith(ArithOp::Max, bound).up_to(end)
                    };
                    range.for_each(var, rest)
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(self.term(rewritten))
    }

    fn builtin(&mut self, builtin: Builtin, term: &Term) -> Option<Term> {
        let (list, index) = (&term.args[0], |at: usize| term.args[at].as_index());
        let rewritten = match (builtin, &list.op, &list.args[..]) {
            (Builtin::Len, Op::Text(text), _) => Term::int(text.chars().count()),
            (Builtin::Len, Op::Items, items) => Term::int(items.len()),
            (Builtin::Len, Op::Range, [first, end]) => {
                end.clone().minus(first.clone()).arith(ArithOp::Max, Term::int(0))
            }
            (Builtin::Len, Op::Fold(Fold::List), [stream]) => {
                stream.clone().with_leaves(&mut |_| Term::int(1).yielded()).combined(ArithOp::Add)
            }
            (Builtin::Index, Op::Items, items) => items.get(index(1)?)?.clone(),
            (Builtin::Index, Op::Range, [first, _]) => first.clone().plus(term.args[1].clone()),
            (Builtin::Contains, Op::Range, [first, end]) => {
                self.vars.with_named("", term.args[1].clone(), |_, item| {
                    first.clone().compare(CompareOp::Le, item.clone()).and(item.compare(CompareOp::Lt, end.clone()))
                })
            }
            (Builtin::Contains, Op::Items, items) if items.len() <= 3 => {
                self.vars.with_named("", term.args[1].clone(), |_, item| {
                    items
                        .iter()
                        .fold(Term::truth(false), |any, own| any.or(item.clone().compare(CompareOp::Eq, own.clone())))
                })
            }
            (_, Op::Items, items) => {
                let mut items = items.to_vec();
                match builtin {
                    Builtin::Put => *items.get_mut(index(1)?)? = term.args[2].clone(),
                    Builtin::Drop => drop(items.remove(index(1).filter(|&at| at < items.len())?)),
                    Builtin::Slice => items = items.get(index(1)?..index(2)?)?.to_vec(),
                    Builtin::Join => items.extend_from_slice(items_of(&term.args[1])?),
                    Builtin::Sorted if items.len() < 2 => {}
                    _ => return None,
                }
                Term::new(Op::Items, items, term.ty.clone())
            }
            _ => return None,
        };
        Some(self.term(rewritten))
    }

    /// A fold of items that are written out.
    fn fold(&mut self, fold: Fold, stream: &Term, ty: &Ty) -> Option<Term> {
        let steps = if stream.op == Op::Each { &stream.args[..] } else { std::slice::from_ref(stream) };
        let items = steps.iter().map(|step| (step.op == Op::Yield).then(|| step.args[0].clone()));
        let items = items.collect::<Option<Vec<Term>>>()?.into_iter();
        let rewritten = match fold {
            Fold::List => Term::new(Op::Items, Vec::from_iter(items), ty.clone()),
            Fold::Any => items.fold(Term::truth(false), Term::or),
            Fold::All => items.fold(Term::truth(true), Term::and),
            Fold::Numbers(op @ (ArithOp::Min | ArithOp::Max)) => items.reduce(|all, item| all.arith(op, item))?,
            Fold::Numbers(op) => items.fold(Term::int(0), |all, item| all.arith(op, item)),
            Fold::Groups => return None,
        };
        Some(self.term(rewritten))
    }
}

fn arithmetic(whole: &Term, op: ArithOp, a: &Term, b: &Term) -> Option<Term> {
    let is_small =
        |number: &&Int| i64::try_from(*number).is_ok_and(|it| !matches!(op, ArithOp::Pow | ArithOp::Shl) || it < 128);
    if let (Some(a), Some(b)) = (a.as_int(), b.as_int().filter(is_small)) {
        return grundy_rules::arithmetic(op, a, b).map(Term::int);
    }
    match op {
        ArithOp::Add | ArithOp::Sub => Some(Affine::of(whole).to_term()),
        ArithOp::Mul if a.as_int().or(b.as_int()).is_some() => Some(Affine::of(whole).to_term()),
        ArithOp::BitXor if a.as_index() == Some(0) => Some(b.clone()),
        ArithOp::BitXor if b.as_index() == Some(0) => Some(a.clone()),
        ArithOp::Min | ArithOp::Max => {
            let is_less = *Affine::difference(a, b).as_constant()? < Int::ZERO;
            Some(if is_less == (op == ArithOp::Min) { a } else { b }.clone())
        }
        _ => None,
    }
}

/// A loop's body without one test that bounds its variable, whether that bound is the range's end, and the bound.
fn without_bound(body: &Term, var: Var, inner: &mut Vec<Var>) -> Option<(Term, (bool, Term))> {
    if let Op::Let(own) = body.op {
        inner.push(own);
        let (rest, bound) = without_bound(&body.args[1], var, inner)?;
        return Some((body.args[0].clone().named(own, rest), bound));
    }
    let (test, stream) = body.as_guarded()?;
    if let Some(bound) = bound_of(test, var).filter(|(_, bound)| inner.iter().all(|&own| !bound.uses(own))) {
        return Some((stream.clone(), bound));
    }
    without_bound(stream, var, inner).map(|(rest, bound)| (test.clone().guarding(rest), bound))
}

fn bound_of(test: &Term, var: Var) -> Option<(bool, Term)> {
    let (Op::Compare(op), [a, b]) = (&test.op, &test.args[..]) else { return None };
    let (factor, rest) = Some(a).filter(|a| a.ty == Ty::Int).and_then(|a| Affine::difference(a, b).split(var))?;
    rest.terms.iter().all(|(term, _)| term.is_cheap()).then_some(())?;
    let (op, bound) = match i8::try_from(factor).ok()? {
        1 => (*op, Term::int(0).minus(rest.to_term())),
        -1 => (mirror(*op), rest.to_term()),
        _ => return None,
    };
    let is_upper = matches!(op, CompareOp::Lt | CompareOp::Le);
    let is_next = matches!(op, CompareOp::Le | CompareOp::Gt);
    (!matches!(op, CompareOp::Eq | CompareOp::Ne)).then(|| (is_upper, bound.plus(Term::int(u8::from(is_next)))))
}
