//! The ways in which a proof by digit automata can go wrong without anyone noticing.

use grundy_core::{Error, StopReason};

use super::*;

/// Where the law is refuted, or `None` if it is proved.
fn refuted_at(rules: &Rules, law: Law) -> Option<String> {
    match check(rules, &[law], &Budget::unlimited()).unwrap() {
        Verdict::Proved(_) => None,
        Verdict::Refuted(refutation) => Some(rules.show(&refutation.position).to_string()),
    }
}

fn judge(text: &str, law: &str) -> Option<String> {
    let rules = rules(text);
    refuted_at(&rules, formula(&rules, About::Value, law))
}

fn objection(text: &str, law: &str) -> Error {
    let rules = rules(text);
    check(&rules, &[formula(&rules, About::Value, law)], &Budget::unlimited()).unwrap_err()
}

#[test]
fn a_hidden_number_may_be_longer_than_the_fields() {
    assert_eq!(judge("h(n) -> h(n - 1) if any(m > 100 * n for m in 0..1000 * n)", "n % 2"), None);
    let rules = rules("h(n) -> coin(a) for a in 0..<100 * n; coin(n) -> coin(a) for a in 0..<n");
    assert_eq!(proved(&rules, &VALUES).value(&[7.into()], &Budget::unlimited()), Ok(700.into()));
}

#[test]
fn an_automaton_that_counts_leading_zeros_is_refused() {
    assert!(OutputAutomaton::new(Numeration::Base(2), 1, false, vec![1, 1, 0, 0], vec![0, 1]).is_err());
}

#[test]
fn a_law_must_give_every_part_a_value() {
    let rules = rules("h(n) -> h(n - 1) if n & 1 == 1");
    let nothing = OutputAutomaton::new(Numeration::Base(2), 1, true, vec![0; 4], vec![0]).unwrap();
    assert_eq!(refuted_at(&rules, stated(&rules, About::Value, |_| Body::Automaton(nothing))).unwrap(), "h(0)");
    let with_a_gap = Period::new(0, 0, vec![None, Some(1)]).unwrap();
    assert_eq!(refuted_at(&rules, stated(&rules, About::Value, |_| Body::Period(with_a_gap))).unwrap(), "h(0)");
    assert_eq!(judge(NIM, "if n == 5 then -1 else n").unwrap(), "h(5)");
}

#[test]
fn a_law_must_give_only_one_value() {
    let rules = rules("position h(n)");
    let everything = OutputAutomaton::new(Numeration::Base(2), 1, true, vec![0; 4], vec![1]).unwrap();
    assert_eq!(refuted_at(&rules, stated(&rules, About::Value, |_| Body::Automaton(everything))).unwrap(), "h(0)");
}

#[test]
fn loops_are_reported_with_the_looping_move() {
    let at_zero = objection("h(n) -> h(n - 1); h(n) -> 2 * h(n / 2) if n % 2 == 0", "n % 2");
    assert!(at_zero.message().contains("h(0) -> h(0)"), "{at_zero}");
    let far_out = objection("h(n) -> h(n - 1); h(n) -> h(n + 2) if n == 1e12", "n % 2");
    assert!(far_out.message().contains("h(1000000000002)"), "{far_out}");
    assert_eq!(objection("a(n) -> b(n) if n > 5; b(n) -> a(n) if n % 7 == 0", "0").stop_reason(), None);
}

#[test]
fn play_that_rises_is_not_taken_for_a_loop() {
    assert_eq!(judge("up(n) -> up(n + 1) if n < 30", "if n < 30 then n % 2 else 0"), None);
    assert_eq!(judge("p(x, n) -> p(x + 1, n) if x < n", "if x < n then (n - x) % 2 else 0"), None);
    assert_eq!(judge("p(a, b) -> p(a - 1, 3 * b + 5)", "a % 2"), None);
    let by_turns = rules("a(n) -> b(n + 3); b(n) -> a(n - 4); b(n) -> b(n - 2)");
    assert_follows_the_rules(&by_turns, &proved(&by_turns, &VALUES), 500);
    assert_eq!(objection("a(n) -> b(n + 3); b(n) -> a(n - 3)", "0").stop_reason(), None);
    assert_eq!(objection("h(n) -> h(n + 1)", "n % 2").stop_reason(), Some(StopReason::OutOfReach));
}

