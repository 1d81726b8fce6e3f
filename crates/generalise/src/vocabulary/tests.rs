//! Every feature against its own text.

use fastrand::Rng;
use grundy_core::{Budget, Source};
use grundy_rules::{Interpreter, Rules, Type, Value};

use super::Samples;
use crate::hints::Hints;

fn random(ty: Type, length: usize, rng: &mut Rng) -> Value {
    match ty {
        Type::INT => Value::Int(rng.u8(1..6).into()),
        Type::TEXT => Value::text((0..length).map(|_| rng.choice(['0', '1', '7']).unwrap())),
        Type::INT_LIST => Value::list((0..length).map(|_| random(Type::INT, 0, rng))),
        _ => Value::list((0..length).map(|_| random(ty.item().unwrap(), 2, rng))),
    }
}

#[test]
fn each_feature_is_what_its_text_says() {
    let rules =
        Rules::from_text(r#"position w(s: text, n); w(a + "01" + b, n) -> w(a + "117" + b, n % 3 ^ gcd(n, n))"#)
            .unwrap();
    let (hints, budget, mut rng) = (Hints::of(&rules, []), Budget::unlimited(), Rng::with_seed(1));
    let all = [
        &[Type::INT_LIST, Type::INT_LIST, Type::INT][..],
        &[Type::INT_LIST, Type::INT],
        &[Type::TEXT, Type::TEXT],
        &[Type::TEXT],
        &[Type::INT_ROWS],
        &[Type::GRID],
    ];
    for (types, shortest) in all.into_iter().flat_map(|types| [(types, 0), (types, 2)]) {
        let names = Vec::from_iter(["x", "s", "k"].into_iter().map(str::to_owned).zip(types.iter().copied()));
        let rows = Vec::from_iter(
            (shortest..9).map(|length| Vec::from_iter(types.iter().map(|&ty| random(ty, length, &mut rng)))),
        );
        let samples = Samples { names: &names, rows: rows.iter().map(Vec::as_slice).collect(), hints: &hints };
        let (features, typed) =
            (samples.features(7, &mut budget.meter()).unwrap(), Vec::from_iter(names.iter().map(|it| (&*it.0, it.1))));
        assert!(features.len() > 50);
        for feature in features {
            let formula = rules.formula(Source::new("feature", feature.text.to_string()), &typed, &budget);
            let formula = formula.unwrap_or_else(|error| panic!("{error}"));
            for (row, value) in rows.iter().zip(feature.values) {
                let own = Interpreter::new(&rules, &budget).formula(&formula, row);
                assert_eq!(own, Ok(Value::Int(value.into())), "{} at {row:?}", feature.text);
            }
        }
    }
}
