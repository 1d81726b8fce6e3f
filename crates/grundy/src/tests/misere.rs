//! Answers by misère quotients, against the definition.

use fastrand::Rng;
use grundy_core::{Budget, Int, Status};
use grundy_rules::{HeapGame, Interpreter, Part, Position};

use crate::Game;

/// Ways to write games with a period, most of which count some moves more often than their code does.
const WRITTEN: [&str; 5] = [
    "row(n) -> row(a) + row(n - t - a) for t in 1..2 for a in 0..n - t",
    "h(n) -> h(a) + h(n - 1 - a) for a in 0..n + 5; h(n) -> nothing if n == 2",
    "h(n) -> h(n - 1); h(n) -> h(a) + h(b) for a in 1..n let b = n - 2 - a if b > 0 for again in 0..a % 3",
    "h(n) -> if t == 1 then h(n - 1) else h(n - 2) + h(0) for t in 1..3",
    "h(n) -> h(n - 1); h(n) -> h(a) + h(n - 1 - a) for a in 1..n - 2 for b in 1..a",
];

fn misere(rules: &str) -> Game {
    Game::new(&format!("misere; {rules}"), &[], &Budget::unlimited()).unwrap()
}

/// The count of the winning moves and the first few, from the winner after each move.
fn by_winners(game: &Game, position: &Position, limit: usize) -> (Int, Vec<(usize, Position)>) {
    let (budget, mut count, mut first) = (Budget::unlimited(), Int::ZERO, Vec::new());
    let proof = game.with_solver(&budget, |solver| solver.store.misere.quotient_for(position).cloned()).unwrap();
    for (term, (part, copies)) in position.terms.iter().enumerate() {
        let (rest, mut own) = (proof.class_of(&position.after_move(term, &Position::default())).unwrap(), Vec::new());
        let listed = Interpreter::new(&game.rules, &budget).moves(part, |made| {
            let class = proof.quotient.monoid().times(rest, proof.class_of(&made.result).unwrap());
            own.extend(proof.quotient.is_losing(class).then_some((term, made.result)));
            Ok(())
        });
        listed.unwrap();
        count += copies * own.len();
        first.extend(own.iter().cycle().take(own.len() * usize::try_from(copies).unwrap()).cloned());
        first.truncate(limit);
    }
    (count, first)
}

fn assert_moves(game: &Game, position: &Position, limit: usize) {
    let budget = Budget::unlimited();
    let (count, moves) = game.with_solver(&budget, |solver| solver.count_winning(position, limit)).unwrap();
    let found = (count, Vec::from_iter(moves.into_iter().map(|it| (it.term, it.made.result))));
    assert_eq!(found, by_winners(game, position, limit), "{} in {}", game.rules.show(position), game.rules_text());
}

fn with_its_period(rules: &str) -> Game {
    let (game, budget) = (misere(rules), Budget::unlimited());
    let found = game.with_solver(&budget, |solver| solver.quotient_below(1000)).unwrap();
    assert!(found.unwrap().quotient.period().is_some(), "{rules}");
    game
}

#[test]
fn the_moves_of_large_heaps_are_those_that_leave_a_loss() {
    let random = &mut Rng::with_seed(1);
    let coded = ["0.34", "0.123", "0.71", "0.15", "0.F"].map(|code| HeapGame::rules_of_code(code).unwrap());
    for rules in WRITTEN.into_iter().chain(coded.iter().map(String::as_str)) {
        let (game, largest) = (with_its_period(rules), if rules.contains("for b") { 250 } else { 4000 });
        for _ in 0..8 {
            let heap = |_| (Part::of_ints(0, [random.u64(..largest) >> (4 * random.u8(..2))]), random.u8(1..3).into());
            let position = Position { terms: (0..3).map(heap).collect() };
            assert_moves(&game, &position.normalised(), 20);
        }
    }
}

#[test]
fn the_moves_of_many_heaps_are_counted_alike() {
    for rules in &WRITTEN[1..4] {
        let game = with_its_period(rules);
        let step =
            game.with_solver(&Budget::unlimited(), |it| it.quotient_below(1000)).unwrap().unwrap().quotient.period();
        for more in 1..4 {
            let sizes = (0..60).map(|index| 100 + more + 2 * step.unwrap().1 * index).chain([more, 5]);
            assert_moves(&game, &Position::from_iter(sizes.map(|size| Part::of_ints(0, [size]))).normalised(), 3);
        }
    }
}

#[test]
fn a_partial_quotient_answers_only_for_its_heaps() {
    let (game, budget) = (misere(&HeapGame::rules_of_code("0.07").unwrap()), Budget::unlimited());
    let position = Position { terms: (2..=24).map(|size| (Part::of_ints(0, [size]), size.into())).collect() };
    let answer = game.ask(&format!("wins({})", game.rules.show(&position)), None, &budget).unwrap();
    assert!(answer.status == Status::Computed && answer.reasons.concat().contains("quotient"), "{answer:?}");
    assert_moves(&game, &position, 5);
    let beyond = game.ask("wins(heap(1e18))", None, &budget.with_steps(3_000_000)).unwrap();
    assert_eq!(beyond.status, Status::Unknown);
}
