//! Functions of one item.

use grundy_rules::quoted;

use super::view::View;
use super::{FUNCTIONS, Feature, Locals};
use crate::hints::Hints;
use crate::text::Text;

type Comparison = fn(&i64, &i64) -> bool;
type Summary = fn(&[i64]) -> Option<i64>;

pub(super) struct Map<'a> {
    pub cost: u32,
    /// Whether it is a condition, whose values are 0 and 1.
    pub is_test: bool,
    /// Whether its folds are basic features.
    pub is_basic: bool,
    /// A clause that names a number once for the whole loop.
    pub naming: String,
    pub text: Box<dyn Fn(&Text) -> Text + 'a>,
    /// Of an item, and the index of its sample.
    pub apply: Box<dyn Fn(i64, usize) -> i64 + 'a>,
}

fn map<'a>(cost: u32, text: impl Fn(&Text) -> Text + 'a, apply: impl Fn(i64, usize) -> i64 + 'a) -> Map<'a> {
    Map {
        cost,
        is_test: false,
        is_basic: cost == 0,
        naming: String::new(),
        text: Box::new(text),
        apply: Box::new(apply),
    }
}

fn test<'a>(cost: u32, text: impl Fn(&Text) -> Text + 'a, apply: impl Fn(i64, usize) -> bool + 'a) -> Map<'a> {
    Map { is_test: true, ..map(cost, text, move |item, sample| apply(item, sample).into()) }
}

/// The first is the item itself, unless the view is a text.
pub(super) fn all<'a>(
    view: &View,
    views: &[View],
    hints: &'a Hints,
    locals: &Locals,
    scalars: &'a [Feature],
) -> Vec<Map<'a>> {
    let mut all = if view.is_text { of_letters(view, hints) } else { of_numbers(view, hints) };
    for (cost, naming, name, values) in landmarks(view, views, hints, locals, scalars) {
        let comparisons: [(&str, Comparison); 4] = [("==", i64::eq), (">", i64::gt), ("<", i64::lt), ("!=", i64::ne)];
        for (sign, holds) in comparisons {
            let (name, values) = (name.clone(), values.clone());
            let own = test(
                cost + u32::from(sign == "!="),
                move |x| x.infix(sign, &name),
                move |x, at| holds(&x, &values[at]),
            );
            all.push(Map { naming: naming.clone(), is_basic: sign == "==" && naming.contains("min("), ..own });
        }
    }
    if view.is_text {
        return all;
    }
    for (divisor, cost, values) in divisors(scalars) {
        let (other, same) = (divisor.clone(), values.clone());
        all.push(map(cost, move |x| x.infix("%", &divisor), move |x, at| x.rem_euclid(values[at])));
        all.push(map(cost + 1, move |x| x.infix("/", &other), move |x, at| x.div_euclid(same[at])));
    }
    if hints.has_bits && view.rows.iter().flatten().all(|&item| item >= 0) {
        let name = Text::atom(&locals.number);
        let tops = Vec::from_iter(
            view.rows
                .iter()
                .map(|row| (row.iter().fold(0, |all, it| all ^ it) / 2).checked_ilog2().map_or(0, |it| it + 1)),
        );
        let own =
            test(3, move |x| x.infix(">>", &name).with("&", 1).with("==", 1), move |x, at| x >> tops[at] & 1 == 1);
        all.push(Map { naming: format!("let {} = bit_length(xor({}) / 2) ", locals.number, view.text), ..own });
    }
    all
}

/// The positive numbers that are simply made from the fields, with their costs.
pub(super) fn divisors(scalars: &[Feature]) -> Vec<(Text, u32, Vec<i64>)> {
    let mut all = Vec::new();
    for (at, Feature { text, values, .. }) in scalars.iter().enumerate().take(4) {
        all.push((text.clone(), 1, values.clone()));
        all.push((text.plus(1), 1, values.iter().map(|value| value + 1).collect()));
        for other in &scalars[..at] {
            all.push((other.text.infix("+", text), 2, values.iter().zip(&other.values).map(|(a, b)| a + b).collect()));
        }
    }
    all.retain(|(.., values)| values.iter().all(|&value| value > 0));
    all
}

