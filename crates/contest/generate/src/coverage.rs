//! What a set of tests covers.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use grundy_core::{Error, Int};
use grundy_rules::Value;
use grundy_rules::format::{Cases, Content, Item, Size};
use grundy_rules::ir::Expr;
use rustc_hash::FxHashSet;

use crate::layout::columns;
use crate::patterns::Pattern;
use crate::suite::Found;
use crate::{Branch, Layout};

/// What a set of tests covers.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// How many cases there are.
    pub cases: usize,
    /// How many of them differ.
    pub different_cases: usize,
    /// Each verdict, and how many cases have it.
    pub verdicts: Vec<(String, usize)>,
    /// Words that an output may have by its text, and that no case gave.
    pub unseen_words: Vec<String>,
    /// How far each number and length goes.
    pub reaches: Vec<Reach>,
    /// The named shapes that cases were drawn with.
    pub shapes: Vec<&'static str>,
    /// For each group of branches, how many were taken and how many there are.
    pub branches: Vec<(&'static str, usize, Option<u64>)>,
    /// Whether a random case is among them that has every size and range at its limit, as far as promises allow.
    pub has_full_scale: bool,
    /// What stood in the way of the first such case that was given up.
    pub obstacle: Option<Error>,
    /// Whether the clock has ended some work, or kept later tests small.
    pub has_met_the_clock: bool,
    /// An input that was left out since the rules fail on it, and how they do.
    pub fault: Option<(String, Error)>,
}

/// How far one number or length goes.
#[derive(Clone, Debug)]
pub struct Reach {
    /// Such as `n` or `len(s)`.
    pub name: String,
    /// Its greatest value in any case.
    pub greatest: Int,
    /// Its bound, if that is a constant.
    pub limit: Option<Int>,
}

/// The coverage so far.
#[derive(Default)]
pub(crate) struct Tally {
    pub tests: usize,
    pub obstacle: Option<Error>,
    pub is_hurried: bool,
    most_cases: usize,
    verdicts: BTreeMap<usize, usize>,
    seen: FxHashSet<u64>,
    reaches: Vec<Option<Reach>>,
    shapes: BTreeSet<Pattern>,
    branches: BTreeSet<Branch>,
    forks: BTreeSet<(usize, bool)>,
    pub has_full_scale: bool,
}

/// What can be measured of the value of an item: a name, the greatest number if it has one, and the bound.
fn measures<'i>(layout: &Layout<'_>, item: &'i Item, values: &[&Value]) -> Vec<(String, Option<Int>, &'i Expr)> {
    let (name, mut all, mut level) = (&layout.format.slots[item.slot], Vec::new(), values.to_vec());
    for (depth, size) in item.sizes.iter().enumerate() {
        if let Size::Between(_, most) = size {
            let longest = level.iter().filter_map(|value| value.length()).max().map(Int::from);
            all.push((if depth == 0 { format!("len({name})") } else { format!("len({name}[i])") }, longest, most));
        }
        level = level.iter().flat_map(|value| value.as_list().unwrap_or_default()).collect();
    }
    if let Content::Numbers(_, most) = &item.content {
        all.push((name.clone(), level.iter().filter_map(|value| value.as_int()).max().cloned(), most));
    }
    for (index, column) in columns(item).iter().enumerate() {
        all.extend(measures(layout, column, &Vec::from_iter(level.iter().filter_map(|row| row.as_list()?.get(index)))));
    }
    all
}

impl Tally {
    pub fn has_fork(&self, fork: usize, truth: bool) -> bool {
        self.forks.contains(&(fork, truth))
    }

    pub fn add(&mut self, layout: &Layout<'_>, cases: &[Rc<Found>]) {
        (self.tests, self.most_cases) = (self.tests + 1, self.most_cases.max(cases.len()));
        cases.iter().for_each(|found| *self.verdicts.entry(found.verdict).or_default() += 1);
        let new = Vec::from_iter(cases.iter().filter(|found| self.seen.insert(found.hash)));
        for found in &new {
            let is_shown =
                |(pattern, value): &(&Pattern, &Value)| value.length() > Some(2) && pattern.is_left_in(value);
            self.shapes.extend(found.patterns.iter().zip(found.case.iter()).filter(is_shown).map(|it| *it.0));
            self.branches.extend(found.ruling.branches.iter().cloned());
            self.forks.extend(found.forks.iter().enumerate().filter_map(|(fork, truth)| Some((fork, (*truth)?))));
        }
        let of_item = |item: &&Item| (Vec::from_iter(new.iter().map(|found| &found.case[item.slot])), item.slot);
        let all =
            layout.items.iter().map(of_item).flat_map(|(values, name)| measures(layout, layout.items[name], &values));
        for (index, (name, greatest, limit)) in all.enumerate() {
            self.reaches.resize(self.reaches.len().max(index + 1), None);
            let greatest = greatest.max(self.reaches[index].take().map(|reach| reach.greatest));
            self.reaches[index] = greatest.map(|greatest| Reach { name, greatest, limit: limit.as_int().cloned() });
        }
    }

    /// All but what only the hunt for cases knows.
    pub fn coverage(&self, layout: &Layout<'_>, verdicts: &[String]) -> Coverage {
        let limit = match &layout.format.cases {
            Cases::Counted(_, most) => most.as_int().cloned(),
            _ => None,
        };
        let cases = Reach { name: "cases".to_owned(), greatest: self.most_cases.into(), limit };
        let cases = (!matches!(layout.format.cases, Cases::One)).then_some(cases);
        let mut groups = BTreeMap::new();
        for branch in &self.branches {
            let (count, among) = groups.entry(branch.group).or_insert((0, branch.among));
            (*count, *among) = (*count + 1, among.filter(|_| *among == branch.among));
        }
        if !layout.forks.is_empty() {
            groups
                .insert("branches of the output on the input", (self.forks.len(), Some(2 * layout.forks.len() as u64)));
        }
        Coverage {
            cases: self.verdicts.values().sum(),
            different_cases: self.seen.len(),
            verdicts: self.verdicts.iter().map(|(&verdict, &count)| (verdicts[verdict].clone(), count)).collect(),
            reaches: cases.into_iter().chain(self.reaches.iter().flatten().cloned()).collect(),
            shapes: self.shapes.iter().map(|pattern| pattern.name()).collect(),
            branches: groups.into_iter().map(|(group, (count, among))| (group, count, among)).collect(),
            has_full_scale: self.has_full_scale,
            obstacle: self.obstacle.clone(),
            has_met_the_clock: self.is_hurried,
            ..Coverage::default()
        }
    }
}
