//! Random formulas against their values on real numbers and lists.

use fastrand::Rng;
use grundy_core::Budget;

use crate::{BitFunction, Fold, List, Model, Term, Terms};

/// Numbers and a list, with the terms that stand for them.
struct World {
    rng: Rng,
    terms: Terms,
    numbers: Vec<(Term, i128)>,
    list: (List, Term, Vec<i128>),
    /// Whether it keeps to linear arithmetic.
    is_linear: bool,
}

/// The indices at which a function of index 0 is worked out.
const INDICES: std::ops::Range<i128> = -40..40;

/// A term, and its value at each of those indices.
type Valued = (Term, Vec<i128>);

fn each(value: impl Fn(usize) -> i128) -> Vec<i128> {
    (0..INDICES.count()).map(value).collect()
}

impl World {
    fn new(seed: u64, is_linear: bool) -> World {
        let (mut rng, mut terms) = (Rng::with_seed(seed), Terms::default());
        let (mut items, is_ascending) = (Vec::from_iter((0..rng.usize(1..9)).map(|_| rng.i128(0..6))), rng.bool());
        if is_ascending {
            items.sort_unstable();
        }
        let numbers = vec![
            (terms.natural(), rng.i128(0..7)),
            (terms.natural(), rng.i128(0..13)),
            (terms.integer(), rng.i128(-4..5)),
        ];
        let list = (terms.list(true, is_ascending), terms.natural(), items);
        World { rng, terms, numbers, list, is_linear }
    }

    fn number(&mut self, depth: u32, is_open: bool) -> Valued {
        let choice = if depth == 0 { self.rng.u8(..3) } else { self.rng.u8(..if self.is_linear { 9 } else { 18 }) };
        let mut operand = || self.number(depth.saturating_sub(1), is_open);
        let ((a, x), (b, y)) =
            if choice < 3 { Default::default() } else { (Some(operand()).unzip(), Some(operand()).unzip()) };
        let (Some(a), Some(x), Some(b), Some(y)) = (a, x, b, y) else { return self.leaf(choice, is_open) };
        let (small, terms) = (self.rng.i128(2..5), &mut self.terms);
        let (divisor, one) = (terms.int(small), terms.int(1));
        let positive = terms.max(b, one);
        match choice {
            3 => (terms.add(a, b), each(|i| x[i] + y[i])),
            4 => (terms.add_times(a, 1 - small, b), each(|i| x[i] + (1 - small) * y[i])),
            5 => (terms.remainder(a, divisor), each(|i| x[i].rem_euclid(small))),
            6 => (terms.quotient(a, divisor), each(|i| x[i].div_euclid(small))),
            7 => (terms.min(a, b), each(|i| x[i].min(y[i]))),
            8 => {
                let (test, truth) = self.condition(depth - 1, is_open);
                (self.terms.choose(test, a, b), each(|i| if truth[i] == 1 { x[i] } else { y[i] }))
            }
            9 => (terms.multiply(a, b), each(|i| x[i] * y[i])),
            10 => (terms.remainder(a, positive), each(|i| x[i].rem_euclid(y[i].max(1)))),
            11 => (terms.quotient(a, positive), each(|i| x[i].div_euclid(y[i].max(1)))),
            12 => (terms.xor(a, b), each(|i| x[i] ^ y[i])),
            13 if small == 2 => (terms.lowbit(positive), each(|i| 1 << y[i].max(1).trailing_zeros())),
            13 if small == 3 => (terms.trailing_zeros(positive), each(|i| y[i].max(1).trailing_zeros().into())),
            13 => self.of_bits((b, y)),
            14 => self.item((a, x)),
            _ => self.fold(depth),
        }
    }

    /// The argument is first brought into the function's domain.
    fn of_bits(&mut self, (number, values): Valued) -> Valued {
        let (function, least, most, apply): (_, _, _, fn(i128) -> i128) = match self.rng.u8(..4) {
            0 => (BitFunction::Lowbit, 1, 1 << 40, |x| x & -x),
            1 => (BitFunction::Length, 1, 1 << 40, |x| format!("{x:b}").len() as i128),
            2 => (BitFunction::Ones, 0, 1 << 40, |x| format!("{x:b}").matches('1').count() as i128),
            _ => (BitFunction::Power, 0, 6, |x| 2i128.pow(x as u32)),
        };
        let [low, high] = [least, most].map(|it| self.terms.int(it));
        let number = self.terms.max(number, low);
        let number = self.terms.min(number, high);
        (self.terms.of_bits(function, number), each(|i| apply(values[i].clamp(least, most))))
    }

    /// Whether an item is below, above or the same as one that is one or two places on.
    fn step(&mut self) -> Valued {
        let [(a, x), (b, y)] = [0, self.rng.i128(1..3)].map(|offset| {
            let index = self.terms.index(0);
            let place = self.terms.shifted(index, offset);
            self.item((place, INDICES.map(|i| i + offset).collect()))
        });
        match self.rng.u8(..3) {
            0 => (self.terms.less(a, b), each(|i| (x[i] < y[i]).into())),
            1 => (self.terms.less(b, a), each(|i| (y[i] < x[i]).into())),
            _ => (self.terms.equal(a, b), each(|i| (x[i] == y[i]).into())),
        }
    }

