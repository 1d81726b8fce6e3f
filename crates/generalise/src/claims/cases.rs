//! Checking a claim case by case, from the shortest and smallest values of its free names.

use grundy_core::{Budget, Int, Result};
use grundy_rules::{Claim, FieldType, Interpreter, Rules, Type, Value};

use crate::hints::Hints;
use crate::solver::Solver;

/// The cases of one total length and one largest number are checked together.
pub(super) struct Cases<'r> {
    claim: &'r Claim,
    solver: Solver<'r>,
    letters: Vec<char>,
    /// For each length, the largest number that comes next.
    tops: Vec<u64>,
    /// The least counterexample so far, and its length.
    pub least: Option<(usize, Vec<Value>)>,
    /// Whether some case has been more than skipped.
    has_evidence: bool,
}

/// Every list of this length, or every ascending one, of some items.
fn lists(items: &[Value], length: usize, is_a_bag: bool) -> Vec<Vec<Value>> {
    (0..length).fold(vec![Vec::new()], |shorter, _| {
        let longer = |list: &Vec<Value>| {
            let later = items.iter().filter(|&item| !is_a_bag || list.last().is_none_or(|last| last <= item));
            Vec::from_iter(later.map(|item| [&list[..], std::slice::from_ref(item)].concat()))
        };
        shorter.iter().flat_map(longer).collect()
    })
}

impl<'r> Cases<'r> {
    pub fn new(rules: &'r Rules, claim: &'r Claim, budget: &Budget) -> Cases<'r> {
        let mut letters = Hints::of(rules, [&claim.question.expr]).letters;
        let others =
            Vec::from_iter(('a'..='z').filter(|it| !letters.contains(it)).take(if letters.is_empty() { 3 } else { 1 }));
        letters.extend(others);
        Cases { claim, solver: Solver::new(rules, budget), letters, tops: vec![0], least: None, has_evidence: false }
    }

    fn count(&self, ty: Type) -> usize {
        self.claim.ranges.iter().filter(|range| range.ty() == ty).count()
    }

    /// The bound on lengths and numbers up to which every case has been checked.
    pub fn checked_to(&self) -> Option<u64> {
        let has_lists = self.count(Type::INT) < self.claim.ranges.len();
        let is_done = |bound: u64| {
            (0..=if has_lists { bound as usize } else { 0 })
                .all(|length| self.tops.get(length).is_some_and(|&top| top > bound))
        };
        (0..self.tops.iter().copied().filter(|&top| top < u64::MAX).max().unwrap_or(0).max(self.tops.len() as u64))
            .take_while(|&it| is_done(it))
            .last()
            .filter(|_| self.has_evidence)
    }

    /// About how many cases have a length and a largest number.
    fn size(&self, length: usize, top: u64) -> f64 {
        let choices = if self.count(Type::INT_LIST) > 0 { top as f64 + 1.0 } else { self.letters.len() as f64 };
        choices.powi(length as i32)
            * (top as f64 + 1.0).powi(self.count(Type::INT) as i32)
            * (1 + length) as f64
            * (1 + top) as f64
    }

    /// Checks the fewest cases that come next, until the budget stops it. Past a counterexample, only shorter ones do.
    pub fn run(&mut self, budget: &Budget) -> Result<()> {
        const MOST_CASES: f64 = 3e6;
        self.solver.spend_from(budget);
        loop {
            let lengths = (0..self.least.as_ref().map_or(self.tops.len(), |least| least.0))
                .filter(|&it| self.tops[it] < u64::MAX);
            let next =
                lengths.map(|length| (self.size(length, self.tops[length]), length)).min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((size, length)) = next.filter(|next| next.0 < MOST_CASES) else { return Ok(()) };
            budget.spend(size as u64 / 4)?;
            self.check(length, self.tops[length], budget)?;
            let has_numbers = self.count(Type::INT) > 0 || length > 0 && self.count(Type::INT_LIST) > 0;
            self.tops[length] = if has_numbers { self.tops[length] + 1 } else { u64::MAX };
            self.tops.extend(
                (length + 1 == self.tops.len() && self.count(Type::INT) < self.claim.ranges.len()).then_some(0),
            );
        }
    }

    fn values(&self, range: FieldType, most: usize, top: u64) -> Vec<Value> {
        let top = top as i64;
        let numbers = Vec::from_iter((if range.is_signed() { -top } else { 0 }..=top).map(|it| Value::Int(it.into())));
        let letters = Vec::from_iter(self.letters.iter().map(|&letter| Value::text([letter])));
        let joined =
            |letters: Vec<Value>| Value::text(letters.iter().flat_map(|it| it.as_text().unwrap_or_default()).copied());
        match range.ty() {
            Type::INT => numbers,
            Type::TEXT => (0..=most).flat_map(|length| lists(&letters, length, false)).map(joined).collect(),
            _ => (0..=most).flat_map(|length| lists(&numbers, length, range.bags() != 0)).map(Value::list).collect(),
        }
    }

    fn check(&mut self, length: usize, top: u64, budget: &Budget) -> Result<()> {
        let length_of = |case: &[Value]| case.iter().filter_map(Value::length).sum::<usize>();
        let mut cases = vec![Vec::new()];
        for &range in &self.claim.ranges {
            let values = self.values(range, length, top);
            budget.spend((cases.len() * values.len()) as u64 * 8)?;
            let longer = cases.iter().flat_map(|case: &Vec<Value>| {
                values.iter().map(|value| [&case[..], std::slice::from_ref(value)].concat())
            });
            cases = longer.filter(|case| length_of(case) <= length).collect();
        }
        let top_of = |case: &[Value]| {
            case.iter().flat_map(Value::numbers).map(|it| it.clone().max(-it)).max().unwrap_or_default()
        };
        let interpreter = &mut Interpreter::new(self.solver.rules, budget);
        budget.spend((cases.len() * (4 + length)) as u64)?;
        for case in cases.into_iter().filter(|case| length_of(case) == length && top_of(case) == Int::from(top)) {
            let holds = interpreter.claim_holds_for(self.claim, &case, &mut self.solver)?;
            self.has_evidence |= holds.is_some();
            if holds == Some(false) {
                self.least = Some((length, case));
                break;
            }
        }
        Ok(())
    }
}
