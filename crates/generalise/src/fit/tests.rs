//! Formulas that are planted in the targets, and have to be found again.

use fastrand::Rng;
use grundy_core::{Budget, Source};
use grundy_rules::{Interpreter, Rules, Type, Value};

use super::{EFFORTS, fit};
use crate::hints::Hints;
use crate::vocabulary::Samples;

#[test]
fn a_planted_formula_is_found_and_holds_at_longer_lists() {
    let planted = [
        "sum(xs) - count(for x in xs if x % 2 == 1) / 3",
        "max(abs(k - xs[len(xs) - 1]), abs(xs[0] - xs[len(xs) - 1]))",
        "if len(xs) % 2 == 0 then sum(xs) - max(xs) + k else 2 * min(xs) - xs[0]",
        "if count(for x in xs if x > k) % 4 == 1 and len(xs) % 2 == 0 then 1 else -1",
    ];
    let (rules, budget, mut rng) =
        (Rules::from_text("h(n) -> h(n - 1)").unwrap(), Budget::unlimited(), Rng::with_seed(1));
    let (typed, hints) = ([("xs", Type::INT_LIST), ("k", Type::INT)], Hints::of(&rules, []));
    let names = typed.map(|(name, ty)| (name.to_owned(), ty));
    let mut rows = |count: usize, longest: usize, top: i64| {
        let mut row = || {
            let items = Vec::from_iter((0..rng.usize(1..=longest)).map(|_| Value::Int(rng.i64(0..top).into())));
            vec![Value::list(items), Value::Int(rng.i64(0..top).into())]
        };
        Vec::from_iter((0..count).map(|_| row()))
    };
    let (small, large) = (rows(380, 14, 9), rows(200, 60, 1000));
    let at = |text: &str, rows: &[Vec<Value>]| {
        let formula = rules.formula(Source::new("formula", text), &typed, &budget).unwrap();
        let value = |row: &Vec<Value>| Interpreter::new(&rules, &budget).formula(&formula, row).unwrap();
        Vec::from_iter(rows.iter().map(|row| i32::try_from(value(row).as_int().unwrap()).unwrap()))
    };
    let samples = Samples { names: &names, rows: small.iter().map(Vec::as_slice).collect(), hints: &hints };
    for text in planted {
        let (found, _) =
            fit(&samples, &[], &at(text, &small), false, EFFORTS[1], &mut budget.meter()).unwrap().expect(text);
        assert!(at(&found.to_string(), &large) == at(text, &large), "{found} for {text}");
    }
}
