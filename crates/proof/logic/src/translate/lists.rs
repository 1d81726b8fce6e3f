//! Operations on lists.

use grundy_core::{Int, Result};
use grundy_rules::ir::{ArithOp, ListOp};

use super::arithmetic::MAX_CASES;
use super::term::Shape;
use super::variables::Bounds;
use super::{List, Term, Translator, unsupported};
use crate::{Formula, Linear};

/// The longest list of variable numbers that is sorted, by a network of `min` and `max`.
const MAX_SORTED: usize = 6;

impl List {
    /// Its items, if their number is fixed and each has a term of its own.
    pub fn items(&self) -> Option<&[Term]> {
        if let Shape::Items(items) = &*self.0 { Some(items) } else { None }
    }
}

/// The numbers, if all the terms are constant numbers.
pub(super) fn constants(items: &[Term]) -> Option<Vec<Int>> {
    let constant = |item: &Term| if let Term::Number(number) = item { number.as_constant().cloned() } else { None };
    items.iter().map(constant).collect()
}

impl Translator<'_> {
    pub(super) fn list_operation(&mut self, op: ListOp, arguments: Vec<Term>) -> Result<Term> {
        let mut arguments = arguments.into_iter();
        let mut next = || arguments.next().expect("the checker counts the arguments");
        let list = next().into_list();
        let items = match op {
            ListOp::Len => return self.length(&list).map(Term::Number),
            ListOp::Index => return self.index(&list, &next().into_number()),
            ListOp::Distinct => return Ok(Shape::Distinct(list).into()),
            ListOp::Join => {
                let second = next().into_list();
                let Some((first, second)) = list.items().zip(second.items()) else {
                    return Ok(Shape::Chain([list, second].map(|list| (Formula::truth(true), list)).into()).into());
                };
                [first, second].concat()
            }
            ListOp::Select => {
                let indices = self.written_out(&next().into_list())?;
                indices.into_iter().map(|index| self.index(&list, &index.into_number())).collect::<Result<_>>()?
            }
            ListOp::Reversed => self.written_out(&list)?.into_iter().rev().collect(),
            ListOp::Sorted => self.sorted(&list)?,
            ListOp::Put => self.edit(&list, &next().into_number(), Some(next()))?,
            ListOp::Drop => self.edit(&list, &next().into_number(), None)?,
        };
        Ok(Shape::Items(items).into())
    }

    /// The items of a list whose length is fixed.
    fn written_out(&mut self, list: &List) -> Result<Vec<Term>> {
        let candidates = self.candidates(list)?.ok_or_else(unsupported)?;
        candidates.into_iter().map(|(when, item)| when.as_truth().map(|_| item).ok_or_else(unsupported)).collect()
    }

    /// The items that a list may have, in order and each with its condition, if they are few.
    pub(super) fn candidates(&mut self, list: &List) -> Result<Option<Vec<(Formula, Term)>>> {
        let mut all = Vec::new();
        match &*list.0 {
            Shape::Items(items) => all.extend(items.iter().map(|item| (Formula::truth(true), item.clone()))),
            Shape::Range(low, high) => {
                let Some(last) = self.upper_bound(&(high - low)).filter(|last| *last < MAX_CASES.into()) else {
                    return Ok(None);
                };
                for step in 0..=i64::try_from(last).unwrap_or(-1) {
                    let item = low.clone() + step;
                    all.push((self.at_most(&item, high)?, Term::Number(item)));
                }
            }
            Shape::Chain(links) => {
                for (when, link) in links {
                    let Some(inner) = self.candidates(link)? else { return Ok(None) };
                    all.extend(inner.into_iter().map(|(also, item)| (when.clone().and(also), item)));
                }
            }
            Shape::Deferred(..) | Shape::Distinct(_) => return Ok(None),
        }
        self.meter.add(10 * all.len() as u64)?;
        all.retain(|(when, _)| when.as_truth() != Some(false));
        Ok(Some(all))
    }

    fn length(&mut self, list: &List) -> Result<Linear> {
        match &*list.0 {
            Shape::Items(items) => Ok(Int::from(items.len()).into()),
            Shape::Range(low, high) => self.arithmetic(ArithOp::Max, &(high - low + 1), &Linear::default()),
            Shape::Chain(links) => links.iter().try_fold(Linear::default(), |total, (when, link)| {
                let length = self.length(link)?;
                Ok(total + self.only_if(when.clone(), length)?)
            }),
            Shape::Deferred(..) | Shape::Distinct(_) => Err(unsupported()),
        }
    }

    fn check_index(&mut self, list: &List, index: &Linear) -> Result<()> {
        let last = self.length(list)? - 1;
        let is_inside = self.between(&Linear::default(), index, &last)?;
        self.fail_if(!is_inside);
        Ok(())
    }

    fn index(&mut self, list: &List, index: &Linear) -> Result<Term> {
        self.check_index(list, index)?;
        self.item_at(list, index)
    }

    /// The item at an index, wherever that is inside the list.
    pub(super) fn item_at(&mut self, list: &List, index: &Linear) -> Result<Term> {
        match &*list.0 {
            Shape::Items(items) => self.look_up(items, index),
            Shape::Range(low, _) => Ok(Term::Number(low + index)),
            Shape::Chain(links) => {
                let (mut cases, mut rest) = (Vec::new(), index.clone());
                for (when, link) in links.iter().filter(|(_, link)| link.items().is_none_or(|items| !items.is_empty()))
                {
                    let length = self.length(link)?;
                    let is_here = when.clone().and(self.between(&Linear::default(), &rest, &(length.clone() - 1))?);
                    cases.push((is_here, self.item_at(link, &rest)?));
                    rest = rest - self.only_if(when.clone(), length)?;
                }
                self.choose(cases)
            }
            Shape::Deferred(..) | Shape::Distinct(_) => Err(unsupported()),
        }
    }

    fn look_up(&mut self, items: &[Term], index: &Linear) -> Result<Term> {
        if let Some(index) = index.as_constant() {
            let item = usize::try_from(index).ok().and_then(|index| items.get(index));
            return item.or(items.first()).cloned().ok_or_else(unsupported);
        }
        if let Some(numbers) = constants(items).filter(|numbers| numbers.len() > 2 && !self.has_tally(index)) {
            let (low, high) = (numbers.iter().min().cloned(), numbers.iter().max().cloned());
            let index = self.natural(index);
            let number = self.define(Bounds { low, high }, |_, item| {
                let rows =
                    numbers.iter().enumerate().map(|(index, number)| vec![index.into(), number - item.constant()]);
                Ok(Formula::among(&[index].into_iter().chain(item.vars()).collect::<Vec<_>>(), rows.collect()))
            });
            return number.map(Term::Number);
        }
        let cases = (0..).zip(items).map(|(place, item)| Ok((self.equal(index, &Linear::from(place))?, item.clone())));
        let cases = cases.collect::<Result<_>>()?;
        self.choose(cases)
    }

    /// `put` with a replacement, and `drop` without one.
    fn edit(&mut self, list: &List, index: &Linear, replacement: Option<Term>) -> Result<Vec<Term>> {
        self.check_index(list, index)?;
        let items = self.written_out(list)?;
        let length = items.len().saturating_sub(usize::from(replacement.is_none()));
        let edited = |place: usize| {
            let here = Linear::from(place as i64);
            let (changes, new) = match &replacement {
                Some(replacement) => (self.equal(index, &here)?, replacement),
                None => (self.at_most(index, &here)?, &items[place + 1]),
            };
            self.choose(vec![(changes.clone(), new.clone()), (!changes, items[place].clone())])
        };
        (0..length).map(edited).collect()
    }

    fn sorted(&mut self, list: &List) -> Result<Vec<Term>> {
        let as_number = |item| if let Term::Number(number) = item { Ok(number) } else { Err(unsupported()) };
        let mut numbers = self.written_out(list)?.into_iter().map(as_number).collect::<Result<Vec<_>>>()?;
        if numbers.len() > MAX_SORTED {
            return Err(unsupported());
        }
        for upper in (1..numbers.len()).flat_map(|end| (1..=end).rev()) {
            let (first, second) = (numbers[upper - 1].clone(), numbers[upper].clone());
            numbers[upper - 1] = self.arithmetic(ArithOp::Min, &first, &second)?;
            numbers[upper] = self.arithmetic(ArithOp::Max, &first, &second)?;
        }
        Ok(numbers.into_iter().map(Term::Number).collect())
    }

    pub(super) fn same(&mut self, left: &Term, right: &Term) -> Result<Formula> {
        match (left, right) {
            (Term::Number(left), Term::Number(right)) => self.equal(left, right),
            (Term::Truth(left), Term::Truth(right)) => Ok(left.clone().iff(right.clone())),
            (Term::List(left), Term::List(right)) => {
                let (left, right) = (self.written_out(left)?, self.written_out(right)?);
                let pairs = left.iter().zip(&right).map(|(left, right)| self.same(left, right));
                Ok(Formula::all(pairs.collect::<Result<Vec<_>>>()?).and(Formula::truth(left.len() == right.len())))
            }
            _ => Err(unsupported()),
        }
    }

    pub(super) fn contains(&mut self, list: &List, item: &Term) -> Result<Formula> {
        let options: Result<Vec<Formula>> = match (&*list.0, item) {
            (Shape::Range(low, high), Term::Number(number)) => return self.between(low, number, high),
            (Shape::Items(items), _) => match (constants(items), item) {
                (Some(constants), Term::Number(number)) => return self.is_among(number, &constants),
                _ => items.iter().map(|other| self.same(item, other)).collect(),
            },
            (Shape::Chain(links), _) => {
                links.iter().map(|(when, link)| Ok(when.clone().and(self.contains(link, item)?))).collect()
            }
            _ => {
                let selection = self.iterate(list)?;
                return Ok(Formula::exists(&selection.vars, selection.guard.and(self.same(item, &selection.item)?)));
            }
        };
        options.map(Formula::any)
    }
}