#[test]
fn run_time_errors_are_found_at_any_size() {
    let index = objection("h(n) -> h(n - [1, 1][n / 1e12])", "n % 2");
    assert!(index.stop_reason().is_none() && index.message().contains("2000000000000"), "{index}");
    let division = objection("h(n) -> h(n - 1) if 1 / (if n == 1e9 then 0 else 1) > 0", "n % 2");
    assert_eq!(division.stop_reason(), None, "{division}");
}

#[test]
fn a_fault_counts_only_where_play_reaches_it() {
    let is_fault = |text: &str, size: &str| {
        let (game, budget) = (Game::of(rules(text)), Budget::unlimited().with_steps(30_000_000));
        game.solve(&[size], &crate::SolveOptions::value_only(), &budget).is_err()
    };
    let far_loop = "h(n) -> h(n - 1); h(n) -> h(n) if n == 1e12";
    assert!(is_fault(far_loop, "1e18") && !is_fault(far_loop, "1e11"));
    assert!(!is_fault("h(n) -> h(n - 2); h(n) -> h(n) if n == 5", "1e18"));
    assert_eq!(Game::of(rules(far_loop)).analyze(&[], &Budget::unlimited()).unwrap_err().stop_reason(), None);
}

#[test]
fn obligations_are_over_the_parts_that_exist() {
    assert_eq!(judge("position h(n) if n >= 4; h(n) -> h(n - 1)", "if n < 4 then 9 else n % 2"), None);
    assert_eq!(judge("position h(n) if n != 1e9; h(n) -> h(n - 1)", "n % 2").unwrap(), "h(1000000001)");
}

#[test]
fn a_negative_field_is_no_move() {
    assert_eq!(judge("h(n) -> h(n - 3) if n & 0 == 0", "n / 3 % 2"), None);
}

#[test]
fn negative_terms_divide_and_mask_as_in_the_interpreter() {
    for guard in
        ["(n - 3) % 2 != 1", "not ((n - 3) % 2 == 1)", "(n - 9) / 4 % 3 == 1", "(n - 20) & 6 == 2", "(5 - n) ^ 3 < -7"]
    {
        let rules = rules(&format!("h(n) -> h(n - 2); h(n) -> h(n - 1) if {guard}"));
        assert_follows_the_rules(&rules, &proved(&rules, &VALUES), 1000);
    }
}

#[test]
fn a_proof_covers_only_its_own_params() {
    let (law, even) = (proved(&rules(LEGENDRE), &VALUES), rules(&LEGENDRE.replace('3', "2")));
    assert_eq!(refuted_at(&even, stated(&even, About::Value, |_| law.body().clone())).unwrap(), "h(2)");
}

#[test]
fn moves_are_counted_as_the_language_counts_them() {
    let rules = "h(n) -> h(n - 1) for copy in 1..3; h(n) -> h(n - 1) let unused = n / 2";
    let report = claims::decide(rules, "winning_moves(h(n)) == 4 * (n % 2) if n < 50");
    assert_eq!(report.status, Status::Proved);
}

#[test]
fn a_guess_that_stays_the_same_for_a_while_is_no_proof() {
    let game = Game::of(rules("h(n) -> h(n - 1); h(n) -> h(n / d) for d in [2, 3] if n > 0"));
    let (law, obstacle) = sought(&game, &VALUES, &Budget::unlimited().with_steps(20_000_000));
    assert!(law.is_none() && obstacle.is_some());
}

#[test]
fn a_law_of_other_rules_or_of_too_few_kinds_is_refused() {
    let law = formula(&rules("p(a, b) -> p(a - 1, b)"), About::Value, "a % 2");
    assert_eq!(check(&rules(NIM), &[law], &Budget::unlimited()).unwrap_err().stop_reason(), None);
    assert!(objection("a(n) -> b(n); b(n) -> b(n - 1)", "1 - n % 2").message().contains("b(n)"));
}