/// The numbers that items are compared with: a cost, a clause that names it, its name, and its values.
fn landmarks(
    view: &View,
    views: &[View],
    hints: &Hints,
    locals: &Locals,
    scalars: &[Feature],
) -> Vec<(u32, String, Text, Vec<i64>)> {
    let of_fields =
        scalars.iter().filter(|_| !view.is_text).map(|it| (1, String::new(), it.text.clone(), it.values.clone()));
    let mut all = Vec::from_iter(of_fields);
    let others = views.iter().filter(|other| other.cost == 0 && other.is_text == view.is_text && view.cost <= 1);
    for other in others.take(3) {
        let ways: [(&str, u32, Summary); 6] = [
            ("min($)", 2, |row| row.iter().copied().min()),
            ("max($)", 2, |row| row.iter().copied().max()),
            ("$[0]", 2, |row| row.first().copied()),
            ("$[len($) - 1]", 3, |row| row.last().copied()),
            ("xor($)", 3 - u32::from(hints.has_bits), |row| row.iter().copied().reduce(|a, b| a ^ b)),
            ("len($)", 3, |row| Some(row.len() as i64)),
        ];
        let suits = |template: &str| if template.starts_with('$') { other.has_order } else { !view.is_text };
        for (template, cost, of) in ways.into_iter().filter(|it| suits(it.0)) {
            let text = template.replace('$', &other.text.to_string());
            let text = match other.rows.iter().any(Vec::is_empty) && !template.starts_with(['x', 'l']) {
                true => {
                    format!("(if {} > 0 then {text} else {})", other.length, if view.is_text { "\" \"" } else { "0" })
                }
                false => text,
            };
            let values = other.rows.iter().map(|row| of(row).unwrap_or(if view.is_text { 32 } else { 0 })).collect();
            all.push((cost, format!("let {} = {text} ", locals.number), Text::atom(&locals.number), values));
        }
    }
    all
}

fn of_letters<'a>(view: &View, hints: &Hints) -> Vec<Map<'a>> {
    let (letters, mut all) = (view.letters(), Vec::new());
    for &letter in letters.iter().filter(|it| letters.len() <= 4 || hints.letters.contains(it)).take(10) {
        let (code, cost) =
            (i64::from(u32::from(letter)), u32::from(!hints.letters.contains(&letter) && letters.len() > 2));
        let [own, same] = [(); 2].map(|()| Text::atom(quoted(&letter.to_string())));
        all.push(test(cost, move |x| x.infix("==", &own), move |x, _| x == code));
        all.push(test(cost + 1, move |x| x.infix("!=", &same), move |x, _| x != code));
    }
    // A word of the rules may be a set of letters.
    for word in &hints.words {
        let (text, codes) = (Text::atom(quoted(word)), Vec::from_iter(word.chars().map(|it| i64::from(u32::from(it)))));
        all.push(test(0, move |x| x.infix("in", &text), move |x, _| codes.contains(&x)));
    }
    all
}

fn of_numbers<'a>(view: &View, hints: &'a Hints) -> Vec<Map<'a>> {
    let mut all = vec![map(0, Text::clone, |x, _| x)];
    let known = |number: i64, among: &[i64]| u32::from(!among.contains(&number));
    let mut moduli = [&[2, 3, 4], &hints.moduli[..], &Vec::from_iter(hints.constants.iter().map(|it| it + 1))].concat();
    moduli.sort_unstable();
    moduli.dedup();
    for modulus in moduli.into_iter().take(6) {
        let cost = 1 + if modulus == 2 { 0 } else { 2 * known(modulus, &hints.moduli) };
        for residue in (0..modulus).rev().filter(|_| modulus <= 4) {
            let own = test(
                cost - u32::from(hints.moduli.contains(&modulus)),
                move |x| x.with("%", modulus).with("==", residue),
                move |x, _| x.rem_euclid(modulus) == residue,
            );
            all.push(Map { is_basic: cost == 1, ..own });
        }
        if modulus > 2 {
            all.push(map(cost.min(2), move |x| x.with("%", modulus), move |x, _| x.rem_euclid(modulus)));
        }
        all.push(map(cost + 1, move |x| x.with("/", modulus), move |x, _| x.div_euclid(modulus)));
        all.push(map(cost + 2, move |x| x.plus(-1).with("/", modulus), move |x, _| (x - 1).div_euclid(modulus)));
    }
    for constant in [0, 1, 2].into_iter().chain(hints.constants.iter().copied().filter(|&it| it > 2).take(3)) {
        let cost = 1 + u32::from(constant > 1);
        all.push(test(cost, move |x| x.with(">", constant), move |x, _| x > constant));
        all.push(test(cost, move |x| x.with("==", constant), move |x, _| x == constant));
        all.push(map(
            cost + 1,
            move |x| Text::call("max", &[&x.plus(-constant), &Text::int(0)]),
            move |x, _| (x - constant).max(0),
        ));
    }
    for residue in 0..2 {
        let text = move |x: &Text| x.with("%", 2).with("==", residue).choose(x, &Text::int(0));
        all.push(map(2 + known(2, &hints.moduli), text, move |x, _| if x.rem_euclid(2) == residue { x } else { 0 }));
    }
    all.push(map(2, |x| x.plus(-1), |x, _| x - 1));
    all.push(map(3, |x| x.plus(1).with("/", 2), |x, _| (x + 1).div_euclid(2)));
    all.push(map(1, |x| Text::call("abs", &[x]), |x, _| x.abs()));
    all.push(test(1, |x| x.with("<", 0), |x, _| x < 0));
    let (least, most) = (view.rows.iter().flatten().min(), view.rows.iter().flatten().max());
    for function in FUNCTIONS.iter().filter(|it| least.is_some_and(|&least| least >= it.least) && most < Some(&100_000))
    {
        all.extend(function.cost(hints).map(|cost| map(cost, |x| function.text(x), |x, _| (function.apply)(x))));
    }
    all
}
