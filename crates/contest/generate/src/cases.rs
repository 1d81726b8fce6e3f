//! The promises about an input as a whole: how many cases it has, their totals, and its closing line.

use grundy_core::{Budget, Error, Int, Result};
use grundy_rules::Value;
use grundy_rules::format::{Cases, Content, Item, Size};
use grundy_rules::ir::{Expr, Node};

use crate::draft::{Draft, Fill, Recipe, Room, Scale, patterns_of};
use crate::interval::saturated;
use crate::layout::is_graph;
use crate::{Case, Layout};

/// The most cases in an input whose format sets no bound.
const MOST_UNCOUNTED: usize = 100;

/// The most lines that are tried as the closing one.
const MOST_CLOSING_LINES: usize = 10_000;

impl Layout<'_> {
    /// A random case whose sizes lie within `sizes` of their least, and its other numbers within `values` of zero or of
    /// the nearest that they may be. Promises that [only a referee can check](Layout::defers_promises) may be broken.
    pub fn random_case(&self, sizes: u64, values: u64, seed: u64, budget: &Budget) -> Result<Case> {
        let room = Room::alone(Scale { sizes, values });
        let mut draft = Draft::new(self, &room, &[], seed, budget);
        let (rng, is_plain) = (&mut draft.rng, seed.is_multiple_of(2));
        let pattern = |item: &&Item| {
            let all = patterns_of(item);
            all[if is_plain && !is_graph(item) { 0 } else { rng.usize(..all.len()) }]
        };
        let patterns = self.items.iter().map(pattern).collect();
        let fill = if rng.bool() { Fill::Large } else { Fill::Any };
        draft.draw(&Recipe { fill, patterns })?;
        draft.finish()
    }

    /// A case that differs a little from one of [`Layout::random_case`] with these `sizes` and `values`.
    pub fn nearby_case(&self, case: &Case, sizes: u64, values: u64, seed: u64, budget: &Budget) -> Result<Case> {
        let room = Room::alone(Scale { sizes, values });
        let mut draft = Draft::new(self, &room, case, seed, budget);
        let name = draft.some_name()?;
        draft.nudge(name)?;
        draft.settle()?;
        draft.finish()
    }

    /// The least and greatest number of cases, given the names above `cases`. An input here has at least one.
    pub(crate) fn case_counts(&self, shared: &[Value], budget: &Budget) -> Result<(usize, usize)> {
        let room = Room::alone(Scale::FULL);
        let mut draft = Draft::new(self, &room, shared, 0, budget);
        Ok(match &self.format.cases {
            Cases::One => (1, 1),
            Cases::Counted(least, most) => (saturated(&draft.int(least)?).max(1), saturated(&draft.int(most)?)),
            Cases::UntilEnd | Cases::Until(_) => (1, MOST_UNCOUNTED),
        })
    }

    /// For each total, what these cases add up to and its bound.
    fn totals<'c>(&self, cases: impl Iterator<Item = &'c Case>, budget: &Budget) -> Result<Vec<(Int, Int)>> {
        let (room, mut totals) = (Room::alone(Scale::FULL), vec![(Int::ZERO, Int::ZERO); self.format.totals.len()]);
        for case in cases.take_while(|_| !self.format.totals.is_empty()) {
            let mut draft = Draft::new(self, &room, case, 0, budget);
            for ((each, most), total) in self.format.totals.iter().zip(&mut totals) {
                *total = (&total.0 + draft.int(each)?, draft.int(most)?);
            }
        }
        Ok(totals)
    }

    /// How many copies of a case the totals allow.
    pub(crate) fn most_copies(&self, case: &Case, budget: &Budget) -> Result<usize> {
        let totals = self.totals([case].into_iter(), budget)?.into_iter().filter(|(each, _)| *each > Int::ZERO);
        Ok(totals.map(|(each, most)| saturated(&(most / each))).min().unwrap_or(usize::MAX))
    }

    /// Whether cases that each keep their promises make an input together.
    pub(crate) fn admits(&self, cases: &[&Case], budget: &Budget) -> Result<bool> {
        let Some(shared) = cases.first().map(|case| &case[..self.format.shared_names()]) else { return Ok(false) };
        let (least, most) = self.case_counts(shared, budget)?;
        Ok((least..=most).contains(&cases.len())
            && cases.iter().all(|case| case.starts_with(shared))
            && self.totals(cases.iter().copied(), budget)?.iter().all(|(total, most)| total <= most))
    }

    /// A case whose first line meets the condition of `cases until`: zeros if those do, or else -1 or its constants.
    pub(crate) fn closing_case(&self, last: &Expr, shared: &[Value], budget: &Budget) -> Result<Case> {
        let mut values = vec![Value::Int(Int::ZERO), Value::Int(Int::NEG_ONE)];
        for expr in last.walk() {
            let Node::Const(constant) = &expr.node else { continue };
            let items = constant.as_list().unwrap_or(std::slice::from_ref(constant));
            values.extend(items.iter().filter(|item| item.as_text().is_some()).cloned());
            values.extend(constant.numbers().cloned().map(Value::Int));
            values.extend(constant.as_int().into_iter().flat_map(|it| [it - 1u8, it + 1u8]).map(Value::Int));
        }
        values.push(Value::text(['0']));
        let (room, line) = (Room::alone(Scale::FULL), &self.format.lines[0]);
        let mut draft = Draft::new(self, &room, shared, 0, budget);
        // Lines of one value come first, and then every combination, with the names that the condition reads counting.
        for attempt in 0..MOST_CLOSING_LINES {
            let mut digits = attempt.saturating_sub(2);
            let filled = line.iter().try_for_each(|item| {
                let suited = Vec::from_iter(values.iter().filter(|it| it.as_text().is_some() == reads_words(item)));
                let choice = if attempt < 2 {
                    attempt
                } else if last.uses(item.slot) {
                    digits
                } else {
                    0
                };
                digits /= if last.uses(item.slot) { suited.len() } else { 1 };
                draft.frame[item.slot] = filled(&mut draft, item, suited[choice % suited.len()])?;
                Ok(())
            });
            match filled.and_then(|()| draft.value(last)) {
                Ok(Value::Bool(true)) => return Ok(draft.frame),
                _ => budget.check()?,
            }
        }
        let error = self.problem.own.source().error(last.span, "no line was found that meets this and ends the input");
        Err(error.hint("compare the names of the first line with constants, as in `cases until n == 0`"))
    }
}

fn reads_words(item: &Item) -> bool {
    match &item.content {
        Content::Letters(_) => true,
        Content::Among(all) => all.ty == grundy_rules::Type::TEXT_LIST,
        _ => false,
    }
}

/// The shortest value of an item that is made of this one.
fn filled(draft: &mut Draft<'_>, item: &Item, value: &Value) -> Result<Value> {
    let lists = item.sizes.len().saturating_sub(usize::from(matches!(item.content, Content::Letters(_))));
    let mut value = match &item.content {
        Content::Record(columns) => Value::list(columns.iter().map(|_| value.clone())),
        _ => value.clone(),
    };
    for size in item.sizes[..lists].iter().rev() {
        let length = if let Size::Exact(size) = size { saturated(&draft.int(size)?) } else { 0 };
        if length > MOST_CLOSING_LINES.isqrt() {
            return Err(Error::out_of_reach("a closing line is short"));
        }
        value = Value::list(vec![value; length]);
    }
    Ok(value)
}
