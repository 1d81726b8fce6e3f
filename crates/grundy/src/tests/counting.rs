//! Folds by columns over real tables and laws.

use super::*;
use crate::Datum;

#[test]
fn rows_of_folds_over_a_table_agree_with_enumeration() {
    let games = [
        ("h(n) -> h(n - 1); h(n) -> h(n / 2) if n > 0; h(n) -> h(n / 3) if n > 0", "h(i) + h(i / 2)"),
        ("position h(n) if n % 5 != 3; h(n) -> h(n - r * r) for r in 1..isqrt(n)", "h(i)"),
        ("p(x, y) -> p(x - t, y) for t in [1, 4]; p(x, y) -> p(x / 3, y - 1)", "p(i, i % 7)"),
    ];
    let (mut rng, budget) = (fastrand::Rng::with_seed(0), Budget::unlimited());
    for (text, part) in games {
        for fold in ["count(for i in a..b if i % 5 != 3 and loses(P))", "max(value(P) * i for i in a..a + b)"] {
            let (rules, question) = (rules(text), fold.replace('P', part));
            let checked = rules.question(Source::new("question", &question), &["a", "b"], &budget).unwrap();
            let mut prepared = Game::of(rules.clone()).prepare(&question, &["a", "b"], None, &budget).unwrap();
            let mut reference = Reference::new(&rules, &budget);
            for _ in 0..20 {
                let row = [rng.u32(0..1000).into(), rng.u32(0..3000).into()];
                let expected = Interpreter::new(&rules, &budget).answer(&checked, &row, &mut reference);
                let expected = expected.map(|value| value.as_int().cloned().map(Datum::Int));
                assert_eq!(prepared.answer(&row, &budget).map(|it| it.value), expected, "{question} at {row:?}");
            }
        }
    }
}

#[test]
fn a_count_and_a_recurrence_do_not_stand_in_each_others_way() {
    let (sum, value) = ("sum(value(h(n)) for n in 1..1e18)", "value(h(1e18 - 1))");
    let (losses, budget) = ("count(for n in 1..1e18 if loses(h(n)))", Budget::unlimited());
    let expected = [
        (value, Status::Proved, "1907348632812"),
        (sum, Status::Conjectured, "166666666666666666666667439493850878"),
        (losses, Status::Proved, "59"),
    ];
    for first in 0..2 {
        let game = Game::of(rules(TAKE_HALF));
        for &(question, status, answer) in expected.iter().cycle().skip(first).take(3) {
            let found = game.ask(question, None, &budget).unwrap();
            assert_eq!((found.status, found.value), (status, Some(Datum::Int(answer.parse().unwrap()))), "{question}");
        }
        let laws = game.analyze(&[], &budget).unwrap().laws;
        assert!(laws.iter().all(|law| law.status == Status::Proved), "{laws:?}");
    }
}

#[test]
fn an_answer_from_kept_totals_names_the_law_under_them() {
    let (game, budget) = (Game::of(rules(LEGENDRE)), Budget::unlimited());
    let mut prepared = game.prepare("count(for i in 0..n if loses(h(1e17 + i * i)))", &["n"], None, &budget).unwrap();
    for _ in 0..4 {
        assert_eq!(prepared.answer(&[1023.into()], &budget).unwrap().status, Status::Proved);
    }
}
