//! The calls that take and give values, against those that take and give text.

use fastrand::Rng;

use super::*;
use crate::{Datum, Field, Match, Part, PartMove, Playable, Position, Side, SolveOptions, Winner};

const CARDS: &str = "position deal(turn, cards: bag) if turn < 3; position row(xs: list)
    drop: deal(t, cs) -> deal((t + 1) % 3, drop(cs, i)) for i in 0..<len(cs) if cs[i] > t
    deal(t, cs) -> 2 * row(cs) if t == 2
    row(xs) -> row(put(xs, i, xs[i] / 2)) for i in 0..<len(xs) if xs[i] > 0";

fn game(text: &str) -> Game {
    Game::new(text, &[], &Budget::unlimited()).unwrap()
}

/// A term that is now and then spoilt in one of the ways that input can be.
fn random_term(game: &Game, largest: i32, random: &mut Rng) -> (Part, i32) {
    let kind = random.choice(game.rules.kinds()).unwrap();
    let field = |(_, sort): &(String, _)| match sort {
        grundy_rules::FieldType::Int => Field::from(random.i32(0..=largest)),
        _ => Field::from(Vec::from_iter((0..random.usize(0..4)).map(|_| random.i32(0..=largest)))),
    };
    let (mut part, mut copies) = (Part::new(&kind.name, kind.fields.iter().map(field)), random.i32(0..3));
    match random.u32(0..50) {
        0 => part.kind.push('s'),
        1 => part.fields.push(1.into()),
        2 => part.fields[0] = [2, -1].into(),
        3 => part.fields[0] = (-1).into(),
        4 => copies = -2,
        _ => {}
    }
    (part, copies)
}

#[test]
fn values_and_text_give_the_same_answers_and_errors() {
    let (budget, random) = (&Budget::unlimited(), &mut Rng::with_seed(1));
    let shown = |it: &PartMove| crate::Move::new(&it.rule, it.part.to_string(), it.result.to_string());
    for (text, largest) in [("kayles", 30), ("wythoff", 9), ("cutting", 7), ("misere-nim", 4), (CARDS, 3)] {
        let (game, other) = (game(text), game(text));
        for _ in 0..150 {
            let position = Position::from_iter((0..random.usize(0..4)).map(|_| random_term(&game, largest, random)));
            let written = position.to_string();
            let (typed, read) = match (game.at(&position, budget), other.position(&[&written], None, budget)) {
                (Ok(typed), Ok(read)) => (typed, read),
                (Err(typed), Err(read)) => {
                    assert!(position.terms.len() > 1 || typed == read, "{typed:?} is not {read:?}");
                    continue;
                }
                _ => panic!("only one route takes {written}"),
            };
            let solution = read.solve(&SolveOptions::listing(5), budget).unwrap();
            assert_eq!(typed.winner(budget).unwrap().value, solution.winner, "{written}");
            assert_eq!(typed.value(budget).ok().and_then(|it| it.value), solution.value, "{written}");
            let winning = typed.winning_moves(5, budget).unwrap().value.unwrap();
            assert_eq!(Vec::from_iter(winning.iter().map(shown)), solution.moves, "{written}");
            let moves = typed.moves(4, budget).unwrap();
            assert_eq!(Vec::from_iter(moves.iter().map(shown)), read.legal_moves(4, budget).unwrap());
            for made in moves.iter().chain(&winning) {
                let after = typed.after(&made.part, &made.result, budget).unwrap();
                assert_eq!(after.draw(), read.play(&shown(made).notation, budget).unwrap().draw());
                assert!(!winning.contains(made) || after.winner(budget).unwrap().value == Some(Winner::Second));
                assert!(typed.after(&made.part, &made.part.clone().into(), budget).is_err());
            }
            let Some(Datum::Position(answer)) = other.ask(&written, None, budget).unwrap().value else { panic!() };
            let again = game.read_position(&answer, budget).unwrap().value.unwrap();
            assert_eq!(game.at(&again, budget).unwrap().position(), typed.position());
            Match::new(Box::new(typed), Side::Person);
        }
    }
}

#[test]
fn a_long_position_is_read_out_of_an_answer() {
    let (nim, budget) = (game("nim"), &Budget::unlimited());
    let answer = nim.ask("sum(heap(i) for i in 0..<5000)", None, budget).unwrap().value.unwrap();
    let expected = Position::from_iter((0..5000).map(|size| Part::new("heap", [size])));
    assert_eq!(nim.read_position(&answer.to_string(), budget).unwrap().value, Some(expected));
}

#[test]
fn only_a_kind_makes_a_part() {
    let game = game("fn twice(n) = 2 * h(n); h(n) -> h(n - 1)");
    for kind in ["twice", "abs", "h(1) + h", ""] {
        assert!(game.at(&Part::new(kind, [3]).into(), &Budget::unlimited()).is_err(), "{kind}");
    }
}

#[test]
fn a_law_agrees_with_the_rules_and_gives_no_value_to_a_missing_part() {
    let budget = &Budget::unlimited();
    for text in ["kayles", "position h(n) if n != 4; h(n) -> h(n - 1)", "misere; h(n) -> h(n - t) for t in 1..2"] {
        let game = game(text);
        let laws = game.analyze(&[], budget).unwrap().laws;
        assert!(!laws.is_empty(), "{text}");
        for (law, size) in laws.iter().flat_map(|law| (-1..12).map(move |size| (law, size))) {
            let fields = Vec::from_iter((size..).take(law.position.split('+').count()));
            let position = game.at(&fields.iter().map(|&size| Part::new(&law.kind, [size])).collect(), budget);
            let winner = position.clone().map(|it| it.winner(budget).unwrap().value);
            assert_eq!(law.winner(fields.clone(), budget).map(|it| it.value), winner);
            let value = position.and_then(|it| it.value(budget)).ok().map(|it| (law.status, it.value));
            assert_eq!(law.value(fields.clone(), budget).ok().map(|it| (it.status, it.value)), value);
            // Only a quotient speaks of any number of parts.
            assert_eq!(law.winner([1; 4], budget).is_ok(), law.quotient.is_some());
            assert!(law.winner([[1]], budget).is_err());
        }
    }
}

#[test]
fn a_guess_is_marked_and_a_stop_is_unknown() {
    let (game, huge) = (game("divisor-nim"), 10u64.pow(18));
    let budget = || Budget::unlimited().with_steps(100_000_000);
    let position = game.at(&Part::new(game.first_kind().0, [huge]).into(), &budget()).unwrap();
    let stopped = position.value(&Budget::unlimited().with_steps(1)).unwrap();
    assert_eq!((stopped.status, stopped.value), (Status::Unknown, None));
    let laws = game.analyze(&[], &budget()).unwrap().laws;
    let by_law = laws.iter().find(|law| law.about == "value").unwrap().value([huge], &budget()).unwrap();
    assert_eq!((by_law.status, by_law.value), (Status::Conjectured, position.value(&budget()).unwrap().value));
    // Winning moves need only the law of outcomes, which is proved.
    assert_eq!(position.winning_moves(1, &budget()).unwrap().status, Status::Proved);
}

#[test]
fn a_law_still_crosses_threads_and_panics() {
    fn crosses<T: Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    crosses::<crate::LawReport>();
}
