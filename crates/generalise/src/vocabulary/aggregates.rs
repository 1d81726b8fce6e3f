//! Folds of the items of a view, and the items at its ends.

use grundy_rules::quoted;

use super::maps::{Map, divisors};
use super::view::View;
use super::{Feature, Locals};
use crate::hints::Hints;
use crate::text::Text;

pub(super) struct Aggregates<'a> {
    pub locals: &'a Locals,
    pub scalars: &'a [Feature],
    pub hints: &'a Hints,
    /// None costs more.
    pub most: u32,
    /// Whether those that are being added are basic.
    pub is_basic: bool,
    pub all: Vec<Feature>,
}

/// What a fold costs beside its view and its function.
const FOLD: u32 = 2;

type Rows = [Vec<i64>];

fn xor(items: impl Iterator<Item = i64>) -> i64 {
    items.fold(0, |all, item| all ^ item)
}

fn gcd(a: i64, b: i64) -> i64 {
    std::iter::successors(Some((a, b)), |&(a, b)| Some((b, a.checked_rem(b)?))).last().map_or(0, |it| it.0.abs())
}

impl Aggregates<'_> {
    fn offer(&mut self, cost: u32, rows: &Rows, of: impl Fn(&[i64]) -> i64, text: impl FnOnce() -> Text) {
        if cost <= self.most {
            self.all.push(Feature {
                text: text(),
                cost,
                values: rows.iter().map(|row| of(row)).collect(),
                is_basic: self.is_basic,
            });
        }
    }

    /// Adds those of one view, and gives the steps that this took.
    pub fn add(&mut self, view: &View, maps: &[Map<'_>]) -> u64 {
        let before = self.all.len();
        self.is_basic = view.cost <= 1;
        self.offer(view.cost + 1, &view.rows, |row| row.len() as i64, || view.length.clone());
        for (index, map) in maps.iter().enumerate() {
            let cost = FOLD + view.cost + map.cost;
            if cost + u32::from(view.is_reordered) > self.most {
                continue;
            }
            let mapped =
                |(sample, row): (usize, &Vec<i64>)| row.iter().map(|&item| (map.apply)(item, sample)).collect();
            let rows: Vec<Vec<i64>> = view.rows.iter().enumerate().map(mapped).collect();
            self.is_basic = view.cost == 0 && map.is_basic;
            if !view.is_reordered {
                self.of_all_items(view, (map, index == 0 && !view.is_text), &rows, cost);
            }
            self.is_basic = false;
            if view.has_order {
                self.by_places(view, map, &rows, cost + 1);
            }
        }
        self.is_basic = view.cost == 0;
        if view.has_order {
            self.at_places(view);
        }
        match view.is_text {
            true if view.cost == 0 => self.of_words(view),
            false if !view.is_reordered => self.of_numbers(view),
            _ => {}
        }
        ((self.all.len() - before + 4) * view.rows.len() * 3) as u64
    }

    fn of_all_items(&mut self, view: &View, (map, is_the_item): (&Map<'_>, bool), rows: &Rows, cost: u32) {
        let (x, list, naming) = (Text::atom(&self.locals.item), &view.text, &map.naming);
        let (item, clauses) = ((map.text)(&x), format!("{naming}for {x} in {list}"));
        if map.is_test {
            return self.offer(
                cost,
                rows,
                |row| row.iter().sum(),
                || Text::atom(format!("count({clauses} if {item})")),
            );
        }
        let items = Text::atom(if is_the_item {
            list.to_string()
        } else {
            format!("{} {clauses}", item.at(crate::text::Level::Or))
        });
        // The steps of a list add up to one of its ends.
        if !(is_the_item && view.is_of_steps) {
            self.offer(cost, rows, |row| row.iter().sum(), || Text::call("sum", &[&items]));
        }
        self.offer(cost, rows, |row| xor(row.iter().copied()), || Text::call("xor", &[&items]));
        let unless_empty = |name: &str| match rows.iter().any(Vec::is_empty) {
            true => view.length.with(">", 0).choose(&Text::call(name, &[&items]), &Text::int(0)),
            false => Text::call(name, &[&items]),
        };
        self.offer(cost, rows, |row| row.iter().copied().max().unwrap_or(0), || unless_empty("max"));
        self.offer(cost, rows, |row| row.iter().copied().min().unwrap_or(0), || unless_empty("min"));
    }

    /// The folds that read the places of the items too.
    fn by_places(&mut self, view: &View, map: &Map<'_>, rows: &Rows, cost: u32) {
        let ((naming, list), i) = (view.named(self.locals), Text::atom(&self.locals.index));
        let (item, clauses) = ((map.text)(&list.item(&i)), format!("{}{naming}for {i} in 0..<len({list})", map.naming));
        let (bare, fold) =
            (item.at(crate::text::Level::Or), |name: &str, inner: String| Text::atom(format!("{name}({inner})")));
        for parity in 0..2 {
            let (clauses, own) = (format!("{clauses} if {i} % 2 == {parity}"), |row: &[i64]| {
                Vec::from_iter(row.iter().copied().skip(parity).step_by(2))
            });
            let total = || {
                if map.is_test {
                    fold("count", format!("{clauses} and {item}"))
                } else {
                    fold("sum", format!("{bare} {clauses}"))
                }
            };
            self.offer(cost, rows, |row| row.iter().skip(parity).step_by(2).sum(), total);
            if !map.is_test {
                self.offer(
                    cost,
                    rows,
                    |row| xor(row.iter().copied().skip(parity).step_by(2)),
                    || fold("xor", format!("{bare} {clauses}")),
                );
                self.offer(
                    cost + 1,
                    rows,
                    |row| own(row).into_iter().fold(0, i64::max),
                    || fold("max", format!("[0] + [{bare} {clauses}]")),
                );
            }
        }
        let signed = |row: &[i64]| row.iter().rev().fold(0, |later, item| item - later);
        let factor = item.at(crate::text::Level::Atom);
        self.offer(cost, rows, signed, || fold("sum", format!("(-1) ** {i} * {factor} {clauses}")));
        let places = |row: &[i64]| Vec::from_iter((0..).zip(row).filter(|it| *it.1 != 0).map(|it| it.0));
        if !map.is_test {
            let weighted = |row: &[i64]| (0..).zip(row).map(|(place, item): (i64, _)| place * item).sum();
            return self.offer(cost + 1, rows, weighted, || fold("sum", format!("{i} * {factor} {clauses}")));
        }
        let first = |row: &[i64]| row.iter().take_while(|&&passes| passes == 0).count() as i64;
        self.offer(cost, rows, first, || fold("min", format!("[{i} {clauses} if {item}] + [{}]", view.length)));
        self.offer(
            cost + 1,
            rows,
            |row| places(row).pop().map_or(0, |it| it + 1),
            || fold("max", format!("[0] + [{i} + 1 {clauses} if {item}]")),
        );
        self.offer(
            cost + 1,
            rows,
            |row| places(row).into_iter().sum(),
            || fold("sum", format!("{i} {clauses} if {item}")),
        );
        self.offer(
            cost + 1,
            rows,
            |row| xor(places(row).into_iter()),
            || fold("xor", format!("{i} {clauses} if {item}")),
        );
        self.offer(
            cost + 2,
            rows,
            |row| xor(places(row).into_iter().map(|it| it + 1)),
            || fold("xor", format!("{i} + 1 {clauses} if {item}")),
        );
    }

    /// The first and last items, those in the middle, and those that a field points at. A missing one is 0.
    fn at_places(&mut self, view: &View) {
        let (list, length) = (&view.text, view.length.clone());
        let by_length = |of: fn(i64) -> i64| Vec::from_iter(view.rows.iter().map(|row| of(row.len() as i64)));
        let mut places = vec![
            (0, Text::int(0), by_length(|_| 0), Some(0)),
            (0, length.plus(-1), by_length(|n| n - 1), Some(0)),
            (1, Text::int(1), by_length(|_| 1), Some(1)),
            (1, length.plus(-2), by_length(|n| n - 2), Some(1)),
            (1, length.with("/", 2), by_length(|n| n / 2), Some(0)),
            (1, length.plus(-1).with("/", 2), by_length(|n| (n - 1).div_euclid(2)), Some(0)),
        ];
        for (scalar, less) in self.scalars.iter().flat_map(|it| [(it, 0), (it, 1)]) {
            places.push((1, scalar.text.plus(-less), scalar.values.iter().map(|value| value - less).collect(), None));
        }
        let least = FOLD + view.cost + 3 * u32::from(view.is_of_steps);
        for (cost, place, values, shortest) in places.into_iter().filter(|it| it.0 + least <= self.most) {
            let found = view.rows.iter().zip(values).map(|(row, at)| row.get(usize::try_from(at).ok()?).copied());
            let (found, item) = (Vec::from_iter(found), list.item(&place));
            let item = if view.is_text { Text::call("ord", &[&item]) } else { item };
            let is_there = match shortest {
                Some(shortest) => length.with(">", shortest),
                None => Text::int(0).infix("<=", &place).infix("and", &place.infix("<", &length)),
            };
            let text = if found.contains(&None) { is_there.choose(&item, &Text::int(0)) } else { item };
            let values = found.into_iter().map(|item| item.unwrap_or(0)).collect();
            self.all.push(Feature { text, cost: cost + least, values, is_basic: self.is_basic });
        }
    }

    fn of_numbers(&mut self, view: &View) {
        let (list, rows, cost) = (&view.text, &view.rows, FOLD + view.cost);
        let for_gcd = cost + 2 - u32::from(self.hints.has_number_theory);
        self.offer(for_gcd, rows, |row| row.iter().copied().fold(0, gcd), || Text::call("gcd", &[list]));
        self.offer(
            cost + 1,
            rows,
            |row| (0..).find(|it| !row.contains(it)).unwrap_or(0),
            || Text::call("mex", &[list]),
        );
        let from_one = || Text::call("mex", &[&Text::atom("[0]").infix("+", list)]);
        self.offer(cost + 2, rows, |row| (1..).find(|it| !row.contains(it)).unwrap_or(0), from_one);
        if view.cost > 0 || rows.iter().flatten().any(|&item| item < 0) {
            return;
        }
        // The bits whose counts are no multiples of a number.
        let (Locals { item: x, index: i, .. }, three) = (self.locals, (Text::int(3), 1, vec![3; rows.len()]));
        for (modulus, more, values) in
            divisors(self.scalars).into_iter().chain([three]).filter(|it| cost + 2 + it.1 <= self.most)
        {
            let uneven = |(row, modulus): (&Vec<i64>, i64)| {
                (0..32).filter(|bit| row.iter().map(|item| item >> bit & 1).sum::<i64>() % modulus != 0).count() as i64
            };
            let ones = Text::atom(format!("sum({x} >> {i} & 1 for {x} in {list})")).infix("%", &modulus);
            let text = Text::atom(format!("count(for {i} in 0..<bit_length(sum({list})) if {ones} != 0)"));
            self.all.push(Feature {
                text,
                cost: cost + 2 + more,
                values: rows.iter().zip(values).map(uneven).collect(),
                is_basic: false,
            });
        }
    }

    /// How often each word of the rules occurs, and each pair of letters if there are few.
    fn of_words(&mut self, view: &View) {
        let ((naming, s), i, letters) = (view.named(self.locals), &self.locals.index, view.letters());
        let pairs = letters.iter().flat_map(|a| letters.iter().map(move |b| (2, format!("{a}{b}"))));
        for (cost, word) in
            self.hints.words.iter().map(|it| (0, it.clone())).chain(pairs.filter(|_| letters.len() <= 3))
        {
            let codes = Vec::from_iter(word.chars().map(|letter| i64::from(u32::from(letter))));
            let (length, word) = (codes.len(), quoted(&word));
            let text = || {
                Text::atom(format!(
                    "count({naming}for {i} in 0..len({s}) - {length} if {s}[{i}..<{i} + {length}] == {word})"
                ))
            };
            self.offer(
                FOLD + cost,
                &view.rows,
                |row| row.windows(length).filter(|it| *it == codes).count() as i64,
                text,
            );
        }
    }
}
