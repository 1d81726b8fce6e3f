//! Every construction against its definition, in every notation.

use fastrand::Rng;
use grundy_core::{Budget, Int, StopReason};

use crate::*;

const NUMERATIONS: [Numeration; 5] =
    [Numeration::Base(2), Numeration::Base(3), Numeration::Base(4), Numeration::Base(10), Numeration::Fibonacci];

fn algebras() -> impl Iterator<Item = Algebra> {
    let both_orders =
        |numeration| [Order::Msd, Order::Lsd].map(|order| Algebra::new(numeration, order, &Budget::unlimited()));
    NUMERATIONS.into_iter().flat_map(both_orders)
}

fn ints(numbers: &[i64]) -> Vec<Int> {
    numbers.iter().map(|&number| number.into()).collect()
}

/// All tuples below `size`, in lexicographic order.
fn tuples(arity: u32, size: i64) -> impl Iterator<Item = Vec<i64>> {
    (0..size.pow(arity)).map(move |code| (0..arity).rev().map(|place| code / size.pow(place) % size).collect())
}

/// Checks a relation on some of the tracks `0..arity`, and that its table passes the test of padding.
#[track_caller]
fn check(algebra: &Algebra, automaton: &Automaton, arity: u32, size: i64, holds: impl Fn(&[i64]) -> bool) {
    for tuple in tuples(arity, size) {
        let own: Vec<i64> = automaton.tracks().iter().map(|&track| tuple[track as usize]).collect();
        assert_eq!(automaton.contains(&ints(&own)), holds(&tuple), "{automaton:?} at {tuple:?}");
    }
    let (next, accepting) = automaton.to_table(algebra.budget()).unwrap();
    let rebuilt = algebra.from_table(automaton.tracks().len(), &next, &accepting).unwrap();
    assert_eq!(&algebra.rename(&rebuilt, automaton.tracks()).unwrap(), automaton);
}

type Predicate = Box<dyn Fn(&[i64]) -> bool>;

fn random_atom(algebra: &Algebra, rng: &mut Rng) -> (Automaton, Predicate) {
    let terms: Vec<(Track, i64)> = (0..rng.usize(0..4)).map(|_| (rng.u32(0..3), rng.i64(-3..=3))).collect();
    let constant = if rng.bool() { rng.i64(-5..5) } else { rng.i64(-60..60) };
    let own = terms.clone();
    let sum = move |x: &[i64]| constant + own.iter().map(|&(track, weight)| weight * x[track as usize]).sum::<i64>();
    let (constant, modulus) = (Int::from(constant), rng.i64(1..7));
    let (automaton, holds): (_, Predicate) = match rng.u8(0..4) {
        0 => (algebra.linear(&terms, &constant, Comparison::Zero), Box::new(move |x| sum(x) == 0)),
        1 => (algebra.divisible(&terms, &constant, modulus as u64), Box::new(move |x| sum(x) % modulus == 0)),
        _ => (algebra.linear(&terms, &constant, Comparison::AtMostZero), Box::new(move |x| sum(x) <= 0)),
    };
    (automaton.unwrap(), holds)
}

#[test]
fn digits_spell_their_number() {
    for numeration in NUMERATIONS.into_iter().chain([Numeration::Base(256)]) {
        for number in (0..300).map(Int::from).chain([Int::from(7).pow(99), Int::ONE << 64]) {
            let digits = numeration.digits(&number);
            assert_eq!((numeration.value(&digits), digits.last() == Some(&0)), (number, false));
        }
    }
}

#[test]
fn connectives_and_renaming_follow_their_definitions() {
    let mut rng = Rng::with_seed(1);
    for algebra in algebras() {
        for _ in 0..12 {
            let ((a, in_a), (b, in_b)) = (random_atom(&algebra, &mut rng), random_atom(&algebra, &mut rng));
            check(&algebra, &a, 3, 12, &in_a);
            check(&algebra, &algebra.not(&a).unwrap(), 3, 6, |x| !in_a(x));
            check(&algebra, &algebra.and(&a, &b).unwrap(), 3, 6, |x| in_a(x) && in_b(x));
            check(&algebra, &algebra.or(&a, &b).unwrap(), 3, 6, |x| in_a(x) || in_b(x));
            check(&algebra, &algebra.and_not(&a, &b).unwrap(), 3, 6, |x| in_a(x) && !in_b(x));
            let map = [rng.usize(0..3), rng.usize(0..3), rng.usize(0..3)];
            let names: Vec<Track> = a.tracks().iter().map(|&track| map[track as usize] as Track).collect();
            check(&algebra, &algebra.rename(&a, &names).unwrap(), 3, 8, |x| in_a(&map.map(|track| x[track])));
            let reversed = algebra.in_order(algebra.order.reversed()).adopt(&a).unwrap();
            assert_eq!(algebra.adopt(&reversed).unwrap(), a);
        }
    }
}

