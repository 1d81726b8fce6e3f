//! Lists that are made from the fields, by sorting, slicing, filtering and the like.

use std::hash::BuildHasher;

use grundy_core::{Meter, Result};
use grundy_rules::{Value, quoted};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::fields::first_views;
use super::view::{View, codes};
use super::{Feature, Locals, Samples};
use crate::text::Text;

type CountTest = fn(usize) -> bool;
type ItemTest = fn(&i64) -> bool;

/// More views than this are not worth their aggregates.
const MOST_VIEWS: usize = 160;

fn sorted(row: &[i64]) -> Vec<i64> {
    let mut row = row.to_vec();
    row.sort_unstable();
    row
}

fn run_lengths(row: &[i64], is_wanted: impl Fn(i64) -> bool) -> Vec<i64> {
    row.chunk_by(i64::eq).filter(|run| is_wanted(run[0])).map(|run| run.len() as i64).collect()
}

/// The views that do not depend on the order of the items.
fn unordered(view: &View, Locals { item: x, .. }: &Locals, all: &mut Vec<View>) {
    let (list, ascending) = (&view.text, Text::call("sorted", &[&view.text]));
    let counts = Text::atom(format!("[len({x}) for {x} in runs({ascending})]"));
    let kinds = Text::call("distinct", &[list]).length();
    all.push(View {
        has_order: false,
        length: kinds,
        ..view.derived(1, counts, |row| run_lengths(&sorted(row), |_| true)).of_numbers()
    });
    if view.is_text {
        return;
    }
    all.push(view.mapped(1, ascending.clone(), sorted).reordered());
    all.push(
        view.mapped(1, Text::call("reversed", &[&ascending]), |row| sorted(row).into_iter().rev().collect())
            .reordered(),
    );
    let by_count: [(u32, &str, CountTest); 4] = [
        (2, "", |_| true),
        (3, " if len($) == 1", |n| n == 1),
        (3, " if len($) > 1", |n| n > 1),
        (3, " if len($) % 2 == 1", |n| n % 2 == 1),
    ];
    for (cost, test, passes) in by_count {
        let text = Text::atom(format!("[{x}[0] for {x} in runs({ascending}){}]", test.replace('$', x)));
        let values =
            |row: &[i64]| sorted(row).chunk_by(i64::eq).filter(|run| passes(run.len())).map(|run| run[0]).collect();
        all.push(View { has_order: true, ..view.derived(cost, text, values) });
    }
    let filters: [(&str, ItemTest); 4] =
        [("% 2 == 0", |x| x % 2 == 0), ("% 2 == 1", |x| x % 2 != 0), ("> 0", |x| *x > 0), ("> 1", |x| *x > 1)];
    for (test, passes) in filters {
        let text = Text::atom(format!("[{x} for {x} in {list} if {x} {test}]"));
        all.push(view.derived(3, text, |row| row.iter().copied().filter(passes).collect()));
    }
}

/// The views of a list whose order matters.
fn ordered(view: &View, locals: &Locals, scalars: &[Feature], all: &mut Vec<View>) {
    let (list, (naming, s), Locals { item: x, index: i, .. }) = (&view.text, view.named(locals), locals);
    let length = &view.length;
    let slice = |places: String| Text::atom(format!("{}[{places}]", list.at(crate::text::Level::Atom)));
    all.push(view.mapped(1, Text::call("reversed", &[list]), |row| row.iter().rev().copied().collect()).reordered());
    all.push(view.derived(2, slice("1..".to_owned()), |row| row.iter().skip(1).copied().collect()));
    all.push(view.derived(2, slice(format!("..<{length} - 1")), |row| row[..row.len().saturating_sub(1)].to_vec()));
    all.push(view.derived(3, slice(format!("..<{length} / 2")), |row| row[..row.len() / 2].to_vec()));
    all.push(view.derived(3, slice(format!("{length} / 2..")), |row| row[row.len() / 2..].to_vec()));
    for Feature { text, values, .. } in scalars.iter().filter(|it| it.values.iter().all(|&value| value >= 0)) {
        let cut = |sample: usize, row: &[i64]| row.len().min(values[sample] as usize);
        all.push(view.by_sample(2, slice(format!("..<min({text}, {length})")), |at, row| row[..cut(at, row)].to_vec()));
        all.push(view.by_sample(2, slice(format!("{text}..")), |at, row| row[cut(at, row)..].to_vec()));
    }
    let lengths = Text::atom(format!("[len({x}) for {x} in runs({list})]"));
    all.push(view.derived(if view.is_text { 1 } else { 3 }, lengths, |row| run_lengths(row, |_| true)).of_numbers());
    let mirrored =
        Text::atom(format!("[{s}[{i}] {naming}for {i} in 0..<len({s}) if {s}[{i}] != {s}[len({s}) - 1 - {i}]]"));
    let unmatched = |row: &[i64]| row.iter().zip(row.iter().rev()).filter(|it| it.0 != it.1).map(|it| *it.0).collect();
    all.push(view.derived(if view.is_text { 2 } else { 4 }, mirrored, unmatched));
    let cancelled = |row: &[i64]| {
        row.iter().fold(Vec::new(), |mut kept, item| {
            if kept.pop_if(|last| last == item).is_none() {
                kept.push(*item);
            }
            kept
        })
    };
    all.push(view.derived(if view.is_text { 2 } else { 4 }, Text::call("cancelled", &[list]), cancelled));
    if view.is_text {
        return;
    }
    let is_descending = view.rows.iter().all(|row| row.is_sorted_by(|a, b| a >= b));
    let (before, sign) = match is_descending {
        true => (format!("(if {i} + 1 < len({s}) then {s}[{i} + 1] else 0)"), -1),
        false => (format!("(if {i} > 0 then {s}[{i} - 1] else 0)"), 1),
    };
    let steps = s.item(&Text::atom(i)).infix("-", &Text::atom(before));
    let step = |row: &[i64], at: usize| row[at] - at.checked_add_signed(-sign).and_then(|it| row.get(it)).unwrap_or(&0);
    // Between items that all differ, what counts is mostly the room that is left.
    let are_apart = view.rows.iter().all(|row| (0..row.len()).all(|at| step(row, at) > 0));
    for less in 0..=i64::from(are_apart) {
        let text = Text::atom(format!("[{} {naming}for {i} in 0..<len({s})]", steps.plus(-less)));
        all.push(view.mapped(1, text, |row| (0..row.len()).map(|at| step(row, at) - less).collect()).of_steps());
    }
    let between = Text::atom(format!("[{s}[{i} + 1] - {s}[{i}] {naming}for {i} in 0..<len({s}) - 1]"));
    all.push(view.derived(2, between, |row| row.windows(2).map(|pair| pair[1] - pair[0]).collect()).of_steps());
    let above = Text::atom(format!("[{s}[{i}] - {i} {naming}for {i} in 0..<len({s})]"));
    all.push(view.mapped(2, above, |row| row.iter().zip(0..).map(|(item, at)| item - at).collect()));
}

