//! MONA's verdicts on exported proofs, and Graphviz's on exported graphs.

use std::process::Command;

use grundy_core::{Budget, Source, StopReason};
use grundy_export::{dot, mona};
use grundy_kernel::{About, Body, Law, Numeration, OutputAutomaton, Subject};
use grundy_rules::Rules;

use crate::*;

fn run_on(command: &mut Command, text: &str) -> Option<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    output_of(command.arg(file.path()))
}

fn assert_verdict(rules: &Rules, laws: &[Law], is_valid: bool) {
    let text = mona(rules, laws, &Budget::unlimited()).unwrap();
    // MONA succeeds on a false formula too.
    let Some(said) = run_on(Command::new("mona").arg("-q"), &text) else { return };
    let verdict = (said.contains("Formula is valid"), said.contains("A counter-example"));
    assert_eq!(verdict, (is_valid, !is_valid), "{}\n{said}", text_of(&laws[laws.len() - 1]));
}

#[test]
fn mona_accepts_proofs() {
    let even = Rules::new(Source::new("rules", LEGENDRE), &[("k".into(), "2".into())], &Budget::unlimited()).unwrap();
    let two_kinds = "a(n) -> b(n); b(n) -> a(n - 1); b(n) -> a(n - 2)";
    let games = [LEGENDRE, CHOCOLATE, LASKER, MARK, MOCK_TURTLES, two_kinds].map(rules).into_iter().chain([even]);
    for (rules, about) in games.map(|rules| (rules, About::Value)).chain([(rules(TAKE_HALF), About::Outcome)]) {
        let premises = proved(&rules, about).premises();
        assert_verdict(&rules, &premises, true);
        let as_automaton = |law: &Law| {
            Law::new(law.subject().clone(), Body::Automaton(law.output_automaton(&rules, &Budget::unlimited()).ok()?))
                .ok()
        };
        assert_verdict(&rules, &premises.iter().filter_map(as_automaton).collect::<Vec<_>>(), true);
    }
}

#[test]
fn mona_judges_stated_formulas() {
    let late = "h(n) -> h(n - 1); h(n) -> h(n - 2) if n == 1e6";
    for (game, about, body, is_valid) in [
        (CHOCOLATE, About::Value, "if n == 1000 then 0 else n", false),
        (CHOCOLATE, About::Value, "[0, 1, 2][n]", false),
        (LASKER, About::Value, "n", false),
        (late, About::Value, "n % 2", false),
        (late, About::Value, "if n < 1e6 then n % 2 else if n == 1e6 then 2 else (n + 1) % 2", true),
        (MOCK_TURTLES, About::Value, "2 * n + 1 - popcount(n) % 2", true),
        (MOCK_TURTLES, About::Value, "2 * n + popcount(n) % 2", false),
        (MARK, About::Outcome, "n == 0 or trailing_zeros(n) % 2 == 1", true),
        (MARK, About::Outcome, "n == 0 or bit_length(n) % 2 == 0", false),
        (TAKE_HALF, About::Outcome, "lowbit(n + 1) == n + 1", true),
        ("misere; h(n) -> h(n - t) for t in 1..2", About::Outcome, "n % 3 == 1", true),
        ("misere; h(n) -> h(n - t) for t in 1..2", About::Outcome, "n % 3 == 0", false),
        ("h(n) -> h(n - [1, 1][n % 2 + (n == 77)])", About::Value, "n % 2", false),
    ] {
        let rules = rules(game);
        assert_verdict(&rules, &[stated(&rules, about, body)], is_valid);
    }
}

