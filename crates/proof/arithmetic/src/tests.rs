//! Random formulas against their values on real numbers and lists.

use fastrand::Rng;
use grundy_core::Budget;

use crate::{Fold, List, Term, Terms};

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
            13 | 14 => self.item((a, x)),
            _ => self.fold(depth),
        }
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
        let inside = || (from[0]..to[0]).map(|index| (index - INDICES.start) as usize);
        let (term, value) = match self.rng.u8(..4) {
            0 => (self.terms.total(Fold::Xor, low, end, body), inside().fold(0, |all, i| all ^ items[i])),
            1 => {
                let (best, exists) = (self.terms.best(low, end, test, body), self.terms.exists(low, end, test));
                let (most, zero) = (self.terms.at(body, best), self.terms.int(0));
                (
                    self.terms.choose(exists, most, zero),
                    inside().filter(|&i| truth[i] == 1).map(|i| items[i]).max().unwrap_or(0),
                )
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