    /// A function of index 0 that is a total over a range which that index moves, of items that it may shift.
    fn inner_total(&mut self) -> Valued {
        let ((fixed, at), [outer, index]) = (self.number(0, false), [1, 0].map(|depth| self.terms.index(depth)));
        let (shift, is_the_end, fold) =
            (self.rng.i128(-1..2), self.rng.bool(), if self.rng.bool() { Fold::Sum } else { Fold::Xor });
        let place = self.terms.add_times(index, shift, outer);
        let (body, [low, end]) =
            (self.terms.item(self.list.0, place), if is_the_end { [fixed, outer] } else { [outer, fixed] });
        let (total, items) = (self.terms.total(fold, low, end, body), &self.list.2);
        let value = |outer: i128| {
            let inside = if is_the_end { at[0]..outer } else { outer..at[0] };
            let each = inside.map(|i| items[(i + shift * outer).clamp(0, items.len() as i128 - 1) as usize]);
            each.fold(0, |all, item| if fold == Fold::Sum { all + item } else { all ^ item })
        };
        (self.terms.substituted(total, 1, index), INDICES.map(value).collect())
    }

    fn leaf(&mut self, choice: u8, is_open: bool) -> Valued {
        let (constant, (term, value)) = (self.rng.i128(-1..4), self.numbers[self.rng.usize(..3)]);
        match choice {
            0 | 1 if is_open && self.rng.u8(..4) > 0 => {
                let (index, sign) = (self.terms.index(0), if self.rng.u8(..5) == 0 { -1 } else { 1 });
                let (offset, by) = if self.rng.bool() { (term, value) } else { (self.terms.int(constant), constant) };
                let place = (self.terms.add_times(offset, sign, index), INDICES.map(|i| by + sign * i).collect());
                if self.rng.u8(..4) == 0 { place } else { self.item(place) }
            }
            0 => (self.terms.int(constant), each(|_| constant)),
            1 if !self.is_linear => (self.list.1, each(|_| self.list.2.len() as i128)),
            _ => (term, each(|_| value)),
        }
    }

    fn item(&mut self, (place, at): Valued) -> Valued {
        let items = &self.list.2;
        (self.terms.item(self.list.0, place), each(|i| items[at[i].clamp(0, items.len() as i128 - 1) as usize]))
    }

    fn fold(&mut self, depth: u32) -> Valued {
        let [(low, from), (end, to)] = [(); 2].map(|()| self.number(0, false));
        let ((body, items), (test, truth)) = (self.number(depth - 1, true), self.condition(0, true));
        let (test, truth) = if self.rng.u8(..3) == 0 { self.step() } else { (test, truth) };
        let (body, items) = if self.rng.u8(..6) == 0 { self.inner_total() } else { (body, items) };
        let inside = || (from[0]..to[0]).map(|index| (index - INDICES.start) as usize);
        let (term, value) = match self.rng.u8(..6) {
            0 => (self.terms.total(Fold::Xor, low, end, body), inside().fold(0, |all, i| all ^ items[i])),
            1 => {
                let (best, exists) = (self.terms.best(low, end, test, body), self.terms.exists(low, end, test));
                let (most, zero) = (self.terms.at(body, best), self.terms.int(0));
                (
                    self.terms.choose(exists, most, zero),
                    inside().filter(|&i| truth[i] == 1).map(|i| items[i]).max().unwrap_or(0),
                )
            }
            2 => {
                let mut kept = Vec::from_iter(inside().filter(|&i| truth[i] == 1).map(|i| items[i]));
                kept.sort_unstable();
                let rank = self.rng.usize(..kept.len().max(1));
                let place = self.terms.int(rank as i128);
                let term = self.terms.ranked([low, end], test, body, place);
                // Past the end it may be anything, but it has to be one thing.
                (term, kept.get(rank).copied().unwrap_or(0))
            }
            3 => {
                let each = self.terms.indicator(test);
                (self.terms.total(Fold::Sum, low, end, each), inside().map(|i| truth[i]).sum())
            }
            _ => (self.terms.total(Fold::Sum, low, end, body), inside().map(|i| items[i]).sum()),
        };
        (term, each(|_| value))
    }

    fn condition(&mut self, depth: u32, is_open: bool) -> Valued {
        let [(a, x), (b, y)] = [(); 2].map(|()| self.number(depth, is_open));
        match self.rng.bool() {
            true => (self.terms.at_most(a, b), each(|i| (x[i] <= y[i]).into())),
            false => (self.terms.equal(a, b), each(|i| (x[i] == y[i]).into())),
        }
    }