#[test]
fn quantifiers_see_numbers_longer_than_the_rest() {
    let mut rng = Rng::with_seed(2);
    for algebra in algebras() {
        let larger = algebra.linear(&[(0, 1), (1, -1)], &Int::from(1000), Comparison::AtMostZero).unwrap();
        assert_eq!(algebra.exists(&larger, &[1]), algebra.everything(&[0]));
        for _ in 0..10 {
            let ((a, in_a), (b, in_b)) = (random_atom(&algebra, &mut rng), random_atom(&algebra, &mut rng));
            let (both, track) = (algebra.and(&a, &b).unwrap(), rng.usize(0..3));
            let holds_at = |x: &[i64], value: i64| {
                let mut x = x.to_vec();
                x[track] = value;
                in_a(&x) && in_b(&x)
            };
            let exists = |relation: &Automaton| algebra.exists(relation, &[track as Track]).unwrap();
            check(&algebra, &exists(&both), 3, 5, |x| (0..200).any(|v| holds_at(x, v)));
            check(&algebra, &exists(&algebra.not(&both).unwrap()), 3, 5, |x| (0..200).any(|v| !holds_at(x, v)));
        }
    }
}

#[test]
fn constants_and_moduli_may_be_huge() {
    let huge = Int::from(10).pow(30) + Int::from(7);
    for algebra in algebras() {
        let at_most = algebra.linear(&[(0, 1), (1, -2)], &-&huge, Comparison::AtMostZero).unwrap();
        for offset in -2..=2 {
            assert_eq!(at_most.contains(&[&huge + Int::from(10 + offset), 5.into()]), offset <= 0);
        }
        let equal = algebra.linear(&[(0, -1)], &huge, Comparison::Zero).unwrap();
        assert_eq!(equal, algebra.among(&[0], &[vec![huge.clone()]]).unwrap());
        if let Numeration::Base(base) = algebra.numeration() {
            let modulus = u64::from(base).pow(15) * 7;
            let congruent = algebra.divisible(&[(0, 1), (1, -1)], &Int::from(-3), modulus).unwrap();
            assert!(congruent.contains(&[&huge + Int::from(3 + 5 * modulus), huge.clone()]));
            assert!(!congruent.contains(&[&huge + Int::from(3 + modulus / 7), huge.clone()]));
        }
    }
}

#[test]
fn bit_relations_follow_the_machine() {
    for algebra in algebras().filter(|algebra| algebra.numeration().is_binary()) {
        for op in [BitOp::And, BitOp::Or, BitOp::Xor, BitOp::AndNot] {
            check(&algebra, &algebra.bits(op, 2, 0, 1).unwrap(), 3, 10, |x| {
                op.apply(x[2] as u64, x[0] as u64) == x[1] as u64
            });
        }
        let function = |function, value: &dyn Fn(u64) -> Option<u64>| {
            let relation = algebra.bit_function(function, 1, 0).unwrap();
            check(&algebra, &relation, 2, 70, |x| value(x[1] as u64) == Some(x[0] as u64));
        };
        function(BitFunction::LowestBit, &|x| Some(x & x.wrapping_neg()));
        function(BitFunction::HighestBit, &|x| Some(x.checked_ilog2().map_or(0, |place| 1 << place)));
        for kept in [Reduction::Modulo(1), Reduction::Modulo(3), Reduction::CappedAt(4)] {
            let count = |count: u32| kept.apply(count.into());
            function(BitFunction::Count(Tally::Popcount, kept), &|x| Some(count(x.count_ones())));
            function(BitFunction::Count(Tally::BitLength, kept), &|x| Some(count(64 - x.leading_zeros())));
            function(BitFunction::Count(Tally::TrailingZeros, kept), &|x| (x > 0).then(|| count(x.trailing_zeros())));
        }
    }
}

