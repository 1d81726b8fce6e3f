//! Clauses, comprehensions and folds. A short loop is written out, and a long one of a rule stays a loop.

use grundy_rules::Value;
use grundy_rules::ir::{ArithOp, Clause, CompareOp, Comprehension, FoldOp, LibraryOp, ListOp, Node};

use super::evaluator::{Evaluator, Results};
use super::expressions::{Frame, TOO_MANY_PARTS, parts_of};
use super::symbolic::{Halt, LONGEST, Run, Symbolic, TOO_LONG, UNEVEN_LENGTH};
use crate::nest::Step;
use crate::terms::{Id, ONE, ZERO};

/// A loop over constants is written out up to this length, which lets the rest be worked out for each.
const MOST_CONSTANTS: usize = 128;

/// The same for one whose ends depend on the state.
const MOST_OFFSETS: i128 = 4;

pub type Body<'b, E> = &'b mut dyn FnMut(&mut E, &mut Frame, Id) -> Run<()>;

impl Evaluator<'_> {
    /// Runs `body` for each way through some clauses, with how many times that way is taken. Only where it `may_loop`
    /// can a way stand for all the items of a loop.
    pub fn each(
        &mut self,
        clauses: &[Clause],
        frame: &mut Frame,
        (may_loop, copies): (bool, Id),
        body: Body<'_, Self>,
    ) -> Run<()> {
        self.charge(5)?;
        let Some((clause, rest)) = clauses.split_first() else { return body(self, frame, copies) };
        let mut go_on = |this: &mut Self, frame: &mut Frame, step: Step, times: Id| {
            let copies = match (this.terms.is_boolean(copies), this.terms.is_boolean(times)) {
                (_, true) => this.terms.select(times, copies, ZERO),
                (true, _) => this.terms.select(copies, times, ZERO),
                _ => this.terms.binary(ArithOp::Mul, copies, times),
            };
            this.inside(step, |this| this.each(rest, frame, (may_loop, copies), body)).map(drop)
        };
        match clause {
            Clause::If(condition) => {
                self.condition(condition, frame).and_then(|it| go_on(self, frame, Step::If(it), it))
            }
            Clause::Let(slot, value) => {
                let value = self.value(value, frame)?;
                let (number, mark, nests) = (value.word().ok(), self.facts.mark(), self.nests.len());
                frame[*slot] = value;
                let done = self.each(rest, frame, (may_loop, copies), body);
                // A slice that ends at a number of the state has a known length for each value of that number.
                let is_open =
                    |&number: &Id| may_loop && self.results != Results::Whole && self.terms.as_const(number).is_none();
                let (Err(Halt::Unsupported(UNEVEN_LENGTH)), Some(number)) = (&done, number.filter(is_open)) else {
                    return done;
                };
                self.facts.go_back(mark);
                self.nests.truncate(nests);
                let (low, high) = self.facts.bounds(&self.terms, number);
                if high.saturating_sub(low) >= MOST_CONSTANTS as i64 {
                    return done;
                }
                (low..=high).try_for_each(|value| {
                    let value = self.terms.int(value);
                    let is_it = self.terms.compare(CompareOp::Eq, number, value);
                    frame[*slot] = Symbolic::Word(value);
                    self.inside(Step::If(is_it), |this| this.each(rest, frame, (may_loop, copies), body)).map(drop)
                })
            }
            Clause::For(slot, items) => {
                let items = match &items.node {
                    // A move that is listed twice changes no result.
                    Node::ListOp(ListOp::Distinct, list) if may_loop => self.value(&list[0], frame)?,
                    Node::Library(LibraryOp::RotatedRewrites, operands)
                        if may_loop && self.results == Results::Letters =>
                    {
                        let operands = self.values(operands, frame)?;
                        self.rewrites(&operands, true, false)?
                    }
                    _ => self.value(items, frame)?,
                };
                if may_loop
                    && self.results != Results::Letters
                    && let Some((step, item)) = self.as_loop(&items)
                {
                    frame[*slot] = item;
                    return go_on(self, frame, step, ONE);
                }
                for (times, item) in items.items(&mut self.terms)?.iter() {
                    frame[*slot] = item.clone();
                    let is_present = self.is_present(*times);
                    go_on(self, frame, Step::If(is_present), *times)?;
                }
                Ok(())
            }
        }
    }

    /// A loop over some items, and its item, if they are too many to write out.
    fn as_loop(&mut self, items: &Symbolic) -> Option<(Step, Symbolic)> {
        let whole = match items {
            Symbolic::Known(list @ Value::List(all)) if all.len() > MOST_CONSTANTS => Some(list),
            _ => None,
        };
        let (first, last) = match *items {
            Symbolic::Range(first, last) | Symbolic::Slice(_, first, last, _) => (first, last),
            _ => (ZERO, self.terms.int(whole?.as_list()?.len() as i64 - 1)),
        };
        let span = self.terms.sub(last, first);
        let is_constant = [first, last].iter().all(|&end| self.terms.as_const(end).is_some());
        if self.terms.range(span).high < if is_constant { MOST_CONSTANTS as i128 } else { MOST_OFFSETS } {
            return None;
        }
        let depth = self.steps.iter().filter(|step| matches!(step, Step::For(..))).count();
        // The ends' own ranges serve every path, as the counter is shared.
        let counter = self.terms.counter(depth, self.terms.range(first).low as i64, self.terms.range(last).high as i64);
        let item = match whole {
            Some(list) => self.item_of_constant(list, counter).ok()?,
            None => items.at_place(counter, &mut self.terms),
        };
        Some((Step::For(counter, first, last), item))
    }

    pub fn collect(&mut self, inner: &Comprehension, frame: &mut Frame) -> Run<Vec<(Id, Symbolic)>> {
        let mut items = Vec::new();
        self.each(&inner.clauses, frame, (false, ONE), &mut |this, frame, copies| {
            items.push((copies, this.value(&inner.item, frame)?));
            if items.len() > LONGEST { Err(TOO_LONG) } else { Ok(()) }
        })?;
        Ok(items)
    }

    pub fn fold(&mut self, op: FoldOp, inner: &Comprehension, frame: &mut Frame) -> Run<Symbolic> {
        if matches!(op, FoldOp::Any | FoldOp::All) {
            return self.quantify(op == FoldOp::Any, inner, frame).map(Symbolic::Word);
        }
        let items = self.collect(inner, frame)?;
        if op == FoldOp::Gather {
            let parts = Symbolic::List(items.into()).fixed_items(&mut self.terms).map_err(|_| TOO_MANY_PARTS)?;
            return Ok(Symbolic::Parts(parts.into_iter().map(parts_of).collect::<Run<Vec<_>>>()?.concat()));
        }
        let items = items.iter().map(|(copies, item)| Ok((*copies, item.word()?))).collect::<Run<Vec<_>>>()?;
        self.charge(10 * (items.len() * if op == FoldOp::Mex { items.len() } else { 1 }) as u64)?;
        Ok(Symbolic::Word(match op {
            FoldOp::Min | FoldOp::Max => {
                self.extreme(if op == FoldOp::Min { ArithOp::Min } else { ArithOp::Max }, &items)?
            }
            FoldOp::Mex => self.mex(&items),
            _ => items.into_iter().fold(ZERO, |total, (copies, item)| {
                let terms = &mut self.terms;
                let own = match op {
                    _ if terms.is_boolean(copies) && terms.as_const(item).is_none() => terms.select(copies, item, ZERO),
                    FoldOp::Xor if !terms.is_boolean(copies) => {
                        let parity = terms.binary(ArithOp::BitAnd, copies, ONE);
                        terms.binary(ArithOp::Mul, parity, item)
                    }
                    _ => terms.binary(ArithOp::Mul, copies, item),
                };
                terms.binary(if op == FoldOp::Xor { ArithOp::BitXor } else { ArithOp::Add }, total, own)
            }),
        }))
    }

    /// `any` if `decisive` is true, and `all` if it is false.
    fn quantify(&mut self, decisive: bool, inner: &Comprehension, frame: &mut Frame) -> Run<Id> {
        let (outer, mut is_open) = (self.is_reached, ONE);
        let walked = self.each(&inner.clauses, frame, (false, ONE), &mut |this, frame, copies| {
            let (holds, is_present) = (this.condition(&inner.item, frame)?, this.is_present(copies));
            let decides = [is_present, if decisive { holds } else { this.terms.not(holds) }];
            let decides = this.terms.all(decides);
            let stays_open = [is_open, this.terms.not(decides)];
            is_open = this.terms.all(stays_open);
            this.is_reached = this.terms.all([outer, is_open]);
            Ok(())
        });
        self.is_reached = outer;
        walked.map(|()| if decisive { self.terms.not(is_open) } else { is_open })
    }

    fn extreme(&mut self, op: ArithOp, items: &[(Id, Id)]) -> Run<Id> {
        let present = Vec::from_iter(items.iter().map(|&(copies, _)| self.is_present(copies)));
        let has_item = self.terms.any(present.iter().copied());
        self.require(has_item)?;
        let range = items.iter().map(|&(_, item)| self.terms.range(item)).reduce(|a, b| a.hull(b));
        let neutral =
            self.terms.int(range.map_or(0, |range| if op == ArithOp::Min { range.high } else { range.low }) as i64);
        Ok(items.iter().zip(present).fold(neutral, |best, (&(_, item), is_present)| {
            let own = self.terms.select(is_present, item, neutral);
            self.terms.binary(op, best, own)
        }))
    }

    /// It counts the natural numbers that are items along with all those below them.
    fn mex(&mut self, items: &[(Id, Id)]) -> Id {
        let (mut total, mut is_unbroken) = (ZERO, ONE);
        for natural in 0..items.len() {
            let natural = self.terms.int(natural as i64);
            let matches = Vec::from_iter(items.iter().map(|&(copies, item)| {
                let tests = [self.is_present(copies), self.terms.compare(CompareOp::Eq, item, natural)];
                self.terms.all(tests)
            }));
            let occurs = self.terms.any(matches);
            is_unbroken = self.terms.all([is_unbroken, occurs]);
            total = self.terms.add(total, is_unbroken);
        }
        total
    }
}
