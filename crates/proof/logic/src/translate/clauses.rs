//! Clauses as variables and a guard.

use grundy_automata::{BitFunction, Tally};
use grundy_core::{Int, Result};
use grundy_rules::ir::Clause;

use super::lists::constants;
use super::term::{Frame, Shape};
use super::variables::Bounds;
use super::{List, Selection, Term, Translator, unsupported};
use crate::{Formula, Linear, Var};

/// What is evaluated once for each way through some clauses.
pub(super) type Body<'b, 'r> = &'b mut dyn FnMut(&mut Translator<'r>, &mut Frame) -> Result<Term>;

impl<'r> Translator<'r> {
    /// The ways through the clauses, with the body's term for each.
    pub(super) fn each(&mut self, clauses: &[Clause], frame: &mut Frame, body: Body<'_, 'r>) -> Result<Selection> {
        let Some((clause, later)) = clauses.split_first() else {
            return Ok(Selection { vars: Vec::new(), guard: Formula::truth(true), item: body(self, frame)? });
        };
        let (vars, guard) = self.enter(clause, frame)?;
        let rest = self.within(&vars, &guard, |this| this.each(later, frame, body))?;
        Ok(Selection { vars: [vars, rest.vars].concat(), guard: guard.and(rest.guard), item: rest.item })
    }

    /// Binds the name of one clause, and gives its variables and its guard.
    pub(super) fn enter(&mut self, clause: &Clause, frame: &mut Frame) -> Result<(Vec<Var>, Formula)> {
        let term = self.term(clause.expr(), frame)?;
        let (slot, selection) = match clause {
            Clause::If(_) => return Ok((Vec::new(), term.into_truth())),
            Clause::Let(slot, _) => (slot, Selection { vars: Vec::new(), guard: Formula::truth(true), item: term }),
            Clause::For(slot, items) => {
                let list = term.into_list();
                let selection = match &*list.0 {
                    Shape::Range(low, high) if !self.has_tally(high) => self.iterate_class(items.span, low, high),
                    _ => self.iterate(&list),
                };
                (slot, selection.map_err(|error| self.blame(error, items, frame))?)
            }
        };
        frame.set(*slot, selection.item);
        Ok((selection.vars, selection.guard))
    }

    /// One tuple for each item of a list. Unless the list is `Distinct`, the tuples ascend as the items come.
    pub(super) fn iterate(&mut self, list: &List) -> Result<Selection> {
        match &*list.0 {
            Shape::Range(low, high) if self.has_tally(high) => self.iterate_exponents(low, high),
            Shape::Range(low, high) => self.iterate_range(low, high),
            Shape::Items(items) => match constants(items).filter(|numbers| numbers.is_sorted_by(|a, b| a < b)) {
                Some(numbers) => self.iterate_set(&numbers),
                None => {
                    let indices = self.iterate_range(&0.into(), &(items.len() as i64 - 1).into())?;
                    Ok(Selection { item: self.item_at(list, &indices.item.clone().into_number())?, ..indices })
                }
            },
            Shape::Chain(links) => self.iterate_chain(links),
            Shape::Deferred(inner, frame) => {
                let mut item = |this: &mut Self, frame: &mut Frame| this.term(&inner.item, frame);
                let again = |this: &mut Self| this.each(&inner.clauses, &mut frame.clone(), &mut item);
                self.watching(&Formula::truth(true), again).map(|(selection, _)| selection)
            }
            Shape::Distinct(list) => self.iterate_distinct(list),
        }
    }

    pub(super) fn iterate_range(&mut self, low: &Linear, high: &Linear) -> Result<Selection> {
        let (var, bounds) = (self.fresh(), Bounds { low: self.bounds(low).low, high: self.upper_bound(high) });
        let start = bounds.low.as_ref().map_or_else(|| low.clone(), |least| least.min(&Int::ZERO).into());
        let item = Linear::var(var) + start;
        let guard = self.between(low, &item, high)?;
        match bounds.low {
            Some(_) => self.restrict(&item, bounds),
            None => self.restrict(&Linear::var(var), Bounds::natural(self.upper_bound(&(high - low)))),
        }
        Ok(Selection { vars: vec![var], guard, item: Term::Number(item) })
    }

