//! The constants of some rules that can be given other values: params, and large numbers in the text.

use std::ops::Range;

use grundy_core::{Budget, Int, Result, Source};
use grundy_rules::ir::ArithOp;
use grundy_rules::{Rules, arithmetic, parse_number};

use crate::Term;

/// A constant above this makes periods too long to read off a small table.
pub(super) const LARGE: i64 = 64;

/// One constant.
#[derive(Clone)]
pub(super) struct Knob {
    pub value: Int,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Param(String),
    Text(Vec<Range<usize>>),
}

impl Knob {
    /// How a formula writes it.
    pub fn term(&self) -> Term {
        match &self.place {
            Place::Param(name) => Term::Param(name.clone(), self.value.clone()),
            Place::Text(_) => Term::Int(self.value.clone()),
        }
    }

    pub fn name(&self) -> String {
        match &self.place {
            Place::Param(name) => name.clone(),
            Place::Text(_) => format!("the constant {}", self.value),
        }
    }

    pub fn is_large(&self) -> bool {
        self.value > Int::from(LARGE)
    }
}

/// The positive params that do not follow from others and the large numbers in the text, in ascending order.
pub(super) fn find(rules: &Rules, budget: &Budget) -> Result<Vec<Knob>> {
    const MOST_PARAMS: usize = 16;
    let mut knobs: Vec<Knob> = Vec::new();
    for param in rules.params().iter().take(MOST_PARAMS) {
        let value = param.value.as_int().filter(|&value| *value > Int::ZERO);
        knobs.extend(value.map(|value| Knob { value: value.clone(), place: Place::Param(param.name.clone()) }));
    }
    for knob in knobs.clone() {
        let Some(turned) = set(rules, [(&knob, &knob.value / 2)], budget)? else { continue };
        let moved = rules.params().iter().zip(turned.params()).filter(|(old, new)| old.value != new.value);
        for (follower, _) in moved.filter(|(param, _)| param.name != knob.name()) {
            knobs.retain(|other| other.name() != follower.name);
        }
    }
    for (value, range) in large_numbers(rules) {
        match knobs.iter_mut().find(|knob| knob.value == value && matches!(knob.place, Place::Text(_))) {
            Some(Knob { place: Place::Text(ranges), .. }) => ranges.push(range),
            _ => knobs.push(Knob { value, place: Place::Text(vec![range]) }),
        }
        if knobs.len() > 2 * MOST_PARAMS {
            return Ok(Vec::new());
        }
    }
    knobs.sort_by(|a, b| a.value.cmp(&b.value));
    Ok(knobs)
}

/// The rules with other values for some knobs, unless that makes them wrong.
pub(super) fn set<'a>(
    rules: &Rules,
    settings: impl IntoIterator<Item = (&'a Knob, Int)>,
    budget: &Budget,
) -> Result<Option<Rules>> {
    let kept = rules.params().iter().filter_map(|param| Some((param.name.clone(), param.overridden.clone()?)));
    let (mut overrides, mut edits) = (kept.collect::<Vec<_>>(), Vec::new());
    for (knob, value) in settings {
        match &knob.place {
            Place::Param(name) => {
                overrides.retain(|(other, _)| other != name);
                overrides.push((name.clone(), value.to_string()));
            }
            Place::Text(ranges) => edits.extend(ranges.iter().map(|range| (range.clone(), format!("({value})")))),
        }
    }
    let mut text = rules.source().text().to_owned();
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    edits.into_iter().for_each(|(range, value)| text.replace_range(range, &value));
    match Rules::new(Source::new(rules.source().name(), text), &overrides, budget) {
        Err(error) if error.stop_reason().is_none() => Ok(None),
        result => result.map(Some),
    }
}

/// The large numbers in the text, such as `1e9` and `10 ** 9`, except in claims and in the params that are knobs.
fn large_numbers(rules: &Rules) -> Vec<(Int, Range<usize>)> {
    let source = rules.source();
    let lines = source.text().lines().filter_map(|line| line.split('#').next());
    let mut found = Vec::new();
    for statement in lines.flat_map(|line| line.split(';')) {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let words: Vec<&str> = statement.split(|c| !is_word(c)).filter(|word| !word.is_empty()).collect();
        let is_number = |name| rules.params().iter().any(|param| param.name == name && param.value.as_int().is_some());
        if matches!(words[..], ["claim", ..]) || matches!(words[..], ["param", name, ..] if is_number(name)) {
            continue;
        }
        let place = |word: &str| source.span_of(word).start as usize..source.span_of(word).end as usize;
        let mut numbers = words.iter().filter_map(|word| Some((parse_number(word).ok()?, place(word)))).peekable();
        while let Some((mut value, mut range)) = numbers.next() {
            let is_exponent = |(_, next): &(Int, Range<usize>)| source.text()[range.end..next.start].trim() == "**";
            if let Some((exponent, next)) = numbers.next_if(is_exponent) {
                (value, range.end) = (arithmetic(ArithOp::Pow, &value, &exponent).unwrap_or_default(), next.end);
            }
            found.extend((value > Int::from(LARGE)).then_some((value, range)));
        }
    }
    found
}
