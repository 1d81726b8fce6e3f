//! Each game of `known_games.txt` gets the formula that is written there.

use grundy_core::{Budget, Int};
use grundy_discover::{Effort, Samples, propose};
use grundy_kernel::{About, Formula, Subject};

use crate::{assert_pastes_back, game, tabulate};

#[test]
fn known_games_get_their_formulas() {
    let budget = Budget::unlimited();
    let mut differences = Vec::new();
    for entry in include_str!("known_games.txt").split("\n\n").skip(1) {
        let (text, expected) = entry.trim().rsplit_once('\n').unwrap();
        let (side, claim) = expected.split_once(": ").unwrap();
        let (rules, subject) = game(text, if claim.starts_with("value") { About::Value } else { About::Outcome });
        let parts = claim.split_once(" == ").unwrap().0.split(" + ").count();
        let subject = Subject::sum(&rules, &vec![0; parts], subject.about()).unwrap();
        let sides = vec![side.parse().unwrap(); subject.names().len()];
        let samples = tabulate(&rules, &subject, side.parse().unwrap(), &budget).unwrap();
        let formulas = propose(&subject, &samples, Effort::Deep, &budget).unwrap();
        formulas.iter().for_each(|formula| assert_pastes_back(&rules, formula, &sides));
        let claims: Vec<String> = formulas.iter().map(Formula::claim).collect();
        differences.extend((!claims.contains(&claim.to_owned())).then(|| format!("{claim}\n  got {claims:?}")));
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn noise_gets_no_formula() {
    let mut random = fastrand::Rng::with_seed(1);
    let (_, subject) = game("h(n) -> h(n - 1)", About::Value);
    for most in [2, 5] {
        let samples = Samples::of_box(&[256], std::iter::repeat_with(|| Some(random.u64(0..most))));
        assert_eq!(propose(&subject, &samples, Effort::Quick, &Budget::unlimited()), Ok(vec![]));
    }
}

#[test]
fn a_counterexample_becomes_an_exception() {
    let (_, subject) = game("h(n) -> h(n - 1)", About::Value);
    let mut samples = Samples::of_box(&[64], (0..64).map(|n| Some(n % 2)));
    samples.add(vec![Int::from(10).pow(20)], 2.into());
    let formulas = propose(&subject, &samples, Effort::Quick, &Budget::unlimited()).unwrap();
    assert_eq!(formulas[0].body(), "if n == 100000000000000000000 then 2 else n % 2");
}

#[test]
fn a_function_is_sampled_where_its_rules_change() {
    let (_, subject) = game("h(n) -> h(n - 1); h(n) -> h(n - 2) if n == 1e12", About::Value);
    let value = |n: u64| if n == 1_000_000_000_000 { 2 } else { (n + u64::from(n > 1_000_000_000_000)) % 2 };
    let samples =
        Samples::of_function(&subject, &[256], |fields| Ok(Some(value((&fields[0]).try_into().unwrap()).into())));
    let formula = propose(&subject, &samples.unwrap(), Effort::Quick, &Budget::unlimited()).unwrap().remove(0);
    for n in [0, 77_777_777, 999_999_999_999, 1_000_000_000_000, 1_000_000_000_001, 1 << 60] {
        assert_eq!(formula.value(&[n.into()], &Budget::unlimited()), Ok(value(n).into()), "{formula}");
    }
}

#[test]
fn a_search_stops_with_its_budget() {
    let (rules, subject) = game("h(n) -> h(n - r * r) for r in 1..isqrt(n)", About::Value);
    let samples = tabulate(&rules, &subject, 256, &Budget::unlimited()).unwrap();
    assert!(propose(&subject, &samples, Effort::Deep, &Budget::unlimited().with_steps(100_000)).is_err());
}
