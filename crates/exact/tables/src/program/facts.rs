//! What is known at a point of a program: the range of each term, and whether it can be an error.
//!
//! All of this is about exact values. An overflow is no error: it only sends a part to the interpreter.

use grundy_rules::ir::{ArithOp, CompareOp, FoldOp};

use super::{LinearInVar, List, Step, Target, Term, Var, WordInterval};

/// How many conditions on compound terms are remembered.
const MAX_BOUNDED: usize = 16;

/// Ranges of variables, and of terms that a condition has bounded.
#[derive(Clone, Debug)]
pub struct Facts {
    vars: Vec<WordInterval>,
    bounded: Vec<(Term, WordInterval)>,
}

impl Facts {
    /// The facts about a part whose fields lie in these ranges.
    pub fn new(fields: impl IntoIterator<Item = WordInterval>) -> Facts {
        Facts { vars: fields.into_iter().collect(), bounded: Vec::new() }
    }

    /// The facts about any part with this many fields.
    pub fn of_any_part(fields: usize) -> Facts {
        Facts::new(vec![WordInterval::NATURAL; fields])
    }

    pub fn range(&self, term: &Term) -> WordInterval {
        self.survey(term).0
    }

    /// Whether a term is never an error.
    pub fn is_total(&self, term: &Term) -> bool {
        self.survey(term).1
    }

    /// The facts inside some steps.
    pub fn inside(&self, steps: &[Step]) -> Facts {
        self.survey_steps(steps).0
    }

    /// Adds what holds inside a step, and says whether the step is never an error.
    pub fn enter(&mut self, step: &Step) -> bool {
        let (var, (range, is_total)) = match step {
            Step::If(condition) | Step::While(condition) => {
                let is_total = self.is_total(condition);
                self.assume(condition);
                return is_total;
            }
            Step::Let(var, value) => (var, self.survey(value)),
            Step::Each(var, list) => (var, self.survey_list(list)),
            Step::For(var, low, high) => {
                let (low, high) = (self.survey(low), self.survey(high));
                (var, (low.0.and_above().meet(high.0.and_below()), low.1 && high.1))
            }
        };
        self.bind(*var, range);
        is_total
    }

    pub fn bind(&mut self, var: Var, range: WordInterval) {
        if self.vars.len() <= var {
            self.vars.resize(var + 1, WordInterval::ANY);
        }
        self.vars[var] = range;
    }

    /// Adds that a condition holds.
    pub fn assume(&mut self, condition: &Term) {
        let one = WordInterval::point(1);
        match condition {
            Term::If(left, right, otherwise) if **otherwise == Term::Const(0) => {
                self.assume(left);
                self.assume(right);
            }
            Term::Compare(op @ (CompareOp::Lt | CompareOp::Le), lesser, greater)
            | Term::Compare(op @ (CompareOp::Gt | CompareOp::Ge), greater, lesser) => {
                let gap = if matches!(op, CompareOp::Lt | CompareOp::Gt) { one } else { WordInterval::point(0) };
                self.narrow(lesser, self.range(greater).arith(ArithOp::Sub, gap).0.and_below());
                self.narrow(greater, self.range(lesser).arith(ArithOp::Add, gap).0.and_above());
            }
            Term::Compare(CompareOp::Eq, left, right) => self.narrow(left, self.range(right)),
            Term::Compare(CompareOp::Ne, left, right)
                if right.as_const().map(i128::from) == Some(self.range(left).low) =>
            {
                self.narrow(left, self.range(right).arith(ArithOp::Add, one).0.and_above());
            }
            _ => {}
        }
    }

    /// These facts, where a condition holds.
    pub fn given(&self, condition: &Term) -> Facts {
        let mut facts = self.clone();
        facts.assume(condition);
        facts
    }

    fn narrow(&mut self, term: &Term, bounds: WordInterval) {
        match term {
            Term::Const(_) => {}
            Term::Var(var) => self.bind(*var, self.range(term).meet(bounds)),
            _ if self.bounded.len() < MAX_BOUNDED => self.bounded.push((term.clone(), bounds)),
            _ => {}
        }
    }

    /// The most items that a loop can have, or `u64::MAX` if no bound is known.
    pub fn most_items(&self, step: &Step) -> u64 {
        match step {
            Step::For(_, low, high) => {
                let (lows, highs) = (low.extremes(ArithOp::Max), high.extremes(ArithOp::Min));
                let spans = highs.iter().flat_map(|&high| lows.iter().map(|&low| high.clone() - low.clone()));
                let widest = spans.map(|span| self.range(&LinearInVar::simplified(&span)).high).min();
                widest.map_or(0, |span| span.saturating_add(1).clamp(0, u64::MAX.into()) as u64)
            }
            Step::Each(_, List::Const(items)) => items.len() as u64,
            Step::Each(_, List::Items(items)) => items.len() as u64,
            Step::Each(..) => u64::MAX,
            Step::Let(..) | Step::If(_) | Step::While(_) => 1,
        }
    }

    /// The most ways that there can be through some steps.
    pub fn most_ways(&self, steps: &[Step]) -> u64 {
        let mut facts = self.clone();
        steps.iter().fold(1, |ways, step| {
            let items = facts.most_items(step);
            facts.enter(step);
            ways.saturating_mul(items)
        })
    }