#[test]
fn mona_judges_recurrences_and_automata() {
    let rules = rules(LEGENDRE);
    let automaton = proved(&rules, About::Value).premises().remove(0);
    for (even, is_valid) in [("value(heap(n / 2)) % 2 + 1", true), ("value(heap(n / 2)) + 1", false)] {
        let body = format!("if n < 5 then [0, 1, 0, 1, 2][n] else if n % 2 == 1 then 0 else {even}");
        assert_verdict(&rules, &[automaton.clone(), stated(&rules, About::Value, &body)], is_valid);
    }
    let parity = OutputAutomaton::new(Numeration::Base(2), 1, false, vec![0, 1, 0, 1], vec![0, 1]).unwrap();
    assert_verdict(
        &rules,
        &[Law::new(Subject::new(&rules, 0, About::Value).unwrap(), Body::Automaton(parity)).unwrap()],
        false,
    );
}

fn assert_refusal(rules: &Rules, law: Law, reason: &str) {
    let error = mona(rules, &[law], &Budget::unlimited()).unwrap_err();
    assert!(error.stop_reason() == Some(StopReason::OutOfReach) && error.message().contains(reason), "{error}");
}

#[test]
fn what_mona_cannot_check_is_refused_with_its_reason() {
    let divisors = "position h(n) if n >= 1; h(n) -> h(n - d) for d in divisors(n)";
    let splitting = "misere; h(n) -> h(a) + h(n - 1 - a) for a in 0..<n";
    for (game, about, body, reason) in [
        (divisors, About::Value, "trailing_zeros(n)", "the rules of `h` cannot be written for MONA"),
        (divisors, About::Value, "trailing_zeros(n)", "`divisors(n)`"),
        (MARK, About::Value, "trailing_zeros(n)", "trailing_zeros(n)` cannot be written for MONA: a count of bits"),
        (MARK, About::Value, "n * n", "cannot be written for MONA: no automaton in base 2 follows `n * n`"),
        (MARK, About::Value, "if n < 2 then n else value(heap(n / 2))", "the law is a recurrence"),
        ("h(n) -> h(n + 1)", About::Value, "n % 2", "a proof that play ends: none of"),
        ("a(n) -> b(n); b(n) -> b(n - 1)", About::Value, "n % 2", "depends on the values of `b`"),
        (splitting, About::Outcome, "n == 1", "depends on the outcomes of `h + h`"),
    ] {
        let rules = rules(game);
        assert_refusal(&rules, stated(&rules, about, body), reason);
    }
    let wythoff = rules(WYTHOFF);
    assert_refusal(&wythoff, proved(&wythoff, About::Outcome).premises().remove(0), "MONA reads base 2");
}

#[test]
fn an_automaton_far_too_large_for_mona_is_refused() {
    let (rules, modulus) = (rules(MARK), 4099);
    let next = (0..2 * modulus).map(|doubled| doubled % modulus).collect();
    let outputs = (0..modulus).map(|remainder| u32::from(remainder > 0)).collect();
    let multiples = OutputAutomaton::new(Numeration::Base(2), 1, false, next, outputs).unwrap();
    let law = Law::new(Subject::new(&rules, 0, About::Outcome).unwrap(), Body::Automaton(multiples)).unwrap();
    assert_refusal(&rules, law, "4099 states");
}

#[test]
fn a_budget_that_runs_out_is_no_obstacle() {
    let (rules, budget) = (rules(MARK), Budget::unlimited());
    budget.cancel();
    let error = mona(&rules, &[stated(&rules, About::Value, "n % 3")], &budget).unwrap_err();
    assert_eq!(error.stop_reason(), Some(StopReason::Cancelled));
}

#[test]
fn graphviz_reads_each_state() {
    let rules = rules("h(n) -> h(n - t) for t in 1..2 # \"]; \\");
    let text = dot(&rules, &stated(&rules, About::Value, "n % 3"), &standing(), &Budget::unlimited()).unwrap();
    assert!(text.contains("s1 [label = \"1\"];\n    s1 -> s0 [label = \"1\"];"), "{text}");
    if let Some(layout) = run_on(Command::new("dot").arg("-Tplain"), &text) {
        assert_eq!(
            layout.lines().filter(|line| line.starts_with("node s") && !line.starts_with("node start")).count(),
            3
        );
    }
}
