//! A formula means what its text means to the interpreter.

use fastrand::Rng;
use grundy_core::{Budget, Int, Source};
use grundy_kernel::{About, Formula, Function, Term};
use grundy_rules::ir::{ArithOp, CompareOp};
use grundy_rules::{Interpreter, Reference, Value};

use crate::game;

fn number(random: &mut Rng, depth: u32) -> Term {
    use {ArithOp::*, Function::*};
    let inner = |random: &mut Rng| number(random, depth - 1);
    match random.u8(..if depth == 0 { 2 } else { 8 }) {
        0 => Term::Field(random.usize(..2)),
        1 => Term::int(random.i8(-2..7)),
        2 => random.choice([Abs, Isqrt, Popcount, BitLength, Lowbit, TrailingZeros]).unwrap().of(inner(random)),
        3 => {
            let functions =
                [FactorCount, DistinctFactorCount, DivisorCount, ExponentXor, LeastFactor, GreatestFactor, PrimeCount];
            random.choice(functions).unwrap().of(Term::Field(random.usize(..2)))
        }
        4 => condition(random, depth - 1).choose(inner(random), inner(random)),
        5 => inner(random).arith(random.choice([Pow, Shl, Shr]).unwrap(), Term::int(random.u8(..4))),
        _ => inner(random).arith(
            random.choice([Add, Sub, Mul, Div, Mod, BitAnd, BitOr, BitXor, Min, Max, Gcd]).unwrap(),
            inner(random),
        ),
    }
}

fn condition(random: &mut Rng, depth: u32) -> Term {
    use CompareOp::*;
    let inner = |random: &mut Rng| Box::new(condition(random, depth - 1));
    match random.u8(..if depth == 0 { 2 } else { 5 }) {
        0 => number(random, depth).compare(random.choice([Eq, Ne, Lt, Le, Gt, Ge]).unwrap(), number(random, depth)),
        1 => Term::In(Box::new(Term::Lookup(vec![3, -1, 4], Box::new(number(random, depth)))), vec![-1, 4]),
        2 => Term::Not(inner(random)),
        3 => Term::And(inner(random), inner(random)),
        _ => Term::Or(inner(random), inner(random)),
    }
}

#[test]
fn random_terms_print_evaluate_and_parse_alike() {
    // The fields have the names that the loops within a formula would take.
    let (rules, subject) = game("h(p, q) -> nothing", About::Value);
    let (mut random, budget, mut defined) = (Rng::with_seed(1), Budget::unlimited(), 0);
    for _ in 0..3000 {
        let formula = Formula::new(&subject, number(&mut random, 3)).unwrap();
        let (body, fields) = (Source::new("body", formula.body()), [random.u8(..), random.u8(..4)].map(Int::from));
        let Ok(question) = rules.question(body.clone(), &["p", "q"], &budget) else { continue };
        let expected =
            Interpreter::new(&rules, &budget).answer(&question, &fields, &mut Reference::new(&rules, &budget)).ok();
        assert_eq!(formula.value(&fields, &budget).ok().map(Value::Int), expected, "{formula} at {fields:?}");
        if let Ok(parsed) = Formula::parse(&rules, &subject, body, &budget) {
            assert_eq!(parsed.value(&fields, &budget).ok().map(Value::Int), expected, "{formula} became {parsed}");
            defined += usize::from(expected.is_some());
        }
    }
    assert!(defined > 1000, "{defined}");
}

#[test]
fn periods_are_written_exactly() {
    let (mut random, budget) = (Rng::with_seed(2), Budget::unlimited());
    for _ in 0..2000 {
        let about = if random.bool() { About::Value } else { About::Outcome };
        let (_, subject) = game("h(n) -> h(n - 1)", about);
        let (preperiod, length, most) = (random.usize(..12), random.usize(1..9), random.u64(1..5));
        let saltus = if about == About::Value { random.u64(..3) * random.u64(..5) } else { 0 };
        let values: Vec<_> =
            (0..preperiod + length).map(|_| (random.u8(..10) > 0).then(|| random.u64(..=most))).collect();
        let period =
            grundy_core::Period::new(preperiod, saltus, values.iter().map(|it| it.map(|it| it as u32)).collect());
        let formula = grundy_discover::period_formula(&subject, &period.unwrap()).unwrap();
        for n in 0..40 {
            let past = n - preperiod.min(n);
            let Some(value) = values[n - past + past % length] else { continue };
            let value = if about == About::Value { value + saltus * (past / length) as u64 } else { value.min(1) };
            assert_eq!(formula.value(&[n.into()], &budget), Ok(value.into()), "{formula} at {n} for {values:?}");
        }
    }
}

#[test]
fn a_recurrence_runs_at_any_depth_and_only_downwards() {
    let (rules, subject) = game("position h(n) if n > 0; h(n) -> nothing", About::Value);
    let budget = Budget::unlimited();
    let value =
        |body: &str, n: Int| Formula::parse(&rules, &subject, Source::new("body", body), &budget)?.value(&[n], &budget);
    assert_eq!(value("if n == 1 then 0 else value(h(n / 2)) + 1", Int::ONE << 20_000), Ok(20_000.into()));
    assert!(value("value(h(n))", 5.into()).is_err());
    assert!(value("if n == 0 then 0 else value(h(n / 2))", 5.into()).is_err());
}
