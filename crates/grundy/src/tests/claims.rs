//! Claims are proved, refuted with the least counterexample, or checked to a size.

use grundy_core::Result;

use super::*;
use crate::ClaimReport;

fn try_to_decide(text: &str, claim: &str) -> Result<ClaimReport> {
    Ok(Game::of(rules(text)).analyze(&[claim], &Budget::unlimited())?.claims.remove(0))
}

pub fn decide(text: &str, claim: &str) -> ClaimReport {
    try_to_decide(text, claim).unwrap()
}

fn counterexample(text: &str, claim: &str) -> String {
    let values = decide(text, claim).counterexample.unwrap();
    values.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

const SQUARES: &str = "h(n) -> h(n - r * r) for r in 1..isqrt(n)";

#[test]
fn true_claims_are_proved() {
    for (text, claim) in [
        (NIM, "loses(h(a) + h(b) + h(c)) == (a ^ b ^ c == 0)"),
        (KAYLES, "wins(h(n)) if n > 0"),
        (TAKE_HALF, "loses(h(n)) == (n & n + 1 == 0)"),
        (LEGENDRE, "value(h(2 * n)) == (if value(h(n)) == 1 then 2 else 1) if n > 2"),
        ("misere; h(n) -> h(m) for m in 0..<n", "loses(h(n) + h(n)) if n > 1"),
        ("position h(n) if n > 3; h(n) -> h(n - 1)", "value(h(n)) == n % 2"),
        (NIM, "a + b >= a"),
    ] {
        assert_eq!(decide(text, claim).status, Status::Proved, "{claim}");
    }
}

#[test]
fn the_counterexample_is_the_least() {
    assert_eq!(counterexample(KAYLES, "value(h(n + 12)) == value(h(n)) if n >= 70"), "n=70");
    assert_eq!(counterexample(FAR_EXCEPTION, "value(h(n)) == n % 2"), "n=1000000000000");
    assert_eq!(counterexample(NIM, "value(h(b) + h(a)) != 1e9 + 1"), "b=463129089 a=536870912");
    assert_eq!(counterexample(SQUARES, "wins(h(b) + h(a)) if a != b"), "b=0 a=2");
}

#[test]
fn a_guess_that_cannot_be_repaired_still_refutes() {
    assert_eq!(counterexample(FAR_CHANGE, "value(h(n)) == n"), "n=1000000000000");
}

#[test]
fn without_a_law_a_claim_is_only_checked() {
    let report = decide(SQUARES, "wins(h(n * n)) if n > 0");
    assert!(report.status == Status::Conjectured && report.checked_to > Some(30), "{report:?}");
}

#[test]
fn a_claim_with_finitely_many_cases_is_proved_by_them() {
    assert_eq!(decide(SQUARES, "value(h(n)) < 20 if n < 500").status, Status::Proved);
    assert_eq!(decide(SQUARES, "loses(h(2))").status, Status::Proved);
    assert_eq!(decide(SQUARES, "wins(h(2))").status, Status::Refuted);
}

#[test]
fn only_the_very_formula_of_a_law_restates_it() {
    let (text, law) = ("h(n) -> h(n - t) for t in 100..1e12", "n % 1000000000100 / 100");
    assert_eq!(decide(text, &format!("value(h(m)) == {}", law.replace('n', "m"))).status, Status::Proved);
    for other in
        [format!("value(h(n + 1)) == {law}"), format!("1 + value(h(n)) == {law}"), format!("value(h(m)) == {law}")]
    {
        assert_eq!(decide(text, &other).status, Status::Refuted, "{other}");
    }
}

#[test]
fn a_claim_that_cannot_be_evaluated_is_bad_input() {
    let error = try_to_decide(NIM, "value(h(n)) >= [0, 1][n / 1e9]").unwrap_err();
    assert_eq!(error.stop_reason(), None, "{error}");
}