#[test]
fn witnesses_and_listings_are_in_order() {
    let mut rng = Rng::with_seed(3);
    for algebra in algebras() {
        let budget = algebra.budget();
        for _ in 0..30 {
            let mut set: Vec<Vec<i64>> =
                (0..rng.usize(0..9)).map(|_| (0..3).map(|_| rng.i64(0..30)).collect()).collect();
            let relation = algebra.among(&[0, 1, 2], &set.iter().map(|tuple| ints(tuple)).collect::<Vec<_>>()).unwrap();
            let least = set.iter().min_by_key(|&tuple| (tuple.iter().max(), tuple));
            assert_eq!(relation.least(budget).unwrap(), least.map(|tuple| ints(tuple)));
            assert_eq!(relation.greatest(1, budget).unwrap(), set.iter().map(|tuple| Int::from(tuple[1])).max());
            let trellis = Trellis::new(&relation);
            let places = trellis.overhang(&[], &[0, 1, 2], budget).unwrap().unwrap();
            let listed = Paths::new(&trellis, &[], places, budget).unwrap().first(&[2, 1, 0], 5, budget).unwrap();
            set.iter_mut().for_each(|tuple| tuple.reverse());
            set.sort();
            set.dedup();
            assert_eq!(listed, set.iter().take(5).map(|tuple| ints(tuple)).collect::<Vec<_>>());
        }
    }
}

#[test]
fn periodic_sequences_continue_for_ever() {
    let mut rng = Rng::with_seed(4);
    for algebra in algebras() {
        for _ in 0..6 {
            let (preperiod, period, saltus) = (rng.usize(0..5), rng.usize(1..5), rng.u64(0..3));
            let values: Vec<u64> = (0..preperiod + period).map(|_| rng.u64(0..6)).collect();
            let value = |n: u64| match n.checked_sub(preperiod as u64) {
                Some(past) => values[preperiod + past as usize % period] + past / period as u64 * saltus,
                None => values[n as usize],
            };
            let graph = algebra.periodic(&values, preperiod, saltus).unwrap();
            check(&algebra, &graph, 2, 30, |x| value(x[0] as u64) == x[1] as u64);
            let n = rng.u64(..1 << 60);
            assert_eq!(graph.evaluate(&[n.into()], algebra.budget()).unwrap(), Some(value(n).into()));
            let largest = values.iter().max().filter(|_| saltus == 0).map(|&largest| largest.into());
            assert_eq!(graph.greatest(1, algebra.budget()).unwrap(), largest);
        }
    }
}

#[test]
fn outputs_become_a_value_track() {
    let algebra = Algebra::new(Numeration::Base(2), Order::Msd, &Budget::unlimited());
    let graph = algebra.from_outputs(1, &[0, 1, 2, 0, 1, 2], &[Some(900), None, Some(0)]).unwrap();
    check(&algebra, &graph, 2, 9, |x| x[0] % 3 == 2 && x[1] == 0);
    assert_eq!(graph.evaluate(&[0.into()], algebra.budget()).unwrap(), Some(900.into()));
    assert_eq!(graph.evaluate(&[1.into()], algebra.budget()).unwrap(), None);
}

#[test]
fn bad_tables_are_refused() {
    for algebra in algebras().filter(|algebra| algebra.numeration().radix() == 2) {
        let message = |next: &[u32], accepting: &[bool]| algebra.from_table(1, next, accepting).unwrap_err().message();
        assert!(message(&[1, 1, 0, 0], &[true, false]).contains("padded"));
        assert!(message(&[0, 2, 0, 0], &[true, false]).contains("state 2"));
        assert!(message(&[0, 0, 0], &[true, false]).contains("one transition"));
        assert!(message(&[], &[]).contains("one transition"));
    }
}

#[test]
fn limits_stop_the_work() {
    let reason = |algebra: Algebra| algebra.divisible(&[(0, 1)], &Int::ZERO, 1_000_003).unwrap_err().stop_reason();
    let algebra = |budget: Budget| Algebra::new(Numeration::Base(2), Order::Msd, &budget);
    assert_eq!(reason(algebra(Budget::unlimited()).with_node_limit(1000)), Some(StopReason::OutOfReach));
    assert_eq!(reason(algebra(Budget::unlimited().with_steps(1000))), Some(StopReason::Steps));
}