    /// A range up to a count of bits. Its variable is 2 to the power of the item.
    fn iterate_exponents(&mut self, low: &Linear, high: &Linear) -> Result<Selection> {
        if !self.bounds(low).is_natural() {
            return Err(unsupported());
        }
        let power = self.fresh();
        let is_power = Formula::digits(BitFunction::LowestBit, power, power).and(!Formula::zero(Linear::var(power)));
        let item = self.open_tally(Tally::TrailingZeros, power);
        let guard = is_power.and(self.between(low, &item, high)?);
        Ok(Selection { vars: vec![power], guard, item: Term::Number(item) })
    }

    fn iterate_set(&mut self, ascending: &[Int]) -> Result<Selection> {
        // The items of an empty list have no type, so nothing can be made of them.
        let bounds =
            Bounds { low: Some(ascending.first().ok_or_else(unsupported)?.clone()), high: ascending.last().cloned() };
        let (item, _) = self.fresh_number(&bounds);
        let guard = self.is_among(&item, ascending)?;
        self.restrict(&item, bounds);
        Ok(Selection { vars: item.vars().collect(), guard, item: Term::Number(item) })
    }

    /// The first variable picks a link, and the variables of the other links are zero.
    fn iterate_chain(&mut self, links: &[(Formula, List)]) -> Result<Selection> {
        let links = links.iter().filter(|(_, link)| link.items().is_none_or(|items| !items.is_empty()));
        let picker = self.fresh();
        let inner = links.map(|(when, link)| Ok((when, self.iterate(link)?))).collect::<Result<Vec<_>>>()?;
        let vars: Vec<Var> = [picker].into_iter().chain(inner.iter().flat_map(|(_, link)| link.vars.clone())).collect();
        let (mut guards, mut items) = (Vec::new(), Vec::new());
        for (index, (when, link)) in (0i64..).zip(inner) {
            let is_picked = Formula::zero(Linear::var(picker) - index);
            let idle =
                vars[1..].iter().filter(|var| !link.vars.contains(var)).map(|&var| Formula::zero(Linear::var(var)));
            guards.push(Formula::all(idle.chain([is_picked.clone(), when.clone(), link.guard])));
            items.push((is_picked, link.item));
        }
        Ok(Selection { vars, guard: Formula::any(guards), item: self.choose(items)? })
    }

    fn iterate_distinct(&mut self, list: &List) -> Result<Selection> {
        let all = self.iterate(list)?;
        let bounds = match (&*list.0, &all.item) {
            (Shape::Range(..), _) => return Ok(all),
            (_, Term::Number(item)) => self.bounds(item),
            (Shape::Items(items), _) => return self.first_occurrences(items, all),
            _ => return Err(unsupported()),
        };
        let (item, is_canonical) = self.fresh_number(&bounds);
        let guard = self.contains(list, &Term::Number(item.clone()))?.and(is_canonical);
        self.restrict(&item, bounds);
        Ok(Selection { vars: item.vars().collect(), guard, item: Term::Number(item) })
    }

    /// Keeps the indices whose item differs from all before it.
    fn first_occurrences(&mut self, items: &[Term], all: Selection) -> Result<Selection> {
        let mut repeats = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let earlier = items[..index].iter().map(|other| self.same(item, other)).collect::<Result<Vec<_>>>()?;
            repeats.push(Formula::zero(Linear::var(all.vars[0]) - index as i64).and(Formula::any(earlier)));
        }
        Ok(Selection { guard: all.guard.and(!Formula::any(repeats)), ..all })
    }
}
