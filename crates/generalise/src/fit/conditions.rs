//! Conditions on the terms of a bank, cheapest first, with one for each set of samples and its complement.

use grundy_core::{Meter, Result};
use rustc_hash::FxHashSet;

use super::bank::{Bank, Op, Recipe};
use super::bits::{hash, pack, pack_pairs};
use crate::hints::Hints;
use crate::text::Text;

#[derive(Clone, Copy)]
pub(crate) enum Test {
    IsOdd(usize),
    Is(usize, i32),
    Exceeds(usize, i32),
    Equal(usize, usize),
    Less(usize, usize),
}

/// A condition or, with `flip` all ones, its denial.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Literal {
    pub index: usize,
    pub flip: u64,
}

pub(crate) struct Conditions {
    /// With their costs, ascending.
    pub tests: Vec<(Test, u32)>,
    bits: Vec<u64>,
    words: usize,
}

impl Literal {
    pub fn denied(self) -> Literal {
        Literal { flip: !self.flip, ..self }
    }
}

/// The tests of one cost. Those of a feature come however costly it is, since features are few.
fn tests_of_cost(bank: &Bank, cost: u32, hints: &Hints, are_basic: bool, room: usize) -> Vec<Test> {
    let mut constants = vec![(0, 1), (1, 1), (-1, 1), (2, 2), (-2, 2), (3, 3), (-3, 3), (4, 4)];
    constants.extend(hints.constants.iter().flat_map(|&it| [(it as i32, 2), (it as i32 - 1, 2)]));
    let terms = |own: u32| bank.of_cost(cost.saturating_sub(own)).filter(|&term| !bank.is_a_shift(term));
    let mut all = Vec::from_iter(terms(1).map(Test::IsOdd));
    for (constant, own) in constants {
        for term in terms(own) {
            let (least, most) = (bank.terms[term].least, bank.terms[term].most);
            all.extend((least..=most).contains(&constant).then_some(Test::Is(term, constant)));
            all.extend((least < constant && constant + 1 < most).then_some(Test::Exceeds(term, constant)));
        }
    }
    let is_of_a_feature = |test: &Test| match *test {
        Test::IsOdd(term) | Test::Is(term, _) | Test::Exceeds(term, _) => {
            matches!(bank.terms[term].recipe, Recipe::Feature(_))
        }
        _ => false,
    };
    let is_basic = |test: &Test| match *test {
        Test::IsOdd(term) | Test::Is(term, _) | Test::Exceeds(term, _) => bank.terms[term].is_basic,
        Test::Equal(a, b) | Test::Less(a, b) => bank.terms[a].is_basic && bank.terms[b].is_basic,
    };
    all.retain(|test| if are_basic { is_basic(test) } else { !is_basic(test) });
    all.sort_by_key(|test| !is_of_a_feature(test));
    all.truncate(room.max(all.partition_point(is_of_a_feature)));
    let among = |cost: u32| {
        Vec::from_iter(bank.of_cost(cost).filter(|&term| room > 0 && (!are_basic || bank.terms[term].is_basic)))
    };
    for left in 1..=(cost - 1) / 2 {
        let others = among(cost - 1 - left);
        for (a, b) in among(left).into_iter().flat_map(|a| others.iter().map(move |&b| (a, b))) {
            if all.len() >= room {
                return all;
            }
            if a < b && is_basic(&Test::Equal(a, b)) == are_basic && !(bank.is_a_shift(a) && bank.is_a_shift(b)) {
                all.extend([Test::Equal(a, b), Test::Less(a, b), Test::Less(b, a)]);
            }
        }
    }
    all
}

impl Conditions {
    /// It tries about `room` of them.
    pub fn new(bank: &Bank, hints: &Hints, mut room: usize, meter: &mut Meter) -> Result<Conditions> {
        let (all, words) = (pack(bank.samples, |_| true), bank.samples.div_ceil(64));
        let (mut own, mut seen) = (
            Conditions { tests: Vec::new(), bits: Vec::new(), words },
            FxHashSet::from_iter([hash(all.iter().map(|_| 0))]),
        );
        // The basic conditions come first, and the others may fill only half of the room.
        let half = room / 2;
        for (cost, are_basic, kept_back) in (2..20).flat_map(|cost| [(cost, true, 0), (cost, false, half)]) {
            let tests = tests_of_cost(bank, cost, hints, are_basic, room.saturating_sub(kept_back));
            room = room.saturating_sub(tests.len());
            for test in tests {
                meter.add(5 + bank.samples as u64 / 24)?;
                let (start, bits, column) = (own.bits.len(), &mut own.bits, |term| bank.column(term));
                match test {
                    Test::IsOdd(a) => pack_pairs(column(a), column(a), bits, |a, _| a & 1 == 1),
                    Test::Is(a, constant) => pack_pairs(column(a), column(a), bits, |a, _| a == constant),
                    Test::Exceeds(a, constant) => pack_pairs(column(a), column(a), bits, |a, _| a > constant),
                    Test::Equal(a, b) => pack_pairs(column(a), column(b), bits, |a, b| a == b),
                    Test::Less(a, b) => pack_pairs(column(a), column(b), bits, |a, b| a < b),
                }
                let flip = (bits[start] & 1).wrapping_neg();
                match seen.insert(hash(bits[start..].iter().zip(&all).map(|(word, all)| (word ^ flip) & all))) {
                    true => own.tests.push((test, cost)),
                    false => bits.truncate(start),
                }
            }
        }
        Ok(own)
    }

    pub fn set(&self, index: usize) -> &[u64] {
        &self.bits[index * self.words..][..self.words]
    }

    pub fn cost(&self, literal: Literal) -> u32 {
        self.tests[literal.index].1
    }

    /// The first `count` conditions and their denials.
    pub fn literals(&self, count: usize) -> impl Iterator<Item = Literal> + Clone + use<> {
        (0..count.min(self.tests.len())).flat_map(|index| [0, !0].map(|flip| Literal { index, flip }))
    }

    pub fn text(&self, literal: Literal, bank: &Bank) -> Text {
        let (is_denied, sign) = (literal.flip != 0, |signs: [&'static str; 2]| signs[usize::from(literal.flip != 0)]);
        // A difference reads best with its two sides apart.
        let against = |term: usize, sign: &str, constant: i32| match bank.terms[term].recipe {
            Recipe::Pair(Op::Subtract, a, b) => bank.text(a).infix(sign, &bank.text(b).plus(constant.into())),
            _ => bank.text(term).with(sign, constant.into()),
        };
        match self.tests[literal.index].0 {
            Test::IsOdd(term) => bank.text(term).with("%", 2).with("==", (!is_denied).into()),
            Test::Is(term, constant) => against(term, sign(["==", "!="]), constant),
            Test::Exceeds(term, -1) => against(term, sign([">=", "<"]), 0),
            Test::Exceeds(term, constant) => against(term, sign([">", "<="]), constant),
            Test::Equal(a, b) => bank.text(b).infix(sign(["==", "!="]), &bank.text(a)),
            Test::Less(a, b) if a > b => bank.text(a).infix(sign(["<", ">="]), &bank.text(b)),
            Test::Less(a, b) => bank.text(b).infix(sign([">", "<="]), &bank.text(a)),
        }
    }
}
