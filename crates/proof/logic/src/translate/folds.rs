//! Comprehensions and folds inside an expression.
//!
//! `any`, `all`, `min`, `max` and `mex` are first order. The others are written out if they have few items, and are
//! otherwise left to the module `counts`.

use grundy_core::Result;
use grundy_rules::ir::{ArithOp, Clause, Comprehension, Expr, FoldOp};

use super::state::Faults;
use super::term::{Frame, Shape};
use super::variables::Bounds;
use super::{Selection, Term, Translator, unsupported};
use crate::{Formula, Linear, Position, Var};

/// The most items of a comprehension that is written out.
const MAX_UNROLLED: usize = 256;

impl Translator<'_> {
    pub(super) fn collect(&mut self, inner: &Comprehension, frame: &mut Frame) -> Result<Term> {
        let Some(items) = self.unrolled(inner, frame)? else {
            self.selection(inner, frame)?;
            return Ok(Shape::Deferred(inner.clone(), frame.clone()).into());
        };
        if items.iter().all(|(when, _)| when.as_truth() == Some(true)) {
            return Ok(Shape::Items(items.into_iter().map(|(_, item)| item).collect()).into());
        }
        Ok(Shape::Chain(items.into_iter().map(|(when, item)| (when, Shape::Items(vec![item]).into())).collect()).into())
    }

    pub(super) fn fold(&mut self, op: FoldOp, inner: &Comprehension, frame: &mut Frame) -> Result<Term> {
        Ok(match op {
            FoldOp::Any => Term::Truth(self.finds(true, &inner.clauses, &inner.item, frame)?),
            FoldOp::All => Term::Truth(!self.finds(false, &inner.clauses, &inner.item, frame)?),
            FoldOp::Min | FoldOp::Max => Term::Number(self.extreme(op, inner, frame)?),
            FoldOp::Mex => Term::Number(self.mex(inner, frame)?),
            FoldOp::Count | FoldOp::Sum | FoldOp::Xor => Term::Number(self.total(op == FoldOp::Xor, inner, frame)?),
            FoldOp::Gather => Term::Position(self.gathered(inner, frame)?.ok_or_else(unsupported)?),
        })
    }

    fn total(&mut self, is_xor: bool, inner: &Comprehension, frame: &mut Frame) -> Result<Linear> {
        let Some(items) = self.unrolled(inner, frame)? else {
            self.counter.ok_or_else(unsupported)?;
            let Selection { vars, guard, item } = self.selection(inner, frame)?;
            let total = if is_xor { Self::long_xor } else { Self::long_sum };
            return total(self, &vars, &guard, &item.into_number());
        };
        let mut total = Linear::default();
        for (when, item) in items {
            let item = self.only_if(when, item.into_number())?;
            total = self.arithmetic(if is_xor { ArithOp::BitXor } else { ArithOp::Add }, &total, &item)?;
        }
        Ok(total)
    }

    /// A sum of positions, if they are few.
    pub(super) fn gathered(&mut self, inner: &Comprehension, frame: &mut Frame) -> Result<Option<Position>> {
        let Some(items) = self.unrolled(inner, frame)? else { return Ok(None) };
        let mut total = Position::of([]);
        for (when, item) in items {
            let item = self.choose(vec![(when.clone(), item), (!when, Term::Position(Position::of([])))])?;
            total = total.plus(&item.into_position())?;
        }
        Ok(Some(total))
    }

    fn selection(&mut self, inner: &Comprehension, frame: &mut Frame) -> Result<Selection> {
        self.each(&inner.clauses, frame, &mut |this, frame| this.term(&inner.item, frame))
    }

    /// Every item that the comprehension may have, with its condition, if they are few.
    fn unrolled(&mut self, inner: &Comprehension, frame: &mut Frame) -> Result<Option<Vec<(Formula, Term)>>> {
        let always = Formula::truth(true);
        let (items, faults) = self.watching(&always, |this| this.unroll(&inner.clauses, &inner.item, frame))?;
        Ok(items.inspect(|_| self.record(faults)))
    }

    fn unroll(&mut self, clauses: &[Clause], item: &Expr, frame: &mut Frame) -> Result<Option<Vec<(Formula, Term)>>> {
        let Some((clause, later)) = clauses.split_first() else {
            return Ok(Some(vec![(Formula::truth(true), self.term(item, frame)?)]));
        };
        let term = self.term(clause.expr(), frame)?;
        let (slot, rounds) = match clause {
            Clause::If(_) => (None, vec![(term.clone().into_truth(), term)]),
            Clause::Let(slot, _) => (Some(*slot), vec![(Formula::truth(true), term)]),
            Clause::For(slot, _) => match self.candidates(&term.into_list())? {
                Some(rounds) => (Some(*slot), rounds),
                None => return Ok(None),
            },
        };
        let mut items = Vec::new();
        for (when, value) in rounds.into_iter().filter(|(when, _)| when.as_truth() != Some(false)) {
            if let Some(slot) = slot {
                frame.set(slot, value);
            }
            match self.within(&[], &when, |this| this.unroll(later, item, frame))? {
                Some(more) if items.len() + more.len() <= MAX_UNROLLED => {
                    items.extend(more.into_iter().map(|(also, item)| (when.clone().and(also), item)));
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(items))
    }

    /// Where some item is `wanted`. The search ends at that item, so later faults do not count.
    fn finds(&mut self, wanted: bool, clauses: &[Clause], item: &Expr, frame: &mut Frame) -> Result<Formula> {
        let Some((clause, later)) = clauses.split_first() else {
            return self.truth(item, frame).map(|truth| if wanted { truth } else { !truth });
        };
        let (vars, guard) = self.enter(clause, frame)?;
        let (found, faults) = self.watching(&guard, |this| this.finds(wanted, later, item, frame))?;
        if faults.either().as_truth() != Some(false) {
            let has_ended = self.holds_earlier(&vars, guard.clone().and(found.clone().or(faults.either())));
            self.record(Faults::reached(faults, &vars, &guard.clone().and(!has_ended)));
        }
        Ok(Formula::exists(&vars, guard.and(found)))
    }

    /// Where `formula` holds of some tuple that comes before `vars`.
    fn holds_earlier(&mut self, vars: &[Var], formula: Formula) -> Formula {
        let copies: Vec<Var> = vars.iter().map(|_| self.fresh()).collect();
        let gaps = || copies.iter().zip(vars).map(|(&copy, &var)| Linear::var(copy) - Linear::var(var));
        let of_copies = Formula::exists(vars, Formula::all(gaps().map(Formula::zero)).and(formula));
        let is_earlier = gaps().rfold(Formula::truth(false), |later, gap| {
            Formula::at_most_zero(gap.clone() + 1).or(Formula::zero(gap).and(later))
        });
        Formula::exists(&copies, is_earlier.and(of_copies))
    }

    fn extreme(&mut self, op: FoldOp, inner: &Comprehension, frame: &mut Frame) -> Result<Linear> {
        let Selection { vars, guard, item } = self.selection(inner, frame)?;
        let item = item.into_number();
        self.fail_if(!Formula::exists(&vars, guard.clone()));
        self.define(self.bounds(&item), |this, best| {
            let beats = if op == FoldOp::Min { this.less(&item, best)? } else { this.less(best, &item)? };
            let is_met = Formula::exists(&vars, guard.clone().and(this.equal(&item, best)?));
            Ok(is_met.and(!Formula::exists(&vars, guard.and(beats))))
        })
    }

    fn mex(&mut self, inner: &Comprehension, frame: &mut Frame) -> Result<Linear> {
        let Selection { vars, guard, item } = self.selection(inner, frame)?;
        let item = item.into_number();
        let high = self.upper_bound(&item).map(|high| high.max((-1).into()) + 1);
        self.define(Bounds::natural(high), |this, mex| {
            let is_absent = !Formula::exists(&vars, guard.and(this.equal(&item, mex)?));
            let smaller_is_absent = this.holds_earlier(&mex.vars().collect::<Vec<_>>(), is_absent.clone());
            Ok(is_absent.and(!smaller_is_absent))
        })
    }
}