    /// That each variable and item is what it is.
    fn facts(&mut self) -> Vec<Term> {
        let (list, length, items) = self.list.clone();
        let mut known = [&self.numbers[..], &[(length, items.len() as i128)]].concat();
        for (place, item) in items.into_iter().enumerate() {
            let place = self.terms.int(place as i128);
            known.push((self.terms.item(list, place), item));
        }
        known.into_iter().map(|(term, value)| self.terms.is(term, value)).collect()
    }
}

fn rounds() -> u64 {
    std::env::var("GRUNDY_FUZZ_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap())
}

#[test]
fn what_is_true_of_real_lists_is_never_refuted() {
    for seed in 0..rounds() {
        let world = &mut World::new(seed, false);
        let mut truths = Vec::from_iter(world.facts().into_iter().filter(|_| seed % 3 == 0));
        for depth in [3, 2, 2] {
            let (term, values) = world.number(depth, false);
            truths.push(world.terms.is(term, values[0]));
        }
        let verdict = world.terms.refute(&truths, &Budget::unlimited().with_steps(1_000_000));
        assert!(!matches!(verdict, Ok(None)), "seed {seed}");
    }
}

/// The lemmas that relate two terms are seldom due in formulas that are wholly random.
#[test]
fn what_is_true_of_like_terms_is_never_refuted() {
    for seed in 0..rounds() {
        let (world, mut truths) = (&mut World::new(seed, false), Vec::new());
        let (number, value) = (world.terms.natural(), world.rng.i128(1..70));
        let (bit, four, zero) = (world.terms.lowbit(number), world.terms.int(4), world.terms.int(0));
        let related = [
            (number, value),
            (world.terms.subtract(number, bit), value & (value - 1)),
            (world.terms.quotient(number, four), value / 4),
            (world.terms.modulo(bit, 3), (value & -value) % 3),
        ];
        let (length, items, index) = (world.list.1, world.list.2.clone(), world.terms.index(0));
        for (term, value) in related {
            let (term, values) = match seed % 3 {
                0 => world.of_bits((term, each(|_| value))),
                1 => {
                    let ((limit, at), item) = (world.number(1, false), world.terms.item(world.list.0, index));
                    let is_below = world.terms.less(item, limit);
                    let one = world.terms.indicator(is_below);
                    let count = items.iter().filter(|&&item| item < at[0]).count() as i128;
                    (world.terms.total(Fold::Sum, zero, length, one), vec![count])
                }
                _ => {
                    let ((test, truth), place) = (world.step(), world.number(0, false));
                    let (item, values) = world.item(place);
                    truths.push(world.terms.is(item, values[0]));
                    let exists = world.terms.exists(zero, length, test);
                    let holds = truth[-INDICES.start as usize..][..items.len()].contains(&1);
                    (world.terms.indicator(exists), vec![holds.into()])
                }
            };
            truths.push(world.terms.is(term, values[0]));
        }
        let verdict = world.terms.refute(&truths, &Budget::unlimited().with_steps(1_000_000));
        assert!(!matches!(verdict, Ok(None)), "seed {seed}");
    }
}

#[test]
fn context_keeps_the_meaning_of_a_formula() {
    for seed in 0..10 * rounds() {
        let (world, mut tests, mut holds) = (&mut World::new(seed, true), Vec::new(), true);
        for count in [1, 1, 1, 3, 3] {
            let (each, truths): (Vec<_>, Vec<_>) = (0..count).map(|depth| world.condition(depth, false)).unzip();
            let (test, truth) = (world.terms.all(each), truths.iter().all(|truth| truth[0] == 1));
            // Most parts are true, so that one mistake changes the whole.
            let is_kept = truth != (world.rng.u8(..8) == 0);
            tests.push(if is_kept { test } else { world.terms.not(test) });
            holds &= truth == is_kept;
        }
        let whole = world.terms.all(tests);
        let (simple, _) = world.terms.in_context(whole);
        let model = Model::new(&world.terms, &[], world.numbers.iter().copied().collect());
        assert_eq!(model.value(&world.terms, simple), Some(holds.into()), "seed {seed}");
    }
}

#[test]
fn linear_arithmetic_is_decided() {
    for seed in 0..rounds() {
        let world = &mut World::new(seed, true);
        let (mut facts, (test, truth)) = (world.facts(), world.condition(4, false));
        facts.push(test);
        let solution = world.terms.refute(&facts, &Budget::unlimited()).unwrap();
        assert_eq!(solution.is_some(), truth[0] == 1, "seed {seed}");
    }
}

#[test]
fn parity_is_decided_without_bounds() {
    let terms = &mut Terms::default();
    let [a, b, c] = [(); 3].map(|()| terms.integer());
    let (twice, sum) = (terms.scaled(2, c), terms.add(a, b));
    let [of_a, of_b] = [a, b].map(|it| terms.modulo(it, 2));
    let denial = [terms.equal(sum, twice), terms.less(of_a, of_b)];
    assert!(terms.refute(&denial, &Budget::unlimited()).unwrap().is_none());
    assert!(terms.refute(&denial[1..], &Budget::unlimited()).unwrap().is_some());
}
