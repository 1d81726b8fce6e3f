//! Writing out lists.

use std::sync::Arc;

use grundy_rules::Value;
use grundy_rules::ir::{ListOp, UnaryOp};
use grundy_rules::limits::MAX_LOOP;
use rustc_hash::FxHashSet;

use super::caches::{Passed, identity};
use super::residues::ResidueSieve;
use super::{Flow, Halt, Run, WordEvaluator};
use crate::program::{Congruence, Filter, Foreign, List, Term, word};

/// Longer ranges and joins are left to the interpreter, which writes no range out and minds the memory budget.
const MAX_WRITTEN: usize = 1 << 20;

impl WordEvaluator<'_> {
    pub(super) fn spare_list(&mut self) -> Vec<i64> {
        let mut list = self.caches.spare_lists.pop().unwrap_or_default();
        list.clear();
        list
    }

    pub(super) fn stash(&mut self, list: &List) -> Run<i64> {
        self.with_list(list, |evaluator, items| {
            let stash = &mut evaluator.caches.stash;
            stash.push(items.len() as i64);
            stash.extend_from_slice(items);
            Ok((stash.len() - items.len() - 1) as i64)
        })
    }

    pub(super) fn stashed(&self, handle: i64) -> &[i64] {
        let (&length, rest) = self.caches.stash[handle as usize..].split_first().expect("the handle is in use");
        &rest[..length as usize]
    }

    /// Like [`WordEvaluator::with_list`], but a list that has a name is not copied.
    pub(super) fn read<T>(&mut self, list: &List, read: impl FnOnce(&[i64]) -> T) -> Run<T> {
        match list {
            List::Stashed(Term::Var(var)) => Ok(read(self.stashed(self.vars[*var]))),
            _ => self.with_list(list, |_, items| Ok(read(items))),
        }
    }

    /// Hands the items of a list to `read`.
    pub(super) fn with_list<T>(&mut self, list: &List, read: impl FnOnce(&mut Self, &[i64]) -> Run<T>) -> Run<T> {
        if let List::Const(items) = list {
            return read(self, items);
        }
        let mut items = self.spare_list();
        let result = self.list(list, &mut items).and_then(|()| read(self, &items));
        self.caches.spare_lists.push(items);
        result
    }

    /// Puts the items of a list in `items`.
    pub fn list(&mut self, list: &List, items: &mut Vec<i64>) -> Run<()> {
        items.clear();
        let stashed = self.caches.stash.len();
        match list {
            List::Const(all) => items.extend_from_slice(all),
            List::Items(terms) => terms.iter().try_for_each(|term| self.term(term).map(|item| items.push(item)))?,
            List::Range(low, high) => write_range(self.term(low)?, self.term(high)?, items)?,
            List::Stashed(handle) => {
                let handle = self.term(handle)?;
                items.extend_from_slice(self.stashed(handle));
            }
            List::Changed(ListOp::Select, inner, ends) => {
                let (first, last) = (self.term(&ends[0])?, self.term(&ends[1])?);
                // A negative index becomes one that is too large.
                let chosen = if first > last { 0..0 } else { first as usize..(last as usize).saturating_add(1) };
                self.read(inner, |all| all.get(chosen).map(|chosen| items.extend_from_slice(chosen)))?
                    .ok_or(Halt::GiveUp)?;
            }
            List::Changed(op, inner, arguments) => {
                self.list(inner, items)?;
                self.change(*op, arguments, items)?;
            }
            List::Collect(steps, item) => {
                self.steps(steps, false, &mut |evaluator| {
                    items.push(evaluator.term(item)?);
                    Ok(Flow::Next)
                })?;
            }
            List::Distinct(inner) => {
                self.list(inner, items)?;
                keep_firsts(items);
            }
            List::Divisors { of, sorted } => {
                let number = self.positive(of)?;
                self.caches.factoriser.divisors(number, items, &mut self.meter)?;
                if *sorted {
                    items.sort_unstable();
                }
            }
            List::PrimeFactors(of) => {
                let number = self.positive(of)?;
                self.caches.factoriser.prime_factors(number, &mut self.meter, |factor| items.push(factor))?;
            }
            List::Primes(last) => {
                let (last, mut passed) = (self.term(last)?, std::mem::take(&mut self.caches.primes));
                // A list too long for the memory is refused at once, as the interpreter refuses it.
                self.meter.budget().reserve((last - passed.tested.min(last)) as usize)?;
                let is_prime = |number: i64| Term::Unary(UnaryOp::IsPrime, Term::Const(number).into());
                let outcome = passed.up_to(0, last, items, |number| self.passes(&is_prime(number)));
                self.caches.primes = passed;
                outcome?;
            }
            List::Filtered(filter, last) => self.filtered(filter, last, items)?,
            List::Congruent { congruence, number, last } => self.congruent(congruence, number, last, items)?,
            List::Foreign(foreign) => self.foreign_items(foreign, items)?,
        }
        self.caches.stash.truncate(stashed);
        Ok(self.meter.add(items.len() as u64 / 16)?)
    }

    fn change(&mut self, op: ListOp, arguments: &[Term], items: &mut Vec<i64>) -> Run<()> {
        let mut values = [0; 2];
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = self.term(argument)?;
        }
        let ([first, second], length) = (values, items.len());
        let index = |index: i64| usize::try_from(index).ok().filter(|&index| index < length).ok_or(Halt::GiveUp);
        match op {
            ListOp::Join if length > MAX_WRITTEN => return Err(Halt::GiveUp),
            ListOp::Join => items.extend_from_slice(self.stashed(first)),
            ListOp::Sorted => items.sort_unstable(),
            ListOp::Reversed => items.reverse(),
            ListOp::Put => items[index(first)?] = second,
            ListOp::Drop => drop(items.remove(index(first)?)),
            ListOp::Len | ListOp::Index | ListOp::Select | ListOp::Distinct => {
                unreachable!("these have their own cases")
            }
        }
        Ok(())
    }

    fn positive(&mut self, term: &Term) -> Run<i64> {
        Some(self.term(term)?).filter(|&number| number >= 1).ok_or(Halt::GiveUp)
    }

    fn passes(&mut self, test: &Term) -> Run<bool> {
        self.meter.tick()?;
        Ok(self.term(test)? != 0)
    }

    fn filtered(&mut self, filter: &Arc<Filter>, last: &Term, items: &mut Vec<i64>) -> Run<()> {
        let last = self.term(last)?;
        if last > filter.first && last.abs_diff(filter.first) >= MAX_LOOP {
            return Err(Halt::GiveUp);
        }
        let mut passed = self.caches.filtered.remove(&identity(filter)).unwrap_or_default();
        let outcome = passed.up_to(filter.first, last, items, |number| {
            self.vars[filter.var] = number;
            self.passes(&filter.test)
        });
        self.caches.filtered.insert(identity(filter), passed);
        outcome
    }

    fn congruent(&mut self, congruence: &Arc<Congruence>, number: &Term, last: &Term, items: &mut Vec<i64>) -> Run<()> {
        let (first, last) = (congruence.first, self.term(last)?);
        if last < first {
            return Ok(());
        }
        if last.abs_diff(first) >= ResidueSieve::MAX_CLASSES as u64 {
            return Err(Halt::GiveUp);
        }
        let (number, count) = (self.term(number)?, (last - first) as usize + 1);
        let mut sieve = self.caches.sieves.entry(identity(congruence)).or_default().take().unwrap_or_default();
        let listed = (sieve.classes()..count).try_for_each(|class| {
            self.vars[congruence.var] = first + class as i64;
            sieve.add_class(self.term(&congruence.residue)?, self.term(&congruence.modulus)?);
            Ok(self.meter.tick()?)
        });
        let work = listed.map(|()| sieve.find(number, count, |class| items.push(first + class as i64)));
        self.caches.sieves.insert(identity(congruence), Some(sieve));
        items.reverse();
        work.and_then(|work| Ok(self.meter.add(work as u64 / 4)?))
    }

    fn foreign_items(&mut self, foreign: &Foreign, items: &mut Vec<i64>) -> Run<()> {
        match self.interpreted(foreign)? {
            Value::Range(ends) => {
                let (Ok(low), Ok(high)) = (i64::try_from(&ends.0), i64::try_from(&ends.1)) else {
                    return Err(Halt::GiveUp);
                };
                write_range(low, high, items)?;
            }
            list => {
                for item in list.as_list().expect("the expression is a list") {
                    items.push(word(item).ok_or(Halt::GiveUp)?);
                }
            }
        }
        Ok(())
    }
}

impl Passed {
    /// Appends the numbers in `first..=last` that pass, and tests only those that have not been tested before.
    fn up_to(
        &mut self,
        first: i64,
        last: i64,
        items: &mut Vec<i64>,
        mut test: impl FnMut(i64) -> Run<bool>,
    ) -> Run<()> {
        while let Some(number) = first.checked_add(self.tested).filter(|&number| number <= last) {
            self.numbers.extend(test(number)?.then_some(number));
            self.tested += 1;
        }
        items.extend_from_slice(&self.numbers[..self.numbers.partition_point(|&number| number <= last)]);
        Ok(())
    }
}

fn write_range(low: i64, high: i64, items: &mut Vec<i64>) -> Run<()> {
    if low < high && high.abs_diff(low) > MAX_WRITTEN as u64 {
        return Err(Halt::GiveUp);
    }
    items.extend(low..=high);
    Ok(())
}

fn keep_firsts(items: &mut Vec<i64>) {
    if items.is_sorted() {
        items.dedup();
    } else {
        let mut seen = FxHashSet::default();
        items.retain(|&item| seen.insert(item));
    }
}