/// The views that name letters.
fn of_letters(view: &View, samples: &Samples<'_>, Locals { item: x, .. }: &Locals, all: &mut Vec<View>) {
    let (list, letters) = (&view.text, view.letters());
    for &letter in letters.iter().filter(|it| letters.len() <= 3 || samples.hints.letters.contains(it)).take(4) {
        let (own, code) = (quoted(&letter.to_string()), i64::from(u32::from(letter)));
        let text = Text::atom(format!("[len({x}) for {x} in runs({list}) if {x}[0] == {own}]"));
        all.push(view.derived(1, text, |row| run_lengths(row, |it| it == code)).of_numbers());
        if view.text.is_a_name() {
            let text = Text::atom(format!("[len({x}) for {x} in split({list}, {own})]"));
            all.push(
                view.derived(2, text, |row| row.split(|&it| it == code).map(|it| it.len() as i64).collect())
                    .of_numbers(),
            );
        }
    }
    if letters.len() > 2 {
        let is_a_number = letters.iter().all(char::is_ascii_digit);
        let (name, zero) = if is_a_number { ("number", i64::from(b'0')) } else { ("ord", 0) };
        let text = Text::atom(format!("[{name}({x}) for {x} in {list}]"));
        all.push(view.mapped(1, text, |row| row.iter().map(|code| code - zero).collect()).of_numbers());
    }
    let words = &samples.hints.words;
    let choices = words.chunks(1).chain((words.len() > 1).then_some(&words[..]));
    for chosen in choices.filter(|_| view.text.is_a_name()) {
        let text = Text::atom(format!(
            "cancelled({list}, [{}])",
            Vec::from_iter(chosen.iter().map(|it| quoted(it))).join(", ")
        ));
        let chosen = Vec::from_iter(chosen.iter().map(|it| codes(&Value::text(it.chars()))));
        all.push(view.derived(2, text, |row| {
            row.iter().fold(Vec::new(), |mut kept, &letter| {
                kept.push(letter);
                kept.truncate(kept.len() - chosen.iter().find(|word| kept.ends_with(word)).map_or(0, Vec::len));
                kept
            })
        }));
    }
}

/// The views up to a cost, cheapest first, no two of which are the same on all the samples.
pub(super) fn all(
    samples: &Samples<'_>,
    locals: &Locals,
    scalars: &[Feature],
    most: u32,
    meter: &mut Meter,
) -> Result<Vec<View>> {
    let (mut pending, mut all, mut seen) = (first_views(samples, locals), Vec::new(), FxHashSet::default());
    while let Some(next) = (0..pending.len()).min_by_key(|&at| pending[at].cost).filter(|_| all.len() < MOST_VIEWS) {
        let view = pending.remove(next);
        if !seen.insert(FxBuildHasher.hash_one((&view.rows, view.has_order))) {
            continue;
        }
        // Views of views of views are too many, and too hard to read.
        if view.cost < most.min(3) {
            meter.add(60 * view.rows.len() as u64)?;
            if !view.is_reordered {
                unordered(&view, locals, &mut pending);
            }
            if view.has_order {
                ordered(&view, locals, scalars, &mut pending);
            }
            if view.is_text && view.cost <= 1 && !view.is_reordered {
                of_letters(&view, samples, locals, &mut pending);
            }
            pending.retain(|view| view.cost <= most);
        }
        all.push(view);
    }
    Ok(all)
}