    /// Whether working out a target is never an error. The conditions of its parts are not included.
    pub fn is_total_target(&self, target: &Target) -> bool {
        match target {
            Target::Part(_, fields) => fields.iter().all(|field| self.is_total(field)),
            Target::Sum(all) => all.iter().all(|target| self.is_total_target(target)),
            Target::If(condition, then, otherwise) => {
                self.is_total(condition)
                    && self.given(condition).is_total_target(then)
                    && self.is_total_target(otherwise)
            }
            Target::Copies(count, inner) => {
                matches!(self.survey(count), (range, true) if range.low >= 0) && self.is_total_target(inner)
            }
            Target::Gather(steps, inner) => {
                matches!(self.survey_steps(steps), (inside, true) if inside.is_total_target(inner))
            }
        }
    }

    /// The facts inside some steps, and whether none of the steps is ever an error.
    pub fn survey_steps(&self, steps: &[Step]) -> (Facts, bool) {
        let (mut facts, mut are_total) = (self.clone(), true);
        steps.iter().for_each(|step| are_total &= facts.enter(step));
        (facts, are_total)
    }

    /// The range of an item that is worked out inside some steps, and whether all of that is total.
    fn survey_within(&self, steps: &[Step], item: &Term) -> (WordInterval, bool) {
        let (inside, are_total) = self.survey_steps(steps);
        let (range, is_total) = inside.survey(item);
        (range, are_total && is_total)
    }

    /// The range of a term, and whether it is total.
    fn survey(&self, term: &Term) -> (WordInterval, bool) {
        let (range, is_total) = self.survey_node(term);
        let known = self.bounded.iter().filter(|(bounded, _)| bounded == term);
        (known.fold(range, |range, (_, bounds)| range.meet(*bounds)), is_total)
    }

    fn survey_node(&self, term: &Term) -> (WordInterval, bool) {
        match term {
            Term::Const(value) => (WordInterval::point(*value), true),
            Term::Var(var) => (self.vars.get(*var).copied().unwrap_or(WordInterval::ANY), true),
            Term::Unary(op, operand) => {
                let operand = self.survey(operand);
                let (range, is_total) = operand.0.unary(*op);
                (range, is_total && operand.1)
            }
            Term::Arith(op, left, right) => {
                let (left, right) = (self.survey(left), self.survey(right));
                let (range, is_total) = left.0.arith(*op, right.0);
                (range, is_total && left.1 && right.1)
            }
            Term::Compare(_, left, right) => (WordInterval::BOOL, self.is_total(left) && self.is_total(right)),
            Term::If(condition, then, otherwise) => {
                let (then, otherwise) = (self.survey(then), self.survey(otherwise));
                (then.0.hull(otherwise.0), self.is_total(condition) && then.1 && otherwise.1)
            }
            Term::Let(var, value, body) => self.survey_within(&[Step::Let(*var, (**value).clone())], body),
            Term::Fold(op, steps, item) => match (op, self.survey_within(steps, item)) {
                (FoldOp::Any | FoldOp::All, (_, is_total)) => (WordInterval::BOOL, is_total),
                (FoldOp::Min | FoldOp::Max, (range, _)) => (range, false),
                (_, (range, is_total)) => {
                    (if range.low >= 0 { WordInterval::NATURAL } else { WordInterval::ANY }, is_total)
                }
            },
            Term::Threshold(_, terms) => {
                let (low, past) = (self.survey(&terms[0]), self.survey(&(terms[1].clone() + Term::Const(1))));
                (low.0.hull(past.0).meet(low.0.and_above()), low.1 && past.1)
            }
            Term::Len(list) | Term::Stash(list) => (WordInterval::NATURAL, self.survey_list(list).1),
            Term::Item(list, index) => {
                let (index, is_total) = self.survey(index);
                let is_inside = matches!(&**list, List::Const(items) if index.is_within(0, items.len() as i64 - 1));
                (self.survey_list(list).0, is_total && is_inside)
            }
            Term::Call(..) | Term::Foreign(_) => (WordInterval::ANY, false),
        }
    }

    /// The range of the items of a list, and whether it is total.
    fn survey_list(&self, list: &List) -> (WordInterval, bool) {
        let up_to = |first: i64, last: WordInterval| WordInterval::point(first).and_above().meet(last.and_below());
        let hull = |all: &mut dyn Iterator<Item = (WordInterval, bool)>| {
            all.reduce(|a, b| (a.0.hull(b.0), a.1 && b.1)).unwrap_or((WordInterval::ANY, true))
        };
        match list {
            List::Const(items) => (items.range(), true),
            List::Items(items) => hull(&mut items.iter().map(|item| self.survey(item))),
            List::Collect(steps, item) => self.survey_within(steps, item),
            List::Distinct(inner) => self.survey_list(inner),
            List::Divisors { of, .. } | List::PrimeFactors(of) => {
                let (range, is_total) = self.survey(of);
                (up_to(1, range), is_total && range.low >= 1)
            }
            List::Primes(last) => (up_to(2, self.range(last)), self.is_total(last)),
            List::Filtered(filter, last) => (up_to(filter.first, self.range(last)), false),
            List::Congruent { congruence, last, .. } => (up_to(congruence.first, self.range(last)), false),
            List::Range(low, high) => (WordInterval::ANY, self.is_total(low) && self.is_total(high)),
            List::Stashed(handle) => (WordInterval::ANY, self.is_total(handle)),
            List::Changed(..) | List::Foreign(_) => (WordInterval::ANY, false),
        }
    }
}
