//! Where no proof is in reach, a conjecture is offered only if nothing speaks against it.

use super::*;

fn best(text: &str, budget: &Budget) -> (Option<Finding>, Option<String>) {
    sought(&Game::of(rules(text)), &VALUES, budget)
}

#[test]
fn a_formula_with_no_automaton_is_a_conjecture() {
    let best = best("position h(n) if n >= 1; h(n) -> h(n - d) for d in divisors(n)", &Budget::unlimited()).0.unwrap();
    assert_eq!((best.status(), text_of(best.law())), (Status::Conjectured, "value(h(n)) == trailing_zeros(n)".into()));
    assert!(best.checked_to() >= Some(1000));
}

#[test]
fn no_conjecture_ignores_a_size_that_the_rules_mention() {
    assert!(best("h(n) -> h(n - 1); h(n) -> h(n - 2) if isqrt(n) == 1e6", &Budget::unlimited()).0.is_none());
}

#[test]
fn values_that_grow_very_slowly_are_not_taken_for_constant() {
    for (text, truth) in
        [("h(n) -> h(m) for m in 0..isqrt(n) if m < n", 6), ("h(n) -> h(m) for m in 0..<bit_length(n)", 5)]
    {
        // The search for formulas is cut short.
        let offered = best(text, &Budget::unlimited().with_steps(80_000_000)).0;
        let offered = offered.map(|it| it.law().value(&[65_536.into()], &Budget::unlimited()).unwrap());
        assert!(offered.is_none_or(|value| value == truth.into()), "{text}");
    }
}

#[test]
fn a_refuted_guess_is_never_offered() {
    let (law, obstacle) = best(FAR_CHANGE, &Budget::unlimited());
    assert!(law.is_none() && obstacle.unwrap().contains("fails at h(1000000000"));
}

#[test]
fn with_no_law_an_analysis_says_what_it_tried_and_saw() {
    let found =
        Game::of(rules("h(n) -> h(n - r * r) for r in 1..isqrt(n)")).analyze(&[], &Budget::unlimited()).unwrap();
    assert!(
        found.laws.is_empty() && found.tried[0].contains("periods") && found.tried[0].contains("no proof is in reach")
    );
    let facts = &found.tables[0];
    assert!(facts.checked_to >= 1000 && facts.zeros > 100 && facts.largest.is_some(), "{facts}");
}
