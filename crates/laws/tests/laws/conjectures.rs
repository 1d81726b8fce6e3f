//! Where no proof is in reach, a conjecture is offered only if nothing speaks against it.

use grundy_core::Status;

use super::*;

#[test]
fn a_formula_with_no_automaton_is_a_conjecture() {
    let rules = rules("position h(n) if n >= 1; h(n) -> h(n - d) for d in divisors(n)");
    let (hunt, end) = hunted(&rules, &Goal::Values(0));
    let best = hunt.best(&Goal::Values(0)).unwrap();
    assert_eq!((end, best.status()), (Advance::Exhausted, Status::Conjectured));
    assert_eq!(best.law().claim().unwrap(), "value(h(n)) == trailing_zeros(n)");
    assert!(best.checked_to() >= Some(1000) && hunt.proved(&Goal::Values(0)).is_none());
}

#[test]
fn no_conjecture_ignores_a_size_that_the_rules_mention() {
    let rules = rules("h(n) -> h(n - 1); h(n) -> h(n - 2) if isqrt(n) == 1e6");
    assert!(hunted(&rules, &Goal::Values(0)).0.laws().is_empty());
}

#[test]
fn values_that_grow_very_slowly_are_not_taken_for_constant() {
    let budget = Budget::unlimited();
    for (text, truth) in
        [("h(n) -> h(m) for m in 0..isqrt(n) if m < n", 6), ("h(n) -> h(m) for m in 0..<bit_length(n)", 5)]
    {
        let mut hunt = Hunt::new(&rules(text));
        for _ in 0..3 {
            // The search for formulas, which ends the last round, is cut short.
            let _ = hunt.advance(&Goal::Values(0), &budget.attempt().with_steps(40_000_000));
        }
        let offered = hunt.best(&Goal::Values(0)).map(|it| it.law().value(&[65_536.into()], &budget).unwrap());
        assert!(offered.is_none_or(|value| value == truth.into()), "{text}");
    }
}

#[test]
fn a_refuted_guess_is_never_offered() {
    let (hunt, end) = hunted(&rules(FAR_CHANGE), &Goal::Values(0));
    assert!(end == Advance::Exhausted && hunt.laws().is_empty());
    assert!(hunt.obstacle(&Goal::Values(0)).unwrap().contains("fails at h(1000000000"));
}

#[test]
fn with_no_law_the_hunt_says_what_it_tried_and_saw() {
    let (hunt, end) = hunted(&rules("h(n) -> h(n - r * r) for r in 1..isqrt(n)"), &Goal::Values(0));
    assert!(end == Advance::Exhausted && hunt.laws().is_empty());
    assert!(
        hunt.tried()[0].contains("periods")
            && hunt.obstacle(&Goal::Values(0)).unwrap().contains("no proof is in reach")
    );
    let facts = &hunt.tables()[0];
    assert!(facts.checked_to >= 1000 && facts.zeros > 100 && facts.largest.is_some(), "{facts}");
}
