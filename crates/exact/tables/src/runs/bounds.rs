//! Running a program on whole intervals of its variables at once.
//!
//! `None` means that the intervals are too wide to tell, that some value in them may be an error, or that the program
//! has a form that is not followed here.

use grundy_rules::ir::{ArithOp, CompareOp};
use grundy_rules::words;

use crate::program::{Step, Target, Term, Var, WordInterval};

/// An interval for each variable.
pub struct Bounds(pub Vec<WordInterval>);

impl Bounds {
    pub fn range(&mut self, term: &Term) -> Option<WordInterval> {
        let total = |(range, is_total): (WordInterval, bool)| is_total.then_some(range);
        match term {
            Term::Const(value) => Some(WordInterval::point(*value)),
            Term::Var(var) => Some(self.0[*var]),
            Term::Unary(op, operand) => {
                let operand = self.range(operand)?;
                let exact = operand.as_point().and_then(|x| words::unary(*op, x));
                exact.map(WordInterval::point).or_else(|| total(operand.unary(*op)))
            }
            Term::Arith(op, left, right) => {
                let (left, right) = (self.range(left)?, self.range(right)?);
                let exact = left.as_point().zip(right.as_point()).and_then(|(a, b)| words::arithmetic(*op, a, b));
                exact.map(WordInterval::point).or_else(|| total(left.arith(*op, right)))
            }
            Term::Compare(op, left, right) => {
                let truth = compare(*op, self.range(left)?, self.range(right)?);
                Some(truth.map_or(WordInterval::BOOL, |truth| WordInterval::point(truth.into())))
            }
            Term::If(condition, then, otherwise) => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                self.range(branch)
            }
            Term::Let(var, value, body) => {
                self.0[*var] = self.range(value)?;
                self.range(body)
            }
            Term::Threshold(var, terms) => self.threshold(*var, terms),
            _ => None,
        }
    }

    fn holds(&mut self, condition: &Term) -> Option<bool> {
        self.range(condition)?.as_point().map(|truth| truth != 0)
    }

    /// The threshold is above any value that surely fails the test, and at most any that surely passes it.
    fn threshold(&mut self, var: Var, [low, high, test]: &[Term; 3]) -> Option<WordInterval> {
        let (low, high) = (self.range(low)?, self.range(high)?);
        // The test is known to change only once between these, whatever the other variables are.
        let (first, last) = (i64::try_from(low.high).ok()?, i64::try_from(high.low).ok()?);
        let past = last.checked_add(1)?.max(first);
        let [least, most] = [true, false].map(|if_unsure| {
            let (mut least, mut most) = (first, past);
            while least < most {
                let probe = least + (most.abs_diff(least) / 2) as i64;
                self.0[var] = WordInterval::point(probe);
                if self.holds(test).unwrap_or(if_unsure) { most = probe } else { least = probe + 1 }
            }
            least
        });
        let least = if least == first { low.low } else { least.into() };
        let most = if most == past { high.high.saturating_add(1).max(low.high) } else { most.into() };
        Some(WordInterval::new(least, most))
    }

    /// Whether play gets through steps that have no loop.
    pub fn passes(&mut self, steps: &[Step]) -> Option<bool> {
        for step in steps {
            match step {
                Step::Let(var, value) => self.0[*var] = self.range(value)?,
                Step::If(test) | Step::While(test) if !self.holds(test)? => return Some(false),
                Step::If(_) | Step::While(_) => {}
                Step::For(..) | Step::Each(..) => return None,
            }
        }
        Some(true)
    }

    /// Appends the one field of each part of a target, with its copies.
    pub fn gather(&mut self, target: &Target, copies: u64, parts: &mut Vec<(WordInterval, u64)>) -> Option<()> {
        match target {
            Target::Part(_, fields) => self.range(&fields[0]).map(|field| parts.push((field, copies))),
            Target::Sum(all) => all.iter().try_for_each(|target| self.gather(target, copies, parts)),
            Target::If(condition, then, otherwise) => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                self.gather(branch, copies, parts)
            }
            Target::Copies(count, inner) => {
                let count = u64::try_from(self.range(count)?.as_point()?).ok()?;
                self.gather(inner, copies.checked_mul(count)?, parts)
            }
            Target::Gather(..) => None,
        }
    }
}

/// How every value of `left` compares with every value of `right`, if they all agree.
pub fn compare(op: CompareOp, left: WordInterval, right: WordInterval) -> Option<bool> {
    let difference = left.arith(ArithOp::Sub, right).0;
    let mut truths = (difference.low.signum()..=difference.high.signum()).map(|sign| op.holds(&sign, &0));
    let first = truths.next()?;
    truths.all(|truth| truth == first).then_some(first)
}
