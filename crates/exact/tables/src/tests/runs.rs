//! Values by runs, beside tables and the interpreter.

use fastrand::Rng;
use grundy_core::Budget;
use grundy_rules::{Part, Reference};

use super::{moves_by_definition, rules, table, tables_of};

/// Each `C` is a small constant. Most give long runs, and a few spoil them.
const RULES: &[&str] = &[
    "h(n) -> h(m) for m in n / (C + 2)..n / (C + 1) if m < n",
    "h(n) -> h(n - t) for t in n / 2 + C..n",
    "h(n) -> h(n - t) for t in 2 * n / 3 + 1..n - n / (C + 4)",
    "h(n) -> h(m - C) for m in 0..isqrt(C * n) if m < n",
    "h(n) -> h(m) for m in 0..<n if m * m * C <= n <= m ** 3",
    "h(n) -> h(m) for m in isqrt(isqrt(n))..isqrt(n) if m < n <= m ** 4",
    "h(n) -> h(m) for m in C..n / 3 if m != 20 * C",
    "h(n) -> h(n / d) for d in 2..C + 1 if n > 0",
    "h(n) -> h(n / d) for d in [7, C + 1] if n > 0",
    "h(n) -> C * h(n / 3) + h(n / 5 - C) if n > C",
    "h(n) -> if n < 100 * C then nothing else h(n / 2)",
    "h(n) -> h(n - 1) if n == 111 * C",
    "h(n) -> h(n / 2) if n % 3 == 1",
    "h(n) -> h(2 * m) for m in 0..<n / 5",
];

#[test]
fn runs_have_the_values_and_moves_that_the_rules_give() {
    let (budget, mut reached) = (Budget::unlimited(), 0);
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let lines = Vec::from_iter((0..random.u8(1..4)).map(|_| RULES[random.usize(..RULES.len())])).join("\n");
        let text: String = lines.chars().map(|c| if c == 'C' { random.char('1'..='5') } else { c }).collect();
        let (rules, heap) = (rules(&text), |size: u64| Part::of_ints(0, [size]));
        let mut runs = tables_of(&rules);
        reached += usize::from(runs.by_runs(&heap(1 << 20), &budget).unwrap().is_some());
        for (size, value) in (0..).zip(table(&mut tables_of(&rules), &[5000], &budget).unwrap()) {
            assert!(runs.known(&heap(size)).is_none_or(|known| Some(known) == value), "heap {size} of\n{text}");
        }
        let (part, mut search) = (heap(random.u64(..150)), Reference::new(&rules, &budget));
        for target in 0..3 {
            let wanted = moves_by_definition(&rules, &part, target, 3, &mut search);
            let found = runs.moves_to(&part, target, 3, &mut |part: &Part| search.part_value(part), &budget);
            assert_eq!(found, Ok(wanted), "moves of {part:?} in\n{text}");
        }
    }
    assert!(reached > 50, "only {reached} games had long runs");
}

#[test]
fn taking_at_least_half_is_worth_the_number_of_bits() {
    let mut tables = tables_of(&rules("h(n) -> h(n - t) for t in (n + 1) / 2..n if t > 0"));
    let (budget, part) = (Budget::unlimited().with_steps(10_000_000), Part::of_ints(0, [10u64.pow(18)]));
    assert_eq!(tables.by_runs(&part, &budget), Ok(Some(60)));
    let moves = tables.moves_to(&part, 41, 1, &mut |part| panic!("{part:?} went to the fallback"), &budget).unwrap();
    assert_eq!((moves.count, &moves.first[0].result), (1 << 40, &Part::of_ints(0, [(1u64 << 41) - 1]).into()));
}

#[test]
fn runs_end_before_an_error_or_a_loop() {
    for rule in
        ["h(n) -> h(n / 2 + 0 * (7 / (n - 1e12))) if n > 0", "h(n) -> h(n / 2) if n > 0; h(n) -> h(n) if n == 1e12"]
    {
        let mut tables = tables_of(&rules(rule));
        let mut value = |size: u64| tables.by_runs(&Part::of_ints(0, [size]), &Budget::unlimited());
        assert_eq!((value(10u64.pow(12) - 1), value(10u64.pow(12))), (Ok(Some(0)), Ok(None)), "{rule}");
    }
}
