//! Answers from related games, against the plain interpreter.

use fastrand::Rng;

use super::*;
use crate::SolveOptions;

#[test]
fn the_game_of_a_setting_has_the_values_and_moves_of_the_definition() {
    let (budget, random) = (&Budget::unlimited(), &mut Rng::with_seed(2));
    for convention in ["", "misere"] {
        let rules =
            rules(&format!("other(n) -> nothing; h(k, n) -> h(k, n - t) for t in [1, k % 5 + 2]; {convention}"));
        let (game, mut reference) = (Game::of(rules.clone()), Reference::new(&rules, budget));
        for _ in 0..100 {
            // No table has room for such a field.
            let parts = 0..random.usize(1..4);
            let position = parts
                .map(|_| Part::of_ints(1, [10u64.pow(15) + random.u64(..3), random.u64(..12)]))
                .collect::<Position>()
                .normalised();
            let (count, moves) = game.with_solver(budget, |solver| solver.count_winning(&position, 9)).unwrap();
            assert_eq!(Ok(count), reference.winning_moves(&position), "{}", rules.show(&position));
            for found in moves {
                assert_eq!(
                    (found.made.rule, reference.wins(&position.after_move(found.term, &found.made.result))),
                    (1, Ok(false))
                );
            }
        }
    }
}

#[test]
fn a_param_a_constant_field_and_a_written_constant_get_the_same_answers() {
    const K: &str = "123456789012";
    let budget = &Budget::unlimited();
    // Only a param also gets a general law for all its values, which may be proved where the other forms have a conjecture.
    for (moves, is_counted, status) in [
        ("h(n - t@) for t in 1..K", true, Status::Proved),
        ("h(n - t@) for t in [1, 2, K]", false, Status::Conjectured),
        ("h(m@) for m in K..<n", true, Status::Proved),
        ("h(m@) for m in [n - 1, n & K] if m < n", true, Status::Proved),
    ] {
        let (text, field) = (format!("h(n@) -> {moves}"), format!(", {K}"));
        let forms = [
            (text.replace('@', "").replace('K', K), ""),
            (format!("param k = {K}; {}", text.replace('@', "").replace('K', "k")), ""),
            (text.replace('@', ", k").replace('K', "k"), &*field),
        ];
        let answers = forms.map(|(text, field)| {
            let game = Game::of(rules(&text));
            let solved = game.solve(&[format!("h(1e18 + 1{field})")], &SolveOptions::default(), budget).unwrap();
            let question = format!("count(for n in 1..1e18 if loses(h(n{field})))");
            let count = is_counted.then(|| game.ask(&question, None, budget).unwrap().value.unwrap());
            (solved.status, (solved.value.unwrap(), solved.winning_moves.unwrap(), count))
        });
        assert!(answers.iter().all(|answer| answer.1 == answers[0].1), "{moves}: {answers:?}");
        assert_eq!(answers.map(|answer| answer.0), [status, Status::Proved, status], "{moves}");
    }
}

#[test]
fn a_setting_without_a_law_uses_the_conjecture_for_every_setting() {
    let game = Game::of(rules("h(n, k) -> h(n - t, k) for t in 1..k"));
    let answer = game.ask("value(h(1e40, 1e20))", None, &Budget::unlimited()).unwrap();
    assert_eq!((answer.status, answer.value), (Status::Conjectured, Some(crate::Datum::Int(1.into()))));
}

#[test]
fn misere_sums_are_judged_as_nim_only_where_that_is_right() {
    let games = [
        (NIM, true),
        ("h(n) -> h(n - t) for t in [2, 5, 7]", true),
        ("h(n) -> h(n - 1); h(n) -> h(n - 2) if n % 3 != 1; h(n) -> nothing if n == 4", true),
        ("h(n) -> g(n - 1); g(n) -> h(m) for m in 0..n", true),
        ("h(n) -> h(n - 1) if n < 4; h(n) -> h(n - 2) if n < 4; h(n) -> h(2) if n >= 4", false),
        ("h(n) -> h(n - 1); h(n) -> g(n) if n > 0; g(n) -> 2 * h(n / 2) if n > 1", false),
        (KAYLES, false),
    ];
    let (random, budget) = (&mut Rng::with_seed(1), &Budget::unlimited());
    for (text, is_nim) in games {
        let rules = rules(&format!("misere; {text}"));
        let mut reference = Reference::new(&rules, budget);
        Game::of(rules.clone()).with_solver(budget, |solver| {
            solver.pursue(vec![Goal::NimHeaps(0)], u64::MAX).unwrap();
            for _ in 0..60 {
                let position: Position = (0..random.usize(1..5)).map(|_| Part::of_ints(0, [random.u8(..9)])).collect();
                let expected = (reference.wins(&position), reference.winning_moves(&position));
                assert_eq!(
                    (solver.wins(&position), solver.winning_moves(&position)),
                    expected,
                    "{text} at {position:?}"
                );
            }
            assert_eq!(solver.evidence.reasons()[0].contains("Bouton"), is_nim, "{text}");
        });
    }
}
