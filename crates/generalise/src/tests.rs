//! The quick search against the definition, and laws against rules that have an exception far beyond any table.

use fastrand::Rng;
use grundy_core::{Budget, Int, Source, Status};
use grundy_kernel::Family;
use grundy_rules::ir::Measure;
use grundy_rules::{Interpreter, Oracle, Part, Reference, Rules, State, Value};

use crate::Search;
use crate::problem::remainders::in_closed_form;
use crate::solver::Solver;
use crate::step::{Verdict, check};

fn part(mut items: Vec<i64>) -> Part {
    items.sort_unstable();
    Part { kind: 0, fields: vec![Value::list(items.into_iter().map(|item| Value::Int(item.into())))] }
}

#[test]
fn the_quick_search_agrees_with_the_definition() {
    const TAKE: &str = "position p(xs: bag); p([x] + rest) -> p([x - t] + rest) for t in 1..2";
    let games = [
        TAKE.to_owned(),
        format!("misere; {TAKE}"),
        format!("{TAKE} gain t * x again x == 3"),
        format!("{TAKE}; p([x, y] + rest) -> p([x]) + 2 * p(rest) + p([y - 1])"),
        format!("{TAKE}; p([x] + rest) -> if x == 3 then draw else lose if x >= 3"),
        format!("players a, b; {TAKE}; b own: p([x] + rest) -> p(rest) if x % 2 == 1"),
    ];
    let (mut rng, budget) = (Rng::with_seed(1), Budget::unlimited());
    for text in games {
        let rules = Rules::from_text(&text).expect(&text);
        let (mut quick, mut slow) = (Solver::new(&rules, &budget), Reference::new(&rules, &budget));
        for _ in 0..60 {
            let part = part((0..rng.usize(..4)).map(|_| rng.i64(0..5)).collect());
            let mover = rng.usize(..=usize::from(rules.convention().has_players));
            let state = State { position: part.clone().into(), mover };
            if rules.impartial().is_some() {
                assert_eq!(quick.part_value(&part), slow.part_value(&part).map(Int::from), "{text}: {part:?}");
            }
            for measure in [Measure::Wins, Measure::Draws, Measure::Loses, Measure::Result] {
                assert_eq!(quick.measure(measure, &state), slow.measure(measure, &state), "{text}: {state:?}");
            }
        }
    }
}

#[test]
fn no_law_is_sure_or_conjectured_where_a_planted_exception_breaks_it() {
    let (mut rng, budget, mut proved) = (Rng::with_seed(2), Budget::unlimited(), 0);
    for round in 0..12 {
        let (size, length, most) = (rng.i64(1000..1_000_000_000), rng.usize(60..300), rng.i64(1..4));
        let exception = match round % 4 {
            0 => String::new(),
            1 => format!("p([x] + rest) -> p([x - {}] + rest) if x == {size}", most + 1),
            2 => format!("p([x] + rest) -> p([x - {}] + rest) if len(rest) == {}", most + 1, length - 1),
            _ => format!("p([x] + rest) -> p([x - 1] + rest) if x >= {size}"),
        };
        let text = format!("position p(xs: bag); p([x] + rest) -> p([x - t] + rest) for t in 1..{most}; {exception}");
        let family = Family::new(&Rules::from_text(&text).unwrap(), 0, &[], &budget).unwrap();
        let mut search = Search::new(&family, true, Vec::new()).unwrap();
        search.advance(&budget).unwrap();
        let Some(found) = search.found() else { continue };
        proved += usize::from(found.status() == Status::Proved);
        for count in [1, 2, 3, length, length + 1] {
            let items = Vec::from_iter((0..count).map(|at| if at == 0 { size } else { size + rng.i64(-2..3) }));
            let verdict = check(found.law(), &part(items), 0, 100_000_000, &budget).unwrap();
            assert!(matches!(verdict, Verdict::Holds(..)), "{text}: {}", found.law());
        }
    }
    assert!(proved >= 3, "only {proved} laws were proved");
}

#[test]
fn a_count_in_closed_form_equals_its_loop() {
    let (mut rng, budget) = (Rng::with_seed(3), Budget::unlimited());
    let rules = Rules::from_text("heap(n) -> heap(n - 1)").unwrap();
    let names = ["low", "high", "a", "b", "m"].map(|name| (name, grundy_rules::Type::INT));
    let read = |condition: &str| {
        let text = format!("count(for i in low..high if {condition})");
        rules.formula(Source::new("count", text), &names, &budget).unwrap()
    };
    for condition in ["i % m < b and i >= a", "i % m == a or b > i % m", "i != a + b", "(i % 3 == 1) != (a < i)"] {
        let (long, mut short) = (read(condition), read(condition));
        short.expr = in_closed_form(&long.expr, &mut short.slots, names.len()).expect(condition);
        for _ in 0..300 {
            let values = [rng.i64(-9..9), rng.i64(-9..40), rng.i64(-3..20), rng.i64(-3..9), rng.i64(1..9)];
            let at = |it| Interpreter::new(&rules, &budget).formula(it, &values.map(|it| Value::Int(it.into())));
            assert_eq!(at(&short), at(&long), "{condition} at {values:?}");
        }
    }
    for condition in ["i % m < i", "i % m == 0 and i % 3 == 0", "i * i < a", "i / m == 2"] {
        let mut count = read(condition);
        assert!(in_closed_form(&count.expr, &mut count.slots, names.len()).is_none(), "{condition}");
    }
}
