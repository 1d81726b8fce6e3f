//! Seeded random rules: the evaluator, compiled code and every plan against the interpreter.

use std::sync::Arc;

use fastrand::Rng;
use grundy_core::{Budget, StopReason};
use grundy_rules::{Part, Reference, Rules};

use super::{Notes, generate, moves_by_definition, parts_up_to, rules, table, table_by_definition, tables_of};

/// Set `GRUNDY_TEST_GAMES` to try more.
const GAMES: u64 = 250;

/// Fills a table in two stages, and counts moves in it. `expected` is `None` for rules with an error within reach.
fn check(rules: &Rules, compile_after: u64, max: &[u64], expected: Option<&[Option<u64>]>, budget: &Budget) {
    let (mut tables, search) = (tables_of(rules).compiling_after(compile_after), &mut Reference::new(rules, budget));
    let text = format!("up to {max:?} in\n{}", rules.source().text());
    let smaller: Vec<u64> = max.iter().map(|max| max / 2).collect();
    let _ = tables.fill(0, &smaller, &mut |part| search.part_value(part), budget);
    let filled =
        tables.fill(0, max, &mut |part| search.part_value(part), budget).map(|table| Vec::from_iter(table.iter()));
    let Some(expected) = expected else {
        let reason = filled.map_err(|error| error.stop_reason());
        return assert!(matches!(reason, Err(None | Some(StopReason::Steps))), "an error was missed {text}");
    };
    assert_eq!(filled.as_deref(), Ok(expected), "{text}");
    let existing = parts_up_to(max).into_iter().zip(expected).filter(|(_, value)| value.is_some());
    for (turn, (part, _)) in existing.rev().step_by(7).take(3).enumerate() {
        let wanted = moves_by_definition(rules, &part, turn as u64, 3, search);
        let found = tables.moves_to(&part, turn as u64, 3, &mut |part: &Part| search.part_value(part), budget);
        let counted = tables.moves_to(&part, turn as u64, 0, &mut |part: &Part| search.part_value(part), budget);
        assert_eq!((counted.map(|it| it.count), found), (Ok(wanted.count), Ok(wanted)), "moves of {part:?}, {text}");
    }
}

/// Asks for parts one by one in rules that have a fault somewhere, and says how many had a value all the same.
fn check_beside_faults(rules: &Rules, compile_after: u64, max: &[u64]) -> usize {
    let (budget, mut found) = (&Budget::unlimited().with_steps(3_000_000), 0);
    let (mut tables, search) = (tables_of(rules).compiling_after(compile_after), &mut Reference::new(rules, budget));
    for part in parts_up_to(max).into_iter().rev().step_by(5).take(8) {
        if let Ok(value) = tables.value(&part, &mut |part| search.part_value(part), budget) {
            let expected = Reference::new(rules, &Budget::unlimited()).part_value(&part);
            assert_eq!(Ok(value), expected, "{part:?} in\n{}", rules.source().text());
            found += 1;
        }
    }
    assert!(tables.fill(0, max, &mut |part| search.part_value(part), budget).is_err(), "{}", rules.source().text());
    found
}

#[test]
fn a_fault_that_play_never_reaches_leaves_the_table_in_use() {
    for (text, max) in [
        ("h(n) -> h(n - d) for d in divisors(n) if 1 < d < n", &[3000][..]),
        ("h(n) -> h(m) for m in max(1, n - 9 / n - 20)..<n", &[3000]),
        ("h(n) -> h(m) for m in 1..<n; h(n) -> h(n) if n == 0", &[500]),
        ("h(n) -> h(n - t) for t in [1, 3, 4] if n - t > 0 * (1 / n)", &[3000]),
        ("h(a, b) -> h(a - t, b) for t in 1..a / b; h(a, b) -> h(a, t) for t in 1..<b", &[60, 50]),
    ] {
        for compile_after in [0, 100, u64::MAX] {
            assert_eq!(check_beside_faults(&rules(text), compile_after, max), 8, "{text}");
        }
    }
}

