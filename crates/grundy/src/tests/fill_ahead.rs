//! A loop that climbs through a table finds most of it filled.

use super::*;

/// Compares each part with the definition, and returns how many were not yet in the table.
fn misses(text: &str, parts: impl Iterator<Item = [u64; 2]>) -> usize {
    let (rules, budget) = (rules(text), Budget::unlimited());
    let (impartial, mut reference) = (rules.impartial().unwrap(), Reference::new(&rules, &budget));
    Game::of(rules.clone()).with_solver(&budget, |solver| {
        solver.limits.accepts = Status::Computed;
        let is_miss = |part: &Part| {
            let was_known = solver.store.exact.values(impartial).known(part).is_some();
            assert_eq!(solver.part_value(impartial, part), reference.part_value(part).map(Into::into));
            !was_known
        };
        parts.map(|fields| Part::of_ints(0, fields)).filter(is_miss).count()
    })
}

#[test]
fn a_loop_through_a_box_finds_most_parts_filled() {
    let rules = "p(a, b) -> p(a - t, b) for t in 1..3; p(a, b) -> p(a - t, b - 2 * t) for t in 1..2";
    assert!(misses(rules, (0..120).flat_map(|b| (0..120).map(move |a| [a, b]))) < 1000);
    assert!(misses(rules, (0..170).flat_map(|b| (0..=b).map(move |a| [a, b]))) < 1000);
}

#[test]
fn a_fault_that_the_loop_never_reaches_does_not_stop_it() {
    let rules = "p(a, b) -> p(a - 1, b); p(a, b) -> p(a, b - 1); p(a, b) -> p(a, b) if a == 40";
    assert!(misses(rules, (0..40).flat_map(|b| (0..40).map(move |a| [a, b]))) > 0);
}
