//! Each sort of game that has a law gets it, and the law survives being checked afresh.

use grundy_core::Periodicity;
use grundy_kernel::Form;

use super::*;

fn assert_proved(text: &str, goal: Need, side: usize) -> Proved {
    let rules = rules(text);
    let law = proved(&rules, &goal);
    assert_follows_the_rules(&rules, &law, side);
    assert!(matches!(check(&rules, &law.premises(), &Budget::unlimited()), Ok(Verdict::Proved(_))), "{text}");
    law
}

#[test]
fn values_of_one_field() {
    let chocolate = "h(n) -> h(a) + h(c) for a in 0..<n for c in 0..<n - a";
    let lasker = "h(n) -> h(m) for m in 0..<n; h(n) -> h(a) + h(n - a) for a in 1..n / 2";
    let gaps = "position h(n) if n % 3 != 1; h(n) -> h(n - s) for s in [1, 2, 5]";
    let with_a_function = "fn step(n) = [1, 3, 2][n % 3]; h(n) -> h(n - step(n)); h(n) -> h(n - max(1, n & 5))";
    for (text, side) in [(LEGENDRE, 5000), (MARK, 5000), (KAYLES, 200), (gaps, 2000), (with_a_function, 2000)] {
        assert_proved(text, VALUES, side);
    }
    for text in [chocolate, lasker, MOCK_TURTLES] {
        assert_proved(text, VALUES, 70);
    }
}

#[test]
fn the_base_comes_from_the_rules() {
    let thirds = assert_proved("h(n) -> h(n - 1); h(n) -> h(n / 3) if n > 0", VALUES, 5000);
    assert_eq!(thirds.numeration(), Some(Numeration::Base(3)));
    let wythoff = "p(a, b) -> p(a - t * x, b - t * y) for t in 1..a + b for x in [0, 1] for y in [0, 1] if x + y > 0";
    let fibonacci_nim = "h(n, cap) -> h(n - t, 2 * t) for t in 1..min(n, cap)";
    for text in [wythoff, fibonacci_nim] {
        assert_eq!(assert_proved(text, Need::Outcome(vec![0]), 40).numeration(), Some(Numeration::Fibonacci));
    }
}

#[test]
fn outcomes_where_the_values_have_no_automaton() {
    assert_eq!(assert_proved(TAKE_HALF, Need::Outcome(vec![0]), 600).subject().about(), About::Outcome);
}

#[test]
fn several_kinds_are_proved_together() {
    let text =
        "a(n) -> b(n); a(n) -> a(n / 2) + coin() if n > 0; b(n) -> a(n - 1); b(n) -> b(n - 2); coin() -> nothing";
    assert_eq!(assert_proved(text, VALUES, 3000).premises().len(), 3);
}

#[test]
fn independent_fields_are_solved_apart() {
    let text = "p(a, b, c) -> p(a - t, b, c) for t in 1..17; p(a, b, c) -> p(a, b / 3, c) if b > 0
                p(a, b, c) -> p(a, b - 1, c); p(a, b, c) -> p(a, b, x) for x in 0..<c";
    assert!(matches!(assert_proved(text, VALUES, 12).body(), Body::Xor(factors) if factors.len() == 3));
}

#[test]
fn misere_sums() {
    assert_proved(&format!("misere; {NIM}"), Need::Outcome(vec![0, 0, 0]), 9);
    assert_proved(
        "misere; a(n) -> a(n - s) for s in 1..2; a(n) -> nothing if n == 3; b(n) -> b(n - 1)",
        Need::Outcome(vec![0, 1]),
        30,
    );
}

#[test]
fn exceptions_are_repaired_at_any_size() {
    let law = assert_proved(FAR_EXCEPTION, VALUES, 100);
    let trillion = Int::from(10).pow(12);
    let values = (-2..4).map(|offset| law.value(&[&trillion + offset], &Budget::unlimited()).unwrap());
    assert_eq!(values.collect::<Vec<_>>(), [0, 1, 2, 0, 1, 0].map(Int::from));
    assert_proved("h(n) -> h(n - 1) if n != 1001; h(n) -> h(n / 2) if n > 0", VALUES, 40_000);

    let law = assert_proved(&format!("{NIM} if n != 1e12 or m != 5"), VALUES, 100);
    let values = (-1..3).map(|offset| law.value(&[&trillion + offset], &Budget::unlimited()).unwrap());
    assert_eq!(values.collect::<Vec<_>>(), [&trillion - 1, 5.into(), trillion.clone(), &trillion + 1]);
}

#[test]
fn periods_are_the_least() {
    let periodicity = |text: &str| every_law(&rules(text))[0].law().periodicity().unwrap();
    let period = |preperiod, period, saltus| Periodicity { preperiod, period, saltus };
    assert_eq!(periodicity(KAYLES), period(71, 12, 0));
    assert_eq!(periodicity("h(n) -> h(n - 1); h(n) -> h(n - 2) if n % 4 == 2"), period(2, 4, 0));
    assert_eq!(periodicity("h(n) -> h(m) for m in 0..<n if m % 2 != n % 2"), period(0, 2, 0));
    assert_eq!(periodicity(FAR_EXCEPTION), period(1_000_000_000_001, 2, 0));
}

