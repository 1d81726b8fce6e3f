//! Conjectures are found where they are true, and withheld where a table would mislead.

use grundy_core::{Budget, Error, Int};
use grundy_discover::{Conjecture, conjecture, formula_of};
use grundy_kernel::{About, Subject};
use grundy_rules::Rules;

use crate::{game, tabulate};

/// The conjectures for some values, from tables that are small enough for the interpreter.
fn conjectures(text: &str) -> Vec<Conjecture> {
    let (rules, subject) = game(text, About::Value);
    let small = |rules: &Rules, subject: &Subject, side: usize, budget: &Budget| match side {
        ..=1024 => tabulate(rules, subject, side, &budget.attempt().with_steps(2_000_000)),
        _ => Err(Error::out_of_reach("too large for a test")),
    };
    conjecture(&rules, &subject, &small, &Budget::unlimited()).unwrap()
}

fn value(conjecture: &Conjecture, n: u64) -> Int {
    conjecture.law.value(&[n.into()], &Budget::unlimited()).unwrap()
}

#[test]
fn a_conjecture_is_tested_on_more_than_it_was_fitted_to() {
    let found = conjectures("position h(n) if n >= 1; h(n) -> h(n - d) for d in divisors(n)").remove(0);
    assert_eq!((formula_of(&found.law).unwrap().body().as_str(), found.checked_to), ("trailing_zeros(n)", 1023));
    assert!(found.evidence.starts_with("fitted up to 255 and checked up to 1023; it obeys the rules at"));
}

#[test]
fn large_params_become_variables() {
    let found = conjectures("param l = 123456789; param r = 987654321987; h(n) -> h(n - t) for t in l..min(r, n)");
    assert_eq!(formula_of(&found[0].law).unwrap().claim(), "value(h(n)) == n % (l + r) / l");
    assert_eq!(value(&found[0], 10u64.pow(18)), 3618.into());
}

#[test]
fn a_law_may_hold_only_for_params_with_the_same_remainder() {
    let with =
        |k: u64| conjectures(&format!("param half = {k}; param k = half + 0; h(n) -> h(n - t) for t in [1, 2, k]"));
    assert_eq!(value(&with(999_999_999)[0], 999_999_999), 3.into());
    assert_eq!(formula_of(&with(1_000_000_000)[0].law).unwrap().body(), "n % 3");
}

#[test]
fn a_size_beyond_the_table_is_not_ignored() {
    let found = conjectures("h(n) -> h(n - 1); h(n) -> h(n - 2) if n == 10 ** 12");
    assert_eq!([12, 10u64.pow(12), 10u64.pow(18)].map(|n| value(&found[0], n)), [0, 2, 1].map(Int::from));
}

#[test]
fn tables_that_mislead_give_no_conjecture() {
    for late in [
        "h(n) -> h(n - 2) if n > 1e15 and is_prime(n - 1)",
        "h(n) -> h(n) if n == 1e12",
        "h(n) -> h(n - 2) if bit_length(n) == 40",
        "h(n) -> h(n - 2) if n / 50 / 50 / 50 / 50 == 50",
        // No constant gives this one away, so only the rules at large sizes do.
        "h(n) -> h(n - 2) if bit_length(n) - 9 - 9 - 9 > 9",
    ] {
        assert!(conjectures(&format!("h(n) -> h(n - 1); {late}")).is_empty(), "{late}");
    }
}

#[test]
fn mentioned_sizes_allow_for_what_shrinks_a_field() {
    for (guard, least, most) in [
        ("n % 3 == 1", 3u64, 3u64),
        ("n in [5, 20000]", 20_000, 20_000),
        ("n >> 40 > 0", 1 << 40, 1 << 41),
        ("n / 1000 / 1000 > 5000", 5_000_000_000, 5_000_000_000),
        ("isqrt(n) == 1e6", 1_000_000_000_000, 1_000_000_000_000),
        ("digits(n) == 33", 1 << 33, 1 << 33),
        ("popcount(n) % 2 == 0", 2, 4),
    ] {
        let rules = Rules::from_text(&format!("fn digits(x) = bit_length(x); h(n) -> h(n - 1) if {guard}")).unwrap();
        assert!((least.into()..=most.into()).contains(&rules.mentions().largest), "{guard}");
    }
}