#[test]
fn random_rules_mean_what_the_interpreter_says() {
    let games = std::env::var("GRUNDY_TEST_GAMES").map_or(GAMES, |games| games.parse().unwrap());
    let (notes, mut sound, mut faulty) = (Arc::<Notes>::default(), 0, 0);
    for seed in 0..games {
        let (text, max) = generate::game(&mut Rng::with_seed(seed));
        let (rules, limited) = (rules(&text), Budget::unlimited().with_steps(1_000_000));
        let expected = table_by_definition(&rules, &max, &mut Reference::new(&rules, &limited), &limited);
        match &expected {
            Ok(_) => sound += 1,
            Err(error) if error.stop_reason().is_none() => faulty += 1,
            Err(_) => continue,
        }
        // Rules with an error may also have play without end, which another order of search could meet first.
        let budget = notes.budget().with_steps(10_000_000);
        for compile_after in [0, 100, u64::MAX] {
            check(&rules, compile_after, &max, expected.as_deref().ok(), &budget);
            if expected.is_err() {
                check_beside_faults(&rules, compile_after, &max);
            }
        }
    }
    assert!(sound > games / 2 && faulty > games / 20, "{sound} sound and {faulty} faulty games");
    let plans = [
        "sliding window",
        "ray",
        "shifted window",
        "symmetric split",
        "two lines",
        "divisor walk",
        "kept list",
        "subtraction set",
        "prefix sums",
    ];
    for plan in plans.into_iter().filter(|_| cfg!(feature = "jit")) {
        assert!(notes.mention(plan), "no game had the plan `{plan}`");
    }
}

/// Leaps on a board, in any directions. Most sets of them lower a weighted sum of the fields, and the rest may loop.
fn leaps(rng: &mut Rng) -> String {
    let (weights, may_loop) = ([rng.i64(1..4), rng.i64(1..4)], rng.u8(..4) == 0);
    let hole = ["", " and a * b % 11 != 3", " and a != b"][rng.usize(..3)];
    let mut text = format!("position p(a, b) if a <= {} and b <= {}{hole}\n", rng.u8(25..50), rng.u8(25..50));
    let steps = std::iter::repeat_with(|| [rng.i64(-3..=3), rng.i64(-3..=3)]);
    let steps: Vec<_> = steps.filter(|[x, y]| may_loop || weights[0] * x + weights[1] * y < 0).take(4).collect();
    for [x, y] in steps {
        text += &match rng.u8(..6) {
            0 => format!("p(a, b) -> p(a + {x} * t, b + {y} * t) for t in 1..70\n"),
            1 => format!("p(a, b) -> p(a + {x}, b + {y}) + p(a + 2 * {x}, b + 2 * {y})\n"),
            _ => format!("p(a, b) -> p(a + {x}, b + {y})\n"),
        };
    }
    text
}

#[test]
fn options_that_compiled_code_follows_get_the_values_of_the_definition() {
    let (mut rng, max, unlimited) = (Rng::with_seed(5), [30, 30], &Budget::unlimited());
    let (mut sound, mut looping) = (0, 0);
    for _ in 0..60 {
        let rules = rules(&leaps(&mut rng));
        let expected = table_by_definition(&rules, &max, &mut Reference::new(&rules, unlimited), unlimited).ok();
        check(&rules, 0, &max, expected.as_deref(), unlimited);
        let Some(expected) = expected else {
            looping += 1;
            continue;
        };
        // A stop in the middle of a line of play must leave no cell open.
        let mut tables = tables_of(&rules).compiling_after(0);
        let filled = (1..).find_map(|turn| {
            table(&mut tables, &max, &Budget::unlimited().with_steps(150 * turn))
                .map_err(|stop| assert_eq!(stop.stop_reason(), Some(StopReason::Steps), "{stop}"))
                .ok()
        });
        assert_eq!(filled, Some(expected), "{}", rules.source().text());
        sound += 1;
    }
    assert!(sound > 30 && looping > 3, "{sound} sound and {looping} looping games");
}
