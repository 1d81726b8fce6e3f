//! The search for a law of a whole problem.

use grundy_core::{Budget, with_deep_stack};
use grundy_rules::Rules;

use super::{ProblemLaw, ProblemSearch};

/// The law that is found if each search has these steps, and what that has taken.
fn sought(text: &str, steps: u64, threads: usize) -> (Option<ProblemLaw>, u64) {
    let budget = Budget::unlimited().with_threads(threads).with_steps(u64::MAX);
    let problem = Rules::from_text(text).unwrap().problem(&budget).unwrap();
    let mut search = ProblemSearch::new(&problem);
    with_deep_stack(|| search.advance(steps, &budget)).unwrap();
    (search.found(), budget.steps_spent())
}

#[test]
fn the_law_and_its_steps_do_not_depend_on_the_threads() {
    let of_positions = "position p(xs: bag); p([x] + rest) -> p([y] + rest) for y in 0..<x
        input n in 1..1e5; input a[n] in 0..1e9; output wins(p(a))";
    let of_inputs = "param k = 2 if k >= 1; ring(n) -> row(n - t) for t in 1..k
        row(n) -> row(a) + row(n - t - a) for t in 1..k for a in 0..n - t
        input n in 3..1e9, k in 1..10; output wins(ring(n))";
    for (text, is_of_inputs) in [(of_positions, false), (of_inputs, true)] {
        let [one, two] = [1, 2].map(|threads| {
            let (law, steps) = sought(text, 100_000_000, threads);
            assert_eq!(matches!(law, Some(ProblemLaw::OfInputs(_))), is_of_inputs, "{text}");
            (law.unwrap().statements(), steps)
        });
        assert_eq!(one, two);
    }
}

/// Eights have to be most of the first `n - 10` digits. At the two or three lengths within reach, many formulas say the same.
#[test]
fn a_formula_is_no_conjecture_while_it_fits_only_the_lengths_that_it_was_made_for() {
    let text = r#"players a, b; position row(s: text)
        row(x + [c] + y) -> row(x + y) if len(x + y) >= 11
        payoff row(s) = if s[0] == "8" then 1 else -1
        input n in 13..99999; input s[n] of "0123456789"; require n % 2 == 1
        output wins(row(s))"#;
    assert_eq!(sought(text, 250_000_000, 2).0.map(|law| law.statements()), None);
}