#[test]
fn readable_formulas_are_proved_and_come_first() {
    for text in [LEGENDRE, MOCK_TURTLES] {
        let rules = rules(text);
        let laws = every_law(&rules);
        assert_eq!(
            laws.iter().map(|finding| finding.law().form()).collect::<Vec<_>>(),
            [Form::Formula, Form::Automaton]
        );
        let Finding::Proved(best) = &laws[0] else { panic!("{text}") };
        assert_follows_the_rules(&rules, best, 70);
        assert!(matches!(check(&rules, &best.premises(), &Budget::unlimited()), Ok(Verdict::Proved(_))), "{text}");
        assert_eq!(claims::decide(text, &text_of(best)).status, Status::Proved);
    }
}

#[test]
fn a_period_with_a_late_exception_reads_as_a_formula() {
    let rules = rules("h(n) -> h(n - 1); h(n) -> 2 * h(n / 2) if n > 0 and n % 2 == 0; h(n) -> h(n - 2) if n == 17000");
    let laws = every_law(&rules);
    assert_eq!((laws[0].law().form(), laws[1].law().form()), (Form::Period, Form::Formula));
    assert!(text_of(laws[1].law()).contains("17000"), "{}", text_of(laws[1].law()));
}

#[test]
fn an_automaton_whose_states_no_plain_table_shows_is_found() {
    let rules = rules("h(n) -> h(n - 3); h(n) -> h(n - 8); h(n) -> h(n / 2) if n > 0");
    let law = proved(&rules, &VALUES);
    assert!(matches!(law.body(), Body::Automaton(automaton) if automaton.states() == 311));
    assert_follows_the_rules(&rules, &law, 3000);
}

#[test]
fn a_vast_interval_has_a_law_that_can_be_checked_and_claimed() {
    let (text, budget) = ("h(n) -> h(n - t) for t in 1000..1e12", Budget::unlimited());
    let (rules, claim) = (rules(text), "value(h(n)) == n % 1000000001000 / 1000");
    let law = proved(&rules, &VALUES);
    assert_eq!(text_of(&law), claim);
    assert_eq!(claims::decide(text, claim).status, Status::Proved);
    assert!(matches!(check(&rules, &law.premises(), &budget), Ok(Verdict::Proved(_))));
    let wrong = formula(&rules, About::Value, "n % 1000000001001 / 1000");
    assert!(!matches!(check(&rules, &[wrong], &budget), Ok(Verdict::Proved(_))));
}

#[test]
fn an_automaton_can_be_made_of_any_law() {
    let rules = rules(MOCK_TURTLES);
    for text in ["2 * n + 1 - popcount(n) % 2", "n % 7 / 2"] {
        let (law, budget) = (formula(&rules, About::Value, text), Budget::unlimited());
        let automaton = law.output_automaton(&rules, &budget).unwrap();
        assert!(
            (0..300)
                .map(|n| [Int::from(n)])
                .all(|n| automaton.value(&n, &budget).unwrap() == law.value(&n, &budget).ok())
        );
    }
}

#[test]
fn stopped_work_goes_on_from_where_it_was() {
    let (game, mut steps) = (Game::of(rules(MOCK_TURTLES)), 1);
    while sought(&game, &VALUES, &Budget::unlimited().with_steps(steps)).0.is_none() {
        steps *= 4;
    }
    assert!((2..1 << 24).contains(&steps));
}

#[test]
fn a_recurrence_suggests_its_base() {
    let law = assert_proved("h(n) -> h(n / d) for d in [3, 4] if n > 0", VALUES, 3000);
    assert_eq!(law.premise().numeration(), Some(Numeration::Base(12)));
}

#[test]
fn a_guard_that_changes_no_move_loses_no_proof() {
    let fields =
        "position p(a, b) if a + b >= 0; p(a, b) -> p(a, b - k) for k in 1..16; p(a, b) -> p(a - k, b) for k in 1..16";
    assert!(matches!(assert_proved(&format!("{fields} if a + b > 0"), VALUES, 40).body(), Body::Xor(_)));
    let octal = "h(n) -> nothing if n == 1; h(n) -> h(n - 2) if n > 2; h(n) -> h(a) + h(n - 2 - a) for a in 1..n - 3";
    let law = assert_proved(&format!("{octal} if n & 3 != 5"), VALUES, 200);
    assert!(law.method().contains("Guy and Smith"), "{}", law.method());
}

#[test]
fn a_guard_that_changes_one_far_move_or_may_fail_is_kept() {
    let budget = &Budget::unlimited();
    for guard in ["a + b != 1e15", "a + b > 16", "[1, 2][a / 1e12] > 0", "b != 7 or k != 3"] {
        let rules = rules(&format!("p(a, b) -> p(a, b - 1); p(a, b) -> p(a - k, b) for k in 1..16 if {guard}"));
        let found = Proved::without_idle_guards(&rules, 0, grundy_core::StepBudget { steps: 1 << 24, budget });
        assert!(found.unwrap().is_none(), "{guard}");
    }
}
